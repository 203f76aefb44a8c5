from dataclasses import replace

import numpy as np
import pytest

from nbgui.core.bayes.options import CutMethod, CutRule, ModelOptions, Prior, Treatment
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.bayes.scoring import decide
from nbgui.core.bayes.trainer import Trainer, train
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.errors import UserError
from nbgui.core.insight.densities.estimate import Blank
from nbgui.core.insight.densities.gallery import Gallery, attribute_to_show
from nbgui.core.insight.densities.words import summary, without_values, zero_frequency
from tests.tables import random_table, sample, table, training_of

CLASSES = ["a", "b", "c"] * 200
NOISE = np.random.default_rng(0).normal(np.arange(600) % 3, 1)
FIRST = np.arange(600) % 3 == 0
AWKWARD = {
    "long tail": np.exp(3 * NOISE),
    "one far outlier": np.append(NOISE[1:], 1e9),
    "spike": np.where(FIRST, 1 + NOISE * 1e-7, NOISE),
    "constant class": np.where(FIRST, 1.0, NOISE),
    "class without values": np.where(FIRST, np.nan, NOISE + 5),
    "two values": (NOISE > 1).astype(float),
    "infinities": np.where(NOISE > 3, np.inf, NOISE),
    "huge": NOISE * 1e300,
    "tiny": NOISE * 1e-300,
    "timestamps": 1.7e12 + (NOISE * 6e4).round(),
}
OPTIONS = [*map(ModelOptions, FAMILIES), ModelOptions("kernel", bandwidth=0.1)]


def shown(dataset, index=0, options=OPTIONS[0], whole=False):
    return Gallery(Trainer(training_of(dataset))).picture(index, options, whole).estimate


def areas(density):
    return np.trapezoid(density.curves, density.x)[density.known]


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("name", ["iris", "diabetes", "glass", "weather.numeric", "labor"])
def test_each_density_of_the_samples_integrates_to_one(name, options):
    training = training_of(sample(name))
    for index in training.predictors:
        if not training.table.attributes[index].kind.has_labels:
            assert areas(shown(training.table, index, options)) == pytest.approx(1, abs=2e-3)


@pytest.mark.parametrize("options", [*OPTIONS, ModelOptions(round_to_precision=False)])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_densities_integrate_to_one(name, options):
    density = shown(table(CLASSES, x=AWKWARD[name]), options=options)
    assert areas(density) == pytest.approx(1, abs=2e-3)
    assert (density.curves >= 0).all()
    assert (np.diff(density.x) >= 0).all()
    assert density.chances.sum(axis=0) == pytest.approx(1)
    assert "?" not in summary(density)


@pytest.mark.parametrize("options", [*OPTIONS[:2], ModelOptions("kernel", Prior.UNIFORM, bandwidth=3)])
@pytest.mark.parametrize("index", range(3))
def test_lines_pass_through_the_models_own_answers(index, options):
    dataset = random_table(index, weighted=True)
    density, model = shown(dataset, index, options), train(training_of(dataset), options)
    values = density.answers.values
    likelihoods = np.exp(model.term(index).log_likelihood(values))
    chances = likelihoods * model.priors[:, None]
    chances /= chances.sum(axis=0)
    for own in range(3):
        assert np.interp(values, density.x, density.curves[own]) == pytest.approx(likelihoods[own], abs=1e-9)
        assert np.interp(values, density.x, density.chances[own]) == pytest.approx(chances[own], abs=1e-6)


@pytest.mark.parametrize("options", OPTIONS[:3])
def test_the_prediction_changes_exactly_at_the_marked_points(options):
    density, model = shown(sample("iris"), 2, options), train(training_of(sample("iris")), options)
    assert density.leaders.tolist()[-3:] == [0, 1, 2]
    for shift, leaders in ((-1e-9, density.leaders[:-1]), (1e-9, density.leaders[1:])):
        assert (
            decide(np.exp(model.term(2).evidence(density.changes + shift)) ** 0.01).tolist()
            == leaders.tolist()
        )


def test_the_histogram_is_on_the_scale_of_a_density():
    dataset = random_table(1, weighted=True)
    observed = shown(dataset).observed
    values, classes = dataset.attributes[0].values, dataset.attributes[-1].values
    for own in range(3):
        rows = (classes == own) & ~np.isnan(values)
        expected = np.histogram(values[rows], observed.edges, weights=dataset.weights[rows], density=True)[0]
        assert observed.heights[own] == pytest.approx(expected)


