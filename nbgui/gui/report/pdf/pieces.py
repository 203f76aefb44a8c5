"""Pieces of a page: things of a known height that can draw themselves. Lengths are the HTML page's pixels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPainter, QTextLayout, QTextOption
from PySide6.QtSvg import QSvgRenderer

from nbgui.core.reports.page.blocks import Svg
from nbgui.core.reports.page.canvas import INK
from nbgui.gui.widgets.shapes import draw_box

Draw = Callable[[QPainter], object]
_TALLEST = 760  # A picture leaves room on its page for a heading and a caption.


@dataclass(frozen=True)
class Piece:
    """Never split between pages. It draws from its own top left corner."""

    height: float
    draw: Draw
    gap: float = 0  # above it, unless it starts a page
    leads: bool = False  # whether it must share a page with the next piece


@dataclass(frozen=True)
class Style:
    size: int = 15
    colour: str = INK
    bold: bool = False
    fixed: bool = False
    leading: float = 1.5


def font(style: Style) -> QFont:
    kind = QFontDatabase.SystemFont
    made = QFontDatabase.systemFont(kind.FixedFont) if style.fixed else QFont(family())
    made.setPixelSize(style.size)
    made.setBold(style.bold)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # A ligature would be copied and searched as one odd letter.
    made.setFeature(QFont.Tag("liga"), 0)
    return made


def family() -> str:
    known = ("Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans")
    return next(filter(QFontDatabase.hasFamily, known), QFont().family())


def paragraph(text: str, style: Style, width: float, right: bool = False) -> Piece:
    return stacked(lines_of(text, style, width, right))


def lines_of(text: str, style: Style, width: float, right: bool = False) -> list[Piece]:
    layout = QTextLayout(text, font(style))
    option = QTextOption(Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    option.setUseDesignMetrics(True)
    layout.setTextOption(option)
    step = style.size * style.leading
    made: list[Piece] = []

    def draw(place: int, painter: QPainter) -> None:
        painter.setPen(QColor(style.colour))
        layout.lineAt(place).draw(painter, QPointF())

    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, step / 2 + 0.36 * style.size - line.ascent()))
        made.append(Piece(step if text else 0, partial(draw, len(made))))
    layout.endLayout()
    return made


def drawing(picture: Svg) -> Piece:
    scale = min(1, _TALLEST / picture.height)

    def draw(painter: QPainter) -> None:
        svg = picture.svg.replace("<svg ", f'<svg font-family="{family()}" ', 1)
        place = QRectF(0, 0, scale * picture.width, scale * picture.height)
        QSvgRenderer(QByteArray(svg.encode())).render(painter, place)

    return Piece(scale * picture.height, draw)


def box(width: float, height: float, colour: str, radius: float = 0) -> Piece:
    def draw(painter: QPainter) -> None:
        draw_box(painter, QRectF(0, 0, width, height), QColor(colour), radius)

    return Piece(height, draw)


def placed(parts: Sequence[tuple[float, float, Piece]]) -> Piece:
    """Pieces at their x and y, as one."""

    def draw(painter: QPainter) -> None:
        for x, y, piece in parts:
            painter.save()
            painter.translate(x, y)
            piece.draw(painter)
            painter.restore()

    return Piece(max(y + piece.height for _, y, piece in parts), draw)


def stacked(pieces: Sequence[Piece]) -> Piece:
    """One under the other, as one. The first one's gap becomes that of the whole."""
    parts, y = [], -pieces[0].gap
    for piece in pieces:
        parts.append((0.0, y + piece.gap, piece))
        y += piece.gap + piece.height
    return spaced(placed(parts), pieces[0].gap)


def spaced(piece: Piece, gap: float, leads: bool = False) -> Piece:
    return replace(piece, gap=gap, leads=leads)
