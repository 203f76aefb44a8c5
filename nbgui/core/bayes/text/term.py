"""The term of a column of free text: multinomial Naive Bayes over its words."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from nbgui.core.arrays import Bools, Floats, Ints
from nbgui.core.bayes.counting import Folds
from nbgui.core.bayes.description import Parameter, Quantity, Tokens, Words, Working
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
    smoothing: Floats  # [class]
    words: Ints  # Those that it may learn, as ascending places in the column's bag.
    counts: sparse.csr_array  # [word, class]
    holders: Ints  # [word]: the learned rows that hold it
    totals: Floats  # [class]: the count of all words, kept or not
    class_weights: Floats  # of the learned rows that have a text
    # How many words there are, kept or not. None for as many as it has learned.
    size: int | None = None
    pair_weight: float = 1.0  # the power to which a pair's likelihood is raised
    chosen: str = ""

    @classmethod
    def blank(cls, column: Attribute, reading: Reading, words: Ints, class_count: int) -> Self:
        counts, holders = sparse.csr_array((len(words), class_count)), np.zeros(len(words), int)
        zeros = np.zeros(class_count)
        return cls(column.weight, column, reading, zeros + 1, words, counts, holders, zeros, zeros)

    @classmethod
    def classic(cls, column: Attribute, rows: Folds) -> Self:
        words = np.flatnonzero(column.corpus().bag(False).holders(column.values[rows.classes >= 0]))
        return cls.blank(column, Reading(), words, rows.class_count).learn([column], rows)

    def smoothed(self, smoothing: float) -> Self:
        wanted = np.full(len(self.seen), max(smoothing, LEAST_SMOOTHING))
        return self if (wanted == self.smoothing).all() else replace(self, smoothing=wanted)

    def log_likelihood(self, *values: NDArray[Any]) -> Floats:
        (own,) = values
        if own.dtype.kind == "f":
            return self._logs(replace(self.column, values=np.nan_to_num(own, nan=-1).astype(np.int32)))
        return self._logs(
            Attribute.words("", (text if isinstance(text, str) else None for text in own.tolist()))
        )

    def evidence(self, *values: NDArray[Any]) -> Floats:
        return self.weight * self.log_likelihood(*values)

    def evidence_of_rows(self, attributes: Sequence[Attribute]) -> Floats:
        return self.weight * self._logs(*attributes)

    def learn(self, attributes: Sequence[Attribute], rows: Folds) -> Self:
        (column,) = attributes
        used = np.flatnonzero((rows.classes >= 0) & (column.values >= 0))
        weights = np.ones(len(used)) if rows.weights is None else rows.weights[used]
        classes = by_class(rows.classes[used], weights, rows.class_count)
        counts, holders, totals = self.counts, self.holders.copy(), self.totals.copy()
        for part, lines, sizes, _ in self.lines(column.take(used)):
            own = classes[part].T.tocsr()
            counts = counts + (own @ lines).T.tocsr()
            holders += np.bincount(lines.indices, minlength=len(holders))
            totals += own @ sizes
        seen = self.class_weights + classes.sum(axis=0)
        return replace(self, counts=counts, holders=holders, totals=totals, class_weights=seen)

    def forget(self) -> Self:
        counts, zeros = sparse.csr_array(self.counts.shape), self.totals * 0
        return replace(self, counts=counts, holders=self.holders * 0, totals=zeros, class_weights=zeros)

    def lines(self, column: Attribute) -> Iterator[tuple[slice, sparse.csr_array, Floats, Ints]]:
        """Piece by piece: the rows, their counts of our words, of all words, and of tokens."""
        bag, presence = column.corpus().bag(self.reading.pairs), self.reading.presence
        if bag is self._bag:
            places = np.full(len(bag.keys), -1, np.int32)
            places[self.words] = np.arange(len(self.words))
        else:
            places = self._places(bag.corpus, bag.keys).astype(np.int32)
        lengths = np.append(bag.corpus.lengths, 0).take(column.values)
        for part, lines in bag.lines(column.values):
            columns = places.take(lines.indices)
            kept = np.flatnonzero(columns >= 0)
            counts = np.ones(len(kept)) if presence else lines.data.take(kept).astype(float)
            cells = counts, columns.take(kept), kept.searchsorted(lines.indptr).astype(np.int32)
            sizes = np.diff(lines.indptr) if presence else lines.sum(axis=1)
            ours = sparse.csr_array(cells, (len(sizes), len(self.words)))
            yield part, ours, sizes.astype(float), lengths[part]

    @property
    def _bag(self) -> Bag:
        return self.column.corpus().bag(self.reading.pairs)

    @cached_property
    def _known(self) -> Ints:
        return np.flatnonzero(self.holders)

    @property
    def _size(self) -> int:
        return max(self.size or len(self._known), 1)

    @cached_property
    def _keys(self) -> Ints:
        return self._bag.keys.take(self.words)

    @cached_property
    def are_pairs(self) -> Bools:
        return self._bag.are_pairs(self.words)

    @cached_property
    def _powers(self) -> Floats:
        return np.where(self.are_pairs, self.pair_weight, 1.0) * (self.holders > 0)

    @cached_property
    def _parts(self) -> tuple[sparse.csr_array, Floats]:
        """A word's log likelihood is its entry in the first, which is sparse, plus the class's second."""
        return raised_by(self.counts, self.smoothing), -np.log(self.totals / self.smoothing + self._size)

    def _places(self, corpus: Corpus, keys: Ints) -> Ints:
        """For words of any corpus, their places among ours, or -1."""
        keys = self._bag.corpus.translated(corpus, keys)
        places = self._keys.searchsorted(keys)
        return np.where(self._keys.searchsorted(keys, "right") > places, places, -1)

    def _logs(self, column: Attribute) -> Floats:
        raised, floor = self._parts
        logs = np.empty((len(floor), len(column.values)))
        for part, lines, _, lengths in self.lines(column):
            lines.data *= self._powers.take(lines.indices)
            logs[:, part] = (lines @ raised).toarray().T + np.outer(floor, lines.sum(axis=1))
            logs[:, part] /= self._divisors(lengths)
        return logs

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
            self.totals,
            lambda places: self.counts[self._known[places]].toarray().T,
            self._evidence_at,
            self._find,
            partial(rows_holding, self.column),
            self._tokens,
            self._word_working,
        )

    def _evidence_at(self, places: Ints) -> Floats:
        (raised, floor), words = self._parts, self._known[places]
        return np.asarray(self.weight * self._powers[words] * (raised[words].toarray() + floor).T)

    def _read(self, *texts: str) -> tuple[Corpus, Ints, Ints, Ints]:
        """Their corpus, the keys and spots of its words, and their places among the known words or -1."""
        corpus = Corpus(texts)
        keys, spots = corpus.words(self.reading.pairs, slice(0, len(texts)))
        places = self._places(corpus, keys)
        known = np.append(self.holders, 0)[places] > 0
        return corpus, keys, spots, np.where(known, self._known.searchsorted(places), -1)

    def _find(self, word: str) -> int | None:
        corpus, _, spots, places = self._read(word)
        whole = places[(spots == len(corpus.sequence) - 1) & (spots < 2) & (places >= 0)]
        return int(whole[0]) if len(whole) else None

    def _tokens(self, texts: Sequence[str]) -> Iterator[Tokens]:
        corpus, keys, spots, places = self._read(*texts)
        ends, spelled = token_spans(texts), corpus.spelled(keys)
        spans = np.column_stack([ends[spots // 2, 0], ends[(spots + 1) // 2, 1]])
        whole = np.zeros((len(self.seen), len(keys)))
        whole[:, places >= 0] = self._evidence_at(places[places >= 0])
        parts = (slice(*bounds) for bounds in pairwise(spots.searchsorted(2 * corpus.starts).tolist()))
        for part, divisor in zip(parts, self._divisors(corpus.lengths).tolist(), strict=True):
            evidence = whole[:, part] / divisor
            if self.reading.presence:
                _, same, repeats = np.unique(keys[part], return_inverse=True, return_counts=True)
                evidence /= repeats[same]
            yield Tokens(spelled[part], spans[part], places[part], evidence, divisor)

    def _word_working(self, of_class: int, place: int) -> Working:
        count, smoothing = self.counts[int(self._known[place]), of_class], self.smoothing[of_class]
        return Working(
            above=f"{amount(count)}+{number(smoothing)}",
            below=f"{amount(self.totals[of_class])}+{amount(smoothing * self._size)}",
            power=number(power) if (power := self._powers[self._known[place]]) != 1 else "",
        )

    def parameters(self) -> tuple[Parameter, ...]:
        different = np.bincount(self.counts.indices, minlength=len(self.seen)).astype(float)
        return (
            Parameter("Words", "words", self.totals, quantity=Quantity.COUNT),
            Parameter("Different words", "words", different, quantity=Quantity.COUNT),
        )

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

    def choice(self) -> str:
        return self.chosen

    def weight_reason(self, name: Callable[[int], str]) -> str:
        return "the weight multiplies the evidence of all its words" if self.chosen and self.weight else ""


def raised_by(counts: sparse.csr_array, smoothing: Floats | float) -> sparse.csr_array:
    """The logarithm of how many times the counts raise a likelihood above that of a count of 0."""
    each = smoothing.take(counts.indices) if isinstance(smoothing, np.ndarray) else smoothing
    return sparse.csr_array((np.log1p(counts.data / each), counts.indices, counts.indptr), counts.shape)


def by_class(classes: Ints, weights: Floats, class_count: int) -> sparse.csr_array:
    """[row, class]: each row's weight, under its class."""
    return sparse.csr_array((weights, classes, np.arange(len(classes) + 1)), (len(classes), class_count))
