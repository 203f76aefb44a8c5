"""Running a recipe on a dataset."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nbgui.core.bayes.blocks import tally_blocks
from nbgui.core.bayes.coding import Coding
from nbgui.core.bayes.counting import Folds, RowCounter, ranking_of
from nbgui.core.bayes.options import CutMethod, Treatment
from nbgui.core.bayes.trainer import Trainer
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import usefulness
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.limits import MAX_CLASSES
from nbgui.core.notice import Notice
from nbgui.core.steps.base import LearnedStep, Step
from nbgui.core.steps.learned import Discretize, KeepMostUseful
from nbgui.core.steps.lineage import Lineage
from nbgui.core.steps.recipe import Recipe
from nbgui.core.work import Progress, silent, spread, stage

# Where rare labels are grouped, the training data gets this as its last label, which no row has.
ANY_OTHER = "(any other)"


@dataclass(frozen=True)
class StepOutcome:
    """What became of a step."""

    description: str
    skipped_because: str | None = None


@dataclass(frozen=True, eq=False)
class Prepared:
    original: Dataset
    recipe: Recipe
    outcomes: tuple[StepOutcome, ...]  # one for each of recipe.steps
    # After the table steps.
    table: Dataset
    # Holds the one model that every view and report shares.
    trainer: Trainer
    # For showing and saving only: the learned steps fitted on all rows, and the table that they give.
    codings: Mapping[int, Coding]
    shown: Dataset

    @property
    def training(self) -> TrainingData:
        """What models learn from and are tested on: `table`, with any bins of its class and ANY_OTHER."""
        return self.trainer.training

    @cached_property
    def lineage(self) -> Lineage:
        return Lineage(self.original, self.recipe)

    @property
    def applied(self) -> list[tuple[Step, str]]:
        """The steps that were not skipped, each with its description."""
        pairs = zip(self.recipe.steps, self.outcomes, strict=True)
        return [(step, outcome.description) for step, outcome in pairs if outcome.skipped_because is None]

    def for_saving(self) -> tuple[Dataset, tuple[Notice, ...]]:
        """The table with all steps applied, and what its user should know."""
        training = self.training
        dropped = set(training.candidates) - set(training.predictors)
        saved = (a for index, a in enumerate(self.shown.attributes) if not (a.left_out or index in dropped))
        leak = "What its learned steps made comes from all rows, so a test on that file flatters a model."
        return replace(self.shown, attributes=tuple(saved)), (Notice(leak),) * bool(
            training.treatments or dropped
        )


def prepare(
    original: Dataset, recipe: Recipe, progress: Progress = silent, earlier: Iterable[Prepared] = ()
) -> Prepared:
    """`earlier` results only save work: what they share with this recipe is not done again."""
    start = _furthest_start(original, recipe, earlier)
    table, outcomes = _run_table_steps(original, recipe, start, stage(progress, 0, 0.3))
    table = Lineage(original, recipe).guarded(table)
    treatments: dict[int, Treatment] = {}
    outcomes += [_add_treatments(step, table, recipe.target, treatments) for step in recipe.learned_steps]

    codings: dict[int, Coding] = {}
    changed = {i: _with_any_other(table.attributes[i]) for i, t in treatments.items() if t.least_rows}
    if of_class := treatments.pop(recipe.target, None):
        codings[recipe.target] = fit_coding(TrainingData(table, recipe.target), recipe.target, of_class)
        binned = codings[recipe.target].coded(table.attributes[recipe.target])
        changed[recipe.target] = _with_names(binned, table, recipe, outcomes)
    training = TrainingData(table.with_attributes(changed) if changed else table, recipe.target, treatments)
    if not _has_classes(training):
        training = replace(
            training, treatments={i: t for i, t in treatments.items() if not _needs_classes(t)}
        )
    elif counts := [step.count for step in recipe.learned_steps if isinstance(step, KeepMostUseful)]:
        training = replace(training, keep=min(counts))

    shown = {}
    for index, learned in _learned(training, start, stage(progress, 0.3, 0.7 if training.chooses else 1)):
        codings[index], shown[index] = learned
    if training.chooses:
        # Views ask for the predictors on the window's thread, so they are ranked here.
        usefulness(training, stage(progress, 0.7, 1))
        assert training.predictors
    coded = training.table.with_attributes(shown)
    return Prepared(original, recipe, tuple(outcomes), table, Trainer(training), codings, coded)


def fit_coding(training: TrainingData, index: int, treatment: Treatment) -> Coding:
    """One attribute's fill values and cuts from all rows, as the model of all rows has them."""
    attribute = training.table.attributes[index]
    return Coding.fit(attribute, treatment, RowCounter(attribute.ranking, _all_rows(training)).tally())[0]


