from dataclasses import replace

import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import confusion_matrix, precision_recall_curve, roc_auc_score, roc_curve

from nbgui.core.bayes.decision import NEVER, Rule, Threshold
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.evaluation.curves import MOST_POINTS, Curves, Decision, cheapest_threshold
from nbgui.core.evaluation.evaluate import evaluate
from nbgui.core.evaluation.plan import Plan
from nbgui.core.evaluation.sweep import Sweep
from tests.tables import random_table, sample, training_of


def traced(dataset, index=1):
    found = evaluate(training_of(dataset), ModelOptions(), Plan()).predictions
    sweep, counts = Sweep.of(found, index), found.weights > 0
    truth = found.actual[counts] == index, found.probabilities[index][counts]
    return sweep, Curves.of(found, index, sweep), truth, found.weights[counts]


@pytest.mark.parametrize("name", ["diabetes", "vote", "glass"])
def test_curves_are_scikit_learns(name):
    _, curves, truth, _ = traced(sample(name))
    rate, recall, thresholds = roc_curve(*truth, drop_intermediate=False)
    np.testing.assert_allclose([curves.false_positive_rate, curves.recall], [rate, recall])
    np.testing.assert_array_equal(curves.thresholds, thresholds)
    np.testing.assert_allclose(curves.precision[1:], precision_recall_curve(*truth)[0][-2::-1])
    bins, filled = curves.calibration, curves.calibration.weights > 0
    np.testing.assert_allclose(
        [bins.observed[filled], bins.predicted[filled]], calibration_curve(*truth, n_bins=10)
    )


def test_a_long_weighted_curve_is_thinned_without_changing_its_shape():
    _, curves, truth, weights = traced(random_table(0, rows=20_000, weighted=True))
    assert len(curves.recall) <= MOST_POINTS + 2
    area = np.trapezoid(curves.recall, curves.false_positive_rate)
    assert area == pytest.approx(roc_auc_score(*truth, sample_weight=weights), abs=1e-4)


@pytest.mark.parametrize("threshold", [0, 0.2, 0.5, 1])
def test_a_threshold_gives_the_plain_matrix(threshold):
    sweep, _, (actual, chances), weights = traced(random_table(1, weighted=True))
    expected = confusion_matrix(actual, chances >= threshold, labels=[True, False], sample_weight=weights)
    np.testing.assert_allclose(Decision.at(sweep, threshold).confusion, expected, atol=1e-9)


@pytest.mark.parametrize(("miss", "alarm"), [(1, 1), (5, 1), (1, 1000), (1, 0), (0, 1)])
@pytest.mark.parametrize("name", ["diabetes", "ionosphere", "glass"])
def test_no_threshold_is_cheaper_than_the_cheapest(name, miss, alarm):
    rule = Rule().costing(1, 0, miss).costing(0, 1, alarm)
    found = evaluate(training_of(sample(name)), ModelOptions(), Plan(), rule=rule).predictions

    def cost(chance):
        return replace(found, rule=replace(rule, threshold=Threshold(1, chance))).costs.sum()

    best = cheapest_threshold(found, 1)
    assert best.tuned
    assert cost(best.chance) == min(map(cost, [NEVER, *found.probabilities[1]]))


def test_a_class_without_rows_has_no_recall():
    sweep, curves, _, _ = traced(sample("glass"), 3)
    assert np.isnan(curves.recall).all()
    assert np.isnan(Decision.at(sweep, 0.5).recall)
