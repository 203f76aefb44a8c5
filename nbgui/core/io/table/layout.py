"""Where the table is among titles, blank rows and notes, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from nbgui.core.errors import UserError
from nbgui.core.io.source import NO_HEADER
from nbgui.core.io.table.numbers import BLANKS, MISSING_WORDS

NOTE_ROWS = 30
_ROWS_JUDGED = 150
_COLUMNS_JUDGED = 300
# A number or a date, in any dress.
_FIGURE = re.compile(
    r"(?i)[-+−–(]?[$€£¥]? ?[-.,]?\d[\d.,:/'’\s+-]*([et][\d.:+-]+z?)?\s?[%$€£)]?|[+-]?inf(inity)?"
)
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|summe|gesamt|合計|合计|总计):?")
_NOTE = re.compile(r"(?i)[#*]|(source|notes?|quelle)\b.*:|\(?\d+ rows?\b")


@dataclass(frozen=True)
class Layout:
    # From 1, or NO_HEADER.
    header_row: int
    # The number of rows above the data.
    skip: int
    # As the header has them, so "" where it has none.
    written_names: list[str]
    names: list[str]
    notices: list[str]


def find_layout(head: list[list[str]], header_row: int | None) -> Layout:
    rows = [[cell.strip() for cell in row] for row in head]
    if not any(map(any, rows)):
        raise UserError("It is empty.")
    if header_row is None:
        header_row, skip = _find_header([row[:_COLUMNS_JUDGED] for row in rows[:_ROWS_JUDGED]])
    elif 0 <= header_row <= len(rows):
        skip = header_row
    else:
        raise UserError(f"Row {header_row:,} cannot be the header: choose one from 1 to {len(rows):,}.")
    written = [" ".join(name.splitlines()) for name in rows[header_row - 1]] if header_row else []
    body = [row for row in rows[skip:] if any(row)]
    usual = max(Counter(map(len, body)).items(), key=lambda item: item[::-1], default=(0, 0))[0]
    if usual == len(written) + 1 and written and written[0] and _has_row_names(body, usual):
        written = ["", *written]
    elif written and usual > len(written) and len(body) < 3:
        usual = len(written)
    written += [""] * (max(usual, 1) - len(written))
    notices = []
    if titles := sum(map(any, rows[: skip - bool(header_row)])):
        notices.append(f"{'One row' if titles == 1 else f'{titles} rows'} above the table: taken as a title.")
    return Layout(header_row, skip, written, _distinct_names(written), notices)


def count_notes(tail: list[tuple[int, list[str]]], width: int) -> int:
    """How many of the last rows, given with their numbers and without blank ones, are notes or totals."""
    usual = max((_filled(row[:width]) for _, row in tail), default=0)
    start = len(tail)
    for index in range(len(tail) - 1, 0, -1):
        (number, row), above = tail[index], [row for _, row in tail[:index]]
        column, text = next(((i, cell) for i, cell in enumerate(row) if cell), (0, ""))
        others = [cells[column] for cells in above if column < len(cells) and _filled(cells) > 1]
        if text in others or _is_gap(text) or _FIGURE.fullmatch(text):
            break
        after_gap = number > tail[index - 1][0] + 1
        among_figures = 2 * sum(bool(_FIGURE.fullmatch(cell)) for cell in others) > len(others)
        sparse = _filled(row) < usual and 2 * _filled(row) <= usual + 1
        prose = " " in text and not any(" " in cell for cell in others)
        if (
            _TOTAL.fullmatch(text)
            or (_NOTE.match(text) and not any(map(_NOTE.match, others)) and usual > 1)
            or (sparse and (after_gap or among_figures or prose))
            or (after_gap and prose and (among_figures or len(row) != width))
        ):
            start = index
        elif not sparse:
            break
    return len(tail) - start


def _find_header(rows: list[list[str]]) -> tuple[int, int]:
    """The header's row number, and the number of rows above the data."""
    counts = [_filled(row) for row in rows]
    fuller = sorted(count for count in counts if count > 1) or [1]
    usual = fuller[len(fuller) * 3 // 4]
    if 10 * len(fuller) < sum(map(bool, counts)) and fuller[0] > 1 and counts[0] == 1 == counts[-1]:
        usual = 1
    wide = [
        i
        for i, row in enumerate(rows)
        if 2 * counts[i] > usual or (counts[i] and counts[i] == len(row) - 1 == usual - 1 and not row[0])
    ]
    later = [rows[i] for i in wide[max(1, len(wide) // 3) :]]
    figures = [c for c in range(max(map(len, rows))) if _mostly_figures([r[c] for r in later if c < len(r)])]
    first_data = next((i for i in wide if _is_data(rows[i], figures)), None) if figures else None
    above = [i for i in wide if i < first_data] if first_data is not None else wide[:5]
    if above:
        # Among equals, the first row below the last blank one.
        blanks = [counts[:i].count(0) if first_data is not None else 0 for i in above]
        fullness = [counts[i] + (not rows[i][0] and counts[i] == usual - 1) for i in above]
        header = -max(zip(fullness, blanks, [-i for i in above], strict=True))[2]
        if first_data is not None or not _repeats_below(rows[header], rows[header + 1 :]):
            return header + 1, header + 1
    if _numbers_columns(rows[wide[0]]) and not any(_numbers_columns(rows[i]) for i in wide[1:3]):
        return wide[0] + 1, wide[0] + 1
    # Rows that are mostly empty are still data, unless they are single lines of text.
    titles = [
        i for i in range(wide[0]) if counts[i] and (len(rows[i]) < usual or not _is_data(rows[i], figures))
    ]
    return NO_HEADER, max(titles, default=-1) + 1


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _is_gap(cell: str) -> bool:
    return cell in BLANKS or cell.lower() in MISSING_WORDS


def _mostly_figures(cells: list[str]) -> bool:
    known = [cell for cell in cells if not _is_gap(cell)]
    return 3 * sum(bool(_FIGURE.fullmatch(cell)) for cell in known) > 2 * len(known)


def _is_data(row: list[str], figures: list[int]) -> bool:
    return all(_is_gap(row[c]) or _FIGURE.fullmatch(row[c]) for c in figures if c < len(row))


def _repeats_below(row: list[str], below: list[list[str]]) -> bool:
    """Labels come again in their columns, and names do not."""
    again = sum(any(other[c : c + 1] == [cell] for other in below) for c, cell in enumerate(row) if cell)
    return 2 * again >= _filled(row) and len(set(row)) > 0 and again > 0


def _numbers_columns(row: list[str]) -> bool:
    """Whether the figures are names: 0, 1, 2 … or a run of years."""
    figures = [cell for cell in row if _FIGURE.fullmatch(cell)]
    if len(figures) < 2 or not all(cell.isdecimal() and len(cell) < 7 for cell in figures):
        return False
    numbers = list(map(int, figures))
    if all(1800 < number < 2200 for number in numbers):
        return all(0 < abs(after - before) <= 10 for before, after in pairwise(numbers))
    return len(numbers) > 2 and numbers == list(range(len(numbers)))


def _has_row_names(body: list[list[str]], width: int) -> bool:
    """R leaves the first column out of the header."""
    whole = [row for row in body if len(row) == width]
    return len({row[0] for row in whole}) == len(body) > 2 and all(row[-1] for row in whole)


def _distinct_names(written: list[str]) -> list[str]:
    taken, copies, names = set(written), Counter[str](), []
    for column, name in enumerate(written, 1):
        base = distinct = name or f"Column {column}"
        copies[base] += 1
        if copies[base] > 1 or (not name and base in taken):
            copies[base] = max(copies[base], 2)
            while (distinct := f"{base} ({copies[base]})") in taken:
                copies[base] += 1
        taken.add(distinct)
        names.append(distinct)
    return names
