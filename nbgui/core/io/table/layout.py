"""Where the table is below titles and blank rows, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from nbgui.core.data.dataset import Kind
from nbgui.core.data.labels import NOT_TICKED
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, quoted
from nbgui.core.io.formulas import GUARDED
from nbgui.core.io.source import NO_HEADER, ReadOptions
from nbgui.core.io.table.edges import Expected, count_at_top
from nbgui.core.io.table.first_row import has_figures_for_names, is_data
from nbgui.core.io.table.grid import Grid
from nbgui.core.io.table.header import (
    Declared,
    by_code,
    declared_units,
    joined_names,
    orange_declarations,
    with_questions,
)
from nbgui.core.io.table.looks import (
    COLUMNS_JUDGED,
    figure_columns,
    filled,
    is_figure,
    known_cells,
    recurring,
)
from nbgui.core.notice import Notice

_ROWS_JUDGED = 150


@dataclass(frozen=True)
class Layout:
    # From 1, or NO_HEADER.
    header_row: int
    # The number of rows above the data.
    skip: int
    # As the header has them, so "" where it has none.
    written_names: list[str]
    names: list[str]
    notices: list[Notice]
    declared: Declared
    # Whether a row that equals the header is the header again, as in files that were joined, and not data.
    header_is_unlike_data: bool


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    first, last = options.first_row, options.last_row
    if min(first or 1, last or 1) < 1 or (last and last < (first or 1)):
        raise UserError("The last row of data cannot come before the first, and rows count from 1.")
    rows = [tidy(row) for row in grid.head[:last]]
    if not any(map(any, rows)):
        raise UserError("It is empty.")
    header_row, skip = _header_row(rows, options)
    written = [re.sub(GUARDED, r"\1", name) for name in _as_names(rows[header_row - 1])] if header_row else []
    titles = sum(map(any, rows[: skip - bool(header_row)]))
    notices = [Notice(f"Skipped {counted(titles, 'row')} of titles above the table.")] if titles else []
    if not header_row:
        fact = f"Read with no header: row {first or skip + 1} is data."
        notices.append(Notice(fact, "If it has names, set the header.", "--header-row"))
    written = _for_every_column(written, [row for row in rows[skip:] if any(row)])
    names = plain = written
    declared, further = Declared(), 0
    if header_row and not grid.is_bare:
        most = first - 1 - skip if first else len(rows)
        further, declared = _further_rows(written, rows[skip:], most, options)
    if lower := next(filter(any, rows[skip : skip + further]), None):
        if not declared.kinds and not declared.units and len(lower) <= len(written):
            written = joined_names(written, _as_names(lower))
            names = with_questions(written, lower)
        if names != plain or declared != Declared():
            rows_are = f"Row {skip + 1} is" if further == 1 else f"Rows {skip + 1} to {skip + further} are"
            notices.append(Notice(f"{rows_are} read as part of the header."))
        elif not first:
            notices.append(not_data(skip + 1, skip + further, lower, "--first-row"))
    is_unlike = not grid.is_bare and _is_unlike_data(written, rows[skip + further :])
    skip = first - 1 if first else skip + further
    return Layout(header_row, skip, written, _distinct_names(names), notices, declared, is_unlike)


def tidy(row: list[str]) -> list[str]:
    return [cell.replace("\xa0", " ").strip() for cell in row]


def not_data(first: int, last: int, cells: list[str], option: str) -> Notice:
    """Of the rows that were left out, and the cells of the first."""
    rows = f"row {first:,}, which does" if first == last else f"rows {first:,} to {last:,}, which do"
    fact = f"Skipped {rows} not fit the columns: {quoted(' '.join(filter(None, cells)))}."
    advice = f"If that is data, set the {'first' if option == '--first-row' else 'last'} row."
    return Notice(fact, advice, option, quotes_cell=True)


def expected_columns(names: list[str], options: ReadOptions) -> Expected:
    """A test or new file has its training data to go by."""
    if not options.lenient:
        return Expected(names)
    full = by_code(options.kinds)
    trained = [full.get(name, name) for name in names[:COLUMNS_JUDGED]]
    kinds = {place: options.kinds.get(name) for place, name in enumerate(trained)}
    labels = {c: options.labels.get(trained[c], ()) for c, kind in kinds.items() if kind is Kind.NOMINAL}
    return Expected(
        names,
        {place: own for place, own in labels.items() if NOT_TICKED not in own},
        {place for place, kind in kinds.items() if kind is Kind.NUMERIC},
    )


def _header_row(rows: list[list[str]], options: ReadOptions) -> tuple[int, int]:
    """The header's row number, and the number of rows down to it or above the data."""
    given, first = options.header_row, options.first_row
    if given is not None:
        if not 0 <= given <= len(rows):
            raise UserError(f"Row {given:,} cannot be the header: choose one from 1 to {len(rows):,}.")
        if first and first <= given:
            raise UserError(f"The data cannot start in row {first:,}, as the names are in row {given:,}.")
        return given, given
    judged = [row[:COLUMNS_JUDGED] for row in rows[:_ROWS_JUDGED]]
    header_row, skip = _find_header(judged)
    # What was taken for the header or for data may be the lower row of a header.
    for upper in [header_row - 2] if header_row else [skip - 1, skip]:
        if upper >= 0 and _is_upper_header(judged[upper], judged[upper + 1 :], bool(header_row)):
            header_row = skip = upper + 1
            break
    if options.lenient:
        header_row, skip = _as_in_training(rows, header_row, skip, options)
    if first and first <= header_row:
        return NO_HEADER, first - 1
    return header_row, min(skip, first - 1) if first else skip


