from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from nbgui.core.actions.comparing import compare_runs, listed_figure, run_comparison, why_not_comparable
from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.decision import LIKELIEST
from nbgui.core.bayes.options import AUTO, TEXTBOOK, ModelOptions
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.bayes.trainer import train
from nbgui.core.errors import UserError
from nbgui.core.evaluation import compare as comparing
from nbgui.core.evaluation.compare import corrected_t_test
from nbgui.core.evaluation.intervals import clearly_ahead, effective_rows, wilson
from nbgui.core.evaluation.measures import Judging, Measure, figures_of, fold_figures, overall_figure
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.splits import held_out_rows
from nbgui.core.reports.comparison import Finding, comparison_verdict, p_text
from nbgui.core.reports.naming import run_title
from nbgui.core.steps.columns import LeaveOut, MergeLabels
from nbgui.core.steps.learned import Discretize, KeepMostUseful
from nbgui.core.steps.new_columns import NewColumn, Operation
from nbgui.core.steps.prepare import prepare
from nbgui.core.steps.recipe import Recipe
from nbgui.core.steps.rows import DeleteRows, DropDuplicates
from tests.setups import setup_of, source_of
from tests.tables import random_table, sample, table

COSTLY = LIKELIEST.costing(1, 0, 5)
KERNEL = ModelOptions("kernel")


def varied(setup, *steps, **changes):
    """Another setup of the same data."""
    recipe = Recipe(setup.source.target)
    for step in steps:
        recipe = recipe.adding(step)
    return replace(setup, prepared=prepare(setup.source.dataset, recipe), **changes)


def by_scikit_learn(made, chosen, rarer):
    actual, answers, weights = made.actual[chosen], made.predicted[chosen], made.weights[chosen]
    chances, labels = made.probabilities[:, chosen].T, list(range(made.class_count))
    areas = [metrics.roc_auc_score(actual == c, chances[:, c], sample_weight=weights) for c in labels]
    how = {"average": "weighted"} if rarer is None else {"pos_label": rarer}
    confusion = metrics.confusion_matrix(actual, answers, labels=labels, sample_weight=weights)
    return np.array(
        [
            metrics.accuracy_score(actual, answers, sample_weight=weights),
            np.average(areas, weights=np.bincount(actual, weights)),
            metrics.log_loss(actual, chances, sample_weight=weights),
            metrics.f1_score(actual, answers, sample_weight=weights, **how),
            (confusion * COSTLY.cost_matrix(len(labels))).sum(),
        ]
    )


@pytest.mark.parametrize(
    ("data", "rarer"), [(sample("labor"), 0), (sample("credit-g"), 1), (random_table(2, weighted=True), None)]
)
def test_every_measure_is_scikit_learns_at_every_level(data, rarer):
    setup = setup_of(data, options=ModelOptions("discretize"), plan=Plan(folds=2, repeats=2))
    result = run_test(replace(setup, rule=COSTLY)).result
    made = result.predictions
    found = figures_of(made, 2, Judging.of(made))
    scored, whole_rows = made.weights > 0, [1, 1, 1, 1, 2]
    np.testing.assert_allclose(found.overall, by_scikit_learn(made, scored, rarer))
    np.testing.assert_allclose(found.overall, [overall_figure(result, each, COSTLY) for each in Measure])
    second, third = scored & (made.folds >= 2), scored & (made.folds == 2)
    np.testing.assert_allclose(found.repeats[:, 1], by_scikit_learn(made, second, rarer) * whole_rows)
    np.testing.assert_allclose(found.folds[:, 1, 0], by_scikit_learn(made, third, rarer) * whole_rows)


