"""Fitting Auto: an estimator for each column, then the weights, then pairs."""

import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.auto.fitted import Fitted
from nbgui.core.bayes.auto.pairs import MOST_CELLS, Candidates, Pair
from nbgui.core.bayes.auto.rows import TINY, Rows
from nbgui.core.bayes.auto.shortlist import sharpness
from nbgui.core.bayes.auto.single import Single, fit_single
from nbgui.core.bayes.auto.weights import Evidence, Weigher, row_evidence
from nbgui.core.data.dataset import Attribute
from nbgui.core.work import Progress, silent, stage

# Scales are set and pairs are tried on at most this many rows. Counts take all rows.
SAMPLE_ROWS = 20_000
# Terms times classes times rows: the evidence that is held at once, for columns and again for pairs.
EVIDENCE_BUDGET = 12_000_000
MOST_COLUMNS = 300
MOST_PAIRED_COLUMNS = 64
# How many pairs may join in each round, and the gain in nats that each must promise.
PAIR_ROUNDS = (8, 8, 16, 32)
PAIR_GAIN = 3.5
# A unit of weight costs this many times the gain that luck can bring.
LUCK_PRICE = 2.0


@dataclass(frozen=True)
class Outside:
    """A term that is estimated elsewhere, and weighed here with the rest."""

    # From places in the table to evidence [class, row], best from an estimate that has not seen the row.
    evidence: Callable[[Ints], Floats]
    # None to learn it.
    weight: float | None = None


