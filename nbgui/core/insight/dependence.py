"""How strongly attributes depend on each other within the classes, where Naive Bayes assumes they do not.

The measure is the mutual information of two attributes given the class, less what shuffling one of them
within each class gives. It is put on the scale of a correlation (after Linfoot, 1957), and stretched so
that an attribute which the other gives away scores 1. Numbers are first cut at each class's quantiles.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from nbgui.core.arrays import Floats, Ints, sampled
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import entropy, usefulness
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.labels import label_rows
from nbgui.core.formatting import listed, quoted
from nbgui.core.work import Progress, silent

MOST_ATTRIBUTES = 20
MOST_ROWS = 10_000
# From this strength on, two attributes count as the same evidence twice.
STRONG = 0.5
# An attribute carries evidence if it removes this share of the doubt about the class, beyond what luck does.
_LEAST_EVIDENCE = 0.005
_MOST_BINS = 8
_ROWS_A_CELL = 4


@dataclass(frozen=True, eq=False)
class Dependence:
    training: TrainingData
    ranked: tuple[int, ...]  # all that were offered, the most useful first
    indices: tuple[int, ...]  # those that were measured
    strengths: Floats  # [attribute, attribute], from 0 to 1, in the order of indices; NaN on the diagonal
    rows: int  # how many were looked at
    eligible_rows: int  # of how many
    idle: frozenset[int]  # those that carry no evidence, and so can have none counted twice

    def pairs(self) -> list[tuple[int, int, float]]:
        """(attribute index, attribute index, strength) for every pair, the strongest first."""
        found = [
            (self.indices[a], self.indices[b], float(self.strengths[a, b]))
            for a, b in combinations(range(len(self.indices)), 2)
        ]
        return sorted(found, key=lambda pair: -pair[2])

    def counted_twice(self) -> list[tuple[int, int, float]]:
        return [pair for pair in self.pairs() if pair[2] >= STRONG and self.idle.isdisjoint(pair[:2])]


def text_left_out(training: TrainingData) -> str:
    """Why, or nothing if there is no free text."""
    if not (names := [quoted(training.table.attributes[index].name) for index in training.worded]):
        return ""
    return (
        f"{listed(names, 3)} {'is' if len(names) == 1 else 'are'} left out here: free text is many words "
        "at once, and has no one value to put on an axis."
    )


def dependence(training: TrainingData, ordered: Sequence[int], progress: Progress = silent) -> Dependence:
    """Among the first MOST_ATTRIBUTES of `ordered`, so put the most useful first. Not free text."""
    ordered = [index for index in ordered if not training.table.attributes[index].as_words]
    indices = tuple(ordered[:MOST_ATTRIBUTES])
    eligible = np.flatnonzero(training.learned_rows)
    rows = sampled(eligible, MOST_ROWS)
    rows = rows[np.argsort(training.classes[rows], kind="stable")]
    classes = training.classes[rows].astype(np.int64)
    weights = np.ones(len(rows)) if training.table.weights is None else training.table.weights[rows]
    codes = []
    for index in indices:
        progress(0.0)
        codes.append(_codes(training.table.attributes[index], rows, classes))
    strengths = np.full((len(indices), len(indices)), np.nan)
    pairs = list(combinations(range(len(indices)), 2))
    for done, (a, b) in enumerate(pairs):
        progress(done / len(pairs))
        both = (codes[a] >= 0) & (codes[b] >= 0)
        strengths[a, b] = strengths[b, a] = _strength(
            codes[a][both], codes[b][both], classes[both], weights[both]
        )
    return Dependence(
        training, tuple(ordered), indices, strengths, len(rows), len(eligible), _idle(training, indices)
    )


def _idle(training: TrainingData, indices: Sequence[int]) -> frozenset[int]:
    gains, least = usefulness(training.narrowed(indices)), _LEAST_EVIDENCE * entropy(training.class_weights)
    rows, classes = max(int(training.learned_rows.sum()), 1), np.count_nonzero(training.class_weights)

    def luck(attribute: Attribute) -> float:
        """What labels that are dealt at random gain. Numbers have paid for their cuts already."""
        labels = np.count_nonzero(label_rows(attribute)) if attribute.labels else 1
        return float((labels - 1) * (classes - 1) / (2 * math.log(2) * rows))

    attributes = training.table.attributes
    return frozenset(i for i, gain in zip(indices, gains, strict=False) if gain - luck(attributes[i]) < least)


def _codes(attribute: Attribute, rows: Ints, classes: Ints) -> Ints:
    """Each row's label or bin as a small number, or -1. The rows come class by class."""
    values = attribute.values[rows]
    codes = np.full(len(rows), -1)
    known = np.flatnonzero(values >= 0 if attribute.kind.has_labels else np.isfinite(values))
    for own in np.split(known, np.flatnonzero(np.diff(classes[known])) + 1):
        _, places, counts = np.unique(values[own], return_inverse=True, return_counts=True)
        bins = min(max(2, int(math.sqrt(len(own) / _ROWS_A_CELL))), _MOST_BINS)
        if not attribute.kind.has_labels and len(counts) > bins:
            places = ((counts.cumsum() - counts / 2) * bins / len(own)).astype(int)[places]
        codes[own] = places
    return codes


def _strength(first: Ints, second: Ints, classes: Ints, weights: Floats) -> float:
    count = len(classes)
    if count < 2:
        return 0.0
    shares = weights / weights.max()
    shares /= shares.sum()
    first = first + classes * (first.max() + 1)
    width = second.max() + 1
    of_class, of_first = _entropy(classes, shares), _entropy(first, shares)

    def information(second: Ints) -> float:
        of_second = _entropy(classes * width + second, shares)
        return of_first + of_second - of_class - _entropy(first * width + second, shares)

    shuffled = [information(second[order]) for order in _shuffles(classes)]
    chance = float(np.mean(shuffled))
    # The second term is what one coincidence of two rare values gives, which few shuffles would show.
    doubt = max(2 * float(np.std(shuffled)), (1 + math.log(count)) / count)
    most = min(of_first, _entropy(classes * width + second, shares)) - of_class
    if most - chance <= doubt:
        return 0.0
    share = min(max((information(second) - chance - doubt) / (most - chance), 0.0), 1.0)
    return math.sqrt(math.expm1(-2 * share * most) / math.expm1(-2 * most)) + 0.0


def _shuffles(classes: Ints) -> Ints:
    """[shuffle, row]. Within a class the rows are in random order, so turning them round shuffles them."""
    sizes = np.bincount(classes)
    starts = (sizes.cumsum() - sizes)[classes]
    count = min(max(20_000 // len(classes), 4), 24)
    turns = (np.random.default_rng(0).random((count, len(sizes))) * sizes).astype(int)
    shuffles: Ints = starts + (np.arange(len(classes)) + turns[:, classes]) % sizes[classes]
    return shuffles


def _entropy(keys: Ints, shares: Floats) -> float:
    if keys.max() > 16 * len(keys):
        keys = np.unique(keys, return_inverse=True)[1]
    totals = np.bincount(keys, shares)
    totals = totals[totals > 0]
    return float(-totals @ np.log(totals))
