from typing import get_args

import msgspec
import numpy as np
import pytest

from nbgui.core.bayes.options import CutMethod, CutRule
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.steps.answers import SplitAnswers
from nbgui.core.steps.catalogue import AnyLearnedStep, AnyTableStep
from nbgui.core.steps.columns import (
    LeaveOut,
    MergeLabels,
    MergeSpellings,
    Rename,
    RenameLabels,
    SetWeight,
    TreatAsMissing,
    UseAnyway,
    putting_back,
)
from nbgui.core.steps.conversions import ChangeType, DatePart, ReadAsWords, TakeDatePart, convert
from nbgui.core.steps.editing import effect, parse_cuts, preview_cuts, with_step
from nbgui.core.steps.learned import Discretize, GroupRare, KeepMostUseful, ReplaceMissing
from nbgui.core.steps.new_columns import NewColumn, Operation
from nbgui.core.steps.prepare import prepare
from nbgui.core.steps.recipe import Recipe
from nbgui.core.steps.rows import DeleteRows, DropDuplicates, EditCell, FilterRows, Relation, SampleRows
from tests.tables import random_table, sample, table

SMALL = table("abcab", x=[0, 2.5, None, 10, 0], colour=["red", "NA", "blue", None, "red"])
EVERY_STEP = [
    LeaveOut((0,)),
    Rename(0, "y"),
    TreatAsMissing((0,), ("0",)),
    MergeLabels((1,), ("red", "blue"), "paint"),
    MergeSpellings((1,), ("Red",)),
    SetWeight((0,), 0.5),
    ChangeType((0,), Kind.NOMINAL),
    TakeDatePart((0,), DatePart.MONTH),
    ReadAsWords((1,)),
    RenameLabels((1,), ("red",), ("rouge",)),
    NewColumn((0,), "half", Operation.RATIO, 2),
    SplitAnswers((1,), ";", ("red",), ("is red",)),
    UseAnyway(2, (0,)),
    FilterRows(True, 0, Relation.ABOVE, ("1",)),
    SampleRows(50, 7),
    DeleteRows.of(np.array([1])),
    EditCell(0, 1, None),
    DropDuplicates(),
    Discretize((0,), CutRule(CutMethod.MANUAL, cuts=(1.5,))),
    ReplaceMissing((0,)),
    GroupRare((1,), 2),
    KeepMostUseful(count=1),
]


def cells(attribute):
    return [attribute.cell_text(row) for row in range(len(attribute.values))]


def run(dataset, *steps):
    recipe = Recipe(len(dataset.attributes) - 1)
    for step in steps:
        recipe = with_step(recipe, step)
    return prepare(dataset, recipe)


def test_every_step_survives_a_project_file():
    assert {type(step) for step in EVERY_STEP} == set(get_args(AnyTableStep | AnyLearnedStep))
    saved = msgspec.json.encode(EVERY_STEP)
    assert msgspec.json.decode(saved, type=list[AnyTableStep | AnyLearnedStep]) == EVERY_STEP


@pytest.mark.parametrize("step", EVERY_STEP, ids=lambda step: type(step).__name__)
def test_steps_bear_a_table_without_rows(step):
    assert run(SMALL.take(np.arange(0)), step).shown.row_count == 0


def test_column_steps_share_what_they_do_not_change():
    after = run(
        SMALL, Rename(1, "hue"), SetWeight((1,), 2), LeaveOut((1,)), TreatAsMissing((0,), ("0",))
    ).table
    assert after.attributes[1].values is SMALL.attributes[1].values
    assert after.attributes[2] is SMALL.attributes[2]
    assert (after.attributes[1].name, after.attributes[1].weight, after.attributes[1].usable) == (
        "hue",
        2,
        False,
    )
    assert cells(after.attributes[0]) == [None, "2.5", None, "10", None]


