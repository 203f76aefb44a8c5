"""The classes' curves or bars on one axis, over the chance of each class."""

import math
from itertools import cycle
from typing import Any

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.data.histogram import in_whole_numbers
from nbgui.core.formatting import amount, number, percent
from nbgui.core.insight.densities.estimate import Density, Estimate, Shares
from nbgui.core.insight.densities.words import change_texts, overlapping, value_text
from nbgui.gui.plots import density_marks as drawing
from nbgui.gui.plots.axes import Axis
from nbgui.gui.plots.density_scene import DensityScene, Drawing, Pin
from nbgui.gui.plots.keys import Key
from nbgui.gui.plots.marks import Bars, Curve, Mark, Points, Rule, Text

_CHANCE = Axis("Chance", (0, 1), format=lambda share: percent(share, 0))
LOG_DEPTH = 1e-5
_UNSEEN = 1e-3  # of the height of the axis
_MOST_RULES, _MOST_DOTS = 16, 32
_MOST_COUNTED_BARS = 36
# The lines of estimators that are laid over each other, as (width, dashed): first the one in use.
_OVERLAY_LINES = (2.4, False), (1.8, True), (1.2, False), (1.1, True)


def overlaid_curves(scene: DensityScene, density: Density) -> Drawing:
    top = _top(scene)
    marks = drawing.observed_marks(density, scene.with_data, scene.scales, scene.bar_opacity)
    width = 2.2 if len(scene.classes) <= drawing.MOST_HISTOGRAMS else 1.5
    if density.stepped and len(scene.classes) > drawing.MOST_HISTOGRAMS:
        width = 1  # Qt strokes many wide staircases too slowly.
    fill = drawing.fill_for(len(scene.weighed)) * (0.4 if scene.with_data else 1)
    for index in sorted(scene.classes, key=lambda index: index == scene.misfit):
        marks += class_lines(scene, density, index, top, width, fill)
    marks += _dots(scene, density, top * (LOG_DEPTH if scene.switches.log else _UNSEEN))
    marks += drawing.pile_marks(density, scene.weighed, scene.scales, 3.0)
    changes = (
        density.changes.tolist() if len(density.changes) <= _MOST_RULES and not overlapping(density) else []
    )
    pins = pinned(scene.pin, density, top)
    spikes = [] if scene.switches.log else _spikes(scene, density, top)
    marks += [*pins, *spikes, *(Rule(at, colour="faint") for at in changes)]
    marks += change_labels(density, top) if changes else []
    lower = drawing.chance_bands(density, scene.stacked)
    lower += [Rule(at, colour="muted") for at in changes]
    lower += [Rule(pin.at, colour=pin.colour, dashed=False) for pin in pins if isinstance(pin, Rule)]
    lower.append(leaders(scene, density))
    legend = _legend(scene) + estimator_keys(scene, density)
    return Drawing(
        marks, value_axis(density), _height_axis(scene, top), legend, (lower, _CHANCE), bool(spikes)
    )


def overlaid_bars(scene: DensityScene, shares: Shares) -> Drawing:
    classes, labels, scales = scene.classes, scene.labels, scene.scales
    marks: list[Mark] = []
    at = math.nan
    if scene.pin is not None and (found := np.flatnonzero(labels == shares.place_of(scene.pin.value))).size:
        at = float(found[0])
        marks.append(Bars(at - 0.47, at + 0.47, 2.0, colour=scene.pin.colour, opacity=0.1))
    marks += drawing.share_bars(shares, classes, labels, scales)
    legend = _legend(scene)
    if scene.switches.data:
        marks += drawing.raw_marks(shares, classes, labels, scales)
        legend += raw_keys(scene, shares)
    seen = np.ix_(np.array(scene.weighed, dtype=int), labels)
    heights = np.fmax(shares.smoothed[seen], shares.raw[seen]) * scales[scene.weighed, None]
    headroom = 1.12 if math.isnan(at) else 1.3  # The pin's text stands above the bars.
    top = headroom * (float(heights.max(initial=0)) or 1.0)
    if isinstance(scene.final, Shares):
        steady = min(1.2, 1.6 * float(scene.final.smoothed[seen].max(initial=0)) or 1.0)
        top = max(steady, float(heights.max(initial=0)))
    if scene.pin is not None and not math.isnan(at):
        marks.append(Text(at, top, scene.pin.text, anchor=(0.5, 0)))
    if scene.final and len(classes) * len(labels) <= _MOST_COUNTED_BARS:
        marks += _counts(shares, classes, labels, top)
    x = Axis(shares.name, labels=[shares.labels[label] for label in labels])
    lower = drawing.chance_stacks(shares, scene.stacked, labels)
    return Drawing(marks, x, _height_axis(scene, top), legend, (lower, _CHANCE))


