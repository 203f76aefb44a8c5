"""Which part of an attribute rests on a crowd of rows, so that showing it gives no single row away.

It goes by the data and by the model's answers, and so holds for any estimator.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints, ratio, run_starts
from nbgui.core.bayes.description import Curves
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Attribute
from nbgui.core.insight.case import SliderRange, slider_range, usual_span
from nbgui.core.round_numbers import round_down, round_step, round_up

Span = tuple[float, float]

# What fewer rows than this share is an individual's.
CROWD = 3
# The ends of an axis are rounded to about this many steps, and a shortened end to one of the finer.
_COARSE, _FINER = 8, (16, 40, 100)
# Rounding a shortened end may cost this share of the rows.
_SPARED = 0.02
_PROBES = 1_000
_FINE = 400
# A level stretch that is this share of the axis wide, as a bin is, tells no more than a label.
_BROAD = 0.05
# A curve over ranks ripples wherever the rows are thin. A rise below this marks no row out.
_RIPPLE = math.log(1.25)


@dataclass(frozen=True, eq=False)
class SafeExtent:
    """How much of an attribute may be shown."""

    classes: Bools
    slider: Span | None = None  # for numbers
    axis: Span | None = None  # None where the data's own axis may be shown


@dataclass(frozen=True, eq=False)
class LearnedRows:
    """The rows that a model learns an attribute from: they have a value, a class and some weight."""

    values: Floats
    classes: Ints
    weights: Floats
    class_count: int

    @classmethod
    def of(cls, training: TrainingData, index: int) -> Self:
        attribute = training.table.attributes[index]
        held = training.learned_rows & ~attribute.missing & np.isfinite(attribute.values)
        weights = np.ones(int(held.sum()))
        # A heavy row pulls a curve to its own value. It makes a label no more its own.
        if training.table.weights is not None and not attribute.kind.has_labels and held.any():
            weights = training.table.weights[held] / training.table.weights[held].max()
        values = attribute.values[held].astype(float)
        return cls(values, training.classes[held], weights, len(training.class_labels))

    def sums(self, edges: Floats) -> Floats:
        """[weights or their squares, class, place]: up to each edge, and last beyond them all."""
        places = len(edges) + 1
        cells = self.classes.astype(np.int64) * places + edges.searchsorted(self.values)
        sums = [np.bincount(cells, self.weights**power, self.class_count * places) for power in (1, 2)]
        return np.array(sums, dtype=float).reshape(2, self.class_count, places)


def is_crowd(sums: Floats) -> Bools:
    """Rows of unequal weight count as the number of equal rows that would tell as much (Kish)."""
    return ratio(sums[0] ** 2, sums[1], otherwise=0.0) >= CROWD - 0.5


def is_lone(sums: Floats) -> Bools:
    lone: Bools = (sums[0] > 0) & ~is_crowd(sums)
    return lone


def crowded_extent(model: Model, index: int) -> SafeExtent | None:
    """None where too little would be left to compare two classes."""
    attribute, learned = model.training.table.attributes[index], LearnedRows.of(model.training, index)
    sums = learned.sums(np.zeros(0))[..., 0]
    classes = ~is_lone(sums)
    if is_crowd(sums).sum() < (1 if classes.all() else 2):
        return None
    if attribute.kind.has_labels:
        return SafeExtent(classes)

    inner = without_extremes(model.training, index)
    if (distinct := len(inner.ranking.values)) < 2:
        return None
    low, high = usual_span(inner)
    finest = slider_range(inner).step
    step, *finer = (round_step(low, high, most, finest) for most in (_COARSE, *_FINER))
    low, high = round_down(low, step), round_up(high, step)
    margin = (high - low) * max(0.04, 0.5 / (distinct - 1))
    first, last = _widest_clear(model, index, learned, classes, (low - margin, high + margin))
    if first > low - margin:
        first = _rounded_inwards([round_up(first, each) for each in finer], first, learned)
    if last < high + margin:
        last = _rounded_inwards([round_down(last, each) for each in finer], last, learned)
    low, high = max(low, first), min(high, last)
    inside = np.count_nonzero((low <= learned.values) & (learned.values <= high))
    if low >= high or 2 * inside < len(learned.values):
        return None
    return SafeExtent(classes, (low, high), (first, last))


def slider(attribute: Attribute, span: Span, most: int = _FINE) -> SliderRange:
    """Round stops within the span; whole ones for whole numbers."""
    whole = not (attribute.ranking.values[:1000] % 1).any()
    step = round_step(*span, most, finest=float(whole))
    return SliderRange(math.ceil(span[0] / step - 1e-9), math.floor(span[1] / step + 1e-9), step)


def without_extremes(training: TrainingData, index: int) -> Attribute:
    """The numbers at each end are drawn in to the first that a crowd reaches."""
    attribute = training.table.attributes[index]
    held = training.learned_rows & np.isfinite(attribute.values)
    low, high = np.partition(attribute.values[held], (CROWD - 1, -CROWD))[[CROWD - 1, -CROWD]]
    return replace(attribute, values=np.where(held, attribute.values.clip(low, high), np.nan))


def _rounded_inwards(roundings: list[float], end: float, learned: LearnedRows) -> float:
    """The first that costs few rows, as a round number may lie in the middle of a hump."""
    for rounded in roundings:
        lost = np.count_nonzero((min(rounded, end) <= learned.values) & (learned.values <= max(rounded, end)))
        if lost <= max(CROWD, _SPARED * len(learned.values)):
            break
    return rounded


def _widest_clear(model: Model, index: int, learned: LearnedRows, classes: Bools, axis: Span) -> Span:
    """The stretch of the axis with the most rows on which no class's curve has a bump of a row or two."""
    probes = np.linspace(*axis, _PROBES)
    if len(values := model.training.table.attributes[index].ranking.values) <= _PROBES:
        probes = np.union1d(probes, values[(axis[0] < values) & (values < axis[1])])
    sums = learned.sums(probes[:-1] / 2 + probes[1:] / 2)
    everyone, clear = sums.sum(axis=1), np.ones(len(probes), dtype=bool)
    # Not the evidence, which a weight of 0 flattens while the curve is still drawn.
    curves = model.term(index).log_likelihood(probes).round(9)
    by_rank = isinstance(shape := model.term(index).shape(), Curves) and shape.by_rank
    for at in np.flatnonzero(classes):
        for bump, top in _bumps(curves[at]):
            if not is_lone(sums[:, at, bump].sum(axis=1)):
                continue
            valleys = [curves[at, place] for place in (bump.start - 1, bump.stop) if 0 <= place < len(probes)]
            if by_rank and len(valleys) == 2 and curves[at, top.start] - max(valleys) < _RIPPLE:
                continue
            # A broad top among a crowd tells no more than a label, and so does a stretch of ranks.
            broad = probes[top.stop - 1] - probes[top.start] >= _BROAD * (axis[1] - axis[0])
            if not ((broad or by_rank) and is_crowd(everyone[:, bump if by_rank else top].sum(axis=1))):
                clear[bump] = False
    starts = np.flatnonzero(run_starts(clear))
    best = int(np.add.reduceat(everyone[0] * clear, starts).argmax())
    first, last = starts[best], np.append(starts, len(probes))[best + 1] - 1
    return float(probes[first]), float(probes[last if clear[first] else first])


def _bumps(curve: Floats) -> list[tuple[slice, slice]]:
    """Each rise between two valleys, and its top."""
    starts = np.flatnonzero(run_starts(curve))
    levels, bounds = curve[starts], np.append(starts, len(curve)).tolist()
    rises = levels[1:] > levels[:-1]
    tops = np.flatnonzero(np.append(True, rises) & np.append(~rises, True))
    valleys = np.r_[-1, np.flatnonzero(np.append(False, ~rises) & np.append(rises, False)), len(levels)]
    return [
        (slice(bounds[before + 1], bounds[after]), slice(bounds[top], bounds[top + 1]))
        for before, top, after in zip(valleys[:-1], tops, valleys[1:], strict=True)
    ]
