import numpy as np
import pytest

from nbgui.core.bayes.decision import Rule, Threshold
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.scoring import decide
from nbgui.core.bayes.trainer import train
from nbgui.core.insight.explain import explain
from nbgui.core.insight.regions import JITTER, MOST_LABELS, MOST_POINTS, plane
from tests.tables import EVERY_MODEL, random_table, table, training_of


@pytest.mark.parametrize("numeric", EVERY_MODEL)
@pytest.mark.parametrize("pair", [(0, 1), (3, 2)])
def test_points_and_regions_are_the_restricted_models_predictions(numeric, pair):
    data = random_table(2, weighted=True)
    model = train(training_of(data), EVERY_MODEL[numeric])
    found = plane(model, *pair)
    expected = model.restricted_to(pair).predict(data)[:, found.rows]
    assert (found.predicted == decide(expected)).all()
    lines, columns = found.regions.shape
    for line, column in np.random.default_rng(0).integers((lines, columns), size=(20, 2)):
        x = np.interp(column + 0.5, (0, columns), found.across.span)
        y = np.interp(line + 0.5, (0, lines), found.up.span)
        there = explain(model.restricted_to(pair), {pair[0]: round(x) if pair[0] == 3 else x, pair[1]: y})
        assert found.regions[line, column] == there.predicted
        assert found.probabilities_at(x, y) == pytest.approx(there.probabilities, rel=1e-5)


def test_labels_are_jittered_and_rows_without_a_value_are_counted():
    data = table(list("aabbb"), x=["p", "p", "q", "q", None], y=[1, 2, 3, 4, 5])
    found = plane(train(training_of(data), ModelOptions()), 0, 1)
    offsets = found.x - data.attributes[0].values[found.rows]
    assert len(set(offsets)) == 4
    assert np.abs(offsets).max() <= JITTER
    assert (found.eligible_rows, found.absent_rows) == (4, 1)
    assert found.nearest(found.x[2], found.y[2] + 0.01, (0.1, 0.1)) == 2
    assert found.nearest(9, 9, (0.1, 0.1)) is None


def test_many_rows_on_a_few_numbers_are_jittered_too():
    data = table(list("ab" * 30), grade=[1, 2, 3] * 20, y=range(60))
    found = plane(train(training_of(data), ModelOptions()), 0, 1)
    assert len(set(found.x)) == 60
    assert (found.x.round() == data.attributes[0].values[found.rows]).all()
    assert (found.y == found.rows).all()


def test_many_rows_are_sampled_and_many_labels_cut_down():
    rows = np.arange(8000)
    data = table([f"c{row % 2}" for row in rows], x=[f"v{row % 40}" for row in rows], y=rows)
    found = plane(train(training_of(data), ModelOptions()), 0, 1)
    assert (len(found.across.labels), len(found.rows), found.absent_rows) == (MOST_LABELS, MOST_POINTS, 2000)


@pytest.mark.parametrize("values", [[None] * 4, [7] * 4, [-1e300, 1e300, 0, np.inf], [1e-300, 2e-300, 0, 0]])
@pytest.mark.parametrize("numeric", EVERY_MODEL)
def test_awkward_numbers_give_a_plane(values, numeric):
    found = plane(
        train(training_of(table(list("aabb"), x=values, y=[1, 2, 3, 4])), EVERY_MODEL[numeric]), 0, 1
    )
    assert np.isfinite(found.leads).all()
    assert found.across.span[0] < found.across.span[1]


def test_the_answers_follow_the_rule():
    data = random_table(2)
    model = train(training_of(data), ModelOptions())
    found = plane(model, 0, 1, rule=Rule(threshold=Threshold(1, 0.2)))
    chances = model.restricted_to((0, 1)).predict(data)[1, found.rows]
    assert ((found.predicted == 1) == (chances >= 0.2)).all()
    assert ((found.regions == 1) == (found.probabilities[1] >= 0.2)).all()
    assert (found.regions != decide(found.probabilities)).any()
