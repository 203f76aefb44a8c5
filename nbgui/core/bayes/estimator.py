"""What a classic estimator must do."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np

from nbgui.core.arrays import Bools, Floats, ratio
from nbgui.core.bayes.coding import Coding
from nbgui.core.bayes.description import Counts, Curves, Parameter, Working
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.tally import Tally

LOG_FLOOR = math.log(1e-75)
# This floor only keeps the sums finite.
NO_FLOOR = -1e100


@dataclass(frozen=True, eq=False)
class Estimator(ABC):
    """Each class's distribution of one attribute, for a batch of fits. It describes the first of them.

    What it learns must not depend on the options in TUNABLE, which change without a new fit.
    """

    options: ModelOptions
    weights: Floats  # [fit, class]: of the rows that had a value

    @classmethod
    @abstractmethod
    def blank(cls, options: ModelOptions, coding: Coding, tally: Tally) -> Self:
        """Ready to learn. It may take its scale from the tally."""

    @abstractmethod
    def learn(self, tally: Tally) -> Self: ...

    @abstractmethod
    def forget(self) -> Self: ...

    @abstractmethod
    def log_likelihood(self, values: Floats, floor: Floats) -> Floats:
        """[fit, class, value] for coded values [fit, value]. It may skip what lies under the floor [fit]."""

    def floor(self, weight: float) -> Floats:
        """[fit]: the log likelihood that, to the power of `weight`, is the least that counts."""
        return np.full(len(self.weights), max(LOG_FLOOR / weight, NO_FLOOR))

    def stand_in(self, evidence: Floats, known: Bools, priors: Floats) -> Floats:
        """[fit, class, value] for classes without values: the others' average, which keeps their prior."""
        shares = priors[:, :, None] * known
        highest = np.where(shares > 0, evidence, NO_FLOOR).max(axis=1, keepdims=True)
        mean = (shares * np.exp(np.minimum(evidence - highest, 0))).sum(axis=1, keepdims=True)
        total = shares.sum(axis=1, keepdims=True)
        return np.where(total > 0, highest + np.log(ratio(mean, total, otherwise=1.0)), 0)

    @abstractmethod
    def shape(self) -> Counts | Curves: ...

    def parameters(self) -> tuple[Parameter, ...]:
        return ()

    def taken_as(self, value: float) -> str:
        """Words for what takes a coded value's place, if anything does."""
        return ""

    @abstractmethod
    def working(self, of_class: int, value: float) -> Working: ...
