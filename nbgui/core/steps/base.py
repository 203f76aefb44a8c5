"""The two sorts of step, whose order is what keeps test rows out of training.

Table steps follow fixed rules and all run first, before any split. Learned steps take something from the
data, so they only say how an attribute is to be treated; the model fits that inside each training fold.
No table step can see what a learned step made, so no order of steps can leak. Only the user's own choices
can, and evaluation/doubts.py looks for the commonest way.

A step names attributes by index, which no step changes: new columns go last.
Its fields and tag are saved in project files.
"""

from typing import ClassVar

import msgspec

from nbgui.core.bayes.options import Treatment
from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.formatting import counted, listed


class Step(msgspec.Struct, frozen=True, tag_field="step", forbid_unknown_fields=True):
    def describe(self, table: Dataset) -> str:
        """A few words for the list of steps. `table` is the data as the step finds it."""
        raise NotImplementedError


class TableStep(Step, frozen=True):
    # Whether test and new files go through it too. Steps that choose or edit rows say no.
    replayed: ClassVar[bool] = True

    def apply(self, table: Dataset, target: int) -> Dataset:
        """Share the columns that do not change. Raise UserError where the step no longer fits the data."""
        raise NotImplementedError

    def skip(self, table: Dataset) -> Dataset:
        """The table to go on with, where the step no longer fits."""
        return table


class LearnedStep(Step, frozen=True):
    attributes: tuple[int, ...]

    def treat(self, attribute: Attribute, treatment: Treatment) -> Treatment:
        """An attribute's treatment with this step added; the same, where the step does not suit it."""
        raise NotImplementedError


def names(table: Dataset, indices: tuple[int, ...]) -> str:
    if len(indices) > 3:
        return counted(len(indices), "attribute")
    return listed([table.attributes[index].name for index in indices])
