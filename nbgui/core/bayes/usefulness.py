"""How much each attribute alone says about the class."""

from collections import defaultdict
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from nbgui.core.arrays import Floats, Ints, ratio
from nbgui.core.bayes.blocks import BLOCK_SIZE, tally_blocks
from nbgui.core.bayes.coding import Coding
from nbgui.core.bayes.counting import Folds, RowCounter
from nbgui.core.bayes.cuts import find_cuts
from nbgui.core.bayes.family import in_batches
from nbgui.core.bayes.options import CutRule, ModelOptions, Treatment
from nbgui.core.bayes.prior import log_priors
from nbgui.core.bayes.scoring import decide
from nbgui.core.bayes.tally import Tally
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.data.ranking import Ranking
from nbgui.core.work import Progress, silent, spread, stage

# Free text is judged by cross-validation, on a sample.
_FOLDS, _MOST_TEXTS, _MOST_SCORES = 10, 20_000, 4_000_000
_MOST_SHUFFLES, _SHUFFLED_CELLS = 20, 2_000_000
# By class, by the fewest rows of a common label, and by attribute. A step leaves most columns alone, and so
# most of this work stands.
_known: WeakKeyDictionary[Attribute, defaultdict[int, WeakKeyDictionary[Attribute, float]]] = (
    WeakKeyDictionary()
)


def usefulness(training: TrainingData, progress: Progress = silent) -> Floats:
    """Each attribute's information gain in bits, as Weka ranks them. NaN for the class and unread text.

    Rare labels that a step groups count as one, as many labels gain much by luck alone.
    """
    attributes, folds = training.table.attributes, Folds.whole(training)
    of_class = _known.setdefault(training.class_attribute, defaultdict(WeakKeyDictionary))
    of_class[0][training.class_attribute] = np.nan
    known = [of_class[training.treatment(index).least_rows] for index in range(len(attributes))]
    new = [
        i for i, a in enumerate(attributes) if a.kind in (Kind.NUMERIC, Kind.NOMINAL) and a not in known[i]
    ]

    def learn(block: list[int]) -> None:
        gains = _information_gains(training, block, folds)[0].tolist()
        known[block[0]].update(zip((attributes[index] for index in block), gains, strict=True))

    list(spread(learn, tally_blocks(training, new, 1), training.table.row_count, progress))
    for column, own in zip(attributes, known, strict=True):
        if column.as_words and column not in own:
            own[column] = _gain_of_words(training, column, progress)
    return np.array([own.get(column, np.nan) for column, own in zip(attributes, known, strict=True)])


def held_out_usefulness(training: TrainingData, tests: Ints, progress: Progress) -> Floats:
    """[fold, candidate]: the same, of the rows outside each line of `tests`."""
    attributes, folds = training.table.attributes, Folds.holding_out(training, tests, False)
    texts = [index for index in training.candidates if attributes[index].as_words]
    blocks = tally_blocks(training, [i for i in training.candidates if i not in texts], len(tests))
    gains, done = np.zeros((len(tests), len(attributes))), 0

    def learn(block: list[int]) -> Floats:
        return _information_gains(training, block, folds, lambda _: progress(done / len(training.candidates)))

    for block, found in zip(blocks, spread(learn, blocks, training.table.row_count), strict=True):
        gains[:, block], done = found, done + len(block)
    for fold, tested in enumerate(tests if texts else ()):
        part = training.narrowed(texts).take(
            np.delete(np.arange(training.table.row_count), tested[tested >= 0])
        )
        share = (done + len(texts) * fold / len(tests)) / len(training.candidates)
        gains[fold, texts] = usefulness(part, stage(progress, share, share))[:-1]
    return gains.take(training.candidates, axis=1)


