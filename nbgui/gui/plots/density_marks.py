"""The marks that draw an attribute's estimate, for the large plot and the thumbnails alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter

from nbgui.core.arrays import Floats, Ints
from nbgui.core.insight.densities.estimate import Density, Estimate, Shares
from nbgui.gui.look import theme
from nbgui.gui.plots.axes import Axis, PlotArea, Scale
from nbgui.gui.plots.keys import FADED, is_faded
from nbgui.gui.plots.marks import Bars, Curve, Mark, Points, Rug, Segments
from nbgui.gui.widgets.text import CENTRE, draw_text, line_height, text_width

# More curves than this cannot be told apart, and take too long to draw.
MOST_CLASSES = 30
# With more classes than this, their histograms would only blur each other.
MOST_HISTOGRAMS = 8
GROUP_WIDTH = 0.78
_MOST_SIDE_BY_SIDE = 4
_SHARES = Axis(span=(0, 1))


def drawn_classes(shown: Estimate, single: int | None = None) -> list[int]:
    """The classes with values, or the largest of them and the one that is singled out."""
    largest = np.argsort(-shown.weights, kind="stable")[:MOST_CLASSES].tolist()
    known = shown.known
    return sorted(index for index in {*largest, single} if index is not None and known[index])


def fill_for(class_count: int) -> float:
    """Fills get fainter as more of them overlap."""
    return (0.16 if class_count <= 3 else 0.1 if class_count <= 8 else 0.04) * (1.2 if theme.is_dark() else 1)


def in_span(density: Density) -> slice:
    first, last = np.searchsorted(density.x, density.layout.span)
    return slice(max(first - 2, 0), last + 2)


def curve_points(density: Density, log: bool = False) -> tuple[Floats, Floats]:
    """x and [class, x]. On a log scale the model's answers are joined directly, as a bell is smooth there."""
    if log and not density.stepped:
        return density.answers.values, density.answers.densities * density.layout.room(density.answers.values)
    seen = in_span(density)
    return density.x[seen], density.curves[:, seen]


def rising(x: Floats, y: Floats, least: float) -> tuple[Floats, Floats]:
    """Without the ends that lie under `least`, where every class's line would cover the axis."""
    above = np.flatnonzero(y > least)
    kept = slice(max(above[0] - 1, 0), above[-1] + 2) if len(above) else slice(0)
    return x[kept], y[kept]


def observed_marks(density: Density, classes: list[int], scales: Floats, opacity: float) -> list[Mark]:
    observed = density.observed
    if observed.rugs is not None:
        return [Rug(observed.rugs[index], lane % 4, colour=index) for lane, index in enumerate(classes)]
    left, right = observed.edges[:-1], observed.edges[1:]
    heights = observed.heights * scales[:, None]
    return [Bars(left, right, heights[index], colour=index, opacity=opacity) for index in classes]


def pile_marks(density: Density, classes: list[int], scales: Floats, width: float) -> list[Mark]:
    if (piles := density.piles) is None:
        return []
    if len(classes) > _MOST_SIDE_BY_SIDE and len(piles.values) > 2 and not density.curves.any():
        # So many spikes would be a thicket, so each class's tops are joined.
        tops = [(index, piles.heights[index] * scales[index]) for index in classes]
        return [
            *(Curve(piles.values, own, colour=index, width=width / 2.5) for index, own in tops),
            *(Points(piles.values, own, colour=index, size=1.6 * width) for index, own in tops),
        ]
    return [
        Spikes(piles.values, piles.heights[index] * scales[index], lane, len(classes), width, colour=index)
        for lane, index in enumerate(classes)
    ]


def chance_bands(density: Density, classes: list[int]) -> list[Mark]:
    """Stacked from the bottom, in the order given."""
    seen = in_span(density)
    chances = density.chances[classes, seen]
    tops = chances.cumsum(axis=0)
    return [
        Curve(density.x[seen], top, colour=index, width=0, fill=0.6, base=top - own)
        for index, top, own in zip(classes, tops, chances, strict=True)
    ]


def bar_sides(label_count: int, class_count: int) -> tuple[Floats, Floats]:
    """[class, label]: the left and right of each bar, in groups around 0, 1, 2, …"""
    group = min(GROUP_WIDTH, 0.26 * class_count)
    width = group / max(1, class_count)
    left = np.add.outer(width * np.arange(class_count) - group / 2, np.arange(label_count))
    return left, left + width


def share_bars(shares: Shares, classes: list[int], labels: Ints, scales: Floats) -> list[Mark]:
    lefts, rights = bar_sides(len(labels), len(classes))
    return [
        Bars(left, right, shares.smoothed[index, labels] * scales[index], colour=index, opacity=0.85)
        for index, left, right in zip(classes, lefts, rights, strict=True)
    ]


