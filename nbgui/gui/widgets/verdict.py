"""A run's verdict, in large type."""

from PySide6.QtWidgets import QWidget

from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.runs import Run
from nbgui.core.glossary import meaning
from nbgui.core.reports.comparison import comparison_verdict
from nbgui.core.reports.verdict import verdict
from nbgui.gui.widgets.layout import column, holder, row
from nbgui.gui.widgets.messages import Symbol
from nbgui.gui.widgets.text import ElidedLabel, label, tooltip

# More notes than these would crowd out the result, so they share a line and are whole on hover.
_MOST_NOTES = 3
_MOST_NOTE_LETTERS = 420


class VerdictView(QWidget):
    """Call show_run(). It is quick for data of any size."""

    def __init__(self, headline_role: str = "title", detail_role: str = "body") -> None:
        super().__init__(accessibleName="Verdict")
        self.headline = label(role=headline_role, wrap=True)
        self.detail = label(role=detail_role, wrap=True, tip=meaning("baseline"))
        self.cautions = label(role=detail_role, wrap=True)
        self.notes = label(role="small", wrap=True)
        self.more_notes = ElidedLabel(role="small")
        self._caution_line = holder(row(Symbol("warning", "warning"), (self.cautions, 1), gap=6))
        for words in (self.headline, self.detail, self.cautions, self.notes):
            words.setMinimumWidth(120)
        self.setLayout(
            column(self.headline, self.detail, self._caution_line, self.notes, self.more_notes, gap=4)
        )

    def show_run(self, run: Run) -> None:
        outcome = run.outcome
        scored = isinstance(outcome, Result)
        training = run.setup.prepared.training
        said = verdict(outcome) if isinstance(outcome, Result) else comparison_verdict(outcome, training)
        self.headline.setText(said.headline)
        self.headline.setToolTip(tooltip(meaning("accuracy-interval" if scored else "p-value")))
        self.detail.setText(said.detail)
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
