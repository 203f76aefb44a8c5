"""One bell curve for each class."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, ratio
from nbgui.core.bayes.coding import Coding
from nbgui.core.bayes.description import Curves, Parameter, Working
from nbgui.core.bayes.estimator import NO_FLOOR, Estimator
from nbgui.core.bayes.estimators.bell import LOG_ROOT_TWO_PI, log_interval, log_interval_as_weka
from nbgui.core.bayes.family import Family
from nbgui.core.bayes.lattice import LEAST_DEVIATION, Lattice
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.tally import Tally
from nbgui.core.formatting import number

# A deviation below this share of the mean is what rounding left of a constant.
ROUNDING_NOISE = 1e-13


@dataclass(frozen=True, eq=False)
class Normal(Estimator):
    lattice: Lattice
    # Each [fit, class], in steps of the lattice.
    centres: Floats
    squares: Floats  # the weighted sum of squared distances from the centre

    @classmethod
    def blank(cls, options: ModelOptions, coding: Coding, tally: Tally) -> Self:
        zeros = np.zeros_like(tally.missing_weights)
        return cls(options, zeros, Lattice.of(tally, options.weka_rounding), zeros, zeros)

    @property
    def rounded(self) -> bool:
        return self.options.round_to_precision

    def learn(self, tally: Tally) -> Self:
        steps = self.lattice.steps(tally.cells.values, self.rounded)
        weights = tally.by_class(tally.weights)
        divisors = np.where(weights > 0, weights, 1)
        centres, squares = np.empty_like(weights), np.empty_like(weights)
        for index, (start, end) in enumerate(pairwise(tally.cells.class_starts.tolist())):
            own, own_weights = steps[:, start:end], tally.weights[:, start:end]
            centres[:, index] = np.vecdot(own_weights, own) / divisors[:, index]
            own -= centres[:, index, None]
            own *= own
            squares[:, index] = np.vecdot(own_weights, own)
        total = self.weights + weights
        if self.weights.any():
            new_share, shift = ratio(weights, total, otherwise=0.0), centres - self.centres
            squares += self.squares + self.weights * new_share * shift * shift
            centres = self.centres + new_share * shift
        return replace(self, weights=total, centres=centres, squares=squares)

    def forget(self) -> Self:
        zeros = np.zeros_like(self.weights)
        return replace(self, weights=zeros, centres=zeros, squares=zeros)

    def log_likelihood(self, values: Floats, floor: Floats) -> Floats:
        width = 1 / self._deviations[:, :, None]
        distances = self.lattice.steps(values, self.rounded)[:, None, :] - self._centres[:, :, None]
        distances *= width
        if not self.rounded:
            with np.errstate(over="ignore"):
                logs = np.log(width) - LOG_ROOT_TWO_PI - distances * distances / 2
        else:
            logs = (log_interval_as_weka if self.options.weka_rounding else log_interval)(distances, width)
        logs -= np.log(self.lattice.precision)[:, None, None]
        return logs

    def floor(self, weight: float) -> Floats:
        """The textbook Gaussian has none."""
        return self.lattice.lowered(super().floor(weight) if self.rounded else NO_FLOOR)

    def shape(self) -> Curves:
        known = np.flatnonzero(self.weights[0])
        bumps = [(self.centres[0, at : at + 1], self._deviations[0, at]) for at in known]
        return Curves(self.lattice, self.rounded, bumps, assumes_bells=True)

    def parameters(self) -> tuple[Parameter, ...]:
        return (
            Parameter("Mean", "class-mean", self.lattice.values(self._centres)[0]),
            Parameter("Deviation", "deviation", self._deviations[0] * self.lattice.precision[0]),
        )

    def working(self, of_class: int, value: float) -> Working:
        mean, deviation = (number(each.values[of_class]) for each in self.parameters())
        at = number(self.lattice.rounded(value) if self.rounded else value)
        return Working(above=f"normal({at})", note=f"mean {mean}, deviation {deviation}")

    @property
    def _centres(self) -> Floats:
        return np.where(self.weights > 0, self.centres, -self.lattice.origin[:, None])

    @cached_property
    def _deviations(self) -> Floats:
        deviations = np.sqrt(ratio(self.squares, self.weights, otherwise=0.0))
        if self.rounded:
            return np.maximum(deviations, LEAST_DEVIATION)
        return np.where(deviations > ROUNDING_NOISE * np.abs(self.centres), deviations, LEAST_DEVIATION)


NORMAL = Family(
    "normal",
    "Normal",
    "one bell curve for each class",
    Normal,
    ("round_to_precision",),
    rounds=True,
    glossary="normal",
)
