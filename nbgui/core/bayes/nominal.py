"""Smoothed counts of labels or bins."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints, ratio


@dataclass(frozen=True, eq=False)
class Nominal:
    counts: Floats  # [fit, class, label], before smoothing
    # [fit]. Folds can have different numbers of bins, and counts is as wide as the most.
    label_counts: Ints
    smoothing: float

    @cached_property
    def weights(self) -> Floats:
        """[fit, class]"""
        weights: Floats = self.counts.sum(axis=2)
        return weights

    @property
    def probabilities(self) -> Floats:
        """[fit, class, label]"""
        return self._smoothed(self.counts)

    def learn(self, counts: Floats) -> Self:
        return replace(self, counts=self.counts + counts)

    def forget(self) -> Self:
        return replace(self, counts=np.zeros_like(self.counts))

    def log_likelihood(self, values: Floats, floor: Floats) -> Floats:
        counts = np.take_along_axis(self.counts, values.astype(np.intp)[:, None, :], axis=2)
        with np.errstate(divide="ignore"):
            return np.log(self._smoothed(counts))

    def _smoothed(self, counts: Floats) -> Floats:
        totals = self.weights + self.smoothing * self.label_counts[:, None]
        return ratio(counts + self.smoothing, totals[:, :, None], otherwise=0.0)
