"""Telling when attributes were picked by their usefulness, which was measured on the tested rows too."""

import math
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import usefulness
from nbgui.core.data.dataset import Attribute
from nbgui.core.io.target import varies
from nbgui.core.notice import Notice
from nbgui.core.steps.columns import SetWeight, putting_back
from nbgui.core.steps.learned import keeping
from nbgui.core.steps.recipe import Recipe
from nbgui.core.work import Progress, silent

KEEP_OPTION = "--keep"
# How unlikely a blind choice must be to fit the ranking so well: where it fits exactly, and where roughly.
_EXACTLY, _ROUGHLY = 0.05, 0.002
# A rough fit is looked for among the best so many times as many attributes as were kept.
_TOPS = (1, 3, 10)


@dataclass(frozen=True)
class HandPicked:
    kept: int
    # Without those that beat all that were kept, such as giveaways, which went for another reason.
    passed_over: tuple[int, ...]
    weightless: tuple[int, ...]  # those of them that have a weight of 0

    def notice(self) -> Notice:
        fact = (
            "This figure flatters the model. The attributes that were left out by hand follow the ranking "
            "by usefulness, and that ranking has seen the tested rows."
        )
        return Notice(fact, "Put them back, and let each fold choose.", KEEP_OPTION, grave=True)

    def mended(self, recipe: Recipe) -> Recipe:
        """As many attributes, chosen inside each fold."""
        return keeping(
            putting_back(recipe.shortened(SetWeight, self.weightless), self.passed_over), self.kept
        )


def hand_picked(training: TrainingData, progress: Progress = silent) -> HandPicked | None:
    """A weight of 0 is one more way of leaving out."""
    attributes = training.table.attributes
    used = {index for index in training.candidates if attributes[index].weight > 0}
    out = [i for i, a in enumerate(attributes) if i not in used and i != training.target and _had_a_chance(a)]
    if len(out) < 2 or not used:
        return None
    gains = usefulness(training, progress)
    kept = gains.take(list(used))
    out = [index for index in out if gains[index] <= kept.max()]
    if len(out) < 2 or not _follows(kept, gains.take(out)):
        return None
    weightless = tuple(index for index in out if attributes[index].weight == 0)
    return HandPicked(min(len(kept), training.keep or len(kept)), tuple(out), weightless)


def _had_a_chance(attribute: Attribute) -> bool:
    """It takes no look at the classes to leave out a constant."""
    return replace(attribute, left_out=False).usable and varies(attribute)


def _follows(kept: Floats, out: Floats) -> bool:
    ranked = np.sort(np.append(kept, out))[::-1]

    def luck(least: float) -> float:
        """The chance that a blind choice keeps so many of those that are at least this useful."""
        top, found = (int(np.count_nonzero((gains >= least) & (gains > 0))) for gains in (ranked, kept))
        return math.fsum(
            math.exp(_log_ways(top, hits) + _log_ways(len(ranked) - top, len(kept) - hits) - every)
            for hits in range(found, min(top, len(kept)) + 1)
        )

    every = _log_ways(len(ranked), len(kept))
    if kept.min() >= out.max() and luck(kept.min()) <= _EXACTLY:
        return True
    return any(luck(ranked[min(times * len(kept), len(ranked)) - 1]) <= _ROUGHLY for times in _TOPS)


def _log_ways(count: int, chosen: int) -> float:
    return math.lgamma(count + 1) - math.lgamma(chosen + 1) - math.lgamma(count - chosen + 1)
