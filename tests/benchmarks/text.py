"""Accuracy and speed on free text, beside scikit-learn's CountVectorizer with MultinomialNB.

python -m tests.benchmarks.text FOLDER [--reuters FOLDER] [--messages N …]

FOLDER holds tables of text and a class, as CSV or CSV.GZ. Reuters comes with Debian's package weka.
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Attribute, Dataset
from nbgui.core.evaluation.evaluate import evaluate
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.runs import Setup
from nbgui.core.io.read import read_file
from nbgui.core.steps.replay import read_further, replay
from nbgui.core.work import silent

MODELS = {"Classic": ModelOptions(), "Auto": AUTO}
PEER = "scikit-learn"


def texts_of(table):
    column = next(attribute for attribute in table.attributes if attribute.as_words)
    return np.array([*column.labels, ""], dtype=object)[column.values]


def by_peer(texts, classes, asked, class_count):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(texts, classes)
    chances = np.zeros((class_count, len(asked)))
    chances[model.classes_] = model.predict_proba(asked).T
    return chances


def peer_in_folds(training, rows, folds):
    texts, classes, count = texts_of(training.table)[rows], training.classes[rows], len(training.class_labels)
    chances = np.zeros((count, len(rows)))
    for fold in np.unique(folds):
        held = folds == fold
        chances[:, held] = by_peer(texts[~held], classes[~held], texts[held], count)
    return chances


def figures(chances, actual, with_f):
    answers = chances.argmax(axis=0)
    loss = -np.log(chances[actual, np.arange(len(actual))].clip(1e-6)).mean()
    said = f"{(answers == actual).mean():.2%}, {loss:.4f}"
    return (
        f"{said}, F {2 * (answers * actual).sum() / (answers.sum() + actual.sum()):.3f}" if with_f else said
    )


def accuracy(path, test_path=None):
    setup = Setup.of(read_file(path))
    training, plan, test = setup.prepared.training, Plan(), None
    if test_path:
        plan = Plan(Method.TEST_FILE)
        test = replay(setup.prepared, read_further(test_path, setup.source, setup.prepared)).table
    made = [evaluate(training, options, plan, silent, test).predictions for options in MODELS.values()]
    rows = made[0].rows
    if test:
        peer = by_peer(texts_of(training.table), training.classes, texts_of(test)[rows], 2)
    else:
        peer = peer_in_folds(training, rows, made[0].folds)
    actual = (test or training.table).attributes[training.target].values[rows]
    return [figures(chances, actual, bool(test)) for chances in (peer, *(m.probabilities for m in made))]


def generated(count):
    """Messages of 5 to 25 words out of 50,000, as common as Zipf's law has it. One class favours some."""
    random = np.random.default_rng(0)
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = ["".join(random.choice(letters, size)) for size in random.integers(2, 9, 50_000)]
    shares = np.exp(random.normal(0, 0.5, (2, len(words)))) / np.arange(1, len(words) + 1)
    reached = (shares / shares.sum(axis=1, keepdims=True)).cumsum(axis=1)
    classes = (random.random(count) < 0.2).astype(np.int32)
    texts = [
        " ".join([words[at] for at in reached[own, :-1].searchsorted(random.random(size)).tolist()])
        for own, size in zip(classes, random.integers(5, 26, count), strict=True)
    ]
    columns = Attribute.words("text", texts), Attribute.nominal("class", map(str, classes))
    return TrainingData(Dataset("generated", columns), 1)


def timed(name, count):
    training = generated(count)
    # Loading the libraries is not timed, on either side.
    if name == PEER:
        by_peer(["warm up"], [0], ["warm up"], 1)
    else:
        import_module("nbgui.core.bayes.text.choosing")
    start, used = time.perf_counter(), time.process_time()
    if name == PEER:
        peer_in_folds(training, np.arange(count), np.arange(count) % 10)
    else:
        evaluate(training, MODELS[name], Plan(), silent)
    seconds, used = time.perf_counter() - start, time.process_time() - used
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return f"{seconds:.1f} s ({used:.1f} s of processor), {peak:.2f} GB"


def in_new_process(*arguments):
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(timed, *arguments).result()


def line(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--reuters", type=Path, default=Path("/usr/share/doc/weka/examples"))
    parser.add_argument("--messages", type=int, nargs="*", default=[100_000, 1_000_000])
    args = parser.parse_args()
    line("Accuracy, log loss", PEER, *MODELS)
    line(*["---"] * 4)
    for path in sorted(args.folder.glob("*.csv*")):
        line(path.name.partition(".")[0], *accuracy(path))
    for path in sorted(args.reuters.glob("Reuters*-train.arff")):
        line(
            path.stem.removesuffix("-train"),
            *accuracy(path, path.with_name(path.name.replace("train", "test"))),
        )
    print()
    line("Messages", PEER, *MODELS)
    line(*["---"] * 4)
    for count in args.messages:
        line(f"{count:,}", *(in_new_process(name, count) for name in (PEER, *MODELS)))


if __name__ == "__main__":
    main()
