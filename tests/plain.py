"""The model's formulas, written the slow and obvious way, as an independent answer."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
from scipy.special import log_ndtr, logsumexp


def precision(values):
    distinct = sorted(set(values))
    total = 0.0
    for low, high in pairwise(distinct):
        total += high - low
    return total / (len(distinct) - 1) if len(distinct) > 1 else 0.01


def log_kernel_density(points, values, weights, step, factor=1.0):
    centres = np.rint(values[weights > 0] / step)
    weights = weights[weights > 0]
    deviation = max(factor * np.ptp(centres) / math.sqrt(weights.sum()), 1 / 6)
    distances = -np.abs(np.rint(points / step)[:, None] - centres)
    upper, lower = log_ndtr((distances + 0.5) / deviation), log_ndtr((distances - 0.5) / deviation)
    return logsumexp(upper + np.log1p(-np.exp(lower - upper)), b=weights / weights.sum(), axis=1) - math.log(
        step
    )


def _entropy(rows):
    totals = Counter()
    for _, label, weight in rows:
        totals[label] += weight
    shares = [weight / totals.total() for weight in totals.values() if weight > 0]
    return -sum(share * math.log2(share) for share in shares), len(shares), totals.total()


def mdl_cuts(rows):
    """For (value, class, weight) rows, sorted by value."""
    entropy, classes, weight = _entropy(rows)
    places = [i for i in range(1, len(rows)) if rows[i - 1][0] < rows[i][0]]
    if not places or classes < 2:
        return []
    sides = [(_entropy(rows[:i]), _entropy(rows[i:])) for i in places]
    after = [(left[0] * left[2] + right[0] * right[2]) / weight for left, right in sides]
    best = next(i for i, value in enumerate(after) if value <= min(after) + 1e-12)
    (left, right), place, gain = sides[best], places[best], entropy - after[best]
    delta = math.log2(3**classes - 2) - (classes * entropy - left[1] * left[0] - right[1] * right[0])
    if gain <= 1e-12 or gain <= (math.log2(len(rows) - 1) + delta) / weight:
        return []
    return [*mdl_cuts(rows[:place]), (rows[place - 1][0] + rows[place][0]) / 2, *mdl_cuts(rows[place:])]


def shuffled(count, seed):
    state = (seed ^ 0x5DEECE66D) % 2**48

    def next_int(bound):
        nonlocal state
        while True:
            state = (state * 0x5DEECE66D + 11) % 2**48
            bits = state >> 17
            if bound & (bound - 1) == 0:
                return bound * bits >> 31
            if bits - bits % bound + bound - 1 < 2**31:
                return bits % bound

    order = list(range(count))
    for j in range(count - 1, 0, -1):
        k = next_int(j + 1)
        order[j], order[k] = order[k], order[j]
    return order


def grouped_by_class(order, classes):
    order, i = list(order), 1
    while i < len(order):
        wanted = classes[order[i - 1]]
        for j in range(i, len(order)):
            if classes[order[j]] == wanted:
                order[i], order[j] = order[j], order[i]
                i += 1
        i += 1
    return order
