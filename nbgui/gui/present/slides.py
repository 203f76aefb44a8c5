"""The slides: each is a headline over one of the program's own views."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from nbgui.core.bayes.options import ModelOptions
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.runs import Run
from nbgui.core.evaluation.score import Score, Standing
from nbgui.core.formatting import quoted
from nbgui.core.insight.case import Case
from nbgui.core.insight.clue import Telling
from nbgui.core.insight.densities.estimate import Density
from nbgui.core.insight.densities.words import summary
from nbgui.core.notice import Notice
from nbgui.core.reports.decision import rule_name
from nbgui.core.reports.verdict import sought_rows, verdict
from nbgui.core.reports.word_picture import WordPicture
from nbgui.gui.explain.view import AudienceModel, ExplainView
from nbgui.gui.look.theme import GAP, scaled
from nbgui.gui.plots.density import DensityPlot
from nbgui.gui.plots.density_scene import DensityScene, Switches, left_out
from nbgui.gui.plots.word_bars import WordBars
from nbgui.gui.present.content import Clue, SlideContent
from nbgui.gui.present.hundred import HundredDots
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.class_sizes import ClassSizes
from nbgui.gui.widgets.confusion import ConfusionMatrix
from nbgui.gui.widgets.layout import STRETCH, Card, Splitter, column, row, scrolling
from nbgui.gui.widgets.matrix_layout import MOST_LABELLED
from nbgui.gui.widgets.messages import MessageBar
from nbgui.gui.widgets.text import label, line_height, text_width
from nbgui.gui.widgets.verdict import VerdictView

_RANKS = ("best", "second-best", "third-best")
_HEADLINE_ROLES = ("display", "title", "heading")
_FEW_CLASSES = 7
_BAD_BELLS = Notice("Bell curves fit this data badly.", "Another estimator may do better.", grave=True)


class Slide(QWidget):
    def __init__(self, headline: QLabel, share: float = 1.0) -> None:
        """The headline has this share of the width, and is set as large as fits there."""
        super().__init__(accessibleName=headline.text())
        self.headline, self._share = headline, share

    def enter(self) -> None:
        """Override it for what the Enter key does."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        text, width = self.headline.text(), self._share * self.width()
        longest = max(text.replace("-", "- ").split(), key=len, default="")
        fitting = (
            role
            for role in _HEADLINE_ROLES
            if text_width(text, role) < 1.8 * self.width() and text_width(longest, role) < width
        )
        self.headline.setProperty("role", next(fitting, _HEADLINE_ROLES[-1]))
        self.headline.style().polish(self.headline)


def data_slide(content: SlideContent) -> Slide:
    return _slide(content.question, content.material, _card(ClassSizes(content.training)))


def clue_slide(content: SlideContent, rank: int, switch: Callable[[ModelOptions], object]) -> Slide:
    clue = content.clues[rank]
    if isinstance(shown := clue.shown, WordPicture):
        return _words_slide(clue, rank, shown)
    scene = DensityScene(shown, Switches(data=isinstance(shown, Density), kernels=False))
    plot = DensityPlot(f"Densities of {shown.name}")
    plot.show_scene(scene)
    plot.singled_out.connect(lambda single: plot.show_scene(replace(scene, single=single)))
    card, detail = _card(plot), summary(shown, clue.rates)
    if note := " ".join(filter(None, [left_out(scene)[0], *plot.remarks()])):
        card.body.addWidget(label(note, "small", wrap=True))
    if clue.telling is Telling.MISSED:
        detail = "The classes differ here, but the model’s chances hardly move from one value to another."
    if misfit := clue.misfit:
        warning, better = MessageBar(dismissible=False), content.setup.options.classic(misfit.better.key)
        card.body.insertWidget(0, warning)
        warning.say(misfit.finding, "warning", [(f"Try {misfit.better.title}", partial(switch, better))])
    return _slide(_clue_headline(clue, rank, quoted(shown.name)), detail, card)


def _clue_headline(clue: Clue, rank: int, name: str) -> str:
    return {
        Telling.CLEAR: f"The {_RANKS[rank]} clue is {name}",
        Telling.FAINT: f"Alone, {name} tells little",
        Telling.MISSED: f"This model misses what {name} tells",
    }[clue.telling]


