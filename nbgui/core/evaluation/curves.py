"""One class against the rest: its curves, and what a threshold on its probability does."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints, ratio, run_starts, sort_order
from nbgui.core.bayes.decision import NEVER, Threshold
from nbgui.core.evaluation.calibration import Calibration
from nbgui.core.evaluation.predictions import Predictions
from nbgui.core.evaluation.sweep import Sweep

# Enough for any screen, and few enough to draw again on every move of a slider.
MOST_POINTS = 1_000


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

    @classmethod
    def of(cls, confusion: Floats, class_index: int) -> Self:
        """What a result's own rule gives, whether or not that is a threshold."""
        hits = float(confusion[class_index, class_index])
        misses, alarms = confusion[class_index].sum() - hits, confusion[:, class_index].sum() - hits
        others = np.arange(len(confusion)) != class_index
        return cls(hits, misses, alarms, confusion[np.ix_(others, others)].sum())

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


def cheapest_threshold(predictions: Predictions, class_index: int) -> Threshold:
    """The shortest number that gives the lowest total cost on these rows, by the costs of their rule."""
    never = replace(predictions, rule=replace(predictions.rule, threshold=Threshold(class_index, NEVER)))
    if_called = predictions.rule.cost_matrix(predictions.class_count)[predictions.actual, class_index]
    order, negated = sort_order(-predictions.probabilities[class_index])
    totals = np.append(0, ((if_called - never.costs) * predictions.weights).take(order).cumsum())
    bounds = np.flatnonzero(np.append(run_starts(negated), True))
    called = int(bounds[totals.take(bounds).argmin()])
    if called == len(order):
        return Threshold(class_index, 0.0, tuned=True)
    below = -float(negated[called])
    if called == 0:
        return Threshold(class_index, 1.0 if below < 1 else NEVER, tuned=True)
    upto = -float(negated[called - 1])
    middles = (float(f"{(below + upto) / 2:.{digits}g}") for digits in range(2, 17))
    return Threshold(class_index, next((at for at in middles if below < at <= upto), upto), tuned=True)


def _evenly_along(distance: Floats) -> Ints:
    """The places on both sides of even steps along a rising distance, so that long strides stay whole."""
    if len(distance) <= MOST_POINTS:
        return np.arange(len(distance))
    after = distance.searchsorted(np.linspace(0, distance[-1], MOST_POINTS // 2))
    return np.unique(np.concatenate([after - 1, after, [1, len(distance) - 1]]).clip(0, len(distance) - 1))
