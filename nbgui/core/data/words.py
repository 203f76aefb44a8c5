"""How free text is cut into tokens, and what a column's words are like."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.data.dataset import Attribute
from nbgui.core.work import Progress, silent

# These patterns mean the same to polars and, with the flag u, to JavaScript.
_SCRIPTS = "ーｰ" + "".join(
    rf"\p{{sc={script}}}" for script in ("Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar")
)
_LETTERS = rf"[^\p{{P}}\p{{S}}\p{{Z}}\p{{C}}{_SCRIPTS}]+"
# A character of a script that is written without spaces.
UNSPACED = f"[{_SCRIPTS}]"
# Punctuation or a symbol.
MARK = r"[\p{P}\p{S}]"
TOKEN = rf"{UNSPACED}\p{{M}}*|{_LETTERS}(?:['’]{_LETTERS})*|{MARK}"


@dataclass(frozen=True)
class Reading:
    """Which words a model finds in a text.

    The tokens are the matches of TOKEN. Each is folded, in JavaScript by
    `normalize("NFKC").toLowerCase().toUpperCase().toLowerCase().replaceAll("’", "'").replaceAll(" ", "")`.
    A word is a folded token, or two neighbours. Two that both start with UNSPACED are joined as they are,
    and any other two with a space.
    """

    # Whether marks are words and all neighbours are paired. Otherwise only unspaced characters are.
    pairs: bool = False
    # Whether a word counts once in a text, however often it is there.
    presence: bool = False
    # A text's evidence is divided by its number of tokens, known or not, raised to this power.
    length_power: float = 0.0


@dataclass(frozen=True, eq=False)
class CommonWords:
    texts: list[str]
    rows: Ints  # how many hold each


def lengths_in_words(attribute: Attribute, progress: Progress = silent) -> Floats:
    """[row], with NaN for missing. Marks do not count, and each unspaced character does."""
    return np.append(attribute.corpus(progress).word_counts, np.nan).take(attribute.values)


def commonest_words(attribute: Attribute, most: int, progress: Progress = silent) -> CommonWords:
    """By the rows that hold them. For those of one class, `take` its rows first."""
    bag = attribute.corpus(progress).bag(False, progress)
    rows = bag.holders(attribute.values)
    best = np.argsort(-rows, kind="stable")[: min(most, np.count_nonzero(rows))]
    return CommonWords(bag.spelled(best), rows[best])


def rows_holding(attribute: Attribute, word: str) -> Ints:
    """The rows whose text has these tokens one after another, in any case."""
    return np.flatnonzero(np.isin(attribute.values, attribute.corpus().holding(word)))
