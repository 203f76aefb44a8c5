"""What a table shows: columns of values, and how they read, sort, copy and export."""

import csv
import io
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nbgui.core.arrays import Floats, Ints
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.data.labels import value_text
from nbgui.core.formatting import number
from nbgui.core.io.formulas import spreadsheet_safe
from nbgui.core.work import Progress, silent


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers or texts, one for each source row. NaN and None are missing.

    Sorting, copying and exporting use the values; `format` changes only how they read on screen.
    For many rows of text, use Column.of with an Attribute, whose codes sort and export at array speed.
    """

    title: str
    values: NDArray[Any] | Sequence[Any]
    # From a value that is not missing to its text.
    format: Callable[[Any], str] | None = None
    tip: str = ""
    # From a source row to the colour of a dot before its text: a class's index, a theme name or None.
    chip: Callable[[int], str | int | None] | None = None
    # Whether it is right-aligned. By default, numbers are.
    right: bool | None = None
    # In pixels. By default, what the title and the first rows need.
    width: int | None = None
    # Spare width goes to the columns that stretch, or to all when none does.
    stretch: bool = False
    # Such columns hide, one by one, where the table would otherwise scroll sideways.
    dispensable: bool = False
    attribute: Attribute | None = None

    @classmethod
    def of(cls, attribute: Attribute, *, is_class: bool = False, **settings: Any) -> Self:
        """An attribute's cells. A class's labels get their colours."""
        codes = attribute.values
        if is_class and attribute.kind.has_labels:
            settings["chip"] = lambda row: int(codes[row]) if codes[row] >= 0 else None
        if attribute.kind is Kind.NUMERIC:
            settings.setdefault("format", partial(value_text, attribute, digits=7))
        return cls(settings.pop("title", attribute.name), codes, attribute=attribute, **settings)

    @property
    def numeric(self) -> bool:
        if self.attribute:
            return self.attribute.kind is Kind.NUMERIC
        if isinstance(self.values, np.ndarray) and self.values.dtype.kind in "biuf":
            return True
        return not isinstance(next((value for value in self.values if value is not None), ""), str)

    def text(self, row: int) -> str | None:
        """The cell as it reads, or None where it is missing."""
        if self.attribute and self.attribute.kind is not Kind.NUMERIC:
            return self.attribute.local_text(row)
        value = self.values[row]
        if value is None or (not isinstance(value, str) and math.isnan(value)):
            return None
        if self.format:
            return self.format(value)
        return value if isinstance(value, str) else number(value)

    def as_attribute(self) -> Attribute:
        if self.attribute:
            return replace(self.attribute, name=self.title)
        if self.numeric:
            return Attribute(self.title, Kind.NUMERIC, np.array(self.values, dtype=float))
        return Attribute.nominal(self.title, self.values)


def matching(names: Iterable[str], sought: str) -> Ints:
    """The places of the names that a search finds."""
    wanted = sought.strip().casefold()
    return np.flatnonzero([wanted in name.casefold() for name in names])


def sorted_rows(column: Column, rows: Ints | None, descending: bool) -> Ints:
    """The source rows in the column's order, with missing cells last and ties as they were."""
    keys = _sort_keys(column.as_attribute())
    keys = keys if rows is None else keys.take(rows)
    order = np.argsort(-keys if descending else keys, kind="stable")
    return order if rows is None else rows.take(order)


def _sort_keys(attribute: Attribute) -> Floats:
    if not attribute.kind.has_labels:
        return attribute.values
    # Categories keep their declared order, which is right for bins and grades; free text goes by alphabet.
    places = np.arange(len(attribute.labels), dtype=float)
    if attribute.kind is Kind.TEXT:
        folded = [text.casefold() for text in attribute.labels]
        places[sorted(range(len(folded)), key=folded.__getitem__)] = places.copy()
    return np.append(places, np.nan).take(attribute.values)


def as_dataset(name: str, columns: Sequence[Column], rows: Ints | None) -> Dataset:
    whole = Dataset(name, tuple(column.as_attribute() for column in columns))
    return whole if rows is None else whole.take(rows)


def tab_separated(table: Dataset, titles: bool, progress: Progress = silent) -> str:
    """Text that pastes into a spreadsheet, with numbers in full."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    if titles:
        writer.writerow(spreadsheet_safe(attribute.name) for attribute in table.attributes)
    for row in range(table.row_count):
        progress(row / table.row_count)
        writer.writerow(spreadsheet_safe(attribute.cell_text(row) or "") for attribute in table.attributes)
    return out.getvalue()
