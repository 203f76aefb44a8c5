import math

import numpy as np
import pytest
from PySide6.QtCore import Qt

from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.bayes.scoring import decide
from nbgui.core.bayes.trainer import train
from nbgui.core.insight.dependence import dependence
from nbgui.gui.plots.marks import Points, Regions
from nbgui.gui.tabs.visualize.pairs.view import PairsView
from tests.driving import open_sample, settle
from tests.tables import random_table, table

CLICK = Qt.MouseButton.LeftButton


@pytest.fixture
def show(show_view):
    return lambda data: show_view(PairsView, data, 560)


def drawn_points(view, shape):
    marks = [mark for mark in view.plane.scatter.marks if isinstance(mark, Points) and mark.shape == shape]
    return sorted((x, y, mark.colour) for mark in marks for x, y in zip(mark.x, mark.y, strict=True))


def drawn_regions(view):
    return next(mark.classes for mark in view.plane.scatter.marks if isinstance(mark, Regions))


def test_it_opens_on_the_worst_pair_and_names_it(show, workspace):
    view = show("diabetes")
    shown = view.matrix.dependence
    np.testing.assert_allclose(
        shown.strengths, dependence(workspace.prepared.training, shown.indices).strengths
    )
    assert view.sentence.text().startswith("“insu” and “skin” go together")
    assert (view.across.currentText(), view.up.currentText()) == ("insu", "skin")


@pytest.mark.parametrize("numeric", FAMILIES)
def test_the_crosses_are_the_mistakes_of_the_model_of_two(show, workspace, numeric):
    view = show("iris")
    workspace.set_options(ModelOptions(numeric))
    settle(workspace)
    training = workspace.prepared.training
    wrong = (
        decide(train(training, workspace.options).restricted_to(view.plane.pair).predict(training.table))
        != training.classes
    )
    x, y = (training.table.attributes[index].values for index in view.plane.pair)
    for shape, own in (("cross", wrong), ("dot", ~wrong)):
        assert drawn_points(view, shape) == sorted(zip(x[own], y[own], training.classes[own], strict=True))
    assert f"{wrong.sum()} of the 150 rows" in view.plane.sentence.text()


def test_a_pair_is_chosen_by_mouse_keys_or_name(qtbot, show):
    view = show("iris")
    indices = view.matrix.dependence.indices
    qtbot.mouseClick(view.matrix, CLICK, pos=view.matrix.cell_box(3, 1).center().toPoint())
    assert view.plane.pair == (indices[1], indices[3])
    qtbot.keyClick(view.matrix, Qt.Key.Key_Up)
    assert view.plane.pair == (indices[1], indices[2])
    qtbot.keyClick(view.across, Qt.Key.Key_Down)
    settle(view.workspace)
    assert (view.plane.scatter.plane.across.index, view.matrix.chosen) == (indices[2], (2, 1))


def test_a_point_opens_in_explain(qtbot, show, workspace):
    view = show("iris")
    scatter = view.plane.scatter
    plane = scatter.plane
    point = plane.x.argmin()
    qtbot.mouseClick(scatter.canvas, CLICK, pos=scatter.point_of(plane.x[point], plane.y[point]))
    assert workspace.focus.row.index == plane.rows[point]
    assert scatter.read_out(plane.x[point], plane.y[point])[0].text == f"Row {plane.rows[point] + 1}"
    qtbot.keyClick(scatter, Qt.Key.Key_Space)
    qtbot.keyClick(scatter, Qt.Key.Key_Return)
    assert workspace.focus.row.index in plane.rows[plane.mistakes]


def test_a_singled_class_keeps_its_region_alone(show, workspace):
    view = show("iris")
    whole = drawn_regions(view)
    workspace.focus.single_out(1)
    assert (drawn_regions(view) == np.where(whole == 1, 1, -1)).all()


def test_what_is_left_out_is_said(show, workspace):
    view = show(random_table(0, rows=11_000))
    assert "random 10,000" in view.note.text()
    assert "random sample of 3,000" in view.plane.note.text()
    open_sample(workspace, "soybean")
    assert "20 most useful of 35" in view.note.text()
    assert "jittered" in view.plane.note.text()


def test_one_attribute_makes_no_pair(show):
    assert "only one" in show(table(list("aabb"), x=[1, 2, 3, 4])).empty.text


@pytest.mark.parametrize(
    "values", [[None] * 4, [3] * 4, [1e300, -1e300, math.inf, 0], [1e-300, 2e-300, 0, 0]]
)
def test_awkward_values_are_drawn(show, values):
    view = show(table(list("aabb"), x=values, y=["<=50K", "R&D", "日本語", None]))
    view.grab()
    assert len(drawn_points(view, "dot") + drawn_points(view, "cross")) == sum(
        value is not None and math.isfinite(value) for value in values[:3]
    )
    assert view.plane.scatter.read_out(0, 0)
