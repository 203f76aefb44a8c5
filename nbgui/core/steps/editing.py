"""Choosing steps: what one would do, cuts that are typed or previewed, and keeping the list short."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from nbgui.core.bayes.cuts import bin_labels
from nbgui.core.bayes.options import CutMethod, CutRule, Treatment
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.clock import Clock, clock_hours
from nbgui.core.data.dataset import Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, quoted
from nbgui.core.io.source import Source
from nbgui.core.steps.answers import SplitAnswers
from nbgui.core.steps.base import Step, TableStep
from nbgui.core.steps.columns import (
    LeaveOut,
    Rename,
    RenameLabels,
    SetWeight,
    TreatAsMissing,
    UseAnyway,
    putting_back,
)
from nbgui.core.steps.learned import Discretize, GroupRare, KeepMostUseful, keeping
from nbgui.core.steps.lineage import Lineage
from nbgui.core.steps.new_columns import AddColumns, NewColumn, Operation
from nbgui.core.steps.prepare import Prepared, fit_coding
from nbgui.core.steps.recipe import Recipe
from nbgui.core.steps.rows import EditCell
from nbgui.core.typed_numbers import typed_numbers

_TIME = re.compile(r"-?\d+:[\d:]*(?:[.,]\d+(?![\d:]))?(?:\s?[ap]m)?", re.IGNORECASE)


def with_step(recipe: Recipe, step: Step) -> Recipe:
    """Like Recipe.adding, without piling up steps that only extend or overrule earlier ones."""
    if isinstance(step, LeaveOut):
        return _leaving_out(recipe, step)
    if isinstance(step, SplitAnswers):  # Or each answer would count twice.
        return _leaving_out(
            recipe.adding(step), LeaveOut.because(step.attributes, "gave way to yes/no columns")
        )
    if isinstance(step, TreatAsMissing | EditCell):
        return _mending(recipe, step)
    if isinstance(step, KeepMostUseful):
        return keeping(recipe, step.count)
    if isinstance(step, GroupRare):
        return recipe.shortened(GroupRare, step.attributes).adding(step)
    if isinstance(step, Discretize) and step not in recipe.learned_steps[-1:]:
        return without_cuts(recipe, step.attributes).adding(_keeping_names(recipe, step))
    return recipe if isinstance(step, Discretize) else recipe.adding(step)


def without_step(source: Source, recipe: Recipe, position: int) -> Recipe:
    """The steps that need its columns go with it. If the class was one of them, the file's own returns."""
    step, shorter = recipe.steps[position], Lineage(source.dataset, recipe).without(position, source.target)
    return putting_back(shorter, step.attributes) if isinstance(step, SplitAnswers) else shorter


def _mending(recipe: Recipe, step: TreatAsMissing | EditCell) -> Recipe:
    """A mend goes before the new columns that are worked out from its attributes, so that it reaches them."""
    places: dict[int, list[int]] = {}
    for index in step.attributes if isinstance(step, TreatAsMissing) else (step.attribute,):
        places.setdefault(_first_use(recipe.table_steps, index), []).append(index)
    steps = list(recipe.table_steps)
    for place in sorted(places, reverse=True):
        part = TreatAsMissing(tuple(places[place]), step.values) if isinstance(step, TreatAsMissing) else step
        steps.insert(place, part)
    return replace(recipe, table_steps=tuple(steps))


def _first_use(steps: Sequence[TableStep], index: int) -> int:
    """The place of the first column that is worked out from the attribute as it is now, or else the end."""
    first = len(steps)
    for place, step in reversed(list(enumerate(steps))):
        if index not in (*getattr(step, "attributes", ()), getattr(step, "attribute", None)):
            continue
        if isinstance(step, AddColumns):
            # A copy is often made to keep the values as they were.
            first = first if isinstance(step, NewColumn) and step.operation is Operation.COPY else place
        elif not isinstance(step, LeaveOut | UseAnyway | Rename | SetWeight):
            break
    return first


