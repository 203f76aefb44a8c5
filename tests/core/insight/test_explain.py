import math
from dataclasses import replace

import numpy as np
import pytest

from nbgui.core.bayes.decision import NEVER, Rule, Threshold
from nbgui.core.bayes.options import CutMethod, CutRule, ModelOptions, Prior, Treatment
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.bayes.trainer import train
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Attribute
from nbgui.core.evaluation.evaluate import evaluate
from nbgui.core.evaluation.plan import Plan
from nbgui.core.insight.case import case_of_row, slider_range, typical_case, usual_span, with_value
from nbgui.core.insight.explain import explain
from nbgui.core.reports.arithmetic import Arithmetic
from nbgui.core.reports.explanation import chance, chance_list, explanation_sentence, from_log, times
from tests.tables import random_table, sample, table, training_of

YES, NO = 0, 1
LEARNED = {
    0: Treatment(fill_mean=True),
    1: Treatment(cut=CutRule(CutMethod.EQUAL_FREQUENCY, 4), fill_mode=True),
    3: Treatment(fill_mode=True),
}


def explained(dataset, row=0, **options):
    training = training_of(dataset)
    return explain(train(training, ModelOptions(**options)), case_of_row(dataset, row, training.predictors))


@pytest.mark.parametrize("numeric", FAMILIES)
@pytest.mark.parametrize("seed", range(6))
def test_the_evidence_adds_up_to_the_prediction(numeric, seed):
    data = random_table(seed, rows=45, weighted=seed % 2, missing=0.2)
    weights = np.random.default_rng(seed).choice([0, 0.5, 1, 3], 4)
    data = data.with_attributes({i: replace(data.attributes[i], weight=w) for i, w in enumerate(weights)})
    training = TrainingData(data, 4, LEARNED if seed >= 3 else {})
    model = train(training, ModelOptions(numeric, list(Prior)[seed % 3], smoothing=[1, 0, 0.3][seed // 2]))
    predicted, found = model.predict(data), None
    for row in range(data.row_count):
        found = explain(model, case_of_row(data, row, training.predictors), earlier=found)
        assert found.probabilities == pytest.approx(predicted[:, row], rel=1e-5, abs=1e-300)
        for most in (2, 3, 8):
            contrast = found.contrast(most=most)
            ours, theirs = predicted[[contrast.favoured, contrast.rival], row]
            assert 1 / (1 + math.exp(-contrast.total)) == pytest.approx(ours / (ours + theirs), rel=1e-5)
            assert contrast.chances[:, -1] == pytest.approx(predicted[:, row], rel=1e-5)
            assert len(contrast.pushes) + bool(contrast.rest_count) <= most
            assert contrast.rest_count != 1


@pytest.mark.parametrize("numeric", FAMILIES)
def test_a_folds_model_explains_the_figure_in_the_result(numeric):
    training = TrainingData(random_table(1, weighted=True), 4, LEARNED)
    result = evaluate(training, ModelOptions(numeric), Plan(folds=4, repeats=2))
    made = result.predictions
    for entry in range(0, len(made.rows), 23):
        case = case_of_row(result.tested, made.rows[entry], training.predictors)
        found = explain(result.model_of_fold(made.folds[entry]), case)
        assert found.probabilities == pytest.approx(made.probabilities[:, entry], rel=1e-5)


def test_weather_is_worked_as_a_student_writes_it():
    sums = Arithmetic(explained(sample("weather.nominal")))
    assert sums.condition(0) == "outlook = sunny"
    assert str(sums.prior(YES)) == "(9+1)/(14+2) = 0.625"
    assert str(sums.factor(0, YES)) == "(2+1)/(9+3) = 0.25"
    assert str(sums.factor(2, NO)) == "(4+1)/(5+2) = 0.7143"
    assert str(sums.product(NO)) == "0.375 × 0.5 × 0.375 × 0.7143 × 0.4286 = 0.02152"
    assert str(sums.probability(NO)) == "0.02152/(0.009039 + 0.02152) = 0.7042"


def test_the_arithmetic_follows_the_prior_and_the_smoothing():
    weather = sample("weather.nominal")
    observed = Arithmetic(explained(weather, prior=Prior.OBSERVED))
    assert str(observed.prior(NO)) == "5/14 = 0.3571"
    assert observed.explanation.probabilities[NO] == pytest.approx(0.687969069820332)
    plain = Arithmetic(explained(weather, row=2, prior=Prior.UNIFORM, smoothing=0))
    assert str(plain.prior(NO)) == "1/2 = 0.5"
    assert str(plain.factor(0, YES)) == "4/9 = 0.4444"
    assert str(plain.factor(0, NO)) == "0/5 = 10⁻⁷⁵ (the least that counts)"


def test_a_number_shows_its_density_or_its_bin():
    data = table(list("aaabbb"), x=[1, 2, 3, 5, 7, 9])
    factor = Arithmetic(explained(data, round_to_precision=False)).factor(0, 0)
    deviation = math.sqrt(2 / 3)
    density = math.exp(-0.5 / deviation**2) / deviation / math.sqrt(2 * math.pi)
    assert str(factor) == f"normal(1) = {density:.4g} (mean 2, deviation 0.8165)"
    assert Arithmetic(explained(data, numeric="discretize")).condition(0) == "x = 1, in the bin ≤ 4"
    for numeric in ("normal", "kernel"):
        assert Arithmetic(explained(data, numeric=numeric)).condition(0) == "x = 1, rounded to 1.6"
    assert "bells of width" in str(Arithmetic(explained(data, numeric="kernel")).factor(0, 1))


def test_an_unknown_value_is_skipped_or_filled_in():
    data = table(list("aaab"), x=[None, 1, 4, 7])
    assert str(Arithmetic(explained(data)).factor(0, 0)) == "1 (skipped)"
    filled = explain(train(TrainingData(data, 1, {0: Treatment(fill_mean=True)}), ModelOptions()), {})
    assert Arithmetic(filled).condition(0) == "x = unknown, filled with 4"
    assert len(filled.contrast().pushes) == 1


def test_thousands_of_attributes_do_not_underflow():
    columns = {f"x{index}": ["p", "q", "q", "r"] for index in range(5000)}
    wide = train(training_of(table(list("aabb"), **columns)), ModelOptions())
    sums = Arithmetic(explain(wide, dict.fromkeys(range(5000), 1.0)))
    assert sums.product(0).result == "9.975 × 10⁻¹⁹⁹¹"  # 0.5 × 0.4 ^ 5000
    assert sums.probability(0).result == "0.5"


def test_the_sentence_names_the_reasons():
    found = explained(sample("weather.nominal"))
    assert explanation_sentence(found) == (
        "The model says “no”, mainly because outlook is sunny and humidity is high, "
        "even though “yes” is commoner."
    )
    assert "nothing is known" in explanation_sentence(explain(found.model, {}))
    assert "equally likely" in explanation_sentence(explained(table(list("ab"), x=["p", "p"])))


def test_a_class_without_rows_is_ruled_out_by_the_observed_prior():
    data = table(list("aab"), x=[1, 2, 3])
    data = data.with_attributes({1: Attribute.nominal("class", "aab", "abcd")})
    found = explained(data, prior=Prior.OBSERVED)
    assert found.contrast(0, 2).total == math.inf
    assert not math.isnan(found.contrast(2, 3).total)
    assert Arithmetic(found).probability(2).result == "0"


def test_extreme_figures_read_well():
    assert [chance(p) for p in (0, 0.7042, 1)] == ["< 0.1%", "70.4%", "> 99.9%"]
    assert from_log(math.log(9.99999e-9)) == "10⁻⁸"
    assert [times(math.log(3.21)), times(-math.log(3.21))] == ["× 3.2", "÷ 3.2"]


def test_the_typical_case_has_medians_and_commonest_labels():
    data = table(list("aabbb"), x=[1, 2, 3, 100, math.inf], y=list("pqqqp"), z=[None] * 5)
    assert typical_case(training_of(data)) == {0: 2, 1: 1}
    assert case_of_row(data, 4, range(3)) == {1: 0}
    assert with_value({0: 2, 1: 1}, 0, None) == {1: 1}


@pytest.mark.parametrize(
    "values",
    [[0, 17], [4.3, 7.9], [5, 5], [0, 0], [-1e300, 1e300], [1e-300, 3e-300], [1.7e12, 1.7e12 + 90], [None]],
)
def test_a_slider_covers_the_values_in_a_handy_number_of_steps(values):
    found = slider_range(Attribute.numeric("x", values))
    assert 1 <= found.places <= 402
    for value in filter(None, values):
        assert abs(found.value(found.place(value)) - value) <= found.step / 2


def test_a_slider_keeps_whole_numbers_whole_and_leaves_off_a_long_tail():
    assert slider_range(Attribute.numeric("x", [0, 3, 17])).step == 1
    assert usual_span(Attribute.numeric("x", [*range(999), 1e9]))[1] < 1000


def test_a_class_is_only_called_commoner_than_its_rival():
    data = table(list("a" * 9 + "bbbbcc"), x=[*["p"] * 9, *"qqqqqq"])
    model = train(training_of(data), ModelOptions(smoothing=0))
    assert explanation_sentence(explain(model, {0: 1.0})) == (
        "The model says “b”, mainly because that class is commoner than “c”."
    )


@pytest.mark.parametrize("seed", range(20))
def test_the_chances_on_show_add_up_to_a_hundred(seed):
    sizes = np.random.default_rng(seed).integers(3, 30, 12)
    found = explained(table([f"c{at}" for at, size in enumerate(sizes) for _ in range(size)]))
    for most in (1, 4, 12):
        listed = chance_list(found, most)
        assert sum(float(text[:-1]) for _, _, text in listed) == pytest.approx(100)
        assert listed[0][2] == chance(found.probabilities.max())
    assert chance_list(found, 4)[-1][:2] == (None, "8 others")


@pytest.mark.parametrize(
    ("rule", "why", "odds"),
    [
        (Rule(((YES, NO, 5.0),)), "its expected cost is 0.7, against 1.5 for “no”", 1 / 5),
        (Rule(threshold=Threshold(YES, 0.2)), "its chance reaches the threshold of 20%", 1 / 4),
        (Rule(threshold=Threshold(NO, 0.9)), "“no” falls short of its threshold of 90%", 1 / 9),
        (Rule(threshold=Threshold(NO, NEVER)), "the rule never answers “no”", None),
    ],
)
def test_an_answer_that_is_not_the_likeliest_says_why(rule, why, odds):
    found = replace(explained(sample("weather.nominal")), rule=rule)
    assert (found.predicted, found.likeliest) == (YES, NO)
    assert explanation_sentence(found).startswith(
        f"The answer is “yes”, because {why}. The chances favour “no”"
    )
    assert found.turning_point(YES) == (odds and pytest.approx(math.log(odds)))
