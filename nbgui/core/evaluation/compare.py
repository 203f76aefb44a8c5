"""Auto, the classic estimators and the baseline, on identical folds."""

import math
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.arrays import Floats, ratio
from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.bayes.trainer import fit_seconds
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.evaluation.evaluate import predict_by_plan
from nbgui.core.evaluation.intervals import commonest_class
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.work import Progress, silent, stage

REPEATS = 10
# Repeats are cut so that rows × attributes × classes × folds, over all of them, stays near this.
WORK_BUDGET = 100_000_000
# And so that Auto takes about this long at most.
SECONDS_BUDGET = 15


@dataclass(frozen=True, eq=False)
class Comparison:
    # The options of each setup but the last, which is the baseline.
    setups: tuple[ModelOptions, ...]
    # Each [setup, repeat, fold], by weight.
    right: Floats
    tested: Floats

    @property
    def accuracies(self) -> Floats:
        """[setup]"""
        return ratio(self.right.sum(axis=(1, 2)), self.tested.sum(axis=(1, 2)))

    @property
    def repeat_accuracies(self) -> Floats:
        """[setup, repeat]"""
        return ratio(self.right.sum(axis=2), self.tested.sum(axis=2))

    @property
    def best(self) -> int:
        """The most accurate model, leaving the baseline aside."""
        return int(self.accuracies[:-1].argmax())

    def p_value(self, first: int, second: int) -> float:
        """How often chance alone would part two setups this far."""
        counts = self.tested[first] > 0
        differences = (self.right[first] - self.right[second])[counts] / self.tested[first][counts]
        return corrected_t_test(differences, 1 / max(self.right.shape[2] - 1, 1))


def corrected_t_test(differences: Floats, test_to_training: float) -> float:
    """Nadeau and Bengio's two-sided p-value. Training sets overlap, so the plain variance is too small."""
    from scipy.special import stdtr

    runs = len(differences)
    if runs < 2 or not differences.any():
        return 1.0
    error = math.sqrt(differences.var(ddof=1) * (1 / runs + test_to_training))
    return float(2 * stdtr(runs - 1, -abs(differences.mean()) / error)) if error else 0.0


def comparison_plan(training: TrainingData, asked: Plan) -> Plan:
    """A repeated cross-validation that suits the data."""
    rows = training.table.row_count
    folds = min(asked.folds, rows)
    work = rows * max(len(training.predictors), 1) * len(training.class_labels) * folds
    room = min(WORK_BUDGET // work, int(SECONDS_BUDGET / (folds * fit_seconds(training, AUTO))))
    repeats = asked.repeats if asked.rounds > 1 else min(max(room, 1), REPEATS)
    if folds == rows:
        repeats = 1  # Every shuffle gives the same folds.
    return replace(asked, method=Method.CROSS_VALIDATION, leave_one_out=False, folds=folds, repeats=repeats)


def compare(
    training: TrainingData, options: ModelOptions, plan: Plan, progress: Progress = silent
) -> Comparison:
    """`plan` is a cross-validation."""
    training.check()
    # Where no attribute needs an estimator for numbers, one stands for all.
    keys = list(FAMILIES) if training.has_numbers else [options.numeric]
    setups = (AUTO, *map(options.classic, keys))
    right = []
    for done, setup in enumerate(setups):
        part = stage(progress, done / len(setups), (done + 1) / len(setups))
        found = predict_by_plan(training, setup.in_force(), plan, training.table, part)
        right.append(found.by_fold(found.weights * (found.predicted == found.actual)))
    right.append(found.by_fold(found.weights * (found.actual == commonest_class(found))))
    tested = [found.by_fold(found.weights)] * len(right)
    shape = (len(right), plan.rounds, -1)
    return Comparison(setups, np.reshape(right, shape), np.reshape(tested, shape))
