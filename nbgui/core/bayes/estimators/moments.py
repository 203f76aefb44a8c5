"""Each class's moments [fit, 3, class]: its weight, its centre, and its squared distances from that.

The fitters here take them straight from numbers [attribute, row], in the order of the folds.
"""

from itertools import pairwise

import numpy as np

from nbgui.core.arrays import BATCH_SIZE, Floats, Ints, all_others, ratio, run_starts, sort_order
from nbgui.core.bayes.counting import Folds
from nbgui.core.bayes.lattice import Lattice
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.work import Progress


def moments(steps: Floats, weights: Floats, class_starts: Ints, totals: Floats) -> Floats:
    """Of steps [fit, cell], which it overwrites. `totals` are the classes' weights."""
    found, divisors = np.stack([totals] * 3, axis=1), np.where(totals > 0, totals, 1)
    for index, (start, end) in enumerate(pairwise(class_starts.tolist())):
        own, own_weights = steps[:, start:end], weights[:, start:end]
        found[:, 1, index] = np.vecdot(own_weights, own) / divisors[:, index]
        own -= found[:, 1, index, None]
        own *= own
        found[:, 2, index] = np.vecdot(own_weights, own)
    return found


def joined(old: Floats, new: Floats) -> Floats:
    total, shift = old[:, 0] + new[:, 0], new[:, 1] - old[:, 1]
    moved = ratio(new[:, 0], total, otherwise=0.0) * shift
    centres = np.where(old[:, 0] > 0, old[:, 1] + moved, new[:, 1])
    return np.stack([total, centres, old[:, 2] + new[:, 2] + old[:, 0] * moved * shift], axis=1)


def _distinct(numbers: Floats, folds: Folds) -> tuple[Floats, Ints, Ints]:
    """All distinct values end to end, each attribute's bounds, and the one fold with each value, or -1."""
    ordered = numbers + 0.0  # Adding zero turns -0.0 into 0.0.
    ordered[np.isnan(ordered)] = ordered[:, folds.classless] = np.inf
    order, ordered = sort_order(ordered)
    lines = np.arange(len(order) + 1) * order.shape[1]
    order -= lines[:-1, None]
    order //= folds.held_out
    order = order.astype(np.min_scalar_type(-order.shape[1] // folds.held_out - 1))
    starts, known = run_starts(ordered), ordered < np.inf
    last = order.compress((np.roll(starts, -1) & known).ravel())
    firsts = np.flatnonzero(starts & known)
    first = order.take(firsts)
    return ordered.take(firsts), firsts.searchsorted(lines), (first + 1) * (first == last) - 1


class _Fitter:
    def __init__(self, numbers: Floats, folds: Folds, options: ModelOptions) -> None:
        self._folds, self._options = folds, options
        self._values, self._bounds, self._owners = _distinct(numbers, folds)
        rows, self._class_starts = folds.by_class
        self._numbers = numbers.take(rows, axis=1)
        missing = np.isnan(self._numbers)
        self._numbers[missing] = 0
        self._weights = (~missing).astype(float)
        if folds.weights is not None:
            self._weights *= folds.weights.take(rows)


class ByRows(_Fitter):
    def __init__(self, numbers: Floats, folds: Folds, options: ModelOptions) -> None:
        super().__init__(numbers, folds, options)
        self._largest = max(self._values.max(initial=0), -self._values.min(initial=0))
        # [class, fold]: where its held-out rows start. Those that are never held out make one more fold.
        edges, rows = np.arange(folds.fit_count + 1) * folds.held_out, folds.by_class[0]
        self._edges = np.array([rows[a:b].searchsorted(edges) + a for a, b in pairwise(self._class_starts)])
        filled = np.diff(self._edges.ravel(), append=len(rows)).reshape(self._edges.shape) > 0
        own = np.zeros((len(numbers), *filled.shape))
        own[:, filled] = np.add.reduceat(self._weights, self._edges[filled], axis=1)
        self._totals = all_others(own.transpose(2, 0, 1))

    def fit(self, fits: range) -> tuple[Lattice, Floats]:
        lattices, found = zip(*map(self._fit, fits), strict=True)
        pairs = np.hstack([(each.precision, each.origin) for each in lattices])
        return Lattice(*pairs), np.concatenate(found)

    def _fit(self, fit: int) -> tuple[Lattice, Floats]:
        kept = np.flatnonzero(self._owners != fit)
        counts = np.diff(kept.searchsorted(self._bounds))
        lattice = Lattice.through(self._values.take(kept), counts, self._options.weka_rounding)
        steps = lattice.steps(self._numbers, self._options.round_to_precision, self._largest)
        held = [self._weights[:, low:high] for low, high in self._edges[:, fit : fit + 2].tolist()]
        saved = [weights.copy() for weights in held]
        for weights in held:
            weights.fill(0)
        found = moments(steps, self._weights, self._class_starts, self._totals[fit])
        for weights, before in zip(held, saved, strict=True):
            weights[:] = before
        return lattice, found


class LeavingOneOut(_Fitter):
    """For one attribute. Its folds have only a few lattices between them, and it is rounded once for each."""

    def __init__(self, numbers: Floats, folds: Folds, options: ModelOptions, progress: Progress) -> None:
        super().__init__(numbers, folds, options)
        values, as_weka, owned = self._values, options.weka_rounding, self._owners >= 0
        whole = Lattice.through(values, np.array([len(values)]), as_weka)
        pairs = np.tile(np.append(whole.precision, whole.origin), (len(folds.classes), 1))
        if owned.any():
            without = (
                Lattice.without_each(values, as_weka)
                if values[1:].size
                else Lattice.through(values[:0], np.array([0]), as_weka)
            )
            pairs[self._owners[owned]] = np.column_stack([without.precision, without.origin])[owned]
        distinct, self._which = np.unique(pairs.view(complex).ravel(), return_inverse=True)
        self._lattices = Lattice(distinct.real, distinct.imag)

        # [lattice, 3, class] of all rows, and [row, 3] of the others in the row's class
        self._whole, self._own = np.zeros((len(distinct), 3, folds.class_count)), np.zeros((len(pairs), 3))
        for index, (start, end) in enumerate(pairwise(self._class_starts.tolist())):
            rows = folds.by_class[0][start:end]
            which, at_once = self._which[rows], BATCH_SIZE // (len(rows) + 1) + 1
            for first in range(0, len(distinct) if len(rows) else 0, at_once):
                progress(0)
                some = distinct[first : first + at_once]
                steps = Lattice(some.real, some.imag).steps(
                    self._numbers[0, start:end], options.round_to_precision
                )
                each = np.zeros((len(rows), 3, len(some)), order="F")
                each[:, 0], each[:, 1] = self._weights[0, start:end, None], steps.T
                with np.errstate(
                    over="ignore"
                ):  # An outlier does that on its own fold's lattice, to no effect.
                    others = all_others(each, joined)
                    self._whole[first : first + at_once, :, index] = joined(others[:1], each[:1])[0].T
                own = np.flatnonzero(which // at_once == first // at_once)
                self._own[rows[own]] = others[own, :, which[own] - first]

    def fit(self, fits: range) -> tuple[Lattice, Floats]:
        some = slice(fits.start, fits.stop)
        which, classes = self._which[some], self._folds.classes[some]
        found, rows = self._whole[which], np.flatnonzero(classes >= 0)
        found[rows, :, classes[rows]] = self._own[some][rows]
        return Lattice(self._lattices.precision[which], self._lattices.origin[which]), found
