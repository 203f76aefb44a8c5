from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbgui.core.arrays import sort_order
from nbgui.core.bayes.counting import Folds, RowCounter
from nbgui.core.bayes.cuts import bin_labels, find_cuts
from nbgui.core.bayes.mdl import FEW_CLASSES
from nbgui.core.bayes.options import CutMethod, CutRule, ModelOptions, Prior, Treatment
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.bayes.scoring import decide
from nbgui.core.bayes.trainer import train
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from tests import plain
from tests.tables import random_table, table, training_of

seeds = st.integers(0, 10**6)
estimators = st.sampled_from(list(FAMILIES))
continuous = st.sampled_from(["normal", "kernel"])


def predictions(data, **options):
    return train(training_of(data), ModelOptions(**options)).predict(data)


def with_bell(data, change):
    bell = data.attributes[0]
    return data.with_attributes({0: replace(bell, values=change(bell.values))})


def cuts_of(data, rule):
    tally = RowCounter(data.attributes[0].ranking, Folds.whole(training_of(data))).tally()
    return find_cuts(rule, tally)[0].tolist()


@given(st.lists(st.floats(allow_nan=False) | st.floats(1, 1 + 1e-14), max_size=80))
def test_sort_order_sorts(numbers):
    values = np.array(numbers)
    order, ordered = sort_order(values)
    assert ordered.tolist() == values[order].tolist() == sorted(numbers)
    assert sorted(order) == list(range(len(numbers)))


@given(seeds, continuous, st.booleans())
def test_flipping_a_sign_changes_nothing(seed, numeric, weighted):
    data = random_table(seed, weighted=weighted)
    flipped = predictions(with_bell(data, np.negative), numeric=numeric)
    np.testing.assert_allclose(flipped, predictions(data, numeric=numeric), rtol=3e-6)


@given(seeds, estimators, st.sampled_from([2.0**-1000, 2.0**-30, 2.0**990]))
def test_the_unit_changes_nothing(seed, numeric, unit):
    data = random_table(seed)
    scaled = predictions(with_bell(data, lambda values: values * unit), numeric=numeric)
    np.testing.assert_allclose(scaled, predictions(data, numeric=numeric), atol=1e-9)


@pytest.mark.parametrize("numeric", FAMILIES)
def test_timestamps_keep_their_spread(numeric):
    seconds, classes = np.arange(40.0), ["early"] * 20 + ["late"] * 20
    late = predictions(table(classes, time=seconds + 1.7e12), numeric=numeric)
    np.testing.assert_allclose(late, predictions(table(classes, time=seconds), numeric=numeric), atol=1e-12)


@given(seeds, estimators, st.booleans(), st.booleans())
def test_updating_row_by_row_equals_training_at_once(seed, numeric, weighted, filled):
    data = random_table(seed, rows=16, weighted=weighted)
    treatments = {0: Treatment(fill_mean=True), 3: Treatment(fill_mode=True)} if filled else {}
    at_once = train(TrainingData(data, 4, treatments), ModelOptions(numeric))
    model = at_once.forget()
    for row in range(data.row_count):
        model = model.update(np.array([row]))
    np.testing.assert_allclose(model.predict(data), at_once.predict(data), rtol=1e-8)


def test_a_single_value_has_the_default_precision():
    model = train(training_of(table("ab", x=[3.004, 3.004])), ModelOptions())
    assert model.term(0).shape().lattice.precision.tolist() == [0.01]
    assert model.term(0).parameters()[0].values == pytest.approx([3, 3])


@given(seeds, estimators)
def test_a_weight_of_two_is_the_row_twice(seed, numeric):
    data = random_table(seed, rows=40)
    counts = np.random.default_rng(seed).integers(1, 4, 40)
    treatments = {i: Treatment(cut=CutRule(CutMethod.EQUAL_FREQUENCY, 3)) for i in range(3)}
    treatments = treatments if numeric == "discretize" else {}
    weighted = train(
        TrainingData(replace(data, weights=counts.astype(float)), 4, treatments), ModelOptions(numeric)
    )
    repeated = train(
        TrainingData(data.take(np.arange(40).repeat(counts)), 4, treatments), ModelOptions(numeric)
    )
    np.testing.assert_allclose(weighted.predict(data), repeated.predict(data), rtol=1e-8)


@given(seeds, continuous, st.integers(0, 2))
def test_likelihoods_add_up_to_one_over_the_lattice(seed, numeric, index):
    model = train(training_of(random_table(seed, weighted=True)), ModelOptions(numeric))
    step = model.term(index).estimator.lattice.precision[0]
    densities = np.exp(model.term(index).log_likelihood(np.arange(-1500, 1500) * step))
    np.testing.assert_allclose(densities.sum(axis=1) * step, 1, rtol=1e-6)


SHAPES = {
    "bell": lambda rng, size: rng.normal(size=size),
    "long tail": lambda rng, size: rng.lognormal(0, 1.5, size).round(2),
    "islands": lambda rng, size: rng.uniform(0, 1, size) + 6 * rng.integers(0, 3, size),
    "whole": lambda rng, size: rng.poisson(300, size).astype(float),
    "outlier": lambda rng, size: np.append(rng.normal(size=size - 1), 500),
}


