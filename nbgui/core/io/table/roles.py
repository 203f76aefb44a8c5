"""Which columns are identifiers, and which is the class."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from nbgui.core.arrays import Floats
from nbgui.core.data.dataset import MISSING_CODE, Attribute, Kind
from nbgui.core.data.labels import label_rows, mostly_single
from nbgui.core.io.cells import as_list
from nbgui.core.io.table.plan import is_identifier_name
from nbgui.core.io.target import are_whole, class_name_rank

# What pandas and R call an index that they saved and read again.
_SAVED_INDEX = re.compile(r"Unnamed: 0(\.\d+)*|\.\.\.1")
_MANY_LABELS = 10


def is_identifier(written_name: str, values: Floats, leading: bool) -> bool:
    """Distinct whole numbers under a name such as id, or the index that pandas and R write.

    A `leading` column has no named one before it. Filtering, sorting and joining leave an index in any order.
    """
    if (leading and not written_name) or _SAVED_INDEX.fullmatch(written_name):
        return are_whole(values)
    if len(values) < 3:
        return False
    if is_identifier_name(written_name):
        return are_whole(values) and len(np.unique(values)) >= 0.9 * len(values)
    return not written_name and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def default_target(attributes: Sequence[Attribute]) -> int:
    """A column named like a class, else the last one that a model can use, remarks apart."""
    usable = [index for index, attribute in enumerate(attributes) if attribute.usable]
    rank, index = max(((class_name_rank(attributes[index].name), index) for index in usable), default=(0, -1))
    if rank:
        return index
    fit = (index for index in reversed(usable) if not _is_remarks(attributes[index]))
    return next(fit, usable[-1] if usable else len(attributes) - 1)


def as_labels(attribute: Attribute, kind: Kind) -> Attribute:
    """Whole numbers as labels, in order of size."""
    present = ~attribute.missing
    distinct = np.unique(attribute.values[present])
    codes = np.where(present, distinct.searchsorted(attribute.values), MISSING_CODE).astype(np.int32)
    return Attribute(
        attribute.name, kind, codes, tuple(as_list(pl.Series(distinct).cast(pl.Int64).cast(pl.String)))
    )


def _is_remarks(attribute: Attribute) -> bool:
    """Mostly empty, or with many labels that mostly occur once."""
    if 2 * int(attribute.missing.sum()) > len(attribute.values):
        return True
    return len(attribute.labels) >= _MANY_LABELS and mostly_single(label_rows(attribute))
