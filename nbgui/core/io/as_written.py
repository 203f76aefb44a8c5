"""Giving out a table's cells as their author wrote them, with further columns beside them."""

from codecs import BOM_UTF8
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from nbgui.core.arrays import Floats, Ints
from nbgui.core.data.dataset import MISSING_CODE, Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.io.atomic import replacing, stamp
from nbgui.core.io.cells import as_list, factorize
from nbgui.core.io.output import Spelled, iso_dates, number_texts, write_lines
from nbgui.core.io.source import ReadOptions, Source, Written
from nbgui.core.io.table.numbers import TEXT_SIGN
from nbgui.core.io.table.writer import is_ascii
from nbgui.core.io.threads import ahead
from nbgui.core.io.write import write_file
from nbgui.core.notice import Notice
from nbgui.core.work import Progress, silent, stage

_SPECIAL = r"""^[=+\-@]|[,;|"\t\r\n]"""
_FORMULA = r"^[=+\-@\t\r]"
# What a spreadsheet does not run although it starts with a sign: a number in any dress, and dashes.
_HARMLESS = r"^([+-]\p{Sc}?[\d.,][\d.,:' ]*([eE][+-]?\d+)?\s?[%\p{Sc}\p{L}°²³/]{0,8}|-+|\+)$"
# No sign of plus, zero in front, exponent, or more whole digits than a spreadsheet keeps.
_PLAIN_NUMBER = r"^-?(0|[1-9]\d{0,14})(\.\d+)?$"
_SHEET_DATE = r"^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?$"
_FROM_PROJECT = Notice(
    "A project keeps values and not their spelling, so dates, units and gaps may look different.",
    "Predict the file again to keep its cells as they were written.",
)


def write_beside(
    source: Source,
    added: Sequence[Attribute],
    modelled: Collection[int],
    path: Path,
    progress: Progress = silent,
    own_dialect: bool = False,
) -> tuple[Notice, ...]:
    """`added` has a value for each row of the source. `modelled` are the columns that a model has read.

    With `own_dialect`, a CSV file that came with semicolons goes back with them, for the user's spreadsheet.
    """
    table, written = source.dataset, source.written
    if written is None:  # ARFF declares its types, so its values are what it says.
        losses = write_file(replace(table, attributes=(*table.attributes, *added)), path, progress)
        return losses if source.options.header_row is None else (*losses, _FROM_PROJECT)
    if source.path and stamp(source.path) != written.stamp:
        raise UserError(f"{source.path.name} has changed since it was read. Predict it again.")
    if path.suffix.lower() == ".csv":
        _write_csv(written, added, source.options if own_dialect else ReadOptions(), path, progress)
        return ()
    batches = list(_batches(written, stage(progress, 0, 0.2)))
    rows, own = np.concatenate([rows for _, rows in batches]), []
    for index, column in enumerate(table.attributes):
        progress(0.2)
        cells = pl.concat([run.slice(index * len(at), len(at)) for run, at in batches]).replace("", None)
        own.append(_typed(_spread(column, rows), cells, index in modelled, written.grid.typed))
    whole = Dataset(table.name, (*own, *(_spread(column, rows) for column in added)))
    return write_file(whole, path, stage(progress, 0.3, 1))


def _batches(written: Written, progress: Progress) -> Iterator[tuple[pl.Series, Ints]]:
    """The columns end to end, and each row's place in the dataset: -1 for a blank row, which is kept."""
    numbers, blank, seen = written.row_numbers, [""] * len(written.layout.names), 0
    for rows in ahead(written.grid.rows(written.layout.skip, len(blank), (), progress)):
        places = numbers.searchsorted(rows.numbers).clip(max=len(numbers) - 1)
        was_read = numbers[places] == rows.numbers
        seen += int(was_read.sum())
        kept = was_read if was_read.all() else was_read | rows.equal_to(blank) & (rows.numbers < numbers[-1])
        if kept.any():
            own = rows.keep(kept).cells.stacked(written.columns)
            own = own.str.strip_suffix(TEXT_SIGN) if written.grid.typed else own
            yield own, np.where(was_read, places, -1)[kept]
    if seen != len(numbers):
        raise UserError("The file changed while it was being read. Try again.")


