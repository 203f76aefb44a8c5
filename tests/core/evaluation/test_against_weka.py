"""Every recorded answer of Weka 3.9.7."""

import gzip
import json
from dataclasses import fields
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from nbgui.core.bayes.options import CutMethod, CutRule, ModelOptions
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.evaluation.evaluate import evaluate
from nbgui.core.evaluation.metrics import ClassMetrics
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.io.read import read_file
from nbgui.core.steps.learned import Discretize, ReplaceMissing
from nbgui.core.steps.prepare import prepare
from nbgui.core.steps.recipe import Recipe

CHECKOUT = Path(__file__).parents[3]
CASES = [
    case
    for path in sorted((CHECKOUT / "tests/golden").glob("*.json.gz"))
    for case in json.loads(gzip.decompress(path.read_bytes()))
    # Weka's filters learn from rows without a class; here such rows take no part.
    if case["scheme"] in tuple(FAMILIES) or "unlabelled" not in case["data"]
]
RULES = {
    "mdl": CutRule(),
    "width5": CutRule(CutMethod.EQUAL_WIDTH, 5),
    "width10": CutRule(CutMethod.EQUAL_WIDTH, 10),
    "frequency4": CutRule(CutMethod.EQUAL_FREQUENCY, 4),
    "frequency10": CutRule(CutMethod.EQUAL_FREQUENCY, 10),
}
OVERALL = [
    "accuracy",
    "kappa",
    "mean_absolute_error",
    "root_mean_squared_error",
    "relative_absolute_error",
    "root_relative_squared_error",
]


@cache
def load(name):
    return read_file(CHECKOUT / name).dataset


def run(case):
    data, given, scheme = load(case["data"]), case["arguments"], case["scheme"]
    recipe = Recipe(given.get("class", len(data.attributes)) - 1)
    others = tuple(i for i in range(len(data.attributes)) if i != recipe.target)
    numeric = scheme if scheme in tuple(FAMILIES) else "normal"
    for name in [] if scheme in tuple(FAMILIES) else scheme.split("+"):
        recipe = recipe.adding(ReplaceMissing(others) if name == "fill" else Discretize(others, RULES[name]))
    method = (
        Method.TEST_FILE if "test" in given else Method.SPLIT if "split" in given else Method.CROSS_VALIDATION
    )
    plan = Plan(method, given.get("seed", 1), given.get("folds", 10), percent=given.get("split", 66))
    options = ModelOptions(numeric, weka_rounding=True)
    test_table = load(given["test"]) if "test" in given else None
    return evaluate(prepare(data, recipe).training, options, plan, test_table=test_table)


def name_of(case):
    return "-".join(
        [Path(case["data"]).stem, case["scheme"], *(f"{k}={v}" for k, v in case["arguments"].items())]
    )


@pytest.mark.parametrize("case", CASES, ids=name_of)
def test_agrees_with_weka(case):
    result, answer = run(case), case["answer"]
    if "rows" in answer:
        assert result.predictions.rows.tolist() == answer["rows"]
    gaps = np.abs(result.predictions.probabilities.T - answer["probabilities"]).max(axis=1)
    if case["scheme"] == "kernel":
        # Weka stops its kernel sum at an error of 1%.
        assert np.quantile(gaps, 0.9) < 0.01
        return
    assert gaps.max() < 1e-8
    metrics = result.metrics
    np.testing.assert_allclose(metrics.confusion, answer["confusion_matrix"], atol=1e-9)
    for name in OVERALL:
        assert getattr(metrics, name) == pytest.approx(answer[name], abs=1e-8), name
    for field in fields(ClassMetrics):
        if field.name.endswith("area") and (result.predictions.actual < 0).any():
            continue  # Weka's curve counts rows without a class; here they take no part.
        expected = np.array([row[field.name] for row in answer["per_class"]], dtype=float)
        # Last-bit noise breaks ties between equal probabilities, which moves the areas a little.
        tolerance = max(0.01, 0.2 / len(gaps)) if field.name.endswith("area") else 1e-9
        np.testing.assert_allclose(
            getattr(metrics.per_class, field.name), expected, atol=tolerance, err_msg=field.name
        )
