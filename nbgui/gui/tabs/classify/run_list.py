"""The list of results."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRectF, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import percent
from nbgui.gui.look import theme
from nbgui.gui.look.icons import icon
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import disable_because, icon_button, named
from nbgui.gui.widgets.layout import Card
from nbgui.gui.widgets.table_model import Index
from nbgui.gui.widgets.text import RIGHT, draw_text, label, line_height, text_width, tooltip

_FIRST_LINE, _SECOND_LINE, _ACCURACY, _EARLIER = (Qt.ItemDataRole.UserRole + place for place in range(4))


class RunList(Card):
    def __init__(self, workspace: Workspace) -> None:
        entries = named(QListWidget(), "Results")
        self.restore = icon_button(
            "settings", "Restore its settings", lambda: self._act(workspace.restore_settings)
        )
        self.rename = icon_button("edit", "Rename (F2)", self._start_renaming)
        self.delete = icon_button("delete", "Delete", lambda: self._act(workspace.delete_run))
        hint = label("Each run is kept here, to compare.", "small", wrap=True)
        super().__init__("Results", hint, (entries, 1), header=(self.restore, self.rename, self.delete))
        self._workspace, self.entries, self._hint = workspace, entries, hint
        self._listed: tuple[Run, ...] = ()
        self.body.setSpacing(4)
        entries.setMinimumHeight(64)
        entries.setItemDelegate(_Entry(entries))
        entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        entries.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        entries.customContextMenuRequested.connect(self._open_menu)
        entries.currentRowChanged.connect(self._select)
        entries.itemChanged.connect(self._renamed)
        deleting = QAction(entries, shortcut=QKeySequence(QKeySequence.StandardKey.Delete))
        deleting.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        deleting.triggered.connect(self.delete.click)
        entries.addAction(deleting)
        workspace.runs_changed.connect(self._follow)
        workspace.data_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        runs, current = self._workspace.runs, self._workspace.current_run
        with QSignalBlocker(self.entries):
            if runs != self._listed:
                self._listed = runs
                self.entries.clear()
                self.entries.addItems([run.name for run in runs])
            for place, run in enumerate(runs):
                self._describe(self.entries.item(place), run)
            self.entries.setCurrentRow(runs.index(current) if current else -1)
        self._hint.setVisible(not runs)
        for tool in (self.restore, self.rename, self.delete):
            disable_because(tool, None if current else "No result is selected.")

    def _describe(self, item: QListWidgetItem, run: Run) -> None:
        outcome, earlier = run.outcome, not self._workspace.is_from_current_data(run)
        accuracy = (
            outcome.metrics.accuracy if isinstance(outcome, Result) else outcome.accuracies[outcome.best]
        )
        parts = run.name.split(" · ")
        first = 2 if isinstance(outcome, Result) else 1
        origin = (
            "earlier steps" if run.setup.source is self._workspace.source else run.setup.source.dataset.name
        )
        item.setData(_FIRST_LINE, " · ".join(parts[:first]))
        item.setData(_SECOND_LINE, " · ".join([origin] * earlier + parts[first:]))
        item.setData(_ACCURACY, percent(accuracy))
        item.setData(_EARLIER, earlier)
        whole = f"{run.name}: {percent(accuracy)}" + "\nFrom earlier data" * earlier
        item.setData(Qt.ItemDataRole.AccessibleTextRole, whole)
        item.setToolTip(tooltip(whole))
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)

    def _select(self, place: int) -> None:
        if place >= 0:
            self._workspace.select_run(self._listed[place])

    def _act(self, action: Callable[[Run], object]) -> None:
        if run := self._workspace.current_run:
            action(run)

    def _start_renaming(self) -> None:
        self.entries.editItem(self.entries.currentItem())

    def _renamed(self, item: QListWidgetItem) -> None:
        run, name = self._listed[self.entries.row(item)], " ".join(item.text().split())
        with QSignalBlocker(self.entries):
            item.setText(run.name)
        if name and name != run.name:
            # The list is built anew on a change, which has to wait until its editor has closed.
            QTimer.singleShot(0, self, partial(self._rename, run, name))

    def _rename(self, run: Run, name: str) -> None:
        if run in self._workspace.runs:
            self._workspace.rename_run(run, name)

    def _open_menu(self, point: QPoint) -> None:
        if self._workspace.current_run:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for tool in (self.restore, self.rename, self.delete):
                menu.addAction(tool.icon(), tool.accessibleName(), tool.click)
            menu.popup(self.entries.viewport().mapToGlobal(point))


class _Entry(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, line_height() + 12 + line_height("small") * bool(index.data(_SECOND_LINE)))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box, earlier = QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), index.data(_EARLIER)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(theme.colour("accent" if focused else "accent_soft"))
            painter.setBrush(theme.colour("accent_soft"))
            painter.drawRoundedRect(box, 6, 6)
        line = QRectF(box.left() + 8, box.top() + 5, box.width() - 16, line_height())
        ink, accuracy = "muted" if earlier else "text", index.data(_ACCURACY)
        draw_text(painter, line, accuracy, ink, "strong", RIGHT)
        draw_text(
            painter, line.adjusted(0, 0, -text_width(accuracy, "strong") - 6, 0), index.data(_FIRST_LINE), ink
        )
        second = QRectF(line.left(), line.bottom(), line.width(), line_height("small"))
        if earlier:
            icon("clock").paint(painter, QRectF(second.left(), second.center().y() - 6, 12, 12).toRect())
        draw_text(painter, second.adjusted(16 * earlier, 0, 0, 0), index.data(_SECOND_LINE), "muted", "small")
        painter.restore()
