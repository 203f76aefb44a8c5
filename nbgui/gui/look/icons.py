"""The line icons in resources/icons, which take the theme's colours whenever they are drawn."""

from functools import cache, lru_cache

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from nbgui.core.bundled import resource
from nbgui.gui.look import theme


@cache
def icon(name: str, colour: str = "muted") -> QIcon:
    """resources/icons/NAME.svg in a named colour of the theme. Each Kind of attribute is a name too."""
    return QIcon(_Tinted(resource(f"icons/{name}.svg").read_text(encoding="utf-8"), colour))


def application_icon() -> QIcon:
    return QIcon(str(resource("icons/nbgui.svg")))


class _Tinted(QIconEngine):
    def __init__(self, drawing: str, colour: str) -> None:
        super().__init__()
        self._drawing = drawing
        self._colour = colour

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        tint = theme.colour("faint" if mode == QIcon.Mode.Disabled else self._colour).name()
        return QPixmap(_rendered(self._drawing.replace("currentColor", tint), size.width(), size.height()))

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        side = min(rect.width(), rect.height())
        square = QRect(0, 0, side, side)
        square.moveCenter(rect.center())
        painter.drawPixmap(
            square, self.pixmap(square.size() * painter.device().devicePixelRatioF(), mode, state)
        )

    def clone(self) -> QIconEngine:
        return _Tinted(self._drawing, self._colour)


@lru_cache(256)
def _rendered(drawing: str, width: int, height: int) -> QPixmap:
    pixmap, side = QPixmap(width, height), min(width, height)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.encode()).render(painter, QRect(0, (height - side) // 2, side, side))
    return pixmap
