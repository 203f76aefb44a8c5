"""A model taking in its rows by incremental updates, and how well it does on held-out rows meanwhile.

Updates keep the precisions, cuts and fill values, so these are found first, from the training rows alone.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from nbgui.core.arrays import Floats, Ints, ratio
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.scoring import decide
from nbgui.core.bayes.tally import Tally
from nbgui.core.bayes.trainer import Trainer
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.updating import quick_to_update
from nbgui.core.insight.densities.estimate import Estimate, estimate
from nbgui.core.insight.densities.layout import AxisLayout
from nbgui.core.shuffle import shuffled
from nbgui.core.work import Progress, silent, stage

TRAINING_SHARE = 0.66
# The pace is even over about this many rows, and then grows with the rows already learned.
SLOW_START = 8
# The curve's points: as many as this many updates of an attribute allow, within bounds.
UPDATES, FEWEST_POINTS, MOST_POINTS = 2_000, 6, 120
MOST_TESTED, MOST_SCORES = 20_000, 4_000_000


def rows_at(share: float, total: int) -> int:
    """How many rows are learned this share of the way through. The first change most, so go slowly."""
    return round(SLOW_START * math.expm1(share * pace_length(total)))


def share_at(rows: int, total: int) -> float:
    return math.log1p(rows / SLOW_START) / pace_length(total)


def pace_length(total: int) -> float:
    return math.log1p(total / SLOW_START)


@dataclass(frozen=True, eq=False)
class LearningSplit:
    """The rows that count, shuffled and split as a percentage split does it. That is done on first use."""

    training: TrainingData
    options: ModelOptions
    seed: int

    @cached_property
    def rows(self) -> tuple[Ints, Ints]:
        """Those to learn, in that order, and those that are held out."""
        self.training.check()
        order = shuffled(self.training.table.row_count, self.seed)
        order = order.compress(self.training.learned_rows.take(order))
        size = math.floor(len(order) * TRAINING_SHARE + 0.5)
        return order[:size], order[size:]

    @cached_property
    def trainer(self) -> Trainer:
        return Trainer(self.training.take(self.rows[0]))


@dataclass(frozen=True, eq=False)
class AnimationFrame:
    """One attribute after some of the rows."""

    rows: int
    model: Model
    estimate: Estimate
    newest: tuple[float, int] | None  # the last row's value (NaN if missing) and class


class Animation:
    """One attribute taking in its rows."""

    def __init__(self, split: LearningSplit, index: int, progress: Progress = silent) -> None:
        self.split, self.index = split, index
        model = split.trainer.model(split.options, progress).alone(index)
        tally = split.trainer.tally(index, split.options)
        self.layout = AxisLayout.of(model.training, index, tally)
        self.end = self._frame(model, model.training.table.row_count, tally)

    def frame(self, rows: int, earlier: AnimationFrame | None = None) -> AnimationFrame:
        """After this many rows. It goes on from an `earlier` frame of its own, if that lies before."""
        if rows >= self.end.rows:
            return self.end
        start, model = 0, self.end.model.forget()
        if earlier is not None and earlier.rows <= rows:
            start, model = earlier.rows, earlier.model
        if start < rows:
            model = model.update(np.arange(start, rows))
        seen = Trainer(model.training.narrowed([self.index]).take(np.arange(rows)))
        return self._frame(model, rows, seen.tally(0, model.options))

    def _frame(self, model: Model, rows: int, tally: Tally) -> AnimationFrame:
        newest = None
        if rows:
            value = float(model.training.table.attributes[self.index].take(np.array([rows - 1])).numbers[0])
            newest = value if math.isfinite(value) else math.nan, int(model.training.classes[rows - 1])
        return AnimationFrame(rows, model, estimate(model, self.index, tally, self.layout), newest)


@dataclass(frozen=True, eq=False)
class LearningCurve:
    rows: Ints  # learned at each point
    accuracies: Floats
    baseline: float  # of always answering the commonest class of all rows, as a verdict does
    commonest: str
    tested: int  # the first so many of the held-out rows
    held_out: int

    def reached(self, rows: int) -> int:
        """How many of the points lie at or before this many rows."""
        return int(np.searchsorted(self.rows, rows, "right"))


def learning_curve(split: LearningSplit, progress: Progress = silent) -> LearningCurve:
    """The accuracy of the model of all attributes."""
    training, (learned, held_out) = split.training, split.rows
    points = _points(len(learned), len(training.predictors))
    most = min(MOST_TESTED, max(100, MOST_SCORES // (len(points) * len(training.class_labels))))
    tested = training.take(held_out[:most])
    model = quick_to_update(split.trainer.model(split.options, stage(progress, 0, 0.1)))
    model = model.forget(stage(progress, 0.1, 0.2))
    answers = []
    for done, (start, end) in enumerate(pairwise([0, *points])):
        share = 0.2 + 0.8 * done / len(points)
        model = model.update(np.arange(start, end), stage(progress, share, share))
        answers.append(decide(model.predict(tested.table, stage(progress, share, share))))
    actual, commonest = tested.classes, int(training.class_weights.argmax())
    weights = np.ones(len(actual)) if tested.table.weights is None else tested.table.weights
    return LearningCurve(
        points,
        ratio((np.array(answers) == actual) @ weights, weights.sum()),
        float(ratio((actual == commonest) @ weights, weights.sum())),
        training.class_labels[commonest],
        len(actual),
        len(held_out),
    )


def _points(total: int, attribute_count: int) -> Ints:
    count = min(MOST_POINTS, max(FEWEST_POINTS, UPDATES // max(1, attribute_count)))
    if total <= count:
        return np.arange(1, total + 1)
    return np.unique([max(1, rows_at(share, total)) for share in np.linspace(0, 1, count)])