def _spread(column: Attribute, rows: Ints) -> Attribute:
    gap = MISSING_CODE if column.kind.has_labels else np.nan
    return replace(column, values=np.where(rows < 0, gap, column.values.take(rows)))


def _write_csv(
    written: Written, added: Sequence[Attribute], read: ReadOptions, path: Path, progress: Progress
) -> None:
    layout, separator = written.layout, ";" if read.separator == ";" else ","
    own_names = layout.written_names if layout.header_row else layout.names
    names = [*(own_names[column] for column in written.columns), *(column.name for column in added)]
    labels = [_for_csv(pl.Series([*column.labels, None], dtype=pl.String), separator) for column in added]
    with replacing(path) as scratch, scratch.open("wb") as file:
        if not (written.grid.is_ascii() and is_ascii(added)):
            file.write(BOM_UTF8)
        file.write(separator.join(_for_csv(pl.Series(names), separator)).encode() + b"\n")
        for own, rows in _batches(written, progress):
            cells, height = _for_csv(own, separator), len(rows)
            if written.grid.typed:  # A day has no time in the sheet, and gets one on reading.
                cells = cells.str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1")
            order = np.arange(height)
            line: list[Floats | Spelled] = [
                Spelled(order, cells.slice(start, height)) for start in range(0, len(cells), height)
            ]
            for column, texts in zip(added, labels, strict=True):
                values = _spread(column, rows).values
                if column.kind.has_labels:
                    line.append(Spelled(values, texts))
                elif separator == ";" and read.decimal == ",":
                    line.append(Spelled(order, number_texts(values).str.replace(".", ",", literal=True)))
                else:
                    line.append(values)
            write_lines(file, line, height, "", silent, separator)


def _for_csv(cells: pl.Series, separator: str) -> pl.Series:
    """In quotes where needed, and behind an apostrophe where a spreadsheet would run the text."""
    places = (cells.str.contains(_SPECIAL) & cells.cast(pl.Float64, strict=False).is_null()).arg_true()
    if not len(places):
        return cells
    texts = cells.gather(places)
    texts = ("'" + texts).zip_with(texts.str.contains(_FORMULA) & ~texts.str.contains(_HARMLESS), texts)
    in_quotes = '"' + texts.str.replace_all('"', '""', literal=True) + '"'
    needs_quotes = texts.str.contains(rf'[{separator};|"\t\r\n]')
    return cells.clone().scatter(places, in_quotes.zip_with(needs_quotes, texts))


def _typed(column: Attribute, cells: pl.Series, modelled: bool, from_sheet: bool) -> Attribute:
    """For a format with types: numbers and dates stay so where they show as written, and the rest is text."""
    if column.kind is Kind.DATE:
        iso = None if from_sheet else iso_dates(column.values, silent)[0].texts
        same = cells.str.contains(_SHEET_DATE) if iso is None else cells == iso
        if same.all() and cells.null_count() == column.missing.sum():
            return column
    elif column.clock and from_sheet and cells.null_count() == column.missing.sum():
        return column
    elif column.kind is Kind.NUMERIC or from_sheet:
        numbers = cells.cast(pl.Float64, strict=False)
        values, plain = numbers.to_numpy(), cells.str.contains(_PLAIN_NUMBER)
        # What the model reads as 5.0 is a measurement, but another column's 250.10 may be a code.
        is_measure = modelled and not column.kind.has_labels and np.array_equal(values, column.values, True)
        is_small = cells.str.contains(r"^-?\d(\.\d+)?e-\d+$")
        shows = (plain & is_measure) | ((plain | is_small) & (cells == number_texts(values)))
        if numbers.null_count() == cells.null_count() and shows.all():
            return Attribute(column.name, Kind.NUMERIC, values)
    distinct, codes = factorize(cells)
    blanks = int(cells.has_nulls())
    kind = Kind.NOMINAL if column.kind is Kind.NOMINAL else Kind.TEXT
    return Attribute(column.name, kind, codes - blanks, tuple(as_list(distinct.slice(blanks))))
