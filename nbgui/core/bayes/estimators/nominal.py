"""Smoothed counts of labels or bins."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbgui.core.arrays import Bools, Floats, ratio
from nbgui.core.bayes.coding import Coding
from nbgui.core.bayes.description import Counts, Working
from nbgui.core.bayes.estimator import Estimator
from nbgui.core.bayes.family import Family
from nbgui.core.bayes.options import CutRule, ModelOptions
from nbgui.core.bayes.tally import Tally
from nbgui.core.bayes.veto import VETO
from nbgui.core.formatting import amount, number


@dataclass(frozen=True, eq=False)
class Nominal(Estimator):
    coding: Coding
    # [fit, class, label], before smoothing. Folds can have different numbers of bins; it has the most.
    counts: Floats

    @classmethod
    def blank(cls, options: ModelOptions, coding: Coding, tally: Tally) -> Self:
        zeros = np.zeros_like(tally.missing_weights)
        return cls(options, zeros, coding, zeros[:, :, None])

    def learn(self, tally: Tally) -> Self:
        counts = self.counts + self.coding.count(tally)
        return replace(self, weights=counts.sum(axis=2), counts=counts)

    def forget(self) -> Self:
        return replace(self, weights=self.weights * 0, counts=self.counts * 0)

    def log_likelihood(self, values: Floats, floor: Floats) -> Floats:
        counts = np.take_along_axis(self.counts, values.astype(np.intp)[:, None, :], axis=2)
        with np.errstate(divide="ignore"):
            logs = np.log(self._probabilities(counts))
        if self._vetoes:
            # A value that no class has would rule them all out, which says nothing about any of them.
            np.copyto(logs, 0.0, where=~counts.any(axis=1, keepdims=True))
        return logs

    def floor(self, weight: float) -> Floats:
        return np.full(len(self.weights), VETO) if self._vetoes else super().floor(weight)

    def stand_in(self, evidence: Floats, known: Bools, priors: Floats) -> Floats:
        if self.coding.cuts is not None or not self.options.smoothing:
            return super().stand_in(evidence, known, priors)
        # Smoothing spreads such a class evenly over the labels. That stands, but never beyond the others.
        others = known | ~known.any(axis=1, keepdims=True)
        lowest = evidence.min(axis=1, keepdims=True, where=others, initial=np.inf)
        return np.clip(evidence, lowest, evidence.max(axis=1, keepdims=True, where=others, initial=-np.inf))

    def shape(self) -> Counts:
        counts, cuts = self.counts[0], None if self.coding.cuts is None else self.coding.cuts[0]
        shares = self._probabilities(self.counts)[0]
        return Counts(counts, counts + self.options.smoothing, shares, cuts, self.coding.grouping)

    def working(self, of_class: int, value: float) -> Working:
        if self._vetoes and not self.counts[0, :, int(value)].any():
            return Working(note="no class has it, so skipped")
        above, below = amount(self.counts[0, of_class, int(value)]), amount(self.weights[0, of_class])
        if smoothing := self.options.smoothing:
            above += f"+{number(smoothing)}"
            below += f"+{number(smoothing * self.counts.shape[2])}"
        return Working(above=above, below=below)

    @property
    def _vetoes(self) -> bool:
        return self.options.is_textbook and not self.options.smoothing

    def _probabilities(self, counts: Floats) -> Floats:
        smoothing, sizes = self.options.smoothing, self.coding.sizes
        return ratio(counts + smoothing, (self.weights + smoothing * sizes)[:, :, None], otherwise=0.0)


LABELS = Family("labels", "Counts", "how often each label occurs", Nominal, ("smoothing", "model"))
DISCRETIZE = Family(
    "discretize",
    "Discretize",
    "ranges, which are counted",
    Nominal,
    ("smoothing", "model"),
    CutRule(),
    glossary="discretize",
)
