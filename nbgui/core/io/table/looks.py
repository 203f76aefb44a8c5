"""Rough judgements of cells, for telling a table's rows from what stands above and below them."""

import re

from nbgui.core.io.table.numbers import BLANKS, MISSING_WORDS

COLUMNS_JUDGED = 300
_FIGURE = re.compile(
    r"(?i)[-+−–(]?[$€£¥]? ?[-.,]?\d[\d.,:/'’\s+-]*+([et][\d.:+-]++z?)?\s?[%$€£)]?|[+-]?inf(inity)?"
)


def is_figure(cell: str) -> bool:
    """A number or a date, in any dress."""
    return bool(_FIGURE.fullmatch(cell))


def is_gap(cell: str) -> bool:
    return cell in BLANKS or cell.lower() in MISSING_WORDS


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def figure_columns(rows: list[list[str]]) -> list[int]:
    """The columns that hold mostly figures."""
    width = max(map(len, rows), default=0)
    known = [[row[c] for row in rows if c < len(row) and not is_gap(row[c])] for c in range(width)]
    return [c for c, cells in enumerate(known) if 3 * sum(map(is_figure, cells)) > 2 * len(cells)]
