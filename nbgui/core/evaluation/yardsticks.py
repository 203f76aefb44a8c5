"""Other kinds of model on a comparison's folds, as figures only. scikit-learn is imported on first use."""

import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.options import AUTO
from nbgui.core.bayes.trainer import train
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import by_usefulness
from nbgui.core.data.summary import tells_rows_apart
from nbgui.core.evaluation.compare import Comparison, Entry, Role, dealt, is_small
from nbgui.core.evaluation.measures import figures_of
from nbgui.core.evaluation.plan import Plan
from nbgui.core.evaluation.predictions import Predictions
from nbgui.core.formatting import counted, quoted
from nbgui.core.work import Progress, side_by_side, spread

TREES, TREES_AT_ONCE = 100, 20
_GROVE_CELLS = 400_000  # trees × rows × classes
LEAVES = 16
# In each fold a yardstick learns from at most so many rows and cells, but from no fewer than FEWEST_ROWS.
MOST_ROWS, MOST_CELLS, FEWEST_ROWS = 20_000, 2_500_000, 1_000
MOST_TESTED_ROWS = 5_000


@dataclass(frozen=True, eq=False)
class _Fold:
    training: TrainingData
    learned: Ints
    weights: Floats  # of the learned rows, with a mean of 1
    tested: Ints
    tested_weights: Floats
    seed: int

    @property
    def classes(self) -> Ints:
        return self.training.classes.take(self.learned)

    @property
    def sizes(self) -> Floats:
        return np.bincount(self.classes, self.weights, len(self.training.class_labels)).astype(float)

    def features(self, progress: Progress) -> tuple[Any, Any]:
        from nbgui.core.evaluation.features import features

        columns = [self.training.table.attributes[index] for index in self.training.candidates]
        return features(columns, self.learned, self.tested, progress)

    def chances(self, model: Any, tested: Any) -> Floats:
        """[class, row], also for the classes that the model has not met."""
        chances = np.zeros((len(self.training.class_labels), len(self.tested)))
        chances[model.classes_] = model.predict_proba(tested).T
        return chances

    def smoothed(self, chances: Floats, votes: Floats | int) -> Floats:
        """With one more vote, shared evenly. Trees are otherwise sure and wrong, which ruins a log loss."""
        return (chances * votes + 1 / len(chances)) / (votes + 1)


# The chances [class, tested row], and the attribute that they came from, if it was one.
Answer = tuple[Floats, int | None]


def _single_attribute(fold: _Fold, progress: Progress) -> Answer:
    whole = TrainingData(fold.training.table, fold.training.target)
    part = whole.take(fold.learned)
    if not np.allclose(fold.weights, 1):
        part = replace(part, table=replace(part.table, weights=fold.weights))

    ranked = by_usefulness(part, progress)
    best = next((index for index in ranked if not tells_rows_apart(part.table.attributes[index])), None)
    chosen = [] if best is None else [best]
    model = train(part.narrowed(chosen), AUTO, progress)
    return model.predict(whole.narrowed(chosen).table.take(fold.tested)), best


def _logistic_regression(fold: _Fold, progress: Progress) -> Answer:
    from sklearn.linear_model import LogisticRegression

    learned, tested = (matrix.astype(float) for matrix in fold.features(progress))
    model = LogisticRegression(max_iter=200).fit(learned, fold.classes, fold.weights)
    return fold.chances(model, tested), None


def _tree(fold: _Fold, progress: Progress) -> Answer:
    from sklearn.tree import DecisionTreeClassifier

    learned, tested = fold.features(progress)
    leaves = max(LEAVES, 2 * np.count_nonzero(fold.sizes))
    model = DecisionTreeClassifier(max_leaf_nodes=leaves, min_samples_leaf=2, random_state=fold.seed)
    model.fit(learned, fold.classes, fold.weights)
    votes = model.tree_.n_node_samples.take(model.apply(tested))
    return fold.smoothed(fold.chances(model, tested), votes), None


