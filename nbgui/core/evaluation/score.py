"""A result's accuracy, its interval, and how it stands against the baseline."""

from dataclasses import dataclass
from enum import Enum, auto

from nbgui.core.arrays import ratio
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.intervals import clearly_ahead, commonest_class, effective_rows, wilson


class Standing(Enum):
    """The model against always answering the commonest class."""

    BETTER = auto()
    UNCLEAR = auto()  # Ahead, by no more than chance could give.
    NO_BETTER = auto()
    UNSCORED = auto()  # No tested row has a class.


@dataclass(frozen=True)
class Score:
    """Shares from 0 to 1; NaN when unscored."""

    accuracy: float
    low: float
    high: float
    baseline: float
    baseline_class: int
    effective_rows: float
    standing: Standing


def score(result: Result) -> Score:
    metrics, commonest = result.metrics, commonest_class(result.predictions)
    weighted = result.tested.weights is not None
    rows = effective_rows(result.predictions.weights, result.plan.rounds) if weighted else metrics.total
    shares = ratio(metrics.confusion, metrics.total)
    baseline = float(shares[commonest].sum())
    both_right = float(shares[commonest, commonest])
    if metrics.total == 0:
        standing = Standing.UNSCORED
    elif metrics.accuracy <= baseline + 1e-12:
        standing = Standing.NO_BETTER
    else:
        clear = clearly_ahead(rows * (metrics.accuracy - both_right), rows * (baseline - both_right))
        standing = Standing.BETTER if clear else Standing.UNCLEAR
    return Score(metrics.accuracy, *wilson(metrics.accuracy, rows), baseline, commonest, rows, standing)
