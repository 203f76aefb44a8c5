"""Saving, and reading back what was saved."""

import argparse
import csv
import random
import sys
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from nbgui.cli import convert
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.errors import Cancelled, UserError
from nbgui.core.io.atomic import ChangedOnDisk, replacing, stamp
from nbgui.core.io.formulas import spreadsheet_safe
from nbgui.core.io.read import read_file
from nbgui.core.io.write import write_file
from tests.core.io.tables import as_weka_json, columns
from tests.core.io.test_arff_cases import CASES

MARKS = [*"ab?%{},'\"\\ \t\n\r\0\x1a\x85\xa0\u2028@=梨ע7", "\\n", "@data", "😀"]
NUMBERS = [0, -0.5, 0.1 + 0.2, 1e300, 1e-300, 5e-324, 2.0**53, 1e16, np.inf, -np.inf, np.nan]
FORMULAS = ["+", "-", "=1+1", "@SUM(A1)", "'=quoted", "-1+cmd|x", "{=A1}", "<r>a&b</r>", "it's", 'a "b", c']


def random_dataset(chance):
    def texts(count):
        return list(
            dict.fromkeys("".join(chance.choices(MARKS, k=chance.randrange(4))) for _ in range(count))
        )

    rows, attributes = chance.randrange(8), []
    for name in texts(5):
        kind, labels = chance.choice(list(Kind)), texts(4)
        if kind.has_labels:
            attribute = Attribute.nominal(name, chance.choices([*labels, None], k=rows), labels)
        elif kind is Kind.DATE:
            moments = [0, 86_400_000, -3e12, 1_614_834_367_000, 1_614_834_367_089, None]
            attribute = Attribute.numeric(name, chance.choices(moments, k=rows))
            attribute = replace(attribute, date_format=chance.choice([None, "dd/MM/yy", "d MMM yyyy h:mm a"]))
        else:
            attribute = Attribute.numeric(name, chance.choices(NUMBERS, k=rows))
        attributes.append(replace(attribute, kind=kind, weight=chance.choice([1.0, 0.0, 0.1])))
    weights = chance.choice([None, np.array(chance.choices([1, 0, 1 / 3], k=rows))])
    return Dataset(texts(1)[0], tuple(attributes), weights, "Two\n lines")


def test_arff_keeps_everything(tmp_path):
    chance = random.Random(1)
    for _ in range(150):
        dataset = random_dataset(chance)
        assert write_file(dataset, tmp_path / "a.arff") == ()
        back = read_file(tmp_path / "a.arff").dataset
        assert as_weka_json(back) == as_weka_json(dataset)
        assert (back.name, back.description) == (dataset.name, dataset.description)


def test_arff_keeps_date_patterns(tmp_path):
    dataset = read_file(CASES[0].with_name("date_patterns.arff")).dataset
    write_file(dataset, tmp_path / "a.arff")
    back = read_file(tmp_path / "a.arff").dataset
    assert [a.date_format for a in back.attributes] == [a.date_format for a in dataset.attributes]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_tables_keep_values_and_text(tmp_path, name):
    moments = Attribute.numeric("seen", [1_614_834_367_089, -3e12, None, 0, 0] * 4)
    attributes = (
        Attribute.numeric("=x", (NUMBERS * 2)[:20]),
        replace(moments, kind=Kind.DATE),
        Attribute.nominal("果物", FORMULAS * 2),
    )
    assert write_file(Dataset("d", attributes), tmp_path / name) == ()
    assert as_weka_json(read_file(tmp_path / name).dataset) == as_weka_json(Dataset("d", attributes))


def test_nothing_is_saved_as_a_formula(tmp_path):
    dataset = Dataset("d", (Attribute.nominal("=name", FORMULAS),))
    write_file(dataset, tmp_path / "a.csv")
    write_file(dataset, tmp_path / "a.xlsx")
    with (tmp_path / "a.csv").open(encoding="utf-8") as file:
        assert not [row for row in csv.reader(file) if row[0][0] in "=+-@"]
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")
    assert [spreadsheet_safe(text) for text in ("-1.5", "+", "\t=1", "a=b")] == ["-1.5", "'+", "'\t=1", "a=b"]


