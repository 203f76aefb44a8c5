"""Auto for a column of free text: how to read it, how much to smooth, and how many words to keep."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from scipy import sparse

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.auto.fit import Outside, fit
from nbgui.core.bayes.auto.rows import TINY, Rows
from nbgui.core.bayes.counting import Folds, renumber
from nbgui.core.bayes.text.term import WordsTerm, raised_by
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.words import Reading
from nbgui.core.formatting import number
from nbgui.core.work import Progress, stage

# Of more words than this, those that the fewest rows hold are passed over.
MOST_WORDS = 500_000
# Choices are judged on a sample of at most so many rows, scores and tokens. Counts take all rows.
MOST_JUDGES, MOST_SCORES, MOST_TOKENS, FEWEST_JUDGES = 6_000, 120_000, 1_000_000, 300
KEPT_FOR_EACH_CLASS = (1_500, 150, 50, 15, 5, 1)
SMOOTHINGS = (0.03, 0.2, 1.0)
PAIR_WEIGHTS = (0.5, 2.0)
# A change must gain this many nats, so that a few rows leave the usual choice standing.
LEAST_GAIN = 1.0
# A table of no more cells than this is multiplied faster in full.
_MOST_DENSE = 8_000_000


@dataclass(frozen=True)
class Choice:
    pairs: bool = True
    presence: bool = True
    pair_weight: float = 1.0
    kept: int | None = None
    smoothing: float = 0.2
    # Whether a class's smoothing is in proportion to its words, so that a rare word favours no small class.
    by_size: bool = False
    length_power: float = 0.5

    @property
    def reading(self) -> Reading:
        """As far as it bears on the counts."""
        return Reading(self.pairs, self.presence)


def auto_words(
    column: Attribute, rows: Rows, progress: Progress
) -> tuple[WordsTerm, Callable[[Ints], Floats]]:
    """The term, and its evidence [class, row] for any of the rows when that row is left out."""
    column.corpus(stage(progress, 0, 0.1)).bag(True, stage(progress, 0.1, 0.2))
    trials, best = _Trials(column, rows), Choice()
    smoothings = [{"smoothing": each, "by_size": by_size} for each in SMOOTHINGS for by_size in (False, True)]
    sizes = [{"kept": each * int(np.count_nonzero(rows.totals))} for each in KEPT_FOR_EACH_CLASS]
    readings = [{"pairs": False, "presence": each, "pair_weight": 1.0} for each in (True, False)]
    pair_weights = [{"pair_weight": each} for each in PAIR_WEIGHTS]
    # One matter is settled at a time, and those that the others bear on most are taken up again.
    rounds: list[Sequence[Mapping[str, Any]]] = [smoothings, pair_weights, sizes, readings, smoothings]
    rounds += [[*sizes, {"kept": None}], [{"length_power": 0.75}]]
    for done, changes in enumerate(rounds):
        report = stage(progress, *[0.2 + 0.8 * done / len(rounds)] * 2)
        rival = min((replace(best, **change) for change in changes), key=partial(trials.outcome, report))
        if trials.outcome(report, rival)[0] < trials.outcome(report, best)[0] - LEAST_GAIN:
            best = rival
    chosen, weight = trials.vocabulary(best, report), trials.outcome(report, best)[1]

    def unseen(indices: Ints) -> Floats:
        return weight * np.hstack([each.evidence(best) for each in chosen.left_out(indices)])

    return replace(chosen.term_for(best), weight=weight), unseen


class _Trials:
    """Tries choices on a sample of the rows, and counts each way of reading once."""

    def __init__(self, column: Attribute, rows: Rows) -> None:
        self._column, self._rows = column, rows
        tokens = np.append(column.corpus().lengths, 0).take(column.values[rows.indices]).sum()
        most = min(MOST_JUDGES, MOST_SCORES // rows.class_count, MOST_TOKENS * len(rows) // int(tokens + 1))
        self._judges = rows.sample(max(most, FEWEST_JUDGES))
        self._standing = self._judges.standing_for(rows)
        self._counted: dict[Reading, tuple[_Vocabulary, list[_LeftOut]]] = {}
        self._outcomes: dict[Choice, tuple[float, float]] = {}

    def vocabulary(self, choice: Choice, progress: Progress) -> "_Vocabulary":
        if choice.reading not in self._counted:
            found = _Vocabulary.of(self._column, self._rows, choice.reading, progress)
            self._counted[choice.reading] = found, list(found.left_out(self._judges.indices))
        return self._counted[choice.reading][0]

    def outcome(self, progress: Progress, choice: Choice) -> tuple[float, float]:
        """Its log loss and weight."""
        progress(0.0)
        vocabulary = self.vocabulary(choice, progress)
        if choice.kept and 2 * choice.kept > len(vocabulary.term.words):
            return np.inf, 1.0
        if choice not in self._outcomes:
            evidence = np.hstack([each.evidence(choice) for each in self._counted[choice.reading][1]])
            self._outcomes[choice] = _loss_and_weight(evidence, self._judges, self._standing)
        return self._outcomes[choice]


@dataclass(frozen=True, eq=False)
class _Vocabulary:
    """All words of one way of reading, counted in the training rows."""

    term: WordsTerm
    rows: Rows
    least: int  # the rows that a word needs to be counted

    @classmethod
    def of(cls, column: Attribute, rows: Rows, reading: Reading, progress: Progress) -> Self:
        own = column.take(rows.indices)
        held = column.corpus().bag(reading.pairs, progress).holders(own.values)
        progress(0.0)
        at_least = np.bincount(held, minlength=2)[::-1].cumsum()[::-1]
        least = 1 + int(np.count_nonzero(at_least[1:] > MOST_WORDS))
        blank = WordsTerm.blank(column, reading, np.flatnonzero(held >= least), rows.class_count)
        weights = None if rows.weights is None else rows.weights * rows.unit
        counting = Folds(None, rows.classes, weights, rows.class_count, 1, 0)
        return cls(replace(blank, size=int(at_least[1])).learn([own], counting), rows, least)

    @cached_property
    def counts(self) -> sparse.csr_array:
        """In observations, whatever the unit of the row weights."""
        own = self.term.counts
        return sparse.csr_array((own.data / self.rows.unit, own.indices, own.indptr), own.shape)

    @cached_property
    def shares(self) -> Floats:
        """Each class's share of all words."""
        totals = self.term.totals / self.rows.unit + TINY
        return np.asarray(totals / totals.sum())

    @cached_property
    def sums(self) -> Floats:
        return np.asarray(self.counts.sum(axis=1))

    @cached_property
    def telling(self) -> Floats:
        """[word]: how far its counts are from the classes' shares, as half the G statistic."""
        counts = self.counts
        each = _g_terms(counts.data, self.shares.take(counts.indices))
        words = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
        return np.bincount(words, each, counts.shape[0]) - _g_terms(self.sums, 1.0)

    @cached_property
    def _ranked(self) -> Floats:
        return np.sort(self.telling)

    def bar(self, kept: int | None) -> float:
        """Words that tell as much are kept or dropped together, whatever rounding does to them."""
        if not kept:
            return -np.inf
        return float(self._ranked[-kept] * (1 - 1e-9) - 1e-9)

    def smoothing(self, choice: Choice) -> Floats:
        """[class], in observations."""
        worded = self.term.totals > 0
        sizes = np.where(worded & choice.by_size, self.shares * np.count_nonzero(worded), 1)
        return choice.smoothing * np.maximum(sizes, 1e-6)

    def left_out(self, indices: Ints) -> Iterator["_LeftOut"]:
        rows, at = self.rows, self.rows.indices.searchsorted(indices)
        weights = np.ones(len(at)) if rows.weights is None else rows.weights[at]
        for part, lines, sizes, lengths in self.term.lines(self.term.column.take(indices)):
            yield _LeftOut(self, lines, rows.classes[at[part]], weights[part], sizes, lengths)

    def term_for(self, choice: Choice) -> WordsTerm:
        term, kept = self.term, np.flatnonzero(self.telling >= self.bar(choice.kept))
        what = "words, marks and neighbouring pairs" if choice.pairs else "words"
        how_many = f"all {len(kept):,}" if len(kept) == term.size else f"{len(kept):,} of {term.size:,}"
        paired = f" A pair has {number(choice.pair_weight)} times the say." * (choice.pair_weight != 1)
        said = (
            f"Auto tried several ways to read the text, and keeps {how_many} {what}.{paired} "
            f"A repeated word counts {'once' if choice.presence else 'every time'}, and counts are smoothed "
            f"by {number(choice.smoothing)}{' in a class of average size' * choice.by_size}."
        )
        return replace(
            term,
            reading=replace(term.reading, length_power=choice.length_power),
            smoothing=self.smoothing(choice) * self.rows.unit,
            pair_weight=choice.pair_weight,
            words=term.words[kept],
            counts=term.counts[kept],
            holders=term.holders[kept],
            chosen=said if len(kept) else "Auto found no words to learn from.",
        )