@given(seeds, st.sampled_from(list(SHAPES)), st.sampled_from([3, 40, 1500]), st.sampled_from([0.05, 1, 8]))
def test_the_kernel_sum_is_whole_to_a_millionth_tails_included(seed, shape, rows, bandwidth):
    rng = np.random.default_rng(seed)
    values, weights = SHAPES[shape](rng, rows), rng.choice([0.01, 1, 30], rows) ** (seed % 2)
    model = train(
        training_of(table(["one"] * rows, weights, x=values)), ModelOptions("kernel", bandwidth=bandwidth)
    )
    reach = 20 * model.term(0).parameters()[1].values[0]
    points = np.append(np.linspace(values.min() - reach, values.max() + reach, 160), values[:20])
    expected = plain.log_kernel_density(points, values, weights, plain.precision(values), bandwidth)
    np.testing.assert_allclose(
        model.term(0).log_likelihood(points)[0], np.maximum(expected, np.log(1e-75)), atol=1e-6, rtol=0
    )


@given(seeds, st.integers(2, 7), st.booleans())
def test_mdl_finds_what_trying_every_cut_finds(seed, class_count, weighted):
    rng = np.random.default_rng(seed)
    classes = rng.integers(class_count, size=130)
    values = rng.normal(classes * rng.uniform(0, 2), 1).round(2)
    weights = rng.uniform(0.1, 3, 130) if weighted else np.ones(130)
    found = cuts_of(table([f"c{c}" for c in classes], weights, x=values), CutRule())
    assert found == pytest.approx(plain.mdl_cuts(sorted(zip(values, classes, weights, strict=True))))


@pytest.mark.parametrize("weighted", [False, True])
def test_mdl_finds_the_same_cuts_among_many_classes(weighted):
    rng = np.random.default_rng(0)
    classes = rng.integers(2 * FEW_CLASSES, size=200)
    values = rng.normal(classes, 0.6).round(1)
    weights = rng.uniform(0.1, 3, 200) if weighted else np.ones(200)
    found = cuts_of(table([f"c{c}" for c in classes], weights, x=values), CutRule())
    assert len(found) > 10
    assert found == pytest.approx(plain.mdl_cuts(sorted(zip(values, classes, weights, strict=True))))


def test_equal_cuts():
    data = table(["a"] * 10, x=[1, 1, 1, 1, 1, 2, 3, 4, 5, 9])
    assert cuts_of(data, CutRule(CutMethod.EQUAL_WIDTH, 4)) == [3, 5, 7]
    assert cuts_of(data, CutRule(CutMethod.EQUAL_FREQUENCY, 3)) == [1.5, 4.5]
    for method in CutMethod:
        assert cuts_of(table(["a", "b"], x=[4, 4]), CutRule(method)) == []


def test_bin_labels_have_the_digits_that_keep_them_apart():
    assert bin_labels(np.array([6.5, 9])) == ("≤ 6.5", "6.5 – 9", "> 9")
    assert bin_labels(np.array([1.0000001, 1.0000002]))[1] == "1.0000001 – 1.0000002"
    assert bin_labels(np.array([1700000000.5]))[0] == "≤ 1700000000.5"


def test_a_value_on_a_cut_falls_in_the_lower_bin():
    data = table(["a", "a", "b"], x=[1, 2, 3])
    training = TrainingData(data, 1, {0: Treatment(cut=CutRule(CutMethod.MANUAL, cuts=(2.0,)))})
    model = train(training, ModelOptions(smoothing=0))
    assert model.term(0).estimator.counts[0].tolist() == [[2, 0], [0, 1]]
    assert decide(model.predict(data)).tolist() == [0, 0, 1]


def test_five_thousand_attributes_do_not_underflow():
    rng = np.random.default_rng(0)
    classes = np.arange(12, dtype=np.int32) % 2
    columns = [Attribute(f"a{i}", Kind.NUMERIC, rng.normal(classes, 1) * 1e6) for i in range(5000)]
    probabilities = predictions(
        Dataset("wide", (*columns, Attribute("class", Kind.NOMINAL, classes, ("a", "b"))))
    )
    np.testing.assert_allclose(probabilities.sum(axis=0), 1)
    assert decide(probabilities).tolist() == classes.tolist()


def test_an_attribute_can_have_its_own_estimator():
    training = training_of(random_table(3))
    mixed = train(training, ModelOptions().overriding(1, "kernel").overriding(2, "discretize"))
    assert [term.title for term in mixed.terms.values()] == [
        "Normal",
        "Kernel",
        "Discretize",
        "Counts",
    ]


@pytest.mark.parametrize(
    ("prior", "expected"),
    [(Prior.SMOOTHED, [4 / 6, 2 / 6]), (Prior.OBSERVED, [3 / 4, 1 / 4]), (Prior.UNIFORM, [1 / 2, 1 / 2])],
)
def test_with_nothing_known_the_prior_answers(prior, expected):
    data = table(["a", "a", "a", "b", None], x=[1, 2, 3, 4, np.inf])
    assert predictions(data, prior=prior)[:, -1] == pytest.approx(expected)


def test_the_first_class_wins_a_tie():
    assert decide(np.array([[0.2], [0.4], [0.4 + 1e-16]])).tolist() == [1]
