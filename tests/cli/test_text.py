"""Free text from the file to the prediction."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from nbgui.cli import main
from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.data.dataset import Kind
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.runs import Setup
from nbgui.core.io.read import read_file
from nbgui.core.project import Project
from nbgui.core.project.load import load_project
from nbgui.core.project.save import save_project
from nbgui.core.steps.replay import read_further
from tests.core.project.test_project import rewritten

FIRST = ["Ada", "Bo", "Cyril", "Dana", "Emil", "Fay"]
LAST = ["van der Berg", "Okafor", "de la Cruz", "Smith", "Li", "Novak", "Haddad", "Rossi", "Kim", "Berg"]
PEOPLE = [f"{first} {last}" for first in FIRST for last in LAST]
MESSAGES = [
    [f"see you at lunch with {person}", f"win a free prize now, {person}!"][n % 2]
    for n, person in enumerate(PEOPLE)
]
CLASSES = ["ham", "spam"] * 30


def written(path, **columns):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


def rows_in(path):
    return list(csv.reader(path.read_text().splitlines()))[1:]


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("a", MESSAGES, "words"),
        ("a", [message.upper() for message in MESSAGES], "words"),
        (
            "a",
            [
                f"房间很干净服务也很好{'一二三四五六'[n % 6]}{'甲乙丙丁戊己庚辛壬癸'[n // 6]}"
                for n in range(60)
            ],
            "words",
        ),
        ("a", [f"I will call you after {last}." for last in LAST] * 6, "words"),
        ("a", PEOPLE, "aside"),
        ("a", [f"{last}, Mrs. {first} Ann" for first in FIRST for last in LAST], "aside"),
        ("full name", [person.lower() for person in PEOPLE], "aside"),
        ("a", [f"{n} rue de la {person}, Lyon" for n, person in enumerate(PEOPLE)], "aside"),
        ("a", [f"Flat {n}, {person} Road, Leeds" for n, person in enumerate(PEOPLE)], "aside"),
        ("a", [f"北京市朝阳区建国路{n}号" for n in range(60)], "aside"),
        ("a", [f"AB-{n:04}-x" for n in range(60)], "aside"),
        ("a", [f"user{n}@example.com" for n in range(60)], "aside"),
        ("a", [f"https://example.com/a/long/way/down/{n}" for n in range(60)], "aside"),
        (
            "a",
            ["I agree with all of this.", "I do not agree at all.", "I would rather not say."] * 20,
            "labels",
        ),
    ],
)
def test_what_is_read_as_words(tmp_path, name, cells, expected):
    source = read_file(written(tmp_path / "a.csv", kind=CLASSES, **{name: cells}))
    column = source.dataset.attributes[1]
    assert ("words" if column.as_words else "aside" if column.kind is Kind.TEXT else "labels") == expected
    assert source.target == (expected == "labels")


def test_arff_strings_follow_the_same_rule(tmp_path):
    head = "@relation r\n@attribute c {ham,spam}\n@attribute a string\n@attribute b string\n@data\n"
    rows = (f"{c},'{a}','{b}'\n" for c, a, b in zip(CLASSES, PEOPLE, MESSAGES, strict=True))
    (path := tmp_path / "a.arff").write_text(head + "".join(rows))
    source = read_file(path)
    assert [a.as_words for a in source.dataset.attributes] == [False, False, True]
    assert source.target == 0


@pytest.mark.parametrize(
    ("options", "answers"),
    [
        ([], ["spam", "ham"]),
        (["--model", "classic"], ["spam", "ham"]),
        (["--model", "classic", "--no-words", "text"], ["ham", "ham"]),
    ],
)
def test_predict_reads_new_text(tmp_path, capsys, options, answers):
    data = written(tmp_path / "a.csv", text=MESSAGES, kind=CLASSES)
    new = written(tmp_path / "new.csv", text=["A FREE prize", "Lunch?"])
    assert main(["predict", str(data), str(new), "-o", str(tmp_path / "out.csv"), *options]) == 0
    rows = rows_in(tmp_path / "out.csv")
    assert [row[0] for row in rows] == ["A FREE prize", "Lunch?"]
    assert [row[1] for row in rows] == answers
    assert "missing" not in capsys.readouterr().err


def test_categories_can_be_read_as_words(tmp_path):
    data = written(tmp_path / "a.csv", text=["good day", "bad day"] * 30, kind=CLASSES)
    test = written(tmp_path / "b.csv", text=["so good", "so bad"], kind=CLASSES[:2])
    assert main(["predict", str(data), str(test), "-o", str(tmp_path / "out.csv"), "--words", "text"]) == 0
    assert [row[2] for row in rows_in(tmp_path / "out.csv")] == CLASSES[:2]


@pytest.mark.parametrize("options", [ModelOptions(), AUTO], ids=["classic", "auto"])
def test_a_project_keeps_the_words_and_the_test_file(tmp_path, options):
    setup = Setup.of(read_file(written(tmp_path / "a.csv", text=MESSAGES, kind=CLASSES)))
    path = written(tmp_path / "b.csv", text=["lunch, then", "your free prize"], kind=CLASSES[:2])
    test_file = read_further(path, setup.source, setup.prepared)
    run = run_test(replace(setup, options=options, plan=Plan(Method.TEST_FILE), test_file=test_file))
    chances = run.result.predictions.probabilities
    assert chances.argmax(axis=0).tolist() == [0, 1]
    save_project(Project(run.setup, (run,), run), tmp_path / "a.nbgui")
    opened = load_project(tmp_path / "a.nbgui")
    assert opened.runs[0].result.tested.attributes[0].cell_text(1) == "your free prize"
    np.testing.assert_array_equal(run_test(opened.setup).result.predictions.probabilities, chances)


def test_a_project_that_says_nothing_of_words_keeps_its_text_aside(tmp_path):
    setup = Setup.of(read_file(written(tmp_path / "a.csv", text=MESSAGES, kind=CLASSES)))
    save_project(Project(setup, (), None), tmp_path / "a.nbgui")
    old = rewritten(tmp_path / "a.nbgui", lambda saved: saved["tables"][0]["columns"][0].pop("as_words"))
    assert load_project(old).setup.prepared.training.predictors == ()
