"""The model of all rows, as a table."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from nbgui.core.arrays import Floats, run_starts
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.plan import Method
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import amount, counted, number
from nbgui.core.glossary import meaning
from nbgui.core.reports.model_table import ModelTable, model_table
from nbgui.core.reports.weighing import TermList, gain_over_classic, term_list, what_changed
from nbgui.core.work import Progress, stage
from nbgui.gui.look import theme
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.classify.page import ResultPage
from nbgui.gui.tabs.classify.terms_view import TermsTable
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import Segmented, disable_because, search_field
from nbgui.gui.widgets.layout import column, holder, row, stack
from nbgui.gui.widgets.table import CellDelegate, Table
from nbgui.gui.widgets.table_model import Index
from nbgui.gui.widgets.text import draw_text, label

_FIGURES = (
    "Mean and std. dev.: a bell’s centre and width. Kernels and bandwidth: how many small bells, and how "
    "wide. Weight sum: the rows that had a value. Precision: the step that numbers are rounded to."
)
_TO_SEE = "Double-click a term to see it."


@dataclass(frozen=True, eq=False)
class ShownModel:
    result: Result
    figures: ModelTable
    # For Auto:
    terms: TermList | None
    gain: str


class _Shown(IntEnum):
    TERMS, COUNTS, PROBABILITIES = range(3)


class ModelPage(ResultPage[ShownModel]):
    def __init__(self, workspace: Workspace) -> None:
        self.table, self.terms = Table(workspace.jobs, "Model"), TermsTable(workspace.jobs)
        self.gain, self.caption = label(wrap=True), label(role="muted", wrap=True)
        self.search = search = search_field("Find an attribute", self._fill)
        search.setFixedWidth(180)
        self._tables = stack(self.table, self.terms)
        content = holder(column(self.gain, row((self.caption, 1), search, gap=16), (self._tables, 1), gap=4))
        super().__init__(workspace, content, "Training on all rows")
        tips = meaning("term"), meaning("smoothing"), "Each smoothed count as a share of its class’s total"
        self.tools = self.shown = Segmented("The table shows", ["Terms", "Counts", "Probabilities"], tips)
        self._drawn: ShownModel | None = None
        self._sections = _Sections(self.table)
        self.table.setItemDelegate(self._sections)
        self.table.horizontalHeader().setSectionsClickable(
            False
        )  # The lines mean nothing out of their order.
        self.shown.changed.connect(self._fill)
        workspace.data_changed.connect(self._caption_terms)
        self.terms.row_activated.connect(self._show_term)

    def work_for(self, run: Run, result: Result) -> Callable[[Progress], ShownModel]:
        def work(progress: Progress) -> ShownModel:
            model = run.setup.model(stage(progress, 0, 0.4))
            figures = model_table(model, stage(progress, 0.4, 0.6))
            if not model.options.is_auto:
                return ShownModel(result, figures, None, "")
            terms = term_list(model, stage(progress, 0.6, 0.7))
            gain = gain_over_classic(result, stage(progress, 0.7, 0.9))
            changed = what_changed(model, terms, stage(progress, 0.9, 1))
            return ShownModel(result, figures, terms, f"{gain}\n{changed}".strip())

        return work

    def draw(self, outcome: ShownModel) -> None:
        last, self._drawn = self._drawn, outcome
        if last is None or (last.terms is None) != (outcome.terms is None):
            self.shown.set_index(_Shown.TERMS if outcome.terms else _Shown.COUNTS)
        self.shown.buttons[_Shown.TERMS].setHidden(outcome.terms is None)
        reason = None if outcome.figures.has_labels else "No attribute here has labels or bins."
        disable_because(self.shown.buttons[_Shown.PROBABILITIES], reason)
        self.gain.setText(outcome.gain)
        self.gain.setVisible(bool(outcome.gain))
        self._fill()

    def _show_term(self, place: int) -> None:
        if self._drawn and self._drawn.terms and self._is_of_open_data():
            self.workspace.focus.show_densities(self._drawn.terms.columns[place][0])

    def _is_of_open_data(self) -> bool:
        """Densities draws the data as it is now."""
        run = self.workspace.current_run
        return run is not None and self.workspace.is_from_current_data(run)

    def _caption_terms(self) -> None:
        if (drawn := self._drawn) and drawn.terms and self.shown.index == _Shown.TERMS:
            hint = _TO_SEE * self._is_of_open_data()
            said = _caption(drawn.result, False, listing=False), drawn.terms.note, hint
            self.caption.setText(" ".join(filter(None, said)))

    def _fill(self) -> None:
        if (drawn := self._drawn) is None:
            return
        result, figures, counts = drawn.result, drawn.figures, self.shown.index == _Shown.COUNTS
        if drawn.terms and self.shown.index == _Shown.TERMS:
            self._tables.setCurrentWidget(self.terms)
            self.terms.show_terms(drawn.terms, self.search.text())
            self._caption_terms()
            return
        self._tables.setCurrentWidget(self.table)
        labels, values = result.training.class_labels, figures.values if counts else figures.chances
        columns = [
            Column.of(figures.sections, width=280 if drawn.terms else 170),
            Column.of(figures.lines, width=150, tip=_FIGURES),
        ]
        for name, own, raw in zip(labels, values.T, figures.raw.T, strict=True):
            columns.append(
                _Smoothed(name, own, partial(number, digits=5), stretch=True, raw=raw if counts else None)
            )
        # Out of sight, so that a copy or an export has the raw counts as numbers too.
        columns += [
            Column(f"{name} (counted)", raw, width=0) for name, raw in zip(labels, figures.raw.T, strict=True)
        ]
        self._sections.firsts = run_starts(figures.sections.values)
        self.table.show_columns(columns, figures.matching(self.search.text()))
        for place in range(len(columns)):
            self.table.setColumnHidden(place, place >= 2 + len(labels))
        self.caption.setText(_caption(result, counts and figures.has_labels))


@dataclass(frozen=True, eq=False)
class _Smoothed(Column):
    """A count reads as counted → smoothed."""

    raw: Floats | None = None

    def text(self, row: int) -> str | None:
        if self.raw is None or np.isnan(self.raw[row]):
            return super().text(row)
        raw, smoothed = self.raw[row], self.values[row]
        return amount(raw) if raw == smoothed else f"{amount(raw)} → {amount(smoothed)}"


class _Sections(CellDelegate):
    """Names an attribute once, on its first line and under a rule."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._cells = table.cells
        self.firsts = np.zeros(0, dtype=bool)

    def paint_cell(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box, first = option.rect, self.firsts[self._cells.source_row(index.row())]
        if first and index.row():
            painter.fillRect(box.left() - 5, box.top(), box.width() + 10, 1, theme.colour("outline"))
        if index.column():
            super().paint_cell(painter, option, index)
        elif first:
            name = index.data(Qt.ItemDataRole.DisplayRole)
            draw_text(painter, box.adjusted(3, 0, 0, 0).toRectF(), name, role="strong")


def _caption(result: Result, counts: bool, listing: bool = True) -> str:
    rows = counted(int(np.count_nonzero(result.training.classes >= 0)), "row")
    others = {
        Method.CROSS_VALIDATION: ", not one of the folds’ models",
        Method.SPLIT: ", not on the training part alone",
    }
    words = f"This is the model trained on all {rows}{others.get(result.plan.method, '')}."
    if result.training.worded and listing:
        words += " Of a text, only the most telling words are listed."
    if not counts:
        return words
    if result.options.is_auto:
        return f"{words} Counts read counted → smoothed, which draws each class towards all rows."
    if not result.options.smoothing:
        return f"{words} Nothing is added to the counts."
    added = number(result.options.smoothing)
    return f"{words} Counts read counted → smoothed: each label gets {added} more, so totals exceed the rows."
