"""A prediction set out as a textbook would: the prior, each likelihood, their product, and its share.

Every result is the model's own figure. The working beside it is read from the model's counts and parameters.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nbgui.core.bayes.cuts import bin_labels
from nbgui.core.bayes.kernel import Kernel
from nbgui.core.bayes.nominal import Nominal
from nbgui.core.bayes.normal import Normal
from nbgui.core.bayes.options import Prior
from nbgui.core.bayes.part import LOG_FLOOR
from nbgui.core.bayes.prior import prior_counts
from nbgui.core.formatting import amount, counted, number
from nbgui.core.insight.case import value_text
from nbgui.core.insight.explain import Explanation
from nbgui.core.reports.explanation import fact, from_log

# A product of more factors than this is not written out.
_WRITTEN_FACTORS = 6


@dataclass(frozen=True)
class Working:
    """above / below = result, where `below` or both may be empty. A note goes with the result."""

    result: str
    above: str = ""
    below: str = ""
    note: str = ""

    def __str__(self) -> str:
        sum_ = "/".join(map(_bracketed, (self.above, self.below))) if self.below else self.above
        return " = ".join(filter(None, [sum_, self.result])) + (f" ({self.note})" if self.note else "")


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """Each method takes a class's index, and does the work for that one figure only."""

    explanation: Explanation

    def prior(self, of_class: int) -> Working:
        model = self.explanation.model
        own, total = amount(model.class_weights[of_class]), amount(model.class_weights.sum())
        counts = prior_counts(model.class_weights, model.options)
        if not counts[of_class]:
            return Working(from_log(self.explanation.log_priors[of_class]), note="the class has no rows")
        classes = amount(int(np.count_nonzero(counts)))
        above, below = {
            Prior.SMOOTHED: (f"{own}+1", f"{total}+{classes}"),
            Prior.OBSERVED: (own, total),
            Prior.UNIFORM: ("1", classes),
        }[model.options.prior]
        return Working(from_log(self.explanation.log_priors[of_class]), above, below)

    def condition(self, index: int) -> str:
        """Such as "outlook = sunny", with the bin or the stand-in that the model uses."""
        name, value = fact(self.explanation, index)
        model, seen = self.explanation.model, self._seen(index)
        cuts, known = model.parts[index].coding.cuts, index in self.explanation.case
        if math.isnan(seen) or (known and cuts is None):
            return f"{name} = {value}"
        if cuts is None:
            return f"{name} = unknown, filled with {value_text(model.task.table.attributes[index], seen)}"
        bins = bin_labels(cuts[0][np.isfinite(cuts[0])])
        if len(bins) == 1:
            return f"{name} = {value}, in the only bin"
        return f"{name} = {value}, {'in the bin' if known else 'filled with'} {bins[int(seen)]}"

    def factor(self, index: int, of_class: int) -> Working:
        """One attribute's likelihood, as it enters the product."""
        part, seen = self.explanation.model.parts[index], self._seen(index)
        if math.isnan(seen):
            return Working("1", note="skipped")
        log = float(self.explanation.evidence[self._places[index], of_class])
        estimator = part.estimator
        if isinstance(estimator, Nominal):
            working = _counted(estimator, int(seen), of_class)
        else:
            working = _density(estimator, seen, of_class)
        notes = [working.note, f"raised to the power of {number(part.weight)}" if part.weight != 1 else ""]
        if part.weight and math.isclose(log, LOG_FLOOR):
            notes = ["the least that counts"]
        return replace(working, result=from_log(log), note=", ".join(filter(None, notes)))

    def product(self, of_class: int) -> Working:
        logs = [self.explanation.log_priors[of_class], *self.explanation.evidence[self._used, of_class]]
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
    def _places(self) -> dict[int, int]:
        return {index: at for at, index in enumerate(self.explanation.indices)}

    @cached_property
    def _used(self) -> list[int]:
        return list(np.flatnonzero(self.explanation.evidence.any(axis=1)))

    def _seen(self, index: int) -> float:
        """The number, label or bin that the estimator is given; NaN if none."""
        value = self.explanation.case.get(index, math.nan)
        return float(self.explanation.model.parts[index].coding.apply(np.array([[value]]))[0, 0])


def _counted(estimator: Nominal, label: int, of_class: int) -> Working:
    above, below = amount(estimator.counts[0, of_class, label]), amount(estimator.weights[0, of_class])
    if smoothing := estimator.smoothing:
        above += f"+{number(smoothing)}"
        below += f"+{number(smoothing * estimator.label_counts[0])}"
    return Working("", above, below)


def _density(estimator: Normal | Kernel, value: float, of_class: int) -> Working:
    lattice = estimator.lattice
    if isinstance(estimator, Kernel) or estimator.rounded:
        with np.errstate(over="ignore"):
            value = float(lattice.values(lattice.steps(np.array([value])))[0, 0])
    if isinstance(estimator, Normal):
        mean, deviation = estimator.means[0, of_class], estimator.deviations[0, of_class]
        name, note = "normal", f"mean {number(mean)}, deviation {number(deviation)}"
    else:
        bells = counted(len(estimator.kernels(of_class)[0]), "bell")
        name, note = "kernel", f"{bells} of width {number(estimator.bandwidths[0, of_class])}"
    has_values = estimator.weights[0, of_class] > 0
    return Working("", f"{name}({number(value)})", note=note if has_values else "the class has no values")


def _bracketed(term: str) -> str:
    return f"({term})" if "+" in term or "×" in term else term
