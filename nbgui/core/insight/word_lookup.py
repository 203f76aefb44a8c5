"""One word of a text: how it pushes and which rows hold it, with sentences on that."""

import math
import re
from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Floats, Ints, ratio
from nbgui.core.bayes.description import Words
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.formatting import counted, number, quoted
from nbgui.core.insight.words import pushes, usual_divisor

IN_A_USUAL_TEXT = " in a text of the usual length"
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
    by_length: bool  # Whether a text's length tempers the pushes. They are then those of the usual length.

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
        return f"{told}{IN_A_USUAL_TEXT * self.by_length}."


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
    divisor = usual_divisor(words, training.table.attributes[index])
    if place is not None:
        places = np.array([place])
        counts, push = words.counts_at(places)[:, 0], pushes(words, places)[:, 0] / divisor
    return WordLookup(
        training, index, word, rows, holding, ratio(holding, term.seen), counts, push, divisor != 1
    )


def factor_text(push: float) -> str:
    """What a push of this size, either way, multiplies or divides the odds by."""
    factor = math.exp(min(abs(push), 700))
    if factor >= 1e6:
        return f"{factor:.0e}".replace("+0", "").replace("+", "")
    return number(factor, 2 if factor >= 2 else 3)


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