def _is_upper_header(upper: list[str], below: list[list[str]], has_header: bool) -> bool:
    """Whether a row gives distinct names together with the next one, which cannot do so alone."""
    if len(below) < 2 or filled(upper) < 2 or not upper[0] or len(upper) != len(lower := below[0]):
        return False
    names = list(filter(None, joined_names(upper, lower)))
    is_needed = len(names) > len(set(filter(None, lower))) or (not has_header and not all(upper))
    return (
        is_needed
        and len(set(names)) == len(names)
        and not any(map(is_figure, upper + lower))
        and not recurring(upper, below)
    )


def _further_rows(
    written: list[str], below: list[list[str]], most: int, options: ReadOptions
) -> tuple[int, Declared]:
    """How many of the rows below the header are not data, up to `most`, and what those declare."""
    places = [place for place, row in enumerate(below) if any(row)]
    # Orange's row of flags may be blank.
    for flags in (*places[1:2], 1):
        if flags < most and (
            orange := orange_declarations([*below[:1], *below[flags : flags + _ROWS_JUDGED]])
        ):
            return flags + 1, orange
    if not places or places[0] >= most:
        return 0, Declared()
    first = below[places[0]]
    expected = replace(expected_columns(written, options), is_enough=options.habits.tall_header)
    count = count_at_top([below[place] for place in places], expected)
    if options.lenient:  # The row may complete the training data's names.
        longer = set(with_questions(joined_names(written, first), first)) - set(written)
        count = max(count, bool(longer & options.kinds.keys()))
    return (min(places[count - 1] + 1, most), declared_units(first, written)) if count else (0, Declared())


def _is_unlike_data(names: list[str], body: list[list[str]]) -> bool:
    """Whether a column has values, and its name is none of them. A tick box may be named by its label."""
    others = [row for row in body if row != names]
    return any(
        (cells := known_cells(others, column)) and name not in cells
        for column, name in enumerate(names)
        if name and not name.isdecimal()
    )


def _as_names(row: list[str]) -> list[str]:
    return [" ".join(name.splitlines()) for name in row]


def _for_every_column(written: list[str], body: list[list[str]]) -> list[str]:
    usual = max(Counter(map(len, body)).items(), key=lambda item: item[::-1], default=(0, 0))[0]
    if usual == len(written) + 1 and written and written[0] and _has_row_names(body, usual):
        return ["", *written]
    if written and usual > len(written) and len(body) < 3:
        return written
    return written + [""] * (max(usual, 1) - len(written))


