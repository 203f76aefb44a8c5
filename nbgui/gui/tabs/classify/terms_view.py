"""Auto's terms with their estimators and weights, under what it gained over the classic model."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from nbgui.core.glossary import meaning
from nbgui.core.reports.weighing import TermList
from nbgui.gui.look import theme
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.table import CellDelegate, Table
from nbgui.gui.widgets.table_model import Index

_WEIGHT = 2  # its column


class TermsTable(Table):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs, "Terms")
        self.setItemDelegate(_WeightBars(self))

    def show_terms(self, terms: TermList, sought: str) -> None:
        columns = [
            Column("Term", terms.names, tip=meaning("term"), stretch=True),
            Column("Estimator", terms.estimators, tip=meaning("auto-estimator"), width=110),
            Column("Weight", terms.weights, "{:.2f}".format, meaning("learned-weight"), width=150),
            Column("Why", terms.reasons, width=290),
        ]
        wanted = sought.strip().casefold()
        self.show_columns(columns, np.flatnonzero([wanted in name.casefold() for name in terms.names]))


class _WeightBars(CellDelegate):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._cells = table.cells

    def paint_cell(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if index.column() == _WEIGHT:
            weights, box = self._cells.columns[_WEIGHT].values, option.rect.toRectF()
            share = weights[self._cells.source_row(index.row())] / max(weights[0], 1)
            box.setRect(box.left() + 4, box.center().y() - 3, (box.width() - theme.scaled(52)) * share, 6)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("accent"))
            painter.drawRoundedRect(box, 2, 2)
        super().paint_cell(painter, option, index)
