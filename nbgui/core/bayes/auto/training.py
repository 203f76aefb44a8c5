"""From the training data and the user's choices to an Auto model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.auto.fit import Outside, fit, fit_seconds
from nbgui.core.bayes.auto.rows import Rows
from nbgui.core.bayes.auto.terms import PairTerm, SingleTerm
from nbgui.core.bayes.classic import ClassicTerms, held_out_evidence
from nbgui.core.bayes.coding import Coding
from nbgui.core.bayes.counting import Folds
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.scoring import add_up
from nbgui.core.bayes.term import Columns, Term
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.caches import OnDemand
from nbgui.core.work import Progress, side_by_side, silent, spread, stage

_INNER_FOLDS = 5
# With more text than this, folds take too much memory to be learned side by side.
_THREADED_TOKENS = 10_000_000
# From places in the table to evidence [class, row] that has not seen the row.
Unseen = Callable[[Ints], Floats]


def auto_model(training: TrainingData, options: ModelOptions, rows: Ints, progress: Progress) -> Model:
    """Learned from these rows alone."""
    attributes, weights = training.table.attributes, training.table.weights
    fixed = {i: attributes[i].weight for i in training.predictors if attributes[i].weight != 1}
    fixed |= dict(options.weights)
    # An attribute whose estimator the user has chosen is fitted as in Classic, and only weighed here.
    chosen = [i for i, _ in options.overrides if i in training.predictors and training.is_numeric(i)]
    outside = {index: _classic_term(training, options, index, rows) for index in chosen}
    texts = training.worded
    start = 0.9 * len(texts) / (len(texts) + 0.05 * len(training.pairable) + 0.01)
    for done, index in enumerate(texts):
        own_part = stage(progress, start * done / len(texts), start * (done + 1) / len(texts))
        outside[index] = _words_term(training, index, rows, index in fixed, own_part)
    progress = stage(progress, start, 1)
    own = [index for index in training.predictors if index not in outside]
    codings = {}
    for done, index in enumerate(treated := [index for index in own if index in training.treatments]):
        progress(0.1 * done / len(treated))
        part = ClassicTerms(training.narrowed([index]).take(rows))
        codings[index] = Coding.fit(attributes[index], training.treatment(index), part.tally(0, False))[0]
    fitted = fit(
        [codings[index].coded(attributes[index]) if index in codings else attributes[index] for index in own],
        training.classes,
        len(training.class_labels),
        weights,
        rows,
        stage(progress, 0.1, 1),
        {place: fixed[index] for place, index in enumerate(own) if index in fixed},
        [Outside(unseen, fixed.get(index)) for index, (_, unseen) in outside.items()],
        len(training.candidates) - len(training.predictors),
    )
    places = {index: place for place, index in enumerate(own)}

    def coding_of(place: int) -> Coding:
        return codings.get(own[place]) or Coding(0)

    def closest(place: int) -> tuple[int, float] | None:
        found = fitted.repeats(place)
        return found and (own[found[0]], found[1])

    ready: dict[Columns, Term] = {
        (index,): replace(term, weight=weight * (1 if index in fixed else term.weight))
        for (index, (term, _)), weight in zip(outside.items(), fitted.outside_weights.tolist(), strict=True)
    }
    for pair in sorted(fitted.pairs, key=lambda pair: -pair.weight):
        key = tuple(own[place] for place in pair.columns)
        ready[key] = PairTerm(pair.weight, pair, tuple(map(coding_of, pair.columns)))

    def term(columns: Columns) -> Term:
        if columns in ready:
            return ready[columns]
        if columns[0] not in places:  # It was not kept, and a view of other rows may still ask for it.
            return auto_model(training.only(columns), options, rows, silent).terms[columns]
        single = fitted.single(place := places[columns[0]])
        repeats = None if columns[0] in fixed else partial(closest, place)
        return SingleTerm(single.weight, single, (coding_of(place),), repeats)

    # In a wide table, an attribute that was passed over is no term. It is fitted if a view asks for it.
    singles = sorted([*(own[place] for place in fitted.singles), *outside])
    keys = [*zip(singles), *(key for key in ready if len(key) > 1)]
    class_weights = training.narrowed(()).take(rows).class_weights
    return Model(training, options, class_weights, OnDemand(keys, term), fitted.offsets)


def held_out_scores(
    each: Sequence[TrainingData], options: ModelOptions, tests: Ints, progress: Progress
) -> Iterator[Floats]:
    """For each line of `tests`, the scores [class, row] of a model that has learned all other rows.

    `each` fold has the same table, and its own predictors.
    """
    parts, training = side_by_side(progress, len(tests)), each[0]

    def score(fold: int) -> Floats:
        tested = tests[fold].compress(tests[fold] >= 0)
        learned = np.delete(np.arange(training.table.row_count), tested)
        return auto_model(each[fold], options, learned, parts[fold]).scores_of_rows(tested)

    size = training.table.row_count * len(training.predictors)
    return spread(score, range(len(tests)), size if sum(_token_counts(training)) < _THREADED_TOKENS else 0)


def seconds_for(training: TrainingData) -> float:
    """Roughly how long one fit takes."""
    rows, classes = training.table.row_count, len(training.class_labels)
    # Counting takes all rows, and the choices a sample of them.
    texts = (
        0.01
        + 1.8e-7 * tokens
        + 1.2e-6 * min(tokens * min(6_000 / max(rows, 1), 1), 1e6)
        + 5e-6 * min(rows * classes, 120_000)
        for tokens in _token_counts(training)
    )
    return fit_seconds(rows, len(training.pairable), classes) + sum(texts)


def _token_counts(training: TrainingData) -> Iterator[float]:
    """For each column of free text, a guess from a few of its texts' sizes."""
    for column in (training.table.attributes[index] for index in training.worded):
        if some := column.labels[:: len(column.labels) // 200 + 1]:
            yield len("".join(some).encode(errors="replace")) / 4 / len(some) * len(column.values)


def _classic_term(
    training: TrainingData, options: ModelOptions, index: int, rows: Ints
) -> tuple[Any, Unseen]:
    """The term, and its evidence from fits that have not seen the row."""
    part, classic = training.narrowed([index]).take(rows), ModelOptions(options.estimator_for(index))
    part = replace(part, table=part.table.with_attributes({0: replace(part.table.attributes[0], weight=1.0)}))
    order = np.flatnonzero(part.learned_rows)
    tests = np.append(order, np.full(-len(order) % _INNER_FOLDS, -1)).reshape(-1, _INNER_FOLDS).T
    shape = _INNER_FOLDS, len(training.class_labels), tests.shape[1]
    evidence = held_out_evidence(part, classic, Folds.holding_out(part, tests, False), silent)
    unseen = np.zeros((shape[1], training.table.row_count))
    unseen[:, rows[tests[tests >= 0]]] = add_up(np.zeros(1), evidence, shape).swapaxes(0, 1)[:, tests >= 0]
    return ClassicTerms(part).term(0, classic), lambda places: unseen.take(places, axis=1)


def _words_term(
    training: TrainingData, index: int, rows: Ints, is_fixed: bool, progress: Progress
) -> tuple[Any, Unseen]:
    """Both have the weight that suits the text alone, so the factor left to learn is near 1."""
    from nbgui.core.bayes.text.choosing import auto_words

    counted = Rows.counted(training.classes, len(training.class_labels), training.table.weights, rows)
    term, unseen = auto_words(training.table.attributes[index], counted, progress)
    return term, (lambda places: unseen(places) / term.weight) if is_fixed else unseen
