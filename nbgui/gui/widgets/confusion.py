"""The confusion matrix as a picture."""

from collections.abc import Sequence
from enum import Enum

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPen

from nbgui.core.arrays import ratio
from nbgui.core.data.labels import spoken_labels
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.formatting import amount, counted, percent, quoted
from nbgui.core.reports.decision import rule_name
from nbgui.core.reports.naming import model_words, plan_words
from nbgui.gui.look import theme
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.matrix_layout import (
    CHIP,
    MOST_LABELLED,
    Heads,
    MatrixLayout,
    height_needed,
    name_role,
    number_width,
)
from nbgui.gui.widgets.picture import Picture
from nbgui.gui.widgets.shapes import draw_box, draw_dot
from nbgui.gui.widgets.text import CENTRE, RIGHT, draw_text, line_height, text_width

_SHADES = 128
_MOVES = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}
_CHOOSING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class CellFigure(Enum):
    COUNTS = "Counts"
    ROW_SHARES = "% of actual"
    COLUMN_SHARES = "% of predicted"


_NOTES = {
    CellFigure.ROW_SHARES: "Cells are percentages of the actual class: each line adds up to 100%.",
    CellFigure.COLUMN_SHARES: "Cells are percentages of the predicted class: each column adds up to 100%.",
}


