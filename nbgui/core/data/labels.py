"""What an attribute's labels are like, and how they read in a sentence."""

import math
import re

import numpy as np

from nbgui.core.arrays import Ints
from nbgui.core.clock import clock_hours, clock_text
from nbgui.core.data.dataset import Attribute
from nbgui.core.errors import UserError
from nbgui.core.formatting import number, quoted, short
from nbgui.core.typed_numbers import with_point

_BARE = re.compile(r"[-+<>≤≥= .]*\d[-+–%.,:\d ]*")
# What a blank means in a column that holds one label or nothing.
NOT_TICKED = "not ticked"
_LONGEST_NAME = 20


def label_rows(attribute: Attribute) -> Ints:
    return np.bincount(attribute.values + 1, minlength=len(attribute.labels) + 1)[1:]


def mostly_single(rows: Ints) -> bool:
    """Whether most labels with these numbers of rows occur once, as names and remarks do."""
    return bool(2 * np.count_nonzero(rows == 1) > np.count_nonzero(rows) > 3)


def spoken_labels(attribute: Attribute) -> tuple[str, ...]:
    """The classes as they are shown next to figures, in the order of the labels. They are no keys.

    A label of bare numbers would pass for a count, so it gets the attribute's name: Churned = 1, age > 40.
    """
    name = short(attribute.name, _LONGEST_NAME)
    return tuple(
        f"{name}{' ' if label[0] in '<>≤≥' else ' = '}{label}" if _BARE.fullmatch(label) else label
        for label in attribute.labels
    )


def value_text(attribute: Attribute, value: float | str, digits: int = 6, unit: bool = True) -> str:
    """A label, a clock time, or a rounded number with its unit."""
    if isinstance(value, str):
        return value
    if attribute.kind.has_labels:
        return attribute.labels[int(value)]
    if attribute.clock:
        return clock_text(value, attribute.clock)
    return f"{number(value, digits)} {attribute.unit if unit else ''}".rstrip()


def typed_value(attribute: Attribute, text: str, mark: str = ".") -> float:
    """What was typed for a numeric attribute, as value_text shows it or bare. `mark` is the typist's own."""
    if attribute.clock and ":" in text:
        if math.isnan(hours := clock_hours(text)):
            raise UserError(f"{quoted(text.strip())} is not a time such as 8:30 or 8:30:15.")
        return hours
    return float(with_point(text.strip().removesuffix(attribute.unit).removeprefix(attribute.unit), mark))
