"""One data area of a plot, and the axes beside it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPen

from nbgui.gui.look import theme
from nbgui.gui.plots.axes import Axis, PlotArea, Scale
from nbgui.gui.plots.keys import FADED, is_faded
from nbgui.gui.plots.marks import Mark, Rule
from nbgui.gui.widgets.text import CENTRE, RIGHT, draw_text, line_height, text_width

_GRIP = 7
_SLANT, _LONGEST_SLANTED = 0.5**0.5, 170


class Panel(pg.ViewBox):  # type: ignore[misc]
    """pyqtgraph zooms and pans a unit square, and the scales turn that into the data's units.

    Its own transforms would overflow on values near 1e300 or 1e-300.
    """

    rule_dropped = Signal(int, float)  # Which of the draggable rules, and where.

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.marks: list[Mark] = []
        self.single: int | None = None
        self.whole_x = self.whole_y = Scale()
        self._dragged: int | None = None
        self.setLimits(xMin=0, xMax=1, yMin=0, yMax=1, minXRange=1e-4, minYRange=1e-4)
        self.show_all()

    def set_marks(self, marks: Sequence[Mark], x: Scale, y: Axis) -> None:
        self.marks, self.whole_x = list(marks), x
        self.whole_y = Scale.fitted(y, (mark.extent()[1] for mark in marks), 0.06)
        self.update()

    def show_all(self) -> None:
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)

    @property
    def zoomed(self) -> bool:
        return any(end - start < 0.999 for start, end in self.viewRange())

    def frame(self) -> PlotArea:
        across, up = self.viewRange()
        return PlotArea(self.rect(), self.whole_x.part(*across), self.whole_y.part(*up))

    def values_at(self, scene_point: QPointF) -> tuple[float, float]:
        frame, point = self.frame(), scene_point - self.pos()
        across, down = point.x() / max(1, self.width()), point.y() / max(1, self.height())
        return frame.across.value(min(max(across, 0), 1)), frame.up.value(min(max(1 - down, 0), 1))

    def rule_at(self, scene_point: QPointF) -> int | None:
        """Which of the draggable rules is under the point."""
        frame, point = self.frame(), scene_point - self.pos()
        gaps = [abs(float(frame.x(rule.at)) - point.x()) for rule in self.rules()]
        return gaps.index(min(gaps)) if gaps and min(gaps) <= _GRIP else None

    def rules(self) -> list[Rule]:
        return [mark for mark in self.marks if isinstance(mark, Rule) and mark.draggable]

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if event.isStart():
            self._dragged = self.rule_at(event.buttonDownScenePos())
        if self._dragged is None or self._dragged >= len(self.rules()):
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        rule = self.rules()[self._dragged]
        value = self.values_at(event.scenePos())[0]
        self.marks[self.marks.index(rule)] = replace(rule, at=value)
        self.update()
        if event.isFinish():
            self.rule_dropped.emit(self._dragged, value)

    def paint(self, painter: QPainter, *unused: object) -> None:
        frame = self.frame()
        painter.setClipRect(frame.rect.adjusted(-1, -1, 1, 1))
        self._draw_grid(painter, frame)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # A class that is singled out is drawn over the faded ones.
        for mark in sorted(self.marks, key=lambda mark: not is_faded(mark.colour, self.single)):
            if mark.screen_only and theme.is_on_paper():
                continue
            painter.save()
            painter.setOpacity(mark.opacity * (FADED if is_faded(mark.colour, self.single) else 1))
            mark.paint(painter, frame)
            painter.restore()

    def _draw_grid(self, painter: QPainter, frame: PlotArea) -> None:
        width, height = frame.rect.width(), frame.rect.height()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(theme.colour("grid"), 1))
        if frame.across.axis.labels is None:
            for share, _ in frame.across.ticks(width, horizontal=True):
                painter.drawLine(QLineF(share * width, 0, share * width, height))
        if frame.up.axis.labels is None:
            for share, _ in frame.up.ticks(height, horizontal=False):
                painter.drawLine(QLineF(0, (1 - share) * height, width, (1 - share) * height))
        painter.setPen(QPen(theme.colour("outline"), 1))
        painter.drawLine(QLineF(0, height - 0.5, width, height - 0.5))


class Margins(pg.GraphicsWidget):  # type: ignore[misc]
    """Lies under the whole plot, and draws the ticks and titles around its panels."""

    def __init__(self, panels: Sequence[Panel]) -> None:
        super().__init__()
        self._panels = panels

    def paint(self, painter: QPainter, *unused: object) -> None:
        shown = [panel for panel in self._panels if panel.isVisible()]
        for panel in shown:
            self._draw_left(painter, panel.geometry(), panel.frame().up)
        self._draw_bottom(painter, shown[-1].geometry(), shown[-1].frame().across)

    def _draw_left(self, painter: QPainter, area: QRectF, scale: Scale) -> None:
        line, start = line_height("small"), _title_room(scale)
        size, ink = scale.type_size(area.height()), "text" if scale.axis.lanes else "muted"
        room, among = (area.left() - start - 8) / size, scale.axis.labels or ()
        for share, text in scale.ticks(area.height(), horizontal=False):
            painter.save()
            painter.translate(start, area.bottom() - share * area.height())
            painter.scale(size, size)
            draw_text(painter, QRectF(0, -line / 2, room, line), text, ink, "small", RIGHT, among)
            painter.restore()
        painter.save()
        painter.translate(0, area.bottom())
        painter.rotate(-90)
        draw_text(painter, QRectF(-8, 0, area.height() + 16, line), scale.axis.title, "text", "small", CENTRE)
        painter.restore()

    def _draw_bottom(self, painter: QPainter, area: QRectF, scale: Scale) -> None:
        line = line_height("small")
        drop = _slant_height(scale, area.width())
        (self._draw_slanted if drop else self._draw_level)(painter, area, scale)
        box = QRectF(area.left(), area.bottom() + drop + line + 8, area.width(), line)
        draw_text(painter, box, scale.axis.title, "text", "small", CENTRE)

    def _draw_slanted(self, painter: QPainter, area: QRectF, scale: Scale) -> None:
        line = line_height("small")
        for share, text in scale.ticks(area.width(), horizontal=False):
            centre = area.left() + share * area.width()
            reach = min(_LONGEST_SLANTED, (centre - line / 2) / _SLANT)
            painter.save()
            painter.translate(centre, area.bottom() + line / 2)
            painter.rotate(-45)
            box = QRectF(-reach, -line / 2, reach, line)
            draw_text(painter, box, text, "muted", "small", RIGHT, scale.axis.labels or ())
            painter.restore()

    def _draw_level(self, painter: QPainter, area: QRectF, scale: Scale) -> None:
        line, ticks = line_height("small"), scale.ticks(area.width(), horizontal=True)
        room = area.width() * (ticks[1][0] - ticks[0][0] if len(ticks) > 1 else 1) - 4
        for share, text in ticks:
            width = min(room, text_width(text, "small"))
            centre = area.left() + share * area.width()
            if scale.axis.labels is not None:
                width = min(width, 2 * (self.width() - centre))
            left = min(max(centre - width / 2, 0), self.width() - width)
            box = QRectF(left, area.bottom() + 4, width, line)
            draw_text(painter, box, text, "muted", "small", CENTRE, scale.axis.labels or ())


def left_margin(scale: Scale, height: float, width: float) -> float:
    ticks = scale.ticks(height, horizontal=False)
    widest = max((text_width(text, "small") for _, text in ticks), default=0)
    most = 0.45 * width if theme.is_on_paper() else theme.scaled(200)
    # A floor keeps the plot still while an animation changes the ticks.
    return _title_room(scale) + min(max(widest, theme.scaled(34)), most) + 8


def bottom_margin(scale: Scale, width: float) -> float:
    return line_height("small") + 6 + _slant_height(scale, width) + _title_room(scale)


def _slant_height(scale: Scale, width: float) -> float:
    """On paper, where no hover can tell them, categories that do not fit side by side are slanted."""
    if not (theme.is_on_paper() and scale.axis.labels):
        return 0
    widest = max((text_width(text, "small") for _, text in scale.ticks(width, horizontal=False)), default=0)
    return _SLANT * min(widest, _LONGEST_SLANTED) if widest + 4 > width / (scale.high - scale.low) else 0


def _title_room(scale: Scale) -> float:
    return line_height("small") + 4 if scale.axis.title else 0
