"""How delimited text parts and quotes its cells."""

import re
from collections import Counter

import polars as pl

from nbgui.core.errors import UserError
from nbgui.core.io.source import SPACES, TABS
from nbgui.core.io.table.looks import is_figure

_SINGLE = ",;\t|"
_LINES_JUDGED = 1_000
_QUOTED = re.compile(r'"(?:\\.|[^"\\])*+"')
_ONE_NUMBER = re.compile(r"[^,]*|[^,]*\d,\d[^,]*")


def dialect(top: str, separator: str | None, decimal: str | None) -> tuple[str, str, str | None]:
    """The separator, the quotation mark and the escape character."""
    if separator is not None and separator != TABS and (len(separator) != 1 or separator in "\"'\\\r\n\0"):
        raise UserError(f"{separator!r} cannot separate cells. Give one character, such as a comma.")
    found, quote, escape = _quoting(top, separator and separator[0])
    if separator:
        return separator, quote, escape
    lines = [
        line for line in _QUOTED.sub('""', top).split("\n")[:_LINES_JUDGED] if line.strip()[:1] not in "#"
    ]
    if lines and not _parts_better(found, lines) and _is_spaced(lines):
        return SPACES, *_quoting(top, SPACES)[1:]
    if found == "\t" and _has_doubled_tabs(lines):
        return TABS, quote, escape
    if found == decimal == "," and _is_one_column(lines):
        return ";", quote, escape
    return found, quote, escape


def _usual_count(counts: list[int]) -> int:
    """The number of cells in four lines out of five, or else 0. A header may leave out the first."""
    usual, lines = Counter(counts[::-1]).most_common(1)[0] if counts else (0, 0)
    return usual if 5 * (lines + (counts[:1] == [usual - 1])) >= 4 * len(counts) else 0


def _is_spaced(lines: list[str]) -> bool:
    """Whether runs of blanks give the lines the same number of cells, and these look like columns."""
    rows = [line.split() for line in lines]
    width = _usual_count(list(map(len, rows)))
    full = [row for row in rows if len(row) == width]
    if width < 2 or len(full) < 2:
        return False
    distinct = [len(set(column)) for column in zip(*full, strict=True)]
    # One name above two words, or the same second word in every row, is one column.
    is_one = len(rows[0]) == 1 or len({row[1] for row in full[1:]}) == 1
    if width == 2 and is_one and '""' not in full[-1]:
        return False
    has_values = all(any(is_figure(cell) or cell == '""' for cell in row) for row in full[1:][-3:])
    return has_values or (width > 2 and len(full) > 4 and 2 * max(distinct) <= len(full) + 2)


def _parts_better(separator: str, lines: list[str]) -> bool:
    """Whether it too gives the lines the same number of cells, and is not just a part of them."""
    width = _usual_count([line.count(separator) + 1 for line in lines])
    if separator == "\t":  # Aligned numbers may have one tab before their last column.
        is_aligned = 2 * sum(bool(re.search(r"\d  +[-\d]", line)) for line in lines) > len(lines)
        return width > 1 and not is_aligned
    # Decimal commas stand between digits, below a header that has none.
    is_decimal = separator == "," and "," not in lines[0] and not re.search(r"\D,|,\D", " ".join(lines))
    return width > 1 and not is_decimal


def _has_doubled_tabs(lines: list[str]) -> bool:
    """An empty cell between two tabs leaves its line as long as the others. A doubled tab makes it longer."""
    written = [line.rstrip("\t").split("\t") for line in lines]
    filled = [len(row) - row.count("") for row in written]
    width = _usual_count(filled)
    is_uneven = len({len(row) for row, count in zip(written, filled, strict=True) if count == width}) > 1
    return width > 1 and is_uneven and all(count in (1, width) for count in filled[filled.index(width) :])


def _is_one_column(lines: list[str]) -> bool:
    """With a decimal comma, 9,34 is one number, unless the names above it are two."""
    return all(map(_ONE_NUMBER.fullmatch, lines))


def _quoting(top: str, separator: str | None) -> tuple[str, str, str | None]:
    sample = _sample(top)
    rivals = "'" if separator else "';\t|"
    if '\\"' not in top and not any(mark in sample for mark in rivals):
        return separator or ",", '"', None
    import clevercsv  # Loading it takes longer than reading most files.

    found = clevercsv.Detector().detect(sample, delimiters=separator or _SINGLE) if sample else None
    separator = separator or (found and found.delimiter) or ","
    # Apostrophes and backslashes are mostly just text, so they count only where they do a job.
    if found and found.quotechar == "'" and well_quoted(re.sub(r"\\.", "x", top), separator, "'", True):
        return separator, "'", "\\" if "\\" in top else None
    escaped = found and found.escapechar == "\\" and '\\"' in top and not well_quoted(top, separator, '"')
    return separator, '"', "\\" if escaped else None


def _sample(top: str) -> str:
    """A few kilobytes that keep the shape of the rows, because clevercsv is slow on more."""
    shortened = re.sub(r'"(?:[^"]++|"")*+"', lambda cell: cell[0] if len(cell[0]) < 60 else '"text"', top)
    lines = [line[:1_000] for line in shortened.split("\n") if line.strip()]
    closed = "".join(line + '"' * (len(line) == 1_000 and line.count('"') % 2) + "\n" for line in lines)
    return closed[:8_000].rpartition("\n")[0]


def well_quoted(block: str, separator: str, quote: str, one_line: bool = False) -> bool:
    ends = rf"\x{{{ord(separator):x}}}\n"
    inside = rf"[^{quote}\n]" if one_line else f"[^{quote}]"
    cell = f"{quote}(?:{inside}|{quote}{quote})*{quote}|[^{quote}{ends}]*"
    return bool(pl.Series([block]).str.contains(rf"\A(?:(?:{cell})[{ends}])*\z").item())
