"""What a plot can draw. A mark is a plain value in the data's units, so a new frame is a new list.

A colour is a class's index or a name in the theme. Marks are turned into pixels before Qt sees them,
which keeps lines true at any zoom and magnitude, and in SVG and PDF. Points that are NaN are left out.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from nbgui.core.arrays import Floats, run_starts
from nbgui.gui.look import theme
from nbgui.gui.plots.axes import PlotArea
from nbgui.gui.widgets.text import CENTRE, draw_text, line_height, text_width

Colour = str | int
Shape = Literal["dot", "ring", "cross"]

_NOTHING = np.empty(0)


@dataclass(frozen=True, eq=False)
class Mark:
    _: KW_ONLY
    colour: Colour = "accent"
    opacity: float = 1.0
    # For a handle or a cursor, which would mean nothing in a saved picture.
    screen_only: bool = False

    def extent(self) -> tuple[ArrayLike, ArrayLike]:
        """The x values and the y values that the axes should take in."""
        return _NOTHING, _NOTHING

    def paint(self, painter: QPainter, frame: PlotArea) -> None:
        raise NotImplementedError

    def pen(self, width: float, dashed: bool = False) -> QPen:
        made = QPen(theme.colour(self.colour), theme.scaled(width), c=Qt.PenCapStyle.FlatCap)
        if dashed:
            made.setDashPattern([4, 3])
        return made


@dataclass(frozen=True, eq=False)
class Curve(Mark):
    """A line through the points. `fill` is the opacity of the area between it and `base`."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    width: float = 2.0
    dashed: bool = False
    fill: float = 0.0
    base: ArrayLike = 0.0

    def extent(self) -> tuple[ArrayLike, ArrayLike]:
        return self.x, np.append(self.y, self.base) if self.fill else self.y

    def paint(self, painter: QPainter, frame: PlotArea) -> None:
        x, y, base = _known(frame.x(self.x), frame.y(self.y), frame.y(self.base))
        if len(x) < 2:
            return
        top = _thinned(x, y, frame.rect.width())
        if self.fill:
            under = _thinned(x, base, frame.rect.width()) if np.ndim(self.base) else (x[[0, -1]], base[:2])
            area = pg.arrayToQPath(*(np.append(a, b[::-1]) for a, b in zip(top, under, strict=True)))
            painter.fillPath(area, theme.colour(self.colour, self.fill))
        if self.width:
            pen = self.pen(self.width, self.dashed)
            # Qt takes hundreds of times as long over a wide jagged line as over a hairline.
            if np.abs(np.diff(top[1].clip(0, frame.rect.height()))).sum() > 30 * frame.rect.height():
                pen.setWidth(0)
            painter.strokePath(pg.arrayToQPath(*top), pen)


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Rectangles, upright or lying. A single number stands for all of them."""

    left: ArrayLike
    right: ArrayLike
    top: ArrayLike
    bottom: ArrayLike = 0.0

    def extent(self) -> tuple[ArrayLike, ArrayLike]:
        return np.append(self.left, self.right), np.append(self.top, self.bottom)

    def paint(self, painter: QPainter, frame: PlotArea) -> None:
        edges = frame.x(self.left), frame.x(self.right), frame.y(self.top), frame.y(self.bottom)
        left, right, top, bottom = _known(*edges)
        gap = np.where(np.abs(right - left) > 5, 0.5, 0)
        left, right = np.minimum(left, right).round() + 2 * gap, np.maximum(left, right).round()
        boxes = np.column_stack([left, np.minimum(top, bottom), (right - left).clip(1), np.abs(bottom - top)])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(self.colour))
        painter.drawRects([QRectF(*box) for box in boxes[boxes[:, 3] > 0].tolist()])


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    """Separate straight lines, such as intervals. A single number stands for all of them."""

    x1: ArrayLike
    y1: ArrayLike
    x2: ArrayLike
    y2: ArrayLike
    _: KW_ONLY
    width: float = 1.5

    def extent(self) -> tuple[ArrayLike, ArrayLike]:
        return np.append(self.x1, self.x2), np.append(self.y1, self.y2)

    def paint(self, painter: QPainter, frame: PlotArea) -> None:
        painter.setPen(self.pen(self.width))
        _draw_lines(painter, frame.x(self.x1), frame.y(self.y1), frame.x(self.x2), frame.y(self.y2))


@dataclass(frozen=True, eq=False)
class Rug(Mark):
    """A tick for each value along the foot of the plot. Rugs in different lanes lie above each other."""

    x: ArrayLike
    lane: int = 0

    def extent(self) -> tuple[ArrayLike, ArrayLike]:
        return self.x, _NOTHING

    def paint(self, painter: QPainter, frame: PlotArea) -> None:
        x, length = frame.x(self.x), theme.scaled(8)
        foot = frame.rect.bottom() - self.lane * length
        painter.setPen(self.pen(1.5))
        _draw_lines(painter, x, foot, x, foot - length)


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """One series of a scatter plot. Sample it down to some thousands of points first."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    size: float = 7.0
    shape: Shape = "dot"

    def extent(self) -> tuple[ArrayLike, ArrayLike]:
        return self.x, self.y

    def paint(self, painter: QPainter, frame: PlotArea) -> None:
        self.paint_at(painter, *_known(frame.x(self.x), frame.y(self.y)))

    def paint_at(self, painter: QPainter, x: Floats, y: Floats) -> None:
        radius = theme.scaled(self.size) / 2
        painter.setPen(Qt.PenStyle.NoPen if self.shape == "dot" else self.pen(1.5))
        painter.setBrush(theme.colour(self.colour) if self.shape == "dot" else Qt.BrushStyle.NoBrush)
        if self.shape == "cross":
            for slant in (radius, -radius):
                _draw_lines(painter, x - radius, y - slant, x + radius, y + slant)
        else:
            for centre in map(QPointF, x.tolist(), y.tolist()):
                painter.drawEllipse(centre, radius, radius)


