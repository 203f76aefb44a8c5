"""The page that shows while data is open: the strip and the three tabs."""

from collections.abc import Sequence
from pkgutil import resolve_name

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTabBar, QWidget

from nbgui.gui.look.theme import GAP
from nbgui.gui.shell.strip import DataStrip
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs import TAB_CLASSES, TAB_TITLES, Tab
from nbgui.gui.widgets.controls import named
from nbgui.gui.widgets.layout import STRETCH, column, row, stack
from nbgui.gui.widgets.messages import MessageBar
from nbgui.gui.widgets.shortcuts import written


class DataPage(QWidget):
    def __init__(self, workspace: Workspace, tools: Sequence[QWidget], messages: MessageBar) -> None:
        super().__init__()
        self._workspace = workspace
        self._built: dict[Tab, QWidget] = {}
        self.strip = DataStrip(workspace)
        self.tab_bar = named(QTabBar(drawBase=False, expanding=False), "Tabs")
        for number, tab in enumerate(Tab):
            self.tab_bar.addTab(TAB_TITLES[tab])
            self.tab_bar.setTabToolTip(number, written(f"Ctrl+{number + 1}"))
        self._stack = stack()
        layout = column(
            self.strip, row(self.tab_bar, STRETCH, *tools, gap=4), messages, (self._stack, 1), gap=6
        )
        layout.setContentsMargins(12, GAP, 12, 0)
        self.setLayout(layout)
        self.tab_bar.currentChanged.connect(lambda index: self.open(list(Tab)[index]))
        # Building the tab in a turn of its own halves the longest stall.
        QTimer.singleShot(0, self, lambda: self.open(list(Tab)[self.tab_bar.currentIndex()]))

    def open(self, tab: Tab) -> QWidget:
        """Turn to a tab, which is built on first use, and return it."""
        if tab not in self._built:
            self._built[tab] = resolve_name(TAB_CLASSES[tab])(self._workspace)
            self._stack.addWidget(self._built[tab])
        self._stack.setCurrentWidget(self._built[tab])
        self.tab_bar.setCurrentIndex(list(Tab).index(tab))
        return self._built[tab]
