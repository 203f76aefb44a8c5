from dataclasses import replace

import numpy as np
import pytest

from nbgui.core.actions.new_rows import answer_file, save_answers
from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.options import CutMethod, CutRule
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.io.read import read_file
from nbgui.core.io.source import NO_HEADER, ReadOptions
from nbgui.core.steps.columns import LeaveOut, MergeLabels, Rename, TreatAsMissing
from nbgui.core.steps.conversions import ChangeType
from nbgui.core.steps.learned import Discretize, ReplaceMissing
from nbgui.core.steps.matching import match_columns, match_labels
from nbgui.core.steps.replay import replay
from nbgui.core.steps.rows import EditCell, FilterRows, Relation
from tests.setups import setup_of, source_of
from tests.tables import random_table, table

TRAINING = table("aabb", size=[1, 2, 3, 4], colour=["red", "blue", "red", "pink"])


def replayed(found, *steps, training=TRAINING):
    done = replay(setup_of(training, *steps).prepared, source_of(found))
    cells = {a.name: [a.cell_text(row) for row in range(found.row_count)] for a in done.table.attributes}
    return cells, " ".join(map(str, done.notices))


def scrambled(dataset, rng):
    """Other orders of columns and labels, numbers as text, shouted names, and a column too many."""
    columns = [Attribute.numeric("extra", range(dataset.row_count))]
    for attribute in dataset.attributes:
        cells = [attribute.cell_text(row) for row in range(dataset.row_count)]
        labels = rng.permutation(sorted(set(cells) - {None})).tolist()
        columns.append(Attribute.nominal(f" {attribute.name.upper()}", cells, labels))
    return replace(dataset, attributes=tuple(columns[at] for at in rng.permutation(len(columns))))


@pytest.mark.parametrize("seed", range(4))
def test_a_scrambled_copy_is_tested_as_the_training_set_is(seed):
    data = random_table(seed, weighted=True)
    steps = (
        Rename(0, "tall"),
        TreatAsMissing((2,), ("3",)),
        ChangeType((2,), Kind.NOMINAL),
        MergeLabels((3,), ("red", "green"), "warm"),
        Discretize((1,)),
        ReplaceMissing((0, 3)),
    )
    own = run_test(setup_of(data, *steps, plan=Plan(Method.TRAINING_SET))).outcome.predictions
    run = run_test(setup_of(data, *steps, test=scrambled(data, np.random.default_rng(seed))))
    for field in ("probabilities", "actual", "weights"):
        np.testing.assert_array_equal(getattr(run.outcome.predictions, field), getattr(own, field))
    assert not any("Test file" in notice.fact for notice in run.notices)


def test_what_became_missing_is_counted():
    cells, notices = replayed(table("abz", size=["1", "big", None], colour=["teal", "teal", "RED "]))
    assert cells == {"size": ["1", None, None], "colour": [None, None, "red"], "class": ["a", "b", None]}
    assert "“size”, what cannot be read as numbers counts as missing in 1 row" in notices
    assert "(“teal”) counts as missing in 2 rows" in notices
    assert "“RED ” as “red”" in notices
    assert "holds “z”, but the training data has “a” and “b”, so 1 of 3 rows cannot be scored" in notices


def test_a_missing_column_is_named_unless_it_is_left_out():
    cells, notices = replayed(table("ab", size=[1, 2]))
    assert cells["colour"] == [None, None]
    assert notices == "The file lacks the column “colour”, so it counts as missing in 2 rows."
    assert replayed(table("ab", size=[1, 2]), LeaveOut((1,)))[1] == ""


def test_steps_on_rows_stay_with_the_training_file():
    steps = FilterRows(True, 0, Relation.ABOVE, ("1",)), EditCell(1, 0, "9")
    assert replayed(TRAINING, *steps)[0]["size"] == ["1", "2", "3", "4"]


def test_a_change_of_type_that_fits_no_cell_leaves_them_missing():
    training = table("ab", code=["1", "2"])
    cells, notices = replayed(table("ab", code=["x", "y"]), ChangeType((0,), Kind.NUMERIC), training=training)
    assert cells["code"] == [None, None]
    assert "in 2 rows" in notices


def test_a_numeric_class_gets_the_training_datas_cuts():
    def prices(*values):
        return Dataset("", (Attribute.numeric("x", values), Attribute.numeric("price", values)))

    step = Discretize((1,), CutRule(CutMethod.EQUAL_WIDTH, 2))
    assert replayed(prices(4, 6, 900), step, training=prices(0, 10))[0]["price"] == ["≤ 5", "> 5", "> 5"]


def test_columns_are_found_under_either_name_but_never_guessed():
    assert match_columns(["a", "b"], ["x", "b"], ["b", "x"]) == {0: 1, 1: 0}
    assert match_columns(["a", "b"], ["x", "a"], ["x", "a"]) == {0: 0, 1: 1}
    assert match_columns(["a", "b"], ["x", "a"], ["a", "b"]) == {0: 0, 1: 1}
    assert match_columns(["Age"], ["Age"], ["age", "AGE"]) == {}


def test_labels_are_forgiven_only_where_one_fits():
    assert match_labels(["1.0", "Yes", "7", "nan"], ["1", "yes", "07", "007"]) == [0, 1, None, None]
    assert match_labels(["12345678901234567891"], ["12345678901234567890"]) == [None]


def test_a_file_with_nothing_in_common_is_refused():
    with pytest.raises(UserError, match="none of the columns"):
        replayed(table("ab", other=[1, 2]))


def test_a_file_without_a_header_cannot_slip_sideways():
    short = replace(source_of(table("ab", size=[1, 2])), options=ReadOptions(header_row=NO_HEADER))
    with pytest.raises(UserError, match="no header"):
        replay(setup_of(table("ab", size=[1, 2], x=[1, 2], y=[1, 2])).prepared, short)


def test_predictions_never_take_a_name_that_the_file_has(tmp_path):
    setup = setup_of(TRAINING)
    new = source_of(TRAINING)
    for name in ("once.csv", "twice.csv"):
        save_answers(answer_file(setup, new), tmp_path / name)
        new = read_file(tmp_path / name)
    names = [attribute.name for attribute in new.dataset.attributes[-3:]]
    assert names == ["predicted class (2)", "probability of a (2)", "probability of b (2)"]


def test_a_change_of_type_reads_a_new_file_as_it_read_the_training_data():
    steps = ChangeType((0,), Kind.NUMERIC), ChangeType((1,), Kind.DATE), ChangeType((1,), Kind.NOMINAL)
    training = table("aba", size=["1,5", "2,25", "3"], day=["25/03/2024", "01/04/2024", "01/04/2024"])
    cells, _ = replayed(table("a", size=["1,250"], day=["01/04/2024"]), *steps, training=training)
    assert (cells["size"], cells["day"]) == (["1.25"], ["2024-04-01"])


def test_another_unit_is_pointed_out():
    def weighed(unit):
        plain = table("ab", size=[1, 2])
        return plain.with_attributes({0: replace(plain.attributes[0], unit=unit)})

    assert (
        replayed(weighed("lb"), training=weighed("kg"))[1]
        == "“size” is in lb here, but in kg in the training data."
    )
