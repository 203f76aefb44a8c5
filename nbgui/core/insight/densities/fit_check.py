"""Whether one bell curve suits each class's values, and which estimator would suit them better."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.bayes.description import Curves
from nbgui.core.bayes.family import Family
from nbgui.core.bayes.lattice import Lattice
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.bayes.tally import Tally
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.labels import spoken_labels, value_text
from nbgui.core.insight.densities.layout import class_values, quantiles
from nbgui.core.insight.rates import rate_text
from nbgui.core.short_names import quoted_among

FEWEST_ROWS = 12
# A misfit is the largest gap between the data's and the bell's shares below any value. It must be large
# enough to matter, and too large for luck: a true bell passes LUCK / √rows less than once in 1,000.
MATTERS = 0.12
LUCK = 1.25
SPIKE_SHARE = 0.3
_DIAGNOSED = 4
_PROBES = np.linspace(0, 1, 101)


class Flaw(StrEnum):
    SPIKE = "spike"
    HUMPS = "humps"
    SKEW = "skew"
    OUTLIERS = "outliers"
    OTHER = "other"


@dataclass(frozen=True)
class Misfit:
    flaw: Flaw
    class_index: int  # the class in which the most rows are misdescribed
    symptom: str  # Empty where it may not be told.
    better: Family

    @property
    def finding(self) -> str:
        return f"A bell curve fits badly{': ' * bool(self.symptom)}{self.symptom}."


def check_fit(model: Model, index: int, tally: Tally) -> Misfit | None:
    """None unless the attribute's term assumes bells, and they fit badly."""
    term = model.term(index)
    if not isinstance(shape := term.shape(), Curves) or not shape.assumes_bells:
        return None
    tally, found = term.as_learned(tally), []
    for class_index, bell in zip(np.flatnonzero(term.seen).tolist(), shape.bumps, strict=True):
        values, weights = class_values(tally, class_index)
        rows = min(weights.sum(), tally.rows.sum())
        if len(values) > 1 and rows >= FEWEST_ROWS:
            gap = _largest_gap(shape.lattice, bell, values, weights.cumsum())
            if gap > max(MATTERS, LUCK / math.sqrt(rows)):
                found.append((gap * rows, class_index))
    if not found:
        return None
    attribute, classes = model.training.table.attributes[index], spoken_labels(model.training.class_attribute)
    worst = [class_index for _, class_index in sorted(found, reverse=True)[:_DIAGNOSED]]
    flaws, words = zip(
        *(_diagnosis(attribute, shape.lattice, *class_values(tally, each)) for each in worst), strict=True
    )
    symptom = f"in {quoted_among(classes, worst[0])}, {words[0]}"
    # Kernels widen with a class's range, so they smear spikes and tails. Bins do not.
    better = FAMILIES["kernel" if set(flaws) <= {Flaw.HUMPS, Flaw.OTHER} else "discretize"]
    return Misfit(flaws[0], worst[0], symptom, better)


def _largest_gap(lattice: Lattice, bell: tuple[Floats, float], values: Floats, reached: Floats) -> float:
    """Measured between steps of the precision, as the model cannot tell values within a step apart."""
    from scipy.special import ndtr

    steps = lattice.steps(quantiles(values, reached, _PROBES))[0]
    edges = np.append(steps - 0.5, steps + 0.5)
    with np.errstate(over="ignore"):
        below = np.append(0, reached)[np.searchsorted(values, lattice.values(edges[None])[0])] / reached[-1]
    return float(np.abs(below - ndtr((edges - bell[0]) / bell[1])).max())


def _diagnosis(attribute: Attribute, lattice: Lattice, values: Floats, weights: Floats) -> tuple[Flaw, str]:
    commonest, total = int(weights.argmax()), weights.sum()
    if (share := weights[commonest] / total) >= SPIKE_SHARE and share > 2 * np.sort(weights)[-2] / total:
        value = value_text(attribute, values[commonest], 4)
        return Flaw.SPIKE, f"{rate_text(share)} of the values are exactly {value}"
    steps, shares = lattice.steps(values, rounded=False)[0], weights / total
    if _has_two_humps(steps, shares):
        return Flaw.HUMPS, "the values form separate humps"
    centred = steps - shares @ steps
    centred /= math.sqrt(shares @ centred**2) or 1.0
    if abs(skew := shares @ centred**3) > 0.8:
        return Flaw.SKEW, f"the values are lopsided, with a tail to the {'right' if skew > 0 else 'left'}"
    if shares @ centred**4 > 4:
        return Flaw.OUTLIERS, "a few far-out values stretch the bell wider than the rest"
    return Flaw.OTHER, "the values have another shape"


def _has_two_humps(steps: Floats, shares: Floats) -> bool:
    """Whether a stretch with a good share of the rows on both sides is far emptier than either side."""
    low, high = quantiles(steps, shares.cumsum(), [0.02, 0.98])
    if len(steps) < 3 or low == high:
        return len(steps) == 2
    bars = np.histogram(steps, min(12, len(steps)), (low, high), weights=shares)[0]
    # A valley is two bars wide. One bar can be empty just because people favour round numbers.
    peaks = np.minimum(np.maximum.accumulate(bars), np.maximum.accumulate(bars[::-1])[::-1])
    sides = np.minimum(bars.cumsum() - bars, bars.sum() - bars.cumsum())
    valley = (bars < 0.35 * peaks) & (sides > 0.2)
    return bool((valley[1:] & valley[:-1]).any())
