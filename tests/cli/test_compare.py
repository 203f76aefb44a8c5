import json

import pytest

from nbgui.cli import main
from nbgui.core.bundled import sample_path

IRIS, VOTE, CREDIT = (str(sample_path(name)) for name in ("iris", "vote", "credit-g"))
QUICK = ["--folds", "2", "--repeats", "1"]


def test_json_has_every_model_and_fold_and_agrees_with_evaluate(capfd):
    rule = ["--cost", "bad", "good", "5", "--numeric", "normal", "--folds", "3", "--repeats", "2", "--json"]
    assert main(["evaluate", CREDIT, *rule]) == 0
    alone = json.loads(capfd.readouterr().out)
    assert (alone["class"], len(alone["folds"])) == ("class", 6)
    assert sum(fold["cost"] for fold in alone["folds"]) == pytest.approx(2 * alone["cost"])
    assert main(["compare", CREDIT, *rule, "--measure", "log-loss", "--no-yardsticks"]) == 0
    (found,) = json.loads(capfd.readouterr().out)
    ours, baseline = found["models"]
    assert (found["measure"], found["best"], ours["p_value"]) == ("log_loss", "normal", None)
    assert [ours[key] for key in ("accuracy", "log_loss", "cost")] == pytest.approx(
        [alone[key] for key in ("accuracy", "log_loss", "cost")]
    )
    assert (ours["folds"], baseline["cost"]) == (alone["folds"], pytest.approx(700))


def test_many_files_get_a_table_each_and_one_for_all_even_if_one_fails(capfd, tmp_path):
    assert main(["compare", IRIS, *QUICK, str(tmp_path / "none.csv"), VOTE]) == 1
    out, problems = capfd.readouterr()
    assert (out.count("\nRandom forest "), "none.csv" in problems) == (2, True)
    *_, vote, ranks = (line.split() for line in out.splitlines())
    assert vote[2] == vote[3] == vote[4]
    assert sum(map(float, ranks[2:])) == pytest.approx(45, abs=0.05)
