"""Values that do not belong: stand-ins for missing ones, and outliers that flatten the rest."""

import re

import numpy as np

from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.data.labels import value_text
from nbgui.core.data.summary import ValueCounts, tells_classes
from nbgui.core.formatting import counted, listed
from nbgui.core.steps.checks import swallowing
from nbgui.core.steps.checks.finding import Finding, shortened
from nbgui.core.steps.columns import TreatAsMissing
from nbgui.core.steps.learned import Discretize
from nbgui.core.steps.values import spelled_out

_NINES = re.compile(r"-?9{2,}(\.9+)?|-9")
# Not "none", which is often a real answer.
_WORDS = re.compile(r"|\?+|#?n/a|n\.?a\.?|nan|null|missing|unknown|-?9{3,}|-99", re.IGNORECASE)
_CODE = re.compile(r"(?!(YES|NO|TRUE|LOW|MALE)$)[A-Z]{2,5}")
# More values than these are a tail, and no slips to be listed.
_MOST_OUTLIERS = 20


def value_findings(
    training: TrainingData, index: int, attribute: Attribute, counts: ValueCounts, rounded: bool
) -> list[tuple[int, Finding]]:
    """Each with the number of rows concerned. `rounded` says whether the precision rule applies."""

    def finding(places: list[int], sentence: str) -> tuple[int, Finding]:
        texts = tuple(attribute.value_text(value) or "" for value in counts.values[places])
        rows = int(counts.rows[places].sum())
        values = spelled_out(attribute, texts)
        if not attribute.kind.has_labels:
            values = listed([value_text(attribute, value, 7) for value in counts.values[places]])
        said = f"{shortened(attribute.name)} is {values} in {counted(rows, 'row')}, {sentence}"
        fix = TreatAsMissing((index,), texts)
        return rows, Finding((index, texts), said, "Treat as missing", fix, index, kind=sentence)

    if attribute.kind is Kind.NOMINAL:
        places = _stand_in_labels(attribute, counts)
        return [finding(places, "which reads like a missing value.")] if places else []
    if attribute.kind is not Kind.NUMERIC or len(counts.values) < 3:
        return []
    ends = [end for end in (0, -1) if _is_stand_in(counts, end)]
    ends = [end for end in ends if counts.values[end] != 0 or not _zeros_mark_a_class(attribute, training)]
    if ends:
        apart = "well apart from its other values: that may mean “not known”."
        return [finding([end], apart) for end in ends]
    if not rounded or not _is_crowded(counts) or (span := swallowing.swallowed_span(counts)) is None:
        return []
    if places := _outliers(counts, *span):
        return [finding(places, "so far out that the model would round the rest to about one number.")]
    if not tells_classes(training.class_attribute):
        return []
    sentence = f"{shortened(attribute.name)} {swallowing.OF_ONE}"
    return [(0, Finding(("swallowed", index), sentence, "Cut into bins", Discretize((index,)), index))]


def _is_crowded(counts: ValueCounts) -> bool:
    """Rules most attributes out cheaply: a swallowed one has a quarter of its rows within one precision."""
    halves, most = counts.values / 2, int(counts.rows.max())
    reach = (counts.present - most) // (4 * most) + 1
    return bool((halves[reach:] - halves[:-reach]).min() / 2 <= (halves[-1] - halves[0]) / (len(halves) - 1))


def _stand_in_labels(attribute: Attribute, counts: ValueCounts) -> list[int]:
    labels = [attribute.labels[code].strip() for code in counts.values.astype(int)]
    places = [place for place, label in enumerate(labels) if _WORDS.fullmatch(label)]
    others = [label for label in labels if not _WORDS.fullmatch(label)]
    # Among other codes, such as DE or EMEA, NA is a country or a continent.
    codes = all(len(label) == 2 for label in labels) or (others and all(map(_CODE.fullmatch, others)))
    return [place for place in places if not (codes and len(labels[place]) == 2 and labels[place].isalpha())]


def _is_stand_in(counts: ValueCounts, end: int) -> bool:
    """Whether the lowest (0) or the highest (-1) value is a customary code, and stands apart."""
    value, rows = float(counts.values[end]), int(counts.rows[end])
    nines = _NINES.fullmatch(repr(value).removesuffix(".0"))
    if not nines and not (end == 0 and value in (0, -1)):
        return False
    inward = slice(1, None) if end == 0 else slice(None, -1)
    rest = ValueCounts(counts.values[inward], counts.rows[inward], 0)
    gap = abs(value - float(rest.values[end]))
    steps = np.sort(np.diff(rest.values / 2))  # Halves cannot overflow.
    apart = gap >= 3 * (steps.item(len(steps) // 2) + steps.item((len(steps) - 1) // 2))  # Three usual gaps.
    piled_up = rows >= max(5, 3 * rest.rows[end])
    if nines:
        return apart and (piled_up or gap > float(rest.values[-1]) - float(rest.values[0]))
    if len(rest.values) < 10 or rows < 3 or rest.values[0] < 0:
        return False
    if value == -1:
        return apart or bool(piled_up)
    # Honest zeros have small values next to them, or are most of the column.
    small = rest.rows[rest.values < rest.quantile(0.5) / 10].sum()
    return apart and small <= 0.002 * rest.present and rows <= 0.6 * counts.present


def _zeros_mark_a_class(attribute: Attribute, training: TrainingData) -> bool:
    """Zeros that crowd into one small class are more likely a fact about it than gaps in the record."""
    if not tells_classes(training.class_attribute):
        return False
    rows = np.bincount(training.classes[attribute.values == 0] + 1)
    size = np.count_nonzero(training.classes == rows.argmax() - 1)
    return bool(rows.max() >= max(10, 0.75 * rows.sum()) and size < training.table.row_count / 3)


def _outliers(counts: ValueCounts, low: float, high: float) -> list[int]:
    """The few values far outside the swallowed span, if all is well without them."""
    reach = 3 * (high - low)
    far = (counts.values < low - reach) | (counts.values > high + reach)
    allowed = max(1, min(0.02 * counts.present, 0.1 * (counts.present - counts.rows.max())))
    few = far.sum() <= _MOST_OUTLIERS and counts.rows[far].sum() <= allowed
    rest = ValueCounts(counts.values[~far], counts.rows[~far], counts.missing)
    return np.flatnonzero(far).tolist() if few and not swallowing.swallowed_span(rest) else []
