import math
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest

from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.options import CutMethod, CutRule
from nbgui.core.clock import Clock
from nbgui.core.data.dataset import EPOCH, Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.reports.privacy import Privacy
from nbgui.core.steps.answers import select_all_mark, splitting
from nbgui.core.steps.checks import check_data
from nbgui.core.steps.columns import LeaveOut, MergeLabels, Rename, SetWeight, TreatAsMissing
from nbgui.core.steps.conversions import ChangeType
from nbgui.core.steps.editing import effect, parse_cuts, renaming_classes, using, with_step, without_step
from nbgui.core.steps.learned import Discretize
from nbgui.core.steps.new_columns import SPANS, NewColumn, Operation, likeliest_operation
from nbgui.core.steps.prepare import prepare
from nbgui.core.steps.recipe import Recipe
from nbgui.core.steps.replay import replay
from nbgui.core.steps.rows import EditCell
from tests.setups import setup_of, source_of
from tests.tables import table

TRIPS = table("aabb", tip=[1.5, 1.05, 3, None], fare=[10, 7, 0, 8], zone=["x", "y", "x", "y"])
RATE = NewColumn((0, 1), "rate", Operation.RATIO)
LOG_TIP = NewColumn((0,), "log tip", Operation.LOG10)
ZONE_AGAIN = NewColumn((2,), "zone again", Operation.COPY)
HALVES = CutRule(CutMethod.MANUAL, cuts=(0.15,))


def cells(attribute):
    return [attribute.cell_text(row) for row in range(len(attribute.values))]


def made(operation, *sources, **more):
    step = NewColumn(tuple(range(len(sources))), "new", operation, **more)
    return step.apply(Dataset("", sources), 0).attributes[-1]


def recipe_of(target, *steps):
    recipe = Recipe(target)
    for step in steps:
        recipe = with_step(recipe, step)
    return recipe


def in_use(prepared):
    return [prepared.table.attributes[index].name for index in prepared.training.predictors]


def only(dataset, *indices):
    return source_of(replace(dataset, attributes=tuple(dataset.attributes[index] for index in indices)))


def test_parts_of_dates_agree_with_the_calendar():
    seconds = np.random.default_rng(0).integers(-4e9, 4e9, 200)
    moments = [EPOCH + timedelta(seconds=int(each)) for each in seconds]
    dates = Attribute("when", Kind.DATE, np.append(seconds * 1000.0, np.nan))
    for operation, part in {
        Operation.HOUR: lambda moment: str(moment.hour),
        Operation.YEAR: lambda moment: str(moment.year),
        Operation.WEEKDAY: lambda moment: datetime.ctime(moment)[:3],
        Operation.MONTH: lambda moment: datetime.ctime(moment)[4:7],
    }.items():
        assert cells(made(operation, dates)) == [*map(part, moments), None]
    later = replace(dates, values=dates.values + 5_430_000)
    assert set(cells(made(Operation.TIME_BETWEEN, dates, later))) == {"1:30:30", None}
    much_later = replace(dates, values=dates.values + 3.5 * 86_400_000)
    assert set(cells(made(Operation.DAYS_BETWEEN, dates, much_later))) == {"3.5", None}
    assert [likeliest_operation([dates, end]) for end in (later, much_later)] == list(SPANS)


def test_times_of_day_run_past_midnight():
    start, end = (replace(Attribute.numeric("t", [at]), clock=Clock.TIME_OF_DAY) for at in (23.5, 0.25))
    assert cells(made(Operation.TIME_BETWEEN, start, end)) == ["0:45"]
    assert cells(made(Operation.HOUR, start)) == ["23"]
    assert parse_cuts("0:45, 1:30 2") == (0.75, 1.5, 2)


def test_arithmetic_and_its_gaps():
    tip, fare = TRIPS.attributes[:2]
    assert cells(made(Operation.RATIO, tip, fare)) == ["0.15", "0.15", None, None]
    assert cells(made(Operation.SUM, tip, fare)) == ["11.5", "8.05", "3", None]
    assert cells(made(Operation.PRODUCT, tip, number=100)) == ["150", "105", "300", None]
    assert cells(made(Operation.DIFFERENCE, fare, number=9, number_first=True)) == ["-1", "2", "9", "1"]
    np.testing.assert_allclose(
        made(Operation.LOG, fare).values, [*map(math.log, (10, 7)), np.nan, math.log(8)]
    )
    prepared = prepare(TRIPS, Recipe(3))
    assert effect(RATE, prepared) == "It is missing in 1 row, as it would divide by zero."
    with pytest.raises(UserError, match="No row"):
        effect(NewColumn((0,), "x", Operation.RATIO, 0), prepared)
    with pytest.raises(UserError, match="already called"):
        effect(NewColumn((0,), "fare", Operation.COPY), prepared)


