"""Tables that could be misread without anyone noticing."""

import pytest
import xlsxwriter

from nbgui.core.data.dataset import Kind
from nbgui.core.errors import UserError
from nbgui.core.io.read import read_file
from nbgui.core.io.source import ReadOptions
from tests.core.io.tables import columns, kinds, said, table

FRUIT = "".join(f"{row % 5}.5,{row % 3}.25,{row % 7}.1,{('plum', 'pear')[row % 2]}\n" for row in range(12))


@pytest.mark.parametrize("name", ["", "Unnamed: 0", "...1"])
@pytest.mark.parametrize("index", [[0, 2, 7, 9], [3, 0, 2, 1], [0, 1, 0, 1]])
def test_an_index_is_set_aside(read, name, index):
    source = read(table(**{name: index}, x=[1.5, 2, 3, 4], c="aabb"))
    assert kinds(source.dataset) == ["text", "numeric", "nominal"]
    assert "Set aside" in said(source)


def test_an_unnamed_column_further_right_is_no_index(read):
    assert kinds(read("x,,c\n1.5,7,a\n2,3,b\n3,9,a\n").dataset)[1] == "numeric"


@pytest.mark.parametrize("word", ["None", "-", "unknown"])
def test_a_word_missing_among_numbers_stays_a_label(read, word):
    dataset = read(table(dose=[1, word, 3], pain=[word, "mild", word])).dataset
    assert columns(dataset) == {"dose": [1, None, 3], "pain": [word, "mild", word]}


def test_labels_taken_as_missing_are_named(read):
    source = read(table(dose=[1, "NA", 3], pain=["NA", "mild", "NA"]))
    assert "In “pain”, “NA” is taken as missing in 2 rows" in said(source)


@pytest.mark.parametrize("closing", ['"long,1,b', 'long",1,b', 'long,1,b"'])
@pytest.mark.parametrize("between", [0, 3])
def test_stray_quotes_do_not_swallow_rows(read, closing, between):
    rows = ["size,x,c", *["short,1,a", "long,2,b"] * 4, '"long,0,b', *["short,3,a"] * between, closing]
    with pytest.raises(UserError, match=f"Line 10 opens a quotation .* line {11 + between}"):
        read("\n".join([*rows, "short,1,a\n"]))


def test_prose_may_span_lines_that_each_hold_a_separator(read):
    dataset = read("story,c\n" + '"Well, yes\nand then, no\nat last",a\nplain,b\n' * 3).dataset
    assert columns(dataset)["story"][:2] == ["Well, yes\nand then, no\nat last", "plain"]


@pytest.mark.parametrize("header", ["1,2,3,kind", "400,450,500,kind", "401.5,447,512.25,kind", "0,1,2,0"])
def test_numbers_can_be_names(read, header):
    source = read(f"{header}\n{FRUIT}")
    assert (source.options.header_row, source.dataset.row_count) == (1, 12)


@pytest.mark.parametrize("first", ["<0.1,1.25,2.1,plum", "lost,1.25,2.1,plum", "1.5,2.25,0.1,fig"])
def test_an_odd_first_row_is_still_data(read, first):
    source = read(f"{first}\n{FRUIT}")
    assert source.dataset.row_count == 13
    assert "no header" in said(source)


def test_a_stray_word_does_not_make_a_title_of_the_header(read):
    dataset = read(f"x,,z,kind\n1.5,lost,2.1,plum\n{FRUIT}").dataset
    assert (list(columns(dataset)), dataset.row_count) == (["x", "Column 2", "z", "kind"], 13)


def test_a_short_test_file_has_a_header_as_its_training_data_does(read):
    like = ReadOptions().like(read("red,y,no\nblue,n,yes\n" * 3).dataset)
    assert read("red,y,no\nblue,n,yes\n", **vars(like)).dataset.row_count == 2
    assert read("colour,y,answer\nblue,n,yes\n", **vars(like)).dataset.row_count == 1
    like = ReadOptions().like(read(f"400,450,500,kind\n{FRUIT}").dataset)
    assert list(columns(read("400,450,500\n1.5,2,3\n", **vars(like)).dataset)) == ["400", "450", "500"]


def test_merged_cells_fill_their_rows(tmp_path):
    path = tmp_path / "book.xlsx"
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Cover").merge_range("C3:C9", "Draft")
        sheet = book.add_worksheet("Trees")
        sheet.merge_range("B2:C2", "Orchard survey")
        sheet.write_column("B3", ["height", 1.5, 2, 3, 4, 5])
        sheet.write("C3", "fruit")
        sheet.merge_range("C4:C5", "plum")
        sheet.merge_range("C7:C9", "pear")
    source = read_file(path)
    assert columns(source.dataset) == {
        "height": [1.5, 2, 3, 4, 5],
        "fruit": ["plum", "plum", None, "pear", "pear"],
    }
    assert "C4:C5" in said(source)


