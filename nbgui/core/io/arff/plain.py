"""The fast reader, for lines in which every cell is one whole value.

It vouches for a line only when each cell reads as its attribute's type, and leaves the rest to RowReader.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import polars as pl

from nbgui.core.arrays import Bools, Floats, Ints
from nbgui.core.data.dataset import MISSING_CODE, Kind
from nbgui.core.io.arff import tokens
from nbgui.core.io.arff.store import Store
from nbgui.core.io.cells import as_list, cast_floats, compact, count, factorize, split_cells
from nbgui.core.limits import HEAVIEST

_NOT_PLAIN = np.iinfo(np.int32).max + 0.5  # Neither a code nor a whole number of milliseconds.
_REMEMBERED_SPELLINGS = 200_000


@dataclass(frozen=True)
class PlainLines:
    """One entry for each line of a block. The values count only where `plain` is true."""

    plain: Bools
    # Some columns, and their values by column and line.
    values: list[tuple[list[int], Floats]]
    weights: Floats
    # Some more columns, with their distinct spellings and each cell's place among those.
    words: list[tuple[list[int], pl.Series, Ints]]


class PlainReader:
    def __init__(self, store: Store, report: Callable[[], None]) -> None:
        self._store = store
        self._report = report
        kinds = [declaration.kind for declaration in store.declarations]
        self._width = len(kinds)
        numeric = [column for column, kind in enumerate(kinds) if kind is Kind.NUMERIC]
        # The last column stays text, where ? differs from a short line.
        self._inner = [column for column in numeric if column < self._width - 1]
        self._last = numeric[len(self._inner) :]
        self._dates = [column for column, kind in enumerate(kinds) if kind is Kind.DATE]
        self._labelled = [column for column, kind in enumerate(kinds) if kind.has_labels]
        # Columns that declare the same labels read as the first of them does.
        first: dict[object, int] = {}
        self._like = np.array([first.setdefault(d.labels or c, c) for c, d in enumerate(store.declarations)])
        self._spelled: dict[int, dict[str, float]] = {column: {} for column in first.values()}

    def split(self, block: str) -> PlainLines | None:
        """Reads the numbers and weights, in any thread. None if the lines are too short to be dense rows."""
        if count(block) * self._width > len(block):
            return None
        middle = block[block.rfind("\n", 0, len(block) // 2) + 1 : block.find("\n", len(block) // 2)]
        separator = next((mark for mark in ",\t " if mark in middle.partition("%")[0]), ",")
        # Only between commas is an empty field a missing value, so elsewhere all is checked as text.
        typed = self._inner if separator == "," else []
        cells = split_cells(block, self._width + 1, typed, separator)  # The spare column takes a weight.
        if cells is None:
            fitting = (line if line.count(separator) <= self._width else "" for line in block.split("\n"))
            cells = split_cells("\n".join(fitting), self._width + 1, typed, separator)
        if cells is None:
            return None
        weights, plain = _weights(cells.stacked([self._width]))
        values = [
            (columns, _numbers(cells.stacked(columns), columns is typed, plain))
            for columns in filter(None, (self._inner, self._last))
        ]
        words = [(some, *factorize(cells.stacked(some))) for some in (self._labelled, self._dates) if some]
        return PlainLines(plain, values, weights, words)

    def read_words(self, lines: PlainLines) -> None:
        """Adds the labels, strings and dates to the values."""
        for columns, distinct, codes in lines.words:
            spellings, size = as_list(distinct), len(distinct)
            owners, owner_of = compact(self._like[columns], self._width)
            pairs = codes.reshape(len(columns), -1) + np.multiply(size, owner_of[:, None], dtype=int)
            used, places = compact(pairs.ravel(), size * len(owners))
            cells = zip(owners[used // size].tolist(), (used % size).tolist(), strict=True)
            table = np.array([self._value(column, spellings[code]) for column, code in cells])
            values = table.take(places).reshape(pairs.shape)
            if _NOT_PLAIN in table:
                lines.plain[(values == _NOT_PLAIN).any(axis=0)] = False
            lines.values.append((columns, values))

    def _value(self, column: int, cell: str) -> float:
        known = self._spelled[column]
        if cell not in known:
            if len(known) > _REMEMBERED_SPELLINGS:
                known.clear()
            if len(known) % 2048 == 0:
                self._report()
            known[cell] = _NOT_PLAIN
            if (token := tokens.whole_token(cell)) == tokens.MISSING:
                known[cell] = MISSING_CODE if self._store.declarations[column].kind.has_labels else np.nan
            elif token is not None:
                with suppress(KeyError, ValueError):
                    known[cell] = self._store.text_value(column, tokens.value(token))
        return known[cell]


def _numbers(cells: pl.Series, may_be_empty: bool, plain: Bools) -> Floats:
    """The numbers by column and line. A line in which one cannot be read is no longer plain."""
    if cells.dtype == pl.Float64:
        return cells.to_numpy().reshape(-1, len(plain))
    numbers = cast_floats(cells)
    places = numbers.is_null().arg_true()
    left = cells.gather(places).str.strip_chars(" \t")
    unread = (left != tokens.MISSING).fill_null(not may_be_empty)
    plain[places.filter(unread).to_numpy() % len(plain)] = False
    return numbers.to_numpy().reshape(-1, len(plain))


def _weights(cells: pl.Series) -> tuple[Floats, Bools]:
    if cells.null_count() == len(cells):
        return np.ones(len(cells)), np.ones(len(cells), bool)
    written = cells.fill_null("").str.strip_chars(" \t").replace("", "{1}")
    weights = written.str.extract(r"^\{(.*)\}$").cast(pl.Float64, strict=False).to_numpy()
    return weights, (weights >= 0) & (weights <= HEAVIEST)
