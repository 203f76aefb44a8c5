from dataclasses import replace

import numpy as np
import pytest

from nbgui.core.bayes.options import AUTO, CutMethod, CutRule, ModelOptions
from nbgui.core.bayes.trainer import predict_held_out
from nbgui.core.data.dataset import Kind
from nbgui.core.evaluation.evaluate import evaluate
from nbgui.core.evaluation.plan import Plan
from nbgui.core.evaluation.splits import held_out_rows
from nbgui.core.steps.columns import LeaveOut, MergeLabels, SetWeight, TreatAsMissing
from nbgui.core.steps.conversions import ChangeType
from nbgui.core.steps.editing import cuttable
from nbgui.core.steps.learned import Discretize, ReplaceMissing
from nbgui.core.steps.prepare import prepare
from nbgui.core.steps.recipe import Recipe
from nbgui.core.steps.rows import DeleteRows, EditCell, FilterRows, Relation
from nbgui.core.work import silent
from tests.tables import EVERY_MODEL, random_table, sample

# Not the steps that choose rows by their class: with other classes, they would give other folds.
STEPS = [
    Discretize((0, 1, 2)),
    Discretize((0,)),
    Discretize((1,), CutRule(CutMethod.EQUAL_WIDTH, 4)),
    Discretize((2,), CutRule(CutMethod.EQUAL_FREQUENCY, 3)),
    ReplaceMissing((0, 1, 2, 3, 4)),
    TreatAsMissing((2,), ("3",)),
    ChangeType((2,), Kind.NOMINAL),
    ChangeType((2,), Kind.NUMERIC),
    MergeLabels((3,), ("red", "grey"), "dull"),
    LeaveOut((1,)),
    SetWeight((0,), 2),
    FilterRows(False, 0, Relation.ABOVE, ("3",)),
    DeleteRows.of(np.arange(5)),
    EditCell(9, 0, "1.5"),
]


@pytest.mark.parametrize("seed", range(30))
def test_a_folds_own_classes_never_change_its_predictions(seed):
    rng = np.random.default_rng(seed)
    dataset, recipe = random_table(seed, 200, weighted=seed % 2), Recipe(4)
    for place in rng.permutation(len(STEPS))[: rng.integers(3, len(STEPS) + 1)]:
        recipe = recipe.adding(STEPS[place])
    options, training = (
        [*EVERY_MODEL.values(), AUTO.overriding(0, "kernel")][seed % 5].in_force(),
        prepare(dataset, recipe).training,
    )
    tests = held_out_rows(training.classes, Plan(folds=4))
    first = tests[0][tests[0] >= 0]

    classes = dataset.attributes[4].values.copy()
    classes[training.table.row_numbers[first]] = rng.integers(0, 3, len(first))
    tampered = dataset.with_attributes({4: replace(dataset.attributes[4], values=classes)})

    before, _ = predict_held_out(training, options, tests, silent)
    after, _ = predict_held_out(prepare(tampered, recipe).training, options, tests, silent)
    np.testing.assert_allclose(after[:, : len(first)], before[:, : len(first)], rtol=1e-5, atol=1e-12)
    assert not np.allclose(after, before)


def test_discretize_all_on_diabetes_gives_the_honest_figure():
    diabetes = sample("diabetes")
    prepared = prepare(diabetes, Recipe(8).adding(Discretize(cuttable(prepare(diabetes, Recipe(8))))))

    def right(training):
        predictions = evaluate(training, ModelOptions(), Plan()).predictions
        return (predictions.predicted == predictions.actual).sum()

    assert right(prepared.training) == 571
    # Cut once with all rows in view, as Weka's Explorer does, it would be 77.9%.
    assert right(prepare(prepared.shown, Recipe(8)).training) == 598
