"""The estimators and the baseline, on identical folds."""

from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.bayes.options import ModelOptions, Numeric
from nbgui.core.bayes.task import Task
from nbgui.core.evaluation.evaluate import predict_by_plan
from nbgui.core.evaluation.plan import Plan
from nbgui.core.work import Progress, silent, stage


@dataclass(frozen=True, eq=False)
class Comparison:
    # One for each estimator in the order of Numeric, and last the baseline.
    names: tuple[str, ...]
    # Each [setup, repeat, fold], by weight.
    right: Floats
    tested: Floats


def compare(task: Task, options: ModelOptions, plan: Plan, progress: Progress = silent) -> Comparison:
    """`plan` is a cross-validation."""
    task.check()
    right, tested = [], []
    for done, numeric in enumerate(Numeric):
        part = stage(progress, done / len(Numeric), (done + 1) / len(Numeric))
        found = predict_by_plan(task, replace(options, numeric=numeric, overrides=()), plan, task.table, part)
        right.append(found.by_fold(found.weights * (found.predicted == found.actual)))
        tested.append(found.by_fold(found.weights))
    commonest = found.training_weights.argmax(axis=1)[found.folds]
    right.append(found.by_fold(found.weights * (commonest == found.actual)))
    shape = (len(right), plan.rounds, -1)
    names = (*(numeric.capitalize() for numeric in Numeric), "Baseline")
    return Comparison(names, np.reshape(right, shape), np.reshape([*tested, tested[0]], shape))
