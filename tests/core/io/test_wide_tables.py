"""Wide tables are cut up in another way than narrow ones, and must read the same."""

import random

import pytest

from nbgui.core.errors import UserError

NUMBERS = ["1.5", "-2", "3e2", "?", "", " 4.25", "7.5 ", "NA", "nan", "inf", "oops", "1 234.5"]
WORDS = ["red", "green", "?", "", " red", '"a,b"', '"say ""hi"""', '"two\nlines"', '""', "é"]
ARFF_HEADER = (
    "@relation r\n@attribute a real\n@attribute b {red,green}\n@attribute c real\n"
    "@attribute d {red,green}\n@attribute e string\n@data\n"
)


def lines(chance, separator, oddness, words, endings):
    def cell(choices):
        return chance.choice(choices if chance.random() < oddness else choices[:2])

    def line():
        cells = [cell(NUMBERS), cell(words), cell(NUMBERS), cell(words), cell(words)]
        kept = cells[: chance.randrange(5)] if chance.random() < oddness / 10 else cells
        return separator.join(kept) + cell(["", "", *endings]) + "\n"

    return "".join(line() for _ in range(25))


def outcome(read, text, name):
    try:
        source = read(text, name)
    except UserError as error:
        return str(error)
    table = source.dataset
    columns = [(a.name, a.kind, a.labels, str(a.values.tolist())) for a in table.attributes]
    return columns, str(table.weights), source.notices


def check_both_ways(read, monkeypatch, texts, name):
    narrow = [outcome(read, text, name) for text in texts]
    monkeypatch.setattr("nbgui.core.io.cells.WIDE", 1)
    assert [outcome(read, text, name) for text in texts] == narrow
    assert sum(not isinstance(result, str) for result in narrow) > len(texts) / 3


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_delimited_text(read, monkeypatch, separator):
    chance, names = random.Random(separator), separator.join("abcde")
    texts = [
        f"{names}\n{lines(chance, separator, oddness, WORDS, [separator])}"
        for oddness in [0.02, 0.1, 0.4] * 5
    ]
    check_both_ways(read, monkeypatch, texts, "a.csv")


@pytest.mark.parametrize("separator", [",", ", ", "\t", " "])
def test_arff(read, monkeypatch, separator):
    chance, endings = random.Random(separator), [f"{separator}{{2}}", " % note"]
    texts = [
        ARFF_HEADER + lines(chance, separator, oddness, ["red", "green", "?", "'red'", ""], endings)
        for oddness in [0.005, 0.02, 0.1] * 6
    ]
    check_both_ways(read, monkeypatch, texts, "a.arff")


def test_columns_with_the_same_spellings_keep_their_own_labels(read):
    declared = ["{x,y}", "{y,x}", "{x,y}", "string", "numeric"] * 500
    header = "".join(f"@attribute a{column} {kind}\n" for column, kind in enumerate(declared))
    rows = ",".join(["x,x,y,y,1.5"] * 500) + "\n" + ",".join(["?,y,x,x,?"] * 500)
    table = read(f"@relation r\n{header}@data\n{rows}\n", "a.arff").dataset
    cells = [[attribute.cell_text(row) for row in (0, 1)] for attribute in table.attributes]
    assert cells == [["x", None], ["x", "y"], ["y", "x"], ["y", "x"], ["1.5", None]] * 500
