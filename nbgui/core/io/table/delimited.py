"""CSV and its relatives. polars cuts up the regular blocks, and the csv module the others."""

import csv
from collections import Counter, deque
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest

import numpy as np
import polars as pl

from nbgui.core.errors import UserError
from nbgui.core.io.cells import Cells, count, split_cells
from nbgui.core.io.source import SEPARATORS, SPACES, TABS, ReadOptions
from nbgui.core.io.table.dialect import dialect, well_quoted
from nbgui.core.io.table.grid import Rows, as_cells, head_is_full
from nbgui.core.io.table.looks import is_figure
from nbgui.core.io.text import MAX_LINE, Lines, Text
from nbgui.core.limits import MAX_ATTRIBUTES, check_table_size
from nbgui.core.notice import Notice
from nbgui.core.work import Progress, silent

_CELLS_PER_BATCH = 200_000

csv.field_size_limit(MAX_LINE)


class Delimited:
    sheets: tuple[str, ...] = ()
    typed = is_bare = False

    def __init__(self, text: Text, options: ReadOptions, pasted: bool = False) -> None:
        top = replace(text, squeezed="").top()
        separator, self._quote, self._escape = dialect(top, options.separator, options.decimal)
        self.text = text = replace(text, squeezed={SPACES: " \t", TABS: "\t"}.get(separator, ""))
        self._separator = separator[0]
        self.options = replace(options, encoding=text.encoding, separator=separator)
        separated = f"{SEPARATORS.get(separator, repr(separator)).removesuffix('s')}-separated text"
        self.described = separated if pasted else f"{separated} in {text.encoding.upper()}"
        self.head: list[list[str]] = []
        cells = 0
        with text.open(silent) as lines:
            self._lines = lines
            for _, record in self._records(lines, 0):
                check_table_size(0, len(record) if any(record[MAX_ATTRIBUTES:]) else 0)
                self.head.append(record)
                cells += len(record)
                if head_is_full(len(self.head), cells):
                    break
        if separator == SPACES:
            _join_titles(self.head)

    @property
    def notices(self) -> list[Notice]:
        """Of the lines that were read, which need not reach the end."""
        return self._lines.notices(self.text.encoding)

    @property
    def cut_short(self) -> bool:
        return self._lines.cut_short

    def is_ascii(self) -> bool:
        return self.text.is_ascii

    def capacity(self, width: int, progress: Progress) -> int:
        if self.text.has_room_for(self.text.most_lines * width):
            return self.text.most_lines
        lines = self.text.count(r"(?m)^[^\n]", lambda _: progress(0))
        check_table_size(lines - 1, width)
        return lines

    def rows(self, skip: int, width: int, numeric: Collection[int], progress: Progress) -> Iterator[Rows]:
        with self.text.open(progress) as lines:
            self._lines, self._line = lines, 0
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

    def _regular(self, block: str, width: int, numeric: Collection[int]) -> Cells | None:
        """The cells, if every row has one for each column and quotes stand only around whole cells."""
        separator, quote = self._separator, self._quote if self._quote in block else None
        if self._escape or not separator.isascii() or (lines := count(block)) * width > len(block):
            return None
        if quote and not well_quoted(block, separator, quote):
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


def _join_titles(rows: list[list[str]]) -> None:
    """The words of a title are no cells. A comment with a word for each column is a header."""
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    for row in rows:
        if row[:1] == ["#"] and len(row) == width + 1:
            del row[0]
        elif row and (row[0].startswith("#") or len(row) > width):
            row[:] = [" ".join(row)]
        elif len(row) == width:
            return


def _texts(cells: Cells) -> pl.Series:
    return cells.stacked([column for column in range(cells.width) if column not in cells.floats])