def _keeping_names(recipe: Recipe, step: Discretize) -> Discretize:
    """Moving the cut between "low" and "high" leaves them their names."""
    bins = len(step.rule.cuts) + 1 if step.rule.method is CutMethod.MANUAL else step.rule.bins
    for old in recipe.learned_steps if not step.names else ():
        if isinstance(old, Discretize) and old.attributes == step.attributes and len(old.names) == bins:
            return structs.replace(step, names=old.names)
    return step


def renaming_classes(prepared: Prepared, names: Sequence[str]) -> Step:
    """The step that gives the classes these names, in the order of their labels."""
    target, old = prepared.training.target, prepared.training.class_labels
    if not all(names):
        raise UserError("Every class needs a name.")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise UserError(f"Two classes would be called {quoted(twice[0])}. To join them, use Merge labels.")
    if not (changed := {was: now for was, now in zip(old, names, strict=True) if was != now}):
        raise UserError("Type a new name first.")
    if rule := rule_in_force(prepared, target):
        return Discretize((target,), rule, tuple(names))
    return RenameLabels((target,), tuple(changed), tuple(changed.values()))


def _leaving_out(recipe: Recipe, more: LeaveOut) -> Recipe:
    """One step holds all that is left out. Its place does not matter, so long as the columns are there."""
    indices = more.attributes
    steps = list(recipe.shortened(UseAnyway, indices).steps)
    for position, step in enumerate(steps):
        if isinstance(step, LeaveOut):
            reasons = tuple(sorted(dict(step.reasons + more.reasons).items()))
            steps[position] = LeaveOut(tuple(sorted({*step.attributes, *indices})), reasons)
            if any(isinstance(later, AddColumns) for later in steps[position:]):
                steps.append(steps.pop(position))
            return Recipe.of(recipe.target, steps)
    return (
        Recipe.of(recipe.target, [*steps, LeaveOut(tuple(sorted(indices)), more.reasons)])
        if indices
        else recipe
    )


def using(original: Dataset, recipe: Recipe, indices: tuple[int, ...]) -> Recipe:
    """With these attributes put back, whether the user left them out or they are kin of the class."""
    recipe, withheld = putting_back(recipe, indices), Lineage(original, recipe).withheld()
    kin = tuple(index for index in withheld if index in indices)
    return recipe.adding(UseAnyway(recipe.target, kin)) if kin else recipe


def without_cuts(recipe: Recipe, indices: Collection[int]) -> Recipe:
    return recipe.shortened(Discretize, indices)


def cuttable(prepared: Prepared) -> tuple[int, ...]:
    """What "all" means for Discretize."""
    return tuple(i for i in prepared.training.candidates if prepared.table.attributes[i].kind is Kind.NUMERIC)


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


def cut_texts(cuts: tuple[float, ...], clock: Clock | None = None) -> list[str]:
    """As they read in the bins' labels."""
    return [label.split()[-1] for label in bin_labels(np.array(cuts), clock)[:-1]]


def parse_cuts(text: str, mark: str = ".") -> tuple[float, ...]:
    """Numbers, and clock times such as 8:30, which are hours."""
    times = [clock_hours(time) for time in _TIME.findall(text)]
    if any(map(math.isnan, times)):
        raise UserError("Type times as 8:30 or 8:30:15, with a space between them.")
    return tuple(sorted({*times, *typed_numbers(_TIME.sub(" ", text), mark)}))


def effect(step: Step, prepared: Prepared) -> str:
    """What adding the step would do to the table, where that can be counted. Raises what it would raise."""
    if not isinstance(step, TableStep):
        return ""
    before = prepared.table
    after = step.apply(before, prepared.recipe.target)
    if isinstance(step, AddColumns):
        return gap_words(step, after)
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


def gap_words(step: AddColumns, after: Dataset) -> str:
    """What to know about the columns that the step has just made."""
    if not isinstance(step, NewColumn):
        return f"That adds {counted(len(step.column_names), 'column')}."
    lost, why = step.gaps(after)
    if lost and after.attributes[-1].missing.all():
        raise UserError(f"No row would get a value, as {why}.")
    return f"It is missing in {counted(lost, 'row')}, as {why}." if lost else ""
