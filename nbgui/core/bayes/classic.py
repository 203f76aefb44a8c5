"""The classic model, in which each attribute is fitted alone."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.bayes.attribute_term import AttributeTerm
from nbgui.core.bayes.counting import Folds, RowCounter
from nbgui.core.bayes.options import TUNABLE, ModelOptions
from nbgui.core.bayes.registry import WORDS, by_family, family_of
from nbgui.core.bayes.tally import Tally
from nbgui.core.bayes.term import Term
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.caches import Recent
from nbgui.core.work import Progress, stage

if TYPE_CHECKING:
    from nbgui.core.bayes.text.term import WordsTerm

# A tally of a million rows takes 40 MB.
KEPT_TALLIES = 2


class ClassicTerms:
    """The training data's terms, each fitted once however often the sliders move. Any thread may ask."""

    def __init__(self, training: TrainingData) -> None:
        self._training = training
        self._rows: Recent[bool, Folds] = Recent(2)
        self._tallies: Recent[tuple[int, bool], Tally] = Recent(KEPT_TALLIES)
        self._terms: dict[tuple[int, ModelOptions], AttributeTerm] = {}
        self._words: dict[int, WordsTerm] = {}

    def tally(self, index: int, as_weka: bool) -> Tally:
        rows = self._rows.make(as_weka, lambda: Folds.whole(self._training, as_weka))
        attribute = self._training.table.attributes[index]
        return self._tallies.make((index, as_weka), lambda: RowCounter(attribute.ranking, rows).tally())

    def term(self, index: int, options: ModelOptions) -> Term:
        family = family_of(self._training, options, index)
        if family is WORDS:
            return self._words_term(index).smoothed(options.word_smoothing)
        heeded = family.heeded(options)
        key = index, replace(heeded, **TUNABLE)
        if (term := self._terms.get(key)) is None:
            term = family.fit(self._training, heeded, index, self.tally(index, options.weka_rounding))
        elif term.estimator.options != heeded:
            term = term.tuned(heeded)
        self._terms[key] = term
        return term

    def _words_term(self, index: int) -> "WordsTerm":
        from nbgui.core.bayes.text.term import WordsTerm

        if index not in self._words:
            column = self._training.table.attributes[index]
            self._words[index] = WordsTerm.classic(column, Folds.whole(self._training))
        return self._words[index]


def held_out_evidence(
    training: TrainingData, options: ModelOptions, folds: Folds, progress: Progress
) -> Iterator[Floats]:
    """Arrays [fold, class, held-out row] that add up to all the evidence."""
    families = by_family(training, options)
    ends = np.cumsum([0, *map(len, families.values())]) / max(len(training.predictors), 1)
    for at, (family, indices) in enumerate(families.items()):
        yield from family.held_out_evidence(
            training, options, indices, folds, stage(progress, *ends[at : at + 2])
        )
