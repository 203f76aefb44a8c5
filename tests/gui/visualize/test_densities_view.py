from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.trainer import train
from nbgui.core.clock import Clock
from nbgui.core.formatting import number, percent
from nbgui.core.insight.densities.words import summary
from nbgui.core.steps.learned import Discretize
from nbgui.gui.plots.density_marks import Lane, Names
from nbgui.gui.plots.marks import Bars, Curve, Rule, Segments, Text
from nbgui.gui.tabs.visualize.densities.view import DensitiesView
from nbgui.gui.tabs.visualize.tab import VisualizeTab
from tests.driving import settle
from tests.tables import table

pytestmark = pytest.mark.usefixtures("classic")


@pytest.fixture
def show(show_view):
    return lambda data: show_view(VisualizeTab, data).pages.page(DensitiesView)


@pytest.fixture
def click(qtbot, workspace):
    def click(parent, text):
        (found,) = [
            each for each in parent.findChildren(QPushButton) if each.text() == text and each.isVisible()
        ]
        qtbot.mouseClick(found, Qt.MouseButton.LeftButton)
        settle(workspace)

    return click


def lines(view):
    return [mark for mark in view.detail.figure.plot.marks if isinstance(mark, Curve) and mark.width > 1]


def assert_draws_the_model(view, workspace, index, scaled=False):
    model = train(workspace.prepared.training, workspace.options)
    values = view.detail.figure.showing.picture.estimate.answers.values
    expected = np.exp(model.term(index).log_likelihood(values)) * (model.priors[:, None] if scaled else 1)
    assert len(lines(view)) == len(expected)
    for line in lines(view):
        drawn = (values >= line.x[0]) & (values <= line.x[-1])
        assert drawn.sum() > 3
        assert np.interp(values[drawn], line.x, line.y) == pytest.approx(expected[line.colour, drawn])


def test_it_opens_on_the_most_useful_attribute_and_draws_the_model(show, workspace):
    view = show("diabetes")
    assert view.detail.controls.title.text() == "plas"
    assert list(view.thumbnails.attributes.indices[:3]) == [1, 5, 7]
    assert_draws_the_model(view, workspace, 1)
    view.detail.controls.ticks["prior"].trigger()
    settle(workspace)
    assert_draws_the_model(view, workspace, 1, scaled=True)


def test_the_read_out_and_the_table_are_the_models(show, workspace):
    view = show("diabetes")
    model = train(workspace.prepared.training, workspace.options)
    likelihoods = np.exp(model.term(1).log_likelihood(np.array([170.0]))[:, 0])
    chance = likelihoods[1] * model.priors[1] / (likelihoods @ model.priors)
    leader = view.detail.figure.plot.read_out(170, 0)[1]
    assert (leader.text, leader.value) == (
        "tested_positive",
        f"{number(likelihoods[1], 3)} · {percent(chance)}",
    )
    columns = {column.title: column.values for column in view.detail.table.cells.columns}
    assert columns["Mean"] == pytest.approx(model.term(1).parameters()[0].values)


def test_keys_choose_the_attribute_its_estimator_and_the_bandwidth(qtbot, show, click, workspace):
    view = show("diabetes")
    qtbot.keyClick(view.thumbnails, Qt.Key.Key_Down)
    settle(workspace)
    click(view, "Kernel")
    qtbot.keyClick(view.detail.controls.bandwidth.slider, Qt.Key.Key_PageUp)
    settle(workspace)
    assert workspace.focus.attribute == 5
    assert workspace.options == ModelOptions(bandwidth=1.6, overrides=((5, "kernel"),))
    assert_draws_the_model(view, workspace, 5)
    click(view, "Normal")
    assert workspace.options.overrides == ()


def test_the_advice_on_glass_mends_the_model(show, click, workspace):
    view = show("glass")
    assert "fits badly" in view.detail.advice.text
    assert sum(bool(tile.warning) for tile in view.thumbnails.attributes.tiles.values()) > 4
    click(view, "Show me")
    assert workspace.focus.singled_class == 0
    click(view, "Discretize for all")
    assert view.detail.advice.isHidden()
    assert workspace.options == ModelOptions("discretize")


def ridges(view):
    """By class, from the top down."""
    lanes = [mark for mark in view.detail.figure.plot.marks if isinstance(mark, Lane) and mark.place]
    return {lane.colour: lane for lane in sorted(lanes, key=lambda lane: -lane.place)}


