"""One word of a text: how it pushes and which rows hold it, with sentences on that."""

import math
import re
from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Floats, Ints, ratio
from nbgui.core.bayes.description import Words
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.words import lengths_in_words
from nbgui.core.formatting import counted, number, quoted
from nbgui.core.insight.words import pushes

# A smaller push is not worth a sentence.
_SLIGHT = math.log(1.05)
# The characters of a text that are shown before a word in it.
_LEAD = 16


@dataclass(frozen=True, eq=False)
class WordLookup:
    training: TrainingData
    index: int
    word: str
    rows: Ints  # of the table, that hold it
    holding: Floats  # [class]: their weight
    shares: Floats  # [class]: of the rows that have a text
    # [class], or None if it is not a word of the model.
    counts: Floats | None
    pushes: Floats | None
    # What a text of the usual length divides the pushes by.
    divisor: float

    @property
    def classes(self) -> Ints:
        """Those that have texts, first the one that it points to most."""
        order = np.argsort(-(self.shares if self.pushes is None else self.pushes), kind="stable")
        return order[np.isfinite(self.shares[order])]

    @property
    def sentence(self) -> str:
        word = quoted(self.word, 24)
        if not len(self.rows):
            return f"No row holds {word}."
        held = f"{word} is in {counted(len(self.rows), 'row')}"
        if self.pushes is None:
            return f"{held}, but the model does not count it as one word."
        if (push := self.pushes.max()) < _SLIGHT:
            return f"{held}, and hardly moves the odds of any class."
        whose = quoted(self.training.class_labels[self.pushes.argmax()], 24)
        told = f"{held}, and multiplies the odds of {whose} by {factor_text(push)}"
        if self.divisor == 1:
            return f"{told}."
        return f"{told}; in a text of the usual length, by {factor_text(push / self.divisor)}."


def look_up(model: Model, index: int, word: str) -> WordLookup:
    training, term = model.training, model.term(index)
    words = term.shape()
    assert isinstance(words, Words)
    rows, place = words.rows_holding(word), words.find(word)
    learned, weights = rows[training.classes[rows] >= 0], training.table.weights
    holding = np.bincount(
        training.classes[learned], None if weights is None else weights[learned], len(words.totals)
    ).astype(float)
    counts = push = None
    if place is not None:
        counts, push = words.counts_at(np.array([place]))[:, 0], pushes(words, np.array([place]))[:, 0]
    divisor = 1.0
    if words.reading.length_power and len(rows):
        usual = np.nanmedian(lengths_in_words(training.table.attributes[index]))
        divisor = float(max(usual, 1) ** words.reading.length_power)
    return WordLookup(training, index, word, rows, holding, ratio(holding, term.seen), counts, push, divisor)


def factor_text(push: float) -> str:
    """What a push of this size, either way, multiplies or divides the odds by."""
    factor = math.exp(min(abs(push), 700))
    return number(factor, 2 if factor >= 2 else 3) if factor < 1e6 else f"{factor:.0e}".replace("+0", "")


def push_text(push: float) -> str:
    factor = factor_text(push)
    return f"{'÷' if push < 0 and factor != '1' else '×'}{factor}"


def from_word(text: str, word: str) -> str:
    """The text from shortly before the word, so that one line of a long text shows it."""
    sought = re.escape(word)
    found = re.search(rf"(?i)(?<!\w){sought}(?!\w)", text) or re.search(f"(?i){sought}", text)
    if found is None or found.start() <= _LEAD:
        return text
    start = found.start() - _LEAD
    gap = text.find(" ", start, found.start())
    return "…" + text[gap + 1 if gap >= 0 else found.start() - _LEAD // 2 :]
