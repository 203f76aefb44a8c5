"""What delimited text, a workbook's sheet and a Parquet file have in common: rows of cells."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np
import polars as pl

from nbgui.core.arrays import Bools, Ints
from nbgui.core.io.cells import ByColumn, ByRow, Cells
from nbgui.core.io.source import ReadOptions
from nbgui.core.io.table.numbers import TEXT_SIGN
from nbgui.core.notice import Notice
from nbgui.core.work import Progress

HEAD_ROWS = 1_000
_HEAD_CELLS = 60_000
_FEWEST_HEAD_ROWS = 12
_CELLS_PER_BATCH = 500_000


@dataclass(frozen=True)
class Rows:
    cells: Cells
    # Each row's number in the file, from 1.
    numbers: Ints
    # By row number, the line and the cells of rows that have too few or too many.
    misfits: dict[int, tuple[int, list[str]]] = field(default_factory=dict)

    def keep(self, chosen: Bools) -> "Rows":
        rows = np.flatnonzero(chosen)
        return self if chosen.all() else Rows(self.cells.take(rows), self.numbers[rows], self.misfits)

    def equal_to(self, cells: list[str]) -> Bools:
        """Which rows hold just these cells, padding apart."""
        same = np.ones(len(self.numbers), bool)
        for place in reversed(range(len(cells))):
            column = self._last_column if place == self.cells.width - 1 else self._stripped(place)
            cell = cells[place]
            if column.null_count() == len(column):
                same &= not cell
            elif column.dtype == pl.String:
                same &= (column == cell).fill_null(not cell).to_numpy()
            else:
                same &= column.is_null().to_numpy() & (not cell)
            if not same.any():
                break
        return same

    def _stripped(self, place: int) -> pl.Series:
        column = self.cells.stacked([place])
        return column.str.strip_chars() if column.dtype == pl.String else column

    @cached_property
    def _last_column(self) -> pl.Series:
        """Every comparison starts here, and most end here."""
        return self._stripped(self.cells.width - 1)


class Grid(Protocol):
    # The first rows, as they are written.
    head: list[list[str]]
    sheets: tuple[str, ...]
    # The given options, with the encoding, separator or sheet that was found.
    options: ReadOptions
    # The format in words, for the summary.
    described: str
    # Whether cells have types of their own, so that a number cell has a point whatever the decimal mark.
    typed: bool
    # Whether all rows below the header are data, whatever they hold.
    is_bare: bool

    @property
    def notices(self) -> list[Notice]: ...

    @property
    def cut_short(self) -> bool:
        """Whether the text ends in the middle of a line. Known once rows() has reached the end."""

    def is_ascii(self) -> bool: ...

    def capacity(self, width: int, progress: Progress) -> int:
        """No fewer than there are rows. Refuses a table that is past the limits."""

    def rows(self, skip: int, width: int, numeric: Collection[int], progress: Progress) -> Iterator[Rows]: ...


class Loaded:
    """A grid whose cells are all in memory, as text."""

    cut_short = False
    typed = True

    def __init__(
        self, cells: pl.DataFrame, options: ReadOptions, described: str, is_bare: bool = False
    ) -> None:
        self._cells, self.options, self.described, self.is_bare = cells, options, described, is_bare
        self.sheets: tuple[str, ...] = ()
        self.notices: list[Notice] = []
        height = next(rows for rows in range(HEAD_ROWS + 1) if head_is_full(rows, rows * cells.width))
        self.head = [[cell or "" for cell in row] for row in cells.head(height).rows()]

    def is_ascii(self) -> bool:
        return not any(column.str.contains(rf"[^\x00-\x7f{TEXT_SIGN}]").any() for column in self._cells)

    def capacity(self, width: int, progress: Progress) -> int:
        return self._cells.height

    def rows(self, skip: int, width: int, numeric: Collection[int], progress: Progress) -> Iterator[Rows]:
        step = max(1, _CELLS_PER_BATCH // width)
        for start in range(skip, self._cells.height, step):
            progress(start / self._cells.height)
            batch = self._cells.slice(start, step)
            yield Rows(ByColumn(batch), np.arange(batch.height) + start + 1)


def head_is_full(rows: int, cells: int) -> bool:
    return rows >= HEAD_ROWS or (rows >= _FEWEST_HEAD_ROWS and cells >= _HEAD_CELLS)


def as_cells(rows: list[list[str]], width: int) -> Cells:
    """Rows, padded or cut to the width."""
    blank, firsts = [""] * width, np.arange(len(rows)) * width
    cells = pl.Series([cell for row in rows for cell in (row + blank)[:width]], dtype=pl.String)
    return ByRow(cells, width, firsts, firsts + width - 1)
