"""Free text in Preprocess, Densities, Pairs, Learning and Classify."""

import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.insight.word_lookup import from_word
from nbgui.gui.plots.word_bars import WordBars
from nbgui.gui.tabs.preprocess.attribute_view import AttributeView
from nbgui.gui.tabs.visualize.densities.view import DensitiesView
from nbgui.gui.tabs.visualize.learning.view import LearningView
from nbgui.gui.tabs.visualize.pairs.view import PairsView
from nbgui.gui.widgets.table import Table
from tests.driving import click, click_tab, find_button, open_dataset, settle, shown, texts_on_screen

pytestmark = pytest.mark.usefixtures("classic")
LEFT = Qt.MouseButton.LeftButton


def messages(*others):
    texts = ["Claim your prize now", "prize prize for you", "see you at lunch", "Lunch now?", "at home"] * 8
    classes = Attribute.nominal("class", ["spam", "spam", "ham", "ham", "ham"] * 8)
    return Dataset("messages", (Attribute.words("message", texts), *others, classes))


def topics(count):
    rng, classes = np.random.default_rng(1), np.arange(count * 10) % count
    texts = [" ".join(f"t{at}w{n}" for n in rng.integers(0, 12, 6)) + " the" for at in classes]
    return Dataset(
        "topics", (Attribute.words("text", texts), Attribute.nominal("class", [f"c{at}" for at in classes]))
    )


def cells(table):
    model = table.cells
    return [
        [model.index(line, at).data() for at in range(model.columnCount())]
        for line in range(model.rowCount())
    ]


def click_spot(bars, spot):
    QTest.mouseClick(bars, LEFT, pos=bars.boxes()[spot].center().toPoint())


def test_preprocess_shows_lengths_and_common_words_and_switches_either_way(show_view, workspace):
    view = show_view(AttributeView, messages())
    assert ["prize", "16"] in cells(view.words)
    assert {line[0]: line[3:5] for line in cells(view.table)}["ham"] == ["2", "4"]
    click(find_button(view, "Set aside"))
    settle(workspace)
    assert workspace.training.predictors == ()
    assert not view.words.isVisible()
    click(find_button(view, "Read as words"))
    settle(workspace)
    assert workspace.training.predictors == (0,)
    assert view.words.isVisible()
    workspace.focus.select_attribute(1)
    settle(workspace)
    assert not view.switch.isVisible()
    assert not view.words.isVisible()


def test_a_typed_word_shows_its_counts_its_push_and_its_rows(show_view, workspace):
    pane = show_view(DensitiesView, messages()).detail.figure.words
    QTest.keyClicks(pane.search, "PRIZE")
    settle(workspace)
    # Of 10 words, spam has 64 with 24 prizes, and ham 64 with none.
    assert pane.word.sentence.text() == "“PRIZE” is in 16 rows, and multiplies the odds of “spam” by 25."
    assert cells(pane.word.classes) == [
        ["spam", "16", "100.0%", "24", "×25"],
        ["ham", "0", "0.0%", "0", "÷25"],
    ]
    rows = pane.word.rows
    QTest.mouseClick(rows.viewport(), LEFT, pos=rows.visualRect(rows.cells.index(2, 1)).center())
    click(pane.word.explain_button)
    assert workspace.focus.row.index == 5
    QTest.keyClicks(pane.search, " now")
    settle(workspace)
    assert "is in 8 rows, but the model does not count it" in pane.word.sentence.text()
    QTest.keyClicks(pane.search, "here")
    settle(workspace)
    assert pane.word.sentence.text() == "No row holds “PRIZE nowhere”."
    assert not rows.isVisible()


@pytest.mark.parametrize("options", [AUTO, ModelOptions()])
def test_bars_answer_clicks_and_keys(show_view, workspace, options):
    pane = show_view(DensitiesView, topics(3)).detail.figure.words
    workspace.set_options(options)
    settle(workspace)
    telling = pane.bars.shown.telling
    click_spot(pane.bars, (0, 0))
    assert pane.search.text() == telling[0].texts[0]
    QTest.keyClick(pane.bars, Qt.Key.Key_Down)
    QTest.keyClick(pane.bars, Qt.Key.Key_Right)
    settle(workspace)
    assert pane.search.text() == telling[1].texts[1]
    assert "odds of “c1”" in pane.word.sentence.text()


