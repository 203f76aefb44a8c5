"""Bars and shaded grids."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nbgui.core.arrays import Floats
from nbgui.core.formatting import percent
from nbgui.core.palette import class_colour
from nbgui.core.reports.page.blocks import NARROW, WIDE, Figure, Figures, Svg
from nbgui.core.reports.page.canvas import (
    INK,
    LINE,
    MUTED,
    SIZE,
    TRACK,
    Canvas,
    fitted,
    text_width,
    tint,
    widest,
)

_BAR, _BAR_ROW, _THIN_BAR = 14, 26, 12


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
    for place, bar in enumerate(bars):
        y = (place + 0.5) * _BAR_ROW
        canvas.text(0, y, fitted(bar.name, names))
        canvas.box(left, y - _BAR / 2, length, _BAR, track, rx=3)
        if bar.share > 0:
            canvas.box(left, y - _BAR / 2, max(1.0, length * min(bar.share, 1)), _BAR, bar.colour, rx=3)
        if bar.interval:
            low, high = (left + length * end for end in bar.interval)
            ends = [(low, y - 4), (low, y + 4), (low, y), (high, y), (high, y - 4), (high, y + 4)]
            canvas.line(ends, INK, stroke_width=1.5)
        canvas.text(width - 1, y, bar.value, anchor="end")
    return canvas.picture(len(bars) * _BAR_ROW)


def grouped_bars(names: Sequence[str], classes: dict[int, str], shares: Floats) -> Svg:
    """For each name, a bar for each class. `shares` is [class, name]."""
    canvas = Canvas(NARROW)
    y = canvas.legend(0, [(label, class_colour(index), None) for index, label in classes.items()]) + 8
    room = widest(names, 0.42 * NARROW)
    scale = (NARROW - room - 50) / (float(shares.max()) or 1.0)
    for name, own in zip(names, shares.T.tolist(), strict=True):
        canvas.text(0, y + len(classes) * (_THIN_BAR + 1) / 2, fitted(name, room))
        for index, share in zip(classes, own, strict=True):
            canvas.box(room + 10, y, max(1.0, share * scale), _THIN_BAR, class_colour(index), rx=2)
            canvas.text(room + 15 + share * scale, y + _THIN_BAR / 2, percent(share, 0), MUTED, font_size=11)
            y += _THIN_BAR + 1
        y += 9
    return canvas.picture(y - 6)


def grid(
    rows: Sequence[str], columns: Sequence[str], cells: Sequence[Sequence[Cell]], above: str, width: int
) -> Svg:
    """Shaded cells, with their text if all of it fits. `above` may say what the columns are."""
    canvas = Canvas(width)
    names = widest(rows, max(0.3 * width, min(0.42 * width, width - 60 * len(columns))))
    left = names + 8
    step = min((width - left) / len(columns), 170)
    height = max(14.0, min(step, 130 / len(rows) + 12, 56))
    middles = [left + (place + 0.5) * step for place in range(len(columns))]
    if above:
        canvas.text(left + step * len(columns) / 2, LINE / 2, above, MUTED, "middle")
    top = _column_heads(canvas, columns, middles, step, LINE if above else 0)
    legible = all(text_width(cell.text, 11) <= step - 2 for line in cells for cell in line)
    for place, (name, line) in enumerate(zip(rows, cells, strict=True)):
        y = top + place * height
        canvas.text(names, y + height / 2, fitted(name, names), anchor="end")
        for x, cell in zip(middles, line, strict=True):
            fill = tint(cell.colour, 0.1 + 0.5 * cell.strength) if cell.strength else "#f7f8fa"
            canvas.box(x - step / 2 + 0.75, y + 0.75, step - 1.5, height - 1.5, fill, rx=2)
            if legible and cell.text:
                canvas.text(x, y + height / 2, cell.text, INK, "middle", font_size=14 if height > 50 else 11)
    return canvas.picture(top + len(rows) * height)


def _column_heads(
    canvas: Canvas, columns: Sequence[str], middles: list[float], step: float, top: float
) -> float:
    """Level where they fit, or else upright. Returns where they end."""
    longest = widest(columns, 110)
    size = next((size for size in (SIZE, 11) if longest * size / SIZE <= step - 2), 10)
    level = longest * size / SIZE <= step - 2 or step >= 80
    bottom = top + (LINE if level else longest + 6)
    for x, name in zip(middles, columns, strict=True):
        if level:
            canvas.text(x, top + LINE / 2, fitted(name, step - 2, size), anchor="middle", font_size=size)
        else:
            canvas.upright_text(x, bottom - 2, fitted(name, longest), font_size=min(SIZE, int(step - 1)))
    return bottom + 2
