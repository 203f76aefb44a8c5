"""Testing a model by a plan."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.decision import LIKELIEST, Rule
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.trainer import fit_seconds, predict_held_out, train
from nbgui.core.bayes.training_data import TrainingData, check_prediction_size
from nbgui.core.data.dataset import Dataset
from nbgui.core.errors import UserError
from nbgui.core.evaluation.metrics import Metrics, measure, measure_answers
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.predictions import Predictions
from nbgui.core.evaluation.splits import held_out_rows
from nbgui.core.formatting import counted
from nbgui.core.work import Progress, silent, stage

# More folds than the first are refused if they would take longer than the second.
_ORDINARY_FOLDS, LONGEST_SECONDS = 20, 120


class TooManyFolds(UserError):
    """Fewer folds would do."""


@dataclass(frozen=True, eq=False)
class Result:
    training: TrainingData
    options: ModelOptions
    plan: Plan
    tested: Dataset  # The training data's own table, unless a test file was used.
    predictions: Predictions
    metrics: Metrics

    @property
    def rule(self) -> Rule:
        return self.predictions.rule

    def under(self, rule: Rule) -> Self:
        """The same chances, turned into answers by another rule."""
        predictions = replace(self.predictions, rule=rule)
        return replace(self, predictions=predictions, metrics=measure_answers(predictions, self.metrics))

    def model_of_fold(self, fold: int, progress: Progress = silent) -> Model:
        """The model that made a fold's predictions, trained again."""
        training = self.training
        if self.plan.method in (Method.CROSS_VALIDATION, Method.SPLIT):
            kept = np.ones(training.table.row_count, dtype=bool)
            kept[self.predictions.rows[self.predictions.folds == fold]] = False
            training = training.take(np.flatnonzero(kept))
        return train(training, self.options, progress)


def evaluate(
    training: TrainingData,
    options: ModelOptions,
    plan: Plan,
    progress: Progress = silent,
    test_table: Dataset | None = None,
    rule: Rule = LIKELIEST,
) -> Result:
    """`test_table` has the training data's attributes and labels, in the same places."""
    training.check()
    options, tested = options.in_force(), training.table
    if plan.method is Method.TEST_FILE:
        if test_table is None:
            raise UserError("Choose a test file first.")
        if test_table.row_count == 0:
            raise UserError("The test file has no rows.")
        tested = test_table
    predictions = replace(
        predict_by_plan(training, options, plan, tested, stage(progress, 0, 0.9)), rule=rule
    )
    return Result(training, options, plan, tested, predictions, measure(predictions, stage(progress, 0.9, 1)))


def predict_by_plan(
    training: TrainingData, options: ModelOptions, plan: Plan, tested: Dataset, progress: Progress = silent
) -> Predictions:
    if plan.method in (Method.TRAINING_SET, Method.TEST_FILE):
        model = train(training, options, stage(progress, 0, 0.5))
        return predict_table(model, tested, stage(progress, 0.5, 1))

    check_prediction_size(tested.row_count * plan.rounds, len(training.class_labels))
    check_time(training, options, plan)
    weights = None if options.weka_rounding else tested.weights
    rounds = [held_out_rows(training.classes, plan, repeat, weights) for repeat in range(plan.rounds)]
    return predict_rounds(training, options, rounds, progress)


def predict_table(model: Model, table: Dataset, progress: Progress) -> Predictions:
    rows, chances = np.arange(table.row_count), model.predict(table, progress)
    return collect(table, model.training.target, 1, rows, rows * 0, chances, model.class_weights[None])


def predict_rounds(
    training: TrainingData, options: ModelOptions, rounds: Sequence[Ints], progress: Progress = silent
) -> Predictions:
    """Each round has a line of held-out rows for each fold."""
    made = []
    for repeat, tests in enumerate(rounds):
        part = stage(progress, repeat / len(rounds), (repeat + 1) / len(rounds))
        folds = np.arange(len(tests), dtype=np.int32).repeat((tests >= 0).sum(axis=1)) + repeat * len(tests)
        probabilities, training_weights = predict_held_out(training, options, tests, part)
        made.append((tests[tests >= 0], folds, probabilities, training_weights.T))
    rows, folds, probabilities, training_weights = (np.hstack(column) for column in zip(*made, strict=True))
    return collect(
        training.table, training.target, len(rounds), rows, folds, probabilities, training_weights.T
    )


def check_time(training: TrainingData, options: ModelOptions, plan: Plan) -> None:
    if plan.method is not Method.CROSS_VALIDATION:
        return
    folds = training.table.row_count if plan.leave_one_out else plan.folds
    if folds > _ORDINARY_FOLDS and (seconds := folds * fit_seconds(training, options)) > LONGEST_SECONDS:
        wait = (
            counted(round(seconds / 3600), "hour")
            if seconds > 7200
            else counted(round(seconds / 60), "minute")
        )
        work, other = "Auto learns", "the Classic model"
        if training.chooses:
            work, other = "“Keep the most useful” ranks the attributes in", "remove that step"
        raise TooManyFolds(
            f"{work} each of the {folds:,} folds afresh, which would take about {wait}. "
            f"Use 10 folds, or {other}."
        )


def collect(
    tested: Dataset,
    target: int,
    rounds: int,
    rows: Ints,
    folds: Ints,
    probabilities: Floats,
    training: Floats,
) -> Predictions:
    """Predictions, with each row's class and weight looked up in the tested table."""
    actual = tested.attributes[target].values.take(rows)
    weights = (actual >= 0) / rounds
    if tested.weights is not None:
        weights *= tested.weights.take(rows)
    return Predictions(rows, folds, actual, weights, probabilities, training)