def value_axis(density: Density) -> Axis:
    return Axis.of(density.attribute, density.layout.span, knee=density.layout.knee)


def class_lines(
    scene: DensityScene, density: Density, index: int, top: float, width: float, fill: float
) -> list[Mark]:
    """One class's curve over its kernels, or else its curve by each of the estimators."""
    log, scale = scene.switches.log, scene.scales[index]

    def curve(by: Density, **look: Any) -> Curve:
        x, curves = drawing.curve_points(by, log)
        points = drawing.rising(x, curves[index] * scale, top * (LOG_DEPTH if log else _UNSEEN))
        return Curve(*points, colour=index, **look)

    if scene.others:
        lines = zip((density, *scene.others), cycle(_OVERLAY_LINES)) if index in scene.weighed else ()
        return [curve(by, width=own, dashed=dashed) for by, (own, dashed) in lines]
    if not density.known[index]:
        return []
    return [*_kernels(scene, density, index, top), curve(density, fill=fill, width=width)]


def estimator_keys(scene: DensityScene, density: Density) -> list[Key]:
    return [
        Key(each.estimator, "muted", shape="dashed" if dashed else "line", width=width)
        for each, (width, dashed) in zip(
            (density, *scene.others) if scene.others else (), cycle(_OVERLAY_LINES)
        )
    ]


def raw_keys(scene: DensityScene, shares: Shares) -> list[Key]:
    """An animation keeps both, so that its legend holds still."""
    unseen = bool(scene.final) or not shares.counts[scene.classes][:, scene.labels].all()
    return [
        Key("Share before smoothing", "text", shape="line"),
        *[Key("Never seen", "text", shape="ring")] * unseen,
    ]


def _legend(scene: DensityScene) -> list[Key]:
    shown = scene.final or scene.estimate
    return [
        Key(shown.spoken[index] + ("" if shown.known[index] else " (no values)"), index)
        for index in sorted(scene.stacked)
    ]


def _height_axis(scene: DensityScene, top: float) -> Axis:
    title, text = "Density × prior" if scene.switches.prior else "Density", None
    if isinstance(scene.estimate, Shares):
        title, text = "Share × prior" if scene.switches.prior else "Share in the class", _share_text
    if scene.switches.log:
        return Axis(title, (top * LOG_DEPTH, top), log=True, format=text)
    return Axis(title, (0, top), format=text)


def _share_text(share: float) -> str:
    return number(100 * share, 3) + "%" if share <= 1 else ""


def _top(scene: DensityScene) -> float:
    density, classes, scales = scene.final or scene.estimate, scene.weighed, scene.scales
    assert isinstance(density, Density)
    peaks = np.max([each.peaks()[1] for each in (density, *scene.others)], axis=0)[classes] * scales[classes]
    tallest = float(tallest_bars(scene, density).max())
    top = max(density.ceiling(peaks, tallest, float(scales.max())), tallest)
    if scene.switches.log:
        return 3 * max(float(peaks.max(initial=0)), tallest, top)
    return max(top * (1.25 if scene.final else 1.04), float(tallest_bars(scene, scene.estimate).max()))


def tallest_bars(scene: DensityScene, density: Estimate) -> Floats:
    """[class]: 0 for those that have no bars in the picture."""
    assert isinstance(density, Density)
    tallest = np.zeros(len(density.classes))
    if not density.observed.rugs:
        tallest[scene.with_data] = density.observed.heights[scene.with_data].max(axis=1)
    return tallest * scene.scales