def raw_marks(shares: Shares, classes: list[int], labels: Ints, scales: Floats) -> list[Mark]:
    """A stroke at each plain share, and a ring at the foot of the bars that only smoothing holds up."""
    left, right = (side.ravel() for side in bar_sides(len(labels), len(classes)))
    raw = (shares.raw[:, labels][classes] * scales[classes, None]).ravel()
    inset, unseen = (right - left) * 0.12, raw == 0
    raw[unseen] = np.nan
    return [
        Segments(left + inset, raw, right - inset, raw, colour="text", width=2 if len(raw) <= 60 else 1),
        Zeros(((left + right) / 2)[unseen], 0, colour="text", shape="ring", size=8 if len(raw) <= 60 else 4),
    ]


def chance_stacks(shares: Shares, classes: list[int], labels: Ints) -> list[Mark]:
    chances, at = shares.chances[:, labels][classes], np.arange(len(labels))
    half = min(GROUP_WIDTH, 0.26 * len(classes)) / 2
    return [
        Bars(at - half, at + half, top, top - own, colour=index, opacity=0.6)
        for index, top, own in zip(classes, chances.cumsum(axis=0), chances, strict=True)
    ]


@dataclass(frozen=True, eq=False)
class Zeros(Points):
    """Points that stand on the foot of the plot, which a log scale has too."""

    def paint(self, painter: QPainter, frame: PlotArea) -> None:
        x = frame.x(self.x)
        self.paint_at(painter, x, np.full(len(x), frame.rect.bottom() - theme.scaled(self.size / 2 + 2)))


@dataclass(frozen=True, eq=False)
class Spikes(Mark):
    """A stroke with a dot on it at each value. Those of all lanes stand side by side."""

    x: Floats
    heights: Floats
    lane: int
    lanes: int
    width: float

    def paint(self, painter: QPainter, frame: PlotArea) -> None:
        x, tops = frame.x(self.x), frame.y(self.heights)
        room = min(0.7 * np.diff(x).min(initial=np.inf), frame.rect.width() / 12)
        gap = min(theme.scaled(2.4 * self.width), room / self.lanes)
        x += gap * (self.lane - (self.lanes - 1) / 2)
        width = min(self.width, max(gap, 1.0))
        painter.setPen(self.pen(width))
        painter.drawLines([QLineF(at, frame.rect.bottom(), at, top) for at, top in zip(x, tops, strict=True)])
        seen = tops < frame.rect.bottom() - 2
        Points([], [], colour=self.colour, size=2.4 * width).paint_at(painter, x[seen], tops[seen])


@dataclass(frozen=True, eq=False)
class Names(Mark):
    """Words in each stretch: the first of its wordings that fits, or else most of the last."""

    left: Floats
    right: Floats
    heights: ArrayLike
    wordings: Sequence[Sequence[str]]
    align: Qt.AlignmentFlag = CENTRE
    among: Sequence[str] = ()  # Only names may be shortened, and they stay distinct from these.

    def paint(self, painter: QPainter, frame: PlotArea) -> None:
        area, line, pad = frame.rect, line_height("small"), theme.scaled(4)
        size = min(1, area.height() / (0.65 * line))  # In a low lane the type is smaller.
        if size < 0.6:
            return
        lefts, rights = (frame.x(side).clip(area.left(), area.right()) for side in (self.left, self.right))
        spare = max(area.height() - line, 0) / 2
        middles = np.clip(frame.y(self.heights), area.center().y() - spare, area.center().y() + spare)
        places = np.column_stack(np.broadcast_arrays(lefts + pad, rights - lefts - 2 * pad, middles)) / size
        painter.save()
        painter.scale(size, size)
        for (left, room, middle), wordings in zip(places.tolist(), self.wordings, strict=True):
            if room > 0 and wordings:
                last = wordings[-1] if self.among and room >= theme.scaled(90) else ""
                text = next((text for text in wordings if text_width(text, "small") <= room), last)
                box = QRectF(left, middle - line / 2, room, line)
                draw_text(painter, box, text, "text", "small", self.align, self.among)
        painter.restore()


@dataclass(frozen=True, eq=False)
class Lane(Mark):
    """Marks on a height axis of their own, in the strip of the plot that lies around `place`."""

    place: int
    marks: Sequence[Mark]
    up: Axis = _SHARES
    single: int | None = None
    height: float = 1.0  # Above 1, it reaches into the next lane.

    def paint(self, painter: QPainter, frame: PlotArea) -> None:
        foot, top = frame.y([self.place - 0.5, self.place - 0.5 + self.height]).round().tolist()
        gap = max(1, round((foot - top) / 12))
        strip = QRectF(frame.rect.left(), top + gap, frame.rect.width(), foot - top - gap)
        own = PlotArea(strip, frame.across, Scale.fitted(self.up, (), 0), frame.taken)
        painter.setClipRect(strip.adjusted(0, -gap - 2, 0, 1), Qt.ClipOperation.IntersectClip)
        opacity = max(painter.opacity(), 0.35)  # It covers little, so it stays legible when faded.
        for mark in self.marks:
            painter.setOpacity(opacity * mark.opacity * (FADED if is_faded(mark.colour, self.single) else 1))
            mark.paint(painter, own)
