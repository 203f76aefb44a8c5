"""How much each attribute alone says about the class."""

import math
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from nbgui.core.arrays import Floats, ratio
from nbgui.core.bayes.counting import Folds, RowCounter
from nbgui.core.bayes.cuts import find_cuts
from nbgui.core.bayes.options import CutRule
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.work import Progress, silent, spread

# By class and then by attribute. A step leaves most columns alone, and so most of this work stands.
_known: WeakKeyDictionary[Attribute, WeakKeyDictionary[Attribute, float]] = WeakKeyDictionary()


def usefulness(training: TrainingData, progress: Progress = silent) -> Floats:
    """Every attribute's information gain in bits, as Weka ranks them. NaN for the class, text and dates."""
    folds = Folds.whole(training)
    known = _known.setdefault(training.class_attribute, WeakKeyDictionary())

    def gain(attribute: Attribute) -> float:
        if attribute is training.class_attribute or attribute.kind not in (Kind.NUMERIC, Kind.NOMINAL):
            return math.nan
        if attribute not in known:
            known[attribute] = _information_gain(attribute, folds)
        return known[attribute]

    return np.array(list(spread(gain, training.table.attributes, training.table.row_count, progress)))


def most_useful_first(training: TrainingData, gains: Floats) -> list[int]:
    return sorted(training.predictors, key=lambda index: -gains[index])


def entropy(weights: Floats) -> float:
    """In bits."""
    shares = ratio(weights, weights.sum(), otherwise=0.0)
    shares = shares[shares > 0]
    return float(-shares @ np.log2(shares)) + 0.0


def _information_gain(attribute: Attribute, folds: Folds) -> float:
    tally = RowCounter(attribute.ranking, folds).tally()
    if attribute.kind is Kind.NUMERIC:
        # Weka's ranking charges a cut for the choice among distinct values, not among rows.
        cuts = find_cuts(CutRule(), replace(tally, rows=np.minimum(tally.rows, 1)))
        counts = tally.bin_counts(cuts)[0]
    else:
        counts = tally.label_counts(len(attribute.labels))[0]
    # A missing value says nothing: it is shared out over the labels in their overall proportions.
    counts = counts + np.outer(
        tally.missing_weights[0], ratio(counts.sum(axis=0), counts.sum(), otherwise=0.0)
    )
    gain = entropy(counts.sum(axis=0)) + entropy(counts.sum(axis=1)) - entropy(counts.ravel())
    return gain if gain > 1e-12 else 0.0
