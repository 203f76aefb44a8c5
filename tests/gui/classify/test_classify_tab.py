import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from nbgui.core.bayes.options import ModelOptions, Prior
from nbgui.core.bundled import sample_path
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.reports.decision import TUNED
from nbgui.core.steps.learned import Discretize
from nbgui.gui.tabs.classify.overview import Overview
from nbgui.gui.widgets import dialogs
from tests.driving import find_button, open_dataset, open_sample, point_at, settle
from tests.tables import random_table, table

LEFT = Qt.MouseButton.LeftButton
PAGES = ("Overview", "Curves", "Rows", "Model", "Text")

pytestmark = pytest.mark.usefixtures("classic")


def click(workspace, widget):
    QTest.mouseClick(widget, LEFT)
    settle(workspace)


def turn_to(workspace, tab, title):
    click(workspace, tab.result.pages.switch.buttons[PAGES.index(title)])
    return tab.result.pages.currentWidget()


def type_into(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)


def cells(view, place):
    model = view.model()
    return {column.title: model.index(place, at).data() for at, column in enumerate(model.columns)}


def choose_files(monkeypatch, to_open=None, to_save=None):
    monkeypatch.setattr(dialogs, "ask_open_path", lambda *_: to_open)
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: to_save)


def test_run_shows_the_verdict_and_a_cell_leads_to_its_rows(workspace, tab):
    assert tab.result.empty.isVisible()
    click(workspace, tab.run)
    assert tab.result.verdict.headline.text().startswith("Right on 76 of every 100")
    overview = tab.result.pages.page(Overview)
    matrix = overview.matrix
    assert [matrix.text_of(*cell) for cell in np.ndindex(2, 2)] == ["422", "78", "104", "164"]
    assert cells(overview.table, 2)["F-Measure"] == "0.760"
    QTest.keyClick(overview.shown, Qt.Key.Key_Down)
    assert matrix.text_of(1, 0) == "38.8%"

    QTest.mouseClick(matrix, LEFT, pos=matrix.layout_now().cell(1, 0).center().toPoint())
    settle(workspace)
    rows = tab.result.pages.currentWidget().table
    assert rows.model().rowCount() == 104
    rows.setCurrentIndex(rows.model().index(0, 0))
    assert tab.focusWidget() is rows
    QTest.keyClick(rows, Qt.Key.Key_Return)
    asked = workspace.focus.row
    found = asked.run.outcome.predictions
    assert found.probabilities[0, asked.index] == found.probabilities[0, found.actual == 1].max()


def test_the_matrix_works_by_keyboard(workspace, tab):
    click(workspace, tab.run)
    tab.result.pages.page(Overview).matrix.setFocus()
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(tab.result.pages.page(Overview).matrix, key)
    settle(workspace)
    assert tab.result.pages.currentWidget().table.model().rowCount() == 78


def test_options_go_both_ways(workspace, tab):
    click(workspace, tab.model.advanced.toggle)
    assert not tab.model.bandwidth.isEnabled()
    click(workspace, tab.model.numeric.buttons[1])
    type_into(tab.model.bandwidth, "0.25")
    type_into(tab.model.smoothing, "0.001")
    type_into(tab.plan.folds, "15")
    assert workspace.options == ModelOptions("kernel", smoothing=0.001, bandwidth=0.25)
    assert workspace.plan == Plan(folds=15)

    options = ModelOptions(prior=Prior.UNIFORM, smoothing=1e-20, overrides=((1, "kernel"),))
    workspace.set_options(options)
    assert (tab.model.numeric.index, tab.model.prior.currentText()) == (0, "Uniform")
    assert tab.model.overrides.text() == "Except plas: kernel"
    click(workspace, tab.model.clear_overrides)
    assert workspace.options == replace(options, overrides=())


