import csv

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from nbgui.core.evaluation.measures import Measure
from nbgui.core.evaluation.plan import Plan
from nbgui.core.steps.columns import LeaveOut
from nbgui.gui.tabs.classify.folds import FoldsPage
from nbgui.gui.widgets import dialogs
from tests.driving import click, find_button, open_sample, point_at, settle

pytestmark = pytest.mark.usefixtures("classic")
CTRL = Qt.KeyboardModifier.ControlModifier


def tap(workspace, tab, *texts):
    for text in texts:
        click({"Run": tab.run, "Compare all": tab.compare}.get(text) or find_button(tab, text))
        settle(workspace)


def click_line(tab, place, modifier=Qt.KeyboardModifier.NoModifier):
    entries = tab.runs.entries
    spot = entries.visualItemRect(entries.item(place)).center()
    QTest.mouseClick(entries.viewport(), Qt.MouseButton.LeftButton, modifier, spot)


def lines(tab):
    items = map(tab.runs.entries.item, range(tab.runs.entries.count()))
    return [item.data(Qt.ItemDataRole.AccessibleTextRole) for item in items if not item.isHidden()]


def exported(workspace, tab, monkeypatch, path):
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: path)
    tap(workspace, tab, "Export…")
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_two_results_are_compared_by_the_chosen_measure(workspace, tab, monkeypatch, tmp_path):
    tab.resize(1260, 800)
    tap(workspace, tab, "Run", "Folds")
    folds = exported(workspace, tab, monkeypatch, tmp_path / "folds.csv")
    assert tab.result.pages.kind is FoldsPage
    assert sum(float(fold["Accuracy"]) * float(fold["Rows"]) for fold in folds) == pytest.approx(586)
    workspace.add_step(LeaveOut((1,)))
    tap(workspace, tab, "Run")
    assert lines(tab)[0].startswith("Normal · 10-fold · without plas\nAccuracy: ")
    click_line(tab, 1, CTRL)
    tap(workspace, tab, "Compare these 2")
    assert tab.result.verdict.headline.text() == "“Normal” is clearly better, with an accuracy of 75.8%."
    assert not tab.result.change.isVisible()

    tap(workspace, tab, "ROC area", "Folds")
    assert "a ROC area of 0.8" in tab.result.verdict.headline.text()
    assert (tab.runs.measure.currentText(), "ROC area: 0.819" in lines(tab)[2]) == ("ROC area", True)
    folds = exported(workspace, tab, monkeypatch, tmp_path / "both.csv")
    assert (len(folds), float(folds[0]["Baseline"])) == (100, 0.5)

    click_line(tab, 2, CTRL)
    assert not tab.runs.compare.isVisible()
    point_at(tab.runs)
    tap(workspace, tab, "Delete")
    assert len(workspace.runs) == 1
    workspace.history.undo()
    assert [run.name[:9] for run in workspace.runs] == ["2 results", "Normal · ", "Normal · "]


def test_results_of_earlier_data_fold_away(workspace, tab):
    tap(workspace, tab, "Run", "Run")
    open_sample(workspace, "iris")
    tap(workspace, tab, "Run")
    assert lines(tab)[1:] == ["diabetes: 2 results from earlier data, folded"]
    click_line(tab, 1)
    assert (len(lines(tab)), workspace.current_run) == (4, workspace.runs[0])
    click_line(tab, 1)
    assert len(lines(tab)) == 2
    workspace.results.select(workspace.runs[2])
    assert len(lines(tab)) == 4


@pytest.mark.yardsticks
def test_yardsticks_follow_our_own_rows_and_can_be_stopped(workspace, tab):
    open_sample(workspace, "iris")
    workspace.set_plan(Plan(folds=2, repeats=2))
    view, counts = tab.result.comparison, []
    workspace.results.changed.connect(lambda: counts.append(view.table.model().rowCount()))
    workspace.jobs.activity.connect(lambda doing: doing and "yardstick" in doing.label and stop_once())

    def stop_once():
        if counts == [5]:
            counts.append("stopped")
            QTimer.singleShot(0, workspace.jobs.stop)

    tap(workspace, tab, "Compare all")
    assert view.table.model().rowCount() < 9
    workspace.results.rename(workspace.runs[0], "Mine")
    tap(workspace, tab, "Add the yardsticks")
    assert counts[-3:] == [7, 8, 9]
    assert not view.add_yardsticks.isVisible()
    workspace.history.undo()
    assert (workspace.runs[0].name[:11], len(workspace.runs[0].outcome.entries)) == ("Compare all", 9)
    for measure in Measure:
        workspace.results.set_measure(measure)
        assert "nan" not in view.plot.svg()
    best = view.use_best.text().removeprefix("Run with ")
    tap(workspace, tab, view.use_best.text())
    assert workspace.current_run.name.startswith(best)