def _words_slide(clue: Clue, rank: int, telling: WordPicture) -> Slide:
    bars, name = WordBars(choosable=False), f"the wording of {quoted(telling.shown.name)}"
    card = _card(bars.in_area())
    bars.show_words(telling.shown, None)
    bars.singled_out.connect(lambda single: bars.show_words(telling.shown, single))
    card.body.addWidget(label(telling.guide, "small", wrap=True))
    return _slide(_clue_headline(clue, rank, name), telling.sentence, card)


def verdict_slide(content: SlideContent, run: Run) -> Slide:
    result, view = run.result, VerdictView(None, "display", "lead")
    said, slide = verdict(result), column(view, gap=round(scaled(GAP)))
    view.show_run(replace(run, notices=(*[_BAD_BELLS] * content.bad_bells, *run.notices)))
    if said.score.standing is Standing.UNSCORED:
        slide.addStretch(1)
    else:
        slide.addWidget(_card(*_dots(result, said.score)), 1)
    made = Slide(view.headline)
    made.setLayout(slide)
    return made


def _dots(result: Result, score: Score) -> list[HundredDots]:
    """What the headline counts."""
    labels = result.training.class_labels
    if search := score.search:
        rows = sought_rows(search.sought, labels)
        found = HundredDots(f"Of the {rows}", search.recall, "accent_fill", "found")
        if not search.alarms:
            return [found]
        return [found, HundredDots("Of its alarms", search.precision, "accent_fill", "real")]
    return [
        HundredDots(f"The {result.options.model.label} model", score.accuracy, "accent_fill"),
        HundredDots(f"Always {quoted(labels[score.baseline_class])}", score.baseline, "faint"),
    ]


def mistakes_slide(run: Run) -> Slide:
    result = run.result
    said, count = verdict(result), len(result.training.class_labels)
    if said.score.standing is Standing.UNSCORED:
        return _slide("There are no mistakes to count", said.cautions[0], QWidget())
    matrix = ConfusionMatrix()
    matrix.show_result(result)
    reading = (
        "Each line is a true class, and each column an answer. Off the diagonal, in red, are the mistakes."
    )
    if not result.rule.is_likeliest:
        reading += f" The rule: {rule_name(result.rule, result.training.class_labels)}."
    if count <= _FEW_CLASSES:
        matrix.setMinimumHeight(count * line_height() + 3 * line_height())
        return _slide(said.mistake, reading, _card(matrix))
    # The matrix needs the slide's whole height, so the words stand beside it.
    lines = count if count <= MOST_LABELLED else 1
    matrix.setMinimumHeight(lines * line_height("small") + round(scaled(120)))
    made = Slide(words(said.mistake, "title"), share=0.24)
    told = column(made.headline, words(reading, "body"), STRETCH, gap=round(scaled(GAP)))
    made.setLayout(row((told, 1), (_card(scrolling(column(matrix))), 3), gap=round(scaled(2 * GAP))))
    return made


class WhatIfSlide(Slide):
    """It has a workspace of its own, so that it moves nothing in the user's."""

    def __init__(self, content: SlideContent, jobs: Jobs, case: Case) -> None:
        asked = "Type a message" if content.facts[0] in content.words else "Change a fact"
        super().__init__(words(f"{asked}, and watch the answer", "display"))
        shown = AudienceModel(content.what_if, content.sliders, case, content.words, content.setup.rule)
        self.view = ExplainView(Workspace(self, jobs), shown)
        for panes in self.view.findChildren(Splitter):
            panes.setSizes([6_600, 13_400])
        if content.limits:
            self.view.case_panel.body.addWidget(label(content.limits, "small", wrap=True))
        self.setLayout(column(self.headline, (self.view, 1), gap=round(scaled(GAP))))


def _slide(headline: str, detail: str, picture: QWidget) -> Slide:
    made = Slide(words(headline, "display"))
    made.setLayout(stacked(made.headline, words(detail, "lead"), picture))
    return made


def stacked(headline: QLabel, detail: QLabel, picture: QWidget) -> QVBoxLayout:
    return column(column(headline, detail, gap=4), (picture, 1), gap=round(scaled(GAP)))


def words(text: str, role: str) -> QLabel:
    made = label(text, role, wrap=True)
    made.setMinimumWidth(120)
    made.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
    return made


def _card(*pictures: QWidget) -> Card:
    return Card("", (row(*((picture, 1) for picture in pictures), gap=round(scaled(3 * GAP))), 1))