def test_a_result_says_what_has_changed_and_stays_whole(workspace, tab):
    click(workspace, tab.run)
    assert not tab.result.change.isVisible()
    click(workspace, tab.model.numeric.buttons[2])
    assert "settings have changed" in tab.result.change.text()
    workspace.add_step(Discretize(tuple(range(8))))
    settle(workspace)
    assert "data has changed" in tab.result.change.text()
    assert not (tab.runs.restore.isVisible() or tab.runs.measure.isVisible())
    point_at(tab.runs)
    click(workspace, tab.runs.restore)
    assert not tab.result.change.isVisible()
    open_sample(workspace, "iris")
    assert tab.result.empty.isVisible()
    workspace.results.select(workspace.runs[0])
    assert tab.result.change.text() == "From earlier data"
    assert "422  78" in turn_to(workspace, tab, "Text").view.toPlainText()


def test_results_are_chosen_renamed_and_deleted(workspace, tab):
    click(workspace, tab.run)
    click(workspace, tab.model.numeric.buttons[1])
    click(workspace, tab.run)
    entries = tab.runs.entries
    QTest.mouseClick(entries.viewport(), LEFT, pos=entries.visualItemRect(entries.item(1)).center())
    assert workspace.current_run.name == "Normal · 10-fold"
    point_at(tab.runs)
    click(workspace, tab.runs.rename)
    type_into(entries.findChild(QLineEdit), "<b>R&D")
    QTest.keyClick(entries.findChild(QLineEdit), Qt.Key.Key_Return)
    settle(workspace)
    assert [run.name for run in workspace.runs] == ["Kernel · 10-fold", "<b>R&D"]
    click(workspace, tab.runs.delete)
    assert tab.result.pages.page(Overview).figures["accuracy"].text() == "75.1%"
    click(workspace, tab.runs.delete)
    assert tab.result.empty.isVisible()


def test_the_threshold_moves_the_matrix_and_finds_the_cheapest(workspace, tab):
    click(workspace, tab.run)
    click(workspace, tab.model.numeric.buttons[1])
    click(workspace, tab.run)
    page = turn_to(workspace, tab, "Curves")
    panel = page.panel
    assert (
        panel.decision.confusion.tolist()
        == workspace.current_run.outcome.metrics.confusion[::-1, ::-1].tolist()
    )
    QTest.keyClick(panel.slider.slider, Qt.Key.Key_Home)
    assert panel.decision.confusion.tolist() == [[268, 0], [500, 0]]
    assert (page.plot.marks[-1].x, page.plot.marks[-1].y) == (1, 1)
    settle(workspace)
    type_into(panel.miss, "5")
    settle(workspace)
    click(workspace, panel.cheapest)
    assert 0 < panel.threshold < 0.4
    assert TUNED in tab.result.verdict.cautions.text()
    assert workspace.rule.threshold.chance == panel.threshold

    drawn = len(page.plot.marks)
    page.menu.aboutToShow.emit()
    page.menu.actions()[0].trigger()
    settle(workspace)
    assert len(page.plot.marks) == drawn - 1


def test_rows_have_identifiers_and_export_their_mistakes(workspace, tab, monkeypatch, tmp_path):
    data = random_table(0)
    names = replace(Attribute.nominal("id", [f"row {row + 1}" for row in range(120)]), kind=Kind.TEXT)
    open_dataset(workspace, replace(data, attributes=(names, *data.attributes)))
    click(workspace, tab.run)
    page = turn_to(workspace, tab, "Rows")
    click(workspace, page.filter.buttons[1])
    choose_files(monkeypatch, to_save=tmp_path / "rows.csv")
    page.table.export()
    settle(workspace)
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text(encoding="utf-8-sig").splitlines()))
    metrics = workspace.current_run.outcome.metrics
    assert len(rows) == metrics.total - metrics.correct
    assert all(row["id"] == f"row {row['Row']}" and row["Actual"] != row["Predicted"] for row in rows)
    assert rows == sorted(rows, key=lambda row: -float(row["Confidence"]))


