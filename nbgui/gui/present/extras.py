"""The slides that a speaker can add: Pairs, Learning and the arithmetic."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent

from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, quoted
from nbgui.core.insight.case import Case
from nbgui.core.insight.dependence import Dependence, dependence
from nbgui.core.insight.explain import Explanation
from nbgui.core.insight.learning import LearningSplit
from nbgui.core.insight.regions import Plane, plane
from nbgui.core.reports.decision import rule_name
from nbgui.core.reports.explanation import chance_list, dependence_sentence
from nbgui.core.work import Progress, stage
from nbgui.gui.explain.arithmetic_table import ArithmeticTable
from nbgui.gui.plots.learning_panes import AnimationPane, CurvePane
from nbgui.gui.plots.scatter import Scatter
from nbgui.gui.present.content import SlideContent
from nbgui.gui.present.slides import Slide, stacked, words
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.dependence_matrix import DependenceMatrix
from nbgui.gui.widgets.job_view import JobView
from nbgui.gui.widgets.layout import Card, column, holder, row
from nbgui.gui.widgets.player import Player


class PairsSlide(Slide):
    def __init__(self, content: SlideContent, jobs: Jobs) -> None:
        super().__init__(words("What two clues decide together", "display"))
        self.view = _Pairs(content, jobs)
        self.setLayout(stacked(self.headline, self.view.sentence, self.view))


class _Pairs(JobView[tuple[Dependence, Plane]]):
    def __init__(self, content: SlideContent, jobs: Jobs) -> None:
        self.matrix, self.scatter = DependenceMatrix(), Scatter()
        self.sentence, self._twice = words("", "lead"), words("", "small")
        cards = Card("", (self.matrix, 1), self._twice), Card("", (self.scatter, 1))
        super().__init__(jobs, holder(row((cards[0], 2), (cards[1], 3))))
        self._content, self._pair = content, content.paired[:2]
        self.matrix.pair_chosen.connect(self._choose)
        self.scatter.singled_out.connect(self.scatter.single_out)

    def work(self) -> Callable[[Progress], tuple[Dependence, Plane]]:
        content, (across, up), known = self._content, self._pair, self.matrix.dependence
        return lambda progress: (
            known or dependence(content.training, content.paired, stage(progress, 0, 0.5)),
            plane(content.model, across, up, stage(progress, 0.5, 1), content.setup.rule),
        )

    def draw(self, outcome: tuple[Dependence, Plane]) -> None:
        related, found = outcome
        self.matrix.show_dependence(related)
        self.matrix.mark_pair(found.across.index, found.up.index)
        self.scatter.show_plane(found)
        self._twice.setText(dependence_sentence(related, found.model.options.is_auto))
        across, up = (quoted(side.attribute.name, 24) for side in (found.across, found.up))
        wrong = f"{int(found.mistakes.sum()):,} of the {counted(len(found.rows), 'row')} shown"
        rule = (
            ""
            if found.rule.is_likeliest
            else f" The rule: {rule_name(found.rule, self._content.training.class_labels)}."
        )
        self.sentence.setText(f"Knowing only {across} and {up}, the model is wrong about {wrong}.{rule}")

    def _choose(self, across: int, up: int) -> None:
        self._pair = [across, up]
        self.invalidate()


class LearningSlide(Slide):
    """It has a workspace of its own, so that it moves nothing in the user's."""

    def __init__(self, content: SlideContent, jobs: Jobs) -> None:
        super().__init__(words("Watch it learn, row by row", "display"))
        own, setup, self.player = Workspace(self, jobs), content.setup, Player()
        self.pane, self.curve = AnimationPane(own, self.player), CurvePane(own)
        # A text's frames would read its messages out.
        watched = min(content.facts, key=content.words.__contains__)
        own.focus.select_attribute(watched)
        name = quoted(content.training.table.attributes[watched].name, 24)
        ruleless = " This goes by the likeliest class, not by the rule." * (not setup.rule.is_likeliest)
        self.sentence = words(
            f"Each row changes what it knows of {name}. Enter plays and pauses.{ruleless}", "lead"
        )
        cards = row((Card("", (self.pane, 1)), 1), (Card("", (self.curve, 1)), 1))
        self.setLayout(stacked(self.headline, self.sentence, holder(column((cards, 1), self.player))))
        self.pane.drawn.connect(self._follow)
        self.pane.obstructed.connect(self._obstruct)
        split = LearningSplit(content.training, setup.options, setup.plan.seed)
        self.pane.restart(split)
        self.curve.restart(split)

    def enter(self) -> None:
        self.player.toggle()

    def _follow(self) -> None:
        assert self.pane.frame is not None
        self.curve.reach(self.pane.frame.rows)

    def _obstruct(self, error: UserError) -> None:
        self.sentence.setText(str(error))


class ArithmeticSlide(Slide):
    """Of the case that the what-if was left at."""

    def __init__(self, content: SlideContent, jobs: Jobs, case: Callable[[], Case]) -> None:
        super().__init__(words("Prior × likelihoods, step by step", "display"))
        self.view = _Sums(content, jobs, case)
        self.setLayout(stacked(self.headline, self.view.sentence, self.view))

    def showEvent(self, event: QShowEvent) -> None:
        self.view.invalidate()


class _Sums(JobView[Explanation]):
    def __init__(self, content: SlideContent, jobs: Jobs, case: Callable[[], Case]) -> None:
        self.table, self.sentence = ArithmeticTable(jobs), words("", "lead")
        super().__init__(jobs, Card("", (self.table, 1)))
        self._content, self._case = content, case

    def work(self) -> Callable[[Progress], Explanation]:
        return partial(self._content.explained, self._case())

    def draw(self, outcome: Explanation) -> None:
        self.table.show_arithmetic(outcome, self._content.shown_classes)
        _, name, chance = chance_list(outcome, 1)[0]
        by_rule = " by the rule" * (not outcome.rule.is_likeliest)
        self.sentence.setText(f"The answer{by_rule} is {quoted(name)}, at {chance}. {self._content.limits}")
