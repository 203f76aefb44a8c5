"""A free text as a model reads it: the evidence of each word, and where in the text it stands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints
from nbgui.core.bayes.description import Tokens, Words

_TEXTS_AT_ONCE = 100


@dataclass(frozen=True)
class Word:
    """One that the model knows, in the text of the attribute `index`. It may be a pair."""

    index: int
    text: str
    times: int


@dataclass(frozen=True)
class OtherWords:
    """Those of a text's known words that are not told one by one."""

    index: int
    count: int
    paired: bool  # Whether pairs of neighbours count as words.


@dataclass(frozen=True, eq=False)
class Message:
    index: int
    text: str
    vocabulary: Words
    tokens: Tokens
    # For each different word that the model knows, in the order of the text:
    firsts: Ints  # its first token
    times: Ints
    evidence: Floats  # [class, word], which adds up to the term's
    # The stretches of the text that words are made of. They ascend, and never overlap.
    pieces: Ints  # [piece, 2]: start and end
    halves: Ints  # [token, 2]: its first and last piece, which differ for a pair

    def word(self, at: int) -> Word:
        return Word(self.index, self.spelled(int(self.firsts[at])), int(self.times[at]))

    def spelled(self, token: int) -> str:
        """As the model has it, but a pair has a gap only where the text has one: "now!", not "now !"."""
        first, last = self.pieces[self.halves[token]]
        return self.tokens.texts[token].replace(" ", "" if first[1] == last[0] else " ")

    @property
    def skipped(self) -> int:
        """How many of its tokens the model does not know."""
        return int(np.count_nonzero(self.tokens.places < 0))

    def pushes(self, favoured: int, rival: int) -> Floats:
        """[word]"""
        return np.asarray(self.evidence[favoured] - self.evidence[rival])

    def token_pushes(self, favoured: int, rival: int) -> Floats:
        return np.asarray(self.tokens.evidence[favoured] - self.tokens.evidence[rival])

    def piece_pushes(self, favoured: int, rival: int) -> Floats:
        """[piece]: its own push, and half that of each pair that it is in."""
        shares = np.repeat(self.token_pushes(favoured, rival) / 2, 2)
        return np.bincount(self.halves.ravel(), shares, len(self.pieces)).astype(float)

    def known_in(self, piece: int) -> list[int]:
        """The known tokens that a piece is or is part of, itself first."""
        own = np.flatnonzero((self.halves == piece).any(axis=1) & (self.tokens.places >= 0))
        return sorted(own.tolist(), key=self.is_pair)

    def is_pair(self, token: int) -> bool:
        return bool(self.halves[token, 0] != self.halves[token, 1])


def read_message(index: int, text: str, vocabulary: Words, heeded: Bools | None = None) -> Message:
    """Words outside the mask `heeded` are read as if the model did not know them."""
    tokens = vocabulary.tokens(text)
    if heeded is not None:
        kept = np.append(heeded, False)[tokens.places]
        tokens = replace(tokens, places=np.where(kept, tokens.places, -1), evidence=tokens.evidence * kept)
    return _message(index, text, vocabulary, tokens)


def read_messages(index: int, texts: Sequence[str], vocabulary: Words) -> Iterator[Message]:
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        some = texts[start : start + _TEXTS_AT_ONCE]
        for text, tokens in zip(some, vocabulary.tokens_of_each(some), strict=True):
            yield _message(index, text, vocabulary, tokens)


def _message(index: int, text: str, vocabulary: Words, tokens: Tokens) -> Message:
    known = np.flatnonzero(tokens.places >= 0)
    _, firsts, same, times = np.unique(
        tokens.places[known], return_index=True, return_inverse=True, return_counts=True
    )
    evidence = np.zeros((len(firsts), len(tokens.evidence)))
    np.add.at(evidence, same, tokens.evidence.T[known])
    order = np.argsort(firsts)
    # Both halves of a pair are tokens too, so each start goes with one end.
    (starts, first), (ends, last) = (np.unique(side, return_inverse=True) for side in tokens.spans.T)
    pieces, halves = np.column_stack([starts, ends]), np.column_stack([first, last])
    return Message(
        index, text, vocabulary, tokens, known[firsts[order]], times[order], evidence[order].T, pieces, halves
    )
