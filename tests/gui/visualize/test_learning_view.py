import numpy as np
import pytest
from PySide6.QtCore import Qt

from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.formatting import percent
from nbgui.core.insight.learning import LearningSplit, learning_curve
from nbgui.gui.plots.marks import Bars, Curve, Text
from nbgui.gui.tabs.visualize.learning.view import LearningView
from tests.driving import open_dataset, open_sample, settle
from tests.tables import table

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def view(show_view):
    return show_view(LearningView, "weather.nominal", 530)


def test_stepping_takes_in_one_row_at_a_time(qtbot, view, workspace):
    assert view.player.reading.text() == "9 of 9 rows"
    qtbot.mouseClick(view.player.rewind, LEFT)
    for _ in range(3):
        qtbot.mouseClick(view.player.forward, LEFT)
    qtbot.keyClick(view.player.scrubber, Qt.Key.Key_Right)
    settle(workspace)
    training = workspace.prepared.training
    split = LearningSplit(training, workspace.options, 1)
    seen = training.take(split.rows[0][:4])
    counts = np.bincount(seen.table.attributes[0].values[seen.classes == 0], minlength=3)
    bars = next(mark for mark in view.pane.plot.marks if isinstance(mark, Bars) and np.ndim(mark.top))
    assert bars.top == pytest.approx((counts + 1) / (counts.sum() + 3))
    accuracies = learning_curve(split).accuracies[:4]
    bold = [mark for mark in view.curve.plot.marks if isinstance(mark, Curve)][-1]
    assert bold.y == pytest.approx(accuracies)
    assert view.curve.figure.text() == percent(accuracies[-1], 0)
    assert "from the training rows alone" in view.method.text()


def test_play_starts_again_and_stops_when_paused_or_hidden(qtbot, view):
    qtbot.mouseClick(view.player.play, LEFT)
    assert (view.player.rows, view.player.play.text()) == (0, "Pause")
    qtbot.waitUntil(lambda: 0 < view.pane.frame.rows < 9)
    qtbot.mouseClick(view.player.play, LEFT)
    assert not view.player.playing
    qtbot.mouseClick(view.player.play, LEFT)
    view.hide()
    assert not view.player.playing


def test_it_follows_the_data_the_attribute_and_the_options(qtbot, view, workspace):
    open_sample(workspace, "weather.numeric")
    view.player.go_to(5)
    qtbot.keyClick(view.chooser, Qt.Key.Key_Down)
    workspace.set_options(ModelOptions("kernel"))
    settle(workspace)
    shown = view.pane.plot.scene.estimate
    assert (workspace.focus.attribute, shown.name, shown.estimator) == (1, "temperature", "Kernel")
    assert shown.weights.sum() == 5


@pytest.mark.parametrize("numeric", FAMILIES)
def test_every_frame_of_awkward_data_paints(view, workspace, numeric):
    workspace.set_options(ModelOptions(numeric, smoothing=0))
    open_dataset(workspace, table(list("abcabc"), x=[1e300, None, 2e300, 4e300, None, -1e300]))
    for rows in range(5):
        view.player.go_to(rows)
        settle(workspace)
        view.grab()
        assert view.pane.frame.rows == rows


def test_one_class_gets_an_explanation(view, workspace):
    open_dataset(workspace, table(["a", "a"], x=[1, 2]))
    assert view.empty.isVisible()
    assert "nothing to tell apart" in view.empty.text


def test_the_abrupt_first_frames_are_explained(view, workspace):
    open_sample(workspace, "iris")
    assert view.pane.note.text() == ""
    view.player.go_to(1)
    settle(workspace)
    assert "is a spike" in view.pane.note.text()
    assert any(isinstance(mark, Text) and "↑" in mark.text for mark in view.pane.plot.marks)
