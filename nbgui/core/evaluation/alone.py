"""How well the most useful attribute does without the others."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.caches import Recent
from nbgui.core.errors import UserError
from nbgui.core.evaluation.evaluate import Result, evaluate
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.score import Score, Standing, score
from nbgui.core.work import Progress, silent

# Larger tables are judged on a sample.
_MOST_ROWS, _MOST_CELLS, _FEWEST_ROWS = 10_000, 400_000, 200
# It rivals a model when it gives up no more than this share of the model's lead over guessing, or this much.
_SHARE_OF_LEAD, _SLIGHT = 0.05, 0.01


@dataclass(frozen=True)
class Alone:
    name: str
    score: Score

    def shortfall(self, model: Score) -> float:
        """In ROC area where some rows are sought, and else in accuracy."""
        return model.roc_area - self.score.roc_area if model.search else model.accuracy - self.score.accuracy

    def rivals(self, model: Score) -> bool:
        lead = model.roc_area - 0.5 if model.search else model.accuracy - model.baseline
        useful = Standing.BETTER is self.score.standing and (model.search is None) == (
            self.score.search is None
        )
        return useful and self.shortfall(model) <= max(_SLIGHT, _SHARE_OF_LEAD * lead)


_known: WeakKeyDictionary[Result, Alone | None] = WeakKeyDictionary()
# Each step of a threshold makes a new result, but changes no chance.
_tests: WeakKeyDictionary[TrainingData, Recent[object, Result]] = WeakKeyDictionary()


def known_alone(result: Result) -> Alone | None:
    return _known.get(result)


def best_alone(result: Result, progress: Progress = silent) -> Alone | None:
    """Each fold picks the attribute from its own training rows. None where there is nothing to tell."""
    if result not in _known:
        _known[result] = _tested_alone(result, progress)
    return _known[result]


def _tested_alone(result: Result, progress: Progress) -> Alone | None:
    training, plan, rows = result.training, result.plan, result.training.table.row_count
    if result.metrics.total == 0 or len(training.predictors) < 2:
        return None
    most = min(_MOST_ROWS, max(_FEWEST_ROWS, _MOST_CELLS // len(training.candidates)))
    if plan.method is Method.CROSS_VALIDATION:
        plan = Plan(seed=plan.seed, folds=min(Plan.folds, rows))

    def test() -> Result:
        return evaluate(replace(training.sample(most), keep=1), result.options, plan, progress, result.tested)

    try:
        tested = _tests.setdefault(training, Recent(1)).make((result.options, plan, result.tested), test)
    except UserError:  # The sample has a single class.
        return None
    chosen = tested.training.table.attributes[tested.training.predictors[0]]
    return Alone(chosen.name, score(tested.under(result.rule)))
