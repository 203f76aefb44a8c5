"""How an attribute's values become what its estimator sees: its fill values and cuts."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.cuts import bin_labels, find_cuts
from nbgui.core.bayes.options import Treatment
from nbgui.core.bayes.tally import Tally
from nbgui.core.data.dataset import MISSING_CODE, Attribute, Kind
from nbgui.core.data.labels import value_text


@dataclass(frozen=True, eq=False)
class Coding:
    """Learned from training rows, in field order."""

    label_count: int
    means: Floats | None = None  # [fit]; stands in for missing numbers
    cuts: Floats | None = None  # [fit, cut], padded with infinity
    modes: Ints | None = None  # [fit]; stands in for missing labels or bins

    @classmethod
    def fit(cls, attribute: Attribute, treatment: Treatment, tally: Tally) -> tuple[Self, Tally]:
        """The coding, and the tally with its means filled in."""
        coding = cls(len(attribute.labels), tally.means() if treatment.fill_mean else None)
        tally = coding.fill(tally)
        if treatment.cut is not None:
            coding = replace(coding, cuts=find_cuts(treatment.cut, tally))
        if treatment.fill_mode and (counts := coding.count(tally)).size:
            # The first wins a tie, whatever the order in which fractions were added up.
            totals = counts.sum(axis=1)
            coding = replace(coding, modes=(totals >= totals.max(1, keepdims=True) * (1 - 1e-12)).argmax(1))
        return coding, tally

    def fill(self, tally: Tally) -> Tally:
        return tally if self.means is None or not tally.missing_rows.any() else tally.filled(self.means)

    def count(self, tally: Tally) -> Floats:
        """[fit, class, label or bin]"""
        counts = tally.label_counts(self.label_count) if self.cuts is None else tally.bin_counts(self.cuts)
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

    # The rest is for a coding of one fit.

    def coded(self, attribute: Attribute) -> Attribute:
        """The attribute with its missing values filled in and its numbers cut into bins."""
        ranking = attribute.ranking
        values = self.apply(np.append(ranking.values, np.nan)[None])[0]
        if attribute.kind is Kind.NUMERIC and self.cuts is None:
            return replace(attribute, values=values.take(ranking.codes))
        codes = np.nan_to_num(values, nan=MISSING_CODE).astype(np.int32).take(ranking.codes)
        labels = attribute.labels if self.cuts is None else bin_labels(self.cuts[0], attribute.clock)
        return replace(attribute, kind=Kind.NOMINAL, values=codes, labels=labels)

    def one(self, value: float) -> float:
        return float(self.apply(np.array([[value]]))[0, 0])

    def words(self, attribute: Attribute, value: float) -> str:
        """For the bin or the stand-in that takes the value's place."""
        coded, known = self.one(value), not np.isnan(value)
        if np.isnan(coded) or (known and self.cuts is None):
            return ""
        if self.cuts is None:
            return f"filled with {value_text(attribute, coded)}"
        if len(bins := bin_labels(self.cuts[0], attribute.clock)) == 1:
            return "in the only bin"
        return f"{'in the bin' if known else 'filled with'} {bins[int(coded)]}"
