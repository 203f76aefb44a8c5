"""Several setups on identical folds, and the paired test between them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import reduce

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.decision import Rule
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.trainer import fit_seconds
from nbgui.core.bayes.training_data import TrainingData, check_prediction_size
from nbgui.core.errors import UserError
from nbgui.core.evaluation.evaluate import Result, check_time, predict_rounds
from nbgui.core.evaluation.intervals import wilson
from nbgui.core.evaluation.measures import Figures, Judging, Measure, baseline_figures, figures_of, some_of
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.predictions import Predictions
from nbgui.core.evaluation.splits import held_out_rows
from nbgui.core.work import Progress, silent, stage

REPEATS = 10
# Data within both of these is small, and always gets its repeats.
SMALL_ROWS, SMALL_CELLS = 2_500, 250_000
# Otherwise repeats are cut so that rows × attributes × classes × folds, over all of them, stays near this.
WORK_BUDGET = 100_000_000
# And so that the slowest model takes about this long at most.
SECONDS_BUDGET = 15
# Rows that one model was tested on are dealt into this many parts, to see how a difference varies.
PARTS = 10


class Role(StrEnum):
    ESTIMATOR = "estimator"  # of Compare all
    RESULT = "result"  # chosen from the list
    BASELINE = "baseline"
    YARDSTICK = "yardstick"


@dataclass(frozen=True, eq=False)
class Entry:
    role: Role
    # That of an estimator or a yardstick, for programs to go by.
    key: str
    name: str
    figures: Figures
    # Something that its figures cannot be read without.
    note: str = ""

    def figure(self, measure: Measure) -> float:
        return float(self.figures.overall[measure.place])


@dataclass(frozen=True, eq=False)
class Comparison:
    # Our own models, then the baseline, then any yardsticks.
    entries: tuple[Entry, ...]
    judging: Judging
    # Whether each fold had a model of its own. If not, the folds are parts of one test.
    cross_validated: bool = True

    def having(self, *roles: Role) -> list[Entry]:
        return [entry for entry in self.entries if entry.role in roles]

    @property
    def models(self) -> list[Entry]:
        return self.having(Role.ESTIMATOR, Role.RESULT)

    @property
    def of_estimators(self) -> bool:
        return self.entries[0].role is Role.ESTIMATOR

    def has(self, measure: Measure) -> bool:
        return not any(math.isnan(model.figure(measure)) for model in self.models)

    def best(self, measure: Measure) -> Entry:
        """Of our own models."""
        return max(self.models, key=lambda model: measure.sign * model.figure(measure))

    def gains(self, first: Entry, second: Entry, measure: Measure) -> Floats:
        """How far the first is ahead, in each fold that has a figure for both."""
        ours, theirs = first.figures.per_row(measure), second.figures.per_row(measure)
        gains = measure.sign * (ours[: len(theirs)] - theirs[: len(ours)])
        # The same answers, added up in another order, are no difference.
        return np.where(np.abs(gains) < 1e-12, 0, gains)[~np.isnan(gains)]

    def p_value(self, first: Entry, second: Entry, measure: Measure) -> float:
        """How often chance alone would part two entries this far. NaN if too few folds have a figure."""
        return corrected_t_test(self.gains(first, second, measure), self._test_to_training)

    def interval(self, entry: Entry, measure: Measure) -> tuple[float, float]:
        """The 95% interval of its figure."""
        from scipy.special import stdtrit

        figure, values = entry.figure(measure), entry.figures.per_row(measure)
        if measure is Measure.ACCURACY:
            return wilson(figure, entry.figures.rows)
        if len(values := values[~np.isnan(values)]) < 2:
            return math.nan, math.nan
        reach = float(stdtrit(len(values) - 1, 0.975)) * _standard_error(values, self._test_to_training)
        if measure is Measure.COST:
            reach *= float(entry.figures.tested[0].sum())
        return max(figure - reach, 0), min(figure + reach, 1 if measure.sign > 0 else math.inf)

    @property
    def _test_to_training(self) -> float:
        return 1 / max(self.entries[0].figures.tested.shape[1] - 1, 1) if self.cross_validated else 0


@dataclass(frozen=True, eq=False)
class Contender:
    """A setup that is to become an Entry."""

    role: Role
    key: str
    name: str
    training: TrainingData
    options: ModelOptions
    rule: Rule
    # Earlier tests of it, whose chances are used if the folds are the same.
    results: tuple[Result, ...] = ()


def is_of_results(outcome: Result | Comparison) -> bool:
    """Whether it compares results that were chosen, and so has no steps or options of its own."""
    return isinstance(outcome, Comparison) and not outcome.of_estimators


def corrected_t_test(differences: Floats, test_to_training: float) -> float:
    """Nadeau and Bengio's two-sided p-value. Training sets overlap, so the plain variance is too small."""
    from scipy.special import stdtr

    if len(differences) < 2:
        return math.nan
    if not (error := _standard_error(differences, test_to_training)):
        return float(not differences.any())
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / error))


def _standard_error(values: Floats, test_to_training: float) -> float:
    return math.sqrt(values.var(ddof=1) * (1 / len(values) + test_to_training))


def is_small(training: TrainingData) -> bool:
    rows = training.table.row_count
    return rows <= SMALL_ROWS and rows * len(training.candidates) <= SMALL_CELLS


