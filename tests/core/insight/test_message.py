"""A text explained by its words."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.bayes.trainer import train
from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.data.words import Reading
from nbgui.core.insight.case_form import case_form
from nbgui.core.insight.explain import explain
from nbgui.core.insight.message import OtherWords, Word
from nbgui.core.reports.arithmetic import Arithmetic
from nbgui.core.reports.explanation import explanation_sentence, piece_sentence
from nbgui.core.work import silent
from tests.tables import table, training_of

TEXTS = [
    "free prize, claim now!",
    "claim free cash",
    "see you at lunch",
    "lunch now?",
    "free for lunch",
    "房间很好",
]
CLASSES = ["spam", "spam", "ham", "ham", "ham", "ham"]
READINGS = [Reading(), Reading(pairs=True), Reading(pairs=True, presence=True, length_power=0.5)]
TYPED = "FREE free prize, zebra 😀 房间很好 claim now! see you"


def messages(repeats=1, **others):
    columns = {name: values * repeats for name, values in others.items()}
    text = Attribute.words("message", TEXTS * repeats)
    return Dataset("messages", (text, *table(CLASSES * repeats, **columns).attributes))


def model_of(data, reading=READINGS[0], weight=1.0):
    model = train(training_of(data), ModelOptions())
    term = model.term(0)
    words = np.arange(len(term.column.corpus().bag(reading.pairs).keys))
    blank = {"words": words, "counts": sparse.csr_array((len(words), 2)), "holders": words * 0}
    terms = {**model.terms, (0,): replace(term, reading=reading, weight=weight, **blank)}
    return replace(model, terms=terms).forget().update(np.arange(data.row_count))


def test_a_words_push_is_the_textbooks():
    found = explain(model_of(messages()), {0: "Free free lunch zebra"})
    spam = found.model.training.class_labels.index("spam")
    # 7 words of spam and 16 of ham, of which 17 are different.
    free, lunch = math.log(3 / 24 / (2 / 33)), math.log(1 / 24 / (4 / 33))
    assert dict(found.contrast(spam, 1 - spam).pushes) == pytest.approx(
        {Word(0, "free", 2): 2 * free, Word(0, "lunch", 1): lunch}
    )


@pytest.mark.parametrize("reading", READINGS)
@pytest.mark.parametrize("most", range(2, 12))
def test_the_lines_and_the_shades_add_up_to_the_answer(reading, most):
    data = messages(colour=list("rrbbbr"), size=[5, 6, 1, 2, 3, 4])
    found = explain(model_of(data, reading, 0.7), {0: TYPED, 1: 0.0, 2: 4.0})
    contrast, message = found.contrast(0, 1, most), found.messages[0]
    assert contrast.total == pytest.approx(found.scores[0] - found.scores[1])
    assert len(contrast.pushes) + bool(contrast.rest_count) <= most
    assert OtherWords(0, 1, reading.pairs) not in dict(contrast.pushes)
    assert message.piece_pushes(0, 1).sum() == pytest.approx(found.evidence[0, 0] - found.evidence[0, 1])
    assert (message.pieces[1:, 0] >= message.pieces[:-1, 1]).all()


def worked_out(working):
    above, below = (
        sum(map(float, side.replace(",", "").split("+"))) for side in (working.above, working.below)
    )
    return (above / below) ** float(working.power or 1)


@pytest.mark.parametrize("reading", [*READINGS, None])
def test_the_arithmetic_of_the_words_multiplies_to_the_product(reading):
    model = (
        model_of(messages(), reading, 0.7)
        if reading
        else train(training_of(messages(20)), ModelOptions(AUTO))
    )
    found = explain(model, {0: TYPED})
    sums = Arithmetic(found)
    assert re.fullmatch(r"\d+ other words?", sums.condition(sums.line_count - 1))
    for of_class in (0, 1):
        words = [sums.factor(line, of_class) for line in range(1, sums.line_count - 1)]
        product = model.log_priors[of_class] + sum(math.log(worked_out(word)) for word in words)
        assert product == pytest.approx(found.scores[of_class], rel=2e-3)


def test_the_sentence_names_the_words_that_matter():
    model = model_of(messages())
    assert explanation_sentence(explain(model, {0: "claim your free prize"})).startswith(
        "The model says “spam”, mainly because of “claim”, “prize” and “free”"
    )
    assert explanation_sentence(explain(model, {0: "claim, claim lunch prize"})).endswith(
        "even though “lunch” points to “ham”."
    )
    assert explanation_sentence(explain(model, {0: "zebra"})).endswith("it knows none of these words.")


def test_a_piece_tells_its_pairs():
    found = explain(model_of(messages(), Reading(pairs=True)), {0: "Free prize zebra"})
    said = [piece_sentence(found.messages[0], at, 0, 1, ("ham", "spam")) for at in range(3)]
    assert [line.split(":")[0] for line in said[1].splitlines()[:2]] == ["“prize”", "“free prize”"]
    assert said[2] == "“zebra” is not among the model’s words, so it is skipped."


def test_only_a_changed_text_is_read_again():
    model = model_of(messages(size=[5, 6, 1, 2, 3, 4]))
    first = explain(model, {0: "free"})
    assert explain(model, {0: "free", 1: 2.0}, earlier=first).messages[0] is first.messages[0]
    assert explain(model, {0: "lunch"}, earlier=first).messages[0].text == "lunch"
    assert explain(model, {}, earlier=first).messages == {}


def test_the_typical_text_is_of_the_second_class():
    assert case_form(training_of(messages()), silent).typical[0] in TEXTS[:2]


def test_words_that_are_not_heeded_count_as_unknown():
    model = model_of(messages())
    heeded = {0: np.array([word != "prize" for word in model.term(0).shape().texts])}
    found = explain(model, {0: "free prize"}, heeded=heeded)
    assert found.probabilities == pytest.approx(explain(model, {0: "free zebra"}).probabilities)
    assert "prize" not in explanation_sentence(found)


def test_a_text_that_hardly_matters_keeps_to_one_line():
    found = explain(model_of(messages(colour=list("rrbbbb")), weight=0.001), {0: TYPED, 1: 0.0})
    assert [cause for cause, _ in found.contrast().pushes] == [(1,), (0,)]
