"""A small bell on every training value, added up for each class."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints, run_starts
from nbgui.core.bayes.coding import Coding
from nbgui.core.bayes.description import Curves, Parameter, Quantity, Working, beside, rounding_words
from nbgui.core.bayes.estimator import Estimator
from nbgui.core.bayes.estimators.bell import log_interval, log_interval_as_weka
from nbgui.core.bayes.estimators.kernel_sum import Mixtures, log_mixtures
from nbgui.core.bayes.family import Family
from nbgui.core.bayes.lattice import LEAST_DEVIATION, Lattice
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.tally import Tally
from nbgui.core.formatting import counted, number

MOST_DRAWN = 150


@dataclass(frozen=True, eq=False)
class Kernel(Estimator):
    lattice: Lattice
    # One entry for each kernel, by group (fit × classes + class) and then by centre.
    groups: Ints
    centres: Floats  # in steps of the lattice
    masses: Floats

    @classmethod
    def blank(cls, options: ModelOptions, coding: Coding, tally: Tally) -> Self:
        lattice, none = Lattice.of(tally, options.weka_rounding), np.zeros(0)
        return cls(options, np.zeros_like(tally.missing_weights), lattice, none.astype(np.int32), none, none)

    def learn(self, tally: Tally) -> Self:
        kept = np.flatnonzero(tally.weights > 0)
        firsts = np.arange(tally.fit_count)[:, None] * tally.weights.shape[1] + tally.cells.class_starts[:-1]
        sizes = np.diff(kept.searchsorted(firsts.ravel()), append=len(kept))
        groups = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        centres, masses = self.lattice.steps(tally.cells.values).take(kept), tally.weights.take(kept)
        if len(self.groups):
            groups, centres = np.append(self.groups, groups), np.append(self.centres, centres)
            order = np.lexsort((centres, groups))
            groups, centres, masses = groups[order], centres[order], np.append(self.masses, masses)[order]
        starts = run_starts(groups) | run_starts(centres)
        masses = np.bincount(starts.astype(np.intp).cumsum(), masses)[1:].astype(float, copy=False)
        firsts, weights = np.flatnonzero(starts), self.weights + tally.by_class(tally.weights)
        groups, centres = groups.take(firsts), centres.take(firsts)
        return replace(self, weights=weights, groups=groups, centres=centres, masses=masses)

    def forget(self) -> Self:
        none = self.centres[:0]
        return replace(self, weights=self.weights * 0, groups=self.groups[:0], centres=none, masses=none)

    def log_likelihood(self, values: Floats, floor: Floats) -> Floats:
        log_precision, class_count = np.log(self.lattice.precision), self.weights.shape[1]
        points = np.repeat(self.lattice.steps(values), class_count, axis=0)
        logs = log_mixtures(self._mixtures, points, np.repeat(floor + log_precision, class_count))
        logs = logs.reshape(len(values), class_count, -1)
        logs -= log_precision[:, None, None]
        if self.options.weka_rounding and not self.weights.all():
            # For a class without values, Weka neither rounds nor divides by the precision.
            fits, classes = np.nonzero(self.weights == 0)
            steps = self.lattice.steps(values, rounded=False) + self.lattice.origin[:, None]
            logs[fits, classes] = log_interval_as_weka(steps[fits] / LEAST_DEVIATION, np.array(6.0))
        return logs

    def floor(self, weight: float) -> Floats:
        return self.lattice.lowered(super().floor(weight))

    def shape(self) -> Curves:
        starts, widths = self._starts, self._mixtures.deviations
        known = np.flatnonzero(self.weights[0])
        bumps = [(self.centres[starts[at] : starts[at + 1]], widths[at]) for at in known]
        return Curves(self.lattice, True, bumps, pieces=self._pieces if starts[-1] <= MOST_DRAWN else None)

    def parameters(self) -> tuple[Parameter, ...]:
        return (
            Parameter(
                "Kernels", "single-kernels", np.diff(self._starts).astype(float), quantity=Quantity.COUNT
            ),
            Parameter(
                "Bandwidth",
                "kernel-width",
                self._mixtures.deviations * self.lattice.precision[0],
                quantity=Quantity.SPREAD,
            ),
        )

    def taken_as(self, value: float) -> str:
        return rounding_words(value, self.lattice.rounded(value), self.parameters()[1].values.max())

    def working(self, of_class: int, value: float) -> Working:
        count, width = (each.values[of_class] for each in self.parameters())
        note = f"{counted(count, 'bell')} of width {number(width)}"
        return Working(above=f"kernel({beside(self.lattice.rounded(value), width)})", note=note)

    def _pieces(self, steps: Floats) -> list[Floats]:
        widths = np.maximum(1 / self._mixtures.deviations[self.groups, None], 1e-300)
        logs = log_interval((steps - self.centres[:, None]) * widths, widths)
        logs += (np.log(self.masses) - np.log(self.weights[0, self.groups]))[:, None]
        return np.split(logs - np.log(self.lattice.precision[0]), self._starts[1:-1])

    @cached_property
    def _starts(self) -> Ints:
        return self.groups.searchsorted(np.arange(self.weights.size + 1, dtype=np.int32))

    @cached_property
    def _mixtures(self) -> Mixtures:
        starts, centres, masses = self._starts, self.centres, self.masses
        if len(empty := np.flatnonzero(np.diff(starts) == 0)):
            # A class without values gets the narrowest bell, at zero, as under the normal estimator.
            centres = np.insert(centres, starts[empty], -self.lattice.origin[empty // self.weights.shape[1]])
            masses = np.insert(masses, starts[empty], 1.0)
            starts = starts + empty.searchsorted(np.arange(len(starts)))
        totals = np.add.reduceat(masses, starts[:-1])
        ranges = centres[starts[1:] - 1] - centres[starts[:-1]]
        deviations = np.maximum(self.options.bandwidth * ranges / np.sqrt(totals), LEAST_DEVIATION)
        return Mixtures(starts, centres, masses, totals, deviations)


KERNEL = Family(
    "kernel",
    "Kernel",
    "a curve that follows each class’s values",
    Kernel,
    ("bandwidth",),
    rounds=True,
    glossary="kernel",
)
