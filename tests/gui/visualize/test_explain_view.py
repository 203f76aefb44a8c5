import math
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QPushButton

from nbgui.core.bayes.decision import Rule, Threshold
from nbgui.core.bayes.options import TEXTBOOK, ModelOptions
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.bayes.trainer import train
from nbgui.core.bundled import sample_path
from nbgui.core.clock import Clock
from nbgui.core.data.dataset import Attribute
from nbgui.core.insight import case_form
from nbgui.core.insight.case import case_of_row, slider_range
from nbgui.core.insight.explain import explain
from nbgui.core.io.read import read_file
from nbgui.core.steps.learned import Discretize
from nbgui.gui.explain.view import AudienceModel, ExplainView
from nbgui.gui.state.focus import RowToExplain
from tests.driving import find_button, open_dataset, open_sample, settle
from tests.tables import sample, table, training_of

CLICK = Qt.MouseButton.LeftButton

pytestmark = pytest.mark.usefixtures("classic")


@pytest.fixture
def show(show_view):
    return lambda data=None, **settings: show_view(ExplainView, data, 560, **settings)


def enter(qtbot, view, field, text):
    field.selectAll()
    qtbot.keyClick(field, Qt.Key.Key_Delete)
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key.Key_Return)
    settle(view.workspace)


