"""Rough judgements of cells, for telling a table's rows from what stands above and below them."""

import re

from nbgui.core.io.table.missing import is_gap

COLUMNS_JUDGED = 300
_FIGURE = re.compile(
    r"(?i)(?:[<>≤≥]=? ?)?[-+−–(]?[$€£¥]? ?[-.,]?\d[\d.,:/'’\s+-]*+([et][\d.:+-]++z?)?\s?[%$€£)]?"
    r"|[+-]?inf(inity)?"
)


def is_figure(cell: str) -> bool:
    """A number or a date, in any dress."""
    return bool(_FIGURE.fullmatch(cell))


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def known_cells(rows: list[list[str]], column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row) and not is_gap(row[column])]


def recurring(row: list[str], others: list[list[str]]) -> int:
    """How many of its cells come again in their columns, as labels do and names do not."""
    return sum(any(other[c : c + 1] == [cell] for other in others) for c, cell in enumerate(row) if cell)


def figure_columns(rows: list[list[str]]) -> list[int]:
    """The columns that hold mostly figures."""
    known = [known_cells(rows, column) for column in range(max(map(len, rows), default=0))]
    return [c for c, cells in enumerate(known) if 3 * sum(map(is_figure, cells)) > 2 * len(cells)]
