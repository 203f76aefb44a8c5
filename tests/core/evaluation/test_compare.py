import numpy as np
import pytest
from scipy import stats

from nbgui.core.actions.testing import run_comparison
from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.evaluation import compare as comparing
from nbgui.core.evaluation.compare import compare, comparison_plan, corrected_t_test
from nbgui.core.evaluation.evaluate import evaluate
from nbgui.core.evaluation.intervals import clearly_ahead, effective_rows, wilson
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.runs import Setup
from nbgui.core.reports.comparison import setup_names
from tests.setups import source_of
from tests.tables import random_table, sample, table, training_of


def test_each_entry_is_the_run_on_the_same_folds():
    training, plan = training_of(random_table(2, weighted=True)), Plan(repeats=3, seed=7)
    found = compare(training, ModelOptions(), plan)
    results = [evaluate(training, options, plan).metrics for options in (AUTO, *map(ModelOptions, FAMILIES))]
    baseline = training.class_weights.max() / training.class_weights.sum()
    np.testing.assert_allclose(found.accuracies, [*(metrics.accuracy for metrics in results), baseline])

    gaps = results[0].fold_accuracies - results[2].fold_accuracies
    t = gaps.mean() / np.sqrt((1 / 30 + 1 / 9) * gaps.var(ddof=1))
    assert found.p_value(0, 2) == pytest.approx(2 * stats.t.sf(abs(t), 29))


def test_without_its_correction_the_test_is_students():
    gaps = np.random.default_rng(0).normal(0.01, 0.03, 50)
    assert corrected_t_test(gaps, 0) == pytest.approx(stats.ttest_1samp(gaps, 0).pvalue)
    assert corrected_t_test(np.zeros(10), 0.1) == 1
    assert corrected_t_test(np.full(8, 0.25), 0.1) == 0


def test_the_plan_gives_way_to_few_rows_and_to_many(monkeypatch):
    diabetes = training_of(sample("diabetes"))
    assert comparison_plan(diabetes, Plan(Method.SPLIT, seed=4)) == Plan(seed=4, repeats=10)
    few = run_comparison(Setup.of(source_of(table("aabb", x=[1, 2, 3, 4]))))
    assert (few.setup.plan.folds, few.setup.plan.repeats) == (4, 1)
    assert [notice.fact for notice in few.notices] == ["There are only 4 rows, so it used 4 folds."]
    monkeypatch.setattr(comparing, "WORK_BUDGET", 250_000)
    many = run_comparison(Setup.of(source_of(sample("diabetes"))))
    assert many.setup.plan.repeats == 2
    assert "2 repeats in place of 10" in many.notices[0].fact


def test_without_numbers_one_model_stands_for_all():
    assert setup_names(compare(training_of(sample("vote")), ModelOptions(), Plan())) == (
        "Auto",
        "Classic",
        "Baseline",
    )


@pytest.mark.parametrize(("right", "rows"), [(586, 768), (0, 5), (14, 14), (1, 1), (9, 14)])
def test_the_interval_is_wilsons(right, rows):
    assert wilson(right / rows, rows) == pytest.approx(
        stats.binomtest(right, rows).proportion_ci(method="wilson")
    )


def test_neither_scaling_weights_nor_repeating_makes_more_rows():
    assert effective_rows(np.full(40, 1e200)) == pytest.approx(40)
    assert effective_rows(np.full(120, 1 / 3), rounds=3) == pytest.approx(40)
    assert effective_rows(np.array([3.0, 1, 0])) == pytest.approx(1.6)


@pytest.mark.parametrize(("wins", "losses"), [(4, 0), (7, 0), (30, 20), (40, 20), (164, 78)])
def test_a_clear_lead_is_one_by_the_sign_test(wins, losses):
    assert clearly_ahead(wins, losses) == (stats.binomtest(wins, wins + losses).pvalue < 0.05)
