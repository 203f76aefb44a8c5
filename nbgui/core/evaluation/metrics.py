"""Weka's figures for a set of predictions, pooled by weight. Whatever is undefined is NaN."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from nbgui.core.arrays import Floats, ratio
from nbgui.core.evaluation.calibration import Calibration
from nbgui.core.evaluation.predictions import Predictions
from nbgui.core.evaluation.sweep import Sweep
from nbgui.core.work import Progress, silent, spread


@dataclass(frozen=True, eq=False)
class ClassMetrics:
    """Each is [class]."""

    recall: Floats
    false_positive_rate: Floats
    precision: Floats
    f_measure: Floats
    mcc: Floats
    roc_area: Floats
    prc_area: Floats


@dataclass(frozen=True, eq=False)
class Metrics:
    confusion: Floats  # [actual, predicted]
    mean_absolute_error: float
    root_mean_squared_error: float
    relative_absolute_error: float
    root_relative_squared_error: float
    per_class: ClassMetrics
    fold_accuracies: Floats
    log_loss: float  # the mean, in natural logarithms
    calibration: Calibration
    cost: float  # of all mistakes together

    @property
    def total(self) -> float:
        return float(self.confusion.sum())

    @property
    def correct(self) -> float:
        return float(self.confusion.trace())

    @property
    def accuracy(self) -> float:
        return float(ratio(self.correct, self.total))

    @property
    def kappa(self) -> float:
        shares = ratio(self.confusion, self.total)
        by_chance = shares.sum(axis=0) @ shares.sum(axis=1)
        return float(ratio(self.accuracy - by_chance, 1 - by_chance))

    @property
    def weighted_averages(self) -> dict[str, float]:
        """Each of the per-class figures, by field name, weighted by the classes' sizes."""
        sizes = self.confusion.sum(axis=1)
        present = sizes > 0
        return {
            field.name: float(
                ratio(getattr(self.per_class, field.name)[present] @ sizes[present], self.total)
            )
            for field in fields(ClassMetrics)
        }


def measure(predictions: Predictions, progress: Progress = silent) -> Metrics:
    count, weights, probabilities = predictions.class_count, predictions.weights, predictions.probabilities
    actual = np.maximum(predictions.actual, 0)  # Rows without a class weigh nothing.
    confusion, chance_of_actual = _confusion(predictions), predictions.chance_of_actual
    absolute, squared = _errors(
        weights, chance_of_actual, np.einsum("cr,cr->r", probabilities, probabilities)
    )
    smoothed = predictions.training_weights + 1
    prior = smoothed / smoothed.sum(axis=1, keepdims=True)
    tested = np.bincount(predictions.folds * count + actual, weights, prior.size).astype(float)
    prior_absolute, prior_squared = _errors(tested, prior.ravel(), (prior * prior).sum(axis=1).repeat(count))

    def areas(class_index: int) -> tuple[float, float]:
        if not confusion[class_index].any():  # There is nothing to rank, so the sort is spared.
            return np.nan, np.nan
        sweep = Sweep.of(predictions, class_index)
        return sweep.roc_area, sweep.prc_area

    roc_area, prc_area = np.array(list(spread(areas, range(count), len(weights), progress))).T
    return Metrics(
        confusion,
        mean_absolute_error=float(ratio(absolute, confusion.sum() * count)),
        root_mean_squared_error=float(np.sqrt(ratio(squared, confusion.sum() * count))),
        relative_absolute_error=float(ratio(absolute, prior_absolute)),
        root_relative_squared_error=float(np.sqrt(ratio(squared, prior_squared))),
        log_loss=float(ratio(weights @ predictions.log_losses, confusion.sum())),
        calibration=Calibration.overall(predictions),
        **_of_answers(predictions, confusion, roc_area, prc_area),
    )


def measure_answers(predictions: Predictions, known: Metrics) -> Metrics:
    """`known` are the figures of the same chances under another rule."""
    confusion, areas = _confusion(predictions), (known.per_class.roc_area, known.per_class.prc_area)
    return replace(known, confusion=confusion, **_of_answers(predictions, confusion, *areas))


def _confusion(predictions: Predictions) -> Floats:
    count = predictions.class_count
    cells = np.maximum(predictions.actual, 0) * count + predictions.predicted
    return np.bincount(cells, predictions.weights, count * count).astype(float).reshape(count, count)


def _of_answers(
    predictions: Predictions, confusion: Floats, roc_area: Floats, prc_area: Floats
) -> dict[str, Any]:
    weights = predictions.weights
    right = predictions.by_fold(weights * (predictions.actual == predictions.predicted))
    return {
        "per_class": _per_class(confusion, roc_area, prc_area),
        "fold_accuracies": ratio(right, predictions.by_fold(weights)),
        "cost": float(np.vdot(confusion, predictions.rule.cost_matrix(len(confusion)))),
    }


def _errors(weights: Floats, chance_of_actual: Floats, sum_of_squares: Floats) -> tuple[float, float]:
    """Absolute and squared distances from certainty of the actual class, summed over classes and rows."""
    miss = 1 - chance_of_actual
    squared = miss * miss + np.maximum(sum_of_squares - chance_of_actual * chance_of_actual, 0)
    return float(2 * weights @ miss), float(weights @ squared)


def _per_class(confusion: Floats, roc_area: Floats, prc_area: Floats) -> ClassMetrics:
    shares = ratio(confusion, confusion.sum(), otherwise=0.0)
    hits, actual, called = shares.diagonal(), shares.sum(axis=1), shares.sum(axis=0)
    others, not_called = actual.sum() - actual, called.sum() - called
    recall, precision = ratio(hits, actual), ratio(hits, called)
    return ClassMetrics(
        recall=recall,
        false_positive_rate=ratio(called - hits, others),
        precision=precision,
        f_measure=ratio(2 * precision * recall, precision + recall, otherwise=0.0),
        mcc=ratio(hits - actual * called, np.sqrt(actual * called * others * not_called)),
        roc_area=roc_area,
        prc_area=prc_area,
    )
