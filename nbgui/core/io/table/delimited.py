"""CSV and its relatives. polars cuts up the regular blocks, and the csv module the others."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest

import numpy as np
import polars as pl

from nbgui.core.errors import UserError
from nbgui.core.io.cells import Cells, count, split_cells
from nbgui.core.io.source import SEPARATORS, ReadOptions
from nbgui.core.io.table.grid import Rows, as_cells, head_is_full
from nbgui.core.io.table.looks import is_figure
from nbgui.core.io.text import MAX_LINE, Lines, Text
from nbgui.core.limits import MAX_ATTRIBUTES, MAX_CELLS, check_table_size
from nbgui.core.notice import Notice
from nbgui.core.work import Progress, silent

_CELLS_PER_BATCH = 200_000

csv.field_size_limit(MAX_LINE)


class Delimited:
    sheets: tuple[str, ...] = ()
    typed = False

    def __init__(self, text: Text, options: ReadOptions, pasted: bool = False) -> None:
        self.text = text
        self._separator, self._quote, self._escape = _dialect(text.top(), options.separator)
        self.options = replace(options, encoding=text.encoding, separator=self._separator)
        separated = f"{SEPARATORS.get(self._separator, repr(self._separator))}-separated text"
        self.described = separated if pasted else f"{separated} in {text.encoding.upper()}"
        self.notices: list[Notice] = []
        self.cut_short = False
        self.head: list[list[str]] = []
        cells = 0
        with text.open(silent) as lines:
            for _, record in self._records(lines, 0):
                check_table_size(0, len(record) if any(record[MAX_ATTRIBUTES:]) else 0)
                self.head.append(record)
                cells += len(record)
                if head_is_full(len(self.head), cells):
                    break

    def capacity(self, width: int, progress: Progress) -> int:
        if self.text.most_lines * width <= min(MAX_CELLS, self.text.size + 100_000):
            return self.text.most_lines
        lines = self.text.count(r"(?m)^[^\n]", lambda _: progress(0))
        check_table_size(lines - 1, width)
        return lines

    def rows(self, skip: int, width: int, numeric: Collection[int], progress: Progress) -> Iterator[Rows]:
        self._line = 0
        with self.text.open(progress) as lines:
            for _ in zip(range(skip), self._records(lines, 0), strict=False):
                pass
            number = skip + 1
            for block in lines.blocks(width):
                if cells := self._regular(block, width, numeric):
                    batches = iter([Rows(cells, np.arange(number, number + cells.height))])
                    self._line += count(block) if self._quote in block else cells.height
                else:
                    batches = self._irregular(block, lines, number, width)
                for batch in batches:
                    number += len(batch.numbers)
                    yield batch
            self.notices, self.cut_short = lines.notices(self.text.encoding), lines.cut_short

    def _regular(self, block: str, width: int, numeric: Collection[int]) -> Cells | None:
        """The cells, if every row has one for each column and quotes stand only around whole cells."""
        separator, quote = self._separator, self._quote if self._quote in block else None
        if self._escape or not separator.isascii() or (lines := count(block)) * width > len(block):
            return None
        if quote and not _well_quoted(block, separator, quote):
            return None
        cells = split_cells(block, width, numeric, separator, quote)
        if cells and quote and lines > cells.height:
            texts = _texts(cells)
            held = texts.filter(texts.str.contains("\n")).str.count_matches(separator, literal=True)
            if (held >= width - 1).any():  # Room for a swallowed row.
                return None
        if cells and cells.stacked([width - 1]).has_nulls():  # As a short row would leave it.
            inside = int(_texts(cells).str.count_matches(separator, literal=True).sum()) if quote else 0
            if count(block, separator) - inside != cells.height * (width - 1):
                return None
        return cells

    def _irregular(self, block: str, lines: Lines, number: int, width: int) -> Iterator[Rows]:
        batch: list[list[str]] = []
        misfits = {}
        waiting = deque(block[:-1].split("\n"))
        for line, record in self._records(lines, self._line, waiting):
            if self._line > line and self._swallows_rows(record, width):
                raise UserError(
                    f"Line {line} opens a quotation with {self._quote} that runs on to line {self._line} and "
                    "takes in the rows between. Close it on its own line, or take the stray marks out."
                )
            if len(record) != width and "".join(record[width if len(record) > width else 0 :]).strip():
                misfits[number + len(batch)] = (line, record)
            batch.append(record)
            if len(batch) * (width + 3) >= _CELLS_PER_BATCH or not waiting:
                lines.report()
                yield Rows(as_cells(batch, width), np.arange(number, number + len(batch)), misfits)
                number, batch, misfits = number + len(batch), [], {}
            if not waiting:
                return

    def _swallows_rows(self, record: list[str], width: int) -> bool:
        """Whether the lines of one record, read without its quotes, are like the table's other rows."""
        opened = next((column for column, cell in enumerate(record) if "\n" in cell), 0)

        def is_row(cells: list[str]) -> bool:
            pairs = enumerate(zip(map(str.strip, cells), self._seen, strict=False))
            usual = sum(cell in seen or is_figure(cell) for c, (cell, seen) in pairs if c != opened)
            return len(cells) == width and 2 * usual >= max(1, width - 1)

        lines = [line for line in self._separator.join(record).split("\n") if line.strip()]
        rows = sum(is_row(line.split(self._separator)) for line in lines)
        return rows > 1 and 3 * rows > 2 * len(lines)

    @cached_property
    def _seen(self) -> list[set[str]]:
        """The cells of each column in the first rows."""
        return [{cell.strip() for cell in column if cell} for column in zip_longest(*self.head)]

    def _records(
        self, lines: Lines, lines_before: int, waiting: deque[str] | None = None
    ) -> Iterator[tuple[int, list[str]]]:
        """Each record with the line it starts on, from the waiting lines and then from the file."""
        self._line = start = lines_before

        def feed() -> Iterator[str]:
            while line := f"{waiting.popleft()}\n" if waiting else lines.line():
                self._line += 1
                if self._line % 4096 == 0:
                    lines.report()
                yield line
            if self._line > start:
                raise csv.Error

        reader = csv.reader(
            feed(),
            delimiter=self._separator,
            quotechar=self._quote,
            escapechar=self._escape,
            skipinitialspace=True,
        )
        try:
            for record in reader:
                yield start + 1, record
                start = self._line
        except csv.Error:
            raise UserError(
                f"Line {start + 1} opens a quotation with {self._quote} that is never closed. "
                "Close it; or, if the file is cut off, copy it again."
            ) from None


