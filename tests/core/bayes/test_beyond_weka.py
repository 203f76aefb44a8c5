"""Where Weka's estimators give a wrong answer, and nbgui gives it only on request."""

from dataclasses import replace

import numpy as np
import pytest

from nbgui.core.bayes.options import ModelOptions, Prior
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.bayes.trainer import train
from nbgui.core.data.dataset import Attribute
from nbgui.core.evaluation.evaluate import evaluate
from nbgui.core.evaluation.plan import Method, Plan
from tests.tables import random_table, table, training_of


def chances(data, plan=None, **options):
    return evaluate(training_of(data), ModelOptions(**options), plan or Plan()).predictions.probabilities


@pytest.mark.parametrize("numeric", ["normal", "kernel"])
@pytest.mark.parametrize(
    "codes",
    [(-1, 1), (3, 5), (1, 3, 5, 7), (0.1, 0.3, 0.5), (-1.3416, -0.4472, 0.4472, 1.3416), (15e9, 25e9)],
)
def test_evenly_spaced_codes_work_as_0_1_2_do(numeric, codes):
    places = np.arange(80) % len(codes)
    classes = [f"c{place}" for place in places]
    coded = chances(table(classes, x=np.take(codes, places)), numeric=numeric)
    np.testing.assert_allclose(coded, chances(table(classes, x=places), numeric=numeric), atol=1e-9)


def test_weka_rounds_minus_one_and_one_together():
    assert chances(table("ab" * 20, x=[-1, 1] * 20), weka_rounding=True) == pytest.approx(0.5)


@pytest.mark.parametrize("numeric", FAMILIES)
@pytest.mark.parametrize("plan", [Plan(), Plan(leave_one_out=True), Plan(Method.SPLIT)])
def test_a_row_of_weight_zero_is_no_row(numeric, plan):
    data = random_table(4, weighted=True)
    without = data.take(np.flatnonzero(data.weights))
    np.testing.assert_allclose(
        chances(data, plan, numeric=numeric), chances(without, plan, numeric=numeric), atol=1e-12
    )


def test_weka_takes_its_precision_from_rows_of_weight_zero_too():
    data = table("aabba", [1, 1, 1, 1, 0], x=[1, 2, 3, 4, 9000])
    assert train(training_of(data), ModelOptions()).predict(data)[0, 0] > 0.9
    assert train(training_of(data), ModelOptions(weka_rounding=True)).predict(data)[0, 0] == pytest.approx(
        0.5
    )


@pytest.mark.parametrize("numeric", FAMILIES)
@pytest.mark.parametrize("prior", Prior)
def test_a_class_without_rows_is_never_the_answer(numeric, prior):
    data = table("abab", x=[3, 5, 4, 6], y=[2, 1, 1, 3])
    data = data.with_attributes({2: replace(data.attributes[2], labels=("a", "b", "ghost"))})
    zeros = data.with_attributes({index: Attribute.numeric("", [0] * 4) for index in (0, 1)})
    assert not train(training_of(data), ModelOptions(numeric, prior)).predict(zeros)[2].any()
    assert train(training_of(data), ModelOptions(weka_rounding=True)).predict(zeros)[2, 0] > 0.9


@pytest.mark.parametrize("numeric", FAMILIES)
def test_an_attribute_leaves_a_class_without_values_at_its_prior(numeric):
    data = table("a" * 12 + "b" * 20 + "c" * 8, x=[*range(12), *range(30, 50), *[None] * 8])
    model = train(training_of(data), ModelOptions(numeric))
    found = model.predict(data.with_attributes({0: Attribute.numeric("x", np.arange(-10, 70, 2))}))
    assert found[2] == pytest.approx(9 / 43)
    assert found[0, 7] > 0.7


@pytest.mark.parametrize("smoothing", [0, 1])
def test_labels_that_only_one_of_two_classes_has_say_nothing(smoothing):
    data = table("a" * 30 + "b" * 10, x=["usual"] * 29 + ["rare"] + [None] * 10)
    assert train(training_of(data), ModelOptions(smoothing=smoothing)).predict(data)[1] == pytest.approx(
        11 / 42
    )
