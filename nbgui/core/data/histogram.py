"""A column's weight by class, in bars."""

import math
import sys
from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.round_numbers import round_at_least

# More distinct values than this never show as a comb, so their gaps need no look.
COARSE_VALUES = 5_000


@dataclass(frozen=True, eq=False)
class Histogram:
    # A value on an edge falls in the lower bar, as with cuts. Label i lies between i − 0.5 and i + 0.5.
    edges: Floats
    counts: Floats  # [class, bar]


def histogram(
    attribute: Attribute, classes: Ints, class_count: int, weights: Floats | None, edges: Floats | None = None
) -> Histogram:
    """Leaves out missing cells, rows of class -1, and values outside the edges."""
    ranking = attribute.ranking
    if edges is None and attribute.kind.has_labels:
        edges = np.arange(-0.5, len(ranking.values), dtype=float)
    elif edges is None:
        edges = bar_edges(ranking.values, len(classes))
    bars = len(edges) - 1
    bounds = np.searchsorted(ranking.values, edges, side="right")
    bounds[0] = np.searchsorted(ranking.values, edges[0])
    lengths = np.diff(bounds, prepend=0, append=len(ranking.values) + 1)
    bar_of_value = np.repeat(np.append(bars, np.arange(bars + 1)), lengths)
    slots = bar_of_value.take(ranking.codes)
    slots += np.multiply(classes + 1, bars + 1, dtype=np.intp)
    counts = np.bincount(slots, weights, (class_count + 1) * (bars + 1)).astype(float)
    return Histogram(edges, counts.reshape(-1, bars + 1)[1:, :-1])


def bar_edges(distinct: Floats, rows: int, most: int = 48) -> Floats:
    """Round, even edges over ascending distinct values. Whole numbers get a whole number of values a bar."""
    if len(distinct) < 2:
        middle = distinct[0] if len(distinct) else 0.0
        half = max(0.5, abs(middle) * 1e-6)
        return np.array([middle - half, middle + half])
    wanted = min(most, max(6, round(2.5 * rows ** (1 / 3))))
    low, high = float(distinct[0]), float(distinct[-1])
    rough = max(high / wanted - low / wanted, 4 * math.ulp(max(abs(low), abs(high))), 1e-307)
    gap = min(_resolution(distinct), 1e307)
    if gap > rough / 8:
        width = gap * max(1, round(rough / gap))
        start = low - gap / 2
    else:
        width = round_at_least(rough / 1.4)
        # Edges between the values that the column's resolution allows give every bar as many of them.
        start = math.floor(low / width) * width - gap / 2
    start = max(min(start, low), -sys.float_info.max)
    with np.errstate(over="ignore"):  # Halves overflow only in the last edge.
        edges: Floats = 2 * (
            start / 2 + width / 2 * np.arange(math.floor((high / 2 - start / 2) / (width / 2)) + 2)
        )
    edges[-1] = max(edges[-1], high)
    return np.nan_to_num(edges)


def in_whole_numbers(attribute: Attribute) -> bool:
    """As far as the lowest values go. With more of them than that, no axis has room for fractions."""
    lowest = attribute.ranking.values[:COARSE_VALUES]
    return attribute.kind is Kind.NUMERIC and not attribute.clock and not (lowest % 1).any()


def _resolution(distinct: Floats) -> float:
    """The step that the values come in; 0 where it is too fine to matter."""
    if len(distinct) > COARSE_VALUES:
        return 0.0
    if np.abs(distinct).max() < 2**53 and not (distinct % 1).any():
        return float(np.gcd.reduce(np.diff(distinct.astype(np.int64))))
    return float(np.diff(distinct / 2).min()) * 2