def test_labels_are_named_by_text_and_may_be_absent():
    steps = TreatAsMissing((1,), ("NA", "absent")), MergeLabels((1,), ("red", "blue", "green"), "paint")
    colour = run(SMALL, *steps).table.attributes[1]
    assert (cells(colour), colour.labels) == (["paint", None, "paint", None, "paint"], ("paint",))


def test_a_step_that_no_longer_fits_is_skipped_with_its_reason():
    prepared = run(SMALL, Rename(0, "colour"), MergeLabels((0,), ("0",), "few"), EditCell(0, 0, "ten"))
    reasons = [outcome.skipped_because for outcome in prepared.outcomes]
    assert all(word in reason for word, reason in zip(["already", "categories", "ten"], reasons, strict=True))
    assert prepared.table is SMALL


def test_numbers_become_categories_in_order_and_come_back():
    labelled = convert(SMALL.attributes[0], Kind.NOMINAL)
    assert labelled.labels == ("0", "2.5", "10")
    np.testing.assert_array_equal(convert(labelled, Kind.NUMERIC).values, SMALL.attributes[0].values)


def test_labels_that_are_no_numbers_are_said_to_be_lost_or_refused():
    prepared = run(table("ab", x=["7", "many"]), ChangeType((0,), Kind.NUMERIC))
    assert cells(prepared.table.attributes[0]) == ["7", None]
    assert "missing for 1 other label" in prepared.outcomes[0].description
    with pytest.raises(UserError, match="None of the values"):
        convert(SMALL.attributes[1], Kind.NUMERIC)


def test_dates_give_days_months_and_weekdays():
    texts = Attribute.nominal("when", ["1970-01-03", "2024-02-29T23:59:59", "1969-12-31T12:00:00", None])
    dates = convert(texts, Kind.DATE)
    assert cells(dates) == cells(texts)
    assert convert(dates, Kind.NUMERIC).values[[0, 2]].tolist() == [2, -0.5]
    assert cells(TakeDatePart((0,), DatePart.MONTH).change(dates)) == ["Jan", "Feb", "Dec", None]
    assert cells(TakeDatePart((0,), DatePart.WEEKDAY).change(dates)) == ["Sat", "Thu", "Wed", None]


@pytest.mark.parametrize(
    ("step", "kept"),
    [
        (FilterRows(True, 0, Relation.AT_LEAST, ("2.5",)), [1, 3]),
        (FilterRows(False, 0, Relation.BELOW, ("2.5",)), [1, 2, 3]),
        (FilterRows(True, 0, Relation.AT_MOST, ("2.5",)), [0, 1, 4]),
        (FilterRows(True, 1, Relation.IS, ("red", "blue")), [0, 2, 4]),
        (FilterRows(False, 1, Relation.MISSING), [0, 1, 2, 4]),
    ],
)
def test_conditions(step, kept):
    assert run(SMALL, step).table.row_numbers.tolist() == kept


def test_a_dropped_class_is_gone():
    assert run(SMALL, FilterRows(False, 2, Relation.IS, ("b",))).training.class_labels == ("a", "c")


def test_the_sample_is_stratified_and_seeded():
    diabetes = sample("diabetes")
    first, again, other = (run(diabetes, SampleRows(10, seed)) for seed in (1, 1, 2))
    assert first.training.class_weights.tolist() == other.training.class_weights.tolist() == [50, 27]
    assert (
        first.table.row_numbers.tolist()
        == again.table.row_numbers.tolist()
        != other.table.row_numbers.tolist()
    )


def test_the_sample_never_changes():
    assert run(sample("weather.nominal"), SampleRows(40, 1)).table.row_numbers.tolist() == [
        3,
        5,
        6,
        10,
        12,
        13,
    ]


