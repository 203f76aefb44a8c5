import re
import subprocess
import sys
import tomllib
from string import Formatter

import pytest
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nbgui.core.bundled import resource
from nbgui.core.glossary import meaning, terms
from nbgui.gui.guide.example import work_out_example
from nbgui.gui.guide.glossary import matching
from nbgui.gui.guide.steps import steps
from nbgui.gui.guide.weights_example import work_out_weights
from nbgui.gui.guide.window import Guide
from nbgui.gui.look import theme
from nbgui.gui.widgets.confusion import ConfusionMatrix
from nbgui.gui.widgets.picture import Picture
from nbgui.gui.widgets.table import Table
from nbgui.gui.widgets.waterfall import Waterfall
from tests.driving import click, find_button, open_sample, press, settle, shown, texts_on_screen


@pytest.fixture
def guide(window):
    press(window, "F1")
    settle(window.workspace)
    found = window.findChild(Guide)
    yield found
    found.close()


def go(window, guide, *keys):
    for key in keys:
        press(guide, key)
        settle(window.workspace)
    return " ".join(texts_on_screen(guide))


def test_there_is_one_guide_and_it_leaves_the_window_usable(window, guide):
    assert guide.isVisible()
    assert QApplication.activeModalWidget() is None
    go(window, guide, "Right", "Esc")
    assert not guide.isVisible()
    click(find_button(window, "New to Naive Bayes?"))
    assert window.findChildren(Guide) == [guide]
    assert guide.isVisible()
    assert guide.place == 1
    open_sample(window.workspace, "iris")
    assert "“sunny”" in go(window, guide)


def test_the_steps_quote_the_figures_of_a_hand_calculation(window, guide):
    assert "played on 9 days and stayed in on 5" in go(window, guide)
    assert "62.5% for “yes”" in go(window, guide)  # (9 + 1) / (14 + 2)
    assert "3 of the 5 “no” days, but on only 2 of the 9 “yes” days" in go(window, guide, "Down")
    # The odds of 6 : 10, times (4 / 8) / (3 / 12), are 12 : 10.
    assert "by 2. The chance of “no” goes from 37.5% to 54.5%" in go(window, guide, "Right")
    click(guide.next)
    settle(window.workspace)
    pushes = [line.push for line in shown(guide, Waterfall)[0].lines() if line.attribute is not None]
    assert min(pushes) < 0 < max(pushes)
    rule = go(window, guide, "Right")
    assert "P(class) × P(facts | class)" in rule and "(2+1)/(9+3) = 0.25" in rule
    last = go(window, guide, "Right")
    assert "right on 9 of 14" in last  # As Weka finds.
    assert "96% right" in last
    assert [matrix.counts.trace() for matrix in shown(guide, ConfusionMatrix)] == [13, 9]


def test_no_figure_is_typed_in_and_none_goes_unused():
    texts = [text for step in steps() for text in (step.title, step.text, step.moral)]
    assert not re.search(r"\d", "".join(texts))
    used = {name for text in texts for _, name, _, _ in Formatter().parse(text) if name}
    assert used == {*work_out_example().figures(), *work_out_weights().figures()}


@pytest.mark.parametrize("mode", [theme.Mode.LIGHT, theme.Mode.DARK])
def test_every_page_paints_within_a_small_screen(window, guide, mode):
    theme.apply(mode)
    for place in range(len(guide.topics)):
        assert guide.place == place
        assert bool(shown(guide, Picture) or shown(guide, Table)) == (place < len(steps()))
        assert guide.grab().toImage().pixelColor(2, 2) == theme.colour("window")
        assert guide.minimumSizeHint().width() <= 1280
        assert guide.minimumSizeHint().height() <= 680
        go(window, guide, "Down")
    assert not guide.next.isVisible()


def test_the_keys_are_those_of_the_menus(window, guide):
    run = next(action for action in window.findChildren(QAction) if action.text() == "&Run")
    run.setShortcut("F9")
    text = go(window, guide, *["Down"] * len(steps()))
    assert "F9 Run" in text
    assert "F11 Present" in text
    assert "Ctrl+O Open Ctrl+S" in text
    purposes = tomllib.loads(resource("guide/tabs.toml").read_text(encoding="utf-8"))
    assert all(purpose in text for purpose in purposes.values())


def test_the_glossary_holds_every_hover_text_and_finds_by_name_first(window, guide):
    go(window, guide, "Ctrl+F")
    page = guide.pages.currentWidget()
    everything = " ".join(page.entries.toPlainText().split())
    assert all(" ".join(term.meaning.split()) in everything for term in terms().values())
    QTest.keyClicks(QApplication.focusWidget(), "PRIOR")
    assert page.entries.toPlainText().split("\n")[1:3] == ["Prior", meaning("prior")]
    assert meaning("jitter") not in page.entries.toPlainText()
    go(window, guide, "Left")  # It moves the caret, not the page.
    QTest.keyClicks(QApplication.focusWidget(), "<b>")
    assert "No term" in page.entries.toPlainText()


@pytest.mark.parametrize(
    "word", ["posterior", "likelihood", "Laplace", "conditional independence", "Bayes' rule"]
)
def test_the_glossary_knows_the_words_of_a_course(word):
    assert word.casefold().replace("'", "’") in matching(word)[0].name.casefold()


def test_opening_the_guide_imports_no_slow_library_on_the_windows_thread():
    slow = {"pyqtgraph", "scipy", "polars"}
    check = f"import sys, nbgui.gui.guide.window; sys.exit(bool({slow} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