def test_each_entry_is_the_run_on_the_same_folds():
    setup = replace(
        setup_of(random_table(2, weighted=True), plan=Plan(folds=4, repeats=2, seed=7)), rule=COSTLY
    )
    found = run_comparison(setup).outcome
    runs = [run_test(replace(setup, options=options)) for options in (AUTO, *map(ModelOptions, FAMILIES))]
    for entry, run in zip(found.models, runs, strict=True):
        np.testing.assert_allclose(entry.figures.folds, fold_figures(run.result)[0])

    gaps = runs[0].result.metrics.fold_accuracies - runs[2].result.metrics.fold_accuracies
    t = gaps.mean() / np.sqrt((1 / 8 + 1 / 3) * gaps.var(ddof=1))
    assert found.p_value(*found.models[:3:2], Measure.ACCURACY) == pytest.approx(2 * stats.t.sf(abs(t), 7))
    losses = found.models[0].figures.folds[Measure.LOG_LOSS.place].ravel()
    middle, error = runs[0].result.metrics.log_loss, np.sqrt((1 / 8 + 1 / 3) * losses.var(ddof=1))
    assert found.interval(found.models[0], Measure.LOG_LOSS) == pytest.approx(
        stats.t.interval(0.95, 7, middle, error)
    )


def test_the_baseline_gives_the_best_single_answer_for_each_measure():
    run = run_comparison(replace(setup_of(sample("credit-g")), rule=COSTLY), repeats=1, keys=["normal"])
    expected = [0.7, 0.5, stats.entropy([0.7, 0.3]), 2 * 300 / 1300, 700]
    np.testing.assert_allclose(run.outcome.entries[-1].figures.overall, expected)
    assert "Always answering “bad” gets 700." in comparison_verdict(run, Measure.COST).detail
    assert comparison_verdict(run, Measure.F_MEASURE).title == "F-measure of “bad”"


def test_without_its_correction_the_test_is_students():
    gaps = np.random.default_rng(0).normal(0.01, 0.03, 50)
    assert corrected_t_test(gaps, 0) == pytest.approx(stats.ttest_1samp(gaps, 0).pvalue)
    assert corrected_t_test(np.zeros(10), 0.1) == 1
    assert corrected_t_test(np.full(8, 0.25), 0.1) == 0


def test_only_large_data_loses_repeats(monkeypatch):
    monkeypatch.setattr(comparing, "WORK_BUDGET", 250_000)
    setup = setup_of(sample("diabetes"), plan=Plan(Method.SPLIT, seed=4))
    assert run_comparison(setup, keys=["normal"]).setup.plan == Plan(seed=4, repeats=10)
    monkeypatch.setattr(comparing, "SMALL_ROWS", 500)
    assert "2 repeats in place of 10" in run_comparison(setup, keys=["normal"]).notices[0].fact
    few = run_comparison(setup_of(table("aabb", x=[1, 2, 3, 4])))
    assert (few.setup.plan.folds, few.setup.plan.repeats) == (4, 1)
    assert [notice.fact for notice in few.notices] == ["There are only 4 rows, so it used 4 folds."]
    assert comparison_verdict(few, Measure.ROC_AREA).lines[-1].finding is Finding.UNTESTED


def test_without_numbers_one_model_stands_for_all():
    found = run_comparison(setup_of(sample("weather.nominal")), repeats=1).outcome
    assert [entry.name for entry in found.entries] == ["Auto", "Classic", "Baseline"]


def test_results_of_other_tests_are_run_again_on_common_folds():
    setup = setup_of(table("ab" * 15, x=np.arange(30) ** 2 % 17))
    runs = [run_test(replace(setup, options=KERNEL, plan=Plan(Method.TRAINING_SET))), run_test(setup)]
    both = compare_runs(runs)
    assert (both.setup.plan, [entry.name for entry in both.outcome.models]) == (
        Plan(repeats=10),
        ["Kernel", "Normal"],
    )
    assert "run again on the same folds" in both.notices[0].fact
    again = run_test(replace(setup, options=KERNEL, plan=Plan(repeats=10))).result
    np.testing.assert_allclose(both.outcome.models[0].figures.folds, fold_figures(again)[0])


