"""Getting around: the tabs, and the keys that the window's menus really have."""

import tomllib

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QGridLayout, QMainWindow, QMenu, QScrollArea

from nbgui.core.bundled import resource
from nbgui.gui.look.theme import GAP
from nbgui.gui.tabs import TAB_TITLES
from nbgui.gui.widgets.layout import STRETCH, Card, column, holder, row
from nbgui.gui.widgets.text import ElidedLabel, label

_OPENING = (
    "Open a table or a sample, and choose at the top which column to predict. The three tabs then share that "
    "data. Rest the pointer on any term to have it explained, and right-click a picture to copy or save it."
)
_KEY_COLUMNS = 3


class AroundPage(QScrollArea):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Getting around")
        self._window = window

    def showEvent(self, event: QShowEvent) -> None:
        purposes = tomllib.loads(resource("guide/tabs.toml").read_text(encoding="utf-8"))
        tabs = row(
            *((Card(title, label(purposes[tab], wrap=True), STRETCH), 1) for tab, title in TAB_TITLES.items())
        )
        keys = Card("Keys", _key_grid(menu_keys(self._window)))
        self.setWidget(holder(column(label(_OPENING, wrap=True), GAP // 2, tabs, keys, STRETCH)))


def menu_keys(window: QMainWindow) -> list[tuple[str, str]]:
    """Each key as this platform writes it, and what it does, in the order of the menus."""
    menus = window.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return [
        (action.shortcut().toString(QKeySequence.SequenceFormat.NativeText), action.iconText().rstrip("…"))
        for menu in menus
        for action in menu.actions()
        if not action.shortcut().isEmpty()
    ]


def _key_grid(keys: list[tuple[str, str]]) -> QGridLayout:
    grid, down = QGridLayout(), -(-len(keys) // _KEY_COLUMNS)
    grid.setHorizontalSpacing(12)
    grid.setVerticalSpacing(12)
    for place, (key, does) in enumerate(keys):
        across, line = divmod(place, down)
        grid.addWidget(label(key, "strong"), line, 2 * across)
        grid.addWidget(ElidedLabel(does), line, 2 * across + 1)
        grid.setColumnStretch(2 * across + 1, 1)
    return grid
