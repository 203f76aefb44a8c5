"""Merged cells, which a workbook stores as one value and blanks."""

import numpy as np
import polars as pl

from nbgui.core.arrays import Bools
from nbgui.core.io.table.sheet_writer import column_letters
from nbgui.core.io.workbook.facts import Range
from nbgui.core.notice import Notice


def fill_merged(
    cells: pl.DataFrame, ranges: list[Range], first_column: int
) -> tuple[pl.DataFrame, list[Notice]]:
    """Repeat each value down its range, with notices. Repeated across, a title would pass for a header."""
    spans: dict[int, list[tuple[int, int]]] = {}
    down, across = [], []
    for left, top, right, bottom in ranges:
        text = f"{column_letters(left - 1)}{top}:{column_letters(right - 1)}{bottom}"
        column = left - 1 - first_column
        if left != right:
            across.append(text)
        if 0 <= column < cells.width and top < min(bottom, cells.height):
            spans.setdefault(column, []).append((top, min(bottom, cells.height)))
            down.append(text)
    if spans:
        # A row that has nothing of its own only makes the one above it taller.
        filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series().to_numpy()
        cells = cells.with_columns(_filled_down(cells[:, c], rows, filled) for c, rows in spans.items())
    facts = [f"Merged cells such as {text} give their value to each of their rows." for text in down[:1]]
    facts += [f"Merged cells such as {text} count for their first column only." for text in across[:1]]
    return cells, list(map(Notice, facts))


def _filled_down(column: pl.Series, spans: list[tuple[int, int]], filled: Bools) -> pl.Series:
    """A span runs from the row after the value up to its end, from 0."""
    starts, ends = (np.bincount(edges, minlength=len(column) + 1) for edges in zip(*spans, strict=True))
    covered, rows = (starts - ends).cumsum()[:-1] > 0, np.arange(len(column))
    return column.gather(np.where(filled, np.maximum.accumulate(np.where(covered, 0, rows)), rows))
