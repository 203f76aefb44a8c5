"""Whether a row that has figures is data or names, judged against the rows below it."""

import re
from itertools import pairwise

from nbgui.core.io.table.looks import is_figure, known_cells
from nbgui.core.io.table.missing import is_gap

_FEWEST_BELOW = 4


def is_data(row: list[str], below: list[list[str]], figures: list[int]) -> bool:
    """It has figures in the columns of figures, or so few stray words that the rest gives it away."""
    cells = [row[c] for c in figures if c < len(row) and not is_gap(row[c])]
    words = [cell for cell in cells if not is_figure(cell)]
    if not words:
        return True
    if 2 * len(words) > len(cells) or _has_lone_label(row, below, figures):
        return False
    has_label = any(cell in known_cells(below, c) for c, cell in enumerate(row) if c not in figures)
    return has_label or all(re.search(r"^\W+\d|\d[.．]\d", word) for word in words)


def has_figures_for_names(row: list[str], below: list[list[str]], figures: list[int]) -> bool:
    """0, 1, 2 … and runs of years are names. Other figures are if two signs agree."""
    if _counts_columns(row) and not any(map(_counts_columns, below[:2])):
        return True
    if len(below) < _FEWEST_BELOW:
        return False
    numbers = {c: row[c] for c in figures if c < len(row) and is_figure(row[c])}
    apart = sum(_stands_apart(cell, known_cells(below, c)) for c, cell in numbers.items())
    signs = (
        _steps_evenly(row, figures) and not any(_steps_evenly(other, figures) for other in below[:2]),
        3 * apart > 2 * len(numbers),
        _has_lone_label(row, below, figures) or _is_above_index(row, below),
    )
    return sum(signs) > 1


def _values(cells: list[str]) -> list[float]:
    return [float(cell.replace(",", ".")) for cell in cells if re.fullmatch(r"-?\d+([.,]\d+)?", cell)]


def _counts_columns(row: list[str]) -> bool:
    figures = [cell for cell in row if is_figure(cell)]
    if len(figures) < 2 or not all(cell.isdecimal() and len(cell) < 7 for cell in figures):
        return False
    numbers = list(map(int, figures))
    if all(1800 < number < 2200 for number in numbers):
        return all(0 < abs(after - before) <= 10 for before, after in pairwise(numbers))
    return len(numbers) > 2 and numbers == list(range(len(numbers)))


def _steps_evenly(row: list[str], figures: list[int]) -> bool:
    """As 400, 450, 500 do. A class may follow them under any number."""
    values = _values([row[c] for c in figures if c < len(row)])
    steps = [round(after - before, 6) for before, after in pairwise(values[: max(3, len(values) - 1)])]
    return len(steps) > 1 and len(set(steps)) == 1 and steps[0] != 0


def _stands_apart(cell: str, column: list[str]) -> bool:
    """Far outside the column's range, or written as a whole number where no other is."""
    own, values = _values([cell]), _values(column)
    if not own or not values:
        return False
    low, high = min(values), max(values)
    far = not 2 * low - high <= own[0] <= 2 * high - low
    return far or (cell.isdecimal() and not any(map(str.isdecimal, column)))


def _has_lone_label(row: list[str], below: list[list[str]], figures: list[int]) -> bool:
    """Whether it has text above columns whose labels repeat, and none of that text comes again."""
    columns = [(cell, known_cells(below, c)) for c, cell in enumerate(row) if cell and c not in figures]
    again = [cell in labels for cell, labels in columns if 0 < 2 * len(set(labels)) <= len(labels)]
    return bool(again) and not any(again)


def _is_above_index(row: list[str], below: list[list[str]]) -> bool:
    index = known_cells(below, 0)
    return not row[0] and all(map(str.isdecimal, index)) and len(set(index)) == len(below)
