"""The large picture of one attribute: each class's curve or bars, over the chance of each class."""

import math
from itertools import cycle

import numpy as np

from nbgui.core.arrays import Ints
from nbgui.core.formatting import amount, number, percent
from nbgui.core.insight.densities.estimate import Density, Shares
from nbgui.core.insight.densities.words import change_texts, share_text, value_text
from nbgui.gui.plots import density_marks as drawing
from nbgui.gui.plots.axes import Axis
from nbgui.gui.plots.density_scene import DensityScene, Pin
from nbgui.gui.plots.keys import Key
from nbgui.gui.plots.marks import Bars, Curve, Mark, Points, Rule, Text
from nbgui.gui.plots.plot import Plot

_CHANCE = Axis("Chance", (0, 1), format=lambda share: percent(share, 0))
_LOG_DEPTH = 1e-5
_UNSEEN = 1e-3  # of the height of the axis
_MOST_RULES, _MOST_DOTS = 16, 32
_MOST_COUNTED_BARS = 36
# The lines of estimators that are laid over each other, as (width, dashed): first the one in use.
_OVERLAY_LINES = (2.4, False), (1.8, True), (1.2, False), (1.1, True)


class DensityPlot(Plot):
    def __init__(self, name: str = "Densities") -> None:
        super().__init__(name, read_out=self.read_out)
        self.scene: DensityScene | None = None
        self.cut_off = False  # whether a curve runs out of the top
        self._labels: Ints = np.arange(0)

    def show_scene(self, scene: DensityScene) -> None:
        self.scene, self.cut_off = scene, False
        self.single_out(scene.single)
        if isinstance(scene.estimate, Density):
            self._draw_density(scene, scene.estimate)
        elif isinstance(scene.estimate, Shares):
            self._draw_shares(scene, scene.estimate)

    def read_out(self, x: float, y: float) -> list[Key]:
        """The model's own answers at x, the likeliest class first."""
        if self.scene is None:
            return []
        shown, scales, single = self.scene.estimate, self.scene.scales, self.scene.single
        if isinstance(shown, Shares):
            at = self._labels[min(max(round(x), 0), len(self._labels) - 1)]
            head, chances = Key(shown.labels[at], value="rows · share · chance"), shown.chances[:, at]
            shares = shown.smoothed[:, at] * scales
            texts = {
                i: f"{amount(shown.counts[i, at])} · {share_text(shares[i])}" for i in self.scene.stacked
            }
        elif isinstance(shown, Density) and shown.piles and (pile := _pile_near(shown, x)) is not None:
            head = Key(f"exactly {value_text(shown, shown.piles.values[pile])}", value="share · chance")
            chances, shares = shown.piles.chances[:, pile], shown.piles.shares[:, pile] * scales
            texts = {i: share_text(shares[i]) for i in self.scene.stacked}
        elif isinstance(shown, Density):
            at = shown.answers.at(x)
            where = shown.bins.labels[at] if shown.bins else value_text(shown, shown.answers.values[at])
            head, chances = Key(where, value="density · chance"), shown.answers.chances[:, at]
            heights = shown.answers.densities[:, at] * scales
            texts = {i: number(heights[i], 3) if shown.known[i] else "no values" for i in self.scene.stacked}
        else:
            return []
        order = sorted(texts, key=lambda index: (index != single, -chances[index]))
        return [head, *(Key(shown.classes[i], i, f"{texts[i]} · {percent(chances[i])}") for i in order)]

    def _draw_density(self, scene: DensityScene, density: Density) -> None:
        classes, log, top = scene.classes, scene.switches.log, _top(scene)
        marks = drawing.observed_marks(density, scene.with_data, scene.scales, scene.stressed)
        marks += _kernels(scene, density, top)
        least = top * (_LOG_DEPTH if log else _UNSEEN)
        overlaid = list(zip((density, *scene.others), cycle(_OVERLAY_LINES))) if scene.others else []
        if overlaid:
            marks += [curve for line in overlaid for curve in _overlay(scene, *line, least)]
        else:
            x, curves = drawing.curve_points(density, log)
            fill = drawing.fill_for(len(scene.weighed)) * (0.4 if scene.with_data else 1)
            width = 2.2 if len(classes) <= drawing.MOST_HISTOGRAMS else 1.5
            if density.stepped and len(classes) > drawing.MOST_HISTOGRAMS:
                width = 1  # Qt strokes many wide staircases too slowly.
            marks += [
                Curve(
                    *drawing.rising(x, curves[i] * scene.scales[i], least), colour=i, fill=fill, width=width
                )
                for i in sorted(classes, key=lambda index: index == scene.misfit)
                if density.known[i]
            ]
            marks += _dots(scene, density, least)
        marks += drawing.pile_marks(density, scene.weighed, scene.scales, 3.0)
        changes = density.changes.tolist() if len(density.changes) <= _MOST_RULES else []
        pins = _pinned(scene.pin, density, top)
        spikes = [] if log else _spikes(scene, density, top)
        self.cut_off = bool(spikes)
        marks += [*pins, *spikes, *(Rule(at, colour="faint") for at in changes)]
        lower = drawing.chance_bands(density, scene.stacked)
        lower += [Rule(at, colour="muted") for at in changes]
        lower += [Rule(pin.at, colour=pin.colour, dashed=False) for pin in pins if isinstance(pin, Rule)]
        lower.append(_leaders(scene, density))
        knee, y = density.layout.knee, _height_axis(scene, top)
        x_axis = Axis(density.name + " (logarithmic)" * bool(knee), density.layout.span, knee=knee)
        marks += _change_labels(density, top) if changes else []
        legend = _legend(scene) + [
            Key(each.estimator, "muted", shape="dashed" if dashed else "line", width=width)
            for each, (width, dashed) in overlaid
        ]
        self.draw(marks, x_axis, y, legend=legend, lower=(lower, _CHANCE))

    def _draw_shares(self, scene: DensityScene, shares: Shares) -> None:
        classes, labels, scales = scene.classes, scene.labels, scene.scales
        self._labels = labels
        marks: list[Mark] = []
        at = math.nan
        if scene.pin is not None and (found := np.flatnonzero(labels == scene.pin.value)).size:
            at = float(found[0])
            marks.append(Bars(at - 0.47, at + 0.47, 2.0, colour=scene.pin.colour, opacity=0.1))
        marks += drawing.share_bars(shares, classes, labels, scales)
        legend = _legend(scene)
        if scene.switches.data:
            marks += drawing.raw_marks(shares, classes, labels, scales)
            legend += [
                Key("Share before smoothing", "text", shape="line"),
                Key("Never seen", "text", shape="ring"),
            ]
        seen = np.ix_(np.array(scene.weighed, dtype=int), labels)
        heights = np.fmax(shares.smoothed[seen], shares.raw[seen]) * scales[scene.weighed, None]
        headroom = 1.12 if math.isnan(at) else 1.3  # The pin's text stands above the bars.
        top = headroom * (float(heights.max(initial=0)) or 1.0)
        if isinstance(scene.final, Shares):
            top = min(1.2, 1.6 * float(scene.final.smoothed[seen].max(initial=0)) or 1.0)
        if scene.pin is not None and not math.isnan(at):
            marks.append(Text(at, top, scene.pin.text, anchor=(0.5, 0)))
        if scene.final and len(classes) * len(labels) <= _MOST_COUNTED_BARS:
            marks += _counts(shares, classes, labels, top)
        x = Axis(shares.name, labels=[shares.labels[label] for label in labels])
        lower = drawing.chance_stacks(shares, scene.stacked, labels)
        self.draw(marks, x, _height_axis(scene, top), legend=legend, lower=(lower, _CHANCE))


