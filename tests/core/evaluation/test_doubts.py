from dataclasses import replace

import numpy as np
import pytest

from nbgui.core.actions.comparing import run_comparison
from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.trainer import train
from nbgui.core.bayes.usefulness import entropy, usefulness
from nbgui.core.data.summary import ValueCounts
from nbgui.core.reports.text import run_text
from nbgui.core.steps.checks.giveaways import giveaways
from nbgui.core.steps.checks.swallowing import swallowed, swallowed_span
from nbgui.core.steps.columns import LeaveOut, SetWeight
from nbgui.core.steps.learned import Discretize
from tests.setups import setup_of
from tests.tables import sample, table, training_of

ROWS = 400
CLASSES = list("ab" * (ROWS // 2))
BELL = np.random.default_rng(0).normal(10 + 2 * (np.arange(ROWS) % 2), 1).round(2)
NORMAL = ModelOptions("normal")


def warnings(data, *steps, options=NORMAL, run=run_test):
    return run(setup_of(data, *steps, options=options)).sentences(grave=True)


def with_outliers(count):
    return np.append(1e9 + 1e8 * np.arange(count), BELL[count:])


def test_a_giveaway_stands_beside_the_figure_until_it_is_out_of_the_model():
    data = table(CLASSES, refund=[label.upper() for label in CLASSES], x=BELL)
    run = run_test(setup_of(data))
    lines = run_text(run, train(run.outcome.training, run.outcome.options)).splitlines()
    figure = next(at for at, line in enumerate(lines) if line.startswith("Right on"))
    assert lines[figure + 2].startswith("Warning: “refund” gives the class away")
    assert warnings(data, run=run_comparison) == run.sentences(grave=True)
    assert warnings(data, LeaveOut((0,))) == warnings(data, SetWeight((0,), 0)) == []


@pytest.mark.parametrize(
    "values",
    [
        with_outliers(1),
        with_outliers(8),
        with_outliers(120),
        -with_outliers(8),
        [99] * 16 + [1, 4, 2, 5] * 96,
        [99] * 240 + [1, 4, 2, 5] * 40,
        [99] * 4 + [0, 0, 1, 1] * 99,
        np.exp(4 * BELL),
    ],
)
def test_a_swallowed_attribute_is_named(values):
    (warning,) = warnings(table(CLASSES, fine=BELL, income=values))
    assert warning.startswith("“income” has outliers or a long tail")


def test_a_swallowed_giveaway_is_one_only_where_a_model_sees_it():
    data = table(CLASSES, x=with_outliers(2) + 20 * (np.arange(ROWS) % 2))
    assert ["class away" in warning for warning in warnings(data)] == [False]
    assert ["class away" in warning for warning in warnings(data, run=run_comparison)] == [True, False]


def test_only_what_the_run_rounds_is_named():
    data = table(CLASSES, x=with_outliers(8))
    assert len(warnings(data, options=ModelOptions("kernel", round_to_precision=False))) == 1
    assert len(warnings(data, options=ModelOptions("discretize"), run=run_comparison)) == 1
    assert warnings(data, Discretize((0,))) == []
    assert warnings(data, options=replace(NORMAL, round_to_precision=False)) == []
    assert warnings(data, options=NORMAL.overriding(0, "discretize")) == []
    assert warnings(table(CLASSES, [0] * 8 + [1] * 392, x=with_outliers(8))) == []


@pytest.mark.parametrize(
    "name", ["iris", "diabetes", "credit-g", "glass", "ionosphere", "labor", "vote", "weather.numeric"]
)
def test_healthy_samples_raise_no_doubt(name):
    assert warnings(sample(name)) == []


@pytest.mark.parametrize("seed", range(12))
def test_ruling_out_by_a_sample_misses_nothing(seed):
    rng = np.random.default_rng(seed)
    rows, count = int(rng.choice([300, 5000])), int(rng.choice([2, 3, 12]))
    shares = 0.03 ** (np.arange(count) / count * (seed % 3))
    codes = rng.choice(count, rows, p=shares / shares.sum())
    columns = {f"apart {gap}": rng.normal(gap * codes) for gap in (0, 2, 5, 6, 9)}
    columns |= {f"tail {width}": rng.lognormal(0, width, rows).round(2) for width in (1, 2, 2.5, 3, 5)}
    columns["stripes"] = codes + count * rng.integers(0, 4, rows)
    columns["labels"] = [f"{code} {rng.integers(4)}" for code in codes]
    columns["gaps"] = np.where(rng.random(rows) < 0.8, np.nan, columns["tail 5"])
    training = training_of(table([f"c{code}" for code in codes], **columns))
    gains, numeric = usefulness(training), [index for index in training.predictors if index != 11]
    telling = [
        index for index in training.predictors if gains[index] >= 0.97 * entropy(training.class_weights)
    ]
    assert giveaways(training, training.predictors) == telling != []
    lost = [index for index in numeric if swallowed_span(ValueCounts.of(training.table.attributes[index]))]
    assert swallowed(training, numeric) == lost != []
