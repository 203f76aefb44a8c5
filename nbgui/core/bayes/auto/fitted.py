"""What Auto has chosen and counted. A Model made of these terms does the scoring."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.bayes.auto.pairs import Pair
from nbgui.core.bayes.auto.rows import TINY, Rows
from nbgui.core.bayes.auto.single import Single, fit_single
from nbgui.core.data.dataset import Attribute


@dataclass(frozen=True, eq=False)
class Fitted:
    columns: Sequence[Attribute]
    rows: Rows
    # The rows that set the scales.
    sample: Rows
    offsets: Floats
    # By column. In a wide table these are only the shortlisted ones, and single() fits any other.
    singles: dict[int, Single]
    pairs: tuple[Pair, ...]
    outside_weights: Floats

    def single(self, column: int) -> Single:
        if column in self.singles:
            return self.singles[column]
        return fit_single(column, self.columns[column], self.rows, self.sample)[0]

    def repeats(self, column: int) -> tuple[int, float] | None:
        """The weighted column whose evidence is most like this one's within classes, and the correlation."""
        own = self._variation(self.single(column))
        likeness = {
            other: float((own * its).sum()) for other, its in self._variations.items() if other != column
        }
        closest = max(likeness, key=likeness.__getitem__, default=None)
        return None if closest is None or likeness[closest] <= 0 else (closest, min(likeness[closest], 1))

    @cached_property
    def _variations(self) -> dict[int, Floats]:
        return {column: self._variation(single) for column, single in self.singles.items() if single.weight}

    def _variation(self, single: Single) -> Floats:
        """How a term's evidence differs from its mean in each row's class, scaled to a length of 1."""
        rows = self.sample.sample(max(100, 10_000 // self.rows.class_count))
        evidence = single.evidence(self.columns[single.column].take(rows.indices).numbers).T
        evidence = evidence - evidence.mean(1, keepdims=True)
        sums = np.zeros((rows.class_count, rows.class_count))
        np.add.at(sums, rows.classes, evidence)
        evidence -= sums[rows.classes] / np.bincount(rows.classes)[rows.classes, None]
        variation: Floats = evidence / np.sqrt((evidence**2).sum() + TINY**0.5)
        return variation
