"""Free text under the classic model, against scikit-learn and a plain tokenizer."""

import unicodedata
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from nbgui.core.bayes.auto.rows import Rows
from nbgui.core.bayes.options import AUTO, ModelOptions, Prior
from nbgui.core.bayes.text import choosing
from nbgui.core.bayes.trainer import predict_held_out, train
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import usefulness
from nbgui.core.data import corpus
from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.data.words import commonest_words, lengths_in_words
from nbgui.core.insight.explain import explain
from nbgui.core.work import silent

CLASSIC = ModelOptions(prior=Prior.OBSERVED)
PIECES = [
    "Straße",
    "STRASSE",
    "don’t",
    "Don't",
    "好",
    "酒店",
    "ホテル",
    "น้ำ",
    "£",
    "!",
    "😀",
    "नमस्ते",
    "ＡＢ",
    "42",
]
PIECES += [f"w{n}" for n in range(150)]


def is_unspaced(character):
    return unicodedata.name(character, "").startswith(("CJK", "HIRAGANA", "KATAKANA", "THAI"))


def plain_words(text):
    def is_letter(at):
        return at < len(text) and unicodedata.category(text[at])[0] in "LMN" and not is_unspaced(text[at])

    tokens, at = [], 0
    while at < len(text):
        end = at + 1
        if is_unspaced(text[at]):
            while end < len(text) and unicodedata.category(text[end])[0] == "M":
                end += 1
        elif is_letter(at):
            while is_letter(end) or (text[end : end + 1] in ("'", "’") and is_letter(end + 1)):
                end += 1
        if not text[at].isspace():
            tokens.append(unicodedata.normalize("NFKC", text[at:end]).casefold().replace("’", "'"))
        at = end
    pairs = [a + b for a, b in pairwise(tokens) if is_unspaced(a[0]) and is_unspaced(b[0])]
    return [token for token in tokens if unicodedata.category(token[0])[0] in "LMN"] + pairs


def messages(seed, rows=60, class_count=3):
    random = np.random.default_rng(seed)
    classes = random.permutation(np.arange(rows) % class_count)
    shares = random.dirichlet(3 / np.arange(1, len(PIECES) + 1), class_count)
    texts = [
        "".join(
            w + random.choice([" ", " ", ", "])
            for w in random.choice(PIECES, random.integers(12), p=shares[c])
        )
        for c in classes
    ]
    return [None, *texts[1:-1], texts[1]], classes


def training_of(texts, classes, weights=None):
    columns = Attribute.words("text", texts), Attribute.nominal("class", [f"c{c}" for c in classes])
    return TrainingData(Dataset("messages", columns, weights), 1)


def by_scikit(texts, classes, weights, learned, asked):
    words = CountVectorizer(analyzer=lambda text: plain_words(text or ""))
    counts = words.fit_transform([texts[row] for row in learned if weights is None or weights[row]])
    kept = [row for row in learned if weights is None or weights[row]]
    model = MultinomialNB().fit(counts, classes[kept], None if weights is None else weights[kept])
    return model.predict_proba(words.transform(asked)).T


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("shape", [(5, 12), (60, 1), (1, 20), (3, 7)])
def test_every_fold_equals_multinomial_nb(shape, weighted, monkeypatch):
    monkeypatch.setattr(corpus, "PIECE", 100)
    texts, classes = messages(shape[0])
    weights = np.resize([1, 0.3, 0, 2.5], 60) if weighted else None
    tests = np.random.default_rng(0).permutation(60)[: shape[0] * shape[1]].reshape(shape)
    found, _ = predict_held_out(training_of(texts, classes, weights), CLASSIC, tests, silent)
    expected = [
        by_scikit(texts, classes, weights, np.setdiff1d(range(60), own), [texts[row] for row in own])
        for own in tests
    ]
    np.testing.assert_allclose(found, np.hstack(expected), atol=1e-10)


def test_other_tables_and_typed_text_equal_multinomial_nb():
    (texts, classes), (asked, _) = messages(1), messages(2)
    model = train(training_of(texts, classes), CLASSIC)
    expected = by_scikit(texts, classes, None, range(60), asked)
    np.testing.assert_allclose(model.predict(training_of(asked, classes).table), expected, atol=1e-10)
    np.testing.assert_allclose(explain(model, {0: asked[5]}).probabilities, expected[:, 5], atol=1e-10)


def test_learning_row_by_row_equals_multinomial_nb():
    texts, classes = messages(3)
    training = training_of(texts, classes)
    model = train(training, CLASSIC).forget().update(np.arange(10)).update(np.arange(10, 25))
    expected = by_scikit(texts, classes, None, range(25), texts)
    np.testing.assert_allclose(model.predict(training.table), expected, atol=1e-10)


@pytest.mark.parametrize("options", [CLASSIC, AUTO], ids=["classic", "auto"])
def test_the_tokens_of_a_text_add_up_to_its_evidence(options):
    texts, classes = messages(4, 200)
    term = train(training_of(texts, classes), options).term(0)
    words = term.shape()
    for text in [*texts[1:20], "", "?", "unheard of 好酒店 w1 w1 w1", "half \ud83d w1"]:
        tokens = words.tokens(text)
        among = list(words.tokens_of_each(["free", "", text, "prize now"]))[2]
        for field in ("texts", "spans", "places", "evidence"):
            assert np.array_equal(getattr(among, field), getattr(tokens, field))
        np.testing.assert_allclose(
            tokens.evidence.sum(axis=1), term.evidence(np.array([text]))[:, 0], atol=1e-9
        )
        for (start, end), place, word in zip(tokens.spans, tokens.places, tokens.texts, strict=True):
            assert words.find(text[start:end]) == (place if place >= 0 else None)
            assert place < 0 or words.texts[place] == word


