"""Many classes, each in a lane of its own over one axis. The lowest lane says which class is likeliest."""

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.formatting import amount
from nbgui.core.insight.densities.estimate import Density, Shares
from nbgui.core.insight.rates import rate_text
from nbgui.gui.plots import density_marks as drawing
from nbgui.gui.plots import density_overlay as overlay
from nbgui.gui.plots.axes import Axis
from nbgui.gui.plots.density_marks import Lane, Names
from nbgui.gui.plots.density_scene import DensityScene, Drawing
from nbgui.gui.plots.marks import Bars, Curve, Mark, Points, Rule, Segments, Text
from nbgui.gui.widgets.text import LEFT

# With more ridges, a lane is too low for wide lines or for every class's chance.
_MOST_ROOMY = 10
_MOST_RULES = 6
# A curve is cut off at so many times its class's tallest bar, which it would otherwise flatten.
_TOWERING = 3.0
_HEADROOM = 0.05
# Where lanes are low, a ridge is so many of them high, over fainter bars.
_OVERLAPPING = 1.9
_CELL = 0.92  # of the room of a label


def ridge_at(scene: DensityScene, y: float) -> int | None:
    """The class whose lane is at this height."""
    place = round(y)
    return scene.ridges[-place] if 1 <= place <= len(scene.ridges) else None


def ridged_curves(scene: DensityScene, density: Density) -> Drawing:
    count, log = len(scene.ridges), scene.switches.log
    roomy, tops, (places, peaks) = count <= _MOST_ROOMY, _tops(scene, density), density.peaks()
    towering = [index for index in scene.ridges if peaks[index] * scene.scales[index] > tops[index]]
    marks: list[Mark] = []
    height = 1.0 if roomy or log else _OVERLAPPING
    for place, index in enumerate(reversed(scene.ridges), 1):
        top = float(tops[index])
        own: list[Mark] = [
            Rule(top * overlay.LOG_DEPTH * log, vertical=False, dashed=False, colour=index, opacity=0.4)
        ]
        if scene.with_data:
            own += drawing.observed_marks(density, [index], scene.scales, scene.bar_opacity / height**1.5)
        own += overlay.class_lines(
            scene, density, index, top, 1.8 if roomy else 1.3, 0.08 if scene.with_data else 0.3
        )
        own += _piles(scene, density, index, top, roomy)
        if index in towering:
            own.append(Text(places[index], top, " ↑", colour=index, anchor=(-0.3, 0)))
        marks.append(
            Lane(
                place,
                own,
                Axis(span=(top * overlay.LOG_DEPTH * log, top), log=log),
                height=height,
                colour=index,
            )
        )
    lowest = _chances(scene, density) if roomy else _likeliest(density)
    marks.append(Lane(0, lowest, Axis(span=(0, 1.12)), scene.single, colour="text"))
    title = "Density × prior" if scene.switches.prior else "Density, each to its own scale"
    up = _lanes(scene, title, "Chance" if roomy else "Likeliest", headed=roomy, height=height)
    marks += overlay.pinned(scene.pin, density, _ceiling(up))
    if roomy and len(density.changes) <= _MOST_RULES:
        marks += [Rule(at, colour="faint") for at in density.changes.tolist()]
        marks += overlay.change_labels(density, _ceiling(up))
    legend = overlay.estimator_keys(scene, density)
    return Drawing(marks, overlay.value_axis(density), up, legend, cut_off=bool(towering))


def ridged_bars(scene: DensityScene, shares: Shares) -> Drawing:
    """A lying bar for each class and label, as a lane is much wider than it is high."""
    labels, marks = scene.labels, list[Mark]()
    left: Floats = np.arange(len(labels), dtype=float) - _CELL / 2
    up = _lanes(scene, "Share × prior" if scene.switches.prior else "Share in the class", "Likeliest")
    if pin := scene.pin:
        for at in np.flatnonzero(labels == shares.place_of(pin.value)).tolist():
            marks.append(Bars(at - 0.5, at + 0.5, _ceiling(up), -0.5, colour=pin.colour, opacity=0.15))
            marks.append(Text(at, _ceiling(up), pin.text, anchor=(0.5, 0)))
    for place, index in enumerate(reversed(scene.ridges), 1):
        marks.append(Lane(place, _lying_bars(scene, shares, index, left), colour=index))
    marks.append(Lane(0, _likeliest_by_label(scene, shares, left), single=scene.single, colour="text"))
    across = Axis(shares.name, labels=[shares.labels[label] for label in labels])
    return Drawing(marks, across, up, overlay.raw_keys(scene, shares) if scene.switches.data else ())


