from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import log_loss

from nbgui.core.actions.new_rows import answer_file, reasons_of
from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.decision import NEVER, Rule, Threshold
from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.errors import UserError
from nbgui.core.evaluation.alone import best_alone
from nbgui.core.evaluation.evaluate import TooManyFolds, evaluate
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.score import Standing, class_that_matters
from nbgui.core.insight.case import case_of_row
from nbgui.core.insight.explain import NO_EVIDENCE, explain
from nbgui.core.project import Project
from nbgui.core.project.load import load_project
from nbgui.core.project.save import save_project
from nbgui.core.reports.decision import TUNED
from nbgui.core.reports.explanation import facts
from nbgui.core.reports.verdict import verdict
from nbgui.core.reports.weighing import gain_over_classic, sure_and_wrong
from tests.setups import setup_of, source_of
from tests.tables import random_table, sample, table, training_of

BAD_COSTS_5 = Rule().costing(1, 0, 5)


def result_of(dataset, rule=None, **settings):
    return run_test(replace(setup_of(dataset, **settings), rule=rule or Rule())).result


def rare(apart, rows=4000, share=0.03, copies=1):
    rng = np.random.default_rng(0)
    ill = rng.random(rows) < share
    x = rng.normal(apart * ill)
    return table(np.where(ill, "ill", "well").tolist(), **{f"x{at}": x for at in range(copies)})


@pytest.mark.parametrize("seed", range(5))
def test_the_answer_has_the_least_expected_cost(seed):
    rng = np.random.default_rng(seed)
    chances, costs, rule = rng.dirichlet(np.ones(4), 200).T, 1 - np.eye(4), Rule()
    for actual, answer in zip(*np.nonzero((rng.random((4, 4)) < 0.5) & (costs > 0)), strict=True):
        costs[actual, answer] = rng.choice([0, 0.3, 4, 50])
        rule = rule.costing(int(actual), int(answer), costs[actual, answer])
    np.testing.assert_allclose(rule.expected_costs(chances), costs.T @ chances, atol=1e-12)
    np.testing.assert_array_equal(rule.decide(chances), (costs.T @ chances).argmin(axis=0))


def test_a_threshold_decides_its_own_class_and_leaves_the_rest_to_the_likeliest():
    chances = np.array([[0.2, 0.1, 0.7], [0.19, 0.31, 0.5], [0.9, 0.06, 0.04]]).T
    assert Rule(threshold=Threshold(0, 0.2)).decide(chances).tolist() == [0, 2, 0]
    assert Rule(threshold=Threshold(0, NEVER)).decide(chances).tolist() == [2, 2, 1]


@pytest.mark.parametrize("mistake", [(0, 0, 2), (0, 1, -1), (0, 1, float("nan")), (0, 1, float("inf"))])
def test_what_is_no_cost_is_refused(mistake):
    with pytest.raises(UserError):
        Rule().costing(*mistake)


def test_costs_on_credit_beat_the_likeliest_class_and_refusing_everyone():
    plain, ruled = result_of(sample("credit-g")), result_of(sample("credit-g"), BAD_COSTS_5)
    assert plain.metrics.confusion[1, 0] * 5 + plain.metrics.confusion[0, 1] == 850
    assert ruled.metrics.cost == ruled.predictions.costs.sum() < 580
    again = plain.under(BAD_COSTS_5).metrics
    assert (again.cost, again.accuracy) == (ruled.metrics.cost, ruled.metrics.accuracy)
    np.testing.assert_array_equal(again.fold_accuracies, ruled.metrics.fold_accuracies)
    words = verdict(ruled)
    assert words.headline.startswith("Finds 82 of every 100 “bad” rows")
    assert f"{ruled.metrics.cost:g} in all, against 700 for always answering “bad”" in words.detail
    assert "answering “good” when it is “bad” costs 5" in words.detail
    assert words.cautions == ()


def test_log_loss_is_scikit_learns():
    result = result_of(random_table(0, weighted=True))
    made = result.predictions
    known = made.actual >= 0
    expected = log_loss(made.actual[known], made.probabilities.T[known], sample_weight=made.weights[known])
    assert result.metrics.log_loss == pytest.approx(expected)


def test_only_a_tuned_threshold_is_said_to_be_so():
    result = result_of(sample("diabetes"))
    assert TUNED in verdict(result.under(Rule(threshold=Threshold(1, 0.3, tuned=True)))).cautions
    assert TUNED not in verdict(result.under(Rule(threshold=Threshold(1, 0.3)))).cautions


def test_a_rule_follows_its_classes_through_steps():
    def classes(*labels, target=0):
        return TrainingData(Dataset("", tuple(Attribute.nominal(name, [], labels) for name in "cd")), target)

    rule, old = Rule(((2, 0, 5),), Threshold(2, 0.1)), classes("a", "b", "c")
    assert rule.carried_over(old, classes("a", "b", "renamed")) == rule
    assert rule.carried_over(old, classes("c", "a")) == Rule(((0, 1, 5),), Threshold(0, 0.1))
    assert rule.carried_over(old, classes("a", "b or c")) is None
    assert rule.carried_over(old, classes("a", "b", "c", target=1)) is None


