"""A result in plain words, for the window, the report and Present."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from nbgui.core.bayes.options import CutMethod
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.labels import label_rows, spoken_labels
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.plan import Method
from nbgui.core.evaluation.score import Score, Standing, score
from nbgui.core.formatting import amount, counted, listed, quoted

FEW_ROWS = 30


@dataclass(frozen=True)
class Verdict:
    score: Score
    headline: str
    # Either may be empty.
    baseline: str
    mistake: str
    # Reasons not to rely on the headline.
    cautions: tuple[str, ...]
    # How the figures came about, where that is not obvious.
    notes: tuple[str, ...]

    @property
    def detail(self) -> str:
        return f"{self.baseline} {self.mistake}".strip()


def verdict(result: Result) -> Verdict:
    found = score(result)
    if found.standing is Standing.UNSCORED:
        rows = counted(len(result.predictions.rows), "row was", "rows were")
        headline = f"No row can be scored, so {rows} only predicted."
        classes = listed([quoted(label) for label in spoken_labels(result.training.class_attribute)], 8)
        caution = f"The model’s classes are {classes}, and no tested row has one of them."
        if (result.predictions.actual >= 0).any():
            caution = "Every tested row that has a class weighs 0."
        answers = answer_counts(replace(result.training.class_attribute, values=result.predictions.predicted))
        return Verdict(found, headline, "", answers, (caution,), ())
    decimals = _decimals(found)
    right, low, high, baseline = (
        f"{100 * share:z.{decimals}f}" for share in (found.accuracy, found.low, found.high, found.baseline)
    )
    commonest = quoted(spoken_labels(result.training.class_attribute)[found.baseline_class])
    return Verdict(
        found,
        _headline(result, right, f"({low} to {high})"),
        f"Always answering {commonest} gets {baseline}.",
        _mistake(result),
        _cautions(result, found, commonest),
        _notes(result),
    )


def answer_counts(predicted: Attribute) -> str:
    rows, labels = label_rows(predicted).tolist(), spoken_labels(predicted)
    ranked = sorted((at for at, count in enumerate(rows) if count), key=lambda at: -rows[at])
    answers = [f"{quoted(labels[at])} for {counted(rows[at], 'row')}" for at in ranked]
    return f"The model answers {listed(answers)}."


def against_baseline(standing: Standing, commonest: str) -> list[str]:
    """The caution, if one is due."""
    cautions = {
        Standing.NO_BETTER: [f"The model is no better than always answering {commonest}."],
        Standing.UNCLEAR: [f"The lead over always answering {commonest} could be chance."],
    }
    return cautions.get(standing, [])


def too_few_rows(rows: float, weighted: bool) -> list[str]:
    """The caution, if one is due."""
    worth = "By weight, the test is worth only" if weighted else "The test has only"
    caution = f"{worth} {counted(max(round(rows), 1), 'row')}, too few to tell how good the model is."
    return [caution] if round(rows) < FEW_ROWS else []


def _decimals(found: Score) -> int:
    """Enough that nearly all does not read as all, nor two different figures as the same."""
    pairs = [*combinations((0, found.baseline, found.accuracy, 1), 2), (found.low, found.high)]
    pairs_apart = [(a, b) for a, b in pairs if abs(a - b) > 1e-9]
    for decimals in range(5):
        if all(round(100 * a, decimals) != round(100 * b, decimals) for a, b in pairs_apart):
            return decimals
    return 5


def _headline(result: Result, right: str, interval: str) -> str:
    which = {Method.TRAINING_SET: "it was trained on", Method.TEST_FILE: "in the test file"}.get(
        result.plan.method, "it had not seen"
    )
    metrics = result.metrics
    if metrics.total < 100 and result.tested.weights is None and result.plan.rounds == 1:
        tally = f"{amount(metrics.correct)} of {counted(metrics.total, 'row')}"
        return f"Right on {tally} {which}, or {right} in 100 {interval}."
    return f"Right on {right} of every 100 rows {which} {interval}."


def _mistake(result: Result) -> str:
    confusion, labels = result.metrics.confusion, spoken_labels(result.training.class_attribute)
    wrong = confusion - np.diag(confusion.diagonal())
    actual, predicted = divmod(int(wrong.argmax()), len(labels))
    most = wrong[actual, predicted]
    if most == 0:
        return "It makes no mistakes."
    opening = "Its commonest mistake"
    if np.count_nonzero(wrong) == 1:
        opening = "Its only mistake" if most == 1 else "Its only kind of mistake"
    elif np.count_nonzero(wrong == most) > 1:
        opening = "One of its commonest mistakes"
    return (
        f"{opening}: it takes {amount(most)} of {amount(confusion[actual].sum())} "
        f"{quoted(labels[actual])} for {quoted(labels[predicted])}."
    )


def _cautions(result: Result, found: Score, commonest: str) -> tuple[str, ...]:
    optimistic = "This is optimistic: it had seen the answers. Cross-validation gives a fair figure."
    return (
        *[optimistic] * (result.plan.method is Method.TRAINING_SET),
        *against_baseline(found.standing, commonest),
        *too_few_rows(found.effective_rows, result.tested.weights is not None),
    )


def _notes(result: Result) -> tuple[str, ...]:
    notes = []
    learns = any(
        step.fill_mean or step.fill_mode or (step.cut is not None and step.cut.method is not CutMethod.MANUAL)
        for step in result.training.treatments.values()
    )
    if learns and result.plan.method in (Method.CROSS_VALIDATION, Method.SPLIT):
        where = "on the training part" if result.plan.method is Method.SPLIT else "in each fold"
        notes.append(
            f"The steps were refitted {where}. Weka’s Explorer lets them see the test rows, "
            "so it can show a higher figure."
        )
    if result.plan.rounds > 1:
        notes.append(f"The counts and the matrix are averages over {result.plan.rounds} repeats.")
    if result.tested.weights is not None:
        notes.append("Rows count by their weights.")
    return tuple(notes)