def _texts(cells: Cells) -> pl.Series:
    return cells.stacked([column for column in range(cells.width) if column not in cells.floats])


def _dialect(top: str, separator: str | None) -> tuple[str, str, str | None]:
    """The separator, the quotation mark and the escape character."""
    if separator is not None and (len(separator) != 1 or separator in "\"'\\\r\n\0"):
        raise UserError(f"{separator!r} cannot separate cells. Give one character, such as a comma.")
    sample = _sample(top)
    rivals = "'" if separator else "';\t|"
    if '\\"' not in top and not any(mark in sample for mark in rivals):
        return separator or ",", '"', None
    import clevercsv  # Loading it takes longer than reading most files.

    found = clevercsv.Detector().detect(sample, delimiters=separator or SEPARATORS) if sample else None
    separator = separator or (found and found.delimiter) or ","
    # Apostrophes and backslashes are mostly just text, so they count only where they do a job.
    if found and found.quotechar == "'" and _well_quoted(re.sub(r"\\.", "x", top), separator, "'", True):
        return separator, "'", "\\" if "\\" in top else None
    escaped = found and found.escapechar == "\\" and '\\"' in top and not _well_quoted(top, separator, '"')
    return separator, '"', "\\" if escaped else None


def _sample(top: str) -> str:
    """A few kilobytes that keep the shape of the rows, because clevercsv is slow on more."""
    shortened = re.sub(r'"(?:[^"]++|"")*+"', lambda cell: cell[0] if len(cell[0]) < 60 else '"text"', top)
    lines = [line[:1_000] for line in shortened.split("\n") if line.strip()]
    closed = "".join(line + '"' * (len(line) == 1_000 and line.count('"') % 2) + "\n" for line in lines)
    return closed[:8_000].rpartition("\n")[0]


def _well_quoted(block: str, separator: str, quote: str, one_line: bool = False) -> bool:
    ends = rf"\x{{{ord(separator):x}}}\n"
    inside = rf"[^{quote}\n]" if one_line else f"[^{quote}]"
    cell = f"{quote}(?:{inside}|{quote}{quote})*{quote}|[^{quote}{ends}]*"
    return bool(pl.Series([block]).str.contains(rf"\A(?:(?:{cell})[{ends}])*\z").item())
