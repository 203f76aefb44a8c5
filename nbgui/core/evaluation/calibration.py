"""Whether what a model calls 80% comes true 80 times in 100."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from nbgui.core.arrays import Bools, Floats, rarer_of_two, ratio
from nbgui.core.evaluation.intervals import wilson
from nbgui.core.evaluation.predictions import Predictions

BINS = 10
# More entries than these would not change the judgement.
_MOST_JUDGED = 50_000
# Ten bins are looked at, so each must be off by more than the usual 1.96 deviations.
_DEVIATIONS = 2.8
# A bin is off when the gap is this wide; or, near 0 or 1, when the rarer outcome is this many times
# as frequent or as rare as was said, and the gap is not tiny.
_WIDE_GAP, _TIMES, _TINY_GAP = 0.1, 3, 0.01
# Bins with less than this share of the smaller side's rows are not held against the model.
_SLIGHT = 0.02


@dataclass(frozen=True, eq=False)
class Calibration:
    """Each is [bin of probability]. Bins without rows are NaN and weigh 0."""

    predicted: Floats
    observed: Floats
    weights: Floats

    @classmethod
    def of(cls, predictions: Predictions, class_index: int) -> Self:
        chances = predictions.probabilities[class_index]
        return cls._binned(chances, predictions.actual == class_index, predictions.weights)

    @classmethod
    def overall(cls, predictions: Predictions) -> Self:
        """Of the rarer of two classes, whose chance says all, or else of each row's likeliest class."""
        entries = len(predictions.rows)
        some: slice | np.ndarray = slice(None)
        if entries > _MOST_JUDGED:
            some = np.sort(np.random.default_rng(0).integers(entries, size=_MOST_JUDGED))
        chances, actual = predictions.probabilities[:, some], predictions.actual[some]
        weights = predictions.weights[some]
        if (index := rarer_of_two(predictions.class_sizes)) is None:
            return cls._binned(chances.max(axis=0), chances.argmax(axis=0) == actual, weights)
        return cls._binned(chances[index], actual == index, weights)

    @classmethod
    def _binned(cls, chances: Floats, came_true: Bools, weights: Floats) -> Self:
        bins = np.linspace(0, 1, BINS + 1)[1:-1].searchsorted(chances)
        total, said, seen = (
            np.bincount(bins, amounts, BINS).astype(float)
            for amounts in (weights, weights * chances, weights * came_true)
        )
        return cls(ratio(said, total), ratio(seen, total), total)

    def worst_bin(self, rows: float) -> int | None:
        """The one that misleads about the most rows, if any clearly does. `rows` is what all are worth."""
        shares = ratio(self.weights, self.weights.sum(), otherwise=0.0)
        came_true = float(shares @ np.nan_to_num(self.observed))
        harms = {}
        for place in np.flatnonzero(shares > _SLIGHT * min(came_true, 1 - came_true)).tolist():
            said, seen = float(self.predicted[place]), float(self.observed[place])
            low, high = wilson(seen, min(rows, _MOST_JUDGED) * shares[place], _DEVIATIONS)
            less, more = sorted((said, seen) if said < 0.5 else (1 - said, 1 - seen))
            gap = more - less
            if not low <= said <= high and (gap > _WIDE_GAP or (gap > _TINY_GAP and more > _TIMES * less)):
                harms[place] = gap * shares[place]
        return max(harms, key=harms.__getitem__, default=None)
