"""Bulk work on cells, which ARFF and tables share. polars does it without holding the GIL."""

import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from nbgui.core.arrays import Ints
from nbgui.core.errors import UserError

Item = TypeVar("Item")


class Splitter:
    """Cuts blocks of lines into columns. Empty and absent cells are null."""

    def __init__(self, width: int, numeric: Collection[int]) -> None:
        self._names = [str(column) for column in range(width)]
        self._texts = pl.Schema(dict.fromkeys(self._names, pl.String()))
        self._typed = pl.Schema({**self._texts, **{str(column): pl.Float64() for column in numeric}})
        self._missing = {str(column): "?" for column in numeric}

    def split(self, block: str, separator: str, quote: str | None = None) -> list[pl.Series] | None:
        """The numeric columns are floats if they hold only numbers and ?, and text like the rest if not.

        Gives None where a line has too many cells.
        """
        # polars takes the width from the first line.
        data = f"{separator.join(self._names)}\n{block}".encode()
        for schema, missing in ((self._typed, self._missing), (self._texts, None)):
            with suppress(pl.exceptions.PolarsError):
                return pl.read_csv(
                    data, schema=schema, separator=separator, quote_char=quote, null_values=missing or None
                ).get_columns()
        return None


def count_lines(block: str) -> int:
    """Several times as fast as str.count."""
    return int(np.count_nonzero(np.frombuffer(block.encode(), np.uint8) == ord("\n")))


def stacked(columns: Sequence[pl.Series], chosen: Sequence[int]) -> pl.Series:
    """The chosen columns end to end, so that one call serves thousands of them."""
    return pl.concat([columns[column] for column in chosen], rechunk=False)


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


def as_list(texts: pl.Series) -> list[str]:
    """In slices, because making Python strings holds the GIL."""
    return [text for start in range(0, len(texts), 50_000) for text in texts.slice(start, 50_000).to_list()]


def ahead(items: Iterator[Item]) -> Iterator[Item]:
    """The same items, with the next one made in a thread while the caller works on this one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def stoppable(work: Callable[[], Item], report: Callable[[], None]) -> Item:
    """For a library call that cannot be interrupted: on Stop, its thread is left to run out."""
    outcome: Future[Item] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([outcome], timeout=0.05).done:
        report()
    return outcome.result()


def zeros(shape: tuple[int, int], dtype: type, report: Callable[[], None]) -> NDArray[Any]:
    """With many short rows, the first writes would claim all the memory at once, which can take seconds."""
    table: NDArray[Any] = np.zeros(shape, dtype)
    if shape[0] > 200:
        for start in range(0, table.size, 1 << 21):
            report()
            table.reshape(-1)[start : start + (1 << 21) : 512] = 0
    return table


def check_room(rows: int, capacity: int) -> None:
    if rows > capacity:
        raise UserError("It changed while it was being read. Try again.")
