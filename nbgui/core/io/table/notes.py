"""Notes and totals below a table."""

import re

from nbgui.core.io.table.looks import figure_columns, filled, is_figure, is_gap

NOTE_ROWS = 30
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|summe|gesamt|合計|合计|总计):?")
_NOTE = re.compile(r"(?i)[#*] |```|(source|notes?|quelle):|\(?\d+ rows?\b")


def count_notes(tail: list[tuple[int, list[str]]], width: int) -> int:
    """How many of the last rows, given with their numbers and without blank ones, are notes or totals."""
    rows = [row for _, row in tail]
    usual = max((filled(row[:width]) for row in rows), default=0)
    figures = figure_columns([row for row in rows if 2 * filled(row) > usual and len(row) == width])
    start = len(rows)
    for index in range(len(rows) - 1, 0, -1):
        row = rows[index]
        column, text = next(((i, cell) for i, cell in enumerate(row) if cell), (0, ""))
        others = [cells[column] for cells in rows[:index] if column < len(cells) and filled(cells) > 1]
        if text in others or is_gap(text) or is_figure(text):
            break
        after_gap = tail[index][0] > tail[index - 1][0] + 1
        has_words_for_figures = any(
            not (is_gap(row[c]) or is_figure(row[c])) for c in figures if c < len(row)
        ) and not any(map(is_figure, row))
        unlike = has_words_for_figures or len(row) < width or 2 * filled(row) <= usual
        alone = filled(row) == 1 < usual and (column in figures or len(row) < width or text.count(" ") > 1)
        is_marked = _NOTE.match(text) and others and not any(map(_NOTE.match, others))
        if _TOTAL.fullmatch(text) or is_marked or (unlike and after_gap) or (alone and " " in text):
            start = index
        elif not unlike:
            break
    return len(rows) - start
