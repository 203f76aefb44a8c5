"""The steps and the class that the user chose."""

from dataclasses import dataclass, replace
from typing import Self

from nbgui.core.steps.base import LearnedStep, Step, TableStep


@dataclass(frozen=True)
class Recipe:
    target: int
    table_steps: tuple[TableStep, ...] = ()
    learned_steps: tuple[LearnedStep, ...] = ()

    @property
    def steps(self) -> tuple[Step, ...]:
        """In the order in which they run."""
        return (*self.table_steps, *self.learned_steps)

    def adding(self, step: Step) -> Self:
        if isinstance(step, LearnedStep):
            return replace(self, learned_steps=(*self.learned_steps, step))
        assert isinstance(step, TableStep)
        return replace(self, table_steps=(*self.table_steps, step))

    def without(self, position: int) -> Self:
        recipe = type(self)(self.target)
        for step in self.steps[:position] + self.steps[position + 1 :]:
            recipe = recipe.adding(step)
        return recipe