def beyond_luck(training: TrainingData, progress: Progress = silent) -> Floats:
    """The usefulness, less what the same labels gain when the classes are shuffled.

    Many labels gain much by luck alone. Numbers and texts have had to prove themselves already.
    """
    gains, attributes = usefulness(training, stage(progress, 0, 0.5)), training.table.attributes
    labelled = [index for index in training.candidates if attributes[index].kind is Kind.NOMINAL]
    labelled = [index for index in labelled if gains[index] > 0 and not attributes[index].as_words]
    if not labelled:
        return gains
    part, random = training.narrowed(labelled), np.random.default_rng(0)
    rows = np.flatnonzero(training.classes >= 0)
    # The more rows there are, the less luck varies.
    shuffles = min(max(_SHUFFLED_CELLS // (len(rows) * len(labelled)), 1), _MOST_SHUFFLES)
    for done in range(shuffles):
        classes = part.class_attribute.values.copy()
        classes[rows] = random.permutation(classes[rows])
        table = part.table.with_attributes({part.target: replace(part.class_attribute, values=classes)})
        own = stage(progress, 0.5 + done / shuffles / 2, 0.5 + (done + 1) / shuffles / 2)
        gains[labelled] -= usefulness(replace(part, table=table), own)[:-1] / shuffles
    return np.where(gains < 1e-9, 0.0, gains)


def most_useful_first(training: TrainingData, gains: Floats) -> list[int]:
    return sorted(training.predictors, key=lambda index: -gains[index])


def by_usefulness(training: TrainingData, progress: Progress = silent) -> list[int]:
    """The predictors, the most useful first."""
    return most_useful_first(training, usefulness(training, progress))


def entropy(weights: Floats) -> float:
    """In bits."""
    return float(_entropies(weights[None])[0])


def _entropies(weights: Floats) -> Floats:
    lines, places = weights.nonzero()
    shares = weights[lines, places] / weights.sum(axis=1).take(lines)
    return np.bincount(lines, -shares * np.log2(np.where(shares > 0, shares, 1)), len(weights)).astype(float)


def _gain_of_words(training: TrainingData, column: Attribute, progress: Progress) -> float:
    """That of the class which the words point to, in rows that their model has not seen."""
    from nbgui.core.bayes.text.folds import held_out_words

    rows = np.flatnonzero(training.learned_rows)
    if not len(rows):
        return 0.0
    most = min(_MOST_TEXTS, _MOST_SCORES // len(training.class_labels))
    rows = np.random.default_rng(0).permutation(rows)[:most]
    part = TrainingData(replace(training.table, attributes=(column, training.class_attribute)), 1).take(rows)
    count = min(len(rows), _FOLDS)
    tests = np.append(np.arange(len(rows)), np.full(-len(rows) % count, -1)).reshape(count, -1)
    logs = held_out_words(part.table.attributes[0], Folds.holding_out(part, tests, False), 1.0, progress)
    scores = np.hstack(list(logs))[:, : len(rows)] + log_priors(part.class_weights, ModelOptions())[:, None]
    answers = replace(part.class_attribute, values=decide(scores))
    part = replace(part, table=part.table.with_attributes({0: answers}))
    return float(_information_gains(part, [0], Folds.whole(part))[0, 0])


def _ranks(block: list[Attribute]) -> Ranking:
    """Only the order of the values matters, so the columns need not be sorted again."""
    sizes = np.array([[len(attribute.ranking.values)] for attribute in block])
    codes = np.array([attribute.ranking.codes for attribute in block])
    codes[codes == sizes.astype(codes.dtype)] = sizes.max()
    return Ranking(np.arange(sizes.max(), dtype=float), codes)


def _information_gains(
    training: TrainingData, indices: list[int], folds: Folds, progress: Progress = silent
) -> Floats:
    """[fold, attribute], for a block."""
    block = [training.table.attributes[index] for index in indices]
    grouping = Treatment(least_rows=training.treatment(indices[0]).least_rows)
    counter = RowCounter(_ranks(block) if block[1:] else block[0].ranking, folds)
    size = len(block) * max(len(counter.cells.keys), folds.class_count * len(block[0].labels))

    def gains(fits: range) -> Floats:
        return _gains_of_tally(block[0], grouping, counter.tally(fits)).reshape(len(fits), -1)

    return in_batches(gains, folds, BLOCK_SIZE // size, progress)


def _gains_of_tally(attribute: Attribute, grouping: Treatment, tally: Tally) -> Floats:
    if attribute.kind is Kind.NUMERIC:
        # Weka's ranking charges a cut for the choice among distinct values, not among rows.
        counts = tally.bin_counts(find_cuts(CutRule(), replace(tally, rows=np.minimum(tally.rows, 1))))
    else:
        counts = Coding.fit(attribute, grouping, tally)[0].count(tally)
    # A missing value says nothing: it is shared out over the labels in their overall proportions.
    shares = ratio(counts.sum(axis=1), counts.sum(axis=(1, 2))[:, None], otherwise=0.0)
    counts = counts + tally.missing_weights[:, :, None] * shares[:, None]
    apart = _entropies(counts.sum(axis=1)) + _entropies(counts.sum(axis=2))
    # The last digits depend on the block, and must not decide between equal attributes.
    gains = (apart - _entropies(counts.reshape(tally.fit_count, -1))).round(12)
    return np.where(gains > 1e-12, gains, 0.0)
