import numpy as np
import pytest

from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.bayes.trainer import Trainer, train
from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.insight import words as insight
from nbgui.core.insight.densities.estimate import estimate
from nbgui.core.insight.word_lookup import look_up
from nbgui.core.insight.words import pushes, telling_words
from tests.tables import sample, training_of


def words_of(texts, classes):
    table = Dataset("made", (Attribute.words("text", texts), Attribute.nominal("class", classes)))
    return train(training_of(table), ModelOptions()).term(0).shape()


def test_a_push_is_the_ratio_of_likelihoods_against_the_other_classes():
    words = words_of(["win win now", "see you now", "see"], ["a", "b", "c"])
    others = (3 * 1 / 7 + 1 * 1 / 5) / 4
    assert np.exp(pushes(words, np.array([words.find("win")]))[0]) == pytest.approx(3 / 7 / others)


def test_telling_words_are_neither_rarities_nor_common_to_all():
    texts = [f"the prize rare{n}" for n in range(20)] + [f"the lunch odd{n}" for n in range(20)]
    words = words_of(texts, ["a"] * 20 + ["b"] * 20)
    assert [own.texts for own in telling_words(words, 1)] == [["prize"], ["lunch"]]
    assert all("the" not in own.texts for own in telling_words(words, 100))


def test_only_allowed_words_are_told_and_batches_change_nothing(monkeypatch):
    words = train(training_of(sample("sms-spam")), ModelOptions()).term(0).shape()
    whole = telling_words(words, 10)
    assert {"claim", "prize"} <= set(whole[1].texts)
    monkeypatch.setattr(insight, "_BATCH_CELLS", 500)
    assert [own.texts for own in telling_words(words, 10)] == [own.texts for own in whole]
    assert all(
        len(own.rows) == 10 and own.rows.min() >= 200 for own in telling_words(words, 10, words.rows >= 200)
    )


def test_no_words_or_one_class_tell_nothing():
    for texts in (["", "!"], ["some words", None]):
        assert [own.texts for own in telling_words(words_of(texts, ["a", "b"]), 5)] == [[], []]


def test_under_auto_a_push_is_what_the_word_adds_to_a_text_of_the_usual_length():
    training = training_of(sample("sms-spam"))
    model, column = train(training, AUTO), training.table.attributes[0]
    length = int(np.median(column.corpus().lengths[column.values]))
    ham, spam = model.term(0).evidence(np.array(["prize" + " qqqq" * (length - 1)], object))[:, 0]
    assert look_up(model, 0, "Prize").pushes == pytest.approx([ham - spam, spam - ham])


@pytest.mark.parametrize(("options", "adjusted"), [(AUTO, True), (ModelOptions(), False)])
def test_the_view_says_when_the_prior_is_adjusted_and_when_pairs_are_words(options, adjusted):
    trainer = Trainer(training_of(sample("sms-spam")))
    shown = estimate(trainer.model(options), 0, trainer.tally(0, options), None)
    assert shown.parameters()[0].name == ("Adjusted prior" if adjusted else "Prior")
    assert ("words and pairs" in shown.summary) == adjusted
