"""The model of all rows, as a table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit, QStyleOptionViewItem

from nbgui.core.arrays import Floats, run_starts
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.plan import Method
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import amount, counted, number
from nbgui.core.glossary import meaning
from nbgui.core.reports.model_table import ModelTable, model_table
from nbgui.core.work import Progress, stage
from nbgui.gui.look import theme
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.classify.page import ResultPage
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import Segmented, disable_because, named
from nbgui.gui.widgets.layout import column, holder, row
from nbgui.gui.widgets.table import CellDelegate, Table
from nbgui.gui.widgets.table_model import Index
from nbgui.gui.widgets.text import draw_text, label

_FIGURES = (
    "Mean and std. dev.: a bell’s centre and width. Kernels and bandwidth: how many small bells, and how "
    "wide. Weight sum: the rows that had a value. Precision: the step that numbers are rounded to."
)


class ModelPage(ResultPage[tuple[Result, ModelTable]]):
    def __init__(self, workspace: Workspace) -> None:
        self.table = table = Table(workspace.jobs, "Model")
        self.caption = label(role="muted", wrap=True)
        self.search = search = named(
            QLineEdit(placeholderText="Find an attribute", clearButtonEnabled=True), "Find an attribute"
        )
        search.setFixedWidth(180)
        content = holder(column(row((self.caption, 1), search, gap=16), (table, 1), gap=4))
        super().__init__(workspace, content, "Training on all rows")
        tips = (meaning("smoothing"), "Each smoothed count as a share of its class’s total")
        self.tools = self.shown = Segmented("Labels show", ["Counts", "Probabilities"], tips)
        self._drawn: tuple[Result, ModelTable] | None = None
        self._sections = _Sections(table)
        table.setItemDelegate(self._sections)
        table.horizontalHeader().setSectionsClickable(False)  # The lines mean nothing out of their order.
        self.shown.changed.connect(self._fill)
        search.textChanged.connect(self._fill)

    def work_for(self, run: Run, result: Result) -> Callable[[Progress], tuple[Result, ModelTable]]:
        def work(progress: Progress) -> tuple[Result, ModelTable]:
            model = run.setup.model(stage(progress, 0, 0.9))
            return result, model_table(model, stage(progress, 0.9, 1))

        return work

    def draw(self, outcome: tuple[Result, ModelTable]) -> None:
        self._drawn = outcome
        self._fill()

    def _fill(self) -> None:
        if self._drawn is None:
            return
        (result, figures), counts = self._drawn, self.shown.index == 0
        labels, values = result.training.class_labels, figures.values if counts else figures.chances
        columns = [Column.of(figures.sections, width=170), Column.of(figures.lines, width=150, tip=_FIGURES)]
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
        disable_because(self.shown, None if figures.has_labels else "No attribute here has labels or bins.")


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


def _caption(result: Result, counts: bool) -> str:
    rows = counted(int(np.count_nonzero(result.training.classes >= 0)), "row")
    others = {
        Method.CROSS_VALIDATION: ", not one of the folds’ models",
        Method.SPLIT: ", not on the training part alone",
    }
    words = f"This is the model trained on all {rows}{others.get(result.plan.method, '')}."
    if not counts:
        return words
    added = number(result.options.smoothing)
    return f"{words} Counts read counted → smoothed: each label gets {added} more, so totals exceed the rows."
