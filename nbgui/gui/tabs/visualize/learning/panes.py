"""The two pictures of the Learning view, each worked out in a job of its own."""

import math
import sys
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, percent
from nbgui.core.insight.densities.estimate import Blank
from nbgui.core.insight.densities.gallery import attribute_to_show
from nbgui.core.insight.densities.words import early_note
from nbgui.core.insight.learning import LearningCurve, Lesson, Moment, Replay, learning_curve
from nbgui.core.work import Progress
from nbgui.gui.plots.density import DensityPlot, Pin, Scene, Switches
from nbgui.gui.plots.learning import LearningPlot
from nbgui.gui.tabs.visualize.learning.player import Player
from nbgui.gui.widgets.job_view import JobView
from nbgui.gui.widgets.layout import column, holder, row
from nbgui.gui.widgets.messages import EmptyState
from nbgui.gui.widgets.text import ElidedLabel, label
from nbgui.gui.workspace import Workspace

_CUT_OFF = "↑ marks a peak that runs off the top: values that lie close together make a tall, narrow curve."


class ReplayPane(JobView[tuple[Replay, Moment]]):
    """The focused attribute, after as many rows as the player says."""

    drawn = Signal()
    obstructed = Signal(object)  # The UserError that says why there is no model.

    def __init__(self, workspace: Workspace, player: Player) -> None:
        self.plot, self._blank, pages = DensityPlot("The attribute so far"), EmptyState(), QStackedWidget()
        for page in (self.plot, self._blank):
            pages.addWidget(page)
        self.note = ElidedLabel(role="small")
        super().__init__(workspace.jobs, holder(column((pages, 1), self.note, gap=2)))
        self._workspace, self._player, self._pages = workspace, player, pages
        self.replay: Replay | None = None
        self.moment: Moment | None = None
        self._lesson: Lesson | None = None
        player.moved.connect(self.follow)
        workspace.focus.class_changed.connect(self.follow)
        workspace.focus.attribute_changed.connect(self._turn)
        self.plot.singled_out.connect(workspace.focus.single_out)

    def restart(self) -> None:
        """For other data, options or seed."""
        self._lesson = None
        self._turn()

    def _turn(self) -> None:
        self.replay = self.moment = None
        self.invalidate()

    def work(self) -> Callable[[Progress], tuple[Replay, Moment]]:
        lesson, wish = _lesson(self._workspace), self._workspace.focus.attribute
        known, kept, earlier, rows = self._lesson, self.replay, self.moment, self._player.wanted

        def advance(progress: Progress) -> tuple[Replay, Moment]:
            replay = kept
            if replay is None:
                taught = known or lesson()
                progress(0.3)
                replay = Replay.of(taught, attribute_to_show(taught.task, wish))
            return replay, replay.moment(sys.maxsize if rows is None else rows, earlier)

        return advance

    def draw(self, outcome: tuple[Replay, Moment]) -> None:
        self.replay, self.moment = replay, moment = outcome
        self._lesson = replay.lesson
        self._player.set_total(replay.end.rows)
        shown, pin = moment.estimate, None
        if isinstance(final := replay.end.estimate, Blank):
            self._blank.say("", f"Among the training rows, {final.reason}")
        self._pages.setCurrentWidget(self._blank if isinstance(final, Blank) else self.plot)
        if moment.newest and moment is not replay.end and not math.isnan(moment.newest[0]):
            pin = Pin(moment.newest[0], "Newest row", moment.newest[1])
        single = self._workspace.focus.singled_class
        self.plot.show_scene(Scene(shown, Switches(kernels=False), single, pin, final=final))
        self.plot.setAccessibleName(f"{final.name} after {counted(moment.rows, 'row')}")
        self.note.setText(early_note(shown, final) or (_CUT_OFF if self.plot.cut_off else ""))
        self.drawn.emit()

    def explain(self, error: UserError) -> None:
        self.obstructed.emit(error)


class CurvePane(JobView[LearningCurve]):
    drawn = Signal()

    def __init__(self, workspace: Workspace) -> None:
        self.plot = LearningPlot()
        self.figure, self.caption = label(role="title"), ElidedLabel(role="muted")
        head = row(self.figure, (self.caption, 1))
        super().__init__(workspace.jobs, holder(column(head, (self.plot, 1))), "Measuring the learning curve")
        self._workspace = workspace
        self.curve: LearningCurve | None = None
        self._rows = sys.maxsize

    def restart(self) -> None:
        self.curve = None
        self.invalidate()

    def reach(self, rows: int) -> None:
        self._rows = rows
        if (curve := self.curve) is None:
            return
        self.plot.show_curve(curve, rows)
        if reached := curve.reached(rows):
            self.figure.setText(percent(curve.accuracies[reached - 1], 0))
            self.caption.setText(
                f"right on unseen rows, after learning {counted(curve.rows[reached - 1], 'row')}"
            )
        else:
            self.figure.setText("–")
            self.caption.setText("It has learned nothing yet.")

    def work(self) -> Callable[[Progress], LearningCurve]:
        lesson = _lesson(self._workspace)
        return lambda progress: learning_curve(lesson(), progress)

    def draw(self, outcome: LearningCurve) -> None:
        self.curve = outcome
        self.reach(self._rows)
        self.drawn.emit()


def _lesson(workspace: Workspace) -> Callable[[], Lesson]:
    assert workspace.prepared is not None
    task, options, seed = workspace.prepared.task, workspace.options, workspace.plan.seed
    return lambda: Lesson.of(task, options, seed)
