"""Cutting a column into cells. Cell `size` holds missing values, and the next one labels never seen."""

import math
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints, run_starts
from nbgui.core.data.dataset import Attribute

# A fence stands this many times as far from the bulk of the values as the outermost ordinary one.
FENCE = 20
# A gap is wide beyond this share of the range of the values around it. The excess counts as rank.
WIDE_GAP = 0.25
LARGEST = float(np.finfo(float).max)


@dataclass(frozen=True, eq=False)
class NumberScale:
    # The lowest value of each cell but the first.
    edges: Floats
    # The middle value of each cell. Evidence is known there, and interpolated in between.
    nodes: Floats
    # For each ordinary cell, what the wide gaps below it add to its rank.
    gaps: Floats
    # Whether the first and last cells are not ordinary, but hold what lies beyond the fences, their nodes.
    fenced: bool = False
    # A value outside these counts as missing.
    limits: tuple[float, float] = (-LARGEST, LARGEST)

    @property
    def size(self) -> int:
        return len(self.nodes)

    def cells(self, values: Floats) -> Ints:
        return np.where(self._known(values), self.edges.searchsorted(values, "right"), self.size)

    def row_cells(self, column: Attribute, rows: Ints) -> Ints:
        """The same as cells(), but long columns need no search for each row."""
        if len(rows) < 50_000:
            return self.cells(column.values.take(rows))
        values = column.ranking.values
        low, high = values.searchsorted(self.limits[0]), values.searchsorted(self.limits[1], "right")
        bounds = np.concatenate([[0, low], values.searchsorted(self.edges), [high, len(values) + 1]])
        cells = np.array([self.size, *range(self.size + 1)], dtype=np.int16)
        cell_of_code = cells.repeat(np.diff(bounds))
        return cell_of_code.take(column.ranking.codes.take(rows))

    def between(self, values: Floats) -> tuple[Ints, Ints, Floats]:
        """The cells whose nodes are below and above each value, and the share of the way up."""
        # Halving keeps the distance between any two values finite.
        places = np.interp(values / 2, self.nodes / 2, np.arange(self.size, dtype=float))
        places = np.where(self._known(values), np.fmin(places, self.size - 1), self.size)
        below = places.astype(np.intp)
        way: Floats = np.subtract(places, below, dtype=float)
        return below, below + (way > 0), way

    def _known(self, values: Floats) -> Bools:
        return (values >= self.limits[0]) & (values <= self.limits[1])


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


def stretched(ranks: Floats) -> Floats:
    """Ranks from 0 to 1 with more room at both ends, where a few rows can tell a lot."""
    return np.arcsin(np.clip(2 * ranks - 1, -1, 1)) / np.pi + 0.5


def number_scale(values: Floats, cell_count: int, fine_ends: bool) -> NumberScale:
    """Cells of about equal width in rank. A value that fills such a width has a cell to itself.

    With fine ends, what lies beyond a fence has a cell too. Without, it counts as missing.
    """
    ordered = np.sort(values[np.isfinite(values)])
    if not len(ordered):
        return NumberScale(np.zeros(0), np.zeros(1), np.zeros(1))
    fences = _fences(ordered)
    if fences:
        ordered = ordered[ordered.searchsorted(fences[0]) : ordered.searchsorted(fences[1], "right")]
    bounds = np.append(np.flatnonzero(run_starts(ordered)), len(ordered))
    gaps = _gaps(ordered[bounds[:-1]])
    if len(bounds) > cell_count + 1:
        ranks = bounds / len(ordered)
        places = (stretched(ranks) if fine_ends else ranks) * cell_count
        piled = places[1:] - places[:-1] >= 1
        slots = (places[1:] + places[:-1]) // 2
        cut = (slots[1:] > slots[:-1]) | piled[1:] | piled[:-1] | (gaps * cell_count >= 1)
        bounds, gaps = bounds[np.concatenate([[True], cut, [True]])], gaps[cut]
    edges, nodes = ordered[bounds[1:-1]], ordered[(bounds[:-1] + bounds[1:]) // 2]
    scale = NumberScale(edges, nodes, np.append(0, gaps.cumsum()))
    if not fences:
        return scale
    if not fine_ends:
        return replace(scale, limits=fences)
    edges, nodes = (np.concatenate([fences[:1], inner, fences[1:]]) for inner in (edges, nodes))
    return replace(scale, edges=edges, nodes=nodes, fenced=True)


def _fences(ordered: Floats) -> tuple[float, float] | None:
    """The values beyond which only a few strays lie, if any."""
    distinct = ordered[run_starts(ordered)]
    if len(distinct) < 4:
        return None
    third, strays = (len(distinct) - 1) // 3, math.isqrt(len(ordered))

    def upper(ordered: Floats, start: float, end: float) -> float:
        outer = ordered[max(len(ordered) - strays - 1, int(ordered.searchsorted(end))) :]
        with np.errstate(over="ignore"):
            fences = np.minimum(start + FENCE * (outer - start), LARGEST)
        return float(fences[np.append(outer[1:] > fences[:-1], True).argmax()])

    low, high = distinct[third], distinct[-1 - third]
    return -upper(-ordered[::-1], -high, -low), upper(ordered, low, high)


def _gaps(distinct: Floats) -> Floats:
    """What lies between each two neighbouring values, in ranks. In the tails, gaps are to be expected."""
    halves, near = distinct / 2, max(3, len(distinct) // 10)
    gaps = np.zeros(len(distinct) - 1)
    if len(gaps) > 2 * near:
        around = halves[2 * near + 1 :] - halves[: -2 * near - 1]
        gaps[near:-near] = np.diff(halves)[near:-near] / np.maximum(around, 1e-320)
    return np.maximum(gaps - WIDE_GAP, 0)


def label_scale(codes: Ints, label_count: int, cell_count: int) -> LabelScale:
    """A cell for each label among the codes. Where they are too many, the rarest share the last cell."""
    counts = np.bincount(codes + 1, minlength=label_count + 1)[1:]
    size = min(max(int(np.count_nonzero(counts)), 1), cell_count)
    places = np.argsort(-counts, kind="stable").argsort()
    return LabelScale(np.append(np.where(counts > 0, np.minimum(places, size - 1), size + 1), size))
