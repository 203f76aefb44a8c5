"""The large picture of one attribute: each class's curve or bars, over the chance of each class."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.densities import Density, Estimate, Shares, ceiling
from nbgui.core.bayes.densities_words import change_texts, value_text
from nbgui.core.bayes.options import Numeric
from nbgui.core.formatting import amount, number, percent
from nbgui.gui.plots import density_marks as drawing
from nbgui.gui.plots.axes import Axis
from nbgui.gui.plots.keys import Key
from nbgui.gui.plots.marks import Bars, Colour, Curve, Mark, Rule, Text
from nbgui.gui.plots.plot import Plot

_CHANCE = Axis("Chance", (0, 1), format=lambda share: percent(share, 0))
_LOG_DEPTH = 1e-5
_UNSEEN = 1e-3  # of the height of the axis
_CLEAR_HISTOGRAMS = 3
_MOST_RULES = 16
_MOST_COUNTED_BARS = 36
# How many bars fit across the plot, and how many may be squeezed in to be zoomed into.
_READABLE_BARS, _MOST_BARS = 160, 4_000
_READABLE_LABELS = 20
_OVERLAY_KEYS = [
    Key("Normal", "muted", shape="dashed"),
    Key("Kernel", "muted", shape="line"),
    Key("Discretized (steps)", "faint", shape="line"),
]


@dataclass(frozen=True)
class Switches:
    data: bool = True
    prior: bool = False
    log: bool = False
    compare: bool = False
    kernels: bool = True
    whole: bool = False  # a long tail, or the rare labels too


@dataclass(frozen=True)
class Pin:
    """A value to point out: a number or a label's code."""

    value: float
    text: str
    colour: Colour = "accent"


