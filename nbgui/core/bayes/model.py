"""A trained model: a prior and a list of terms."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints
from nbgui.core.bayes.counting import Folds
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.prior import log_priors
from nbgui.core.bayes.scoring import add_up, posterior
from nbgui.core.bayes.term import Columns, Term
from nbgui.core.bayes.training_data import TrainingData, check_prediction_size
from nbgui.core.data.dataset import Dataset
from nbgui.core.work import Progress, silent, spread


@dataclass(frozen=True, eq=False)
class Model:
    """Takes any table whose attributes stand where the training data's do, with the same labels.

    A term may be fitted only when it is first asked for, so keep that off the window's thread.
    """

    training: TrainingData
    options: ModelOptions
    class_weights: Floats
    terms: Mapping[Columns, Term]
    offsets: Floats | float = 0.0  # [class], added to the log priors

    @property
    def log_priors(self) -> Floats:
        return log_priors(self.class_weights, self.options) + self.offsets

    @property
    def has_offsets(self) -> bool:
        """Learned ones, not those that only rule a class out."""
        return bool(np.any(np.nan_to_num(self.offsets, neginf=0.0)))

    @property
    def priors(self) -> Floats:
        return posterior(self.log_priors)

    def term(self, index: int) -> Term:
        """An attribute's own."""
        return self.terms[index,]

    def all_terms(self, progress: Progress = silent) -> dict[Columns, Term]:
        keys, rows = list(self.terms), self.training.table.row_count
        return dict(zip(keys, spread(self.terms.__getitem__, keys, rows, progress), strict=True))

    def scores(self, values: Mapping[int, Floats]) -> Floats:
        """[class, …] by these attributes alone, whose values broadcast against each other."""
        shape = np.broadcast_shapes(*(own.shape for own in values.values()))

        def weigh(columns: Columns, term: Term) -> Floats:
            own = np.broadcast_arrays(*(values[index] for index in columns))
            return term.evidence(*(each.ravel() for each in own)).reshape(
                len(self.class_weights), *own[0].shape
            )

        outset = self.log_priors.reshape(-1, *[1] * len(shape))
        terms = self.restricted_to(values).terms
        return add_up(outset, (weigh(*item) for item in terms.items()), (len(outset), *shape))

    def scores_of_rows(self, rows: Ints) -> Floats:
        """[class, row] for a few rows of its own table."""
        attributes = self.training.table.attributes
        used = {index for key, term in self.terms.items() if term.weight for index in key}
        values = {index: attributes[index].take(rows).numbers for index in used}
        return self.scores(values or {self.training.target: np.zeros(len(rows))})

    @property
    def pairs(self) -> list[Columns]:
        return [columns for columns in self.terms if len(columns) == 2]

    def predict(self, table: Dataset, progress: Progress = silent) -> Floats:
        """[class, row]: each class's probability."""
        shape = len(self.class_weights), table.row_count
        check_prediction_size(shape[1], shape[0])

        def weigh(columns: Columns) -> Floats:
            return self.terms[columns].evidence_of_rows([table.attributes[index] for index in columns])

        evidence = spread(weigh, list(self.terms), shape[0] * shape[1], progress)
        return posterior(add_up(self.log_priors[:, None], evidence, shape))

    def update(self, rows: Ints, progress: Progress = silent) -> Self:
        """With these training rows taken in. Scales, cuts, fill values and weights stay as they are."""
        attributes, keys = self.training.table.attributes, list(self.terms)
        counted = Folds.whole(self.training.narrowed(()).take(rows), self.options.weka_rounding)

        def learn(columns: Columns) -> Term:
            return self.terms[columns].learn([attributes[index].take(rows) for index in columns], counted)

        terms = dict(zip(keys, spread(learn, keys, len(rows), progress), strict=True))
        return replace(self, class_weights=self.class_weights + counted.class_weights[0], terms=terms)

    def forget(self, progress: Progress = silent) -> Self:
        """A model of no rows, ready for `update`."""
        terms = {columns: term.forget() for columns, term in self.all_terms(progress).items()}
        return replace(self, class_weights=np.zeros_like(self.class_weights), terms=terms)

    def restricted_to(self, indices: Iterable[int]) -> Self:
        """Without the terms that need any other attribute."""
        kept = set(indices)
        return replace(self, terms={key: self.terms[key] for key in self.terms if kept.issuperset(key)})

    def alone(self, index: int) -> Self:
        """By one attribute. Auto's weights and offsets make up for the other terms, so they go with them."""
        term: Any = self.term(index)
        # The weight of a text makes up for its own words, which repeat each other.
        if not self.options.is_auto or self.training.table.attributes[index].as_words:
            return replace(self, terms={(index,): term})
        offsets = np.where(np.isinf(self.offsets), self.offsets, 0.0)
        return replace(self, terms={(index,): replace(term, weight=1.0)}, offsets=offsets)

    def among(self, classes: Bools) -> Self:
        """The other classes are never its answer, and dent nobody's chances."""
        return replace(self, offsets=np.where(classes, self.offsets, -np.inf))
