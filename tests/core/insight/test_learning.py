from dataclasses import replace

import numpy as np
import pytest

from nbgui.core.bayes.model import decide, train
from nbgui.core.bayes.options import ModelOptions, Numeric, Treatment
from nbgui.core.bayes.task import Task
from nbgui.core.insight.learning import Lesson, Replay, learning_curve, rows_at, share_at
from tests.tables import random_table, sample, table, task_of


def test_the_rows_that_count_are_split_in_two():
    task = task_of(random_table(0, weighted=True))
    lesson = Lesson.of(task, ModelOptions(), 1)
    counting = np.flatnonzero((task.classes >= 0) & (task.table.weights > 0))
    assert sorted([*lesson.training, *lesson.held_out]) == counting.tolist()
    assert len(lesson.training) == round(0.66 * len(counting))


@pytest.mark.parametrize("numeric", Numeric)
def test_the_curve_is_that_of_the_whole_model(numeric):
    task = Task(random_table(2, rows=45, weighted=True), 4, {1: Treatment(fill_mean=True)})
    options = ModelOptions(numeric, overrides=((2, Numeric.KERNEL),))
    lesson = Lesson.of(task, options, 3)
    curve, tested = learning_curve(lesson), task.take(lesson.held_out)
    blank = train(task.take(lesson.training), options).forget()
    for rows, accuracy in list(zip(curve.rows, curve.accuracies, strict=True))[::-4]:
        model = blank.update(task.table.take(lesson.training[:rows]))
        right = decide(model.predict(tested.table)) == tested.classes
        assert accuracy == pytest.approx(np.average(right, weights=tested.table.weights))
    assert curve.rows[-1] == len(lesson.training)


@pytest.mark.parametrize("numeric", Numeric)
def test_nothing_is_learned_from_the_held_out_rows(numeric):
    iris = sample("iris")
    lesson = Lesson.of(task_of(iris), ModelOptions(numeric), 1)
    values = iris.attributes[2].values.copy()
    values[lesson.held_out] *= 1000
    spoilt = task_of(iris.with_attributes({2: replace(iris.attributes[2], values=values)}))
    before, after = (
        Replay.of(each, 2).moment(30).estimate for each in (lesson, replace(lesson, task=spoilt))
    )
    assert np.array_equal(before.x, after.x)
    assert np.array_equal(before.curves, after.curves)


@pytest.mark.parametrize("numeric", Numeric)
@pytest.mark.parametrize("index", [0, 3])
def test_row_by_row_equals_a_jump(index, numeric):
    replay = Replay.of(Lesson.of(task_of(random_table(4, rows=40)), ModelOptions(numeric), 1), index)
    moment = None
    for rows in range(20):
        moment = replay.moment(rows, moment)
    for other in (replay.moment(19), replay.moment(19, replay.end)):
        assert moment.estimate.chances == pytest.approx(other.estimate.chances)
    assert moment.model.class_weights.sum() == 19
    assert moment.newest[1] == replay.lesson.task.classes[replay.lesson.training[18]]


def test_two_rows_are_enough():
    curve = learning_curve(Lesson.of(task_of(table(["a", "b"], x=[1, 2])), ModelOptions(), 1))
    assert (curve.rows.tolist(), curve.held_out, curve.baseline) == ([1], 1, 0)


@pytest.mark.parametrize("total", [1, 99, 660_000])
def test_the_pace_reaches_every_row(total):
    for rows in (0, 1, total // 2, total):
        assert rows_at(share_at(rows, total), total) == rows
