"""Bad input gives a dataset or a UserError, and limits hold before the memory is taken."""

import gzip
import random
import zipfile
from contextlib import suppress

import pytest
import xlsxwriter

from nbgui.core.errors import Cancelled, UserError
from nbgui.core.io.read import preview, read_file
from nbgui.core.io.write import write_file
from tests.core.io.tables import columns
from tests.core.io.test_arff_cases import CASES
from tests.core.io.test_table_spellings import CLEAN, SPELLINGS

HEADER = "@relation r\n@attribute height numeric\n@attribute fruit {plum,pear}\n@data\n"
PIECES = [*",;\t\n\r\"'%{}?\\ -.e0", "\0", "é", "@data", "1e999", "NA", "01/02/03", "\n\n", "{0 1}", "date"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "It is empty"),
        ("a.csv", "\n \n,,\n", "It is empty"),
        ("a.csv", bytes(range(256)) * 4, "not a text file"),
        ("a.arff", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(50), "not a text file"),
        ("a.csv", '[{"a": 1, "b": 2}]', "JSON"),
        ("a.xlsx", b"PK\x03\x04 cut", "damaged or cut off"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "XLS workbook that is damaged"),
        ("a.arff.gz", gzip.compress(HEADER.encode())[:-12], "cut-off gzip"),
        ("a.arff", HEADER[:39], "ends before its @data|Line 3"),
        ("a.arff", HEADER + "1,plum\n2,fig\n", r"Line 6, column 2 \(“fruit”\): “fig” is not among"),
        ("a.arff", HEADER + "1_0,plum\n", r"Line 5, column 1 \(“height”\): “1_0” is not a number"),
        ("a.arff", HEADER + "1,plum,{-1}\n", "Line 5 has the weight"),
        ("a.arff", HEADER + "1,plum,{1e308}\n", "Line 5 has the weight"),
        ("a.arff", HEADER + "{2 1}\n", "Line 5 has the index “2”"),
        ("a.csv", "a,b\n1,x\n2,y,z\n3,x\n4,y\n", "Line 3 has 3 cells for 2 columns, so “z” in column 3"),
        ("a.csv", 'a,b\n1,x\n2,"y\n3,x\n', "Line 3 opens a quotation"),
        ("a.csv", "a,b,c\n1,2,x\n3,4,y\n5,6", "middle of line 4"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_refusal_names_the_file_and_the_cause(read, name, content, message):
    with pytest.raises(UserError, match=rf"^Cannot open {name}\. .*({message})"):
        read(content, name)


def test_a_missing_file_a_folder_and_an_unknown_encoding(read, tmp_path):
    with pytest.raises(UserError, match=r"Cannot open none\.csv"):
        read_file(tmp_path / "none.csv")
    with pytest.raises(UserError, match="folder"):
        read_file(tmp_path)
    with pytest.raises(UserError, match="no encoding named “zip”"):
        read(CLEAN, encoding="zip")


def mutated(data, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice([0, 0, 1, 3, 20, 200])
        data = (
            data[:start]
            + chance.choice([b"", chance.choice(PIECES).encode(), data[start:end] * 2])
            + data[end:]
        )
    return data


def fuzz(read, name, originals, seed, count):
    """Returns how many opened."""
    chance, opened = random.Random(seed), 0
    for _ in range(count):
        with suppress(UserError):
            source = read(mutated(chance.choice(originals), chance), name)
            cells = columns(source.dataset)
            assert 0 <= source.target < len(cells) == len(source.dataset.attributes)
            assert all(len(a.values) == source.dataset.row_count for a in source.dataset.attributes)
            opened += 1
    return opened


def test_mutated_arff(read):
    assert fuzz(read, "a.arff", [path.read_bytes() for path in CASES], 1, 600) > 30


def test_mutated_tables(read):
    originals = [text.encode() if isinstance(text, str) else text for text in SPELLINGS.values()]
    assert fuzz(read, "a.csv", originals, 1, 120) > 30


def test_sparse_rows_count_as_dense(read):
    header = "@relation r\n" + "".join(f"@attribute a{i} numeric\n" for i in range(2_000)) + "@data\n"
    with pytest.raises(UserError, match="limit is 250,000,000 cells"):
        read(header + "{}\n" * 125_001, "a.arff")
    assert read(header + "% remark\n" * 125_001 + "{}\n", "a.arff").dataset.row_count == 1


def test_short_lines_count_as_whole_rows(read):
    names = ",".join(f"a{i}" for i in range(2_000))
    with pytest.raises(UserError, match="limit is 250,000,000 cells"):
        read(f"{names}\n" + "1,2\n" * 125_001, header_row=1, separator=",")


def test_too_many_attributes(read, monkeypatch):
    with pytest.raises(UserError, match="limit is 100,000"):
        read("a," * 100_001 + "a\n")
    monkeypatch.setattr("nbgui.core.io.arff.header.MAX_ATTRIBUTES", 1)
    with pytest.raises(UserError, match="limit of 1 attributes"):
        read(HEADER, "a.arff")


def test_size_counts_after_decompression(read, monkeypatch, tmp_path):
    monkeypatch.setattr("nbgui.core.io.content.MAX_BYTES", 1_000_000)
    for bomb in (gzip.compress(b"1\n" * 600_000), gzip.compress(b"1\n" * 1_000) * 600):
        with pytest.raises(UserError, match="more than the limit"):
            read(bomb, "a.csv.gz")
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 1_000_001)
    with pytest.raises(UserError, match="more than the limit"):
        read_file(tmp_path / "a.xlsx")


def test_a_shared_text_counts_in_every_cell(tmp_path, monkeypatch):
    monkeypatch.setattr("nbgui.core.io.content.MAX_BYTES", 1_000_000)
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["short", *["long" * 5_000] * 60])
    with pytest.raises(UserError, match="more than the limit"):
        read_file(tmp_path / "a.xlsx")


@pytest.mark.parametrize(("column", "message"), [(16_000, "of 16,001 attributes"), (200, "nearly empty")])
def test_a_sheet_with_cells_in_far_corners(tmp_path, column, message):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, 1)
        sheet.write(1_000_000, column, 1)
    with pytest.raises(UserError, match=message):
        preview(tmp_path / "a.xlsx")


@pytest.mark.parametrize("name", ["a.arff", "a.csv", "a.xlsx"])
def test_reading_can_be_stopped_at_any_report(read, tmp_path, small_blocks, name):
    write_file(read(CLEAN).dataset, tmp_path / name)
    shares = []
    read_file(tmp_path / name, progress=shares.append)
    assert len(shares) > 3
    assert all(0 <= share <= 1 for share in shares)
    for allowed in range(0, len(shares) - 2, 2):
        reports = iter(range(allowed))

        def stop(share, reports=reports):
            if next(reports, None) is None:
                raise Cancelled

        with pytest.raises(Cancelled):
            read_file(tmp_path / name, progress=stop)


def test_a_hexadecimal_number_overflows_to_infinity_as_in_java(read):
    source = read(
        "@relation r\n@attribute x numeric\n@data\n0x1p1024\n-0xFFFFFFFFFFp999\n0x1p-9999\n0x1.8p1\n"
    )
    assert source.dataset.attributes[0].values.tolist() == [float("inf"), float("-inf"), 0, 3]
