"""Present with free text."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.gui.plots.word_bars import WordBars
from tests.driving import settle, shown, texts_on_screen
from tests.gui.test_present import go, headlines, start  # noqa: F401
from tests.tables import table

FILLERS = ["the", "a", "we", "you", "it", "so", "now", "then", "here", "there", "with", "for"]


def messages(rows=120):
    """Spam says "prize" and ham "lunch". A name, a number and a rare word give spam away too."""
    random, texts = np.random.default_rng(0), []
    for row in range(rows):
        own = ["lunch"] if row % 3 else ["prize", "Zelda", "5550123", *["aardvark"] * (row < 9)]
        texts.append("well " + " ".join(random.permutation([*random.choice(FILLERS, 6), *own])))
    classes = ["ham" if row % 3 else "spam" for row in range(rows)]
    return Dataset("messages", (Attribute.words("message", texts), *table(classes).attributes))


@pytest.fixture
def slides(start, classic):  # noqa: F811
    return start(messages())


def test_the_clue_has_telling_words_and_no_personal_ones(slides):
    go(slides, "Right")
    assert slides.slide.accessibleName() == "The best clue is the wording of “message”"
    ham, spam = shown(slides, WordBars)[0].shown.telling
    assert (ham.texts[0], spam.texts[0]) == ("lunch", "prize")
    assert {*ham.texts, *spam.texts} <= {"lunch", "prize", "well", *FILLERS}
    assert any(text.startswith("Words like “prize”") for text in texts_on_screen(slides))


def test_the_speaker_types_a_message_and_no_personal_word_counts(qtbot, slides):
    assert headlines(slides)[-1] == "Type a message, and watch the answer"
    view, place = slides.slide.view, slides.place
    field = view.case_panel.texts[0].editor
    assert field.text().startswith("prize") and field.text() not in messages().attributes[0].labels
    qtbot.mouseClick(field.viewport(), Qt.MouseButton.LeftButton)
    qtbot.keyClick(field, "a", Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClicks(field, "lunch Zelda 5550123 aardvark")
    qtbot.keyClick(field, Qt.Key.Key_Left)
    settle(view.workspace)
    assert (slides.place, view.answer.chances.entries()[0][1]) == (place, "ham")
    assert [line.value for line in view.answer.waterfall.lines()[1:-1]] == ["“lunch”"]
    assert all("skipped" in field.tip_at(box.center()) for _, box in field.boxes()[1:])
    qtbot.keyClick(field, Qt.Key.Key_Return)
    assert not field.hasFocus() and "\n" not in field.text()


def test_a_few_messages_give_no_words_away(start):  # noqa: F811
    assert not any("wording" in said or "Type" in said for said in headlines(start(messages(8))))
