"""Cutting a column into cells. Cell `size` holds missing values, and the next one labels never seen."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Floats, Ints, run_starts
from nbgui.core.data.dataset import Attribute


@dataclass(frozen=True, eq=False)
class NumberScale:
    # The lowest value of each cell but the first.
    edges: Floats
    # The middle value of each cell. Evidence is known there, and interpolated in between.
    nodes: Floats

    @property
    def size(self) -> int:
        return len(self.nodes)

    def cells(self, values: Floats) -> Ints:
        return np.where(np.isfinite(values), self.edges.searchsorted(values, "right"), self.size)

    def row_cells(self, column: Attribute, rows: Ints) -> Ints:
        """The same as cells(), but long columns need no search for each row."""
        if len(rows) < 50_000:
            return self.cells(column.values.take(rows))
        values = column.ranking.values
        bounds = np.concatenate([[0], values.searchsorted(self.edges), [len(values), len(values) + 1]])
        cell_of_code = np.arange(self.size + 1, dtype=np.int8).repeat(np.diff(bounds))
        return cell_of_code.take(column.ranking.codes.take(rows))

    def between(self, values: Floats) -> tuple[Ints, Ints, Floats]:
        """The cells whose nodes are below and above each value, and the share of the way up."""
        # Halving keeps the distance between any two values finite.
        places = np.interp(values / 2, self.nodes / 2, np.arange(self.size, dtype=float))
        places = np.where(np.isfinite(values), np.fmin(places, self.size - 1), self.size)
        below = places.astype(np.intp)
        way: Floats = np.subtract(places, below, dtype=float)
        return below, below + (way > 0), way


@dataclass(frozen=True, eq=False)
class LabelScale:
    # The cell of each label, and lastly that of a missing value.
    cell_of_label: Ints

    @property
    def size(self) -> int:
        return int(self.cell_of_label[-1])

    def cells(self, values: Floats) -> Ints:
        known = (values >= 0) & (values < len(self.cell_of_label))
        return self.cell_of_label.take(np.where(known, values, -1).astype(np.intp))

    def row_cells(self, column: Attribute, rows: Ints) -> Ints:
        return self.cell_of_label.take(column.values.take(rows))

    def between(self, values: Floats) -> tuple[Ints, Ints, Floats]:
        cells = self.cells(values)
        return cells, cells, np.zeros(len(cells))


Scale = NumberScale | LabelScale


def raw_values(column: Attribute, rows: Ints) -> Floats:
    """Some rows of a column as terms take them: floats, with NaN for missing."""
    values = column.values.take(rows)
    return np.where(values < 0, np.nan, values) if column.kind.has_labels else values


def stretched(ranks: Floats) -> Floats:
    """Ranks from 0 to 1 with more room at both ends, where a few rows can tell a lot."""
    return np.arcsin(np.clip(2 * ranks - 1, -1, 1)) / np.pi + 0.5


def number_scale(values: Floats, cell_count: int, fine_ends: bool) -> NumberScale:
    """Cells of about equal width in rank. A value that fills such a width has a cell to itself."""
    ordered = np.sort(values[np.isfinite(values)])
    if not len(ordered):
        return NumberScale(np.zeros(0), np.zeros(1))
    bounds = np.append(np.flatnonzero(run_starts(ordered)), len(ordered))
    if len(bounds) > cell_count + 1:
        ranks = bounds / len(ordered)
        places = (stretched(ranks) if fine_ends else ranks) * cell_count
        piled = places[1:] - places[:-1] >= 1
        slots = (places[1:] + places[:-1]) // 2
        bounds = bounds[np.concatenate([[True], (slots[1:] > slots[:-1]) | piled[1:] | piled[:-1], [True]])]
    return NumberScale(ordered[bounds[1:-1]], ordered[(bounds[:-1] + bounds[1:]) // 2])


def label_scale(codes: Ints, label_count: int, cell_count: int) -> LabelScale:
    """A cell for each label among the codes. Where they are too many, the rarest share the last cell."""
    counts = np.bincount(codes + 1, minlength=label_count + 1)[1:]
    size = min(max(int(np.count_nonzero(counts)), 1), cell_count)
    places = np.argsort(-counts, kind="stable").argsort()
    return LabelScale(np.append(np.where(counts > 0, np.minimum(places, size - 1), size + 1), size))
