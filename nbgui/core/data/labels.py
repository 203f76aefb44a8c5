"""What an attribute's labels are like, and how they read in a sentence."""

import re

import numpy as np

from nbgui.core.arrays import Ints
from nbgui.core.data.dataset import Attribute
from nbgui.core.formatting import number

_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")
_LONGEST_NAME = 20


def label_rows(attribute: Attribute) -> Ints:
    return np.bincount(attribute.values + 1, minlength=len(attribute.labels) + 1)[1:]


def mostly_single(rows: Ints) -> bool:
    """Whether most labels with these numbers of rows occur once, as names and remarks do."""
    return bool(2 * np.count_nonzero(rows == 1) > np.count_nonzero(rows) > 3)


def spoken_labels(attribute: Attribute) -> tuple[str, ...]:
    """Bare numbers would pass for counts, so they get the attribute's name: Churned = 1."""
    if not all(map(_NUMBER.fullmatch, attribute.labels)):
        return attribute.labels
    name = attribute.name
    name = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
    return tuple(f"{name} = {label}" for label in attribute.labels)


def value_text(attribute: Attribute, value: float | str) -> str:
    if isinstance(value, str):
        return value
    return attribute.labels[int(value)] if attribute.kind.has_labels else number(value, 6)
