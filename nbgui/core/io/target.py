"""Finding the class among the columns, and telling whether its numbers are codes."""

import re
from collections.abc import Sequence

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.limits import MAX_CLASSES

_HIGHEST_LOOSE_CODE = 10
_CLASS_NAMES = ["class", "target", "label", "class label"]
_CLASS_NAMES += ["classe", "clase", "klasse", "クラス", "类别", "outcome"]


def find_column(attributes: Sequence[Attribute], given: str) -> int | None:
    """By name, by number, or by a name in another case."""
    names = [attribute.name for attribute in attributes]
    if given in names:
        return names.index(given)
    if given.isdecimal() and 1 <= int(given) <= len(names):
        return int(given) - 1
    alike = [index for index, name in enumerate(names) if name.casefold() == given.casefold()]
    return alike[0] if len(alike) == 1 else None


def class_name_rank(name: str) -> int:
    """How strongly a name says that its column is the class; 0 for not at all."""
    plain = re.sub(r"[\s_.-]+", " ", name.lower()).strip()
    return len(_CLASS_NAMES) - _CLASS_NAMES.index(plain) if plain in _CLASS_NAMES else 0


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
