"""The list of attributes: what each holds, and whether the model uses it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QEvent, QItemSelectionModel, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QMenu, QStyleOptionViewItem

from nbgui.core.arrays import Ints
from nbgui.core.clock import Clock
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.formatting import UNDEFINED, counted, fixed
from nbgui.core.glossary import meaning
from nbgui.core.steps.base import names
from nbgui.core.steps.columns import LeaveOut
from nbgui.core.steps.conversions import KIND_WORDS
from nbgui.core.steps.editing import using
from nbgui.core.steps.prepare import Prepared
from nbgui.gui.plots.histogram import paint_sketch
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.preprocess.keep_dialog import OFFER, KeepDialog, why_not_keep
from nbgui.gui.tabs.preprocess.survey import BackgroundSummaries
from nbgui.gui.widgets.columns import Column, matching
from nbgui.gui.widgets.controls import disable_because, icon_button
from nbgui.gui.widgets.shapes import draw_box
from nbgui.gui.widgets.table import CellDelegate, Table
from nbgui.gui.widgets.table_model import Index, TableModel
from nbgui.gui.widgets.text import RIGHT, draw_text, text_width, tooltip, whole_percent

NAME, TYPE, MISSING, DISTINCT, SHAPE, USEFULNESS = range(6)

_ROLE = Qt.ItemDataRole
_SHORT_NAME = 12


def set_in_use(workspace: Workspace, indices: Sequence[int], in_use: bool) -> None:
    if not (chosen := tuple(index for index in indices if index != workspace.recipe.target)):
        return
    if in_use:
        text = f"Put back {names(workspace.data.table, chosen)}"
        workspace.change_recipe(using(workspace.data.original, workspace.recipe, chosen), text)
    else:
        workspace.add_step(LeaveOut(chosen))


class _Model(TableModel):
    ticked = Signal(int, bool)

    prepared: Prepared

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if index.column() == NAME and self.source_row(index.row()) != self.prepared.training.target:
            flags |= Qt.ItemFlag.ItemIsUserCheckable
        return flags

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if index.column() == NAME and role in (_ROLE.CheckStateRole, _ROLE.ToolTipRole):
            row = self.source_row(index.row())
            attribute = self.prepared.table.attributes[row]
            if role == _ROLE.ToolTipRole:
                return tooltip(f"{attribute.name}\n{_part_played(self.prepared, row)}")
            return Qt.CheckState.Unchecked if attribute.left_out else Qt.CheckState.Checked
        found = super().data(index, role)
        # A figure that is not known here is still to come, or does not apply.
        return "" if role == _ROLE.DisplayRole and index.column() > TYPE and found == UNDEFINED else found

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        if role == _ROLE.InitialSortOrderRole and section in (MISSING, USEFULNESS):
            return Qt.SortOrder.DescendingOrder.value
        return super().headerData(section, orientation, role)

    def setData(self, index: Index, value: Any, role: int = _ROLE.EditRole) -> bool:
        self.ticked.emit(self.source_row(index.row()), Qt.CheckState(value) is Qt.CheckState.Checked)
        return True


class AttributeTable(Table):
    menu_wanted = Signal(QMenu)

    _ticking = False

    def __init__(self, workspace: Workspace, summaries: BackgroundSummaries) -> None:
        self._model = _Model()
        super().__init__(workspace.jobs, "Attributes", self._model)
        self.workspace, self.summaries = workspace, summaries
        self.most_gain = 0.0
        self._search = ""
        self._figures = np.zeros((3, 0))  # missing, distinct and usefulness
        self.setItemDelegate(_Delegate(self))
        self.in_model: set[int] = set()
        titles = self.horizontalHeader()
        self.keep_button = icon_button("funnel", OFFER, lambda: KeepDialog(workspace, self).open())
        self.keep_button.setParent(titles)
        for moved in (
            titles.sectionResized,
            titles.geometriesChanged,
            self.horizontalScrollBar().valueChanged,
        ):
            moved.connect(self._place_keep_button)
        self._model.ticked.connect(self._tick)
        summaries.delivered.connect(self._fill_in)
        summaries.checked.connect(self._sort_again)
        workspace.focus.class_changed.connect(self.viewport().update)

    @property
    def prepared(self) -> Prepared:
        return self._model.prepared

    def show_data(self, prepared: Prepared) -> None:
        """Call it after the summaries have turned to the same data. The selection and the scrolling stay."""
        selected, scrolled = self.selected_rows(), self.verticalScrollBar().value()
        self._model.prepared = prepared
        self.in_model = {*prepared.training.predictors, prepared.training.target}
        disable_because(self.keep_button, why_not_keep(prepared.training))
        self._figures = np.full((3, len(prepared.table.attributes)), np.nan)
        self._fill_in(list(self.summaries.sketches))
        self.show_columns(self._columns(), self._matching())
        self.select_rows(selected)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)

    def search(self, text: str) -> None:
        self._search = text.strip()
        selected = self.selected_rows()
        self.show_columns(self.cells.columns, self._matching())
        self.select_rows(selected)

    def fill_menu(self, menu: QMenu) -> None:
        self.menu_wanted.emit(menu)
        menu.addSeparator()
        super().fill_menu(menu)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (row := self.current_row()) is not None:
            self._tick(row, self.prepared.table.attributes[row].left_out)
        else:
            super().keyPressEvent(event)

    def selectionCommand(
        self, index: Index, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        if self._ticking:
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)

    def _place_keep_button(self) -> None:
        """At the end of the title of Usefulness."""
        titles = self.horizontalHeader()
        side, end = (
            titles.height() - 4,
            titles.sectionViewportPosition(USEFULNESS) + titles.sectionSize(USEFULNESS),
        )
        self.keep_button.setGeometry(end - side - 4, 2, side, side)

    def _tick(self, row: int, in_use: bool) -> None:
        """It waits for the click to end, which would otherwise upset the selection."""
        selected, self._ticking = self.selected_rows().tolist(), True

        def finish() -> None:
            self._ticking = False
            set_in_use(self.workspace, selected if row in selected else [row], in_use)

        QTimer.singleShot(0, self, finish)

    def _matching(self) -> Ints | None:
        return (
            matching((a.name for a in self.prepared.table.attributes), self._search) if self._search else None
        )

    def _columns(self) -> list[Column]:
        attributes = self.prepared.table.attributes
        count, (missing, distinct, gains) = len(attributes), self._figures
        named = Attribute(
            "Name", Kind.TEXT, np.arange(count, dtype=np.int32), tuple(a.name for a in attributes)
        )
        # Long names, as a survey's questions are, get all the spare room.
        spare = all(len(attribute.name) <= _SHORT_NAME for attribute in attributes)
        types = [_type_of(self.prepared, index) for index in range(count)]
        return [
            Column.of(
                named, width=116, stretch=True, tip="Untick an attribute to leave it out of the model."
            ),
            Column("Type", types, width=84, tip="What the attribute holds."),
            Column("Missing", missing, whole_percent, tip=meaning("missing"), width=68, dispensable=True),
            Column("Distinct", distinct, tip=meaning("distinct"), width=72, dispensable=True),
            Column(
                "Shape",
                [""] * count,
                width=64,
                dispensable=True,
                stretch=spare,
                tip="How its values are spread, coloured by class. For words, the texts’ lengths.",
            ),
            Column("Usefulness", gains, fixed, meaning("usefulness"), right=False, width=116, stretch=spare),
        ]

    def _fill_in(self, indices: list[int]) -> None:
        rows = max(1, self.prepared.table.row_count)
        for index in indices:
            sketch = self.summaries.sketches[index]
            gain = self.summaries.gains.get(index, np.nan)
            self._figures[:, index] = sketch.missing / rows, sketch.distinct, gain
        self.most_gain = float(np.nanmax(self._figures[2], initial=0))
        self.viewport().update()

    def _sort_again(self) -> None:
        if self.horizontalHeader().sortIndicatorSection() >= MISSING:
            scrolled = self.verticalScrollBar().value()
            self._sort()
            self.verticalScrollBar().setValue(scrolled)


class _Delegate(CellDelegate):
    def __init__(self, table: AttributeTable) -> None:
        super().__init__(table)
        self._table = table

    def paint_cell(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, column = self._table, index.column()
        row = table.cells.source_row(index.row())
        box, is_class = QRectF(option.rect).adjusted(3, 4, -3, -4), row == table.prepared.training.target
        painter.save()
        if row not in table.in_model:
            painter.setOpacity(0.75 if column == NAME else 0.4)
        if column == TYPE:
            draw_text(painter, box, index.data(), "muted")
        elif column == SHAPE and (sketch := table.summaries.sketches.get(row)):
            paint_sketch(painter, box, sketch.histogram.counts, table.workspace.focus.singled_class)
        elif column == USEFULNESS and is_class:
            draw_text(painter, box, "the class", "accent", "strong")
        elif column == USEFULNESS and (text := index.data()):
            self._paint_bar(painter, box, table.summaries.gains[row] / (table.most_gain or 1), text)
        else:
            super().paint_cell(painter, option, index)
        painter.restore()

    def editorEvent(
        self, event: QEvent, model: QAbstractItemModel, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        padded = QStyleOptionViewItem(option)  # The box is clicked where it is drawn.
        padded.rect = option.rect.adjusted(5, 0, -5, 0)
        return super().editorEvent(event, model, padded, index)

    def _paint_bar(self, painter: QPainter, box: QRectF, share: float, text: str) -> None:
        draw_text(painter, box, text, "muted", "small", RIGHT)
        track = QRectF(box.left(), box.center().y() - 3, box.width() - text_width(text, "small") - 6, 6)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_box(painter, track, "sunken", 3)
        draw_box(painter, track.adjusted(0, 0, (share - 1) * track.width(), 0), "accent", 3)


def _type_of(prepared: Prepared, index: int) -> str:
    kind, shown = prepared.table.attributes[index].kind, prepared.shown.attributes[index]
    if shown.as_words:
        return "words"
    if (coding := prepared.codings.get(index)) and coding.groups is not None:
        return counted(int(np.max(coding.sizes)), "group")
    if shown.clock and shown.kind is kind:
        return "durations" if shown.clock is Clock.DURATION else "times"
    return KIND_WORDS[kind] if shown.kind is kind else counted(len(shown.labels), "bin")


def _part_played(prepared: Prepared, index: int) -> str:
    attribute = prepared.table.attributes[index]
    if index == prepared.training.target:
        return "It is the class, so it cannot be left out."
    if index in prepared.lineage.withheld():
        return "Left out, as the class is made from the same data. Tick it to use it all the same."
    if attribute.left_out:
        return "Left out. Tick it to put it back."
    if attribute.kind is Kind.TEXT and not attribute.usable:
        return "The model sets this text aside. Choose “Read as words” under its histogram to use it."
    if not attribute.usable:
        return "The model sets dates aside. Make a new column from it, such as its hour or weekday."
    if index not in prepared.training.predictors:
        return (
            "It is not among the most useful, so the model of all rows does without it. A fold may keep it."
        )
    return "In use. Untick it to leave it out."
