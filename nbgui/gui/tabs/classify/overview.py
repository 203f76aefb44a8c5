"""A result at a glance: the confusion matrix, the chief figures and the table by class."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QWidget

from nbgui.core.data.labels import spoken_labels
from nbgui.core.errors import UserError
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import amount, fixed, percent
from nbgui.core.glossary import meaning
from nbgui.core.reports.figures import CLASS_COLUMNS, class_figures
from nbgui.core.work import Progress
from nbgui.gui.look.theme import GAP
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.classify.page import ResultPage, require_classes
from nbgui.gui.tabs.classify.spread import SpreadPlot
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.confusion import CellFigure, ConfusionMatrix
from nbgui.gui.widgets.controls import combo
from nbgui.gui.widgets.layout import STRETCH, column, holder, row, scrolling
from nbgui.gui.widgets.matrix_layout import height_needed
from nbgui.gui.widgets.table import Table
from nbgui.gui.widgets.text import label

# With more classes only the figures stay beside the matrix, and the spread goes under it.
_MOST_BESIDE = 8
_MOST_TABLE_LINES = 30
# (title, glossary key)
_FIGURES = (
    ("Accuracy", "accuracy"),
    ("Kappa", "kappa"),
    ("ROC area", "roc-area"),
    ("Total cost", "least-cost"),
)


class Overview(ResultPage[Result]):
    cell_chosen = Signal(int, int)
    rows_wanted = Signal()

    def __init__(self, workspace: Workspace) -> None:
        matrix, spread = ConfusionMatrix(choosable=True), SpreadPlot()
        table = Table(workspace.jobs, "Accuracy by class")
        shown = combo(
            "Matrix shows", [choice.value for choice in CellFigure], tip=meaning("confusion-matrix")
        )
        self._figures = row()
        self.figures = {key: _add_figure(self._figures, title, key) for title, key in _FIGURES}
        self._side = column(STRETCH, self._figures, spread, STRETCH, gap=2 * GAP)
        self._top = row((matrix, 3), holder(self._side), gap=3 * GAP)
        self._page = column((self._top, 1), table)
        super().__init__(workspace, scrolling(self._page))
        self.matrix, self.spread, self.table, self.shown = matrix, spread, table, shown
        self.tools = shown
        shown.activated.connect(lambda index: matrix.set_shown(list(CellFigure)[index]))
        matrix.cell_chosen.connect(self.cell_chosen)

    def work_for(self, run: Run, result: Result) -> Callable[[Progress], Result]:
        require_classes(result)
        return lambda _: result

    def explain(self, error: UserError) -> None:
        super().explain(error)
        self.empty.say(
            "Nothing to score", str(error), [("Show the predictions", self.rows_wanted.emit)], "table"
        )

    def draw(self, result: Result) -> None:
        metrics, labels = result.metrics, result.training.class_labels
        large = len(labels) > _MOST_BESIDE
        across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
        self._figures.setDirection(down if large else across)
        self._top.setStretch(1, 0 if large else 2)
        self._page.removeWidget(self.spread)
        self._side.removeWidget(self.spread)
        (self._page if large else self._side).insertWidget(1 if large else 2, self.spread)
        self.matrix.show_result(result)
        self.matrix.setAccessibleName(f"Confusion matrix of {result.training.table.name}")
        self.spread.show_result(result)
        self.figures["accuracy"].setText(percent(metrics.accuracy))
        self.figures["kappa"].setText(fixed(metrics.kappa))
        self.figures["roc-area"].setText(fixed(metrics.weighted_averages["roc_area"]))
        self.figures["least-cost"].setText(amount(metrics.cost))
        cast(QWidget, self.figures["least-cost"].parent()).setVisible(bool(result.rule.costs))
        self._fill_table(result)
        self._fit_matrix()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_matrix()

    def _fit_matrix(self) -> None:
        """A long table under it would leave a large matrix its least height, however tall the window."""
        count = len(self.matrix.labels)
        least = height_needed(count)
        self.matrix.setMinimumHeight(max(least, min(self.height(), least + 16 * count)) if count > 4 else 0)

    def _fill_table(self, result: Result) -> None:
        labels, table = spoken_labels(result.training.class_attribute), self.table
        names = Column(
            "Class",
            [*labels, "Weighted average"],
            tip=f"The last line: {meaning('weighted-average')}",
            chip=lambda line: line if line < len(labels) else None,
        )
        figures = zip(CLASS_COLUMNS, class_figures(result.metrics).T, strict=True)
        table.show_columns(
            [names, *(Column(title, values, fixed, meaning(key)) for (title, _, key), values in figures)]
        )
        lines = min(len(labels) + 1, _MOST_TABLE_LINES)
        table.setFixedHeight(table.horizontalHeader().sizeHint().height() + lines * table.rowHeight(0) + 12)


def _add_figure(figures: QBoxLayout, title: str, key: str) -> QLabel:
    value = label(role="lead", tip=meaning(key))
    value.setAccessibleName(title)
    figures.addWidget(
        holder(column(STRETCH, label(title, "small", tip=meaning(key)), value, STRETCH, gap=0)), 1
    )
    return value
