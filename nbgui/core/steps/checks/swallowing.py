"""Attributes whose precision, the mean gap between values, is so wide that rounding swallows them."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints, ratio, run_starts, sampled
from nbgui.core.bayes.blocks import blocks
from nbgui.core.bayes.counting import stacked
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.summary import ValueCounts
from nbgui.core.work import Progress, silent, spread

OF_ONE = "has outliers or a long tail, so Classic’s rounding turns most of it into one or two numbers."
OF_SEVERAL = "have outliers or long tails, so Classic’s rounding turns most of each into one or two numbers."
_SAMPLED_ROWS = 512


def swallowed_span(value_counts: ValueCounts) -> tuple[float, float] | None:
    """The lowest and highest of the values that rounding makes one or two, if that is the fate of most rows.

    Only rows that rounding takes for another value count, and the commonest value is none of "most rows":
    a column that is mostly zeros loses nothing by that.
    """
    values, rows = value_counts.values, value_counts.rows
    if len(values) < 3:
        return None
    points, starts, lost = _rounded(values, rows, np.array([len(values)]))
    if len(starts) in (1, len(points)):
        return None
    worst = np.argpartition(lost, -2)[-2:]
    count, at_stake = lost[worst].sum(), value_counts.present - rows.max()
    # More than half by two standard errors, so that a handful of rows raises no alarm.
    if count <= at_stake / 2 + at_stake**0.5:
        return None
    # A point that loses next to nothing may be the outliers' own.
    crowd = values[np.isin(points, points[starts[worst[4 * lost[worst] >= count]]])]
    return float(crowd[0]), float(crowd[-1])


def swallowed(training: TrainingData, indices: Sequence[int], progress: Progress = silent) -> list[int]:
    """Those of the numeric attributes that have a swallowed span, among the rows that a model learns from."""
    attributes, counting = training.table.attributes, training.learned_rows
    rows = np.flatnonzero(counting)
    idle = len(rows) < len(counting)
    sample = sampled(np.arange(len(rows)), _SAMPLED_ROWS)

    def find(block: list[int]) -> list[int]:
        cells = stacked([attributes[index] for index in block])
        cells = cells.take(rows, axis=1) if idle else cells
        crowded = _crowded(cells, sample)
        suspects = np.array(block)[crowded][_losing(cells[crowded])].tolist()
        return [
            at for at in suspects if swallowed_span(ValueCounts.of(attributes[at], rows if idle else None))
        ]

    some = blocks(dict.fromkeys(indices if len(rows) else (), 2 * len(counting)), lambda _: None)
    return sorted(chain(*spread(find, some, len(rows) * len(indices), progress)))


def _rounded(values: Floats, rows: Ints, counts: Ints) -> tuple[Floats, Ints, Ints]:
    """For attributes end to end: each value's point, where each point starts, and the rows that it loses."""
    halves, firsts = values / 2, counts.cumsum() - counts  # Halves cannot overflow.
    halves -= halves[firsts].repeat(counts)
    shares = ratio(halves, halves[firsts + counts - 1].repeat(counts), otherwise=0.0)
    points = np.rint(shares * (counts - 1).repeat(counts)) + firsts.repeat(counts)
    starts = np.flatnonzero(run_starts(points))
    return points, starts, np.add.reduceat(rows, starts) - np.maximum.reduceat(rows, starts)


def _crowded(cells: Floats, sample: Ints) -> Bools:
    """Rules most attributes out cheaply: a swallowed one has a sixth of its values within one precision."""
    some, reach = np.sort(cells.take(sample, axis=1)), max(1, len(sample) // 16)
    known = np.isfinite(some)
    gaps = np.count_nonzero(run_starts(some) & known, axis=1) - 1
    with np.errstate(over="ignore", invalid="ignore"):
        widest = (np.fmax.reduce(cells, axis=1) - np.fmin.reduce(cells, axis=1)) / np.maximum(gaps, 1)
        close = (some[:, reach:] - some[:, :-reach] <= widest[:, None]).any(axis=1)
    crowded: Bools = (close | (known.mean(axis=1) < 0.75)) & (widest > 0)
    return crowded


def _losing(cells: Floats) -> Bools:
    """Rules out most of the rest: one of the two points loses a quarter of the rows at stake."""
    cells = np.sort(np.where(np.isfinite(cells), cells, np.inf))
    places = np.flatnonzero(run_starts(cells))
    known = cells.take(places) < np.inf
    rows, places = np.diff(places, append=cells.size)[known], places[known]
    owners, values = places // cells.shape[1], cells.take(places)
    losing, firsts = np.zeros(len(cells), dtype=bool), np.flatnonzero(run_starts(owners))
    _, starts, lost = _rounded(values, rows, np.diff(firsts, append=len(owners)))
    at_stake = np.add.reduceat(rows, firsts) - np.maximum.reduceat(rows, firsts)
    losing[owners[firsts]] = 4 * np.maximum.reduceat(lost, starts.searchsorted(firsts)) > at_stake
    return losing
