"""Every command on every awkward dataset: an answer without NaN, or one line that says why not."""

import json
import re

import pytest

from nbgui.cli import main
from nbgui.core.evaluation.runs import Setup
from nbgui.core.io.read import read_file
from nbgui.core.io.write import write_file
from nbgui.core.project import Project
from nbgui.core.project.save import save_project
from tests.awkward import AWKWARD
from tests.formats import write_as

UNLEARNABLE = {"no rows", "one row", "one class", "no class values", "numeric class", "all zero weights"}
NOT_A_NUMBER = re.compile(r"\bnan\b", re.IGNORECASE)


@pytest.mark.parametrize("name", AWKWARD)
def test_every_command(name, tmp_path, capfd, qapp):
    data, project = tmp_path / "data.arff", tmp_path / "work.nbgui"
    write_file(AWKWARD[name](), data)
    save_project(Project(Setup.of(source := read_file(data))), project)

    def run(*arguments, fails=name in UNLEARNABLE):
        status = main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        assert status == fails, err
        assert not NOT_A_NUMBER.search(out + err)
        assert [line.startswith("nbgui: ") for line in err.splitlines() if not line.startswith("Note: ")] == [
            True
        ] * fails
        return out

    run("evaluate", data, "--folds", 2, "--numeric", "kernel")
    answer = run("evaluate", project, "--folds", 2, "--numeric", "discretize", "--json")
    assert name in UNLEARNABLE or 0 <= json.loads(answer)["accuracy"] <= 1
    run("predict", project, data, "--reasons", 3, "-o", tmp_path / "predicted.csv")
    first, second = [*source.dataset.attributes[-1].labels, "none", "other"][:2]
    rule = ["--cost", first, second, 5, "--threshold", second, "20%"] * (name not in UNLEARNABLE)
    run("evaluate", data, "--folds", 2, "--model", "textbook", "--keep", 1, *rule)
    run("compare", data, "--folds", 2, "--repeats", 1)
    for page in ("report.html", "report.pdf"):
        run("report", data, "--folds", 2, "-o", tmp_path / page)
    if name not in UNLEARNABLE:
        page = re.sub(
            r"<script>.*?</script>", "", (tmp_path / "report.html").read_text("utf-8"), flags=re.DOTALL
        )
        assert not NOT_A_NUMBER.search(page)
    for table in ("table.csv", "table.xlsx"):
        run("convert", data, tmp_path / table, fails=False)
    for extension in (".ods", ".parquet", ".zip"):
        write_as(source.dataset, table := tmp_path / f"table{extension}")
        run("convert", table, tmp_path / "again.arff", fails=False)