def test_few_rows_give_a_rug_and_kernels_that_add_up():
    density = shown(sample("weather.numeric"), 2, OPTIONS[1])
    assert density.observed.rugs[1].tolist() == [70, 85, 90, 91, 95]
    for kernels, curve in zip(density.kernels, density.curves, strict=True):
        assert kernels.sum(axis=0) == pytest.approx(curve, abs=1e-5)


def test_only_a_coarse_precision_is_drawn_as_steps():
    assert shown(table(CLASSES, x=NOISE.round().clip(0, 3))).stepped
    assert not shown(sample("iris")).stepped


def test_whole_numbers_get_bars_as_wide_as_their_steps():
    assert shown(table(CLASSES, x=NOISE.round().clip(0, 3))).observed.edges == pytest.approx(
        np.arange(5) - 0.5
    )


def test_a_change_at_a_cut_is_told_in_full():
    assert "“tested_negative” up to 154.5, then" in summary(shown(sample("diabetes"), 1, OPTIONS[2]))


def test_shares_are_the_textbooks():
    shares = shown(sample("weather.nominal"))
    assert shares.raw[1] == pytest.approx([3 / 5, 0, 2 / 5])
    assert shares.smoothed[1] == pytest.approx([4 / 8, 1 / 8, 3 / 8])
    assert "“overcast” never occurs in “no”. Smoothing gives it 12.5%" in zero_frequency(shares)
    unsmoothed = shown(sample("weather.nominal"), options=ModelOptions(smoothing=0))
    assert unsmoothed.chances[:, 1] == pytest.approx([1, 0])
    assert "rules that class out" in zero_frequency(unsmoothed)


def test_a_steps_cuts_hold_whatever_the_estimator():
    training = TrainingData(
        sample("iris"), 4, {2: Treatment(cut=CutRule(CutMethod.MANUAL, cuts=(-5.0, 3.0)))}
    )
    density = Gallery(Trainer(training)).picture(2, OPTIONS[1]).estimate
    assert not training.is_numeric(2)
    assert density.bins.labels == ("≤ -5", "-5 – 3", "> 3")
    assert areas(density) == pytest.approx(1)


def test_a_long_tail_is_left_out_and_counted():
    values = AWKWARD["long tail"]
    layout = shown(table(CLASSES, x=values)).layout
    assert layout.span[1] < values.max() / 10
    assert 0 < layout.beyond == pytest.approx((values > layout.span[1]).sum(), abs=2)
    assert shown(table(CLASSES, x=values), whole=True).layout.span[1] > values.max()


def test_a_spike_does_not_flatten_the_rest():
    density = shown(table(CLASSES, x=AWKWARD["spike"]))
    spike, *others = peaks = density.peaks()[1]
    assert max(others) < density.ceiling(peaks) < 2 * max(others) < spike


def test_a_class_without_values_has_no_curve_and_no_parameters():
    density = shown(table(CLASSES, x=AWKWARD["class without values"]))
    assert not density.curves[0].any()
    assert np.isnan({each.name: each.values for each in density.parameters()}["Mean"][0])
    assert without_values(density, np.full(3, 200), False).startswith("“a” has no values")


@pytest.mark.parametrize(("cell", "words"), [(1e300, "is always 1e+300"), (None, "has no values")])
def test_an_attribute_without_a_shape_says_so(cell, words):
    for options in OPTIONS:
        blank = shown(table(["a", "b"], x=[cell, cell]), options=options)
        assert isinstance(blank, Blank)
        assert words in blank.reason


def test_a_slider_gives_what_training_afresh_does():
    training = training_of(sample("diabetes"))
    gallery = Gallery(Trainer(training))
    for amount in (1.0, 0.3):
        options = ModelOptions("discretize", smoothing=amount)
        fresh = train(training, options).term(1).shape()
        assert gallery.picture(1, options).estimate.bins.smoothed == pytest.approx(fresh.probabilities)
    assert gallery.picture(1, replace(options, bandwidth=7)) is gallery.picture(1, options)


def test_the_attribute_to_show():
    training = training_of(sample("diabetes"))
    assert (attribute_to_show(training, 5), attribute_to_show(training, None, training.target)) == (5, 1)
    with pytest.raises(UserError, match="no attribute"):
        attribute_to_show(training_of(table(["a", "b"])))