def test_what_a_table_cannot_hold_is_said(tmp_path):
    fruit = Attribute.nominal("fruit", ["plum", "?", None], ["plum", "?"])
    dataset = Dataset("d", (replace(fruit, weight=2),), np.array([1, 2.0, 1]))
    said = " ".join(map(str, write_file(dataset, tmp_path / "a.csv")))
    for loss in (
        "rows' weights",
        "attributes' weights",
        "their order",
        "empty or ?",
        "every value is missing",
    ):
        assert loss in said


@pytest.mark.parametrize("name", ["a.arff", "a.csv", "a.xlsx"])
@pytest.mark.parametrize(("failure", "raised"), [(Cancelled(), Cancelled), (OSError(28, "Full"), UserError)])
def test_a_failed_save_leaves_the_old_file(tmp_path, name, failure, raised):
    def fail(share):
        raise failure

    (tmp_path / name).write_text("old")
    with pytest.raises(raised):
        write_file(Dataset("d", (Attribute.numeric("x", [1]),)), tmp_path / name, fail)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


def test_places_that_cannot_be_saved_to(tmp_path):
    with pytest.raises(UserError, match="folder does not exist"), replacing(tmp_path / "none" / "a.csv"):
        pass
    with pytest.raises(UserError, match="not a file"), replacing(tmp_path):
        pass
    with pytest.raises(UserError, match="end its name with"):
        write_file(Dataset("d", ()), tmp_path / "a.json")


def test_convert_takes_the_reading_options(tmp_path, capsys):
    (tmp_path / "in.txt").write_text("Prices\n1.234;01/02/2024;7\n950;03/02/2024;7\n")
    parser = argparse.ArgumentParser()
    convert.add_arguments(parser)
    options = ["--separator", "semicolon", "--decimal", "comma", "--dates", "day-first"]
    options += ["--encoding", "ascii", "--type", "Column 3=text"]
    args = parser.parse_args([str(tmp_path / "in.txt"), str(tmp_path / "out.arff"), *options])
    convert.run(args)
    assert columns(read_file(tmp_path / "out.arff").dataset) == {
        "Column 1": [1234, 950],
        "Column 2": ["2024-02-01T00:00:00", "2024-02-03T00:00:00"],
        "Column 3": ["7", "7"],
    }
    assert "Skipped 1 row" in capsys.readouterr().err


def test_a_sheet_is_well_formed_whatever_the_text_and_width(tmp_path):
    texts = ["a\x01b", "_x0041_", "a\r\nb", "<&>]]>", "😀\ufffe"]
    wide = [Attribute.nominal(f"c{number}", texts) for number in range(703)]
    write_file(Dataset("d", tuple(wide)), tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        parts = {name: ElementTree.fromstring(archive.read(name)) for name in archive.namelist()}
    cells = parts["xl/worksheets/sheet1.xml"].findall(".//{*}c")
    assert [cells[at].get("r") for at in (25, 26, 701, 702, -1)] == ["Z1", "AA1", "ZZ1", "AAA1", "AAA6"]
    assert ["".join(cell.itertext()) for cell in cells[703::703]] == [
        "a_x0001_b",
        "_x005F_x0041_",
        "a_x000D_\nb",
        "<&>]]>",
        "😀_xFFFE_",
    ]


def test_a_file_that_changes_during_the_save_is_kept(tmp_path):
    (path := tmp_path / "a.csv").write_text("old")
    with pytest.raises(ChangedOnDisk), replacing(path, known=stamp(path)) as scratch:
        scratch.write_text("ours")
        path.write_text("theirs")
    assert [found.read_text() for found in tmp_path.iterdir()] == ["theirs"]


def test_a_table_without_columns_is_refused(tmp_path):
    with pytest.raises(UserError, match="no columns"):
        write_file(Dataset("empty", ()), tmp_path / "a.csv")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions.")
def test_saving_keeps_a_files_permissions(tmp_path):
    (path := tmp_path / "a.csv").touch(0o600)
    with replacing(path) as scratch:
        scratch.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
