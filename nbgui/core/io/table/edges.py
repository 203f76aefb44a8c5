"""Rows at the top or the bottom of a table that do not fit their columns, and so are not data.

To drop a row of data is to lose it, so one label that its column knows is enough to keep a row.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from nbgui.core.io.table.header import is_question_code
from nbgui.core.io.table.looks import COLUMNS_JUDGED, is_figure, recurring
from nbgui.core.io.table.missing import is_gap

TOP_ROWS, BOTTOM_ROWS = 5, 30
_TOTAL = re.compile(
    r"(?i)((grand |sub-?)?total[es]?|sum|mean|average|((opening|closing|ending|final) )?balance"
    r"|summe|gesamt|totaal|\w*saldo|solde|kontostand|合計|合计|总计):?"
)
_RULE = re.compile(r"(:?[-=]+:?|```)?")
# They mark a question, a comment, a note or a unit.
_SIGNS = frozenset("?{*#:`([")
_FEWEST_OTHERS, _FEWEST_LABELS = 2, 4


class _Cell(Enum):
    KNOWN = auto()  # A label or a code that the column has elsewhere.
    FITS = auto()
    SILENT = auto()
    HOLE = auto()  # Blank in a full column.
    NEW = auto()  # A label that a column of few labels lacks.
    CLASH = auto()  # Another sort of thing than the column holds.
    TOTAL = auto()


@dataclass(frozen=True)
class Expected:
    """What is known of the columns beside the table's own rows."""

    names: Sequence[str]
    # By place, from the training data.
    labels: Mapping[int, Collection[str]] = field(default_factory=dict)
    figures: Collection[int] = ()
    # Whether that is enough to judge by, in a table of very few rows.
    is_enough: bool = False


class _Row(Enum):
    DATA = auto()
    IN_DOUBT = auto()
    MISFIT = auto()


class _Column:
    def __init__(self, place: int, rows: Sequence[list[str]], expected: Expected) -> None:
        self._name = _plain(expected.names[place]) if place < len(expected.names) else ""
        self._counts = Counter(row[place] if place < len(row) else "" for row in rows)
        self._is_full = 5 * self._counts[""] <= len(rows) > 0
        for gap in list(filter(is_gap, self._counts)):
            del self._counts[gap]
        self._counts.update(dict.fromkeys(expected.labels.get(place, ()), _FEWEST_LABELS))
        self._is_trained_on_figures = place in expected.figures

    @cached_property
    def _sample(self) -> list[str]:
        return list(self._counts)[:50]

    @cached_property
    def _repeats(self) -> bool:
        total = self._counts.total()
        return total >= _FEWEST_LABELS and 4 * list(self._counts.values()).count(1) <= total

    def _mostly(self, pattern: str) -> bool:
        matching = sum(self._counts[cell] for cell in self._sample if re.search(pattern, cell))
        return 3 * matching > 2 * sum(map(self._counts.__getitem__, self._sample))

    def judge(self, cell: str) -> _Cell:
        if is_gap(cell):
            return _Cell.HOLE if self._is_full and not cell.strip("-–—") else _Cell.SILENT
        if cell in self._counts:
            if len(self._counts) == 1:  # A header may name a tick box by its label, and a total its currency.
                return _Cell.FITS if self._is_full else _Cell.SILENT
            return _Cell.KNOWN if self._repeats or not is_figure(cell) else _Cell.FITS
        if _TOTAL.fullmatch(cell):
            return _Cell.TOTAL
        if _plain(cell) == self._name != "" or self._is_unlike(cell):
            return _Cell.CLASH
        if is_figure(cell):
            return _Cell.FITS
        if self._repeats:
            return _Cell.NEW
        return _Cell.FITS if _shape(cell) in map(_shape, self._sample) else _Cell.SILENT

    def _is_unlike(self, cell: str) -> bool:
        words, most = len(cell.split()), max((len(other.split()) for other in self._sample), default=1)
        is_sentence = words > max(2, 1.5 * most)
        if self._is_trained_on_figures or self._mostly(r"^\W*\d"):
            return is_sentence or not re.match(r"\W*\d", cell)
        if self._counts.total() < _FEWEST_LABELS or (most > 3 and not self._repeats):
            return False  # Free text can be anything.
        if self._mostly(r"\d") and not self._repeats and not re.search(r"\d", cell):
            return True
        signs = _SIGNS.intersection(cell).difference(*self._counts)
        return is_sentence or bool(signs) or (is_figure(cell) and not re.search(r"\d", "".join(self._sample)))


