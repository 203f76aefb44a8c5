"""Rows above and below the data are skipped, and odd rows of data are not."""

import re

import pytest

from nbgui.core.data.dataset import Kind
from nbgui.core.errors import UserError
from nbgui.core.io.read import preview
from nbgui.core.io.source import ReadOptions
from tests.core.io.tables import columns, kinds, said


def rows(line, count=24):
    return "".join(line(n) + "," + ("no", "yes")[n % 2] + "\n" for n in range(count))


MIXED = rows(lambda n: f"{n * 7 % 31}.5,{('red', 'blue', 'red')[n % 3]}")
WORDS = rows(lambda n: f"{('Tea', 'Coffee', 'Tea')[n % 3]},{'SML'[n // 8]}")
TICKS = rows(lambda n: f"{'Tea' * (n % 3 > 0)},{'Coffee' * (n % 5 > 1)}")
BANK = "day,text,sum,balance,c\n" + rows(lambda n: f"2024-03-{n + 1:02},{'AB'[n // 12]},{n}.5,{n * n}.25")
STEM = "Please rate how much you agree with the following."
IMPORT_IDS = ",".join(['"{""ImportId"":""QID""}"'] * 3)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"Q1,Q2,Q3\nDrink?,Size?,Back?\n{IMPORT_IDS}\n{WORDS}", ["Q1: Drink?", "Q2: Size?", "Q3: Back?"]),
        (f"Q1,Q2,Q3\nOwn drink,Cup size,Back\n{WORDS}", ["Q1: Own drink", "Q2: Cup size", "Q3"]),
        (f"Drink,Size,Back\nResponse,Response,Response\n{WORDS}", ["Drink", "Size", "Back"]),
        (f"Drinks,,Back\nTea,Coffee,Response\n{TICKS}", ["Drinks: Tea", "Drinks: Coffee", "Back"]),
        (
            f"Q1_1,Q1_2,Q2\n{STEM} - I like my tea,{STEM} - Cups,Back? - Selected Choice\n{WORDS}",
            ["Q1_1: I like my tea", f"Q1_2: Cups ({STEM})", "Q2: Back?"],
        ),
        (f"{STEM},,Back\nTea,Coffee,Response\n{TICKS}", [f"Tea ({STEM})", f"Coffee ({STEM})", "Back"]),
        (f"x,colour,c\nfloat,string,string\n{MIXED}", ["x", "colour", "c"]),
        (f"x,colour,c\ncm,,\n{MIXED}", ["x (cm)", "colour", "c"]),
        (f"a,b,c\n{MIXED}Source: the office,,\n* provisional,,\n", ["a", "b", "c"]),
        (f"a,b,c\n{WORDS}Exported on Monday by the office,,\n", ["a", "b", "c"]),
        (f"a,b,c\n{WORDS}End of report\n", ["a", "b", "c"]),
        (BANK + "Stand,31.03.2024,,1250.5,EUR\n", ["day", "text", "sum", "balance", "c"]),
        (BANK + "2024-03-31,Closing balance,,1250.5,\n", ["day", "text", "sum", "balance", "c"]),
        (BANK + "Mean,,4.5,7.5,\nSD,,1.25,2.5,\n", ["day", "text", "sum", "balance", "c"]),
        (
            f"a,b,c\n{MIXED}Stand,,\n".replace("a,b", "in,a,b").replace("\n", "\nEUR,")[:-4],
            ["in", "a", "b", "c"],
        ),
    ],
    ids=range(15),
)
def test_rows_that_do_not_fit_are_skipped_and_named(read, text, names):
    source = read(text)
    attributes = source.dataset.attributes
    assert ([a.title for a in attributes], source.dataset.row_count) == (names, 24)
    assert attributes[-1].labels == ("no", "yes")
    assert re.search("not fit the columns|part of the header", said(source))


def test_joined_files_of_only_labels_keep_their_header(read):
    table = read(f"drink,size,back\n{WORDS}" * 2).dataset
    assert ([a.name for a in table.attributes], table.row_count) == (["drink", "size", "back"], 48)


@pytest.mark.parametrize(
    ("body", "row"),
    [
        (MIXED, "5.5,green,maybe"),
        (MIXED, "refused,green,yes"),
        (MIXED, "refused,red,maybe"),
        (MIXED, ",,maybe"),
        (MIXED, "4.5,,"),
        (MIXED, "Total,red,yes"),
        (WORDS, "Hot chocolate,XL,maybe"),
        (WORDS, "I would rather not say,,no"),
        ("+,-,+\n-,+,-\n+,+,+\n", "-,-,-"),
    ],
    ids=range(9),
)
def test_an_odd_row_of_data_stays_at_either_end(read, body, row):
    count = body.count("\n") + 1
    assert read(f"a,b,c\n{row}\n{body}").dataset.row_count == count
    assert read(f"a,b,c\n{body}{row}\n").dataset.row_count == count


def test_oranges_types_and_flags_count(read):
    body = "".join(f"{'ab'[n % 2]}\t{n % 3}\t{n % 5}.5\t{'uv'[n % 2]}\n" for n in range(8))
    text = "kind\tcode\tx\tz\ndiscrete\td\tc\tu v\nclass\t\tmeta\n" + body
    source = read(text)
    assert (source.target, source.target_declared, source.dataset.row_count) == (0, True, 8)
    assert kinds(source.dataset) == ["nominal", "nominal", "numeric", "nominal"]
    assert [a.left_out for a in source.dataset.attributes] == [False, False, True, False]
    assert read(text, target="z").target == 3


def test_an_option_may_name_a_question_by_its_code(read):
    source = read(f"Q1,Q2,Q3\nDrink?,Size?,Back?\n{WORDS}", target="Q1", kinds={"Q2": Kind.TEXT})
    assert (source.target, kinds(source.dataset)[1]) == (0, "text")


def test_the_rows_that_the_user_sets_win(read):
    text = f"a,b,c\ncm,,\n{MIXED}Total,,\n"
    assert read(text, first_row=2, last_row=27).dataset.row_count == 26
    source = read(text, first_row=4, last_row=5)
    assert columns(source.dataset)["a"] == [7.5, 14.5]
    assert "rows 4 to 5" in source.summary
    assert read("a,b,c\n" + MIXED * 50, first_row=1_192).dataset.row_count == 10
    for options in ({"first_row": 99}, {"first_row": 5, "last_row": 4}, {"first_row": 1, "header_row": 1}):
        with pytest.raises(UserError, match="row"):
            read(text, **options)


def test_the_preview_shows_both_ends():
    text = "a,b,c\ncm,,\n" + MIXED * 50 + "Total,,\n"
    shown = preview(text)
    assert (shown.first_row, shown.last_row, shown.numbers[-1]) == (3, 1_202, 1_203)
    assert shown.rows[-1] == ("Total", "", "")
    assert preview(text, ReadOptions(last_row=50)).last_row == 50
