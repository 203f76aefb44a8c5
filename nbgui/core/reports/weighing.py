"""What Auto did: its terms with their weights, and what it gained over the classic model."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Floats, ratio, sampled
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.term import TURNED_DOWN, Columns
from nbgui.core.evaluation.evaluate import Result, evaluate
from nbgui.core.evaluation.predictions import Predictions
from nbgui.core.formatting import amount, counted, fixed, listed, percent, quoted
from nbgui.core.insight.densities.suspect import bell_misfits
from nbgui.core.insight.remarks import term_name, weight_reason
from nbgui.core.work import Progress, silent

SURE = 0.99
_ROWS_TRIED = 500
_BELLS_CHECKED = 10


@dataclass(frozen=True, eq=False)
class TermList:
    """The term with the most influence first."""

    columns: list[Columns]
    names: list[str]
    estimators: list[str]
    weights: Floats
    influences: Floats  # how far each moves the scores of a typical row, as a share of all
    reasons: list[str]
    note: str


def term_list(model: Model, progress: Progress = silent) -> TermList:
    rows = sampled(np.arange(model.training.table.row_count), _ROWS_TRIED)
    influence = {
        columns: term.evidence_of_rows([model.training.table.attributes[i].take(rows) for i in columns])
        .compress(model.class_weights > 0, axis=0)
        .std(axis=0)
        .mean()
        for columns, term in model.all_terms().items()
    }
    terms = sorted(model.all_terms().items(), key=lambda item: -influence[item[0]])
    reasons = []
    for done, (columns, _) in enumerate(terms):
        progress(done / len(terms))
        reasons.append(weight_reason(model, columns))
    others = len(model.training.predictors) - sum(len(columns) == 1 for columns, _ in terms)
    return TermList(
        [columns for columns, _ in terms],
        [term_name(model, columns) for columns, _ in terms],
        [term.title for _, term in terms],
        np.array([term.weight for _, term in terms]),
        ratio(np.array([influence[columns] for columns, _ in terms]), sum(influence.values()), otherwise=0.0),
        reasons,
        f"{counted(others, 'weaker attribute counts', 'weaker attributes count')} for nothing."
        * (others > 0),
    )


def gain_over_classic(result: Result, progress: Progress = silent) -> str:
    """From the same test and rule, for the classic model with its usual options."""
    if not result.metrics.total:
        return ""
    classic = evaluate(result.training, ModelOptions(), result.plan, progress, result.tested, result.rule)
    ours, theirs = result.metrics.accuracy, classic.metrics.accuracy
    change = f"{fixed(100 * abs(ours - theirs), 1)} points {'more' if ours > theirs else 'fewer'} than"
    words = (
        f"Auto is right on {percent(ours)} of the tested rows, "
        f"{'as many as' if abs(ours - theirs) < 5e-4 else change} Classic with {percent(theirs)}."
    )
    return f"{words} {_when_sure('Classic', classic.predictions)}; {_when_sure('Auto', result.predictions)}."


def what_changed(model: Model, terms: TermList, progress: Progress = silent) -> str:
    """Where Classic's assumptions fail on this data, and what Auto did about that."""
    checked = bell_misfits(model.training, ModelOptions(), _BELLS_CHECKED, progress)
    said, done = "", []
    if bad := {index: misfit for index, misfit in checked.items() if misfit}:
        index, misfit = next(iter(bad.items()))
        name = quoted(model.training.table.attributes[index].name)
        said = f"Classic’s bell curves misfit {name}: {misfit.symptom}. "
        if len(bad) > 1:
            said += f"They misfit {counted(len(bad) - 1, 'other useful number')} too. "
        done.append("follows the numbers’ own shapes")
    singles = np.array([len(columns) == 1 for columns in terms.columns], bool)
    if lowered := np.count_nonzero(terms.weights[singles] < TURNED_DOWN):
        done.append(f"lets {counted(int(lowered), 'attribute')} count for less")
    if pairs := np.count_nonzero(~singles):
        done.append(f"joins {counted(int(pairs), 'pair')}")
    return f"{said}Auto {listed(done)}." if done else ""


def sure_and_wrong(made: Predictions) -> tuple[float, float]:
    """How many rows got a chance of 99% or more for some class, and how many of those had another."""
    sure = made.weights * (made.probabilities.max(axis=0) >= SURE)
    return float(sure.sum().round()), float((sure @ (made.chance_of_actual < SURE)).round())


def _when_sure(name: str, made: Predictions) -> str:
    sure, wrong = sure_and_wrong(made)
    if not sure:
        return f"{name} is never {SURE:.0%} sure"
    mistakes = amount(wrong) if wrong else "none"
    return f"{name} is {SURE:.0%} sure of {counted(sure, 'row')} and wrong on {mistakes}"
