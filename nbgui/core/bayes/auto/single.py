"""The term of one attribute."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.auto.density import Density, density_of
from nbgui.core.bayes.auto.estimators import Estimator, Ratios, Shape, candidates_for, ratios
from nbgui.core.bayes.auto.rows import TINY, Rows, count
from nbgui.core.bayes.auto.scale import LabelScale, NumberScale, Scale, label_scale, number_scale
from nbgui.core.data.dataset import Attribute

NUMBER_CELLS = 60
# Classes times cells, at most, in a label term's table.
LARGEST_TABLE = 500_000
# For values that are missing, or beyond a fence.
FOR_STRAYS = Estimator(Shape.COUNTS, 2)
# Being missing is evidence once it foretells the class by this many nats.
CLEAR_GAIN = 3.0
# A smoother candidate is preferred unless it falls short of the best gain by more than this share.
NEAR_ENOUGH = 0.02
# It may fall short by this many nats more, over the number of rows: among a few rows, luck decides.
SLACK = 10


@dataclass(frozen=True, eq=False)
class Single:
    column: int
    weight: float
    estimator: Estimator
    # Over the class sizes on left-out rows, in nats.
    gain: float
    # The part of it that comes from being missing, or 0 where that is no evidence.
    missing_gain: float
    scale: Scale
    # The training rows' distribution over the scale's cells.
    shares: Floats
    # [class, cell], in observations of `unit` row weight each. The last two cells are missing and unseen.
    counts: Floats
    unit: float
    # Values from which the outline of a number's density is drawn.
    sample: Floats
    # Whether most of the weight was given for want of rows, and not learned.
    on_trust: bool = False

    @property
    def columns(self) -> tuple[int, ...]:
        return (self.column,)

    @property
    def seen(self) -> Floats:
        """The weight of each class's rows that had a value."""
        seen: Floats = self.counts[:, :-2].sum(1) * self.unit
        return seen

    @cached_property
    def ratios(self) -> Floats:
        """[class, cell]: each class's likelihood over that of all classes together."""
        present = self.counts[:, :-2]
        table = np.ones_like(self.counts)
        tables = _tables([self.estimator], self.scale, self.shares, present, 0 * present)
        table[:, :-2] = tables[self.estimator].fitted
        if self.missing_gain:
            table[:, -2] = _missing(self.counts, 0 * self.counts)[0].fitted[:, 1]
        return table

    def evidence(self, values: Floats) -> Floats:
        """[class, value]: the log likelihood, less that of all classes together. Not yet weighted."""
        if isinstance(self.scale, LabelScale):
            return np.log(self.ratios.take(self.scale.cells(values), 1))
        below, above, way = self.scale.between(values)
        return np.log(self.ratios.take(below, 1) * (1 - way) + self.ratios.take(above, 1) * way)

    def forget(self) -> Self:
        return replace(self, counts=np.zeros_like(self.counts))

    def learn(self, values: Sequence[Floats], classes: Ints, weights: Floats | None = None) -> Self:
        """The term with further rows, all of which have a class."""
        class_count, size = self.counts.shape
        more = count(self.scale.cells(values[0]), size, classes, class_count, weights)
        return replace(self, counts=self.counts + more / self.unit)

    @cached_property
    def density(self) -> Density:
        """For a number."""
        assert isinstance(self.scale, NumberScale)
        return density_of(self.scale, self.shares, self.ratios[:, :-2], self.sample)

    @property
    def label_counts(self) -> Floats:
        """[class, label]"""
        return self._by_label(self.counts * self.unit)

    @property
    def label_probabilities(self) -> Floats:
        """[class, label]. A label that no training row had gets 0 in every class, and gives no evidence."""
        return self._by_label(self.ratios * np.append(self.shares, [0, 0]))

    def _by_label(self, table: Floats) -> Floats:
        assert isinstance(self.scale, LabelScale)
        cells = self.scale.cell_of_label[:-1]
        return table[:, cells] / np.bincount(cells)[cells]


def fit_single(index: int, column: Attribute, rows: Rows, sample: Rows) -> tuple[Single, Floats, Floats]:
    """The term at weight 0, and its evidence [class, cell] without a row: for other classes, and its own."""
    scale: Scale
    if column.kind.has_labels:
        values = np.zeros(0)
        most = max(LARGEST_TABLE // rows.class_count, NUMBER_CELLS)
        scale = label_scale(column.values.take(rows.indices), len(column.labels), most)
    else:
        values = column.values.take(sample.indices)
        scale = number_scale(values, NUMBER_CELLS, fine_ends=True)
    counts, one_row = rows.count(scale.row_cells(column, rows.indices), scale.size + 2)
    present = counts[:, :-2]
    shares = present.sum(0) / (present.sum() + TINY)
    candidates = candidates_for(scale)
    tables = _tables(candidates, scale, shares, present, one_row[:, :-2])
    gains = {candidate: table.gain(present) for candidate, table in tables.items()}
    worth = {each: gain - each.handicap * abs(gain) for each, gain in gains.items()}
    top = max(worth.values())
    enough = top - NEAR_ENOUGH * abs(top) - SLACK / max(len(rows), 1)
    best = next(each for each in candidates if worth[each] >= enough)
    others, own = np.zeros((2, *counts.shape))
    others[:, :-2], own[:, :-2] = np.log(tables[best].others), np.log(tables[best].own)
    missing_gain = 0.0
    if counts[:, -2].any():
        missing, gain = _missing(counts, one_row)
        if gain > CLEAR_GAIN:
            missing_gain = gain
            others[:, -2], own[:, -2] = np.log(missing.others[:, 1]), np.log(missing.own[:, 1])
    gain = gains[best] + missing_gain
    return Single(index, 0.0, best, gain, missing_gain, scale, shares, counts, rows.unit, values), others, own


def _tables(
    estimators: Sequence[Estimator], scale: Scale, shares: Floats, counts: Floats, one_row: Floats
) -> dict[Estimator, Ratios]:
    """Each estimator's ratios. Rows beyond a fence are only counted, and bend no curve."""
    if isinstance(scale, LabelScale) or not scale.fenced:
        return {each: ratios(each, shares, counts, one_row) for each in estimators}
    starts = [0, 1, scale.size - 1]
    parts = np.add.reduceat(shares, starts)
    coarse = np.array(ratios(FOR_STRAYS, parts, *_merged(counts, one_row, starts)))
    tables = {}
    for each in estimators:
        table = coarse.repeat([1, scale.size - 2, 1], axis=2)
        table[..., 1:-1] *= ratios(
            each, shares[1:-1] / parts[1], counts[:, 1:-1], one_row[:, 1:-1], scale.gaps
        )
        tables[each] = Ratios(*table)
    return tables


def _missing(counts: Floats, one_row: Floats) -> tuple[Ratios, float]:
    """The ratios and gain of a two-label attribute: present, missing."""
    sides, one_row = _merged(counts[:, :-1], one_row[:, :-1], [0, counts.shape[1] - 2])
    table = ratios(FOR_STRAYS, sides.sum(0) / (sides.sum() + TINY), sides, one_row)
    return table, table.gain(sides)


def _merged(counts: Floats, one_row: Floats, starts: list[int]) -> tuple[Floats, Floats]:
    """Both tables for wider cells, which start at these."""
    merged = np.add.reduceat(counts, starts, axis=1)
    return merged, np.minimum(np.add.reduceat(counts * one_row, starts, axis=1) / (merged + TINY), merged)
