import numpy as np
import pytest

from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.trainer import Trainer
from nbgui.core.insight.densities.fit_check import Flaw
from nbgui.core.insight.densities.gallery import Gallery
from tests.tables import sample, table, training_of


def misfits(dataset, numeric="normal"):
    training = training_of(dataset)
    found = {
        dataset.attributes[index].name: Gallery(Trainer(training))
        .picture(index, ModelOptions(numeric))
        .misfit
        for index in training.predictors
    }
    return {name: misfit for name, misfit in found.items() if misfit}


def test_iris_gets_no_warning():
    assert misfits(sample("iris")) == {}


def test_glass_is_sent_to_discretize():
    found = misfits(sample("glass"))
    assert {"RI", "Mg", "K", "Ba", "Fe"} <= found.keys()
    assert {misfit.better.key for misfit in found.values()} == {"discretize"}
    assert "% of the values are exactly 0" in found["Ba"].finding
    assert misfits(sample("glass"), "discretize") == {}


def test_two_humps_is_sent_to_kernels():
    found = misfits(sample("two-humps"))
    assert {name: (misfit.flaw, misfit.better.key) for name, misfit in found.items()} == {
        "start-hour": (Flaw.HUMPS, "kernel"),
        "distance-km": (Flaw.HUMPS, "kernel"),
    }


@pytest.mark.parametrize("rows", [15, 60, 3_000])
def test_true_bells_get_no_warning_however_they_are_rounded(rows):
    rng = np.random.default_rng(rows)
    columns = {f"x{at}": rng.normal(0, 1, 2 * rows).round(at % 3) for at in range(30)}
    assert misfits(table(["a", "b"] * rows, **columns)) == {}


@pytest.mark.parametrize("unit", [1, 1e300, 1e-300])
@pytest.mark.parametrize(
    ("flaw", "words", "shape"),
    [
        (Flaw.SKEW, "to the right", np.exp),
        (Flaw.SKEW, "to the left", lambda z: -np.exp(z)),
        (Flaw.HUMPS, "humps", lambda z: z + 4 * np.sign(z)),
        (Flaw.SPIKE, "exactly 0", lambda z: np.maximum(z, 0)),
        (Flaw.OUTLIERS, "far-out", lambda z: np.append(z[2:], [-40, 40])),
    ],
)
def test_each_flaw_is_named_in_its_class(flaw, words, shape, unit):
    bell = np.random.default_rng(1).normal(size=400)
    found = misfits(table(["a"] * 400 + ["b"] * 400, x=np.append(bell, shape(bell)) * unit))["x"]
    assert (found.flaw, found.class_index) == (flaw, 1)
    assert words in found.finding
