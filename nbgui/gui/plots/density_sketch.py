"""An estimate in small."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from nbgui.core.insight.densities.estimate import Density, Estimate, Shares, Wording
from nbgui.gui.look import theme
from nbgui.gui.plots import density_marks as drawing
from nbgui.gui.plots.axes import Axis, PlotArea, Scale
from nbgui.gui.plots.keys import FADED, is_faded
from nbgui.gui.plots.marks import Curve, Mark
from nbgui.gui.plots.word_bars import word_lines
from nbgui.gui.widgets.text import CENTRE, draw_text, text_width

_MOST_BARS = 60
_UNIT = Scale()
_NARROWEST_LABEL = 40


@dataclass(frozen=True, eq=False)
class Sketch:
    marks: list[Mark]
    across: Scale = _UNIT
    top: float = 1.0
    labels: tuple[str, ...] | None = None

    @classmethod
    def of(cls, shown: Estimate) -> Self:
        if isinstance(shown, Wording):
            return cls(word_lines(shown), labels=("telling words",))
        classes = drawing.drawn_classes(shown)
        if isinstance(shown, Density):
            x, curves = drawing.curve_points(shown)
            fill = 1.4 * drawing.fill_for(len(classes))
            top = shown.ceiling(shown.peaks()[1][classes])
            marks: list[Mark] = [
                Curve(*drawing.rising(x, curves[i].copy(), top / 200), colour=i, fill=fill, width=1.4)
                for i in classes
            ]
            marks += drawing.pile_marks(shown, classes, np.ones(len(shown.classes)), 1.4)
            return cls(
                marks,
                Scale.fitted(Axis.of(shown.attribute, shown.layout.span, knee=shown.layout.knee), (), 0),
                top,
            )
        if isinstance(shown, Shares) and classes:
            labels = shown.commonest(max(4, _MOST_BARS // len(classes)))
            bars = drawing.share_bars(shown, classes, labels, np.ones(len(shown.classes)))
            top = float(shown.smoothed[:, labels][classes].max()) or 1.0
            return cls(
                bars,
                Scale(low=-0.5, high=len(labels) - 0.5),
                top,
                labels=tuple(shown.labels[at] for at in labels),
            )
        return cls([])

    def paint_axis(self, painter: QPainter, rect: QRectF) -> None:
        """The ticks or labels, for under the picture."""
        if self.labels:
            room = rect.width() / len(self.labels) - 4
            ticks = [((at + 0.5) / len(self.labels), text) for at, text in enumerate(self.labels)]
        else:
            room = rect.width()
            ticks = self.across.ticks(room, horizontal=True)
        for share, text in ticks if self.marks and room >= theme.scaled(_NARROWEST_LABEL) else []:
            width = min(room, text_width(text, "small"))
            left = min(max(share * rect.width() - width / 2, 0), rect.width() - width)
            box = QRectF(rect.left() + left, rect.top(), width, rect.height())
            draw_text(painter, box, text, "muted", "small", CENTRE, self.labels or ())

    def paint(self, painter: QPainter, rect: QRectF, single: int | None) -> None:
        if not self.marks:
            draw_text(painter, rect, "nothing to draw", "faint", "small", CENTRE)
        frame = PlotArea(rect, self.across, Scale(high=self.top))
        painter.save()
        painter.setClipRect(rect)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for mark in sorted(self.marks, key=lambda mark: not is_faded(mark.colour, single)):
            painter.setOpacity(mark.opacity * (FADED if is_faded(mark.colour, single) else 1))
            mark.paint(painter, frame)
        painter.restore()
        painter.setPen(theme.colour("outline"))
        painter.drawLine(QLineF(rect.bottomLeft(), rect.bottomRight()))
