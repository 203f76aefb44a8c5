"""Datasets for tests."""

from functools import cache

import numpy as np

from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bundled import sample_path
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.io.read import read_file


@cache
def sample(name):
    return read_file(sample_path(name)).dataset


def training_of(dataset):
    return TrainingData(dataset, len(dataset.attributes) - 1)


def table(classes, weights=None, **columns):
    """Columns of numbers or of labels, with None for missing, and a class named `class` last."""
    attributes = [
        (Attribute.nominal if any(isinstance(cell, str) for cell in cells) else Attribute.numeric)(
            name, cells
        )
        for name, cells in columns.items()
    ]
    weights = None if weights is None else np.array(weights, dtype=float)
    return Dataset("made", (*attributes, Attribute.nominal("class", classes)), weights)


def random_table(seed, rows=120, class_count=3, weighted=False, missing=0.1, classless=0.03):
    """Bell-shaped, skewed, whole-number and nominal columns, with gaps."""
    rng = np.random.default_rng(seed)
    classes = rng.permutation(np.arange(rows) % class_count).astype(np.int32)
    numbers = {
        "bell": rng.normal(classes, 1.0),
        "skewed": rng.lognormal(classes / 2, 1.0).round(2),
        "count": rng.poisson(3 + classes).astype(float),
    }
    attributes = [
        Attribute(name, Kind.NUMERIC, np.where(rng.random(rows) < missing, np.nan, values))
        for name, values in numbers.items()
    ]
    colours = np.where(rng.random(rows) < missing, -1, rng.binomial(3, (classes + 1) / (class_count + 1)))
    attributes.append(
        Attribute("colour", Kind.NOMINAL, colours.astype(np.int32), ("red", "green", "blue", "grey"))
    )
    classes[rng.random(rows) < classless] = -1
    attributes.append(Attribute("class", Kind.NOMINAL, classes, tuple(f"c{i}" for i in range(class_count))))
    weights = rng.choice([0, 0.1, 0.7, 1, 2.5], rows) if weighted else None
    return Dataset("random", tuple(attributes), weights)


# Auto, and Classic with each estimator.
EVERY_MODEL = {"auto": AUTO, **{key: ModelOptions(key) for key in FAMILIES}}
