"""A family of estimators: its words, its options, and how it fits many attributes and folds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.arrays import BATCH_SIZE, Floats
from nbgui.core.bayes.attribute_term import AttributeTerm
from nbgui.core.bayes.blocks import BLOCK_SIZE, tally_blocks
from nbgui.core.bayes.coding import Coding
from nbgui.core.bayes.counting import Folds, RowCounter, ranking_of
from nbgui.core.bayes.estimator import Estimator
from nbgui.core.bayes.options import CutRule, ModelOptions
from nbgui.core.bayes.tally import Tally
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.work import Progress, spread

# numpy copies lines that are shorter than its buffer, which takes longer than the arithmetic on them.
BUFFER_SIZE = 256

# Gives the evidence [fold, class, held-out row] of a block of attributes.
Weigh = Callable[[TrainingData, ModelOptions, list[int], Folds, Progress], Floats]


@dataclass(frozen=True, eq=False)
class Family:
    key: str  # in options, projects and commands
    title: str
    summary: str  # Completes "Numbers are described by …".
    estimator: type[Estimator]
    settings: tuple[str, ...] = ()  # The fields of ModelOptions that only some families heed.
    cut: CutRule | None = None  # How it cuts numbers that no step has cut.
    rounds: bool = False  # Whether it rounds numbers to their precision, unless a setting stops that.
    glossary: str = "estimator"  # the key of its meaning

    def heeded(self, options: ModelOptions) -> ModelOptions:
        """Only the options that it heeds, so that a change to the others costs nothing."""
        own = {name: getattr(options, name) for name in ("prior", "weka_rounding", *self.settings)}
        return ModelOptions(self.key, **own)

    def fit(self, training: TrainingData, options: ModelOptions, index: int, tally: Tally) -> AttributeTerm:
        attribute, treatment = training.table.attributes[index], training.treatment(index)
        if self.cut and not treatment.cut:
            treatment = replace(treatment, cut=self.cut)
        coding, tally = Coding.fit(attribute, treatment, tally)
        estimator = self.estimator.blank(options, coding, tally).learn(tally)
        return AttributeTerm(self.title, attribute.weight, coding, estimator, tally.class_weights)

    def held_out_evidence(
        self,
        training: TrainingData,
        options: ModelOptions,
        indices: Sequence[int],
        folds: Folds,
        progress: Progress,
    ) -> Iterator[Floats]:
        """Arrays [fold, class, held-out row] that add up to the evidence of these attributes."""
        blocks, share_done = self._work(training, indices, folds), 0.0

        def weigh(block: tuple[Weigh, list[int]]) -> Floats:
            with np.errstate():  # It puts the buffer's size back.
                np.setbufsize(BUFFER_SIZE)
                return block[0](training, options, block[1], folds, lambda _: progress(share_done))

        size = folds.fit_count * folds.class_count * folds.held_out * len(indices) // max(len(blocks), 1)
        for done, evidence in enumerate(spread(weigh, blocks, size, progress), start=1):
            yield evidence
            share_done = done / len(blocks)

    def _work(
        self, training: TrainingData, indices: Sequence[int], folds: Folds
    ) -> list[tuple[Weigh, list[int]]]:
        """The attributes in blocks, each with the way to weigh it."""
        return [(self._by_tally, block) for block in tally_blocks(training, indices, folds.fit_count)]

    def _by_tally(
        self,
        training: TrainingData,
        options: ModelOptions,
        block: list[int],
        folds: Folds,
        progress: Progress,
    ) -> Floats:
        ranking = ranking_of([training.table.attributes[index] for index in block])
        counter, distinct = RowCounter(ranking, folds), ranking.values.shape[-1] + 1
        # Bins and kernel boxes take up to about a hundred numbers a class, and labels one each.
        per_class = distinct if training.table.attributes[block[0]].labels else min(distinct, 100)
        size = len(block) * max(len(counter.cells.keys), folds.class_count * per_class)

        def weigh(fits: range) -> Floats:
            term = self.fit(training, options, block[0], counter.tally(fits))
            return term.evidence_of_codes(ranking.values, folds.held(counter.codes, fits))

        return in_batches(weigh, folds, (BLOCK_SIZE if block[1:] else BATCH_SIZE) // size, progress)


@dataclass(frozen=True, eq=False)
class WordsFamily(Family):
    """Free text is counted by its words, and has no tally."""

    def _work(
        self, training: TrainingData, indices: Sequence[int], folds: Folds
    ) -> list[tuple[Weigh, list[int]]]:
        return [(_by_words, [index]) for index in indices]


def _by_words(
    training: TrainingData, options: ModelOptions, block: list[int], folds: Folds, progress: Progress
) -> Floats:
    from nbgui.core.bayes.text.folds import held_out_words

    column = training.table.attributes[block[0]]
    return column.weight * held_out_words(column, folds, options.word_smoothing, progress)


def in_batches(weigh: Callable[[range], Floats], folds: Folds, batch: int, progress: Progress) -> Floats:
    found, fits, batch = [], range(folds.fit_count), max(batch, 1)
    for first in fits[::batch]:
        progress(first / len(fits))
        found.append(weigh(fits[first : first + batch]))
    return np.concatenate(found) if found[1:] else found[0]
