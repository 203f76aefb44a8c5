"""The list of results. Those of earlier datasets are folded away under their dataset's name."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QPoint, QRectF, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from nbgui.core.actions.comparing import listed_figure, why_not_comparable
from nbgui.core.evaluation.compare import is_of_results
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.measures import Measure
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import counted
from nbgui.core.glossary import meaning
from nbgui.core.io.source import Source
from nbgui.core.reports.comparison import MEASURE_WORDS, figure_text
from nbgui.core.reports.naming import PARTING, run_title
from nbgui.gui.look import theme
from nbgui.gui.look.icons import icon
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import (
    ShownNearby,
    button,
    combo,
    disable_because,
    icon_button,
    named,
    passing_menu,
)
from nbgui.gui.widgets.layout import Card, row
from nbgui.gui.widgets.shortcuts import control_key
from nbgui.gui.widgets.table_model import Index
from nbgui.gui.widgets.text import RIGHT, draw_text, label, line_height, text_width, tooltip

_FIRST_LINE, _SECOND_LINE, _FIGURE, _EARLIER, _ARROW = (Qt.ItemDataRole.UserRole + at for at in range(5))
_MOST_STEPS_IN_TIP = 12


class RunList(Card):
    def __init__(self, workspace: Workspace) -> None:
        entries = named(QListWidget(), "Results")
        self.measure = combo(
            "Measure", [title for title, _, _ in MEASURE_WORDS.values()], letters=6, tip=meaning("measure")
        )
        self.restore = icon_button(
            "settings", "Restore its settings", lambda: self._act(workspace.restore_settings)
        )
        self.rename = icon_button("edit", "Rename (F2)", self._start_renaming)
        self.delete = icon_button("delete", "Delete", lambda: workspace.results.delete(self._chosen()))
        self.compare = button("", self._compare, icon="compare", tip=meaning("compare-results"))
        self._hint = label(role="small", wrap=True)
        tools = row(self.restore, self.rename, self.delete, 2, self.measure, gap=0)
        super().__init__("Results", (entries, 1), self._hint, self.compare, header=(tools,))
        self._workspace, self.entries = workspace, entries
        ShownNearby(self, self.restore, self.rename, self.delete)
        # What each line stands for: a result, or the heading of an earlier dataset.
        self._lines: list[Run | Source] = []
        self._unfolded: set[Source] = set()
        self._shown: Run | None = None
        self.body.setSpacing(4)
        entries.setMinimumHeight(56)
        entries.setItemDelegate(_Entry(entries))
        entries.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        entries.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        entries.customContextMenuRequested.connect(self._open_menu)
        entries.itemSelectionChanged.connect(self._select)
        entries.itemClicked.connect(self._fold)
        entries.itemChanged.connect(self._renamed)
        keys = {("Del", "Backspace"): self.delete.click, ("Return", "Enter"): self._enter}
        for names, act in keys.items():
            action = QAction(entries, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
            action.setShortcuts([QKeySequence(name) for name in names])
            action.triggered.connect(act)
            entries.addAction(action)
        self.measure.activated.connect(lambda index: workspace.results.set_measure(list(Measure)[index]))
        workspace.opened.connect(self._unfolded.clear)
        for signal in (
            workspace.results.changed,
            workspace.data_changed,
            workspace.rules.changed,
            workspace.results.measure_changed,
        ):
            signal.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        workspace, entries, current = self._workspace, self.entries, self._workspace.current_run
        lines, chosen = self._arranged(), {run.setup for run in self._chosen()}
        moved = (current and current.setup) is not (self._shown and self._shown.setup)
        self._shown = current
        if current and moved:
            self._unfolded.add(current.setup.source)
        if not (current and current.setup in chosen):
            chosen = {current.setup} if current else set()
        with QSignalBlocker(entries):
            if len(lines) != len(self._lines):
                entries.clear()
                entries.addItems([""] * len(lines))
            self._lines = lines
            for place, line in enumerate(lines):
                item = entries.item(place)
                if isinstance(line, Run):
                    self._describe(item, line)
                else:
                    self._head(item, line)
                item.setSelected(isinstance(line, Run) and line.setup in chosen)
            if current and (moved or entries.currentRow() < 0):
                entries.setCurrentRow(lines.index(current), QItemSelectionModel.SelectionFlag.NoUpdate)
        self.measure.setCurrentIndex(workspace.results.measure.place)
        # One result has nothing to be set against.
        self.measure.setVisible(len(workspace.runs) > (workspace.results.measure is Measure.ACCURACY))
        self._offer()

    def _arranged(self) -> list[Run | Source]:
        groups: dict[Source | None, list[Run | Source]] = {self._workspace.source: []}
        for run in self._workspace.runs:
            groups.setdefault(run.setup.source, [run.setup.source]).append(run)
        return [line for group in groups.values() for line in group]

    def _describe(self, item: QListWidgetItem, run: Run) -> None:
        workspace, source, title = self._workspace, run.setup.source, run_title(run)
        own_steps = not is_of_results(run.outcome)
        earlier = own_steps and source is workspace.source and not workspace.is_from_current_data(run)
        value = listed_figure(run, workspace.results.measure, workspace.rules.prices_for(run))
        figure = "" if math.isnan(value) else figure_text(workspace.results.measure, value)
        parts, first = title.split(PARTING), 2 if isinstance(run.outcome, Result) else 1
        item.setText(run.name)
        item.setData(_FIRST_LINE, PARTING.join(parts[:first]))
        target = run.setup.prepared.training.class_attribute.name
        was = (
            "earlier steps"
            if not earlier or target == workspace.training.class_attribute.name
            else f"predicting {target}"
        )
        item.setData(_SECOND_LINE, PARTING.join(parts[first:] or [was] * earlier))
        item.setData(_FIGURE, figure)
        item.setData(_EARLIER, earlier)
        item.setData(_ARROW, None)
        whole = title + f"\n{MEASURE_WORDS[workspace.results.measure][0]}: {figure}" * bool(figure)
        whole += "\nThe steps have changed since" * earlier
        item.setData(Qt.ItemDataRole.AccessibleTextRole, whole)
        steps = [f"{at}. {text}" for at, (_, text) in enumerate(run.setup.prepared.applied, 1) if own_steps]
        item.setToolTip(tooltip("\n".join([whole, *steps[-_MOST_STEPS_IN_TIP:]])))
        item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable)
        item.setHidden(source is not workspace.source and source not in self._unfolded)

    def _head(self, item: QListWidgetItem, source: Source) -> None:
        count = counted(sum(run.setup.source is source for run in self._workspace.runs), "result")
        unfolded = source in self._unfolded
        item.setText(source.dataset.name)
        item.setData(_FIRST_LINE, source.dataset.name)
        item.setData(_SECOND_LINE, "")
        item.setData(_FIGURE, count)
        item.setData(_ARROW, "chevron_down" if unfolded else "chevron_right")
        whole = f"{source.dataset.name}: {count} from earlier data"
        item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{whole}, {'shown' if unfolded else 'folded'}")
        item.setToolTip(tooltip(whole))
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        item.setHidden(False)

    def _chosen(self) -> list[Run]:
        """Newest first."""
        lines = (self._lines[at] for at in sorted(map(self.entries.row, self.entries.selectedItems())))
        return [line for line in lines if isinstance(line, Run)]

    def _offer(self) -> None:
        chosen = self._chosen()
        for tool in (self.restore, self.rename, self.delete):
            disable_because(tool, None if chosen else "No result is selected.")
        several, reason = len(chosen) > 1, why_not_comparable(chosen)
        self.compare.setText(f"Compare these {len(chosen)}")
        self.compare.setAccessibleName(self.compare.text())
        self.compare.setVisible(several and not reason)
        hint = (reason or "") if several else self._advice()
        self._hint.setText(hint)
        self._hint.setVisible(bool(hint))

    def _advice(self) -> str:
        """Only until it has been followed, since the list needs the room."""
        runs = self._workspace.runs
        if not runs:
            return "Each run is kept here, to compare."
        tests = [
            r for r in runs if r.setup.source is self._workspace.source and isinstance(r.outcome, Result)
        ]
        is_news = len(tests) > 1 and not any(is_of_results(run.outcome) for run in runs)
        return f"{control_key()}click results to compare them." if is_news else ""

    def _select(self) -> None:
        if chosen := self._chosen():
            line = self._lines[self.entries.currentRow()]
            if isinstance(line, Run) and line in chosen:
                self._workspace.results.select(line)
            elif self._workspace.current_run not in chosen:
                self._workspace.results.select(chosen[0])
        self._offer()

    def _fold(self, item: QListWidgetItem) -> None:
        if isinstance(source := self._lines[self.entries.row(item)], Source):
            self._unfolded ^= {source}
            self._follow()

    def _enter(self) -> None:
        if self.compare.isVisible():
            self._compare()
        elif self.entries.currentRow() >= 0:
            self._fold(self.entries.currentItem())

    def _compare(self) -> None:
        self._workspace.results.compare(self._chosen())

    def _act(self, action: Callable[[Run], object]) -> None:
        if run := self._workspace.current_run:
            action(run)

    def _start_renaming(self) -> None:
        self._act(lambda run: self.entries.editItem(self.entries.item(self._lines.index(run))))

    def _renamed(self, item: QListWidgetItem) -> None:
        run, name = self._lines[self.entries.row(item)], " ".join(item.text().split())
        if not isinstance(run, Run):
            return
        with QSignalBlocker(self.entries):
            item.setText(run.name)
        if name and name != run.name:
            # The list changes with the name, which has to wait until its editor has closed.
            QTimer.singleShot(0, self, partial(self._rename, run, name))

    def _rename(self, run: Run, name: str) -> None:
        if run in self._workspace.runs:
            self._workspace.results.rename(run, name)

    def _open_menu(self, point: QPoint) -> None:
        if self._chosen():
            menu = passing_menu(self)
            for tool in (*[self.compare] * self.compare.isVisible(), self.restore, self.rename, self.delete):
                menu.addAction(tool.icon(), tool.accessibleName(), tool.click)
            menu.popup(self.entries.viewport().mapToGlobal(point))


class _Entry(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, line_height() + 12 + line_height("small") * bool(index.data(_SECOND_LINE)))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box = QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5)
        selected = option.state & QStyle.StateFlag.State_Selected
        focused = option.state & QStyle.StateFlag.State_HasFocus
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if selected or focused:
            painter.setPen(theme.colour("accent" if focused else "accent_soft"))
            painter.setBrush(theme.colour("accent_soft") if selected else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 6, 6)
        line = QRectF(box.left() + 8, box.top() + 5, box.width() - 16, line_height())
        arrow, figure = index.data(_ARROW), index.data(_FIGURE)
        earlier = not arrow and index.data(_EARLIER)
        ink, role = "muted" if earlier or arrow else "text", "small" if arrow else "strong"
        draw_text(painter, line, figure, ink, role, RIGHT)
        if arrow:
            icon(arrow).paint(painter, QRectF(line.left() - 3, line.center().y() - 7, 14, 14).toRect())
        name = line.adjusted(16 * bool(arrow), 0, -text_width(figure, role) - 6, 0)
        draw_text(painter, name, index.data(_FIRST_LINE), ink)
        second = QRectF(line.left(), line.bottom(), line.width(), line_height("small"))
        if earlier:
            icon("clock").paint(painter, QRectF(second.left(), second.center().y() - 6, 12, 12).toRect())
        draw_text(painter, second.adjusted(16 * earlier, 0, 0, 0), index.data(_SECOND_LINE), "muted", "small")
        painter.restore()
