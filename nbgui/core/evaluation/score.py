"""What a result achieves, and how that stands against always giving one answer."""

import math
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from nbgui.core.arrays import Floats, rarer_of_two, ratio
from nbgui.core.bayes.decision import Rule
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.intervals import (
    Z,
    clearly_ahead,
    clearly_ranks,
    effective_rows,
    wilson,
)
from nbgui.core.evaluation.measures import Judging, Measure

# Where one class has this share of the rows, accuracy says little about the others.
DOMINANT = 0.8


class Standing(Enum):
    """The model against always giving one answer."""

    BETTER = auto()
    RANKS = auto()  # Its answers are not clearly ahead, but its chances put the rows in a useful order.
    UNCLEAR = auto()  # Ahead, by no more than chance could give.
    NO_BETTER = auto()
    UNSCORED = auto()  # No tested row has a class.


@dataclass(frozen=True)
class Sought:
    """The rows that matter most: those of one class or, with `others`, those of every other class."""

    of_class: int
    others: bool = False


@dataclass(frozen=True)
class Search:
    """An alarm is the answer that a row is sought. Counts are by weight."""

    sought: Sought
    rows: float
    found: float
    alarms: float
    # The 95% interval of `recall`.
    low: float
    high: float

    @property
    def recall(self) -> float:
        return self.found / self.rows

    @property
    def precision(self) -> float:
        return float(ratio(self.found, self.alarms))


@dataclass(frozen=True)
class Costing:
    total: float
    # The cheapest answer to give every time, going by the training rows, and its total.
    baseline_class: int
    baseline: float


@dataclass(frozen=True)
class Score:
    """Shares from 0 to 1; NaN when unscored."""

    accuracy: float
    low: float
    high: float
    baseline: float
    baseline_class: int
    effective_rows: float
    standing: Standing
    roc_area: float  # of the sought rows, or else the weighted average
    search: Search | None  # Where a class is rare, or the rule singles one out.
    costing: Costing | None  # Where the rule has costs.


@dataclass(frozen=True, eq=False)
class Spread:
    """A figure with its 95% interval, beside that of always giving one answer and those of the folds."""

    value: float
    low: float
    high: float
    baseline: float
    folds: Floats


def sought(sizes: Floats, rule: Rule) -> Sought | None:
    """The class of the threshold, or that is dearest to miss; or else the rare rows, if there are such."""
    if rule.threshold is not None:
        return Sought(rule.threshold.of_class)
    dearest = rule.cost_matrix(len(sizes)).max(axis=1) if rule.costs else np.ones(len(sizes))
    if np.count_nonzero(dearest == dearest.max()) == 1:
        return Sought(int(dearest.argmax()))
    if sizes.max() < DOMINANT * sizes.sum():
        return None
    rare = np.flatnonzero((sizes > 0) & (sizes < sizes.max()))
    return Sought(int(rare[0])) if len(rare) == 1 else Sought(int(sizes.argmax()), others=True)


def class_that_matters(sizes: Floats, rule: Rule) -> int:
    """The sought one, or else the rarest that has rows."""
    if (wanted := sought(sizes, rule)) and not wanted.others:
        return wanted.of_class
    rarer = rarer_of_two(sizes)
    return int(np.where(sizes > 0, sizes, np.inf).argmin()) if rarer is None else rarer


def score(result: Result) -> Score:
    metrics, sizes = result.metrics, result.predictions.class_sizes
    commonest = int(sizes.argmax())
    weighted = result.tested.weights is not None
    rows = effective_rows(result.predictions.weights, result.plan.rounds) if weighted else metrics.total
    shares = ratio(metrics.confusion, metrics.total)
    baseline, both_right = float(shares[commonest].sum()), float(shares[commonest, commonest])
    search, costing = _search(result, sought(sizes, result.rule), rows), _costing(result)

    judged = search.sought.of_class if search else commonest
    area = float(metrics.per_class.roc_area[judged]) if search else metrics.weighted_averages["roc_area"]
    share = float(shares[judged].sum())
    ranks = clearly_ranks(area, rows * share, rows * (1 - share))
    clear = clearly_ahead(rows * (metrics.accuracy - both_right), rows * (baseline - both_right))
    ahead = metrics.accuracy > baseline + 1e-12
    if costing:
        ahead = costing.total < costing.baseline * (1 - 1e-12)
        clear = ahead and ranks
    elif search:
        ahead = search.found > 0 and search.precision > search.rows / metrics.total + 1e-12
        clear = ahead and ranks
    if metrics.total == 0:
        standing = Standing.UNSCORED
    elif clear or ranks:
        standing = Standing.BETTER if clear else Standing.RANKS
    else:
        standing = Standing.UNCLEAR if ahead else Standing.NO_BETTER
    interval = wilson(metrics.accuracy, rows)
    return Score(metrics.accuracy, *interval, baseline, commonest, rows, standing, area, search, costing)


def spread_of(result: Result) -> Spread:
    """Of the cost per row where mistakes have costs, and else of the accuracy."""
    found, metrics, made = score(result), result.metrics, result.predictions
    if found.costing is None:
        return Spread(found.accuracy, found.low, found.high, found.baseline, metrics.fold_accuracies)
    mean, baseline = found.costing.total / metrics.total, found.costing.baseline / metrics.total
    squares = (result.rule.cost_matrix(made.class_count) - mean) ** 2
    reach = Z * math.sqrt(np.vdot(metrics.confusion, squares) / metrics.total / found.effective_rows)
    folds = ratio(made.by_fold(made.weights * made.costs), made.by_fold(made.weights))
    return Spread(mean, max(mean - reach, 0), mean + reach, baseline, folds)


def _search(result: Result, wanted: Sought | None, rows: float) -> Search | None:
    confusion = result.metrics.confusion
    if wanted is None:
        return None
    inside = (np.arange(len(confusion)) == wanted.of_class) != wanted.others
    there, found = float(confusion[inside].sum()), float(confusion[np.ix_(inside, inside)].sum())
    if math.isclose(there, 0) or math.isclose(there, confusion.sum()):
        return None
    interval = wilson(found / there, rows * there / confusion.sum())
    return Search(wanted, there, found, float(confusion[:, inside].sum()), *interval)


def _costing(result: Result) -> Costing | None:
    if not result.rule.costs:
        return None
    judging, metrics = Judging.of(result.predictions), result.metrics
    answer = judging.one_answer(Measure.COST)
    return Costing(metrics.cost, answer, float(metrics.confusion.sum(axis=1) @ judging.costs[:, answer]))
