"""Fitting Auto: an estimator for each column, then the weights, then pairs."""

import math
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
# Columns are copies if their evidence is this much alike, where 1 is the same.
COPY_LIKENESS = 0.97
# Up to FEW_COLUMNS columns start with a weight that falls from TRUST, with no rows, to 0 at FEW_ROWS.
TRUST, FEW_ROWS, FEW_COLUMNS = 0.7, 50, 4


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
    beaten: int = 0,
) -> Fitted:
    """Learn from those training rows that have a class and a weight. Nothing depends on any other row.

    Columns that have `beaten` others on these rows may have been lucky, and must clear a higher bar.
    """
    fixed = fixed_weights or {}
    rows = Rows.training(columns, classes, class_count, row_weights, training_rows)
    free = [index for index in range(len(columns)) if index not in fixed]
    effort = Effort.of(len(rows), len(free) + sum(weight > 0 for weight in fixed.values()), class_count)
    sample = rows.sample(SAMPLE_ROWS)
    judges = sample.sample(effort.judges)
    listed = _shortlist(columns, free, effort.columns, judges, stage(progress, 0, 0.1))
    passed_over = len(free) - len(listed) + beaten
    listed = sorted([*listed, *(index for index, weight in fixed.items() if weight)])

    shares = rows.totals / rows.totals.sum() if len(rows) else np.full(class_count, 1 / class_count)
    scores = np.repeat(np.log(shares + TINY).astype(np.float32)[:, None], len(judges), 1)
    singles: dict[int, Single] = {}
    evidence: dict[int, Evidence] = {}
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

    # Columns that say much the same are weighed as one, and share that weight.
    copies = _copies({i: evidence[i] for i in sorted(evidence, key=lambda i: -round(singles[i].gain, 6))})
    bar = _noise_bar(np.array([singles[group[0]].gain for group in copies]), passed_over)
    trust = _trust(rows, len(copies) + passed_over)
    groups = [group for group in copies if singles[group[0]].gain > bar]
    shared = {group[0]: np.mean([evidence.pop(index) for index in group], axis=0) for group in copies}
    if trust:
        scores += trust * sum(shared.values())
    learned = [_bounded(term.evidence(judges.indices)) for term in outside if term.weight is None]
    for term in outside:
        if term.weight:
            scores += term.weight * _bounded(term.evidence(judges.indices))
    # Outside evidence may lean towards a class whatever the row, which only offsets can take back.
    weigher = Weigher(scores, judges, judges.standing_for(rows), offsets=bool(learned))
    for terms, price in (([shared.pop(group[0]) for group in groups], LUCK_PRICE * bar), (learned, 0)):
        weigher.add(np.array(terms, np.float32).reshape(len(terms), *scores.shape), pairs=False, price=price)
    weigher.solve(12, stage(progress, 0.4, 0.5))

    distinct = [group[0] for group in copies] + [index for index in listed if index in fixed]
    varied = [index for index in distinct if singles[index].scale.size > 1]
    best = sorted(varied, key=lambda index: -round(singles[index].gain, 6))[: effort.paired_columns]
    pairs: tuple[Pair, ...] = ()
    if len(best) > 1 and np.count_nonzero(shares) > 1:
        candidates = Candidates({i: columns[i] for i in best}, sample, judges, stage(progress, 0.5, 0.7))
        pairs = _join_pairs(candidates, weigher, rows, bar, stage(progress, 0.7, 1))

    weights = iter(weigher.weights.tolist())
    for group in copies:
        earned = next(weights) if group in groups else 0
        weight, on_trust = (trust + earned) / len(group), trust > earned
        singles |= {index: replace(singles[index], weight=weight, on_trust=on_trust) for index in group}
    outside_weights = np.array([next(weights) if term.weight is None else term.weight for term in outside])
    return Fitted(columns, rows, sample, weigher.offsets, singles, pairs, outside_weights)


def _shortlist(
    columns: Sequence[Attribute], indices: list[int], size: int, rows: Rows, progress: Progress
) -> list[int]:
    if len(indices) <= size or not len(rows):
        return indices[:size]
    found = sharpness([columns[index] for index in indices], rows, progress)
    return [indices[place] for place in np.argsort(-found, kind="stable")[:size]]


def _copies(evidence: Mapping[int, Evidence]) -> list[list[int]]:
    """The columns in groups. Each joins the first group whose leader's evidence is nearly its own."""
    if not evidence:
        return []
    flat = np.array([(each - each.mean(0)).ravel() for each in evidence.values()])
    products = flat @ flat.T
    sizes = products.diagonal()
    alike = 2 * products >= COPY_LIKENESS * (sizes + sizes[:, None])
    indices, left = np.array(list(evidence)), np.ones(len(evidence), dtype=bool)
    groups = []
    for place in range(len(indices)):
        if left[place]:
            groups.append(indices[left & alike[place]].tolist())
            left &= ~alike[place]
    return groups


def _trust(rows: Rows, column_count: int) -> float:
    """The weight that every column starts with, where the rows are too few to tell which deserve it."""
    scarcity = max(1 - len(rows) / FEW_ROWS, 0)
    return TRUST * scarcity * math.sqrt(FEW_COLUMNS / max(column_count, FEW_COLUMNS))


def _noise_bar(gains: Floats, passed_over: int) -> float:
    """The gain that the luckiest of the useless columns may be expected to reach.

    At most one useless column in e^g gains g nats. The k best of m are believed if each gains
    log(m / k) + 2, and the more are believed, the lower the bar.
    """
    count = len(gains) + passed_over
    places = np.arange(1, len(gains) + 1)
    believed = places[np.sort(gains)[::-1] > np.log(count / places) + 2].max(initial=0)
    return math.log(max(count / (3 * believed + 0.5), 1))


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
