"""Keeping the most useful attributes and grouping rare labels, against doing either by hand in each fold."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from nbgui.core.bayes.decision import LIKELIEST
from nbgui.core.bayes.description import RARE
from nbgui.core.bayes.options import AUTO, CutMethod, CutRule, ModelOptions
from nbgui.core.bayes.trainer import predict_held_out, train
from nbgui.core.bayes.usefulness import held_out_usefulness, usefulness
from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.evaluation.doubts import doubts
from nbgui.core.evaluation.evaluate import evaluate
from nbgui.core.evaluation.hand_picking import hand_picked
from nbgui.core.evaluation.keep_curve import KeepCurve
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.splits import held_out_rows
from nbgui.core.steps.columns import LeaveOut, SetWeight
from nbgui.core.steps.learned import Discretize, GroupRare, KeepMostUseful, ReplaceMissing
from nbgui.core.steps.prepare import fit_coding, prepare
from nbgui.core.steps.recipe import Recipe
from nbgui.core.work import silent
from tests.choosing import noise, with_zones
from tests.tables import random_table, table

CLASSIC = ModelOptions()


def prepared(dataset, *steps):
    return prepare(dataset, Recipe.of(len(dataset.attributes) - 1, steps))


def folds_of(training, plan):
    tests = held_out_rows(training.classes, plan, 0, training.table.weights)
    every = np.arange(training.table.row_count)
    return tests, [(np.delete(every, line[line >= 0]), line[line >= 0]) for line in tests]


@pytest.mark.parametrize("seed", range(4))
def test_usefulness_in_folds_is_that_of_each_folds_training_rows(seed):
    dataset = with_zones(random_table(seed, 90, weighted=seed % 2), seed)
    texts = Attribute.words(
        "text", [f"about w{c} and w{row % 7}" for row, c in enumerate(dataset.attributes[-1].values)]
    )
    training = prepared(
        replace(dataset, attributes=(texts, *dataset.attributes)), GroupRare((5,), 1 + seed)
    ).training
    tests, folds = folds_of(training, Plan(folds=3))
    expected = [usefulness(training.take(learned))[:-1] for learned, _ in folds]
    np.testing.assert_allclose(held_out_usefulness(training, tests, silent), expected, atol=1e-10)


@pytest.mark.parametrize("plan", [Plan(folds=4), Plan(leave_one_out=True), Plan(Method.SPLIT)])
def test_each_fold_keeps_the_labels_with_the_most_information(plan):
    rng = np.random.default_rng(0)
    classes = rng.choice(["a", "b"], 30).tolist()
    columns = {f"x{at}": rng.choice(list("pqrs"), 30).tolist() for at in range(8)}
    dataset = table(classes, **columns)

    def entropy(cells):
        return -sum(n / len(cells) * math.log2(n / len(cells)) for n in Counter(cells).values())

    def gain(name, rows):
        own, answers = [columns[name][row] for row in rows], [classes[row] for row in rows]
        return round(entropy(own) + entropy(answers) - entropy(list(zip(own, answers, strict=True))), 10)

    training = prepared(dataset, KeepMostUseful(count=3)).training
    expected, choices = [], set()
    for learned, tested in folds_of(training, plan)[1]:
        worst = sorted(range(8), key=lambda at: -gain(f"x{at}", learned))[3:]
        choices.add(frozenset(worst))
        model = train(prepared(dataset.take(learned), LeaveOut(tuple(worst))).training, CLASSIC)
        expected.append(model.predict(dataset.take(tested)))
    assert len(choices) > 1 or plan.method is Method.SPLIT
    np.testing.assert_allclose(
        evaluate(training, CLASSIC, plan).predictions.probabilities, np.hstack(expected)
    )


def test_rare_labels_are_counted_as_one_by_each_folds_own_rows():
    dataset = with_zones(random_table(0, 80, missing=0, classless=0), 0, missing=0)
    dataset = replace(dataset, attributes=dataset.attributes[-2:])
    zones, classes = (attribute.values for attribute in dataset.attributes)
    training = prepared(dataset, GroupRare((0,), 4)).training
    tests, folds = folds_of(training, Plan(folds=4))
    expected = []
    for learned, tested in folds:
        common = {zone for zone, count in Counter(zones[learned]).items() if count >= 4}
        seen = Counter((zones[row] if zones[row] in common else None, classes[row]) for row in learned)
        sizes = Counter(classes[learned])
        for row in tested:
            zone = zones[row] if zones[row] in common else None
            scores = [(sizes[c] + 1) * (seen[zone, c] + 1) / (sizes[c] + len(common) + 1) for c in range(3)]
            expected.append(np.divide(scores, sum(scores)))
    np.testing.assert_allclose(predict_held_out(training, CLASSIC, tests, silent)[0].T, expected)


@pytest.mark.parametrize("seed", range(8))
def test_a_folds_model_is_that_of_its_training_rows_whatever_the_tested_rows_hold(seed):
    """So neither their classes nor their values can reach the choice of attributes or the group."""
    dataset = with_zones(random_table(seed, 100, weighted=seed % 3 == 0), seed)
    steps = [GroupRare((3, 4), 2 + seed), KeepMostUseful(count=2 + seed % 3)]
    steps += [ReplaceMissing((0, 4)), Discretize((1,))] * (seed > 3)
    options = [CLASSIC, AUTO, ModelOptions("kernel"), AUTO.overriding(0, "normal")][seed % 4].in_force()
    training = prepared(dataset, *steps).training
    tests, folds = folds_of(training, Plan(folds=3))
    learned, tested = folds[0]
    alone = train(prepared(dataset.take(learned), *steps).training, options).predict(
        training.table.take(tested)
    )
    found = predict_held_out(training, options, tests, silent)[0][:, : len(tested)]
    np.testing.assert_allclose(found, alone, rtol=1e-4, atol=1e-9)


def test_picking_from_noise_by_hand_is_said_to_flatter_and_the_step_does_not():
    dataset = noise(100, 2000)
    worst = np.argsort(-usefulness(prepared(dataset).training)[:-1], kind="stable")[15:]
    picked = prepared(dataset, LeaveOut(tuple(worst.tolist())))
    assert evaluate(picked.training, CLASSIC, Plan()).metrics.accuracy > 0.75
    assert "flatters" in doubts(picked.training, [CLASSIC])[0].fact
    assert not doubts(picked.training, [CLASSIC], own_rows=False)

    mended = prepare(dataset, hand_picked(picked.training).mended(picked.recipe))
    assert mended.recipe.steps == (KeepMostUseful(count=15),)
    muted = prepared(dataset, SetWeight(tuple(worst.tolist()), 0))
    assert hand_picked(muted.training).mended(muted.recipe) == mended.recipe
    assert mended.training.predictors == picked.training.predictors
    assert not doubts(mended.training, [CLASSIC])
    assert 0.35 < evaluate(mended.training, CLASSIC, Plan()).metrics.accuracy < 0.65
    saved, notices = mended.for_saving()
    assert len(saved.attributes) == 16
    assert "flatters" in notices[0].fact


def test_blind_choices_constants_and_giveaways_are_no_hand_picking():
    dataset, rng = noise(100, 200), np.random.default_rng(1)
    blind = [LeaveOut(tuple(rng.permutation(200)[: rng.integers(2, 199)].tolist())) for _ in range(40)]
    assert sum(hand_picked(prepared(dataset, step).training) is not None for step in blind) <= 1
    *useful, answer = random_table(0).attributes
    dull = [Attribute.numeric(f"constant {at}", [1] * 120) for at in range(20)]
    dataset = Dataset("", (replace(answer, name="copy"), *dull, *useful, answer))
    assert hand_picked(prepared(dataset, LeaveOut(tuple(range(21)))).training) is None


def test_the_curve_shows_what_each_number_would_give():
    dataset, plan = random_table(3), Plan(folds=3, seed=5)
    curve = KeepCurve.of(prepared(dataset).training, CLASSIC, plan, LIKELIEST)
    while curve.to_try:
        curve = curve.with_point(curve.to_try[0])
    assert list(curve.scores) == [1, 2, 3, 4]
    for count, found in curve.scores.items():
        training = prepared(dataset, KeepMostUseful(count=count)).training
        assert found.accuracy == evaluate(training, CLASSIC, plan).metrics.accuracy


def test_a_grouped_attribute_is_ranked_by_what_the_group_leaves_of_it():
    dataset = with_zones(random_table(0, classless=0), 0)
    grouped = prepared(dataset, GroupRare((4,), 8))
    gains = [usefulness(each.training)[4] for each in (prepared(dataset), grouped, prepared(grouped.shown))]
    assert gains[0] > gains[1] == pytest.approx(gains[2])


def test_what_weighs_nothing_takes_no_place():
    (best,) = prepared(random_table(0), KeepMostUseful(count=1)).training.predictors
    assert prepared(random_table(0), SetWeight((best,), 0), KeepMostUseful(count=1)).training.predictors != (
        best,
    )


@pytest.mark.parametrize("options", [CLASSIC, AUTO])
def test_a_grouped_term_describes_its_group(options):
    ready = prepared(table(list("aabbabab"), zone=list("ppppqqrs")), GroupRare((0,), 2))
    zone, term = ready.training.table.attributes[0], ready.trainer.model(options).term(0)
    assert term.shape().names(zone) == ready.shown.attributes[0].labels == ("p", "q", RARE)
    np.testing.assert_array_equal(term.shape().counted, [[2, 1, 1], [2, 1, 1]])
    assert [term.taken_as(zone, code) for code in (1, 2, 4)] == ["", *["among the rare labels"] * 2]


@pytest.mark.parametrize("method", list(CutMethod))
def test_attributes_that_are_prepared_together_come_out_as_they_do_alone(method):
    parts = [with_zones(random_table(seed, weighted=True), seed) for seed in range(3)]
    dataset = replace(
        parts[0],
        attributes=tuple(a for part in parts for a in part.attributes[:-1]) + parts[0].attributes[-1:],
    )
    every = tuple(range(15))
    ready = prepared(
        dataset, Discretize(every, CutRule(method, 4, (1.0, 2.0))), GroupRare(every, 5), ReplaceMissing(every)
    )
    for index in every:
        alone = fit_coding(ready.training, index, ready.training.treatments[index]).coded(
            dataset.attributes[index]
        )
        assert ready.shown.attributes[index].labels == alone.labels
        np.testing.assert_array_equal(ready.shown.attributes[index].values, alone.values)
