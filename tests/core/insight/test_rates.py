import re
from dataclasses import replace

import numpy as np
import pytest

from nbgui.core.clock import HOUR, Clock
from nbgui.core.insight.rates import dissent, observed_rates, rate_summary, rate_text
from tests.tables import random_table, sample, table, training_of


def rates_of(classes, values, weights=None, /, **options):
    return observed_rates(training_of(table(classes, weights, x=values)), 0, **options)


def within(name, values):
    """The rows that a reader would take a range's name to mean."""
    if name == "not known":
        return np.isnan(values)
    name, held = name.replace(",", ""), ~np.isnan(values)
    forms = {
        r"(?:^| to )under (\S+)$": np.less,
        r"^over (\S+)": np.greater,
        r"^(\S+) (?:to|or more)": np.greater_equal,
        r"^(\S+) or less": np.less_equal,
        r" to (\S+)$": np.less_equal,
        r"^([-\d]\S*)$": np.equal,
    }
    for form, compare in forms.items():
        if found := re.search(form, name):
            held &= compare(values, float(found[1]))
    return held


def test_a_rate_is_the_share_of_a_label_that_has_the_class():
    rates = observed_rates(training_of(sample("weather.nominal")), 0)
    assert rates.groups == ("sunny", "overcast", "rainy")
    assert rates.counts.tolist() == [[2, 4, 3], [3, 0, 2]]
    assert rates.overall == pytest.approx([9 / 14, 5 / 14])
    assert rate_summary(rates) == (
        "“no” makes up 60% (3 of 5) of the rows where “outlook” is “sunny”, "
        "and 0% (0 of 4) where it is “overcast”."
    )


@pytest.mark.parametrize("seed", range(40))
def test_each_range_counts_the_rows_that_its_name_says(seed):
    random = np.random.default_rng(seed)
    size = int(random.integers(8, 400))
    values = [
        random.normal(size=size) * 10.0 ** random.integers(-200, 300),
        random.poisson(random.choice([0.4, 3, 3000]), size) - 1.0,
        random.lognormal(3, 2, size).round(2) * (random.random(size) < 0.3),
        np.minimum(random.normal(size=size).round(1), 0),
        1e9 + random.random(size),
    ][seed % 5]
    values[random.random(size) < 0.1] = np.nan
    classes, weights = random.choice(["a", "b", "c"], size), random.random(size) + 0.1
    rates = rates_of(classes.tolist(), values.tolist(), weights)
    assert 1 <= rates.named <= 7
    assert rates.counts.sum() == pytest.approx(weights.sum())
    for name, counts in zip(rates.groups, rates.counts.T, strict=True):
        rows = within(name, values)
        assert counts == pytest.approx([weights[rows & (classes == label)].sum() for label in rates.classes])
        assert rows.sum() >= 5 or name == "not known"


def test_a_pile_and_whole_numbers_read_plainly():
    values = [0] * 60 + [1] * 20 + [2, 3, 4, 5, 9] * 2
    assert rates_of(["a", "b"] * 45, values).groups == ("0", "1", "2 or more")
    assert rates_of(["a", "b"] * 45, [0] * 80 + [0.317, 2.5] * 5).groups == ("0", "over 0")


def test_times_are_cut_at_round_minutes():
    data = table(["a", "b"] * 30, x=[(8 * 60 + minute) * 60_000 / HOUR for minute in range(60)])
    data = data.with_attributes({0: replace(data.attributes[0], clock=Clock.TIME_OF_DAY)})
    rates = observed_rates(training_of(data), 0, most=4)
    assert rates.groups == ("under 08:10", "08:10 to under 08:30", "08:30 to under 08:40", "08:40 or more")
    assert rates.sizes.tolist() == [10, 20, 10, 20]


def test_small_groups_and_classes_can_be_kept_out():
    labels = ["p"] * 6 + ["q"] * 4 + ["r", "r", "s", None]
    classes = ["a", "b"] * 4 + ["c"] + ["a"] * 5
    assert rates_of(classes, labels).groups == ("p", "q", "r", "s", "not known")
    rates = rates_of(classes, labels, fewest=3, classes=np.array([True, True, False]))
    assert rates.groups == ("p (and 1 other row)", "q", "other values")
    assert rates.counts.tolist() == [[4, 2, 3], [3, 1, 0], [0, 0, 0]] and rates.totals.tolist() == [9, 4, 0]


def test_rows_without_a_class_or_a_weight_do_not_count():
    training = training_of(random_table(1, weighted=True))
    for index in training.predictors:
        assert observed_rates(training, index).counts.sum(axis=1) == pytest.approx(training.class_weights)


def test_a_column_without_values_has_nothing_to_name():
    rates = rates_of(["a", "b"] * 3, [np.nan] * 6)
    assert (rates.groups, rates.named) == (("not known",), 0)
    assert rate_summary(rates) == "Whatever the value, about 50% of the rows are “b”."


def test_rows_that_go_against_the_model_are_named():
    rates = rates_of(["died"] * 40 + ["lived"] * 10 + ["died"] * 9 + ["lived"] * 11, [0] * 50 + [1] * 20)
    said = "The rows say otherwise where it is 1: 55% of those 20 rows are “lived”."
    assert dissent(rates, np.zeros(0), np.array([0])) == said
    assert dissent(rates, np.array([0.5]), np.array([0, 1])) == ""


def test_only_none_is_0_percent():
    assert [rate_text(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "0.1%", "50%", "> 99%", "100%"]
