"""Finding the class among the columns, and telling whether its numbers are codes."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.data.labels import NOT_TICKED, label_rows, mostly_single
from nbgui.core.formatting import quoted
from nbgui.core.limits import MAX_CLASSES
from nbgui.core.notice import Notice

_HIGHEST_LOOSE_CODE = 10
_CLASS_NAMES = ["class", "target", "label", "class label"]
_CLASS_NAMES += ["classe", "clase", "klasse", "クラス", "类别", "outcome"]
# The last word of a name that tells of a result or a kind, and of one that describes a person or a time.
_OUTCOME = re.compile(
    r"y|class|target|label|outcome|result|response|decision|diagnosis|disease|species|variety|sentiment"
    r"|surviv(ed|al)|died|death|churn(ed)?|attrition|exited|default(ed)?|fraud|spam|approved|accepted"
    r"|admit(ted)?|passed|success|failure|purchased|converted|clicked|subscribed|cancell?ed"
)
# A quick first look, which spares a wide table taking all its names apart.
_MAY_TELL = re.compile(rf"(?:{_OUTCOME.pattern}|{'|'.join(_CLASS_NAMES)})[^a-z\d]*$")
_BACKGROUND = re.compile(r"sex|gender|age|country|region|city|year|month|day|weekday")
# The points that a column gets for its place, counted from the first and from the last that could be a class.
_FROM_FIRST, _FROM_LAST = (2.0, 1.0, 0.25), (2.5, 1.0, 0.25)
_FEW_CLASSES, _MANY_LABELS = 5, 10
# A column is judged by about so many of its rows, and no more columns than this for their names.
_ROWS_JUDGED, _MOST_NAMED = 2_000, 20


def find_column(attributes: Sequence[Attribute], given: str) -> int | None:
    """By name, by number, by a name in another case, or by a question's code such as Q3."""
    names = [attribute.name for attribute in attributes]
    if given in names:
        return names.index(given)
    if given.isdecimal() and 1 <= int(given) <= len(names):
        return int(given) - 1
    alike = [index for index, name in enumerate(names) if name.casefold() == given.casefold()]
    alike = alike or [index for index, name in enumerate(names) if name.startswith(f"{given}: ")]
    return alike[0] if len(alike) == 1 else None


def class_name_rank(name: str) -> int:
    """How strongly a name says that its column is the class; 0 for not at all."""
    plain = re.sub(r"[\s_.-]+", " ", name.lower()).strip()
    return len(_CLASS_NAMES) - _CLASS_NAMES.index(plain) if plain in _CLASS_NAMES else 0


def guess_class(attributes: Sequence[Attribute]) -> int:
    """For a table that does not say which column is its class."""
    return next(iter(likely_classes(attributes)), _last_usable(attributes))


def arff_class(attributes: Sequence[Attribute]) -> int:
    """The last usable attribute, as in Weka, unless that is a number and another is named class."""
    last = _last_usable(attributes)
    named = [i for i, a in enumerate(attributes) if a.kind is Kind.NOMINAL and a.name.lower() == "class"]
    return named[-1] if named and attributes[last].kind is not Kind.NOMINAL else last


def guess_notice(target: Attribute) -> Notice:
    return Notice(f"The class was guessed to be {quoted(target.name)}.", "You can name another.", "--class")


def likely_classes(attributes: Sequence[Attribute]) -> list[int]:
    """The columns that their place, name or type speaks for, the likeliest first. Later ones win a tie."""
    usable = _usable(attributes)
    could_be = cache(lambda index: _could_be_class(attributes[index]))

    def first(indices: Iterable[int], most: int) -> list[int]:
        return list(islice(filter(could_be, indices), most))

    likely = (index for index in reversed(usable) if _MAY_TELL.search(attributes[index].name.lower()))
    named = (index for index in likely if _name_points(attributes[index].name) > 0)
    points = dict.fromkeys(first(named, _MOST_NAMED), 0.0)
    for indices, earned in ((usable, _FROM_FIRST), (usable[::-1], _FROM_LAST)):
        for index, own in zip(first(indices, len(earned)), earned, strict=False):
            points[index] = max(points.get(index, 0.0), own)
    # In a table of measurements, the only column of words may say what they were taken of.
    worded = first((index for index in usable if attributes[index].kind is Kind.NOMINAL), 2)
    if len(worded) == 1:
        points[worded[0]] = max(points.get(worded[0], 0.0), 1.5)
    for index in points:
        points[index] += _name_points(attributes[index].name) + _value_points(attributes, index)
    return sorted(points, key=lambda index: (-points[index], -index))


