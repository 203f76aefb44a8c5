"""Parting a column of numbers into a few ranges with round limits, and naming them."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.clock import HOUR, Clock, clock_text
from nbgui.core.data.dataset import Attribute
from nbgui.core.formatting import number
from nbgui.core.round_numbers import round_at_least, round_down, round_hours, round_up

# A range holds at least so many rows, and the root of their number, or its rate would be mostly luck.
_FEWEST_IN_RANGE = 5


def exact_text(value: float, clock: Clock | None = None) -> str:
    """With the digits that it takes to give the value as it is."""
    if clock:
        return clock_text(value, clock, exact=True)
    digits = next((d for d in range(4, 15) if float(f"{value:.{d}g}") == value), 15)
    return f"{value + 0.0:,.0f}" if value.is_integer() and abs(value) < 1e15 else number(value, digits + 1)


@dataclass(frozen=True, order=True)
class _Limit:
    """Where a range begins: at a value, or just over it."""

    value: float
    over: bool = False


def round_ranges(attribute: Attribute, rows: Ints, most: int, fewest: int) -> tuple[list[str], Ints, Floats]:
    """Ranges with round limits, each distinct value's range, and the ranges' spans."""
    every = attribute.ranking.values
    values, reached = every[rows > 0], np.append(0, rows[rows > 0].cumsum())
    if reached[-1] < max(fewest, 1):
        return [], np.zeros(len(every), int), np.zeros((0, 2))
    limits = _limits(
        values, reached, most, max(fewest, _FEWEST_IN_RANGE, math.isqrt(reached[-1])), attribute.clock
    )
    starts = [0, *(_start(values, limit) for limit in limits), len(values)]
    spans = np.array([(values[start], values[end - 1]) for start, end in pairwise(starts)])
    whole = not (attribute.clock or (values % 1).any()) and np.abs(values).max() < 1e15
    names = [
        exact_text(low, attribute.clock) if low == high else _range_name(start, end, whole, attribute.clock)
        for (low, high), (start, end) in zip(spans.tolist(), pairwise([None, *limits, None]), strict=True)
    ]
    return names, np.searchsorted(spans[1:, 0], every, "right"), spans


def _limits(values: Floats, reached: Ints, most: int, fewest: int, clock: Clock | None) -> list[_Limit]:
    """Again and again, the range that is fullest and widest is cut near its middle.

    `reached` counts the rows before each value, and last all of them.
    """
    tails = _value_at(values, reached, np.array([0.02, 0.98]) * (reached[-1] - 1))
    halves = values.clip(*tails) / 2  # Their distances cannot overflow.
    limits: list[_Limit] = []
    uncut = [(0, len(values))]
    while uncut and len(limits) < most - 1:
        uncut.sort(key=lambda s: (reached[s[1]] - reached[s[0]]) / reached[-1] * np.ptp(halves[slice(*s)]))
        start, end = uncut.pop()
        if limit := _middle(values, reached, int(reached[start]), int(reached[end]), fewest, clock):
            limits.append(limit)
            uncut += [(start, _start(values, limit)), (_start(values, limit), end)]
    return sorted(limits)


def _middle(
    values: Floats, reached: Ints, first: int, end: int, fewest: int, clock: Clock | None
) -> _Limit | None:
    """The roundest number among the middle half of these rows, or the side of a pile that fills that half."""
    spared = max(fewest, (end - first) // 4)
    if end - first <= 2 * spared:  # Between just two rows, a limit would tell their values.
        return None
    low, high = _value_at(values, reached, np.array([first + spared - 1, end - spared])).tolist()
    if low < high:
        return _Limit(_roundest(low, high, clock))
    below, above = reached[values.searchsorted(low)] - first, end - reached[values.searchsorted(low) + 1]
    return _Limit(low, over=bool(above > below)) if max(below, above) >= fewest else None


def _roundest(low: float, high: float, clock: Clock | None) -> float:
    """Over `low`, and no more than `high`."""
    if low < 0 <= high:
        return 0.0
    middle, size = low / 2 + high / 2, min(max(abs(low), abs(high)), 1e307)
    for halvings in range(50):
        step = (round_hours if clock else round_at_least)(max(size / 2**halvings, 1e-307))
        near = [round_down(middle, step), round_up(middle, step)]
        if clock:  # As the column holds them, in whole milliseconds.
            near = [round(value * HOUR) / HOUR for value in near]
        if inside := [value for value in near if low < value <= high]:
            return min(inside, key=lambda value: abs(value - middle))
    return high


def _value_at(values: Floats, reached: Ints, ranks: Floats | Ints) -> Floats:
    return values[reached.searchsorted(ranks, "right") - 1]


def _start(values: Floats, limit: _Limit) -> int:
    return int(values.searchsorted(limit.value, "right" if limit.over else "left"))


def _range_name(start: _Limit | None, end: _Limit | None, whole: bool, clock: Clock | None) -> str:
    if whole and start:
        start = _Limit(math.floor(start.value) + 1.0 if start.over else float(math.ceil(start.value)))
        end = end and _Limit(end.value if end.over else math.ceil(end.value) - 1.0, over=True)
    low, high = (limit and exact_text(limit.value, clock) for limit in (start, end))
    if start is None:
        return "known" if end is None else f"{high} or less" if end.over else f"under {high}"
    if end is None:
        return f"over {low}" if start.over else f"{low} or more"
    return f"{'over ' * start.over}{low} to {'under ' * (not end.over)}{high}"