def count_at_top(rows: list[list[str]], expected: Expected) -> int:
    """How many of the rows below a header are not data. None of the `rows` is blank."""
    return _count(rows, TOP_ROWS, expected, (), at_top=True)


def count_at_bottom(rows: list[list[str]], numbers: Sequence[int], expected: Expected) -> int:
    """`numbers` are the row numbers of the last few rows, which show where blank rows stood."""
    apart = [after > before + 1 for before, after in pairwise(numbers)][::-1]
    after_gaps = [place for place, gap in enumerate(apart) if gap] if 2 * sum(apart) <= len(apart) else []
    return _count(rows[::-1], min(BOTTOM_ROWS, len(numbers)), expected, after_gaps, at_top=False)


def _count(
    rows: list[list[str]], most: int, expected: Expected, after_gaps: Collection[int], at_top: bool
) -> int:
    """The rows come from the edge inwards. One that is in doubt goes only with a surer one further in."""
    width, count = min(len(expected.names), COLUMNS_JUDGED), 0
    # An opening and a closing balance would vouch for each other.
    margin = TOP_ROWS if len(rows) > 4 * TOP_ROWS else 0
    for place, written in enumerate(rows[:most]):
        row, others = (written + [""] * width)[:width], rows[max(place + 1, margin) : len(rows) - margin]
        # A line of text that has no separators, or that a blank row sets apart.
        is_apart = place in after_gaps or (len(written) == 1 < width and " " in row[0])
        verdict = _verdict(row, others, expected, is_apart, at_top)
        if verdict is _Row.DATA:
            break
        count = place + 1 if verdict is _Row.MISFIT else count
    return count


def _verdict(
    row: list[str], others: list[list[str]], expected: Expected, is_apart: bool, at_top: bool
) -> _Row:
    if len(row) > 1 and any(row) and all(map(_RULE.fullmatch, row)) and others and not recurring(row, others):
        return _Row.MISFIT
    is_judged = len(others) >= _FEWEST_OTHERS or expected.is_enough
    if not is_judged or not (cells := _judged(row, others, expected)):
        return _Row.DATA
    against = sum(cells[kind] for kind in (_Cell.HOLE, _Cell.NEW, _Cell.CLASH, _Cell.TOTAL))
    if cells[_Cell.TOTAL] and against > cells[_Cell.KNOWN] and len(row) > 1:
        return _Row.MISFIT
    # In a wide header, one name may be a label by chance.
    if not against or 10 * cells[_Cell.KNOWN] > min(cells[_Cell.CLASH], len(set(row))):
        return _Row.DATA
    if against <= 2 * cells[_Cell.FITS]:
        return _Row.DATA if at_top else _Row.IN_DOUBT
    stands_out = (cells[_Cell.CLASH] and against > 1) or (is_apart and against > cells[_Cell.NEW])
    if stands_out or (at_top and _is_like_names(row, cells, expected.names)):
        return _Row.MISFIT
    return _Row.IN_DOUBT


def _judged(row: list[str], others: list[list[str]], expected: Expected) -> Counter[_Cell] | None:
    """None as soon as it is plain that the row is data, which spares looking at most columns."""
    cells, is_total = Counter[_Cell](), any(map(_TOTAL.fullmatch, row))
    if sum(map(is_figure, row)) > max(len(row) / 2, 10) and not is_total:
        return None
    for place, cell in enumerate(row):
        cells[_Column(place, others, expected).judge(cell)] += 1
        if 10 * cells[_Cell.KNOWN] > len(row) and not is_total:
            return None
    return cells


def _is_like_names(row: list[str], cells: Counter[_Cell], names: Sequence[str]) -> bool:
    """It has one word above several columns, phrases below codes such as Q1, or names for the unnamed."""
    words = list(filter(None, row))
    phrases = sum(" " in cell and is_question_code(name) for cell, name in zip(row, names, strict=False))
    unnamed = [cell for cell, name in zip(row[1:], names[1:], strict=False) if not name]
    repeats_or_asks = len(set(words)) < len(words) or phrases > 1
    return (cells[_Cell.NEW] > 1 and repeats_or_asks) or (any(unnamed) and all(unnamed))


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def _shape(cell: str) -> str:
    return re.sub(r"[^\W_]+", "a", cell[:100])
