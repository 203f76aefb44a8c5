"""The answer: each class's probability, and the actual class where there is one."""

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtWidgets import QSizePolicy

from nbgui.core.formatting import quoted
from nbgui.core.insight.explain import Explanation
from nbgui.core.reports.explanation import chance
from nbgui.gui.look import theme
from nbgui.gui.look.theme import scaled
from nbgui.gui.widgets.picture import CORNER, Picture
from nbgui.gui.widgets.shapes import draw_box, draw_dot
from nbgui.gui.widgets.text import CENTRE, draw_text, line_height, text_width

_LISTED = 20


class Chances(Picture):
    """The likeliest classes on a line, over one bar that all the classes share."""

    def __init__(self) -> None:
        super().__init__("Probabilities")
        self.explanation: Explanation | None = None
        self.verdict = ""
        self._right = False
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_chances(self, explanation: Explanation, actual: int | None) -> None:
        self.explanation, self._right, self.verdict = explanation, actual == explanation.predicted, ""
        if actual is not None:
            label = explanation.model.training.class_labels[actual]
            self.verdict = (
                "Matches the actual class" if self._right else f"Wrong: the actual class is {quoted(label)}"
            )
        self.setAccessibleDescription(f"{self.tip_at(QPointF())}\n{self.verdict}")
        self.update()

    def entries(self) -> list[tuple[int, str, str]]:
        """(class, its label, its probability), the likeliest first."""
        if (found := self.explanation) is None:
            return []
        labels = found.model.training.class_labels
        return [(int(at), labels[at], chance(found.probabilities[at])) for at in found.ranked[:_LISTED]]

    def tip_at(self, point: QPointF) -> str:
        return "\n".join(f"{label}: {share}" for _, label, share in self.entries())

    def sizeHint(self) -> QSize:
        return QSize(300, round(line_height("title") + scaled(22)))

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        if self.explanation is None:
            return
        line = QRectF(0, 0, rect.width() - CORNER - 4, line_height("title") + scaled(2))
        self._draw_verdict(painter, line)
        self._draw_entries(painter, line, len(self.explanation.scores))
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

    def _draw_entries(self, painter: QPainter, line: QRectF, class_count: int) -> None:
        for place, (of_class, label, share) in enumerate(self.entries()):
            role, radius = ("body", scaled(4)) if place else ("title", scaled(6))
            indent, figure = 2 * radius + scaled(7), text_width(share, role) + scaled(8)
            name = min(text_width(label, role), scaled(160) if place else line.width() - indent - figure)
            reserve = scaled(100) if place < class_count - 1 else 0
            if place and indent + name + figure + reserve > line.width():
                if line.width() >= text_width(more := f"and {class_count - place:,} more"):
                    draw_text(painter, line, more, "muted")
                return
            draw_dot(painter, QPointF(line.left() + radius, line.center().y()), of_class, radius)
            box = QRectF(line.left() + indent, line.top(), name, line.height())
            draw_text(painter, box, label, "text", role)
            box = QRectF(box.right() + scaled(8), line.top(), figure, line.height())
            draw_text(painter, box, share, "muted" if place else "text", role)
            line.setLeft(box.right() + scaled(12))


def _fill(painter: QPainter, outline: QPainterPath, box: QRectF, colour: str | int) -> None:
    piece = QPainterPath()
    piece.addRect(box.adjusted(0, -1, 0, 1))
    painter.fillPath(outline.intersected(piece), theme.colour(colour))