def test_many_classes_get_ridges_in_order_each_over_its_own_rows(qtbot, show, click, workspace):
    rng = np.random.default_rng(0)
    codes = np.arange(600) % 6
    x = rng.normal(np.array([4, 1, 5, 0, 3, 2])[codes], 0.2 + codes / 10)
    view = show(table([f"c{code}" for code in codes], x=x))
    plot, model = view.detail.figure.plot, train(workspace.prepared.training, workspace.options)
    assert list(ridges(view)) == [3, 1, 5, 4, 0, 2]
    assert "lowest in “c3” and highest in “c2”" in view.detail.summary.text()
    assert view.detail.table.isHidden()
    values = plot.scene.estimate.answers.values
    for index, lane in ridges(view).items():
        (bars,), (line,) = ([mark for mark in lane.marks if isinstance(mark, kind)] for kind in (Bars, Curve))
        edges = np.append(bars.left, bars.right[-1])
        assert bars.top * np.diff(edges) * 100 == pytest.approx(
            np.histogram(x[codes == index], edges)[0], abs=1
        )
        assert bars.top.max() <= lane.up.span[1]
        near = values[(values >= line.x[0]) & (values <= line.x[-1])]
        assert np.interp(near, line.x, line.y) == pytest.approx(
            np.exp(model.term(0).log_likelihood(near))[index]
        )
    assert plot.read_out(0, 2)[1].text == "c0"
    qtbot.mouseClick(plot.canvas, Qt.MouseButton.LeftButton, pos=plot.point_of(2, 5))
    assert workspace.focus.singled_class == 1
    click(view, "Overlay")
    assert (len(lines(view)), ridges(view)) == (6, {})
    assert "The bars are the rows of “c1” alone." in plot.note()
    qtbot.mouseClick(view.detail.table_button, Qt.MouseButton.LeftButton)
    assert view.detail.table.isVisible()


def test_many_classes_of_labels_get_a_lane_each(show):
    classes = [name for name in "abcde" for _ in range(4)]
    view = show(table(classes, label=list("xxxxzzzyyyyyxxxzzzzz")))
    labels, lanes = view.detail.figure.plot.scene.estimate.labels, ridges(view)
    assert [labels.index(label) for label in "xyz"] == [0, 1, 2]
    assert list(lanes) == [0, 3, 2, 1, 4]
    assert lanes[3].marks[-1].wordings == [["57%"], [], ["29%"]]  # (3 + 1) / (4 + 3)


def test_the_rates_are_counted_and_the_overall_rate_is_marked(qtbot, show, click, workspace):
    view = show("weather.nominal")
    click(view, "Rates")
    plot = view.detail.figure.plot
    beside = [mark for mark in plot.marks if isinstance(mark, Names)][-1]
    assert [own[0] for own in beside.wordings] == [
        "no: 36% (5 of 14)",
        "no: 60% (3 of 5)",
        "no: 0% (0 of 4)",
        "no: 40% (2 of 5)",
    ]
    assert [mark.at for mark in plot.marks if isinstance(mark, Rule)] == [pytest.approx(5 / 14)]
    assert "60% (3 of 5)" in view.detail.summary.text()
    assert view.detail.controls.isHidden()
    qtbot.mouseClick(plot.canvas, Qt.MouseButton.LeftButton, pos=plot.point_of(0.9, 2))
    (bars,) = [mark for mark in plot.marks if isinstance(mark, Bars)]
    assert bars.right == pytest.approx([9 / 14, 2 / 5, 1, 3 / 5])


def test_a_sentence_says_where_the_rows_go_against_the_model(show):
    lived = {0: 20, 1: 54, 2: 20, 3: 20}
    rows = [(kin, "lived" if at < count else "died") for kin, count in lived.items() for at in range(100)]
    view = show(table([name for _, name in rows], kin=[float(kin) for kin, _ in rows]))
    picture = view.detail.figure.showing.picture
    told = summary(picture.estimate, picture.rates)
    assert "favours “died” all along the axis" in told
    assert "where it is 1: 54%" in told


def test_no_bar_is_clipped_and_clock_times_read_as_such(show, workspace):
    rng = np.random.default_rng(0)
    hours = np.where(np.arange(400) < 240, 8.5, rng.integers(6 * 60, 20 * 60, 400) / 60)
    data = table(["a", "b"] * 200, start=hours)
    view = show(data.with_attributes({0: replace(data.attributes[0], clock=Clock.TIME_OF_DAY)}))
    plot = view.detail.figure.plot
    tallest = max(mark.top.max() for mark in plot.marks if isinstance(mark, Bars))
    assert plot.point_of(8.5, tallest).y() >= 0
    assert ">09:00<" in plot.svg() or ">10:00<" in plot.svg()
    (mean,) = [column for column in view.detail.table.cells.columns if column.title == "Mean"]
    assert mean.text(0).startswith("10:")


