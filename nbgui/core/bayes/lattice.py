"""A numeric attribute's precision, and the multiples of it that values are rounded to."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints, spans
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
        present = tally.rows > 0
        return cls.through(tally.lines[present], np.count_nonzero(present, axis=1), as_weka)

    @classmethod
    def through(cls, values: Floats, counts: Ints, as_weka: bool) -> Self:
        """For each fit's distinct values, ascending and end to end."""
        starts, some = counts.cumsum() - counts, counts > 0
        totals, lowest, falls = np.zeros(len(counts)), np.zeros(len(counts)), np.empty_like(values)
        # A running sum, as Weka's: its last bit decides where half-way values go.
        # numpy adds in pairs, but subtracts in order.
        with np.errstate(over="ignore"):
            np.subtract(values[:-1], values[1:], out=falls[1:])
            falls[starts[some]] = 0
            totals[some], lowest[some] = np.subtract.reduceat(falls, starts[some]), values[starts[some]]

        def all_half_way(fits: Ints, precisions: Floats) -> Bools:
            # A look at the second value spares most fits the rest.
            sizes = np.where(_half_way(values[starts[fits] + 1] / precisions), counts[fits], 2)
            steps = values.take(spans(starts[fits], sizes)) / precisions.repeat(sizes)
            return np.logical_and.reduceat(_half_way(steps), sizes.cumsum() - sizes)

        return cls._laid(totals, counts - 1, lowest, None if as_weka else all_half_way)

    @classmethod
    def without_each(cls, values: Floats, as_weka: bool) -> Self:
        """A fit without each one of at least two distinct, ascending values."""
        with np.errstate(over="ignore"):
            gaps = np.diff(values)
            sums = np.append(0, gaps.cumsum())
            bridged = np.concatenate([[0], sums[:-2] + (values[2:] - values[:-2]), sums[-2:-1]])
            totals = _carried_on(bridged, np.arange(1, len(values) + 1), gaps)

        def all_half_way(fits: Ints, precisions: Floats) -> Bools:
            distinct, which = np.unique(precisions, return_inverse=True)
            off = ~_half_way(values / distinct[:, None])
            found: Bools = off.sum(axis=1)[which] == off[which, fits]
            return found

        lowest = np.append(values[1], values[:1].repeat(len(gaps)))
        return cls._laid(
            totals, np.full(len(values), len(gaps) - 1), lowest, None if as_weka else all_half_way
        )

    @classmethod
    def _laid(
        cls, totals: Floats, gaps: Ints, lowest: Floats, all_half_way: Callable[[Ints, Floats], Bools] | None
    ) -> Self:
        precision = np.where(gaps > 0, totals / np.maximum(gaps, 1), DEFAULT_PRECISION)
        np.minimum(precision, sys.float_info.max, out=precision)
        with np.errstate(over="ignore", invalid="ignore"):
            first = (lowest / precision).clip(-FARTHEST_STEP, FARTHEST_STEP)
            origin = np.rint(first)
            # Rounding would merge evenly spaced codes such as -1 and 1, so the lattice is laid through them.
            if all_half_way and len(fits := np.flatnonzero(_half_way(first) & (gaps > 0))):
                fits = fits[all_half_way(fits, precision[fits])]
                origin[fits] = np.floor(first[fits]) + 0.5
        return cls(precision, origin)

    def steps(self, values: Floats, rounded: bool = True, largest: float = 0) -> Floats:
        """[fit, value] for values [fit, value] or [value]. `largest` is their greatest size, if known."""
        with np.errstate(over="ignore"):
            steps = values / self.precision[:, None]
        largest = largest or max(values.max(initial=0), -values.min(initial=0))
        if largest / FARTHEST_STEP > self.precision.min():
            steps.clip(-FARTHEST_STEP, FARTHEST_STEP, out=steps)
        if rounded:
            if (shifts := self.origin - np.floor(self.origin)).any():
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


def _carried_on(sums: Floats, places: Ints, gaps: Floats, stride: int = 1) -> Floats:
    """Each running sum, with the gaps from its place on added in order.

    Sums that reach a place differ only in their last bits, so there are few, and equal ones go on as one.
    """
    if places.min() >= len(gaps):
        return sums
    states, which = np.unique(np.column_stack([places, sums]).view(complex).ravel(), return_inverse=True)
    places, sums = states.real.astype(int), states.imag.copy()
    moving = np.flatnonzero((places & stride > 0) & (places < len(gaps)))
    falls = np.append(-gaps, np.zeros(-len(gaps) % stride)).reshape(-1, stride)[places[moving] // stride]
    sums[moving] = np.subtract.reduce(np.column_stack([sums[moving], falls]), axis=1)
    places[moving] += stride
    return _carried_on(sums, places, gaps, 2 * stride).take(which)


def _half_way(steps: Floats) -> Bools:
    return np.abs(steps - np.floor(steps) - 0.5) < HALF_WAY
