"""One bell curve for each class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from nbgui.core.arrays import BATCH_SIZE, Bools, Floats, ratio
from nbgui.core.bayes.attribute_term import AttributeTerm
from nbgui.core.bayes.blocks import blocks, distinct_values
from nbgui.core.bayes.coding import Coding
from nbgui.core.bayes.counting import Folds, stacked
from nbgui.core.bayes.description import Curves, Parameter, Quantity, Working, beside, rounding_words
from nbgui.core.bayes.estimator import NO_FLOOR, Estimator
from nbgui.core.bayes.estimators.bell import LOG_ROOT_TWO_PI, log_interval, log_interval_as_weka
from nbgui.core.bayes.estimators.moments import ByRows, LeavingOneOut, joined, moments
from nbgui.core.bayes.family import Family, Weigh, in_batches
from nbgui.core.bayes.lattice import LEAST_DEVIATION, Lattice
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.tally import Tally
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.formatting import fixed, number
from nbgui.core.work import Progress

# A deviation below this share of the mean is what rounding left of a constant.
ROUNDING_NOISE = 1e-13
# With fewer rows than this for each distinct value, a tally saves less than it costs.
TALLIED_FROM_REPEATS = 8
# Rows are taken fold by fold and class by class, which pays from this many cells a class.
LEAST_CELLS = 2_000
# From this many folds of one row, it pays to find those that round alike.
SHARED_FROM_FOLDS = 400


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
        found = moments(steps, tally.weights, tally.cells.class_starts, tally.by_class(tally.weights))
        if self.weights.any():
            found = joined(np.stack([self.weights, self.centres, self.squares], axis=1), found)
        return replace(self, weights=found[:, 0], centres=found[:, 1], squares=found[:, 2])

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
            Parameter("Mean", "class-mean", self.lattice.values(self._centres)[0], quantity=Quantity.VALUE),
            Parameter(
                "Deviation",
                "deviation",
                self._deviations[0] * self.lattice.precision[0],
                quantity=Quantity.SPREAD,
            ),
        )

    def taken_as(self, value: float) -> str:
        spread = self.parameters()[1].values.max()
        return rounding_words(value, self.lattice.rounded(value), spread) if self.rounded else ""

    def working(self, of_class: int, value: float) -> Working:
        centre, spread = (each.values[of_class] for each in self.parameters())
        mean, deviation = beside(centre, spread), number(spread)
        at = beside(self.lattice.rounded(value) if self.rounded else value, spread)
        # Books print one decimal.
        if self.options.is_textbook and 1 < spread < 100 and len(deviation) > len(fixed(spread, 1)):
            deviation += f" ≈ {fixed(spread, 1)}"
        if not self.rounded and self._is_flat[0, of_class]:
            deviation += " in place of 0" if self.weights[0, of_class] > 1 else " for a single row"
        elif self._divisors[0, of_class] < self.weights[0, of_class]:
            deviation += " (n − 1)"
        return Working(above=f"normal({at})", note=f"mean {mean}, deviation {deviation}")

    @property
    def _centres(self) -> Floats:
        return np.where(self.weights > 0, self.centres, -self.lattice.origin[:, None])

    @property
    def _divisors(self) -> Floats:
        """Rows that weigh less than 2 in all have no whole row to spare."""
        return self.weights - (self.weights >= 2) if self.options.is_textbook else self.weights

    @cached_property
    def _measured(self) -> Floats:
        return np.sqrt(ratio(self.squares, self._divisors, otherwise=0.0))

    @property
    def _is_flat(self) -> Bools:
        return ~(self._measured > ROUNDING_NOISE * np.abs(self.centres))

    @cached_property
    def _deviations(self) -> Floats:
        if self.rounded:
            return np.maximum(self._measured, LEAST_DEVIATION)
        return np.where(self._is_flat, LEAST_DEVIATION, self._measured)


class NormalFamily(Family):
    """A bell needs only sums, so it can do without a tally."""

    def _work(
        self, training: TrainingData, indices: Sequence[int], folds: Folds
    ) -> list[tuple[Weigh, list[int]]]:
        rows, cells = len(folds.classes), folds.class_count * max(folds.held_out, 3 * folds.fit_count)
        plain = [index for index in indices if index not in training.treatments]
        if _shares_rounding(folds):
            found = [[index] for index in plain]
        else:
            counts = zip(plain, distinct_values(training, plain), strict=True)
            sizes = {
                index: max(4 * rows, cells) for index, count in counts if count * TALLIED_FROM_REPEATS > rows
            }
            found = blocks(sizes, lambda index: training.table.attributes[index].weight)
            found = [block for block in found if len(block) * rows >= LEAST_CELLS * folds.class_count]
        rest = sorted(set(indices).difference(*found))
        return [*((self._by_rows, block) for block in found), *super()._work(training, rest, folds)]

    def _by_rows(
        self,
        training: TrainingData,
        options: ModelOptions,
        block: list[int],
        folds: Folds,
        progress: Progress,
    ) -> Floats:
        attributes = [training.table.attributes[index] for index in block]
        numbers = folds.arranged(stacked(attributes))
        numbers[np.isinf(numbers)] = np.nan
        shared = _shares_rounding(folds)
        fitter = (
            LeavingOneOut(numbers, folds, options, progress) if shared else ByRows(numbers, folds, options)
        )

        def weigh(fits: range) -> Floats:
            lattice, found = fitter.fit(fits)
            normal = Normal(options, found[:, 0], lattice, found[:, 1], found[:, 2])
            class_weights = folds.class_weights[fits.start : fits.stop].repeat(len(block), axis=0)
            term = AttributeTerm(self.title, attributes[0].weight, Coding(0), normal, class_weights)
            return term.evidence_of_block(folds.held(numbers, fits))

        return in_batches(
            weigh, folds, 2 * BATCH_SIZE // (len(block) * folds.class_count * folds.held_out), progress
        )


def _shares_rounding(folds: Folds) -> bool:
    return folds.held_out == 1 and folds.fit_count >= SHARED_FROM_FOLDS


NORMAL = NormalFamily(
    "normal",
    "Normal",
    "one bell curve for each class",
    Normal,
    ("round_to_precision", "model"),
    rounds=True,
    glossary="normal",
)
