"""Why a model predicts what it does for one case."""

import math
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints
from nbgui.core.bayes.decision import LIKELIEST, Rule
from nbgui.core.bayes.description import Words
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.scoring import add_up, decide, posterior
from nbgui.core.bayes.term import Columns, Value
from nbgui.core.bayes.veto import is_zero
from nbgui.core.insight.case import Case
from nbgui.core.insight.message import Message, OtherWords, Word, read_message
from nbgui.core.work import Progress, silent, stage

# A log ratio below this is no evidence at all, only rounding.
NO_EVIDENCE = 1e-9
# Evidence is small when it is below both this share of the strongest and this log ratio.
SMALL_SHARE = 0.02
SMALL_PUSH = math.log(1.5)
# So few attributes are all shown, however small their evidence.
FEW = 5

# What a push is owed to: a term, or some of the words of a text.
Cause = Columns | Word | OtherWords


@dataclass(frozen=True)
class Contrast:
    """One class against another. A push is a log ratio, above 0 where it speaks for the favoured class.

    The prior, the pushes and the rest add up to the total, unless there is a veto.
    """

    favoured: int
    rival: int
    prior: float  # infinite if it rules a class out
    # The strongest term first. A text's words stand together, in the text's place.
    pushes: tuple[tuple[Cause, float], ...]
    rest: float
    rest_count: int
    vetoes: dict[int, list[Columns]]  # For either class, the terms that rule it out. They make no push.
    # [class, step], among all classes: after the prior, each push, any rest, and each class's vetoes.
    chances: Floats = field(compare=False)
    ruled_out: Bools = field(compare=False)

    @property
    def total(self) -> float:
        """NaN if both classes are ruled out."""
        vetoed = sum(math.inf if index == self.rival else -math.inf for index in self.vetoes)
        return self.prior + math.fsum(push for _, push in self.pushes) + self.rest + vetoed