def _legend(scene: DensityScene) -> list[Key]:
    shown = scene.final or scene.estimate
    return [
        Key(shown.classes[index] + ("" if shown.known[index] else " (no values)"), index)
        for index in sorted(scene.stacked)
    ]


def _height_axis(scene: DensityScene, top: float) -> Axis:
    title, text = "Density × prior" if scene.switches.prior else "Density", None
    if isinstance(scene.estimate, Shares):
        title, text = "Share × prior" if scene.switches.prior else "Share in the class", _share_text
    if scene.switches.log:
        return Axis(title, (top * _LOG_DEPTH, top), log=True, format=text)
    return Axis(title, (0, top), format=text)


def _share_text(share: float) -> str:
    return number(100 * share, 3) + "%" if share <= 1 else ""


def _top(scene: DensityScene) -> float:
    density, classes, scales = scene.final or scene.estimate, scene.weighed, scene.scales
    assert isinstance(density, Density)
    peaks = np.max([each.peaks()[1] for each in (density, *scene.others)], axis=0)[classes] * scales[classes]
    bars = density.observed.heights[scene.stressed] * scales[scene.stressed, None]
    tallest = 0.0 if density.observed.rugs else float(bars.max(initial=0))
    top = density.ceiling(peaks, tallest, float(scales.max()))
    if scene.switches.log:
        return 3 * max(float(peaks.max(initial=0)), tallest, top)
    return top * (1.25 if scene.final else 1.04)


