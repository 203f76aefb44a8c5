"""Fayyad and Irani's cuts, for all fits of a tally at once.

The best cut of a stretch is found by branch and bound: try a few places, and look between two of them
only if a cut there could be better. It is the cut that trying every place would give.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints, run_starts
from nbgui.core.bayes.tally import Tally

FEWEST_BRANCHES = 8
# A round costs about as much to set up as trying this many places for one class does.
PLACES_A_ROUND = 1000
# With more classes than this, a stretch leaves out those that it has no row of.
FEW_CLASSES = 30
TIE = 1e-12 * math.log(2)  # Entropies here are in nats.
TINY = np.finfo(float).tiny


@dataclass(frozen=True, eq=False)
class _Stretches:
    """Runs of distinct values, from `lows` up to but without `highs`, that may be cut further."""

    fits: Ints
    lows: Ints
    highs: Ints
    # [class, stretch]: those that each may have rows of, in their order. None stands for all.
    classes: Ints | None = None

    def where(self, kept: Bools | Ints) -> "_Stretches":
        classes = None if self.classes is None else self.classes[:, kept]
        return _Stretches(self.fits[kept], self.lows[kept], self.highs[kept], classes)

    def cut_at(self, places: Ints) -> "_Stretches":
        lows, highs = np.append(self.lows, places), np.append(places, self.highs)
        classes = None if self.classes is None else np.tile(self.classes, 2)
        return _Stretches(np.tile(self.fits, 2), lows, highs, classes)


class _RunningTotals:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        # numpy adds up whole numbers several times as fast.
        whole = tally.weights.clip(max=2**31).astype(int)
        weights = whole if np.array_equal(whole, tally.weights) else tally.weights
        self._weights = np.zeros((tally.fit_count, weights.shape[1] + 1), weights.dtype)
        np.cumsum(weights, axis=1, out=self._weights[:, 1:])
        self._rows = np.zeros(tally.rows.size + 1, dtype=int)
        self._rows[1:].reshape(tally.rows.shape)[:] = tally.rows
        np.cumsum(self._rows, out=self._rows)

    def weights(self, stretches: _Stretches, places: Ints) -> Floats:
        """[class, …, stretch]; the difference between two places is the weight from one to the other."""
        classes = stretches.classes
        if classes is not None and places.ndim > 1:
            classes = classes[:, None]
        cells: Ints = self._tally.cells.first_from(places, classes) + stretches.fits * self._weights.shape[1]
        return self._weights.take(cells).astype(float, copy=False)

    def rows(self, fits: Ints, places: Ints) -> Ints:
        return self._rows.take(fits * np.size(self._tally.rows, 1) + places)

    def neighbours(self, fits: Ints, places: Ints) -> tuple[Floats, Floats]:
        """The nearest values below and above a cut that the fit's own rows have."""
        rows, values = self.rows(fits, places), self._tally.lines
        below, above = self._rows.searchsorted(rows), self._rows.searchsorted(rows, side="right")
        return values[fits, (below - 1) % values.shape[1]], values[fits, (above - 1) % values.shape[1]]


def mdl_cuts(tally: Tally) -> tuple[Ints, Floats, Floats]:
    """Each cut's fit, and the two values that it parts. In no order."""
    totals = _RunningTotals(tally)
    fits = np.arange(tally.fit_count)
    stretches = _Stretches(fits, np.zeros_like(fits), np.full_like(fits, tally.rows.shape[1]))
    cut_fits, cut_places = [], []
    while len(stretches.fits):
        cut, places = _cut_once(stretches, totals)
        cut_fits.append(cut.fits)
        cut_places.append(places)
        stretches = cut.cut_at(places)
    fits = np.concatenate(cut_fits)
    return fits, *totals.neighbours(fits, np.concatenate(cut_places))


def _cut_once(stretches: _Stretches, totals: _RunningTotals) -> tuple[_Stretches, Ints]:
    """The stretches whose best cut pays for itself, and where."""
    base = totals.weights(stretches, stretches.lows)
    whole = totals.weights(stretches, stretches.highs) - base
    mixed = np.count_nonzero(whole, axis=0) > 1
    stretches, base, whole = stretches.where(mixed), base[:, mixed], whole[:, mixed]
    if len(whole) > FEW_CLASSES:
        kept = np.argsort(whole == 0, axis=0, kind="stable")[: np.count_nonzero(whole, axis=0).max(initial=1)]
        base, whole = np.take_along_axis(base, kept, 0), np.take_along_axis(whole, kept, 0)
        own = kept if stretches.classes is None else np.take_along_axis(stretches.classes, kept, 0)
        stretches = replace(stretches, classes=own)
    rows = totals.rows(stretches.fits, stretches.highs) - totals.rows(stretches.fits, stretches.lows)
    cost, present, spread = _disorder(whole)
    price = np.log(np.maximum(rows - 1, 1)) + present * math.log(3) + np.log1p(-2 * 3.0**-present) - spread

    places = _best_places(stretches, totals, base, whole, cost - np.maximum(price, 0))
    left = totals.weights(stretches, places) - base
    (left_cost, _, left_spread), (right_cost, _, right_spread) = _disorder(left), _disorder(whole - left)
    gain = cost - left_cost - right_cost
    pays = (gain > TIE * whole.sum(axis=0)) & (gain > price + left_spread + right_spread)
    return stretches.where(pays), places[pays]