def _spikes(scene: DensityScene, density: Density, top: float) -> list[Mark]:
    places, heights = density.peaks()
    heights = heights * scene.scales
    level = 0.88 * top if scene.final else top  # Under the label of the newest row.
    return [
        Text(places[index], level, f" ↑ {number(heights[index], 3)}", colour=index, anchor=(-0.15, 0))
        for index in scene.weighed
        if heights[index] > top
    ]


def change_labels(density: Density, top: float) -> list[Mark]:
    """To the right of their lines, unless the next line would run through them."""
    low, high = density.layout.places(np.array(density.layout.span))
    if high - low < _MOST_DOTS and in_whole_numbers(density.attribute) and not density.layout.knee:
        return []  # The ticks say between which two numbers a line lies.
    rooms = np.diff(density.layout.places(density.changes), append=high) / (high - low)
    return [
        Text(at, top, f" {text}", colour="muted", anchor=(0, 0))
        for at, text, room in zip(density.changes, change_texts(density), rooms, strict=True)
        if room > 0.009 * (len(text) + 1)
    ]


def _dots(scene: DensityScene, density: Density, least: float) -> list[Mark]:
    """Where the precision is coarse, the model's answers show on the line that joins them."""
    values = density.answers.values
    seen = slice(*np.searchsorted(values, density.layout.span))
    if scene.others or density.stepped or density.piles or len(values[seen]) > _MOST_DOTS:
        return []
    heights = density.answers.densities[:, seen] * scene.scales[:, None]
    heights[(heights < least) | ~density.known[:, None]] = np.nan
    return [Points(values[seen], heights[index], colour=index, size=5) for index in scene.weighed]


def _kernels(scene: DensityScene, density: Density, index: int, top: float) -> list[Mark]:
    wanted = scene.switches.kernels and index in scene.with_kernels
    if density.kernels is None or not wanted or scene.kernels_hidden_because:
        return []
    marks: list[Mark] = []
    for kernel in density.kernels[index] * scene.scales[index]:
        x, y = drawing.rising(density.x, kernel, top * _UNSEEN)
        stride = 1 if density.stepped else 1 + len(x) // 60
        marks.append(Curve(x[::stride], y[::stride], colour=index, width=1, opacity=0.7))
    return marks


def pinned(pin: Pin | None, density: Density, top: float) -> list[Mark]:
    if pin is None or math.isnan(pin.value):
        return []
    low, high = density.layout.span
    text = f"{pin.text}: {value_text(density, pin.value)}"
    text = f"← {text}" if pin.value < low else f"{text} →" if pin.value > high else text
    at = min(max(pin.value, low), high)
    return [Rule(at, colour=pin.colour, dashed=False), Text(at, top, f" {text}", anchor=(0, 0))]


def leaders(scene: DensityScene, density: Density) -> Mark:
    """Each stretch's likeliest class, named in the middle of its band."""
    low, high = density.layout.span
    edges = np.concatenate([[low], density.changes, [high]])
    middles = np.searchsorted(density.x[:-1], edges[:-1] / 2 + edges[1:] / 2)
    stack, leading = scene.stacked, density.leaders.tolist()
    heights = [
        density.chances[stack[: stack.index(leader)], at].sum() + density.chances[leader, at] / 2
        if leader in stack
        else 0.5
        for leader, at in zip(leading, middles, strict=True)
    ]
    return drawing.Names(
        edges[:-1], edges[1:], heights, [[density.spoken[at]] for at in leading], among=density.spoken
    )


def _counts(shares: Shares, classes: list[int], labels: Ints, top: float) -> list[Mark]:
    left, right = drawing.bar_sides(len(labels), len(classes))
    heights = np.minimum(np.fmax(shares.smoothed, shares.raw), top)
    return [
        Text((left[row, at] + right[row, at]) / 2, heights[index, label], amount(shares.counts[index, label]))
        for row, index in enumerate(classes)
        for at, label in enumerate(labels)
    ]
