"""The same table, saved or typed in other ways, gives the same dataset."""

import gzip

import pytest
import xlsxwriter

from nbgui.core.io.read import read_file, read_pasted
from nbgui.core.io.source import ReadOptions
from tests.core.io.tables import as_weka_json, columns, said

ROWS = [
    ["grower", "height", "yield", "fruit"],
    ["O'Neil", "1.5", "1200", "plum"],
    ["Ward", "2.25", "950", "pear"],
    ["O'Neil", "", "1234567", "plum"],
    ["Ward", "-0.75", "40", "pear"],
    ["van Dyk", "3", "7000", "plum"],
]


def joined(separator=",", cell=str, rows=ROWS, end="\n"):
    return "".join(separator.join(map(cell, row)) + end for row in rows)


def grouped(cell, gap, mark="."):
    return f"{int(cell):,}".replace(",", gap) if cell.isdigit() else cell.replace(".", mark)


CLEAN = joined()
SPELLINGS = {
    "semicolons": joined(";"),
    "tabs": joined("\t"),
    "bars": joined("|"),
    "windows line ends": joined(end="\r\n"),
    "old mac line ends": joined(end="\r"),
    "blank lines between rows": joined(end="\r\r\n"),
    "no last line end": CLEAN.strip(),
    "all quoted": joined(cell='"{}"'.format),
    "quoted after spaces": joined(", ", '"{}"'.format),
    "quoted as Weka does": joined(cell=lambda c: "'" + c.replace("'", "\\'") + "'" if {*c} & {*" '"} else c),
    "padded": joined(cell="  {} ".format),
    "question marks": joined(cell=lambda cell: cell or "?"),
    "NA": joined(cell=lambda cell: cell or "NA"),
    "decimal commas": joined(";", lambda cell: cell.replace(".", ",")),
    "quoted decimal commas": joined(",", lambda cell: f'"{cell.replace(".", ",")}"'),
    "german thousands": joined(";", lambda cell: grouped(cell, ".", ",")),
    "french thousands": joined(";", lambda cell: grouped(cell, "\u202f", ",")),
    "swiss thousands": joined(";", lambda cell: grouped(cell, "'")),
    "english thousands": joined(",", lambda cell: f'"{grouped(cell, ",")}"'),
    "currency": joined(cell=lambda cell: f"${cell}" if cell.isdigit() else cell),
    "typographic minus": CLEAN.replace("-", "−"),
    "no-break space": CLEAN.replace(" ", "\xa0"),
    "title": "Orchard survey\n\n" + CLEAN,
    "title with a comma": "Orchard survey, spring\n" + CLEAN,
    "padded titles": "Orchard survey,,,\nPrinted,2024-03-01,,\n,,,\n" + CLEAN,
    "comments": "# one, two, three, four, five\n# six\n" + CLEAN,
    "separator hint": "sep=;\n" + joined(";"),
    "notes": CLEAN + "\nSource: the growers\nHeights are rounded, roughly\n",
    "note straight below": CLEAN + "Measured in the spring\n",
    "long note": CLEAN + "\nRain, wind, hail, frost, and sun all count\n",
    "total": CLEAN + "Total,6,1243757,\n",
    "units": joined(rows=[ROWS[0], ["", "m", "kg", ""], *ROWS[1:]]),
    "dashes for units": joined(rows=[ROWS[0], ["", "-", "-", ""], *ROWS[1:]]),
    "group names above": ",size,,\n" + CLEAN,
    "blank columns": joined(rows=[["", *row[:2], "", *row[2:], "", ""] for row in ROWS]),
    "separator after rows": joined(rows=[ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "joined files": joined(rows=[*ROWS[:3], ROWS[0], *ROWS[3:]]),
    "markdown": joined(" | ", rows=[["", *row, ""] for row in [ROWS[0], ["---"] * 4, *ROWS[1:]]]),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": joined("\t", end="\r\n").encode("utf-16"),
    "utf-16 without bom": CLEAN.encode("utf-16-le"),
    "gzip": gzip.compress(CLEAN.encode()),
}


def test_the_clean_table(read):
    source = read(CLEAN)
    assert columns(source.dataset) == {
        "grower": ["O'Neil", "Ward", "O'Neil", "Ward", "van Dyk"],
        "height": [1.5, 2.25, None, -0.75, 3],
        "yield": [1200, 950, 1234567, 40, 7000],
        "fruit": ["plum", "pear", "plum", "pear", "plum"],
    }
    assert (source.target, source.notices, source.dataset.name) == (3, (), "table")
    assert source.summary == "Read as comma-separated text in UTF-8, with names in row 1 and a decimal point."


@pytest.mark.parametrize("name", SPELLINGS)
def test_another_spelling_reads_the_same(read, name):
    clean, source = as_weka_json(read(CLEAN).dataset), read(SPELLINGS[name])
    assert as_weka_json(source.dataset) == clean
    assert as_weka_json(read(SPELLINGS[name], **vars(source.options)).dataset) == clean


@pytest.mark.parametrize("name", ["all quoted", "german thousands", "notes", "joined files", "long note"])
def test_block_boundaries_change_nothing(read, small_blocks, monkeypatch, name):
    monkeypatch.setattr("nbgui.core.io.table.delimited._CELLS_PER_BATCH", 10)
    assert as_weka_json(read(SPELLINGS[name]).dataset) == as_weka_json(read(CLEAN).dataset)


@pytest.mark.parametrize("name", ["title", "notes", "total", "dashes for units", "joined files"])
def test_skipped_rows_are_mentioned(read, name):
    assert "skipped" in said(read(SPELLINGS[name])).lower()


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["Größe", "Früchte", "Süßkirsche", "Äpfel für Gäste"]),
        ("cp932", ["高さ", "果物の種類", "りんご", "みかんと梨"]),
        ("euc_jp", ["高さ", "果物の種類", "りんご", "みかんと梨"]),
        ("gbk", ["高度", "水果的种类", "苹果", "这是一个梨"]),
        ("big5", ["高度", "水果的種類", "蘋果", "這是一個梨"]),
        ("cp949", ["높이", "과일의 종류", "사과", "배와 포도"]),
        ("cp1251", ["высота", "фрукты", "яблоко", "спелая груша"]),
    ],
)
def test_encodings(read, encoding, words):
    height, fruit, *labels = words
    source = read(f"{height},{fruit}\n1,{labels[0]}\n2,{labels[1]}\n".encode(encoding))
    assert columns(source.dataset) == {height: [1, 2], fruit: labels}