def test_units_are_kept_only_where_they_are_sure():
    km = replace(Attribute.numeric("far", [3]), unit="km")
    took = replace(Attribute.numeric("took", [0.5]), clock=Clock.DURATION)
    assert made(Operation.RATIO, km, took).title == "new (km/h)"
    assert made(Operation.SUM, km, number=1).unit == "km"
    assert cells(made(Operation.SUM, took, took)) == ["1:00"]
    assert cells(made(Operation.PRODUCT, took, number=60)) == ["30"]
    assert not any(made(operation, km, km).unit for operation in (Operation.RATIO, Operation.PRODUCT))


def test_what_a_class_is_made_from_is_left_out_until_it_is_put_back():
    recipe = recipe_of(4, RATE, LOG_TIP, ZONE_AGAIN, Discretize((4,), HALVES))
    guarded = prepare(TRIPS, recipe)
    assert in_use(guarded) == ["zone", "class", "zone again"]
    assert in_use(prepare(TRIPS, replace(recipe, target=0))) == ["fare", "zone", "class", "zone again"]
    assert len(in_use(prepare(TRIPS, replace(recipe, target=3)))) == 6
    with_fare = prepare(TRIPS, using(TRIPS, recipe, (1,)), earlier=[guarded])
    assert in_use(with_fare) == ["fare", "zone", "class", "zone again"]
    finding = check_data(with_fare)[0]
    assert "“fare”, so it may give it away" in finding.sentence
    assert in_use(prepare(TRIPS, with_step(with_fare.recipe, finding.fix))) == in_use(guarded)


def test_a_result_says_what_was_left_out():
    setup = setup_of(table("ab" * 10, x=range(20)), NewColumn((1,), "again", Operation.COPY))
    assert "the same data: “again”." in run_test(setup).sentences(grave=False)[0]


def test_taking_a_column_out_takes_what_needs_it_and_renumbers_the_rest():
    twice = NewColumn((4,), "twice", Operation.PRODUCT, 2)
    steps = LeaveOut((1,)), RATE, twice, ZONE_AGAIN, SetWeight((4, 6), 2), LeaveOut((5, 6)), Rename(4, "r")
    recipe = recipe_of(5, *steps, Discretize((5,), HALVES))
    assert not any(outcome.skipped_because for outcome in prepare(TRIPS, recipe).outcomes)
    shorter = without_step(source_of(TRIPS), recipe, recipe.steps.index(RATE))
    assert shorter == Recipe(3, (ZONE_AGAIN, SetWeight((4,), 2), LeaveOut((1, 4))))


def test_a_later_mend_reaches_the_columns_that_were_worked_out():
    copy = NewColumn((0,), "as it was", Operation.COPY)
    mends = EditCell(2, 1, "6"), TreatAsMissing((0, 5), ("1.5", "0.15"))
    found = prepare(TRIPS, recipe_of(3, copy, RATE, LeaveOut((0, 1)), *mends)).table.attributes
    assert (cells(found[4])[0], cells(found[5])) == ("1.5", [None, None, "0.5", None])
    retyped = RATE, ChangeType((1,), Kind.NOMINAL), EditCell(0, 1, "free")
    assert recipe_of(3, *retyped).steps == retyped


def test_a_skipped_step_keeps_the_places_of_later_columns():
    steps = ChangeType((0,), Kind.NOMINAL), RATE, ZONE_AGAIN, MergeLabels((5,), ("x",), "z")
    prepared = prepare(TRIPS, recipe_of(3, *steps))
    assert [bool(outcome.skipped_because) for outcome in prepared.outcomes] == [False, True, False, False]
    for data in (prepared.table, replay(prepared, source_of(TRIPS)).table):
        assert cells(data.attributes[5]) == ["z", "y", "z", "y"]
    assert len(Privacy(False).steps(prepared)) == 3


def test_other_files_need_only_what_the_columns_in_use_are_made_from():
    prepared = prepare(TRIPS, recipe_of(3, RATE, LeaveOut((0, 1, 2))))
    whole = replay(prepared, only(TRIPS, 1, 0), classes=False)
    assert cells(whole.table.attributes[4]) == cells(prepared.table.attributes[4])
    assert list(map(str, whole.notices)) == ["“rate” counts as missing in 1 row, as it would divide by zero."]
    (notice,) = replay(prepared, only(TRIPS, 1), classes=False).notices
    assert str(notice) == "The file lacks the column “tip”, so “rate” counts as missing in 4 rows."
    ready = replay(prepared, only(prepared.table, 4), classes=False)
    assert (cells(ready.table.attributes[4]), ready.notices) == (cells(prepared.table.attributes[4]), ())
    with pytest.raises(UserError, match="uses: “tip” and “fare”"):
        replay(prepared, only(TRIPS, 2))


