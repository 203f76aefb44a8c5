"""The rule that turns a model's chances into its answer."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.scoring import decide
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.errors import UserError

HIGHEST_COST = 1e9
# A threshold that no chance reaches.
NEVER = 2.0


@dataclass(frozen=True)
class Threshold:
    of_class: int
    chance: float
    # Whether it was chosen by looking at tested rows, which flatters the figures of those rows.
    tuned: bool = False

    def __post_init__(self) -> None:
        if not (0 <= self.chance <= 1 or self.chance == NEVER):
            raise UserError(f"A threshold must be from 0 to 100 percent, not {100 * self.chance:g}.")


@dataclass(frozen=True)
class Rule:
    """The answer with the least expected cost, which is the likeliest class while no cost is set.

    A threshold overrules that for its own class. Classes are given by their places.
    """

    # (actual class, answer, cost). Every other mistake costs 1, and a right answer nothing.
    costs: tuple[tuple[int, int, float], ...] = ()
    threshold: Threshold | None = None

    def __post_init__(self) -> None:
        for actual, answer, cost in self.costs:
            if actual == answer:
                raise UserError("A right answer costs nothing. Give the cost of a mistake, with two classes.")
            if not 0 <= cost <= HIGHEST_COST:
                raise UserError(f"A cost must be a number from 0 to {HIGHEST_COST:,.0f}, not {cost:g}.")

    @property
    def is_likeliest(self) -> bool:
        return not self.costs and self.threshold is None

    @property
    def classes(self) -> set[int]:
        """Those that it names."""
        named = {index for actual, answer, _ in self.costs for index in (actual, answer)}
        return named | {self.threshold.of_class} if self.threshold else named

    def costing(self, actual: int, answer: int, cost: float) -> Self:
        others = [entry for entry in self.costs if entry[:2] != (actual, answer)]
        changed = replace(self, costs=(*others, (actual, answer, cost)))  # It refuses what is no cost.
        return replace(self, costs=tuple(sorted(entry for entry in changed.costs if entry[2] != 1)))

    def cost_matrix(self, class_count: int) -> Floats:
        """[actual, answer]"""
        matrix = 1 - np.eye(class_count)
        for actual, answer, cost in self.costs:
            matrix[actual, answer] = cost
        return matrix

    def chance_needed(self, class_index: int, class_count: int) -> float | None:
        """The chance from which a class is the answer, where one number says that."""
        if (threshold := self.threshold) is not None and threshold.of_class == class_index:
            return threshold.chance
        if class_count != 2:
            return None
        if threshold is not None:
            return max(1 - threshold.chance, 0.0)
        matrix = self.cost_matrix(2)
        alarm, miss = matrix[1 - class_index, class_index], matrix[class_index, 1 - class_index]
        return float(alarm / (alarm + miss)) if alarm + miss else None

    def expected_costs(self, probabilities: Floats) -> Floats:
        """[answer, …] for probabilities [class, …]."""
        return 1 - self._savings(probabilities)

    def decide(self, probabilities: Floats) -> Ints:
        """The answers for probabilities [class, …]. The first class wins a tie."""
        if self.is_likeliest:
            return decide(probabilities)
        savings = self._savings(probabilities)
        if (threshold := self.threshold) is not None:
            reached = probabilities[threshold.of_class] >= threshold.chance
            savings[threshold.of_class] = np.where(reached, np.inf, -np.inf)
        return decide(savings)

    def _savings(self, probabilities: Floats) -> Floats:
        savings = probabilities.copy()
        for actual, answer, cost in self.costs:
            savings[answer] -= (cost - 1) * probabilities[actual]
        return savings

    def carried_over(self, old: TrainingData, new: TrainingData) -> "Rule | None":
        """The same rule after a step, if its classes are still there, by their names or renamed in place."""
        was, now = old.class_labels, new.class_labels
        places = {}
        for index in self.classes:
            renamed = len(was) == len(now) and now[index] not in was
            if not new.has_class_of(old) or not (was[index] in now or renamed):
                return None
            places[index] = now.index(was[index]) if was[index] in now else index
        costs = sorted((places[actual], places[answer], cost) for actual, answer, cost in self.costs)
        threshold = self.threshold and replace(self.threshold, of_class=places[self.threshold.of_class])
        return Rule(tuple(costs), threshold)


LIKELIEST = Rule()
