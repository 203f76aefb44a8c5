"""Widgets that can leave the program as pictures: on the clipboard, or as PNG, SVG or PDF."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QEvent, QMarginsF, QPoint, QPointF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QImage,
    QKeyEvent,
    QKeySequence,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPaintEvent,
    QPdfWriter,
    QPen,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QMenu, QSizePolicy, QToolTip, QWidget

from nbgui.core.errors import UserError
from nbgui.core.io.atomic import replacing
from nbgui.gui.look import theme
from nbgui.gui.look.icons import icon
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import icon_button
from nbgui.gui.widgets.text import tooltip

_FORMATS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF document"}
_MARGIN = 16
# Pixels of a PNG to one on the screen.
_SHARPNESS = 3
# The side of the menu button. A picture keeps this much of a top corner clear.
CORNER = 20
_BY_TAB = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
_MOVING_THE_BUTTON = QEvent.Type.Enter, QEvent.Type.Leave, QEvent.Type.Resize


class Picture(QWidget):
    """Implement paint(), and the widget draws, copies and saves itself. Call update() after a change.

    Pictures that leave the program are on white, in the light theme, so paint() must ask the theme for
    its colours each time. The widget need not have been shown: resize it, and call svg() or image().
    """

    def __init__(self, name: str, least_size: tuple[int, int] = (0, 0)) -> None:
        """The name is what a screen reader says, and what a saved file is called."""
        super().__init__(accessibleName=name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._least_size = QSize(*least_size)
        self.hovered: Any = None  # The part under the pointer, if a click on it would do something.
        self.menu_on_the_left = False
        self.ring = _Ring(self)
        self.menu_button = icon_button("more", "Copy or save this picture", self._open_menu)
        self.menu_button.setParent(self)
        self.menu_button.setStyleSheet("QToolButton { padding: 0; }")
        self.menu_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The keyboard has its menu key.
        for part in (self.ring, self.menu_button):
            part.hide()
        theme.events.changed.connect(self.restyle)

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        raise NotImplementedError

    def numbers(self) -> Sequence[Column]:
        """What is drawn, as the columns of a table: full names, and numbers that are not rounded."""
        raise NotImplementedError

    def note(self) -> str:
        """Override it to say, under a saved picture, what only its surroundings say on the screen."""
        return ""

    def paper_height(self, width: int) -> int:
        """The height that suits a saved picture of this width."""
        return max(round(0.62 * width), self.minimumSizeHint().height())

    @property
    def exporting(self) -> bool:
        """Whether paint() draws for a file or the clipboard, which should show no hover or focus."""
        return theme.is_on_paper()

    def tip_at(self, point: QPointF) -> str:
        """Override it to give plain hover text for a point of the widget."""
        return ""

    def hover(self, part: object) -> None:
        if part != self.hovered:
            self.hovered = part
            self.setCursor(Qt.CursorShape.ArrowCursor if part is None else Qt.CursorShape.PointingHandCursor)
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.hover(None)

    def minimumSizeHint(self) -> QSize:
        return self._least_size

    def restyle(self) -> None:
        """The theme's colours or scale have changed."""
        self.updateGeometry()
        self.update()

    def fill_menu(self, menu: QMenu) -> None:
        """Override it to add to the context menu."""
        menu.addAction(icon("copy"), "Copy picture", self.copy)
        menu.addAction(icon("save"), "Save picture…", self.ask_and_save)

    def image(self) -> QImage:
        made = QImage(self._page() * _SHARPNESS, QImage.Format.Format_RGB32)
        made.setDevicePixelRatio(_SHARPNESS)
        self._print(made)
        made.setDevicePixelRatio(1)
        # So that it pastes at the size that it has on screen.
        dots_per_metre = round(_SHARPNESS * 96 / 0.0254)
        made.setDotsPerMeterX(dots_per_metre)
        made.setDotsPerMeterY(dots_per_metre)
        return made

    def svg(self) -> str:
        out, page = QBuffer(), self._page()
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The default version cannot clip.
        drawing.setOutputDevice(out)
        drawing.setResolution(self.logicalDpiY())
        drawing.setSize(page)
        drawing.setViewBox(QRect(0, 0, page.width(), page.height()))
        drawing.setTitle(" ".join(self.accessibleName().split()))
        drawing.setDescription("")
        self._print(drawing)
        # A reader without this system's font would otherwise get a serif one.
        return re.sub(r'font-family="([^"]*)"', r"""font-family="'\1', sans-serif" """, _bytes(out).decode())

    def copy(self) -> None:
        QApplication.clipboard().setImage(self.image())
        self._confirm("Copied the picture.")

    def save(self, path: Path) -> None:
        """Save in the format of the extension: .png, .svg or .pdf."""
        encode = {".png": self._png, ".svg": lambda: self.svg().encode(), ".pdf": self._pdf}
        content = encode[path.suffix.lower()]()
        with replacing(path) as scratch:
            scratch.write_bytes(content)

    def ask_and_save(self) -> None:
        if path := dialogs.ask_save_path(self, "Save picture", self.accessibleName(), _FORMATS):
            try:
                self.save(path)
            except UserError as error:
                dialogs.show_problem(self, str(error))
            else:
                self._confirm(f"Saved the picture as {path.name}.")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint(painter, QRectF(self.rect()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._open_menu(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (tip := self.tip_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tooltip(tip), self)
            return True
        if isinstance(event, QFocusEvent) and event.reason() != Qt.FocusReason.PopupFocusReason:
            self.ring.setVisible(event.gotFocus() and event.reason() in _BY_TAB)
        if isinstance(event, QFocusEvent) or event.type() in _MOVING_THE_BUTTON:
            self._place_controls()
        return super().event(event)

    def _place_controls(self) -> None:
        self.ring.setGeometry(self.rect())
        left = 1 if self.menu_on_the_left else self.width() - CORNER - 1
        self.menu_button.setGeometry(left, 1, CORNER, CORNER)
        self.menu_button.setVisible(self.underMouse() or not self.ring.isHidden())
        for part in (self.ring, self.menu_button):
            part.raise_()

    def _open_menu(self, at: QPoint | None = None) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu)
        menu.popup(at or self.mapToGlobal(self.menu_button.geometry().bottomLeft()))

    def _confirm(self, text: str) -> None:
        if workspace := self.window().findChild(Workspace):
            workspace.notice.emit(text)

    def _page(self) -> QSize:
        return self.size() + QSize(2 * _MARGIN, 2 * _MARGIN)

    def _png(self) -> bytes:
        out = QBuffer()
        self.image().save(out, "PNG", 80)  # type: ignore[call-overload]
        return _bytes(out)

    def _pdf(self) -> bytes:
        out = QBuffer()
        out.open(QBuffer.OpenModeFlag.WriteOnly)
        document = QPdfWriter(out)
        document.setTitle(self.accessibleName())
        document.setResolution(self.logicalDpiY())
        inches = QSizeF(self._page()) / self.logicalDpiY()
        document.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        document.setPageMargins(QMarginsF())
        self._print(document)
        return _bytes(out)

    def _print(self, device: QPaintDevice) -> None:
        with theme.on_paper(), QPainter(device) as painter:
            painter.fillRect(0, 0, self._page().width(), self._page().height(), theme.colour("surface"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font())
            painter.translate(_MARGIN, _MARGIN)
            self.paint(painter, QRectF(self.rect()))


class _Ring(QWidget):
    """Marks the keyboard's focus. As a widget it lies over any picture, and stays out of exports."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("accent"), 1))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)


def _bytes(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())
