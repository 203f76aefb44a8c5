"""A column's distinct texts, tokenized once. It knows nothing of rows or classes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from threading import Lock
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from nbgui.core.arrays import Bools, Floats, Ints, run_starts
from nbgui.core.data.words import MARK, TOKEN, UNSPACED
from nbgui.core.work import Progress, silent

# Texts are worked on in pieces of about this many characters or tokens, which bounds the scratch memory.
PIECE = 2_000_000
# A word's key is its first token's number, shifted, plus 1 more than its second token's if it has one.
_SHIFT = 32


class Corpus:
    """Tokens are numbered in alphabetical order, so no text changes the order of another's words."""

    def __init__(self, texts: Sequence[str], progress: Progress = silent) -> None:
        lengths, pieces = [np.zeros(1, np.int64)], []
        for part in pieces_of(np.fromiter(map(len, texts), np.int64, len(texts))):
            progress(part.start / max(len(texts), 1))
            found = _split(texts[part])
            lengths.append(found.list.len().to_numpy().astype(np.int64))
            written = found.filter(lengths[-1] > 0).explode()
            distinct = written.unique()
            pieces.append((_folded(distinct), _places(written, distinct)))
        self.tokens = pl.concat([folded for folded, _ in pieces]).unique().sort()
        # The texts' tokens by number, end to end, and where each text starts.
        self.sequence = np.concatenate([_places(folded, self.tokens).take(own) for folded, own in pieces])
        self.starts = np.concatenate(lengths).cumsum()
        self.lengths = np.diff(self.starts)
        self.is_unspaced = self.tokens.str.contains(f"^{UNSPACED}").to_numpy()
        self.is_mark = self.tokens.str.contains(f"^{MARK}*$").to_numpy()
        self._bags: dict[bool, Bag] = {}
        self._working = Lock()

    @cached_property
    def word_counts(self) -> Ints:
        marks = np.flatnonzero(self.is_mark.take(self.sequence))
        return self.lengths - np.diff(marks.searchsorted(self.starts))

    def bag(self, pairs: bool, progress: Progress = silent) -> "Bag":
        """`pairs` is that of Reading."""
        with self._working:
            if pairs not in self._bags:
                self._bags[pairs] = self._count(pairs, progress)
            return self._bags[pairs]

    def words(self, pairs: bool, part: slice) -> tuple[Ints, Ints]:
        """The keys of these texts' words in order, and their spots: 2 × a token's place, + 1 for a pair."""
        starts = self.starts[part.start : part.stop + 1]
        tokens = self.sequence[starts[0] : starts[-1]].astype(np.int64)
        keys = np.repeat(tokens << _SHIFT, 2)
        keys[1:-1:2] += tokens[1:] + 1
        wanted = np.ones(len(keys), bool)
        if not pairs:
            unspaced = self.is_unspaced.take(tokens)
            wanted[::2], wanted[1:-1:2] = ~self.is_mark.take(tokens), unspaced[:-1] & unspaced[1:]
        wanted[2 * (starts[starts > starts[0]] - starts[0]) - 1] = False
        places = np.flatnonzero(wanted)
        return keys.take(places), places + 2 * starts[0]

    def numbers_of(self, other: "Corpus") -> Ints:
        """Our number for each of its tokens, or -1."""
        if not len(self.tokens) or not len(other.tokens):
            return np.full(len(other.tokens), -1)
        places = self.tokens.search_sorted(other.tokens).clip(upper_bound=len(self.tokens) - 1)
        found = (self.tokens.gather(places) == other.tokens).to_numpy()
        return np.where(found, places.to_numpy().astype(np.int64), -1)

    def translated(self, other: "Corpus", keys: Ints) -> Ints:
        """Its keys as ours. They are negative where we lack a token."""
        numbers, (first, second) = np.append(self.numbers_of(other), -1), _halves(keys)
        ours = (numbers[first] << _SHIFT) + numbers[second] + 1
        return np.where((second >= 0) & (numbers[second] < 0), -1, np.where(numbers[first] < 0, -1, ours))

    def spelled(self, keys: Ints) -> list[str]:
        first, second = _halves(keys)
        texts, paired = self.tokens.gather(first), np.flatnonzero(second >= 0)
        first, second = first[paired], second[paired]
        gaps = pl.Series([" ", ""]).gather((self.is_unspaced[first] & self.is_unspaced[second]).astype(int))
        return texts.scatter(paired, self.tokens.gather(first) + gaps + self.tokens.gather(second)).to_list()

    def holding(self, phrase: str) -> Ints:
        """The texts that have its tokens one after another."""
        asked = Corpus([phrase])
        wanted = self.numbers_of(asked).take(asked.sequence)
        places = np.flatnonzero(self.sequence == wanted[0]) if len(wanted) else np.zeros(0, int)
        texts = self.starts.searchsorted(places, "right") - 1
        fits = places + len(wanted) <= self.starts.take(texts + 1)
        for step, token in enumerate(wanted):
            fits &= self.sequence.take(places + step, mode="clip") == token
        return np.unique(texts[fits])

    def _count(self, pairs: bool, progress: Progress) -> "Bag":
        parts, keys = list(pieces_of(self.lengths)), np.zeros(0, np.int64)
        blocks: list[tuple[Any, ...]] = []
        for done, part in enumerate(parts):
            progress(done / len(parts))
            found, places = self.words(pairs, part)
            own, columns = np.unique(found, return_inverse=True)
            ends = places.searchsorted(2 * self.starts[part.start : part.stop + 1])
            cells = np.ones(len(found), np.int32), columns.astype(np.int32), ends.astype(np.int32)
            block = sparse.csr_array(cells, (len(ends) - 1, len(own)))
            block.sum_duplicates()
            counts = block.data.astype(np.min_scalar_type(block.data.max(initial=0)))
            blocks.append((own, counts, block.indices, np.diff(block.indptr)))
            keys = np.sort(np.append(keys, own), kind="stable")
            keys = keys.compress(run_starts(keys))
        for own, _, indices, _ in blocks:
            progress(1.0)
            indices[:] = keys.searchsorted(own).take(indices)
        counts, words, sizes = (np.concatenate([block[at] for block in blocks]) for at in (1, 2, 3))
        # An empty line comes last, which the code of a missing value picks.
        ends = np.concatenate([[0], sizes, [0]]).cumsum().astype(np.int32)
        return Bag(self, keys, sparse.csr_array((counts, words, ends), (len(sizes) + 1, len(keys))))


