"""One class against the rest: its curves, and what a threshold on its probability does."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints, ratio
from nbgui.core.evaluation.predictions import Predictions
from nbgui.core.evaluation.sweep import Sweep

# Enough for any screen, and few enough to draw again on every move of a slider.
MOST_POINTS = 1_000
CALIBRATION_BINS = 10


@dataclass(frozen=True, eq=False)
class Calibration:
    """Each is [bin of probability]. Bins without rows are NaN and weigh 0."""

    predicted: Floats
    observed: Floats
    weights: Floats

    @classmethod
    def of(cls, predictions: Predictions, class_index: int) -> Self:
        chances, weights = predictions.probabilities[class_index], predictions.weights
        bins = np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1].searchsorted(chances)
        total, said, seen = (
            np.bincount(bins, amounts, CALIBRATION_BINS).astype(float)
            for amounts in (weights, weights * chances, weights * (predictions.actual == class_index))
        )
        return cls(ratio(said, total), ratio(seen, total), total)


@dataclass(frozen=True, eq=False)
class Curves:
    """Points of a sweep, thinned for drawing. Whatever is undefined is NaN."""

    thresholds: Floats
    recall: Floats
    false_positive_rate: Floats
    precision: Floats
    calibration: Calibration

    @classmethod
    def of(cls, predictions: Predictions, class_index: int, sweep: Sweep) -> Self:
        recall = ratio(sweep.true_positives, sweep.true_positives[-1])
        rate = ratio(sweep.false_positives, sweep.false_positives[-1])
        kept = _evenly_along(np.nan_to_num(recall) + np.nan_to_num(rate))
        hits = sweep.true_positives.take(kept)
        precision = ratio(hits, hits + sweep.false_positives.take(kept))
        calibration = Calibration.of(predictions, class_index)
        return cls(sweep.thresholds.take(kept), recall.take(kept), rate.take(kept), precision, calibration)


@dataclass(frozen=True)
class Costs:
    miss: float = 1.0
    false_alarm: float = 1.0


@dataclass(frozen=True)
class Decision:
    """What comes of answering the class whenever its probability is at least a threshold."""

    hits: float
    misses: float
    false_alarms: float
    rejections: float

    @classmethod
    def at(cls, sweep: Sweep, threshold: float) -> Self:
        point = bisect_right(sweep.thresholds, -threshold, key=lambda value: -value) - 1
        hits, alarms = float(sweep.true_positives[point]), float(sweep.false_positives[point])
        return cls(hits, sweep.true_positives[-1] - hits, alarms, sweep.false_positives[-1] - alarms)

    @property
    def confusion(self) -> Floats:
        """[actual, predicted], the class first."""
        return np.array([[self.hits, self.misses], [self.false_alarms, self.rejections]])

    @property
    def recall(self) -> float:
        return float(ratio(self.hits, self.hits + self.misses))

    @property
    def false_positive_rate(self) -> float:
        return float(ratio(self.false_alarms, self.false_alarms + self.rejections))

    @property
    def precision(self) -> float:
        return float(ratio(self.hits, self.hits + self.false_alarms))

    def cost(self, costs: Costs) -> float:
        return self.misses * costs.miss + self.false_alarms * costs.false_alarm


def cheapest_threshold(sweep: Sweep, costs: Costs) -> float:
    """The shortest number that gives the lowest cost. Infinity means never answering the class."""
    point = int((sweep.false_positives * costs.false_alarm - sweep.true_positives * costs.miss).argmin())
    if point == len(sweep.thresholds) - 1:
        return 0.0
    below, upto = float(sweep.thresholds[point + 1]), float(sweep.thresholds[point])
    if math.isinf(upto):
        return 1.0 if below < 1 else upto
    middles = (float(f"{(below + upto) / 2:.{digits}g}") for digits in range(2, 17))
    return next((middle for middle in middles if below < middle <= upto), upto)


def _evenly_along(distance: Floats) -> Ints:
    """The places on both sides of even steps along a rising distance, so that long strides stay whole."""
    if len(distance) <= MOST_POINTS:
        return np.arange(len(distance))
    after = distance.searchsorted(np.linspace(0, distance[-1], MOST_POINTS // 2))
    return np.unique(np.concatenate([after - 1, after, [1, len(distance) - 1]]).clip(0, len(distance) - 1))
