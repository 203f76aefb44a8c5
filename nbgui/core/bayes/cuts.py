"""Cutting a numeric attribute into bins. A value equal to a cut falls in the lower bin."""

from itertools import pairwise

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.mdl import mdl_cuts
from nbgui.core.bayes.options import CutMethod, CutRule
from nbgui.core.bayes.tally import Tally
from nbgui.core.clock import Clock, clock_text


def find_cuts(rule: CutRule, tally: Tally) -> Floats:
    """[fit, cut], ascending and padded with infinity."""
    fits = range(tally.fit_count)
    match rule.method:
        case CutMethod.MDL:
            owners, below, above = mdl_cuts(tally)
            return _padded(owners, _midpoints(below, above), tally.fit_count)
        case CutMethod.MANUAL:
            return np.tile(np.unique(np.array(rule.cuts, dtype=float)), (tally.fit_count, 1))
        case CutMethod.EQUAL_WIDTH:
            found = [_equal_width(tally.present(fit), rule.bins) for fit in fits]
        case CutMethod.EQUAL_FREQUENCY:
            found = [_equal_frequency(tally, fit, rule.bins) for fit in fits]
    return _padded(np.repeat(fits, [len(cuts) for cuts in found]), np.concatenate(found), tally.fit_count)


def bin_labels(cuts: Floats, clock: Clock | None = None) -> tuple[str, ...]:
    """≤ 6.5, 6.5 – 9, > 9, with as many digits as keep them distinct."""
    if len(cuts) == 0:
        return ("all",)
    for digits in range(5, 18):
        texts = [
            clock_text(cut, clock, digits > 5) if clock and digits < 7 else _cut_text(cut, digits)
            for cut in cuts
        ]
        if len(set(texts)) == len(texts):
            break
    return (f"≤ {texts[0]}", *(f"{low} – {high}" for low, high in pairwise(texts)), f"> {texts[-1]}")


def _cut_text(cut: float, digits: int) -> str:
    whole_digits = len(f"{abs(cut):.0f}") if abs(cut) < 1e15 else 0
    return f"{cut + 0.0:.{max(digits, whole_digits + 1)}g}"


def _equal_width(values: Floats, bins: int) -> Floats:
    if len(values) < 2:
        return np.zeros(0)
    half_width = (values[-1] / 2 - values[0] / 2) / bins  # Halves cannot overflow.
    return np.unique(2 * (values[0] / 2 + half_width * np.arange(1, bins)))


def _equal_frequency(tally: Tally, fit: int, bins: int) -> Floats:
    present = tally.rows[fit] > 0
    values = tally.present(fit)
    reached = np.bincount(tally.cells.places, tally.weights[fit], len(present))[present].cumsum()
    lasts: list[int] = []  # of each bin, as a place in values
    start, taken = 0, 0.0
    for bins_left in range(bins, 1, -1):
        first = lasts[-1] + 1 if lasts else 0
        if first >= len(values) - 1:
            break
        aim = taken + (reached[-1] - taken) / bins_left
        over = max(start, int(np.searchsorted(reached, aim)))
        if over >= len(values) - 1:
            lasts.append(len(values) - 2)
            break
        short_is_nearer = over > first and aim - reached[over - 1] < reached[over] - aim
        lasts.append(over - 1 if short_is_nearer else over)
        start, taken = over + 1, reached[lasts[-1]]
    places = np.array(lasts, dtype=int)
    return _midpoints(values[places], values[places + 1])


def _midpoints(below: Floats, above: Floats) -> Floats:
    middle = below / 2 + above / 2
    return np.where(middle < above, middle, below)  # Neighbouring floats have nothing between them.


def _padded(owners: Ints, cuts: Floats, fit_count: int) -> Floats:
    counts = np.bincount(owners, minlength=fit_count)
    padded = np.full((fit_count, counts.max()), np.inf)
    padded[np.arange(counts.max()) < counts[:, None]] = cuts[np.lexsort((cuts, owners))]
    return padded
