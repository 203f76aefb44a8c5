"""Auto's terms with their estimators and weights, under what it gained over the classic model."""

from functools import partial

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from nbgui.core.formatting import percent
from nbgui.core.glossary import meaning
from nbgui.core.reports.weighing import TermList
from nbgui.gui.look import theme
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.widgets.columns import Column, matching
from nbgui.gui.widgets.shapes import draw_box
from nbgui.gui.widgets.table import CellDelegate, Table
from nbgui.gui.widgets.table_model import Index

_INFLUENCE = 3  # its column


class TermsTable(Table):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs, "Terms")
        self.setItemDelegate(_InfluenceBars(self))

    def show_terms(self, terms: TermList, sought: str) -> None:
        columns = [
            Column("Term", terms.names, tip=meaning("term"), stretch=True),
            Column("Estimator", terms.estimators, tip=meaning("auto-estimator"), width=110),
            Column("Weight", terms.weights, "{:.2f}".format, meaning("learned-weight"), width=70),
            Column(
                "Influence", terms.influences, partial(percent, decimals=0), meaning("influence"), width=130
            ),
            Column("Why this weight", terms.reasons, width=330),
        ]
        self.show_columns(columns, matching(terms.names, sought))


class _InfluenceBars(CellDelegate):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._cells = table.cells

    def paint_cell(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if index.column() == _INFLUENCE:
            shares, box = self._cells.columns[_INFLUENCE].values, option.rect.toRectF()
            share = shares[self._cells.source_row(index.row())] / (shares[0] or 1)
            box.setRect(box.left() + 4, box.center().y() - 3, (box.width() - theme.scaled(52)) * share, 6)
            draw_box(painter, box, "accent", 2)
        super().paint_cell(painter, option, index)
