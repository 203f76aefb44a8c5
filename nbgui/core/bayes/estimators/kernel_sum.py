"""Sums of many equally wide bells on a lattice, to a relative 1e-6, tails included.

Near the data the sum comes from a fast Gauss transform: the axis is cut into boxes a quarter of a
deviation wide, each box's kernels are boiled down to a few moments, and one matrix turns the moments
around a box into a polynomial for the sum inside it. It does that for a crate of four boxes at a time,
which takes a third of the arithmetic. Where the sum is too small to trust, and where the bells are
narrower than a step of the lattice, the few kernels that matter are added one by one.
"""

import math
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.polynomial import chebyshev, hermite_e, polynomial

from nbgui.core.arrays import Floats, Ints, run_starts, spans
from nbgui.core.bayes.estimators.bell import LOG_ROOT_TWO_PI, log_interval

BOX_WIDTH = 0.25  # in deviations
REACH = 36  # boxes to either side: 9 deviations
TERMS = 8
CRATE = 4  # boxes
NODES = 16  # that stand for a crate
STEP_TERMS = 12  # of the series that averages a bell over one step of the lattice
# From this share of a bell's peak, what lies beyond REACH and the polynomials' error are both below 3e-7.
TRUSTED = 2e-10
# Kernels added one by one stop where all the rest could add only this share.
NEGLIGIBLE = 1e-8
PAIRS_AT_ONCE = 200_000
CRATES_A_TILE, TILES_AT_ONCE = 28, 12


@dataclass(frozen=True, eq=False)
class Mixtures:
    """Group g owns the kernels from starts[g] to starts[g + 1]: at least one, in ascending order."""

    starts: Ints
    centres: Floats
    masses: Floats
    totals: Floats
    deviations: Floats

    @property
    def lowest(self) -> Floats:
        return self.centres[self.starts[:-1]]

    @property
    def highest(self) -> Floats:
        return self.centres[self.starts[1:] - 1]


def log_mixtures(mixtures: Mixtures, points: Floats, floors: Floats) -> Floats:
    """[group, point]: the log of the chance of each point's step. Below a group's floor, any lower value."""
    logs = _by_boxes(mixtures, points)
    groups, columns = np.nonzero(~(logs >= np.log(TRUSTED / mixtures.deviations)[:, None] - LOG_ROOT_TWO_PI))
    logs[groups, columns] = -np.inf
    doubtful = points[groups, columns]
    outside = np.maximum(mixtures.lowest[groups] - doubtful, doubtful - mixtures.highest[groups])
    reach = mixtures.deviations * np.sqrt(-2 * np.minimum(floors, 0)) + 1
    if len(near := np.flatnonzero(outside <= reach[groups])):
        logs[groups[near], columns[near]] = _one_by_one(mixtures, groups[near], doubtful[near], reach)
    return logs


