"""What predict and convert do with the files that they read."""

import csv

import pytest

from nbgui.cli import main

TRAINING = "x,colour,y\n" + "".join(f"{i}.5,{'red' if i < 6 else 'blue'},{'ab'[i > 5]}\n" for i in range(12))


def predict(tmp_path, new, *options, training=TRAINING):
    (tmp_path / "old.csv").write_text(training, encoding="utf-8")
    (tmp_path / "new.csv").write_text(new, encoding="utf-8")
    paths = [str(tmp_path / name) for name in ("old.csv", "new.csv", "out.csv")]
    assert main(["predict", *paths[:2], "-o", paths[2], *options]) == 0
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as out:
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
