"""Steps that change attributes by a fixed rule. Test and new files go through them too."""

from dataclasses import replace

import numpy as np

from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.errors import UserError
from nbgui.core.formatting import listed, number, quoted
from nbgui.core.steps.base import TableStep, names
from nbgui.core.steps.recipe import Recipe
from nbgui.core.steps.values import holding, relabelled, spelled_out

MAX_WEIGHT = 1_000


class ColumnStep(TableStep, frozen=True):
    """Does the same to each of its attributes."""

    attributes: tuple[int, ...]

    def apply(self, table: Dataset, target: int) -> Dataset:
        return table.with_attributes({i: self.change(table.attributes[i]) for i in self.attributes})

    def change(self, attribute: Attribute) -> Attribute:
        raise NotImplementedError


class LeaveOut(TableStep, frozen=True, tag="leave-out"):
    attributes: tuple[int, ...]
    # (attribute, why), where a finding prompted it. The words follow its name, and quote no cell.
    reasons: tuple[tuple[int, str], ...] = ()

    @classmethod
    def because(cls, indices: tuple[int, ...], reason: str) -> "LeaveOut":
        return cls(indices, tuple((index, reason) for index in indices))

    def describe(self, table: Dataset) -> str:
        return f"Leave out {names(table, self.attributes)}"

    def apply(self, table: Dataset, target: int) -> Dataset:
        if self.attributes == (target,):
            raise UserError("It is now the class, which cannot be left out.")
        return table.with_attributes(
            {i: replace(table.attributes[i], left_out=True) for i in self.attributes if i != target}
        )


class UseAnyway(TableStep, frozen=True, tag="use-anyway"):
    """Keeps attributes in use that share their origin with the class, `attribute`. See lineage.py."""

    attribute: int
    attributes: tuple[int, ...]

    def describe(self, table: Dataset) -> str:
        return (
            f"Use {names(table, self.attributes)} to predict {names(table, (self.attribute,))} all the same"
        )

    def apply(self, table: Dataset, target: int) -> Dataset:
        if self.attribute != target:
            raise UserError("The class is now another.")
        return table


def putting_back(recipe: Recipe, indices: tuple[int, ...]) -> Recipe:
    """Shortens or removes the step that left them out, so that ticking a box adds none."""
    return recipe.shortened(LeaveOut, indices)


class Rename(TableStep, frozen=True, tag="rename"):
    attribute: int
    name: str

    def describe(self, table: Dataset) -> str:
        return f"Rename {table.attributes[self.attribute].name} to {self.name}"

    def apply(self, table: Dataset, target: int) -> Dataset:
        if not self.name.strip():
            raise UserError("An attribute needs a name.")
        if any(a.name == self.name for i, a in enumerate(table.attributes) if i != self.attribute):
            raise UserError(f"Another attribute is already called {quoted(self.name)}.")
        renamed = replace(table.attributes[self.attribute], name=self.name)
        return table.with_attributes({self.attribute: renamed})


class TreatAsMissing(ColumnStep, frozen=True, tag="treat-as-missing"):
    values: tuple[str, ...]

    def describe(self, table: Dataset) -> str:
        values = spelled_out(table.attributes[self.attributes[0]], self.values)
        return f"Treat {values} as missing in {names(table, self.attributes)}"

    def change(self, attribute: Attribute) -> Attribute:
        if attribute.kind.has_labels:
            gone = set(self.values)
            return relabelled(attribute, [None if label in gone else label for label in attribute.labels])
        return replace(attribute, values=np.where(holding(attribute, self.values), np.nan, attribute.values))


class MergeLabels(ColumnStep, frozen=True, tag="merge-labels"):
    """With a single label, this renames it."""

    labels: tuple[str, ...]
    into: str

    def describe(self, table: Dataset) -> str:
        labels = spelled_out(table.attributes[self.attributes[0]], self.labels)
        verb, link = ("Merge", "into") if len(self.labels) > 1 else ("Rename", "to")
        return f"{verb} {labels} {link} {quoted(self.into)} in {names(table, self.attributes)}"

    def change(self, attribute: Attribute) -> Attribute:
        _check_labelled(attribute)
        merged = set(self.labels)
        return relabelled(attribute, [self.into if label in merged else label for label in attribute.labels])


class RenameLabels(ColumnStep, frozen=True, tag="rename-labels"):
    """All at once, so that two labels can swap their names. Each keeps its place."""

    labels: tuple[str, ...]
    into: tuple[str, ...]

    def describe(self, table: Dataset) -> str:
        pairs = [f"{quoted(old)} to {quoted(new)}" for old, new in zip(self.labels, self.into, strict=True)]
        return f"Rename {listed(pairs, most=3)} in {names(table, self.attributes)}"

    def change(self, attribute: Attribute) -> Attribute:
        _check_labelled(attribute)
        new = dict(zip(self.labels, self.into, strict=True))
        return relabelled(attribute, [new.get(label, label) for label in attribute.labels])


class MergeSpellings(ColumnStep, frozen=True, tag="merge-spellings"):
    """Every label that differs from one of these only in case or padding becomes that one."""

    spellings: tuple[str, ...]

    def describe(self, table: Dataset) -> str:
        return f"Merge labels that differ only in case or padding in {names(table, self.attributes)}"

    def change(self, attribute: Attribute) -> Attribute:
        _check_labelled(attribute)
        kept = {plain_spelling(label): label for label in self.spellings}
        return relabelled(attribute, [kept.get(plain_spelling(label), label) for label in attribute.labels])


def plain_spelling(label: str) -> str:
    return label.strip().casefold()


def _check_labelled(attribute: Attribute) -> None:
    if not attribute.kind.has_labels:
        raise UserError(f"{quoted(attribute.name)} no longer holds categories.")


class SetWeight(ColumnStep, frozen=True, tag="set-weight"):
    weight: float

    def __post_init__(self) -> None:
        if not 0 <= self.weight <= MAX_WEIGHT:
            raise UserError(f"An attribute's weight must be from 0 to {MAX_WEIGHT:,}.")

    def describe(self, table: Dataset) -> str:
        return f"Set the weight of {names(table, self.attributes)} to {number(self.weight)}"

    def change(self, attribute: Attribute) -> Attribute:
        return replace(attribute, weight=self.weight)
