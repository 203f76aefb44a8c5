"""A comparison in plain words."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.labels import spoken_labels
from nbgui.core.evaluation.compare import Comparison
from nbgui.core.evaluation.intervals import effective_rows, wilson
from nbgui.core.evaluation.score import Standing
from nbgui.core.formatting import fixed, listed, percent, quoted
from nbgui.core.reports.naming import option_words
from nbgui.core.reports.verdict import against_baseline, too_few_rows

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class ComparedSetup:
    """One setup, measured against the best model."""

    name: str
    accuracy: float
    low: float
    high: float
    p_value: float  # NaN for the best itself
    finding: str


@dataclass(frozen=True)
class ComparisonVerdict:
    entries: tuple[ComparedSetup, ...]
    headline: str
    detail: str
    cautions: tuple[str, ...]
    notes: tuple[str, ...]


def setup_names(comparison: Comparison) -> tuple[str, ...]:
    several = sum(not options.is_auto for options in comparison.setups) > 1
    titles = [option_words(each)[0] if several or each.is_auto else "Classic" for each in comparison.setups]
    return (*titles, "Baseline")


def comparison_verdict(comparison: Comparison, training: TrainingData) -> ComparisonVerdict:
    weights = training.table.weights
    rows = training.class_weights.sum() if weights is None else effective_rows(weights[training.classes >= 0])
    entries = tuple(
        _entry(comparison, index, name, rows) for index, name in enumerate(setup_names(comparison))
    )
    *models, baseline = entries
    best = entries[comparison.best]
    commonest = quoted(spoken_labels(training.class_attribute)[int(training.class_weights.argmax())])
    detail = f"Always answering {commonest} gets {percent(baseline.accuracy)}."
    standing = Standing.BETTER
    if best.accuracy <= baseline.accuracy + 1e-12:
        standing = Standing.NO_BETTER
    elif baseline.p_value >= SIGNIFICANCE:
        standing = Standing.UNCLEAR
    else:
        detail += f" {best.name} beats that by more than noise."
    if comparison.right.shape[1] > 1:
        moved = 100 * float(np.ptp(comparison.repeat_accuracies[:-1], axis=1).max())
        detail += f" The seed alone moves accuracy by up to {fixed(moved, 1)} points."
    notes = ("No attribute reaches the model as numbers, so all classic estimators give the same answers.",)
    return ComparisonVerdict(
        entries,
        _headline(best, [model for model in models if model is not best]),
        detail,
        (*against_baseline(standing, commonest), *too_few_rows(rows, weights is not None)),
        () if training.has_numbers else notes,
    )


def _entry(comparison: Comparison, index: int, name: str, rows: float) -> ComparedSetup:
    accuracy, best = float(comparison.accuracies[index]), comparison.best
    p_value = np.nan if index == best else comparison.p_value(best, index)
    if index == best:
        finding = "best model"
    elif p_value >= SIGNIFICANCE:
        finding = "within noise"
    else:
        finding = "clearly worse" if accuracy < comparison.accuracies[best] else "clearly better"
    return ComparedSetup(name, accuracy, *wilson(accuracy, rows), p_value, finding)


def _headline(best: ComparedSetup, others: list[ComparedSetup]) -> str:
    score = percent(best.accuracy)
    if not others:
        return f"{best.name} is right on {score} of the rows it had not seen."
    beaten = [other.name for other in others if other.p_value < SIGNIFICANCE]
    close = [other.name for other in others if other.p_value >= SIGNIFICANCE]
    if not beaten:
        if tied := [other.name for other in others if best.accuracy - other.accuracy < 1e-12]:
            return f"No model is clearly best. {listed([best.name, *tied])} tie at {score}."
        return f"No model is clearly best. {best.name} leads with {score}, by no more than noise."
    if not close:
        return f"{best.name} is best with {score}, by more than noise."
    return f"{best.name} ({score}) clearly beats {listed(beaten)}, but {listed(close)} is within noise of it."
