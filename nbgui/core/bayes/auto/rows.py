"""The training rows, samples of them, and their counts by class and cell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.data.dataset import Attribute

# Stands in for a total of nothing, so that dividing by it gives zero.
TINY = 1e-30
# Weights that count cases are written out as about this many rows at most.
WRITTEN_OUT = 20_000
# Identical rows are copies if there are no more of them than this, and if this share of all rows repeats.
MOST_COPIES, COPIED_SHARE = 10, 0.25
# A larger factor that all weights have in common is a choice of units.
LARGEST_FACTOR = 1000


@dataclass(frozen=True, eq=False)
class Rows:
    # Places in the table. A row that counts several cases is here several times.
    indices: Ints
    classes: Ints
    class_count: int
    # In units of one observation. None when all rows weigh the same.
    weights: Floats | None = None
    # The table's row weight that makes one observation.
    unit: float = 1.0

    @classmethod
    def training(
        cls, columns: Sequence[Attribute], classes: Ints, class_count: int, weights: Floats | None, rows: Ints
    ) -> Self:
        """As `counted`, with a frequency table written out, and with copies of a row as one."""
        rows = _counted(classes, weights, rows)
        own = None if weights is None else weights[rows]
        if own is not None and (cases := _cases(own)) is not None and _cases_must_recur(columns, rows):
            parts = np.ceil(cases * min(1, WRITTEN_OUT / cases.sum())).astype(np.intp)
            rows, own = rows.repeat(parts), (own / parts).repeat(parts)
        elif (firsts := _originals(columns, classes, rows)) is not None:
            kept = np.unique(firsts)
            rows, own = rows[kept], np.bincount(firsts, own)[kept].astype(float)
        return cls._weighed(classes, class_count, rows, own)

    @classmethod
    def counted(cls, classes: Ints, class_count: int, weights: Floats | None, rows: Ints) -> Self:
        """Those of the rows that have a class and a weight, in table order."""
        rows = _counted(classes, weights, rows)
        return cls._weighed(classes, class_count, rows, None if weights is None else weights[rows])

    @classmethod
    def _weighed(cls, classes: Ints, class_count: int, rows: Ints, own: Floats | None) -> Self:
        if own is None or not len(rows):
            return cls(rows, classes[rows].astype(np.intp), class_count)
        # Uneven weights carry less information than even ones: this is Kish's effective number of rows.
        heaviest = own.max()
        relative = own / heaviest
        unit = float(heaviest * ((relative**2).sum() / relative.sum()))
        return cls(rows, classes[rows].astype(np.intp), class_count, own / unit, unit)

    def __len__(self) -> int:
        return len(self.indices)

    @cached_property
    def totals(self) -> Floats:
        return np.bincount(self.classes, self.weights, self.class_count).astype(float)

    @cached_property
    def own_places(self) -> Ints:
        """Where each row meets its own class in a flattened table [class, row]."""
        return self.classes * len(self) + np.arange(len(self))

    def sample(self, size: int) -> Self:
        """At most `size` rows, in order. Rare classes get more than their share."""
        if len(self) <= size:
            return self
        members = np.bincount(self.classes)
        haste = 1 + members[members > 0].mean() / np.maximum(members, 1) / 4
        turns = np.random.default_rng(0).random(len(self)) / haste.take(self.classes)
        kept = np.sort(np.argpartition(turns, size)[:size])
        weights = None if self.weights is None else self.weights[kept]
        return replace(self, indices=self.indices[kept], classes=self.classes[kept], weights=weights)

    def standing_for(self, whole: "Rows") -> Floats:
        """This sample's weights, changed so that each class has the share that it has in the whole."""
        boosts = whole.totals / (self.totals + TINY) * (self.totals.sum() / (whole.totals.sum() + TINY))
        weights: Floats = boosts[self.classes] * (1 if self.weights is None else self.weights)
        return weights

    def count(self, cells: Ints, size: int) -> tuple[Floats, Floats]:
        """Two tables [class, cell]: the rows' weight, and the weight that leaving one of them out takes."""
        counts = count(cells, size, self.classes, self.class_count, self.weights)
        if self.weights is None:
            return counts, np.minimum(counts, 1)
        squares = count(cells, size, self.classes, self.class_count, self.weights**2)
        return counts, np.minimum(squares / (counts + TINY), counts)


def _counted(classes: Ints, weights: Floats | None, rows: Ints) -> Ints:
    chosen = np.zeros(len(classes), dtype=bool)
    chosen[rows] = True
    return np.flatnonzero(chosen & (classes >= 0) & (True if weights is None else weights > 0))


def _cases(weights: Floats) -> Floats | None:
    """The weights as numbers of cases, if they are whole."""
    if not len(weights) or weights.max() >= 2**53 or (weights != weights.round()).any():
        return None
    factor = int(np.gcd.reduce(weights.astype(np.int64)))
    return weights / (factor if factor > LARGEST_FACTOR else 1)


def _originals(columns: Sequence[Attribute], classes: Ints, rows: Ints) -> Ints | None:
    """Where many rows are copies, which would vouch for each other, each one's original among the rows."""
    if not 0 < len(rows) <= WRITTEN_OUT:
        return None
    kinds = classes[rows].astype(np.int64)
    for column in columns:
        codes = column.ranking.codes.take(rows)
        kinds = np.unique(kinds * (int(codes.max()) + 1) + codes, return_inverse=True)[1]
        if kinds.max() >= (1 - COPIED_SHARE) * len(rows):
            return None
    _, firsts, kinds, sizes = np.unique(kinds, return_index=True, return_inverse=True, return_counts=True)
    firsts = np.where(sizes[kinds] <= MOST_COPIES, firsts[kinds], np.arange(len(rows)))
    copied = (firsts != np.arange(len(rows))).mean() > COPIED_SHARE
    return firsts if copied and not _cases_must_recur(columns, rows) else None


def _cases_must_recur(columns: Sequence[Attribute], rows: Ints) -> bool:
    """Whether the columns have few values, and the rows fill much of their combinations."""
    combinations = 1
    for column in columns:
        values = len(np.unique(column.values.take(rows)))
        combinations *= values
        if values > max(20, 2 / 3 * len(rows)) or combinations > max(100, 4 * len(rows)):
            return False
    return True


def count(cells: Ints, size: int, classes: Ints, class_count: int, weights: Floats | None) -> Floats:
    places = np.multiply(classes, size, dtype=np.intp)
    places += cells
    return np.bincount(places, weights, class_count * size).astype(float).reshape(class_count, size)
