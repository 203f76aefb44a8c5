"""A sheet of a workbook, as a grid of the texts that its cells show."""

import logging
import struct
from collections.abc import Callable, Sequence
from dataclasses import replace
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import fastexcel
import polars as pl

from nbgui.core.errors import UserError
from nbgui.core.formatting import quoted, short
from nbgui.core.io.cells import ByColumn, clock_texts
from nbgui.core.io.content import ZIP_FAULTS, Content, Format
from nbgui.core.io.source import ReadOptions, quoted_list
from nbgui.core.io.table.grid import Loaded
from nbgui.core.io.table.numbers import TEXT_SIGN
from nbgui.core.io.threads import stoppable
from nbgui.core.io.workbook import ods, xls, xlsx
from nbgui.core.io.workbook.facts import BookFacts, SheetFacts
from nbgui.core.io.workbook.merged import fill_merged
from nbgui.core.notice import Notice
from nbgui.core.work import Progress

_LOOKS: dict[Format, Callable[[Content, Progress], BookFacts]] = {
    Format.XLSX: xlsx.look_through,
    Format.XLS: xls.look_through,
    Format.ODS: ods.look_through,
}
_FAULTS = (*ZIP_FAULTS, OSError, RuntimeError, ValueError, LookupError, ParseError, ExpatError, struct.error)
# Excel holds a time as a date in the first year of its calendar, which starts in 1900 or in 1904.
_EARLY_DATE = r"^(1899|1900|1903|1904)-\d\d-\d\d "
_YEAR = 365 * 86_400_000

# The library under fastexcel warns of harmless things, such as a sheet that holds a chart.
logging.getLogger("calamine").addHandler(logging.NullHandler())


def open_sheet(content: Content, options: ReadOptions, progress: Progress) -> Loaded:
    try:
        facts = _LOOKS[content.format](content, progress)
        return stoppable(lambda: _load(facts, options, content.format), lambda: progress(1))
    except BaseException as error:
        # fastexcel has no name for the exception that a panic in its Rust code raises.
        if (
            isinstance(error, (*_FAULTS, fastexcel.FastExcelError))
            or type(error).__name__ == "PanicException"
        ):
            kind = content.format.name
            raise UserError(f"It is an {kind} workbook that is damaged or cut off. Save it again.") from error
        raise


def _load(facts: BookFacts, options: ReadOptions, form: Format) -> Loaded:
    book = fastexcel.read_excel(facts.data)
    names, wanted = tuple(book.sheet_names), options.sheet
    if wanted is not None and wanted not in names:
        raise UserError(f"It has no sheet named {quoted(wanted)}, only {quoted_list(names)}.")
    about = {name: facts.sheet(place, name) for place, name in enumerate(names) if wanted in (None, name)}
    sheet = _chosen(book, about)
    cells = _cells(book, sheet, options)
    if form is Format.ODS:  # Its dates come in another spelling.
        days = pl.all().str.replace(r"^(\d{4}-\d\d-\d\d)$", "${1}T00:00:00")
        cells = cells.select(days.str.replace(r"^(\d{4}-\d\d-\d\d)T", "$1 "))
    first_column = min((column.absolute_index for column in sheet.selected_columns), default=0)
    cells, merging = fill_merged(cells, about[sheet.name].merged, first_column)
    options = replace(options, encoding=None, separator=None, sheet=sheet.name)
    grid = Loaded(cells, options, f"sheet {quoted(sheet.name)} of a workbook")
    grid.sheets, grid.notices = names, [*about[sheet.name].notices(), *merging]
    if others := quoted_list(other for other in about if other != sheet.name):
        fact = f"The sheet {quoted(sheet.name)} was read, and not {others}."
        grid.notices.append(Notice(fact, "You can choose another.", "--sheet", quotes_cell=True))
    return grid


