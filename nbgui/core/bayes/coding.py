"""How an attribute's values become what its estimator sees: its fill values, cuts and groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.cuts import find_cuts
from nbgui.core.bayes.description import Grouping, coded_labels
from nbgui.core.bayes.options import Treatment
from nbgui.core.bayes.tally import Tally
from nbgui.core.data.dataset import MISSING_CODE, Attribute, Kind
from nbgui.core.data.labels import value_text
from nbgui.core.data.ranking import Ranking


@dataclass(frozen=True, eq=False)
class Coding:
    """Learned from training rows, in field order."""

    label_count: int
    means: Floats | None = None  # [fit]; stands in for missing numbers
    cuts: Floats | None = None  # [fit, cut], padded with infinity
    # [fit, label]: its place among the common labels. All the rare ones share the place after those.
    groups: Ints | None = None
    modes: Ints | None = None  # [fit]; stands in for missing labels or bins

    @classmethod
    def fit(cls, attribute: Attribute, treatment: Treatment, tally: Tally) -> tuple[Self, Tally]:
        """The coding, and the tally with its means filled in."""
        coding = cls(len(attribute.labels), tally.means() if treatment.fill_mean else None)
        tally = coding.fill(tally)
        if treatment.cut is not None:
            coding = replace(coding, cuts=find_cuts(treatment.cut, tally))
        if treatment.least_rows:
            common = tally.rows >= treatment.least_rows
            coding = replace(
                coding, groups=np.where(common, common.cumsum(1) - 1, common.sum(1, keepdims=True))
            )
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
        if self.groups is not None:
            fits, classes, size = *counts.shape[:2], int(self.groups.max()) + 1
            places = np.arange(fits * classes).reshape(fits, classes, 1) * size + self.groups[:, None]
            sums = np.bincount(places.ravel(), counts.ravel(), fits * classes * size)
            counts = sums.astype(float, copy=False).reshape(fits, classes, size)
        if self.modes is not None:
            counts[np.arange(len(counts)), :, self.modes] += tally.missing_weights
        return counts

    @property
    def sizes(self) -> Ints | int:
        """[fit, 1]: how many labels or bins the estimator sees."""
        if self.groups is not None:
            return np.array(self.groups.max(axis=1, keepdims=True) + 1)
        return self.label_count if self.cuts is None else np.isfinite(self.cuts).sum(1, keepdims=True) + 1

    def apply(self, values: Floats) -> Floats:
        """[fit, value], with NaN for missing on both sides."""
        if self.means is not None:
            values = np.where(np.isnan(values), self.means[:, None], values)
        if self.cuts is not None:
            bins = [cuts.searchsorted(line) for cuts, line in zip(self.cuts, values, strict=True)]
            values = np.where(np.isnan(values), np.nan, bins)
        if self.groups is not None:
            places = np.take_along_axis(self.groups, np.nan_to_num(values).astype(np.intp), axis=1)
            values = np.where(np.isnan(values), np.nan, places)
        if self.modes is not None:
            values = np.where(np.isnan(values), self.modes[:, None], values)
        return values

    def apart(self, attributes: Sequence[Attribute], ranking: Ranking) -> list[tuple[Self, Attribute]]:
        """For a block with a fit for each attribute: each one's own coding, and the attribute coded by it."""
        lines = self.apply(np.column_stack([np.atleast_2d(ranking.values), np.full(len(attributes), np.nan)]))
        found = []
        for fit, (attribute, codes) in enumerate(zip(attributes, np.atleast_2d(ranking.codes), strict=True)):
            own = self._of_fit(fit)
            if attribute.kind is Kind.NUMERIC and own.cuts is None:
                found.append((own, replace(attribute, values=lines[fit].take(codes))))
            else:
                values = np.fmax(lines[fit], MISSING_CODE).astype(np.int32).take(codes)
                found.append(
                    (own, replace(attribute, kind=Kind.NOMINAL, values=values, labels=own.labels(attribute)))
                )
        return found

    def _of_fit(self, fit: int) -> Self:
        def own(per_fit: Any) -> Any:
            return None if per_fit is None else per_fit[fit : fit + 1]

        cuts = None if self.cuts is None else self.cuts[fit : fit + 1, np.isfinite(self.cuts[fit])]
        return type(self)(self.label_count, own(self.means), cuts, own(self.groups), own(self.modes))

    # The rest is for a coding of one fit.

    @property
    def grouping(self) -> Grouping | None:
        return None if self.groups is None else Grouping(self.groups[0])

    def coded(self, attribute: Attribute) -> Attribute:
        """The attribute with its missing values filled in, its numbers cut and its rare labels grouped."""
        return self.apart([attribute], attribute.ranking)[0][1]

    def labels(self, attribute: Attribute) -> tuple[str, ...]:
        """Of the bins or labels that the estimator sees."""
        return coded_labels(attribute, None if self.cuts is None else self.cuts[0], self.grouping)

    def one(self, value: float) -> float:
        return float(self.apply(np.array([[value]]))[0, 0])

    def words(self, attribute: Attribute, value: float) -> str:
        """For the bin or the stand-in that takes the value's place."""
        coded, known = self.one(value), not np.isnan(value)
        if self.groups is not None and not np.isnan(coded):
            if not known:
                return f"filled with {self.labels(attribute)[int(coded)]}"
            return "among the rare labels" if coded == self.groups.max() else ""
        if np.isnan(coded) or (known and self.cuts is None):
            return ""
        if self.cuts is None:
            return f"filled with {value_text(attribute, coded)}"
        if len(bins := self.labels(attribute)) == 1:
            return "in the only bin"
        return f"{'in the bin' if known else 'filled with'} {bins[int(coded)]}"
