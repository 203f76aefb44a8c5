"""A project with something of everything. `python -m tests.core.project.work PATH` saves it."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from nbgui.core.actions.comparing import run_comparison
from nbgui.core.actions.new_rows import answer_file
from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.decision import Rule, Threshold
from nbgui.core.bayes.options import AUTO, TEXTBOOK, CutMethod, CutRule, ModelOptions, Prior
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.evaluation.measures import Measure
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.runs import Setup
from nbgui.core.foreword import Foreword
from nbgui.core.io.read import read_pasted
from nbgui.core.io.source import ReadOptions, Source
from nbgui.core.notice import Notice
from nbgui.core.project import Project
from nbgui.core.project.save import save_project
from nbgui.core.steps.answers import SplitAnswers
from nbgui.core.steps.columns import (
    LeaveOut,
    MergeLabels,
    MergeSpellings,
    Rename,
    RenameLabels,
    SetWeight,
    TreatAsMissing,
    UseAnyway,
)
from nbgui.core.steps.conversions import ChangeType, DatePart, ReadAsWords, TakeDatePart
from nbgui.core.steps.learned import Discretize, GroupRare, KeepMostUseful, ReplaceMissing
from nbgui.core.steps.new_columns import NewColumn, Operation
from nbgui.core.steps.prepare import prepare
from nbgui.core.steps.recipe import Recipe
from nbgui.core.steps.rows import DeleteRows, DropDuplicates, EditCell, FilterRows, Relation, SampleRows
from tests.tables import random_table

FIRST_RECIPE = Recipe(
    4,
    (
        Rename(0, "größe <b>"),
        TreatAsMissing((2,), ("0",)),
        ChangeType((2,), Kind.NOMINAL),
        MergeLabels((3,), ("red", "grey"), "暖"),
        MergeSpellings((3,), ("green",)),
        SetWeight((1,), 0.5),
        TakeDatePart((5,), DatePart.MONTH),
        LeaveOut((6,)),
        FilterRows(False, 1, Relation.ABOVE, ("20",)),
        DeleteRows.of(np.array([3, 4])),
        EditCell(7, 0, "1.25"),
        DropDuplicates(),
        SampleRows(90, 3),
    ),
    (ReplaceMissing((0, 3)), Discretize((1,), CutRule(CutMethod.EQUAL_FREQUENCY, 4))),
)
# With the steps that format 1 did not have.
RECIPE = Recipe.of(
    4,
    (
        *FIRST_RECIPE.steps,
        ReadAsWords((6,)),
        RenameLabels((4,), ("c0",), ("first",)),
        NewColumn((0, 1), "ratio", Operation.RATIO),
        SplitAnswers((3,), ";", ("green",), ("is green",)),
        UseAnyway(4, (0,)),
        GroupRare((2,), 8),
        KeepMostUseful(count=4),
    ),
)


def source(seed, folder):
    table = random_table(seed, 80, weighted=True)
    seen = Attribute("seen", Kind.DATE, np.arange(80) * 5 * 86_400_000.0, date_format="yyyy-MM-dd")
    notes = replace(Attribute.nominal("note", [f"n{i}\n" for i in range(80)]), kind=Kind.TEXT)
    table = replace(table, attributes=(*table.attributes, seen, notes), description="Generated.")
    options = ReadOptions("utf-8", ";", ",", 1, kinds={"note": Kind.TEXT})
    return Source(table, 4, folder / f"table-{seed}.csv", "Read as CSV.", (Notice("A notice."),), options)


def make_project(folder=Path("/home/private")):
    data = source(1, folder)
    options = ModelOptions("kernel", Prior.OBSERVED, 0.5, 1.5).overriding(0, "normal")
    setup = Setup(data, prepare(data.dataset, RECIPE), options, Plan(seed=3, folds=4, repeats=2))
    on_file = replace(setup, plan=Plan(Method.TEST_FILE), test_file=source(2, folder))
    pasted = read_pasted("size\tkind\n" + "".join(f"{i}.5\t{'ab'[i > 5]}\n" for i in range(12)))
    earlier = Setup(pasted, prepare(pasted.dataset, Recipe(1)), ModelOptions(), Plan(Method.SPLIT))
    rule = Rule(((0, 1, 5.0),), Threshold(np.int64(2), np.float64(0.3), tuned=True))
    auto = replace(setup, options=AUTO.weighing(1, 0.5), rule=rule)
    runs = (
        run_test(setup),
        run_test(on_file),
        run_comparison(setup),
        replace(run_test(earlier), name="Mine"),
        run_test(auto),
        answer_file(replace(setup, options=TEXTBOOK, rule=rule), on_file.test_file),
    )
    return Project(on_file, runs, runs[1], Foreword("A title", "A conclusion."), Measure.LOG_LOSS)


if __name__ == "__main__":
    save_project(make_project(), Path(sys.argv[1]))
