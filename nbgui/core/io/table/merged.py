"""Merged cells, which a workbook stores as one value and blanks."""

import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import polars as pl

from nbgui.core.arrays import Bools
from nbgui.core.io.table.workbook_size import column_number
from nbgui.core.notice import Notice


def ranges_of(path: Path, sheet: str, by_part: dict[str, list[bytes]]) -> list[str]:
    """The merged ranges of the sheet with this name."""
    if not by_part:
        return []
    with zipfile.ZipFile(path) as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    entries = [entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet]
    ids = [value for entry in entries for key, value in entry.items() if key.endswith("}id")]
    parts = ["xl/" + re.sub("^/?xl/", "", link.get("Target", "")) for link in links if link.get("Id") in ids]
    return [cells.decode() for part in parts for cells in by_part.get(part, [])]


def fill_merged(
    cells: pl.DataFrame, ranges: list[str], first_column: int
) -> tuple[pl.DataFrame, list[Notice]]:
    """Repeat each value down its range, with notices. Repeated across, a title would pass for a header."""
    spans: dict[int, list[tuple[int, int]]] = {}
    down, across = [], []
    for text in ranges:
        left, top, right, bottom = re.findall(r"\d+|[A-Z]+", text)
        column = column_number(left) - 1 - first_column
        if left != right:
            across.append(text)
        if 0 <= column < cells.width and int(top) < min(int(bottom), cells.height):
            spans.setdefault(column, []).append((int(top), min(int(bottom), cells.height)))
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
