"""A sheet of an XLSX workbook."""

import re
import threading
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, wait
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import fastexcel
import numpy as np
import polars as pl

from nbgui.core.errors import UserError
from nbgui.core.formatting import listed
from nbgui.core.io.source import ReadOptions
from nbgui.core.io.table.grid import HEAD_ROWS, Rows, head_is_full
from nbgui.core.io.text import check_bytes
from nbgui.core.io.wording import quoted
from nbgui.core.limits import check_table_size
from nbgui.core.work import Progress, stage

Outcome = TypeVar("Outcome")

_CELLS_PER_BATCH = 500_000
_DAMAGED = "It is not an XLSX workbook, or is damaged or cut off. Save it again as XLSX or CSV."
_FILLED_CELL = r"""<(?:\w+:)?c\s(?:[^>]*\s)?r=["'][A-Za-z]+\d+["'](?:[^>]*[^/>])?>"""


class Sheet:
    cut_short = False

    def __init__(self, path: Path, options: ReadOptions, progress: Progress) -> None:
        try:
            _check_size(path, stage(progress, 0, 0.3))
            self.sheets, name, self._cells = _stoppable(lambda: _load(path, options.sheet), progress)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, fastexcel.FastExcelError):
            raise UserError(_DAMAGED) from None
        self.options = replace(options, sheet=name)
        self.described = f"sheet {quoted(name)} of a workbook"
        others = listed([quoted(other) for other in self.sheets if other != name])
        left = f"The sheet {quoted(name)} was read, and not {others}. You can choose another."
        self.notices = [left] if others and options.sheet is None else []
        height = next(rows for rows in range(HEAD_ROWS + 1) if head_is_full(rows, rows * self._cells.width))
        self.head = [[cell or "" for cell in row] for row in self._cells.head(height).rows()]

    def capacity(self, width: int, progress: Progress) -> int:
        return self._cells.height

    def rows(self, skip: int, width: int, numeric: Collection[int], progress: Progress) -> Iterator[Rows]:
        step = max(1, _CELLS_PER_BATCH // width)
        for start in range(skip, self._cells.height, step):
            progress(start / self._cells.height)
            batch = self._cells.slice(start, step)
            yield Rows(batch.get_columns(), np.arange(batch.height) + start + 1)


def _check_size(path: Path, progress: Progress) -> None:
    """A sheet is loaded as a full rectangle, so two cells in far corners would take all the memory."""
    with zipfile.ZipFile(path) as archive:
        total, done = sum(member.file_size for member in archive.infolist()), 0
        check_bytes(total)
        for member in archive.infolist():
            height, width, end = 0, 0, b""
            with archive.open(member) as stream:
                while piece := stream.read(1 << 21):
                    done += len(piece)
                    progress(done / total)
                    rows, columns = _extent((end + piece).decode(errors="ignore"))
                    height, width, end = max(height, rows), max(width, columns), piece[-1000:]
                    check_table_size(height, width)


def _extent(xml: str) -> tuple[int, int]:
    tags = pl.Series([xml]).str.extract_all(_FILLED_CELL).explode().drop_nulls()
    if tags.is_empty():
        return 0, 0
    places = tags.str.extract_groups(r"""\sr=["']([A-Za-z]{1,9})[A-Za-z]*(\d{1,15})""").struct.unnest()
    columns = (
        sum(26**power * (ord(letter) - 64) for power, letter in enumerate(reversed(letters.upper())))
        for letters in places["1"].unique()
    )
    return int(places["2"].cast(pl.Int64).to_numpy().max()), max(columns)


def _load(path: Path, wanted: str | None) -> tuple[tuple[str, ...], str, pl.DataFrame]:
    book = fastexcel.read_excel(path if re.search(r"\.xls[xm]$", path.name) else path.read_bytes())
    names = tuple(book.sheet_names)
    if wanted is not None and wanted not in names:
        raise UserError(f"It has no sheet named {quoted(wanted)}, only {listed(list(map(quoted, names)))}.")
    sheets = list(_sheets_of_cells(book, names if wanted is None else [wanted]))
    if not sheets:
        raise UserError("It has no sheet of cells.")
    # The first sheet is often a cover or a few notes.
    sizes = [sheet.total_height * (sheet.width - 0.99) * (sheet.visible == "visible") for sheet in sheets]
    sheet = next((s for s, size in zip(sheets, sizes, strict=True) if 4 * size > max(sizes)), sheets[0])
    numbers = book.load_sheet(sheet.name, header_row=None, skip_rows=0, dtypes="float").to_polars()
    return names, sheet.name, pl.DataFrame(list(map(_as_shown, sheet.to_polars(), numbers)))


def _sheets_of_cells(book: fastexcel.ExcelReader, names: Collection[str]) -> Iterator[fastexcel.ExcelSheet]:
    for name in names:
        try:
            yield book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        except fastexcel.CalamineError as error:
            if "chart" not in str(error).lower():
                raise


def _as_shown(texts: pl.Series, numbers: pl.Series) -> pl.Series:
    """As text, fastexcel rounds numbers to nine decimals and writes TRUE in small letters."""
    texts, numbers = texts.cast(pl.String), numbers.cast(pl.Float64)
    rounded = (texts.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    logical = texts.is_in(["true", "false"]).fill_null(False) & numbers.is_not_null()
    shown = numbers.cast(pl.String).zip_with(rounded, texts) if rounded.any() else texts
    return (shown.str.to_uppercase().zip_with(logical, shown) if logical.any() else shown).alias(texts.name)


def _stoppable(work: Callable[[], Outcome], progress: Progress) -> Outcome:
    """fastexcel cannot be interrupted, so on Stop its thread is left to run out."""
    outcome: Future[Outcome] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)
        except BaseException:  # A panic in the library's Rust code.
            outcome.set_exception(UserError(_DAMAGED))

    threading.Thread(target=run, daemon=True).start()
    while not wait([outcome], timeout=0.05).done:
        progress(0.3)
    return outcome.result()
