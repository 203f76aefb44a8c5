"""A table of a run's rows, any of which can be explained."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt

from nbgui.core.arrays import Floats, Ints
from nbgui.core.data.labels import spoken_labels
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.listing import certainties
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import quoted
from nbgui.core.glossary import meaning
from nbgui.core.reports.explanation import chance
from nbgui.gui.state.focus import RowToExplain
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.table import Table
from nbgui.gui.widgets.text import ElidedLabel

IN_FILE_ORDER = "in the order of the file"


class AnswerTable(Table):
    """Put its `caption` and its button `explain` above it."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace.jobs, name)
        self._workspace = workspace
        self._outcome: object = None
        self._told = "", ""
        self.caption = ElidedLabel(role="muted")
        self.explain = self.explain_button()
        self.horizontalHeader().sortIndicatorChanged.connect(self._write_caption)
        self.row_activated.connect(self._explain)

    @property
    def order(self) -> tuple[str | None, bool]:
        """The title of the column that it is sorted by, and whether that descends."""
        header, columns = self.horizontalHeader(), self.cells.columns
        place = header.sortIndicatorSection()
        title = columns[place].title if 0 <= place < len(columns) else None
        return title, header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

    def show_rows(
        self, run: Run, columns: Sequence[Column], entries: Ints | None, numbers: Ints, told: tuple[str, str]
    ) -> None:
        """`told` says what the rows are, and in which order they come."""
        self._outcome, self._told = run.outcome, told
        self.sort_by(-1)
        self.show_columns(columns, entries, numbers)
        self.scrollToTop()
        self._write_caption()

    def _write_caption(self) -> None:
        (rows, order), (title, descending) = self._told, self.order
        if title is not None:
            order = f"sorted by {quoted(title)}, {'descending' if descending else 'ascending'}"
        self.caption.setText(f"{rows}, {order}" if self.cells.rowCount() > 1 else rows)

    def _explain(self, entry: int) -> None:
        run = self._workspace.current_run
        if run and run.outcome is self._outcome:
            self._workspace.focus.explain(RowToExplain(entry, run))


def chance_columns(result: Result) -> list[Column]:
    """The confidence, and then the probability of each class."""

    def of(title: str, values: Floats, tip: str) -> Column:
        exact = certainties(result, values)
        return (
            Column(title, values, chance, tip)
            if exact is None
            else Column(title, exact, partial(chance, certain=True), tip)
        )

    made, labels = result.predictions, spoken_labels(result.training.class_attribute)
    each = zip(labels, made.probabilities, strict=True)
    return [
        of("Confidence", made.chance_of_answer, meaning("confidence")),
        *(of(f"P({name})", values, f"The probability of {quoted(name)}") for name, values in each),
    ]
