"""Headers, types, missing values, the class, and what is in doubt."""

import pytest

from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.io.read import preview, read_pasted
from nbgui.core.io.source import NO_HEADER, AmbiguousTable, ReadOptions
from tests.core.io.tables import columns, kinds, said, table


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("5.1,3.5,setosa\n4.9,3,setosa\n7,3.2,versicolor\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("sunny,hot,no\nrainy,hot,yes\nsunny,mild,no\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("5,1;3,5;a\n4,9;3,1;a\n7,2;3,2;b\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("Irises\n5.1,?,a\n4.9,3,a\n7,3.2,b\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("sky,air,play\nsunny,hot,no\nrainy,hot,yes\n", ["sky", "air", "play"], 2),
        ("sky,air,play\nsunny,,\n,,yes\nrainy,hot,yes\n", ["sky", "air", "play"], 3),
        ("land,2019,2020\nPeru,1.5,2\nMali,3,4\n", ["land", "2019", "2020"], 2),
        ("0,1,2\n1.5,2,7\n3,4,5\n", ["0", "1", "2"], 2),
        ("a,a,,a (2)\n1,2,3,4\n5,6,7,8\n", ["a", "a (3)", "Column 3", "a (2)"], 2),
        ('"x","y"\n"1",0.5,"a"\n"2",1.5,"b"\n"3",2,"a"\n', ["Column 1", "x", "y"], 3),
        (",x\n0,1.5\n1,2.5\n2,4\n", ["Column 1", "x"], 3),
        ("fruit\nplum\npear\nplum\n", ["fruit"], 3),
        ("fruit\nred plum\npear\nsour cherry\n", ["fruit"], 3),
        ("height\n1.5\n2\n", ["height"], 2),
        ("height;fruit\n", ["height", "fruit"], 0),
        ("height,fruit\n1,plum\n", ["height", "fruit"], 1),
        ('"tree\nheight",note\n1,"a\nb, c"\n2,5" pipe\n', ["tree height", "note"], 2),
        ("a,b,c\nx,1,p\ny,2,q\nz,,\n", ["a", "b", "c"], 3),
        ("a,b,c\nx,1,p\ny,2,q\nNew York,3,\n", ["a", "b", "c"], 3),
        ("a,b\nx,\ny,\nNew York,\n", ["a", "b"], 3),
        ("a,b\n1,x\n2,y\n3,x\nlots,y\n", ["a", "b"], 4),
        ("a,b\nlots,y\n1,x\n2,y\n3,x\n", ["a", "b"], 4),
        ("a,b\npart,1\nhalf,2\ntotal,3\npart,1\ntotal,9\n", ["a", "b"], 5),
        ("a,b,c,d,e\n1,,,,x\n,2,,,y\n,,3,,x\n,,,4,y\n", ["a", "b", "c", "d", "e"], 4),
    ],
)
def test_header_and_rows_are_found(read, text, names, rows):
    dataset = read(text).dataset
    assert ([a.name for a in dataset.attributes], dataset.row_count) == (names, rows)


def test_the_header_can_be_set(read):
    text = "1,2\n3,4\n5,6\n"
    assert columns(read(text, header_row=2, kinds={"4": Kind.NUMERIC}).dataset) == {"3": [5], "4": [6]}
    assert read("a,b\nc,d\n", header_row=NO_HEADER).dataset.row_count == 2


def test_na_is_a_label_unless_numbers_use_it(read):
    source = read(table(n=[1, 2, 3], region=["NA", "EU", "?"]))
    assert columns(source.dataset)["region"] == ["NA", "EU", None]
    assert "“NA” is kept as a label" in said(source)
    source = read(table(n=[1, "NA", "null"], sky=["NA", "clear", "none"]))
    assert columns(source.dataset) == {"n": [1, None, None], "sky": [None, "clear", "none"]}


def test_a_stray_word_among_numbers_is_named(read):
    source = read(table(n=[1.5, 2, "tall", 4], c="abab"))
    assert columns(source.dataset)["n"] == [1.5, 2, None, 4]
    assert "“tall” in row 4" in said(source)


