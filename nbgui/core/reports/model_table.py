"""A model's priors and estimators as a table with a column for each class."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.bayes.cuts import bin_labels
from nbgui.core.bayes.kernel import Kernel
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.nominal import Nominal
from nbgui.core.bayes.normal import Normal
from nbgui.core.bayes.options import Prior
from nbgui.core.work import Progress, silent


@dataclass(frozen=True, eq=False)
class Section:
    """One attribute's lines, or the prior's."""

    name: str
    estimator: str
    lines: tuple[str, ...]
    values: Floats  # [line, class]; NaN where a class has no values
    # For counts, `values` are smoothed and these are as counted. The last line is then the total.
    raw: Floats | None = None
    # [line, class]: the probability that each count gives.
    chances: Floats | None = None


def prior_section(model: Model) -> Section:
    counted, prior = model.class_weights[None], model.options.prior
    smoothed = counted + (prior is Prior.SMOOTHED)
    return Section("Prior", prior.value, ("rows",), smoothed, counted, model.priors[None])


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
            return _counts(attribute.name, "counts", attribute.labels, estimator)
        return _counts(attribute.name, "bins", bin_labels(cuts[0]), estimator)
    lines = _bell(estimator) if isinstance(estimator, Normal) else _kernels(estimator)
    weights = estimator.weights[0]
    lines = {name: np.where(weights > 0, values, np.nan) for name, values in lines.items()}
    lines["weight sum"] = weights
    if isinstance(estimator, Kernel) or estimator.rounded:
        lines["precision"] = np.full(len(weights), estimator.lattice.precision[0])
    kind = "normal" if isinstance(estimator, Normal) else "kernel"
    return Section(attribute.name, kind, tuple(lines), np.array(list(lines.values())))


def _bell(normal: Normal) -> dict[str, Floats]:
    return {"mean": normal.means[0], "std. dev.": normal.deviations[0]}


def _kernels(kernel: Kernel) -> dict[str, Floats]:
    counts = np.diff(np.searchsorted(kernel.groups, np.arange(kernel.class_count + 1)))
    return {"kernels": counts.astype(float), "bandwidth": kernel.bandwidths[0]}


def _counts(name: str, kind: str, labels: tuple[str, ...], nominal: Nominal) -> Section:
    def with_total(lines: Floats) -> Floats:
        return np.vstack([lines.T, lines.sum(axis=1)])

    raw = nominal.counts[0]
    return Section(
        name,
        kind,
        (*labels, "[total]"),
        with_total(raw + nominal.smoothing),
        with_total(raw),
        with_total(nominal.probabilities[0]),
    )
