"""The question about the class, keeping the most useful attributes, and grouping rare labels."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from nbgui.core.bayes.description import RARE
from nbgui.core.bayes.usefulness import most_useful_first, usefulness
from nbgui.core.bundled import sample_path
from nbgui.core.data.dataset import Kind
from nbgui.core.steps.columns import LeaveOut
from nbgui.core.steps.learned import GroupRare, KeepMostUseful
from nbgui.gui.dialogs.question import QuestionDialog
from nbgui.gui.tabs.preprocess.attribute_view import AttributeView
from nbgui.gui.tabs.preprocess.keep_dialog import OFFER, KeepDialog
from nbgui.gui.tabs.preprocess.rare_dialog import RareLabelsDialog
from nbgui.gui.tabs.visualize.densities.view import DensitiesView
from nbgui.gui.tabs.visualize.pairs.view import PairsView
from nbgui.gui.widgets.class_sizes import ClassSizes
from tests.choosing import noise, with_zones
from tests.driving import click, click_tab, find_button, open_dataset, settle, shown, texts_on_screen
from tests.tables import random_table

pytestmark = pytest.mark.usefixtures("classic")
WINES = "id,colour,site,price,grade\n" + "".join(
    f"{row + 1},{'white' if row % 3 else 'red'},A,{row * 7 % 30}.5,{3 + row % 4}\n" for row in range(30)
)


def ask(window, text=WINES):
    window.files.open(text)
    settle(window.workspace)
    (dialog,) = shown(window, QuestionDialog)
    return dialog


def type_in(field, text):
    field.selectAll()
    QTest.keyClicks(field, text)


def enter(window, widget):
    QTest.keyClick(widget, Qt.Key.Key_Return)
    settle(window.workspace)
    return window.workspace.training


def test_enter_accepts_the_guess_and_a_declared_class_is_not_asked_about(window):
    dialog, source = ask(window), window.workspace.source
    names, summaries = (list(column.values) for column in dialog.table.cells.columns)
    assert names == ["grade", "colour", "price"]
    assert summaries[1:] == ["2 classes: white (20), red (10)", "numbers from 0.5 to 29.5"]
    assert [bar.weight for bar in shown(dialog, ClassSizes)[0].lines()] == [8, 8, 7, 7]
    assert enter(window, dialog.table).class_labels == ("3", "4", "5", "6")
    assert window.workspace.source is source
    assert not window.workspace.recipe.steps
    for again in (window.files.origin, [sample_path("weather.nominal")]):
        window.files.open(*again)
        settle(window.workspace)
        assert not shown(window, QuestionDialog)


def test_deciding_later_leads_to_preprocess_and_a_cut_shows_its_classes(window):
    workspace = window.workspace
    window.files.open(sample_path("weather.nominal"))
    settle(workspace)
    click_tab(window, "Classify")
    click(ask(window).later_button)
    assert "Add a step" in texts_on_screen(window)
    workspace.set_target(3)
    settle(workspace)
    click(find_button(window, "Turn it into categories…"))
    settle(workspace)
    assert "2 classes: ≤ 15 (15), > 15 (15)" in texts_on_screen(window)


def test_another_class_leaves_the_guess_as_the_numbers_that_it_is(window):
    dialog = ask(window)
    QTest.keyClick(dialog.table, Qt.Key.Key_Down)
    training = enter(window, dialog.table)
    assert training.class_attribute.name == "colour"
    assert training.table.attributes[-1].kind is Kind.NUMERIC
    assert not shown(window, QuestionDialog)


@pytest.mark.parametrize(("name", "cut", "sizes"), [("price", "10", [10, 20]), ("grade", "5", [23, 7])])
def test_numbers_are_cut_in_the_question(window, name, cut, sizes):
    dialog = ask(window)
    dialog.search.setText(name)
    dialog.fields.way.setCurrentText("Bins between cuts that I type")
    enter(window, dialog.fields.cuts)
    assert "Type at least one cut." in texts_on_screen(dialog)
    type_in(dialog.fields.cuts, cut)
    training = enter(window, dialog.fields.cuts)
    assert (training.class_attribute.name, training.class_weights.tolist()) == (name, sizes)


def test_a_flattering_result_is_mended_by_its_button_and_the_number_is_chosen_in_the_plot(window):
    workspace = window.workspace
    open_dataset(workspace, noise(40, 200))
    ranked = most_useful_first(workspace.training, usefulness(workspace.training))
    workspace.add_step(LeaveOut(tuple(ranked[3:])))
    click_tab(window, "Classify")
    workspace.run()
    settle(workspace)
    assert any("flatters" in text for text in texts_on_screen(window))
    assert not any("at their word" in text for text in texts_on_screen(window))
    click(offer := find_button(window, "Choose inside each fold and run again"))
    settle(workspace)
    assert workspace.current_run.setup.prepared.recipe.steps == (KeepMostUseful(count=3),)
    assert not offer.isVisible()

    click_tab(window, "Preprocess")
    settle(workspace)
    click(find_button(window, OFFER))
    settle(workspace)
    (dialog,) = shown(window, KeepDialog)
    assert dialog.plot.curve.scores[3].accuracy == workspace.current_run.result.metrics.accuracy
    QTest.mouseClick(dialog.plot.canvas, Qt.MouseButton.LeftButton, pos=dialog.plot.point_of(21, 0.5))
    click(dialog.apply_button)
    settle(workspace)
    assert workspace.recipe.steps == (KeepMostUseful(count=20),)
    assert list(workspace.data.trainer.model(workspace.options).terms) == list(zip(sorted(ranked[:20])))


def test_rare_labels_are_previewed_and_drawn_as_one(qtbot, show_view, workspace):
    dataset = with_zones(random_table(0, classless=0), 0)
    view = show_view(DensitiesView, dataset)
    (dialog := RareLabelsDialog(workspace, view, (4,))).open()
    type_in(dialog.least, "6")
    settle(workspace)
    rows = np.bincount(dataset.attributes[4].values + 1)[1:]
    assert f"{np.count_nonzero((rows > 0) & (rows < 6))} labels" in dialog.sentence.text()
    click(dialog.apply_button)
    settle(workspace)
    assert workspace.recipe.steps == (GroupRare((4,), 6),)
    workspace.focus.select_attribute(4)
    settle(workspace)
    assert RARE in view.detail.figure.plot.scene.estimate.labels
    qtbot.addWidget(summary := AttributeView(workspace))
    summary.show()
    settle(workspace)
    assert RARE in summary.table.cells.columns[0].values
    assert f"{np.count_nonzero(rows >= 6)} labels and a group" in summary.facts.text()


def test_pairs_leaves_out_either_attribute(show_view, workspace):
    dataset = random_table(0)
    copy = replace(dataset.attributes[0], name="copy")
    view = show_view(PairsView, replace(dataset, attributes=(copy, *dataset.attributes)))
    assert find_button(view, "Leave out “copy”").isEnabled()
    click(find_button(view, "Leave out “bell”"))
    settle(workspace)
    assert workspace.recipe.steps == (LeaveOut.because((1,), "repeated the evidence of “copy”"),)
    assert not view.matrix.dependence.counted_twice()