def test_words_are_counted_and_found():
    training = training_of(["Free FREE prize!", "a free day", None, "好酒店"], [0, 1, 1, 1])
    term, column = train(training, CLASSIC).term(0), training.table.attributes[0]
    words = term.shape()
    assert words.texts == ["a", "day", "free", "prize", "好", "好酒", "店", "酒", "酒店"]
    free = words.find("fReE")
    assert (words.counts[:, free].tolist(), words.rows[free]) == ([2, 1], 2)
    assert words.rows_holding("FREE").tolist() == [0, 1]
    assert words.rows_holding("free day").tolist() == [1]
    assert words.find("free day") is words.find("") is words.find("night") is None
    assert str(words.working(0, free)) == "(2+1)/(3+9)"
    assert term.working(0, "night") is None
    np.testing.assert_array_equal(lengths_in_words(column), [3, 3, np.nan, 3])
    assert commonest_words(column, 1).texts == ["free"]
    assert column.take(np.arange(2)).corpus() is replace(column, name="other").corpus()


@pytest.mark.parametrize("options", [CLASSIC, AUTO], ids=["classic", "auto"])
@pytest.mark.parametrize("weights", [None, np.resize([1, 0.3, 1e9], 200)], ids=["plain", "weighted"])
def test_a_test_row_s_text_changes_no_other_answer(options, weights):
    texts, classes = messages(5, 200)
    tests = np.arange(200).reshape(4, 50)
    other = [
        *texts[:25],
        *(f"aaa {text} new{n} w3" for n, text in enumerate(messages(6)[0][:25])),
        *texts[50:],
    ]
    before, after = (
        predict_held_out(training_of(own, classes, weights), options, tests, silent)[0]
        for own in (texts, other)
    )
    np.testing.assert_array_equal(before[:, :25], after[:, :25])
    assert not np.array_equal(before[:, 50:], after[:, 50:])


def test_telling_text_is_useful_and_shuffled_text_is_not():
    texts, classes = messages(7, 600)
    assert usefulness(training_of(texts, classes))[0] > 0.5
    assert usefulness(training_of(texts[::-1], classes))[0] < 0.03


@pytest.mark.parametrize("weights", [None, np.resize([1, 0.3, 2.5], 60)], ids=["plain", "weighted"])
@pytest.mark.parametrize(
    "choice",
    [choosing.Choice(pair_weight=2, by_size=True), choosing.Choice(False, False, length_power=0.75)],
    ids=["pairs", "counts"],
)
def test_left_out_evidence_is_that_of_a_term_without_the_row(choice, weights):
    training = training_of(*messages(8), weights)
    rows, column = Rows.counted(training.classes, 3, weights, np.arange(60)), training.table.attributes[0]
    vocabulary = choosing._Vocabulary.of(column, rows, choice.reading, silent)
    (left_out,) = vocabulary.left_out(rows.indices)
    model = replace(train(training, CLASSIC), terms={(0,): vocabulary.term_for(choice)}).forget()
    for row in range(0, 60, 7):
        others = model.update(np.delete(np.arange(60), row)).term(0)
        expected = others.evidence_of_rows([column])[:, row]
        np.testing.assert_allclose(left_out.evidence(choice)[:, row], expected, atol=1e-9)


def chatter(seed, rows, length):
    random = np.random.default_rng(seed)
    return [" ".join(f"w{n}" for n in random.zipf(1.3, length) % 3000) for _ in range(rows)]


def test_auto_keeps_few_words_where_few_tell():
    classes = (np.arange(400) % 8 == 0).astype(int)
    texts = [text + " corn" * c for text, c in zip(chatter(0, 400, 80), classes, strict=True)]
    model = train(training_of(texts, classes), AUTO)
    words = model.term(0).shape()
    assert len(words.texts) < 100
    assert f"keeps {len(words.texts)} of" in model.term(0).choice()
    asked = training_of(
        [text + " corn" * (n % 2) for n, text in enumerate(chatter(1, 20, 80))], np.arange(20) % 2
    )
    assert model.predict(asked.table).argmax(axis=0).tolist() == [0, 1] * 10


def test_auto_is_not_sure_of_long_texts_that_tell_nothing():
    training, tests = training_of(chatter(2, 300, 300), np.arange(300) % 2), np.arange(300).reshape(3, -1)
    auto, classic = (predict_held_out(training, options, tests, silent)[0] for options in (AUTO, CLASSIC))
    assert auto.max(axis=0).mean() < 0.6 < 0.9 < classic.max(axis=0).mean()


def test_auto_heeds_only_the_proportions_of_row_weights():
    texts, classes = messages(9, 200)
    light, heavy = (training_of(texts, classes, np.resize([1, 2, 0, 0.5], 200) * unit) for unit in (1, 1e30))
    np.testing.assert_allclose(*(train(own, AUTO).predict(own.table) for own in (light, heavy)), atol=1e-4)


def test_auto_shares_the_weight_of_copies_and_heeds_a_fixed_one():
    one = training_of(*messages(10, 300))
    two = TrainingData(replace(one.table, attributes=(one.table.attributes[0], *one.table.attributes)), 2)
    both = train(two, AUTO)
    assert both.term(0).weight + both.term(1).weight == pytest.approx(
        train(one, AUTO).term(0).weight, rel=0.05
    )
    assert train(one, AUTO.weighing(0, 0.25)).term(0).weight == 0.25


def test_of_too_many_words_auto_keeps_the_commonest(monkeypatch):
    monkeypatch.setattr(choosing, "MOST_WORDS", 50)
    words = train(training_of(*messages(11, 300)), AUTO).term(0).shape()
    assert 0 < len(words.texts) <= 50
    assert words.rows.min() > 1