@dataclass(frozen=True, eq=False)
class Explanation:
    model: Model
    case: Case
    evidence: Floats  # [term, class]
    messages: dict[int, Message] = field(default_factory=dict)  # its free texts, by attribute
    rule: Rule = LIKELIEST

    @cached_property
    def terms(self) -> tuple[Columns, ...]:
        return tuple(self.model.terms)

    def values(self, columns: Columns) -> list[Value]:
        return [self.case.get(index, math.nan) for index in columns]

    @cached_property
    def scores(self) -> Floats:
        """[class]: the logarithm of prior × likelihoods."""
        return add_up(self.model.log_priors, [self.evidence.sum(axis=0)], self.evidence.shape[1:])

    @cached_property
    def probabilities(self) -> Floats:
        return posterior(self.scores)

    @cached_property
    def predicted(self) -> int:
        """The rule's answer."""
        return int(self.rule.decide(self.probabilities[:, None])[0])

    @cached_property
    def likeliest(self) -> int:
        return int(decide(self.probabilities[:, None])[0])

    @cached_property
    def ruled_out(self) -> Bools:
        """[class]: whether its product is exactly 0."""
        return is_zero(self.scores)

    def vetoes(self, of_class: int) -> list[Columns]:
        return [self.terms[at] for at in np.flatnonzero(is_zero(self.evidence[:, of_class]))]

    @cached_property
    def ranked(self) -> Ints:
        """The classes, the predicted one first and then by their scores."""
        order = np.argsort(-self.scores, kind="stable")
        return np.append(self.predicted, order[order != self.predicted])

    def pushes(self, favoured: int, rival: int) -> Floats:
        """[term]"""
        return np.asarray(self.evidence[:, favoured] - self.evidence[:, rival])

    @cached_property
    def _in_play(self) -> Bools:
        """[term]: whether its value is known, or it tells classes apart all the same."""
        known = np.array([len(key) == 1 and key[0] in self.case for key in self.terms], dtype=bool)
        return np.asarray(known | (np.ptp(self.evidence, axis=1) != 0))

    def turning_point(self, favoured: int) -> float | None:
        """With two classes, the log odds of this one at which a rule changes its answer."""
        if self.rule.is_likeliest or len(self.scores) != 2:
            return None
        needed = self.rule.chance_needed(favoured, 2)
        return math.log(needed / (1 - needed)) if needed and needed < 1 else None

    def contrast(
        self, favoured: int | None = None, rival: int | None = None, most: int | None = 8
    ) -> Contrast:
        """By default the predicted class against the likeliest other.

        `most` counts the rest and the vetoes as lines. Without it, there is no rest.
        """
        if favoured is None:
            favoured = next(int(index) for index in self.ranked if index != rival)
        if rival is None or rival == favoured:
            rival = next(int(index) for index in self.ranked if index != favoured)
        pushes = self.pushes(favoured, rival)
        zeros = {index: is_zero(self.evidence[:, index]) for index in (favoured, rival)}
        vetoes = {index: self.vetoes(index) for index in zeros if zeros[index].any()}
        order = np.argsort(-np.abs(pushes), kind="stable")
        order = order[(self._in_play & ~zeros[favoured] & ~zeros[rival])[order]]
        # A text that leads keeps half the lines for its words.
        leads = len(order) > 0 and self.terms[order[0]][0] in self.messages
        shown, spare = len(order), sys.maxsize
        if most is not None:
            most = max(2, most - len(vetoes))
            shown = _worth_showing(np.abs(pushes[order]), max(2, most // 2) if leads else most)
            spare = most - shown - (shown < len(order))
        whole = [(self.terms[at], self.evidence[at]) for at in order[:shown]]
        causes = list(self._by_words(whole, favoured, rival, spare))
        steps = [self.model.log_priors, *(logs for _, logs in causes)]
        steps += [self.evidence[order[shown:]].sum(axis=0)] * (shown < len(order))
        scores = np.cumsum(steps, axis=0).T
        if vetoes:
            first = scores[:, -1] + self.evidence[zeros[next(iter(vetoes))]].sum(axis=0)
            scores = np.column_stack([scores, *[first, self.scores][-len(vetoes) :]])
        ours, theirs = self.model.log_priors[[favoured, rival]].tolist()
        return Contrast(
            favoured,
            rival,
            0.0 if ours == theirs else ours - theirs,
            tuple((cause, float(logs[favoured] - logs[rival])) for cause, logs in causes),
            float(pushes[order[shown:]].sum()),
            len(order) - shown,
            vetoes,
            posterior(scores),
            is_zero(scores),
        )

    def _by_words(
        self, whole: list[tuple[Columns, Floats]], favoured: int, rival: int, spare: int
    ) -> Iterator[tuple[Cause, Floats]]:
        """The same evidence [class], with up to `spare` more lines for the strongest words of the texts."""
        texts = {
            key: self.messages[key[0]].pushes(favoured, rival) for key, _ in whole if key[0] in self.messages
        }
        orders = {key: np.argsort(-np.abs(own), kind="stable") for key, own in texts.items()}
        # A text's last word needs no line of its own, as it takes that of the others.
        wishes = [(-abs(texts[key][at]), key) for key, order in orders.items() for at in order[:-1][:spare]]
        strongest = max(
            (abs(logs[favoured] - logs[rival]) for key, logs in whole if key not in texts), default=0.0
        )
        least = min(SMALL_PUSH, SMALL_SHARE * strongest)
        granted = Counter(key for wish, key in sorted(wishes)[:spare] if -wish >= least)
        for key, logs in whole:
            if key not in texts or not (granted[key] or len(texts[key]) == 1):
                yield key, logs
                continue
            message, own = self.messages[key[0]], texts[key]
            alone, others = np.split(orders[key], [granted[key] + (granted[key] + 1 == len(own))])
            yield from ((message.word(at), message.evidence[:, at]) for at in alone)
            if len(others):
                yield (
                    OtherWords(key[0], len(others), message.vocabulary.reading.pairs),
                    message.evidence[:, others].sum(axis=1),
                )


def explain(
    model: Model,
    case: Case,
    progress: Progress = silent,
    earlier: Explanation | None = None,
    heeded: Mapping[int, Bools] | None = None,
) -> Explanation:
    """An `earlier` explanation only saves work: values that it shares with the case are not weighed again.

    `heeded` limits texts to some of their words, with a mask for each attribute.
    """
    if earlier is not None and earlier.model is model:
        changed = {index for index, _ in earlier.case.items() ^ case.items()}
        made = Explanation(model, case, earlier.evidence.copy())
        made.messages.update({i: read for i, read in earlier.messages.items() if i not in changed})
    else:
        changed, progress = set(model.training.predictors), stage(progress, 0, 0.8)
        made = Explanation(model, case, np.empty((len(model.all_terms(progress)), len(model.class_weights))))
    for at, columns in enumerate(made.terms):
        if changed.isdisjoint(columns):
            continue
        progress(1.0)
        term, index = model.terms[columns], columns[0]
        if isinstance(text := case.get(index), str) and isinstance(words := term.shape(), Words):
            made.messages[index] = read_message(index, text, words, (heeded or {}).get(index))
            made.evidence[at] = made.messages[index].evidence.sum(axis=1)
        else:
            made.evidence[at] = term.evidence(*np.array(made.values(columns))[:, None])[:, 0]
    return made


def _worth_showing(strengths: Floats, most: int) -> int:
    """How many of the descending strengths stand alone. The rest is never a single one."""
    if len(strengths) <= min(FEW, most):
        return len(strengths)
    large = max(1, int((strengths > min(SMALL_PUSH, SMALL_SHARE * strengths[0])).sum()))
    return len(strengths) if large + 1 >= len(strengths) <= most else min(large, most - 1)
