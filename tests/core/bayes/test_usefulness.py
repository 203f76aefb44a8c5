import numpy as np
import pytest

from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import usefulness
from nbgui.core.data.dataset import Attribute, Dataset, Kind


@pytest.mark.parametrize("weighted", [False, True])
def test_an_attribute_is_as_useful_among_others_as_alone(weighted):
    chance = np.random.default_rng(0)
    classes = chance.integers(-1, 3, 300).astype(np.int32)
    weights = chance.choice([0, 0.5, 2.25], 300) if weighted else None
    columns = [Attribute.numeric("empty", [None] * 300), Attribute.nominal("no labels", [None] * 300)]
    for digits in [-1, 0, 1, 6] * 3:
        values = chance.normal(classes * chance.uniform(0, 3)).round(digits)
        values[chance.random(300) < 0.1] = chance.choice([np.nan, np.inf])
        codes = np.where(np.isfinite(values), values > 1, -1).astype(np.int32)
        columns += [Attribute("n", Kind.NUMERIC, values), Attribute("l", Kind.NOMINAL, codes, ("a", "b"))]

    def gains(some):
        target = Attribute("class", Kind.NOMINAL, classes, ("x", "y", "z"))
        return usefulness(TrainingData(Dataset("t", (target, *some), weights), 0))[1:].tolist()

    together = gains(columns)
    assert together == pytest.approx([gains([column])[0] for column in columns], abs=1e-11)
    assert together[:2] == [0, 0]
    assert max(together) > 0.5
