"""Axes: from the data's units to pixels, and ticks that never collide."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF

from nbgui.core.arrays import Floats
from nbgui.core.clock import Clock, clock_text
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.histogram import in_whole_numbers
from nbgui.core.formatting import number
from nbgui.core.round_numbers import round_at_least, round_hours
from nbgui.gui.look import theme
from nbgui.gui.widgets.text import line_height, text_width

Span = tuple[float, float]
# Each tick's share of the way along the axis, and its text.
Ticks = list[tuple[float, str]]

# A log axis without a span shows at most this many powers of ten.
_DECADES = 6
# Qt's painter fails on coordinates that are very far outside the picture.
_FAR = 30_000
_TIGHTEST_LANES = 0.5  # of a line of text
_ROUND_ON_A_CLOCK = np.array([1, 60, 3600, 86_400, 600, 10, 21_600, 1800, 300, 7200, 30]) / 3600


@dataclass(frozen=True)
class Axis:
    title: str = ""
    # The values at its ends. By default, a little more than the marks take in.
    span: Span | None = None
    _: KW_ONLY
    # Categories, which stand at 0, 1, 2, …
    labels: Sequence[str] | None = None
    # The categories are lanes that nothing else names, so their names shrink before any is left out.
    lanes: bool = False
    format: Callable[[float], str] | None = None
    log: bool = False
    # Above 0, the axis is even up to about this value on either side of 0, and logarithmic beyond.
    knee: float = 0.0
    # Ticks at whole numbers only, as for counts.
    whole: bool = False
    # The values are hours, and read as on this clock.
    clock: Clock | None = None
    # Outside these values there is no tick, though the axis may go on.
    possible: Span = -math.inf, math.inf

    @classmethod
    def of(cls, attribute: Attribute, span: Span | None = None, **settings: Any) -> Self:
        """With the attribute's unit, and ticks only at values that it could have."""
        title = attribute.title + ", logarithmic" * bool(settings.get("knee"))
        if attribute.kind.has_labels:
            return cls(title, span, **settings)
        whole, clock = in_whole_numbers(attribute), attribute.clock
        least = 0 if (whole or clock) and (attribute.ranking.values[:1] >= 0).all() else -math.inf
        most = 24 if clock is Clock.TIME_OF_DAY else math.inf
        return cls(title, span, whole=whole, clock=clock, possible=(least, most), **settings)