@pytest.mark.parametrize(
    ("encoding", "cells"),
    [
        ("cp1252", [f"£{n}.50" for n in range(20)]),
        ("cp1252", ["élevé", "très", "modéré"] * 9),
        ("cp1250", ["Łódź", "Kraków", "Gdańsk"] * 9),
        ("cp932", ["はい", "いいえ"] * 9),
        ("cp949", ["남", "여"] * 9),
    ],
)
def test_a_few_words_show_the_encoding_and_the_guess_is_named(read, encoding, cells):
    text = table(x=range(len(cells)), word=cells)
    source = read(text.encode(encoding))
    assert columns(source.dataset) == columns(read(text).dataset)
    assert "encoding was guessed" in said(source)
    assert "encoding" not in said(read(text.encode(encoding), encoding=encoding)) + said(read(text))


@pytest.mark.parametrize("before", [2, 1500])
@pytest.mark.parametrize(
    ("code", "kind"), [("9007199254740993", "text"), ("-12345678901234567891", "text"), ("00042", "nominal")]
)
def test_codes_stay_as_written(read, before, code, kind):
    cells = ["17"] * before + [code, "17"]
    dataset = read(table(account=cells, c=["a"] * len(cells))).dataset
    assert (columns(dataset)["account"], kinds(dataset)[0]) == (cells, kind)


@pytest.mark.parametrize("cells", [[1, "1e300"], [1, 3 * 10**20], [1] * 1500 + ["07", 2.5]])
def test_large_and_padded_measurements_stay_numbers(read, cells):
    assert kinds(read(table(x=cells, c=["a"] * len(cells))).dataset)[0] == "numeric"


@pytest.mark.parametrize("wanted", ["Lived", "lived", "1"])
def test_only_the_wanted_class_becomes_categories(read, wanted):
    text = table(Lived=[0, 1] * 4, kids=[0, 1, 2, 3] * 2)
    source = read(text, target=wanted)
    assert (source.target, kinds(source.dataset)) == (0, ["nominal", "numeric"])
    assert kinds(read(text, target=wanted, kinds={"Lived": Kind.NUMERIC}).dataset)[0] == "numeric"


@pytest.mark.parametrize("cell", ["{}.5", "0123{}", "2024-01-1{}", "6{} kg", "shop {}"])
def test_the_header_of_a_joined_file_is_no_row_whatever_the_columns_hold(read, cell):
    part = table(x=[cell.format(row % 3) for row in range(8)], c="ab" * 4)
    source = read(part + part, header_row=1)
    assert columns(source.dataset)["c"] == list("ab" * 8)
    assert "The header comes again in 1 row" in said(source)


def test_a_row_that_ticks_every_box_is_not_the_header_again(read):
    source = read("Tea,Milk\n" + "Tea,Milk\nTea,\n" * 4, header_row=1)
    assert source.dataset.row_count == 8


@pytest.mark.parametrize("top", ["low,low,low,z\n", "d,c,s,d\nm,i,w,c\n"])
def test_rows_that_are_said_to_be_data_declare_nothing(read, top):
    source = read(f"a,b,c,kind\n{top}{FRUIT * 2}", header_row=1, first_row=2)
    assert kinds(source.dataset) == ["numeric", "numeric", "numeric", "nominal"]
    assert not any(attribute.unit or attribute.left_out for attribute in source.dataset.attributes)


@pytest.mark.parametrize("one", ["1", "1.0"])
def test_a_question_mark_is_not_an_empty_tick_box(read, one):
    dataset = read(table(x=[one, "?", one, one], y=[one, "", one, one], c="abab")).dataset
    assert columns(dataset)["x"] == [1, None, 1, 1]
    assert columns(dataset)["y"] == ["1", "not ticked", "1", "1"]


def test_a_short_row_that_is_set_as_the_last_does_not_show_a_cut(read):
    source = read(f"a,b,c,kind\n{FRUIT}1.5,2.5\nthe end", last_row=14)
    assert source.dataset.row_count == 13


def test_damage_is_pointed_out_although_reading_stops_early(read, small_blocks):
    source = read(f"a,b,c,kind\n1,2,3,pêche\n{FRUIT * 50}".encode("cp1252"), encoding="utf-8", last_row=6)
    assert "not valid utf-8" in said(source)
