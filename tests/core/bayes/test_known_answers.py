"""Figures from Weka 3.9.7 and from textbooks."""

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from nbgui.core.bayes.options import ModelOptions, Prior
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.bayes.scoring import decide
from nbgui.core.bayes.trainer import train
from nbgui.core.bayes.usefulness import usefulness
from nbgui.core.evaluation.evaluate import evaluate
from nbgui.core.evaluation.plan import Plan
from tests.tables import sample, training_of

# Correct predictions with the normal, kernel and discretize estimators; 10 folds, seed 1.
CORRECT = {
    "weather.nominal": (8, 8, 8),
    "weather.numeric": (9, 8, 8),
    "contact-lenses": (17, 17, 17),
    "iris": (144, 145, 139),
    "diabetes": (586, 577, 571),
    "glass": (104, 108, 151),
    "ionosphere": (290, 322, 313),
    "labor": (51, 51, 49),
    "vote": (392, 392, 392),
    "credit-g": (754, 750, 760),
    "soybean": (635, 635, 635),
    "segment-challenge": (1217, 1251, 1347),
}


def correct(name, **options):
    return evaluate(training_of(sample(name)), ModelOptions(**options), Plan()).metrics.correct


@pytest.mark.parametrize("name", CORRECT)
def test_cross_validation(name):
    assert tuple(correct(name, numeric=numeric) for numeric in FAMILIES) == CORRECT[name]


def test_wekas_rounding_costs_one_image_patch():
    assert correct("segment-challenge", weka_rounding=True) == 1216


def test_the_kernel_succeeds_where_the_bell_fails():
    assert correct("two-humps") < 330
    assert correct("two-humps", numeric="kernel") > 550


def test_order_of_the_weather_rows():
    result = evaluate(training_of(sample("weather.nominal")), ModelOptions(), Plan())
    assert result.predictions.rows.tolist() == [5, 8, 13, 12, 1, 3, 7, 11, 0, 10, 6, 2, 9, 4]


def test_weather_on_its_own_rows():
    training = training_of(sample("weather.nominal"))
    model = train(training, ModelOptions())
    no, yes = training.class_labels.index("no"), training.class_labels.index("yes")
    smoothed = {
        label: tuple(model.term(index).estimator.counts[0, [no, yes], code] + 1)
        for index in training.predictors
        for code, label in enumerate(training.table.attributes[index].labels)
    }
    assert [smoothed[label] for label in ("sunny", "overcast", "rainy")] == [(4, 3), (1, 5), (3, 4)]
    assert [smoothed[label] for label in ("hot", "mild", "cool")] == [(3, 3), (3, 5), (2, 4)]
    assert [smoothed[label] for label in ("high", "normal")] == [(5, 4), (2, 7)]
    assert [smoothed[label] for label in ("TRUE", "FALSE")] == [(4, 4), (3, 7)]
    probabilities = model.predict(training.table)
    assert np.flatnonzero(decide(probabilities) != training.classes).tolist() == [5]
    assert probabilities[no, 0] == pytest.approx(0.7042466048717396, abs=1e-14)


def test_weather_as_textbooks_work_it():
    training = training_of(sample("weather.nominal"))
    probabilities = train(training, ModelOptions(prior=Prior.OBSERVED)).predict(training.table)[:, :10]
    answers = [training.class_labels[code] for code in decide(probabilities)]
    assert answers == ["no", "no", "yes", "yes", "yes", "yes", "yes", "no", "yes", "yes"]
    expected = [
        *(0.687969069820332, 0.8372543592582342, 0.7514719978091196, 0.573353879907018, 0.8758578235790337),
        *(0.7514719978091196, 0.9189551239115875, 0.5695010982114841, 0.7987358616101131, 0.854638487208009),
    ]
    np.testing.assert_allclose(probabilities.max(axis=0), expected, atol=1e-14)


@pytest.mark.parametrize("name", ["iris", "diabetes", "two-humps"])
def test_without_rounding_it_is_scikit_learns_gaussian(name):
    training = training_of(sample(name))
    numeric = [i for i in training.predictors if not training.table.attributes[i].labels]
    numbers = np.column_stack([training.table.attributes[i].values for i in numeric])
    model = train(training, ModelOptions(prior=Prior.OBSERVED, round_to_precision=False)).restricted_to(
        numeric
    )
    expected = GaussianNB(var_smoothing=0).fit(numbers, training.classes).predict_proba(numbers)
    np.testing.assert_allclose(model.predict(training.table).T, expected, rtol=1e-8, atol=1e-300)


@pytest.mark.parametrize(
    ("name", "first_gains"),
    [
        ("weather.nominal", [0.2467, 0.0292, 0.1518, 0.0481]),
        ("diabetes", [0.0392, 0.1901, 0.0140, 0.0443]),
        ("vote", [0.1212, 0.0, 0.4186, 0.7079]),
    ],
)
def test_usefulness_is_wekas_information_gain(name, first_gains):
    np.testing.assert_allclose(usefulness(training_of(sample(name)))[:4], first_gains, atol=6e-5)
