"""What an attribute's picture shows, in plain sentences."""

import math
from dataclasses import replace

import numpy as np

from nbgui.core.arrays import Floats, ratio
from nbgui.core.data import labels
from nbgui.core.data.histogram import in_whole_numbers
from nbgui.core.formatting import amount, listed, number, percent
from nbgui.core.insight.densities.estimate import Blank, Density, Estimate, Shares
from nbgui.core.insight.rates import Rates, dissent, rate_text
from nbgui.core.short_names import quoted_among

_MOST_TOLD_STRETCHES = 3
_ALIKE = 0.02  # of the highest peak


def summary(shown: Estimate, rates: Rates | None = None) -> str:
    """Which class the model takes the attribute alone to point to, and where the `rates` say otherwise."""
    if isinstance(shown, Blank):
        return shown.reason
    if isinstance(shown, Shares):
        return _most_telling_label(shown)
    assert isinstance(shown, Density)
    if len(shown.leaders) > _MOST_TOLD_STRETCHES:
        return f"{_extremes(shown)}The model’s likeliest class changes {len(shown.changes):,} times."
    names = [quoted_among(shown.spoken, leader) for leader in shown.leaders]
    stretches = [f"{name} up to {text}" for name, text in zip(names, change_texts(shown, True), strict=False)]
    if shown.bins and len(shown.bins.labels) == 1:
        told = "No cut parts the classes well enough to keep, so this attribute tells the model nothing."
    elif stretches:
        told = f"By this attribute alone, the model favours {', '.join(stretches)}, then {names[-1]}."
    else:
        told = f"By this attribute alone, the model favours {names[0]} all along the axis."
    return f"{told} {dissent(rates, shown.changes, shown.leaders) if rates else ''}".rstrip()


def _extremes(shown: Density) -> str:
    order = shown.by_position(np.flatnonzero(shown.known).tolist()) or [0]
    lowest, highest = order[0], order[-1]
    if not shown.observed.middles[lowest] < shown.observed.middles[highest]:
        return ""
    low, high = quoted_among(shown.spoken, lowest), quoted_among(shown.spoken, highest)
    return f"On average, values are lowest in {low} and highest in {high}. "


def share_text(share: float) -> str:
    """A small share keeps its digits, as the difference from zero is the point of smoothing."""
    return f"{number(100 * share, 2)}%" if 0 < share < 0.01 else percent(share)


def change_texts(shown: Density, unit: bool = False) -> list[str]:
    """The last value before each change of the likeliest class."""
    if shown.bins:  # A change is then a cut, and reads as the bins' labels do.
        ending = f" {shown.attribute.unit}".rstrip() * unit
        return [shown.bins.labels[shown.answers.at(cut)].split()[-1] + ending for cut in shown.changes]
    changes = np.floor(shown.changes) if in_whole_numbers(shown.attribute) else shown.changes
    return [value_text(shown, change, unit) for change in changes]


def value_text(shown: Density, value: float, unit: bool = True) -> str:
    """With the digits that tell a hundredth of the axis apart."""
    low, high = shown.layout.span
    room = abs(float(value)) if shown.layout.knee else high - low
    if shown.attribute.clock and room > 1:
        value = np.round(value * 60) / 60
    extra = math.log10(max(abs(float(value)) / (room or 1), 1.0))
    return labels.value_text(shown.attribute, value, 3 + int(min(extra + 0.5, 12)), unit)


def without_values(shown: Estimate, class_weights: Floats, as_weka: bool) -> str:
    """Names the classes that have rows but no values."""
    empty = np.flatnonzero(~shown.known & (class_weights > 0))
    if len(empty) == 0:
        return ""
    names = listed([quoted_among(shown.spoken, index) for index in empty.tolist()], 3)
    ending = ""
    if isinstance(shown, Density) and shown.bins is None:
        ending = ", and Weka then assumes a spike at 0" if as_weka else ", which counts neither way"
    return f"{names} {'has' if len(empty) == 1 else 'have'} no values{ending}."


def overlapping(shown: Density) -> str:
    curves = shown.curves[shown.known]
    if len(curves) < 2 or shown.piles or np.ptp(curves, axis=0).max() > _ALIKE * curves.max():
        return ""
    return "The curves lie on top of each other, so the model sees no difference between the classes here."


def spikes(shown: Density, classes: list[int]) -> str:
    if (piles := shown.piles) is None or not shown.curves.any():
        return ""
    if len(piles.values) > 1 or len(classes) > _MOST_TOLD_STRETCHES:
        return "A spike is a pile of equal values."
    shares = [f"{rate_text(piles.counted[at, 0])} of {quoted_among(shown.spoken, at)}" for at in classes]
    return f"The spike is a pile: {listed(shares)} are exactly {value_text(shown, piles.values[0])}."


def zero_frequency(shares: Shares) -> str:
    """What becomes of a label that occurs, but never in some class."""
    totals = shares.counts.sum(axis=0)
    unseen = (shares.counts == 0) & shares.known[:, None] & (totals > 0)
    if not unseen.any():
        return ""
    index, label = map(int, np.unravel_index((unseen * totals).argmax(), unseen.shape))
    fact = f"{quoted_among(shares.labels, label)} never occurs in {quoted_among(shares.spoken, index)}"
    if (share := float(shares.smoothed[index, label])) == 0:
        return f"{fact}. Without smoothing it rules that class out, whatever the other attributes say."
    return f"{fact}. Smoothing gives it {share_text(share)} there, so that it cannot rule the class out."


def _most_telling(shares: Shares) -> tuple[int, int] | None:
    """The class and the label that raises its chance the most over all rows, unless none does by much.

    A rare label counts for little, however far it moves the chance.
    """
    rises = shares.chances - shares.priors[:, None]
    effects = np.where(shares.known[:, None] & (rises >= 0.01), rises * shares.counts.sum(axis=0), 0)
    index, label = np.unravel_index(effects.argmax(), effects.shape)
    return (int(index), int(label)) if effects[index, label] > 0 else None


def _most_telling_label(shares: Shares) -> str:
    """The model's chance is smoothed, so the rows' own rate is given wherever it reads differently."""
    sizes = shares.counts.sum(axis=0)
    rates = ratio(shares.counts, sizes, otherwise=0.0)

    def observed(index: int, label: int) -> str:
        count = shares.counts[index, label]
        return f"(observed: {rate_text(rates[index, label])}, {amount(count)} of {amount(sizes[label])})"

    if found := _most_telling(shares):
        index, label = found
        chance = rate_text(shares.chances[found])
        rows = "" if chance == rate_text(rates[found]) else f" {observed(*found)}"
        return (
            f"The most telling label is {quoted_among(shares.labels, label)}: it raises the chance of "
            f"{quoted_among(shares.spoken, index)} from {rate_text(shares.priors[index])} to {chance}{rows}."
        )
    told, overall = "No label moves the model’s chances by much", ratio(shares.weights, shares.weights.sum())
    if (found := _most_telling(replace(shares, chances=rates, priors=overall))) is None:
        return f"{told}."
    name, label_name = quoted_among(shares.spoken, found[0]), quoted_among(shares.labels, found[1])
    return f"{told}, though {name} is commoner with {label_name} {observed(*found)}."


def early_note(shown: Estimate, final: Estimate) -> str:
    """Why the picture is so abrupt while a class that is still learning has hardly any values."""
    if not isinstance(shown, Density) or shown.bins or not shown.known.any():
        return ""
    weights = shown.weights[final.known]
    if (weights >= np.minimum(2, final.weights[final.known])).all():
        return ""
    return "A class with one value so far is a spike. Far from every curve, the prior decides."
