"""Painting one thumbnail."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from nbgui.core.bayes.options import ModelOptions
from nbgui.gui.look import theme
from nbgui.gui.look.icons import icon
from nbgui.gui.plots.density_sketch import Sketch
from nbgui.gui.widgets.shapes import draw_box
from nbgui.gui.widgets.table_model import Index
from nbgui.gui.widgets.text import draw_text, line_height

# Pictures that are not rendered by then wait for the next painting, so that a full grid never stalls.
_RENDER_SECONDS = 0.025
_GAIN_WIDTH = 36


@dataclass(eq=False)
class Tile:
    sketch: Sketch
    warning: str
    options: ModelOptions  # that it was made with
    picture: QPixmap | None = None
    rendered_for: object = None


class TilePainter(QStyledItemDelegate):
    def __init__(
        self, view: QListView, describe: Callable[[Index], tuple[Tile | None, float | None]]
    ) -> None:
        """`describe` gives an item's tile and usefulness, as far as they are known."""
        super().__init__(view)
        self._view, self._describe = view, describe
        self.cell, self.captions, self.best_gain = QSize(200, 84), False, 0.0
        self.names: Sequence[str] = ()
        self._single: int | None = None
        self._deadline = 0.0

    def begin(self, single: int | None) -> None:
        self._single, self._deadline = single, time.monotonic() + _RENDER_SECONDS

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self.cell

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tile, gain = self._describe(index)
        box = QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_ground(painter, box, option.state)
        inner = box.adjusted(12, 8, -12, -6) if self.captions else box.adjusted(8, 5, -8, -7)
        head = QRectF(inner.left(), inner.top(), inner.width(), line_height())
        self._paint_head(painter, head, index.data(), gain, bool(tile and tile.warning))
        if tile is not None:
            foot = line_height("small") + 2 if self.captions else 0
            area = inner.adjusted(0, head.height() + 3, 0, -foot)
            self._paint_sketch(painter, area, tile)
            if self.captions:
                tile.sketch.paint_axis(painter, QRectF(area.left(), area.bottom() + 2, area.width(), foot))
        painter.restore()

    def _paint_ground(self, painter: QPainter, box: QRectF, state: QStyle.StateFlag) -> None:
        selected = state & QStyle.StateFlag.State_Selected
        if selected or state & QStyle.StateFlag.State_MouseOver:
            focused = selected and state & QStyle.StateFlag.State_HasFocus
            painter.setPen(theme.colour("accent", 1 if focused else 0.35 if selected else 0))
            painter.setBrush(theme.colour("accent_soft", 0.6) if selected else theme.colour("hover"))
            painter.drawRoundedRect(box, 8, 8)

    def _paint_head(self, painter: QPainter, box: QRectF, name: str, gain: float | None, warn: bool) -> None:
        right, middle = box.right(), box.center().y()
        if gain is not None:
            width = theme.scaled(_GAIN_WIDTH)
            right -= width
            draw_box(painter, QRectF(right, middle - 2, width, 4), theme.colour("outline", 0.6), 2)
            draw_box(painter, QRectF(right, middle - 2, width * gain / (self.best_gain or 1), 4), "accent", 2)
        if warn:
            side = theme.scaled(14)
            right -= side + 6
            icon("warning", "warning").paint(painter, QRectF(right, middle - side / 2, side, side).toRect())
        draw_text(
            painter, box.adjusted(0, 0, right - box.right() - 6, 0), name, role="strong", among=self.names
        )

    def _paint_sketch(self, painter: QPainter, area: QRectF, tile: Tile) -> None:
        whole, ratio = area.toRect(), self._view.devicePixelRatioF()
        wanted = whole.size(), ratio, theme.is_dark(), theme.scaled(1), self._single
        if tile.rendered_for != wanted and not whole.isEmpty():
            if time.monotonic() > self._deadline:
                QTimer.singleShot(0, self._view.viewport(), self._view.viewport().update)
            else:
                tile.picture, tile.rendered_for = QPixmap(whole.size() * ratio), wanted
                tile.picture.setDevicePixelRatio(ratio)
                tile.picture.fill(Qt.GlobalColor.transparent)
                with QPainter(tile.picture) as own:
                    size = whole.size().toSizeF()
                    tile.sketch.paint(own, QRectF(QPointF(), size).adjusted(0, 0, 0, -1), self._single)
        if tile.picture is not None:
            painter.drawPixmap(whole, tile.picture)