def test_rows_keep_their_numbers_when_earlier_steps_go():
    steps = DeleteRows.of(np.array([0])), DeleteRows.of(np.array([2])), EditCell(3, 1, "pink")
    for start, kept in (0, [1, 3, 4]), (1, [0, 1, 3, 4]):
        after = run(SMALL, *steps[start:]).table
        assert after.row_numbers.tolist() == kept
        assert after.attributes[1].cell_text(kept.index(3)) == "pink"


def test_half_a_million_deleted_rows_are_saved_compactly():
    rows = np.random.default_rng(0).permutation(1_000_000)[:500_000]
    step = DeleteRows.of(rows)
    assert len(msgspec.json.encode(step)) < 200_000
    left = step.apply(Dataset("", (Attribute("x", Kind.NUMERIC, np.zeros(1_000_000)),)), 0).row_numbers
    assert len(left) == 500_000
    assert not np.isin(left, rows).any()
    with pytest.raises(UserError, match="damaged"):
        DeleteRows(1, b"nonsense").apply(SMALL, 2)


def test_ticking_and_cutting_again_keep_the_list_short():
    recipe = run(SMALL, LeaveOut((0,)), Rename(0, "y"), LeaveOut((1,))).recipe
    assert recipe.steps == (LeaveOut((0, 1)), Rename(0, "y"))
    assert putting_back(putting_back(recipe, (0,)), (1,)).steps == (Rename(0, "y"),)
    wide = CutRule(CutMethod.EQUAL_WIDTH)
    recipe = run(random_table(0), Discretize((0, 1)), Discretize((0,)), Discretize((0,), wide)).recipe
    assert recipe.steps == (Discretize((1,)), Discretize((0,), wide))


@pytest.mark.parametrize("method", list(CutMethod))
@pytest.mark.parametrize("index", [0, 1])
def test_the_preview_shows_the_cuts_that_applying_gives(method, index):
    dataset, rule = random_table(2, missing=0.3), CutRule(method, 4, (1.0,))
    before = run(dataset, Discretize((0,), CutRule(CutMethod.EQUAL_WIDTH, 2)), ReplaceMissing((0, 1)))
    after = prepare(dataset, with_step(before.recipe, Discretize((index,), rule)))
    assert preview_cuts(before, index, rule) == tuple(after.codings[index].cuts[0])


def test_typed_cuts():
    for text in "9, 6.5 -1", "6.5,9,-1", "−1; 6.5; 9, 9,":
        assert parse_cuts(text) == (-1, 6.5, 9)
    assert parse_cuts("6,5 9") == parse_cuts("6,5; 9", ",") == parse_cuts("6.5, 9", ",") == (6.5, 9)
    for text in "6,500", "1,000,000", "000", "six", "inf":
        with pytest.raises(UserError, match=text):
            parse_cuts(text)


def test_the_effect_of_a_step_is_counted_before_it_is_added():
    prepared = run(SMALL)
    assert effect(TreatAsMissing((0,), ("0",)), prepared) == "That makes 2 cells missing."
    assert effect(DeleteRows.of(np.array([1])), prepared) == "That keeps 4 of 5 rows."
    with pytest.raises(UserError, match="no rows"):
        effect(FilterRows(True, 0, Relation.ABOVE, ("99",)), prepared)


@pytest.mark.parametrize(
    ("labels", "kind", "expected", "unit"),
    [
        (["61 kg", "70.5 kg", "heavy"], Kind.NUMERIC, ["61", "70.5", None], "kg"),
        (["<0.5", "2", "5+"], Kind.NUMERIC, ["0.5", "2", "5"], ""),
        (["8:30", "17:05"], Kind.NUMERIC, ["08:30", "17:05"], ""),
        (["25/03/2024", "01/04/2024"], Kind.DATE, ["2024-03-25", "2024-04-01"], ""),
    ],
)
def test_a_change_of_type_reads_labels_as_a_table_is_read(labels, kind, expected, unit):
    changed = convert(Attribute.nominal("x", labels), kind)
    assert (cells(changed), changed.unit) == (expected, unit)