def _best_places(
    stretches: _Stretches, totals: _RunningTotals, base: Floats, whole: Floats, ceiling: Floats
) -> Ints:
    """The place of least cost in each stretch; its low end if none is under the ceiling."""
    weight = whole.sum(axis=0)
    tie = TIE * weight
    owners, lows, highs = np.arange(len(weight)), stretches.lows, stretches.highs
    tried = [(owners[:0], lows[:0], ceiling[:0])]
    while len(owners):
        widest = (highs - lows).max()
        branches = min(widest, max(FEWEST_BRANCHES, PLACES_A_ROUND // (len(owners) * len(base))))
        places = lows + (highs - lows) * np.arange(branches + 1)[:, None] // branches
        left = totals.weights(stretches.where(owners), places) - base[:, None, owners]
        class_terms = _x_log_x(left) + _x_log_x(whole[:, None, owners] - left)
        left_weight, total = left.sum(axis=0), weight[owners]
        costs = _x_log_x(left_weight) + _x_log_x(total - left_weight) - class_terms.sum(axis=0)
        np.minimum.at(ceiling, owners, costs.min(axis=0))
        limit = (ceiling + tie)[owners]
        branch, line = np.nonzero(costs <= limit)
        tried.append((owners[line], places[branch, line], costs[branch, line]))
        if widest <= branches:
            break
        promising = _least_costs_between(left, class_terms, left_weight, total) <= limit
        branch, line = np.nonzero(promising & (places[1:] - places[:-1] > 1))
        owners, lows, highs = owners[line], places[branch, line], places[branch + 1, line]
    owners, places, costs = (np.concatenate(column) for column in zip(*tried, strict=True))
    tied = costs <= (ceiling + tie)[owners]
    owners, places = owners[tied], places[tied]
    left = totals.weights(stretches.where(owners), places) - base[:, owners]
    order = np.lexsort((places, _entropy_as_weka(left, whole[:, owners] - left), owners))
    winners = order[run_starts(owners[order])]
    best = stretches.lows.copy()
    best[owners[winners]] = places[winners]
    return best


def _entropy_as_weka(left: Floats, right: Floats) -> Floats:
    """Mirror-image cuts tie, and Weka's rounding picks one. Adding up in its order picks the same."""
    from scipy.special import xlogy

    weights = np.vstack([left, left.sum(axis=0), right, right.sum(axis=0)])
    terms = xlogy(weights, weights)
    terms[[len(left), -1]] *= -1
    entropy: Floats = -terms.cumsum(axis=0)[-1] / ((weights[len(left)] + weights[-1]) * math.log(2))
    return entropy


def _least_costs_between(left: Floats, class_terms: Floats, left_weight: Floats, total: Floats) -> Floats:
    """A lower bound on the cost of any cut between two neighbouring tried places.

    The cost is a convex function of the left side's weight, which its tangent bounds, less one convex
    function for each class, which is greatest at an end.
    """
    share = ((left_weight[1:] + left_weight[:-1]) / (2 * total)).clip(1e-9, 1 - 1e-9)
    log_rest = np.log1p(-share)
    slope = np.log(share) - log_rest
    ends = np.minimum(slope * left[:, :-1] - class_terms[:, :-1], slope * left[:, 1:] - class_terms[:, 1:])
    bounds: Floats = _x_log_x(total) + total * log_rest + ends.sum(axis=0)
    return bounds


def _disorder(weights: Floats) -> tuple[Floats, Ints, Floats]:
    """For class weights [class, stretch]: weight × entropy, classes present, and those × entropy."""
    total, present = weights.sum(axis=0), np.count_nonzero(weights, axis=0)
    cost = _x_log_x(total) - _x_log_x(weights).sum(axis=0)
    return cost, present, present * cost / np.maximum(total, TINY)


def _x_log_x(weights: Floats) -> Floats:
    logs: Floats = np.log(np.maximum(weights, TINY))
    logs *= weights
    return logs