def test_compare_overlays_three_estimates_for_each_class(show, workspace):
    view = show("iris")
    view.detail.controls.ticks["compare"].trigger()
    settle(workspace)
    assert (len(lines(view)), sum(line.dashed for line in lines(view))) == (9, 3)


def test_bars_follow_the_smoothing_slider(qtbot, show, workspace):
    view = show("weather.nominal")
    plot = view.detail.figure.plot
    assert next(mark for mark in plot.marks if isinstance(mark, Bars) and mark.colour == 1).top[1] == 1 / 8
    assert next(mark for mark in plot.marks if isinstance(mark, Segments)).y1[:3] == pytest.approx(
        [2 / 9, 4 / 9, 3 / 9]
    )
    qtbot.keyClick(view.detail.controls.smoothing.slider, Qt.Key.Key_Home)
    settle(workspace)
    assert next(mark for mark in plot.marks if isinstance(mark, Bars) and mark.colour == 1).top[1] == 0
    assert "rules that class out" in view.detail.notes.text()


def test_the_case_is_marked(show, workspace):
    view = show("diabetes")
    workspace.focus.set_case({1: 148.0})
    marks = view.detail.figure.plot.marks
    assert [mark.at for mark in marks if isinstance(mark, Rule) and not mark.dashed] == [148, 148]
    assert " This case: 148" in [mark.text for mark in marks if isinstance(mark, Text)]


def test_a_steps_cuts_are_explained(show, workspace):
    view = show("diabetes")
    workspace.add_step(Discretize((1,)))
    settle(workspace)
    assert not view.detail.controls.estimator.isEnabled()
    assert "whatever the estimator" in view.detail.notes.text()


def test_the_grid_fills_the_tab_and_a_click_opens_an_attribute(qtbot, show, workspace):
    view = show("diabetes")
    qtbot.mouseClick(view.grid_button, Qt.MouseButton.LeftButton)
    settle(workspace)
    grid = view.thumbnails
    last = grid.visualRect(grid.attributes.index(7))
    assert view.detail.isHidden()
    assert grid.viewport().rect().contains(last)
    qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=last.center())
    settle(workspace)
    assert view.detail.isVisible()
    assert view.detail.controls.title.text() == "pres"


def test_only_thumbnails_in_sight_are_made_and_the_choice_outlasts_the_ranking(qtbot, show, workspace):
    rng = np.random.default_rng(0)
    view = show(table(["a", "b"] * 10, **{f"x{at}": rng.normal(size=20) for at in range(150)}))
    assert 0 < len(view.thumbnails.attributes.tiles) < 30
    workspace.focus.select_attribute(77)
    workspace.data_changed.emit()
    settle(workspace)
    assert view.thumbnails.currentIndex().data() == view.detail.controls.title.text() == "x77"
    qtbot.keyClicks(view.search, "X14")
    assert view.thumbnails.attributes.rowCount() == 11


def test_what_the_axis_leaves_out_is_said_and_can_be_shown(show, click, workspace):
    rng = np.random.default_rng(0)
    tail = rng.lognormal(0, 3, 400)
    view = show(table(["a", "b"] * 200, tail=tail, label=[f"l{at % 200}" for at in range(400)]))
    workspace.focus.select_attribute(1)
    settle(workspace)
    assert "commonest of 200 labels" in view.detail.notes.text()
    workspace.focus.select_attribute(0)
    settle(workspace)
    assert view.detail.figure.plot.x_span()[1] < tail.max()
    click(view, "Show the tail")
    assert view.detail.figure.plot.x_span()[1] > tail.max()


def test_a_numeric_class_gets_an_explanation_and_the_view_comes_back(show, workspace):
    view = show("iris")
    workspace.set_target(0)
    settle(workspace)
    assert "holds numbers" in view.empty.text
    assert [each.text() for each in view.empty.findChildren(QPushButton)] == ["Turn it into categories…"]
    workspace.history.undo()
    settle(workspace)
    assert view.empty.isHidden()
    assert len(lines(view)) == 3


def test_awkward_attributes_paint_under_every_switch(show, workspace):
    noise = np.random.default_rng(0).normal(size=90)
    columns = {"huge": noise * 1e300, "tiny": noise * 1e-300, "same": noise * 0, "none": noise * np.nan}
    view = show(table([f"<b>{at % 40}" for at in range(90)], **columns, label=["x", "y", None] * 30))
    figure = view.detail.figure
    for index, name in enumerate([*columns, "label"]):
        workspace.focus.select_attribute(index)
        for on in (False, True):
            workspace.set_options(ModelOptions("kernel" if on else "normal", smoothing=1 - on))
            figure.set_switches(replace(figure.switches, log=on, prior=on, compare=on, whole=on))
            settle(workspace)
            view.grab()
            assert view.detail.controls.title.text() == name
