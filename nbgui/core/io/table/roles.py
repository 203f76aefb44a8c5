"""Numbers that are not measurements: identifiers, and the codes of a class."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from nbgui.core.arrays import Floats
from nbgui.core.data.dataset import MISSING_CODE, Attribute, Kind
from nbgui.core.data.labels import label_rows, mostly_single
from nbgui.core.io.cells import as_list
from nbgui.core.io.table.plan import class_name_rank, is_identifier_name
from nbgui.core.limits import MAX_CLASSES

_HIGHEST_LOOSE_CODE = 10
_MANY_LABELS = 10


def is_identifier(written_name: str, values: Floats) -> bool:
    """Distinct whole numbers under a name such as id, or the unnamed row numbers that pandas and R write."""
    if len(values) < 3 or not (is_identifier_name(written_name) or written_name in ("", "Unnamed: 0")):
        return False
    if not _are_whole(values):
        return False
    if is_identifier_name(written_name):
        return len(np.unique(values)) >= 0.9 * len(values)
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def default_target(attributes: Sequence[Attribute]) -> int:
    """A column named like a class, else the last one that a model can use, remarks apart."""
    usable = [index for index, attribute in enumerate(attributes) if attribute.usable]
    rank, index = max(((class_name_rank(attributes[index].name), index) for index in usable), default=(0, -1))
    if rank:
        return index
    fit = (index for index in reversed(usable) if not _is_remarks(attributes[index]))
    return next(fit, usable[-1] if usable else len(attributes) - 1)


def is_coded(target: Attribute) -> bool:
    """Whether a numeric class is small whole numbers that stand for categories."""
    values = target.values[~target.missing]
    if not len(values) or not _are_whole(values):
        return False
    low, high, distinct = values.min(), values.max(), len(np.unique(values))
    repeats = distinct <= max(2, len(values) / 2)
    if class_name_rank(target.name):
        consecutive = low in (0, 1) and high - low < distinct
        return distinct <= MAX_CLASSES and (consecutive or (repeats and distinct <= 2 * _HIGHEST_LOOSE_CODE))
    if low in (0, 1) and high - low < distinct:
        return distinct <= MAX_CLASSES and distinct < max(3, len(values))
    return repeats and low >= -1 and high <= _HIGHEST_LOOSE_CODE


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


def _are_whole(values: Floats) -> bool:
    return bool(((np.abs(values) < 2**53) & (values == np.floor(values))).all())
