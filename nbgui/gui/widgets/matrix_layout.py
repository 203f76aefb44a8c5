"""Where the parts of a confusion matrix go."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Self

from PySide6.QtCore import QPointF, QRectF

from nbgui.gui.look import theme
from nbgui.gui.widgets.text import line_height, text_width

# Past this many classes a cell has no room for a number, and the matrix is drawn as an image.
MOST_LABELLED = 60
# Before a class's name: its coloured dot.
CHIP = 16


class Heads(Enum):
    """What stands over the columns."""

    NAMES = auto()
    SLANTED = auto()
    NUMBERS = auto()  # which the lines then have too, where slanted names would take the cells' room


@dataclass(frozen=True)
class MatrixLayout:
    count: int
    cells: QRectF
    names: float  # the width of the names on the left
    heads: float  # the height of the names above
    totals: float  # the width of the totals on the right
    heading: Heads = Heads.NAMES

    @classmethod
    def of(cls, labels: Sequence[str], spoken: Sequence[str], total: str, room: QRectF) -> Self:
        """The `labels` stand over the columns, and their `spoken` forms before the lines."""
        count, line = len(labels), line_height() + 4
        if count > MOST_LABELLED:
            side = max(min(room.width(), room.height()) - line, 1)
            return cls(count, QRectF(room.center().x() - (side - line) / 2, line, side, side), 0, 0, 0)
        role = name_role(count)
        widest, beside = (max(text_width(name, role) for name in each) for each in (labels, spoken))
        word = text_width("Total", "small") + 12  # It stands below the names, and above the totals.
        most = room.width() * (0.4 if theme.is_on_paper() else 0.3 if count < 8 else 0.25)
        names = min(max(beside + theme.scaled(CHIP) + 8, word), most)
        totals = max(text_width(total, "small") + 12, word)
        across = room.width() - line - totals
        heading, heads = Heads.NAMES, float(line)
        if (across - names) / count < min(widest + 2, theme.scaled(72)):
            slant = min(widest, theme.scaled(110)) * math.sqrt(0.5) + line
            if room.height() - 2 * line - slant >= count * (line + 2):
                heading, heads = Heads.SLANTED, slant
            else:
                heading, names = Heads.NUMBERS, min(names + number_width(count), most)
        width = min((across - names) / count, max(theme.scaled(170), room.height() / 2.5))
        height = max(min((room.height() - 2 * line - heads) / count, max(width * 0.8, line)), 1)
        spare = room.width() - line - names - totals - width * count, room.height() - 2 * line - heads
        corner = QPointF(spare[0] / 2 + line + names, (spare[1] - height * count) / 2 + line + heads)
        cells = QRectF(corner.x(), corner.y(), max(width, 1) * count, height * count)
        return cls(count, cells, names, heads, totals, heading)

    def cell(self, actual: int, predicted: int) -> QRectF:
        width, height = self.cells.width() / self.count, self.cells.height() / self.count
        return QRectF(
            self.cells.left() + predicted * width, self.cells.top() + actual * height, width, height
        )

    def cell_at(self, point: QPointF) -> tuple[int, int] | None:
        """(actual, predicted)"""
        down = math.floor((point.y() - self.cells.top()) / self.cells.height() * self.count)
        across = math.floor((point.x() - self.cells.left()) / self.cells.width() * self.count)
        return (down, across) if 0 <= min(down, across) <= max(down, across) < self.count else None


def name_role(count: int) -> str:
    return "body" if count < 6 else "small"


def number_width(count: int) -> int:
    return text_width(str(count), "small") + 6


def height_needed(count: int) -> int:
    """For every cell to hold a number in small type."""
    if count > MOST_LABELLED:
        return round(theme.scaled(360))
    line = line_height("small") + theme.scaled(13 if count <= 4 else 4 if count <= 12 else -5)
    return round(count * line + theme.scaled(80 if count <= 7 else 66))
