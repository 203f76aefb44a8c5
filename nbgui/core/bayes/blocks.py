"""Which attributes are fitted together, so that numpy's cost per call is paid once for them all."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence

import numpy as np

from nbgui.core.arrays import BATCH_SIZE, run_starts
from nbgui.core.bayes.training_data import TrainingData

# The largest array for a block stays near this size. With shorter calls, threads queue for the GIL.
BLOCK_SIZE = 8 * BATCH_SIZE
# An attribute whose tally is this large gains less from a block than it loses by sharing the others' cells.
ALONE_FROM_SIZE = BLOCK_SIZE // 12


def blocks(sizes: Mapping[int, float], kind: Callable[[int], Hashable]) -> list[list[int]]:
    """Attributes of one kind each, whose largest arrays have about these sizes."""
    found: list[list[int]] = []
    filling: dict[Hashable, list[int]] = {}
    for index in sorted(sizes, key=sizes.__getitem__):
        block = filling.get(key := kind(index))
        if not block or (len(block) + 1) * sizes[index] > BLOCK_SIZE:
            found.append(block := [])
            filling[key] = block
        block.append(index)
    return found


def tally_blocks(training: TrainingData, indices: Sequence[int], fit_count: int) -> list[list[int]]:
    rows, classes = training.table.row_count, len(training.class_labels)
    counts = dict(zip(indices, distinct_values(training, indices), strict=True))
    sizes = {
        at: max(rows * max(classes, 4), (count + 1) * classes * fit_count) for at, count in counts.items()
    }

    def kind(index: int) -> Hashable:
        attribute, treatment = training.table.attributes[index], training.treatments.get(index)
        # A mean is a new value for the tally, which only one attribute's can take in.
        if sizes[index] >= ALONE_FROM_SIZE or attribute.as_words or (treatment and treatment.fill_mean):
            return index
        # All in a block cost as much as the one with the most values.
        return (
            attribute.kind,
            len(attribute.labels),
            int(counts[index]).bit_length(),
            attribute.weight,
            treatment,
        )

    return blocks(sizes, kind)


def distinct_values(training: TrainingData, indices: Sequence[int]) -> list[float]:
    """About how many each attribute has, judged by the repeats in a sample. Only speed depends on it."""
    attributes, rows = training.table.attributes, training.table.row_count
    stride = max(1, math.isqrt(rows) // 3)
    counts = {index: float(len(attributes[index].labels)) for index in indices}
    if rows and (numeric := [index for index in indices if not counts[index]]):
        sample = np.sort([attributes[index].values[::stride] for index in numeric])
        starts = np.pad(run_starts(sample), ((0, 0), (0, 2)), constant_values=True)
        firsts = starts[:, :-2] & ~np.isnan(sample)
        once, twice = (firsts & starts[:, 1:-1]).sum(1), (firsts & ~starts[:, 1:-1] & starts[:, 2:]).sum(1)
        # Chao's estimate of the values that the sample missed.
        guesses = firsts.sum(1) + np.minimum(once * once / (2 * twice + 1), once * (stride - 1))
        counts.update(zip(numeric, guesses.tolist(), strict=True))
    return list(counts.values())
