"""Choosing steps: what one would do, cuts that are typed or previewed, and keeping the list short."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from nbgui.core.bayes.cuts import bin_labels
from nbgui.core.bayes.options import CutRule, Treatment
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted
from nbgui.core.steps.base import Step, TableStep
from nbgui.core.steps.columns import LeaveOut, leaving_out
from nbgui.core.steps.learned import Discretize
from nbgui.core.steps.prepare import Prepared, fit_coding
from nbgui.core.steps.recipe import Recipe
from nbgui.core.typed_numbers import typed_numbers


def with_step(recipe: Recipe, step: Step) -> Recipe:
    """Like Recipe.adding, without piling up steps that only extend or overrule earlier ones."""
    if isinstance(step, LeaveOut):
        return leaving_out(recipe, step.attributes)
    if isinstance(step, Discretize) and step not in recipe.learned_steps[-1:]:
        return without_cuts(recipe, step.attributes).adding(step)
    return recipe if isinstance(step, Discretize) else recipe.adding(step)


def without_cuts(recipe: Recipe, indices: Collection[int]) -> Recipe:
    uncut, steps = set(indices), []
    for step in recipe.learned_steps:
        if not isinstance(step, Discretize):
            steps.append(step)
        elif rest := tuple(index for index in step.attributes if index not in uncut):
            steps.append(Discretize(rest, step.rule))
    return replace(recipe, learned_steps=tuple(steps))


def cuttable(prepared: Prepared) -> tuple[int, ...]:
    """What "all" means for Discretize."""
    return tuple(i for i in prepared.training.predictors if prepared.table.attributes[i].kind is Kind.NUMERIC)


def rule_in_force(prepared: Prepared, index: int) -> CutRule | None:
    if index not in prepared.codings or prepared.codings[index].cuts is None:
        return None
    if index != prepared.training.target:
        return prepared.training.treatments[index].cut
    steps = [step for step in prepared.recipe.learned_steps if isinstance(step, Discretize)]
    return next(step.rule for step in reversed(steps) if index in step.attributes)


def preview_cuts(prepared: Prepared, index: int, rule: CutRule) -> tuple[float, ...]:
    """The cuts that the model of all rows has once with_step() has added this rule."""
    if rule == rule_in_force(prepared, index):
        coding = prepared.codings[index]
    else:
        training = (
            TrainingData(prepared.table, index) if index == prepared.training.target else prepared.training
        )
        old = training.treatments.get(index, Treatment())
        coding = fit_coding(training, index, Treatment(old.fill_mean or old.fill_mode, rule))
    assert coding.cuts is not None
    return tuple(coding.cuts[0].tolist())


def cut_texts(cuts: tuple[float, ...]) -> list[str]:
    """As they read in the bins' labels."""
    return [label.split()[-1] for label in bin_labels(np.array(cuts))[:-1]]


def parse_cuts(text: str, mark: str = ".") -> tuple[float, ...]:
    return tuple(sorted(set(typed_numbers(text, mark))))


def effect(step: Step, prepared: Prepared) -> str:
    """What adding the step would do to the table, where that can be counted. Raises what it would raise."""
    if not isinstance(step, TableStep):
        return ""
    before = prepared.table
    after = step.apply(before, prepared.recipe.target)
    if not step.replayed:
        if after.row_count == 0:
            raise UserError("That would leave no rows.")
        return f"That keeps {after.row_count:,} of {counted(before.row_count, 'row')}."
    pairs = zip(before.attributes, after.attributes, strict=True)
    changed = [(old, new) for old, new in pairs if old.values is not new.values or old.kind is not new.kind]
    if lost := sum(int(new.missing.sum() - old.missing.sum()) for old, new in changed):
        return f"That makes {counted(lost, 'cell')} missing."
    if len(changed) == 1 and changed[0][1].kind is Kind.NOMINAL:
        return f"That gives {counted(len(changed[0][1].labels), 'category', 'categories')}."
    return ""
