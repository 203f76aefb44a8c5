"""A list of labels to tick, with how many rows hold each, and a search when they are many."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from nbgui.core.arrays import Bools, Ints
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import amount, counted
from nbgui.core.steps.values import labels_with_rows
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.widgets.columns import Column, matching
from nbgui.gui.widgets.controls import button, search_field
from nbgui.gui.widgets.layout import column, holder, row
from nbgui.gui.widgets.table import Table
from nbgui.gui.widgets.table_model import Index, TableModel
from nbgui.gui.widgets.text import ElidedLabel

_LINES = 10


class _Ticks(TableModel):
    ticked: Bools = np.zeros(0, bool)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.CheckStateRole and index.column() == 0:
            ticked = self.ticked[self.source_row(index.row())]
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        return super().data(index, role)


class LabelPicker(Table):
    """Put its `panel` in the form. A tick stays while a search hides its label."""

    ticks_changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        self._ticks = _Ticks()
        super().__init__(jobs, "Labels", self._ticks)
        self._labels: tuple[str, ...] = ()
        self._rows: Ints = np.zeros(0, int)
        self._last_line = 0
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.search = search_field("Search labels", self._search)
        self.tick_all = button("Tick all", self._tick_all, kind="link")
        self.tally = ElidedLabel(role="small")
        self._finder = holder(row((self.search, 1), self.tick_all))
        self.panel = holder(column(self._finder, (self, 1), self.tally, gap=4))
        self.setTabOrder(self.tick_all, self)

    def offer(self, attributes: Sequence[Attribute]) -> None:
        """The labels of all of them, which are counted in the worker."""
        most = max(len(attribute.labels) for attribute in attributes)
        self._finder.setVisible(most > _LINES)
        self.tally.setVisible(most > _LINES)
        lines = min(max(sum(len(attribute.labels) for attribute in attributes), 2), _LINES)
        line = self.verticalHeader().defaultSectionSize()
        self.setMinimumHeight((min(lines, 4) + 1) * line + 6)
        self.setMaximumHeight((lines + 1) * line + 6)
        self.search.clear()
        self._take(((), np.zeros(0, int)))
        self.jobs.submit((self, "count"), lambda _: labels_with_rows(attributes), self._take)

    def sizeHint(self) -> QSize:
        return QSize(0, self.maximumHeight())

    def chosen(self) -> tuple[str, ...]:
        if not self._ticks.ticked.any():
            raise UserError("Tick at least one label.")
        return tuple(self._labels[code] for code in np.flatnonzero(self._ticks.ticked).tolist())

    def stop(self) -> None:
        for job in ("count", "search", "sort"):
            self.jobs.cancel((self, job))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and index.isValid():
            self.setCurrentIndex(index.siblingAtColumn(0))
            self._toggle(index, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._toggle(self.currentIndex(), False)
        else:
            super().keyPressEvent(event)

    def _take(self, counted_labels: tuple[tuple[str, ...], Ints]) -> None:
        self._labels, self._rows = counted_labels
        self._ticks.ticked = np.zeros(len(self._labels), bool)
        names = Attribute("Label", Kind.TEXT, np.arange(len(self._labels), dtype=np.int32), self._labels)
        rows = Column("Rows", self._rows, amount, "How many rows have this label.", width=80)
        self.show_columns([Column.of(names, width=80, stretch=True), rows])
        self._search(self.search.text())

    def _search(self, text: str) -> None:
        labels = self._labels
        self.jobs.cancel((self, "search"))
        if text.strip():
            self.jobs.submit((self, "search"), lambda _: matching(labels, text), self._narrow)
        else:
            self._narrow(None)

    def _narrow(self, found: Ints | None) -> None:
        self._last_line = 0
        self.show_columns(self.cells.columns, found)
        self._describe()

    @property
    def _listed(self) -> Ints:
        return np.arange(len(self._labels)) if self.cells.rows is None else self.cells.rows

    def _toggle(self, index: QModelIndex, from_last: bool) -> None:
        """With Shift, all the lines since the last one that was clicked."""
        line = index.row()
        first, last = sorted((line, self._last_line if from_last else line))
        self._last_line = line
        self._set(self._listed[first : last + 1], not self._ticks.ticked[self._listed[line]])

    def _tick_all(self) -> None:
        self._set(self._listed, not self._ticks.ticked[self._listed].all())

    def _set(self, codes: Ints, ticked: bool) -> None:
        self._ticks.ticked[codes] = ticked
        self.viewport().update()
        self._describe()
        self.ticks_changed.emit()

    def _describe(self) -> None:
        ticked, listed = self._ticks.ticked, self._listed
        verb = "Untick" if len(listed) and ticked[listed].all() else "Tick"
        self.tick_all.setText(f"{verb} all {len(listed):,}")
        self.tick_all.setEnabled(len(listed) > 0)
        rows = counted(int(self._rows[ticked].sum()), "row")
        self.tally.setText(f"{np.count_nonzero(ticked):,} of {len(ticked):,} ticked, with {rows}")
