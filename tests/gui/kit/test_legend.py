from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget

from nbgui.core.palette import class_colour
from nbgui.gui.widgets.legend import ClassLegend


def legend_of(qtbot, labels):
    legend, chosen = ClassLegend(), []
    qtbot.addWidget(legend)
    legend.singled_out.connect(chosen.append)
    legend.set_classes(labels)
    legend.resize(500, 30)
    legend.show()
    return legend, chosen


def test_a_click_singles_a_class_out_and_a_second_shows_all(qtbot):
    legend, chosen = legend_of(qtbot, ["<=50K", "R&D"])
    qtbot.mouseClick(legend.buttons[1], Qt.MouseButton.LeftButton)
    qtbot.keyClick(legend.buttons[1], Qt.Key.Key_Space)
    assert chosen == [1, None]
    assert legend.buttons[1].text() == "R&&D"
    assert not legend.more.isVisible()


def test_the_last_of_a_thousand_classes_is_reached_by_keys(qtbot):
    legend, chosen = legend_of(qtbot, [f"class {index}" for index in range(1000)])
    assert legend.more.geometry().right() < legend.width()
    qtbot.keyClick(legend.more, Qt.Key.Key_Space)
    entries = legend.findChild(QListWidget)
    qtbot.keyClick(entries, Qt.Key.Key_End)
    qtbot.keyClick(entries, Qt.Key.Key_Return)
    assert chosen == [999]
    assert legend.more.isChecked()


def test_classes_have_colours_of_their_own():
    for dark in (False, True):
        assert len({class_colour(index, dark) for index in range(200)}) == 200


def test_counts_stand_apart_from_labels(qtbot):
    legend, _ = legend_of(qtbot, [])
    legend.set_classes(["0", "1"], [280, 120])
    assert [entry.text() for entry in legend.buttons] == ["0 (280)", "1 (120)"]
