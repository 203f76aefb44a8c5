"""A numeric attribute's precision, and the multiples of it that values are rounded to."""

import sys
from dataclasses import dataclass
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.bayes.tally import Tally

DEFAULT_PRECISION = 0.01
# In steps of the lattice, no bell is narrower than this.
LEAST_DEVIATION = 1 / 6
# Farther out than any likelihood reaches, and near enough that its square is finite.
FARTHEST_STEP = 1e150


@dataclass(frozen=True, eq=False)
class Lattice:
    """Estimators work in steps of the precision, counted from the lowest training value.

    That keeps the arithmetic the same for tiny units, huge ones, and timestamps far from zero.
    """

    precision: Floats  # [fit]
    origin: Floats  # [fit], in steps from zero

    @classmethod
    def of(cls, tally: Tally) -> Self:
        precision, lowest = np.full(tally.fit_count, DEFAULT_PRECISION), np.zeros(tally.fit_count)
        with np.errstate(over="ignore"):
            for fit, present in enumerate(tally.rows > 0):
                values = tally.values.compress(present)
                if len(values):
                    lowest[fit] = values[0]
                if (gaps := len(values) - 1) > 0:
                    # A running sum, as Weka's: its last bit decides where half-way values go.
                    # numpy adds in pairs, but subtracts in order.
                    precision[fit] = np.subtract.reduce(values[:-1] - values[1:], initial=0.0) / gaps
            precision = np.minimum(precision, sys.float_info.max)
            return cls(precision, np.rint(lowest / precision).clip(-FARTHEST_STEP, FARTHEST_STEP))

    def steps(self, values: Floats, rounded: bool = True) -> Floats:
        """[fit, value] for values [fit, value] or [value]."""
        with np.errstate(over="ignore"):
            steps = values / self.precision[:, None]
        if max(values.max(initial=0), -values.min(initial=0)) / FARTHEST_STEP > self.precision.min():
            steps.clip(-FARTHEST_STEP, FARTHEST_STEP, out=steps)
        if rounded:
            np.rint(steps, out=steps)
        steps -= self.origin[:, None]
        return steps

    def values(self, steps: Floats) -> Floats:
        """Steps [fit, …] in the attribute's own units."""
        return (steps + self.origin[:, None]) * self.precision[:, None]
