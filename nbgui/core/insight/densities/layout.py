"""Where an attribute's data lies, so that its axis and bars stay put while the model changes."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints, ratio
from nbgui.core.bayes.tally import Tally
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.histogram import bar_edges
from nbgui.core.round_numbers import round_at_least

Span = tuple[float, float]

# Between these sizes, an axis and the densities along it are both finite.
SMALLEST, LARGEST = 1e-304, 1e307
# The axis leaves the tails out when they would make it this many times as long.
LONG_TAIL = 2.5
FEW_ROWS = 60
# Each class fills only a part of the axis, so bars are as fine as for this many times the rows.
FINER = 6
MOST_BARS = 48


@dataclass(frozen=True, eq=False)
class AxisLayout:
    ends: Span  # of the values, with half of the gap to the next one
    span: Span  # of the axis
    edges: Floats  # of the histogram
    beyond: int  # how many rows a long tail puts outside the span
    has_long_tail: bool
    # Above 0, the axis is even up to about this value and logarithmic beyond.
    knee: float = 0.0

    @classmethod
    def of(cls, training: TrainingData, index: int, tally: Tally, whole: bool = False) -> Self | None:
        """None where the values give no axis. `whole` takes in the longest of tails."""
        if training.table.attributes[index].kind.has_labels:
            return None
        values, rows = tally.present(0), tally.rows[0].compress(tally.rows[0] > 0)
        if len(values) < 2 or max(-values[0], values[-1]) > LARGEST / 4 or values[-1] - values[0] < SMALLEST:
            return None
        low, high = _bulk(tally, values, rows.cumsum())
        long_tail = bool(SMALLEST < high - low < (values[-1] - values[0]) / LONG_TAIL)
        if whole or not long_tail:
            low, high = float(values[0]), float(values[-1])
        # The fewer the rows, the farther their curves reach past them.
        margin = min(max(1.6 / math.sqrt(rows.sum()), 0.08), 0.5) * (high - low)
        if not long_tail:
            margin = max(margin, (high - low) / len(values))
        first, last = np.searchsorted(values, low - margin), np.searchsorted(values, high + margin, "right")
        inside = int(rows[first:last].sum())
        # Bars narrower than the gaps between the values would tower over a model that fits them well.
        edges = bar_edges(values[first:last], FINER * inside, int(np.clip(last - first - 1, 1, MOST_BARS)))
        span = min(low - margin, float(edges[0])), max(high + margin, float(edges[-1]))
        half_gap = float(np.diff(values[:1000]).min()) / 2
        ends = float(values[0]) - half_gap, float(values[-1]) + half_gap
        return cls(ends, span, edges, int(rows.sum()) - inside, long_tail)

    def stretched(self, tally: Tally) -> Self:
        """On a logarithmic axis, if that has room for both a long tail and the bulk of the rows."""
        values, rows = tally.present(0), tally.rows[0].compress(tally.rows[0] > 0)
        if not self.has_long_tail:
            return self
        sizes = np.argsort(np.abs(values))[int(0 in values) :]
        knee = round_at_least(float(quantiles(np.abs(values[sizes]), rows[sizes].cumsum(), [0.02])[0]) / 2)
        if knee < max(-values[0], values[-1]) * 1e-30:
            return self
        places = np.arcsinh(values / knee)
        low, high = quantiles(places, (rows * (values != 0)).cumsum(), [0.1, 0.9])
        length = places[-1] - places[0]
        if high - low < length / 4:
            return self
        bars = int(np.clip(math.sqrt(FINER * rows.sum()) / 2, 8, min(MOST_BARS, max(8, len(values) // 3))))
        edges = knee * np.sinh(np.linspace(places[0], places[-1], bars + 1))
        edges[[0, -1]] = values[[0, -1]]
        left, right = knee * np.sinh([places[0] - length / 16, places[-1] + length / 16])
        return replace(self, span=(float(left), float(right)), edges=edges, beyond=0, knee=knee)

    def places(self, values: Floats) -> Floats:
        """Where values lie along the axis. Heights are drawn for a unit of this, so that areas are shares."""
        return np.arcsinh(values / self.knee) if self.knee else values

    def room(self, values: Floats) -> Floats | float:
        """How much of the attribute's own unit a unit of the axis holds."""
        return np.hypot(values, self.knee) if self.knee else 1.0


