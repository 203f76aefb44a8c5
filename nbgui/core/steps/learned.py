"""The steps that learn from the data."""

from collections.abc import Sequence
from dataclasses import replace

from nbgui.core.bayes.options import CutMethod, CutRule, Treatment
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, listed, quoted
from nbgui.core.steps.base import LearnedStep, names
from nbgui.core.steps.recipe import Recipe


class Discretize(LearnedStep, frozen=True, tag="discretize"):
    """Replaces any earlier cuts of the same attributes."""

    rule: CutRule = CutRule()
    # Of the bins, where they are the classes and the user has named them.
    names: tuple[str, ...] = ()

    def describe(self, table: Dataset, bins: Sequence[str] = ()) -> str:
        """`bins` are the ranges that the names stand for. They come early, as a list cuts long lines."""
        how = {
            CutMethod.MDL: "MDL",
            CutMethod.EQUAL_WIDTH: f"{counted(self.rule.bins, 'bin')} of equal width",
            CutMethod.EQUAL_FREQUENCY: f"{counted(self.rule.bins, 'bin')} of equal frequency",
            CutMethod.MANUAL: f"{counted(len(self.rule.cuts), 'cut')} by hand",
        }
        named = [" ".join([quoted(name), *bins[at : at + 1]]) for at, name in enumerate(self.names)]
        into = f" into {listed(named)}" if named else ""
        return f"Discretize {names(table, self.attributes)}{into} ({how[self.rule.method]})"

    def treat(self, attribute: Attribute, treatment: Treatment) -> Treatment:
        return replace(treatment, cut=self.rule) if attribute.kind is Kind.NUMERIC else treatment


class ReplaceMissing(LearnedStep, frozen=True, tag="replace-missing"):
    """By the mean for numbers, and by the commonest label or bin for the rest."""

    def describe(self, table: Dataset) -> str:
        return f"Replace missing values in {names(table, self.attributes)}"

    def treat(self, attribute: Attribute, treatment: Treatment) -> Treatment:
        if attribute.as_words:
            return treatment
        if attribute.kind is Kind.NUMERIC and treatment.cut is None:
            return replace(treatment, fill_mean=True)
        return replace(treatment, fill_mode=True)


class GroupRare(LearnedStep, frozen=True, tag="group-rare"):
    """Labels that fewer training rows have become one, which also takes those that they lack."""

    least_rows: int = 10

    def __post_init__(self) -> None:
        if self.least_rows < 1:
            raise UserError("A label needs at least 1 row to count as common.")

    def describe(self, table: Dataset) -> str:
        return (
            f"Group rare labels in {names(table, self.attributes)} (under {counted(self.least_rows, 'row')})"
        )

    def treat(self, attribute: Attribute, treatment: Treatment) -> Treatment:
        return replace(treatment, least_rows=self.least_rows) if attribute.kind is Kind.NOMINAL else treatment


class KeepMostUseful(LearnedStep, frozen=True, tag="keep-most-useful"):
    """It chooses among all attributes that are in use, so it names none and treats none."""

    attributes: tuple[int, ...] = ()
    count: int = 10

    def __post_init__(self) -> None:
        if self.count < 1:
            raise UserError("At least 1 attribute must be kept.")

    def describe(self, table: Dataset) -> str:
        return (
            "Keep the most useful attribute"
            if self.count == 1
            else f"Keep the {self.count:,} most useful attributes"
        )

    def treat(self, attribute: Attribute, treatment: Treatment) -> Treatment:
        return treatment


def keeping(recipe: Recipe, count: int) -> Recipe:
    """With this as its only step that keeps attributes."""
    others = [step for step in recipe.steps if not isinstance(step, KeepMostUseful)]
    return Recipe.of(recipe.target, [*others, KeepMostUseful(count=count)])
