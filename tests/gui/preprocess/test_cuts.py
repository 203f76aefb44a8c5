import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from nbgui.core.bayes.options import CutMethod, CutRule
from nbgui.core.steps.learned import Discretize
from nbgui.gui.dialogs.class_fix import CategoriesDialog, offer_categories
from nbgui.gui.plots.marks import Bars, Rule
from tests.driving import click, open_dataset, settle
from tests.gui.preprocess.clicking import LEFT, PLAIN, click_cell, press, texts_of, type_in
from tests.tables import table


@pytest.fixture
def cuts(tab):
    click_cell(tab, tab.attributes, 1)
    return tab.attribute_view.cuts


def rules(tab):
    return [mark for mark in tab.attribute_view.plot.marks if isinstance(mark, Rule)]


@pytest.mark.usefixtures("classic")
def test_discretize_all_is_one_click_and_the_test_is_honest(tab, cuts, workspace):
    press(tab, "Discretize all")
    assert texts_of(tab.attributes, 1)[:3] == ["2 bins", "4 bins", "1 bin"]
    assert [(rule.at, rule.dashed) for rule in rules(tab)] == [(99.5, False), (127.5, False), (154.5, False)]
    assert texts_of(tab.attribute_view.table, 4)[0] == "199"
    workspace.run()
    settle(workspace)
    predictions = workspace.current_run.outcome.predictions
    assert (predictions.predicted == predictions.actual).sum() == 571
    assert cuts.apply_button.isVisible()
    assert not cuts.apply_button.isEnabled()
    click(cuts.remove_button)
    settle(workspace)
    assert texts_of(tab.steps, 1) == ["Discretize 7 attributes (MDL)"]


@pytest.mark.parametrize("downs", range(3))
def test_previewed_cuts_are_applied_as_the_rule_that_is_refitted(tab, cuts, workspace, downs):
    for _ in range(downs):
        QTest.keyClick(cuts.method, Qt.Key.Key_Down)
    settle(workspace)
    previewed = [rule.at for rule in rules(tab) if rule.dashed]
    press(tab, "Apply")
    assert workspace.recipe.steps == (Discretize((1,), CutRule(list(CutMethod)[downs])),)
    assert workspace.prepared.codings[1].cuts[0].tolist() == previewed


def test_cuts_are_dragged_added_deleted_and_typed(tab, cuts, workspace):
    plot = tab.attribute_view.plot
    start, end = plot.point_of(99.5, 60), plot.point_of(80, 60)
    QTest.mousePress(plot.canvas, LEFT, PLAIN, start)
    for point in start - QPoint(10, 0), end:
        QTest.qWait(20)
        QTest.mouseMove(plot.canvas, point)
    QTest.mouseRelease(plot.canvas, LEFT, PLAIN, end)
    assert (cuts.method.currentText(), cuts.typed.text()) == ("By hand", "80, 127.5, 154.5")
    for x in 127.5, 30:
        QTest.mouseDClick(plot.canvas, LEFT, PLAIN, plot.point_of(x, 60))
        QTest.mouseRelease(plot.canvas, LEFT, PLAIN, plot.point_of(x, 60))
    assert cuts.typed.text() == "30, 80, 154.5"
    assert "all rows in view" in cuts.note.text()

    type_in(tab, cuts.typed, "6,500")
    assert not cuts.apply_button.isEnabled()
    type_in(tab, cuts.typed, "140, 100")
    QTest.keyClick(cuts.typed, Qt.Key.Key_Return)
    settle(workspace)
    assert workspace.recipe.steps == (Discretize((1,), CutRule(CutMethod.MANUAL, cuts=(100, 140))),)
    assert tab.steps.cells.remark(0)[0] == "fixed in every fold"


@pytest.mark.parametrize("first", ["Discretize all", "Treat as missing"])
def test_undo_takes_back_only_the_last_change_to_the_cuts(tab, cuts, workspace, first):
    press(tab, first)
    plot, before = tab.attribute_view.plot, workspace.recipe
    QTest.mouseDClick(plot.canvas, LEFT, PLAIN, plot.point_of(30, 60))
    QTest.mouseRelease(plot.canvas, LEFT, PLAIN, plot.point_of(30, 60))
    settle(workspace)
    assert workspace.prepared.codings[1].cuts[0].tolist() == [30, 99.5, 127.5, 154.5]
    click(tab.undo_button)
    settle(workspace)
    assert workspace.recipe == before
    assert [rule.at for rule in rules(tab)] == [99.5, 127.5, 154.5]


def test_no_cut_is_explained_and_several_attributes_are_cut_at_once(tab, cuts, workspace):
    click_cell(tab, tab.attributes, 2, modifier=Qt.KeyboardModifier.ControlModifier)
    assert cuts.note.text().startswith("MDL finds no cut")
    press(tab, "Apply")
    assert workspace.recipe.steps == (Discretize((1, 2)),)


def test_a_numeric_class_has_no_colours_until_it_is_cut(tab, cuts, workspace):
    workspace.set_target(7)
    settle(workspace)
    plot = tab.attribute_view.plot
    assert [mark.colour for mark in plot.marks if isinstance(mark, Bars)] == ["accent"]
    assert not tab.discretize_all.isEnabled()
    assert cuts.method.currentText() == "Equal frequency"
    offer_categories(workspace, tab)
    settle(workspace)
    tab.findChild(CategoriesDialog).fields.bins.stepUp()
    press(tab, "Apply", tab.findChild(CategoriesDialog))
    assert workspace.prepared.training.class_labels == ("≤ 25.5", "25.5 – 36.5", "> 36.5")
    assert [mark.colour for mark in plot.marks if isinstance(mark, Bars)] == [0, 1, 2]
    click_cell(tab, tab.attributes, 7)
    assert [(rule.at, rule.dashed) for rule in rules(tab)] == [(25.5, False), (36.5, False)]


def test_a_class_of_a_few_numbers_is_offered_as_it_is(tab, workspace):
    open_dataset(workspace, table("abab", grade=[1, 2, 10, 1]), target=0)
    offer_categories(workspace, tab)
    settle(workspace)
    press(tab, "Apply", tab.findChild(CategoriesDialog))
    assert workspace.prepared.training.class_labels == ("1", "2", "10")
