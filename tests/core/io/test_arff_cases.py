"""Each NAME.json holds what Weka 3.9.7 read from NAME.arff, or the line that a refusal must name."""

import gzip
import json
import random
from pathlib import Path

import pytest

from nbgui.core.errors import UserError
from nbgui.core.io.arff.plain import PlainReader
from nbgui.core.io.arff.rows import RowReader
from nbgui.core.io.read import read_file
from tests.core.io.tables import as_weka_json

CASES = sorted((Path(__file__).parent / "arff_cases").glob("*.arff"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_reads_what_weka_read(path):
    expected = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    if "error_line" in expected:
        with pytest.raises(UserError, match=rf"{path.name}\. Line {expected['error_line']}\b"):
            read_file(path)
    else:
        assert as_weka_json(read_file(path).dataset) == expected


HEADER = """@relation r
@attribute height numeric
@attribute fruit {plum,'red pear','a,b','?',"it's"}
@attribute seen date yyyy-MM-dd
@attribute note string
@attribute age numeric
@data
"""
CELLS = [
    ["1", "-2.5", "?", "1e-3", "+.5", "NaN", "-Infinity", "'7'", "3f", "0.1234567890123456789"],
    ["plum", "'plum'", "'red pear'", '"a,b"', "?", "'?'", r"'it\'s'"],
    ["2021-03-04", "'2021-3-5 later'", "?"],
    ["word", "'two words'", "''", "?", r"'50\% \n'", "'{'", "梨"],
    ["2", "?", "1e300"],
]


def random_line(chance, separator, oddness):
    if chance.random() < oddness:
        return chance.choice(["", "% a, b, c, d, e, f, g, h", "{1 'red pear',4 3} {2}", "{}", " , "])
    cells = [chance.choice(options if chance.random() < oddness else options[:3]) for options in CELLS]
    if chance.random() < oddness / 4:
        cells[chance.randrange(5)] = chance.choice(["", " ", "1 2", "x'", "{2}"])
    ending = chance.choice([",", ",{2.5}", " {0}", " % a, b", ",spare", ",,,{3}"])
    return separator.join(cells) + (ending if chance.random() < oddness else "")


def outcome(read, text):
    try:
        source = read(text, "a.arff")
    except UserError as error:
        return str(error)
    return as_weka_json(source.dataset), source.dataset.attributes[3].labels, source.notices


@pytest.mark.parametrize("separator", [",", ", ", " , ", "\t", " "])
def test_the_fast_reader_agrees_with_liac_arff(read, monkeypatch, separator):
    chance = random.Random(separator)
    texts = [
        HEADER + "\n".join(random_line(chance, separator, oddness) for _ in range(12))
        for oddness in [0, 0.1, 0.3, 0.8] * 10
    ]
    fast = [outcome(read, text) for text in texts]
    monkeypatch.setattr(PlainReader, "split", lambda self, block: None)
    assert fast == [outcome(read, text) for text in texts]
    assert sum(not isinstance(result, str) for result in fast) > 15


def test_only_odd_lines_leave_the_fast_reader(read, monkeypatch):
    slow_lines, read_row = [], RowReader.read
    monkeypatch.setattr(RowReader, "read", lambda *given: slow_lines.append(given[1]) or read_row(*given))
    plain = "1.5, 'red pear', 2021-03-04, word, ?, {2}\n" * 50
    source = read(f"{HEADER}{plain}% a, b, c, d, e, f, g\n1,'a,b',?,?,?\n{plain}", "a.arff")
    assert (source.dataset.row_count, slow_lines) == (101, [58, 59])


def test_lines_are_counted_across_blocks(read, small_blocks):
    with pytest.raises(UserError, match="Line 2008, column 1"):
        read(HEADER + "1,plum,?,?,2\n\n" * 1_000 + "tall,plum,?,?,2\n", "a.arff")


def test_gzip_description_and_default_class(read):
    text = (
        "% Plums\n%  and pears\n@relation 'an orchard'\n@attribute Class {a}\n@attribute n real\n@data\na,1\n"
    )
    source = read(gzip.compress(text.encode()), "a.arff.gz")
    assert (source.dataset.name, source.dataset.description) == ("an orchard", "Plums\n and pears")
    assert source.target == 0
    assert read(HEADER.replace("age numeric", "age string"), "named wrongly.txt").target == 1


def test_an_extra_value_is_mentioned():
    assert "Line 5 " in read_file(CASES[0].with_name("one_extra_value.arff")).notices[0].fact


@pytest.mark.parametrize(
    ("pattern", "written", "moment"),
    [
        ("EEE MMM dd HH:mm:ss zzz yyyy", "Thu Mar 04 05:06:07 PST 2021", "2021-03-04T13:06:07"),
        ("yyyy-MM-dd'T'HH:mm:ssXXX", "2021-03-04T05:06:07-03:30", "2021-03-04T08:36:07"),
        ("yyyyMMddHHmm", "202103040506", "2021-03-04T05:06:00"),
        ("MMMM d, yyyy", "march 4, 2021", "2021-03-04T00:00:00"),
        ("yyyy-DDD", "2020-366", "2020-12-31T00:00:00"),
        ("yyyy-ww", "2021-10", "2021-02-28T00:00:00"),
        ("h 'o''clock' a", "12 o'clock AM", "1970-01-01T00:00:00"),
        ("ss.S", "01.5", "1970-01-01T00:00:01.005"),
    ],
)
def test_date_patterns_as_weka_reads_them(read, pattern, written, moment):
    source = read(f'@relation r\n@attribute d date "{pattern}"\n@data\n"{written}"\n', "a.arff")
    assert as_weka_json(source.dataset)["rows"] == [[moment]]


def test_a_backslash_continues_a_quoted_value_as_in_weka(read, small_blocks):
    head = "@relation r\n@attribute x numeric\n@attribute s string\n@data\n"
    rows = "1,'p\\\nq\\\n% r' % it's C:\\\n2,\"it's\\\\\"\n" * 9
    note = read(head + rows, "a.arff").dataset.attributes[1]
    assert [note.cell_text(row) for row in range(len(note.values))] == ["p\nq\n% r", "it's\\"] * 9
    with pytest.raises(UserError, match="Line 41,"):
        read(head + rows + "oops,s\n", "a.arff")
