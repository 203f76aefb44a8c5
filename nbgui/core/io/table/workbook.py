"""A sheet of an XLSX workbook."""

import logging
import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import ParseError

import fastexcel
import numpy as np
import polars as pl

from nbgui.core.errors import UserError
from nbgui.core.formatting import quoted
from nbgui.core.io.cells import ByColumn, stoppable
from nbgui.core.io.source import ReadOptions, quoted_list
from nbgui.core.io.table.grid import HEAD_ROWS, Rows, head_is_full
from nbgui.core.io.table.merged import fill_merged, ranges_of
from nbgui.core.io.table.numbers import TEXT_SIGN
from nbgui.core.io.table.workbook_size import check_workbook_size
from nbgui.core.notice import Notice
from nbgui.core.work import Progress

_CELLS_PER_BATCH = 500_000
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError, ParseError)
_DAMAGED = "It is not an XLSX workbook, or is damaged or cut off. Save it again as XLSX or CSV."

# The library under fastexcel warns of harmless things, such as a sheet that holds a chart.
logging.getLogger("calamine").addHandler(logging.NullHandler())


class Sheet:
    cut_short = False
    typed = True

    def __init__(self, path: Path, options: ReadOptions, progress: Progress) -> None:
        try:
            merged = check_workbook_size(path, progress)
            loaded = stoppable(lambda: _load(path, options, merged), lambda: progress(1))
        except (*_UNREADABLE, fastexcel.FastExcelError):
            raise UserError(_DAMAGED) from None
        self.sheets, name, self._cells, self.notices = loaded
        self.options = replace(options, sheet=name)
        self.described = f"sheet {quoted(name)} of a workbook"
        others = quoted_list(other for other in self.sheets if other != name)
        if others and options.sheet is None:
            fact = f"The sheet {quoted(name)} was read, and not {others}."
            self.notices.append(Notice(fact, "You can choose another.", "--sheet", quotes_cell=True))
        height = next(rows for rows in range(HEAD_ROWS + 1) if head_is_full(rows, rows * self._cells.width))
        self.head = [[cell or "" for cell in row] for row in self._cells.head(height).rows()]

    def capacity(self, width: int, progress: Progress) -> int:
        return self._cells.height

    def rows(self, skip: int, width: int, numeric: Collection[int], progress: Progress) -> Iterator[Rows]:
        step = max(1, _CELLS_PER_BATCH // width)
        for start in range(skip, self._cells.height, step):
            progress(start / self._cells.height)
            batch = self._cells.slice(start, step)
            yield Rows(ByColumn(batch), np.arange(batch.height) + start + 1)


def _load(
    path: Path, options: ReadOptions, merged: dict[str, list[bytes]]
) -> tuple[tuple[str, ...], str, pl.DataFrame, list[Notice]]:
    book = fastexcel.read_excel(path if path.suffix == ".xlsx" else path.read_bytes())
    names, wanted = tuple(book.sheet_names), options.sheet
    if wanted is not None and wanted not in names:
        raise UserError(f"It has no sheet named {quoted(wanted)}, only {quoted_list(names)}.")
    sheets = list(_sheets_of_cells(book, names if wanted is None else [wanted]))
    if not sheets:
        raise UserError("It has no sheet of cells.")
    # The first sheet is often a cover or a few notes.
    sizes = [sheet.total_height * (sheet.width - 0.99) * (sheet.visible == "visible") for sheet in sheets]
    sheet = next((s for s, size in zip(sheets, sizes, strict=True) if 4 * size > max(sizes)), sheets[0])
    numbers = book.load_sheet(sheet.name, header_row=None, skip_rows=0, dtypes="float").to_polars()
    cells = pl.DataFrame(list(map(_as_shown, sheet.to_polars(), numbers)))
    if _may_hold_thousands(cells, options):
        # Read as truth values, number cells give one and text cells none.
        truths = book.load_sheet(sheet.name, header_row=None, skip_rows=0, dtypes="boolean").to_polars()
        cells = pl.DataFrame(list(map(_with_text_sign, cells, truths)))
    first_column = min((column.absolute_index for column in sheet.selected_columns), default=0)
    return names, sheet.name, *fill_merged(cells, ranges_of(path, sheet.name, merged), first_column)


def _sheets_of_cells(book: fastexcel.ExcelReader, names: Collection[str]) -> Iterator[fastexcel.ExcelSheet]:
    for name in names:
        try:
            yield book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        except fastexcel.CalamineError as error:
            if "chart" not in str(error).lower():
                raise


def _may_hold_thousands(cells: pl.DataFrame, options: ReadOptions) -> bool:
    """Whether it matters which cells are text, as 6.500 can be 6500 there."""
    if not cells.width:
        return False
    has = ByColumn(cells).stacked(range(cells.width)).str.contains
    commas_expected = "," in (options.habits.decimal, options.decimal) or has(r"^-?[0-9.]+,[0-9]+$").any()
    return commas_expected and has(r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$").any()


def _with_text_sign(cells: pl.Series, truths: pl.Series) -> pl.Series:
    is_text = truths.is_null() & cells.str.contains(r"^-?[0-9]*\.[0-9]+$").fill_null(False)
    return (cells + TEXT_SIGN).zip_with(is_text, cells).alias(cells.name)


def _as_shown(texts: pl.Series, numbers: pl.Series) -> pl.Series:
    """As text, fastexcel rounds numbers to nine decimals and writes TRUE in small letters."""
    texts, numbers = texts.cast(pl.String), numbers.cast(pl.Float64)
    rounded = (texts.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    logical = texts.is_in(["true", "false"]).fill_null(False) & numbers.is_not_null()
    shown = numbers.cast(pl.String).zip_with(rounded, texts) if rounded.any() else texts
    return (shown.str.to_uppercase().zip_with(logical, shown) if logical.any() else shown).alias(texts.name)
