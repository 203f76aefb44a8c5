"""The words that tell each class from the others."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints, all_others, ratio
from nbgui.core.bayes.description import Words
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.words import MARK, TOKEN
from nbgui.core.work import Progress, silent

# Of classes times words. Past the first, the rarest words are not looked at. The second is one batch.
_MOST_CELLS, _BATCH_CELLS = 8_000_000, 200_000
# This many times the wanted words are kept at first, since some will repeat others.
_SPARE = 4
# Two words that share a token say much the same, unless one is in this many times the other's rows.
_APART = 4
# A word with punctuation or a symbol in it is hard to read, and has this share of its merit.
_WITH_MARKS = 0.6
_LEAST_PUSH = 1e-9
_CLEARLY = 2  # standard deviations


@dataclass(frozen=True, eq=False)
class Telling:
    """One class's words, strongest push first."""

    texts: list[str]
    places: Ints  # in Words
    pushes: Floats  # as `pushes` gives them, over the divisor; all above 0
    counts: Floats  # in this class
    rows: Ints  # that hold each, of any class
    ranks: Ints  # 0 for the one that was chosen first

    def best(self, most: int) -> Ints:
        """Where those stand that a shorter list would hold."""
        return np.flatnonzero(self.ranks < most)

    def foremost(self, most: int) -> list[str]:
        return [self.texts[at] for at in np.argsort(self.ranks)[:most]]

    def shared_by(self, words: Words, of_class: int, fewest: float) -> "Telling":
        """Those in about `fewest` rows of this class, or more, and in clearly more than its share of them.

        A common word may be in only one or two. And where the best words are withheld, luck fills the list.
        """
        rows = self.rows * ratio(self.counts, words.counts_at(self.places).sum(axis=0), otherwise=0.0)
        share = float(ratio(words.totals[of_class], words.totals.sum(), otherwise=0.0))
        by_luck = self.rows * share + _CLEARLY * np.sqrt(self.rows * share * (1 - share))
        kept = np.flatnonzero((rows >= fewest - 0.5) & (rows > by_luck))
        texts, ranks = [self.texts[at] for at in kept], self.ranks[kept].argsort().argsort()
        return Telling(texts, self.places[kept], self.pushes[kept], self.counts[kept], self.rows[kept], ranks)


def telling_words(
    words: Words, most: int, allowed: Bools | None = None, progress: Progress = silent, divisor: float = 1.0
) -> list[Telling]:
    """For each class up to `most` words, of those that the mask [word] allows.

    They are chosen by push times the square root of their rows in the class. By push alone they would be
    rarities, and by count alone words like "the". The pushes are divided by `divisor`.
    """
    class_count = len(words.totals)
    candidates = words.commonest(len(words.texts))
    if allowed is not None:
        candidates = candidates[allowed[candidates]]
    candidates = candidates[: _MOST_CELLS // class_count]
    places, merits = np.zeros((class_count, 0), int), np.zeros((class_count, 0))
    step = max(1, _BATCH_CELLS // class_count)
    for start in range(0, len(candidates), step):
        progress(start / len(candidates))
        batch = candidates[start : start + step]
        own = pushes(words, batch) * np.sqrt(_in_rows(words, batch))
        merits = np.hstack([merits, own])
        places = np.hstack([places, np.broadcast_to(batch, own.shape)])
        best = np.argsort(-merits, axis=1, kind="stable")[:, : most * _SPARE]
        places, merits = np.take_along_axis(places, best, 1), np.take_along_axis(merits, best, 1)
    kept = np.unique(places)
    split, marked = _read([words.texts[place] for place in kept])
    tokens = dict(zip(kept.tolist(), split, strict=True))
    merits = np.where(marked[kept.searchsorted(places)], _WITH_MARKS * merits, merits)
    found = []
    for index in range(class_count):
        progress(1.0)
        best = np.argsort(-merits[index], kind="stable")[: np.count_nonzero(merits[index] > _LEAST_PUSH)]
        chosen = _unlike(places[index, best], tokens, words.rows, most)
        push = pushes(words, chosen)[index] / divisor
        order = np.argsort(-push, kind="stable")
        chosen = chosen[order]
        texts = [words.texts[place] for place in chosen]
        found.append(
            Telling(texts, chosen, push[order], words.counts_at(chosen)[index], words.rows[chosen], order)
        )
    return found


def usual_divisor(words: Words, column: Attribute) -> float:
    """What each word's push is divided by in one of the column's texts of the median length."""
    codes = column.values[column.values >= 0]
    if not (words.reading.length_power and len(codes)):
        return 1.0
    return float(max(np.median(column.corpus().lengths.take(codes)), 1) ** words.reading.length_power)


def pushes(words: Words, places: Ints) -> Floats:
    """[class, place]: the logarithm of what a word multiplies a class's odds by, against all the others.

    That has the term's weight, and is before any division for the text's length. The others count by how
    many words they have. It is 0 for a class without words, and for the only one with any.
    """
    found, present = np.zeros((len(words.totals), len(places))), words.totals > 0
    if np.count_nonzero(present) > 1 and len(places):
        evidence, totals = words.evidence_at(places)[present], words.totals[present, None]
        evidence = evidence - evidence.max(axis=0)
        others = all_others(totals * np.exp(evidence)) / all_others(totals)
        found[present] = evidence - np.log(np.maximum(others, np.finfo(float).tiny))
    return found


def _in_rows(words: Words, places: Ints) -> Floats:
    """[class, place]: each word's rows, shared out as its counts are. Row weights cancel."""
    counts = words.counts_at(places)
    return np.asarray(counts / np.maximum(counts.sum(axis=0), np.finfo(float).tiny) * words.rows[places])


def _read(texts: list[str]) -> tuple[list[set[str]], Bools]:
    """Each word's tokens, and whether it has a mark."""
    import polars as pl

    series = pl.Series(texts, dtype=pl.String)
    marked = series.str.contains(f"(^| ){MARK}( |$)").to_numpy()
    return [set(each) for each in series.str.extract_all(TOKEN).to_list()], marked


def _unlike(places: Ints, tokens: dict[int, set[str]], rows: Ints, most: int) -> Ints:
    """The first few that do not repeat an earlier one, as "per week" would after "per"."""
    chosen: list[int] = []
    for place in places.tolist():
        if len(chosen) == most:
            break
        if not any(
            tokens[place] & tokens[other] and 1 / _APART < rows[place] / rows[other] < _APART
            for other in chosen
        ):
            chosen.append(place)
    return np.array(chosen, int)