class _LeftOut:
    """Some training rows, each against the counts of all the others. Arrays follow the entries of `lines`."""

    def __init__(
        self,
        whole: _Vocabulary,
        lines: sparse.csr_array,
        classes: Ints,
        weights: Floats,
        sizes: Floats,
        lengths: Ints,
    ) -> None:
        self._whole, self._classes, self._lengths = whole, classes, np.maximum(lengths, 1)
        self._totals = np.maximum(whole.term.totals[classes] / whole.rows.unit - weights * sizes, 0)
        self._rows = np.repeat(np.arange(len(classes)), np.diff(lines.indptr))
        words, self._own_classes = lines.indices, classes.take(self._rows)
        used, columns = renumber(words, np.array([lines.shape[1]]))
        self._lines = sparse.csr_array((lines.data, columns, lines.indptr), (len(classes), len(used) - 1))
        self._counts = whole.counts[used[:-1]]
        taken, shares = lines.data * weights.take(self._rows), whole.shares.take(self._own_classes)
        own = np.asarray(self._counts[columns, self._own_classes]) if len(words) else np.zeros(0)
        self._own, sums = np.maximum(own - taken, 0), whole.sums.take(words)
        # The row has no say in whether its words are kept, either.
        change = _g_terms(self._own, shares) - _g_terms(own, shares)
        change -= _g_terms(np.maximum(sums - taken, 0), 1.0) - _g_terms(sums, 1.0)
        self._are_pairs = whole.term.are_pairs.take(words)
        known = whole.term.holders.take(words) > whole.least
        self._telling = np.where(known, whole.telling.take(words) + change, np.nan)

    def evidence(self, choice: Choice) -> Floats:
        """[class, row]"""
        whole, lines, classes = self._whole, self._lines, self._classes
        smoothing, size = whole.smoothing(choice), max(whole.term.size or 0, 1)
        counts = lines.data * (self._telling >= whole.bar(choice.kept))
        counts[self._are_pairs] *= choice.pair_weight
        kept = sparse.csr_array((counts, lines.indices, lines.indptr), lines.shape)
        known = np.bincount(self._rows, counts, len(classes))
        raised = raised_by(self._counts, smoothing)
        is_small = raised.shape[0] * raised.shape[1] <= _MOST_DENSE
        logs = (kept @ raised.toarray() if is_small else (kept @ raised).toarray()).T
        logs -= np.outer(np.log(whole.term.totals / whole.rows.unit / smoothing + size), known)
        own = counts * np.log1p(self._own / smoothing.take(self._own_classes))
        floors = np.log(self._totals / smoothing[classes] + size)
        logs[classes, np.arange(len(classes))] = np.bincount(self._rows, own, len(classes)) - known * floors
        return np.asarray(logs / self._lengths**choice.length_power)


