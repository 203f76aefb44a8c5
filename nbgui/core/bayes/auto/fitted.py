"""A fitted Auto model: score(c) = log prior(c) + offset(c) + the sum of weight(t) * evidence(t, c)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.auto.pairs import Pair
from nbgui.core.bayes.auto.rows import TINY, Rows
from nbgui.core.bayes.auto.scale import raw_values
from nbgui.core.bayes.auto.single import Single, fit_single
from nbgui.core.data.dataset import Attribute
from nbgui.core.work import Progress, silent

Term = Single | Pair


@dataclass(frozen=True, eq=False)
class Fitted:
    columns: Sequence[Attribute]
    rows: Rows
    # The rows that set the scales.
    sample: Rows
    # Of the classes' shares of the training rows. A class without rows has -inf.
    log_priors: Floats
    offsets: Floats
    # By column. In a wide table these are only the shortlisted ones, and single() fits any other.
    singles: dict[int, Single]
    pairs: tuple[Pair, ...]
    outside_weights: Floats

    def single(self, column: int) -> Single:
        if column in self.singles:
            return self.singles[column]
        return fit_single(column, self.columns[column], self.rows, self.sample)[0]

    @property
    def terms(self) -> list[Term]:
        """The terms that count."""
        return [*(single for single in self.singles.values() if single.weight), *self.pairs]

    def scores(self, values: Callable[[int], Floats], count: int, progress: Progress = silent) -> Floats:
        """[class, case], without the outside terms. `values` gives a column's value in each case."""
        scores = np.repeat((self.log_priors + self.offsets)[:, None], count, 1)
        terms = self.terms
        for done, term in enumerate(terms):
            progress(done / len(terms))
            scores += term.weight * term.evidence(*map(values, term.columns))
        return scores

    def row_scores(self, rows: Ints, progress: Progress = silent) -> Floats:
        """The scores of some rows of the table."""
        return self.scores(lambda column: raw_values(self.columns[column], rows), len(rows), progress)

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
        evidence = single.evidence(raw_values(self.columns[single.column], rows.indices)).T
        evidence = evidence - evidence.mean(1, keepdims=True)
        sums = np.zeros((rows.class_count, rows.class_count))
        np.add.at(sums, rows.classes, evidence)
        evidence -= sums[rows.classes] / np.bincount(rows.classes)[rows.classes, None]
        variation: Floats = evidence / np.sqrt((evidence**2).sum() + TINY**0.5)
        return variation
