"""What a term says about itself. Views and reports draw these, and never ask what kind of term it is."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.cuts import bin_labels
from nbgui.core.bayes.lattice import Lattice
from nbgui.core.clock import Clock, clock_text
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.labels import value_text
from nbgui.core.data.words import Reading
from nbgui.core.formatting import amount, number, percent


class Quantity(Enum):
    """What a figure is, and so how it reads."""

    NUMBER = auto()
    SHARE = auto()
    COUNT = auto()
    VALUE = auto()  # of the attribute, in its unit or on its clock
    SPREAD = auto()  # a distance between such values


RARE = "(rare labels)"


@dataclass(frozen=True, eq=False)
class Parameter:
    """One figure for each class."""

    name: str
    glossary: str  # the key of its meaning
    values: Floats  # [class]; NaN where the class has none
    counts: Floats | None = None  # For a smoothed share, the weight that it was made from.
    quantity: Quantity = Quantity.NUMBER

    def text(self, value: float, attribute: Attribute) -> str:
        if self.quantity is Quantity.VALUE:
            return value_text(attribute, value, 4)
        if self.quantity is Quantity.SPREAD:
            return clock_text(value, Clock.DURATION) if attribute.clock else value_text(attribute, value, 4)
        if self.quantity is Quantity.SHARE:
            return percent(value)
        return amount(value) if self.quantity is Quantity.COUNT else number(value)


@dataclass(frozen=True, eq=False)
class Grouping:
    """Common labels in their own order, and then one group of all the rare ones.

    The attribute's last label stands for those that only other files have, so the group is never empty.
    """

    places: Ints  # [label]

    @cached_property
    def codes(self) -> Ints:
        """[place]: a label that it holds."""
        return np.unique(self.places, return_index=True)[1]


def coded_labels(attribute: Attribute, cuts: Floats | None, grouping: Grouping | None) -> tuple[str, ...]:
    if cuts is not None:
        return bin_labels(cuts, attribute.clock)
    return (*(attribute.labels[code] for code in grouping.codes[:-1]), RARE) if grouping else attribute.labels


@dataclass(frozen=True, eq=False)
class Counts:
    """A likelihood for each label, or for each bin of a number. Arrays are [class, label]."""

    counted: Floats
    smoothed: Floats
    probabilities: Floats
    cuts: Floats | None = None
    grouping: Grouping | None = None

    def names(self, attribute: Attribute) -> tuple[str, ...]:
        """Of its own labels or bins."""
        return coded_labels(attribute, self.cuts, self.grouping)

    @property
    def codes(self) -> Ints:
        """For each of its own labels, one of the attribute's that counts as that."""
        return self.grouping.codes if self.grouping else np.arange(self.counted.shape[1])


@dataclass(frozen=True, eq=False)
class Curves:
    """Where a numeric term's likelihood is worth a look. Places are in steps of the lattice."""

    lattice: Lattice
    rounded: bool  # Whether the likelihood is constant over each step.
    # Centres and their width: around these the curves bend.
    bumps: Sequence[tuple[Floats, float]]
    # Whether there is one bump for each class that has values, and its curve is taken to be that bell.
    assumes_bells: bool = False
    # Where the curves are sums of few pieces: from places to each class's logs [piece, place].
    pieces: Callable[[Floats], list[Floats]] | None = None
    # Values that hold a share of their own, beside the curves: ascending, and the shares [class, pile].
    piles: tuple[Floats, Floats] | None = None
    # Whether it goes by the values' order alone, so that an uneven axis misleads nobody.
    by_rank: bool = False

    def precision(self, class_count: int) -> tuple[Parameter, ...]:
        """As a parameter, if values are rounded to it."""
        steps = self.lattice.precision.repeat(class_count)
        return (
            (Parameter("Precision", "precision-step", steps, quantity=Quantity.SPREAD),)
            if self.rounded
            else ()
        )


@dataclass(frozen=True, eq=False)
class Grid:
    """The evidence of two attributes together. Between the points of the grid it runs straight."""

    evidence: Floats  # [class, first place, second place]
    # From a side, 0 or 1, and its values to their places, which may be fractions.
    places: Callable[[int, Floats], Floats]


@dataclass(frozen=True, eq=False)
class Tokens:
    """The words of one text in order, known to the model or not. A pair comes after its first token."""

    texts: list[str]  # folded
    spans: Ints  # [token, 2]: start and end, as Python indexes the string. A pair's covers both halves.
    places: Ints  # in Words, or -1
    # [class, token], which adds up to the term's evidence. The repeats of a word that counts once share it.
    evidence: Floats
    divisor: float  # What the text's length divides each word's evidence by. That is done already.


@dataclass(frozen=True, eq=False)
class Words:
    """The words in a model of free text, in alphabetical order. A word may be a pair, as Reading says.

    A text's evidence is the sum of its words' evidence, divided by its length ^ reading.length_power.
    Only the differences between classes mean anything.
    """

    reading: Reading
    texts: list[str]
    rows: Ints  # [word]: how many of the learned rows hold it
    totals: Floats  # [class]: the count of all its words, even those that the model has not kept
    # From places to [class, place]. Counts are weighted by row, and evidence has the term's weight.
    counts_at: Callable[[Ints], Floats]
    evidence_at: Callable[[Ints], Floats]
    # The place of a word as someone typed it. None if the model lacks it.
    find: Callable[[str], int | None]
    # The rows of the training table that hold a word or phrase, whether the model has it or not.
    rows_holding: Callable[[str], Ints]
    # Of each of some texts. A hundred at once take little longer than one.
    tokens_of_each: Callable[[Sequence[str]], Iterator[Tokens]]
    # From a class and a place to how that word's likelihood comes about, before the term's weight.
    working: Callable[[int, int], "Working"]

    @cached_property
    def counts(self) -> Floats:
        """[class, word]. With hundreds of classes, ask for a few words at a time instead."""
        return self.counts_at(np.arange(len(self.texts)))

    @cached_property
    def evidence(self) -> Floats:
        """[class, word]"""
        return self.evidence_at(np.arange(len(self.texts)))

    def tokens(self, text: str) -> Tokens:
        return next(self.tokens_of_each([text]))

    def commonest(self, most: int) -> Ints:
        return np.argsort(-self.rows, kind="stable")[:most]


@dataclass(frozen=True)
class Working:
    """(above / below) ^ power = result, where all but the result may be empty. A note goes with it."""

    result: str = ""
    above: str = ""
    below: str = ""
    note: str = ""
    power: str = ""

    def __str__(self) -> str:
        sum_ = "/".join(map(_bracketed, (self.above, self.below))) if self.below else self.above
        if self.power and sum_:
            sum_ = f"({sum_})^{self.power}" if self.below else f"{sum_}^{self.power}"
        return " = ".join(filter(None, [sum_, self.result])) + (f" ({self.note})" if self.note else "")


def beside(value: float, spread: float) -> str:
    """With the digits that it takes to measure from this value in units of the spread."""
    spare = min(abs(float(value)) / float(spread), 1e12) if spread > 0 else 0
    return number(value, 3 + math.ceil(math.log10(spare))) if spare > 10 else number(value)


def rounding_words(value: float, rounded: float, spread: float) -> str:
    text = beside(rounded, spread)
    return "" if text == beside(value, spread) else f"rounded to {text}"


def _bracketed(text: str) -> str:
    return f"({text})" if "+" in text or "×" in text else text
