"""Choosing Auto, and seeing it."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from nbgui.core.bayes.options import AUTO
from nbgui.core.evaluation.plan import Plan
from nbgui.core.work import silent
from nbgui.gui.explain.view import ExplainView
from nbgui.gui.tabs.classify.model_page import ModelPage
from nbgui.gui.tabs.classify.model_panel import ModelPanel
from nbgui.gui.tabs.visualize.densities.view import DensitiesView
from nbgui.gui.tabs.visualize.pairs.view import PairsView
from tests.core.bayes.test_auto_model import crossed
from tests.driving import click, find_button, open_dataset, open_sample, settle


def tap(workspace, parent, text):
    click(find_button(parent, text))
    settle(workspace)


def test_the_choice_is_remembered_but_a_sample_that_teaches_classic_opens_in_it(show_view, workspace):
    panel = show_view(ModelPanel, "glass")
    assert workspace.options == AUTO and not panel.numeric.isVisible()
    open_sample(workspace, "iris")
    assert not workspace.options.is_auto and "opens in Classic" in panel.explanation.text()
    open_sample(workspace, "glass")
    assert workspace.options.is_auto
    tap(workspace, panel, "Classic")
    open_sample(workspace, "diabetes")
    assert not workspace.options.is_auto and panel.numeric.isVisible()


def test_densities_says_what_was_chosen_and_lets_it_be_fixed(show_view, workspace):
    detail = show_view(DensitiesView, "diabetes").detail
    assert detail.remark.text().startswith("Auto chose")
    detail.controls.weight.setFocus()
    QTest.keyClicks(detail.controls.weight, "0,25")
    QTest.keyClick(detail.controls.weight, Qt.Key.Key_Return)
    tap(workspace, detail.controls, "Kernel")
    assert workspace.options == AUTO.overriding(1, "kernel").weighing(1, 0.25)
    assert detail.remark.text() == "You chose Kernel. It counts for 0.25."
    workspace.history.undo()
    assert workspace.options == AUTO.weighing(1, 0.25)
    workspace.history.redo()
    settle(workspace)
    tap(workspace, detail.controls, "Auto")
    tap(workspace, detail.controls, "Clear")
    assert workspace.options == AUTO
    detail.controls.ticks["compare"].trigger()
    settle(workspace)
    assert [other.estimator for other in detail.figure.showing.others] == ["Normal", "Kernel", "Discretize"]


def test_every_view_shares_the_model_and_shows_its_pair(show_view, workspace):
    explained = show_view(ExplainView, crossed())
    assert explained.explained.explanation.model is workspace.model()(silent)
    assert "x × y" in [line.name for line in explained.answer.waterfall.lines()]
    pairs = show_view(PairsView, None)
    assert pairs.joined.currentText() == "x × y" and pairs.plane.pair == (0, 1)
    assert pairs.plane.sentence.text().startswith("Auto joins these two.")
    assert pairs.plane.scatter.plane.mistakes.mean() < 0.1


def test_model_lists_the_terms_and_the_gain_over_classic(show_view, workspace):
    open_sample(workspace, "glass")
    workspace.run()
    settle(workspace)
    page = show_view(ModelPage, None)
    assert "points more than Classic with 48.6%" in page.gain.text()
    assert "Classic’s bell curves misfit" in page.gain.text() and "joins" in page.gain.text()
    first = page.terms.cells.index(0, 0)
    for act in (QTest.mouseClick, QTest.mouseDClick):
        act(page.terms.viewport(), Qt.MouseButton.LeftButton, pos=page.terms.visualRect(first).center())
    assert workspace.training.table.attributes[workspace.focus.attribute].name == first.data()
    weights = [term.weight for term in workspace.current_run.setup.model().terms.values()]
    assert sorted(page.terms.cells.columns[2].values) == sorted(weights)
    assert (np.diff(page.terms.cells.columns[3].values) <= 0).all()
    QTest.keyClicks(page.search, "Fe")
    assert page.terms.cells.rowCount() < len(weights)
    click(find_button(page.search, "Clear"))
    assert page.terms.cells.rowCount() == len(weights)
    page.shown.buttons[1].click()
    assert page.table.isVisible()


def test_too_many_folds_offer_a_way_out(window):
    workspace = window.workspace
    open_dataset(workspace, crossed(30_000))
    workspace.set_plan(Plan(leave_one_out=True))
    workspace.run()
    settle(workspace)
    assert "would take about" in window.messages.text
    tap(workspace, window.messages, "Use 10 folds")
    assert workspace.plan == Plan()
