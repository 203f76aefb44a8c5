"""What the first rows say about each column: whether it holds numbers, and with which decimal mark."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from nbgui.core.arrays import Bools, Ints
from nbgui.core.data.dataset import Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import listed, quoted
from nbgui.core.io.source import AmbiguousTable, ReadOptions
from nbgui.core.io.table.grid import Rows
from nbgui.core.io.table.layout import Layout
from nbgui.core.io.table.numbers import (
    BLANKS,
    OTHER_MARK,
    is_missing_word,
    is_padded,
    is_too_long,
    parse_numbers,
)
from nbgui.core.io.table.precedent import Precedent, departures
from nbgui.core.notice import Notice

MARK_NAMES = {".": "point", ",": "comma"}
_IDENTIFIER = re.compile(
    r"(?i:(.*[\s_.-])?(id|uuid|guid)|(row|index|identifier|row ?number|no\.|nr\.?|#))|.*[a-z]I[dD]"
)


@dataclass(frozen=True)
class Plan:
    # The columns to read as numbers, each with its decimal mark.
    marks: dict[int, str]
    # The file's own mark.
    decimal: str
    # Whether that was given or shown by a cell, and is not just the default.
    is_settled: bool
    # Those of them that were not given as numeric, and have only whole numbers so far.
    whole: frozenset[int]
    notices: list[Notice]


@dataclass(frozen=True)
class _Survey:
    """Counts by column."""

    # The cells that are numbers with each mark, and those that are numbers with that mark alone.
    numbers: dict[str, Ints]
    proofs: dict[str, Ints]
    filled: Ints
    whole: Bools
    # Whole numbers that a float would spoil: with leading zeros, or with too many digits.
    codes: Bools
    percentages: Ints
    # The first cell of each column that is a different number with each mark: its row and text.
    doubts: dict[int, tuple[int, str]]

    @cached_property
    def plausible(self) -> Bools:
        plausible: Bools = 2 * np.maximum(*self.numbers.values()) >= self.filled
        return plausible


def is_identifier_name(written_name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(written_name))


def check_kinds(options: ReadOptions, layout: Layout) -> None:
    unknown = set() if options.lenient else options.kinds.keys() - set(layout.names)
    if unknown:
        names = listed([quoted(name) for name in layout.names[:100]], 8)
        raise UserError(f"It has no column named {quoted(min(unknown))}. Its columns are {names}.")


def make_plan(
    head: Rows, rest: Iterable[Rows], layout: Layout, options: ReadOptions, precedent: Precedent | None = None
) -> Plan:
    """`rest` is looked at only if the head leaves the decimal mark open."""
    typed = options.sheet is not None
    survey = _survey(head, typed)
    kinds = [options.kinds.get(name) for name in layout.names]
    numeric = [
        column
        for column, kind in enumerate(kinds)
        if kind is Kind.NUMERIC or (kind is None and survey.plausible[column] and not survey.codes[column])
    ]
    if options.decimal not in (None, ".", ","):
        raise UserError("The decimal mark must be a point or a comma.")
    proofs, doubts = survey, survey.doubts
    # Between commas a comma is rare as the mark, unless the training data has it.
    may_change = options.separator != "," or (precedent and "," in precedent.marks.values())
    if may_change and not (options.decimal or _proven_mark(survey, numeric)):
        proofs, doubts = _first_proofs(survey, rest, numeric, typed)
    doubts = {column: doubts[column] for column in numeric if column in doubts}
    lead = (proofs.proofs[","] - proofs.proofs["."]).tolist()
    proven = {column: "," if lead[column] > 0 else "." for column in numeric if lead[column]}
    decimal = options.decimal or _proven_mark(proofs, numeric)
    if precedent and not options.decimal:
        marks, notices = _marks_by_precedent(decimal, proven, doubts, numeric, layout, options, precedent)
        decimal = decimal or next(iter(marks.values()), ".")
    else:
        notices = [] if decimal else _point_by_default(doubts, layout, options)
        marks = {column: proven.get(column, decimal or ".") for column in numeric}
        other = OTHER_MARK[decimal or "."]
        if odd := [quoted(layout.names[column]) for column in numeric if marks[column] == other]:
            notices.append(
                Notice(f"Unlike the rest, {listed(odd)} can only be read with a decimal {MARK_NAMES[other]}.")
            )
    if shares := [quoted(layout.names[column]) for column in numeric if survey.percentages[column]]:
        notices.append(Notice(f"Percentages in {listed(shares)} are read as fractions: 50% is 0.5."))
    whole = frozenset(column for column in numeric if kinds[column] is None and survey.whole[column])
    return Plan(marks, decimal or ".", bool(decimal or doubts), whole, notices)


def _survey(rows: Rows, typed: bool) -> _Survey:
    width = rows.cells.width
    written = rows.cells.stacked(range(width)).fill_null("")
    cells = written.str.strip_chars()

    def by_column(flags: pl.Series) -> Bools:
        return flags.fill_null(False).to_numpy().reshape(width, len(rows.numbers))

    point, comma = parse_numbers(cells, "."), parse_numbers(written if typed else cells, ",", typed)
    readable = {".": by_column(point.is_not_null()), ",": by_column(comma.is_not_null())}
    doubtful = by_column(point != comma)
    doubts = {}
    for column in np.flatnonzero(doubtful.any(axis=1)).tolist():
        row = int(doubtful[column].argmax())
        doubts[column] = (int(rows.numbers[row]), cells[column * len(rows.numbers) + row])
    whole = by_column(cells.str.contains(r"[.,][0-9]")).sum(axis=1) == 0
    padded = by_column(is_padded(cells)).any(axis=1) & ~by_column(point < 0).any(axis=1)
    return _Survey(
        numbers={mark: flags.sum(axis=1) for mark, flags in readable.items()},
        proofs={mark: (flags & ~readable[OTHER_MARK[mark]]).sum(axis=1) for mark, flags in readable.items()},
        filled=by_column(~(cells.is_in(BLANKS) | is_missing_word(cells))).sum(axis=1),
        whole=whole,
        codes=whole & (padded | by_column(is_too_long(cells, point)).any(axis=1)),
        percentages=by_column(cells.str.ends_with("%") & (point.is_not_null() | comma.is_not_null())).sum(
            axis=1
        ),
        doubts=doubts,
    )


def _proven_mark(survey: _Survey, numeric: list[int]) -> str | None:
    points, commas = (survey.proofs[mark][numeric].sum() for mark in ".,")
    return "," if commas > points else "." if points else None


def _first_proofs(
    head: _Survey, rest: Iterable[Rows], numeric: list[int], typed: bool
) -> tuple[_Survey, dict[int, tuple[int, str]]]:
    """The first rows that prove a mark, if any do, and the doubts up to there."""
    doubts = head.doubts
    for rows in rest if numeric else ():
        if rows.cells.stacked(numeric).str.contains("[.,]").any():
            survey = _survey(rows, typed)
            doubts = survey.doubts | doubts
            if _proven_mark(survey, numeric):
                return survey, doubts
    return head, doubts


def _point_by_default(
    doubts: Mapping[int, tuple[int, str]], layout: Layout, options: ReadOptions
) -> list[Notice]:
    """Where nothing shows the mark, only a comma-separated file may have cells that depend on it."""
    columns = [column for column, (_, text) in doubts.items() if options.separator != "," or "," in text]
    if not columns:
        return []
    row, text = doubts[columns[0]]
    where = f"{quoted(text)} in row {row:,}, column {quoted(layout.names[columns[0]])},"
    if options.separator == ",":
        fact = f"The comma in {where} is read as separating thousands."
        return [Notice(fact, "If not, set the decimal mark.", "--decimal", quotes_cell=True)]
    raise AmbiguousTable(
        f"The number {where} may have decimals or thousands, and nothing else in the table shows which. "
        "Set the decimal mark to point or comma.",
        "--decimal",
    )


def _marks_by_precedent(
    own: str | None,
    proven: Mapping[int, str],
    doubts: Mapping[int, tuple[int, str]],
    numeric: list[int],
    layout: Layout,
    options: ReadOptions,
    precedent: Precedent,
) -> tuple[dict[int, str], list[Notice]]:
    """A column has the mark that it proves, or else the one that it had in training.

    A file that proves another mark, has another separator, or would have outlandish numbers was written
    elsewhere. There the size of the training values decides, and then the file's `own` mark.
    """
    names, notices = layout.names, []
    departed = departures({names[column]: mark for column, mark in proven.items()}, precedent.marks)
    is_foreign = departed or (precedent.separator not in (None, options.separator) and len(names) > 1)
    marks, sized, left_open = {}, [], {}
    for column in numeric:
        name, habit = names[column], precedent.marks.get(names[column])
        marks[column] = proven.get(column) or (None if is_foreign else habit) or own or habit or "."
        if column in proven or column not in doubts or name not in precedent.columns:
            continue
        text = doubts[column][1]
        readings = {mark: parse_numbers(pl.Series([text]), mark).item() for mark in ".,"}
        as_in_training = (
            habit and not is_foreign and (habit in text or not precedent.is_outlandish(name, readings[habit]))
        )
        if as_in_training or (options.separator == "," and "," not in text and habit != ","):
            continue
        if usual := [mark for mark, number in readings.items() if precedent.is_usual(name, number)]:
            marks[column] = usual[0]
            sized += [f"{quoted(name)} with a decimal {MARK_NAMES[usual[0]]}"] * (usual[0] != (habit or own))
        elif own is None and habit not in (options.separator, *text):
            # The training data's mark would make thousands of it, which nothing here bears out.
            left_open[column] = doubts[column]
    notices += _point_by_default(left_open, layout, options)
    if departed:
        which = listed([quoted(name) for name in departed])
        notices.append(
            Notice(f"{which} can only be read with another decimal mark than the training data has.")
        )
    if sized:
        notices.append(
            Notice(f"To be of the size of the training values, numbers are read in {listed(sized)}.")
        )
    return marks, notices
