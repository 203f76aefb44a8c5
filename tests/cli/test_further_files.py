"""Test files and files to predict are read as the training data was."""

import csv
import json
from datetime import datetime
from zipfile import ZipFile

import pytest
import xlsxwriter

from nbgui.cli import main
from nbgui.core.data.dataset import Kind
from nbgui.core.evaluation.runs import Setup
from nbgui.core.io.read import read_file, read_pasted
from nbgui.core.io.source import AmbiguousTable, ReadOptions
from nbgui.core.project import Project
from nbgui.core.project.load import load_project
from nbgui.core.project.save import save_project
from nbgui.core.steps.conversions import DatePart, TakeDatePart
from nbgui.core.steps.matching import match_labels
from nbgui.core.steps.prepare import prepare
from nbgui.core.steps.recipe import Recipe
from nbgui.core.steps.replay import read_further

GERMAN = "income;years;class\n3.137;2,5;low\n6.261;2,5;high\n3.507;8,5;low\n6.483;7,5;high\n"
ENGLISH = 'income,years,class\n"3,137",2.5,low\n"6,261",2.5,high\n"3,507",8.5,low\n"6,483",7.5,high\n'
MIXED = "income;years;rate;class\n3.137;2,5;0.5;low\n6.261;2,5;1.25;high\n3.507;8,5;2;low\n"
ARFF = "@relation r\n@attribute income numeric\n@attribute class {low,high}\n@data\n3137,low\n6261,high\n"
DAY_FIRST = "day,paid,class\n25/01/2024,25/01/2024,winter\n03/07/2024,03/07/2024,summer\n"
LABELS = "city;class\nKøge;a\nÅrhus;b\nKøge;a\n"


def saved(path, content):
    if isinstance(content, dict):
        with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
            for name, rows in content.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def setup_with_months(source):
    recipe = Recipe(source.target)
    if dates := tuple(i for i, a in enumerate(source.dataset.attributes) if a.kind is Kind.DATE):
        recipe = recipe.adding(TakeDatePart(dates, DatePart.MONTH))
    plain = Setup.of(source)
    return Setup(source, prepare(source.dataset, recipe), plain.options, plain.plan)


def first_column(setup, path, **given):
    table = read_further(path, setup.source, setup.prepared, ReadOptions(**given)).dataset
    return [table.attributes[0].cell_text(row) for row in range(table.row_count)]


def call(*arguments):
    return main([str(argument) for argument in arguments])