def test_results_with_other_rows_are_tested_on_the_rows_that_they_share():
    setup = setup_of(sample("iris"), plan=Plan(folds=3, repeats=2))
    fewer = varied(setup, DeleteRows.of(np.arange(60, 90)))
    both = compare_runs([run_test(fewer), run_test(setup)])
    assert "the 120 rows that they share" in both.notices[0].fact
    whole, shared = setup.prepared.training, fewer.prepared.training
    tested = shared.table.row_numbers[held_out_rows(shared.classes, setup.plan, 1)[2]]
    model = train(whole.take(np.setdiff1d(np.arange(150), tested)), setup.options)
    loss = metrics.log_loss(whole.classes[tested], model.predict(whole.table.take(tested)).T)
    assert both.outcome.models[1].figures.folds[Measure.LOG_LOSS.place, 1, 2] == pytest.approx(loss)
    with_copies = compare_runs([run_test(varied(setup, DropDuplicates())), run_test(setup)])
    assert "Copies of tested rows" in with_copies.sentences(grave=True)[0]


def test_attributes_are_chosen_afresh_in_the_common_folds():
    random = np.random.default_rng(1)
    noise = table(
        "ab" * 30, **{f"x{at}": random.integers(0, 2, 60).astype(str).tolist() for at in range(200)}
    )
    setup = setup_of(noise, plan=Plan(folds=3, repeats=2))
    fewer = varied(setup, DeleteRows.of(np.arange(6)), KeepMostUseful(count=15))
    both = compare_runs([run_test(varied(setup, KeepMostUseful(count=15))), run_test(fewer)])
    assert max(entry.figure(Measure.ACCURACY) for entry in both.outcome.models) < 0.65


def test_results_on_one_test_file_are_compared_there():
    setup = setup_of(sample("segment-challenge"), test=sample("segment-test"))
    runs = [
        run_test(replace(setup, options=options)) for options in (ModelOptions("discretize"), ModelOptions())
    ]
    found = compare_runs(runs).outcome
    assert [entry.figure(Measure.ACCURACY) for entry in found.models] == [
        r.result.metrics.accuracy for r in runs
    ]
    parts = [entry.figures.folds[0].ravel() for entry in found.models]
    assert found.p_value(*found.models, Measure.ACCURACY) == pytest.approx(stats.ttest_rel(*parts).pvalue)


def test_all_are_charged_the_same_costs():
    setup = setup_of(sample("credit-g"), plan=Plan(repeats=2))
    plain, careful = run_test(setup), run_test(replace(setup, rule=COSTLY))
    both = compare_runs([plain, careful])
    costs = [entry.figure(Measure.COST) for entry in both.outcome.models]
    assert costs == pytest.approx([careful.result.metrics.cost, listed_figure(plain, Measure.COST, COSTLY)])
    assert costs[0] < 600 < 800 < costs[1]
    assert comparison_verdict(both, Measure.COST).headline.startswith(
        "“Normal · a missed “bad” costs 5” is clearly"
    )
    assert comparison_verdict(both, Measure.ROC_AREA).lines[1].finding is Finding.SAME


def test_what_cannot_be_compared_says_why():
    setup = setup_of(sample("iris"))
    run, labels = run_test(setup), setup.prepared.training.class_labels
    assert "different data" in why_not_comparable([run, run_test(setup_of(sample("glass")))])
    first = setup.source.dataset.attributes[0]
    changed = setup.source.dataset.with_attributes({0: replace(first, values=first.values + 1)})
    apart = [varied(setup, DeleteRows.of(np.arange(start, 150, 2))) for start in (0, 1)]
    for setups, reason in [
        ([setup, setup_of(changed)], "different data"),
        ([setup, varied(setup, MergeLabels((4,), labels[:2], "both"))], "different classes"),
        (apart, "no rows in common"),
    ]:
        with pytest.raises(UserError, match=reason):
            compare_runs([run_test(each) for each in setups])
    reopened = run_test(replace(setup, source=source_of(sample("iris"))))
    assert [entry.name for entry in compare_runs([run, reopened]).outcome.models] == ["Normal", "Normal (2)"]


