import csv

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from nbgui.core.bayes.decision import LIKELIEST, Rule, Threshold
from nbgui.core.bundled import sample_path
from nbgui.gui.dialogs.rule import RuleDialog
from nbgui.gui.tabs.classify.tab import ClassifyTab
from tests.driving import click, find_button, open_sample, settle, shown

pytestmark = pytest.mark.usefixtures("classic")


def tap(workspace, parent, *titles):
    for title in titles:
        click(find_button(parent, title))
        settle(workspace)


def type_into(workspace, field, text):
    field.selectAll()
    QTest.keyClicks(field, text)
    settle(workspace)


def test_costs_reach_the_result_and_a_scored_file_and_can_be_undone(
    workspace, show_view, choose_file, tmp_path
):
    tab = show_view(ClassifyTab, "credit-g")
    click(tab.run)
    settle(workspace)
    assert not tab.rule.isVisible()
    tap(workspace, tab, "Costs…")
    (dialog,) = shown(tab, RuleDialog)
    type_into(workspace, dialog.costs[1, 0], "5")
    assert "cost 517 in all, against 700" in dialog.outlook.text()
    tap(workspace, dialog, "Apply")
    assert len(workspace.runs) == 1
    assert tab.result.verdict.headline.text().startswith("Finds 82 of every 100 “bad”")
    assert workspace.current_run.result.metrics.cost == 517
    assert workspace.results.measure == "cost"
    _, costs, low, _ = tab.result.pages.currentWidget().spread.numbers()
    assert [*costs.values[:2], sum(costs.values[2:])] == pytest.approx([0.517, 0.7, 5.17])
    each = workspace.current_run.result.predictions.costs
    assert low.values[0] == pytest.approx(each.mean() - 1.96 * each.std() / 1000**0.5, abs=1e-4)
    assert (tab.rule.name.text(), tab.result.change.text()) == ("a missed “bad” costs 5", "")

    choose_file(sample_path("credit-g"))
    tap(workspace, tab, "Predict a file…", "Give reasons")
    table = tab.result.new_rows.table
    assert table.caption.text() == "1,000 rows, sorted by “P(bad)”, descending"
    assert tab.result.change.text() == ""
    riskiest = {
        column.title: table.model().index(0, at).data() for at, column in enumerate(table.cells.columns)
    }
    table.selectRow(0)
    tap(workspace, tab, "Explain")
    choose_file(tmp_path / "scored.csv")
    tap(workspace, tab, "Save with answers…")
    rows = list(csv.DictReader((tmp_path / "scored.csv").read_text("utf-8-sig").splitlines()))
    assert all(
        (row["predicted class"] == "bad") == (float(row["probability of bad"]) > 1 / 6) for row in rows
    )
    assert rows[workspace.focus.row.index]["reason 1"] == riskiest["Reason 1"]
    assert rows[workspace.focus.row.index] is max(rows, key=lambda row: float(row["probability of bad"]))

    workspace.history.undo()
    assert workspace.rule == workspace.current_run.setup.rule == LIKELIEST
    assert not tab.rule.isVisible()


def test_a_threshold_is_kept_for_later_runs_and_belongs_to_its_classes(workspace, tab):
    click(tab.run)
    settle(workspace)
    tap(workspace, tab, "Curves")
    panel = tab.result.pages.currentWidget().panel
    place = panel.slider.mapToGlobal(QPoint())
    QTest.keyClick(panel.slider.slider, Qt.Key.Key_PageDown)
    settle(workspace)
    assert tab.result.verdict.cautions.isVisible() and panel.slider.mapToGlobal(QPoint()) == place
    kept = Rule(threshold=Threshold(1, 0.4, tuned=True))
    click(tab.run)
    settle(workspace)
    assert workspace.current_run.setup.rule == kept
    assert panel.threshold == 0.4

    workspace.set_target(0)
    settle(workspace)
    assert workspace.rule == LIKELIEST
    workspace.history.undo()
    settle(workspace)
    assert workspace.rule == kept

    open_sample(workspace, "iris")
    workspace.results.select(workspace.runs[0])
    settle(workspace)
    tap(workspace, tab, "Drop the threshold")
    assert workspace.runs[0].setup.rule == workspace.rule == LIKELIEST
    assert workspace.runs[1].setup.rule == kept


def test_among_many_classes_costs_are_added_one_by_one_and_a_threshold_is_typed(workspace, show_view):
    tab = show_view(ClassifyTab, "glass")
    click(tab.run)
    settle(workspace)
    tap(workspace, tab, "Costs…")
    (dialog,) = shown(tab, RuleDialog)
    QTest.keyClick(dialog.answer, Qt.Key.Key_Down)
    tap(workspace, dialog, "Add", "Threshold")
    assert not dialog.add.isEnabled()
    type_into(workspace, dialog.costs[0, 2], "9")
    type_into(workspace, dialog.chance, "12,5")
    matters = dialog.of_class.currentIndex()
    tap(workspace, dialog, "Apply")
    assert workspace.rule == Rule(((0, 2, 9),), Threshold(matters, 0.125))
    tap(workspace, tab, "Answer the likeliest class again")
    assert workspace.current_run.setup.rule == LIKELIEST


def test_rows_are_certain_only_after_a_veto(workspace, show_view):
    tab = show_view(ClassifyTab, "weather.nominal")
    for model, certain in (("Classic", set()), ("Textbook", {"0%", "100%"})):
        tap(workspace, tab, model)
        click(tab.run)
        settle(workspace)
        tap(workspace, tab, "Rows")
        cells = tab.result.pages.currentWidget().table.cells
        assert {each.text(row) for each in cells.columns for row in range(14)} & {"0%", "100%"} == certain
