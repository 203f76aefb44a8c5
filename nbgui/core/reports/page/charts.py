"""Bars and shaded grids."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, count

from nbgui.core.reports.page.blocks import NARROW, WIDE, Figure, Figures, Svg
from nbgui.core.reports.page.canvas import (
    INK,
    LEADING,
    LINE,
    MUTED,
    SIZE,
    TRACK,
    Canvas,
    text_width,
    tint,
    widest,
    wrapped,
)

_BAR, _BAR_ROW = 14, 26


@dataclass(frozen=True)
class Bar:
    name: str
    share: float  # of the full length
    value: str
    colour: str
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Cell:
    text: str
    colour: str
    strength: float


def across(title: str, caption: str, draw: Callable[[int], Svg]) -> Figures:
    """A figure as wide as the text."""
    return Figures((Figure(title, caption, draw(WIDE), draw(NARROW)),))


def bar_chart(bars: Sequence[Bar], width: int, track: str = TRACK, beside: Sequence[Bar] = ()) -> Svg:
    """It has the same scale as charts of the bars `beside`."""
    canvas, every = Canvas(width), (*bars, *beside)
    names = widest((bar.name for bar in every), 0.42 * width)
    left = names + 10
    length = width - left - widest((bar.value for bar in every), 0.35 * width) - 10
    bottom = 0.0
    for bar in bars:
        lines = wrapped(bar.name, names)
        height = _BAR_ROW + (len(lines) - 1) * LEADING
        y, bottom = bottom + height / 2, bottom + height
        canvas.lines(0, y, lines)
        canvas.box(left, y - _BAR / 2, length, _BAR, track, rx=3)
        if bar.share > 0:
            canvas.box(left, y - _BAR / 2, max(1.0, length * min(bar.share, 1)), _BAR, bar.colour, rx=3)
        if bar.interval:
            low, high = (left + length * end for end in bar.interval)
            ends = [(low, y - 4), (low, y + 4), (low, y), (high, y), (high, y - 4), (high, y + 4)]
            canvas.line(ends, INK, stroke_width=1.5)
        canvas.text(width - 1, y, bar.value, anchor="end")
    return canvas.picture(bottom)


def grid(names: Sequence[str], cells: Sequence[Sequence[Cell]], above: str, width: int) -> Svg | None:
    """Shaded cells, with the same names down and across. None if their text would not fit."""
    canvas = Canvas(width)
    room = widest(names, max(0.3 * width, min(0.42 * width, width - 60 * len(names))))
    left = room + 8
    step = min((width - left) / len(names), 170)
    longest = max(text_width(cell.text, 1) for line in cells for cell in line)
    size = next((size for size in (14 if len(names) < 4 else 11, 11, 9) if longest * size <= step - 2), 0)
    if not size or step < LEADING:
        return None
    middles = [left + (place + 0.5) * step for place in range(len(names))]
    canvas.text(left + step * len(names) / 2, LINE / 2, above, MUTED, "middle")
    y = _column_heads(canvas, names, middles, step, LINE)
    for name, line in zip(names, cells, strict=True):
        lines = wrapped(name, room)
        height = max(len(lines) * LEADING + 3, min(step, 130 / len(names) + 12, 56))
        canvas.lines(room, y + height / 2, lines, anchor="end")
        for x, cell in zip(middles, line, strict=True):
            fill = tint(cell.colour, 0.1 + 0.5 * cell.strength) if cell.strength else "#f7f8fa"
            canvas.box(x - step / 2 + 0.75, y + 0.75, step - 1.5, height - 1.5, fill, rx=2)
            if cell.text:
                canvas.text(x, y + height / 2, cell.text, INK, "middle", font_size=size)
        y += height
    return canvas.picture(y)


def _column_heads(
    canvas: Canvas, names: Sequence[str], middles: list[float], step: float, top: float
) -> float:
    """Level where they fit, or else upright. Returns where they end."""
    if step >= 70 or widest(names, step * 2) * 11 / SIZE <= step - 2:
        heads = [wrapped(name, step - 2, 11) for name in names]
        bottom = top + max(map(len, heads)) * LEADING + 4
        for x, lines in zip(middles, heads, strict=True):
            canvas.lines(x, bottom - len(lines) * LEADING / 2 - 2, lines, anchor="middle", font_size=11)
        return bottom + 2
    most = max(1, int((step - 5) // LEADING))
    length = next(n for n in count(80, 10) if all(len(wrapped(name, n)) <= most for name in names))
    heads = [wrapped(name, length) for name in names]
    bottom = top + widest(chain(*heads), length) + 6
    for x, lines in zip(middles, heads, strict=True):
        for place, line in enumerate(lines):
            canvas.upright_text(x + (place - (len(lines) - 1) / 2) * LEADING, bottom - 2, line)
    return bottom + 2
