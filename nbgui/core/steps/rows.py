"""Steps that choose or edit rows. They belong to the open file alone, and name rows by their number in it."""

import math
import zlib
from dataclasses import replace
from enum import StrEnum
from typing import ClassVar, Self

import numpy as np

from nbgui.core.arrays import Bools, Ints
from nbgui.core.data.dataset import MISSING_CODE, Attribute, Dataset
from nbgui.core.data.duplicates import repeated_rows
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, number, quoted
from nbgui.core.shuffle import shuffled
from nbgui.core.steps.base import TableStep
from nbgui.core.steps.values import holding, parse_for, relabelled, spelled_out


class RowStep(TableStep, frozen=True):
    replayed: ClassVar[bool] = False


class Relation(StrEnum):
    """The values are saved in projects. What is shown comes from RELATION_WORDS."""

    IS = "is"
    BELOW = "is below"
    AT_MOST = "is at most"
    AT_LEAST = "is at least"
    ABOVE = "is above"
    MISSING = "is missing"


RELATION_WORDS = {
    Relation.IS: "is",
    Relation.BELOW: "is below",
    Relation.AT_MOST: "is at most",
    Relation.AT_LEAST: "is at least",
    Relation.ABOVE: "is above",
    Relation.MISSING: "is missing",
}
COMPARISONS = {
    Relation.BELOW: np.less,
    Relation.AT_MOST: np.less_equal,
    Relation.AT_LEAST: np.greater_equal,
    Relation.ABOVE: np.greater,
}


class FilterRows(RowStep, frozen=True, tag="filter-rows"):
    """Keeps, or drops, the rows that meet a condition. A missing cell meets only Relation.MISSING."""

    keep: bool
    attribute: int
    relation: Relation
    # Any number for Relation.IS, one for a comparison.
    values: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.values and self.relation is not Relation.MISSING:
            raise UserError("Give a value to compare with.")

    def describe(self, table: Dataset) -> str:
        attribute = table.attributes[self.attribute]
        values = ("one of " if len(self.values) > 1 else "") + spelled_out(attribute, self.values)
        condition = f"{attribute.name} {RELATION_WORDS[self.relation]} {values}".rstrip()
        return f"{'Keep' if self.keep else 'Drop'} rows where {condition}"

    def kept(self, table: Dataset) -> Bools:
        passed = self._passed(table.attributes[self.attribute])
        return passed if self.keep else ~passed

    def apply(self, table: Dataset, target: int) -> Dataset:
        table = _keeping(table, self.kept(table))
        attribute = table.attributes[self.attribute]
        if self.attribute != target or self.relation is not Relation.IS or not attribute.kind.has_labels:
            return table
        # A class that was ruled out would otherwise stay in every legend and matrix.
        named = set(self.values)
        labels = [label if (label in named) == self.keep else None for label in attribute.labels]
        return table.with_attributes({target: relabelled(attribute, labels)})

    def _passed(self, attribute: Attribute) -> Bools:
        if self.relation is Relation.MISSING:
            return attribute.missing
        if self.relation is Relation.IS:
            return holding(attribute, self.values)
        if attribute.kind.has_labels:
            raise UserError(f"{quoted(attribute.name)} holds labels, which have no order.")
        passed: Bools = COMPARISONS[self.relation](attribute.values, parse_for(attribute, self.values[0]))
        return passed


class SampleRows(RowStep, frozen=True, tag="sample"):
    """A random share of each class, in the file's order. A class that has rows keeps at least one."""

    percent: float
    seed: int = 1

    def __post_init__(self) -> None:
        if not 0 < self.percent <= 100:
            raise UserError("A sample must be above 0% and at most 100% of the rows.")

    def describe(self, table: Dataset) -> str:
        return f"Sample {number(self.percent)}% of the rows (seed {self.seed})"

    def apply(self, table: Dataset, target: int) -> Dataset:
        classes = table.attributes[target]
        groups = classes.values + 1 if classes.kind.has_labels else np.zeros(table.row_count, dtype=np.int32)
        sizes = np.bincount(groups)
        if len(sizes) > table.row_count * self.percent / 100 + 1:
            groups, sizes = np.zeros_like(groups), np.array([table.row_count])  # Too many to give each a row.
        quotas = np.maximum(np.floor(sizes * self.percent / 100 + 0.5), 1)
        order = shuffled(table.row_count, self.seed)
        order = order.take(groups.take(order).argsort(kind="stable"))
        kept = np.empty(table.row_count, dtype=bool)
        kept[order] = np.arange(table.row_count) < np.repeat(np.cumsum(sizes) - sizes + quotas, sizes)
        return _keeping(table, kept)


class DeleteRows(RowStep, frozen=True, tag="delete-rows"):
    count: int
    # One bit for each row of the file, compressed.
    marks: bytes

    @classmethod
    def of(cls, row_numbers: Ints) -> Self:
        """From entries of Dataset.row_numbers."""
        marks = np.zeros(row_numbers.max(initial=0) + 1, dtype=bool)
        marks[row_numbers] = True
        return cls(int(np.count_nonzero(marks)), zlib.compress(np.packbits(marks).tobytes()))

    def describe(self, table: Dataset) -> str:
        return f"Delete {counted(self.count, 'row')}"

    def apply(self, table: Dataset, target: int) -> Dataset:
        span = int(table.row_numbers.max(initial=0)) + 1
        try:
            packed = zlib.decompressobj().decompress(self.marks, span // 8 + 1)
        except zlib.error:
            raise UserError("Its list of rows is damaged.") from None
        # Padded, as the marks end with the last row that is deleted.
        marks = np.unpackbits(np.frombuffer(packed.ljust(span // 8 + 1, b"\0"), np.uint8))
        deleted = marks.take(table.row_numbers).astype(bool)
        if not deleted.any():
            raise UserError("An earlier step already drops its rows.")
        return _keeping(table, ~deleted)


class EditCell(RowStep, frozen=True, tag="edit-cell"):
    row: int  # An entry of Dataset.row_numbers.
    attribute: int
    text: str | None  # None makes the cell missing.

    def describe(self, table: Dataset) -> str:
        attribute = table.attributes[self.attribute]
        value = "missing" if self.text is None else spelled_out(attribute, [self.text])
        return f"Set {attribute.name} to {value} in row {self.row + 1:,}"

    def apply(self, table: Dataset, target: int) -> Dataset:
        found = table.row_numbers == self.row
        if not found.any():
            raise UserError("An earlier step drops its row.")
        attribute = table.attributes[self.attribute]
        values, labels = attribute.values.copy(), attribute.labels
        if not attribute.kind.has_labels:
            values[found] = math.nan if self.text is None else parse_for(attribute, self.text)
        elif self.text is None:
            values[found] = MISSING_CODE
        else:
            labels = labels if self.text in labels else (*labels, self.text)
            values[found] = labels.index(self.text)
        return table.with_attributes({self.attribute: replace(attribute, values=values, labels=labels)})


class DropDuplicates(RowStep, frozen=True, tag="drop-duplicates"):
    """Keeps the first of equal rows. Left-out attributes count, since they still tell rows apart."""

    def describe(self, table: Dataset) -> str:
        return "Drop duplicate rows"

    def apply(self, table: Dataset, target: int) -> Dataset:
        kept = np.ones(table.row_count, dtype=bool)
        kept[repeated_rows(table)] = False
        return _keeping(table, kept)


def _keeping(table: Dataset, kept: Bools) -> Dataset:
    return table if kept.all() else table.take(np.flatnonzero(kept))
