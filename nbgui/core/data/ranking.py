"""A column as its sorted distinct values and each row's place among them."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Floats, Ints, run_starts, sort_order


@dataclass(frozen=True, eq=False)
class Ranking:
    """A block of columns has a line for each in both arrays. Short lines repeat their highest value."""

    values: Floats
    # An index into values for each row; one past the last where the cell is missing or infinite.
    codes: Ints


def rank_labels(codes: Ints, label_count: int) -> Ranking:
    small = np.min_scalar_type(-label_count - 1)
    values = np.tile(np.arange(label_count, dtype=float), (*codes.shape[:-1], 1))
    return Ranking(values, np.where(codes < 0, label_count, codes).astype(small))


def rank_numbers(numbers: Floats) -> Ranking:
    order, ordered = sort_order(np.where(np.isfinite(numbers), numbers, np.inf))
    starts = run_starts(ordered)
    values = ordered.compress(starts)
    values = values[: np.searchsorted(values, np.inf)] + 0.0  # Adding zero turns -0.0 into 0.0.
    starts[:1] = False
    codes = np.empty(len(numbers), dtype=np.min_scalar_type(-len(values) - 1))
    codes[order] = np.cumsum(starts, dtype=codes.dtype)
    return Ranking(values, codes)


def rank_block(numbers: Floats) -> Ranking:
    """For numbers [column, row]."""
    missing = ~np.isfinite(numbers)
    order, ordered = sort_order(np.where(missing, np.inf, numbers))
    starts = run_starts(ordered) & (ordered < np.inf)
    counts = np.count_nonzero(starts, axis=1)
    places = np.minimum(np.arange(counts.max()), counts[:, None] - 1) + (counts.cumsum() - counts)[:, None]
    codes = np.empty(numbers.shape, dtype=np.int32)
    codes.ravel()[order] = np.cumsum(starts, axis=1, dtype=np.int32) - 1
    codes[missing] = counts.max()
    return Ranking(np.append(ordered[starts] + 0.0, 0).take(places), codes)
