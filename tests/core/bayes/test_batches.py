"""Attributes and folds that are fitted together give what each gives when it is fitted alone."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from nbgui.core.arrays import all_others
from nbgui.core.bayes import blocks, family
from nbgui.core.bayes.counting import Folds
from nbgui.core.bayes.estimators import moments, normal
from nbgui.core.bayes.lattice import Lattice
from nbgui.core.bayes.options import CutMethod, CutRule, ModelOptions, Treatment
from nbgui.core.bayes.registry import FAMILIES, by_family
from nbgui.core.bayes.trainer import train
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.updating import quick_to_update
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.data.summary import ValueCounts
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.splits import held_out_rows
from nbgui.core.steps.checks.swallowing import swallowed, swallowed_span
from nbgui.core.work import silent

PLANS = [Plan(folds=4), Plan(method=Method.SPLIT), Plan(leave_one_out=True)]
TREATMENTS = [
    Treatment(fill_mean=True),
    Treatment(cut=CutRule(), fill_mode=True),
    *(Treatment(cut=CutRule(method, 3, (0.5,))) for method in CutMethod),
]


def awkward_training(seed, rows=23):
    rng = np.random.default_rng(seed)
    classes = rng.choice([-1, 0, 1, 3], rows, p=[0.05, 0.45, 0.4, 0.1]).astype(np.int32)
    bell, first = rng.normal(2 * classes), np.arange(rows) == 0
    numbers = [
        bell,
        bell.round(1),
        bell.round(),  # with both 0 and -0
        bell * 1e300,
        bell * 1e-300,
        bell.round(1) + 1.7e9,
        rng.integers(-3, 9, rows) / 10,
        rng.choice([-1.0, 1.0], rows),
        np.where(first, 0, rng.choice([-3.0, -1.0, 1.0, 3.0], rows)),
        np.where(first, 1e12, bell),
        np.where(first, -np.inf, bell),
        np.where(first, 2.5, np.nan),
        np.where(classes == 1, np.nan, bell),
        np.full(rows, 7.3),
        np.full(rows, np.nan),
    ]
    gaps = rng.random((len(numbers) + 4, rows)) < rng.choice([0, 0.15])
    attributes = [
        Attribute(f"n{at}", Kind.NUMERIC, np.where(gaps[at], np.nan, values))
        for at, values in enumerate(numbers)
    ]
    for gap, labels in zip(gaps[-4:], ["abc", "abc", "abc", "abcdefg"], strict=True):
        codes = np.where(gap, -1, (classes + rng.integers(1, 3, rows)) % len(labels)).astype(np.int32)
        attributes.append(Attribute(f"l{len(attributes)}", Kind.NOMINAL, codes, tuple(labels)))
    attributes = [replace(each, weight=rng.choice([1, 1, 1, 1, 0, 2.5])) for each in attributes]
    weights = rng.choice([0, 0.1, 0.7, 1, 2.5], rows) if seed % 2 else None
    treatments = dict.fromkeys(range(3), TREATMENTS[seed // 3 % len(TREATMENTS)]) if seed % 3 == 0 else {}
    table = Dataset(
        "awkward", (*attributes, Attribute("class", Kind.NOMINAL, classes, tuple("wxyz"))), weights
    )
    return TrainingData(table, len(attributes), treatments)


def options_of(key, seed):
    return ModelOptions(key, weka_rounding=seed % 4 == 2 or seed % 7 == 3, round_to_precision=seed % 5 != 4)


def assert_as_alone(training, options, plan):
    tests = held_out_rows(
        training.classes, plan, 0, None if options.weka_rounding else training.table.weights
    )
    folds = Folds.holding_out(training, tests, options.weka_rounding)
    for each, indices in by_family(training, options).items():
        together = sum(each.held_out_evidence(training, options, indices, folds, silent))
        for found, padded in zip(together, tests, strict=True):
            rows = padded[padded >= 0]
            model = train(training.take(np.setdiff1d(np.arange(training.table.row_count), rows)), options)
            alone = sum(
                model.term(at).evidence_of_rows([training.table.attributes[at].take(rows)]) for at in indices
            )
            # Weka's plain difference of two chances near 1 has few digits left.
            tolerance = 1e-4 if options.weka_rounding else 1e-9
            np.testing.assert_allclose(found[:, : len(rows)], alone, rtol=1e-9, atol=tolerance)


@pytest.mark.parametrize("seed", range(18))
@pytest.mark.parametrize("key", FAMILIES)
def test_tallies_of_a_block(key, seed, monkeypatch):
    monkeypatch.setattr(normal, "TALLIED_FROM_REPEATS", 0)
    if seed % 4 == 1:
        monkeypatch.setattr(blocks, "BLOCK_SIZE", 1000)
        monkeypatch.setattr(family, "BLOCK_SIZE", 500)
    assert_as_alone(
        awkward_training(seed), options_of(key, seed), PLANS[2 if seed % 8 == 5 else seed // 2 % 2]
    )


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("plan", PLANS, ids=["folds", "split", "one out"])
def test_bells_straight_from_the_rows(plan, seed, monkeypatch):
    monkeypatch.setattr(normal, "TALLIED_FROM_REPEATS", 1000)
    monkeypatch.setattr(normal, "LEAST_CELLS", 0)
    monkeypatch.setattr(moments, "BATCH_SIZE", 20 if seed % 4 == 1 else 10_000)
    monkeypatch.setattr(normal, "SHARED_FROM_FOLDS", 2)
    monkeypatch.setattr(normal, "BATCH_SIZE", 40 if seed % 3 else 10_000)
    assert_as_alone(awkward_training(seed), options_of("normal", seed), plan)


@pytest.mark.parametrize("key", FAMILIES)
def test_a_longer_table_takes_every_way_at_once(key):
    assert_as_alone(awkward_training(1, rows=1500), ModelOptions(key), Plan(folds=3))


@pytest.mark.parametrize("seed", range(9))
@pytest.mark.parametrize("key", FAMILIES)
def test_a_model_in_blocks_learns_as_the_plain_one(key, seed):
    training = awkward_training(seed)
    plain = train(training, options_of(key, seed))
    alone, together = plain.forget(), quick_to_update(plain).forget()
    assert len(together.terms) < len(alone.terms)
    for rows in np.split(np.arange(training.table.row_count), [1, 3, 10]):
        alone, together = alone.update(rows), together.update(rows)
        np.testing.assert_allclose(together.predict(training.table), alone.predict(training.table), atol=1e-9)


@pytest.mark.parametrize("rows", [23, 300, 2000])
def test_the_quick_looks_for_swallowed_attributes_miss_none(rows):
    rng = np.random.default_rng(rows)
    numbers = rng.lognormal(0, rng.uniform(0.2, 4, (60, 1)), (60, rows))
    numbers[::2] = numbers[::2].round()
    numbers[::3][rng.random((20, rows)) < rng.random((20, 1))] = np.nan
    *awkward, target = awkward_training(0, rows).table.attributes
    attributes = [*awkward[:15], *(Attribute.numeric("skewed", values) for values in numbers)]
    labelled = np.flatnonzero(target.values >= 0)
    expected = [at for at, each in enumerate(attributes) if swallowed_span(ValueCounts.of(each, labelled))]
    training = TrainingData(Dataset("skewed", (*attributes, target)), len(attributes))
    assert 0 < len(expected) < len(attributes)
    assert swallowed(training, training.predictors) == expected


@pytest.mark.parametrize("seed", range(12))
def test_the_precision_without_each_value_is_the_running_sum_to_the_last_bit(seed):
    rng = np.random.default_rng(seed)
    values = np.unique(rng.normal(seed % 3, 1, 40 * seed + 3).round(2 + seed % 4)).tolist()
    expected = []
    for at in range(len(values)):
        total = 0.0
        for low, high in pairwise(values[:at] + values[at + 1 :]):
            total += high - low
        expected.append(total / (len(values) - 2))
    assert Lattice.without_each(np.array(values), False).precision.tolist() == expected
    rest = np.concatenate([np.delete(values, at) for at in range(len(values))])
    assert Lattice.through(rest, np.full(len(values), len(values) - 1), False).precision.tolist() == expected


@pytest.mark.parametrize("count", range(1, 12))
def test_the_sum_of_the_others_keeps_no_trace_of_a_huge_part(count):
    for at in range(count):
        parts = np.where(np.arange(count) == at, 1e30, 0.25)
        assert all_others(parts)[at] == 0.25 * (count - 1)