def _g_terms(counts: Floats, shares: Floats | float) -> Floats:
    """The G statistic is made of sums of these."""
    return np.asarray(counts * np.log(np.maximum(counts, TINY) / shares))


def _loss_and_weight(evidence: Floats, judges: Rows, standing: Floats) -> tuple[float, float]:
    """The log loss of this evidence alone at its best weight, and that weight."""
    if not len(judges):
        return 0.0, 1.0
    present = judges.totals > 0
    evidence = np.where(present[:, None], evidence - evidence[present].max(axis=0), 0)
    # The search for a weight expects evidence of a few nats.
    scale = 4 / max(float(np.sqrt(np.square(evidence[present]).mean())), 1)
    everyone, term = np.arange(len(judges)), Outside(lambda rows: scale * evidence[:, rows])
    fitted = fit([], judges.classes, judges.class_count, standing, everyone, outside=[term])
    weight = scale * float(fitted.outside_weights[0])
    outset = np.log(np.bincount(judges.classes, standing, judges.class_count) + TINY) + fitted.offsets
    scores = outset[:, None] + weight * evidence
    scores -= scores.max(axis=0)
    losses = np.log(np.exp(scores).sum(axis=0)) - scores[judges.classes, everyone]
    return float(losses @ standing), weight or scale
