"""Arranging widgets on the 8 px grid."""

from typing import TypeVar

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from nbgui.gui.look.theme import GAP
from nbgui.gui.widgets.text import ElidedLabel

Box = TypeVar("Box", bound=QBoxLayout)
# A widget or a layout; either of them with a stretch factor; a gap in pixels; or STRETCH.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None

STRETCH = None


def row(*parts: Part, gap: int = GAP, margin: int = 0) -> QHBoxLayout:
    """For example row(title, STRETCH, button), or row((table, 1), 16, side)."""
    return _filled(QHBoxLayout(), parts, gap, margin)


def column(*parts: Part, gap: int = GAP, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, margin)


def holder(layout: QLayout) -> QWidget:
    """A bare widget around a layout, to hide as one or to put in a splitter."""
    made = QWidget()
    made.setLayout(layout)
    return made


def stack(*pages: QWidget) -> QStackedWidget:
    made = QStackedWidget()
    for page in pages:
        made.addWidget(page)
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    """A layout that scrolls up and down when the window is too short for it."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holder(layout))
    return area


def _filled(box: Box, parts: tuple[Part, ...], gap: int, margin: int) -> Box:
    box.setSpacing(gap)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        else:
            item, stretch = part if isinstance(part, tuple) else (part, 0)
            if isinstance(item, QLayout):
                box.addLayout(item, stretch)
            else:
                box.addWidget(item, stretch)
    return box


class Card(QFrame):
    """A rounded surface with its parts in a column, under a title with `header` widgets on the right.

    Without a title or header widgets there is no title line. `title` is a label and `body` a layout.
    """

    def __init__(self, title: str = "", *parts: Part, header: tuple[Part, ...] = ()) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.title = ElidedLabel(title, "heading")
        top = [row(self.title, STRETCH, *header)] if title or header else []
        self.body = column(*top, *parts)
        self.body.setContentsMargins(2 * GAP, 12, 2 * GAP, 12)
        self.setLayout(self.body)


class Splitter(QSplitter):
    """Panes that share the room in proportion to `shares`, until the user drags. That is kept by name."""

    def __init__(self, name: str, *panes: QWidget, shares: tuple[int, ...], vertical: bool = False) -> None:
        super().__init__(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
        self._setting = f"splitters/{name}"
        self.setHandleWidth(GAP)
        self.setChildrenCollapsible(False)
        for pane in panes:
            self.addWidget(pane)
        # Sizes far above any pane's minimum are scaled down in proportion.
        self.setSizes([20_000 * share // sum(shares) for share in shares])
        if isinstance(saved := QSettings().value(self._setting), QByteArray):
            self.restoreState(saved)
        self.splitterMoved.connect(self._remember)

    def _remember(self) -> None:
        QSettings().setValue(self._setting, self.saveState())
