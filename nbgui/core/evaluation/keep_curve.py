"""How the result depends on the number of attributes that each fold keeps."""

from dataclasses import dataclass, replace
from typing import Self

from nbgui.core.bayes.decision import Rule
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.evaluation.evaluate import evaluate
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.score import Score, score
from nbgui.core.work import Progress, silent

MOST_ROWS, _MOST_CELLS, _FEWEST_ROWS = 20_000, 10_000_000, 1_000
_MOST_FOLDS = 20
# Up to here, every number is tried.
_ONE_BY_ONE = 12


@dataclass(frozen=True, eq=False)
class KeepCurve:
    """It grows a point at a time, so that a plot can show what there is."""

    training: TrainingData  # perhaps a sample
    options: ModelOptions
    plan: Plan
    rule: Rule
    scores: dict[int, Score]

    @classmethod
    def of(cls, training: TrainingData, options: ModelOptions, plan: Plan, rule: Rule) -> Self:
        """By one round of the plan, if that holds out rows in few folds. A test file is not spent on it."""
        training.check()
        training = training.sample(min(MOST_ROWS, max(_MOST_CELLS // len(training.candidates), _FEWEST_ROWS)))
        in_folds = plan.method is Method.CROSS_VALIDATION and not plan.leave_one_out
        if plan.method is not Method.SPLIT:
            folds = plan.folds if in_folds and plan.folds <= _MOST_FOLDS else Plan().folds
            plan = Plan(seed=plan.seed, folds=min(folds, training.table.row_count))
        return cls(training, options, plan, rule, {})

    @property
    def to_try(self) -> list[int]:
        """The numbers that it still lacks: 1, 2, 3, 5, 10, 20, 50 and so on, and all."""
        most = len(self.training.candidates)
        steps = [3, *(digit * 10**power for power in range(len(str(most))) for digit in (1, 2, 5))]
        counts = range(1, most) if most <= _ONE_BY_ONE else sorted(step for step in steps if step < most)
        return [count for count in (*counts, most) if count not in self.scores]

    def with_point(self, count: int, progress: Progress = silent) -> Self:
        result = evaluate(
            replace(self.training, keep=count), self.options, self.plan, progress, rule=self.rule
        )
        return replace(self, scores=dict(sorted({**self.scores, count: score(result)}.items())))
