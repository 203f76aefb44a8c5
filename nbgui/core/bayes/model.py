"""A trained Naive Bayes model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.counting import Counter, Lineup
from nbgui.core.bayes.options import ModelOptions, Treatment
from nbgui.core.bayes.part import Part
from nbgui.core.bayes.prior import log_priors, priors
from nbgui.core.bayes.tally import Tally
from nbgui.core.bayes.task import Task, check_prediction_size
from nbgui.core.data.dataset import Dataset
from nbgui.core.work import Progress, silent, spread

# Probabilities this close are a tie that rounding broke.
TIE = 1e-13
# Arrays of about this many numbers stay in the processor's cache and still outweigh numpy's cost per call.
BATCH_SIZE = 200_000


@dataclass(frozen=True, eq=False)
class Model:
    """Takes any table whose attributes stand where the task's do, with the same labels.

    Its parts hold one fit each, so their arrays are read at [0].
    """

    task: Task
    options: ModelOptions
    class_weights: Floats
    parts: Mapping[int, Part]  # by attribute index

    @property
    def priors(self) -> Floats:
        return priors(self.class_weights, self.options)

    def log_likelihood(self, index: int, values: Floats) -> Floats:
        """[class, value] for an attribute's numbers or label codes, with NaN for missing."""
        logs: Floats = self.parts[index].log_likelihood(values[None])[0]
        return logs

    def evidence(self, index: int, values: Floats) -> Floats:
        """[class, value]: log_likelihood as it enters a prediction, with the attribute's weight."""
        logs: Floats = self.parts[index].evidence(values[None])[0]
        return logs

    def predict(self, table: Dataset, progress: Progress = silent) -> Floats:
        """[class, row]: each class's probability."""
        class_count = len(self.class_weights)
        check_prediction_size(table.row_count, class_count)

        def weigh(index: int) -> Floats:
            ranking = table.attributes[index].ranking
            values = np.append(ranking.values, np.nan)
            pieces = np.array_split(values, len(values) * class_count // BATCH_SIZE + 1)
            return np.hstack([self.evidence(index, piece) for piece in pieces]).take(ranking.codes, axis=1)

        scores = np.repeat(log_priors(self.class_weights, self.options)[:, None], table.row_count, axis=1)
        for evidence in spread(weigh, list(self.parts), scores.size, progress):
            scores += evidence
        return posterior(scores)

    def update(self, rows: Dataset) -> Self:
        """With further rows taken in. Precisions, cuts and fill values stay as they are."""
        lineup = Lineup.whole(rows, self.task.target, self.options.weka_rounding)
        parts = {
            i: p.learn(Counter(rows.attributes[i].ranking, lineup).tally()) for i, p in self.parts.items()
        }
        return replace(self, class_weights=self.class_weights + lineup.class_weights()[0], parts=parts)

    def forget(self) -> Self:
        """A model of no rows that keeps the precisions, cuts and fill values, ready for `update`."""
        parts = {index: part.forget() for index, part in self.parts.items()}
        return replace(self, class_weights=np.zeros_like(self.class_weights), parts=parts)

    def restricted_to(self, indices: Iterable[int]) -> Self:
        return replace(self, parts={index: self.parts[index] for index in indices})


def train(
    task: Task, options: ModelOptions, progress: Progress = silent, only: Iterable[int] | None = None
) -> Model:
    """Learn from all rows: every predictor, or `only` some. Task.check says whether that makes sense."""
    lineup = Lineup.whole(task.table, task.target, options.weka_rounding)
    indices = task.predictors if only is None else tuple(only)

    def fit(index: int) -> Part:
        return fit_part(task, options, index, Counter(task.table.attributes[index].ranking, lineup).tally())

    parts = dict(zip(indices, spread(fit, indices, task.table.row_count, progress), strict=True))
    return Model(task, options, lineup.class_weights()[0], parts)


def fit_part(task: Task, options: ModelOptions, index: int, tally: Tally) -> Part:
    treatment = task.treatments.get(index, Treatment())
    return Part.fit(task.table.attributes[index], treatment, options.estimator_for(index), options, tally)


def posterior(scores: Floats) -> Floats:
    """Log scores [class, …] as probabilities."""
    chances: Floats = scores - scores.max(axis=0)
    np.exp(chances, out=chances)
    chances /= chances.sum(axis=0)
    return chances


def decide(probabilities: Floats) -> Ints:
    """The likeliest class for probabilities [class, …]. The first wins a tie."""
    least = probabilities.max(axis=0) - TIE
    decided = np.zeros(probabilities.shape[1:], dtype=np.int32)
    for index in reversed(range(len(probabilities))):
        np.putmask(decided, probabilities[index] >= least, index)
    return decided
