"""A numeric attribute's precision, and the multiples of it that values are rounded to."""

import math
import sys
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.bayes.tally import Tally

DEFAULT_PRECISION = 0.01
# In steps of the lattice, no bell is narrower than this.
LEAST_DEVIATION = 1 / 6
# Farther out than any likelihood reaches, and near enough that its square is finite.
FARTHEST_STEP = 1e150
# A value this close to the middle between two steps lies half-way.
HALF_WAY = 0.01


@dataclass(frozen=True, eq=False)
class Lattice:
    """Estimators work in steps of the precision, counted from the lowest training value.

    That keeps the arithmetic the same for tiny units, huge ones, and timestamps far from zero.
    """

    precision: Floats  # [fit]
    origin: Floats  # [fit], in steps from zero: whole, unless the values all lie half-way

    @classmethod
    def of(cls, tally: Tally, as_weka: bool) -> Self:
        found = [_precision_and_origin(tally.values.compress(has), as_weka) for has in tally.rows > 0]
        return cls(*np.array(found).T.copy())

    def steps(self, values: Floats, rounded: bool = True) -> Floats:
        """[fit, value] for values [fit, value] or [value]."""
        with np.errstate(over="ignore"):
            steps = values / self.precision[:, None]
        if max(values.max(initial=0), -values.min(initial=0)) / FARTHEST_STEP > self.precision.min():
            steps.clip(-FARTHEST_STEP, FARTHEST_STEP, out=steps)
        if rounded:
            if (shifts := self.origin % 1).any():
                steps -= shifts[:, None]
            np.rint(steps, out=steps)
        steps -= (np.floor(self.origin) if rounded else self.origin)[:, None]
        return steps

    def rounded(self, value: float) -> float:
        """In the first fit."""
        return float(self.values(self.steps(np.array([value])))[0, 0])

    def lowered(self, floor: Floats | float) -> Floats:
        """Densities shrink as units grow. The floor follows huge ones, or it would erase the attribute."""
        return floor - np.maximum(np.log(self.precision) - math.log(1e15), 0)

    def values(self, steps: Floats) -> Floats:
        """Steps [fit, …] in the attribute's own units."""
        return (steps + self.origin[:, None]) * self.precision[:, None]


def _precision_and_origin(values: Floats, as_weka: bool) -> tuple[float, float]:
    """For distinct values, ascending."""
    precision, gaps = DEFAULT_PRECISION, len(values) - 1
    if gaps > 0:
        # A running sum, as Weka's: its last bit decides where half-way values go.
        # numpy adds in pairs, but subtracts in order.
        with np.errstate(over="ignore"):
            total = float(np.subtract.reduce(values[:-1] - values[1:], initial=0.0))
        precision = min(total / gaps, sys.float_info.max)
    lowest = min(max(float(values[0]) / precision, -FARTHEST_STEP), FARTHEST_STEP) if len(values) else 0.0
    # Rounding would merge evenly spaced codes such as -1 and 1, so the lattice is laid through them.
    if not as_weka and gaps > 0 and _half_way(lowest) and _half_way(values / precision).all():
        return precision, math.floor(lowest) + 0.5
    return precision, round(lowest, 0)


def _half_way(steps: Any) -> Any:
    return abs(steps % 1 - 0.5) < HALF_WAY
