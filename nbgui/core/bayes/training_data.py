"""What there is to learn: a table, its class, and how its attributes are treated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints, sampled
from nbgui.core.bayes.options import Treatment
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, listed, quoted
from nbgui.core.limits import MAX_CELLS, MAX_CLASSES
from nbgui.core.notice import Notice

NO_PREDICTORS = "There is no attribute to learn from, so the model knows only the class sizes."
_UNTREATED = Treatment()


class NeedsCategories(UserError):
    """The class holds numbers, dates or text. A step can turn it into categories."""


@dataclass(frozen=True, eq=False)
class TrainingData:
    table: Dataset
    target: int
    treatments: Mapping[int, Treatment] = field(default_factory=dict)
    # How many of the most useful attributes a model keeps. Any choice of its rows ranks them afresh.
    keep: int | None = None
    # The attributes that one fold has kept.
    kept: tuple[int, ...] | None = None

    @property
    def class_attribute(self) -> Attribute:
        return self.table.attributes[self.target]

    @property
    def class_labels(self) -> tuple[str, ...]:
        return self.class_attribute.labels

    @property
    def classes(self) -> Ints:
        """Each row's class, or -1."""
        return self.class_attribute.values

    @cached_property
    def class_weights(self) -> Floats:
        bins = len(self.class_labels) + 1
        return np.bincount(self.classes + 1, self.table.weights, bins)[1:].astype(float)

    @property
    def learned_rows(self) -> Bools:
        """The rows that a model learns from: those with a class and a weight."""
        weights = self.table.weights
        return (self.classes >= 0) & (True if weights is None else weights > 0)

    @cached_property
    def candidates(self) -> tuple[int, ...]:
        """Every attribute that a model could learn from."""
        return tuple(i for i, a in enumerate(self.table.attributes) if a.usable and i != self.target)

    @cached_property
    def predictors(self) -> tuple[int, ...]:
        """Those that the model of these rows uses. They may be chosen by the classes, so no fold may ask."""
        if self.chooses:
            from nbgui.core.bayes.selection import most_useful

            return most_useful(self)
        return self.candidates if self.kept is None else self.kept

    @property
    def chooses(self) -> bool:
        """Whether a model keeps only the most useful of the candidates."""
        return self.keep is not None and self.keep < len(self.candidates)

    @cached_property
    def pairable(self) -> tuple[int, ...]:
        """The predictors that hold numbers or labels. Free text has no axis."""
        return tuple(index for index in self.predictors if not self.table.attributes[index].as_words)

    @cached_property
    def worded(self) -> tuple[int, ...]:
        """The predictors that are free text."""
        return tuple(index for index in self.predictors if self.table.attributes[index].as_words)

    @cached_property
    def single_columns(self) -> tuple[tuple[int, ...], ...]:
        return tuple(zip(self.predictors))

    @cached_property
    def has_numbers(self) -> bool:
        return any(map(self.is_numeric, self.candidates))

    def has_class_of(self, other: "TrainingData") -> bool:
        """Renaming the class changes its name, and taking a new column out may change its index."""
        return self.target == other.target or self.class_attribute.name == other.class_attribute.name

    def treatment(self, index: int) -> Treatment:
        return self.treatments.get(index, _UNTREATED)

    def is_numeric(self, index: int) -> bool:
        """Whether the attribute reaches the model as numbers, so that the choice of estimator matters."""
        return self.table.attributes[index].kind is Kind.NUMERIC and self.treatment(index).cut is None

    def narrowed(self, indices: Sequence[int]) -> "TrainingData":
        """These attributes alone, in this order, and then the class."""
        attributes = (*(self.table.attributes[index] for index in indices), self.class_attribute)
        treatments = {at: self.treatments[i] for at, i in enumerate(indices) if i in self.treatments}
        return TrainingData(replace(self.table, attributes=attributes), len(indices), treatments)

    def only(self, indices: Sequence[int]) -> Self:
        """With these predictors, in the places that they have."""
        return replace(self, keep=None, kept=tuple(indices))

    def take(self, rows: Ints) -> Self:
        return replace(self, table=self.table.take(rows))

    def sample(self, most: int) -> Self:
        """With at most so many rows, the same ones every time, for a quick judgement."""
        rows = self.table.row_count
        return self if rows <= most else self.take(np.sort(sampled(np.arange(rows), most)))

    def check(self) -> None:
        """Raise a UserError that says why no useful model can be learned, if none can."""
        name, count, rows = quoted(self.class_attribute.name), len(self.class_labels), self.table.row_count
        if rows == 0:
            raise UserError("There are no rows to learn from.")
        if self.class_attribute.kind is not Kind.NOMINAL:
            holds = {Kind.NUMERIC: "numbers", Kind.DATE: "dates", Kind.TEXT: "free text"}
            raise NeedsCategories(
                f"The class {name} holds {holds[self.class_attribute.kind]}, and Naive Bayes predicts "
                "categories. Choose another class, or turn this one into categories."
            )
        if count > MAX_CLASSES:
            raise UserError(
                f"{name} has {count:,} classes, and the limit is {MAX_CLASSES:,}. Choose another class."
            )
        check_prediction_size(rows, count)
        present = np.flatnonzero(self.class_weights)
        if len(present) == 0:
            cause = "No row has a value" if (self.classes < 0).all() else "All rows weigh 0 that have a value"
            raise UserError(f"{cause} for the class {name}, so there is nothing to learn from.")
        if len(present) == 1:
            raise UserError(
                f"Every row is of the class {quoted(self.class_labels[present[0]])}, so there is nothing to "
                "tell apart. Choose another class, or add rows of a second one."
            )

    def notices(self) -> tuple[Notice, ...]:
        """What a model of this training data passes over."""
        others = [a for i, a in enumerate(self.table.attributes) if i != self.target and not a.left_out]
        notices = []
        if aside := [quoted(a.name) for a in others if not a.usable]:
            notices.append(f"Text and dates are set aside: {listed(aside)}.")
        numeric = [a for a in others if a.kind is Kind.NUMERIC]
        if infinite := [quoted(a.name) for a in numeric if np.count_nonzero(np.isinf(a.values))]:
            notices.append(f"Infinite values count as missing in {listed(infinite)}.")
        if classless := int(self.class_attribute.missing.sum()):
            notices.append(f"Rows without a class take no part: {counted(classless, 'row')}.")
        if not self.predictors:
            notices.append(NO_PREDICTORS)
        return tuple(map(Notice, notices))


def check_prediction_size(rows: int, classes: int) -> None:
    if rows * classes > MAX_CELLS:
        raise UserError(
            f"{rows:,} predictions for {classes:,} classes are past the limit of {MAX_CELLS:,} "
            "probabilities. Use fewer rows, classes or repeats."
        )
