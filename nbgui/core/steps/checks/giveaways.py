"""Attributes that give the class away."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, compress

import numpy as np

from nbgui.core.arrays import Bools, Ints, ratio, sort_order
from nbgui.core.bayes.blocks import blocks
from nbgui.core.bayes.counting import stacked
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import entropy, usefulness
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.data.summary import ValueCounts, tells_classes
from nbgui.core.work import Progress, silent, spread

OF_ONE = "gives the class away almost by itself. Is it really known before the class is?"
OF_SEVERAL = "each give the class away almost by themselves. Are they really known before the class is?"
# Fewer rows than this can match the class by chance.
_ENOUGH_ROWS = 20


def giveaways(training: TrainingData, indices: Sequence[int], progress: Progress = silent) -> list[int]:
    """Those of the attributes that alone tell nearly all about the class."""
    if not tells_classes(training.class_attribute) or np.count_nonzero(training.class_weights) < 2:
        return []
    attributes, rows = training.table.attributes, _sample(training)
    classes, indices = training.classes.take(rows), [i for i in indices if not attributes[i].as_words]

    def suspect(block: list[int]) -> list[int]:
        sorting = _sorts_classes([attributes[index] for index in block], rows, classes)
        return [index for index in compress(block, sorting) if _has_enough_rows(attributes[index])]

    some = blocks(dict.fromkeys(indices, training.table.row_count), lambda index: attributes[index].kind)
    suspects = sorted(chain(*spread(suspect, some, len(rows) * len(indices), lambda _: progress(0))))
    if not suspects:
        return []
    narrow = replace(
        training.table, attributes=(training.class_attribute, *(attributes[i] for i in suspects))
    )
    gains, all_there_is = usefulness(TrainingData(narrow, 0), progress)[1:], entropy(training.class_weights)
    return [index for index, gain in zip(suspects, gains, strict=True) if gain >= 0.97 * all_there_is]


def _sample(training: TrainingData) -> Ints:
    """Rows drawn by their weight, with more from small classes, in no order."""
    count, sizes = training.table.row_count, training.class_weights
    wanted = max(400, count // 100)
    rates = np.maximum(wanted / sizes.sum(), ratio(np.full_like(sizes, 8 + 50 / len(sizes)), sizes, 0.0))
    chances = np.append(rates, 0).take(training.classes)
    if training.table.weights is not None:
        chances *= training.table.weights
    random = np.random.default_rng(0)
    return random.permutation(np.flatnonzero(random.random(count) < chances))


def _sorts_classes(attributes: list[Attribute], rows: Ints, classes: Ints) -> Bools:
    """Whether, in the order of each attribute, neighbouring rows differ in class far less than by chance.

    This rules most attributes out for a small part of what their usefulness costs.
    """
    cells = stacked(attributes).take(rows, axis=1) + 0.0
    order, values = sort_order(np.where(np.isfinite(cells), cells, np.inf))
    ordered = np.tile(classes, len(attributes)).take(order)
    # Labels have no order, so only rows of one label are neighbours.
    neighbours = (values[:, 1:] == values[:, :-1]) | (attributes[0].kind is Kind.NUMERIC)
    changes = np.count_nonzero(neighbours & (ordered[:, 1:] != ordered[:, :-1]), axis=1)
    shares = np.bincount(classes) / len(rows)
    by_chance = np.count_nonzero(neighbours, axis=1) * (1 - shares @ shares)
    sorting: Bools = changes <= by_chance / 3 + np.count_nonzero(shares)
    return sorting


def _has_enough_rows(attribute: Attribute) -> bool:
    value_counts = ValueCounts.of(attribute)
    # Labels with a row or two each match any class.
    return value_counts.present >= max(
        _ENOUGH_ROWS, 4 * len(value_counts.values) * (attribute.kind is Kind.NOMINAL)
    )
