"""All that a model knows about one attribute: its fill values, cuts and estimator."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints, ratio
from nbgui.core.bayes.cuts import find_cuts
from nbgui.core.bayes.kernel import Kernel
from nbgui.core.bayes.lattice import Lattice
from nbgui.core.bayes.nominal import Nominal
from nbgui.core.bayes.normal import Normal
from nbgui.core.bayes.options import CutRule, ModelOptions, Numeric, Treatment
from nbgui.core.bayes.prior import priors
from nbgui.core.bayes.tally import Tally
from nbgui.core.data.dataset import Attribute, Kind

LOG_FLOOR = math.log(1e-75)
# Densities shrink as units grow. Past this precision the floor follows them, or it would erase the attribute.
LOG_LARGEST_UNIT = math.log(1e15)
# The textbook Gaussian has no floor; this one only keeps the sums finite.
NO_FLOOR = -1e100

# Each has weights [fit, class], learn, forget, and log_likelihood(values [fit, value], floor [fit]), which
# gives [fit, class, value] and may skip the work for what lies under the floor.
Estimator = Nominal | Normal | Kernel
CONTINUOUS: dict[Numeric, type[Normal | Kernel]] = {Numeric.NORMAL: Normal, Numeric.KERNEL: Kernel}


@dataclass(frozen=True, eq=False)
class Coding:
    """How raw values become what the estimator sees. Learned from training rows, in field order."""

    means: Floats | None = None  # [fit]; stands in for missing numbers
    cuts: Floats | None = None  # [fit, cut], padded with infinity
    modes: Ints | None = None  # [fit]; stands in for missing labels or bins

    @classmethod
    def fit(cls, attribute: Attribute, treatment: Treatment, tally: Tally) -> tuple[Self, Tally]:
        """The coding, and the tally with its means filled in."""
        coding = cls(tally.means() if treatment.fill_mean else None)
        tally = coding.fill(tally)
        if treatment.cut is not None:
            coding = replace(coding, cuts=find_cuts(treatment.cut, tally))
        if treatment.fill_mode and (counts := coding.count(tally, len(attribute.labels))).size:
            coding = replace(coding, modes=counts.sum(axis=1).argmax(axis=1))
        return coding, tally

    def fill(self, tally: Tally) -> Tally:
        return tally if self.means is None or not tally.missing_rows.any() else tally.filled(self.means)

    def count(self, tally: Tally, label_count: int) -> Floats:
        """[fit, class, label or bin]"""
        counts = tally.label_counts(label_count) if self.cuts is None else tally.bin_counts(self.cuts)
        if self.modes is not None:
            counts[np.arange(len(counts)), :, self.modes] += tally.missing_weights
        return counts

    def apply(self, values: Floats) -> Floats:
        """[fit, value], with NaN for missing on both sides."""
        if self.means is not None:
            values = np.where(np.isnan(values), self.means[:, None], values)
        if self.cuts is not None:
            bins = [cuts.searchsorted(line) for cuts, line in zip(self.cuts, values, strict=True)]
            values = np.where(np.isnan(values), np.nan, bins)
        if self.modes is not None:
            values = np.where(np.isnan(values), self.modes[:, None], values)
        return values


@dataclass(frozen=True, eq=False)
class Part:
    weight: float
    coding: Coding
    estimator: Estimator
    options: ModelOptions
    class_weights: Floats  # [fit, class], with or without a value

    @classmethod
    def fit(
        cls, attribute: Attribute, treatment: Treatment, numeric: Numeric, options: ModelOptions, tally: Tally
    ) -> Self:
        if attribute.kind is Kind.NUMERIC and numeric is Numeric.DISCRETIZE and treatment.cut is None:
            treatment = replace(treatment, cut=CutRule())
        coding, tally = Coding.fit(attribute, treatment, tally)
        estimator: Estimator
        if attribute.kind is Kind.NUMERIC and coding.cuts is None:
            estimator = (
                CONTINUOUS[numeric]
                .blank(Lattice.of(tally, options.weka_rounding), tally.cells.class_count, options)
                .learn(tally)
            )
        else:
            labels = len(attribute.labels)
            sizes = (
                np.full(tally.fit_count, labels)
                if coding.cuts is None
                else np.isfinite(coding.cuts).sum(1) + 1
            )
            estimator = Nominal(coding.count(tally, labels), sizes, options.smoothing)
        return cls(attribute.weight, coding, estimator, options, tally.class_weights)

    def learn(self, tally: Tally) -> Self:
        """With further rows taken in. Precision, cuts and fill values stay."""
        tally, old = self.coding.fill(tally), self.estimator
        new = (
            old.learn(self.coding.count(tally, old.counts.shape[2]))
            if isinstance(old, Nominal)
            else old.learn(tally)
        )
        return replace(self, estimator=new, class_weights=self.class_weights + tally.class_weights)

    def forget(self) -> Self:
        """The same precision, cuts and fill values, and no rows."""
        return replace(self, estimator=self.estimator.forget(), class_weights=self.class_weights * 0)

    def log_likelihood(self, values: Floats, floor: Floats | None = None) -> Floats:
        """[fit, class, value] for raw values [fit, value]; 0 where a value is missing and stays so."""
        floor = self._floor(1.0) if floor is None else floor
        coded = self.coding.apply(values)
        fits, columns = np.nonzero(np.isnan(coded))
        if len(fits) == coded.size:
            return np.zeros((*self.estimator.weights.shape, coded.shape[1]))
        if len(fits):
            coded = coded.copy()
            coded[fits, columns] = (
                0 if isinstance(self.estimator, Nominal) else np.fmax.reduce(coded, axis=None)
            )
        logs = self.estimator.log_likelihood(coded, floor)
        np.maximum(logs, floor[:, None, None], out=logs)
        logs[fits, :, columns] = 0
        return logs

    def evidence(self, values: Floats) -> Floats:
        """[fit, class, value]: what the values add to each class's log score, weighted and floored."""
        if self.weight == 0:
            return np.zeros((*self.estimator.weights.shape, values.shape[1]))
        logs = self.log_likelihood(values, self._floor(self.weight))
        if self.weight != 1:
            logs *= self.weight
        if not self.options.weka_rounding and not (known := self.estimator.weights > 0).all():
            if isinstance(self.estimator, Nominal) and self.coding.cuts is None and self.estimator.smoothing:
                _hold_among_others(logs, known)
            else:
                _even_out(logs, known, priors(self.class_weights, self.options))
        return logs

    def _floor(self, weight: float) -> Floats:
        """[fit]: the log likelihood that, to the power of `weight`, is the least that counts."""
        estimator = self.estimator
        floor = max(LOG_FLOOR / weight, NO_FLOOR)
        if isinstance(estimator, Nominal):
            return np.full(len(estimator.counts), floor)
        if isinstance(estimator, Normal) and not estimator.rounded:
            floor = NO_FLOOR
        return floor - np.maximum(np.log(estimator.lattice.precision) - LOG_LARGEST_UNIT, 0)


def _even_out(evidence: Floats, known: Bools, priors: Floats) -> None:
    """Give each class without values the others' average, which leaves its chance at its prior."""
    fits = np.flatnonzero(~known.all(axis=1))
    own, known = evidence[fits], known[fits, :, None]
    shares = priors[fits, :, None] * known
    highest = np.where(shares > 0, own, NO_FLOOR).max(axis=1, keepdims=True)
    mean = (shares * np.exp(np.minimum(own - highest, 0))).sum(axis=1, keepdims=True)
    total = shares.sum(axis=1, keepdims=True)
    average = np.where(total > 0, highest + np.log(ratio(mean, total, otherwise=1.0)), 0)
    evidence[fits] = np.where(known, own, average)


def _hold_among_others(evidence: Floats, known: Bools) -> None:
    """Smoothing spreads a class without labels evenly. It stands, but never beyond the other classes."""
    others = (known | ~known.any(axis=1, keepdims=True))[:, :, None]
    lowest = evidence.min(axis=1, keepdims=True, where=others, initial=np.inf)
    evidence.clip(lowest, evidence.max(axis=1, keepdims=True, where=others, initial=-np.inf), out=evidence)
