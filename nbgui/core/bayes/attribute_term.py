"""The classic model's term: one attribute's fill values, cuts and estimator."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.coding import Coding
from nbgui.core.bayes.counting import Folds, RowCounter, ranking_of
from nbgui.core.bayes.description import Counts, Curves, Parameter, Working
from nbgui.core.bayes.estimator import LOG_FLOOR, Estimator
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.prior import priors
from nbgui.core.bayes.tally import Tally
from nbgui.core.bayes.term import Term
from nbgui.core.data.dataset import Attribute


@dataclass(frozen=True, eq=False)
class AttributeTerm(Term):
    """It holds a batch of fits, and is the term of the first.

    With a fit for each attribute of a block, it can only forget, learn and give the evidence of rows.
    """

    family_title: str
    weight: float
    coding: Coding
    estimator: Estimator
    class_weights: Floats  # [fit, class], with or without a value

    def log_likelihood(self, *values: Floats) -> Floats:
        logs: Floats = self._log_likelihoods(values[0][None], self.estimator.floor(1.0))[0]
        return logs

    def evidence(self, *values: Floats) -> Floats:
        logs: Floats = self.evidence_of_fits(values[0][None])[0]
        return logs

    def evidence_of_rows(self, attributes: Sequence[Attribute]) -> Floats:
        if len(attributes) == 1:
            return super().evidence_of_rows(attributes)
        ranking = ranking_of(attributes)
        logs: Floats = self.evidence_of_codes(ranking.values, ranking.codes[None])[0]
        return logs

    def evidence_of_fits(self, values: Floats) -> Floats:
        """[fit, class, value] for values [fit, value]."""
        estimator, options = self.estimator, self.estimator.options
        if self.weight == 0:
            return np.zeros((*estimator.weights.shape, values.shape[1]))
        logs = self._log_likelihoods(values, estimator.floor(self.weight))
        if self.weight != 1:
            logs *= self.weight
        if not (options.weka_rounding or estimator.weights.all()):
            known = estimator.weights[:, :, None] > 0
            stand_in = estimator.stand_in(logs, known, priors(self.class_weights, options))
            np.copyto(logs, stand_in, where=~known)
        return logs

    def evidence_of_codes(self, values: Floats, codes: Ints) -> Floats:
        """[fold, class, row], of all attributes, for a ranking's values and codes [fold, attribute, row]."""
        folds, count, rows = codes.shape
        values = np.column_stack([np.atleast_2d(values), np.full(count, np.nan)])
        places = codes + np.arange(0, values.size, values.shape[1])[:, None]
        if values.shape[1] >= rows:
            return self.evidence_of_block(values.take(places))
        tables = self.evidence_of_fits(np.tile(values, (folds, 1))).reshape(folds, count, -1, values.shape[1])
        evidence = np.empty((folds, tables.shape[2], rows))
        for table, own, out in zip(tables.swapaxes(1, 2), places, evidence, strict=True):
            if count == 1:
                table[:, 0].take(own[0], axis=1, out=out, mode="clip")
            else:
                table.reshape(len(out), -1).take(own, axis=1, mode="clip").sum(axis=1, out=out)
        return evidence

    def evidence_of_block(self, values: Floats) -> Floats:
        """[fold, class, row], of all attributes, for values [fold, attribute, row]."""
        folds, count, rows = values.shape
        logs = self.evidence_of_fits(values.reshape(-1, rows))
        return logs if count == 1 else logs.reshape(folds, count, -1, rows).sum(axis=1)

    def _log_likelihoods(self, values: Floats, floor: Floats) -> Floats:
        """0 where a value is missing and stays so."""
        coded = self.coding.apply(values)
        missing = np.isnan(coded)
        fits, columns = np.divmod(np.flatnonzero(missing), max(coded.shape[1], 1))
        if len(fits) == coded.size:
            return np.zeros((*self.estimator.weights.shape, coded.shape[1]))
        if len(fits):
            # Any known value will do, and an ordinary one of the fit's own is the quickest to weigh.
            coded, own = coded.copy(), np.fmin.reduce(coded[:, :4], axis=1)
            coded[fits, columns] = np.where(np.isnan(own), coded.flat[missing.argmin()], own)[fits]
        logs = self.estimator.log_likelihood(coded, floor)
        if not logs.min() >= floor.max():
            np.maximum(logs, floor[:, None, None], out=logs)
        logs[fits, :, columns] = 0
        return logs

    def learn(self, attributes: Sequence[Attribute], rows: Folds) -> Self:
        tally = self.as_learned(RowCounter(ranking_of(attributes), rows).tally())
        class_weights = self.class_weights + tally.class_weights
        return replace(self, estimator=self.estimator.learn(tally), class_weights=class_weights)

    def forget(self) -> Self:
        return replace(self, estimator=self.estimator.forget(), class_weights=self.class_weights * 0)

    def tuned(self, options: ModelOptions) -> Self:
        """For options that differ only in those that are TUNABLE."""
        return replace(self, estimator=replace(self.estimator, options=options))

    @property
    def title(self) -> str:
        return self.family_title

    @property
    def seen(self) -> Floats:
        seen: Floats = self.estimator.weights[0]
        return seen

    def shape(self) -> Counts | Curves:
        return self.estimator.shape()

    def parameters(self) -> tuple[Parameter, ...]:
        with np.errstate(over="ignore"):
            found = self.estimator.parameters()
        return tuple(replace(each, values=np.where(self.seen > 0, each.values, np.nan)) for each in found)

    def working(self, of_class: int, *values: float) -> Working | None:
        if math.isnan(coded := self.coding.one(values[0])):
            return None
        with np.errstate(over="ignore"):
            working = self.estimator.working(of_class, coded)
        if self.weight and math.isclose(self.evidence(np.array(values))[of_class, 0], LOG_FLOOR):
            return replace(working, note="the least that counts")
        if self.seen[of_class] or self.estimator.options.weka_rounding:
            return working
        return Working(note="the class has no values, so it goes by the others")

    def taken_as(self, attribute: Attribute, value: float) -> str:
        if (words := self.coding.words(attribute, value)) or not math.isfinite(value):
            return words
        with np.errstate(over="ignore"):
            return self.estimator.taken_as(value)

    def as_learned(self, tally: Tally) -> Tally:
        return self.coding.fill(tally)
