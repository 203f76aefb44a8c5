"""The term of a column of free text: multinomial Naive Bayes over its words."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.counting import Folds
from nbgui.core.bayes.description import Parameter, Tokens, Words, Working
from nbgui.core.bayes.term import Term, Value
from nbgui.core.data.corpus import Bag, Corpus, token_spans
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.words import Reading, rows_holding
from nbgui.core.formatting import amount, counted, number

# With no smoothing at all, nearly every text would rule out every class.
LEAST_SMOOTHING = 1e-10
# A product of more likelihoods than this is not written out.
_WRITTEN_WORDS = 4


@dataclass(frozen=True, eq=False)
class WordsTerm(Term):
    """A word that no learned row holds is passed over. Values are strings, or codes of `column`."""

    weight: float
    column: Attribute
    reading: Reading
    smoothing: float
    words: Ints  # Those that it may learn, as ascending places in the column's bag.
    counts: sparse.csr_array  # [word, class]
    holders: Ints  # [word]: the learned rows that hold it
    class_weights: Floats  # of the learned rows that have a text

    @classmethod
    def blank(cls, column: Attribute, reading: Reading, smoothing: float, words: Ints, classes: int) -> Self:
        counts, holders = sparse.csr_array((len(words), classes)), np.zeros(len(words), int)
        return cls(column.weight, column, reading, smoothing, words, counts, holders, np.zeros(classes))

    @classmethod
    def classic(cls, column: Attribute, rows: Folds) -> Self:
        words = np.flatnonzero(column.corpus().bag(False).holders(column.values[rows.classes >= 0]))
        return cls.blank(column, Reading(), 1.0, words, rows.class_count).learn([column], rows)

    def smoothed(self, smoothing: float) -> Self:
        return (
            self if smoothing == self.smoothing else replace(self, smoothing=max(smoothing, LEAST_SMOOTHING))
        )

    def log_likelihood(self, *values: NDArray[Any]) -> Floats:
        (own,) = values
        if own.dtype.kind == "f":
            return self._logs(self._bag, np.nan_to_num(own, nan=-1).astype(int))
        texts = [text if isinstance(text, str) else "" for text in own.tolist()]
        return self._logs(Corpus(texts).bag(self.reading.pairs), np.arange(len(texts)))

    def evidence(self, *values: NDArray[Any]) -> Floats:
        return self.weight * self.log_likelihood(*values)

    def evidence_of_rows(self, attributes: Sequence[Attribute]) -> Floats:
        (column,) = attributes
        return self.weight * self._logs(column.corpus().bag(self.reading.pairs), column.values)

    def learn(self, attributes: Sequence[Attribute], rows: Folds) -> Self:
        (column,) = attributes
        used = np.flatnonzero((rows.classes >= 0) & (column.values >= 0))
        weights = np.ones(len(used)) if rows.weights is None else rows.weights[used]
        classes = by_class(rows.classes[used], weights, rows.class_count)
        bag, counts, holders = column.corpus().bag(self.reading.pairs), self.counts, self.holders.copy()
        pick = self._picker(bag)
        for part, lines in bag.lines(column.values[used]):
            own = pick(lines)
            counts = counts + (classes[part].T.tocsr() @ own).T.tocsr()
            holders += np.bincount(own.indices, minlength=len(holders))
        seen = self.class_weights + classes.sum(axis=0)
        return replace(self, counts=counts, holders=holders, class_weights=seen)

    def forget(self) -> Self:
        counts = sparse.csr_array(self.counts.shape)
        return replace(self, counts=counts, holders=self.holders * 0, class_weights=self.class_weights * 0)

    @property
    def _bag(self) -> Bag:
        return self.column.corpus().bag(self.reading.pairs)

    @cached_property
    def _known(self) -> Ints:
        return np.flatnonzero(self.holders)

    @cached_property
    def _keys(self) -> Ints:
        return self._bag.keys.take(self.words)

    @cached_property
    def _totals(self) -> Floats:
        return np.asarray(self.counts.sum(axis=0))

    @cached_property
    def _parts(self) -> tuple[sparse.csr_array, Floats]:
        """A word's log likelihood is its entry in the first, which is sparse, plus the class's second."""
        floor = -np.log(self._totals / self.smoothing + max(len(self._known), 1))
        return raised_by(self.counts, self.smoothing), floor

    def _places(self, corpus: Corpus, keys: Ints) -> Ints:
        """For words of any corpus, their places among ours, or -1."""
        keys = self._bag.corpus.translated(corpus, keys)
        places = self._keys.searchsorted(keys)
        return np.where(self._keys.searchsorted(keys, "right") > places, places, -1)

    def _picker(self, bag: Bag) -> Callable[[sparse.csr_array], sparse.csr_array]:
        """From lines of the bag to the same lines over our words."""
        if bag is self._bag:
            places = np.full(len(bag.keys), -1, np.int32)
            places[self.words] = np.arange(len(self.words))
        else:
            places = self._places(bag.corpus, bag.keys)
        return partial(picked, places=places, width=len(self.words), presence=self.reading.presence)

    def _logs(self, bag: Bag, codes: Ints) -> Floats:
        (raised, floor), pick = self._parts, self._picker(bag)
        logs, known = np.empty((len(floor), len(codes))), (self.holders > 0).astype(float)
        for part, lines in bag.lines(codes):
            own = pick(lines)
            logs[:, part] = (own @ raised).toarray().T + np.outer(floor, own @ known)
        return logs / self._divisors(np.append(bag.corpus.lengths, 0).take(codes))

    def _divisors(self, lengths: Ints) -> Floats:
        return np.asarray(np.maximum(lengths, 1) ** float(self.reading.length_power))

    # What it says about itself

    @property
    def title(self) -> str:
        return "Words"

    @property
    def seen(self) -> Floats:
        return self.class_weights

    def shape(self) -> Words:
        return self._shape

    @cached_property
    def _shape(self) -> Words:
        return Words(
            self.reading,
            self._bag.spelled(self.words.take(self._known)),
            self.holders.take(self._known),
            self._totals,
            lambda places: self.counts[self._known[places]].toarray().T,
            self._evidence_at,
            self._find,
            partial(rows_holding, self.column),
            self._tokens,
            self._word_working,
        )

    def _evidence_at(self, places: Ints) -> Floats:
        raised, floor = self._parts
        return np.asarray(self.weight * (raised[self._known[places]].toarray() + floor).T)

    def _read(self, text: str) -> tuple[Corpus, Ints, Ints, Ints]:
        """Its corpus, the keys and spots of its words, and their places among the known words or -1."""
        corpus = Corpus([text])
        keys, spots = corpus.words(self.reading.pairs, slice(0, 1))
        places = self._places(corpus, keys)
        known = np.append(self.holders, 0)[places] > 0
        return corpus, keys, spots, np.where(known, self._known.searchsorted(places), -1)

    def _find(self, word: str) -> int | None:
        corpus, _, spots, places = self._read(word)
        whole = places[(spots == len(corpus.sequence) - 1) & (spots < 2) & (places >= 0)]
        return int(whole[0]) if len(whole) else None

    def _tokens(self, text: str) -> Tokens:
        corpus, keys, spots, places = self._read(text)
        ends, divisor = token_spans(text), float(self._divisors(corpus.lengths)[0])
        _, same, repeats = np.unique(keys, return_inverse=True, return_counts=True)
        evidence = np.zeros((len(self.seen), len(keys)))
        evidence[:, places >= 0] = self._evidence_at(places[places >= 0]) / divisor
        if self.reading.presence:
            evidence /= repeats[same]
        spans = np.column_stack([ends[spots // 2, 0], ends[(spots + 1) // 2, 1]])
        return Tokens(corpus.spelled(keys), spans, places, evidence, divisor)

    def _word_working(self, of_class: int, place: int) -> Working:
        count, size = self.counts[int(self._known[place]), of_class], self.smoothing * len(self._known)
        return Working(
            above=f"{amount(count)}+{number(self.smoothing)}",
            below=f"{amount(self._totals[of_class])}+{amount(size)}",
        )

    def parameters(self) -> tuple[Parameter, ...]:
        different = np.bincount(self.counts.indices, minlength=len(self.seen)).astype(float)
        return Parameter("Words", "words", self._totals), Parameter("Different words", "words", different)

    def working(self, of_class: int, *values: Value) -> Working | None:
        (text,) = values
        if not isinstance(text, str):
            text = "" if math.isnan(text) else self.column.labels[int(text)]
        corpus, _, _, places = self._read(text)
        places = places[places >= 0]
        if self.reading.presence:
            places = np.unique(places)
        if not len(places):
            return None
        note = f"the product for {counted(len(places), 'known word')}"
        if self.reading.length_power:
            note += f", to the power 1/{number(float(self._divisors(corpus.lengths)[0]))} for its length"
        elif len(places) <= _WRITTEN_WORDS:
            each = (str(self._word_working(of_class, place)) for place in places)
            return Working(above=" × ".join(each), note=note)
        return Working(note=note)


def raised_by(counts: sparse.csr_array, smoothing: float) -> sparse.csr_array:
    """The logarithm of how many times the counts raise a likelihood above that of a count of 0."""
    return sparse.csr_array((np.log1p(counts.data / smoothing), counts.indices, counts.indptr), counts.shape)


def by_class(classes: Ints, weights: Floats, class_count: int) -> sparse.csr_array:
    """[row, class]: each row's weight, under its class."""
    return sparse.csr_array((weights, classes, np.arange(len(classes) + 1)), (len(classes), class_count))


def picked(lines: sparse.csr_array, places: Ints, width: int, presence: bool) -> sparse.csr_array:
    """With each word moved to its place, or dropped if that is -1."""
    columns = places.take(lines.indices)
    kept = np.flatnonzero(columns >= 0)
    counts = np.ones(len(kept)) if presence else lines.data.take(kept).astype(float)
    ends = kept.searchsorted(lines.indptr).astype(np.int32)
    return sparse.csr_array((counts, columns.take(kept), ends), (lines.shape[0], width))
