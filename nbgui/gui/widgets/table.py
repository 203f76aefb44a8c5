"""The program's one table: it sorts, copies and exports, and opens a million rows at once."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRect, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QMenu,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionHeader,
    QStyleOptionViewItem,
    QTableView,
)

from nbgui.core.arrays import Ints, run_starts
from nbgui.core.errors import UserError
from nbgui.core.io.write import write_file
from nbgui.core.notice import Notice
from nbgui.core.work import Progress
from nbgui.gui.look import theme
from nbgui.gui.look.icons import icon
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.columns import Column, as_dataset, sorted_rows, tab_separated
from nbgui.gui.widgets.controls import button, disable_because, passing_menu
from nbgui.gui.widgets.table_model import Index, TableModel
from nbgui.gui.widgets.text import elided, line_height, one_line, text_width

# Sorting this many rows, or copying this many cells, takes a few milliseconds and needs no job.
_QUICK = 5_000
MAX_COPIED_CELLS = 2_000_000
# Columns are fitted to the first rows, and only so many columns are.
_MEASURED_ROWS, _MEASURED_COLUMNS = 30, 40
_MOST_KEPT_RANGES = 200
_TITLE_PADDING, _MOST_BESIDE_TEXT = 18, 64


class CellDelegate(QStyledItemDelegate):
    """Pads cells to line up with the titles. To draw a cell yourself, override paint_cell()."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box, states = option.rect, option.state
        if states & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, theme.colour("accent_soft"))
        else:
            painter.fillRect(box.left(), box.bottom(), box.width(), 1, theme.colour("grid"))
        if states & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(QRect(box.left(), box.top() + 4, 2, box.height() - 8), theme.colour("accent"))
        inner = QStyleOptionViewItem(option)
        inner.rect = box.adjusted(5, 0, -5, 0)
        inner.state = states & QStyle.StateFlag.State_Enabled
        self.paint_cell(painter, inner, index)

    def paint_cell(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        cells, style = index.model(), option.widget.style() if option.widget else QApplication.style()
        if option.fontMetrics.horizontalAdvance(option.text) < option.rect.width() - theme.scaled(
            _MOST_BESIDE_TEXT
        ):
            return
        room = style.subElementRect(QStyle.SubElement.SE_ItemViewItemText, option, option.widget).width() - 9
        if isinstance(cells, TableModel):
            option.text = elided(option.text, option.fontMetrics, room, cells.names_in(index.column()))


class _Titles(QHeaderView):
    """Shortens the titles so that they stay distinct."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.among: tuple[str, ...] = ()
        self.setSectionsClickable(True)

    def initStyleOptionForIndex(self, option: QStyleOptionHeader, section: int) -> None:
        super().initStyleOptionForIndex(option, section)
        room = self.sectionSize(section) - theme.scaled(_TITLE_PADDING)
        option.text = elided(option.text, option.fontMetrics, room, self.among)


class Table(QTableView):
    """Call show_columns(). Rows in every method and signal are source rows, whatever the sorting."""

    selection_changed = Signal()
    row_activated = Signal(int)  # By a double click or Enter.

    def __init__(self, jobs: Jobs, name: str, model: TableModel | None = None) -> None:
        """The name is what a screen reader says, and what an exported file is called."""
        super().__init__()
        self.jobs = jobs
        self.cells = model or TableModel()
        self._unsorted: Ints | None = None
        self._widths: list[int] = []
        self._dropped: set[int] = set()
        self._rearranging = False
        self.setAccessibleName(name)
        self._titles = _Titles()
        self.setHorizontalHeader(self._titles)
        self.setModel(self.cells)
        self.setItemDelegate(CellDelegate(self))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self._set_up_headers()
        self._fit()
        self.activated.connect(lambda index: self.row_activated.emit(self.cells.source_row(index.row())))
        theme.events.changed.connect(self._fit)

    def show_columns(
        self, columns: Sequence[Column], rows: Ints | None = None, row_numbers: Ints | None = None
    ) -> None:
        """Show only `rows`, if given. `row_numbers`, from 0 for each source row, go in the margin.

        The selection is cleared, without a signal. Sorting and widths stay if the titles are the same.
        """
        titles = tuple(column.title for column in columns)
        same, self._titles.among = titles == self._titles.among, titles
        self._unsorted, self.cells.row_numbers = rows, row_numbers
        self.cells.reset(columns, rows)
        self.verticalHeader().setVisible(row_numbers is not None)
        header = self.horizontalHeader()
        if not same:
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._fit(keep_wider=same)
        self._sort()

    def sort_by(self, column: int, descending: bool = False) -> None:
        """As a click on the title does. Column -1 is the order given."""
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(column, order)

    def current_row(self) -> int | None:
        index = self.currentIndex()
        return self.cells.source_row(index.row()) if index.isValid() else None

    def selected_rows(self) -> Ints:
        """In the order shown. Qt's own selectedIndexes() and selectedRows() stall on large tables."""
        chosen = np.zeros(self.cells.rowCount(), dtype=bool)
        for span in self._selected_ranges():
            chosen[span.top() : span.bottom() + 1] = True
        return np.flatnonzero(chosen) if self.cells.rows is None else self.cells.rows[chosen]

    def select_rows(self, rows: Sequence[int] | Ints) -> None:
        """Select those of the rows that are shown, and scroll to the first. This sends no signal."""
        shown = np.arange(self.cells.rowCount()) if self.cells.rows is None else self.cells.rows
        places = np.flatnonzero(np.isin(shown, rows))
        starts = run_starts(places - np.arange(len(places)))
        selection, last = QItemSelection(), self.cells.columnCount() - 1
        for top, bottom in zip(places[starts].tolist(), places[np.roll(starts, -1)].tolist(), strict=True):
            selection.select(self.cells.index(top, 0), self.cells.index(bottom, last))
        self._rearranging = True
        if len(places):
            self.setCurrentIndex(self.cells.index(int(places[0]), max(0, self.columnAt(0))))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._rearranging = False

    def copy(self) -> None:
        """Copy the selected cells, or with none selected all, under their titles."""
        rows, columns = self.cells.rows, list(self.cells.columns)
        if ranges := self._selected_ranges():
            rows = self.selected_rows()
            spans = {(span.left(), span.right() + 1) for span in ranges}
            columns = [columns[at] for at in sorted({at for span in spans for at in range(*span)})]
        count = len(columns) * (self.cells.rowCount() if rows is None else len(rows))

        def text(progress: Progress) -> str:
            if count > MAX_COPIED_CELLS:
                raise UserError(
                    f"That is {count:,} cells, and at most {MAX_COPIED_CELLS:,} can be copied. "
                    "Right-click the table and choose Export."
                )
            return tab_separated(as_dataset("", columns, rows), count > 1, progress)

        label = "Copying" if count > _QUICK else None
        self.jobs.submit("copy", text, QApplication.clipboard().setText, label=label)

    def export(self) -> None:
        """Ask for a file, and save the whole table there as it is sorted and filtered."""
        name = self.accessibleName()
        if path := dialogs.ask_save_path(self, "Export table", name, dialogs.TABLE_FORMATS):
            columns, rows, numbers = list(self.cells.columns), self.cells.rows, self.cells.row_numbers
            if numbers is not None:
                columns.insert(0, Column("Row", numbers + 1))
            self.jobs.submit(
                ("export", path),
                lambda progress: write_file(as_dataset(name, columns, rows), path, progress),
                self._tell_of_losses,
                label=f"Exporting {path.name}",
            )

    def export_button(self) -> QPushButton:
        return button("Export…", self.export, kind="flat", icon="export", tip="Save this table as a file")

    def explain_button(self) -> QPushButton:
        """It does what a double click on the current row does."""
        made = button("Explain", kind="link", tip="See why the row gets its answer")
        made.clicked.connect(lambda: self.activated.emit(self.currentIndex()))

        def offer() -> None:
            reason = "Choose a row first, or double-click one."
            disable_because(made, None if self.currentIndex().isValid() else reason)

        self.selectionModel().currentChanged.connect(offer)
        self.cells.modelReset.connect(offer)
        offer()
        return made

    def height_of(self, lines: int) -> int:
        """With the titles, and with the scroll bar if it needs one."""
        titles, bar = self.horizontalHeader(), self.horizontalScrollBar().sizeHint().height()
        around = (
            titles.sizeHint().height()
            + 2 * self.frameWidth()
            + bar * (titles.length() > self.viewport().width())
        )
        return around + lines * self.verticalHeader().defaultSectionSize()

    def fill_menu(self, menu: QMenu) -> None:
        """Override it to add to the context menu."""
        menu.addAction(icon("copy"), "Copy", self.copy)
        menu.addAction(icon("export"), "Export…", self.export)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.cells.columns:
            menu = passing_menu(self)
            self.fill_menu(menu)
            menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        by_tab = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        if by_tab and not self.selectionModel().hasSelection() and self.cells.rowCount():
            self.selectRow(max(0, self.currentIndex().row()))

    def keyboardSearch(self, search: str) -> None:
        # Qt reads every cell of the column until one matches.
        if self.cells.rowCount() <= _QUICK:
            super().keyboardSearch(search)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        # Qt's own version lists every selected cell when a screen reader is running.
        self.viewport().update()
        if not self._rearranging:
            self.selection_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def sizeHint(self) -> QSize:
        rows = min(self.cells.rowCount(), 12) * self.verticalHeader().defaultSectionSize()
        return QSize(min(sum(self._widths), 640), rows + self.horizontalHeader().sizeHint().height() + 12)

    def _set_up_headers(self) -> None:
        titles, margin = self.horizontalHeader(), self.verticalHeader()
        for header in (titles, margin):
            # A header that knows the selection asks about every cell in it on each repaint.
            header.setSelectionModel(QItemSelectionModel(self.cells, header))
            header.setHighlightSections(False)
        margin.setSectionResizeMode(margin.ResizeMode.Fixed)
        margin.hide()
        titles.setTextElideMode(Qt.TextElideMode.ElideRight)
        titles.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        titles.setSortIndicatorShown(True)
        titles.setSortIndicatorClearable(True)
        titles.sortIndicatorChanged.connect(self._sort)
        titles.sectionResized.connect(self._keep_dragged_width)

    def _selected_ranges(self) -> list[QRect]:
        selection = self.selectionModel().selection()
        spans = (selection.at(index) for index in range(selection.count()))
        return [QRect(span.left(), span.top(), span.width(), span.height()) for span in spans]

    def _tell_of_losses(self, notices: tuple[Notice, ...]) -> None:
        if notices:
            dialogs.show_problem(self, "\n".join(map(str, notices)))

    def _sort(self) -> None:
        header, rows = self.horizontalHeader(), self._unsorted
        self.jobs.cancel((self, "sort"))
        if not 0 <= header.sortIndicatorSection() < len(self.cells.columns):
            self._arrange(rows)
            return
        column = self.cells.columns[header.sortIndicatorSection()]
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        if len(column.values) <= _QUICK:
            self._arrange(sorted_rows(column, rows, descending))
        else:
            self.jobs.submit(
                (self, "sort"),
                lambda progress: sorted_rows(column, rows, descending),
                self._arrange,
                label="Sorting",
                stopped=lambda: self.sort_by(-1),
            )

    def _arrange(self, rows: Ints | None) -> None:
        if rows is self.cells.rows:
            return
        selected = self.selected_rows()
        self.cells.reset(self.cells.columns, rows)
        self._spread()
        if len(selected) > _MOST_KEPT_RANGES:
            self.selection_changed.emit()
        elif len(selected):
            self.select_rows(selected)

    def _fit(self, keep_wider: bool = False) -> None:
        self.verticalHeader().setDefaultSectionSize(line_height() + round(theme.scaled(10)))
        if (numbers := self.cells.row_numbers) is not None:
            self.verticalHeader().setFixedWidth(text_width(f"{numbers.max(initial=0) + 1:,}") + 20)
        widths = [self._natural_width(column) for column in self.cells.columns[:_MEASURED_COLUMNS]]
        self._widths = list(map(max, widths, self._widths)) if keep_wider else widths
        self._spread()
        self.updateGeometry()

    def _natural_width(self, column: Column) -> int:
        if column.width is not None:
            return round(theme.scaled(column.width))
        count = self.cells.rowCount()
        places = [*range(min(count, _MEASURED_ROWS)), *range(count)[-1:]]
        texts = sorted(dict.fromkeys(column.text(self.cells.source_row(at)) or "" for at in places), key=len)
        measure = self.fontMetrics().horizontalAdvance
        widest = max((measure(one_line(text)) for text in texts[-3:]), default=0) + (
            round(theme.scaled(24)) if column.chip else 0
        )
        return min(max(widest, text_width(column.title), 24) + 20, round(theme.scaled(280)))

    def _spread(self) -> None:
        columns, widths, room = self.cells.columns, dict(enumerate(self._widths)), self.viewport().width()
        for at, column in enumerate(columns[: len(widths)]):
            if column.dispensable and sum(widths.values()) > room:
                del widths[at]
        whole = len(self._widths) == len(columns)
        spare = max(0, room - sum(widths.values())) * whole
        growing = [at for at in widths if whole and columns[at].stretch] or list(widths)
        was_rearranging, self._rearranging = self._rearranging, True
        dropped = set(range(len(self._widths))) - set(widths)
        changed, self._dropped = dropped | self._dropped, dropped
        for at in changed:
            self.setColumnHidden(at, at in dropped)
        for at, width in widths.items():
            self.setColumnWidth(at, width + (spare // len(growing) if at in growing else 0))
        self._rearranging = was_rearranging

    def _keep_dragged_width(self, column: int, old: int, new: int) -> None:
        if not self._rearranging and column < len(self._widths) and self.horizontalHeader().underMouse():
            self._widths[column] = new
