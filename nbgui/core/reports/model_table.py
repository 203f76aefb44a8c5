"""A model's priors and estimators as a table with a column for each class."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.cuts import bin_labels
from nbgui.core.bayes.kernel import Kernel
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.nominal import Nominal
from nbgui.core.bayes.normal import Normal
from nbgui.core.bayes.options import Prior
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.work import Progress, silent


@dataclass(frozen=True, eq=False)
class Section:
    """One attribute's lines, or the prior's."""

    name: str
    lines: tuple[str, ...]
    values: Floats  # [line, class]; NaN where a class has no values
    # For counts, `values` are smoothed and these are as counted. An attribute's end with their total.
    raw: Floats | None = None
    # [line, class]: the probability that each count gives.
    chances: Floats | None = None


@dataclass(frozen=True, eq=False)
class ModelTable:
    """The prior's section and then each attribute's, end to end."""

    # Each [line], as labels.
    sections: Attribute
    lines: Attribute
    # Each [line, class]. `raw` is NaN on lines that are not counts, and `chances` is then `values`.
    values: Floats
    raw: Floats
    chances: Floats
    has_labels: bool  # Whether any attribute is counted by label or bin.

    def matching(self, text: str) -> Ints:
        """The lines of the sections whose names hold this text."""
        wanted = text.strip().casefold()
        found = np.array([wanted in name.casefold() for name in self.sections.labels])
        return np.flatnonzero(found.take(self.sections.values))


def model_table(model: Model, progress: Progress = silent) -> ModelTable:
    sections = [_prior_section(model), *attribute_sections(model, progress)]
    owners = np.repeat(np.arange(len(sections), dtype=np.int32), [len(s.lines) for s in sections])
    lines = tuple(line for section in sections for line in section.lines)
    return ModelTable(
        Attribute("Attribute", Kind.NOMINAL, owners, tuple(section.name for section in sections)),
        Attribute("Figure", Kind.TEXT, np.arange(len(lines), dtype=np.int32), lines),
        np.vstack([s.values for s in sections]),
        np.vstack([np.full(s.values.shape, np.nan) if s.raw is None else s.raw for s in sections]),
        np.vstack([s.values if s.chances is None else s.chances for s in sections]),
        any(s.chances is not None for s in sections),
    )


def _prior_section(model: Model) -> Section:
    rows, prior = model.class_weights, model.options.prior
    values = np.array([rows + (prior is Prior.SMOOTHED), model.priors])
    return Section(f"Prior ({prior})", ("rows", "probability"), values, np.array([rows, rows * np.nan]))


def attribute_sections(model: Model, progress: Progress = silent) -> list[Section]:
    sections = []
    for done, index in enumerate(model.parts):
        progress(done / len(model.parts))
        sections.append(_section(model, index))
    return sections


def _section(model: Model, index: int) -> Section:
    attribute, part = model.task.table.attributes[index], model.parts[index]
    estimator, cuts = part.estimator, part.coding.cuts
    if isinstance(estimator, Nominal):
        if cuts is None:
            return _counts(attribute.name, attribute.labels, estimator)
        return _counts(attribute.name, bin_labels(cuts[0]), estimator)
    lines = _bell(estimator) if isinstance(estimator, Normal) else _kernels(estimator)
    weights = estimator.weights[0]
    lines = {name: np.where(weights > 0, values, np.nan) for name, values in lines.items()}
    lines["weight sum"] = weights
    if isinstance(estimator, Kernel) or estimator.rounded:
        lines["precision"] = np.full(len(weights), estimator.lattice.precision[0])
    return Section(attribute.name, tuple(lines), np.array(list(lines.values())))


def _bell(normal: Normal) -> dict[str, Floats]:
    return {"mean": normal.means[0], "std. dev.": normal.deviations[0]}


def _kernels(kernel: Kernel) -> dict[str, Floats]:
    counts = np.diff(np.searchsorted(kernel.groups, np.arange(kernel.class_count + 1)))
    return {"kernels": counts.astype(float), "bandwidth": kernel.bandwidths[0]}


def _counts(name: str, labels: tuple[str, ...], nominal: Nominal) -> Section:
    def with_total(lines: Floats) -> Floats:
        return np.vstack([lines.T, lines.sum(axis=1)])

    raw = nominal.counts[0]
    return Section(
        name,
        (*labels, "[total]"),
        with_total(raw + nominal.smoothing),
        with_total(raw),
        with_total(nominal.probabilities[0]),
    )
