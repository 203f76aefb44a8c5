"""Where the table is below titles and blank rows, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass

from nbgui.core.data.dataset import Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted
from nbgui.core.io.formulas import GUARDED
from nbgui.core.io.source import NO_HEADER, ReadOptions
from nbgui.core.io.table.first_row import has_figures_for_names, is_data
from nbgui.core.io.table.looks import COLUMNS_JUDGED, figure_columns, filled, is_figure, is_gap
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


def find_layout(head: list[list[str]], options: ReadOptions) -> Layout:
    rows = [[cell.replace("\xa0", " ").strip() for cell in row] for row in head]
    if not any(map(any, rows)):
        raise UserError("It is empty.")
    if (header_row := options.header_row) is None:
        header_row, skip = _find_header([row[:COLUMNS_JUDGED] for row in rows[:_ROWS_JUDGED]])
        if options.lenient:
            header_row, skip = _as_in_training(rows, header_row, skip, options)
    elif 0 <= header_row <= len(rows):
        skip = header_row
    else:
        raise UserError(f"Row {header_row:,} cannot be the header: choose one from 1 to {len(rows):,}.")
    written = [" ".join(name.splitlines()) for name in rows[header_row - 1]] if header_row else []
    written = [re.sub(GUARDED, r"\1", name) for name in written]
    titles = sum(map(any, rows[: skip - bool(header_row)]))
    notices = [Notice(f"Skipped {counted(titles, 'row')} of titles above the table.")] if titles else []
    if not header_row:
        fact = f"Read with no header: row {skip + 1} is data."
        notices.append(Notice(fact, "If it has names, set the header.", "--header-row"))
    if header_row and _starts_with_units([row[:COLUMNS_JUDGED] for row in rows[skip : skip + _ROWS_JUDGED]]):
        notices.append(Notice(f"Skipped row {skip + 1}, which seems to hold units or a rule, and no data."))
        skip += 1
    body = [row for row in rows[skip:] if any(row)]
    usual = max(Counter(map(len, body)).items(), key=lambda item: item[::-1], default=(0, 0))[0]
    if usual == len(written) + 1 and written and written[0] and _has_row_names(body, usual):
        written = ["", *written]
    elif written and usual > len(written) and len(body) < 3:
        usual = len(written)
    written += [""] * (max(usual, 1) - len(written))
    return Layout(header_row, skip, written, _distinct_names(written), notices)


def _find_header(rows: list[list[str]]) -> tuple[int, int]:
    """The header's row number, and the number of rows above the data."""
    usual = _usual_fill(rows)
    wide = [i for i, row in enumerate(rows) if 2 * _fill(row, usual) > usual] or [0]
    figures = figure_columns([rows[i] for i in wide[max(1, len(wide) // 3) :]])
    data = (i for i in wide if is_data(rows[i], rows[i + 1 :], figures))
    first_data = next(data, None) if figures else None
    if first_data is None:
        header = max(wide[:5], key=lambda i: (not rows[i][0].startswith("# "), _fill(rows[i], usual)))
        if not _repeats_below(rows[header], rows[header + 1 :]):
            return header + 1, header + 1
    elif above := [i for i in wide if i < first_data]:

        def likeness(i: int) -> tuple[bool, int, int]:
            is_comment = rows[i][0].startswith("#") and i != above[-1]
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
    known = {name.casefold() for name in options.kinds if not is_figure(name)}
    named = [len(known & {cell.casefold() for cell in row}) for row in rows[:_ROWS_JUDGED]]
    best = named.index(max(named))
    if named[best] > (named[header_row - 1] if header_row else 0) and (
        2 * named[best] > min(filled(rows[best]), len(known))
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


def _starts_with_units(rows: list[list[str]]) -> bool:
    """Whether the first row has words above the figures, and no label above the rest."""
    if len(rows) < 3 or any(map(is_figure, rows[0])):
        return False
    first, figures = rows[0], figure_columns(rows[1:])
    if any(first) and all(re.fullmatch(r"(:?[-=]+:?)?", cell) for cell in first):
        return True
    units = sum(not is_gap(cell) for column, cell in enumerate(first) if column in figures)
    others = [cell for column, cell in enumerate(first) if column not in figures and not is_gap(cell)]
    return len(first) > 1 and units > 0 and all(cell[0] in "([" for cell in others)


def _repeats_below(row: list[str], below: list[list[str]]) -> bool:
    """Labels come again in their columns, and names do not."""
    again = sum(any(other[c : c + 1] == [cell] for other in below) for c, cell in enumerate(row) if cell)
    return 2 * again >= filled(row)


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
