"""A run's verdict, in large type."""

from functools import partial
from typing import Protocol

from PySide6.QtWidgets import QWidget

from nbgui.core.evaluation.alone import Alone, best_alone, known_alone
from nbgui.core.evaluation.runs import Run
from nbgui.core.glossary import meaning
from nbgui.core.reports.verdict import verdict
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.widgets.layout import column, holder, row
from nbgui.gui.widgets.messages import Symbol
from nbgui.gui.widgets.text import ElidedLabel, label, tooltip

# More notes than these would crowd out the result, so they share a line and are whole on hover.
_MOST_NOTES = 3
_MOST_NOTE_LETTERS = 420


class Words(Protocol):
    @property
    def headline(self) -> str: ...
    @property
    def detail(self) -> str: ...
    @property
    def cautions(self) -> tuple[str, ...]: ...
    @property
    def notes(self) -> tuple[str, ...]: ...


class VerdictView(QWidget):
    """Call show_run(). It is quick for data of any size, and what takes work follows a moment later."""

    def __init__(
        self, jobs: Jobs | None = None, headline_role: str = "title", detail_role: str = "body"
    ) -> None:
        super().__init__(accessibleName="Verdict")
        self._jobs = jobs
        self.headline = label(role=headline_role, wrap=True)
        self.detail = label(role=detail_role, wrap=True)
        self.cautions = label(role=detail_role, wrap=True)
        self.notes = label(role="small", wrap=True)
        self.more_notes = ElidedLabel(role="small")
        self._caution_line = holder(row(Symbol("warning", "warning"), (self.cautions, 1), gap=6))
        for words in (self.headline, self.detail, self.cautions, self.notes):
            words.setMinimumWidth(120)
        self._detail_line, self._note_lines = (
            holder(column(self.detail)),
            holder(column(self.notes, self.more_notes, gap=4)),
        )
        self.setLayout(column(self.headline, self._detail_line, self._caution_line, self._note_lines, gap=4))

    def set_brief(self, brief: bool) -> None:
        """Only the headline and the warnings."""
        for part in (self._detail_line, self._note_lines):
            part.setHidden(brief)

    def show_run(self, run: Run) -> None:
        """Of a single test."""
        self._show_verdict(run, known_alone(run.result))
        if self._jobs is not None:
            self._jobs.submit(self, partial(best_alone, run.result), partial(self._show_verdict, run))

    def _show_verdict(self, run: Run, alone: Alone | None) -> None:
        said = verdict(run.result, alone, run.doubted)
        term = "recall-and-alarms" if said.score.search else "accuracy-interval"
        self.show_words(run, said, term)
        self.detail.setText(said.brief)
        self.detail.setToolTip(tooltip("\n".join(filter(None, (*said.remarks, said.mistake)))))

    def show_words(self, run: Run, said: Words, term: str = "p-value") -> None:
        """`term` is the glossary's key for what the headline rests on."""
        if self._jobs is not None:
            self._jobs.cancel(self)
        self.headline.setText(said.headline)
        self.headline.setToolTip(tooltip(meaning(term)))
        self.detail.setText(said.detail)
        self.detail.setToolTip(tooltip(meaning("baseline")))
        self.detail.setVisible(bool(said.detail))
        grave = run.sentences(grave=True)
        self.cautions.setStyleSheet("QLabel { font-weight: 600; }" if grave else "")
        cautions = [*grave, *[" ".join(said.cautions)] * bool(said.cautions)]
        self.cautions.setText("\n".join(cautions))
        self._caution_line.setVisible(bool(cautions))
        self._show_notes([*said.notes, *run.sentences(grave=False)])

    def _show_notes(self, notes: list[str]) -> None:
        count = min(len(notes), _MOST_NOTES)
        while count > 1 and sum(map(len, notes[:count])) > _MOST_NOTE_LETTERS:
            count -= 1
        self.notes.setText(" ".join(notes[:count]))
        self.notes.setVisible(bool(notes))
        self.more_notes.setText(" ".join(notes[count:]))
        self.more_notes.setToolTip(tooltip("\n".join(notes[count:])))
        self.more_notes.setVisible(count < len(notes))
