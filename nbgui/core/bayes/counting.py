"""Counting rows into tallies, for all training folds of an attribute or a block of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nbgui.core.arrays import Floats, Ints, all_others
from nbgui.core.bayes.tally import Cells, Tally
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.data.ranking import Ranking, rank_block, rank_labels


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

    @cached_property
    def by_class(self) -> tuple[Ints, Ints]:
        """The places of the rows that have a class, class by class, and where each class starts."""
        places = self.classes.astype(np.int16).argsort(kind="stable")[len(self.classless) :]
        return places, self.classes.take(places).searchsorted(np.arange(self.class_count + 1))

    @cached_property
    def class_weights(self) -> Floats:
        """[fit, class]: the weight of each class's training rows."""
        slots = self.classes[None] + 1
        total = np.bincount(slots[0], minlength=self.class_count + 1).astype(float)
        return self.training_weights(slots, total, range(self.fit_count))[:, 1:]

    def arranged(self, cells: NDArray[Any]) -> NDArray[Any]:
        """Cells [attribute, row of the table] in the order of counting."""
        return cells if self.order is None else cells.take(self.order, axis=1)

    def rows_of(self, fits: range) -> slice:
        return slice(fits.start * self.held_out, fits.stop * self.held_out)

    def held(self, per_row: NDArray[Any], fits: range) -> NDArray[Any]:
        """[fit, attribute, held-out row] for [attribute, row]."""
        return per_row[:, self.rows_of(fits)].reshape(len(per_row), len(fits), -1).swapaxes(0, 1)

    def training_rows(self, slots: Ints, total: NDArray[Any], fits: range) -> NDArray[Any]:
        """[fit, slot]: how many training rows fall in each slot. It is the total less the fold's own."""
        counts = np.empty((len(fits), len(total)), dtype=total.dtype)
        counts[:] = total
        np.subtract.at(counts.ravel(), self._own_slots(slots, len(total), fits), total.dtype.type(1))
        return counts

    def training_weights(self, slots: Ints, total: Floats, fits: range) -> Floats:
        """[fit, slot]: what the training rows in each slot weigh. `total` counts all rows."""
        if self.weights is None:
            return self.training_rows(slots, total, fits)
        weights = np.tile(self.weights, (len(slots), 1))
        own = np.bincount(
            self._own_slots(slots, len(total), fits), self.held(weights, fits).ravel(), len(fits) * len(total)
        )
        weights[:, self.rows_of(fits)] = 0
        others = all_others(own.astype(float, copy=False).reshape(len(fits), -1))
        return others + np.bincount(slots.ravel(), weights.ravel(), len(total))

    def _own_slots(self, slots: Ints, count: int, fits: range) -> Ints:
        own: Ints = np.add(self.held(slots, fits), np.arange(len(fits))[:, None, None] * count, order="C")
        return own.ravel()


def _counted_classes(training: TrainingData, as_weka: bool) -> Ints:
    """A row of weight 0 is no row. Weka lets it have a say in precisions and cuts."""
    weights = training.table.weights
    return training.classes if as_weka or weights is None else np.where(weights > 0, training.classes, -1)


def stacked(attributes: Sequence[Attribute]) -> NDArray[Any]:
    """[attribute, row], for attributes of one kind. It must not be changed."""
    first = attributes[0].values
    if len(attributes) == 1:
        return first[None]
    # numpy would let go of the GIL for each column, and the threads would spend their time queueing for it.
    columns = [np.ascontiguousarray(each.values, first.dtype).data for each in attributes]
    return np.frombuffer(b"".join(columns), first.dtype).reshape(len(attributes), -1)


def ranking_of(attributes: Sequence[Attribute]) -> Ranking:
    """Of one attribute, or of a block with equally many labels."""
    if len(attributes) == 1:
        return attributes[0].ranking
    cells = stacked(attributes)
    return (
        rank_block(cells)
        if attributes[0].kind is Kind.NUMERIC
        else rank_labels(cells, len(attributes[0].labels))
    )


class RowCounter:
    """Finds each row's cell once, and then tallies any of the folds."""

    def __init__(self, ranking: Ranking, folds: Folds) -> None:
        codes, distinct = np.atleast_2d(ranking.codes), ranking.values.shape[-1]
        self.codes = folds.arranged(codes)
        self._folds = folds
        self._values = ranking.values if distinct else np.zeros((*ranking.values.shape[:-1], 1))
        size, classes = max(distinct, 1), folds.class_count

        # After the values come two more places: missing, and in a row without a class.
        self._places = self.codes.astype(np.intp)
        missing = np.flatnonzero(self.codes == distinct)
        self._places.ravel()[missing] = size
        self._places[:, folds.classless] = size + 1

        # After the cells come one slot per class for missing values, and one for rows without a class.
        keys = self._places + np.multiply(folds.classes, size, dtype=np.intp)
        keys.ravel()[missing] = classes * size + folds.classes[missing % max(keys.shape[1], 1)]
        keys[:, folds.classless] = classes * size + classes
        # Between them, the attributes of a block have nearly every cell.
        firsts = np.arange(0, classes * size, size if len(codes) == 1 else 1)
        always = np.append(firsts, classes * size + np.arange(classes + 1))
        slot_keys, self._slots = renumber(keys, always)
        self._place_totals = _count_apart(self._places, size + 2).astype(np.int32)
        self._slot_totals = _count_apart(self._slots, len(slot_keys)).astype(float)
        self.cells = Cells.of(slot_keys[: -classes - 1], self._values, classes)

    def tally(self, fits: range = range(1)) -> Tally:
        count, cells = len(fits) * len(self.codes), self.cells
        rows = self._folds.training_rows(self._places, self._place_totals, fits).reshape(count, -1)
        weights = self._folds.training_weights(self._slots, self._slot_totals, fits).reshape(count, -1)
        if self._values.ndim > 1:
            cells = replace(cells, distinct=np.tile(self._values, (len(fits), 1)))
        end = len(cells.keys)
        return Tally(cells.distinct, rows[:, :-2], cells, weights[:, :end], rows[:, -2], weights[:, end:-1])


def _count_apart(slots: Ints, count: int) -> Ints:
    """Moves each attribute's slots past those of the one before, and counts the rows in them all."""
    slots[1:] += np.arange(1, len(slots))[:, None] * count
    return np.bincount(slots.ravel(), minlength=len(slots) * count)


def renumber(keys: Ints, always: Ints) -> tuple[Ints, Ints]:
    """The distinct keys with those in `always`, ascending, and each key's place among them."""
    span = int(always[-1]) + 1
    if len(always) == span:
        return always, keys
    if span > 32 * keys.size:
        distinct, places = np.unique(np.append(keys, always), return_inverse=True)
        return distinct, places[: keys.size].reshape(keys.shape)
    seen = np.zeros(span, dtype=bool)
    seen[keys] = True
    seen[always] = True
    distinct = np.flatnonzero(seen)
    if len(distinct) == span:
        return distinct, keys
    place_of = np.empty(span, dtype=np.int32)
    place_of[distinct] = np.arange(len(distinct), dtype=np.int32)
    return distinct, place_of.take(keys)
