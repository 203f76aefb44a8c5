from dataclasses import replace

import pytest

from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.options import CutMethod, CutRule
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.score import Standing
from nbgui.core.reports.verdict import verdict
from nbgui.core.steps.learned import Discretize
from tests.setups import setup_of
from tests.tables import sample, table


def said(dataset, *steps, **settings):
    return verdict(run_test(setup_of(dataset, *steps, **settings)).outcome)


def test_diabetes():
    words = said(sample("diabetes"))
    assert words.headline == "Right on 76 of every 100 rows it had not seen."
    assert words.interval == "The 95% interval is 73 to 79 in 100."
    assert words.baseline == "Always answering “tested_negative” is right on 65 in 100."
    assert "104 of 268 “tested_positive” for “tested_negative”" in words.mistake
    assert (words.score.standing, words.cautions, words.notes) == (Standing.BETTER, (), ())


def test_weather_is_no_better_than_the_baseline_and_too_small():
    words = said(sample("weather.nominal"))
    assert words.headline.startswith("Right on 8 of 14 rows")
    assert "no better than always answering “yes”" in words.cautions[0]
    assert "only 14 rows" in words.cautions[1]


def test_the_training_set_is_called_optimistic():
    words = said(sample("weather.nominal"), plan=Plan(Method.TRAINING_SET))
    assert "it was trained on" in words.headline
    assert "optimistic" in words.cautions[0]
    assert words.score.standing is not Standing.BETTER


def test_leaving_one_out_does_not_defeat_the_baseline():
    assert said(sample("iris"), plan=Plan(leave_one_out=True)).score.baseline == pytest.approx(1 / 3)


def test_the_baseline_of_a_test_file_is_learned_from_the_training_rows():
    words = said(table("aab", x=[1, 2, 9]), test=table("abbb", x=[1, 9, 9, 9]))
    assert words.baseline == "Always answering “a” is right on 25 in 100."
    assert words.mistake == "It makes no mistakes."


def test_nearly_all_does_not_read_as_all():
    test = table("a" * 999 + "b", x=[1] * 1000)
    assert "Right on 99.9 of every 100" in said(table("aab", x=[1, 2, 9]), test=test).headline


def test_repeats_are_averaged_and_do_not_narrow_the_interval():
    words = said(sample("diabetes"), plan=Plan(repeats=5))
    assert words.score.effective_rows == pytest.approx(768)
    assert "averages over 5 repeats" in words.notes[0]


def test_one_heavy_row_makes_a_test_too_small():
    words = said(table("ab" * 50, weights=[1000] + [1] * 99, x=[1, 9] * 50))
    assert "worth only 1 row" in words.cautions[-1]


def test_only_steps_that_learn_are_said_to_be_refitted():
    assert "refitted in each fold" in said(sample("diabetes"), Discretize(tuple(range(8)))).notes[0]
    assert said(sample("diabetes"), Discretize((1,), CutRule(CutMethod.MANUAL, cuts=(120,)))).notes == ()


def test_a_test_file_without_classes_gets_predictions():
    iris = sample("iris")
    words = said(iris, test=replace(iris, attributes=iris.attributes[:4]))
    assert words.headline == "No row can be scored, so 150 rows were only predicted."
    assert words.score.standing is Standing.UNSCORED
    assert "“Iris-setosa” for 50" in words.detail


def test_classes_that_are_bare_numbers_get_their_attributes_name():
    words = said(table(["0", "0", "1"] * 20, x=range(60)))
    assert words.baseline == "Always answering “class = 0” is right on 67 in 100."
    assert "“class = 1” for “class = 0”" in words.mistake
