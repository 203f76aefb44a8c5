"""What predict and convert do with the files that they read."""

import csv

import pytest

from nbgui.cli import main
from nbgui.core.actions.new_rows import answer_file, save_answers
from nbgui.core.errors import UserError
from nbgui.core.evaluation.runs import Setup
from nbgui.core.io.as_written import write_beside
from nbgui.core.io.read import read_file
from nbgui.core.project import Project
from nbgui.core.project.load import load_project
from nbgui.core.project.save import save_project
from nbgui.core.steps.replay import read_further
from tests.core.io.test_formats import FILES
from tests.setups import setup_of
from tests.tables import table

TRAINING = "x,colour,y\n" + "".join(f"{i}.5,{'red' if i < 6 else 'blue'},{'ab'[i > 5]}\n" for i in range(12))


def predict(tmp_path, new, *options, training=TRAINING):
    (tmp_path / "old.csv").write_text(training, encoding="utf-8")
    (tmp_path / "new.csv").write_text(new, encoding="utf-8")
    paths = [str(tmp_path / name) for name in ("old.csv", "new.csv", "out.csv")]
    assert main(["predict", *paths[:2], "-o", paths[2], *options]) == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as out:
        return list(csv.DictReader(out))


@pytest.mark.parametrize(
    "cells",
    [
        ["9007199254740993", "9007199254740995", "12345678901234567891"],
        ["02134", "02134-1234", "10001"],
        ["101", "102", "A103"],
        ["$5", "€5", "7%"],
        ["2024-01-02T03:04:05+02:00", "2024-01-03T00:30:00+02:00", "2024-01-04T03:04:05+02:00"],
        ["1.5", "-2", ""],
    ],
)
def test_a_column_that_the_model_does_not_use_is_copied(tmp_path, cells):
    rows = predict(tmp_path, "own,x,colour\n" + "".join(f"{cell},1,red\n" for cell in cells))
    assert [row["own"] for row in rows] == cells
    assert [row["predicted y"] for row in rows] == ["a"] * 3


def test_a_cell_that_the_model_cannot_read_is_kept(tmp_path):
    rows = predict(tmp_path, "x,colour\n1,red\nbroken,blue\n11,blue\n")
    assert [(row["x"], row["predicted y"]) for row in rows] == [("1", "a"), ("broken", "b"), ("11", "b")]


def test_the_new_file_need_not_share_the_datas_title_rows(tmp_path):
    rows = predict(tmp_path, "x,colour\n1,red\n11,blue\n", "--header-row", "2", training=f"Title\n{TRAINING}")
    assert [row["predicted y"] for row in rows] == ["a", "b"]


def test_convert_does_not_replace_what_it_reads(tmp_path, capfd):
    (tmp_path / "data.csv").write_text(f"Title\n{TRAINING}")
    assert main(["convert", str(tmp_path / "data.csv"), str(tmp_path / "data.csv")]) == 1
    assert "would replace data.csv" in capfd.readouterr().err
    assert (tmp_path / "data.csv").read_text().startswith("Title")


def predicted_text(tmp_path, training, new, *options):
    (tmp_path / "old.csv").write_text(training, encoding="utf-8")
    (tmp_path / "new").write_bytes(new.encode() if isinstance(new, str) else new)
    paths = [str(tmp_path / name) for name in ("old.csv", "new", "out.csv")]
    assert main(["predict", *paths[:2], "-o", paths[2], "--model", "classic", *options]) == 0
    return (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()


def test_the_command_always_writes_commas_for_programs_to_read(tmp_path):
    lines = predicted_text(tmp_path, TRAINING, "x;colour\n1,5;red\n", "--last-row", "12")
    assert lines[0] == "x,colour,predicted y,probability of a,probability of b"
    assert lines[1].startswith('"1,5",red,a,0.9')


@pytest.mark.parametrize("name", ["trees.xls", "trees.ods", "trees.parquet", "text.zip"])
def test_every_format_is_predicted_with_its_own_cells(tmp_path, name):
    training = "picked,y\n" + "5:00,a\n7:00,a\n30:00,b\n40:00,b\n" * 2
    lines = predicted_text(tmp_path, training, FILES[name])
    assert lines[0].startswith("\ufeffheight,picked,fruit,predicted y")
    assert lines[2].replace(":00:00", ":00").replace("2.0", "2").startswith("2,36:00,plum,b,")
    assert lines[3].startswith("3.25,12:00")


QUESTIONS = "Q1,Q2,Q3\nHow heavy?,Do you take tea?,Back?\n"
SURVEY = QUESTIONS + "".join(f"{60 + n} kg,{'Tea' * (n > 5)},{'ab'[n > 5]}\n" for n in range(12))


@pytest.mark.parametrize(
    ("new", "answers"),
    [
        ("Q1,Q2\nHow heavy?,Do you take tea?\n61kg,\n", "a"),
        ("Q1,Q2\n-5 kg,\n70,Tea\n", "ab"),
        ("Q1,Q2\n150 lb,\n#NULL!,Tea\n", "ab"),
        ('Q2\nTea\n""\nTea\n', "bab"),
    ],
)
def test_a_new_survey_is_read_as_the_old_one_was(tmp_path, new, answers):
    lines = predicted_text(tmp_path, SURVEY, new)
    own = new.replace('""', "").splitlines()[-len(answers) :]
    assert [line.rsplit(",", 2)[0] for line in lines[1:]] == [
        f"{c},{a}" for c, a in zip(own, answers, strict=True)
    ]


def test_a_file_without_a_header_is_cut_into_as_many_columns_as_the_old_one(tmp_path):
    training = "1.5\t2\t1\n7.5\t\t9\t2\n2.5\t3\t1\n8.5\t8\t2\n"
    assert predicted_text(tmp_path, training, "1.5\t2\n8\t\t9\n")[2].startswith("8,9,2,")


def test_a_file_that_changed_is_not_copied(tmp_path):
    path = tmp_path / "new.csv"
    path.write_text(TRAINING)
    setup = Setup.of(read_file(path))
    new = read_further(path, setup.source, setup.prepared)
    path.write_text(TRAINING.replace("red", "green"))
    with pytest.raises(UserError, match=r"new\.csv has changed since it was read"):
        write_beside(new, [], (), tmp_path / "out.csv")


def test_only_a_projects_copy_of_a_table_is_said_to_lose_its_spelling(tmp_path):
    (tmp_path / "new.csv").write_text("x\n1.50\n9\n")
    setup = setup_of(table("aabb", x=[1, 2, 8, 9]))
    run = answer_file(setup, read_further(tmp_path / "new.csv", setup.source, setup.prepared))
    assert save_answers(run, tmp_path / "out.csv") == ()
    save_project(Project(setup, (run,)), tmp_path / "work.nbgui")
    notices = save_answers(load_project(tmp_path / "work.nbgui").runs[0], tmp_path / "out.csv")
    assert "not their spelling" in notices[-1].fact
