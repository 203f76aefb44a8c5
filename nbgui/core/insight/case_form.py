"""The form on which a case is filled in: the order of its attributes, their sliders and typical values."""

from collections.abc import Mapping
from dataclasses import dataclass

from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import most_useful_first, usefulness
from nbgui.core.insight.case import Case, SliderRange, slider_range, typical_case
from nbgui.core.work import Progress, spread, stage

# Ranking more attributes than this takes longer than the answer should wait.
RANKED_AT_ONCE = 1_000


@dataclass(frozen=True, eq=False)
class CaseForm:
    training: TrainingData
    order: list[int] | None  # the predictors, the most useful first; None if that is left for later
    ranges: Mapping[int, SliderRange]  # for the numeric ones
    typical: Case


def ranked(training: TrainingData, progress: Progress) -> list[int]:
    return most_useful_first(training, usefulness(training, progress))


def case_form(training: TrainingData, progress: Progress) -> CaseForm:
    training.check()
    order = ranked(training, stage(progress, 0, 0.8)) if len(training.predictors) <= RANKED_AT_ONCE else None
    attributes = training.table.attributes
    numeric = {
        index: attributes[index] for index in training.predictors if not attributes[index].kind.has_labels
    }
    ranges = spread(slider_range, list(numeric.values()), training.table.row_count, stage(progress, 0.8, 0.9))
    return CaseForm(
        training,
        order,
        dict(zip(numeric, ranges, strict=True)),
        typical_case(training, stage(progress, 0.9, 1)),
    )
