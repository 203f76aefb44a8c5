"""The Textbook model against working by hand."""

import math
import re
import statistics
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest

from nbgui.core.bayes.options import AUTO, TEXTBOOK, ModelKind, ModelOptions
from nbgui.core.bayes.trainer import train
from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.evaluation.evaluate import evaluate
from nbgui.core.evaluation.plan import Plan
from nbgui.core.insight.case import case_of_row
from nbgui.core.insight.explain import explain
from nbgui.core.reports.arithmetic import Arithmetic
from nbgui.core.reports.explanation import chance_list, explanation_sentence
from tests.tables import random_table, sample, table, training_of


def worked(data, case):
    return Arithmetic(explain(train(training_of(data), TEXTBOOK), case))


def test_the_weather_is_worked_as_in_the_book():
    sums = worked(sample("weather.numeric"), {0: 0, 1: 66, 2: 90, 3: 0})
    assert str(sums.factor(1, 0)) == "normal(66) = 0.03396 ≈ 0.0340 (mean 73, deviation 6.164 ≈ 6.2 (n − 1))"
    assert chance_list(sums.explanation, 2) == [(1, "no", "79.2%"), (0, "yes", "20.8%")]
    assert sums.probability(0).below == "3.579 × 10⁻⁵ + 1.363 × 10⁻⁴"


def test_the_figures_shown_give_the_density_shown():
    data = table(list("aaabbb"), x=[1.51761, 1.51489, 1.51918, 1.52101, 1.51743, 1.52664])
    sums = worked(data, {0: 1.51768})
    for of_class in (0, 1):
        at, density, mean, deviation = map(float, re.findall(r"\d+\.\d+", str(sums.factor(0, of_class))))
        assert NormalDist(mean, deviation).pdf(at) == pytest.approx(density, rel=0.005)


@pytest.mark.parametrize("plan", [Plan(folds=5), Plan(leave_one_out=True)])
def test_every_fold_is_the_plain_formula(plan):
    random = np.random.default_rng(0)
    classes, x, label = (
        random.choice(list("abc"), 45),
        random.normal(size=45),
        random.choice(list("ppqqr"), 45),
    )
    label[classes == "a"] = "p"
    training = training_of(table(list(classes), x=list(x), label=list(label)))
    made = evaluate(training, TEXTBOOK, plan).predictions
    for entry, row in enumerate(made.rows):
        learned = ~np.isin(np.arange(45), made.rows[made.folds == made.folds[entry]])
        products = np.array(
            [
                own.sum()
                * statistics.NormalDist.from_samples(x[own]).pdf(x[row])
                * (label[own] == label[row]).mean()
                for own in (learned & (classes == name) for name in training.class_labels)
            ]
        )
        assert made.probabilities[:, entry] == pytest.approx(products / products.sum(), rel=1e-9, abs=0)


def test_a_zero_count_outweighs_any_other_evidence():
    sums = worked(table(list("aaabbb"), x=[1, 2, 3, 1e6, 2e6, 3e6], y=list("pqpppp")), {0: 1e30, 1: 1})
    assert str(sums.factor(1, 1)) == "0/3 = 0 (vetoes this class)"
    assert (sums.product(1).result, sums.explanation.probabilities.tolist()) == ("0", [1, 0])
    assert sums.explanation.contrast().total == math.inf


def test_when_every_class_is_vetoed_it_says_so():
    sums = worked(table(list("aaab"), x=list("pppq"), y=list("rrrs")), {0: 0, 1: 1})
    assert sums.explanation.probabilities.tolist() == [0.5, 0.5]
    assert "vetoes every class" in explanation_sentence(sums.explanation)
    assert sums.probability(0).result == "undefined"
    assert math.isnan(sums.explanation.contrast().total)


def test_a_value_that_no_class_has_is_skipped():
    sums = worked(table([*"aab", None], x=list("pppq")), {0: 1})
    assert str(sums.factor(0, 0)) == "1 (no class has it, so skipped)"
    assert sums.explanation.probabilities == pytest.approx([2 / 3, 1 / 3])


def test_a_class_without_a_deviation_gets_a_narrow_one_and_a_word():
    sums = worked(table(list("aabcc"), x=[6, 6, 12, 0, 18]), {0: 6})
    notes = [sums.factor(0, of_class).note for of_class in range(2)]
    assert notes == ["mean 6, deviation 1 in place of 0", "mean 12, deviation 1 for a single row"]


@pytest.mark.parametrize("numeric", ["normal", "discretize"])
def test_a_test_and_its_explanations_agree_and_the_log_loss_is_finite(numeric):
    training = training_of(random_table(2, rows=24, weighted=True, missing=0.3))
    result = evaluate(training, replace(TEXTBOOK, numeric=numeric), Plan(folds=2))
    made = result.predictions
    assert (made.probabilities == 0).any() and math.isfinite(result.metrics.log_loss)
    models = [result.model_of_fold(fold) for fold in range(2)]
    for entry, row in enumerate(made.rows):
        found = explain(models[made.folds[entry]], case_of_row(result.tested, row, training.predictors))
        assert found.probabilities == pytest.approx(made.probabilities[:, entry])


def test_words_get_one_added_as_in_the_books():
    texts = Attribute.words("text", ["tea tea rice", "rice fish"])
    data = Dataset("menus", (texts, *table(list("ab")).attributes))
    ours, theirs = (3 / 6) * (1 / 6), (1 / 5) * (2 / 5)
    assert worked(data, {0: "tea fish"}).explanation.probabilities[0] == pytest.approx(ours / (ours + theirs))


def test_the_preset_is_left_behind_with_the_kind():
    assert ModelOptions("kernel", smoothing=3).of_kind(ModelKind.TEXTBOOK) == TEXTBOOK
    assert TEXTBOOK.of_kind(ModelKind.AUTO) == AUTO
    assert ModelOptions("kernel").of_kind(ModelKind.AUTO).of_kind(ModelKind.CLASSIC) == ModelOptions("kernel")