def _lying_bars(scene: DensityScene, shares: Shares, index: int, left: Floats) -> list[Mark]:
    smoothed, counts = shares.smoothed[index, scene.labels], shares.counts[index, scene.labels]
    whole, right = _CELL * scene.scales[index] / scene.scales.max(), left + _CELL
    ends = np.where(smoothed > 0, left + whole * smoothed, np.nan)
    raw = np.where(counts > 0, left + whole * shares.raw[index, scene.labels], np.nan)
    marks: list[Mark] = [
        Bars(left, right, 1.0, colour="grid", opacity=0.6),
        Bars(left, ends, 1.0, colour=index, opacity=0.55),
    ]
    if scene.switches.data:
        marks.append(Segments(raw, 0, raw, 1, colour="text", width=1))
        marks.append(Points((left + _CELL / 2)[counts == 0], 0.5, colour="faint", shape="ring", size=5))
    texts = map(amount, counts) if scene.final else map(rate_text, smoothed * scene.scales[index])
    wordings = [[text] if count else [] for text, count in zip(texts, counts, strict=True)]
    reach = np.fmax(ends, raw)
    return [*marks, Names(np.where(reach < left + _CELL / 2, reach, left), right, 0.5, wordings, LEFT)]


def _lanes(scene: DensityScene, title: str, lowest: str, headed: bool = False, height: float = 1.0) -> Axis:
    """Where words may stand over the highest lane, it keeps room for them."""
    names = [scene.estimate.spoken[index] for index in reversed(scene.ridges)]
    headroom = _HEADROOM * (len(names) + 1) if headed or scene.pin or scene.final else 0
    return Axis(title, (-0.5, len(names) - 0.5 + height + headroom), labels=[lowest, *names], lanes=True)


def _ceiling(lanes: Axis) -> float:
    assert lanes.span is not None
    return lanes.span[1]


def _tops(scene: DensityScene, density: Density) -> Floats:
    """[class]: the height of its lane. Every bar fits. Scaled by the prior, the lanes are all alike."""
    final = scene.final if isinstance(scene.final, Density) else density
    peaks = np.max([each.peaks()[1] for each in (final, *scene.others)], axis=0) * scene.scales
    bars = np.maximum(overlay.tallest_bars(scene, density), overlay.tallest_bars(scene, final))
    if final.piles:
        bars = np.maximum(bars, final.piles.heights.max(axis=1) * scene.scales)
    if not scene.switches.log:
        peaks = np.where(bars > 0, np.minimum(peaks, _TOWERING * bars), peaks)
    tops: Floats = np.maximum(peaks, bars) * (2 if scene.switches.log else 1.02)
    if scene.switches.prior:
        tops[:] = tops[scene.ridges].max()
    return np.where(tops > 0, tops, 1.0)


def _piles(scene: DensityScene, density: Density, index: int, top: float, roomy: bool) -> list[Mark]:
    """Where every value is a pile, a line joins their tops. Otherwise each is a spike beside the curve."""
    if (piles := density.piles) is None or not density.known[index]:
        return []
    if density.curves.any() or len(piles.values) <= 2:
        marks = drawing.pile_marks(density, [index], scene.scales, 3.0 if roomy else 2.4)
        if roomy and len(piles.values) == 1 and (share := piles.counted[index, 0]):
            marks.append(
                Text(piles.values[0], top / 2, rate_text(share), colour="muted", anchor=(-0.15, 0.5))
            )
        return marks
    heights = piles.heights[index] * scene.scales[index]
    seen = heights > top / 20
    return [
        Curve(piles.values, heights, colour=index, width=1.8 if roomy else 1.3),
        Points(piles.values[seen], heights[seen], colour=index, size=5 if roomy else 3),
    ]


def _chances(scene: DensityScene, density: Density) -> list[Mark]:
    return [*drawing.chance_bands(density, scene.stacked), overlay.leaders(scene, density)]


def _likeliest(density: Density) -> list[Mark]:
    low, high = density.layout.span
    edges, leaders = np.concatenate([[low], density.changes, [high]]), density.leaders
    bands = [
        Bars(edges[:-1][leaders == index], edges[1:][leaders == index], 1.0, colour=index, opacity=0.55)
        for index in np.unique(leaders).tolist()
    ]
    return [
        *bands,
        Names(edges[:-1], edges[1:], 0.5, [[density.spoken[at]] for at in leaders], among=density.spoken),
    ]


def _likeliest_by_label(scene: DensityScene, shares: Shares, left: Floats) -> list[Mark]:
    chances = shares.chances[:, scene.labels]
    leaders, names = chances.argmax(axis=0), shares.spoken
    bands = [
        Bars(left[leaders == index], left[leaders == index] + _CELL, 1.0, colour=index, opacity=0.3)
        for index in np.unique(leaders).tolist()
    ]
    wordings = [
        (f"{names[at]}: {rate_text(chance)}", names[at])
        for at, chance in zip(leaders, chances.max(axis=0), strict=True)
    ]
    return [*bands, Names(left, left + _CELL, 0.5, wordings, among=names)]
