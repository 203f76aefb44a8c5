"""Running a recipe on a dataset."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.bayes.coding import Coding
from nbgui.core.bayes.counting import Folds, RowCounter
from nbgui.core.bayes.options import CutMethod, Treatment
from nbgui.core.bayes.trainer import Trainer
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.limits import MAX_CLASSES
from nbgui.core.notice import Notice
from nbgui.core.steps.base import LearnedStep, Step
from nbgui.core.steps.learned import Discretize
from nbgui.core.steps.lineage import Lineage
from nbgui.core.steps.recipe import Recipe
from nbgui.core.work import Progress, silent, spread, stage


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
        """What models learn from and are tested on: `table` with its class cut into bins, if it is."""
        return self.trainer.training

    @property
    def applied(self) -> list[tuple[Step, str]]:
        """The steps that were not skipped, each with its description."""
        pairs = zip(self.recipe.steps, self.outcomes, strict=True)
        return [(step, outcome.description) for step, outcome in pairs if outcome.skipped_because is None]

    def for_saving(self) -> tuple[Dataset, tuple[Notice, ...]]:
        """The table with all steps applied, and what its user should know."""
        table = replace(self.shown, attributes=tuple(a for a in self.shown.attributes if not a.left_out))
        leak = "Its bins and replaced values come from all rows, so a test on that file flatters a model."
        return table, (Notice(leak),) if self.training.treatments else ()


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
    training = TrainingData(table, recipe.target, {i: t for i, t in treatments.items() if i != recipe.target})
    if recipe.target in treatments:
        codings[recipe.target] = fit_coding(training, recipe.target, treatments[recipe.target])
        binned = _with_names(codings[recipe.target].coded(training.class_attribute), recipe)
        training = replace(training, table=table.with_attributes({recipe.target: binned}))
    if not _has_classes(training):
        training = replace(
            training, treatments={i: t for i, t in training.treatments.items() if not _needs_classes(t)}
        )

    def learn(index: int) -> tuple[Coding, Attribute]:
        if start is not None and _learned_the_same(start.training, training, index):
            return start.codings[index], start.shown.attributes[index]
        coding = fit_coding(training, index, training.treatments[index])
        return coding, coding.coded(table.attributes[index])

    indices, shown = list(training.treatments), {}
    for index, learned in zip(
        indices, spread(learn, indices, table.row_count, stage(progress, 0.3, 1)), strict=True
    ):
        codings[index], shown[index] = learned
    coded = training.table.with_attributes(shown)
    return Prepared(original, recipe, tuple(outcomes), table, Trainer(training), codings, coded)


def fit_coding(training: TrainingData, index: int, treatment: Treatment) -> Coding:
    """One attribute's fill values and cuts from all rows, as the model of all rows has them."""
    table = training.table
    if _has_classes(training):
        folds = Folds.whole(training)
    else:
        folds = Folds(None, np.zeros(table.row_count, dtype=np.int32), table.weights, 1, 1, 0)
    attribute = table.attributes[index]
    return Coding.fit(attribute, treatment, RowCounter(attribute.ranking, folds).tally())[0]


def _with_names(binned: Attribute, recipe: Recipe) -> Attribute:
    """The class under the names that the user gave its bins, while there are as many bins."""
    steps = (
        s for s in recipe.learned_steps if isinstance(s, Discretize) and s.attributes == (recipe.target,)
    )
    names = next((step.names for step in steps if len(step.names) == len(binned.labels)), None)
    return replace(binned, labels=names) if names else binned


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
    suited = False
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
