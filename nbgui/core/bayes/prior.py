"""The classes' chances before anything is known about a row. Classes run along the last axis."""

import numpy as np

from nbgui.core.arrays import Floats, ratio
from nbgui.core.bayes.options import ModelOptions, Prior


def prior_counts(class_weights: Floats, options: ModelOptions) -> Floats:
    """What the priors are in proportion to. A class without rows is never the answer, except in Weka."""
    counts = {
        Prior.SMOOTHED: class_weights + 1,
        Prior.OBSERVED: class_weights,
        Prior.UNIFORM: np.ones_like(class_weights),
    }[options.prior]
    return counts if options.weka_rounding else counts * (class_weights > 0)


def priors(class_weights: Floats, options: ModelOptions) -> Floats:
    counts = prior_counts(class_weights, options)
    return ratio(counts, counts.sum(axis=-1, keepdims=True), otherwise=1 / counts.shape[-1])


def log_priors(class_weights: Floats, options: ModelOptions) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(priors(class_weights, options))
