"""A prediction set out as a textbook would: the prior, each likelihood, their product, and its share.

Every result is the model's own figure. The working beside it is each term's own.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nbgui.core.bayes.description import Working
from nbgui.core.bayes.options import Prior
from nbgui.core.bayes.prior import prior_counts
from nbgui.core.formatting import amount, number
from nbgui.core.insight.explain import Explanation
from nbgui.core.reports.explanation import facts, from_log

# A product of more factors than this is not written out.
_WRITTEN_FACTORS = 6
_LONGEST_TEXT = 200


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """Each method takes a class's index, and does the work for that one figure only."""

    explanation: Explanation

    def prior(self, of_class: int) -> Working:
        model = self.explanation.model
        own, total = amount(model.class_weights[of_class]), amount(model.class_weights.sum())
        counts = prior_counts(model.class_weights, model.options)
        if not counts[of_class]:
            return Working(from_log(model.log_priors[of_class]), note="the class has no rows")
        classes = amount(int(np.count_nonzero(counts)))
        above, below = {
            Prior.SMOOTHED: (f"{own}+1", f"{total}+{classes}"),
            Prior.OBSERVED: (own, total),
            Prior.UNIFORM: ("1", classes),
        }[model.options.prior]
        note = ""
        if offset := np.broadcast_to(model.offsets, counts.shape)[of_class]:
            above, note = f"{above} × {from_log(offset)}", "adjusted to suit the weights"
        return Working(from_log(model.log_priors[of_class]), above, below, note)

    def condition(self, line: int) -> str:
        """Such as "outlook = sunny", with the bin or the stand-in that the model uses."""
        model, columns = self.explanation.model, self.explanation.terms[line]
        values = zip(columns, self.explanation.values(columns), strict=True)
        taken = [
            model.terms[columns].taken_as(model.training.table.attributes[i], value) for i, value in values
        ]
        return ", ".join(filter(None, [facts(self.explanation, columns, " = ", _LONGEST_TEXT), *taken]))

    def factor(self, line: int, of_class: int) -> Working:
        """One term's likelihood, as it enters the product."""
        columns = self.explanation.terms[line]
        term = self.explanation.model.terms[columns]
        if (working := term.working(of_class, *self.explanation.values(columns))) is None:
            return Working("1", note="skipped")
        if term.weight == 0:
            return Working("1", note="it counts for nothing")
        result = from_log(self.explanation.evidence[line, of_class])
        return replace(working, result=result, power=number(term.weight) if term.weight != 1 else "")

    def product(self, of_class: int) -> Working:
        logs = [self.explanation.model.log_priors[of_class], *self.explanation.evidence[self._used, of_class]]
        result = from_log(self.explanation.scores[of_class])
        if not 1 < len(logs) <= _WRITTEN_FACTORS:
            return Working(result)
        texts = [from_log(log) for log in logs]
        return Working(result, " × ".join(f"({text})" if "×" in text else text for text in texts))

    def probability(self, of_class: int) -> Working:
        scores = self.explanation.scores
        total = float(np.logaddexp.reduce(scores))
        terms = scores if len(scores) == 2 else [total]
        probability = self.explanation.probabilities[of_class]
        result = number(probability) if probability > 1e-4 else from_log(scores[of_class] - total)
        return Working(result, from_log(scores[of_class]), " + ".join(map(from_log, terms)))

    @cached_property
    def _used(self) -> list[int]:
        return list(np.flatnonzero(self.explanation.evidence.any(axis=1)))
