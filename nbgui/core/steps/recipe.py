"""The steps and the class that the user chose."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Self

from msgspec import structs

from nbgui.core.steps.base import LearnedStep, Step, TableStep


@dataclass(frozen=True)
class Recipe:
    target: int
    table_steps: tuple[TableStep, ...] = ()
    learned_steps: tuple[LearnedStep, ...] = ()

    @classmethod
    def of(cls, target: int, steps: Sequence[Step]) -> Self:
        table_steps = tuple(step for step in steps if isinstance(step, TableStep))
        return cls(target, table_steps, tuple(step for step in steps if isinstance(step, LearnedStep)))

    @property
    def steps(self) -> tuple[Step, ...]:
        """In the order in which they run."""
        return (*self.table_steps, *self.learned_steps)

    def adding(self, step: Step) -> Self:
        return self.of(self.target, (*self.steps, step))

    def shortened(self, kind: type[Step], indices: Collection[int]) -> Self:
        """With these attributes taken out of the steps of a kind. A step that has no other goes."""
        gone = set(indices)
        steps = (
            renumbered(step, lambda index: None if index in gone else index)
            if isinstance(step, kind)
            else step
            for step in self.steps
        )
        return self.of(self.target, [step for step in steps if step])


def renumbered(step: Step, move: Callable[[int], int | None]) -> Step | None:
    """The step for the attributes where they are now. None if it cannot do without those that are gone."""
    changes: dict[str, Any] = {}
    if (index := getattr(step, "attribute", None)) is not None:
        changes["attribute"] = move(index)
    if indices := getattr(step, "attributes", ()):
        left = tuple(new for new in map(move, indices) if new is not None)
        suffice = len(left) == len(indices) or (left and not getattr(step, "needs_all", False))
        changes["attributes"] = left if suffice else None
    if reasons := getattr(step, "reasons", ()):
        changes["reasons"] = tuple((move(index), why) for index, why in reasons if move(index) is not None)
    return None if None in changes.values() else structs.replace(step, **changes)
