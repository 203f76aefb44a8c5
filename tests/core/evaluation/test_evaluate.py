from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from nbgui.core import work
from nbgui.core.bayes import family
from nbgui.core.bayes.options import CutMethod, CutRule, ModelOptions, Treatment
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.bayes.training_data import NeedsCategories, TrainingData
from nbgui.core.errors import Cancelled, UserError
from nbgui.core.evaluation.evaluate import evaluate
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.shuffle import grouped_by_class, shuffled
from tests import plain
from tests.tables import random_table, sample, table, training_of

seeds = st.integers(0, 10**6)
TREATMENTS = st.builds(
    Treatment,
    st.booleans(),
    st.sampled_from(
        [None, CutRule(), CutRule(CutMethod.EQUAL_WIDTH, 4), CutRule(CutMethod.EQUAL_FREQUENCY, 4)]
    ),
).map(lambda treatment: replace(treatment, fill_mode=treatment.cut is not None))


@given(st.integers(0, 300), st.integers(-(2**63), 2**63 - 1), st.integers(1, 6))
def test_shuffling_and_grouping_equal_the_loops(count, seed, class_count):
    order = shuffled(count, seed)
    assert order.tolist() == plain.shuffled(count, seed)
    classes = np.random.default_rng(count).geometric(0.7, count) % class_count - 1
    assert grouped_by_class(order, classes).tolist() == plain.grouped_by_class(order, classes)


def test_a_shuffle_long_enough_for_rejected_draws():
    assert shuffled(250_000, 1).tolist() == plain.shuffled(250_000, 1)


@given(seeds, st.sampled_from(list(FAMILIES)), st.booleans(), TREATMENTS, st.sampled_from([2, 5]))
def test_all_folds_at_once_equal_a_model_for_each(seed, numeric, weighted, treatment, folds):
    training = TrainingData(
        random_table(seed, 63, weighted=weighted), 4, {1: treatment, 3: Treatment(fill_mode=True)}
    )
    result = evaluate(training, ModelOptions(numeric), Plan(folds=folds, seed=seed))
    made = result.predictions
    for fold in range(folds):
        alone = result.model_of_fold(fold).predict(training.table.take(made.rows[made.folds == fold]))
        np.testing.assert_allclose(made.probabilities[:, made.folds == fold], alone, rtol=1e-5)


@pytest.mark.parametrize("numeric", FAMILIES)
def test_threads_and_batches_change_no_answer(numeric, monkeypatch):
    training = training_of(random_table(5, 400))
    whole = evaluate(training, ModelOptions(numeric), Plan()).predictions.probabilities
    monkeypatch.setattr(work, "THREADED_FROM_SIZE", 0)
    monkeypatch.setattr(family, "BATCH_SIZE", 1)
    np.testing.assert_allclose(
        evaluate(training, ModelOptions(numeric), Plan()).predictions.probabilities, whole, rtol=1e-10
    )


@given(seeds, st.booleans())
def test_areas_agree_with_scikit_learn(seed, weighted):
    training = training_of(random_table(seed, weighted=weighted, classless=0))
    result = evaluate(training, ModelOptions("discretize"), Plan())
    made, per_class = result.predictions, result.metrics.per_class
    for index, chances in enumerate(made.probabilities):
        given_rows = {"y_true": made.actual == index, "y_score": chances, "sample_weight": made.weights}
        assert per_class.roc_area[index] == pytest.approx(roc_auc_score(**given_rows))
        assert per_class.prc_area[index] == pytest.approx(average_precision_score(**given_rows))


def test_repeats_average_the_runs_of_consecutive_seeds():
    training = training_of(sample("diabetes"))
    singles = [evaluate(training, ModelOptions(), Plan(seed=seed)).metrics.confusion for seed in (4, 5, 6)]
    repeated = evaluate(training, ModelOptions(), Plan(seed=4, repeats=3)).metrics
    np.testing.assert_allclose(repeated.confusion, np.mean(singles, axis=0))
    assert len(repeated.fold_accuracies) == 30


def test_a_split_in_order_tests_the_last_rows():
    plan = Plan(Method.SPLIT, percent=75, shuffle=False)
    assert evaluate(
        training_of(sample("weather.nominal")), ModelOptions(), plan
    ).predictions.rows.tolist() == [
        11,
        12,
        13,
    ]


def test_a_class_without_rows_has_undefined_figures():
    training = training_of(sample("glass"))
    per_class = evaluate(training, ModelOptions(), Plan()).metrics.per_class
    assert (
        np.isnan(per_class.recall).tolist()
        == np.isnan(per_class.roc_area).tolist()
        == list(training.class_weights == 0)
    )


@pytest.mark.parametrize(
    ("data", "plan", "words"),
    [
        (table([], x=[]), Plan(), "no rows"),
        (table(["a"] * 12, x=range(12)), Plan(), "Every row is of the class “a”"),
        (table([None] * 12, x=range(12)), Plan(), "No row has a value"),
        (table(["a", "b"], [0, 0], x=[1, 2]), Plan(), "weigh 0"),
        (table(["a", "b", "a"], x=[1, 2, 3]), Plan(), "10 folds need at least as many rows, and there are 3"),
        (table(["a", "b"], x=[1, 2]), Plan(Method.SPLIT, percent=90), "no row to test on"),
        (table([str(i) for i in range(1001)], x=range(1001)), Plan(), "limit is 1,000"),
    ],
)
def test_what_cannot_be_tested_is_explained(data, plan, words):
    with pytest.raises(UserError, match=words):
        evaluate(training_of(data), ModelOptions(), plan)


def test_a_numeric_class_is_explained():
    with pytest.raises(NeedsCategories, match="“sepallength” holds numbers"):
        evaluate(TrainingData(sample("iris"), 0), ModelOptions(), Plan())


AWKWARD = {
    "all missing": [None] * 12,
    "one value": [None] * 11 + [3],
    "constant": [7] * 12,
    "huge constant": [1e308] * 12,
    "infinite": [np.inf, -np.inf, *range(10)],
    "widest": [1.7e308, -1.7e308] * 3 + [0] * 6,
    "huge and tiny": [1e300, *(np.arange(11) * 1e-300)],
    "subnormal": np.arange(12) * 5e-324,
    "neighbours": [1, 1 + 2**-52] * 6,
}


@pytest.mark.parametrize("column", AWKWARD)
@pytest.mark.parametrize("weights", [None, [0, 0, 1e-9, 1e9] * 3])
def test_awkward_numbers_give_probabilities(column, weights):
    data = table(["a", "b"] * 6, weights, x=AWKWARD[column])
    rules = [None, *(CutRule(method, 3) for method in CutMethod)]
    setups = [(ModelOptions(smoothing=0), Treatment(fill, rule)) for fill in (False, True) for rule in rules]
    setups += [(ModelOptions("kernel"), Treatment(fill)) for fill in (False, True)]
    setups += [
        (ModelOptions(round_to_precision=False), Treatment()),
        (ModelOptions(weka_rounding=True), Treatment()),
    ]
    for options, treatment in setups:
        result = evaluate(TrainingData(data, 1, {0: treatment}), options, Plan(leave_one_out=True))
        np.testing.assert_allclose(result.predictions.probabilities.sum(axis=0), 1)


def test_progress_can_stop_the_work():
    def stop_half_way(share):
        if share > 0.4:
            raise Cancelled

    with pytest.raises(Cancelled):
        evaluate(training_of(sample("diabetes")), ModelOptions(), Plan(), stop_half_way)
