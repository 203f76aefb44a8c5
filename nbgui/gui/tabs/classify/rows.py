"""Each tested row with its answer."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt

from nbgui.core.arrays import Ints
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.listing import RIGHT, WRONG, Listing, listing
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import amount, counted, quoted
from nbgui.core.glossary import meaning
from nbgui.core.reports.explanation import chance
from nbgui.core.work import Progress
from nbgui.gui.state.focus import RowToExplain
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.classify.page import ResultPage
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import Segmented, button, disable_because
from nbgui.gui.widgets.layout import column, holder, row
from nbgui.gui.widgets.table import Table
from nbgui.gui.widgets.text import ElidedLabel

ALL, MISTAKES, CELL = range(3)


@dataclass(frozen=True, eq=False)
class ListedRows:
    result: Result
    rows: Listing
    entries: Ints
    counted: str
    order: str  # as the rows come, before any sorting


class RowsPage(ResultPage[ListedRows]):
    def __init__(self, workspace: Workspace) -> None:
        table, caption = Table(workspace.jobs, "Tested rows"), ElidedLabel(role="muted")
        explain = button("Explain", self._explain_current, kind="link", tip="See why the row got its answer")
        export = button("Export…", table.export, kind="flat", icon="export", tip="Save these rows as a table")
        super().__init__(
            workspace, holder(column(row((caption, 1), explain, export, gap=0), (table, 1), gap=4))
        )
        self.table, self.caption, self.explain_button = table, caption, explain
        tips = ("Every tested row", "The most confident first", "The cell chosen in the matrix")
        self.tools = self.filter = Segmented("Rows shown", ["All", "Mistakes", "Chosen cell"], tips)
        self._cell: tuple[Result, int, int] | None = None
        self._listed: ListedRows | None = None
        self.filter.changed.connect(self.invalidate)
        table.horizontalHeader().sortIndicatorChanged.connect(self._write_caption)
        table.row_activated.connect(self._explain)
        table.selection_changed.connect(self._offer_explaining)

    def show_cell(self, actual: int, predicted: int) -> None:
        if (run := self.workspace.current_run) and isinstance(run.outcome, Result):
            self._cell = run.outcome, actual, predicted
            self.filter.set_index(CELL)
            self.invalidate()

    def work_for(self, run: Run, result: Result) -> Callable[[Progress], ListedRows]:
        if self._cell and self._cell[0] is not result:
            self._cell = None
        if self._cell is None and self.filter.index == CELL:
            self.filter.set_index(ALL)
        self.filter.buttons[CELL].setVisible(self._cell is not None)
        cell, mistakes = self._cell if self.filter.index == CELL else None, self.filter.index == MISTAKES
        known = self._listed.rows if self._listed and self._listed.result is result else None

        def work(progress: Progress) -> ListedRows:
            rows = known or listing(run.setup, result)
            progress(0.5)
            noun = "row" if result.plan.rounds == 1 else "prediction"
            order = "the most confident first" if cell or mistakes else "in the order of the file"
            entries = (
                rows.in_cell(*cell[1:]) if cell else rows.mistakes() if mistakes else rows.in_file_order()
            )
            what = counted(len(entries), "mistake" if mistakes else noun)
            if cell:
                was, said = (quoted(result.training.class_labels[index]) for index in cell[1:])
                what += f" of {was} predicted as {said}"
            return ListedRows(result, rows, entries, what, order)

        return work

    def draw(self, listed: ListedRows) -> None:
        self._listed = listed
        self.table.sort_by(-1)
        self.table.show_columns(_columns(listed.rows, listed.result), listed.entries, listed.rows.row_numbers)
        self._write_caption()
        self._offer_explaining()

    def _write_caption(self) -> None:
        if (listed := self._listed) is None:
            return
        header, columns, order = self.table.horizontalHeader(), self.table.cells.columns, listed.order
        if 0 <= (place := header.sortIndicatorSection()) < len(columns):
            down = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            order = f"sorted by {quoted(columns[place].title)}, {'descending' if down else 'ascending'}"
        self.caption.setText(f"{listed.counted}, {order}" if len(listed.entries) > 1 else listed.counted)

    def _offer_explaining(self) -> None:
        chosen = self.table.current_row() is not None
        disable_because(self.explain_button, None if chosen else "Choose a row first, or double-click one.")

    def _explain_current(self) -> None:
        if (entry := self.table.current_row()) is not None:
            self._explain(entry)

    def _explain(self, entry: int) -> None:
        run = self.workspace.current_run
        if run and self._listed and run.outcome is self._listed.result:
            self.workspace.focus.explain(RowToExplain(entry, run))


def _columns(rows: Listing, result: Result) -> list[Column]:
    colours, outcomes = {RIGHT: "border", WRONG: "problem"}, rows.outcome.values
    scored = result.metrics.total > 0
    chances = zip(result.training.class_labels, result.predictions.probabilities, strict=True)
    return [
        *map(Column.of, rows.identifiers),
        *[Column.of(rows.actual, is_class=True)] * scored,
        Column.of(rows.predicted, is_class=True),
        *[Column.of(rows.outcome, chip=lambda entry: colours.get(outcomes[entry]))] * scored,
        Column("Confidence", rows.confidence, chance, meaning("confidence")),
        *(
            Column(f"P({name})", values, chance, f"The probability of {quoted(name)}")
            for name, values in chances
        ),
        *(Column.of(detail, format=amount) for detail in rows.details),
    ]
