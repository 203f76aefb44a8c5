"""The worked example: a real model of the Weather sample, and the figures that the text quotes from it."""

import math
from dataclasses import dataclass

from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.trainer import Trainer
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bundled import sample_path
from nbgui.core.evaluation.evaluate import Result, evaluate
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.formatting import amount, listed, number, percent, quoted
from nbgui.core.insight.case import case_of_row
from nbgui.core.insight.densities.estimate import Density, Shares
from nbgui.core.insight.densities.gallery import Gallery
from nbgui.core.insight.explain import Explanation, explain
from nbgui.core.io.read import read_file
from nbgui.core.reports.explanation import chance, fact

# Places in the Weather sample: two attributes, and a day whose facts point both ways.
OUTLOOK, HUMIDITY, DAY = 0, 2, 0


@dataclass(frozen=True, eq=False)
class Example:
    training: TrainingData
    counts: Shares
    curves: Density
    one_fact: Explanation
    all_facts: Explanation
    seen: Result
    unseen: Result
    larger: Result

    @property
    def common(self) -> int:
        return int(self.training.class_weights.argmax())

    @property
    def rare(self) -> int:
        return int(self.training.class_weights.argmin())

    @property
    def label(self) -> int:
        """The outlook on the day."""
        return int(self.one_fact.case[OUTLOOK])

    def figures(self) -> dict[str, str]:
        """What stands for each name in braces in resources/guide/pictures.toml."""
        answer, labels = self.all_facts.predicted, self.training.class_labels
        push = dict(self.one_fact.contrast(self.rare, self.common).pushes)[OUTLOOK,]
        return {
            **self._class_figures("common", self.common),
            **self._class_figures("rare", self.rare),
            "rows": amount(self.training.table.row_count),
            "prior": percent(self.counts.priors[self.common]),
            "rare_prior": percent(self.counts.priors[self.rare]),
            "label": quoted(self.counts.labels[self.label]),
            "ratio": number(math.exp(push), 2),
            "after_one": chance(self.one_fact.probabilities[self.rare]),
            "facts": listed([" is ".join(fact(self.all_facts, index)) for index in self.training.predictors]),
            "answer": quoted(labels[answer]),
            "answer_chance": chance(self.all_facts.probabilities[answer]),
            "seen_right": amount(self.seen.metrics.correct),
            "unseen_right": amount(self.unseen.metrics.correct),
            "larger_rows": amount(self.larger.metrics.total),
            "larger_accuracy": percent(self.larger.metrics.accuracy, 0),
        }

    def _class_figures(self, name: str, index: int) -> dict[str, str]:
        means = next(column.values for column in self.curves.columns if column.glossary == "class-mean")
        return {
            name: quoted(self.training.class_labels[index]),
            f"{name}_rows": amount(self.training.class_weights[index]),
            f"{name}_mean": number(means[index], 2),
            f"label_{name}_rows": amount(self.counts.counts[index, self.label]),
            f"label_{name}_share": percent(self.counts.smoothed[index, self.label], 0),
        }


def work_out_example() -> Example:
    """With Classic, so that the reader finds the same figures on opening the sample."""
    training, options = sample("weather.numeric"), ModelOptions()
    gallery = Gallery(Trainer(training))
    model = gallery.trainer.model(options)
    counts, curves = (gallery.picture(index, options).estimate for index in (OUTLOOK, HUMIDITY))
    assert isinstance(counts, Shares) and isinstance(curves, Density)
    return Example(
        training,
        counts,
        curves,
        one_fact=explain(model.restricted_to([OUTLOOK]), case_of_row(training.table, DAY, [OUTLOOK])),
        all_facts=explain(model, case_of_row(training.table, DAY, training.predictors)),
        seen=evaluate(training, options, Plan(Method.TRAINING_SET)),
        unseen=evaluate(training, options, Plan()),
        larger=evaluate(sample("iris"), options, Plan()),
    )


def sample(name: str) -> TrainingData:
    source = read_file(sample_path(name))
    return TrainingData(source.dataset, source.target)
