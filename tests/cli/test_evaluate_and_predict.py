import csv
import gzip
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from nbgui.cli import main
from nbgui.core.bundled import sample_path

CHECKOUT = Path(__file__).parents[2]
WEIGHTED = json.loads(gzip.decompress((CHECKOUT / "tests/golden/row-weights.json.gz").read_bytes()))
DIABETES, WEATHER = sample_path("diabetes"), sample_path("weather.nominal")


def call(*arguments):
    return main([str(argument) for argument in arguments])


def answer(capsys, *arguments):
    assert call("evaluate", *arguments, "--json") == 0
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)


@pytest.mark.parametrize("case", [case for case in WEIGHTED if case["scheme"] in ("normal", "discretize")])
def test_json_has_wekas_keys_and_figures(capsys, monkeypatch, case):
    monkeypatch.chdir(CHECKOUT)
    given = [word for name, value in case["arguments"].items() for word in (f"--{name}", value)]
    ours = answer(
        capsys, case["data"], "--numeric", case["scheme"], "--weka-rounding", "--predictions", *given
    )
    for key, expected in case["answer"].items():
        if key == "per_class":
            assert ours[key] == [pytest.approx(row, abs=0.01) for row in expected]
        else:
            np.testing.assert_allclose(ours[key], expected, atol=1e-8, err_msg=key)
    assert ("rows" in ours) == ("rows" in case["answer"])


def test_json_has_null_for_the_undefined_and_no_predictions_unasked(capsys):
    found = answer(capsys, sample_path("glass"))
    assert found["per_class"][3]["recall"] is None
    assert set(found["seconds"]) == {"load", "evaluate"}
    assert not {"rows", "probabilities"} & set(found)


def test_the_observed_prior_gives_the_textbook_answer(capsys):
    found = answer(capsys, WEATHER, "--training-set", "--prior", "observed", "--predictions")
    assert found["probabilities"][0][1] == pytest.approx(0.687969069820332)


@pytest.mark.parametrize(
    ("more", "weights"),
    [
        ([], (9 / 14 * 2 / 9 * 2 / 9 * 3 / 9 * 6 / 9, 5 / 14 * 3 / 5 * 2 / 5 * 4 / 5 * 2 / 5)),
        (
            ["--smoothing", 1],
            (9 / 14 * 3 / 12 * 3 / 12 * 4 / 11 * 7 / 11, 5 / 14 * 4 / 8 * 3 / 8 * 5 / 7 * 3 / 7),
        ),
    ],
)
def test_the_textbook_model_is_a_preset_that_options_change(capsys, more, weights):
    found = answer(capsys, WEATHER, "--training-set", "--model", "textbook", *more, "--predictions")
    assert found["probabilities"][0][0] == pytest.approx(weights[0] / sum(weights))
    assert (found["probabilities"][2][1] == 0) == (not more)  # It was never overcast on a “no” day.


def test_the_class_is_chosen_by_name_or_number(capsys):
    for name in ("outlook", "1", "Outlook"):
        assert answer(capsys, WEATHER, "--class", name)["per_class"][0]["class"] == "sunny"


def test_a_split_in_order_tests_the_last_rows(capsys):
    assert answer(capsys, WEATHER, "--split", 75, "--in-order", "--predictions")["rows"] == [11, 12, 13]


def test_text_needs_no_qt():
    code = "import sys; from nbgui.cli import main; main(sys.argv[1:]); sys.exit('PySide6' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, "evaluate", DIABETES], capture_output=True, check=True)
    assert b"Naive Bayes, Auto" in done.stdout and b" |   a = tested_negative" in done.stdout


@pytest.mark.parametrize(
    "words",
    [
        "--folds 1",
        "--split 100",
        "--smoothing -1",
        "--bandwidth nan",
        "--folds 5 --split 50",
        "--predictions",
        "--split 50 --repeats 2",
        "--in-order",
    ],
)
def test_wrong_usage_exits_with_2(words):
    with pytest.raises(SystemExit) as stopped:
        call("evaluate", WEATHER, *words.split())
    assert stopped.value.code == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [("--class plas", "holds numbers"), ("--class 10", "no column"), ("--folds 999", "fewer folds")],
)
def test_a_failure_is_one_line(capsys, words, cause):
    assert call("evaluate", DIABETES, *words.split()) == 1
    out, errors = capsys.readouterr()
    assert (out, errors.count("\n")) == ("", 1)
    assert cause in errors


def test_predict_keeps_the_files_own_columns(tmp_path, capsys):
    new, out = tmp_path / "new.csv", tmp_path / "out.csv"
    new.write_text(
        "day;windy;humidity;temperature;Outlook\nMon;false;high;hot;sunny\nTue;true;high;hot;foggy\n"
    )
    assert call("predict", WEATHER, new, "-o", out, "--model", "classic") == 0
    first, second = csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines())
    assert (first["day"], first["predicted play"], second["Outlook"]) == ("Mon", "no", "foggy")
    assert float(first["probability of no"]) == pytest.approx(0.7042466048717396)
    answers, unseen, *_ = capsys.readouterr().err.splitlines()
    assert answers == "Note: The model answers “no” for 2 rows."
    assert "(“foggy”) counts as missing in 1 row" in unseen


def test_predict_does_not_write_over_what_it_reads(tmp_path):
    new = tmp_path / "new.csv"
    new.write_text("outlook,windy\nsunny,TRUE\n")
    assert call("predict", WEATHER, new, "-o", new) == 1
    assert new.read_text() == "outlook,windy\nsunny,TRUE\n"


def test_costs_and_a_threshold_decide_the_answers(capsys, tmp_path):
    credit, out = sample_path("credit-g"), tmp_path / "out.csv"
    (_, alarms), (misses, _) = answer(capsys, credit, "--cost", "bad", "good", 5)["confusion_matrix"]
    assert alarms + 5 * misses < 580
    assert call("predict", credit, credit, "-o", out, "--threshold", "bad", "20%", "--reasons", 2) == 0
    assert "The rule is to answer “bad” from a chance of 20%." in capsys.readouterr().err
    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert all((row["predicted class"] == "bad") == (float(row["probability of bad"]) >= 0.2) for row in rows)
    assert list(rows[0])[-2:] == ["reason 1", "reason 2"]
    assert rows[0]["reason 1"] == "duration is 6"


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (("--cost", "maybe", "no", 5), "no class “maybe”"),
        (("--cost", "no", "no", 5), "costs nothing"),
        (("--cost", "yes", "no", "much"), "ends in a number"),
        (("--cost", "yes", "no", -1), "from 0 to"),
        (("--threshold", "yes", 20), "from 0 to 1"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(capsys, words, problem):
    assert call("evaluate", WEATHER, *words) == 1
    assert problem in capsys.readouterr().err
