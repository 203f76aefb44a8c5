"""XLS, ODS, Parquet and zip files, faults in workbooks, and the limits on each."""

import io
import struct
import zipfile
from datetime import date, time, timedelta
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter

from nbgui.core.errors import UserError
from nbgui.core.io.write import write_file
from tests.core.io.tables import columns, said
from tests.formats import cell, ods, zipped

TREES = {"height": [1.5, 2, 3.25], "picked": [6, 36, 12], "fruit": ["plum", "plum", "pêche"]}
CSV = "height,picked,fruit\n1.5,6:00,plum\n2,36:00,plum\n3.25,12:00,pêche\n"
XLS = Path(__file__).with_name("trees.xls").read_bytes()


ODS = ods(
    ("", "".join(cell("string", name) for name in TREES)),
    (
        "",
        cell("float", 1.5)
        + cell("time", "PT06H00M00S")
        + cell("string", "plum", 'table:number-rows-spanned="2"'),
    ),
    (
        'table:visibility="collapse"',
        cell("float", 2) + cell("time", "PT36H00M00S") + "<table:covered-table-cell/>",
    ),
    ("", cell("float", 3.25) + cell("time", "PT12H00M00S") + cell("string", "pêche")),
    ('table:number-rows-repeated="1048000"', '<table:table-cell table:number-columns-repeated="16000"/>'),
)


def parquet(frame):
    frame.write_parquet(data := io.BytesIO())
    return data.getvalue()


def xlsx(fill, **changes):
    """`changes` replace a text in the XML of the first sheet."""
    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Trees")
        sheet.write_row(0, 0, list(TREES))
        sheet.write_column(1, 0, TREES["height"])
        sheet.write_column(1, 1, [0.25, 1.5, 0.5], book.add_format({"num_format": "[h]:mm"}))
        sheet.write_column(1, 2, TREES["fruit"])
        fill(book, sheet)
    with zipfile.ZipFile(data) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    old, new = changes.get("old", ""), changes.get("new", "")
    return zipped({name: text.replace(old, new) for name, text in parts.items()})