def test_a_project_keeps_its_rules_and_its_answered_file(tmp_path):
    setup = replace(setup_of(sample("diabetes")), rule=Rule(((1, 0, 5),), Threshold(1, 0.25, tuned=True)))
    runs = run_test(setup).under(BAD_COSTS_5), answer_file(setup, source_of(sample("diabetes")))
    save_project(Project(setup, runs), tmp_path / "kept.nbgui")
    opened = load_project(tmp_path / "kept.nbgui")
    assert opened.setup.rule == setup.rule
    assert [verdict(run.result).detail for run in opened.runs] == [verdict(run.result).detail for run in runs]
    np.testing.assert_array_equal(
        opened.runs[1].result.predictions.predicted, runs[1].result.predictions.predicted
    )


def test_a_rare_class_is_judged_by_what_is_found():
    result = result_of(rare(1.5, copies=6))
    words, (found, missed), alarms = (
        verdict(result),
        result.metrics.confusion[0],
        result.metrics.confusion[:, 0],
    )
    assert words.score.accuracy < words.score.baseline
    assert words.headline == (
        f"Finds {100 * found / (found + missed):.0f} of every 100 “ill” rows it had not seen; "
        f"{100 * found / alarms.sum():.0f} of every 100 alarms are real."
    )
    assert (words.score.standing, words.cautions) == (Standing.BETTER, ())


def test_no_skill_is_claimed_only_where_the_ranking_has_none():
    weak, noise = (verdict(result_of(rare(apart))) for apart in (0.5, 0))
    assert "never raises the alarm" in weak.headline
    assert weak.score.standing is Standing.RANKS
    assert "do rank the rows" in weak.cautions[0]
    assert noise.score.standing is Standing.NO_BETTER


def test_several_rare_classes_are_sought_together():
    words = verdict(result_of(table("a" * 90 + "b" * 5 + "c" * 5, x=[*range(90), *range(900, 910)])))
    assert words.headline.startswith("Finds 10 of 10 rows other than “a”")


def test_chances_hold_unless_evidence_is_counted_many_times():
    once, often = (verdict(result_of(rare(1, share=0.4, copies=copies))).remarks for copies in (1, 5))
    assert once == ("Its chances can be taken at their word.",)
    assert often[0].startswith("Do not take its chances at their word: where it gives “ill”")


def test_one_attribute_is_named_only_where_it_would_do():
    def remarks(dataset):
        result = result_of(dataset)
        return " ".join(verdict(result, best_alone(result)).remarks)

    rng = np.random.default_rng(1)
    assert "“physician-fee-freeze” alone does as well: right on 96 in 100" in remarks(sample("vote"))
    assert "alone" not in remarks(sample("soybean"))
    assert "alone" not in remarks(table("ab" * 50, **{f"x{at}": rng.normal(size=100) for at in range(300)}))


@pytest.mark.parametrize("options", [AUTO, ModelOptions()], ids=["auto", "classic"])
def test_reasons_are_the_strongest_bars_of_explain(options):
    data = random_table(3)
    setup = replace(setup_of(data, options=options), rule=Rule(((2, 0, 6), (2, 1, 6))))
    run, model = answer_file(setup, source_of(data)), setup.model()
    reasons = reasons_of(run, 3)
    for row, answer in enumerate(run.result.predictions.predicted.tolist()):
        told = explain(model, case_of_row(data, row, training_of(data).predictors))
        pushes = sorted(told.contrast(answer, most=99).pushes, key=lambda entry: -entry[1])
        expected = [facts(told, columns, " is ") for columns, push in pushes if push > NO_EVIDENCE]
        assert [column.cell_text(row) for column in reasons] == [*expected, None, None, None][:3]


def test_the_reason_of_a_text_names_its_words():
    texts = ["win cash today", "see you at lunch"] * 10
    data = Dataset(
        "made", (Attribute.words("message", texts), Attribute.nominal("class", ["spam", "ham"] * 10))
    )
    new = replace(data, attributes=(Attribute.words("message", ["cash at once, win", "unheard"]),))
    (reason,) = reasons_of(answer_file(setup_of(data), source_of(new)), 1)
    assert [reason.cell_text(row) for row in range(2)] == ["message has “cash” and “win”", None]


def test_long_class_names_stay_distinct_in_the_verdict():
    names = [f"Application reviewed by the regional committee and {end}" for end in ("approved", "refused")]
    said = verdict(result_of(table(names * 20, x=np.arange(40) % 7), BAD_COSTS_5))
    for sentence in (said.mistake, said.rule):
        assert "approved" in sentence
        assert "refused" in sentence


def test_leaving_one_out_is_refused_where_ranking_in_each_fold_would_take_long():
    training = replace(training_of(rare(1, rows=40_000, copies=4)), keep=1)
    with pytest.raises(TooManyFolds, match="ranks the attributes in each of the 40,000 folds"):
        evaluate(training, ModelOptions(), Plan(leave_one_out=True))


def test_auto_is_set_against_classic_under_the_same_rule_and_sureness_goes_by_the_chances():
    plain = evaluate(training_of(sample("iris")), AUTO, Plan(Method.SPLIT))
    always_one_class = plain.under(Rule(threshold=Threshold(0, 0.0)))
    assert "as many as Classic" in gain_over_classic(always_one_class)
    assert sure_and_wrong(always_one_class.predictions) == sure_and_wrong(plain.predictions)


def test_of_two_equal_classes_the_later_matters_as_in_the_rates():
    assert class_that_matters(np.array([5.0, 5.0, 0.0]), Rule()) == 1
    assert class_that_matters(np.array([5.0, 5.0, 5.0]), Rule()) == 0
