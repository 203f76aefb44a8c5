"""What a test produced, row by row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.decision import LIKELIEST, Rule

# One answer that is sure and wrong must not make the log loss infinite. This is scikit-learn's floor too.
LEAST_CHANCE = float(np.finfo(float).eps)


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each time a row was tested, in Weka's order: fold by fold, then repeat by repeat."""

    rows: Ints  # indices into the tested table
    folds: Ints  # numbered on through the repeats
    actual: Ints  # -1 without a class
    # Divided by the number of repeats, so that totals still count rows; 0 without a class.
    weights: Floats
    probabilities: Floats  # [class, entry]
    training_weights: Floats  # [fold, class]
    rule: Rule = LIKELIEST

    @cached_property
    def predicted(self) -> Ints:
        return self.rule.decide(self.probabilities)

    @property
    def class_count(self) -> int:
        return len(self.probabilities)

    @property
    def class_sizes(self) -> Floats:
        """Of the training rows of all folds together. Fold by fold, even classes would defeat a baseline."""
        sizes: Floats = self.training_weights.sum(axis=0)
        return sizes

    @property
    def chance_of_actual(self) -> Floats:
        """Rows without a class, which weigh nothing, get the first class's."""
        chances: Floats = np.take_along_axis(self.probabilities, np.maximum(self.actual, 0)[None], axis=0)[0]
        return chances

    @property
    def chance_of_answer(self) -> Floats:
        chances: Floats = np.take_along_axis(self.probabilities, self.predicted[None], axis=0)[0]
        return chances

    @property
    def costs(self) -> Floats:
        """What each entry's answer costs under the rule, before weights."""
        costs: Floats = self.rule.cost_matrix(self.class_count)[self.actual, self.predicted]
        return costs

    @property
    def log_losses(self) -> Floats:
        losses: Floats = -np.log(np.maximum(self.chance_of_actual, LEAST_CHANCE))
        return losses

    def by_fold(self, per_entry: Floats) -> Floats:
        return np.bincount(self.folds, per_entry, len(self.training_weights)).astype(float)
