import numpy as np
import pytest

from nbgui.core.insight.dependence import MOST_ATTRIBUTES, MOST_ROWS, dependence
from nbgui.core.reports.explanation import dependence_sentence
from tests.tables import random_table, sample, table, training_of


def measured(data):
    training = training_of(data)
    return dependence(training, training.predictors)


def labels(values):
    return [f"v{value}" for value in values]


@pytest.mark.parametrize("correlation", [0, 0.4, 0.7, 0.9])
def test_it_reads_like_the_correlation_within_the_classes(correlation):
    rng = np.random.default_rng(1)
    classes = rng.integers(2, size=4000)
    x, y = rng.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], 4000).T + 5 * classes
    assert measured(table(labels(classes), x=x, y=y)).strengths[0, 1] == pytest.approx(correlation, abs=0.08)


def test_copies_score_one_whatever_their_kind_and_a_bend_is_seen():
    rng = np.random.default_rng(2)
    x, codes = rng.normal(size=600), rng.integers(2, size=600)
    data = table(labels(rng.integers(2, size=600)), x=x, x2=3 * x, c=labels(codes), c2=codes, bend=x * x)
    found = measured(data)
    assert found.strengths[[0, 2], [1, 3]] == pytest.approx(1, abs=0.02)
    assert found.strengths[0, 4] > 0.8
    assert found.strengths[0, 2] < 0.15


def test_only_attributes_that_carry_evidence_can_have_it_counted_twice():
    rng = np.random.default_rng(3)
    classes, idle, dealt = rng.integers(2, size=600), rng.normal(size=600), labels(rng.integers(20, size=600))
    x = rng.normal(classes)
    found = measured(table(labels(classes), idle=idle, idle2=idle, dealt=dealt, dealt2=dealt, x=x, x2=3 * x))
    assert found.strengths[[0, 2], [1, 3]] == pytest.approx(1, abs=0.05)
    assert [pair[:2] for pair in found.counted_twice()] == [(4, 5)]
    assert dependence_sentence(found, False).startswith("“x” and “x2” go together")


@pytest.mark.parametrize(("rows", "label_count"), [(12, 3), (40, 10), (300, 100), (300, 10**6)])
def test_many_labels_and_few_rows_do_not_inflate_it(rows, label_count):
    rng = np.random.default_rng(rows)
    columns = {f"a{i}": labels(rng.integers(label_count, size=rows)) for i in range(5)}
    found = measured(table(labels(np.arange(rows) % 2), x=rng.normal(size=rows), **columns))
    assert np.nanmean(found.strengths) < 0.05
    assert "no sign" in dependence_sentence(found, False)


def test_rows_without_weight_do_not_count():
    rng = np.random.default_rng(3)
    x = rng.normal(size=600)
    y = np.append(x[:300], rng.normal(size=300))
    data = table(labels(np.arange(600) % 2), weights=[0] * 300 + [1] * 300, x=x, y=y)
    assert measured(data).strengths[0, 1] < 0.15


def test_awkward_columns_give_figures_from_0_to_1():
    data = table(list("aabb"), none=[None] * 4, same=[1] * 4, far=[1e300, -1e300, np.inf, 0], c=list("pqrs"))
    for found in (measured(data), measured(random_table(0, weighted=True))):
        assert all(0 <= strength <= 1 for _, _, strength in found.pairs())


def test_large_data_is_cut_down_and_says_so():
    soybean = training_of(sample("soybean"))
    assert len(dependence(soybean, soybean.predictors).indices) == MOST_ATTRIBUTES
    found = measured(random_table(0, rows=MOST_ROWS + 500, classless=0))
    assert (found.rows, found.eligible_rows) == (MOST_ROWS, MOST_ROWS + 500)