def test_numbers_among_words_keep_their_spelling(read):
    doors = ["2", "3.0", "4", "5more"] * 5
    assert columns(read(table(doors=doors, c="ab" * 10)).dataset)["doors"] == doors


def test_words_that_start_below_the_first_rows(read):
    grades = [""] * 1500 + ["A", "B", "1"] * 100
    dataset = read(table(grade=grades, c="ab" * 900)).dataset
    assert columns(dataset)["grade"] == [grade or None for grade in grades]


def test_labels_that_differ_in_case_are_pointed_out(read):
    source = read(table(n=[1, 2, 3], c=["Yes", "no", "yes"]))
    assert source.dataset.attributes[1].labels == ("Yes", "no", "yes")
    assert "“Yes” and “yes” differ only in case" in said(source)


def test_identifiers_and_free_text_are_set_aside(read):
    rows = range(12)
    cells = {
        "PassengerId": [7 * row for row in rows],
        "paid": [7 * row for row in rows],
        "zip": ["01234", "98765"] * 6,
        "c": "ab" * 6,
        "note": [f"tree number {row}" for row in rows],
    }
    source = read(table(**cells))
    assert kinds(source.dataset) == ["text", "numeric", "nominal", "nominal", "text"]
    assert source.dataset.attributes[2].labels == ("01234", "98765")
    assert source.target == 3
    assert "“PassengerId” and “note”" in said(source)


