from PySide6.QtCore import QRectF

from nbgui.gui.widgets.matrix_layout import Heads, MatrixLayout, height_needed


def test_long_names_give_way_to_numbers_before_the_matrix_needs_scrolling(qapp):
    names = [f"a rather long disease {at}" for at in range(19)]
    low, tall = (MatrixLayout.of(names, names, "683", QRectF(0, 0, 820, height)) for height in (420, 800))
    assert (low.heading, tall.heading) == (Heads.NUMBERS, Heads.SLANTED)
    assert QRectF(0, 0, 820, 420).contains(low.cells)
    assert height_needed(len(names)) <= 420