class ConfusionMatrix(Picture):
    """Call show_result(). If `choosable`, a click or Enter on a cell that has rows sends cell_chosen."""

    cell_chosen = Signal(int, int)  # actual, predicted

    def __init__(self, choosable: bool = False) -> None:
        super().__init__("Confusion matrix")
        self.labels: Sequence[str] = ()
        self._spoken: Sequence[str] = ()
        self._source = ""
        self.counts = np.zeros((0, 0))
        self.shown = CellFigure.COUNTS
        self._choosable = choosable
        self._marked: tuple[int, int] | None = None
        self.setMouseTracking(choosable)
        if not choosable:
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_result(self, result: Result) -> None:
        self.labels = result.training.class_labels
        self._spoken = spoken_labels(result.training.class_attribute)
        model = ", ".join(model_words(result.options, result.training))
        self._source = f"Model: {model}. Test: {', '.join(plan_words(result.plan))}."
        if not result.rule.is_likeliest:
            self._source += f" Rule: {rule_name(result.rule, self._spoken)}."
        self.counts, self._marked = result.metrics.confusion, None
        self.set_shown(self.shown)
        self.updateGeometry()

    def set_shown(self, shown: CellFigure) -> None:
        """Counts are shaded by their share of the actual class, so that a small class is not lost."""
        self.shown = shown
        self._actual, self._predicted = self.counts.sum(axis=1), self.counts.sum(axis=0)
        self._shares = ratio(
            self.counts, self._predicted if shown is CellFigure.COLUMN_SHARES else self._actual[:, None]
        )
        strengths = (self._shares > 0) * 0.04 + 0.96 * np.nan_to_num(self._shares)
        self._shades = (strengths * (_SHADES - 1)).astype(np.uint8)
        self._shades[np.diag_indices(len(self.counts))] += _SHADES
        self.update()

    def text_of(self, actual: int, predicted: int) -> str:
        if self.shown is CellFigure.COUNTS:
            return amount(self.counts[actual, predicted])
        return percent(self._shares[actual, predicted], 1 if len(self.labels) < 8 else 0)

    def layout_now(self) -> MatrixLayout:
        return MatrixLayout.of(self.labels, self._spoken, amount(self._actual.sum()), QRectF(self.rect()))

    def minimumSizeHint(self) -> QSize:
        return QSize(round(theme.scaled(260)), height_needed(len(self.labels)))

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        if not self.labels:
            return
        layout = self.layout_now()
        self._draw_titles(painter, layout)
        if layout.count > MOST_LABELLED:
            self._draw_image(painter, layout)
        else:
            self._draw_cells(painter, layout)
            self._draw_names(painter, layout)
            self._draw_totals(painter, layout)
        if self._marked and not self.exporting:
            painter.setPen(QPen(theme.colour("text"), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(layout.cell(*self._marked), 4, 4)

    def tip_at(self, point: QPointF) -> str:
        cell = self.layout_now().cell_at(point) if self.labels else None
        return _NOTES.get(self.shown, "") if cell is None else self._describe(*cell)

    def numbers(self) -> list[Column]:
        values = self.counts if self.shown is CellFigure.COUNTS else self._shares
        return [Column("Actual", self.labels), *map(Column, self.labels, values.T)] if self.labels else []

    def note(self) -> str:
        return f"{self._source} {_NOTES.get(self.shown, 'Cells count rows.')}"

    def paper_height(self, width: int) -> int:
        count = len(self.labels)
        if count > MOST_LABELLED:
            return width
        return max(round(0.5 * width), count * (line_height() + 8) + round(theme.scaled(150)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._choosable and self.labels:
            self._mark(self.layout_now().cell_at(event.position()))
            has_rows = self._marked and self.counts[self._marked]
            self.setCursor(Qt.CursorShape.PointingHandCursor if has_rows else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.labels:
            self._choose(self.layout_now().cell_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _MOVES and self.labels:
            moved = np.add(self._marked or (0, 0), _MOVES[key]).clip(0, len(self.labels) - 1)
            self._mark((int(moved[0]), int(moved[1])))
        elif key in _CHOOSING:
            self._choose(self._marked)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._mark(None)
        elif event.type() == QEvent.Type.FocusIn and self.labels:
            self._mark(self._marked or (0, 0))
        return super().event(event)

    def _mark(self, cell: tuple[int, int] | None) -> None:
        if cell != self._marked:
            self._marked = cell
            self.setAccessibleDescription(self._describe(*cell) if cell else "")
            self.update()

    def _choose(self, cell: tuple[int, int] | None) -> None:
        if self._choosable and cell and self.counts[cell]:
            self.cell_chosen.emit(*cell)

    def _describe(self, actual: int, predicted: int) -> str:
        count, was = self.counts[actual, predicted], quoted(self._spoken[actual])
        answer = (
            "rightly called so" if actual == predicted else f"taken for {quoted(self._spoken[predicted])}"
        )
        words = f"{amount(count)} of {counted(self._actual[actual], 'row')} of {was} {answer}"
        return words + "\nClick to list them." * bool(self._choosable and count)

    def _draw_cells(self, painter: QPainter, layout: MatrixLayout) -> None:
        box = layout.cell(0, 0)
        gap, radius = (1.5, 6) if box.height() > 30 else (0.5, 2)
        texts = {cell: self.text_of(*cell) for cell in zip(*np.nonzero(self.counts), strict=True)}
        if box.width() < text_width("100%", "small"):
            texts = {cell: text.removesuffix("%") for cell, text in texts.items()}
        longest = max(texts.values(), key=len, default="0")
        fitting = (
            role
            for role in ("title", "lead", "body")
            if text_width(longest, role) + 16 < box.width() and 2 * line_height(role) < box.height()
        )
        painter.setFont(theme.font(next(fitting, "small")))
        empty, zeros = theme.colour("grid", 0.7), layout.count < 8
        for cell in np.ndindex(layout.count, layout.count):
            box, text = layout.cell(*cell), texts.get(cell)
            fill = empty if text is None else _shade(int(self._shades[cell]))
            draw_box(painter, box.adjusted(gap, gap, -gap, -gap), fill, radius)
            if text or zeros:
                painter.setPen(theme.ink_on(fill) if text else theme.colour("faint"))
                _draw_number(painter, box, text or self.text_of(*cell))

    def _draw_image(self, painter: QPainter, layout: MatrixLayout) -> None:
        count = layout.count
        image = QImage(self._shades.tobytes(), count, count, count, QImage.Format.Format_Indexed8).copy()
        image.setColorTable([_shade(shade).rgb() for shade in range(2 * _SHADES)])
        if count > layout.cells.width():  # Plain shrinking would drop whole classes.
            image = image.scaledToWidth(
                round(layout.cells.width()), Qt.TransformationMode.SmoothTransformation
            )
        painter.drawImage(layout.cells, image)
        painter.setPen(theme.colour("border"))
        painter.drawRect(layout.cells)

    def _draw_titles(self, painter: QPainter, layout: MatrixLayout) -> None:
        cells, line = layout.cells, line_height() + 4
        top = QRectF(cells.left(), cells.top() - layout.heads - line, cells.width(), line)
        draw_text(painter, top, "Predicted", "muted", "small", CENTRE)
        painter.save()
        painter.translate(cells.left() - layout.names - line, cells.bottom())
        painter.rotate(-90)
        draw_text(painter, QRectF(0, 0, cells.height(), line), "Actual", "muted", "small", CENTRE)
        painter.restore()

    def _draw_names(self, painter: QPainter, layout: MatrixLayout) -> None:
        role, line, chip = name_role(layout.count), line_height() + 4, theme.scaled(CHIP)
        number = number_width(layout.count) if layout.heading is Heads.NUMBERS else 0
        roomy = max(text_width(name, role) for name in self._spoken) + 2 < layout.cell(0, 0).width()
        for index, name in enumerate(self._spoken if roomy else self.labels):
            own = layout.cell(index, index)
            left, above = (
                layout.cells.left(),
                QRectF(own.left(), layout.cells.top() - line, own.width(), line),
            )
            beside = QRectF(left - layout.names, own.top(), layout.names - number - chip - 4, own.height())
            draw_text(painter, beside, self._spoken[index], "text", role, RIGHT, self._spoken)
            draw_dot(painter, QPointF(beside.right() + chip / 2 + 2, own.center().y()), index, chip / 4)
            if layout.heading is Heads.NUMBERS:
                box = QRectF(left - number - 4, own.top(), number, own.height())
                draw_text(painter, box, str(index + 1), "muted", "small", RIGHT)
                _draw_number(painter, above, str(index + 1))
            elif layout.heading is Heads.SLANTED:
                painter.save()
                painter.translate(own.center().x() - 2, layout.cells.top() - 6)
                painter.rotate(-45)
                reach = min(layout.heads - line + 4, self.width() - own.center().x() - 4) * 2**0.5
                draw_text(painter, QRectF(0, -line / 2, reach, line), name, role=role, among=self.labels)
                painter.restore()
            else:
                draw_text(painter, above.adjusted(1, 0, -1, 0), name, "text", role, CENTRE, self.labels)

    def _draw_totals(self, painter: QPainter, layout: MatrixLayout) -> None:
        cells, line = layout.cells, line_height() + 4
        right = QRectF(cells.right(), cells.top() - line, layout.totals - 2, line)
        below = QRectF(cells.left() - layout.names, cells.bottom(), layout.names - 8, line)
        corner = QRectF(right.left(), below.top(), right.width(), line)
        for box, text in ((below, "Total"), (corner, amount(self._actual.sum()))):
            draw_text(painter, box, text, "muted", "small", RIGHT)
        if layout.heading is not Heads.SLANTED:
            draw_text(painter, right, "Total", "muted", "small", RIGHT)
        for index in range(layout.count):
            own = layout.cell(index, index)
            beside = QRectF(right.left(), own.top(), right.width(), own.height())
            draw_text(painter, beside, amount(self._actual[index]), "muted", "small", RIGHT)
            _draw_number(
                painter, QRectF(own.left(), below.top(), own.width(), line), amount(self._predicted[index])
            )


def _shade(shade: int) -> QColor:
    """Right answers in the accent colour, mistakes in the colour of problems."""
    right, step = divmod(shade, _SHADES)
    return theme.blend("accent_fill" if right else "problem", (step / (_SHADES - 1)) ** 0.75)


def _draw_number(painter: QPainter, box: QRectF, text: str) -> None:
    """Shrunk to fit, as a shortened number would be a wrong one. If it is too small, hover tells it."""
    scale = min(1, (box.width() - 3) / max(painter.fontMetrics().horizontalAdvance(text), 1))
    if scale < 0.55:
        return
    painter.save()
    painter.translate(box.center())
    painter.scale(scale, scale)
    painter.drawText(box.translated(-box.center()), CENTRE | Qt.TextFlag.TextDontClip, text)
    painter.restore()
