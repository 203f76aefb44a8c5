"""One class against the rest, at every threshold on its probability."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, ratio, run_starts, sort_order
from nbgui.core.evaluation.predictions import Predictions


@dataclass(frozen=True, eq=False)
class Sweep:
    """Point i calls a row positive from thresholds[i] up. The first, at infinity, calls none so."""

    thresholds: Floats
    true_positives: Floats
    false_positives: Floats

    @classmethod
    def of(cls, predictions: Predictions, class_index: int) -> Self:
        order, negated = sort_order(-predictions.probabilities[class_index])
        weights = predictions.weights.take(order)
        hits = weights * (predictions.actual == class_index).take(order)
        weights -= hits
        bounds = np.flatnonzero(np.append(run_starts(negated), True))

        def running(amounts: Floats) -> Floats:
            totals = np.zeros(len(amounts) + 1)
            np.cumsum(amounts, out=totals[1:])
            return totals.take(bounds)

        return cls(np.append(np.inf, -negated.take(bounds[:-1])), running(hits), running(weights))

    @property
    def roc_area(self) -> float:
        """Ties count half."""
        hits, alarms = self.true_positives, self.false_positives
        return float(ratio(np.diff(alarms) @ (hits[1:] + hits[:-1]), 2 * hits[-1] * alarms[-1]))

    @property
    def prc_area(self) -> float:
        hits = self.true_positives
        precision = ratio(hits[1:], hits[1:] + self.false_positives[1:], otherwise=0.0)
        return float(ratio(precision @ np.diff(hits), hits[-1]))
