"""The one table that every estimator and cut is fitted from: weight by distinct value and class.

A tally holds several fits at once, one per training fold, along the first axis of its arrays, so that
numpy's cost per call is paid once for all of them. A single model is a batch of one. The fits may be of
a block of attributes, by fold and then by attribute, and then each has its own line of values.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints, ratio


@dataclass(frozen=True, eq=False)
class Tally:
    """A cell is a class and a value that occur together. Every class has a cell, if only an empty one."""

    values: Floats  # [value] or [fit, value], ascending and never empty
    rows: Ints  # [fit, value]: how many rows have the value, whatever they weigh
    cells: "Cells"
    weights: Floats  # [fit, cell]
    missing_rows: Ints  # [fit]
    missing_weights: Floats  # [fit, class]

    @property
    def fit_count(self) -> int:
        return len(self.weights)

    @property
    def class_weights(self) -> Floats:
        """[fit, class], with or without a value."""
        return self.by_class(self.weights) + self.missing_weights

    def by_class(self, per_cell: Floats) -> Floats:
        """Sum [fit, cell] to [fit, class]."""
        return np.add.reduceat(per_cell, self.cells.class_starts[:-1], axis=1)

    @cached_property
    def lines(self) -> Floats:
        """[fit, value]"""
        return np.broadcast_to(self.values, self.rows.shape)

    def present(self, fit: int) -> Floats:
        """The distinct values of one fit's rows."""
        return np.compress(self.rows[fit] > 0, self.lines[fit])

    def means(self) -> Floats:
        """[fit]; NaN without values."""
        # Scaling by a power of two is exact, and keeps the sum of huge values finite.
        unit = 2.0**200 if max(-self.values[0], self.values[-1]) > 1e200 else 1.0
        means = ratio((self.weights * (self.cells.values / unit)).sum(axis=1), self.weights.sum(axis=1))
        scaled_back: Floats = means.clip(self.values[0] / unit, self.values[-1] / unit) * unit
        return scaled_back

    def label_counts(self, label_count: int) -> Floats:
        """[fit, class, label], when the values are a nominal attribute's codes."""
        counts = np.zeros((self.fit_count, self.cells.class_count * self.rows.shape[1]))
        counts[:, self.cells.keys] = self.weights
        return counts.reshape(self.fit_count, -1, self.rows.shape[1])[:, :, :label_count]

    def bin_counts(self, cuts: Floats) -> Floats:
        """[fit, class, bin] for cuts [fit, cut], padded with infinity."""
        fits = self.fit_count
        lowest = np.zeros((fits, cuts.shape[1] + 1), dtype=int)
        if self.values.ndim == 1:
            lowest[:, 1:] = self.values.searchsorted(cuts, side="right")
        else:
            lowest[:, 1:] = [
                line.searchsorted(own, "right") for line, own in zip(self.values, cuts, strict=True)
            ]
        firsts = self.cells.first_from(lowest).transpose(1, 0, 2)
        bounds = (firsts + np.arange(fits)[:, None, None] * self.weights.shape[1]).ravel()
        filled = np.diff(bounds, append=self.weights.size) > 0
        counts = np.zeros(len(bounds))
        counts[filled] = np.add.reduceat(self.weights.ravel(), bounds[filled])
        return counts.reshape(firsts.shape)

    def filled(self, fills: Floats) -> "Tally":
        """With each fit's missing cells counted at its fill value, unless that is NaN."""
        fits = np.flatnonzero(np.isfinite(fills))
        fresh = np.setdiff1d(fills[fits], self.values[self.values[:-1].searchsorted(fills[fits])])
        at = self.values.searchsorted(fresh)
        values = np.insert(self.values, at, fresh)
        rows = np.insert(self.rows, at, 0, axis=1)
        fill_places = values.searchsorted(fills[fits])
        rows[fits, fill_places] += self.missing_rows[fits]

        classes, places = np.divmod(self.cells.keys, len(self.values))
        keys = classes * len(values) + places + at.searchsorted(places, side="right")
        fill_keys = fill_places[:, None] + np.arange(self.cells.class_count) * len(values)
        fresh_keys = np.setdiff1d(fill_keys, keys[keys[:-1].searchsorted(fill_keys)])
        at = keys.searchsorted(fresh_keys)
        keys = np.insert(keys, at, fresh_keys)
        weights = np.insert(self.weights, at, 0, axis=1)
        weights[fits[:, None], keys.searchsorted(fill_keys)] += self.missing_weights[fits]
        cells = Cells.of(keys, values, self.cells.class_count)
        return Tally(values, rows, cells, weights, self.missing_rows * 0, self.missing_weights * 0)


@dataclass(frozen=True, eq=False)
class Cells:
    """Which classes and values occur together, by class and then by value. All fits share it."""

    keys: Ints  # class × number of distinct values + the value's place among them
    distinct: Floats
    class_starts: Ints

    @classmethod
    def of(cls, keys: Ints, distinct: Floats, class_count: int) -> Self:
        return cls(keys, distinct, keys.searchsorted(np.arange(class_count + 1) * distinct.shape[-1]))

    @property
    def class_count(self) -> int:
        return len(self.class_starts) - 1

    @cached_property
    def class_sizes(self) -> Ints:
        return self.class_starts[1:] - self.class_starts[:-1]

    @cached_property
    def places(self) -> Ints:
        return self.keys - self._class_keys.repeat(self.class_sizes)

    @cached_property
    def values(self) -> Floats:
        return self.distinct.take(self.places, axis=-1)

    def first_from(self, places: Ints, classes: Ints | None = None) -> Ints:
        """[class, …]: each class's first cell at or above the given places among the distinct values.

        `classes` [class, …] gives each place classes of its own, instead of all.
        """
        keys: Ints = (
            np.add.outer(self._class_keys, places) if classes is None else self._class_keys[classes] + places
        )
        full = len(self.keys) == self.class_count * self.distinct.shape[-1]
        return keys if full else self.keys.searchsorted(keys)

    @cached_property
    def _class_keys(self) -> Ints:
        return np.arange(self.class_count) * np.size(self.distinct, -1)