class Effort(NamedTuple):
    """How much of a table is looked at closely."""

    columns: int
    # The rows whose log loss decides the weights.
    judges: int
    paired_columns: int

    @classmethod
    def of(cls, row_count: int, column_count: int, class_count: int) -> "Effort":
        room = EVIDENCE_BUDGET // class_count
        columns = max(1, min(column_count, MOST_COLUMNS, max(room // 500, 8)))
        # Rows give way to pairs down to 4,000, and to columns down to 1,000.
        judges = max(2 * room // (columns * (columns + 1)), min(4000, room // columns), 1000)
        judges = max(1, min(judges, row_count, SAMPLE_ROWS))
        paired = math.isqrt(2 * room // max(judges, MOST_CELLS**2))
        return cls(columns, judges, min(paired, columns, MOST_PAIRED_COLUMNS))


def fit_seconds(row_count: int, column_count: int, class_count: int) -> float:
    """Roughly how long one fit takes on one core."""
    columns, judges, paired = Effort.of(row_count, column_count, class_count)
    pairs = paired * (paired - 1) / 2
    counting = 1e-8 * row_count * (columns + 3) + 1e-8 * min(row_count, judges) * column_count
    weighing = 6e-9 * (5 * columns + pairs) * class_count * judges
    return 1e-3 + counting + 3e-4 * columns + 3e-5 * pairs + weighing


def fit(
    columns: Sequence[Attribute],
    classes: Ints,
    class_count: int,
    row_weights: Floats | None,
    training_rows: Ints,
    progress: Progress = silent,
    fixed_weights: Mapping[int, float] | None = None,
    outside: Sequence[Outside] = (),
) -> Fitted:
    """Learn from those training rows that have a class and a weight. Nothing depends on any other row."""
    fixed = fixed_weights or {}
    rows = Rows.training(classes, class_count, row_weights, training_rows)
    free = [index for index in range(len(columns)) if index not in fixed]
    effort = Effort.of(len(rows), len(free) + sum(weight > 0 for weight in fixed.values()), class_count)
    sample = rows.sample(SAMPLE_ROWS)
    judges = sample.sample(effort.judges)
    listed = _shortlist(columns, free, effort.columns, judges, stage(progress, 0, 0.1))
    passed_over = len(free) - len(listed)
    listed = sorted([*listed, *(index for index, weight in fixed.items() if weight)])

    shares = rows.totals / rows.totals.sum() if len(rows) else np.full(class_count, 1 / class_count)
    scores = np.repeat(np.log(shares + TINY).astype(np.float32)[:, None], len(judges), 1)
    singles: dict[int, Single] = {}
    evidence: dict[int, Evidence] = {}
    # Columns that say just the same are weighed as one, and share that weight.
    copies: dict[tuple[int, float], list[int]] = {}
    for done, index in enumerate(listed):
        progress(0.1 + 0.3 * done / len(listed))
        single, others, own = fit_single(index, columns[index], rows, sample)
        cells = single.scale.row_cells(columns[index], judges.indices)
        found = row_evidence(others, own, cells, judges)
        singles[index] = replace(single, weight=fixed.get(index, 0.0))
        if index in fixed:
            scores += fixed[index] * found
        else:
            evidence[index] = found
            copies.setdefault(_fingerprint(cells, single), []).append(index)

    bar = _noise_bar(np.array([singles[group[0]].gain for group in copies.values()]), passed_over)
    groups = [group for group in copies.values() if singles[group[0]].gain > bar]
    learned = [_bounded(term.evidence(judges.indices)) for term in outside if term.weight is None]
    for term in outside:
        if term.weight:
            scores += term.weight * _bounded(term.evidence(judges.indices))
    weigher = Weigher(scores, judges, judges.standing_for(rows))
    for terms, price in (([evidence.pop(group[0]) for group in groups], LUCK_PRICE * bar), (learned, 0)):
        weigher.add(np.array(terms, np.float32).reshape(len(terms), *scores.shape), pairs=False, price=price)
    weigher.solve(12, stage(progress, 0.4, 0.5))

    distinct = [group[0] for group in copies.values()] + [index for index in listed if index in fixed]
    varied = [index for index in distinct if singles[index].scale.size > 1]
    best = sorted(varied, key=lambda index: -round(singles[index].gain, 6))[: effort.paired_columns]
    pairs: tuple[Pair, ...] = ()
    if len(best) > 1 and np.count_nonzero(shares) > 1:
        candidates = Candidates({i: columns[i] for i in best}, sample, judges, stage(progress, 0.5, 0.7))
        pairs = _join_pairs(candidates, weigher, rows, bar, stage(progress, 0.7, 1))

    weights = iter(weigher.weights.tolist())
    for group, weight in zip(groups, weights, strict=False):
        singles |= {index: replace(singles[index], weight=weight / len(group)) for index in group}
    outside_weights = np.array([next(weights) if term.weight is None else term.weight for term in outside])
    log_priors = np.where(shares > 0, np.log(shares + TINY), -np.inf)
    return Fitted(columns, rows, sample, log_priors, weigher.offsets, singles, pairs, outside_weights)


def _shortlist(
    columns: Sequence[Attribute], indices: list[int], size: int, rows: Rows, progress: Progress
) -> list[int]:
    if len(indices) <= size or not len(rows):
        return indices[:size]
    found = sharpness([columns[index] for index in indices], rows, progress)
    return [indices[place] for place in np.argsort(-found, kind="stable")[:size]]


def _fingerprint(cells: Ints, single: Single) -> tuple[int, float]:
    """The same for columns that group the rows alike and gain as much, whatever their values are."""
    first_row = np.zeros(single.scale.size + 2, dtype=np.intp)
    first_row[cells[::-1]] = np.arange(len(cells))
    return zlib.crc32(first_row[cells].tobytes()), round(single.gain, 6)


def _noise_bar(gains: Floats, passed_over: int) -> float:
    """The gain that the luckiest of the useless columns may be expected to reach.

    At most one useless column in e^g gains g nats. The k best of m are believed if each gains
    log(m / k) + 1, and the more are believed, the lower the bar.
    """
    count = len(gains) + passed_over
    places = np.arange(1, len(gains) + 1)
    believed = places[np.sort(gains)[::-1] > np.log(count / places) + 1].max(initial=0)
    return math.log(max(count / (3 * believed + 2), 1))


def _bounded(evidence: Floats) -> Evidence:
    """Outside evidence may be of any size, or rule a class out."""
    finite = np.nan_to_num(evidence, posinf=1e300, neginf=-1e300)
    return np.asarray(np.maximum(finite - finite.max(0), -100), np.float32)


def _join_pairs(
    candidates: Candidates, weigher: Weigher, rows: Rows, bar: float, progress: Progress
) -> tuple[Pair, ...]:
    joined: list[int] = []
    first = len(weigher.weights)
    needed = max(PAIR_GAIN, math.log(len(candidates.pairs))) + bar
    for done, most in enumerate(PAIR_ROUNDS):
        promise = weigher.promise(candidates.evidence)
        promise[joined] = 0
        best = [place for place in np.argsort(-promise, kind="stable")[:most] if promise[place] > needed]
        if not best:
            break
        joined += best
        weigher.add(candidates.evidence[best], pairs=True, price=LUCK_PRICE * bar)
        weigher.solve(3, stage(progress, 0.15 * done, 0.15 * (done + 1)))
    weigher.solve(5 if joined else 0, stage(progress, 0.6, 0.7))
    pairs = []
    for done, (place, weight) in enumerate(zip(joined, weigher.weights[first:].tolist(), strict=True)):
        progress(0.7 + 0.3 * done / len(joined))
        if weight:
            pairs.append(candidates.term(place, weight, rows))
    return tuple(pairs)
