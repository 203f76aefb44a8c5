"""The two pictures of a model that is learning, each worked out in a job of its own."""

import math
import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal

from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, percent, quoted
from nbgui.core.insight.densities.estimate import Blank, Wording
from nbgui.core.insight.densities.gallery import attribute_to_show
from nbgui.core.insight.densities.words import early_note
from nbgui.core.insight.learning import (
    Animation,
    AnimationFrame,
    LearningCurve,
    LearningSplit,
    learning_curve,
)
from nbgui.core.work import Progress
from nbgui.gui.plots.density import DensityPlot
from nbgui.gui.plots.density_scene import DensityScene, Pin, Switches
from nbgui.gui.plots.learning import LearningPlot
from nbgui.gui.plots.word_bars import WordBars
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.job_view import JobView
from nbgui.gui.widgets.layout import column, holder, row, stack
from nbgui.gui.widgets.messages import EmptyState
from nbgui.gui.widgets.player import Player
from nbgui.gui.widgets.text import ElidedLabel, label

_CUT_OFF = "↑ marks a peak that runs off the top: values that lie close together make a tall, narrow curve."


class AnimationPane(JobView[tuple[Animation, AnimationFrame]]):
    """The focused attribute, after as many rows as the player says."""

    drawn = Signal()
    obstructed = Signal(object)  # The UserError that says why there is no model.

    def __init__(self, workspace: Workspace, player: Player) -> None:
        self.plot, self._blank = DensityPlot("The attribute so far"), EmptyState()
        self.bars = WordBars(choosable=False)
        self._words = self.bars.in_area()
        pages = stack(self.plot, self._blank, self._words)
        self.note = ElidedLabel(role="small")
        super().__init__(workspace.jobs, holder(column((pages, 1), self.note, gap=2)))
        self._workspace, self._player, self._pages = workspace, player, pages
        self.animation: Animation | None = None
        self.frame: AnimationFrame | None = None
        player.moved.connect(self.follow)
        workspace.focus.class_changed.connect(self.follow)
        workspace.focus.attribute_changed.connect(self._turn)
        self.plot.singled_out.connect(workspace.focus.single_out)
        self.bars.singled_out.connect(workspace.focus.single_out)

    def restart(self, split: LearningSplit) -> None:
        self._split = split
        self._turn()

    def _turn(self) -> None:
        self.animation = self.frame = None
        self.invalidate()

    def work(self) -> Callable[[Progress], tuple[Animation, AnimationFrame]]:
        split, wish = self._split, self._workspace.focus.attribute
        kept, earlier, rows = self.animation, self.frame, self._player.wanted

        def advance(progress: Progress) -> tuple[Animation, AnimationFrame]:
            animation = kept or Animation(split, attribute_to_show(split.training, wish), progress)
            return animation, animation.frame(sys.maxsize if rows is None else rows, earlier)

        return advance

    def draw(self, outcome: tuple[Animation, AnimationFrame]) -> None:
        self.animation, self.frame = animation, frame = outcome
        self._player.set_total(animation.end.rows)
        shown, pin = frame.estimate, None
        if isinstance(shown, Wording):
            self._draw_words(shown, animation, frame)
            return
        if isinstance(final := animation.end.estimate, Blank):
            self._blank.say("", f"Among the training rows, {final.reason}")
        self._pages.setCurrentWidget(self._blank if isinstance(final, Blank) else self.plot)
        if frame.newest and frame is not animation.end and not math.isnan(frame.newest[0]):
            pin = Pin(frame.newest[0], "Newest row", frame.newest[1])
        single = self._workspace.focus.singled_class
        self.plot.show_scene(DensityScene(shown, Switches(kernels=False), single, pin, final=final))
        self.plot.setAccessibleName(f"{final.name} after {counted(frame.rows, 'row')}")
        self.note.setText(early_note(shown, final) or (_CUT_OFF if self.plot.cut_off else ""))
        self.drawn.emit()

    def _draw_words(self, shown: Wording, animation: Animation, frame: AnimationFrame) -> None:
        final = animation.end.estimate
        assert isinstance(final, Wording)
        self.bars.show_words(shown, self._workspace.focus.singled_class, final)
        self._pages.setCurrentWidget(self._words)
        text = None
        if frame.newest and frame is not animation.end:
            text = animation.split.training.table.attributes[animation.index].value_text(frame.newest[0])
        known = f"It knows {counted(shown.word_count, 'word')}."
        self.note.setText(f"{known} The newest row says {quoted(text, 200)}" if text else shown.summary)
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
        self.curve: LearningCurve | None = None
        self._rows = sys.maxsize

    def restart(self, split: LearningSplit) -> None:
        self._split, self.curve = split, None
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
        return partial(learning_curve, self._split)

    def draw(self, outcome: LearningCurve) -> None:
        self.curve = outcome
        self.reach(self._rows)
        self.drawn.emit()