def _by_boxes(mixtures: Mixtures, points: Floats) -> Floats:
    """The fast transform; minus infinity for the groups that it does not suit."""
    sizes = np.diff(mixtures.starts)
    lowest, scale = mixtures.lowest, 1 / (BOX_WIDTH * mixtures.deviations)
    filled = (mixtures.highest - lowest) * scale
    suits = (mixtures.deviations >= 1) & (filled < 8 * (sizes + points.shape[1] + REACH))
    if not suits.any():
        return np.full(points.shape, -np.inf)
    scale[~suits] = 0
    lengths = (np.where(suits, filled, 0).astype(int) // CRATE + 1) * CRATE + 2 * REACH
    ends = lengths.cumsum()
    firsts = ends - lengths

    centres = (mixtures.centres - lowest.repeat(sizes)) * scale.repeat(sizes)
    moments = _moments(centres, (firsts + 2 * REACH).repeat(sizes), mixtures.masses, ends[-1] + 2 * REACH)

    offsets = (points - lowest[:, None]) * scale[:, None] + REACH
    offsets.clip(0, lengths[:, None] - 1, out=offsets)
    boxes = offsets.astype(np.intp)
    offsets -= boxes
    offsets -= 0.5
    boxes += firsts[:, None]
    coefficients = _polynomials(moments, boxes[suits], mixtures.deviations, ends // CRATE)
    sums = coefficients[-1].take(boxes)
    for term in coefficients[-2::-1]:
        sums *= offsets
        sums += term.take(boxes)
    sums /= (mixtures.totals * mixtures.deviations)[:, None]
    with np.errstate(divide="ignore"):
        logs: Floats = np.log(np.maximum(sums, 0, out=sums), out=sums)
    return logs


def _moments(centres: Floats, first_boxes: Ints, masses: Floats, box_count: int) -> Floats:
    """[box, power]: the kernels' masses times the powers of their distance from the middle of their box."""
    boxes = centres.astype(np.intp)
    centres -= boxes
    centres -= 0.5
    boxes += first_boxes
    firsts = np.flatnonzero(run_starts(boxes))
    sums = np.empty((TERMS, len(firsts)))
    term, filled = masses.copy(), boxes.take(firsts)
    for power in sums:
        # The first pays for each kernel, and the second mostly for each box.
        few = len(boxes) < 10 * len(firsts)
        power[:] = np.bincount(boxes, term).take(filled) if few else np.add.reduceat(term, firsts)
        term *= centres
    moments = np.zeros((box_count, TERMS))
    moments[filled] = sums.T
    return moments


def _polynomials(moments: Floats, boxes: Ints, deviations: Floats, ends: Ints) -> Floats:
    """[power, box]: the sum inside each of the given boxes. `ends` are each group's, in crates."""
    wanted = np.zeros(ends[-1], dtype=bool)
    wanted[boxes // CRATE] = True
    needed = np.flatnonzero(wanted)
    # A tile is some crates of one group. A short one repeats its last.
    bounds = needed.searchsorted(np.append(0, ends))
    tile_counts = -(-np.diff(bounds) // CRATES_A_TILE)
    groups = np.arange(len(ends)).repeat(tile_counts)
    firsts = bounds[groups] + spans(0 * tile_counts, tile_counts) * CRATES_A_TILE
    places = firsts[:, None] + np.arange(min(CRATES_A_TILE, np.diff(bounds).max()))
    tiles = needed.take(np.minimum(places, bounds[groups + 1, None] - 1))

    to_nodes, translations = _matrices()
    at_nodes = moments.reshape(-1, len(to_nodes)) @ to_nodes
    around = sliding_window_view(at_nodes.ravel(), (2 * REACH // CRATE + 1) * NODES)[::NODES]
    # The wider the bells, the sooner the series ends.
    terms = 6 if deviations[groups].min() > 10 else STEP_TERMS
    step_powers = deviations[groups, None] ** (-2.0 * np.arange(terms))
    found = np.empty((*tiles.shape, NODES))
    for start in range(0, len(tiles), TILES_AT_ONCE):
        some = slice(start, start + TILES_AT_ONCE)
        matrices = (step_powers[some] @ translations[:terms]).reshape(-1, around.shape[1], NODES)
        np.matmul(around[tiles[some]], matrices, out=found[some])
    coefficients = np.zeros((ends[-1], CRATE * TERMS))
    coefficients[tiles.ravel()] = found.reshape(-1, NODES) @ to_nodes.T
    return coefficients.reshape(-1, TERMS).T.copy()


@cache
def _matrices() -> tuple[Floats, Floats]:
    """[(box, power), node] and [power of the step's squared width, (crate nearby, its node, own node)].

    Both come from Chebyshev interpolation: within a box, and within a crate.
    """
    fine, nodes = chebyshev.chebpts1(TERMS) / 2, chebyshev.chebpts1(NODES)
    in_crate = (np.arange(CRATE)[:, None] + 0.5 + fine) * 2 / CRATE - 1
    shares = chebyshev.chebvander(in_crate, NODES - 1) @ np.linalg.inv(chebyshev.chebvander(nodes, NODES - 1))
    to_nodes = np.linalg.inv(polynomial.polyvander(fine, TERMS - 1)) @ shares
    nearby = np.arange(-REACH, REACH + 1, CRATE)[:, None, None]
    distances = BOX_WIDTH * (nearby + (nodes[:, None] - nodes) * CRATE / 2)
    bell = np.exp(-distances * distances / 2 - LOG_ROOT_TWO_PI)
    derivatives = np.moveaxis(hermite_e.hermevander(distances, 2 * STEP_TERMS - 2)[..., ::2], -1, 0) * bell
    factors = np.array([1 / (4**term * math.factorial(2 * term + 1)) for term in range(STEP_TERMS)])
    return to_nodes.reshape(-1, NODES), derivatives.reshape(STEP_TERMS, -1) * factors[:, None]


def _one_by_one(mixtures: Mixtures, groups: Ints, points: Floats, reach: Floats) -> Floats:
    # Complex numbers sort by their real part first, so one search serves all groups.
    keys = np.empty(len(mixtures.centres), dtype=complex)
    keys.real = np.arange(len(mixtures.totals)).repeat(np.diff(mixtures.starts))
    keys.imag = mixtures.centres
    above = np.minimum(keys.searchsorted(groups + 1j * points), mixtures.starts[groups + 1] - 1)
    below = np.maximum(above - 1, mixtures.starts[groups])
    nearest = np.where(points - mixtures.centres[below] < mixtures.centres[above] - points, below, above)
    gaps = np.abs(mixtures.centres[nearest] - points)

    logs = np.full(len(points), -np.inf)
    near = np.flatnonzero(gaps <= reach[groups])
    groups, points, gaps, nearest = groups[near], points[near], gaps[near], nearest[near]
    deviations, log_totals = mixtures.deviations[groups], np.log(mixtures.totals)[groups]
    allowance = log_totals - np.log(mixtures.masses[nearest]) - math.log(NEGLIGIBLE)
    radius = np.hypot(gaps, deviations * np.sqrt(2 * allowance)) + 1
    firsts = np.minimum(keys.searchsorted(groups + 1j * (points - radius)), nearest)
    counts = np.maximum(keys.searchsorted(groups + 1j * (points + radius)), nearest + 1) - firsts

    batches = np.flatnonzero(run_starts(counts.cumsum() // PAIRS_AT_ONCE))
    for start, stop in pairwise([*batches, len(near)]):
        some = slice(start, stop)
        logs[near[some]] = _log_sums(mixtures, points[some], deviations[some], firsts[some], counts[some])
    logs[near] -= log_totals
    return logs


def _log_sums(mixtures: Mixtures, points: Floats, deviations: Floats, firsts: Ints, counts: Ints) -> Floats:
    kernels, heads = spans(firsts, counts), counts.cumsum() - counts
    widths = (1 / deviations).repeat(counts)
    terms = log_interval((mixtures.centres.take(kernels) - points.repeat(counts)) * widths, widths)
    peaks = np.maximum(np.maximum.reduceat(terms, heads), np.finfo(float).min)
    sums = np.add.reduceat(np.exp(terms - peaks.repeat(counts)) * mixtures.masses.take(kernels), heads)
    with np.errstate(divide="ignore"):
        logs: Floats = peaks + np.log(sums)
    return logs