@pytest.mark.parametrize(
    ("training", "new", "expected"),
    [
        (GERMAN, "income;years\n6.500;4\n", ["6500"]),
        (GERMAN, "income;years\n6,500;4\n", ["6.5"]),
        (GERMAN, " INCOME;Years\n6.500;4\n", ["6500"]),
        (GERMAN, "years;income\n6.125;4\n", ["6.125"]),
        (GERMAN, "income\n6.500\n", ["6500"]),
        (GERMAN, "income,years\n6.500,4\n", ["6500"]),
        (GERMAN, "years\tincome\n6.500\t4\n", ["6.5"]),
        (GERMAN, 'income,years\n"6,500",4.5\n', ["6500"]),
        (GERMAN, "income;years\n6.500;4\n7.25;4\n", ["6.5", "7.25"]),
        (GERMAN, "income;years\n6.500;4.5\n", ["6500"]),
        (GERMAN, "income;years;other\n6.500;4;1.234\n", ["6500"]),
        (GERMAN, "income;years\n" + "7;4\n" * 1100 + "6.500;4\n", ["7"] * 1100 + ["6500"]),
        (GERMAN, "income,years\n" + "7,4\n" * 1100 + "6.5,4\n", ["7"] * 1100 + ["6.5"]),
        (GERMAN, "List;of;people;here\nincome;years;;\n6.500;4;;\n", ["6500"]),
        (GERMAN, {"New": [["income", "years"], [6.261, 4]]}, ["6.261"]),
        (GERMAN, {"New": [["income", "years"], ["6.500", 4.5], [7000, 3]]}, ["6500", "7000"]),
        (GERMAN, {"Other": [["a", "b"], *[[1, 2]] * 20], "New": [["income", "years"], [65, 4]]}, ["65"]),
        (GERMAN, ARFF.replace("3137", "6.500"), ["6.5", "6261"]),
        (ENGLISH, 'income,years\n"6,500",4\n', ["6500"]),
        (ENGLISH, "years;income\n6,500;4\n", ["6.5"]),
        (ENGLISH, "years\n6,5\n7,25\n", ["6.5", "7.25"]),
        (MIXED, "rate;income\n1.250;6.500\n", ["1.25"]),
        (MIXED, "income;rate\n6.500;1.5\n", ["6500"]),
        (ARFF, "income;x\n6.500;a\n", ["6500"]),
        (ARFF, "income,x\n6.500,a\n", ["6.5"]),
        (DAY_FIRST, "day\n01/07/2025\n", ["2025-07-01"]),
        (DAY_FIRST.replace("25/01", "01/25"), "day\n01/07/2025\n", ["2025-01-07"]),
        (DAY_FIRST, "day\n01/07/2025\n01/13/2025\n", ["2025-01-07", "2025-01-13"]),
        (DAY_FIRST, "day,paid\n01/07/2025,01/13/2025\n", ["2025-01-07"]),
        (DAY_FIRST.replace("25/01", "01/25", 1), "day,paid\n01/07/2025,13/01/2025\n", ["2025-01-07"]),
        (
            "@relation r\n@attribute day date dd/MM/yyyy\n@attribute c {a}\n@data\n01/02/2024,a\n",
            "day\n01/07/2025\n",
            ["2025-07-01"],
        ),
        ("x,class\nNone,a\nsome,b\n", "x,n\nnone,NA\nNA,1\n", ["none", None]),
        (LABELS, "city;x\nKøge;1\n".encode("cp1252"), ["Køge"]),
    ],
)
def test_cells_mean_what_they_did_in_training(tmp_path, training, new, expected):
    setup = setup_with_months(read_file(saved(tmp_path / "old", training)))
    save_project(Project(setup), tmp_path / "work.nbgui")
    path = saved(tmp_path / "new", new)
    for way in (setup, load_project(tmp_path / "work.nbgui").setup, setup_with_months(read_pasted(training))):
        assert first_column(way, path) == expected


@pytest.mark.parametrize(
    ("training", "new", "given", "expected"),
    [
        ("day,class\n2024-01-25,a\n", "day\n01/07/2025\n", {"day_first": True}, "2025-07-01"),
        (ARFF, "income;x\n150.500;a\n", {"decimal": ","}, "150500"),
        (ENGLISH, "years;income\n650,500;4\n", {"decimal": ","}, "650.5"),
        (ENGLISH, "years;income\n650,500;4\n", {"decimal": "."}, "650500"),
    ],
)
def test_what_nothing_settles_is_asked(tmp_path, training, new, given, expected):
    setup, path = setup_with_months(read_pasted(training)), saved(tmp_path / "new", new)
    with pytest.raises(AmbiguousTable, match=new.split("\n")[1][:7]):
        first_column(setup, path)
    assert first_column(setup, path, **given) == [expected]


def test_the_training_datas_encoding_and_separator_need_not_be_given_again(tmp_path):
    old = saved(tmp_path / "old", "city class\nЯр a\nЮг b\nЯр a\n".encode("koi8-r"))
    setup = Setup.of(read_file(old, ReadOptions(encoding="koi8-r", separator=" ")))
    for encoding in ("koi8-r", "utf-8"):
        assert first_column(setup, saved(tmp_path / "new", "city x\nЮг 1\n".encode(encoding))) == ["Юг"]


def test_a_project_of_format_1_keeps_its_marks_and_order(tmp_path):
    source = read_pasted("day;x;y;rate;c\n01/02/2024;2500,5;1,5;0.5;a\n", ReadOptions(day_first=True))
    save_project(Project(setup_with_months(source)), tmp_path / "new.nbgui")
    with ZipFile(tmp_path / "new.nbgui") as new, ZipFile(tmp_path / "old.nbgui", "w") as old:
        for name in set(new.namelist()) - {"project.json"}:
            old.writestr(name, new.read(name))
        contents = json.loads(new.read("project.json")) | {"version": 1}
        del contents["sources"][0]["options"]["habits"]
        contents["sources"][0]["notices"] = ["Unlike the rest, “rate” can only be read with a decimal point."]
        old.writestr("project.json", json.dumps(contents))
    setup = load_project(tmp_path / "old.nbgui").setup
    for name, cell, expected in [
        ("day", "01/07/2025", "2025-07-01"),
        ("x", "6.500", "6500"),
        ("rate", "6.500", "6.5"),
    ]:
        assert first_column(setup, saved(tmp_path / "new", f"{name};z\n{cell};a\n")) == [expected]


