"""Arranging widgets on the 8 px grid."""

from typing import TypeVar

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from nbgui.gui.look import theme
from nbgui.gui.look.icons import icon
from nbgui.gui.look.theme import GAP
from nbgui.gui.widgets.text import ElidedLabel

Box = TypeVar("Box", bound=QBoxLayout)
# A widget or a layout; either of them with a stretch factor; a gap in pixels; or STRETCH.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None

STRETCH = None

_ARROW_WIDTH = 14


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


def keep_room(widget: QWidget) -> None:
    """Also while it is hidden, so that nothing jumps when it appears."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)


class Stack(QStackedWidget):
    """It needs the room of the page in sight. Qt's own needs that of its largest page."""

    def __init__(self) -> None:
        super().__init__()
        self.currentChanged.connect(self.updateGeometry)

    def minimumSizeHint(self) -> QSize:
        return least_size(page) if (page := self.currentWidget()) else QSize(0, 0)


def is_low(widget: QWidget) -> bool:
    """Whether its window is so low for its text, as when zoomed in, that only the main things have room."""
    return widget.window().height() < theme.scaled(580)


def least_size(widget: QWidget) -> QSize:
    limit, hint = widget.minimumSize(), widget.minimumSizeHint().expandedTo(QSize(0, 0))
    return QSize(limit.width() or hint.width(), limit.height() or hint.height())


def stack(*pages: QWidget) -> Stack:
    made = Stack()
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
    """Panes that share the room in proportion to `shares`, until the user drags. That is kept by name.

    Of two panes side by side, the one with the smaller share folds away when both do not fit. An arrow
    between them brings it back, and folds it at the user's wish while the window is zoomed in.
    """

    def __init__(self, name: str, *panes: QWidget, shares: tuple[int, ...], vertical: bool = False) -> None:
        super().__init__(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
        self._setting = f"splitters/{name}"
        self._panes, self._side = panes, shares.index(min(shares))
        self._folds = len(panes) == 2 and not vertical
        self._wish: bool | None = None  # whether the user wants it folded
        self.folded = False
        for pane in panes:
            self.addWidget(pane)
        # Sizes far above any pane's minimum are scaled down in proportion.
        self._shares = [20_000 * share // sum(shares) for share in shares]
        self._share_out()
        self.splitterMoved.connect(self._remember)
        if self._folds:
            self.arrow = QToolButton()
            self.arrow.setObjectName("fold")
            self.arrow.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.arrow.setCursor(Qt.CursorShape.PointingHandCursor)
            self.arrow.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self.arrow.clicked.connect(self._toggle)
            self.handle(1).setLayout(column(STRETCH, self.arrow, STRETCH))
            self.arrow.hide()
            theme.events.changed.connect(self._follow_zoom)

    def minimumSizeHint(self) -> QSize:
        if not self._folds:
            return super().minimumSizeHint()
        side, main = self._least_sizes()
        side = side if self._wish is False else QSize(0, 0 if self.folded else side.height())
        return QSize(side.width() + main.width() + self.handleWidth(), max(side.height(), main.height()))

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show) and self._folds:
            self._fold_as_needed()
        return handled

    def _least_sizes(self) -> tuple[QSize, QSize]:
        panes = self._panes[self._side], self._panes[1 - self._side]
        side, main = (QSize(0, 0) if pane.isHidden() else least_size(pane) for pane in panes)
        return side, main

    def _fold_as_needed(self) -> None:
        if not self.isVisible():
            return
        (side, main), wide = self._least_sizes(), round(theme.scaled(_ARROW_WIDTH))
        zoomed = theme.zoom() > 1 and theme.scaled(1) == theme.zoom()  # The slides have a size of their own.
        cramped = side.width() + main.width() + (wide if zoomed else GAP) > self.width()
        if self._wish is False and not cramped:
            self._wish = None  # Only a panel that was opened without room insists on it.
        fold = main.width() > 0 and (cramped if self._wish is None else self._wish)
        if fold != self.folded:
            self._fold(fold)
        offered = zoomed or fold or self._wish is not None
        self.setHandleWidth(wide if offered else GAP)
        self.arrow.setVisible(offered)
        self.arrow.setIcon(icon("chevron_right" if fold == (self._side == 0) else "chevron_left"))
        self.arrow.setAccessibleName(name := "Show the side panel" if fold else "Fold the side panel away")
        self.arrow.setToolTip(name)

    def _share_out(self) -> None:
        self.setSizes(self._shares)
        if isinstance(saved := QSettings().value(self._setting), QByteArray):
            self.restoreState(saved)
        self.setHandleWidth(GAP)
        self.setChildrenCollapsible(False)

    def _fold(self, fold: bool) -> None:
        self.folded = fold
        self.setCollapsible(self._side, fold)
        if fold:
            self.setSizes([0 if at == self._side else 20_000 for at in range(2)])
        else:
            self._share_out()
        self._panes[self._side].setEnabled(not fold)  # So that Tab passes it by.
        self.updateGeometry()

    def _toggle(self) -> None:
        self._wish = not self.folded
        self._fold_as_needed()

    def _follow_zoom(self) -> None:
        self._wish = None
        self._fold_as_needed()

    def _remember(self) -> None:
        if self.sizes()[self._side]:
            QSettings().setValue(self._setting, self.saveState())
            if self.folded:  # It was dragged open.
                self._toggle()
