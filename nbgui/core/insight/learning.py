"""A model taking in its rows by incremental updates, and how well it does on held-out rows meanwhile.

Updates keep the precisions, cuts and fill values, so these are found first, from the training rows alone.
"""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints, ratio
from nbgui.core.bayes.model import Model, decide, posterior
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.prior import log_priors
from nbgui.core.bayes.task import Task
from nbgui.core.data.dataset import Dataset
from nbgui.core.insight.densities.estimate import Estimate, estimate
from nbgui.core.insight.densities.gallery import Study
from nbgui.core.insight.densities.layout import Layout
from nbgui.core.shuffle import shuffled
from nbgui.core.work import Progress, silent, spread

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
class Lesson:
    """The rows that count, shuffled and split as a percentage split does it."""

    task: Task
    options: ModelOptions
    training: Ints  # in the order of learning
    held_out: Ints

    @classmethod
    def of(cls, task: Task, options: ModelOptions, seed: int) -> Self:
        task.check()
        order = shuffled(task.table.row_count, seed)
        counts = task.classes >= 0
        if task.table.weights is not None:
            counts &= task.table.weights > 0
        order = order.compress(counts.take(order))
        size = math.floor(len(order) * TRAINING_SHARE + 0.5)
        return cls(task, options, order[:size], order[size:])

    def study(self, index: int) -> tuple[Study, Model]:
        """The training rows of one attribute, which now stands first, and the model of them all."""
        task = self.task
        table = Dataset("", (task.table.attributes[index], task.class_attribute), task.table.weights)
        treatments = {0: task.treatments[index]} if index in task.treatments else {}
        study = Study(Task(table.take(self.training), 1, treatments), 0)
        options = replace(self.options, numeric=self.options.estimator_for(index), overrides=())
        return study, study.model(options)


@dataclass(frozen=True, eq=False)
class Moment:
    """One attribute after some of the rows."""

    rows: int
    model: Model
    estimate: Estimate
    newest: tuple[float, int] | None  # the last row's value (NaN if missing) and class


@dataclass(frozen=True, eq=False)
class Replay:
    lesson: Lesson
    index: int
    layout: Layout | None
    end: Moment

    @classmethod
    def of(cls, lesson: Lesson, index: int) -> Self:
        study, model = lesson.study(index)
        layout = study.layout()
        return cls(lesson, index, layout, _moment(model, study, layout))

    def moment(self, rows: int, earlier: Moment | None = None) -> Moment:
        """After this many rows. It goes on from the `earlier` moment of this replay, if that lies before."""
        if rows >= self.end.rows:
            return self.end
        task = self.end.model.task
        start, model = 0, self.end.model.forget()
        if earlier is not None and earlier.rows <= rows:
            start, model = earlier.rows, earlier.model
        seen = task.take(np.arange(rows))
        if start < rows:
            model = model.update(seen.table.take(np.arange(start, rows)) if start else seen.table)
        return _moment(model, Study(seen, 0), self.layout)


def _moment(model: Model, seen: Study, layout: Layout | None) -> Moment:
    table, newest = seen.task.table, None
    if table.row_count:
        attribute = table.attributes[0]
        value = float(attribute.values[-1])
        missing = value < 0 if attribute.kind.has_labels else not math.isfinite(value)
        newest = math.nan if missing else value, int(seen.task.classes[-1])
    return Moment(table.row_count, model, estimate(model, 0, seen.tally, layout), newest)


@dataclass(frozen=True, eq=False)
class LearningCurve:
    rows: Ints  # learned at each point
    accuracies: Floats
    baseline: float  # of always answering the commonest class of the training rows
    commonest: str
    tested: int  # the first so many of the held-out rows
    held_out: int

    def reached(self, rows: int) -> int:
        """How many of the points lie at or before this many rows."""
        return int(np.searchsorted(self.rows, rows, "right"))


def learning_curve(lesson: Lesson, progress: Progress = silent) -> LearningCurve:
    """The accuracy of the model of all attributes."""
    task, class_count = lesson.task, len(lesson.task.class_labels)
    points = _points(len(lesson.training), len(task.predictors))
    tested = lesson.held_out[: min(MOST_TESTED, max(100, MOST_SCORES // (len(points) * class_count)))]
    batches = [np.arange(start, end) for start, end in pairwise([0, *points])]

    def weigh(position: int) -> Floats:
        """[class, point, tested row]"""
        attribute = task.table.attributes[task.predictors[position]]
        study, model = lesson.study(task.predictors[position])
        ranking, model, found = attribute.take(tested).ranking, model.forget(), []
        values = np.append(ranking.values, np.nan)
        for batch in batches:
            progress(position / len(task.predictors))
            model = model.update(study.task.table.take(batch))
            found.append(model.evidence(0, values).take(ranking.codes, axis=1))
        return np.stack(found, axis=1)

    classes = Task(Dataset("", (task.class_attribute,), task.table.weights), 0)
    sizes = np.cumsum([classes.take(lesson.training[batch]).class_weights for batch in batches], axis=0)
    # Not np.repeat, which holds the GIL.
    scores = np.add(log_priors(sizes, lesson.options).T[:, :, None], np.zeros(len(tested)), order="C")
    for evidence in spread(weigh, range(len(task.predictors)), len(lesson.training)):
        scores += evidence
    actual, commonest = task.classes.take(tested), int(sizes[-1].argmax())
    weights = np.ones(len(tested)) if task.table.weights is None else task.table.weights.take(tested)
    return LearningCurve(
        points,
        ratio((decide(posterior(scores)) == actual) @ weights, weights.sum()),
        float(ratio((actual == commonest) @ weights, weights.sum())),
        task.class_labels[commonest],
        len(tested),
        len(lesson.held_out),
    )


def _points(total: int, attribute_count: int) -> Ints:
    count = min(MOST_POINTS, max(FEWEST_POINTS, UPDATES // max(1, attribute_count)))
    if total <= count:
        return np.arange(1, total + 1)
    return np.unique([max(1, rows_at(share, total)) for share in np.linspace(0, 1, count)])