def test_the_model_and_the_text(workspace, tab, monkeypatch, tmp_path):
    open_sample(workspace, "weather.nominal")
    click(workspace, tab.run)
    page = turn_to(workspace, tab, "Model")
    QTest.keyClicks(page.search, "outlook")
    assert (cells(page.table, 0)["yes"], cells(page.table, 3)["no"]) == ("2 → 3", "5 → 8")
    assert "trained on all 14 rows" in page.caption.text()
    page = turn_to(workspace, tab, "Text")
    choose_files(monkeypatch, to_save=tmp_path / "result.txt")
    click(workspace, page.copy)
    click(workspace, page.save)
    saved = (tmp_path / "result.txt").read_text(encoding="utf-8")
    assert saved == QApplication.clipboard().text() == page.view.toPlainText()


def test_a_test_file_without_a_class_shows_predictions(workspace, tab, monkeypatch, tmp_path):
    (tmp_path / "new.csv").write_text("patient,age,plas\nAnn,22,80\nBo,60,199\n")
    choose_files(monkeypatch, tmp_path / "new.csv")
    tab.plan.kind.activated.emit(3)
    settle(workspace)
    assert workspace.plan.method is Method.TEST_FILE
    click(workspace, tab.run)
    assert "lacks the columns “preg”" in tab.result.verdict.notes.text()
    shown = cells(tab.result.pages.currentWidget().table, 1)
    assert (shown["patient"], shown["Predicted"]) == ("Bo", "tested_positive")
    assert turn_to(workspace, tab, "Curves").empty.isVisible()


def test_predicting_a_file_uses_the_result_on_show(workspace, tab, monkeypatch, tmp_path):
    workspace.set_plan(Plan(Method.TRAINING_SET))
    click(workspace, tab.run)
    expected = workspace.current_run.outcome.predictions.probabilities[1]
    click(workspace, tab.model.numeric.buttons[1])
    choose_files(monkeypatch, sample_path("diabetes"), tmp_path / "out.csv")
    click(workspace, tab.result.predict)
    click(workspace, find_button(tab, "Save with answers…"))
    rows = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    np.testing.assert_allclose([float(row["probability of tested_positive"]) for row in rows], expected)
    assert "out.csv" in tab.result.messages.text


@pytest.mark.parametrize(
    "data",
    [
        table("ab", x=[1, 2]),
        table("aabb"),
        table("aabc", weights=[0, 1, 1e9, 0], huge=[1e300, -1e300, np.inf, None], none=[None] * 4),
        table([f"<{row % 70}>" for row in range(140)], x=range(140)),
    ],
    ids=["two rows", "only the class", "extremes", "70 classes"],
)
def test_every_view_draws_awkward_data(workspace, tab, data):
    problems = []
    workspace.problem.connect(problems.append)
    open_dataset(workspace, data)
    workspace.set_plan(Plan(folds=2))
    click(workspace, tab.compare)
    tab.grab()
    click(workspace, tab.run)
    for title in PAGES:
        page = turn_to(workspace, tab, title)
        assert page.content.isVisible()
        tab.grab()
    curves = turn_to(workspace, tab, "Curves")
    for kind in curves.kind.buttons:
        click(workspace, kind)
        assert "nan" not in curves.plot.svg().lower()
    assert (problems, len(workspace.runs), tab.width(), tab.height()) == ([], 2, 1260, 570)


def test_badly_fitting_bells_lead_to_densities(workspace, tab, monkeypatch):
    link, shown = tab.result.fit_hint.link, []
    monkeypatch.setattr(workspace.focus, "show_densities", shown.append)
    open_sample(workspace, "iris")
    click(workspace, tab.run)
    assert not link.isVisible()
    place = tab.result.verdict.pos()
    open_sample(workspace, "glass")
    click(workspace, tab.run)
    assert link.isVisible()
    assert tab.result.verdict.pos() == place
    click(workspace, link)
    assert f"“{workspace.prepared.table.attributes[shown[0]].name}”" in link.text()
    click(workspace, tab.model.numeric.buttons[1])
    assert not link.isVisible()
    click(workspace, tab.run)
    assert not link.isVisible()


def test_advanced_leaves_the_test_in_view(workspace, tab):
    click(workspace, tab.model.advanced.toggle)
    settle(workspace, turns=10)
    for field in (tab.model.numeric, tab.plan.folds):
        assert field.visibleRegion().boundingRect() == field.rect()
