"""One pass over a table's rows, which leaves numbers as floats and everything else as codes."""

from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from nbgui.core.arrays import Floats, Ints
from nbgui.core.data.labels import NOT_TICKED
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, lines_have, listed, quoted
from nbgui.core.io.cells import check_room, factorize
from nbgui.core.io.table.edges import BOTTOM_ROWS, count_at_bottom
from nbgui.core.io.table.grid import Grid, Rows
from nbgui.core.io.table.layout import Layout, expected_columns, not_data, tidy
from nbgui.core.io.table.looks import COLUMNS_JUDGED
from nbgui.core.io.table.measures import are_measures
from nbgui.core.io.table.missing import BLANKS, is_missing_word
from nbgui.core.io.table.numbers import is_padded, is_too_long, parse_numbers
from nbgui.core.io.target import class_name_rank
from nbgui.core.notice import Notice

EXAMPLES = 5


@dataclass(frozen=True)
class Strays:
    """The cells of a column of numbers that are neither numbers nor missing."""

    count: int
    distinct: int
    # The first few: row number and text.
    examples: list[tuple[int, str]]

    def outweigh(self, name: str, values: Floats) -> bool:
        """Whether they show that the column with these numbers is one of categories."""
        if class_name_rank(name):
            return True
        count = int((known := ~np.isnan(values)).sum())
        if self.count <= max(count / 9, min(2, (count + 2) // 4)):
            return False
        # A word that is common is one category among a few, or else a stand-in among measurements.
        return self.count > count or self.distinct > 2 or len(np.unique(values[known])) < 7

    def notice(self, name: str) -> Notice:
        cells = [f"{quoted(text)} in row {row:,}" for row, text in self.examples]
        more = [f"{self.count - len(cells):,} more"] * (self.count > len(cells))
        fact = f"In {quoted(name)}, what is not a number is taken as missing: {listed(cells + more, 9)}."
        return Notice(fact, quotes_cell=True)


class Collector:
    def __init__(
        self, grid: Grid, layout: Layout, marks: dict[int, str], whole: Collection[int], capacity: int
    ) -> None:
        """The `whole` columns must come as text, so that codes can be told from numbers."""
        self.grid, self.layout, self._marks, self._whole = grid, layout, marks, whole
        self._padded: set[int] = set()
        self._too_long: set[int] = set()
        self._width = len(layout.names)
        self._worded = [column for column in range(self._width) if column not in marks]
        self._all_numbers = np.empty((len(marks), capacity))
        self._all_codes = np.empty((len(self._worded), capacity), np.int32)
        self._row_numbers = np.empty(capacity, np.int32)
        self._row_count = 0
        self.strays: dict[int, Strays] = {}
        # The columns of numbers in which a unit or a bound turned up, and those that spell out a gap.
        self.measures: set[int] = set()
        self.with_worded_gaps: set[int] = set()
        self._keeps_blank_rows = grid.is_bare or _are_tick_boxes(grid, layout)
        # The words for a missing value that the columns of numbers use.
        self.missing_words: set[str] = set()
        self.notices: list[Notice] = []
        self._spellings = [pl.Series([""])]
        self._strays: list[pl.DataFrame] = []
        # The last rows, each with its number.
        self._tail: deque[tuple[int, list[str]]] = deque(maxlen=BOTTOM_ROWS)
        self._misfits: dict[int, tuple[int, list[str]]] = {}
        self._short_lines: list[int] = []
        self._repeated_headers = 0

    def collect(self, batches: Iterable[Rows]) -> None:
        end = self.grid.options.last_row
        for batch in batches:
            self._misfits.update(batch.misfits)
            rows = self._without_filler(batch.keep(batch.numbers <= end) if end else batch)
            if len(rows.numbers):
                self._add(rows)
            self._judge_misfits(before=self._tail[0][0] if self._tail else 0)
            if end and (batch.numbers >= end).any():
                break
        height = self._row_count - (0 if end or self.grid.is_bare else self._count_notes())
        self.row_numbers = self._row_numbers[:height]
        self.numbers = dict(zip(self._marks, self._all_numbers[:, :height], strict=True))
        # Indices into spellings().
        self.codes = dict(zip(self._worded, self._all_codes[:, :height], strict=True))
        last = int(self.row_numbers[-1]) if height else 0
        self._judge_misfits(before=last + 1)
        if self._strays:
            strays = pl.concat(self._strays).filter(pl.col("row") <= last)
            self.measures = set(strays["column"].filter(are_measures(strays["text"])))
            groups = strays.group_by("column")
            figures = pl.len(), pl.n_unique("text").alias("distinct"), pl.col("row", "text").head(EXAMPLES)
            for column, count, distinct, numbers, texts in groups.agg(*figures).iter_rows():
                self.strays[column] = Strays(count, distinct, list(zip(numbers, texts, strict=True)))
        if lines := self._short_lines:
            self.notices.append(Notice(f"{lines_have(lines)} too few cells. The last ones are missing."))
        if repeats := self._repeated_headers:
            self.notices.append(Notice(f"The header comes again in {counted(repeats, 'row')}: skipped."))

    def spellings(self) -> pl.Series:
        return pl.concat(self._spellings)

    def not_numbers(self) -> set[int]:
        """The columns that hold too many words, measures, or whole numbers that a float would spoil."""
        found = set(self.measures)
        for column in self._padded | self._too_long:
            values = self.numbers[column]
            if not (values > np.floor(values)).any() and (column in self._too_long or not (values < 0).any()):
                found.add(column)
        for column, strays in self.strays.items():
            name, given = self.layout.names[column], self.grid.options.kinds
            if name not in given and strays.outweigh(name, self.numbers[column]):
                found.add(column)
        return found

    def _without_filler(self, rows: Rows) -> Rows:
        """Without blank rows, and without the header where files that were joined repeat it."""
        filler = rows.equal_to([""] * self._width) & (not self._keeps_blank_rows)
        if self.layout.header_is_unlike_data:
            repeated = rows.equal_to(self.layout.written_names)
            self._repeated_headers += int(repeated.sum())
            filler |= repeated
        return rows.keep(~filler)

    def _add(self, rows: Rows) -> None:
        span = slice(self._row_count, self._row_count + len(rows.numbers))
        check_room(span.stop, len(self._row_numbers))
        self._row_numbers[span], self._row_count = rows.numbers, span.stop
        groups: dict[tuple[str | None, bool], list[int]] = {}
        for column, mark in self._marks.items():
            unread = column not in rows.cells.floats
            groups.setdefault((mark if unread else None, column in self._whole), []).append(column)
        for (unread_mark, whole), columns in groups.items():
            cells = rows.cells.stacked(columns)
            numbers = self._read_numbers(cells, unread_mark, columns, rows.numbers)
            if whole:
                self._padded.update(_columns_with(is_padded(cells), columns))
                self._too_long.update(_columns_with(is_too_long(cells, numbers), columns))
            slots = np.searchsorted(list(self._marks), columns)
            self._all_numbers[slots, span] = numbers.to_numpy().reshape(len(columns), -1)
        if self._worded:
            distinct, codes = factorize(rows.cells.stacked(self._worded))
            self._all_codes[:, span] = codes.reshape(len(self._worded), -1) + sum(map(len, self._spellings))
            self._spellings.append(distinct)
        tail = rows.cells.take(np.arange(len(rows.numbers))[-BOTTOM_ROWS:]).rows(COLUMNS_JUDGED)
        self._tail.extend(zip(rows.numbers[-BOTTOM_ROWS:].tolist(), tail, strict=True))

    def _read_numbers(self, cells: pl.Series, mark: str | None, columns: list[int], rows: Ints) -> pl.Series:
        numbers = cells if mark is None else parse_numbers(cells, mark, self.grid.typed)
        if numbers.is_nan().any():
            self.missing_words.update(("NaN", "nan"))
            self.with_worded_gaps.update(_columns_with(numbers.is_nan(), columns))
        if numbers.null_count() > cells.null_count():
            places = (numbers.is_null() & cells.is_not_null()).arg_true().to_numpy()
            column, row = np.array(columns)[places // len(rows)], rows[places % len(rows)]
            left = pl.DataFrame(
                {"column": column, "row": row, "text": cells.gather(places).str.strip_chars()}
            )
            self.with_worded_gaps.update(left["column"].filter(left["text"] != "").unique())
            left = left.filter(~pl.col("text").is_in(BLANKS))
            missing = is_missing_word(left["text"])
            self.missing_words.update(left["text"].filter(missing).unique())
            self._strays.append(left.filter(~missing))
        return numbers

    def _count_notes(self) -> int:
        """The last rows are judged against each other and against the first."""
        numbers = [number for number, _ in self._tail]
        if not numbers:
            return 0
        first = (tidy(row[:COLUMNS_JUDGED]) for row in self.grid.head[self.layout.skip : numbers[0] - 1])
        last = (self._misfits[number][1] if number in self._misfits else row for number, row in self._tail)
        rows = [*filter(any, first), *map(tidy, last)]
        expected = expected_columns(self.layout.names, self.grid.options)
        if count := count_at_bottom(rows, numbers, expected):
            self.notices.append(not_data(numbers[-count], numbers[-1], rows[-count], "--last-row"))
        return count

    def _judge_misfits(self, before: int) -> None:
        """Those in the last rows wait, because they may turn out to be notes."""
        for number in [number for number in self._misfits if number < before]:
            line, cells = self._misfits.pop(number)
            if len(cells) > self._width:
                extra = next(cell for cell in cells[self._width :] if cell.strip())
                raise UserError(
                    f"Line {line} has {len(cells):,} cells for {counted(self._width, 'column')}, "
                    f"so {quoted(extra)} in column {cells.index(extra, self._width) + 1} is left over. "
                    "Put quotes around cells that hold the separator, or set the header row."
                )
            ends_file = number == self._tail[-1][0] and number != self.grid.options.last_row
            if self.grid.cut_short and ends_file and not self._short_lines:
                raise UserError(
                    f"It stops in the middle of line {line}, so it seems cut off. "
                    "Copy it again, or complete that line."
                )
            self._short_lines.append(line)


def _are_tick_boxes(grid: Grid, layout: Layout) -> bool:
    """Whether all columns are, so that a blank row is someone who ticked nothing."""
    options = grid.options
    if options.lenient:
        return all(NOT_TICKED in options.labels.get(name, ()) for name in layout.names)
    rows = [row for row in grid.head[layout.skip :] if len(row) == len(layout.names) > 1]
    columns = ({row[place] for row in rows} for place in range(len(layout.names)))
    return len(rows) > 4 and all(len(cells) == 2 and "" in cells for cells in columns)


def _columns_with(flags: pl.Series, columns: list[int]) -> list[int]:
    """Those of the stacked columns in which a cell is flagged."""
    places = np.unique(flags.arg_true().to_numpy() // (len(flags) // len(columns)))
    return [columns[place] for place in places]
