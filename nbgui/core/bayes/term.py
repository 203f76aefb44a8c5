"""A term: what one attribute, or several together, add to each class's score."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from nbgui.core.arrays import BATCH_SIZE, Floats
from nbgui.core.bayes.counting import Folds
from nbgui.core.bayes.description import Counts, Curves, Grid, Parameter, Words, Working
from nbgui.core.bayes.tally import Tally
from nbgui.core.data.dataset import Attribute

# The indices of a term's attributes.
Columns = tuple[int, ...]
# A number or a label's code as a float, or the string of a column that is read as words.
Value = Any
# Below this weight, a term is said to count for less.
TURNED_DOWN = 0.85


class Term(ABC):
    """Methods take one array, value or attribute for each column. Labels are their codes; NaN is unknown.

    A term of free text also takes strings, alone or in an array.
    """

    weight: float

    @abstractmethod
    def log_likelihood(self, *values: Floats) -> Floats:
        """[class, value]"""

    @abstractmethod
    def evidence(self, *values: Floats) -> Floats:
        """[class, value]: the log likelihood as it enters a prediction, with the term's weight."""

    def evidence_of_rows(self, attributes: Sequence[Attribute]) -> Floats:
        """[class, row], worked out once for each distinct value."""
        (ranking,) = (attribute.ranking for attribute in attributes)
        values = np.append(ranking.values, np.nan)
        pieces = np.array_split(values, len(values) * len(self.seen) // BATCH_SIZE + 1)
        return np.hstack([self.evidence(piece) for piece in pieces]).take(ranking.codes, axis=1)

    @abstractmethod
    def learn(self, attributes: Sequence[Attribute], rows: Folds) -> Self:
        """With further rows taken in. Its scale, cuts, fill values and weight stay as they are."""

    @abstractmethod
    def forget(self) -> Self:
        """With no rows, and ready to `learn`."""

    # What it says about itself

    @property
    @abstractmethod
    def title(self) -> str:
        """Its estimator, in a word or two."""

    @property
    @abstractmethod
    def seen(self) -> Floats:
        """[class]: the weight of the rows that had a value."""

    @abstractmethod
    def shape(self) -> Counts | Curves | Grid | Words: ...

    def parameters(self) -> tuple[Parameter, ...]:
        """What it has learned, apart from its counts."""
        return ()

    @abstractmethod
    def working(self, of_class: int, *values: Value) -> Working | None:
        """How the likelihood comes about, without the result. None where the values are skipped."""

    def choice(self) -> str:
        """A sentence on why it has this estimator, unless the user chose it."""
        return ""

    def weight_reason(self, name: Callable[[int], str]) -> str:
        """Why it has its weight, if it knows. `name` gives an attribute's."""
        return ""

    def taken_as(self, attribute: Attribute, value: Value) -> str:
        """Words for the bin or stand-in that takes a value's place, if any does."""
        return ""

    def as_learned(self, tally: Tally) -> Tally:
        """Its column's rows with any stand-ins filled in."""
        return tally
