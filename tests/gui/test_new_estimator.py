"""A family that is only registered shows up everywhere."""

import json

import numpy as np
import pytest

from nbgui.cli import main
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.project import Project
from nbgui.core.project.load import load_project
from nbgui.core.project.save import save_project
from nbgui.core.reports.arithmetic import Arithmetic
from nbgui.core.work import silent
from nbgui.gui.explain.view import ExplainView
from nbgui.gui.tabs.classify.model_page import ModelPage
from nbgui.gui.tabs.classify.model_panel import ModelPanel
from nbgui.gui.tabs.visualize.densities.view import DensitiesView
from nbgui.gui.tabs.visualize.learning.view import LearningView
from tests.driving import settle
from tests.reporting import page_of
from tests.toy import TENT, WIDTH


@pytest.fixture
def with_tents(monkeypatch, show_view, workspace):
    monkeypatch.setitem(FAMILIES, TENT.key, TENT)
    panel = show_view(ModelPanel, "iris")
    next(choice for choice in panel.numeric.buttons if choice.text() == "Tent").click()
    workspace.run()
    settle(workspace)
    return workspace.current_run


def test_it_is_cross_validated(with_tents):
    result = with_tents.outcome
    training, made = result.training, result.predictions
    numbers = np.column_stack([attribute.values for attribute in training.table.attributes[:4]])
    tested = made.rows[made.folds == 3]
    others = np.setdiff1d(np.arange(150), tested)
    poles = np.array([numbers[others][training.classes[others] == c].mean(axis=0) for c in range(3)])
    odds = np.exp(-np.abs(numbers[tested] - poles[:, None]).sum(axis=2) / WIDTH)
    np.testing.assert_allclose(made.probabilities[:, made.folds == 3], odds / odds.sum(axis=0))
    assert with_tents.name.startswith("Tent")


def test_it_is_drawn_and_explained(with_tents, show_view):
    drawn = show_view(DensitiesView, None).detail.figure.showing.picture.estimate
    assert drawn.estimator == "Tent"
    assert np.trapezoid(drawn.curves, drawn.x) == pytest.approx(1, abs=0.01)
    assert "Pole" in [parameter.name for parameter in drawn.parameters()]
    assert str(Arithmetic(show_view(ExplainView, None).explained.explanation).factor(0, 0)).startswith(
        "tent(5.8) = "
    )
    assert show_view(LearningView, None).curve.curve.accuracies[-1] > 0.8
    assert "pole" in show_view(ModelPage, None).table.cells.columns[1].text(2)


def test_it_is_reported_compared_and_saved(with_tents, workspace, tmp_path, capsys):
    assert "a tent for each class" in page_of(with_tents.setup).text
    workspace.compare()
    settle(workspace)
    save_project(Project(workspace.setup()(silent), workspace.runs), path := tmp_path / "tents.nbgui")
    comparison = load_project(path).runs[0].outcome
    assert ("tent", "Tent") in [(entry.key, entry.name) for entry in comparison.entries]
    assert main(["evaluate", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["accuracy"] == with_tents.outcome.metrics.accuracy
    del FAMILIES[TENT.key]
    assert main(["evaluate", str(path)]) == 1
    assert "no estimator “tent”" in capsys.readouterr().err
