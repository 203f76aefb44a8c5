import csv

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from nbgui.core.project import Project
from nbgui.core.project.load import load_project
from nbgui.core.project.save import save_project
from nbgui.core.steps.columns import MergeLabels
from nbgui.core.steps.new_columns import NewColumn, Operation
from nbgui.core.work import silent
from nbgui.gui.dialogs.step import StepDialog
from nbgui.gui.tabs.preprocess.tab import PreprocessTab
from nbgui.gui.widgets import dialogs
from tests.driving import (
    click,
    click_tab,
    find_button,
    open_dataset,
    open_file,
    point_at,
    settle,
    shown,
    tour,
)
from tests.driving import press as press_keys
from tests.gui.preprocess.clicking import choose, click_cell, press, texts_of, tick, type_in
from tests.tables import table
from tests.taxi import write_trips


def pick(tab, chooser, text):
    chooser.setFocus()
    QTest.keyClicks(chooser, text)
    settle(tab.workspace)
    assert chooser.currentText().startswith(text)


def in_use(workspace):
    return [workspace.training.table.attributes[index].name for index in workspace.training.predictors]


def test_from_taxi_trips_to_a_scored_file(window, tmp_path, monkeypatch):
    workspace = window.workspace
    write_trips(tmp_path / "trips.csv", 800, 1)
    generous = write_trips(tmp_path / "new.csv", 60, 2, paid=False)
    open_file(workspace, tmp_path / "trips.csv")
    settle(workspace)
    click_tab(window, "Preprocess")
    settle(workspace)
    tab, strip = window.findChild(PreprocessTab), window.data_page.strip

    def dialog():
        return shown(window, StepDialog)[0]

    click_cell(tab, tab.attributes, 0)
    press(tab, "Use its hour")
    press(tab, "Apply", dialog())
    click_cell(tab, tab.attributes, 0)
    click_cell(tab, tab.attributes, 1, modifier=Qt.KeyboardModifier.ControlModifier)
    press(tab, "Apply", choose(tab, "New column"))
    assert tab.attribute_view.facts.text().startswith("Durations")
    click_cell(tab, tab.attributes, 3)
    type_in(tab, choose(tab, "New column").name, "tip rate")
    assert dialog().outlook.text().endswith("rows, as it would divide by zero.")
    assert dialog().plot.isVisible()
    press(tab, "Apply", dialog())

    pick(tab, strip.chooser, "tip ")
    assert in_use(workspace) == ["zone", "hour of pickup", "duration"]
    pick(tab, tab.attribute_view.cuts.method, "By")
    type_in(tab, tab.attribute_view.cuts.typed, "0.15")
    press(tab, "Apply")
    point_at(strip.legend.parent())
    click(find_button(window, "Rename the classes"))
    for field, name in zip(dialog().fields.values(), ("low", "high"), strict=True):
        type_in(tab, field, name)
    press(tab, "Apply", dialog())
    assert strip.legend.buttons[1].text().startswith("high (")

    click_tab(window, "Classify")
    press_keys(window, "Ctrl+R")
    settle(workspace)
    assert 0.7 < workspace.current_run.result.metrics.accuracy < 0.95
    save_project(Project(workspace.setup()(silent), workspace.runs), tmp_path / "trips.nbgui")
    assert load_project(tmp_path / "trips.nbgui").setup.prepared.training.class_labels == ("low", "high")
    monkeypatch.setattr(dialogs, "ask_open_path", lambda *_: tmp_path / "new.csv")
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "scored.csv")
    press(tab, "Predict a file", window)
    press(tab, "Save with answers", window)
    with (tmp_path / "scored.csv").open(encoding="utf-8-sig") as file:
        answers = [row["predicted tip rate"] == "high" for row in csv.DictReader(file)]
    assert sum(ours == true for ours, true in zip(answers, generous, strict=True)) > 42


def test_every_view_follows_a_column_that_is_taken_out(window):
    workspace = window.workspace
    open_dataset(workspace, table("ab" * 10, x=range(20), y=[3, 1, 4, 1, 5] * 4))
    for name in ("first", "second"):
        workspace.add_step(NewColumn((0, 1), name, Operation.SUM))
        settle(workspace)
    workspace.fix(workspace.options.overriding(3, "normal").overriding(4, "kernel"), "Fix")
    workspace.focus.select_attribute(4)
    for _, act in tour(window, lambda: settle(workspace)):
        act()
    workspace.remove_step(0)
    settle(workspace)
    assert (workspace.options.overrides, workspace.focus.attribute) == (((3, "kernel"),), 3)
    workspace.history.undo()
    assert workspace.options.overrides == ((3, "normal"), (4, "kernel"))
    workspace.set_target(4)
    settle(workspace)
    workspace.remove_step(1)
    for _, act in tour(window, lambda: settle(workspace)):
        act()
    assert (workspace.training.target, workspace.options.overrides) == (2, ((3, "normal"),))


def test_a_number_can_be_an_operand_and_kin_can_be_ticked(show_view, workspace):
    tab = show_view(PreprocessTab, table("abab", born=[1980, 1990, 2000, 2010]))
    dialog = choose(tab, "New column")
    pick(tab, dialog.operation, "Dif")
    pick(tab, dialog.first, "A")
    assert dialog.no_plot.text() == "Choose at least one column."
    pick(tab, dialog.second, "born")
    type_in(tab, dialog.number, "2024")
    press(tab, "Apply", dialog)
    assert workspace.data.table.attributes[2].values.tolist() == [44, 34, 24, 14]
    assert texts_of(tab.steps, 1) == ["New column: 2024 − born"]
    workspace.set_target(2)
    settle(workspace)
    assert in_use(workspace) == ["class"]
    tick(tab, 0)
    assert "may give it away" in tab.findings.text


def test_many_labels_are_searched_and_keep_their_ticks(show_view, workspace):
    zones = [f"{side} {number}" for side in ("North", "South") for number in range(20)]
    tab = show_view(PreprocessTab, table("ab" * 21, zone=[*zones, "North 7", "South 7"]))
    dialog = choose(tab, "Merge labels")
    type_in(tab, dialog.labels.search, "th 7")
    assert (texts_of(dialog.labels, 0), texts_of(dialog.labels, 1)) == (["North 7", "South 7"], ["2", "2"])
    click_cell(tab, dialog.labels, 0, 0)
    type_in(tab, dialog.labels.search, "north 1")
    press(tab, "Tick all 11", dialog)
    assert dialog.labels.tally.text() == "12 of 40 ticked, with 13 rows"
    press(tab, "Apply", dialog)
    (step,) = workspace.recipe.steps
    assert (type(step), len(step.labels), step.into) == (MergeLabels, 12, "North")


def test_select_all_questions_are_split_with_one_click(show_view, workspace):
    drinks, codes = ["Tea;Coffee", "Coffee", "Tea", "Coffee"], ["1,2", "2", "1", "2,3"]
    tab = show_view(PreprocessTab, table("abab", drinks=drinks, q=codes))
    press(tab, "Fix all 2")
    assert in_use(workspace) == ["drinks: Coffee", "drinks: Tea", "q: 1", "q: 2", "q: 3"]
