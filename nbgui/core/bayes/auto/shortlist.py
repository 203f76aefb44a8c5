"""A quick look at a wide table, to find the columns that deserve a proper one."""

from collections.abc import Sequence

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.bayes.auto.rows import TINY, Rows
from nbgui.core.data.dataset import Attribute
from nbgui.core.work import Progress

CUTS = np.array([0.15, 0.5, 0.85])
BATCH_VALUES = 200_000


def sharpness(columns: Sequence[Attribute], rows: Rows, progress: Progress) -> Floats:
    """For each column, the largest chi-squared between the class and a cut at one of a few ranks."""
    order = np.argsort(rows.classes, kind="stable")
    indices, starts = rows.indices[order], np.unique(rows.classes[order], return_index=True)[1]
    weights = (np.ones(len(rows)) if rows.weights is None else rows.weights[order]).astype(np.float32)
    totals = np.add.reduceat(weights, starts).astype(float)
    best = np.zeros(len(columns))
    batch = max(1, BATCH_VALUES // len(rows))
    for start in range(0, len(columns), batch):
        progress(start / len(columns))
        # Codes are in the order of the values, and much quicker to sort.
        codes = np.array([column.ranking.codes.take(indices) for column in columns[start : start + batch]])
        codes = codes.astype(np.promote_types(codes.dtype, np.int16), copy=False)
        for cut in np.sort(codes).T[(CUTS * len(rows)).astype(int), :, None]:
            # Both sides of the cut's own value, since most rows may share it.
            for side in (codes < cut, codes > cut):
                seen = np.add.reduceat(side * weights, starts, axis=1).astype(float)
                share = np.clip(seen.sum(1, keepdims=True) / (totals.sum() + TINY), 1e-6, 1 - 1e-6)
                squares = (seen - share * totals) ** 2 / (share * (1 - share) * totals + TINY)
                best[start : start + batch] = np.maximum(best[start : start + batch], squares.sum(1))
    return best
