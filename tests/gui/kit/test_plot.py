from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from nbgui.gui.look import theme
from nbgui.gui.plots.axes import Axis, Scale
from nbgui.gui.plots.keys import class_keys
from nbgui.gui.plots.marks import Bars, Curve, Points, Rule
from nbgui.gui.plots.plot import Plot


@pytest.fixture
def plot(qtbot):
    made = Plot("Ages")
    qtbot.addWidget(made)
    marks = [Bars(0, 4, 1, colour=0), Curve([0, 10], [0, 2], colour=1), Rule(5, draggable=True)]
    made.draw(marks, Axis("<b>age", (0, 10)), Axis("R&D"), legend=class_keys(["<=50K", "</svg>"]))
    made.resize(600, 400)
    made.show()
    return made


def test_a_dark_plot_is_saved_sharp_on_white_in_the_light_colours(plot):
    theme.apply(theme.Mode.DARK)
    image = QImage.fromData(plot.sheet().encoder(".png")())
    assert image.width() >= 2 * plot.width()
    assert image.pixelColor(1, 1).name() == "#ffffff"
    assert image.pixelColor(image.width() // 5, 3 * image.height() // 4).name() == "#0072b2"
    assert theme.is_dark()


def test_an_svg_has_the_users_text_and_does_not_clip_it(plot):
    def unclipped(element):
        if "clip-path" not in element.attrib:
            yield element.text
            for child in element:
                yield from unclipped(child)

    drawing = plot.svg()
    assert {"<b>age", "R&D", "<=50K", "</svg>"} <= set(unclipped(ElementTree.fromstring(drawing)))
    assert "<image" not in drawing


def test_zooming_offers_a_way_back(qtbot, plot):
    qtbot.keyClick(plot, Qt.Key.Key_Plus)
    assert plot.x_span() == pytest.approx((1.5, 8.5))
    qtbot.mouseClick(plot.reset_button, Qt.MouseButton.LeftButton)
    assert plot.x_span() == (0, 10)
    assert not plot.reset_button.isVisible()


def test_a_rule_can_be_dragged(qtbot, plot):
    with qtbot.waitSignal(plot.rule_dropped, timeout=1000) as dropped:
        qtbot.mouseMove(plot.canvas, plot.point_of(5, 1))
        qtbot.mousePress(plot.canvas, Qt.MouseButton.LeftButton, pos=plot.point_of(5, 1))
        for x in (6, 7):
            qtbot.wait(20)  # pyqtgraph ignores moves that come closer together.
            qtbot.mouseMove(plot.canvas, plot.point_of(x, 1))
        qtbot.mouseRelease(plot.canvas, Qt.MouseButton.LeftButton, pos=plot.point_of(7, 1))
    assert dropped.args == [0, pytest.approx(7, abs=0.05)]


@pytest.mark.parametrize(
    "values", [[], [3], [0, np.nan, np.inf], [-1e300, 1e300], [1e-300, 3e-300], [1.7e12, 1.7e12 + 5]]
)
@pytest.mark.parametrize("log", [False, True])
def test_awkward_values_draw_with_distinct_ticks(plot, values, log):
    plot.draw([Curve(values, values, fill=0.2), Points(values, values)], Axis("x"), Axis("y", log=log))
    assert ">nan<" not in plot.svg()
    texts = [text for _, text in Scale.fitted(Axis(), [values], 0.03).ticks(600, horizontal=True)]
    assert len(set(texts)) == len(texts) >= 2
