"""Keeping every window on its screen, and all that it holds within reach."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QDialog, QScrollArea, QWidget

from nbgui.gui.widgets.layout import column, holder, least_size

# For a title bar and a border, whose sizes some systems tell only late.
_FRAME = QSize(8, 36)


class Overflow(QScrollArea):
    """Its content fills it, and scrolls only where even the content's least size does not fit."""

    def __init__(self, content: QWidget, least: Callable[[QWidget], QSize] = least_size) -> None:
        super().__init__()
        self._content, self._least = content, least
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # With widgetResizable, a wrapped label would make it scroll to give the content its preferred height.
        self.setWidget(content)
        content.setAutoFillBackground(False)
        QApplication.instance().focusChanged.connect(self._reveal)  # type: ignore[union-attr]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit()
        return super().viewportEvent(event)

    def _fit(self) -> None:
        least, room = self._least(self._content), self.maximumViewportSize()
        bar = self.verticalScrollBar().sizeHint().width()
        across, down = least.width() > room.width(), least.height() > room.height()
        across |= down and least.width() > room.width() - bar
        down |= across and least.height() > room.height() - bar
        self._content.resize(least.expandedTo(room - QSize(bar * down, bar * across)))

    def _reveal(self, old: QObject | None, new: QWidget | None) -> None:
        if new is not None and self._content.isAncestorOf(new) and new.visibleRegion().isEmpty():
            self.ensureWidgetVisible(new)


def room_on_screen(window: QWidget) -> QSize:
    return window.screen().availableSize() - _FRAME


def keep_on_screen(window: QWidget) -> None:
    """From now on it shrinks as far as need be. If its content cannot shrink so far, that scrolls."""
    (window.findChild(_Keeper, options=Qt.FindChildOption.FindDirectChildrenOnly) or _Keeper(window)).fit()


def _least_with_text(widget: QWidget) -> QSize:
    """With room for every line of its wrapped labels, at the width that it has."""
    least, layout = widget.minimumSizeHint().boundedTo(widget.maximumSize()), widget.layout()
    return least.expandedTo(QSize(0, layout.minimumHeightForWidth(widget.width()) if layout else 0))


class _Keeper(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            QTimer.singleShot(0, self, self.fit)
        return False

    def fit(self) -> None:
        window, room = self._window, room_on_screen(self._window)
        # Qt opens a dialog at two thirds of the screen at most, even if its text then overlaps.
        least = _least_with_text(window) if isinstance(window, QDialog) else window.minimumSizeHint()
        size = window.size().expandedTo(least).boundedTo(room)
        if least.boundedTo(room) != least and (layout := window.layout()):
            focused, content = window.focusWidget(), Overflow(holder(layout), _least_with_text)
            window.setLayout(column(content))
            content.show()
            if focused:
                focused.setFocus()
        if size != window.size() and not window.isMaximized():
            window.setMinimumSize(window.minimumSize().boundedTo(room))
            window.resize(size)
            corner, spare = window.screen().availableGeometry().topLeft(), room - size
            at = window.pos() - corner
            window.move(
                corner + QPoint(min(max(at.x(), 0), spare.width()), min(max(at.y(), 0), spare.height()))
            )
