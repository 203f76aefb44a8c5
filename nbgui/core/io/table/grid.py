"""What delimited text and a workbook's sheet have in common: rows of cells."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
import polars as pl

from nbgui.core.arrays import Bools, Ints
from nbgui.core.io.cells import ByRow, Cells
from nbgui.core.io.source import ReadOptions
from nbgui.core.notice import Notice
from nbgui.core.work import Progress

HEAD_ROWS = 1_000
_HEAD_CELLS = 60_000
_FEWEST_HEAD_ROWS = 12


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
            column, cell = self.cells.stacked([place]), cells[place]
            if column.dtype == pl.String:
                same &= (column.str.strip_chars() == cell).fill_null(not cell).to_numpy()
            else:
                same &= column.is_null().to_numpy() & (not cell)
            if not same.any():
                break
        return same


class Grid(Protocol):
    # The first rows, as they are written.
    head: list[list[str]]
    sheets: tuple[str, ...]
    # The given options, with the encoding, separator or sheet that was found.
    options: ReadOptions
    # The format in words, for the summary.
    described: str
    notices: list[Notice]
    # Whether cells have types of their own, so that a number cell has a point whatever the decimal mark.
    typed: bool
    # Whether the text ends in the middle of a line. Known once rows() is exhausted.
    cut_short: bool

    def capacity(self, width: int, progress: Progress) -> int:
        """No fewer than there are rows. Refuses a table that is past the limits."""

    def rows(self, skip: int, width: int, numeric: Collection[int], progress: Progress) -> Iterator[Rows]: ...


def head_is_full(rows: int, cells: int) -> bool:
    return rows >= HEAD_ROWS or (rows >= _FEWEST_HEAD_ROWS and cells >= _HEAD_CELLS)


def as_cells(rows: list[list[str]], width: int) -> Cells:
    """Rows, padded or cut to the width."""
    blank, firsts = [""] * width, np.arange(len(rows)) * width
    cells = pl.Series([cell for row in rows for cell in (row + blank)[:width]], dtype=pl.String)
    return ByRow(cells, width, firsts, firsts + width - 1)
