"""Finding the weights and class offsets that give left-out rows the least log loss."""

import numpy as np
from numpy.typing import NDArray

from nbgui.core.arrays import Bools, Floats, Ints
from nbgui.core.bayes.auto.rows import Rows
from nbgui.core.work import Progress

# [class, row], or [term, class, row]. Single precision halves the time and the memory.
Evidence = NDArray[np.float32]

# Beyond this, classes have too few of the judging rows each for an offset, and cost too much.
MOST_OFFSETS = 200
# The penalties, in nats, on the square of a weight's distance from its kind's mean, and on its own square.
SINGLE_PENALTY = (5.0, 0.05)
PAIR_PENALTY = (1.0, 0.5)
# This, over the number of rows, is a further penalty on the square: a few rows can agree by luck.
CAUTION = 20


def row_evidence(
    others: NDArray[np.floating], own: NDArray[np.floating], cells: Ints, rows: Rows
) -> Evidence:
    """Each row's evidence from tables [class, cell] that have not seen it."""
    evidence = others.astype(np.float32, copy=False).take(cells, 1)
    evidence.ravel()[rows.own_places] = own.take(rows.classes * own.shape[1] + cells)
    return evidence


class Weigher:
    """Newton's method on the offsets and the weights, to which terms can be added as it goes."""

    def __init__(self, scores: Evidence, rows: Rows, row_weights: Floats, offsets: bool) -> None:
        self._own, self._row_weights = rows.own_places, row_weights.astype(np.float32)
        self._scores = scores
        self._loss, self._chances = self._judge(scores)
        self._evidence: Evidence = np.zeros((0, *scores.shape), np.float32)
        self._offset_count = len(scores) if offsets and len(scores) <= MOST_OFFSETS else 0
        # These three have the offsets first, and then the terms.
        self._values, self._prices = np.zeros((2, self._offset_count))
        self._is_pair: Bools = np.zeros(self._offset_count, dtype=bool)

    @property
    def offsets(self) -> Floats:
        return self._values[: self._offset_count] if self._offset_count else np.zeros(len(self._scores))

    @property
    def weights(self) -> Floats:
        return self._values[self._offset_count :]

    def add(self, evidence: Evidence, pairs: bool, price: float) -> None:
        """Further terms, at weight 0. Each unit of their weight costs `price` nats."""
        self._evidence = np.concatenate([self._evidence, evidence])
        self._values = np.append(self._values, np.zeros(len(evidence)))
        self._prices = np.append(self._prices, np.full(len(evidence), price))
        self._is_pair = np.append(self._is_pair, np.full(len(evidence), pairs))

    def promise(self, evidence: Evidence) -> Floats:
        """About how many nats each of these terms would gain if it were added alone."""
        slopes = -np.einsum("tcr,cr->t", evidence, self._errors())
        gains = np.zeros(len(slopes))
        # Curvature costs far more than slope, so only the steepest terms are looked at.
        for term in np.argsort(-slopes, kind="stable")[: min(200, np.count_nonzero(slopes > 0))]:
            expected = self._chances * evidence[term]
            variances = (expected * evidence[term]).sum(0) - expected.sum(0) ** 2
            curvature = max(float((variances * self._row_weights).sum()), 0)
            gains[term] = slopes[term] ** 2 / (2 * curvature + 1e-3)
        return gains

    def solve(self, steps: int, progress: Progress) -> None:
        penalty = self._penalty()
        for step in range(steps if len(self._values) else 0):
            progress(step / steps)
            slopes, curvature = self._derivatives()
            slopes += (penalty * self._values).sum(1) + self._prices
            curvature += penalty
            is_offset = np.arange(len(slopes)) < self._offset_count
            target = _lowest_point(curvature, slopes, self._values, is_offset)
            if not self._move(target - self._values, penalty):
                return

    def _judge(self, scores: Evidence) -> tuple[float, Evidence]:
        scores = scores - scores.max(0)
        # The floor keeps products of chances out of the slow range of tiny floats.
        chances = np.exp(np.maximum(scores, -25))
        totals = chances.sum(0)
        losses = (np.log(totals) - scores.take(self._own)) * self._row_weights
        return float(losses.sum(dtype=float)), chances / totals

    def _errors(self) -> Evidence:
        errors = self._chances * self._row_weights
        errors.ravel()[self._own] -= self._row_weights
        return errors

    def _penalty(self) -> Floats:
        """The penalty's second derivatives."""
        is_term = np.arange(len(self._values)) >= self._offset_count
        penalty = np.diag(1.0 * ~is_term)
        caution = CAUTION / max(float(self._row_weights.sum()), 1)
        is_single = is_term & ~self._is_pair
        for kind, (pull, ridge) in ((is_single, SINGLE_PENALTY), (self._is_pair, PAIR_PENALTY)):
            to_mean = np.outer(kind, kind) * pull / max(kind.sum(), 1)
            penalty += np.diag(kind * (pull + ridge + caution)) - to_mean
        return 2 * penalty

    def _derivatives(self) -> tuple[Floats, Floats]:
        errors, count = self._errors(), self._offset_count
        slopes = np.concatenate([errors[:count].sum(1), np.einsum("tcr,cr->t", self._evidence, errors)])
        weighed = self._chances * self._row_weights
        roots = np.sqrt(weighed)
        centred = self._evidence - np.einsum("tcr,cr->tr", self._evidence, self._chances)[:, None]
        centred *= roots
        offsets = np.diag(weighed[:count].sum(1)) - weighed[:count] @ self._chances[:count].T
        mixed = np.einsum("tcr,cr->tc", centred[:, :count], roots[:count])
        flat = centred.reshape(len(centred), errors.size)
        curvature = np.block([[offsets, mixed.T], [mixed, flat @ flat.T]]).astype(float)
        # Rounding must not leave a direction without curvature.
        return slopes.astype(float), curvature + np.diag(1e-5 * np.abs(curvature.diagonal()))

    def _move(self, change: Floats, penalty: Floats) -> bool:
        """Takes as much of a step as lowers the cost, and tells whether another is worth it."""

        def cost(loss: float, values: Floats) -> float:
            return loss + float((((penalty * values).sum(1) / 2 + self._prices) * values).sum())

        count = self._offset_count
        shift = np.einsum("t,tcr->cr", change[count:].astype(np.float32), self._evidence)
        shift[:count] += change[:count, None]
        before = cost(self._loss, self._values)
        for halvings in range(12):
            values, scores = self._values + change / 2**halvings, self._scores + shift / 2**halvings
            loss, chances = self._judge(scores)
            if (after := cost(loss, values)) < before:
                self._values, self._scores, self._loss, self._chances = values, scores, loss, chances
                return before - after > 0.02 + 1e-3 * after
        return False


def _lowest_point(curvature: Floats, slopes: Floats, start: Floats, unbounded: Bools) -> Floats:
    """The minimum of a bowl, with no value below 0 but the unbounded ones."""
    pull = (curvature * start).sum(1) - slopes
    free = unbounded | (start > 0) | (slopes < 0)
    for _ in range(10):
        point = np.zeros(len(start))
        point[free] = np.linalg.solve(curvature[np.ix_(free, free)], pull[free])
        was_free, free = free, unbounded | np.where(free, point > 0, (curvature * point).sum(1) < pull)
        if (free == was_free).all():
            break
    return np.where(unbounded, point, np.maximum(point, 0))
