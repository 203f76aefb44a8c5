"""The term of a joined pair: what two attributes say together, beyond what each says alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.auto.estimators import closeness
from nbgui.core.bayes.auto.rows import Rows, count
from nbgui.core.bayes.auto.scale import NumberScale, Scale, label_scale, number_scale
from nbgui.core.bayes.auto.weights import Evidence, row_evidence
from nbgui.core.data.dataset import Attribute
from nbgui.core.work import Progress

FEWEST_CELLS, MOST_CELLS = 5, 16
# A number's counts are shared with its neighbours by a bell this many cells wide.
WIDTH = 0.6
SMOOTHING = 1.0

Tables = NDArray[np.floating[Any]]


@dataclass(frozen=True, eq=False)
class Pair:
    columns: tuple[int, int]
    weight: float
    scales: tuple[Scale, Scale]
    # [class, first cell, second cell], in observations of `unit` row weight each.
    counts: Floats
    unit: float

    @property
    def seen(self) -> Floats:
        """The weight of each class's rows that had both values."""
        seen: Floats = self.counts.sum((1, 2)) * self.unit
        return seen

    @cached_property
    def table(self) -> Floats:
        """The evidence [class, first cell, second cell], with zeros for missing values and unseen labels."""
        first, second = (_sharing(scale, scale.size) for scale in self.scales)
        return np.pad(_evidence(*_smoothed(self.counts, first, second)), ((0, 0), (0, 2), (0, 2)))

    def evidence(self, first: Floats, second: Floats) -> Floats:
        """[class, value]: the log of how much likelier the values are together than apart, unweighted."""
        low, high, up = self.scales[0].between(first)
        left, right, across = self.scales[1].between(second)
        flat, width = self.table.reshape(len(self.table), -1), self.table.shape[2]
        lower, upper = (
            flat.take(cells * width + left, 1) * (1 - across) + flat.take(cells * width + right, 1) * across
            for cells in (low, high)
        )
        evidence: Floats = lower * (1 - up) + upper * up
        return evidence

    def forget(self) -> Self:
        return replace(self, counts=np.zeros_like(self.counts))

    def learn(self, values: Sequence[Floats], classes: Ints, weights: Floats | None = None) -> Self:
        """The term with further rows, all of which have a class."""
        more = self.count(self.scales[0].cells(values[0]), self.scales[1].cells(values[1]), classes, weights)
        return replace(self, counts=self.counts + more / self.unit)

    def count(self, first: Ints, second: Ints, classes: Ints, weights: Floats | None) -> Floats:
        class_count, height, width = np.add(self.counts.shape, (0, 2, 2)).tolist()
        cells = np.multiply(first, width, dtype=np.int16) + second
        counts = count(cells, height * width, classes, class_count, weights)
        return counts.reshape(class_count, height, width)[:, :-2, :-2]


class Candidates:
    """Every pair of some columns. Their tables are counted from `rows`, and `judges` are some of those."""

    def __init__(
        self, columns: Mapping[int, Attribute], rows: Rows, judges: Rows, progress: Progress
    ) -> None:
        self.columns = columns
        self.pairs = list(combinations(sorted(columns), 2))
        per_class = rows.totals.sum() / np.count_nonzero(rows.totals)
        cell_count = int(np.clip(0.7 * np.sqrt(per_class), FEWEST_CELLS, MOST_CELLS))
        self.scales = {index: _scale(column, rows, cell_count) for index, column in columns.items()}
        # All tables are padded to one size, with the last cell for rows that lack a value.
        size = max(scale.size for scale in self.scales.values()) + 1
        sharing = {index: _sharing(scale, size).astype(np.float32) for index, scale in self.scales.items()}
        cells = {}
        for index, scale in self.scales.items():
            found = scale.row_cells(columns[index], rows.indices)
            cells[index] = np.where(found < scale.size, found, size - 1).astype(np.intp)
        judged = rows.indices.searchsorted(judges.indices)
        self.evidence: Evidence = np.empty((len(self.pairs), rows.class_count, len(judges)), np.float32)
        batch = max(1, 100_000 // max(rows.class_count * size * size, len(rows)))
        for start in range(0, len(self.pairs), batch):
            progress(start / len(self.pairs))
            pairs = self.pairs[start : start + batch]
            joint = [cells[first] * size + cells[second] for first, second in pairs]
            tables = np.array([rows.count(both, size * size) for both in joint], np.float32)
            counts, one_row = tables.reshape(len(pairs), 2, -1, size, size).swapaxes(0, 1)
            for table in (counts, one_row):
                table[..., -1, :] = table[..., :, -1] = 0
            first, second = (np.array([sharing[pair[side]] for pair in pairs])[:, None] for side in (0, 1))
            parts = _smoothed(counts, first, second)
            others = _evidence(*parts).reshape(len(pairs), -1, size * size)
            own = _evidence(*(np.maximum(part - one_row, 0) for part in parts)).reshape(others.shape)
            for place, both in enumerate(joint):
                self.evidence[start + place] = row_evidence(others[place], own[place], both[judged], judges)

    def term(self, place: int, weight: float, rows: Rows) -> Pair:
        first, second = self.pairs[place]
        scales = self.scales[first], self.scales[second]
        blank = np.zeros((rows.class_count, scales[0].size, scales[1].size))
        pair = Pair((first, second), weight, scales, blank, rows.unit)
        down, across = (self.scales[i].row_cells(self.columns[i], rows.indices) for i in pair.columns)
        return replace(pair, counts=pair.count(down, across, rows.classes, rows.weights))


def _scale(column: Attribute, rows: Rows, cell_count: int) -> Scale:
    values = column.values.take(rows.indices)
    if column.kind.has_labels:
        return label_scale(values, len(column.labels), MOST_CELLS)
    return number_scale(values, cell_count, fine_ends=False)


def _sharing(scale: Scale, size: int) -> Floats:
    """[cell, cell]: how much a row in the one counts in the other, padded with zeros to a size."""
    ordered = isinstance(scale, NumberScale) and scale.size > 2
    sharing = np.zeros((size, size))
    sharing[: scale.size, : scale.size] = (
        closeness(np.arange(scale.size) / WIDTH) if ordered else np.eye(scale.size)
    )
    return sharing


def _smoothed(counts: Tables, first: Tables, second: Tables) -> tuple[Tables, Tables, Tables, Tables]:
    """Each class's rows near both cells, near the first, near the second, and in all."""
    down, across = counts.sum(-1, keepdims=True), counts.sum(-2, keepdims=True)
    return first @ counts @ second, first @ down, across @ second, down.sum(-2, keepdims=True)


def _evidence(both: Tables, first: Tables, second: Tables, total: Tables) -> Tables:
    return np.log((both + SMOOTHING) / (first * second / np.maximum(total, 1e-4) + SMOOTHING))