@dataclass(frozen=True, eq=False)
class Observed:
    """The values that the curves were learned from."""

    edges: Floats
    heights: Floats  # [class, bar], on the scale of a density
    rugs: tuple[Floats, ...] | None  # each class's distinct values, when the rows are too few for bars
    middles: Floats  # [class]: the mean of its deciles, by which the classes are put in order
    blurred: bool = False  # whether privacy has widened some bars, or left them out

    @classmethod
    def of(cls, tally: Tally, layout: AxisLayout, piles: Floats | None = None) -> Self:
        """The rows at the values of `piles` are drawn apart, and so are in no bar."""
        cuts = layout.edges.copy()
        cuts[0] = math.nextafter(cuts[0], -math.inf)
        loose = (
            tally
            if piles is None
            else replace(tally, weights=tally.weights * ~np.isin(tally.cells.values, piles))
        )
        counts = loose.bin_counts(cuts[None])[0]
        shares = ratio(counts[:, 1:-1], tally.by_class(tally.weights)[0][:, None], otherwise=0.0)
        rugs = None
        if tally.rows.sum() <= FEW_ROWS:
            rugs = tuple(class_values(tally, index)[0] for index in range(len(counts)))
        heights = per_unit(shares, layout.places(layout.edges))
        return cls(layout.edges, heights, rugs, _middles(tally))


def shares_at(tally: Tally, values: Floats) -> Floats:
    """[class, value]: how much of each class is exactly at these ascending values."""
    cells = tally.cells
    at = np.flatnonzero(np.isin(cells.values, values))
    owners = np.searchsorted(cells.class_starts, at, "right") - 1
    weights = np.zeros((cells.class_count, len(values)))
    np.add.at(weights, (owners, np.searchsorted(values, cells.values[at])), tally.weights[0, at])
    return ratio(weights, tally.by_class(tally.weights)[0][:, None], otherwise=0.0)


def _middles(tally: Tally) -> Floats:
    reached = np.append(0, tally.weights[0].cumsum())
    ends = reached[tally.cells.class_starts]
    deciles = ends[:-1, None] + np.diff(ends)[:, None] * np.linspace(0.1, 0.9, 9)
    values = np.append(tally.cells.values, 0).take(np.searchsorted(reached[1:], deciles))
    middles: Floats = (values / 9).sum(axis=1)
    return middles


def per_unit(shares: Floats, edges: Floats) -> Floats:
    """Shares [class, bin] as densities."""
    with np.errstate(over="ignore"):
        return np.minimum(ratio(shares, np.diff(edges), otherwise=0.0), LARGEST / 100)


def class_values(tally: Tally, index: int) -> tuple[Floats, Floats]:
    """One class's distinct values, ascending, and their weights."""
    own = slice(*tally.cells.class_starts[index : index + 2])
    weights = tally.weights[0, own]
    return tally.cells.values[own].compress(weights > 0), weights.compress(weights > 0)


def quantiles(values: Floats, reached: Floats, shares: Floats | list[float]) -> Floats:
    """For ascending values and the running sum of their weights."""
    places: Ints = np.searchsorted(reached[:-1], np.asarray(shares) * reached[-1])
    return values.take(places)


def _bulk(tally: Tally, values: Floats, reached: Floats) -> Span:
    """Nearly all of the rows, and the middle half of every class."""
    low, high = quantiles(values, reached, [0.1, 0.9]).tolist()
    low, high = low - 1.5 * (high - low), high + 1.5 * (high - low)
    if low == high or (low <= values[0] and values[-1] <= high):
        return float(values[0]), float(values[-1])
    for index in range(tally.cells.class_count):
        own, weights = class_values(tally, index)
        if len(own):
            lower, upper = quantiles(own, weights.cumsum(), [0.25, 0.75]).tolist()
            low, high = min(low, lower), max(high, upper)
    inside = values[np.searchsorted(values, low) : np.searchsorted(values, high, "right")]
    return float(inside[0]), float(inside[-1])
