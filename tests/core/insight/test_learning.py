from dataclasses import replace

import numpy as np
import pytest

from nbgui.core.bayes.options import ModelOptions, Treatment
from nbgui.core.bayes.scoring import decide
from nbgui.core.bayes.trainer import train
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.insight.learning import Animation, LearningSplit, learning_curve, rows_at, share_at
from tests.tables import EVERY_MODEL, random_table, sample, table, training_of


def test_the_rows_that_count_are_split_in_two():
    training = training_of(random_table(0, weighted=True))
    split = LearningSplit(training, ModelOptions(), 1)
    counting = np.flatnonzero((training.classes >= 0) & (training.table.weights > 0))
    assert sorted([*split.rows[0], *split.rows[1]]) == counting.tolist()
    assert len(split.rows[0]) == round(0.66 * len(counting))


@pytest.mark.parametrize("numeric", EVERY_MODEL)
def test_the_curve_is_that_of_the_whole_model(numeric):
    training = TrainingData(random_table(2, rows=45, weighted=True), 4, {1: Treatment(fill_mean=True)})
    options = EVERY_MODEL[numeric].overriding(2, "kernel")
    split = LearningSplit(training, options, 3)
    curve, tested = learning_curve(split), training.take(split.rows[1])
    blank = train(training.take(split.rows[0]), options).forget()
    for rows, accuracy in list(zip(curve.rows, curve.accuracies, strict=True))[::-4]:
        model = blank.update(np.arange(rows))
        right = decide(model.predict(tested.table)) == tested.classes
        assert accuracy == pytest.approx(np.average(right, weights=tested.table.weights))
    assert curve.rows[-1] == len(split.rows[0])


@pytest.mark.parametrize("numeric", EVERY_MODEL)
def test_nothing_is_learned_from_the_held_out_rows(numeric):
    iris = sample("iris")
    split = LearningSplit(training_of(iris), EVERY_MODEL[numeric], 1)
    values = iris.attributes[2].values.copy()
    values[split.rows[1]] *= 1000
    spoilt = training_of(iris.with_attributes({2: replace(iris.attributes[2], values=values)}))
    before, after = (
        Animation(each, 2).frame(30).estimate for each in (split, replace(split, training=spoilt))
    )
    assert np.array_equal(before.x, after.x)
    assert np.array_equal(before.curves, after.curves)


@pytest.mark.parametrize("numeric", EVERY_MODEL)
@pytest.mark.parametrize("index", [0, 3])
def test_row_by_row_equals_a_jump(index, numeric):
    animation = Animation(
        LearningSplit(training_of(random_table(4, rows=40)), EVERY_MODEL[numeric], 1), index
    )
    frame = None
    for rows in range(20):
        frame = animation.frame(rows, frame)
    for other in (animation.frame(19), animation.frame(19, animation.end)):
        assert frame.estimate.chances == pytest.approx(other.estimate.chances)
    assert frame.model.class_weights.sum() == 19
    assert frame.newest[1] == animation.split.training.classes[animation.split.rows[0][18]]


def test_two_rows_are_enough():
    curve = learning_curve(LearningSplit(training_of(table(["a", "b"], x=[1, 2])), ModelOptions(), 1))
    assert (curve.rows.tolist(), curve.held_out, curve.baseline) == ([1], 1, 0)


@pytest.mark.parametrize("total", [1, 99, 660_000])
def test_the_pace_reaches_every_row(total):
    for rows in (0, 1, total // 2, total):
        assert rows_at(share_at(rows, total), total) == rows
