"""An attribute's picture for an audience: as much of it as privacy allows."""

from dataclasses import replace

import numpy as np

from nbgui.core.arrays import Bools, Floats
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.tally import Tally
from nbgui.core.bayes.trainer import Trainer
from nbgui.core.insight.densities.estimate import (
    LINE_POINTS,
    Answers,
    Density,
    Estimate,
    Piles,
    Shares,
    estimate,
)
from nbgui.core.insight.densities.layout import AxisLayout, Observed
from nbgui.core.reports.crowds import CROWD, LearnedRows, SafeExtent, Span, is_crowd, without_extremes

# A class's bars are joined by the first of these numbers that keeps this share of its rows in sight.
_BAR_WIDTHS, _ENOUGH = (1, 2, 4, 8), 0.75


def picture(model: Model, index: int, tally: Tally, extent: SafeExtent) -> Estimate:
    """Whatever lies outside the extent is taken out, so that no zoom or tooltip can reach it."""
    training, classes = model.training, extent.classes
    if extent.axis is None:
        layout = AxisLayout.of(training, index, tally)
    else:
        inner = replace(
            training, table=training.table.with_attributes({index: without_extremes(training, index)})
        )
        if layout := AxisLayout.of(inner, index, Trainer(inner).tally(index, model.options)):
            (low, high), values = extent.axis, training.table.attributes[index].values
            beyond = int(np.count_nonzero((values < low) | (values > high)))
            layout = replace(layout, span=extent.axis, beyond=beyond)
    shown = estimate(model.among(classes), index, tally, layout)
    shown, kept = replace(shown, weights=shown.weights * classes), classes[:, None]
    if isinstance(shown, Shares):
        raw = np.where(kept, shown.raw, np.nan)
        return replace(shown, counts=shown.counts * kept, raw=raw, smoothed=shown.smoothed * kept)
    if not isinstance(shown, Density) or extent.axis is None:
        return shown
    return replace(
        _cropped(shown, extent.axis, kept),
        observed=_crowded_bars(shown.observed, LearnedRows.of(training, index), shown.piles),
        columns=(),
        piles=_crowded_piles(shown, tally, extent.axis, kept),
        kernels=None,
        # Cuts in full would tell the values that they were worked out from.
        bins=shown.bins if shown.bins and len(shown.bins.labels) == 1 else None,
    )


def _cropped(shown: Density, axis: Span, kept: Bools) -> Density:
    inside = (axis[0] < shown.x) & (shown.x < axis[1])
    # The points of a line gather at every class's values, also at those of one that is not shown.
    even = not (kept.all() or shown.stepped)
    x = np.linspace(*axis, LINE_POINTS) if even else np.r_[axis[0], shown.x[inside], axis[1]]

    # In widths of the axis, as the slope of a density over tiny numbers would overflow.
    with np.errstate(over="ignore"):
        wanted, known = ((each / (axis[1] - axis[0])).clip(-1e300, 1e300) for each in (x, shown.x))
    wanted[[0, -1]] += 1e-9, -1e-9  # A step that stands on an end has its inner height there.

    def crop(lines: Floats) -> Floats:
        cropped = np.array([np.interp(wanted, known, line) for line in lines])
        if not even:  # A staircase has two heights at one x.
            cropped[:, 1:-1] = lines[:, inside]
        return cropped

    old = shown.answers
    first, last = old.at(axis[0]), old.at(axis[1])
    own = slice(first, last + 1)
    answers = Answers(
        old.values[own].clip(*axis), old.bounds[first:last], old.densities[:, own] * kept, old.chances[:, own]
    )
    return replace(shown, x=x, curves=crop(shown.curves * kept), chances=crop(shown.chances), answers=answers)


def _crowded_piles(shown: Density, tally: Tally, axis: Span, kept: Bools) -> Piles | None:
    if (piles := shown.piles) is None:
        return None
    held = np.isin(piles.values, tally.values[tally.rows[0] >= CROWD])
    piles = piles.where(held & (axis[0] <= piles.values) & (piles.values <= axis[1]))
    return (
        replace(piles, shares=piles.shares * kept, heights=piles.heights * kept)
        if len(piles.values)
        else None
    )


def _crowded_bars(observed: Observed, learned: LearnedRows, piles: Piles | None) -> Observed:
    """Only bars that hold a crowd. A small class gets wider ones, or it would be left with none."""
    if piles:  # Their rows are in no bar.
        learned = replace(learned, weights=learned.weights * ~np.isin(learned.values, piles.values))
    edges = np.append(np.nextafter(observed.edges[0], -np.inf), observed.edges[1:])
    sums, places = learned.sums(edges)[..., 1:-1], np.arange(len(edges) - 1)
    choices, kept = [], []
    for width in _BAR_WIDTHS:
        starts = places[::width]
        joined = np.add.reduceat(sums, starts, axis=-1)
        means = np.add.reduceat(observed.heights / np.bincount(places // width)[places // width], starts, 1)
        choices.append((means * is_crowd(joined))[:, places // width])
        kept.append(np.minimum((joined[0] * is_crowd(joined)).sum(axis=1), _ENOUGH * sums[0].sum(axis=1)))
    heights = np.array(choices)[np.argmax(kept, axis=0), np.arange(learned.class_count)]
    rugs = observed.rugs and tuple(rug[:0] for rug in observed.rugs)
    return replace(
        observed, heights=heights, rugs=rugs, blurred=not rugs and (heights != observed.heights).any()
    )
