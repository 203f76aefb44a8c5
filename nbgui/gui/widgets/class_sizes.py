"""How many rows each class has, as lying bars."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.formatting import amount, counted
from nbgui.gui.look.theme import scaled
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.picture import CORNER, Picture
from nbgui.gui.widgets.shapes import draw_box
from nbgui.gui.widgets.text import RIGHT, draw_text, line_height, text_width, whole_percent

# Up to this many classes keep their own order, and get large type.
_FEW = 5
_TWO_COLUMNS = 560  # The least width for them.


@dataclass(frozen=True)
class ClassBar:
    name: str
    weight: float
    of_class: int | None  # None for the classes that have no room, taken together


class ClassSizes(Picture):
    """Many classes stand the largest first, in two columns if there is room."""

    def __init__(self, training: TrainingData) -> None:
        super().__init__("Class sizes", least_size=(240, 120))
        self._labels, self._weights = training.class_labels, training.class_weights
        self._total = float(self._weights.sum())
        self._few = len(self._labels) <= _FEW
        self.setAccessibleDescription(self.tip_at(QPointF()))

    def lines(self) -> list[ClassBar]:
        order = np.arange(len(self._labels)) if self._few else np.argsort(-self._weights, kind="stable")
        room = self._lines_down * (2 if self.width() >= scaled(_TWO_COLUMNS) else 1)
        shown = len(order) if len(order) <= room else room - 1
        lines = [
            ClassBar(self._labels[index], self._weights[index], index) for index in order[:shown].tolist()
        ]
        if len(rest := order[shown:]):
            lines.append(
                ClassBar(counted(len(rest), "more class", "more classes"), self._weights[rest].sum(), None)
            )
        return lines

    def numbers(self) -> list[Column]:
        return [Column("Class", self._labels), Column("Rows", self._weights)]

    def paper_height(self, width: int) -> int:
        lines = math.ceil(len(self._labels) / (2 if width >= _TWO_COLUMNS else 1))
        return min(max(lines, _FEW), 30) * (line_height() + 6)

    def tip_at(self, point: QPointF) -> str:
        return "\n".join(f"{line.name}: {counted(line.weight, 'row')}" for line in self.lines())

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        lines, role = self.lines(), "lead" if self._few else "body"
        columns, gutter = math.ceil(len(lines) / self._lines_down), scaled(32)
        down = math.ceil(len(lines) / columns)
        width = (rect.width() - CORNER - gutter * (columns - 1)) / columns
        height = min(rect.height() / down, scaled(84))
        top = (rect.height() - down * height) / 2
        names = min(max(text_width(line.name, role) for line in lines), 0.5 * width)
        shares = text_width("(>99%)", role) + scaled(8)
        counts = max(text_width(amount(line.weight), role) for line in lines) + scaled(10)
        longest = max(line.weight for line in lines if line.of_class is not None)
        reach = max(width - names - counts - shares - scaled(12), 1)
        for place, line in enumerate(lines):
            box = QRectF(place // down * (width + gutter), top + place % down * height, names, height)
            draw_text(painter, box, line.name, "text", role, RIGHT, self._labels)
            length = 0.0 if line.of_class is None else reach * (line.weight / longest)
            bar = QRectF(box.right() + scaled(12), box.top() + 0.16 * height, length, 0.68 * height)
            if line.of_class is not None and line.weight:
                draw_box(painter, bar.adjusted(0, 0, 1, 0), line.of_class, scaled(3))
            count = amount(line.weight)
            box = QRectF(bar.right() + scaled(8), box.top(), text_width(count, role), height)
            draw_text(painter, box, count, "text", role)
            box = QRectF(box.right() + scaled(8), box.top(), shares, height)
            draw_text(painter, box, f"({whole_percent(line.weight / self._total)})", "muted", role)

    @property
    def _lines_down(self) -> int:
        return max(_FEW, int(self.height() / (line_height() + scaled(6))))
