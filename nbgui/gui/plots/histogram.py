"""An attribute's bars by class, with cuts that can be dragged, added and deleted."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter

from nbgui.core.arrays import Floats
from nbgui.core.clock import HOUR
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.data.histogram import in_whole_numbers
from nbgui.core.data.labels import value_text
from nbgui.core.data.summary import Distribution
from nbgui.core.formatting import amount, counted, percent
from nbgui.core.round_numbers import round_hours
from nbgui.core.steps.editing import cut_texts
from nbgui.gui.look import theme
from nbgui.gui.plots.axes import Axis, PlotArea
from nbgui.gui.plots.keys import FADED, Key, class_keys, is_faded
from nbgui.gui.plots.marks import Bars, Colour, Mark, Rule
from nbgui.gui.plots.plot import Plot
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.text import text_width

NO_CLASS = "no class"
_GRIP_PIXELS = 7
_LABEL_BAR = 0.8
_HEADROOM = 1.12  # For the cuts' handles and labels.
# A longer legend would take the bars' room. The strip and the read-out name the classes too.
_MOST_KEYS = 12
# With more classes than this the bars are plain, but for the class that is singled out.
MOST_COLOURS = 100
# Year 1 and year 9999, in milliseconds: an axis may reach past the dates that can be written.
_DATES = -62_135_596_800_000, 253_402_214_400_000
_TEN_DAYS = 864_000_000


class Arrangement(StrEnum):
    STACKED = "Stacked"
    SIDE_BY_SIDE = "Side by side"
    SHARES = "Shares"


def group_colour(group: int, group_count: int) -> Colour:
    if group < group_count - 1:
        return group
    return "faint" if group else "accent"


@dataclass(frozen=True, eq=False)
class _Cut(Rule):
    """Shows its label only where that stays clear of the next cut's handle."""

    following: float = math.inf

    def paint(self, painter: QPainter, frame: PlotArea) -> None:
        room = frame.x(self.following) - frame.x(self.at) - theme.scaled(18)
        Rule.paint(
            self if text_width(self.label, "small") <= room else replace(self, label=""), painter, frame
        )


class HistogramPlot(Plot):
    of_open_data = True
    cuts_edited = Signal(object)  # The new cuts, ascending.

    def __init__(self) -> None:
        super().__init__("Histogram", read_out=self.read_out)
        self._shown: tuple[Attribute, Distribution, tuple[str, ...]] | None = None
        self._arrangement = Arrangement.STACKED
        self._cuts: tuple[float, ...] | None = None
        self._applied = False
        self.rule_dropped.connect(self._move_cut)
        self.double_clicked.connect(self._add_or_delete_cut)

    def show_bars(self, attribute: Attribute, found: Distribution, class_labels: tuple[str, ...]) -> None:
        self._shown = attribute, found, class_labels
        self.setAccessibleName(f"Histogram of {attribute.name}")
        self._redraw()

    def show_cuts(self, cuts: tuple[float, ...] | None, applied: bool = False) -> None:
        """Dashed until they are applied. With None, no cut can be added either."""
        if (cuts, applied) != (self._cuts, self._applied):
            self._cuts, self._applied = cuts, applied
            self._redraw()

    def arrange(self, arrangement: Arrangement) -> None:
        self._arrangement = arrangement
        self._redraw()

    def single_out(self, index: int | None) -> None:
        if index != self.single:
            super().single_out(index)
            self._redraw()

    def read_out(self, x: float, y: float) -> list[Key]:
        if self._shown is None:
            return []
        _, found, class_labels = self._shown
        edges, counts = found.histogram.edges, found.histogram.counts
        bar = int(np.searchsorted(edges, x)) - 1
        if not 0 <= bar < len(edges) - 1:
            return []
        keys = [Key(self._bar_name(bar), value=counted(counts[:, bar].sum(), "row"))]
        names, shares = (*class_labels, NO_CLASS), found.shares[:, bar]
        for group in np.argsort(-shares, kind="stable")[: np.count_nonzero(shares) if class_labels else 0]:
            value = f"{amount(counts[group, bar])} ({percent(shares[group], 0)})"
            keys.append(Key(names[group], group_colour(int(group), len(names)), value))
        return keys

    def numbers(self) -> list[Column]:
        if self._shown is None:
            return []
        attribute, found, class_labels = self._shown
        edges, counts = found.histogram.edges, found.histogram.counts
        bars = [Column(attribute.title, list(map(self._bar_name, range(len(edges) - 1))))]
        if found.labels is None and attribute.kind is Kind.NUMERIC:
            bars += [Column("Above", edges[:-1]), Column("Up to", edges[1:])]
        heights = found.shares if self._arrangement is Arrangement.SHARES else counts
        names = (*class_labels, NO_CLASS if class_labels else "Rows")
        return bars + list(map(Column, names, heights if counts[-1].any() else heights[:-1]))

    def note(self) -> str:
        return "The upright lines are the cuts." if self._cuts and self._applied else ""

    def _redraw(self) -> None:
        if self._shown is None:
            return
        attribute, found, class_labels = self._shown
        arrangement = self._arrangement if 0 < len(class_labels) <= MOST_COLOURS else Arrangement.STACKED
        single = self.single if self.single in range(len(class_labels)) else None
        marks = _bars(found, arrangement, single)
        cuts, colour = self._cuts or (), "text" if self._applied else "muted"
        marks += [
            _Cut(
                cut,
                following,
                colour=colour,
                dashed=not self._applied,
                draggable=True,
                label=text,
                screen_only=not self._applied,
            )
            for cut, following, text in zip(
                cuts, (*cuts[1:], math.inf), cut_texts(cuts, attribute.clock), strict=False
            )
        ]
        counts = found.histogram.counts
        x = Axis.of(
            attribute, labels=found.labels, format=self._text if attribute.kind is Kind.DATE else None
        )
        if arrangement is Arrangement.SHARES:
            y = Axis("Share of the bar's rows", (0, _HEADROOM), format=_share_tick)
        else:
            top = (counts.sum(axis=0) if arrangement is Arrangement.STACKED else counts).max(initial=0)
            y = Axis("Rows", (0, _HEADROOM * top), whole=top >= 2)
        classless = [Key(NO_CLASS, "faint")] if class_labels and counts[-1].any() else []
        legend = class_keys(class_labels) + classless
        self.draw(
            marks,
            x,
            y,
            legend=legend if len(class_labels) <= MOST_COLOURS else (),
            legend_on_screen=len(legend) <= _MOST_KEYS,
        )

    def _bar_name(self, bar: int) -> str:
        """Whole numbers are named by those that the bar holds, since its edges lie between them."""
        assert self._shown is not None
        attribute, found, _ = self._shown
        if found.labels:
            return found.labels[bar]
        low, high = found.histogram.edges[bar : bar + 2]
        if in_whole_numbers(attribute):
            low, high = np.floor(low) + 1, np.floor(high)
        return f"{' to '.join(dict.fromkeys(map(self._text, (low, high))))} {attribute.unit}".rstrip()

    def _text(self, value: float) -> str:
        assert self._shown is not None
        attribute, edges = self._shown[0], self._shown[1].histogram.edges
        if attribute.kind is not Kind.DATE:
            size = max(abs(edges[0]), abs(edges[-1])) / (edges[1] - edges[0])
            return value_text(attribute, value, 3 + round(math.log10(max(size, 1))), unit=False)
        moment = attribute.value_text(round(min(max(value, _DATES[0]), _DATES[1]), -3)) or ""
        return moment[:10] if edges[-1] - edges[0] > _TEN_DAYS else moment.replace("T", " ")

    def _move_cut(self, index: int, value: float) -> None:
        cuts = self._cuts or ()
        self._edit({*cuts[:index], self._rounded(value), *cuts[index + 1 :]})

    def _add_or_delete_cut(self, x: float, y: float) -> None:
        if self._cuts is None:
            return
        nearest = min(self._cuts, key=lambda cut: abs(cut - x), default=math.inf)
        on_a_cut = abs(nearest - x) <= _GRIP_PIXELS * self.pixel_size()[0]
        self._edit(set(self._cuts) - {nearest} if on_a_cut else {*self._cuts, self._rounded(x)})

    def _edit(self, cuts: set[float]) -> None:
        self.cuts_edited.emit(tuple(sorted(cuts)))
        self._redraw()

    def _rounded(self, value: float) -> float:
        """No more digits than the pointer can choose."""
        finest = max(4 * self.pixel_size()[0], 1e-307)
        if self._shown and self._shown[0].clock:
            step = round_hours(finest / 2)
            return round(round(value / step) * step * HOUR) / HOUR
        return round(float(value), -math.floor(math.log10(finest)))


