"""Attributes whose precision, the mean gap between values, is so wide that rounding swallows them."""

from collections.abc import Sequence

import numpy as np

from nbgui.core.arrays import Bools, Ints, run_starts
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.summary import ValueCounts
from nbgui.core.work import Progress, silent

OF_ONE = "has outliers or a long tail, so rounding to its precision turns most of it into one or two numbers."
OF_SEVERAL = (
    "have outliers or long tails, so rounding to the precision turns most of each into one or two numbers."
)
_SAMPLED_ROWS = 192
_AT_ONCE = 500


def swallowed_span(value_counts: ValueCounts) -> tuple[float, float] | None:
    """The lowest and highest of the values that rounding makes one or two, if that is the fate of most rows.

    Only rows that rounding takes for another value count, and the commonest value is none of "most rows":
    a column that is mostly zeros loses nothing by that.
    """
    halves, rows = value_counts.values / 2, value_counts.rows  # Halves cannot overflow.
    if len(halves) < 3 or halves[0] == halves[-1]:
        return None
    points = np.rint((halves - halves[0]) / (halves[-1] - halves[0]) * (len(halves) - 1))
    starts = np.flatnonzero(run_starts(points))
    if len(starts) == len(points):
        return None
    lost = np.add.reduceat(rows, starts) - np.maximum.reduceat(rows, starts)
    worst = np.argpartition(lost, -2)[-2:]
    count, at_stake = lost[worst].sum(), value_counts.present - rows.max()
    # More than half by two standard errors, so that a handful of rows raises no alarm.
    if count <= at_stake / 2 + at_stake**0.5:
        return None
    # A point that loses next to nothing may be the outliers' own.
    crowd = value_counts.values[np.isin(points, points[starts[worst[4 * lost[worst] >= count]]])]
    return float(crowd[0]), float(crowd[-1])


def swallowed(training: TrainingData, indices: Sequence[int], progress: Progress = silent) -> list[int]:
    """Those of the numeric attributes that have a swallowed span, among the rows that a model learns from."""
    attributes, counting = training.table.attributes, training.classes >= 0
    if training.table.weights is not None:
        counting &= training.table.weights > 0
    rows = np.flatnonzero(counting)
    idle = len(counting) - len(rows)
    sample = np.random.default_rng(0).choice(rows, min(len(rows), _SAMPLED_ROWS), replace=False)
    found = []
    for start in range(0, len(indices), _AT_ONCE):
        some = indices[start : start + _AT_ONCE]
        for at in np.flatnonzero(_crowded([attributes[index] for index in some], sample, idle)).tolist():
            progress((start + at) / len(indices))
            if swallowed_span(ValueCounts.of(attributes[some[at]], rows if idle else None)):
                found.append(some[at])
    return found


def _crowded(attributes: list[Attribute], sample: Ints, idle_rows: int) -> Bools:
    """Rules most attributes out cheaply: a swallowed one has a sixth of its values within one precision."""

    def widest_precision(attribute: Attribute) -> float:
        values = attribute.ranking.values
        if len(values) < 3:
            return -1.0
        return (float(values[-1]) - float(values[0])) / max(1, len(values) - 1 - idle_rows)

    precisions = np.array([widest_precision(attribute) for attribute in attributes])
    cells = np.sort([attribute.values.take(sample) for attribute in attributes])
    reach = max(1, len(sample) // 16)
    with np.errstate(over="ignore", invalid="ignore"):
        close = (cells[:, reach:] - cells[:, :-reach] <= precisions[:, None]).any(axis=1)
    too_few_to_tell = np.isfinite(cells).mean(axis=1) < 0.75
    crowded: Bools = (close | too_few_to_tell) & (precisions > 0)
    return crowded
