import json

import pytest

from nbgui.cli import main
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bundled import sample_path
from nbgui.core.evaluation.plan import Plan
from nbgui.core.evaluation.runs import Setup
from nbgui.core.io.read import read_file
from nbgui.core.project import Project
from nbgui.core.project.save import save_project
from nbgui.core.steps.learned import Discretize
from nbgui.core.steps.prepare import prepare
from nbgui.core.steps.recipe import Recipe


@pytest.fixture
def project(tmp_path):
    source = read_file(sample_path("diabetes"))
    prepared = prepare(source.dataset, Recipe(8).adding(Discretize(tuple(range(8)))))
    save_project(Project(Setup(source, prepared, ModelOptions(), Plan(seed=5))), tmp_path / "work.nbgui")
    return str(tmp_path / "work.nbgui")


def matrix(capfd, *arguments):
    assert main(["evaluate", *arguments, "--json"]) == 0
    return json.loads(capfd.readouterr().out)["confusion_matrix"]


def test_evaluate_takes_the_projects_settings_unless_overridden(project, capfd):
    plain = [str(sample_path("diabetes")), "--numeric", "discretize"]
    assert matrix(capfd, project) == matrix(capfd, *plain, "--seed", "5")
    assert matrix(capfd, project, "--seed", "1") == matrix(capfd, *plain)


def test_predict_replays_the_projects_steps(project, tmp_path):
    data, by_project, by_option = str(sample_path("diabetes")), tmp_path / "a.csv", tmp_path / "b.csv"
    assert main(["predict", project, data, "-o", str(by_project)]) == 0
    assert main(["predict", data, data, "--numeric", "discretize", "-o", str(by_option)]) == 0
    assert by_project.read_text() == by_option.read_text()


def test_convert_writes_the_data_after_its_steps(project, tmp_path):
    assert main(["convert", project, str(tmp_path / "bins.csv")]) == 0
    assert (tmp_path / "bins.csv").read_text(encoding="utf-8").splitlines()[1].startswith("≤ 6.5,")
