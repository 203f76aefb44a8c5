"""The example of weights: one row of the Congress votes sample, as Classic and Auto explain it."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.bayes.options import AUTO, ModelOptions
from nbgui.core.evaluation.evaluate import Result, evaluate
from nbgui.core.evaluation.plan import Plan
from nbgui.core.formatting import amount, percent, quoted
from nbgui.core.insight.case import case_of_row
from nbgui.core.insight.explain import Explanation, explain
from nbgui.core.reports.explanation import chance
from nbgui.core.reports.weighing import SURE, sure_and_wrong
from nbgui.gui.guide.example import sample


@dataclass(frozen=True, eq=False)
class WeightsExample:
    actual: int
    # Each for Classic and then for Auto.
    results: tuple[Result, ...]
    explanations: tuple[Explanation, ...]

    def figures(self) -> dict[str, str]:
        """What stands for each name in braces in resources/guide/pictures.toml."""
        labels = self.results[0].training.class_labels
        figures = {
            "actual": quoted(labels[self.actual]),
            "other": quoted(labels[1 - self.actual]),
            "sure": percent(SURE, 0),
        }
        for name, result, told in zip(("classic", "auto"), self.results, self.explanations, strict=True):
            sure, wrong = sure_and_wrong(result.predictions)
            figures |= {
                f"{name}_chance": chance(told.probabilities[told.predicted]),
                f"{name}_sure": amount(sure),
                f"{name}_wrong": amount(wrong),
            }
        return figures


def work_out_weights() -> WeightsExample:
    """The row is one that fools both, and of which Classic is surer than Auto by the most."""
    training = sample("vote")
    classic, auto = results = tuple(evaluate(training, options, Plan()) for options in (ModelOptions(), AUTO))
    made = classic.predictions
    fooled = (made.predicted != made.actual) & (auto.predictions.predicted != made.actual)
    entry = int(np.argmax(fooled * (made.probabilities.max(0) - auto.predictions.probabilities.max(0))))
    case = case_of_row(training.table, int(made.rows[entry]), training.predictors)
    explanations = tuple(explain(result.model_of_fold(int(made.folds[entry])), case) for result in results)
    return WeightsExample(int(made.actual[entry]), results, explanations)
