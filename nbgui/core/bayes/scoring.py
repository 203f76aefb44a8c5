"""From a prior and evidence to chances and an answer. Every prediction goes through here."""

from collections.abc import Iterable

import numpy as np

from nbgui.core.arrays import Floats, Ints

# Probabilities this close are a tie that rounding broke.
TIE = 1e-13


def add_up(log_priors: Floats, evidence: Iterable[Floats], shape: tuple[int, ...]) -> Floats:
    """Log scores. The priors and each piece of evidence broadcast to their shape."""
    scores: Floats = np.add(log_priors, np.zeros(shape), order="C")
    for each in evidence:
        scores += each
    return scores


def posterior(scores: Floats) -> Floats:
    """Log scores [class, …] as probabilities."""
    chances: Floats = scores - scores.max(axis=0)
    np.exp(chances, out=chances)
    chances /= chances.sum(axis=0)
    return chances


def decide(probabilities: Floats) -> Ints:
    """The likeliest class for probabilities [class, …]. The first wins a tie."""
    least = probabilities.max(axis=0) - TIE
    decided = np.zeros(probabilities.shape[1:], dtype=np.int32)
    for index in reversed(range(len(probabilities))):
        np.putmask(decided, probabilities[index] >= least, index)
    return decided