OWN = [
    ["income", "icd9", "lot", "visit", "country", "note"],
    ["6.500", "250.10", "12E3", "25/03/2024", "NA", "-"],
    ["NA", "250.1", "45E2", "26/03/2024", "?", 'a "b", c'],
    ["", "", "", "", "", ""],
    ["3.100", "401.00", "7E10", "27/03/2024", "FR", "-1.234,5"],
]


def predicted(tmp_path, new, suffix):
    out = tmp_path / f"out{suffix}"
    assert call("predict", saved(tmp_path / "old.csv", GERMAN), saved(tmp_path / "new", new), "-o", out) == 0
    return out


def test_every_cell_comes_out_as_it_was_written(tmp_path):
    new = "".join(";".join(row) + "\n" for row in OWN)
    rows = list(csv.reader(predicted(tmp_path, new, ".csv").read_text("utf-8").splitlines()))
    assert [row[:6] for row in rows] == OWN
    assert [row[6] for row in rows[1::3]] == ["high", "low"]
    assert rows[3][6:] == [""] * 3
    for column, (_, *cells) in zip(
        read_file(predicted(tmp_path, new, ".arff")).dataset.attributes, zip(*OWN, strict=True), strict=False
    ):
        assert [column.cell_text(row) or "" for row in range(4)] == cells
    with ZipFile(predicted(tmp_path, new, ".xlsx")) as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert all(f">{cell}<" in sheet for row in OWN for cell in row[:5] if cell)


def test_nothing_is_said_of_a_column_that_is_only_copied(tmp_path, capfd):
    predicted(tmp_path, "income;years;country;n\n1;NA;NA;1\n2;1;DE;2\n3;1;de;x\n", ".csv")
    guess, answers = capfd.readouterr().err.splitlines()
    assert "class was guessed" in guess
    assert "The model answers" in answers


def test_a_workbooks_numbers_and_dates_stay_so(tmp_path):
    new = {
        "New": [["income", "when", "n"], [6500, datetime(2024, 3, 25), 0.1], [3100, datetime(2024, 3, 26), 2]]
    }
    kinds = [a.kind for a in read_file(predicted(tmp_path, new, ".arff")).dataset.attributes[:3]]
    assert kinds == [Kind.NUMERIC, Kind.DATE, Kind.NUMERIC]
    assert "\n6500,2024-03-25,0.1,high," in predicted(tmp_path, new, ".csv").read_text()


def test_copied_text_does_not_become_a_formula(tmp_path):
    out = predicted(tmp_path, "income;note\n1;=A1\n2;-1+A1\n3;'=A1\n", ".csv")
    assert [row["note"] for row in csv.DictReader(out.read_text().splitlines())] == [
        "'=A1",
        "'-1+A1",
        "'=A1",
    ]


def test_a_closing_full_stop_is_forgiven_where_one_label_fits():
    assert match_labels([">50K.", " <=50k.", "50K", "."], ["<=50K", ">50K"]) == [1, 0, None, None]
    assert match_labels(["etc", "a.", "B.", "1.5"], ["etc.", "a", "a.", "b", "B", "15"]) == [0, 2, None, None]


def test_a_file_whose_classes_all_differ_says_so_first(tmp_path, capfd):
    test = saved(tmp_path / "test.csv", GERMAN.replace("low", "poor").replace("high", "rich"))
    assert call("evaluate", saved(tmp_path / "old.csv", GERMAN), "--test", test, "--class", "class") == 0
    out, errors = capfd.readouterr()
    assert "holds “poor” and “rich”, but the training data has “high” and “low”" in errors.splitlines()[0]
    assert "test set ===\n\nNo row can be scored" in out
