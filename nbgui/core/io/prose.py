"""Telling free text from identifiers, names, addresses and codes, by how it is written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

from nbgui.core.data.words import UNSPACED

FEWEST_MESSAGES = 10
_MOST_TEXTS, _MOST_CHARACTERS = 300, 1_000
_NAMING = re.compile(
    r"(?i)(^|[\W_])((sur|first|last|full|user|file)?names?|addr(ess)?|street|author|path|url)([\W_]*\d*)$"
    r"|地址|住所|姓名|氏名"
)
_WORD = r"^\p{P}*\p{L}[\p{L}\p{M}'’-]*(?:[.,]+[\p{L}\p{M}]+)?\p{P}*$"


@dataclass(frozen=True)
class Style:
    """Of a sample of a column's distinct texts."""

    words: float  # in a text, on average. Two unspaced characters count as one.
    # Shares of the words.
    small: float
    capitalized: float
    # Shares of the texts.
    with_digits: float
    led_by_digits: float
    punctuated: float

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        sample = [text[:_MOST_CHARACTERS] for text in texts[:: len(texts) // _MOST_TEXTS + 1]]
        own = pl.Series(sample or [""], dtype=pl.String).str.strip_chars()
        pieces = own.str.replace_all(UNSPACED, " ").str.extract_all(r"\S+").explode()
        words = pieces.filter(pieces.str.contains(_WORD))
        count = len(words) + float(own.str.count_matches(UNSPACED).sum()) / 2
        return cls(
            count / len(own),
            *(_matches(words, rf"^\p{{P}}*\p{{{case}}}") / (count or 1) for case in ("Ll", "Lu")),
            *(_matches(own, sign) / len(own) for sign in (r"\d", r"^\d", r"[.!?。！？]$")),
        )

    def is_prose(self, name: str) -> bool:
        """Names are short and capitalized. Addresses are short too, and nearly all have a number."""
        if self.words >= 12:
            return True
        if (
            _NAMING.search(name)
            or self.led_by_digits >= 0.8
            or (self.with_digits >= 0.8 and self.small < 0.6)
        ):
            return False
        return self.words >= (2.5 if self.small >= 0.4 else 4 if self.capitalized < 0.4 else 6)

    def are_sentences(self, name: str, distinct: int) -> bool:
        """Whether they are messages even though they repeat. The answers to a survey are few, or short."""
        clear = self.punctuated >= 0.5 or self.words >= 7 or distinct >= 30
        return clear and distinct >= FEWEST_MESSAGES and self.words >= 4 and self.is_prose(name)


def is_prose(name: str, texts: Sequence[str]) -> bool:
    return Style.of(texts).is_prose(name)


def _matches(texts: pl.Series, pattern: str) -> int:
    return int(texts.str.contains(pattern).sum())