@dataclass(frozen=True)
class Scale:
    """An axis and the values at its ends; on a log axis, their logarithms."""

    axis: Axis = Axis()
    low: float = 0.0
    high: float = 1.0

    @classmethod
    def fitted(cls, axis: Axis, extents: Iterable[ArrayLike], padding: float) -> "Scale":
        if axis.labels is not None and not axis.span:
            return cls(axis, -0.5, max(1, len(axis.labels)) - 0.5)
        parts = [axis.span] if axis.span else extents
        values = _straightened(np.concatenate([[], *map(np.ravel, parts)]), axis)
        values = values[np.isfinite(values)].clip(-4e307, 4e307)
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        if low == high:
            half = abs(low) / 10 or 1.0
            return cls(axis, low - half if low or axis.log else 0.0, high + half)
        if axis.span:
            return cls(axis, low, high)
        low = max(low, high - _DECADES) if axis.log else low
        margin = padding * (high - low)
        return cls(axis, low - margin if low or axis.log else 0.0, high + margin)

    def part(self, start: float, end: float) -> "Scale":
        """The stretch between two shares of the way along."""
        length = self.high - self.low
        low, high = self.low + start * length, self.low + end * length
        return Scale(self.axis, low, high) if high > low else self

    def share(self, values: ArrayLike) -> Floats:
        with np.errstate(over="ignore"):
            return (_straightened(values, self.axis) - self.low) / (self.high - self.low)

    def value(self, share: float) -> float:
        place = self.low + share * (self.high - self.low)
        if self.axis.knee:
            return self.axis.knee * math.sinh(place)
        return float(10 ** min(place, 308)) if self.axis.log else place

    def ticks(self, pixels: float, horizontal: bool) -> Ticks:
        """As many as fit with room to spare."""
        categories = self.axis.labels is not None
        room = (theme.scaled(56) if horizontal else line_height("small")) * (1 if categories else 1.3)
        room *= _TIGHTEST_LANES if self.axis.lanes else 1 if horizontal or categories else 1.7
        ticks = self._ticks(pixels / room)
        if horizontal and ticks:
            widest = max(text_width(text, "small") for _, text in ticks)
            if not categories:
                room = max(room, widest + 24)
            elif pixels / (self.high - self.low) < room:
                # Too many to shorten each: show fewer, with enough of each to tell them apart.
                room = min(widest + 12, theme.scaled(140))
            ticks = self._ticks(pixels / room)
        return ticks

    def type_size(self, pixels: float) -> float:
        """How much of their usual size the ticks' texts have."""
        apart = pixels / (self.high - self.low) / line_height("small")
        return min(max(apart, _TIGHTEST_LANES) / 0.75, 1.0) if self.axis.lanes else 1.0

    def _ticks(self, most: float) -> Ticks:
        axis, length = self.axis, self.high - self.low
        if axis.knee and (ticks := self._round_ticks(most))[2:]:
            return ticks
        if axis.knee:  # It is zoomed in so far that even steps fit.
            even = Scale(replace(axis, knee=0.0), self.value(0), self.value(1))
            return [(float(self.share(even.value(at))), text) for at, text in even._ticks(most / 2)]
        rough = max(length / max(most, 1.5), 1e-305, 4 * math.ulp(max(abs(self.low), abs(self.high))))
        if axis.labels is not None:
            step = float(math.ceil(rough))
        else:
            step = round_hours(rough) if axis.clock else round_at_least(rough)
            step = max(step, 1.0) if axis.whole or (axis.log and length >= 2) else step
        low, high = max(self.low, axis.possible[0]), min(self.high, axis.possible[1])
        counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        return [((count * step - self.low) / length, self._text(count * step, step)) for count in counts]

    def _round_ticks(self, most: float) -> Ticks:
        """0, and 1, 2 and 5 times the powers of ten, as far as there is room."""
        axis, (least, greatest) = self.axis, self.axis.possible
        first, last = (math.log10(max(axis.knee, abs(self.value(end)))) for end in (0, 1))
        powers = 10.0 ** np.arange(math.floor(math.log10(axis.knee)), max(first, last) + 1)
        sizes = np.outer((1, 5, 2), powers).ravel()
        sizes = np.append(_ROUND_ON_A_CLOCK, sizes[sizes >= 100]) if axis.clock else sizes
        ticks: Ticks = []
        for value in (0, *np.outer(sizes[sizes >= axis.whole], (1, -1)).ravel().tolist()):
            at = float(self.share(value))
            clear = all(abs(at - other) * most >= 0.8 for other, _ in ticks)
            if clear and 0 <= at <= 1 and least <= value <= greatest:
                ticks.append((at, clock_text(value, axis.clock) if axis.clock else number(value)))
        return sorted(ticks)

    def _text(self, place: float, step: float) -> str:
        axis = self.axis
        if axis.labels is not None:
            return axis.labels[round(place)] if 0 <= round(place) < len(axis.labels) else ""
        if axis.log:
            return (axis.format or number)(float(f"{10 ** min(place, 308):.3g}"))
        if axis.format:
            return axis.format(place)
        if axis.clock:
            return clock_text(place, axis.clock)
        largest, decimals = max(abs(self.low), abs(self.high), step), -math.floor(math.log10(step) + 1e-9)
        if 1e-4 <= largest < 1e15:
            return f"{place:z,.{max(0, decimals)}f}"
        return f"{place:z.{max(1, math.floor(math.log10(largest)) + decimals + 1)}g}"


@dataclass(frozen=True)
class PlotArea:
    """The data area during one painting."""

    rect: QRectF
    across: Scale
    up: Scale
    # Where text has been drawn so far.
    taken: list[QRectF] = field(default_factory=list)

    def x(self, values: ArrayLike) -> Floats:
        return self.rect.left() + _pixels(self.across.share(values), self.rect.width())

    def y(self, values: ArrayLike) -> Floats:
        return self.rect.bottom() - _pixels(self.up.share(values), self.rect.height())


def _pixels(shares: Floats, length: float) -> Floats:
    reach = _FAR / max(length, 1)
    return np.clip(shares, -reach, reach) * length


def _straightened(values: ArrayLike, axis: Axis) -> Floats:
    floats = np.asarray(values, dtype=float)
    if axis.knee:
        floats = np.arcsinh(floats / axis.knee)
    with np.errstate(divide="ignore"):
        return np.log10(floats.clip(0)) if axis.log else floats
