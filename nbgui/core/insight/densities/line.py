"""Where to ask a model for its likelihood, and how to join the answers into a line.

A likelihood is constant over each step of the attribute's precision. All places here are in such steps.
"""

import math

import numpy as np

from nbgui.core.arrays import Floats, run_starts
from nbgui.core.bayes.description import Curves

ACROSS = 300  # places across the axis, at least, where it has as many steps
PER_DEVIATION = 6
REACH = 6  # deviations to either side of a bell
MOST_PLACES = 6_000
MOST_ANSWERS = 1_000_000


def places(shape: Curves, class_count: int, low: float, high: float) -> Floats:
    """Ascending places: even across the axis from low to high, and closer wherever a bell is narrow."""
    finest = float(shape.rounded)
    stride = _stride((high - low) / ACROSS, finest)
    found = [stride * np.arange(math.floor(low / stride) - 1, math.ceil(high / stride) + 2, dtype=float)]
    for centres, width in shape.bumps:
        deviation = min(width, 1e100)
        stride = _stride(deviation / PER_DEVIATION, finest)
        reach = math.ceil(REACH * deviation / stride) + 1
        blocks = np.floor(centres / (stride * reach))
        blocks = blocks.compress(run_starts(blocks))
        blocks = np.unique(np.concatenate([blocks - 1, blocks, blocks + 1]))
        found.append(stride * np.add.outer(blocks * reach, np.arange(reach)).ravel())
    merged = np.unique(np.concatenate(found))
    most = min(MOST_PLACES, MOST_ANSWERS // class_count)
    return merged if len(merged) <= most else np.union1d(found[0], merged[:: len(merged) // most + 1])


def smooth(steps: Floats, logs: Floats, parts: int) -> Floats:
    """[line, place]: a smooth line through exp(logs), at `between(steps, parts)`.

    It is made of cubic pieces that share their slopes. Over even steps their bulges cancel, so the area
    under the line is the sum of the steps' own areas, however narrow a spike is.
    """
    heights, gaps = np.exp(logs), np.diff(steps)
    if parts == 1:
        return heights
    widest = np.maximum(np.append(gaps, gaps[-1]), np.append(gaps[0], gaps))
    # The slope of the logarithm is exact for a bell. Its limit keeps the line above zero.
    rates = np.gradient(logs, steps, axis=1).clip(-3 / widest, 3 / widest)
    t = np.arange(parts) / parts
    leaving = (1 + 2 * t + t * (gaps * rates[:, :-1])[..., None]) * (1 - t) ** 2
    arriving = (3 - 2 * t - (1 - t) * (gaps * rates[:, 1:])[..., None]) * t**2
    pieces = heights[:, :-1, None] * leaving + heights[:, 1:, None] * arriving
    return np.hstack([pieces.reshape(len(logs), -1), heights[:, -1:]])


def between(values: Floats, parts: int) -> Floats:
    """With each gap along the last axis cut into even parts."""
    pieces = values[..., :-1, None] + np.diff(values)[..., None] * (np.arange(parts) / parts)
    return np.concatenate([pieces.reshape(*values.shape[:-1], -1), values[..., -1:]], axis=-1)


def _stride(wanted: float, finest: float) -> float:
    """A power of two, so that classes with like deviations share their places."""
    return max(2.0 ** math.floor(math.log2(max(wanted, 1e-12))), finest)
