"""Bulk work on cells, which ARFF and tables share. polars does it without holding the GIL."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np
import polars as pl

from nbgui.core.arrays import Ints
from nbgui.core.errors import UserError

# From this width on, polars spends more on keeping the columns apart than on their cells.
WIDE = 2_000
_NAME = "\\"  # For a column. It is never a separator.


class ByColumn:
    """A run of rows with a series for each column: text, or floats where the column is among `floats`."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self._frame, self._columns = frame, frame.get_columns()
        self.height, self.width = frame.shape
        self.floats = {column for column, kind in enumerate(frame.dtypes) if kind.is_float()}

    def stacked(self, chosen: Sequence[int]) -> pl.Series:
        """The chosen columns end to end, so that one call serves thousands of them."""
        return pl.concat([self._columns[column] for column in chosen], rechunk=False)

    def take(self, rows: Ints) -> "ByColumn":
        return ByColumn(self._frame[rows])

    def rows(self, width: int) -> list[list[str]]:
        return [["" if cell is None else str(cell) for cell in row] for row in self._frame[:, :width].rows()]


class ByRow:
    """The same with all cells as text in one series. A row's last place stands for the cells it lacks."""

    floats: Collection[int] = ()

    def __init__(self, cells: pl.Series, width: int, firsts: Ints, lasts: Ints) -> None:
        self._cells, self._firsts, self._lasts = cells, firsts.astype(np.int32), lasts.astype(np.int32)
        self.height, self.width = len(firsts), width

    def stacked(self, chosen: Sequence[int]) -> pl.Series:
        places = np.add.outer(np.array(chosen, np.int32), self._firsts)
        return self._cells.gather(np.minimum(places, self._lasts, out=places).ravel().view(np.uint32))

    def take(self, rows: Ints) -> "ByRow":
        return ByRow(self._cells, self.width, self._firsts[rows], self._lasts[rows])

    def rows(self, width: int) -> list[list[str]]:
        cells = self.stacked(range(min(width, self.width))).fill_null("").to_list()
        return [cells[row :: self.height] for row in range(self.height)]


Cells = ByColumn | ByRow


def split_cells(
    block: str, width: int, numeric: Collection[int], separator: str, quote: str | None = None
) -> Cells | None:
    """Empty and absent cells are null. Gives None where a line has too many.

    The numeric columns may come as floats, if they hold only numbers and ?.
    """
    if width >= WIDE and (cells := _split_by_row(block, width, separator, quote)):
        return cells
    texts: dict[str, pl.DataType] = dict.fromkeys(map(str, range(width)), pl.String())
    numbers = dict.fromkeys(map(str, numeric), pl.Float64())
    # polars takes the width from the first line.
    data = f"{separator.join(texts)}\n{block}".encode()
    read = partial(pl.read_csv, data, separator=separator, quote_char=quote)
    padded = f"{separator} ?" in block[:50_000]
    gaps = {name: " ?" if padded and name != "0" else "?" for name in numbers}
    for schema, nulls in ((texts | numbers, gaps or None), (texts, None)):
        with suppress(pl.exceptions.PolarsError):
            return ByColumn(read(schema=schema, null_values=nulls))
    return None


def _split_by_row(block: str, width: int, separator: str, quote: str | None) -> ByRow | None:
    """Each cell is read as a line of one column. A null and a line end follow the cells of each row."""
    data = f"{_NAME}{separator}{block}".replace("\n", f"{separator * 2}\n{separator}").encode()
    read = pl.read_csv(data, schema={_NAME: pl.String}, separator="\0", eol_char=separator, quote_char=quote)
    cells = read.to_series().rechunk()
    lasts = cells.eq_missing("\n").arg_true().to_numpy().astype(int) - 1
    firsts = np.append(0, lasts[:-1] + 2)
    spans_lines = quote and len(lasts) != count(block)
    return None if spans_lines or (lasts - firsts).max() > width else ByRow(cells, width, firsts, lasts)


def count(block: str, character: str = "\n") -> int:
    """Of an ASCII character. Several times as fast as str.count."""
    return int(np.count_nonzero(np.frombuffer(block.encode(), np.uint8) == ord(character)))


def cast_floats(cells: pl.Series) -> pl.Series:
    """Null for what is no number in the plainest form, blanks around it apart."""
    numbers = cells.cast(pl.Float64, strict=False)
    if numbers.null_count() > cells.null_count():
        left = cells.filter(numbers.is_null())
        if left.str.contains(r"^[ \t]+[-+.0-9]|[0-9.][ \t]+$").any():
            return cells.str.strip_chars(" \t").cast(pl.Float64, strict=False)
    return numbers


def clock_texts(milliseconds: pl.Series) -> pl.Series:
    """Such as 08:30 and 36:00, all with seconds if any needs them."""
    size = milliseconds.abs()

    def part(unit: int, limit: int, digits: int = 2) -> pl.Series:
        return (size // unit % limit).cast(pl.String).str.zfill(digits)

    texts = part(3_600_000, 2**40) + ":" + part(60_000, 60)
    if (size % 60_000 > 0).any():
        texts += ":" + part(1_000, 60)
    if (size % 1_000 > 0).any():
        texts += "." + part(1, 1_000, 3)
    return ("-" + texts).zip_with(milliseconds < 0, texts).alias(milliseconds.name)


def factorize(cells: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct texts in order, with null as the empty text, and each cell's place among them."""
    cells = cells.fill_null("")
    distinct = cells.unique().sort()
    if len(distinct) < 20_000:  # Quicker than ranking, but a large Enum is slow and holds the GIL.
        return distinct, cells.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int32)
    return distinct, cells.rank("dense").to_numpy().astype(np.int32) - 1


def compact(codes: Ints, size: int) -> tuple[Ints, Ints]:
    """Which of `size` codes occur, and each cell's place among those."""
    if size > 8 * len(codes):
        return np.unique(codes, return_inverse=True)
    occurs = np.bincount(codes, minlength=size) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs, dtype=np.int32) - 1).take(codes)


def slices(cells: pl.Series, report: Callable[[], object] = lambda: None) -> Iterator[pl.Series]:
    """At least one. Work on one is soon over, so that Stop is prompt and the GIL is handed on."""
    for start in range(0, max(1, len(cells)), 50_000):
        report()
        yield cells.slice(start, 50_000)


def as_list(texts: pl.Series) -> list[str]:
    return [text for some in slices(texts) for text in some.to_list()]


def check_room(rows: int, capacity: int) -> None:
    if rows > capacity:
        raise UserError("It changed while it was being read. Try again.")
