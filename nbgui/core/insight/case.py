"""A case to predict: a row of a table, or one that is made up."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from nbgui.core.bayes.term import Value
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.data.labels import label_rows
from nbgui.core.round_numbers import round_step
from nbgui.core.work import Progress, silent, spread

# Numbers, label codes and free text by attribute index. An attribute that is not in it is unknown.
Case = Mapping[int, Value]

# A tail is left off a slider or a plot when it is this many times as long as the rest is wide.
LONG_TAIL = 3
TAIL_SHARE = 0.01
_SLIDER_STEPS = 400
_LARGEST = 4e307  # The distance between two such numbers is still finite.


@dataclass(frozen=True)
class SliderRange:
    """The round values from first × step to last × step."""

    first: int
    last: int
    step: float

    def value(self, place: int) -> float:
        """At a place from 0 to `places`."""
        return float(f"{(self.first + place) * self.step:.15g}")

    def place(self, value: float) -> int:
        return round(min(max(value / self.step - self.first, 0), self.places))

    @property
    def places(self) -> int:
        return self.last - self.first


def case_of_row(table: Dataset, row: int, indices: Iterable[int]) -> Case:
    case: dict[int, Value] = {}
    for index in indices:
        attribute = table.attributes[index]
        value = float(attribute.values[row])
        if value >= 0 if attribute.kind.has_labels else math.isfinite(value):
            case[index] = attribute.labels[int(value)] if attribute.as_words else value
    return case


def with_value(case: Case, index: int, value: Value | None) -> Case:
    """None makes the value unknown."""
    others = {other: known for other, known in case.items() if other != index}
    return others if value is None else {**others, index: value}


def carried_over(case: Case, old: Dataset, new: TrainingData) -> Case:
    """Those of a case's values that mean the same in other training data."""
    kept = {}
    for index in filter(case.__contains__, new.predictors):
        was, now = old.attributes[index], new.table.attributes[index]
        # Taking a new column out moves another into its place.
        is_another = was.name != now.name and len(old.attributes) != len(new.table.attributes)
        if is_another or (was.kind, was.as_words) != (now.kind, now.as_words):
            continue
        if now.as_words or not now.kind.has_labels:
            kept[index] = case[index]
        elif (label := was.labels[int(case[index])]) in now.labels:
            kept[index] = float(now.labels.index(label))
    return kept


def typical_case(training: TrainingData, progress: Progress = silent) -> Case:
    attributes = [training.table.attributes[index] for index in training.predictors]
    values = spread(typical_value, attributes, training.table.row_count, progress)
    return {
        index: value for index, value in zip(training.predictors, values, strict=True) if value is not None
    }


def typical_value(attribute: Attribute) -> float | None:
    """The commonest label or the median. None when there are no values, and for free text."""
    if attribute.as_words:
        return None
    if not attribute.kind.has_labels:
        return next(iter(_quantiles(attribute, [0.5])), None)
    counts = label_rows(attribute)
    return float(counts.argmax()) if counts.any() else None


def usual_span(attribute: Attribute) -> tuple[float, float]:
    """From the lowest number to the highest, less a tail that would squeeze the rest into a corner."""
    ends = _quantiles(attribute, [0, TAIL_SHARE, 1 - TAIL_SHARE, 1]) or [0.5] * 4
    lowest, low, high, highest = (min(max(end, -_LARGEST), _LARGEST) for end in ends)
    if lowest == highest:
        half = abs(lowest) / 10 or 0.5
        return lowest - half, highest + half
    width = high - low or math.inf
    return (
        low if (low - lowest) / LONG_TAIL > width else lowest,
        high if (highest - high) / LONG_TAIL > width else highest,
    )


def slider_range(attribute: Attribute) -> SliderRange:
    """Round steps over the usual span; whole ones for whole numbers."""
    low, high = usual_span(attribute)
    step = round_step(low, high, _SLIDER_STEPS)
    if step < 1 and not (attribute.ranking.values[:1000] % 1).any():
        step = 1.0
    first = math.floor(low / step + 1e-9)
    return SliderRange(first, max(first + 1, math.ceil(high / step - 1e-9)), step)


def _quantiles(attribute: Attribute, shares: list[float]) -> list[float]:
    """Values that the column holds; none if it holds none."""
    ranking = attribute.ranking
    if len(ranking.values) == 0:
        return []
    reached = np.bincount(ranking.codes)[: len(ranking.values)].cumsum()
    return list(ranking.values[reached.searchsorted(np.multiply(shares, reached[-1]))].tolist())