PARQUET = parquet(
    pl.DataFrame(TREES | {"picked": [timedelta(hours=h) for h in TREES["picked"]]}, strict=False)
)
FILES = {
    "trees.xls": XLS,
    "trees.ods": ODS,
    "trees.xlsx": xlsx(lambda book, sheet: None),
    "trees.parquet": PARQUET,
    "text.zip": zipped({"a/trees.csv": CSV, "README.txt": "Trees", "__MACOSX/a/._trees.csv": "x"}),
    "book.zip": zipped({"trees.ods": ODS}),
    "spaced.data": CSV.replace(",", " \t  "),
    "tabs.txt": CSV.replace(",", "\t").replace("2\t", "2\t\t"),
    "zero.csv": CSV.replace("plum", "plum\0", 1),
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_same_table(read, name):
    source = read(FILES[name], name)
    assert columns(source.dataset) == TREES
    assert source.dataset.attributes[1].title == "picked (h:mm)"
    assert ("1 hidden row" in said(source)) == (name in ("trees.xls", "trees.ods", "book.zip"))


@pytest.mark.parametrize("name", ["trees.xls", "trees.ods", "trees.parquet", "text.zip"])
def test_a_cut_off_file_is_refused(read, name):
    with pytest.raises(UserError, match="damaged or cut off"):
        read(FILES[name][: len(FILES[name]) // 2], name)


def test_parquets_other_types_and_its_odd_last_row(read):
    cells = {"day": [date(2024, 3, 1)] * 4 + [None], "at": [time(8, 30)] * 4 + [None]}
    cells |= {"likes": [["a", "b"]] * 4 + [["Total"]], "ok": [True, False] * 2 + [None]}
    found = columns(read(parquet(pl.DataFrame(cells)), "a.parquet").dataset)
    assert [column[0] for column in found.values()] == ["2024-03-01T00:00:00", 8.5, "a;b", "true"]
    assert found["likes"][-1] == "Total"


def test_r_writes_row_names_and_quotes(read):
    source = read('"x" "town"\n"1" 0.5 "New  York"\n"2" NA "Oslo"\n"3" 2 "Oslo"\n', "a.txt")
    assert list(columns(source.dataset).items())[1:] == [
        ("x", [0.5, None, 2]),
        ("town", ["New  York", "Oslo", "Oslo"]),
    ]


def test_one_column_stays_one(read):
    assert columns(read("weight\n9,34\n13,6\n", decimal=",").dataset) == {"weight": [9.34, 13.6]}
    assert list(columns(read("body weight\n61 kg\n70 kg\n").dataset)) == ["body weight"]


def test_degrees_and_micrograms_in_a_western_file(read):
    source = read("Temp (°C),PM10 (µg/m³),class\n1,2,a\n".encode("cp1252"))
    assert list(columns(source.dataset))[:2] == ["Temp (°C)", "PM10 (µg/m³)"]


def test_an_unknown_error_is_a_missing_value(read):
    data = xlsx(
        lambda book, sheet: sheet.write_formula(2, 0, "=1/0", None, "#DIV/0!"), old="#DIV/0!", new="#SPILL!"
    )
    assert columns(read(data, "a.xlsx").dataset)["height"] == [1.5, None, 3.25]


def test_a_fault_on_another_sheet_matters_only_there(read):
    def fill(book, sheet):
        other = book.add_worksheet("Scratch")
        other.write(0, 0, 1)
        other.write(1_000_000, 200, 1)

    assert columns(read(xlsx(fill), "a.xlsx").dataset) == TREES
    with pytest.raises(UserError, match=r"“Scratch” cannot be read.*nearly empty"):
        read(xlsx(fill), "a.xlsx", sheet="Scratch")


@pytest.mark.parametrize("result", ["<v></v>", "", "<v>0</v>"])
def test_formulas_without_results_and_hidden_cells_are_named(read, result):
    def fill(book, sheet):
        sheet.write_column(0, 3, ["twice", "=A2*2", "=A3*2", "=A4*2"])
        sheet.set_column(0, 1, options={"hidden": True})

    notices = said(read(xlsx(fill, old="</f><v>0</v>", new=f"</f>{result}"), "a.xlsx"))
    assert "formulas in column D have no saved results" in notices
    assert "2 hidden columns" in notices


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"a.csv": CSV, "b.csv": CSV}), "several files: “a.csv” and “b.csv”"),
        (zipped({"a.zip": FILES["text.zip"]}), "another zip"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "not a workbook"),
        (
            ods(
                (
                    'table:number-rows-repeated="900000"',
                    cell("float", 1, 'table:number-columns-repeated="900"'),
                )
            ),
            "limit",
        ),
        (ods(("", cell("string", "") + '<text:s text:c="3000000000"/>')), "limit"),
        (
            XLS.replace(struct.pack("<4H", 0xFD, 10, 3, 2), struct.pack("<4H", 0xFD, 10, 65_000, 60_000)),
            "limit",
        ),
    ],
    ids=range(6),
)
def test_a_refusal_names_its_cause(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content, "a.zip")


def test_the_limits_hold_for_what_is_packed(read, monkeypatch):
    monkeypatch.setattr("nbgui.core.io.content.MAX_BYTES", 100_000)
    monkeypatch.setattr("nbgui.core.limits.MAX_CELLS", 5_000)
    shared, long = pl.DataFrame({"a": ["x" * 1_000] * 200}), pl.DataFrame({"a": ["x" * 200_000]})
    many, nested = pl.DataFrame({"a": [1] * 6_000}), pl.DataFrame({"a": [[1] * 6_000]})
    for bomb in (
        zipped({"a.csv": "x" * 200_000}),
        *map(parquet, (shared, shared.cast(pl.Categorical), long, many, nested)),
    ):
        with pytest.raises(UserError, match="limit"):
            read(bomb, "bomb")


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_times_are_saved_as_times(read, tmp_path, name):
    write_file(read(CSV).dataset, tmp_path / name)
    saved = (tmp_path / name).read_bytes()
    dataset = read(saved, name).dataset
    assert (columns(dataset), dataset.attributes[1].title) == (TREES, "picked (h:mm)")
    assert saved.startswith(b"\xef\xbb\xbf") == (name == "out.csv")
