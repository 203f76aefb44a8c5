"""Why a model predicts what it does for one case."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.model import Model, decide, posterior
from nbgui.core.bayes.prior import log_priors
from nbgui.core.insight.case import Case
from nbgui.core.work import Progress, silent

# A log ratio below this is no evidence at all, only rounding.
NO_EVIDENCE = 1e-9
# Evidence is small when it is below both this share of the strongest and this log ratio.
SMALL_SHARE = 0.02
SMALL_PUSH = math.log(1.5)
# So few attributes are all shown, however small their evidence.
FEW = 5


@dataclass(frozen=True)
class Contrast:
    """One class against another. A push is a log ratio, above 0 where it speaks for the favoured class.

    The prior, the pushes and the rest add up to the total. The prior is infinite if it rules a class out.
    """

    favoured: int
    rival: int
    prior: float
    pushes: tuple[tuple[int, float], ...]  # (attribute index, its push), the strongest first
    rest: float
    rest_count: int

    @property
    def total(self) -> float:
        return self.prior + math.fsum(push for _, push in self.pushes) + self.rest


@dataclass(frozen=True, eq=False)
class Explanation:
    model: Model
    case: Case
    log_priors: Floats  # [class]
    evidence: Floats  # [attribute, class], in the order of model.parts

    @cached_property
    def indices(self) -> tuple[int, ...]:
        return tuple(self.model.parts)

    @cached_property
    def scores(self) -> Floats:
        """[class]: the logarithm of prior × likelihoods."""
        scores: Floats = np.vstack([self.log_priors, self.evidence]).sum(axis=0)
        return scores

    @cached_property
    def probabilities(self) -> Floats:
        return posterior(self.scores)

    @cached_property
    def predicted(self) -> int:
        return int(decide(self.probabilities[:, None])[0])

    @cached_property
    def ranked(self) -> Ints:
        """The classes, the predicted one first and then by their scores."""
        order = np.argsort(-self.scores, kind="stable")
        return np.append(self.predicted, order[order != self.predicted])

    def contrast(self, favoured: int | None = None, rival: int | None = None, most: int = 8) -> Contrast:
        """By default the predicted class against the likeliest other. `most` counts the rest as a line."""
        if favoured is None:
            favoured = next(int(index) for index in self.ranked if index != rival)
        if rival is None or rival == favoured:
            rival = next(int(index) for index in self.ranked if index != favoured)
        pushes = self.evidence[:, favoured] - self.evidence[:, rival]
        order = np.argsort(-np.abs(pushes), kind="stable")
        known = np.array([index in self.case for index in self.indices], dtype=bool)
        order = order[(known | (pushes != 0))[order]]
        shown = _worth_showing(np.abs(pushes[order]), most)
        ours, theirs = float(self.log_priors[favoured]), float(self.log_priors[rival])
        return Contrast(
            favoured,
            rival,
            0.0 if ours == theirs else ours - theirs,
            tuple((self.indices[at], float(pushes[at])) for at in order[:shown]),
            float(pushes[order[shown:]].sum()),
            len(order) - shown,
        )


def explain(
    model: Model, case: Case, progress: Progress = silent, earlier: Explanation | None = None
) -> Explanation:
    """An `earlier` explanation only saves work: values that it shares with the case are not weighed again."""
    reuse = earlier if earlier is not None and earlier.model is model else None
    evidence = reuse.evidence.copy() if reuse else np.empty((len(model.parts), len(model.class_weights)))
    for at, index in enumerate(model.parts):
        if reuse is None or reuse.case.get(index) != case.get(index):
            progress(at / len(model.parts))
            evidence[at] = model.evidence(index, np.array([case.get(index, math.nan)]))[:, 0]
    return Explanation(model, case, log_priors(model.class_weights, model.options), evidence)


def chance_between(log_ratio: float) -> float:
    """The favoured class's probability, if it and its rival were the only classes."""
    return 0.5 + 0.5 * math.tanh(log_ratio / 2)


def _worth_showing(strengths: Floats, most: int) -> int:
    """How many of the descending strengths stand alone. The rest is never a single one."""
    if len(strengths) <= min(FEW, most):
        return len(strengths)
    large = max(1, int((strengths > min(SMALL_PUSH, SMALL_SHARE * strengths[0])).sum()))
    return len(strengths) if large + 1 >= len(strengths) <= most else min(large, most - 1)
