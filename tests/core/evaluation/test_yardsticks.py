import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from nbgui.core.actions.comparing import run_comparison, with_next_yardstick
from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.errors import Cancelled
from nbgui.core.evaluation import yardsticks
from nbgui.core.evaluation.features import features
from nbgui.core.evaluation.measures import Measure
from nbgui.core.evaluation.plan import Plan
from nbgui.core.evaluation.splits import held_out_rows
from nbgui.core.reports.comparison import comparison_verdict
from tests.setups import setup_of
from tests.tables import random_table, sample, table


def compared(data, folds=3, count=4):
    run = run_comparison(setup_of(data, plan=Plan(folds=folds)), repeats=1, keys=["normal"])
    for _ in range(count):
        run = replace(run, outcome=with_next_yardstick(run))
    return run


def accuracies(run):
    return {entry.key: entry.figure(Measure.ACCURACY) for entry in run.outcome.entries}


def test_logistic_regression_is_scikit_learns_pipeline_on_our_folds():
    run = compared(sample("credit-g"), count=2)
    training = run.setup.prepared.training
    columns = training.table.attributes[:-1]
    labelled = [column.kind.has_labels for column in columns]
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), labelled),
        remainder=make_pipeline(SimpleImputer(), StandardScaler()),
    )
    tests = [fold[fold >= 0] for fold in held_out_rows(training.classes, run.setup.plan)]
    losses = -cross_val_score(
        make_pipeline(encoder, LogisticRegression(max_iter=200)),
        np.column_stack([column.values for column in columns]),
        training.classes,
        cv=[(np.setdiff1d(np.arange(1000), rows), rows) for rows in tests],
        scoring="neg_log_loss",
    )
    single, logistic = run.outcome.entries[-2:]
    np.testing.assert_allclose(logistic.figures.folds[Measure.LOG_LOSS.place, 0], losses, rtol=0.01)
    assert single.note == "The best single attribute is “checking_status”."


def test_tested_rows_do_not_shape_the_features():
    def columns(number, label, text):
        return [
            Attribute.numeric("x", [1, 2, None, 9, 4, number]),
            Attribute.nominal("kind", ["b", "c", "b", None, "c", label]),
            Attribute.words("note", ["red cat", "red dog", None, "cat", "dog", text]),
        ]

    rows = np.arange(4), np.array([4, 5])
    ours, theirs = (
        features(columns(3, "b", "red"), *rows),
        features(columns(1e300, "a", "ant ant dog"), *rows),
    )
    np.testing.assert_array_equal(ours[0].toarray(), theirs[0].toarray())
    np.testing.assert_array_equal(ours[1].toarray()[0], theirs[1].toarray()[0])
    assert ours[0].shape == (4, 2 + 2 + 3)


def test_on_noise_no_yardstick_finds_anything():
    random = np.random.default_rng(0)
    noise = {f"x{at}": random.normal(size=120) for at in range(100)}
    assert max(accuracies(compared(table("ab" * 60, **noise))).values()) < 0.62


def test_trees_find_what_naive_bayes_cannot():
    x, y = np.random.default_rng(0).uniform(-1, 1, (2, 400))
    run = compared(table(np.where((x > 0.2) == (y > 0), "a", "b").tolist(), x=x, y=y), folds=5)
    found = accuracies(run)
    assert min(found["decision_tree"], found["random_forest"]) > 0.85 > 0.7 > found["logistic_regression"]
    assert "Another kind of model is clearly better" in comparison_verdict(run).detail


def test_words_are_read():
    texts = [f"{word} note {row % 7}" if row % 10 else None for row, word in enumerate(["buy", "hello"] * 45)]
    data = Dataset("mail", (Attribute.words("text", texts), Attribute.nominal("class", "ab" * 45)))
    found = accuracies(compared(data))
    assert min(found[each.key] for each in yardsticks.YARDSTICKS) > 0.85


@pytest.mark.parametrize(
    "data",
    [
        table("ab", x=[1, 2]),
        table("aabb"),
        table(
            "aabcab",
            weights=[0, 1, 1e9, 0, 1, 1],
            huge=[1e308, -1e308, np.inf, None, 1e-320, 0],
            no=[None] * 6,
        ),
        random_table(1, 40, weighted=True),
    ],
)
def test_awkward_data_gets_all_its_figures(data):
    assert all(0 <= value <= 1 for value in accuracies(compared(data, folds=2)).values())


def test_large_data_is_sampled_and_says_so(monkeypatch):
    for name in ("MOST_ROWS", "MOST_TESTED_ROWS"):
        monkeypatch.setattr(yardsticks, name, 100)
    run = compared(sample("diabetes"), count=2)
    ours, *_, logistic = run.outcome.entries
    np.testing.assert_allclose(logistic.figures.tested, ours.figures.tested)
    assert logistic.figures.rows < 400
    assert logistic.figure(Measure.ROC_AREA) > 0.75
    assert "a sample of about 100 rows" in " ".join(comparison_verdict(run).notes)


def test_stop_is_heard_within_a_forest():
    run, calls = compared(sample("iris"), count=3), []

    def stop(share):
        calls.append(share)
        raise Cancelled

    with pytest.raises(Cancelled):
        with_next_yardstick(run, stop)
    assert calls == [0]


def test_scikit_learn_is_not_imported_until_then():
    code = "import sys, nbgui.cli.compare; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_an_attribute_that_weighs_nothing_is_kept_from_the_yardsticks_too():
    classes = "ab" * 15
    giveaway = replace(Attribute.nominal("giveaway", classes), weight=0.0)
    columns = giveaway, Attribute.nominal("noise", "xxy" * 10), Attribute.nominal("class", classes)
    run = compared(Dataset("", columns), count=2)
    assert max(accuracies(run).values()) < 0.7
    assert not any("giveaway" in entry.note for entry in run.outcome.entries)
