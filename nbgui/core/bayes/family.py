"""A family of estimators: its words, its options, and how it fits many attributes and folds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.arrays import BATCH_SIZE, Floats
from nbgui.core.bayes.attribute_term import AttributeTerm
from nbgui.core.bayes.coding import Coding
from nbgui.core.bayes.counting import Folds, RowCounter
from nbgui.core.bayes.estimator import Estimator
from nbgui.core.bayes.options import CutRule, ModelOptions
from nbgui.core.bayes.tally import Tally
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.work import Progress, spread


@dataclass(frozen=True, eq=False)
class Family:
    key: str  # in options, projects and commands
    title: str
    summary: str  # Completes "Numbers are described by …".
    estimator: type[Estimator]
    settings: tuple[str, ...] = ()  # The fields of ModelOptions that only some families heed.
    cut: CutRule | None = None  # How it cuts numbers that no step has cut.
    rounds: bool = False  # Whether it rounds numbers to their precision, unless a setting stops that.
    glossary: str = "estimator"  # the key of its meaning

    def heeded(self, options: ModelOptions) -> ModelOptions:
        """Only the options that it heeds, so that a change to the others costs nothing."""
        own = {name: getattr(options, name) for name in ("prior", "weka_rounding", *self.settings)}
        return ModelOptions(self.key, **own)

    def fit(self, training: TrainingData, options: ModelOptions, index: int, tally: Tally) -> AttributeTerm:
        attribute, treatment = training.table.attributes[index], training.treatment(index)
        if self.cut and not treatment.cut:
            treatment = replace(treatment, cut=self.cut)
        coding, tally = Coding.fit(attribute, treatment, tally)
        estimator = self.estimator.blank(options, coding, tally).learn(tally)
        return AttributeTerm(self.title, attribute.weight, coding, estimator, tally.class_weights)

    def held_out_evidence(
        self,
        training: TrainingData,
        options: ModelOptions,
        indices: Sequence[int],
        folds: Folds,
        progress: Progress,
    ) -> Iterator[Floats]:
        """Arrays [fold, class, held-out row] that add up to the evidence of these attributes."""
        share_done = 0.0

        def weigh(index: int) -> Floats:
            return self._one_attribute(training, options, index, folds, lambda _: progress(share_done))

        size = folds.fit_count * folds.class_count * folds.held_out
        for done, evidence in enumerate(spread(weigh, indices, size, progress), start=1):
            yield evidence
            share_done = done / len(indices)

    def _one_attribute(
        self, training: TrainingData, options: ModelOptions, index: int, folds: Folds, progress: Progress
    ) -> Floats:
        ranking = training.table.attributes[index].ranking
        counter = RowCounter(ranking, folds)
        values = np.append(ranking.values, np.nan)
        evidence = np.empty((folds.fit_count, folds.class_count, folds.held_out))
        # Bins and kernel boxes take up to about a hundred numbers a class, and labels one each.
        per_class = len(values) if training.table.attributes[index].labels else min(len(values), 100)
        batch = max(1, BATCH_SIZE // max(len(counter.cells.keys), folds.class_count * per_class))
        for first in range(0, folds.fit_count, batch):
            progress(first / folds.fit_count)
            fits = range(first, min(first + batch, folds.fit_count))
            term = self.fit(training, options, index, counter.tally(fits))
            codes = folds.held(counter.codes, fits)
            if len(values) < folds.held_out:
                per_value = term.evidence_of_fits(values[None].repeat(len(fits), axis=0))
                for fit, table, line in zip(fits, per_value, codes, strict=True):
                    table.take(line, axis=1, out=evidence[fit], mode="clip")
            else:
                evidence[first : fits.stop] = term.evidence_of_fits(values.take(codes))
        return evidence
