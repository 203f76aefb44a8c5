"""Each tested row with its answer."""

from collections.abc import Callable
from dataclasses import dataclass

from nbgui.core.arrays import Ints
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.listing import RIGHT, WRONG, Listing, listing
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import amount, counted
from nbgui.core.short_names import quoted_among
from nbgui.core.work import Progress
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.classify.answer_table import IN_FILE_ORDER, AnswerTable, chance_columns
from nbgui.gui.tabs.classify.page import ResultPage
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import Segmented
from nbgui.gui.widgets.layout import column, holder, row

ALL, MISTAKES, CELL = range(3)


@dataclass(frozen=True, eq=False)
class ListedRows:
    run: Run
    rows: Listing
    entries: Ints
    counted: str
    order: str  # as the rows come, before any sorting


class RowsPage(ResultPage[ListedRows]):
    def __init__(self, workspace: Workspace) -> None:
        table = AnswerTable(workspace, "Tested rows")
        super().__init__(
            workspace,
            holder(
                column(
                    row((table.caption, 1), table.explain, table.export_button(), gap=0), (table, 1), gap=4
                )
            ),
        )
        self.table = table
        tips = ("Every tested row", "The most confident first", "The cell chosen in the matrix")
        self.tools = self.filter = Segmented("Rows shown", ["All", "Mistakes", "Chosen cell"], tips)
        self._cell: tuple[Result, int, int] | None = None
        self._listed: ListedRows | None = None
        self.filter.changed.connect(self.invalidate)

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
        known = self._listed.rows if self._listed and self._listed.run.outcome is result else None

        def work(progress: Progress) -> ListedRows:
            rows = known or listing(run.setup, result)
            progress(0.5)
            noun = "row" if result.plan.rounds == 1 else "prediction"
            order = "the most confident first" if cell or mistakes else IN_FILE_ORDER
            entries = (
                rows.in_cell(*cell[1:]) if cell else rows.mistakes() if mistakes else rows.in_file_order()
            )
            what = counted(len(entries), "mistake" if mistakes else noun)
            if cell:
                was, said = (quoted_among(rows.actual.labels, index) for index in cell[1:])
                what += f" of {was} predicted as {said}"
            return ListedRows(run, rows, entries, what, order)

        return work

    def draw(self, listed: ListedRows) -> None:
        self._listed = listed
        columns, told = _columns(listed.rows, listed.run.result), (listed.counted, listed.order)
        self.table.show_rows(listed.run, columns, listed.entries, listed.rows.row_numbers, told)


def _columns(rows: Listing, result: Result) -> list[Column]:
    colours, outcomes = {RIGHT: "border", WRONG: "problem"}, rows.outcome.values
    scored = result.metrics.total > 0
    return [
        *map(Column.of, rows.identifiers),
        *[Column.of(rows.actual, is_class=True)] * scored,
        Column.of(rows.predicted, is_class=True),
        *[Column.of(rows.outcome, chip=lambda entry: colours.get(outcomes[entry]))] * scored,
        *chance_columns(result),
        *(Column.of(detail, format=amount) for detail in rows.details),
    ]
