"""Finding rows that repeat an earlier row."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nbgui.core.arrays import Floats, Ints, run_starts
from nbgui.core.data.dataset import Dataset

MIXER = np.uint64(0x9E3779B97F4A7C15)


def repeated_rows(table: Dataset) -> Ints:
    """The rows, ascending, that equal an earlier one in every cell and in weight."""
    columns = [attribute.values for attribute in table.attributes]
    columns += [] if table.weights is None else [table.weights]
    hashes = np.zeros(table.row_count, dtype=np.uint64)
    for done, column in enumerate(columns, start=1):
        hashes ^= _bits(column)
        hashes *= MIXER
        hashes ^= hashes >> np.uint64(29)
        # A few columns of measurements usually tell all rows apart.
        if (done in (4, 16, 64) or done == len(columns)) and run_starts(np.sort(hashes)).all():
            return np.zeros(0, dtype=np.intp)
    order = hashes.argsort(kind="stable")
    places = np.flatnonzero(~run_starts(hashes.take(order)))
    rows, earlier = order.take(places), order.take(places - 1)
    equal = np.ones(len(rows), dtype=bool)
    for column in columns:
        equal &= _bits(column.take(rows)) == _bits(column.take(earlier))
    return np.sort(rows[equal])


def repeats_by_chance(table: Dataset) -> int:
    """How many rows repeat once the columns are shuffled apart, each keeping its own values."""
    order = np.random.default_rng(0).permutation(table.row_count)
    apart = tuple(attribute.take(np.roll(order, at)) for at, attribute in enumerate(table.attributes))
    return len(repeated_rows(replace(table, attributes=apart)))


def _bits(column: NDArray[Any]) -> NDArray[np.uint64]:
    """Equal for equal cells: -0.0 and the many NaNs have patterns of their own."""
    numbers: Floats = column + 0.0
    numbers[np.isnan(numbers)] = np.nan
    return numbers.view(np.uint64)
