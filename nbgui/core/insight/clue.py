"""Whether a model makes anything of an attribute, which its usefulness in the data does not say."""

from enum import Enum, auto

import numpy as np

from nbgui.core.arrays import sampled
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.scoring import posterior
from nbgui.core.bayes.usefulness import entropy

_MOST_ROWS = 2_000
# With two even classes, this share of their entropy is a band that strays 6 points from 50%.
_FAINT = 0.01
# A model misses a clue when it sees less than this share of it.
_MISSED = 0.1


class Telling(Enum):
    CLEAR = auto()
    FAINT = auto()  # There is little to see.
    MISSED = auto()  # There is something in the data, and the model does not see it.


def how_telling(model: Model, index: int, gain: float) -> Telling:
    """`gain` is the attribute's usefulness. The model's is how much its chances vary from row to row."""
    training = model.training
    if gain < (least := _FAINT * entropy(training.class_weights)):
        return Telling.FAINT
    if training.table.attributes[index].as_words:  # Their usefulness is that of a model already.
        return Telling.CLEAR
    rows = sampled(np.flatnonzero(training.learned_rows), _MOST_ROWS)
    chances = posterior(model.alone(index).scores_of_rows(rows))
    weights = None if training.table.weights is None else training.table.weights[rows]
    doubts = -(chances * np.log2(np.where(chances > 0, chances, 1))).sum(axis=0)
    seen = entropy(np.average(chances, axis=1, weights=weights)) - np.average(doubts, weights=weights)
    if seen < _MISSED * gain:
        return Telling.MISSED
    return Telling.CLEAR if seen >= least else Telling.FAINT
