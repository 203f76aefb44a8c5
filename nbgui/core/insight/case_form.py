"""The form on which a case is filled in: the order of its attributes, their sliders and typical values."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Ints
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import by_usefulness
from nbgui.core.data.dataset import Attribute
from nbgui.core.insight.case import Case, SliderRange, slider_range, typical_case
from nbgui.core.work import Progress, spread, stage

# Ranking more attributes than this takes longer than the answer should wait.
RANKED_AT_ONCE = 1_000
_TEXTS_COMPARED = 2_000
# A word in a smaller share of the texts than this is hardly characteristic.
_RARE = 0.01


@dataclass(frozen=True, eq=False)
class CaseForm:
    training: TrainingData
    order: list[int] | None  # the predictors, the most useful first; None if that is left for later
    ranges: Mapping[int, SliderRange]  # for the numeric ones
    typical: Case


def case_form(training: TrainingData, progress: Progress) -> CaseForm:
    training.check()
    order = (
        by_usefulness(training, stage(progress, 0, 0.8))
        if len(training.predictors) <= RANKED_AT_ONCE
        else None
    )
    attributes = training.table.attributes
    numeric = {
        index: attributes[index] for index in training.predictors if not attributes[index].kind.has_labels
    }
    ranges = spread(slider_range, list(numeric.values()), training.table.row_count, stage(progress, 0.8, 0.9))
    return CaseForm(
        training,
        order,
        dict(zip(numeric, ranges, strict=True)),
        {**typical_case(training, stage(progress, 0.9, 1)), **_example_texts(training)},
    )


def _example_texts(training: TrainingData) -> Case:
    """Real texts of middle length. They are of the second commonest class, as the first needs no evidence."""
    examples = {}
    for index in training.worded:
        column = training.table.attributes[index]
        if not len(rows := np.flatnonzero(column.values >= 0)):
            continue
        wanted = np.argsort(-training.class_weights, kind="stable")[:2][-1]
        own = rows[training.class_attribute.values[rows] == wanted]
        samples = (
            column.values[of[:: 1 + len(of) // _TEXTS_COMPARED]] for of in (own if len(own) else rows, rows)
        )
        examples[index] = _most_characteristic(column, *samples)
    return examples


def _most_characteristic(column: Attribute, own: Ints, everyones: Ints) -> str:
    """Of the middle third of `own` by length, one whose words are most those of its kind."""
    corpus, third = column.corpus(), len(own) // 3
    middle = own[np.argsort(corpus.lengths[own], kind="stable")[third : len(own) - third]]
    bag = corpus.bag(False)
    ours, usual = (bag.holders(codes) / len(codes) + _RARE for codes in (own, everyones))
    merits = bag.counts[middle].sign() @ np.log(ours / usual) / np.maximum(corpus.lengths[middle], 1)
    best: list[str] = [
        column.labels[code] for code in middle[np.argsort(-merits, kind="stable")[: 1 + len(middle) // 4]]
    ]
    # Words make a better first example than numbers and marks.
    return min(best, key=lambda text: sum(not (c.isalpha() or c.isspace()) for c in text[:1_000]))