def _spikes(scene: DensityScene, density: Density, top: float) -> list[Mark]:
    places, heights = density.peaks()
    heights = heights * scene.scales
    level = 0.88 * top if scene.final else top  # Under the label of the newest row.
    return [
        Text(places[index], level, f" ↑ {number(heights[index], 3)}", colour=index, anchor=(-0.15, 0))
        for index in scene.weighed
        if heights[index] > top
    ]


def _pile_near(density: Density, x: float) -> int | None:
    assert density.piles is not None
    places = density.layout.places
    distances = np.abs(places(density.piles.values) - places(np.array(x)))
    reach = np.ptp(places(np.array(density.layout.span))) / 70 if density.curves.any() else np.inf
    return int(distances.argmin()) if distances.min() <= reach else None


def _change_labels(density: Density, top: float) -> list[Mark]:
    """To the right of their lines, unless the next line would run through them."""
    low, high = density.layout.places(np.array(density.layout.span))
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
    if density.stepped or density.piles or len(values[seen]) > _MOST_DOTS:
        return []
    heights = density.answers.densities[:, seen] * scene.scales[:, None]
    heights[(heights < least) | ~density.known[:, None]] = np.nan
    return [Points(values[seen], heights[index], colour=index, size=5) for index in scene.weighed]


def _kernels(scene: DensityScene, density: Density, top: float) -> list[Mark]:
    if density.kernels is None or not scene.switches.kernels or scene.kernels_hidden_because:
        return []
    marks: list[Mark] = []
    for index in scene.weighed:
        for kernel in density.kernels[index] * scene.scales[index]:
            x, y = drawing.rising(density.x, kernel, top * _UNSEEN)
            stride = 1 if density.stepped else 1 + len(x) // 60
            marks.append(Curve(x[::stride], y[::stride], colour=index, width=1, opacity=0.7))
    return marks


def _overlay(scene: DensityScene, density: Density, line: tuple[float, bool], least: float) -> list[Mark]:
    (x, curves), (width, dashed) = drawing.curve_points(density, scene.switches.log), line
    return [
        Curve(*drawing.rising(x, curves[i] * scene.scales[i], least), colour=i, width=width, dashed=dashed)
        for i in scene.weighed
    ]


def _pinned(pin: Pin | None, density: Density, top: float) -> list[Mark]:
    if pin is None or math.isnan(pin.value):
        return []
    low, high = density.layout.span
    text = f"{pin.text}: {value_text(density, pin.value)}"
    text = f"← {text}" if pin.value < low else f"{text} →" if pin.value > high else text
    at = min(max(pin.value, low), high)
    return [Rule(at, colour=pin.colour, dashed=False), Text(at, top, f" {text}", anchor=(0, 0))]


def _leaders(scene: DensityScene, density: Density) -> Mark:
    """Each stretch's likeliest class, named in the middle of its band."""
    low, high = density.layout.span
    edges = np.concatenate([[low], density.changes, [high]])
    middles = np.searchsorted(density.x[:-1], edges[:-1] / 2 + edges[1:] / 2)
    stack, leaders = scene.stacked, density.leaders.tolist()
    heights = [
        density.chances[stack[: stack.index(leader)], at].sum() + density.chances[leader, at] / 2
        if leader in stack
        else 0.5
        for leader, at in zip(leaders, middles, strict=True)
    ]
    return drawing.Names(edges, np.array(heights), [density.classes[leader] for leader in leaders])


def _counts(shares: Shares, classes: list[int], labels: Ints, top: float) -> list[Mark]:
    left, right = drawing.bar_sides(len(labels), len(classes))
    heights = np.minimum(np.fmax(shares.smoothed, shares.raw), top)
    return [
        Text((left[row, at] + right[row, at]) / 2, heights[index, label], amount(shares.counts[index, label]))
        for row, index in enumerate(classes)
        for at, label in enumerate(labels)
    ]
