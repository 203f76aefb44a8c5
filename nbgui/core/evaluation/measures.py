"""The figures that results are compared by: overall, for each repeat and for each fold."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints, rarer_of_two, ratio, run_starts
from nbgui.core.bayes.decision import Rule
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.intervals import effective_rows
from nbgui.core.evaluation.predictions import Predictions
from nbgui.core.evaluation.sweep import Sweep
from nbgui.core.work import Progress, silent, spread

_LONG_GROUP = 500


class Measure(StrEnum):
    """The values are keys in JSON and in projects, and the order is that of stored figures."""

    ACCURACY = "accuracy"
    ROC_AREA = "roc_area"
    LOG_LOSS = "log_loss"
    F_MEASURE = "f_measure"
    COST = "cost"

    @property
    def place(self) -> int:
        return list(Measure).index(self)

    @property
    def sign(self) -> int:
        """1 where more is better, and -1 where less is."""
        return -1 if self in (Measure.LOG_LOSS, Measure.COST) else 1


@dataclass(frozen=True, eq=False)
class Judging:
    """What the measures need besides predictions. All that are compared share it."""

    sizes: Floats  # [class]: the weight of the training rows
    rule: Rule  # Only its costs matter.

    @classmethod
    def of(cls, predictions: Predictions) -> Self:
        return cls(predictions.class_sizes, predictions.rule)

    @property
    def costs(self) -> Floats:
        return self.rule.cost_matrix(len(self.sizes))

    @property
    def rarer(self) -> int | None:
        """Of two classes, the one whose F-measure counts. With more, each counts by its size."""
        return rarer_of_two(self.sizes)

    def one_answer(self, measure: Measure) -> int:
        """The best answer to give every time."""
        if measure is Measure.COST:
            return int((self.sizes @ self.costs).argmin())
        if measure is Measure.F_MEASURE and self.rarer is not None:
            return self.rarer
        return int(self.sizes.argmax())


@dataclass(frozen=True, eq=False)
class Figures:
    """NaN where a measure is undefined. A cost is the total of its rows, and overall that of one repeat."""

    overall: Floats  # [measure]
    repeats: Floats  # [measure, repeat]
    folds: Floats  # [measure, repeat, fold]
    tested: Floats  # [repeat, fold], by weight
    # How many equal rows tell as much as those that were tested.
    rows: float

    def per_row(self, measure: Measure) -> Floats:
        """[repeat, fold], in a form that does not grow with a fold's size."""
        values: Floats = self.folds[measure.place]
        return ratio(values, self.tested) if measure is Measure.COST else values


def overall_figure(result: Result, measure: Measure, prices: Rule) -> float:
    """As in Figures.overall, but at once for data of any size."""
    metrics, judging = result.metrics, replace(Judging.of(result.predictions), rule=prices)
    match measure:
        case Measure.ROC_AREA:
            areas, sizes = metrics.per_class.roc_area, metrics.confusion.sum(axis=1)
            return float(_by_size(areas[None], sizes[None])[0])
        case Measure.F_MEASURE:
            hits, matrix = metrics.confusion.diagonal()[None], metrics.confusion[None]
            return float(_f_measures(hits, matrix.sum(axis=2), matrix.sum(axis=1), judging.rarer)[0])
        case Measure.COST:
            return float((metrics.confusion * judging.costs).sum()) if metrics.total else np.nan
    return metrics.accuracy if measure is Measure.ACCURACY else metrics.log_loss


def fold_figures(result: Result, progress: Progress = silent) -> tuple[Floats, Floats]:
    """Figures.folds and Figures.tested alone."""
    made, rounds = result.predictions, result.plan.rounds
    found, tested = _by_spans(made, rounds, Judging.of(made), [1], progress)
    return found[1].reshape(len(Measure), rounds, -1), tested


