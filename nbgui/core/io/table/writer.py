"""Writing CSV and XLSX."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from nbgui.core.arrays import Floats
from nbgui.core.clock import HOUR
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.data.labels import label_rows
from nbgui.core.errors import UserError
from nbgui.core.formatting import listed, quoted
from nbgui.core.io.cells import clock_texts
from nbgui.core.io.formulas import spreadsheet_safe
from nbgui.core.io.output import Spelled, iso_dates, spelled, write_lines
from nbgui.core.io.source import quoted_list
from nbgui.core.io.table.missing import BLANKS
from nbgui.core.io.table.sheet_writer import write_sheet
from nbgui.core.work import Progress

_NEEDS_QUOTES = re.compile(r"""[,;|"'\t\r\n]""")
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_575, 16_384, 32_767


def write_csv(dataset: Dataset, path: Path, progress: Progress) -> list[str]:
    columns = [_csv_column(attribute, progress) for attribute in dataset.attributes]
    with path.open("wb") as file:
        if not is_ascii(dataset.attributes):
            file.write(BOM_UTF8)
        file.write(",".join(_csv_cell(attribute.name) for attribute in dataset.attributes).encode() + b"\n")
        write_lines(file, columns, dataset.row_count, "", progress)
    return _losses(dataset, "CSV")


def write_xlsx(dataset: Dataset, path: Path, progress: Progress) -> list[str]:
    _check_fits_sheet(dataset)
    write_sheet(dataset, path, progress)
    return _losses(dataset, "XLSX")


def is_ascii(attributes: Iterable[Attribute]) -> bool:
    """Excel misreads any other CSV file unless it starts with a byte-order mark."""
    return all(
        attribute.name.isascii() and all(map(str.isascii, attribute.labels)) for attribute in attributes
    )


def _csv_column(attribute: Attribute, progress: Progress) -> Floats | Spelled:
    if attribute.kind.has_labels:
        return spelled(attribute.values, attribute.labels, _csv_cell, progress)
    if attribute.clock and not np.isinf(attribute.values).any():
        milliseconds = pl.Series(np.round(attribute.values * HOUR), nan_to_null=True).cast(
            pl.Int64, strict=False
        )
        return Spelled(np.arange(len(milliseconds)), clock_texts(milliseconds))
    return iso_dates(attribute.values, progress)[0] if attribute.kind is Kind.DATE else attribute.values


def _csv_cell(text: str) -> str:
    text = spreadsheet_safe(text.replace("\0", " "))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _check_fits_sheet(dataset: Dataset) -> None:
    if dataset.row_count > _SHEET_ROWS or len(dataset.attributes) > _SHEET_COLUMNS:
        raise UserError(
            f"A sheet holds at most {_SHEET_ROWS:,} rows and {_SHEET_COLUMNS:,} columns. Save as CSV or ARFF."
        )
    for attribute in dataset.attributes:
        if any(len(text) > _CELL_CHARACTERS for text in (attribute.name, *attribute.labels)):
            raise UserError(
                f"{quoted(attribute.name)} has text longer than the {_CELL_CHARACTERS:,} characters "
                "that a cell holds. Save as CSV or ARFF."
            )


def _losses(dataset: Dataset, form: str) -> list[str]:
    attributes, lost = dataset.attributes, []
    if dataset.weights is not None and (dataset.weights != 1).any():
        lost.append("the rows' weights")
    if any(attribute.weight != 1 for attribute in attributes):
        lost.append("the attributes' weights")
    nominal = (attribute for attribute in attributes if attribute.kind is Kind.NOMINAL)
    if any(not label_rows(a).all() or list(a.labels) != sorted(a.labels) for a in nominal):
        lost.append("the declared labels and their order")
    notices = [f"{form} cannot hold {listed(lost)}. Save as ARFF to keep them."] if lost else []
    changed = [a.name for a in attributes if any(text in BLANKS or text != text.strip() for text in a.labels)]
    if changed:
        notices.append(
            f"{quoted_list(changed)}: text that is empty or ? will be read back from {form} "
            "as missing, and spaces around text will be dropped. Save as ARFF to keep them."
        )
    blank = np.ones(dataset.row_count, bool)
    for attribute in attributes:
        if blank.any():
            blank &= attribute.missing
    if blank.any():
        notices += [f"Rows in which every value is missing are blank in {form}, and are skipped on reading."]
    return notices