@pytest.mark.parametrize("count", [2, 7, 77])
def test_every_class_has_a_panel_and_can_be_singled_out(show_view, workspace, count):
    bars = show_view(DensitiesView, topics(count)).detail.figure.words.bars
    boxes = bars.boxes()
    assert {of_class for of_class, rank in boxes if rank is not None} == set(range(count))
    assert all(bars.rect().toRectF().adjusted(-1, -1, 1, 1).contains(box) for box in boxes.values())
    click_spot(bars, (1, None))
    assert workspace.focus.singled_class == 1
    assert {of_class for of_class, _ in bars.boxes()} == {1}
    assert len(bars.boxes()) > 10
    click_spot(bars, (1, None))
    assert bars.boxes().keys() == boxes.keys()


def test_the_pane_follows_a_weight_and_gives_way_to_numbers(show_view, workspace):
    view = show_view(DensitiesView, messages(Attribute.numeric("hour", range(40))))
    workspace.set_options(AUTO.weighing(0, 0.0))
    workspace.focus.select_attribute(0)
    settle(workspace)
    assert "none of them moves the odds" in view.detail.summary.text()
    assert not view.detail.controls.show_menu.isVisible()
    workspace.focus.select_attribute(1)
    settle(workspace)
    assert not shown(view, WordBars)
    assert view.detail.controls.show_menu.isVisible()


def test_awkward_words_stay_text_and_widen_nothing(show_view, workspace):
    long = "x" * 5000
    table = messages()
    texts = Attribute.words("<b>m</b>", [f"<b>bold</b> שלום 😀 {long}", "a &amp; b"] * 20)
    view = show_view(
        DensitiesView, replace(table, attributes=(texts, Attribute.nominal("c", ["<i>", "&"] * 20)))
    )
    pane, width = view.detail.figure.words, view.minimumSizeHint().width()
    for word in ("<b>", "שלום", "😀", long[:200], "(["):
        pane.search.setText(word)
        settle(workspace)
        assert word[:20] in pane.word.sentence.text()
        assert pane.word.sentence.textFormat() == Qt.TextFormat.PlainText
        assert view.minimumSizeHint().width() == width
    assert "&lt;i&gt;" in pane.bars.svg()


def test_a_long_text_is_shown_from_the_word():
    assert from_word("the winner is far from the start, so we WIN today", "win") == "…start, so we WIN today"
    assert from_word("win today", "win") == "win today"


def test_learning_shows_the_words_of_the_rows_so_far(show_view, workspace):
    view = show_view(LearningView, messages())
    assert view.pane.bars.isVisible()
    assert view.curve.curve.accuracies[-1] == 1
    for rows in (0, 1, 3):
        view.player.go_to(rows)
        settle(workspace)
        column = view.pane.animation.split.trainer.training.table.attributes[0]
        texts = [column.cell_text(row) for row in range(rows)]
        assert view.pane.bars.shown.word_count == len(set(re.findall(r"\w+", " ".join(texts).lower())))
    assert texts[-1] in view.pane.note.text()
    assert "no value" not in view.newest.text()


def test_pairs_says_why_it_leaves_text_out(show_view, workspace, qtbot):
    view = show_view(PairsView, messages())
    assert any("“message” is left out here" in text for text in texts_on_screen(view))
    with qtbot.waitSignal(workspace.focus.densities_wanted):
        click(find_button(view, "See its telling words"))
    open_dataset(workspace, messages(Attribute.numeric("a", range(40)), Attribute.numeric("b", [1, 2] * 20)))
    assert "“message” is left out here" in view.note.text()


def test_classify_shows_the_message_and_only_telling_words(window):
    workspace = window.workspace
    open_dataset(workspace, topics(7))
    click_tab(window, "Classify")
    assert "Text: how often each class uses each word." in texts_on_screen(window)
    workspace.run()
    settle(workspace)
    click(find_button(window, "Rows"))
    settle(workspace)
    assert workspace.training.table.attributes[0].cell_text(0) in texts_on_screen(window)
    click(find_button(window, "Model"))
    settle(workspace)
    (table,) = (each for each in shown(window, Table) if each.accessibleName() == "Model")
    assert sum(line[1].startswith("count of") for line in cells(table)) == 21
    click(find_button(window, "Text"))
    settle(workspace)
    assert any(text.count("count of “t") == 21 for text in texts_on_screen(window))