@pytest.mark.parametrize(
    ("name", "cells", "labels"),
    [
        ("y", [0, 1, 1, ""], ("0", "1")),
        ("y", ["1.0", "0.0", 1, 0], ("0", "1")),
        ("y", [-1, 1, 1, -1], ("-1", "1")),
        ("y", [*range(1, 12)] * 2, tuple(map(str, range(1, 12)))),
        ("Target", [20, 4, 4, 20], ("4", "20")),
        ("class", [0, 1, 1, "maybe"], ("0", "1", "maybe")),
        ("y", [0.5, 1, 1, 0], ()),
        ("y", [120, 80, 95, 120], ()),
    ],
)
def test_a_coded_class_becomes_categories(read, name, cells, labels):
    dataset = read(table(x=[0, 1] * (len(cells) // 2), **{name: cells})).dataset
    assert (dataset.attributes[0].kind, dataset.attributes[1].labels) == (Kind.NUMERIC, labels)


def test_the_class_is_the_column_named_so(read):
    assert read(table(Label=[0, 1, 0], x=[1.5, 2, 3], c="aba")).target == 0


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-01", "2024-03-25 13:30"],
        ["2024/2/1", "2024-03-25T14:30:00+01:00"],
        ["01/02/2024", "25/03/2024 13:30:00"],
        ["2/1/24", "3/25/24 1:30 PM"],
        ["01.02.2024", "25.03.2024 13:30"],
        ["1-Feb-24", "25 March 2024 13:30"],
        ['"Feb 1, 2024"', "2024-03-25T13:30:00.000Z"],
    ],
)
def test_dates(read, cells):
    assert columns(read(table(d=cells, c="ab")).dataset)["d"] == [
        "2024-02-01T00:00:00",
        "2024-03-25T13:30:00",
    ]


def test_dates_in_doubt_are_not_guessed(read):
    text = table(d=["01/02/2024", "03/04/2024"], c="ab")
    source = read(text)
    assert kinds(source.dataset)[0] == "text"
    assert "“01/02/2024” may have the day or the month first" in said(source)
    assert columns(read(text, day_first=False).dataset)["d"][0] == "2024-01-02T00:00:00"
    with pytest.raises(AmbiguousTable):
        read(text, kinds={"d": Kind.DATE})


def test_a_decimal_mark_in_doubt_is_asked_for(read):
    text = "price;c\n950;a\n1.234;b\n"
    with pytest.raises(AmbiguousTable, match=r"table\.csv.*“1\.234” in row 3, column “price”.*decimal mark"):
        read(text)
    assert columns(read(text, decimal=",").dataset)["price"] == [950, 1234]
    assert columns(read(text, decimal=".").dataset)["price"] == [950, 1.234]
    shown = preview(text)
    assert shown.rows == (("price", "c"), ("950", "a"), ("1.234", "b"))
    assert shown.kinds == {"price": Kind.NUMERIC, "c": Kind.NOMINAL}
    assert (shown.options.separator, shown.options.header_row, shown.options.decimal) == (";", 1, None)
    assert "1.234" in shown.problem


def test_a_decimal_mark_shown_far_down_counts(read):
    values = columns(read("price;c\n" + "1.234;a\n" * 1500 + "2,5;b\n").dataset)["price"]
    assert (values[0], values[-1]) == (1234, 2.5)


def test_percentages_and_accounting(read):
    source = read(table(share=["7%", "12.5 %"], sum=["(3.5)", "2-"], c="ab"))
    assert columns(source.dataset) == {"share": [0.07, 0.125], "sum": [-3.5, -2], "c": ["a", "b"]}


def test_types_can_be_set(read):
    text = table(a=["1.0", "02"], b=["x", 3], c=[0, 1])
    source = read(text, kinds={"a": Kind.NOMINAL, "b": Kind.NUMERIC, "c": Kind.NUMERIC})
    assert columns(source.dataset) == {"a": ["1.0", "02"], "b": [None, 3], "c": [0, 1]}
    with pytest.raises(UserError, match="no column named “d”"):
        read(text, kinds={"d": Kind.TEXT})


def test_a_test_table_is_read_like_its_training_data():
    attributes = (
        Attribute.nominal("code", ["0", "1"]),
        Attribute.nominal("region", ["NA", "EU"]),
        Attribute.numeric("n", [1, 2]),
        Attribute.nominal("class", ["a", "b"]),
    )
    options = ReadOptions().like(Dataset("training", attributes))
    source = read_pasted(table(code=["1.0", 1, "NA"], region=["NA", "EU", ""], n=["NA", 0, 1]), options)
    assert columns(source.dataset) == {
        "code": ["1", "1", None],
        "region": ["NA", "EU", None],
        "n": [None, 0, 1],
    }


def test_short_rows_are_named(read):
    source = read('a,b,c\n1,"x\ny",p\n2,y\n3,z,q\n')
    assert columns(source.dataset)["c"] == ["p", None, "q"]
    assert "Line 4 has too few cells" in said(source)


def test_long_quoted_text_does_not_hide_the_separator(read):
    text = "story;c\n" + "".join(f'"{number}, and so on,\n{"on and on, " * 200}";a\n' for number in range(9))
    dataset = read(text).dataset
    assert (kinds(dataset), dataset.row_count) == (["text", "nominal"], 9)


def test_a_common_word_among_measurements_leaves_them_numeric(read):
    source = read(table(age=[20, "low", 30, 40, "low", 35, 33, "low", 21, 22], c="ab" * 5))
    assert kinds(source.dataset)[0] == "numeric"
    assert "“low” in row 3, “low” in row 6 and “low” in row 9" in said(source)


def test_a_remark_in_the_margin_is_not_the_class(read):
    assert read("a,b,\n1,x,\n2,y,check this\n3,x,\n").target == 1


REMARKS = ["Happy"] * 6 + [f"Spoke to customer{n}" for n in range(10)]


@pytest.mark.parametrize(
    ("last", "kind"),
    [
        (REMARKS + [""] * 24, Kind.TEXT),
        (["late", "early"] * 2 + [""] * 36, Kind.NOMINAL),
        (REMARKS + ["Happy"] * 24, Kind.NOMINAL),
    ],
)
def test_remarks_are_not_the_class(read, last, kind):
    source = read(table(x=range(40), churned="yn" * 20, comments=last))
    assert (source.target, source.dataset.attributes[2].kind) == (1, kind)


def test_a_mostly_empty_column_named_class_is_the_class(read):
    assert read(table(x=range(8), target=[*"ab", *[""] * 6], y="uv" * 4)).target == 1