def press(qtbot, view, text):
    qtbot.mouseClick(found := find_button(view, text), CLICK, pos=QPoint(8, found.height() // 2))
    settle(view.workspace)


def control(view, name):
    return next(line for line in view.case_panel.rows if line.isVisible() and line.name.text() == name)


def probabilities(view):
    return view.answer.chances.explanation.probabilities


def test_a_weather_homework_answer_can_be_checked(qtbot, show, workspace):
    view = show("weather.nominal")
    enter(qtbot, view, view.case_panel.picker, "1")
    assert view.answer.chances.entries() == [(1, "no", "70.4%"), (0, "yes", "29.6%")]
    press(qtbot, view, "Show the arithmetic")
    cells = view.answer.arithmetic.cells
    assert [column.text(1) for column in cells.columns[:2]] == ["outlook = sunny", "(2+1)/(9+3) = 0.25"]
    press(qtbot, view, "Textbook")
    assert workspace.options == TEXTBOOK
    assert cells.columns[1].text(1) == "2/9 = 0.2222"
    press(qtbot, view, "Laplace")
    assert cells.columns[2].text(6).endswith("= 0.688")
    press(qtbot, view, "Classic")
    assert workspace.options == ModelOptions()
    workspace.change_options(numeric="kernel", smoothing=3)
    press(qtbot, view, "Textbook")
    assert workspace.options == replace(TEXTBOOK, smoothing=1)
    press(qtbot, view, "Classic")
    assert workspace.options == ModelOptions("kernel", smoothing=3)


@pytest.mark.parametrize("numeric", FAMILIES)
def test_the_waterfall_draws_the_models_evidence(show, workspace, numeric):
    open_sample(workspace, "credit-g")
    workspace.focus.explain(RowToExplain(7))
    view = show()
    workspace.set_options(ModelOptions(numeric))
    settle(workspace)
    training, waterfall = workspace.prepared.training, view.answer.waterfall
    model, case = train(training, workspace.options), case_of_row(training.table, 7, training.predictors)
    prior, *evidence, rest, answer = waterfall.lines()
    assert prior.push == pytest.approx(
        math.log(model.priors[waterfall.favoured] / model.priors[waterfall.rival])
    )
    for line in evidence:
        logs = model.term(line.attribute).evidence(np.array([case[line.attribute]]))[:, 0]
        assert line.push == pytest.approx(logs[waterfall.favoured] - logs[waterfall.rival])
    assert rest.name == f"The rest ({20 - len(evidence)} more)"
    assert rest.chance == pytest.approx(answer.chance)
    assert answer.chance == pytest.approx(model.predict(training.table)[waterfall.subject, 7])
    _, _, pushes, _, _ = waterfall.numbers()
    assert len(pushes.values) == 22 and sum(pushes.values[:-1]) == pytest.approx(abs(answer.push))
    assert workspace.focus.case == case


def test_a_case_is_made_up_by_typing_sliding_and_forgetting(qtbot, show, workspace):
    view = show("weather.numeric")
    press(qtbot, view, "All unknown")
    assert probabilities(view) == pytest.approx([10 / 16, 6 / 16])
    enter(qtbot, view, control(view, "humidity").field, "90,5")
    qtbot.keyClick(control(view, "outlook").choice, Qt.Key.Key_Down)
    qtbot.keyClick(control(view, "temperature").slider, Qt.Key.Key_End)
    enter(qtbot, view, control(view, "humidity").field, "9,5,")
    assert workspace.focus.case == {0: 0, 1: 85, 2: 90.5}
    qtbot.mouseClick(control(view, "temperature").forget, CLICK)
    settle(workspace)
    expected = explain(train(workspace.prepared.training, workspace.options), {0: 0, 2: 90.5})
    assert probabilities(view) == pytest.approx(expected.probabilities)
    assert control(view, "temperature").field.text() == ""


def test_a_changed_row_has_no_actual_class_until_the_change_is_undone(qtbot, show):
    view = show("weather.nominal")
    enter(qtbot, view, view.case_panel.picker, "6")
    assert view.answer.chances.verdict == "Wrong: the actual class is “no”"
    qtbot.mouseClick(control(view, "windy").forget, CLICK)
    settle(view.workspace)
    assert (view.case_panel.title.text(), view.answer.chances.verdict) == ("Row 6, changed", "")
    press(qtbot, view, "Undo changes")
    assert view.answer.chances.verdict.startswith("Wrong")


def test_a_row_of_a_result_is_explained_by_its_folds_model(qtbot, show, workspace):
    view = show("diabetes")
    workspace.run()
    settle(workspace)
    run = workspace.current_run
    made = run.outcome.predictions
    workspace.set_options(ModelOptions("kernel"))
    workspace.focus.explain(RowToExplain(300, run))
    settle(workspace)
    assert probabilities(view) == pytest.approx(made.probabilities[:, 300])
    assert f"fold {made.folds[300] + 1}," in view.source_bar.text
    press(qtbot, view, "Use the current model")
    training = workspace.prepared.training
    assert probabilities(view) == pytest.approx(
        train(training, workspace.options).predict(training.table)[:, made.rows[300]]
    )
    assert not view.source_bar.isVisible()

    open_sample(workspace, "iris")
    workspace.focus.explain(RowToExplain(5, run))
    settle(workspace)
    assert probabilities(view) == pytest.approx(made.probabilities[:, 5])
    assert "earlier data" in view.source_bar.text
    assert workspace.focus.case == {}
    press(qtbot, view, "Use the current model")
    assert len(probabilities(view)) == 3


def test_a_made_up_case_outlives_a_step_and_a_change_of_class(qtbot, show, workspace):
    view = show("weather.numeric")
    enter(qtbot, view, control(view, "humidity").field, "71")
    workspace.add_step(Discretize((2,)))
    workspace.set_target(0)
    settle(workspace)
    assert workspace.focus.case[2] == 71
    assert 0 not in workspace.focus.case
    assert len(probabilities(view)) == 3


def test_rows_go_by_their_numbers_in_the_file(qtbot, show):
    view = show(sample("iris").take(np.array([120, 3, 60, 4])))
    enter(qtbot, view, view.case_panel.picker, "61")
    assert view.explained.chosen.row == 2
    enter(qtbot, view, view.case_panel.picker, "2")
    assert view.case_panel.title.text() == "Row 61"


def test_any_class_can_be_set_against_any_other(qtbot, show, workspace):
    view = show("iris")
    waterfall = view.answer.waterfall
    qtbot.keyClick(view.answer.rival, Qt.Key.Key_Home)
    assert (waterfall.favoured, waterfall.rival) == (2, 0)
    workspace.focus.single_out(2)
    assert (waterfall.favoured, waterfall.rival) == (2, 1)
    enter(qtbot, view, view.case_panel.picker, "71")
    assert waterfall.lines()[-1].reading == view.answer.chances.entries()[0][2]


def test_with_many_attributes_the_rest_are_found_by_name_or_from_the_waterfall(qtbot, show, workspace):
    rng = np.random.default_rng(0)
    view = show(table(list("ab" * 10), **{f"a{i}": rng.normal(size=20) for i in range(90)}))
    qtbot.keyClicks(view.case_panel.search, "a89")
    assert [line.index for line in view.case_panel.rows if line.isVisible()] == [89]
    waterfall = view.answer.waterfall
    point = QPoint(50, waterfall.height() // 2)
    name = waterfall.tip_at(point.toPointF()).split()[0]
    qtbot.mouseClick(waterfall, CLICK, pos=point)
    assert control(view, name).index == workspace.focus.attribute


def test_very_wide_data_is_explained_first_and_ranked_afterwards(show, monkeypatch):
    monkeypatch.setattr(case_form, "RANKED_AT_ONCE", 2)
    view = show("iris")
    assert view.explained.form.order is None
    assert control(view, "petallength") is view.case_panel.rows[0]


def test_tab_goes_through_the_values_in_order_and_round_to_the_start(qtbot, show):
    view = show("weather.numeric")
    view.case_panel.picker.setFocus()
    names = []
    for _ in range(10):
        qtbot.keyClick(view.focusWidget(), Qt.Key.Key_Tab)
        names.append(view.focusWidget().accessibleName())
    assert names[:6] == ["Typical", "All unknown", *(line.name.text() for line in view.case_panel.rows)]
    assert names[-1] == "Row to explain"


def test_presenting_keeps_the_controls_and_no_settings(show):
    model = train(training_of(sample("credit-g")), ModelOptions())
    ranges = {
        index: slider_range(model.training.table.attributes[index]) for index in model.training.predictors
    }
    view = show("credit-g", presented=AudienceModel(model, ranges, {0: 1.0}))
    assert any(line.isVisible() for line in view.case_panel.rows)
    assert not any(part.isVisible() for part in (view.answer.toggle, view.case_panel.picker))
    assert "checking_status" in view.answer.waterfall.svg()


def test_a_numeric_class_offers_categories(show, workspace):
    open_dataset(workspace, sample("iris"), target=0)
    view = show()
    assert "holds numbers" in view.empty.text
    assert any("categories" in button.text() for button in view.empty.findChildren(QPushButton))


@pytest.mark.parametrize(
    "columns",
    [
        {},
        {"none": [None] * 4, "same": [3] * 4},
        {"huge": [1e300, -1e300, math.inf, 0], "tiny": [1e-300, 2e-300, 0, 5e-300]},
        {"<b>R&D</b>" * 30: ["<=50K", "</script>", "日本語", None]},
    ],
)
def test_awkward_data_is_explained(qtbot, show, workspace, columns):
    data = table(list("aabb"), **columns)
    view = show(data.with_attributes({len(columns): Attribute.nominal("class", "aabb", "abc")}))
    enter(qtbot, view, view.case_panel.picker, "1")
    press(qtbot, view, "Show the arithmetic")
    workspace.focus.single_out(2)
    for numeric in FAMILIES:
        workspace.set_options(replace(TEXTBOOK, numeric=numeric))
        settle(workspace)
        view.grab()
        drawn = " ".join(ElementTree.fromstring(view.answer.waterfall.svg()).itertext())
        cells = " ".join(text for column in view.answer.arithmetic.cells.columns for text in column.values)
        assert not {"nan", "inf", "?"} & set(f"{drawn} {cells}".split())
        assert probabilities(view).sum() == pytest.approx(1)


def test_a_veto_and_a_rule_are_told_and_the_sides_stay(qtbot, show, workspace):
    view = show("weather.nominal")
    answer, waterfall = view.answer, view.answer.waterfall
    assert workspace.focus.case == {}  # Nobody has asked for the typical case.
    workspace.set_options(TEXTBOOK)
    enter(qtbot, view, view.case_panel.picker, "3")
    assert answer.chances.entries() == [(0, "yes", "100%"), (1, "no", "0%")]
    assert "outlook = overcast never occurs in “no”. A count of 0 vetoes" in answer.sentence.text()
    assert "0 vetoes “no”" in waterfall.svg()
    assert (waterfall.rival, waterfall.favoured, waterfall.subject) == (0, 1, 0)
    enter(qtbot, view, view.case_panel.picker, "1")
    assert (waterfall.rival, waterfall.favoured, waterfall.subject) == (0, 1, 1)
    assert "÷ 1.7" in waterfall.svg()  # Not windy: 6/9 of “yes” and 2/5 of “no”.
    workspace.run()
    settle(workspace)
    workspace.focus.explain(RowToExplain(0, workspace.current_run))
    workspace.rules.set(Rule(threshold=Threshold(0, 0.0)))
    settle(workspace)
    assert view.explained.chosen.run is workspace.current_run
    assert answer.chances.entries()[0][1] == "yes"
    assert answer.rule.isVisible() and "“yes” from 0%" in answer.rule.text()


def test_a_field_takes_clock_times_and_units(qtbot, show, workspace):
    data = table(list("aabb"), start=[8.5, 9, 13, 14], load=[1, 2, 3, 4])
    start, load, _ = data.attributes
    view = show(
        data.with_attributes({0: replace(start, clock=Clock.TIME_OF_DAY), 1: replace(load, unit="kg")})
    )
    field = control(view, "start").field
    assert field.text() == "09:00"
    enter(qtbot, view, field, "1:15 pm")
    enter(qtbot, view, control(view, "load (kg)").field, "2,5 kg")
    assert workspace.focus.case == {0: 13.25, 1: 2.5}


def test_the_steps_of_the_arithmetic_stay_in_view_as_the_classes_scroll(qtbot, show):
    view = show("glass")
    press(qtbot, view, "Show the arithmetic")
    steps, bar = view.answer.arithmetic.verticalHeader(), view.answer.arithmetic.horizontalScrollBar()
    before = steps.grab().toImage()
    bar.setValue(bar.maximum())
    assert bar.value() > 0
    assert steps.isVisible()
    assert steps.grab().toImage() == before


def test_a_rows_one_tab_stop_also_slides_and_forgets(qtbot, show, workspace):
    view = show("weather.numeric")
    field = control(view, "humidity").field
    enter(qtbot, view, field, "70")
    qtbot.keyClick(field, Qt.Key.Key_Up)
    qtbot.keyClick(control(view, "outlook").choice, Qt.Key.Key_Delete)
    settle(workspace)
    assert workspace.focus.case[2] == float(field.text()) > 70
    assert 0 not in workspace.focus.case


def test_a_row_of_a_test_file_is_explained_with_that_files_values(qtbot, show, workspace):
    view = show(sample("iris").take(np.arange(0, 150, 3)))
    workspace.set_test_file(read_file(sample_path("iris")))
    workspace.run()
    settle(workspace)
    run = workspace.current_run
    workspace.focus.explain(RowToExplain(133, run))
    settle(workspace)
    assert view.case_panel.title.text() == "Row 134 of the test file"
    assert "had not seen the test file" in view.source_bar.text
    assert probabilities(view) == pytest.approx(run.outcome.predictions.probabilities[:, 133])
    case = case_of_row(sample("iris"), 133, range(4))
    assert view.explained.explanation.case == case
    press(qtbot, view, "Use the current model")
    assert (view.case_panel.title.text(), view.explained.explanation.case) == ("A made-up case", case)