def figures_of(made: Predictions, rounds: int, judging: Judging, progress: Progress = silent) -> Figures:
    count = len(made.training_weights)
    found, tested = _by_spans(made, rounds, judging, sorted({1, count // rounds, count}), progress)
    overall, folds = found[count][:, 0].copy(), found[1].reshape(len(Measure), rounds, -1)
    overall[Measure.COST.place] /= rounds
    return Figures(overall, found[count // rounds], folds, tested, effective_rows(made.weights, rounds))


def _by_spans(
    made: Predictions, rounds: int, judging: Judging, spans: list[int], progress: Progress
) -> tuple[dict[int, Floats], Floats]:
    """For each span, [measure, group] with so many folds to a group. And the weight [repeat, fold]."""
    count, classes = len(made.training_weights), made.class_count
    actual, weights = np.maximum(made.actual, 0), made.weights * rounds

    def by_class(of: Ints, amounts: Floats) -> Floats:
        sums = np.bincount(made.folds * classes + of, amounts, count * classes)
        return sums.astype(float).reshape(count, -1)

    sums = (
        by_class(actual, weights * (actual == made.predicted)),
        by_class(actual, weights),
        by_class(made.predicted, weights),
        made.by_fold(weights * made.log_losses),
        made.by_fold(weights * judging.costs.take(actual * classes + made.predicted)),
    )
    found = {}
    for span in spans:
        hits, sizes, called, loss, cost = (each.reshape(-1, span, *each.shape[1:]).sum(1) for each in sums)
        areas = spread(partial(_roc_areas, made, span), range(classes), len(actual), progress)
        totals = sizes.sum(axis=1)
        values = {
            Measure.ACCURACY: ratio(hits.sum(axis=1), totals),
            Measure.ROC_AREA: _by_size(np.column_stack(list(areas)), sizes),
            Measure.LOG_LOSS: ratio(loss, totals),
            Measure.F_MEASURE: _f_measures(hits, sizes, called, judging.rarer),
            Measure.COST: np.where(totals > 0, cost, np.nan),
        }
        found[span] = np.array([values[measure] for measure in Measure])
    return found, sums[1].sum(axis=1).reshape(rounds, -1)


def baseline_figures(made: Predictions, rounds: int, judging: Judging) -> Figures:
    """On the rows of `made`, those of the classes' shares as chances, and of each measure's one answer."""
    count, classes = len(made.training_weights), made.class_count
    # Rows of one fold and class fare alike, so one entry stands for them all.
    weights = np.bincount(made.folds * classes + np.maximum(made.actual, 0), made.weights, count * classes)
    cells = np.flatnonzero(weights)
    (folds, actual), sizes = np.divmod(cells, classes), weights[cells].astype(float)

    def giving(chances: Floats) -> Figures:
        same = np.broadcast_to(chances[:, None], (classes, len(cells)))
        grouped = Predictions(cells, folds, actual, sizes, same, made.training_weights)
        return figures_of(grouped, rounds, judging)

    found = giving(judging.sizes / judging.sizes.sum())
    for measure in Measure:
        if (answer := judging.one_answer(measure)) != judging.one_answer(Measure.ACCURACY):
            other, at = giving(np.eye(classes)[answer]), measure.place
            found.overall[at], found.repeats[at] = other.overall[at], other.repeats[at]
            found.folds[at] = other.folds[at]
    return replace(found, rows=effective_rows(made.weights, rounds))


def _f_measures(hits: Floats, sizes: Floats, called: Floats, only: int | None) -> Floats:
    """[group] from three of [group, class]."""
    each = ratio(2 * hits, sizes + called)
    return _by_size(each, sizes) if only is None else each[:, only]


def _by_size(values: Floats, sizes: Floats) -> Floats:
    """The weighted average over the classes that have a value."""
    sizes = np.where(np.isnan(values), 0, sizes)
    return ratio((np.nan_to_num(values) * sizes).sum(axis=1), sizes.sum(axis=1))


def _roc_areas(made: Predictions, span: int, index: int) -> Floats:
    """Of one class against the rest, within groups of so many folds. Ties count half."""
    count = len(made.training_weights) // span
    if len(made.rows) >= count * _LONG_GROUP:
        # Sorted one by one, long groups stay in the processor's cache.
        ends = made.folds.searchsorted(np.arange(count + 1) * span).tolist()
        return np.array([Sweep.of(some_of(made, slice(*each)), index).roc_area for each in pairwise(ends)])
    order = np.lexsort((made.probabilities[index], made.folds // span))
    groups, weights = made.folds.take(order) // span, made.weights.take(order)
    members = weights * (made.actual == index).take(order)
    ties = np.flatnonzero(run_starts(made.probabilities[index].take(order)) | run_starts(groups))
    inside, outside = (np.add.reduceat(each, ties) for each in (members, weights - members))
    groups = groups.take(ties)
    others = np.bincount(groups, outside, count)
    # As shares of their group's, so that a heavy group does not swallow the next in the running sum.
    shares, any_others = ratio(outside, others.take(groups), otherwise=0.0), others > 0
    below = shares.cumsum() - shares / 2 - (any_others.cumsum() - any_others).take(groups)
    area = ratio(np.bincount(groups, inside * below, count), np.bincount(groups, inside, count))
    return np.where(any_others, area.clip(0, 1), np.nan)


def some_of(made: Predictions, entries: slice | Ints) -> Predictions:
    """Some of the entries."""
    rows, folds, actual = (each[entries] for each in (made.rows, made.folds, made.actual))
    chances = made.probabilities[:, entries]
    return replace(
        made, rows=rows, folds=folds, actual=actual, weights=made.weights[entries], probabilities=chances
    )