def comparison_plan(contenders: Sequence[Contender], asked: Plan, repeats: int | None = None) -> Plan:
    """A repeated cross-validation that suits the data. Without `repeats`, one repeat asks for the usual."""
    rows = len(shared_rows(contenders)[0])
    folds = min(asked.folds, rows)
    if folds == rows:
        repeats = 1  # Every shuffle gives the same folds.
    elif repeats is None:
        repeats = asked.repeats if asked.rounds > 1 else min(_room(each, folds) for each in contenders)
    return Plan(seed=asked.seed, folds=folds, repeats=repeats)


def _room(contender: Contender, folds: int) -> int:
    if is_small(training := contender.training):
        return REPEATS
    work = training.table.row_count * max(len(training.candidates), 1) * len(training.class_labels) * folds
    seconds = folds * fit_seconds(training, contender.options)
    return max(min(REPEATS, WORK_BUDGET // work, int(SECONDS_BUDGET / max(seconds, 1))), 1)


def shared_rows(contenders: Sequence[Contender]) -> list[Ints]:
    """For each, where the rows that all have lie in its table. They must agree on those rows' classes."""
    trainings = [contender.training for contender in contenders]
    numbers = [training.table.row_numbers for training in trainings]
    if all(np.array_equal(each, numbers[0]) for each in numbers):
        places = [np.arange(len(numbers[0]))] * len(numbers)
    else:
        shared = reduce(np.intersect1d, numbers)
        places = [np.flatnonzero(np.isin(each, shared)) for each in numbers]
    first = trainings[0].classes.take(places[0])
    for contender, own in zip(contenders, places, strict=True):
        same_count = len(contender.training.class_labels) == len(trainings[0].class_labels)
        if not (same_count and np.array_equal(contender.training.classes.take(own), first)):
            raise UserError(
                "These results cannot be compared, because their steps give the rows different classes. "
                "They answer different questions."
            )
    if np.count_nonzero(first >= 0) < 2:
        raise UserError("These results cannot be compared, because their steps leave no rows in common.")
    return places


def dealt(training: TrainingData, rows: Ints, plan: Plan) -> list[Ints]:
    """For each repeat, the folds of these rows as held_out_rows gives them."""
    weights = None if training.table.weights is None else training.table.weights.take(rows)
    return [held_out_rows(training.classes.take(rows), plan, at, weights) for at in range(plan.rounds)]


def compare(contenders: Sequence[Contender], plan: Plan, progress: Progress = silent) -> Comparison:
    """By a cross-validation on the rows that all have. Each also learns from any other rows that it has.

    Mistakes cost what the first one's rule says.
    """
    for each in contenders:
        check_prediction_size(each.training.table.row_count * plan.rounds, len(each.training.class_labels))
        check_time(each.training, each.options, plan)
    places = shared_rows(contenders)
    rounds = dealt(contenders[0].training, places[0], plan)

    def predict(at: int, part: Progress) -> Predictions:
        each, own = contenders[at], [np.append(places[at], -1).take(tests) for tests in rounds]
        order = np.concatenate([tests[tests >= 0] for tests in own])
        for result in each.results:
            if result.plan.in_effect == plan.in_effect and np.array_equal(result.predictions.rows, order):
                return replace(result.predictions, rule=each.rule)
        return replace(predict_rounds(each.training, each.options.in_force(), own, part), rule=each.rule)

    return _compared(contenders, predict, plan.rounds, progress)


def on_one_test(results: Sequence[Result]) -> bool:
    """Whether all were tested on the same rows, in a test that shuffled folds could not stand in for."""
    plan, first = results[0].plan, results[0]
    return (plan.method is Method.TEST_FILE or (plan.method is Method.SPLIT and not plan.shuffle)) and all(
        result.plan.method is plan.method
        and result.predictions.class_count == first.predictions.class_count
        and np.array_equal(_tested_rows(result), _tested_rows(first))
        and np.array_equal(result.predictions.actual, first.predictions.actual)
        for result in results
    )


def _tested_rows(result: Result) -> Ints:
    return result.tested.row_numbers.take(result.predictions.rows)


def compare_parts(contenders: Sequence[Contender], progress: Progress = silent) -> Comparison:
    """From their own results, of which on_one_test holds."""
    made = [each.results[0].predictions for each in contenders]
    scored = np.flatnonzero(made[0].weights)
    if len(scored) < 2:
        raise UserError("These results cannot be compared, because too few tested rows have a class.")
    count = min(PARTS, len(scored))
    tests = held_out_rows(made[0].actual.take(scored), Plan(folds=count))
    entries, parts = scored.take(tests[tests >= 0]), np.nonzero(tests >= 0)[0]

    def in_parts(at: int, _: Progress) -> Predictions:
        sizes = made[at].training_weights.repeat(count, axis=0)
        return replace(some_of(made[at], entries), folds=parts, training_weights=sizes)

    return replace(_compared(contenders, in_parts, 1, progress), cross_validated=False)


def _compared(
    contenders: Sequence[Contender],
    predict: Callable[[int, Progress], Predictions],
    rounds: int,
    progress: Progress,
) -> Comparison:
    entries = []
    for at, each in enumerate(contenders):
        part = stage(progress, at / len(contenders), (at + 1) / len(contenders))
        made = predict(at, stage(part, 0, 0.9))
        if at == 0:
            judging = Judging.of(made)
            baseline = Entry(Role.BASELINE, "baseline", "Baseline", baseline_figures(made, rounds, judging))
        figures = figures_of(made, rounds, judging, stage(part, 0.9, 1))
        entries.append(Entry(each.role, each.key, each.name, figures))
    return Comparison((*entries, baseline), judging)
