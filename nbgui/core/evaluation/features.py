"""A table as the matrix of numbers that other kinds of model need. Only training rows shape it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from nbgui.core.arrays import Floats, Ints, largest
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.work import Progress, silent

# Of each attribute, only the commonest get a column.
MOST_LABELS, MOST_WORDS = 200, 5_000
# A number counts as at most this many times as far from the median as the middle 90% are wide.
FARTHEST = 1_000
_MOST_DENSE_CELLS = 20_000_000


def features(
    columns: Sequence[Attribute], learned: Ints, tested: Ints, progress: Progress = silent
) -> tuple[Any, Any]:
    """[row, feature] for the training rows and for the tested rows, dense or sparse."""
    rows, known = np.concatenate([learned, tested]), len(learned)
    numbers = [column.values.take(rows) for column in columns if column.kind is Kind.NUMERIC]
    blocks: list[Any] = [_numbers(np.array(numbers), known)] if numbers else []
    for column in columns:
        if column.as_words:
            counts = column.corpus(progress).bag(False, progress).counts[column.values.take(rows)]
            present = counts > 0
            blocks.append(present[:, largest(present[:known].sum(axis=0), MOST_WORDS, 2)])
    if labelled := [column for column in columns if column.kind is Kind.NOMINAL]:
        blocks.append(_labels(labelled, rows, known))
    # A model needs a column, even one that says nothing.
    blocks = [block for block in blocks if block.shape[1]] or [np.zeros((len(rows), 1))]
    cells = len(rows) * sum(block.shape[1] for block in blocks if not isinstance(block, np.ndarray))
    if cells > _MOST_DENSE_CELLS or any(column.as_words for column in columns):
        matrix: Any = sparse.hstack([sparse.csr_array(block, dtype=np.float32) for block in blocks], "csr")
        matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    else:
        matrix = np.hstack(
            [b if isinstance(b, np.ndarray) else b.toarray() for b in blocks], dtype=np.float32
        )
    return matrix[:known], matrix[known:]


def _numbers(values: Floats, known: int) -> Floats:
    """Scaled, with the median where one is missing, and a column that marks those. Gives [row, feature]."""
    missing = ~np.isfinite(values)
    values = np.where(missing, np.nan, values.clip(-1e300, 1e300))
    ordered, last = np.sort(values[:, :known]), (~missing[:, :known]).sum(axis=1, keepdims=True) - 1
    places = (last * np.array([0.05, 0.5, 0.95])).round().astype(int)
    low, median, high = np.take_along_axis(ordered, places, axis=1).T[:, :, None]
    reach = np.where(high > low, FARTHEST * (high - low), np.inf)
    values = np.nan_to_num((values - median).clip(-reach, reach))
    widest = np.abs(values[:, :known]).max(axis=1)
    values, widest = values[widest > 0], widest[widest > 0, None]
    with np.errstate(over="ignore"):
        values = (values / widest).clip(-FARTHEST, FARTHEST)
    return np.vstack([values / values[:, :known].std(axis=1, keepdims=True), _varied(missing, known)]).T


def _varied(marks: Any, known: int) -> Any:
    return marks[marks[:, :known].any(axis=1) & ~marks[:, :known].all(axis=1)]


def _labels(columns: Sequence[Attribute], rows: Ints, known: int) -> Any:
    """A column of 0 and 1 for each label that training rows have. Missing counts as a label."""
    places, count = [], 0
    for column in columns:
        codes = column.values.take(rows) + 1
        kept = largest(np.bincount(codes[:known]), MOST_LABELS, 1)
        place_of = np.full(len(column.labels) + 1, -1)
        place_of[kept] = count + np.arange(len(kept))
        places.append(place_of.take(codes))
        count += len(kept)
    table = np.array(places).T
    starts = np.append(0, (table >= 0).sum(axis=1).cumsum())
    return sparse.csr_array((np.ones(starts[-1], bool), table[table >= 0], starts), (len(rows), count))