def _share_tick(share: float) -> str:
    return percent(share, 0) if share < 1.001 else ""


def _bars(found: Distribution, arrangement: Arrangement, single: int | None) -> list[Mark]:
    edges = found.histogram.edges
    heights = found.shares if arrangement is Arrangement.SHARES else found.histogram.counts
    left, width = edges[:-1], np.diff(edges)
    if found.labels is not None or arrangement is Arrangement.SIDE_BY_SIDE:
        left, width = left + width * (1 - _LABEL_BAR) / 2, width * _LABEL_BAR
    if len(heights) - 1 > MOST_COLOURS:
        own = [] if single is None else [Bars(left, left + width, heights[single], colour=single)]
        return [Bars(left, left + width, heights.sum(axis=0), colour="faint" if own else "accent"), *own]
    groups = np.flatnonzero(heights.any(axis=1)).tolist()
    if arrangement is not Arrangement.SIDE_BY_SIDE:
        # The class that is singled out stands on the axis, where its shape can be read.
        groups.sort(key=lambda group: group != single)
    marks: list[Mark] = []
    base = np.zeros(len(left))
    for place, group in enumerate(groups):
        colour = group_colour(group, len(heights))
        if arrangement is Arrangement.SIDE_BY_SIDE:
            part = width / len(groups)
            marks.append(Bars(left + place * part, left + (place + 1) * part, heights[group], colour=colour))
        else:
            marks.append(Bars(left, left + width, base + heights[group], base, colour=colour))
            base = base + heights[group]
    return marks


def paint_sketch(painter: QPainter, box: QRectF, counts: Floats, single: int | None) -> None:
    """Stacked bars [group, bar] without axes, small enough for a cell of a table."""
    if not (tallest := counts.sum(axis=0).max(initial=0)):
        return
    step = min(box.width() / counts.shape[1], box.width() / 4)
    heights = counts / tallest * box.height()
    tops = box.bottom() - heights.cumsum(axis=0)
    lefts = (box.left() + step * np.arange(counts.shape[1] + 1)).round().tolist()
    for group in np.flatnonzero(counts.any(axis=1)).tolist():
        name = group_colour(group, len(counts))
        colour = theme.colour(name, FADED if is_faded(name, single) else 1)
        for bar, (top, height) in enumerate(zip(tops[group].tolist(), heights[group].tolist(), strict=True)):
            if height:
                painter.fillRect(QRectF(lefts[bar], top, lefts[bar + 1] - lefts[bar] - 1, height), colour)
