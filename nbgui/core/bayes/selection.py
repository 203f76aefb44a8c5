"""Keeping the most useful attributes, as each fold's own training rows rank them."""

from collections.abc import Iterator
from hashlib import blake2b
from weakref import WeakKeyDictionary

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import held_out_usefulness, usefulness
from nbgui.core.caches import Recent
from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.work import Progress

# Models that are compared, and the points of a plot against k, all use the same rounds of folds.
_KEPT_ROUNDS = 10
_known: WeakKeyDictionary[Dataset, Recent[tuple[int, bytes], Ints]] = WeakKeyDictionary()


def most_useful(training: TrainingData) -> tuple[int, ...]:
    """The attributes that all its rows would keep, in the table's order."""
    (places,) = _places(training, usefulness(training).take(training.candidates)[None])
    return _indices(training, _kept(training, places))


def kept_in_folds(training: TrainingData, tests: Ints, progress: Progress) -> Bools:
    """[fold, candidate]: whether the rows outside that line of `tests` would keep it."""

    def rank() -> Ints:
        return _places(training, held_out_usefulness(training, tests, progress))

    key = training.target, blake2b(np.append(tests, tests.shape).data).digest()
    return _kept(training, _known.setdefault(training.table, Recent(_KEPT_ROUNDS)).make(key, rank))


def ranking_seconds(training: TrainingData) -> float:
    """Roughly how long it takes to rank the attributes in one further fold."""
    rows, classes = training.table.row_count, len(training.class_labels)

    def seconds(attribute: Attribute) -> float:
        if attribute.as_words:
            return 2e-6 * min(rows, 20_000)
        return 2e-8 * classes * min(rows, classes * len(attribute.ranking.values))

    return sum(seconds(training.table.attributes[index]) for index in training.candidates)


def of_each_fold(training: TrainingData, kept: Bools) -> list[TrainingData]:
    return [training.only(_indices(training, own)) for own in kept]


def by_folds(training: TrainingData, kept: Bools) -> Iterator[tuple[TrainingData, Bools]]:
    """The attributes that the same folds keep, which can be fitted together, and those folds."""
    groups: dict[bytes, list[int]] = {}
    for place in np.flatnonzero(kept.any(axis=0)).tolist():
        groups.setdefault(kept[:, place].tobytes(), []).append(training.candidates[place])
    return ((training.only(indices), np.frombuffer(folds, bool)) for folds, indices in groups.items())


def _places(training: TrainingData, gains: Floats) -> Ints:
    """[fit, candidate], from 0. The earlier column wins a tie, and one that weighs nothing comes last."""
    counts = np.array([training.table.attributes[index].weight > 0 for index in training.candidates])
    order = np.where(counts, -gains, np.inf).argsort(axis=1, kind="stable")
    return order.argsort(axis=1).astype(np.int32)


def _kept(training: TrainingData, places: Ints) -> Bools:
    assert training.keep is not None
    return places < training.keep


def _indices(training: TrainingData, kept: Bools) -> tuple[int, ...]:
    return tuple(np.compress(kept, training.candidates).tolist())
