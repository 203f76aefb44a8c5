"""Which columns are identifiers."""

import math
import re

import numpy as np
import polars as pl

from nbgui.core.arrays import Floats
from nbgui.core.data.dataset import MISSING_CODE, Attribute, Kind
from nbgui.core.io.cells import as_list
from nbgui.core.io.target import are_whole, class_name_rank

IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[\s_.-])?(id|uuid|guid)|(row|index|identifier|row ?number|no\.|nr\.?|#))|.*[a-z]I[dD]"
)
# What pandas and R call an index that they saved and read again.
_SAVED_INDEX = re.compile(r"Unnamed: 0(\.\d+)*|\.\.\.1|__index_level_\d+__")
# The rows that show a running number: in a first column that starts from 0 or 1, and in any other.
_FEWEST_NUMBERED_FIRST, _FEWEST_NUMBERED = 5, 10


def is_identifier(written_name: str, values: Floats, leading: bool) -> bool:
    """Distinct whole numbers under a name such as id, or the index that pandas and R write.

    A `leading` column has no named one before it. Filtering, sorting and joining leave an index in any order.
    """
    is_index = (leading and not written_name) or _SAVED_INDEX.fullmatch(written_name)
    if written_name and not is_index and not IDENTIFIER_NAME.fullmatch(written_name):
        return False
    rows, values = len(values), values[~np.isnan(values)]
    if 2 * len(values) <= rows or not are_whole(values):
        return False
    if is_index or len(values) < 3:
        return bool(is_index)
    if written_name:
        return len(np.unique(values)) >= 0.9 * len(values)
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def is_running_number(column: Attribute, place: int, width: int) -> bool:
    """Whole numbers that count the rows, up or down, although a few rows were deleted or left blank.

    In a sorted file they give the class away. In a few rows, a measurement can run so by chance.
    """
    start = [value for value in column.values[:12].tolist() if not math.isnan(value)]
    if width < 2 or sorted(set(start)) not in (start, start[::-1]) or class_name_rank(column.name):
        return False
    values = column.values[~column.missing]
    is_usual = place == 0 and width > 2 and len(values) > 0 and values[0] in (0, 1)
    fewest = _FEWEST_NUMBERED_FIRST if is_usual else _FEWEST_NUMBERED
    if len(values) < max(fewest, 0.9 * len(column.values)) or not are_whole(values):
        return False
    steps = np.diff(values) * np.sign(values[-1] - values[0])
    return bool((steps > 0).all() and (steps == 1).mean() >= 0.9)


def as_labels(attribute: Attribute, kind: Kind) -> Attribute:
    """Whole numbers as labels, in order of size."""
    present = ~attribute.missing
    distinct = np.unique(attribute.values[present])
    codes = np.where(present, distinct.searchsorted(attribute.values), MISSING_CODE).astype(np.int32)
    labels = pl.Series(distinct).cast(pl.Int64).cast(pl.String)
    return Attribute(attribute.name, kind, codes, tuple(as_list(labels)))