def _all_rows(training: TrainingData) -> Folds:
    if _has_classes(training):
        return Folds.whole(training)
    return Folds(None, np.zeros(training.table.row_count, dtype=np.int32), training.table.weights, 1, 1, 0)


def _learned(
    training: TrainingData, start: Prepared | None, progress: Progress
) -> Iterator[tuple[int, tuple[Coding, Attribute]]]:
    """Each treated attribute's coding from all rows, and the attribute as that leaves it."""
    new, rows = [], _all_rows(training)
    for index in training.treatments:
        if start is not None and _learned_the_same(start.training, training, index):
            yield index, (start.codings[index], start.shown.attributes[index])
        else:
            new.append(index)

    def learn(block: list[int]) -> list[tuple[Coding, Attribute]]:
        attributes = [training.table.attributes[index] for index in block]
        ranking = ranking_of(attributes)
        coding, _ = Coding.fit(
            attributes[0], training.treatments[block[0]], RowCounter(ranking, rows).tally()
        )
        return coding.apart(attributes, ranking)

    blocks = tally_blocks(training, new, 1)
    size = training.table.row_count * len(new) // max(len(blocks), 1)
    for block, learned in zip(blocks, spread(learn, blocks, size, progress), strict=True):
        yield from zip(block, learned, strict=True)


def _with_any_other(attribute: Attribute) -> Attribute:
    name = ANY_OTHER
    while name in attribute.labels:
        name = f"({name})"
    return replace(attribute, labels=(*attribute.labels, name))


def _with_names(binned: Attribute, table: Dataset, recipe: Recipe, outcomes: list[StepOutcome]) -> Attribute:
    """The class under the names that the user gave its bins, while there are as many bins.

    The step's outcome then tells where the cuts are, as nothing else does.
    """
    for at, step in enumerate(recipe.steps):
        if not isinstance(step, Discretize) or step.attributes != (recipe.target,):
            continue
        if len(step.names) == len(binned.labels):
            outcomes[at] = StepOutcome(step.describe(table, binned.labels))
            return replace(binned, labels=step.names)
    return binned


def _furthest_start(original: Dataset, recipe: Recipe, earlier: Iterable[Prepared]) -> Prepared | None:
    starts = [
        other
        for other in earlier
        if other.original is original
        and other.recipe.target == recipe.target
        and other.recipe.table_steps == recipe.table_steps[: len(other.recipe.table_steps)]
    ]
    return max(starts, key=lambda other: len(other.recipe.steps), default=None)


def _run_table_steps(
    original: Dataset, recipe: Recipe, start: Prepared | None, progress: Progress
) -> tuple[Dataset, list[StepOutcome]]:
    table, outcomes = original, []
    if start is not None:
        table, outcomes = start.table, list(start.outcomes[: len(start.recipe.table_steps)])
    for step in recipe.table_steps[len(outcomes) :]:
        progress(len(outcomes) / len(recipe.table_steps))
        description = step.describe(table)
        try:
            table = step.apply(table, recipe.target)
        except UserError as problem:
            table = step.skip(table)
            outcomes.append(StepOutcome(description, str(problem)))
        else:
            outcomes.append(StepOutcome(description))
    return table, outcomes


def _add_treatments(
    step: LearnedStep, table: Dataset, target: int, treatments: dict[int, Treatment]
) -> StepOutcome:
    suited = isinstance(step, KeepMostUseful)
    for index in step.attributes:
        attribute = table.attributes[index]
        treatment = step.treat(attribute, treatments.get(index, Treatment()))
        if index == target:
            # A class may be cut into bins, but not by itself, and a missing one is never made up.
            treatment = Treatment(cut=None if _needs_classes(treatment) else treatment.cut)
        if treatment != Treatment() and (attribute.usable or index == target):
            treatments[index], suited = treatment, True
    reason = "Its attributes are now the class, left out, or of another type."
    return StepOutcome(step.describe(table), None if suited else reason)


def _has_classes(training: TrainingData) -> bool:
    return training.class_attribute.kind is Kind.NOMINAL and 0 < len(training.class_labels) <= MAX_CLASSES


def _needs_classes(treatment: Treatment) -> bool:
    return treatment.cut is not None and treatment.cut.method is CutMethod.MDL


def _learned_the_same(old: TrainingData, new: TrainingData, index: int) -> bool:
    return (
        old.treatments.get(index) == new.treatments[index]
        and old.table.attributes[index] is new.table.attributes[index]
        and old.classes is new.classes
    )
