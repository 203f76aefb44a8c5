"""A comparison in plain words, in the measure that was chosen."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from nbgui.core.data.labels import spoken_labels
from nbgui.core.evaluation.compare import Comparison, Entry, Role
from nbgui.core.evaluation.measures import Judging, Measure
from nbgui.core.evaluation.runs import Run
from nbgui.core.evaluation.yardsticks import concessions, missing_yardsticks
from nbgui.core.formatting import amount, fixed, listed, percent, quoted
from nbgui.core.reports.decision import costs_in_words, rule_sentence
from nbgui.core.reports.verdict import too_few_rows

# The p-values under which a difference is clear, probable, and worth a perhaps.
CLEAR, SIGNIFICANCE, HINT = 0.01, 0.05, 0.1

# (title, in a sentence, glossary key)
MEASURE_WORDS = {
    Measure.ACCURACY: ("Accuracy", "an accuracy", "accuracy"),
    Measure.ROC_AREA: ("ROC area", "a ROC area", "roc-area"),
    Measure.LOG_LOSS: ("Log loss", "a log loss", "compared-log-loss"),
    Measure.F_MEASURE: ("F-measure", "an F-measure", "compared-f-measure"),
    Measure.COST: ("Cost", "a cost", "compared-cost"),
}


class Finding(StrEnum):
    """How an entry stands against the best Naive Bayes model."""

    BEST = "best Naive Bayes"
    SAME = "the same"
    UNCLEAR = "no clear difference"
    UNTESTED = "cannot be tested"
    CLEARLY_WORSE = "clearly worse"
    PROBABLY_WORSE = "probably worse"
    PERHAPS_WORSE = "perhaps worse"
    CLEARLY_BETTER = "clearly better"
    PROBABLY_BETTER = "probably better"
    PERHAPS_BETTER = "perhaps better"


_WORSE = Finding.CLEARLY_WORSE, Finding.PROBABLY_WORSE, Finding.PERHAPS_WORSE
_BETTER = Finding.CLEARLY_BETTER, Finding.PROBABLY_BETTER, Finding.PERHAPS_BETTER


@dataclass(frozen=True)
class Line:
    """One entry in one measure, set against the best Naive Bayes model."""

    entry: Entry
    figure: float
    low: float
    high: float
    p_value: float  # NaN for the best itself
    finding: Finding

    @property
    def name(self) -> str:
        """For a sentence."""
        return quoted(self.entry.name, 48) if self.entry.role is Role.RESULT else self.entry.name

    @property
    def is_beaten(self) -> bool:
        return self.finding in _WORSE[:2]


@dataclass(frozen=True)
class ComparisonVerdict:
    # Accuracy, where the one that was asked for is not to be had.
    measure: Measure
    # The measure's title, with the class that it is of.
    title: str
    lines: tuple[Line, ...]
    headline: str
    detail: str
    cautions: tuple[str, ...]
    notes: tuple[str, ...]


def figure_text(measure: Measure, value: float) -> str:
    if measure is Measure.COST and not math.isnan(value):
        return amount(round(value, 1 if value < 100 else 0) if value >= 1 else value)
    return percent(value) if measure is Measure.ACCURACY else fixed(value)


def interval_text(measure: Measure, line: Line) -> str:
    ends = (figure_text(measure, end) for end in (line.low, line.high))
    return "" if math.isnan(line.low) else " to ".join(ends)


def p_text(value: float) -> str:
    """Cut off rather than rounded, so that it never reads as a limit that it is under."""
    return "" if math.isnan(value) else "< 0.001" if value < 0.001 else fixed(math.floor(value * 1000) / 1000)


def p_words(value: float) -> str:
    return f"p {'= ' * (value >= 0.001)}{p_text(value)}"


def measure_title(measure: Measure, judging: Judging, labels: tuple[str, ...]) -> str:
    title = MEASURE_WORDS[measure][0]
    if measure is Measure.F_MEASURE and judging.rarer is not None:
        return f"{title} of {quoted(labels[judging.rarer])}"
    return title


def compared_lines(comparison: Comparison, measure: Measure) -> tuple[Line, ...]:
    best, lines = comparison.best(measure), []
    for entry in comparison.entries:
        gains, p_value = comparison.gains(entry, best, measure), comparison.p_value(entry, best, measure)
        finding = Finding.BEST if entry is best else _finding(gains, p_value)
        ends = comparison.interval(entry, measure)
        lines.append(
            Line(entry, entry.figure(measure), *ends, math.nan if entry is best else p_value, finding)
        )
    return tuple(lines)


def _finding(gains: np.ndarray, p_value: float) -> Finding:
    if math.isnan(p_value):
        return Finding.UNTESTED
    if p_value >= HINT:
        return Finding.UNCLEAR if gains.any() else Finding.SAME
    return (_BETTER if gains.mean() > 0 else _WORSE)[(p_value >= CLEAR) + (p_value >= SIGNIFICANCE)]


def comparison_verdict(run: Run, wanted: Measure = Measure.ACCURACY) -> ComparisonVerdict:
    comparison = run.outcome
    assert isinstance(comparison, Comparison)
    training, measure = run.setup.prepared.training, wanted if comparison.has(wanted) else Measure.ACCURACY
    labels, lines = spoken_labels(training.class_attribute), compared_lines(comparison, measure)
    best = next(line for line in lines if line.finding is Finding.BEST)
    rivals = [line for line in lines if line.entry in comparison.models and line is not best]
    rivals.sort(key=lambda line: -measure.sign * line.figure)
    (baseline,) = (line for line in lines if line.entry.role is Role.BASELINE)
    yardsticks = [line for line in lines if line.entry.role is Role.YARDSTICK]

    guess = f"always answering {quoted(labels[comparison.judging.one_answer(measure)])}"
    if measure in (Measure.ROC_AREA, Measure.LOG_LOSS):
        guess = "giving every row the same chances"
    detail = [
        _lead(measure, best, rivals[0]) if rivals else "",
        f"{guess[0].upper()}{guess[1:]} gets {figure_text(measure, baseline.figure)}.",
        _other_kinds(measure, yardsticks) if yardsticks and not missing_yardsticks(comparison) else "",
    ]
    cautions = [
        f"This comparison has no {MEASURE_WORDS[wanted][0]}, so it shows accuracy." * (measure is not wanted),
        _against_baseline(comparison, measure, best, baseline, guess),
        *too_few_rows(best.entry.figures.rows, training.table.weights is not None),
    ]
    return ComparisonVerdict(
        measure,
        measure_title(measure, comparison.judging, labels),
        lines,
        _headline(measure, best, rivals),
        " ".join(filter(None, detail)),
        tuple(filter(None, cautions)),
        tuple(filter(None, _notes(run, comparison, measure, labels))),
    )


def _headline(measure: Measure, best: Line, rivals: list[Line]) -> str:
    figure = figure_text(measure, best.figure)
    phrase = f"{MEASURE_WORDS[measure][1]} of {figure}"
    if not rivals:
        return f"{best.name} has {phrase} on rows it had not seen."
    top = "best" if rivals[1:] else "better"
    if best.entry.role is Role.ESTIMATOR:  # A yardstick may stand higher.
        top = f"the {top} Naive Bayes model"
    if not (close := [rival.name for rival in rivals if not rival.is_beaten]):
        surely = "clearly" if all(rival.p_value < CLEAR for rival in rivals) else "probably"
        return f"{best.name} is {surely} {top}, with {phrase}."
    if tied := [rival.name for rival in rivals if math.isclose(rival.figure, best.figure)]:
        return f"{listed([best.name, *tied], 3)} tie, with {phrase}."
    if all(rival.finding in _WORSE for rival in rivals):
        return f"{best.name} may be {top}, with {phrase}, but the evidence is weak."
    if len(close) < len(rivals):
        return f"{best.name} leads with {phrase}, but is not clearly ahead of {listed(close, 3, 'or')}."
    none = "No model is clearly best" if rivals[1:] else "Neither is clearly better"
    return f"{none}. {best.name} leads with {phrase}."


def _lead(measure: Measure, best: Line, second: Line) -> str:
    if math.isclose(second.figure, best.figure):
        return ""
    gap = abs(best.figure - second.figure)
    size = f"{fixed(100 * gap, 1)} points" if measure is Measure.ACCURACY else figure_text(measure, gap)
    if not float(size.split()[0].replace(",", "")):
        size = "a hair"
    if math.isnan(second.p_value):
        return f"It leads {second.name} by {size}, which these folds are too small to test."
    often = f"{round(100 * second.p_value)} times" if second.p_value >= 0.015 else "once or less"
    chance = f"a gap that chance gives {often} in 100 ({p_words(second.p_value)})"
    return f"It leads {second.name} by {size}, {chance}."


def _other_kinds(measure: Measure, yardsticks: list[Line]) -> str:
    surest = next(
        filter(None, ([line for line in yardsticks if line.finding is each] for each in _BETTER)), []
    )
    top = max(surest or yardsticks, key=lambda line: measure.sign * line.figure)
    which = f"{top.name.lower()}: {figure_text(measure, top.figure)}"
    if surest:
        return f"Another kind of model is {top.finding} ({which}, {p_words(top.p_value)})."
    return f"No other kind of model does clearly better ({which})."


def _against_baseline(
    comparison: Comparison, measure: Measure, best: Line, baseline: Line, guess: str
) -> str:
    if baseline.is_beaten:
        return ""
    caution = f"The lead over {guess} could be chance."
    if measure.sign * (best.figure - baseline.figure) <= 1e-12:
        caution = f"By this measure, none of our models does better than {guess}."
    area = Measure.ROC_AREA
    if measure is not area and comparison.has(area):
        lines = compared_lines(comparison, area)
        if next(line for line in lines if line.entry is baseline.entry).is_beaten:
            ranked = figure_text(area, comparison.best(area).figure(area))
            caution += f" The chances do put the rows in a useful order, with a ROC area of {ranked}."
    return caution


def _notes(run: Run, comparison: Comparison, measure: Measure, labels: tuple[str, ...]) -> list[str]:
    training, rule, notes = run.setup.prepared.training, run.setup.rule, []
    if comparison.of_estimators:
        notes.append(rule_sentence(rule, labels))
        if not training.has_numbers:
            notes.append("No attribute reaches the model as numbers, so all classic estimators answer alike.")
    elif measure is Measure.COST and rule.costs:
        notes.append(f"Here {costs_in_words(rule, labels)}.")
    if measure is Measure.COST and not rule.costs:
        notes.append("No costs were set, so every mistake costs 1.")
    if not comparison.cross_validated:
        notes.append("Their tested rows were dealt into parts, which stand in for folds.")
    if comparison.having(Role.YARDSTICK):
        notes.append(" ".join(concessions(training, run.setup.plan)))
    return notes + [entry.note for entry in comparison.entries]