def _usable(attributes: Sequence[Attribute]) -> list[int]:
    return [
        index for index, attribute in enumerate(attributes) if attribute.usable and not attribute.as_words
    ]


def _last_usable(attributes: Sequence[Attribute]) -> int:
    return max(_usable(attributes), default=len(attributes) - 1)


def _could_be_class(attribute: Attribute) -> bool:
    """Not constant. Unless it is called the class, neither mostly empty nor a column of remarks."""
    some = _some_rows(attribute)
    if not class_name_rank(attribute.name):
        if 2 * int(some.missing.sum()) > len(some.values) or len(attribute.labels) > MAX_CLASSES:
            return False
        if len(attribute.labels) >= _MANY_LABELS and mostly_single(label_rows(attribute)):
            return False
    return varies(some) or varies(attribute)


def varies(attribute: Attribute) -> bool:
    values = attribute.values[~attribute.missing]
    return bool((values != values[:1]).any())


def _some_rows(attribute: Attribute) -> Attribute:
    rows = len(attribute.values)
    return (
        attribute if rows <= _ROWS_JUDGED else attribute.take(np.arange(_ROWS_JUDGED) * rows // _ROWS_JUDGED)
    )


def _name_points(name: str) -> float:
    if rank := class_name_rank(name):
        return 4 + rank / 100
    words = re.findall(r"[a-z]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    if words and _OUTCOME.fullmatch(words[-1]):
        return 3.0 if len(words) == 1 and words != ["y"] else 1.75
    return -2.0 if len(words) == 1 and _BACKGROUND.fullmatch(words[0]) else 0.0


def _value_points(attributes: Sequence[Attribute], index: int) -> float:
    """Few categories are best, and measurements and tick boxes worst. One of a row of like ones loses."""
    if not (own := _categories(attributes[index])):
        return -1.25
    if NOT_TICKED in own:
        return -1.5
    points = 1.0 if len(own) <= 2 else 0.6 if len(own) <= _FEW_CLASSES else 0.0
    for beside in (attributes[max(index - 2, 0) : index], attributes[index + 1 : index + 3]):
        if len(beside) == 2 and all(3 * len(own & its) > 2 * len(own | its) for its in map(_values, beside)):
            return points - 0.75
    return points


def _categories(attribute: Attribute) -> set[object]:
    """Its labels or codes. None for measurements."""
    return _values(attribute) if attribute.kind is Kind.NOMINAL or is_coded(_some_rows(attribute)) else set()


def _values(attribute: Attribute) -> set[object]:
    if attribute.kind is Kind.NOMINAL:
        return set(attribute.labels)
    some = _some_rows(attribute)
    return set(some.values[~some.missing].tolist())


def is_coded(target: Attribute) -> bool:
    """Whether a numeric class is small whole numbers that stand for categories."""
    if target.kind is not Kind.NUMERIC:
        return False
    values = target.values[~target.missing]
    if not len(values) or not are_whole(values):
        return False
    low, high, distinct = values.min(), values.max(), len(np.unique(values))
    repeats = distinct <= max(2, len(values) / 2)
    consecutive = low in (0, 1) and high - low < distinct
    if class_name_rank(target.name):
        return distinct <= MAX_CLASSES and (consecutive or (repeats and distinct <= 2 * _HIGHEST_LOOSE_CODE))
    if consecutive:
        return distinct <= MAX_CLASSES and distinct < max(3, len(values))
    return repeats and low >= -1 and high <= _HIGHEST_LOOSE_CODE


def are_whole(values: Floats) -> bool:
    return bool(((np.abs(values) < 2**53) & (values == np.floor(values))).all())
