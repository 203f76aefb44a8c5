"""Which words of free text a report may show."""

from dataclasses import replace

import numpy as np
import pytest

from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.bayes.trainer import train
from nbgui.core.reports.page import trial
from nbgui.core.reports.privacy import Privacy
from nbgui.core.reports.shared_words import shared_words
from nbgui.core.steps.conversions import ReadAsWords
from tests.reporting import page_of, setup_of
from tests.tables import sample, table

COMMON = "the a we you will can see send call pay late soon today order parcel again please now".split()  # noqa: SIM905


def chatter(count, middle="", seed=0):
    """Different messages of common words, with `middle` in each."""
    random = np.random.default_rng(seed)
    return [f" {middle} ".join(" ".join(random.choice(COMMON, 4)) for _ in "ab") for _ in range(count)]


@pytest.mark.parametrize("pairs", [False, True])
@pytest.mark.parametrize(
    ("middle", "secret"),
    [
        ("Okonkwo", "okonkwo"),
        ("OKONKWO", "okonkwo"),
        (". Okonkwo", "okonkwo"),
        ("mrs okonkwo", "okonkwo"),
        ("okonkwo street", "okonkwo"),
        ("ada.okonkwo@post.example", "okonkwo"),
        ("ada@okonkwo.example", "okonkwo"),
        ("@okonkwo", "okonkwo"),
        ("https://post.example/okonkwo?x", "okonkwo"),
        ("okonkwo.com", "okonkwo"),
        ("/home/okonkwo/notes", "okonkwo"),
        ("5550123", "555"),
        ("ab12cd", "ab12"),
        ("٥٥٥", "٥"),
    ],
)
def test_names_numbers_and_addresses_are_left_out_however_common(middle, secret, pairs):
    shared = shared_words(chatter(200) + chatter(60, middle, 1) + chatter(60, "refund", 2), pairs)
    assert {"refund", *COMMON} <= shared
    assert not [word for word in shared if secret in word]


def test_a_word_needs_ten_different_messages():
    assert "refund" not in shared_words(chatter(200) + chatter(9, "refund", 1), False)
    assert "refund" in shared_words(chatter(200) + chatter(10, "refund", 1), False)


def test_copies_of_a_message_count_once():
    copies = [f"my biopsy came back {n}{'!' * (n % 5)} Name{chr(97 + n % 26)}" for n in range(100)]
    assert not {"my", "biopsy", "back", "my biopsy"} & shared_words(chatter(200) + copies, True)


def test_the_pairs_of_a_sentence_that_is_quoted_in_many_messages_cannot_be_chained():
    shared = shared_words(chatter(300) + chatter(60, "we will pay you late again today", 1), True)
    assert "we will" in shared  # Other messages have it too.
    shared = shared_words(chatter(300) + chatter(60, "my biopsy came back clear at last", 1), True)
    assert not {"biopsy", "biopsy came", "came back", "back clear", "clear at"} & shared


@pytest.mark.parametrize("texts", [[], [""], ["", "…"], ["one message"]])
def test_next_to_no_text_shares_nothing(texts):
    assert shared_words(texts, True) == set()


def test_the_mask_is_of_the_models_words_and_rows_lift_it():
    training = setup_of(sample("sms-spam")).prepared.training
    words = train(training, ModelOptions()).term(0).shape()
    mask = Privacy(False).shown_words(training, 0, words)
    shown = set(np.array(words.texts)[mask])
    assert {"free", "prize", "claim", "i", "later"} <= shown and words.rows[mask].min() >= 10
    assert not {"www", "nokia", "150p", "jurong", "darren", "rakhesh"} & shown
    assert Privacy(True).shown_words(training, 0, words).all()
    named = training.table.with_attributes({0: replace(training.table.attributes[0], name="Home address")})
    assert not Privacy(False).shown_words(replace(training, table=named), 0, words).any()


def tickets(options, classes=2):
    """Each class has a word of its own. The first has a name and a stock sentence too."""
    texts = [text for at in range(classes) for text in chatter(40, f"topic{chr(97 + at)}", at)]
    texts[:30] = [f"{text} ask Okonkwo as my biopsy came back {n}" for n, text in enumerate(texts[:30])]
    names = [f"class {at}" for at in range(classes) for _ in range(40)]
    return setup_of(table(names, note=texts), [ReadAsWords((0,))], options), texts


def held_words(page):
    return {word for group in page.tables["messages"][0]["groups"] for word in group[0].split("\n")}


@pytest.mark.parametrize("options", [ModelOptions(), AUTO], ids=["classic", "auto"])
@pytest.mark.parametrize("classes", [2, 9])
def test_a_report_has_telling_words_and_no_message(options, classes):
    setup, texts = tickets(options, classes)
    page = page_of(setup)
    assert "The telling words of “note”" in page.text and "topicb" in page.text
    assert "“note” is one term, a multinomial model" in page.text
    assert "chances can differ from the model’s" in page.text and "could identify" not in page.text
    assert not [secret for secret in ["okonkwo", "biopsy", *texts] if secret in page.html.lower()]
    lifted = page_of(setup, individuals=True)
    assert "biopsy" in held_words(lifted) and "can differ" not in lifted.text


def test_past_the_budget_the_most_telling_words_stay_and_the_page_says_so(monkeypatch):
    monkeypatch.setattr(trial, "BUDGET", 200)
    page = page_of(tickets(ModelOptions())[0], individuals=True)
    assert "topicb" in held_words(page) and len(held_words(page)) < 20
    assert "to keep the file small" in page.text and not page.tables["messages"][0]["whole"]


def test_texts_that_share_no_word_get_no_box():
    page = page_of(setup_of(table(["a", "b"] * 6, note=chatter(12)[:2] * 6), [ReadAsWords((0,))]))
    assert "No word that may be shown" in page.text and "Try a case" not in page.text


def test_autos_report_lists_its_heaviest_terms():
    setup = setup_of(sample("glass"), options=AUTO)
    weight = max(term.weight for term in setup.model().all_terms().values())
    text = page_of(setup).text
    assert f"{round(weight, 2):g}" in text.split("How the model weighs")[1]
    assert "How the model weighs" not in page_of(setup_of(sample("glass"))).text


def test_with_rows_the_confident_mistakes_show_their_text():
    texts = chatter(40, "refund") + chatter(40, "thanks", 1)
    setup = setup_of(table(["b"] + ["a"] * 39 + ["b"] * 40, note=texts), [ReadAsWords((0,))])
    assert texts[0] in page_of(setup, individuals=True).text and texts[0] not in page_of(setup).html


def test_the_command_says_which_columns_are_read_as_words():
    assert "--words note" in page_of(tickets(AUTO)[0]).text
    assert "--no-words message" in page_of(setup_of(sample("sms-spam"), [ReadAsWords((0,), False)])).text
