"""A result in plain words, for the window, the report and Present."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from nbgui.core.arrays import rarer_of_two
from nbgui.core.bayes.options import CutMethod
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.labels import label_rows, spoken_labels
from nbgui.core.evaluation.alone import Alone
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.plan import Method
from nbgui.core.evaluation.score import Score, Search, Sought, Standing, score
from nbgui.core.formatting import amount, counted, fixed, listed, quoted
from nbgui.core.reports.decision import TUNED, rule_sentence
from nbgui.core.short_names import quoted_among

FEW_ROWS = 30
# With fewer rows, chances that look right may only have escaped notice.
_ROWS_TO_TRUST = 1_000


class Finding(NamedTuple):
    claim: str
    grounds: str = ""  # It reads on from the claim.


@dataclass(frozen=True)
class Verdict:
    """Any sentence but the headline may be empty."""

    score: Score
    headline: str
    baseline: str = ""
    interval: str = ""
    mistake: str = ""
    rule: str = ""
    # Reasons not to rely on the headline.
    cautions: tuple[str, ...] = ()
    # Whether the chances mean what they say, and whether one attribute would do.
    findings: tuple[Finding, ...] = ()
    # How the figures came about, where that is not obvious.
    notes: tuple[str, ...] = ()

    @property
    def detail(self) -> str:
        """A headline about what is found has told the mistakes already."""
        mistake = "" if self.score.search else self.mistake
        return " ".join(filter(None, (self.interval, self.baseline, mistake, self.rule)))

    @property
    def remarks(self) -> tuple[str, ...]:
        return tuple(f"{claim}{grounds}." for claim, grounds in self.findings)

    @property
    def brief(self) -> str:
        """For the screen, where a picture shows the mistakes."""
        if self.score.standing is Standing.UNSCORED:
            return self.detail
        claims = (f"{finding.claim}." for finding in self.findings)
        return " ".join(filter(None, (self.interval, self.baseline, self.rule, *claims)))


def verdict(result: Result, alone: Alone | None = None, doubted: bool = False) -> Verdict:
    """It is quick for data of any size. `alone` takes work to find, so it may be left out at first.

    A test that is `doubted` cannot vouch for the chances.
    """
    found, labels = score(result), spoken_labels(result.training.class_attribute)
    rule = rule_sentence(result.rule, labels)
    if found.standing is Standing.UNSCORED:
        return replace(_unscored(result, found), rule=rule)
    decimals, commonest = _decimals(found), quoted_among(labels, found.baseline_class)
    right, low, high, baseline = (
        f"{100 * share:z.{decimals}f}" for share in (found.accuracy, found.low, found.high, found.baseline)
    )
    headline = _accuracy_headline(result, right)
    interval = f"The 95% interval is {low} to {high} in 100."
    always = f"Always answering {commonest} is right on {baseline} in 100."
    if search := found.search:
        headline = _search_headline(result, search, sought_rows(search.sought, labels))
        interval = f"The 95% interval is {_of_100(search.low)} to {_of_100(search.high)} found in 100."
    if search and search.alarms:
        always = (
            f"Of random alarms, {_of_100(search.rows / result.metrics.total)} in 100 would be real. "
            f"In all it is right on {right} rows in 100, and always answering {commonest} on {baseline}."
        )
    if costing := found.costing:
        always = (
            f"Its mistakes cost {amount(costing.total)} in all, against {amount(costing.baseline)} for "
            f"always answering {quoted_among(labels, costing.baseline_class)}."
        )
    findings = (None if doubted else _chances(result, found, labels), _one_attribute(found, alone))
    return Verdict(
        found,
        headline,
        always,
        interval,
        _mistake(result),
        rule,
        _cautions(result, found, labels),
        tuple(filter(None, findings)),
        _notes(result),
    )


def sought_rows(sought: Sought, labels: Sequence[str]) -> str:
    name = quoted_among(labels, sought.of_class)
    return f"rows other than {name}" if sought.others else f"{name} rows"


def _unscored(result: Result, found: Score) -> Verdict:
    answers = answer_counts(replace(result.training.class_attribute, values=result.predictions.predicted))
    if result.plan.predicting:
        return Verdict(found, answers)
    rows = counted(len(result.predictions.rows), "row was", "rows were")
    classes = listed([quoted(label) for label in spoken_labels(result.training.class_attribute)], 8)
    caution = f"The model’s classes are {classes}, and no tested row has one of them."
    if (result.predictions.actual >= 0).any():
        caution = "Every tested row that has a class weighs 0."
    return Verdict(
        found, f"No row can be scored, so {rows} only predicted.", mistake=answers, cautions=(caution,)
    )


def answer_counts(predicted: Attribute) -> str:
    rows, labels = label_rows(predicted).tolist(), spoken_labels(predicted)
    ranked = sorted((at for at, count in enumerate(rows) if count), key=lambda at: -rows[at])
    answers = [f"{quoted_among(labels, at)} for {counted(rows[at], 'row')}" for at in ranked]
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


def _of_100(share: float) -> str:
    """Whole, unless nearly none would read as none, or nearly all as all."""
    ends = ("0", "100") if 0 < share < 1 else ()
    texts = (f"{100 * share:z.{decimals}f}" for decimals in range(4))
    return next((text for text in texts if f"{float(text):g}" not in ends), f"{100 * share:z.4f}")


def _which_rows(result: Result) -> str:
    return {Method.TRAINING_SET: "it was trained on", Method.TEST_FILE: "in the test file"}.get(
        result.plan.method, "it had not seen"
    )


def _are_few(result: Result, rows: float) -> bool:
    """Whether rows are better counted than given as a share."""
    return rows < 100 and result.tested.weights is None and result.plan.rounds == 1


def _accuracy_headline(result: Result, right: str) -> str:
    metrics = result.metrics
    if _are_few(result, metrics.total):
        tally = f"{amount(metrics.correct)} of {counted(metrics.total, 'row')}"
        return f"Right on {tally} {_which_rows(result)}, or {right} in 100."
    return f"Right on {right} of every 100 rows {_which_rows(result)}."


def _search_headline(result: Result, search: Search, rows: str) -> str:
    which = _which_rows(result)
    if _are_few(result, search.rows):
        finds = f"Finds {amount(search.found)} of {amount(search.rows)} {rows} {which}"
        real = f"{amount(search.found)} of its {counted(search.alarms, 'alarm')}"
        real += " is" if search.found == 1 or search.alarms == 1 else " are"
    else:
        finds = f"Finds {_of_100(search.recall)} of every 100 {rows} {which}"
        real = f"{_of_100(search.precision)} of every 100 alarms are"
    return f"{finds}; {real} real." if search.alarms else f"{finds}, as it never raises the alarm."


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
        f"{quoted_among(labels, actual)} for {quoted_among(labels, predicted)}."
    )


def _cautions(result: Result, found: Score, labels: Sequence[str]) -> tuple[str, ...]:
    optimistic = "This is optimistic: it had seen the answers. Cross-validation gives a fair figure."
    always = quoted_among(labels, (found.costing or found).baseline_class)
    standing = against_baseline(found.standing, always)
    if found.standing is Standing.RANKS:
        advice = "Costs or a threshold" if result.rule.is_likeliest else "Another rule"
        standing = [
            f"Its answers do not clearly beat always answering {always}, but its chances do rank the rows "
            f"(ROC area {fixed(found.roc_area, 2)}). {advice} can put that to use."
        ]
    threshold = result.rule.threshold
    return (
        *[optimistic] * (result.plan.method is Method.TRAINING_SET),
        *standing,
        *[TUNED] * (threshold is not None and threshold.tuned),
        *too_few_rows(found.effective_rows, result.tested.weights is not None),
    )


def _chances(result: Result, found: Score, labels: Sequence[str]) -> Finding | None:
    """Rows that a model has learned from, or very few, cannot show whether its chances hold."""
    bins, rows = result.metrics.calibration, found.effective_rows
    if result.plan.method is Method.TRAINING_SET or round(rows) < FEW_ROWS:
        return None
    if (worst := bins.worst_bin(rows)) is None:
        limit = f", as far as {counted(round(rows), 'row')} can show" * (rows < _ROWS_TO_TRUST)
        return Finding(f"Its chances can be taken at their word{limit}")
    said, seen = float(bins.predicted[worst]), float(bins.observed[worst])
    about = f"about {said:.0%}" if 0.005 < said < 0.995 else "over 99%" if said > 0.5 else "under 1%"
    if (index := rarer_of_two(result.predictions.class_sizes)) is None:
        example = f"of the answers that it gives {about}, {_of_100(seen)} in 100 are right"
    else:
        name = quoted_among(labels, index)
        example = f"where it gives {name} {about}, {_of_100(seen)} rows in 100 are {name}"
    return Finding("Do not take its chances at their word", f": {example}")


def _one_attribute(found: Score, alone: Alone | None) -> Finding | None:
    if alone is None or not alone.rivals(found):
        return None
    figure = f"right on {_of_100(alone.score.accuracy)} in 100"
    if found.search:
        figure = f"ROC area {fixed(alone.score.roc_area, 2)}, against {fixed(found.roc_area, 2)}"
    how = "as well" if alone.shortfall(found) <= 0 else "nearly as well"
    return Finding(f"{quoted(alone.name)} alone does {how}", f": {figure}")


def _notes(result: Result) -> tuple[str, ...]:
    notes = []
    learns = result.training.chooses or any(
        step.fill_mean
        or step.fill_mode
        or step.least_rows
        or (step.cut is not None and step.cut.method is not CutMethod.MANUAL)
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
