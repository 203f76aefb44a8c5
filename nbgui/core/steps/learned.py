"""The steps that learn from the data."""

from dataclasses import replace

from nbgui.core.bayes.options import CutMethod, CutRule, Treatment
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.formatting import counted, listed, quoted
from nbgui.core.steps.base import LearnedStep, names


class Discretize(LearnedStep, frozen=True, tag="discretize"):
    """Replaces any earlier cuts of the same attributes."""

    rule: CutRule = CutRule()
    # Of the bins, where they are the classes and the user has named them.
    names: tuple[str, ...] = ()

    def describe(self, table: Dataset) -> str:
        how = {
            CutMethod.MDL: "MDL",
            CutMethod.EQUAL_WIDTH: f"{counted(self.rule.bins, 'bin')} of equal width",
            CutMethod.EQUAL_FREQUENCY: f"{counted(self.rule.bins, 'bin')} of equal frequency",
            CutMethod.MANUAL: f"{counted(len(self.rule.cuts), 'cut')} by hand",
        }
        into = f" into {listed([quoted(name) for name in self.names], most=4)}" if self.names else ""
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
