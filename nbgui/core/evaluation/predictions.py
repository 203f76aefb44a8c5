"""What a test produced, row by row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.scoring import decide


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

    @cached_property
    def predicted(self) -> Ints:
        return decide(self.probabilities)

    @property
    def class_count(self) -> int:
        return len(self.probabilities)

    def by_fold(self, per_entry: Floats) -> Floats:
        return np.bincount(self.folds, per_entry, len(self.training_weights)).astype(float)
