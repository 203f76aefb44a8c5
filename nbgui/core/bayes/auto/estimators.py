"""Estimators for one attribute: from counts [class, cell] to each class's likelihood over the pooled one."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.bayes.auto.rows import TINY
from nbgui.core.bayes.auto.scale import LabelScale, Scale, stretched

# A class's spread is drawn towards that of all classes by this many rows.
SPREAD_ROWS = 3.0


class Shape(StrEnum):
    # Over the ranks, one bell for each class, all equally wide: evidence that rises or falls steadily.
    TREND = "trend"
    # Over the ranks, one bell for each class, each with its own width.
    BELLS = "bells"
    # Counts, shared with neighbouring ranks.
    KERNEL = "kernel"
    COUNTS = "counts"


@dataclass(frozen=True)
class Estimator:
    shape: Shape
    # The imagined rows that draw the classes towards the pooled distribution.
    smoothing: float
    # A kernel's standard deviation, as a share of the range of ranks.
    width: float = 0.0
    # The share of its gain that is not counted in choosing, because its curves are jagged.
    handicap: float = 0.0


# The ranks of fewer values than this are too coarse to carry these shapes.
FEWEST_CELLS = {Shape.TREND: 10, Shape.BELLS: 4}
# Smoothest first.
FOR_LABELS = (Estimator(Shape.COUNTS, 8), Estimator(Shape.COUNTS, 1))
FOR_NUMBERS = (
    Estimator(Shape.TREND, 0.3),
    Estimator(Shape.BELLS, 0.3),
    *(Estimator(Shape.KERNEL, 1, width) for width in (0.12, 0.06, 0.025)),
    Estimator(Shape.KERNEL, 1, 0.008, handicap=0.05),
)


def candidates_for(scale: Scale) -> tuple[Estimator, ...]:
    if isinstance(scale, LabelScale) or len(scale.gaps) <= 2:
        return FOR_LABELS
    return tuple(each for each in FOR_NUMBERS if len(scale.gaps) >= FEWEST_CELLS.get(each.shape, 0))


class Ratios(NamedTuple):
    """Three tables [class, cell]."""

    fitted: Floats
    # With one row of the cell left out: for the classes that the row is not in, and for its own.
    others: Floats
    own: Floats

    def gain(self, counts: Floats) -> float:
        """How much better than by class sizes alone the left-out rows' classes are foretold, in nats."""
        priors = counts.sum(1, keepdims=True) / (counts.sum() + TINY)
        others = priors * self.others
        everyone = others.sum(0) - others + priors * self.own
        return float((counts * np.log(self.own / (everyone + TINY))).sum())


def ratios(
    estimator: Estimator, shares: Floats, counts: Floats, one_row: Floats, gaps: Floats | float = 0
) -> Ratios:
    """`shares` is the pooled distribution over the cells. Times a class's ratios, it still sums to 1.

    `gaps` is added to each cell's rank.
    """
    if estimator.shape is Shape.COUNTS:
        return _seen_over_expected(counts, estimator.smoothing, shares, counts, one_row)
    if estimator.shape is not Shape.KERNEL:
        return _bells(shares.cumsum() - shares / 2 + gaps, estimator, shares, counts, one_row)
    ends = stretched(np.append(0, shares.cumsum()))
    ranks = (ends[1:] + ends[:-1]) / 2 + gaps
    return _seen_over_expected(
        counts @ closeness(ranks / estimator.width), estimator.smoothing, shares, counts, one_row
    )


def closeness(places: Floats) -> Floats:
    """A bell of height 1 over the distance between each two places."""
    return np.exp(-0.5 * np.minimum((places[:, None] - places) ** 2, 40))


def _seen_over_expected(
    seen: Floats, smoothing: float, shares: Floats, counts: Floats, one_row: Floats
) -> Ratios:
    totals = counts.sum(1, keepdims=True)
    everything, pooled = totals.sum(), seen.sum(0)
    extra = smoothing / max(int(np.count_nonzero(totals)), 1)
    fitted = (seen + extra) / (totals * (pooled / (everything + TINY)) + extra)
    area = (fitted * shares).sum(1, keepdims=True) if shares.any() else 1
    any_row = (one_row * counts).sum(0) / (counts.sum(0) + TINY)
    rest = np.maximum(pooled - any_row, 0) / np.maximum(everything - any_row, 1e-9)
    others = (seen + extra) / (totals * rest + extra)
    own = (np.maximum(seen - one_row, 0) + extra) / ((totals - one_row) * rest + extra)
    return Ratios(fitted / area, others / area, own / area)


def _bells(ranks: Floats, estimator: Estimator, shares: Floats, counts: Floats, one_row: Floats) -> Ratios:
    totals = counts.sum(1, keepdims=True)
    left = totals - one_row
    # Squared, from each class's mean rank.
    deviations = (ranks - (counts * ranks).sum(1, keepdims=True) / (totals + TINY)) ** 2
    squares = (counts * deviations).sum(1, keepdims=True)
    # Without a row, its class's mean moves away from it by this factor.
    further = np.where(left > 1e-9, totals / (left + TINY), 1)
    spread = own_spread = pooled = squares.sum() / (totals.sum() + TINY) + 1e-5
    if estimator.shape is Shape.BELLS:
        spread = (squares + SPREAD_ROWS * pooled) / (totals + SPREAD_ROWS)
        own_squares = np.maximum(squares - one_row * further * deviations, 0)
        own_spread = (own_squares + SPREAD_ROWS * pooled) / (left + SPREAD_ROWS)
    heights = np.exp(-0.5 * np.minimum(deviations / spread, 100)) / np.sqrt(spread)
    own_heights = np.exp(-0.5 * np.minimum(deviations * further**2 / own_spread, 100)) / np.sqrt(own_spread)
    mixture = (totals * heights).sum(0) + TINY
    areas = (heights / mixture * shares).sum(1, keepdims=True) + TINY
    extra = estimator.smoothing
    fitted = (totals * heights / mixture / areas + extra) / (totals + extra)
    return Ratios(fitted, fitted, (left * own_heights / mixture / areas + extra) / (left + extra))
