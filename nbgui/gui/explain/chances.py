"""The answer: each class's probability, and the actual class where there is one."""

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtWidgets import QSizePolicy

from nbgui.core.formatting import quoted
from nbgui.core.insight.explain import Explanation
from nbgui.core.reports.explanation import chance_list, class_names
from nbgui.gui.look import theme
from nbgui.gui.look.theme import scaled
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.picture import CORNER, Picture
from nbgui.gui.widgets.shapes import draw_box, draw_dot
from nbgui.gui.widgets.text import CENTRE, draw_text, line_height, text_width

_LISTED, _MOST_DRAWN = 20, 7


class Chances(Picture):
    """The answer and the likeliest other classes on a line, over one bar that all the classes share."""

    source = ""  # Which case it is, for a saved picture.

    def __init__(self) -> None:
        super().__init__("Probabilities")
        self.explanation: Explanation | None = None
        self.verdict = ""
        self._right = False
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_chances(self, explanation: Explanation, actual: int | None) -> None:
        self.explanation, self._right, self.verdict = explanation, actual == explanation.predicted, ""
        if actual is not None:
            label = class_names(explanation)[actual]
            self.verdict = (
                "Matches the actual class" if self._right else f"Wrong: the actual class is {quoted(label)}"
            )
        self.setAccessibleDescription(f"{self.tip_at(QPointF())}\n{self.verdict}")
        self.update()

    def entries(self, most: int = _LISTED) -> list[tuple[int | None, str, str]]:
        return chance_list(self.explanation, most) if self.explanation else []

    def numbers(self) -> list[Column]:
        if (found := self.explanation) is None:
            return []
        return [Column("Class", class_names(found)), Column("Probability", found.probabilities)]

    def note(self) -> str:
        return self.source

    def paper_height(self, width: int) -> int:
        return self.sizeHint().height()

    def tip_at(self, point: QPointF) -> str:
        return "\n".join(f"{label}: {share}" for _, label, share in self.entries())

    def sizeHint(self) -> QSize:
        return QSize(300, round(line_height("title") + scaled(22)))

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        if self.explanation is None:
            return
        line = QRectF(0, 0, rect.width() - CORNER - 4, line_height("title") + scaled(2))
        self._draw_verdict(painter, line)
        self._draw_entries(painter, line)
        bar = QRectF(0, rect.bottom() - scaled(12), rect.width(), scaled(12))
        outline = QPainterPath()
        outline.addRoundedRect(bar, bar.height() / 2, bar.height() / 2)
        left = 0.0
        for of_class in self.explanation.ranked.tolist():
            if (width := self.explanation.probabilities[of_class] * bar.width()) > 0.5:
                gap = 2 if width > 4 and left + width < bar.width() - 1 else 0
                _fill(painter, outline, QRectF(left, bar.top(), width - gap, bar.height()), of_class)
                left += width
        # What is left is shared by classes too unlikely for a piece of their own.
        _fill(painter, outline, bar.adjusted(left, 0, 0, 0), "outline")

    def _draw_verdict(self, painter: QPainter, line: QRectF) -> None:
        """Takes its room from the right of the line."""
        if not self.verdict:
            return
        width = min(text_width(self.verdict) + scaled(24), 0.45 * line.width())
        pill, tone = line.adjusted(line.width() - width, 1, 0, -1), "good" if self._right else "problem"
        draw_box(painter, pill, f"{tone}_soft", pill.height() / 2)
        draw_text(painter, pill.adjusted(scaled(10), 0, -scaled(10), 0), self.verdict, tone, align=CENTRE)
        line.setRight(pill.left() - scaled(12))

    def _draw_entries(self, painter: QPainter, line: QRectF) -> None:
        """As many classes as fit, and the others together. Only the last resort shortens a name."""
        for most in range(_MOST_DRAWN, 0, -1):
            entries = self.entries(most)
            widths = [_widths(place, label, share) for place, (_, label, share) in enumerate(entries)]
            if (excess := sum(map(sum, widths)) - line.width()) <= 0:
                break
        names = sum(name for _, name, _ in widths)
        for (of_class, label, share), (indent, name, figure) in zip(entries, widths, strict=True):
            first = of_class == entries[0][0]
            role, radius, gap = ("title", scaled(6), scaled(14)) if first else ("body", scaled(4), scaled(10))
            dot = QPointF(line.left() + radius, line.center().y())
            draw_dot(painter, dot, "outline" if of_class is None else of_class, radius)
            box = QRectF(line.left() + indent, line.top(), name * (1 - max(excess, 0) / names), line.height())
            draw_text(painter, box, label, "text", role, among=[name for _, name, _ in entries])
            box = QRectF(box.right() + gap, line.top(), figure - gap, line.height())
            draw_text(painter, box, share, "text" if first else "muted", role)
            line.setLeft(box.right())


def _widths(place: int, label: str, share: str) -> tuple[float, float, float]:
    """Of the dot, the name and the figure, with their gaps."""
    role = "body" if place else "title"
    name = min(text_width(label, role), scaled(160 if place else 480))
    return scaled(15 if place else 19), name, text_width(share, role) + scaled(28 if place else 34)


def _fill(painter: QPainter, outline: QPainterPath, box: QRectF, colour: str | int) -> None:
    piece = QPainterPath()
    piece.addRect(box.adjusted(0, -1, 0, 1))
    painter.fillPath(outline.intersected(piece), theme.colour(colour))
