"""A plot's legend and its hover read-out, which are both lists of coloured keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from nbgui.gui.look import theme
from nbgui.gui.plots.marks import Colour, Mark, Points, Shape
from nbgui.gui.widgets.text import RIGHT, draw_text, line_height, text_width

# How much is left of the other classes while one is singled out.
FADED = 0.15

_LEGEND_LINES, _PAPER_LINES = 3, 30
_READ_OUT_LINES = 10


@dataclass(frozen=True)
class Key:
    """A line of a legend or a read-out. Only a read-out shows the value."""

    text: str
    colour: Colour | None = None
    value: str = ""
    shape: Shape | Literal["line", "dashed"] = "dot"
    width: float = 1.7  # of a line


def class_keys(labels: Sequence[str]) -> list[Key]:
    return [Key(label, index) for index, label in enumerate(labels)]


def is_faded(colour: Colour | None, single: int | None) -> bool:
    return single is not None and colour is not None and not isinstance(colour, str) and colour != single


def _indent(key: Key) -> float:
    return 0 if key.colour is None else theme.scaled(24 if key.shape in ("line", "dashed") else 14)


def _draw_key(painter: QPainter, box: QRectF, key: Key, among: Sequence[str]) -> None:
    x, y = box.left(), box.center().y()
    if key.colour is not None:
        if key.shape == "line" or key.shape == "dashed":
            painter.setPen(Mark(colour=key.colour).pen(key.width, key.shape == "dashed"))
            painter.drawLine(QLineF(x, y, x + theme.scaled(19), y))
        else:
            symbol = Points(0, 0, colour=key.colour, size=8, shape=key.shape)
            symbol.paint_at(painter, np.array([x + theme.scaled(5)]), np.array([y]))
    draw_text(painter, box.adjusted(_indent(key), 0, 0, 0), key.text, role="small", among=among)


class Legend(pg.GraphicsWidget):  # type: ignore[misc]
    """Keys in lines above the data. Those that do not fit in a few lines are counted, except on paper."""

    def __init__(self) -> None:
        super().__init__()
        self.single: int | None = None
        self._placed: list[tuple[QRectF, Key]] = []
        self._texts: list[str] = []

    def arrange(self, keys: Sequence[Key], width: float, room: float) -> float:
        """Place the keys in about this much height, and return the height that they take."""
        height, gap = line_height("small") + (0 if theme.is_on_paper() else 4), theme.scaled(14)
        self._placed, self._texts = [], [key.text for key in keys]
        left, line = 0.0, 0
        lines, longest = min(max(int(room / height), 1), _LEGEND_LINES), theme.scaled(220)
        if theme.is_on_paper():
            lines, longest = _PAPER_LINES, width - 24
        for done, key in enumerate(keys):
            needed = _indent(key) + min(text_width(key.text, "small"), longest)
            if left and left + needed > width and line < lines - 1:
                left, line = 0.0, line + 1
            reserve = theme.scaled(100) if done < len(keys) - 1 else 0
            if left and line == lines - 1 and left + needed + reserve > width:
                rest = Key(f"and {len(keys) - done:,} more")
                self._placed.append((QRectF(left, line * height, width - left, height), rest))
                break
            self._placed.append((QRectF(left, line * height, needed, height), key))
            left += needed + gap
        self.update()
        return (line + 1) * height + 6 if keys else 0

    def class_at(self, scene_point: QPointF) -> int | None:
        point = scene_point - self.pos()
        colour = next((key.colour for box, key in self._placed if box.contains(point)), None)
        return None if isinstance(colour, str) else colour

    def paint(self, painter: QPainter, *unused: object) -> None:
        for box, key in self._placed:
            painter.setOpacity(0.4 if is_faded(key.colour, self.single) else 1)
            _draw_key(painter, box, key, self._texts)


def draw_read_out(painter: QPainter, room: QRectF, point: QPointF, keys: Sequence[Key]) -> None:
    """A small card beside the point."""
    if len(keys) > _READ_OUT_LINES:
        keys = [*keys[: _READ_OUT_LINES - 1], Key(f"and {len(keys) - _READ_OUT_LINES + 1:,} more")]
    line, pad = line_height("small") + 2, 8
    names = max(_indent(key) + min(text_width(key.text, "small"), theme.scaled(260)) for key in keys)
    values = max(text_width(key.value, "small") + 16 if key.value else 0 for key in keys)
    card = QRectF(0, 0, names + values + 2 * pad, line * len(keys) + 2 * pad - 4)
    fits_right = point.x() + 16 + card.width() < room.right()
    card.moveLeft(point.x() + 16 if fits_right else max(room.left(), point.x() - 16 - card.width()))
    card.moveTop(max(room.top(), min(point.y() + 12, room.bottom() - card.height() - 1)))
    painter.setPen(theme.colour("outline"))
    painter.setBrush(theme.colour("control", 0.96))
    painter.drawRoundedRect(QRectF(card.toRect()).translated(0.5, 0.5), 6, 6)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for index, key in enumerate(keys):
        box = QRectF(card.left() + pad, card.top() + pad - 2 + index * line, names + values, line)
        _draw_key(painter, box.adjusted(0, 0, -values, 0), key, [other.text for other in keys])
        draw_text(painter, box, key.value, "text", "small", RIGHT)
