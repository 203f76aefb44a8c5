"""The observed rate of each class, for each label or range of an attribute."""

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.formatting import amount, counted, short
from nbgui.core.insight.rates import Rates, counted_rate, rate_summary, rate_text
from nbgui.core.palette import class_colour
from nbgui.core.reports.page.blocks import NARROW, Figure
from nbgui.core.reports.page.canvas import INK, LEADING, MUTED, RULE, Canvas, ink_on, text_width, wrapped

# More classes than this cannot be told apart by colour, so each bar names its largest.
MOST_IN_LEGEND = 7
_MOST_NAMED = 15  # under all bars together
_BAR, _GAP = 15, 10


def rate_figure(rates: Rates, class_count: int) -> Figure:
    """`class_count` counts the classes that have rows, some of which privacy may have left out."""
    canvas, present = Canvas(NARROW), np.flatnonzero(rates.totals).tolist()
    height = (_with_legend if len(present) <= MOST_IN_LEGEND else _with_names)(canvas, rates, present)
    caption = rate_summary(rates)
    if lone := class_count - len(present):
        caption += f" Not counted: {counted(lone, 'class', 'classes')} with only a value or two here."
    return Figure(short(rates.name), caption, canvas.picture(height - _GAP + 3))


def reading_guide(every: list[Rates]) -> str:
    overall = "Under a bar stand its largest classes, each beside its rate over all rows."
    if any(np.count_nonzero(rates.totals) <= MOST_IN_LEGEND for rates in every):
        overall = "The first bar is all rows together."
    if any(rates.minority is not None for rates in every):
        overall = "The first bar is all rows together, and the black mark repeats its rate."
    return (
        "These are plain counts of the data, with no model in them. Each bar takes the rows that have one "
        f"value, and shows how they divide among the classes. {overall} A few rows can differ by luck."
    )


def _with_legend(canvas: Canvas, rates: Rates, present: list[int]) -> float:
    first = rates.minority
    order = sorted(present, key=lambda at: at != first)
    y = canvas.legend(0, [(rates.classes[at], class_colour(at), None) for at in order]) + 4
    for place, (name, counts) in enumerate(
        zip(("All rows", *rates.groups), (rates.totals, *rates.counts.T), strict=True)
    ):
        size = counted(counts.sum(), "row")
        if first is not None:
            size = counted_rate(counts[first], counts.sum())
            named = f"{rates.classes[first]}: {size}"
            size = named if text_width(named) < 0.68 * NARROW else size
        y = _bar(canvas, y, name, size, counts, order, bold=place == 0)
        if first is not None and place:
            x = NARROW * float(rates.overall[first])
            canvas.line([(x, y - _BAR), (x, y + 4)], INK, stroke_width=1.5)
        y += _GAP
    return y


def _with_names(canvas: Canvas, rates: Rates, present: list[int]) -> float:
    y, most = 0.0, min(4, max(2, _MOST_NAMED // len(rates.groups)))
    for group, (name, counts) in enumerate(zip(rates.groups, rates.counts.T, strict=True)):
        order = sorted((at for at in present if counts[at]), key=lambda at: -counts[at])[:most]
        y = _bar(canvas, y, name, counted(counts.sum(), "row"), counts, order, bold=True) + 3
        for at in order:
            rate = f"{rate_text(rates.shares[at, group])} ({amount(counts[at])})"
            figures = f"{rate} · overall {rate_text(rates.overall[at])}"
            lines = wrapped(rates.classes[at], NARROW - text_width(figures, 11) - 20, 11)
            canvas.box(0, y + 3, 8, 8, class_colour(at), rx=2)
            canvas.lines(13, y + len(lines) * LEADING / 2, lines, font_size=11)
            canvas.text(NARROW - 1, y + LEADING / 2, figures, MUTED, "end", font_size=11)
            y += len(lines) * LEADING
        y += _GAP
    return y


def _bar(
    canvas: Canvas, top: float, name: str, size: str, counts: Floats, order: list[int], bold: bool
) -> float:
    """Classes that are not in `order` stay grey. Returns where it ends."""
    lines = wrapped(name, (NARROW - text_width(size) - 8) / (1.1 if bold else 1))
    y = top + len(lines) * LEADING + 2
    canvas.lines(0, top + len(lines) * LEADING / 2, lines, font_weight="bold" if bold else "normal")
    canvas.text(NARROW - 1, y - 2 - LEADING / 2, size, MUTED, "end")
    x, shares = 0.0, counts / counts.sum()
    if np.count_nonzero(counts[order]) < np.count_nonzero(counts):
        canvas.box(0, y, NARROW, _BAR, RULE)
    for at in filter(counts.item, order):
        length, text, colour = NARROW * float(shares[at]), rate_text(shares[at]), class_colour(at)
        canvas.box(x, y, max(length - 1, 0.7), _BAR, colour)
        if text_width(text, 10) + 2 <= length:
            # Of two, each keeps to its own end, away from the mark of the overall rate.
            inset = min(length / 2, text_width(text, 10) / 2 + 4) if len(order) == 2 else length / 2
            middle = x + inset if at == order[0] else x + length - inset
            canvas.text(middle, y + _BAR / 2 - 0.5, text, ink_on(colour), "middle", font_size=10)
        x += length
    return y + _BAR