def _chosen(book: fastexcel.ExcelReader, about: dict[str, SheetFacts]) -> fastexcel.ExcelSheet:
    """The first sheet is often a cover or a few notes. A fault matters only on the sheet that is chosen."""
    sheets: list[tuple[float, fastexcel.ExcelSheet | UserError]] = []
    for name, facts in about.items():
        try:
            if facts.problem:
                raise facts.problem
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            sheets.append((sheet.total_height * (sheet.width - 0.99) * (sheet.visible == "visible"), sheet))
        except (UserError, fastexcel.FastExcelError) as error:
            cause = short(str(error).partition("\n")[0].removeprefix("calamine error: ").rstrip("."), 200)
            if isinstance(error, UserError) or "chart" not in cause.lower():
                problem = UserError(f"The sheet {quoted(name)} cannot be read. {cause}.", "--sheet")
                sheets.append((facts.filled / 2, problem))
    if not sheets:
        raise UserError("It has no sheet of cells.")
    largest = max(size for size, _ in sheets)
    chosen = next((sheet for size, sheet in sheets if 4 * size > largest), sheets[0][1])
    if isinstance(chosen, UserError):
        raise chosen
    return chosen


def _cells(book: fastexcel.ExcelReader, sheet: fastexcel.ExcelSheet, options: ReadOptions) -> pl.DataFrame:
    def read_as(kind: fastexcel.DType) -> Sequence[pl.Series]:
        return (
            book.load_sheet(sheet.name, header_row=None, skip_rows=0, dtypes=kind).to_polars().get_columns()
        )

    cells = pl.DataFrame(list(map(_as_shown, sheet.to_polars(), read_as("float"))))
    if _holds(cells, _EARLY_DATE):
        cells = pl.DataFrame(list(map(_with_times, cells, read_as("duration"))))
    if _may_hold_thousands(cells, options):
        # Read as truth values, number cells give one and text cells none.
        cells = pl.DataFrame(list(map(_with_text_sign, cells, read_as("boolean"))))
    return cells


def _with_times(cells: pl.Series, durations: pl.Series) -> pl.Series:
    """In a column whose dates all lie within a year of the calendar's start, they are times."""
    milliseconds = durations.cast(pl.Duration("ms")).to_physical()
    if not (milliseconds.abs() < _YEAR).all():
        return cells
    return clock_texts(milliseconds).fill_null(cells).alias(cells.name)


def _may_hold_thousands(cells: pl.DataFrame, options: ReadOptions) -> bool:
    """Whether it matters which cells are text, as 6.500 can be 6500 there."""
    has_commas = "," in (options.habits.decimal, options.decimal) or _holds(cells, r"^-?[0-9.]+,[0-9]+$")
    return has_commas and _holds(cells, r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$")


def _holds(cells: pl.DataFrame, pattern: str) -> bool:
    return cells.width > 0 and ByColumn(cells).stacked(range(cells.width)).str.contains(pattern).any()


def _with_text_sign(cells: pl.Series, truths: pl.Series) -> pl.Series:
    is_text = truths.is_null() & cells.str.contains(r"^-?[0-9]*\.[0-9]+$").fill_null(False)
    return (cells + TEXT_SIGN).zip_with(is_text, cells).alias(cells.name)


def _as_shown(texts: pl.Series, numbers: pl.Series) -> pl.Series:
    """As text, fastexcel rounds numbers to nine decimals and writes TRUE in small letters."""
    if texts.null_count() == len(texts):  # One stray cell can leave thousands of such columns.
        return texts.cast(pl.String)
    texts, numbers = texts.cast(pl.String), numbers.cast(pl.Float64)
    rounded = (texts.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    logical = texts.is_in(["true", "false"]).fill_null(False) & numbers.is_not_null()
    shown = numbers.cast(pl.String).zip_with(rounded, texts) if rounded.any() else texts
    return (shown.str.to_uppercase().zip_with(logical, shown) if logical.any() else shown).alias(texts.name)
