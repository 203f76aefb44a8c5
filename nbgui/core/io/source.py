"""How to read a file, and what reading it gives."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from nbgui.core.data.dataset import Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import listed, quoted
from nbgui.core.notice import Notice

if TYPE_CHECKING:
    from nbgui.core.arrays import Ints
    from nbgui.core.io.atomic import Stamp
    from nbgui.core.io.table.grid import Grid
    from nbgui.core.io.table.layout import Layout

NO_HEADER = 0
# These two separators stand for runs: of spaces and tabs, and of tabs alone.
SPACES, TABS = " ", "\t\t"
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", SPACES: "spaces", TABS: "tabs"}


class AmbiguousTable(UserError):
    """The table can be read in more than one way, and ReadOptions can settle which."""


@dataclass(frozen=True)
class Habits:
    """How a table writes its values, as far as its cells prove it or the user has said."""

    decimal: str | None = None
    day_first: bool | None = None
    # By name, for the columns that settle it themselves.
    marks: Mapping[str, str] = field(default_factory=dict)
    orders: Mapping[str, bool] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    # Whether further rows of names stand between the header and the data.
    tall_header: bool = False


@dataclass(frozen=True)
class ReadOptions:
    """What is left as None is worked out from the file. ARFF heeds only the encoding."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    # The row that holds the names, from 1, or NO_HEADER.
    header_row: int | None = None
    sheet: str | None = None
    # By column name. A name that the table lacks is an error, unless `lenient`.
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    day_first: bool | None = None
    lenient: bool = False
    # The labels that columns have in the training data, which settle how to read 1.0 or NA.
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # The class, by name or by number from 1. If the table has no such column, it has its default class.
    target: str | None = None
    # The first and the last row of data, from 1. Reading leaves them as they were given.
    first_row: int | None = None
    last_row: int | None = None
    # Filled in by reading, and handed on to test and new files.
    habits: Habits = field(default_factory=Habits, compare=False)

    def like(self, training: Dataset) -> ReadOptions:
        """For a test file: the columns that it shares with the training data take their kinds from it."""
        kinds = {attribute.name: attribute.kind for attribute in training.attributes}
        labels = {a.name: a.labels for a in training.attributes if a.kind.has_labels}
        return replace(self, kinds={**kinds, **self.kinds}, lenient=True, labels=labels)


@dataclass(frozen=True, eq=False)
class Written:
    """Where a dataset's cells stand in its table."""

    grid: Grid
    layout: Layout
    columns: list[int]
    row_numbers: Ints
    # Of the file, when it was read.
    stamp: Stamp | None = None


@dataclass(frozen=True, eq=False)
class Source:
    dataset: Dataset
    # The index of the default class.
    target: int
    # None for a pasted table.
    path: Path | None
    # One line that says how it was read.
    summary: str
    notices: tuple[Notice, ...]
    # What was used, given or worked out; the kinds only as given. Reading with these gives the same again.
    options: ReadOptions
    # Only for a test or new table, and not kept in a project.
    written: Written | None = None
    # Whether the file or the user said which column is the class. Otherwise it was guessed.
    target_declared: bool = False


@dataclass(frozen=True)
class Preview:
    """The top and the end of a table, for choosing ReadOptions."""

    # As they stand in the file, from its first row, titles and header included.
    rows: tuple[tuple[str, ...], ...]
    sheets: tuple[str, ...]
    # The given options, with what the first rows settle.
    options: ReadOptions
    # Every column in order, as guessed from the first rows. Put only the user's changes in ReadOptions.
    kinds: Mapping[str, Kind]
    # Why these options would not open the file, if the first rows show that.
    problem: str | None = None
    # Each row's number in the file, from 1.
    numbers: tuple[int, ...] = ()
    # Where the data starts and ends. The end of a very large file is not looked for.
    first_row: int | None = None
    last_row: int | None = None


def quoted_list(texts: Iterable[str], most: int = 5) -> str:
    """Names or cells for a notice. Empty if there are none."""
    return listed(list(map(quoted, texts)), most)