@dataclass(frozen=True, eq=False)
class Bag:
    """How often each text has each word."""

    corpus: Corpus
    keys: Ints  # [word], ascending
    counts: sparse.csr_array  # [text, word]

    def lines(self, codes: Ints) -> Iterator[tuple[slice, sparse.csr_array]]:
        """The counts of rows with these codes, piece by piece."""
        for part in pieces_of(np.append(self.corpus.lengths, 0).take(codes) + 1):
            yield part, self.counts[codes[part]]

    def holders(self, codes: Ints) -> Ints:
        """[word]: how many of the rows with these codes hold it."""
        rows = np.zeros(len(self.keys), np.int32)
        for _, lines in self.lines(codes):
            np.add.at(rows, lines.indices, np.int32(1))
        return rows

    def spelled(self, words: Ints) -> list[str]:
        return self.corpus.spelled(self.keys.take(words))

    def are_pairs(self, words: Ints) -> Bools:
        return _halves(self.keys.take(words))[1] >= 0


def token_spans(texts: Sequence[str]) -> Ints:
    """[token, 2]: where each starts and ends in its own text."""
    spans = []
    for text, tokens in zip(texts, _split(texts).to_list(), strict=True):
        end = 0
        for token in tokens:
            start = text.find(token, end)
            spans.append((max(start, end), end := max(start, end) + len(token)))
    return np.array(spans, int).reshape(-1, 2)


def pieces_of(sizes: Ints | Floats) -> Iterator[slice]:
    """At least one."""
    cuts = np.flatnonzero(np.diff(sizes.cumsum() // PIECE)) + 1
    return (slice(*ends) for ends in pairwise([0, *cuts.tolist(), len(sizes)]))


def _split(texts: Sequence[str]) -> pl.Series:
    try:
        series = pl.Series(texts, dtype=pl.String)
    except UnicodeError:  # Half a surrogate pair, as while an emoji is being typed.
        series = pl.Series([text.encode(errors="replace").decode() for text in texts])
    return series.str.extract_all(TOKEN)


def _folded(tokens: pl.Series) -> pl.Series:
    """By way of capitals, so that ß meets ss."""
    small = tokens.str.normalize("NFKC").str.to_lowercase().str.to_uppercase().str.to_lowercase()
    return small.str.replace_many(["’", " "], ["'", ""])


def _places(texts: pl.Series, distinct: pl.Series) -> Ints:
    return texts.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int32)


def _halves(keys: Ints) -> tuple[Ints, Ints]:
    """The numbers of the first and second token. A single token's second is -1."""
    return keys >> _SHIFT, (keys & ((1 << _SHIFT) - 1)) - 1
