"""A small bell on every training value, added up for each class."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints, run_starts
from nbgui.core.bayes.kernel_sum import Mixtures, log_mixtures
from nbgui.core.bayes.lattice import LEAST_DEVIATION, Lattice
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.tally import Tally


@dataclass(frozen=True, eq=False)
class Kernel:
    lattice: Lattice
    class_count: int
    bandwidth_factor: float
    # One entry for each kernel, by group (fit × class_count + class) and then by centre.
    groups: Ints
    centres: Floats  # in steps of the lattice
    masses: Floats

    @classmethod
    def blank(cls, lattice: Lattice, class_count: int, options: ModelOptions) -> Self:
        return cls(lattice, class_count, options.bandwidth, np.zeros(0, np.int32), np.zeros(0), np.zeros(0))

    @cached_property
    def weights(self) -> Floats:
        """[fit, class]"""
        return self._by_class(np.where(self._has_values, self._mixtures.totals, 0))

    @property
    def bandwidths(self) -> Floats:
        """[fit, class], in the attribute's units."""
        return self._by_class(self._mixtures.deviations) * self.lattice.precision[:, None]

    def kernels(self, class_index: int) -> tuple[Floats, Floats]:
        """The centres, in the attribute's units, and weights of a class's kernels in the first fit."""
        own = slice(*self.groups.searchsorted([class_index, class_index + 1]))
        return self.lattice.values(self.centres[own])[0], self.masses[own]

    def learn(self, tally: Tally) -> Self:
        sizes = np.tile(tally.cells.class_sizes, tally.fit_count)
        groups = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        centres, masses = self.lattice.steps(tally.cells.values).ravel(), tally.weights.ravel()
        if len(self.groups):
            groups, centres = np.append(self.groups, groups), np.append(self.centres, centres)
            order = np.lexsort((centres, groups))
            groups, centres, masses = groups[order], centres[order], np.append(self.masses, masses)[order]
        starts = run_starts(groups) | run_starts(centres)
        masses = np.bincount(starts.cumsum(), masses)[1:].astype(float, copy=False)
        kept = np.flatnonzero(masses > 0)
        firsts = np.flatnonzero(starts).take(kept)
        return replace(
            self, groups=groups.take(firsts), centres=centres.take(firsts), masses=masses.take(kept)
        )

    def forget(self) -> Self:
        return replace(self, groups=self.groups[:0], centres=self.centres[:0], masses=self.masses[:0])

    def log_likelihood(self, values: Floats, floor: Floats) -> Floats:
        log_precision = np.log(self.lattice.precision)
        points = np.repeat(self.lattice.steps(values), self.class_count, axis=0)
        logs = log_mixtures(self._mixtures, points, np.repeat(floor + log_precision, self.class_count))
        logs = logs.reshape(len(values), self.class_count, -1)
        logs -= log_precision[:, None, None]
        return logs

    def _by_class(self, per_group: Floats) -> Floats:
        return per_group.reshape(-1, self.class_count)

    @cached_property
    def _starts(self) -> Ints:
        group_count = len(self.lattice.precision) * self.class_count
        return self.groups.searchsorted(np.arange(group_count + 1, dtype=np.int32))

    @property
    def _has_values(self) -> Bools:
        return np.diff(self._starts) > 0

    @cached_property
    def _mixtures(self) -> Mixtures:
        starts, centres, masses = self._starts, self.centres, self.masses
        if len(empty := np.flatnonzero(~self._has_values)):
            # A class without values gets the narrowest bell, at zero, as under the normal estimator.
            centres = np.insert(centres, starts[empty], -self.lattice.origin[empty // self.class_count])
            masses = np.insert(masses, starts[empty], 1.0)
            starts = starts + empty.searchsorted(np.arange(len(starts)))
        totals = np.add.reduceat(masses, starts[:-1])
        ranges = centres[starts[1:] - 1] - centres[starts[:-1]]
        deviations = np.maximum(self.bandwidth_factor * ranges / np.sqrt(totals), LEAST_DEVIATION)
        return Mixtures(starts, centres, masses, totals, deviations)