@dataclass(frozen=True, eq=False)
class Regions(Mark):
    """An image in the classes' colours. classes[row, column] starts at the bottom left; -1 is blank.

    `strength`, from 0 to 1, is the opacity of all the cells or of each.
    """

    classes: NDArray[np.integer]
    x_span: tuple[float, float]
    y_span: tuple[float, float]
    strength: ArrayLike = 0.2

    def extent(self) -> tuple[ArrayLike, ArrayLike]:
        return self.x_span, self.y_span

    def paint(self, painter: QPainter, frame: PlotArea) -> None:
        colours = [theme.colour(index).rgb() & 0xFFFFFF for index in range(self.classes.max(initial=0) + 1)]
        alpha = (255 * np.where(self.classes < 0, 0, self.strength)).astype(np.uint32)
        pixels = np.ascontiguousarray((np.array(colours, dtype=np.uint32)[self.classes] | alpha << 24)[::-1])
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32).copy()
        (left, right), (bottom, top) = frame.x(self.x_span), frame.y(self.y_span)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(QRectF(left, top, right - left, bottom - top), image)


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line right across the plot. A vertical one may be draggable; see Plot.rule_dropped."""

    at: float
    _: KW_ONLY
    colour: Colour = "muted"
    vertical: bool = True
    dashed: bool = True
    draggable: bool = False
    label: str = ""

    def paint(self, painter: QPainter, frame: PlotArea) -> None:
        box = frame.rect
        if self.vertical:
            x = float(frame.x(self.at))
            line = QLineF(x, box.top(), x, box.bottom())
        else:
            y = float(frame.y(self.at))
            line = QLineF(box.right(), y, box.left(), y)
        if not box.adjusted(-1, -1, 1, 1).contains(line.p1()):
            return
        painter.setPen(self.pen(1.5 if self.draggable else 1, self.dashed))
        painter.drawLine(line)
        if self.draggable and not theme.is_on_paper():
            painter.setPen(QPen(theme.colour(self.colour), theme.scaled(8), c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(line.pointAt(5 / line.length()), line.pointAt(15 / line.length()))
        _draw_label(painter, frame, line.p1() + QPointF(8, 0), self.label, self.colour, (0, 0))


@dataclass(frozen=True, eq=False)
class Text(Mark):
    """Words at a point. The anchor is the spot of the text that lies there, from (0, 0) at its top left.

    Text that would cover earlier text, or a rule's label, is left out.
    """

    x: float
    y: float
    text: str
    _: KW_ONLY
    colour: Colour = "text"
    anchor: tuple[float, float] = (0.5, 1.0)

    def paint(self, painter: QPainter, frame: PlotArea) -> None:
        point = QPointF(float(frame.x(self.x)), float(frame.y(self.y)))
        if frame.rect.adjusted(-1, -1, 1, 1).contains(point):
            _draw_label(painter, frame, point, self.text, self.colour, self.anchor)


def _draw_label(
    painter: QPainter, frame: PlotArea, point: QPointF, text: str, colour: Colour, anchor: tuple[float, float]
) -> None:
    if not text:
        return
    room = frame.rect
    width, height = min(text_width(text, "small") + 6, room.width() / 2), line_height("small") + 2
    left = min(max(point.x() - anchor[0] * width, room.left()), room.right() - width)
    top = min(max(point.y() - anchor[1] * height, room.top()), room.bottom() - height)
    box = QRectF(left, top, width, height)
    if not any(box.intersects(other) for other in frame.taken):
        frame.taken.append(box)
        draw_text(painter, box, text, colour, "small", CENTRE)


def _known(*coordinates: ArrayLike) -> Floats:
    """One row for each coordinate, without the points that have a NaN."""
    table = np.array(np.broadcast_arrays(*map(np.atleast_1d, coordinates)), dtype=float)
    return table.compress(~np.isnan(table).any(axis=0), axis=1)


def _draw_lines(painter: QPainter, *ends: ArrayLike) -> None:
    painter.drawLines([QLineF(*line) for line in _known(*ends).T.tolist()])


def _thinned(x: Floats, y: Floats, width: float) -> tuple[Floats, Floats]:
    """The same line to the eye, with the first, lowest, highest and last point in each column of pixels."""
    if len(x) <= 4 * width:
        return x, y
    firsts = np.flatnonzero(run_starts(np.floor(x).clip(-1, width + 1)))
    lasts = np.append(firsts[1:], len(x)) - 1
    low, high = np.minimum.reduceat(y, firsts), np.maximum.reduceat(y, firsts)
    rising = y[lasts] >= y[firsts]
    heights = [y[firsts], np.where(rising, low, high), np.where(rising, high, low), y[lasts]]
    return x[np.column_stack([firsts, firsts, lasts, lasts])].ravel(), np.column_stack(heights).ravel()
