from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from nbgui.core.data.dataset import Kind
from nbgui.core.steps.columns import MergeLabels, Rename, SetWeight, TreatAsMissing
from nbgui.core.steps.conversions import ChangeType
from nbgui.core.steps.learned import ReplaceMissing
from nbgui.core.steps.rows import FilterRows, Relation, SampleRows
from tests.driving import open_sample, settle
from tests.gui.preprocess.clicking import choose, click_cell, press, type_in


def test_a_step_that_cannot_work_is_refused_in_its_dialog(tab, workspace):
    dialog = choose(tab, "Rename")
    assert dialog.focusWidget() is dialog.name
    type_in(tab, dialog.name, "plas")
    press(tab, "Apply", dialog)
    assert "already called “plas”" in dialog.refusal.text
    type_in(tab, dialog.name, "births")
    QTest.keyClick(dialog.name, Qt.Key.Key_Return)
    settle(workspace)
    assert workspace.recipe.steps == (Rename(0, "births"),)


def test_steps_on_several_attributes(tab, workspace):
    click_cell(tab, tab.attributes, 3)
    click_cell(tab, tab.attributes, 4, modifier=Qt.KeyboardModifier.ShiftModifier)
    dialog = choose(tab, "Treat a value")
    type_in(tab, dialog.value, "0")
    assert dialog.outlook.text() == "That makes 601 cells missing."
    press(tab, "Apply", dialog)
    choose(tab, "Replace missing")
    dialog = choose(tab, "Set weight")
    type_in(tab, dialog.weight, "2")
    press(tab, "Apply", dialog)
    both = 3, 4
    assert workspace.recipe.steps == (TreatAsMissing(both, ("0",)), SetWeight(both, 2), ReplaceMissing(both))
    assert "374 missing, filled in with 155.5" in tab.attribute_view.facts.text()


def test_labels_are_merged_and_words_do_not_become_numbers(tab, workspace):
    open_sample(workspace, "weather.numeric")
    problems = []
    workspace.problem.connect(problems.append)
    choose(tab, "Change type", "To numbers")
    assert "None of the values" in str(problems[0])
    dialog = choose(tab, "Merge labels")
    click_cell(tab, dialog.labels, 1, 0)
    click_cell(tab, dialog.labels, 2, 0)
    press(tab, "Apply", dialog)
    click_cell(tab, tab.attributes, 1)
    choose(tab, "Change type", "To categories")
    merged = MergeLabels((0,), ("overcast", "rainy"), "overcast or rainy")
    assert workspace.recipe.steps == (merged, ChangeType((1,), Kind.NOMINAL))


def test_rows_are_chosen_by_a_condition_and_sampled(tab, workspace):
    dialog = choose(tab, "Keep or drop")
    press(tab, "Drop", dialog)
    type_in(tab, dialog.value, "0")
    assert dialog.outlook.text() == "That keeps 657 of 768 rows."
    press(tab, "Apply", dialog)
    press(tab, "Apply", choose(tab, "Take a sample"))
    assert workspace.recipe.steps == (FilterRows(False, 0, Relation.IS, ("0",)), SampleRows(50, 1))
