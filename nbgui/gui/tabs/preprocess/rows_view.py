"""The rows, to look through, edit and delete."""

from typing import Any

from PySide6.QtCore import QAbstractItemModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QMenu, QStyleOptionViewItem, QToolTip, QWidget

from nbgui.core.data.dataset import Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import UNDEFINED, counted
from nbgui.core.glossary import meaning
from nbgui.core.steps.prepare import Prepared
from nbgui.core.steps.rows import DeleteRows, EditCell
from nbgui.core.steps.values import from_typed
from nbgui.gui.look import theme
from nbgui.gui.look.icons import icon
from nbgui.gui.state.focus import RowToExplain
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import button, disable_because, named, tick_box
from nbgui.gui.widgets.layout import column, row
from nbgui.gui.widgets.number_field import decimal_mark
from nbgui.gui.widgets.table import CellDelegate, Table
from nbgui.gui.widgets.table_model import Index, TableModel
from nbgui.gui.widgets.text import ElidedLabel, tooltip

_MOST_SUGGESTIONS = 1_000


class _Model(TableModel):
    edited = Signal(int, int, str)  # The row, the attribute and what was typed.

    # What is edited, also while bins are shown in its place.
    table = Dataset("", ())

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() < len(self.table.attributes) else flags

    def cell_text(self, index: Index) -> str:
        """As one would type it."""
        attribute = self.table.attributes[index.column()]
        text = attribute.cell_text(self.source_row(index.row())) or ""
        return text.replace(".", decimal_mark()) if attribute.kind is Kind.NUMERIC else text


class _Delegate(CellDelegate):
    def __init__(self, cells: _Model, parent: QWidget) -> None:
        super().__init__(parent)
        self._cells = cells

    def paint_cell(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cells = self._cells
        if cells.columns[index.column()].text(cells.source_row(index.row())) is None:
            painter.fillRect(option.rect.adjusted(-3, 2, 3, -3), theme.colour("warning", 0.14))
        super().paint_cell(painter, option, index)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = named(QLineEdit(parent, placeholderText="missing", maxLength=2**30), "Cell")
        if 0 < len(labels := self._cells.table.attributes[index.column()].labels) <= _MOST_SUGGESTIONS:
            completer = QCompleter(list(labels), editor, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
            completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
            editor.setCompleter(completer)
        return editor

    def setEditorData(self, editor: Any, index: Index) -> None:
        editor.setText(self._cells.cell_text(index))

    def setModelData(self, editor: Any, model: QAbstractItemModel, index: Index) -> None:
        if editor.text() != self._cells.cell_text(index):
            self._cells.edited.emit(self._cells.source_row(index.row()), index.column(), editor.text())


class RowTable(Table):
    def __init__(self, workspace: Workspace) -> None:
        self._model = _Model()
        super().__init__(workspace.jobs, "Rows", self._model)
        self._workspace = workspace
        self.setItemDelegate(_Delegate(self._model, self))
        self.setEditTriggers(self.EditTrigger.EditKeyPressed | self.EditTrigger.AnyKeyPressed)
        # Queued, so that the editor has closed before the table is filled again.
        self._model.edited.connect(self._edit_cell, Qt.ConnectionType.QueuedConnection)
        self.row_activated.connect(self._explain)

    def show_data(self, prepared: Prepared, treated: bool) -> None:
        old, table, current, row = self._model.table, prepared.table, self.currentIndex(), self.current_row()
        scrolled = [(bar, bar.value()) for bar in (self.verticalScrollBar(), self.horizontalScrollBar())]
        columns = [
            Column.of(attribute, is_class=index == prepared.training.target)
            for index, attribute in enumerate((prepared.shown if treated else table).attributes)
        ]
        if table.weights is not None:
            columns.append(Column("Row weight", table.weights, tip=meaning("row-weight")))
        self._model.table = table
        self.show_columns(columns, row_numbers=table.row_numbers)
        if row is not None and row < table.row_count and table.row_count == old.row_count:
            self.select_rows([row])
            self.setCurrentIndex(self.cells.index(self.currentIndex().row(), current.column()))
        self.updateGeometries()
        for bar, value in scrolled:
            bar.setValue(value)

    def delete_selected(self) -> None:
        if len(rows := self.selected_rows()):
            self._workspace.add_step(DeleteRows.of(self._model.table.row_numbers[rows]))

    def fill_menu(self, menu: QMenu) -> None:
        if (row := self.current_row()) is not None:
            menu.addAction(icon("chart"), "Explain this row", lambda: self._explain(row))
            edit = menu.addAction(icon("edit"), "Edit this cell\tF2", lambda: self.edit(self.currentIndex()))
            edit.setEnabled(self.currentIndex().column() < len(self._model.table.attributes))
        if count := len(self.selected_rows()):
            menu.addAction(icon("delete"), f"Delete {counted(count, 'row')}\tDel", self.delete_selected)
        menu.addSeparator()
        super().fill_menu(menu)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete_selected()
        else:
            super().keyPressEvent(event)

    def _explain(self, row: int) -> None:
        self._workspace.focus.explain(RowToExplain(row))

    def _edit_cell(self, row: int, index: int, typed: str) -> None:
        table, text = self._model.table, typed.strip()
        attribute = table.attributes[index]
        missing = not text or (text == UNDEFINED and text not in attribute.labels)
        try:
            value = None if missing else from_typed(attribute, text, decimal_mark())
        except UserError as error:
            # Not in the window's message bar, which would push another row under the pointer.
            under = self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).bottomLeft())
            QToolTip.showText(under, tooltip(str(error)), self)
            self._workspace.notice.emit(f"Not changed: {error}")
        else:
            self._workspace.add_step(EditCell(int(table.row_numbers[row]), index, value))


class RowsView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: Prepared | None = None
        self.table = RowTable(workspace)
        tip = "Show what the learned steps make of the cells, as fitted on all rows."
        self.treated = tick_box("Show bins and fills", lambda _: self._show(), tip, ticked=True)
        self.delete_button = button("Delete rows", self.table.delete_selected, kind="flat", icon="delete")
        hint = ElidedLabel("Type in a cell to edit it. Double-click a row to explain it.", "muted")
        self.setLayout(column(row((hint, 1), self.treated, self.delete_button), (self.table, 1)))
        self.table.selection_changed.connect(self._follow_selection)
        workspace.data_changed.connect(self._catch_up)
        workspace.opened.connect(self.table.scrollToTop)
        workspace.focus.attribute_changed.connect(self._scroll_to_attribute)

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self.isVisible() and self._shown is not self._workspace.prepared:
            self._show()

    def _show(self) -> None:
        self._shown = prepared = self._workspace.data
        self.treated.setVisible(bool(prepared.codings))
        self.table.show_data(prepared, self.treated.isChecked())
        self._follow_selection()

    def _follow_selection(self) -> None:
        chosen = self.table.selectionModel().hasSelection()
        disable_because(self.delete_button, None if chosen else "Select the rows to delete first.")

    def _scroll_to_attribute(self) -> None:
        if self.isVisible() and (index := self._workspace.focus.attribute) is not None:
            self.table.scrollTo(self.table.cells.index(self.table.rowAt(0), index))
