"""Explain with free text, through real keys."""

import math

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from nbgui.core.actions.testing import run_test
from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.work import silent
from nbgui.gui.explain.shaded_text import LONGEST_SHOWN
from nbgui.gui.explain.view import ExplainView
from nbgui.gui.state.focus import RowToExplain
from tests.driving import click, find_button, settle
from tests.tables import table

pytestmark = pytest.mark.usefixtures("classic")
CONTROL = Qt.KeyboardModifier.ControlModifier
TEXTS = [
    "claim a free prize 房间",
    "see you at lunch שלום",
    "lunch is at noon",
    "free cash, claim now",
    "see you",
]
CLASSES = ["spam", "ham", "ham", "spam", "ham"]


def messages(*more, texts=TEXTS, classes=CLASSES, **others):
    own = [Attribute.words(name, texts * 4) for name in ("message", *more)]
    return Dataset(
        "messages", (*own, *table(classes * 4, **{k: v * 4 for k, v in others.items()}).attributes)
    )


@pytest.fixture
def show(show_view):
    return lambda data: show_view(ExplainView, data, 560)


def editor(view, at=0):
    return view.case_panel.texts[at].editor


def paste(qtbot, view, text):
    QApplication.clipboard().setText(text)
    qtbot.keyClick(editor(view), "a", CONTROL)
    qtbot.keyClick(editor(view), "v", CONTROL)
    settle(view.workspace)


def answer(view):
    return view.answer.chances.entries()[0][1]


def shaded(field):
    """What stands under each box, by Qt's own reckoning."""
    found = []
    for _, box in field.boxes():
        cursor = field.cursorForPosition(box.center().toPoint())
        cursor.select(cursor.SelectionType.WordUnderCursor)
        found.append(cursor.selectedText())
    return found


def test_typing_changes_the_answer_and_leaves_cursor_and_undo_alone(qtbot, show):
    view = show(messages())
    field, opening = editor(view), editor(view).text()
    assert answer(view) == "spam"
    qtbot.keyClick(field, Qt.Key.Key_Home)
    for place, letter in enumerate("see you at lunch lunch see you lunch ", 1):
        qtbot.keyClick(field, letter)
        if place % 3 == 0:
            settle(view.workspace)
        assert field.textCursor().position() == place
    settle(view.workspace)
    assert (answer(view), field.text()) == ("ham", "see you at lunch lunch see you lunch " + opening)
    assert "because of “lunch”" in view.answer.sentence.text()
    lines = view.answer.waterfall.lines()
    assert lines[1].value == "“lunch” 3 times"
    favoured = view.explained.explanation.probabilities[view.answer.waterfall.favoured]
    assert 1 / (1 + math.exp(-sum(line.push for line in lines[:-1]))) == pytest.approx(favoured)
    qtbot.keyClick(field, "z", CONTROL)
    settle(view.workspace)
    assert (answer(view), field.text()) == ("spam", opening)
    qtbot.keyClicks(field, "mine ")
    for title, text in ("Typical", opening), ("Back to my case", "mine " + opening):
        settle(view.workspace)
        click(find_button(view, title))
        settle(view.workspace)
        assert field.text() == text


def test_shades_lie_on_their_words_after_emoji_markup_and_line_ends(qtbot, show):
    text = "😀😀😀😀😀😀 <i> free\r\n\r\n\r\n\r\nשלום lunch 😀 prize"
    view = show(messages(texts=[text, *TEXTS[1:]]))
    view.workspace.focus.explain(RowToExplain(0))
    settle(view.workspace)
    field = editor(view)
    assert "<i>" in field.text()
    tips = {
        word: field.tip_at(box.center()) for word, (_, box) in zip(shaded(field), field.boxes(), strict=True)
    }
    for word, speaks_for in {"free": "spam", "שלום": "spam", "lunch": "ham", "prize": "spam"}.items():
        assert tips[word].startswith(f"“{word}”: × ")
        assert f"for “{speaks_for}”" in tips[word]


def test_shades_keep_to_their_words_until_the_answer_comes(qtbot, show):
    view = show(messages())
    paste(qtbot, view, "free lunch")
    qtbot.keyClick(editor(view), Qt.Key.Key_Home)
    editor(view).insertPlainText("something else ")
    assert shaded(editor(view)) == ["free", "lunch"]


def test_an_emptied_text_is_unknown(qtbot, show):
    view = show(messages(size=[5, 1, 2, 6, 3]))
    assert "size" in [line.name for line in view.answer.waterfall.lines()]
    click(view.case_panel.texts[0].forget)
    settle(view.workspace)
    assert list(view.explained.explanation.case) == [1]
    assert editor(view).boxes() == []


def test_all_of_a_long_text_counts(qtbot, show):
    view, text = show(messages()), "free " * 2_000 + "lunch " * 9_000
    paste(qtbot, view, text)
    assert (answer(view), len(editor(view).text())) == ("ham", LONGEST_SHOWN)
    assert view.case_panel.texts[0].note.isVisible()
    qtbot.keyClicks(editor(view), "so ")
    settle(view.workspace)
    assert view.explained.explanation.case[0] == "so " + text
    qtbot.keyClick(editor(view), "a", CONTROL)
    qtbot.keyClicks(editor(view), "prize")
    settle(view.workspace)
    assert view.explained.explanation.case[0] == "prize"


def test_each_text_has_its_own_field(qtbot, show):
    view = show(messages("subject"))
    paste(qtbot, view, "see you at lunch")
    assert view.explained.explanation.case[1] == editor(view, 1).text() != editor(view).text()
    assert {"message", "subject"} <= {line.name for line in view.answer.waterfall.lines()}
    assert " in message" in view.answer.sentence.text()


def test_the_shades_follow_the_classes_compared(qtbot, show):
    view = show(messages(classes=list("abcde")))
    qtbot.keyClick(view.answer.rival, Qt.Key.Key_End)
    shading, waterfall = editor(view).shading, view.answer.waterfall
    assert (shading.favoured, shading.rival) == (waterfall.favoured, 4)


def test_a_results_row_is_read_by_its_folds_model(show, workspace):
    data = messages()
    texts = [f"{text} only{row}" for row, text in enumerate(TEXTS * 4)]
    view = show(data.with_attributes({0: Attribute.words("message", texts)}))
    run = run_test(workspace.setup()(silent), silent)
    workspace.focus.explain(RowToExplain(3, run))
    settle(workspace)
    assert view.explained.explanation.probabilities == pytest.approx(
        run.result.predictions.probabilities[:, 3]
    )
    assert "skipped" in editor(view).tip_at(editor(view).boxes()[-1][1].center())


def test_the_arithmetic_has_a_line_for_each_word(qtbot, show):
    view = show(messages())
    paste(qtbot, view, "free zebra lunch free")
    click(find_button(view, "Show the arithmetic"))
    steps, ham = view.answer.arithmetic.cells.columns[:2]
    assert [steps.text(line) for line in range(2, 6)] == [
        "“free” twice",
        "“lunch”",
        "1 other word",
        "Product",
    ]
    assert ham.text(3) == "(8+1)/(44+16) = 0.15"
    product = 13 / 22 * (1 / 60) ** 2 * 0.15
    assert view.explained.explanation.scores[0] == pytest.approx(math.log(product))
