"""A number's density in each class, in its own units: one smooth outline for all, times the class's ratio."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints
from nbgui.core.bayes.auto.rows import TINY
from nbgui.core.bayes.auto.scale import NumberScale

MOST_BELLS = 150
# A column with no more values than this, which all recur, is drawn as piles alone.
FEW_VALUES = 20
# Where a bell is cut for integrating, in widths from its centre.
MARKS = np.array([-7, -5, -3, -1.5, 0, 1.5, 3, 5, 7])


@dataclass(frozen=True, eq=False)
class Outline:
    """A sum of bells, which are wider where the rows are sparser."""

    centres: Floats
    widths: Floats
    masses: Floats
    # If no value is negative, the bells fade out over about this distance around zero. Otherwise it is 0.
    fade: float = 0.0

    def __call__(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            bells = np.exp(-0.5 * ((values[:, None] - self.centres) / self.widths) ** 2)
            if self.fade:
                bells /= 1 + np.exp(-values[:, None] / self.fade)
        heights: Floats = (bells * (self.masses / self.widths)).sum(1) / np.sqrt(2 * np.pi)
        return heights


@dataclass(frozen=True, eq=False)
class Density:
    scale: NumberScale
    # [class, cell]: a class's ratio, and for each cell the log of a factor that all classes share.
    ratios: Floats
    tilt: Floats
    outline: Outline
    # Values that many rows share, and the pooled mass of each before the tilt.
    piles: Floats
    pile_shares: Floats

    def __call__(self, values: Floats) -> Floats:
        """[class, value], for finite values. With the piles' masses, each class's integrates to 1."""
        return self._factors(values) * self.outline(values)

    @property
    def pile_masses(self) -> Floats:
        """[class, pile]"""
        return self._factors(self.piles) * self.pile_shares

    def _factors(self, values: Floats) -> Floats:
        hats = _hats(self.scale, values)
        return (self.ratios @ hats) * np.exp(self.tilt @ hats)


def density_of(scale: NumberScale, shares: Floats, ratios: Floats, sample: Floats) -> Density:
    values, repeats = np.unique(sample[np.isfinite(sample)], return_counts=True)
    cells = scale.cells(values)
    masses = shares[cells] * repeats / np.bincount(cells, repeats)[cells]
    piled = _piled(repeats)
    outline = _outline(values[~piled], masses[~piled], int(repeats[~piled].sum()))
    points, areas = _quadrature(outline, scale.nodes)
    hats = _hats(scale, np.append(points, values[piled]))
    tilt = _tilt(ratios, shares, hats, np.append(outline(points) * areas, masses[piled]))
    return Density(scale, ratios, tilt, outline, values[piled], masses[piled])


def _piled(repeats: Ints) -> Bools:
    """Which values hold so many more rows than their neighbours that no curve would do them justice."""
    total = repeats.sum()
    if len(repeats) <= min(FEW_VALUES, max(total / 4, 2)):
        return np.ones(len(repeats), dtype=bool)
    around = np.lib.stride_tricks.sliding_window_view(np.pad(repeats, 4, mode="reflect"), 9)
    piled: Bools = (repeats >= max(5, total / 50)) & (repeats >= 6 * np.median(around, axis=1))
    return piled if np.count_nonzero(~piled) > 1 else np.ones(len(repeats), dtype=bool)


def _outline(values: Floats, masses: Floats, row_count: int) -> Outline:
    if not len(values):
        return Outline(values, values, values)
    ranks = (masses.cumsum() - masses / 2) / (masses.sum() + TINY)
    starts = np.unique((ranks * MOST_BELLS).astype(int), return_index=True)[1]
    centres = values[(starts + np.append(starts[1:], len(values))) // 2]
    masses = np.add.reduceat(masses, starts)
    # A bell reaches as far as its nearest few rows, and always to the next value.
    distances = np.abs(centres[:, None] / 2 - centres / 2)
    nearest = distances.argsort(1)
    enough = masses[nearest].cumsum(1) >= 0.7 * row_count**-0.2 * masses.sum()
    reach = np.take_along_axis(distances, nearest, 1)[
        np.arange(len(centres)), np.maximum(enough.argmax(1), 1)
    ]
    widths = np.clip(1.4 * np.minimum(reach, 1e306), 1e-306, None)
    return Outline(centres, widths, masses, float(widths.min()) / 6 if values[0] >= 0 else 0.0)


def _quadrature(outline: Outline, nodes: Floats) -> tuple[Floats, Floats]:
    """Points, and the length that each stands for, to integrate the outline times anything cell by cell."""
    with np.errstate(over="ignore"):
        marks = outline.centres + outline.widths * MARKS[:, None]
        marks = np.append(marks, 2 * outline.fade * MARKS)
    halves = np.unique(np.clip(np.append(marks, nodes), -1.7e308, 1.7e308))[:, None] / 2
    offsets, lengths = np.polynomial.legendre.leggauss(4)
    radii = np.diff(halves, axis=0)
    return (halves[1:] + halves[:-1] + radii * offsets).ravel(), (radii * lengths).ravel()


def _hats(scale: NumberScale, values: Floats) -> Floats:
    """[cell, value]: how much each cell's node counts at each value."""
    below, above, way = scale.between(values)
    cells = np.arange(scale.size)[:, None]
    hats: Floats = (cells == below) * (1 - way) + (cells == above) * way
    return hats


def _tilt(ratios: Floats, shares: Floats, hats: Floats, masses: Floats) -> Floats:
    """The gentlest change to the outline, in the sense of entropy, that gives every class an area of 1."""
    _, sizes, directions = np.linalg.svd(np.vstack([ratios, np.ones(len(shares))]), full_matrices=False)
    directions = directions[sizes > 1e-7]
    features, tilt = directions @ hats, np.zeros(len(shares))

    def cost(tilt: Floats) -> float:
        return float((masses * np.exp(tilt @ hats)).sum() - tilt @ shares)

    for _ in range(50):
        tilted = features * (masses * np.exp(tilt @ hats))
        slopes = tilted.sum(1) - directions @ shares
        if np.abs(slopes).max() < 1e-9:
            break
        step = np.linalg.solve(tilted @ features.T + 1e-12 * np.eye(len(slopes)), slopes) @ directions
        tried = [tilt, *(tilt - step / 4**quarterings for quarterings in range(16))]
        tilt = min((each for each in tried if each.max() < 50), key=cost)
    return tilt
