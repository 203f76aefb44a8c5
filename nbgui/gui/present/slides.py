"""The slides: each is a headline over one of the program's own views."""

import re
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QWidget

from nbgui.core.evaluation.runs import Run
from nbgui.core.evaluation.score import Standing
from nbgui.core.formatting import quoted
from nbgui.core.insight.densities.estimate import Density, Shares
from nbgui.core.insight.densities.words import most_telling, summary
from nbgui.core.reports.verdict import verdict
from nbgui.core.reports.word_picture import WordPicture
from nbgui.gui.explain.view import AudienceModel, ExplainView
from nbgui.gui.look.theme import GAP, scaled
from nbgui.gui.plots.density import DensityPlot
from nbgui.gui.plots.density_scene import DensityScene, Switches, left_out
from nbgui.gui.plots.word_bars import WordBars
from nbgui.gui.present.content import SlideContent
from nbgui.gui.present.hundred import HundredDots
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.class_sizes import ClassSizes
from nbgui.gui.widgets.confusion import ConfusionMatrix
from nbgui.gui.widgets.layout import STRETCH, Card, Splitter, column, row, scrolling
from nbgui.gui.widgets.matrix_layout import MOST_LABELLED
from nbgui.gui.widgets.text import label, line_height, text_width
from nbgui.gui.widgets.verdict import VerdictView

_RANKS = ("best", "second-best", "third-best")
_HEADLINE_ROLES = ("display", "title", "heading")
_FEW_CLASSES = 7


class Slide(QWidget):
    def __init__(self, headline: QLabel, share: float = 1.0) -> None:
        """The headline has this share of the width, and is set as large as fits there."""
        super().__init__(accessibleName=headline.text())
        self.headline, self._share = headline, share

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


def clue_slide(content: SlideContent, rank: int) -> Slide:
    shown = content.clues[rank]
    if isinstance(shown, WordPicture):
        return _words_slide(content, rank, shown)
    scene = DensityScene(shown, Switches(data=isinstance(shown, Density), kernels=False))
    if isinstance(shown, Shares) and len(shown.classes) > _FEW_CLASSES and (told := most_telling(shown)):
        scene = replace(scene, single=told[0])  # Among so many bars, those that the sentence speaks of.
    plot = DensityPlot(f"Densities of {shown.name}")
    plot.show_scene(scene)
    plot.singled_out.connect(lambda single: plot.show_scene(replace(scene, single=single)))
    card, name = _card(plot), quoted(shown.name)
    if note := left_out(scene)[0]:
        card.body.addWidget(label(note, "small"))
    headline = f"The {_RANKS[rank]} clue is {name}" if content.telling else f"Alone, {name} tells little"
    return _slide(headline, summary(shown), card)


def _words_slide(content: SlideContent, rank: int, words: WordPicture) -> Slide:
    bars, name = WordBars(choosable=False), quoted(words.shown.name)
    card = _card(bars.in_area())
    bars.show_words(words.shown, None)
    bars.singled_out.connect(lambda single: bars.show_words(words.shown, single))
    card.body.addWidget(label(words.guide, "small", wrap=True))
    headline = f"The {_RANKS[rank]} clue is the wording of {name}"
    return _slide(headline if content.telling else f"Alone, {name} tells little", words.sentence, card)


def verdict_slide(run: Run) -> Slide:
    result, view = run.result, VerdictView(None, "display", "lead")
    said, slide = verdict(result), column(view, gap=round(scaled(GAP)))
    view.show_run(run)
    # The interval stays on one line.
    view.headline.setText(re.sub(r" to (?=[\d.]+\))", "\u00a0to\u00a0", said.headline))
    if said.score.standing is Standing.UNSCORED:
        slide.addStretch(1)
    else:
        view.detail.setText(said.baseline)  # The mistake has the next slide.
        guess = f"Always {quoted(result.training.class_labels[said.score.baseline_class])}"
        dots = (
            HundredDots("The model", said.score.accuracy, "accent_fill"),
            HundredDots(guess, said.score.baseline, "faint"),
        )
        slide.addWidget(_card(*dots), 1)
    made = Slide(view.headline)
    made.setLayout(slide)
    return made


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
    if count <= _FEW_CLASSES:
        matrix.setMinimumHeight(count * line_height() + 3 * line_height())
        return _slide(said.mistake, reading, _card(matrix))
    # The matrix needs the slide's whole height, so the words stand beside it.
    lines = count if count <= MOST_LABELLED else 1
    matrix.setMinimumHeight(lines * line_height("small") + round(scaled(120)))
    made = Slide(_words(said.mistake, "title"), share=0.24)
    words = column(made.headline, _words(reading, "body"), STRETCH, gap=round(scaled(GAP)))
    made.setLayout(row((words, 1), (_card(scrolling(column(matrix))), 3), gap=round(scaled(2 * GAP))))
    return made


class WhatIfSlide(Slide):
    """It has a workspace of its own, so that it moves nothing in the user's."""

    def __init__(self, content: SlideContent, users: Workspace) -> None:
        asked = "Type a message" if content.facts[0] in content.words else "Change a fact"
        super().__init__(_words(f"{asked}, and watch the answer", "display"))
        own = Workspace(self, users.jobs)
        self.view = ExplainView(
            own, AudienceModel(content.what_if, content.sliders, content.opening, content.words)
        )
        for panes in self.view.findChildren(Splitter):
            panes.setSizes([7_500, 12_500])  # Longer sliders than the view's own.
        notes = []
        if len(content.facts) < len(content.ranked):
            notes.append(f"Going by {len(content.facts)} of the {len(content.ranked):,} attributes alone.")
        if not all(allowed.all() for allowed in content.words.values()):
            notes.append(
                "Rare words, names and numbers are skipped here, so the full model’s answer can differ."
            )
        if notes:
            self.view.case_panel.body.addWidget(label(" ".join(notes), "small", wrap=True))
        self.setLayout(column(self.headline, (self.view, 1), gap=round(scaled(GAP))))

    def stop(self) -> None:
        for key in (self.view, self.view.case_panel):
            self.view.jobs.cancel(key)


def _slide(headline: str, detail: str, picture: QWidget) -> Slide:
    made = Slide(_words(headline, "display"))
    words = column(made.headline, _words(detail, "lead"), gap=4)
    made.setLayout(column(words, (picture, 1), gap=round(scaled(GAP))))
    return made


def _words(text: str, role: str) -> QLabel:
    made = label(text, role, wrap=True)
    made.setMinimumWidth(120)
    made.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
    return made


def _card(*pictures: QWidget) -> Card:
    return Card("", (row(*((picture, 1) for picture in pictures), gap=round(scaled(3 * GAP))), 1))
