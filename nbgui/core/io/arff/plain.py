"""The fast reader, for lines in which every cell is one whole value.

It vouches for a line only when each cell reads as its attribute's type, and leaves the rest to RowReader.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from nbgui.core.arrays import Bools, Floats
from nbgui.core.data.dataset import MISSING_CODE, Kind
from nbgui.core.io.arff import tokens
from nbgui.core.io.arff.store import Store
from nbgui.core.io.cells import Splitter, as_list, compact, count_lines, factorize, stacked
from nbgui.core.limits import HEAVIEST

_NOT_PLAIN = np.iinfo(np.int32).max + 0.5  # Neither a code nor a whole number of milliseconds.
_REMEMBERED_SPELLINGS = 200_000


@dataclass(frozen=True)
class PlainLines:
    """One entry for each line of a block. The values count only where `plain` is true."""

    plain: Bools
    values: dict[int, NDArray[Any]]
    weights: Floats


class PlainReader:
    def __init__(self, store: Store, report: Callable[[], None]) -> None:
        self._store = store
        self._report = report
        kinds = [declaration.kind for declaration in store.declarations]
        self._width = len(kinds)
        self._numeric = [column for column, kind in enumerate(kinds) if kind is Kind.NUMERIC]
        self._spelled: dict[int, dict[str, float]] = {
            column: {} for column, kind in enumerate(kinds) if kind is not Kind.NUMERIC
        }
        # The spare column takes a weight. The last one stays text, where ? differs from a short line.
        self._typed = [column for column in self._numeric if column < self._width - 1]
        self._with_commas = Splitter(self._width + 1, self._typed)
        # Only between commas is an empty field a missing value, so elsewhere all is checked as text.
        self._with_blanks = Splitter(self._width + 1, ())

    def split(self, block: str) -> list[pl.Series] | None:
        """None if the lines are too short to be dense rows."""
        if count_lines(block) * self._width > len(block):
            return None
        middle = block[block.rfind("\n", 0, len(block) // 2) + 1 : block.find("\n", len(block) // 2)]
        separator = next((mark for mark in ",\t " if mark in middle.partition("%")[0]), ",")
        splitter = self._with_commas if separator == "," else self._with_blanks
        columns = splitter.split(block, separator)
        if columns is None:
            fitting = (line if line.count(separator) <= self._width else "" for line in block.split("\n"))
            columns = splitter.split("\n".join(fitting), separator)
        return columns

    def read(self, columns: list[pl.Series]) -> PlainLines:
        weights, plain = _weights(columns[-1])
        values: dict[int, NDArray[Any]] = {}
        for chosen in (self._typed, self._numeric[len(self._typed) :]):
            if chosen:
                cells = stacked(columns, chosen)
                numbers, readable = _numbers(cells, len(chosen))
                values.update(zip(chosen, numbers, strict=True))
                plain &= readable
        if self._spelled:
            distinct, codes = factorize(stacked(columns, list(self._spelled)))
            spellings = as_list(distinct)
            for column, own in zip(self._spelled, codes.reshape(len(self._spelled), -1), strict=True):
                self._report()
                used, places = compact(own, len(spellings))
                table = np.array([self._value(column, spellings[code]) for code in used.tolist()])
                values[column] = table.take(places)
                if _NOT_PLAIN in table:
                    plain &= values[column] != _NOT_PLAIN
        return PlainLines(plain, values, weights)

    def _value(self, column: int, cell: str) -> float:
        known = self._spelled[column]
        if cell not in known:
            if len(known) > _REMEMBERED_SPELLINGS:
                known.clear()
            if len(known) % 2048 == 0:
                self._report()
            known[cell] = self._new_value(column, tokens.whole_token(cell))
        return known[cell]

    def _new_value(self, column: int, token: str | None) -> float:
        if token == tokens.MISSING:
            return MISSING_CODE if self._store.declarations[column].kind.has_labels else np.nan
        try:
            return _NOT_PLAIN if token is None else self._store.text_value(column, tokens.value(token))
        except (KeyError, ValueError):
            return _NOT_PLAIN


def _numbers(cells: pl.Series, columns: int) -> tuple[Floats, Bools | np.bool_]:
    """The numbers by column and line, and the lines in which all could be read."""
    if cells.dtype == pl.Float64:
        return cells.to_numpy().reshape(columns, -1), np.True_
    cells = cells.str.strip_chars(" \t")
    numbers = cells.cast(pl.Float64, strict=False)
    readable = (numbers.is_not_null() | cells.eq_missing(tokens.MISSING)).to_numpy()
    return numbers.to_numpy().reshape(columns, -1), readable.reshape(columns, -1).all(axis=0)


def _weights(cells: pl.Series) -> tuple[Floats, Bools]:
    if cells.null_count() == len(cells):
        return np.ones(len(cells)), np.ones(len(cells), bool)
    written = cells.fill_null("").str.strip_chars(" \t").replace("", "{1}")
    weights = written.str.extract(r"^\{(.*)\}$").cast(pl.Float64, strict=False).to_numpy()
    return weights, (weights >= 0) & (weights <= HEAVIEST)
