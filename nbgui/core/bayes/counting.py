"""Counting rows into tallies, for all training folds of one attribute."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.tally import Cells, Tally
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.ranking import Ranking


@dataclass(frozen=True, eq=False)
class Folds:
    """The rows in the order of counting: each fit's held-out rows, in equal blocks, then the rest."""

    order: Ints | None  # None is the table's own order
    classes: Ints  # -1 for rows without a class, and for padding
    weights: Floats | None
    class_count: int
    fit_count: int
    held_out: int

    @classmethod
    def whole(cls, training: TrainingData, as_weka: bool = False) -> Self:
        """One fit, on all rows."""
        classes = _counted_classes(training, as_weka)
        return cls(None, classes, training.table.weights, len(training.class_labels), 1, 0)

    @classmethod
    def holding_out(cls, training: TrainingData, tests: Ints, as_weka: bool) -> Self:
        """One fit for each line of `tests`: row indices padded with -1, no row twice."""
        table = training.table
        never_tested = np.ones(table.row_count + 1, dtype=bool)
        never_tested[tests] = False
        order = np.concatenate([tests.ravel(), np.flatnonzero(never_tested[:-1])])
        classes = np.where(order < 0, -1, _counted_classes(training, as_weka).take(order))
        weights = None if table.weights is None else table.weights.take(order)
        return cls(order, classes, weights, len(training.class_labels), *tests.shape)

    @cached_property
    def classless(self) -> Ints:
        return np.flatnonzero(self.classes < 0)

    def class_weights(self) -> Floats:
        """[fit, class]: the weight of each class's training rows."""
        slots = self.classes + 1
        total = np.bincount(slots, minlength=self.class_count + 1).astype(float)
        return self.training_weights(slots, total, range(self.fit_count))[:, 1:]

    def held(self, per_row: Ints, fits: range) -> Ints:
        """[fit, held-out row]"""
        return per_row[fits.start * self.held_out : fits.stop * self.held_out].reshape(len(fits), -1)

    def training_rows(self, slots: Ints, total: NDArray[Any], fits: range) -> NDArray[Any]:
        """[fit, slot]: how many training rows fall in each slot. It is the total less the fold's own."""
        counts = np.empty((len(fits), len(total)), dtype=total.dtype)
        counts[:] = total
        own = self.held(slots, fits) + np.arange(0, counts.size, len(total))[:, None]
        np.subtract.at(counts.ravel(), own.ravel(), total.dtype.type(1))
        return counts

    def training_weights(self, slots: Ints, total: Floats, fits: range) -> Floats:
        """[fit, slot]: what the training rows in each slot weigh. `total` counts all rows."""
        if self.weights is None:
            return self.training_rows(slots, total, fits)
        # Subtracting fractions would leave traces of the held-out rows, so the others are added up.
        weights = np.empty((len(fits), len(total)))
        for line, fit in zip(weights, fits, strict=True):
            kept = self.weights.copy()
            kept[fit * self.held_out : (fit + 1) * self.held_out] = 0
            line[:] = np.bincount(slots, kept, len(total))
        return weights


def _counted_classes(training: TrainingData, as_weka: bool) -> Ints:
    """A row of weight 0 is no row. Weka lets it have a say in precisions and cuts."""
    weights = training.table.weights
    return training.classes if as_weka or weights is None else np.where(weights > 0, training.classes, -1)


class RowCounter:
    """Finds each row's cell once, and then tallies any of the folds."""

    def __init__(self, ranking: Ranking, folds: Folds) -> None:
        self.codes = ranking.codes if folds.order is None else ranking.codes.take(folds.order)
        self._folds = folds
        self._values = ranking.values if len(ranking.values) else np.zeros(1)
        size, classes = len(self._values), folds.class_count

        # After the values come two more places: missing, and in a row without a class.
        self._places = self.codes.astype(np.intp)
        missing = np.flatnonzero(self.codes == len(ranking.values))
        self._places[missing] = size
        self._places[folds.classless] = size + 1
        self._place_totals = np.bincount(self._places, minlength=size + 2).astype(np.int32)

        # After the cells come one slot per class for missing values, and one for rows without a class.
        keys = np.multiply(folds.classes, size, dtype=np.intp)
        keys += self._places
        keys[missing] = classes * size + folds.classes[missing]
        keys[folds.classless] = classes * size + classes
        always = np.concatenate([np.arange(classes) * size, classes * size + np.arange(classes + 1)])
        slot_keys, self._slots = _renumber(keys, always)
        self._slot_totals = np.bincount(self._slots, minlength=len(slot_keys)).astype(float)
        self.cells = Cells.of(slot_keys[: -classes - 1], self._values, classes)

    def tally(self, fits: range = range(1)) -> Tally:
        rows = self._folds.training_rows(self._places, self._place_totals, fits)
        weights = self._folds.training_weights(self._slots, self._slot_totals, fits)
        cell_count = len(self.cells.keys)
        return Tally(
            self._values,
            rows[:, :-2],
            self.cells,
            weights[:, :cell_count],
            rows[:, -2],
            weights[:, cell_count:-1],
        )


def _renumber(keys: Ints, always: Ints) -> tuple[Ints, Ints]:
    """The distinct keys with those in `always`, ascending, and each key's place among them."""
    span = int(always[-1]) + 1
    if span > 32 * len(keys):
        distinct, places = np.unique(np.concatenate([keys, always]), return_inverse=True)
        return distinct, places[: len(keys)]
    seen = np.zeros(span, dtype=bool)
    seen[keys] = True
    seen[always] = True
    distinct = np.flatnonzero(seen)
    if len(distinct) == span:
        return distinct, keys
    place_of = np.empty(span, dtype=np.int32)
    place_of[distinct] = np.arange(len(distinct), dtype=np.int32)
    return distinct, place_of.take(keys)
