"""Tables with too many attributes or too many labels."""

from dataclasses import replace

import numpy as np

from nbgui.core.data.dataset import Attribute, Dataset, Kind


def noise(rows, columns):
    rng = np.random.default_rng(0)
    attributes = [Attribute(f"x{at}", Kind.NUMERIC, rng.normal(size=rows)) for at in range(columns)]
    return Dataset("noise", (*attributes, Attribute.nominal("class", ["a", "b"] * (rows // 2))))


def with_zones(dataset, seed, missing=0.1):
    """With a column before the class that has a few common labels and many rare ones."""
    *others, answer = dataset.attributes
    rng = np.random.default_rng(seed)
    codes = np.minimum(rng.geometric(0.15, dataset.row_count) + answer.values, 29)
    codes = np.where(rng.random(len(codes)) < missing, -1, codes).astype(np.int32)
    zones = Attribute("zone", Kind.NOMINAL, codes, tuple(f"zone {at}" for at in range(30)))
    return replace(dataset, attributes=(*others, zones, answer))