def _find_header(rows: list[list[str]]) -> tuple[int, int]:
    """The header's row number, and the number of rows above the data."""
    usual = _usual_fill(rows)
    wide = [i for i, row in enumerate(rows) if 2 * _fill(row, usual) > usual] or [0]
    figures = figure_columns([rows[i] for i in wide[max(1, len(wide) // 3) :]])
    data = (i for i in wide if is_data(rows[i], rows[i + 1 :], figures))
    first_data = next(data, None) if figures else None
    if first_data is None:
        header = max(wide[:5], key=lambda i: (not rows[i][0].startswith("# "), _fill(rows[i], usual)))
        below = rows[header + 1 :]
        if 10 * below.count(rows[header]) < len(below):  # Files that were joined repeat their header.
            below = [row for row in below if row != rows[header]]
        if 2 * recurring(rows[header], below) < filled(rows[header]):
            return header + 1, header + 1
    elif above := [i for i in wide if i < first_data]:

        def likeness(i: int) -> tuple[bool, int, int]:
            is_comment = rows[i][0].startswith("{") or (rows[i][0].startswith("#") and i != above[-1])
            blanks_above = sum(not any(row) for row in rows[:i])
            return not is_comment, min(_fill(rows[i], usual), len(rows[first_data])), blanks_above

        header = max(above, key=likeness)
        return header + 1, header + 1
    if has_figures_for_names(rows[wide[0]], [rows[i] for i in wide[1:]], figures):
        return wide[0] + 1, wide[0] + 1
    # Rows that are mostly empty are still data, unless they are lines of text.
    titles = [i for i in range(wide[0]) if len(rows[i]) < usual or not is_data(rows[i], [], figures)]
    return NO_HEADER, max(titles, default=-1) + 1


def _as_in_training(
    rows: list[list[str]], header_row: int, skip: int, options: ReadOptions
) -> tuple[int, int]:
    """A test file may be too short to show if it has a header, but the training names and labels do."""
    known = {name.casefold() for name in (*options.kinds, *by_code(options.kinds)) if not is_figure(name)}
    named = [len(known & {cell.casefold() for cell in row}) for row in rows[:_ROWS_JUDGED]]
    best = named.index(max(named))
    if named[best] > (named[header_row - 1] if header_row else 0) and (
        2 * named[best] > min(filled(rows[best]), len(options.kinds))
    ):
        return best + 1, best + 1
    if not header_row:
        names = list(filter(None, rows[skip]))
        is_header = 0 < len(names) == len(options.kinds.keys() & set(names))
        return (skip + 1, skip + 1) if is_header else (NO_HEADER, skip)
    row = rows[header_row - 1]
    fitting = sum(
        cell in options.labels.get(name, ()) or (options.kinds.get(name) is Kind.NUMERIC and is_figure(cell))
        for name, cell in zip(_distinct_names([""] * len(row)), row, strict=True)
    )
    if 2 * fitting < max(1, filled(row)):
        return header_row, skip
    # The fullest row was taken for the header, so those of its width above it are data too.
    return NO_HEADER, next(
        i for i, other in enumerate(rows) if len(other) == len(row) and 2 * filled(other) >= filled(row)
    )


def _usual_fill(rows: list[list[str]]) -> int:
    """How many cells a row of the table fills. Rows of one cell are titles, unless nearly all are so."""
    counts = [count for count in map(filled, rows) if count]
    fuller = sorted(count for count in counts if count > 1)
    if not fuller or (10 * len(fuller) < len(counts) and counts[0] == 1):
        return 1
    return fuller[len(fuller) * 3 // 4]


def _fill(row: list[str], usual: int) -> int:
    """The filled cells, and the corner that a header often leaves blank."""
    return filled(row) + (len(row) == usual > 1 and not row[0] and all(row[1:]))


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
