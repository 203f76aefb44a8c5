import numpy as np
import pytest

from nbgui.core.data.dataset import Attribute
from nbgui.core.data.duplicates import repeated_rows
from nbgui.core.data.summary import MOST_LABELS, RowsByClass, distribution, statistics
from tests.tables import random_table, sample, table


def groups_of(dataset):
    return RowsByClass.of(dataset.attributes[-1], dataset.weights)


def test_statistics_are_those_of_wekas_explorer():
    diabetes = sample("diabetes")
    found = statistics(diabetes.attributes[1], groups_of(diabetes))
    assert (found.lowest[0], found.highest[0]) == (0, 199)
    assert (found.mean[0], found.deviation[0]) == pytest.approx((120.895, 31.973), abs=5e-4)


@pytest.mark.parametrize("weighted", [False, True])
def test_statistics_agree_with_the_plain_formulas(weighted):
    dataset = random_table(3, 300, weighted=weighted, classless=0.1)
    values, classes = dataset.attributes[1].values, dataset.attributes[-1].values
    weights = dataset.weights if weighted else np.ones(300)
    found = statistics(dataset.attributes[1], groups_of(dataset))
    for line, rows in enumerate([classes < 9, classes == 0, classes == 1, classes == 2, classes < 0]):
        known = rows & ~np.isnan(values)
        x, w = values[known], weights[known]
        mean = np.average(x, weights=w)
        assert found.mean[line] == pytest.approx(mean)
        assert found.deviation[line] == pytest.approx(np.sqrt(w @ (x - mean) ** 2 / (w.sum() - 1)))
        assert found.missing[line] == pytest.approx(weights[rows & ~known].sum())
        assert (found.lowest[line], found.highest[line]) == (x.min(), x.max())


@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_statistics_hold_in_any_unit(unit):
    dataset = table("aab", x=[unit, 3 * unit, np.inf])
    found = statistics(dataset.attributes[0], groups_of(dataset))
    assert (found.mean[0] / unit, found.deviation[0] / unit) == pytest.approx((2, 2**0.5))
    assert np.isnan([found.mean[2], found.lowest[2], found.deviation[2]]).all()


def test_the_bars_hold_every_value_also_without_a_class():
    dataset = random_table(1, classless=0.2)
    for attribute in dataset.attributes:
        found = distribution(attribute, groups_of(dataset))
        assert found.missing == attribute.missing.sum()
        assert found.distinct == len(set(attribute.values[~attribute.missing]))
        assert found.histogram.counts.sum() == dataset.row_count - found.missing


def test_a_numeric_or_single_class_makes_one_group():
    for classes in Attribute.numeric("y", [1, 2]), Attribute.nominal("y", "aa"):
        assert RowsByClass.of(classes, None).count == 1


def test_of_many_labels_the_commonest_are_shown():
    dataset = table("a" * 503, name=[*map(str, range(500)), "77", "77", "9"])
    found = distribution(dataset.attributes[0], groups_of(dataset))
    assert (found.distinct, len(found.labels), found.labels[:2]) == (500, MOST_LABELS, ("77", "9"))


@pytest.mark.parametrize("seed", range(5))
def test_repeated_rows_are_those_that_a_set_finds(seed):
    rng = np.random.default_rng(seed)
    cells = rng.choice([0.0, -0.0, 1.0, np.nan, -np.nan], (6, 300))
    dataset = table("a" * 300, rng.choice([1, 2], 300), **dict(zip("uvwxyz", cells, strict=True)))
    rows = [str((cells[:, row] + 0.0, dataset.weights[row])) for row in range(300)]
    assert repeated_rows(dataset).tolist() == [row for row in range(300) if rows[row] in rows[:row]]


@pytest.mark.parametrize("weight", [None, 2.0])
def test_a_share_is_of_all_rows_with_a_value_however_few_labels_are_shown(weight):
    cells = ["common"] * 30 + [f"rare {at}" for at in range(570)] + [None] * 50
    weights = weight and np.full(len(cells), weight)
    groups = RowsByClass.of(Attribute.nominal("class", "ab" * 325), weights)
    assert distribution(Attribute.nominal("x", cells), groups).bar_shares[0] == pytest.approx(0.05)