def test_an_accent_far_down_the_file_decides_the_encoding(read):
    text = "n,town\n" + "1,Bern\n" * 60_000 + "2,Zürich und Köln\n"
    assert read(text.encode("cp1252")).dataset.attributes[1].labels == ("Bern", "Zürich und Köln")


def test_a_wrong_encoding_is_pointed_out(read):
    assert "not valid utf-8" in said(read("n,town\n1,Köln\n".encode("cp1252"), encoding="utf-8"))


def test_pasted_cells(read):
    source = read_pasted(joined("\t", end="\r\n"))
    assert as_weka_json(source.dataset) == as_weka_json(read(CLEAN).dataset)
    assert source.path is None


def test_a_workbook_with_a_cover_and_an_offset_table(read, tmp_path):
    path = tmp_path / "book.xlsx"
    with xlsxwriter.Workbook(path, {"strings_to_numbers": True}) as book:
        book.add_worksheet("Cover").write_column(0, 0, ["Orchard survey", "Spring", "Draft"])
        sheet = book.add_worksheet("Trees")
        sheet.write(0, 1, "Orchard survey")
        for number, row in enumerate(ROWS):
            sheet.write_row(number + 2, 1, row)
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Trees!$C$4:$C$8"})
        book.add_chartsheet("Chart").set_chart(chart)
        other = book.add_worksheet("Other")
        for number, row in enumerate([["x", "ripe"], [1.234, True], ["2,5", False], [1e-12, True]]):
            other.write_row(number, 0, row)
    source = read_file(path)
    assert as_weka_json(source.dataset) == as_weka_json(read(CLEAN).dataset)
    assert (source.options.sheet, source.options.header_row) == ("Trees", 3)
    assert "“Other”" in said(source)
    other = read_file(path, ReadOptions(sheet="Other")).dataset
    assert columns(other) == {"x": [1.234, 2.5, 1e-12], "ripe": ["TRUE", "FALSE", "TRUE"]}
