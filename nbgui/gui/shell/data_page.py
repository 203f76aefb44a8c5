"""The page that shows while data is open: the strip and the three tabs."""

from collections.abc import Sequence
from importlib import import_module

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from nbgui.gui.shell.strip import Strip
from nbgui.gui.theme import GAP
from nbgui.gui.widgets.layout import STRETCH, column, row
from nbgui.gui.widgets.messages import MessageBar
from nbgui.gui.workspace import Workspace

TABS = ("Preprocess", "Classify", "Visualize")


class DataPage(QWidget):
    def __init__(self, workspace: Workspace, tools: Sequence[QWidget], messages: MessageBar) -> None:
        super().__init__()
        self._workspace = workspace
        self._built: dict[str, QWidget] = {}
        self.strip = Strip(workspace)
        self.tab_bar = QTabBar(drawBase=False, expanding=False)
        self.tab_bar.setAccessibleName("Tabs")
        for number, title in enumerate(TABS):
            self.tab_bar.addTab(title)
            self.tab_bar.setTabToolTip(number, f"Ctrl+{number + 1}")
        self._stack = QStackedWidget()
        layout = column(
            self.strip, row(self.tab_bar, STRETCH, *tools, gap=4), messages, (self._stack, 1), gap=6
        )
        layout.setContentsMargins(12, GAP, 12, 0)
        self.setLayout(layout)
        self.tab_bar.currentChanged.connect(lambda index: self.open(TABS[index]))
        # Building the tab in a turn of its own halves the longest stall.
        QTimer.singleShot(0, self, lambda: self.open(TABS[self.tab_bar.currentIndex()]))

    def open(self, title: str) -> QWidget:
        """Turn to a tab, which is built on first use, and return it."""
        if title not in self._built:
            module = import_module(f"nbgui.gui.tabs.{title.lower()}.tab")
            self._built[title] = getattr(module, f"{title}Tab")(self._workspace)
            self._stack.addWidget(self._built[title])
        self._stack.setCurrentWidget(self._built[title])
        self.tab_bar.setCurrentIndex(TABS.index(title))
        return self._built[title]