@dataclass(frozen=True, eq=False)
class Scene:
    estimate: Estimate
    switches: Switches = Switches()
    single: int | None = None
    pin: Pin | None = None
    others: Sequence[Density] = ()  # by the other estimators, to lay over it
    # In an animation, the last frame. It holds the axes still, and bars then show their counts.
    final: Estimate | None = None
    misfit: int | None = None  # the class that a warning speaks of

    @property
    def scales(self) -> Floats:
        return self.estimate.priors if self.switches.prior else np.ones(len(self.estimate.classes))

    @property
    def classes(self) -> list[int]:
        return drawing.drawn_classes(self.final or self.estimate, self.single)

    @property
    def weighed(self) -> list[int]:
        """The classes that the height of the axis is made for."""
        return [self.single] if self.single in self.classes and self.single is not None else self.classes

    @property
    def with_data(self) -> list[int]:
        if not self.switches.data:
            return []
        return self.weighed if len(self.weighed) <= drawing.MOST_HISTOGRAMS else []

    @property
    def stressed(self) -> list[int]:
        """Whose histograms stand out. More than a few at full strength would only make mud."""
        classes = self.with_data
        return classes if len(classes) <= _CLEAR_HISTOGRAMS else [i for i in classes if i == self.misfit]

    @property
    def stacked(self) -> list[int]:
        """For the chances: the singled-out class lies at the bottom, where it can be read off."""
        count = len(self.estimate.classes)
        classes = range(count) if count <= drawing.MOST_CLASSES else self.classes
        return sorted(classes, key=lambda index: index != self.single)

    @property
    def labels(self) -> Ints:
        shares = self.final or self.estimate
        assert isinstance(shares, Shares)
        bars = _MOST_BARS if self.switches.whole else _READABLE_BARS
        most = max(8, bars // max(1, len(self.classes)))
        return shares.commonest(most if self.switches.whole else min(most, _READABLE_LABELS))


class DensityPlot(Plot):
    def __init__(self, name: str = "Densities") -> None:
        super().__init__(name, read_out=self.read_out)
        self.scene: Scene | None = None
        self.cut_off = False  # whether a curve runs out of the top
        self._labels: Ints = np.arange(0)

    def show_scene(self, scene: Scene) -> None:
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
        shown, scales = self.scene.estimate, self.scene.scales
        if isinstance(shown, Shares):
            at = self._labels[min(max(round(x), 0), len(self._labels) - 1)]
            head, chances = Key(shown.labels[at], value="rows · share · chance"), shown.chances[:, at]

            def height(index: int) -> str:
                return f"{amount(shown.counts[index, at])} · {percent(shown.smoothed[index, at] * scales[index])}"

        else:
            assert isinstance(shown, Density)
            at = shown.answers.at(x)
            where = shown.bins.labels[at] if shown.bins else value_text(shown, shown.answers.values[at])
            head, chances = Key(where, value="density · chance"), shown.answers.chances[:, at]

            def height(index: int) -> str:
                density = shown.answers.densities[index, at] * scales[index]
                return "no values" if not shown.known[index] else number(density, 3)

        single = self.scene.single
        order = sorted(self.scene.stacked, key=lambda index: (index != single, -chances[index]))
        return [head, *(Key(shown.classes[i], i, f"{height(i)} · {percent(chances[i])}") for i in order)]

    def _draw_density(self, scene: Scene, density: Density) -> None:
        classes, log, top = scene.classes, scene.switches.log, _top(scene)
        marks = drawing.observed_marks(density, scene.with_data, scene.scales, scene.stressed)
        marks += _kernels(scene, density, top)
        least = top * (_LOG_DEPTH if log else _UNSEEN)
        if scene.others:
            marks += [curve for each in (density, *scene.others) for curve in _overlay(scene, each, least)]
        else:
            x, curves = drawing.curve_points(density, log)
            fill = drawing.fill_for(len(scene.weighed)) * (0.4 if scene.with_data else 1)
            width = 2.2 if len(classes) <= drawing.MOST_HISTOGRAMS else 1.5
            marks += [
                Curve(
                    *drawing.rising(x, curves[i] * scene.scales[i], least), colour=i, fill=fill, width=width
                )
                for i in classes
                if density.known[i]
            ]
        changes = density.changes.tolist() if len(density.changes) <= _MOST_RULES else []
        pins = _pinned(scene.pin, density)
        spikes = [] if log or scene.final else _spikes(scene, density, top)
        self.cut_off = bool(spikes)
        marks += [*pins, *spikes, *(Rule(at, colour="faint") for at in changes)]
        lower = drawing.chance_bands(density, scene.stacked)
        lower += [Rule(at, colour="muted") for at in changes]
        lower += [Rule(pin.at, colour=pin.colour, dashed=False) for pin in pins if isinstance(pin, Rule)]
        lower.append(_leaders(scene, density))
        y = _height_axis("Density", scene, top)
        marks += [
            Text(at, top, f" {text}", colour="muted", anchor=(0, 0))
            for at, text in zip(changes, change_texts(density), strict=False)
        ]
        legend = _legend(scene) + (_OVERLAY_KEYS if scene.others else [])
        self.draw(marks, Axis(density.name, density.layout.span), y, legend=legend, lower=(lower, _CHANCE))

    def _draw_shares(self, scene: Scene, shares: Shares) -> None:
        classes, labels, scales = scene.classes, scene.labels, scene.scales
        self._labels = labels
        marks: list[Mark] = []
        if scene.pin is not None and (found := np.flatnonzero(labels == scene.pin.value)).size:
            at = float(found[0])
            marks.append(Bars(at - 0.47, at + 0.47, 2.0, colour=scene.pin.colour, opacity=0.1))
        else:
            at = math.nan
        marks += drawing.share_bars(shares, classes, labels, scales)
        legend = _legend(scene)
        if scene.switches.data:
            marks += drawing.raw_marks(shares, classes, labels, scales)
            legend += [
                Key("Share before smoothing", "text", shape="line"),
                Key("Never seen", "text", shape="ring"),
            ]
        seen = np.ix_(scene.weighed, labels)
        heights = np.fmax(shares.smoothed[seen], shares.raw[seen]) * scales[scene.weighed, None]
        top = 1.12 * (float(heights.max(initial=0)) or 1.0)
        if isinstance(scene.final, Shares):
            top = min(1.12, 1.6 * float(scene.final.smoothed[seen].max(initial=0)) or 1.0)
        if scene.pin is not None and not math.isnan(at):
            marks.append(Text(at, top, scene.pin.text, colour=scene.pin.colour, anchor=(0.5, 0)))
        if scene.final and len(classes) * len(labels) <= _MOST_COUNTED_BARS:
            marks += _counts(shares, classes, labels, top)
        x = Axis(shares.name, labels=[shares.labels[label] for label in labels])
        lower = drawing.chance_stacks(shares, scene.stacked, labels)
        self.draw(marks, x, _height_axis("Share", scene, top), legend=legend, lower=(lower, _CHANCE))


def _legend(scene: Scene) -> list[Key]:
    shown = scene.final or scene.estimate
    return [
        Key(shown.classes[index] + ("" if shown.known[index] else " (no values)"), index)
        for index in sorted(scene.stacked)
    ]


def _height_axis(title: str, scene: Scene, top: float) -> Axis:
    text = (lambda share: number(100 * share, 3) + "%" if share <= 1 else "") if title == "Share" else None
    title += " × prior" if scene.switches.prior else " in the class" if title == "Share" else ""
    if scene.switches.log:
        return Axis(title, (top * _LOG_DEPTH, top), log=True, format=text)
    return Axis(title, (0, top), format=text)


def _top(scene: Scene) -> float:
    density, classes, scales = scene.final or scene.estimate, scene.weighed, scene.scales
    assert isinstance(density, Density)
    peaks = np.max([each.peaks()[1] for each in (density, *scene.others)], axis=0)[classes] * scales[classes]
    bars = None
    if density.observed.rugs is None:
        bars = density.observed.heights[scene.stressed] * scales[scene.stressed, None]
    if scene.switches.log:
        return 3 * max(float(peaks.max(initial=0)), ceiling(peaks, bars))
    return ceiling(peaks, bars) * (1.25 if scene.final else 1.04)


def _spikes(scene: Scene, density: Density, top: float) -> list[Mark]:
    places, heights = density.peaks()
    heights = heights * scene.scales
    return [
        Text(places[index], top, f" ↑ {number(heights[index], 3)}", colour=index, anchor=(-0.15, 0))
        for index in scene.weighed
        if heights[index] > top
    ]


def _kernels(scene: Scene, density: Density, top: float) -> list[Mark]:
    if density.kernels is None or not scene.switches.kernels or scene.others or scene.switches.log:
        return []
    return [
        Curve(*drawing.rising(density.x, kernel, top * _UNSEEN), colour=index, width=1, opacity=0.6)
        for index in scene.weighed
        for kernel in density.kernels[index] * scene.scales[index]
    ]


def _overlay(scene: Scene, density: Density, least: float) -> list[Mark]:
    x, curves = drawing.curve_points(density, scene.switches.log)
    width = 1.2 if density.estimator is Numeric.DISCRETIZE else 2.0
    dashed = density.estimator is Numeric.NORMAL
    return [
        Curve(*drawing.rising(x, curves[i] * scene.scales[i], least), colour=i, width=width, dashed=dashed)
        for i in scene.classes
    ]


def _pinned(pin: Pin | None, density: Density) -> list[Mark]:
    if pin is None or math.isnan(pin.value):
        return []
    low, high = density.layout.span
    text = f"{pin.text}: {value_text(density, pin.value)}"
    text = f"← {text}" if pin.value < low else f"{text} →" if pin.value > high else text
    return [Rule(min(max(pin.value, low), high), colour=pin.colour, dashed=False, label=text)]


def _leaders(scene: Scene, density: Density) -> Mark:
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