@pytest.mark.parametrize(
    ("p_value", "finding", "words"),
    [
        (0.009, Finding.CLEARLY_WORSE, "is clearly the better Naive Bayes model"),
        (0.049, Finding.PROBABLY_WORSE, "is probably the better Naive Bayes model"),
        (0.051, Finding.PERHAPS_WORSE, "the evidence is weak"),
        (0.4, Finding.UNCLEAR, "Neither is clearly better"),
    ],
)
def test_the_words_fit_the_p_value(monkeypatch, p_value, finding, words):
    run = run_comparison(setup_of(sample("glass")), repeats=1, keys=["discretize", "normal"])
    monkeypatch.setattr(comparing, "corrected_t_test", lambda *_: p_value)
    said = comparison_verdict(run)
    assert (said.lines[1].finding, words in said.headline) == (finding, True)
    assert f"p = {p_value:.3f}" in said.detail
    assert p_text(0.04996) == "0.049"


def test_compared_results_are_named_by_what_not_all_have():
    setup = setup_of(sample("iris"), plan=Plan(folds=2, repeats=2))
    first, second = varied(setup, LeaveOut((0,))), varied(setup, LeaveOut((0, 1)))
    runs = [
        run_test(second),
        run_test(first, earlier=[run_test(second)]),
        replace(run_test(first), name="Mine"),
    ]
    names = [entry.name for entry in compare_runs(runs).outcome.models]
    assert names == ["Normal · without sepalwidth", "Normal", "Mine"]


def test_a_name_says_what_differs_from_the_result_before():
    first = setup_of(sample("iris"))
    cut, runs = Discretize((2,)), [run_test(first)]
    for steps, changes, name in [
        ([LeaveOut((0,))], {}, "Normal · 10-fold · without sepallength"),
        ([LeaveOut((0, 1)), cut], {}, "Normal · 10-fold · without sepalwidth · discretize petallength (MDL)"),
        ([LeaveOut((0, 1)), cut], {"options": TEXTBOOK}, "Textbook · 10-fold · same steps"),
        (
            [LeaveOut((1,))],
            {},
            "Normal · 10-fold · with sepallength again · undone: discretize petallength (MDL)",
        ),
        ([LeaveOut((1,))], {"options": ModelOptions().overriding(0, "kernel")}, "sepallength: kernel"),
        ([], {"rule": COSTLY}, "with sepalwidth again · least cost"),
    ]:
        runs.insert(0, run_test(varied(first, *steps, **changes), earlier=runs))
        assert name in run_title(runs[0])


def test_what_was_tested_on_the_same_folds_is_not_tested_again(monkeypatch):
    setup = setup_of(sample("credit-g"))
    earlier, costly = [run_test(setup)], replace(setup, rule=COSTLY)
    expected = run_test(costly).result.metrics.cost
    monkeypatch.delattr(comparing, "predict_rounds")
    found = run_comparison(costly, earlier=earlier, repeats=1, keys=["normal"]).outcome
    assert found.models[0].figure(Measure.COST) == expected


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


def test_a_comparison_on_two_rows_says_how_little_it_knows():
    words = comparison_verdict(run_comparison(setup_of(table("ab", x=[1, 2]))))
    assert "none of our models does better than always answering" in words.cautions[0]
    assert "too few" in words.cautions[1]


def test_a_class_that_moved_up_when_a_new_column_went_is_still_the_same_class():
    setup = setup_of(sample("weather.nominal"))
    spare, made = NewColumn((0,), "spare", Operation.COPY), NewColumn((4,), "made", Operation.COPY)
    runs = []
    for recipe in (Recipe(6, (spare, made)), Recipe(5, (made,))):
        runs.insert(0, run_test(replace(setup, prepared=prepare(setup.source.dataset, recipe)), earlier=runs))
    assert "predicting" not in runs[0].name
    assert len(compare_runs(runs).outcome.models) == 2
