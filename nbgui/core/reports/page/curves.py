"""A numeric attribute's densities as a picture."""

from collections.abc import Callable

import numpy as np

from nbgui.core.arrays import Floats, run_starts
from nbgui.core.clock import Clock
from nbgui.core.insight.densities.estimate import Density
from nbgui.core.insight.ranges import exact_text
from nbgui.core.palette import class_colour
from nbgui.core.reports.page.blocks import NARROW, Svg
from nbgui.core.reports.page.canvas import FAINT, LINE, MUTED, RULE, Canvas, text_width
from nbgui.core.round_numbers import round_hours, round_values

# Colour is not the only cue.
DASHES = ("none", "7 3", "2 2", "9 3 2 3", "12 4", "4 4", "6 2 2 2 2 2")
_HEIGHT, _STRIP, _LEFT = 140, 7, 18
_LENGTH = NARROW - _LEFT - 1
_MOST_WITH_BARS = 3


def density_chart(density: Density, classes: dict[int, str], clock: Clock | None, whole: bool) -> Svg:
    canvas, shown = Canvas(NARROW), list(classes)
    styles = [(classes[index], class_colour(index), DASHES[at]) for at, index in enumerate(shown)]
    floor = canvas.legend(0, styles) + 6 + _HEIGHT
    low, high = density.layout.span
    # With few rows, a bar would stand for a single one.
    with_bars = len(shown) <= _MOST_WITH_BARS and density.observed.rugs is None
    highest = _height(density, shown, with_bars)

    def across(values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            shares: Floats = ((values - low) / (high - low)).clip(-1e6, 1e6)
        return _LEFT + _LENGTH * shares

    def up(heights: Floats) -> Floats:
        shares: Floats = np.minimum(heights, highest) / highest
        return floor - _HEIGHT * shares

    _axis(canvas, low, high, floor, across, clock, whole)
    for index in shown if with_bars else ():
        edges, heights = density.observed.edges.repeat(2), density.observed.heights[index].repeat(2)
        canvas.area(_thinned(across(edges), up(np.pad(heights, 1)), floor), class_colour(index), 0.2)
    for index, (_, colour, dashes) in zip(shown, styles, strict=True):
        outline = _thinned(across(density.x), up(density.curves[index]), floor)
        if not with_bars:
            canvas.area(outline, colour, 0.1)
        canvas.line(outline[1:-1], colour, stroke_width=2, stroke_dasharray=dashes, stroke_linejoin="round")
        if piles := density.piles:
            beside = min(3, _LENGTH / 2 / len(shown) / len(piles.values)) * (
                shown.index(index) - (len(shown) - 1) / 2
            )
            for x, top in zip(across(piles.values) + beside, up(piles.heights[index]), strict=True):
                canvas.line([(x, floor), (x, top)], colour, stroke_width=2)
    bounds = across(np.array([low, *density.changes, high])).round().tolist()
    for start, end, leader in zip(bounds, bounds[1:], density.leaders.tolist(), strict=False):
        if end > start:
            canvas.box(
                start, floor + 3, end - start, _STRIP, class_colour(leader) if leader in shown else FAINT
            )
    return canvas.picture(floor + _STRIP + 6 + LINE)


def _height(density: Density, shown: list[int], with_bars: bool) -> float:
    peaks, bars = density.peaks()[1][shown], density.observed.heights[shown]
    if not with_bars or not bars.any():
        return density.ceiling(peaks)
    # An outlier can flatten every curve. Most bars must still fit.
    return max(density.ceiling(peaks, float(bars.max())), float(np.quantile(bars[bars > 0], 0.9)))


def _thinned(x: Floats, y: Floats, floor: float) -> list[tuple[float, float]]:
    """The outline of the area under a line within the axis, with at most two points to a pixel."""
    ends = np.array([_LEFT, _LEFT + _LENGTH])
    # Just within the ends, where a step that stands on one has only its inner height.
    within = ends + np.array([1e-6, -1e-6])
    inside, (first, last) = (x > within[0]) & (x < within[1]), np.interp(within, x, y, floor, floor)
    x, y = np.r_[ends[0], x[inside], ends[1]], np.r_[first, y[inside], last]
    if len(x) > _LENGTH:
        starts = np.flatnonzero(run_starts(x.round()))
        x, y = x[starts], np.minimum.reduceat(y, starts)
    y = y.round(1)
    bends = np.r_[True, (y[1:-1] != y[:-2]) | (y[1:-1] != y[2:]), True]
    return [(x[0], floor), *zip(x[bends].tolist(), y[bends].tolist(), strict=True), (x[-1], floor)]


def _axis(
    canvas: Canvas,
    low: float,
    high: float,
    floor: float,
    across: Callable[[Floats], Floats],
    clock: Clock | None,
    whole: bool,
) -> None:
    for most in (7, 4, 3, 2):
        ticks = round_values(low, high, most, finest=float(whole))
        if clock:
            step = round_hours((high - low) / most)
            ticks = (np.arange(np.ceil(low / step), high / step + 1e-9) * step).tolist()
        places, texts = across(np.array(ticks)), [exact_text(tick, clock) for tick in ticks]
        if (np.diff(places) > max(map(text_width, texts), default=0) + 8).all():
            break
    for x, text in zip(places.tolist(), texts, strict=True):
        if text_width(text) / 2 <= min(x, NARROW - x):
            canvas.line([(x, floor - _HEIGHT), (x, floor)], RULE, stroke_width=0.7)
            canvas.text(x, floor + _STRIP + 5 + LINE / 2, text, MUTED, "middle")
    canvas.upright_text(6, floor - _HEIGHT / 2, "how common", MUTED, "middle")
