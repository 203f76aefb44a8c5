import numpy as np
import pytest

from nbgui.core.data.dataset import Attribute
from nbgui.core.io.target import guess_class

ROWS = 120


def column(name, holds, random):
    """`holds` is a number of labels, a range of codes, a list of labels, a constant, or None to measure."""
    if holds is None:
        return Attribute.numeric(name, random.normal(size=ROWS))
    if isinstance(holds, float):
        return Attribute.numeric(name, [holds] * ROWS)
    if isinstance(holds, range):
        return Attribute.numeric(name, random.permutation(np.resize(holds, ROWS)))
    labels = [f"{name} {at}" for at in range(holds)] if isinstance(holds, int) else holds
    return Attribute.nominal(name, random.permutation(np.resize(labels, ROWS)).tolist())


BIT, SCALE, YES_NO = range(2), range(16), ["yes", "no"]
LAYOUTS = {
    "the last, as a rule": ("c", {"a": 2, "b": None, "c": 3}),
    "two values, last": ("pay", {"gender": 2, "age": None, "job": 9, "pay": 2}),
    "two values, first": ("a", {"a": 2, "b": 6, "c": 4, "d": 2, "e": 6, "f": 7}),
    "words before a row of scales": ("a", {"a": 26, "b": SCALE, "c": SCALE, "d": SCALE, "e": SCALE}),
    "scales that lack some marks": ("a", {"a": 26, "b": SCALE, "c": range(2, 16), "d": SCALE, "e": SCALE}),
    "before a row of like questions": ("a", {"a": 2, "q1": YES_NO, "q2": YES_NO, "q3": YES_NO}),
    "codes before measurements": ("a", {"a": range(1, 4), "b": None, "c": None, "d": None}),
    "a result beats a class of travel": (
        "survived",
        {"survived": BIT, "b": None, "class": 3, "c": 7, "d": 2},
    ),
    "a result in the middle": ("Churn", {"a": 4, "b": None, "c": 5, "Churn": 2, "d": 3, "e": 2, "f": 4}),
    "a class in the middle": ("class", {"a": 2, "b": None, "class": 3, "c": None, "d": 2}),
    "not who it is": ("c", {"Gender": 2, "a": None, "b": 2, "c": 7}),
    "not a constant": ("c", {"site": 1, "age": None, "a": BIT, "b": BIT, "c": BIT, "label": 2.0}),
    "not remarks": ("b", {"a": None, "b": 4, "remarks": 100}),
    "the last measurement if there is no more": ("c", {"a": None, "b": None, "c": None}),
    "a measurement that is called the target": ("target", {"a": 2, "b": None, "target": None}),
    "anything where nothing varies": ("b", {"a": 1, "b": 1}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_guess(layout):
    wanted, columns = LAYOUTS[layout]
    random = np.random.default_rng(0)
    attributes = [column(name, holds, random) for name, holds in columns.items()]
    assert attributes[guess_class(attributes)].name == wanted


def test_a_class_too_rare_for_a_sample_is_no_constant():
    rare = Attribute.numeric("b", np.arange(50_000) == 7)
    assert guess_class([Attribute.numeric("a", np.arange(50_000) / 3), rare]) == 1
