"""Qt's model over columns. It does work only for the cells in sight."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from nbgui.core.arrays import Ints
from nbgui.core.formatting import UNDEFINED
from nbgui.gui.look import theme
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.legend import chip
from nbgui.gui.widgets.text import LEFT, RIGHT, one_line, tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()

_MOST_NAMES = 10_000
_DISPLAY = Qt.ItemDataRole.DisplayRole.value
_TIP = Qt.ItemDataRole.ToolTipRole.value
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole.value
_INK = Qt.ItemDataRole.ForegroundRole.value
_CHIP = Qt.ItemDataRole.DecorationRole.value


class TableModel(QAbstractTableModel):
    """To edit or tick cells, subclass it with flags() and setData(), and hand it to the Table."""

    def __init__(self) -> None:
        super().__init__()
        self.columns: Sequence[Column] = ()
        # The source row at each place in the view; None for all rows in their own order.
        self.rows: Ints | None = None
        # Each source row's number from 0, for the margin.
        self.row_numbers: Ints | None = None
        self._row_count = 0
        self._names: dict[int, Sequence[str]] = {}

    def reset(self, columns: Sequence[Column], rows: Ints | None) -> None:
        self.beginResetModel()
        self.columns, self.rows, self._names = columns, rows, {}
        self._row_count = 0 if not columns else len(columns[0].values if rows is None else rows)
        self.endResetModel()

    def source_row(self, view_row: int) -> int:
        return view_row if self.rows is None else int(self.rows[view_row])

    def names_in(self, place: int) -> Sequence[str]:
        """The texts that a shortened cell of a column must stay distinct from, unless they are very many."""
        if place not in self._names:
            column = self.columns[place]
            texts = column.attribute.labels if column.attribute else column.values
            few = texts if len(texts) <= _MOST_NAMES else ()
            self._names[place] = tuple(text for text in few if isinstance(text, str))
        return self._names[place]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._row_count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _ALIGNMENT, _INK, _CHIP, _TIP):
            return None
        column, row = self.columns[index.column()], self.source_row(index.row())
        if role == _ALIGNMENT:
            return _alignment(column)
        if role == _CHIP:
            colour = column.chip(row) if column.chip else None
            return None if colour is None else chip(colour)
        text = column.text(row)
        if role == _INK:
            return theme.colour("faint") if text is None else None
        if role == _TIP:
            return tooltip(text) if text and len(text) > 16 else None
        return UNDEFINED if text is None else one_line(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role == _DISPLAY and self.row_numbers is not None and section < self._row_count:
                return f"{self.row_numbers[self.source_row(section)] + 1:,}"
            return RIGHT if role == _ALIGNMENT else None
        if section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == _DISPLAY:
            return one_line(column.title)
        if role == _TIP:
            return tooltip(column.tip or column.title)
        return _alignment(column) if role == _ALIGNMENT else None


def _alignment(column: Column) -> Qt.AlignmentFlag:
    return RIGHT if (column.numeric if column.right is None else column.right) else LEFT