def _forest(fold: _Fold, progress: Progress) -> Answer:
    from sklearn.ensemble import RandomForestClassifier

    learned, tested = fold.features(progress)
    weights = None if np.allclose(fold.weights, 1) else fold.weights
    random, votes = np.random.RandomState(fold.seed), np.zeros((len(fold.sizes), len(fold.tested)))
    # In groves, so that Stop is heard soon, and so that few trees are in memory at once.
    at_once = min(max(_GROVE_CELLS // (len(fold.learned) * len(fold.sizes)), 1), TREES_AT_ONCE)
    for grown in range(0, TREES, at_once):
        progress(grown / TREES)
        grove = RandomForestClassifier(count := min(at_once, TREES - grown), random_state=random)
        votes += count * fold.chances(grove.fit(learned, fold.classes, weights), tested)
    return fold.smoothed(votes / TREES, TREES), None


@dataclass(frozen=True)
class Yardstick:
    key: str
    name: str
    answer: Callable[[_Fold, Progress], Answer]


# The quickest first.
YARDSTICKS = (
    Yardstick("single_attribute", "Best single attribute", _single_attribute),
    Yardstick("logistic_regression", "Logistic regression", _logistic_regression),
    Yardstick("decision_tree", "Small decision tree", _tree),
    Yardstick("random_forest", "Random forest", _forest),
)


def missing_yardsticks(comparison: Comparison) -> list[Yardstick]:
    there = {entry.key for entry in comparison.having(Role.YARDSTICK)}
    return [each for each in YARDSTICKS if each.key not in there] if comparison.of_estimators else []


def measure_yardstick(
    yardstick: Yardstick, training: TrainingData, plan: Plan, comparison: Comparison, progress: Progress
) -> Entry:
    """`comparison` was made by `plan`, on all rows of the training data."""
    # They tell of slow convergence and of classes with few rows, about which nobody here can do anything.
    warnings.filterwarnings("ignore", module=r"sklearn\.")
    idle = {i: replace(a, left_out=True) for i, a in enumerate(training.table.attributes) if a.weight == 0}
    training = replace(training, table=training.table.with_attributes(idle))
    rounds = dealt(training, np.arange(training.table.row_count), _own_plan(training, plan))
    tests = [fold[fold >= 0] for folds in rounds for fold in folds]
    parts = side_by_side(progress, len(tests))

    def test(at: int) -> tuple[Ints, Floats, Floats, Answer]:
        fold = _fold(training, tests[at], plan.seed + at)
        if np.count_nonzero(fold.sizes) > 1 and len(fold.tested):
            answer = yardstick.answer(fold, parts[at])
        else:  # There is nothing to tell apart.
            answer = fold.smoothed(np.sign(fold.sizes)[:, None].repeat(len(fold.tested), 1), 1), None
        parts[at](1)
        return fold.tested, fold.tested_weights, fold.sizes, answer

    size = 0 if is_small(training) else training.table.row_count * 20
    rows, weights, sizes, answers = zip(*spread(test, range(len(tests)), size), strict=True)
    made = Predictions(
        np.concatenate(rows),
        np.repeat(np.arange(len(tests)), list(map(len, rows))),
        training.classes.take(np.concatenate(rows)),
        np.concatenate(weights) / len(rounds),
        np.hstack([chances for chances, _ in answers]),
        np.array(sizes),
        comparison.judging.rule,
    )
    figures = figures_of(made, len(rounds), comparison.judging)
    note = _chosen(training, [index for _, index in answers])
    return Entry(Role.YARDSTICK, yardstick.key, yardstick.name, figures, note)


def concessions(training: TrainingData, plan: Plan) -> list[str]:
    """Where the yardsticks are not treated as our own models are."""
    said, rows = [], int(np.count_nonzero(training.classes >= 0))
    if rows - rows // plan.folds > (most := _most_rows(training)):
        said.append(
            f"In each fold the yardsticks learn from a sample of about {most:,} rows, and might do better "
            "with all."
        )
    if rows // plan.folds > MOST_TESTED_ROWS:
        said.append(f"They are tested on about {MOST_TESTED_ROWS:,} rows of each fold.")
    if (repeats := _own_plan(training, plan).repeats) < plan.repeats:
        said.append(f"To save time, the yardsticks take only {counted(repeats, 'repeat')}.")
    if training.chooses:
        said.append("The yardsticks get all attributes, not only the most useful.")
    if training.treatments:
        said.append("The yardsticks fill in missing values their own way, and get the numbers uncut.")
    return said


def _own_plan(training: TrainingData, plan: Plan) -> Plan:
    return plan if is_small(training) else replace(plan, repeats=1)


def _most_rows(training: TrainingData) -> int:
    # A tree keeps a number for each class in every node, and logistic regression for each class and column.
    width = len(training.candidates) * max(len(training.class_labels) // 10, 1)
    return min(max(round(MOST_CELLS // max(width, 1), -2), FEWEST_ROWS), MOST_ROWS)


def _fold(training: TrainingData, held_out: Ints, seed: int) -> _Fold:
    seed %= 2**32
    table, random = training.table, np.random.default_rng(seed)
    weights = np.where(training.classes < 0, 0.0, 1.0 if table.weights is None else table.weights)
    tested, tested_weights = _sample(training, held_out, weights, MOST_TESTED_ROWS, random)
    weights[held_out] = 0
    learned, own = _sample(training, np.arange(table.row_count), weights, _most_rows(training), random)
    return _Fold(training, learned, own / own.mean() if len(own) else own, tested, tested_weights, seed)


def _sample(
    training: TrainingData, rows: Ints, weights: Floats, most: int, random: np.random.Generator
) -> tuple[Ints, Floats]:
    """About `most` of the rows that count. Rare classes are spared, and weights keep each class's total."""
    rows = rows.compress(weights.take(rows) > 0)
    classes, own = training.classes.take(rows), weights.take(rows)
    if len(rows) <= most:
        return rows, own
    members = np.bincount(classes)
    odds = np.maximum(most / len(rows), most / 10 / np.count_nonzero(members) / np.maximum(members, 1))
    kept = random.random(len(rows)) < odds.take(classes)
    totals, sampled = (np.bincount(classes, each) for each in (own, own * kept))
    return rows[kept], own[kept] * totals.take(classes[kept]) / sampled.take(classes[kept])


def _chosen(training: TrainingData, choices: list[int | None]) -> str:
    ((index, times),) = Counter(choices).most_common(1)
    if index is None:
        return ""
    name = quoted(training.table.attributes[index].name)
    if times < len(choices):
        return f"The best single attribute is most often {name}, in {times} of {len(choices)} folds."
    return f"The best single attribute is {name}."
