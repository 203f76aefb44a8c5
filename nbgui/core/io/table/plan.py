"""What the first rows say about each column: whether it holds numbers, and with which decimal mark."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from nbgui.core.arrays import Bools, Ints
from nbgui.core.data.dataset import Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import listed, quoted
from nbgui.core.io.cells import stacked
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


def make_plan(head: Rows, rest: Iterable[Rows], layout: Layout, options: ReadOptions) -> Plan:
    """`rest` is looked at only if the head leaves the decimal mark open."""
    typed = options.sheet is not None
    survey = _survey(head, typed)
    kinds = [options.kinds.get(name) for name in layout.names]
    numeric = [
        column
        for column, kind in enumerate(kinds)
        if kind is Kind.NUMERIC or (kind is None and survey.plausible[column] and not survey.codes[column])
    ]
    decimal = options.decimal or _proven_mark(survey, numeric)
    notices: list[Notice] = []
    if decimal not in (None, ".", ","):
        raise UserError("The decimal mark must be a point or a comma.")
    if decimal is None:
        decimal, notices = _mark_without_proof(survey, rest, numeric, layout, options)
    other = OTHER_MARK[decimal]
    marks = {c: other if survey.proofs[other][c] > survey.proofs[decimal][c] else decimal for c in numeric}
    if odd := [quoted(layout.names[column]) for column in numeric if marks[column] == other]:
        notices.append(
            Notice(f"Unlike the rest, {listed(odd)} can only be read with a decimal {MARK_NAMES[other]}.")
        )
    if shares := [quoted(layout.names[column]) for column in numeric if survey.percentages[column]]:
        notices.append(Notice(f"Percentages in {listed(shares)} are read as fractions: 50% is 0.5."))
    whole = frozenset(column for column in numeric if kinds[column] is None and survey.whole[column])
    return Plan(marks, decimal, whole, notices)


def _survey(rows: Rows, typed: bool) -> _Survey:
    width = len(rows.columns)
    cells = stacked(rows.columns, range(width)).fill_null("").str.strip_chars()

    def by_column(flags: pl.Series) -> Bools:
        return flags.fill_null(False).to_numpy().reshape(width, len(rows.numbers))

    point, comma = parse_numbers(cells, "."), parse_numbers(cells, ",", typed)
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


def _mark_without_proof(
    head: _Survey, rest: Iterable[Rows], numeric: list[int], layout: Layout, options: ReadOptions
) -> tuple[str, list[Notice]]:
    doubts = head.doubts
    if options.separator != "," and numeric:
        for rows in rest:
            if stacked(rows.columns, numeric).str.contains("[.,]").any():
                survey = _survey(rows, options.sheet is not None)
                if mark := _proven_mark(survey, numeric):
                    return mark, []
                doubts = survey.doubts | doubts
    columns = sorted(doubts.keys() & set(numeric))
    if options.separator == ",":
        columns = [column for column in columns if "," in doubts[column][1]]
    if not columns:
        return ".", []
    row, text = doubts[columns[0]]
    where = f"{quoted(text)} in row {row:,}, column {quoted(layout.names[columns[0]])},"
    if options.separator == ",":
        fact = f"The comma in {where} is read as separating thousands."
        return ".", [Notice(fact, "If not, set the decimal mark.", "--decimal", quotes_cell=True)]
    raise AmbiguousTable(
        f"The number {where} may have decimals or thousands, and nothing else in the table shows which. "
        "Set the decimal mark to point or comma.",
        "--decimal",
    )