def test_a_class_that_is_made_and_named_is_made_again_for_a_test_file():
    recipe = recipe_of(4, RATE, Discretize((4,), CutRule(CutMethod.MANUAL, cuts=(0.1,))))
    recipe = with_step(recipe, renaming_classes(prepare(TRIPS, recipe), ["low", "high"]))
    prepared = prepare(TRIPS, with_step(recipe, Discretize((4,), HALVES)))
    tested = replay(prepared, source_of(table("aa", tip=[1, 5], fare=[10, 10], zone=["x", "y"])))
    assert cells(tested.table.attributes[4]) == ["low", "high"]
    assert "into “low” ≤ 0.15 and “high” > 0.15 (" in prepared.outcomes[-1].description
    assert replay(prepared, only(TRIPS, 2, 3), classes=False).notices == ()
    assert "no column “tip” to check" in str(replay(prepared, only(TRIPS, 1, 2, 3)).notices[0])


def test_classes_can_swap_names_but_not_share_one():
    plain = prepare(TRIPS, Recipe(3))
    swapped = prepare(TRIPS, recipe_of(3, renaming_classes(plain, ["b", "a"])))
    assert cells(replay(swapped, source_of(TRIPS)).table.attributes[3]) == list("bbaa")
    for names in (["c", "c"], ["", "b"], ["a", "b"]):
        with pytest.raises(UserError):
            renaming_classes(plain, names)


@pytest.mark.parametrize(
    ("labels", "mark"),
    [
        (["1", "1,2", "2,3", "3"], ","),
        (["Tea;Coffee", "Coffee", "Tea;Milk, warm", "Milk, warm"], ";"),
        (["Fruit (apples, pears), Nuts", "Nuts", "Fruit (apples, pears)"], ","),
        (["Paris, France", "Lyon, France", "Singapore", "New York, New York", "Rome, Italy"], None),
        (["Yes, often", "Yes, rarely", "No, never", "No"], None),
        (["red", "blue"], None),
    ],
)
def test_select_all_answers_are_told_from_other_commas(labels, mark):
    assert select_all_mark(Attribute.nominal("q", labels)) == mark


def test_parts_that_are_never_apart_are_one_answer_and_a_long_question_leaves_it_room():
    question = "Which benefits do you use? Select all that apply"
    survey = table("abab", **{question: ["Gym,Care, on-site", "Care, on-site", "Gym, Bus", "Bus"]})
    made = prepare(survey, recipe_of(1, splitting(survey, 0))).table.attributes[2:]
    assert {column.name.removeprefix("Which benefits do you use?… "): cells(column) for column in made} == {
        "Bus": ["no", "no", "yes", "yes"],
        "Care, on-site": ["yes", "yes", "no", "no"],
        "Gym": ["yes", "no", "yes", "no"],
    }


def test_an_empty_column_is_found_apart_from_one_that_few_answered():
    survey = table("abab", nobody=[np.nan] * 4, few=[1.5, np.nan, np.nan, np.nan])
    said = [finding.sentence for finding in check_data(prepare(survey, Recipe(2)))]
    assert said == ["nobody is empty.", "few is missing in 75% of the rows."]


def test_the_data_check_splits_answers_and_new_files_follow():
    survey = table("abab", drinks=["Tea;Coffee", "Coffee", None, "Tea"])
    (finding,) = check_data(prepare(survey, Recipe(1)))
    assert finding.fix == splitting(survey, 0)
    assert not any(each.kind for each in check_data(prepare(survey.take(np.array([2, 2])), Recipe(1))))
    prepared = prepare(survey, recipe_of(1, finding.fix))
    assert in_use(prepared) == ["drinks: Coffee", "drinks: Tea"]
    assert cells(prepared.table.attributes[3]) == ["yes", "no", None, "yes"]
    new = replay(prepared, source_of(table("aa", drinks=["Milk; coffee", "Tea"])))
    assert [cells(column) for column in new.table.attributes[2:]] == [["yes", "no"], ["no", "yes"]]
    assert new.notices == ()
    assert "drinks: Tea" in in_use(prepare(survey, replace(prepared.recipe, target=2)))
    assert without_step(source_of(survey), prepared.recipe, 0) == Recipe(1)
