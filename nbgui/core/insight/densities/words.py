"""What an attribute's picture shows, in plain sentences."""

import math

import numpy as np

from nbgui.core.arrays import Bools, Floats
from nbgui.core.formatting import listed, number, percent, quoted
from nbgui.core.insight.densities.estimate import Blank, Density, Estimate, Shares

_MOST_TOLD_STRETCHES = 3
_ALIKE = 0.02  # of the highest peak


def summary(shown: Estimate) -> str:
    """Which class the attribute alone points to."""
    if isinstance(shown, Blank):
        return shown.reason
    if isinstance(shown, Shares):
        return _most_telling_label(shown)
    assert isinstance(shown, Density)
    names = [quoted(shown.classes[leader]) for leader in shown.leaders[: _MOST_TOLD_STRETCHES + 1]]
    if shown.bins and len(shown.bins.labels) == 1:
        return "No cut parts the classes well enough to keep, so this attribute tells the model nothing."
    if len(names) == 1:
        return f"By this attribute alone, {names[0]} is the likeliest class all along the axis."
    if len(names) > _MOST_TOLD_STRETCHES:
        return (
            f"By this attribute alone, the likeliest class changes {len(shown.changes):,} times, "
            f"among {len(set(shown.leaders.tolist())):,} classes."
        )
    stretches = [f"{name} up to {text}" for name, text in zip(names, change_texts(shown), strict=False)]
    return f"By this attribute alone, the likeliest class is {', '.join(stretches)}, then {names[-1]}."


def share_text(share: float) -> str:
    """A small share keeps its digits, as the difference from zero is the point of smoothing."""
    return f"{number(100 * share, 2)}%" if 0 < share < 0.01 else percent(share)


def change_texts(shown: Density) -> list[str]:
    if shown.bins:  # A change is then a cut, and reads as the bins' labels do.
        return [shown.bins.labels[shown.answers.at(cut)].split()[-1] for cut in shown.changes]
    return [value_text(shown, change) for change in shown.changes]


def value_text(shown: Density, value: float) -> str:
    """With the digits that tell a hundredth of the axis apart."""
    low, high = shown.layout.span
    if shown.layout.knee:
        return number(value, 3)
    extra = math.log10(max(abs(float(value)) / (high - low), 1.0))
    return number(value, 3 + int(min(extra + 0.5, 12)))


def without_values(shown: Estimate, class_weights: Floats, as_weka: bool) -> str:
    """Names the classes that have rows but no values."""
    empty = np.flatnonzero(~shown.known & (class_weights > 0))
    if len(empty) == 0:
        return ""
    names = listed([quoted(shown.classes[index]) for index in empty], 3)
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
    shares = [f"{percent(piles.shares[at, 0], 0)} of {quoted(shown.classes[at])}" for at in classes]
    return f"The spike is a pile: {listed(shares)} are exactly {value_text(shown, piles.values[0])}."


def zero_frequency(shares: Shares) -> str:
    """What becomes of a label that occurs, but never in some class."""
    totals = shares.counts.sum(axis=0)
    unseen = (shares.counts == 0) & shares.known[:, None] & (totals > 0)
    if not unseen.any():
        return ""
    index, label = np.unravel_index((unseen * totals).argmax(), unseen.shape)
    fact = f"{quoted(shares.labels[label])} never occurs in {quoted(shares.classes[index])}"
    if (share := float(shares.smoothed[index, label])) == 0:
        return f"{fact}. Without smoothing it rules that class out, whatever the other attributes say."
    return f"{fact}. Smoothing gives it {share_text(share)} there, so that it cannot rule the class out."


def most_telling(shares: Shares, among: Bools | bool = True) -> tuple[int, int] | None:
    """The class and the label that raises its chance the most over all rows, unless none does by much.

    A rare label counts for little, however far it moves the chance. `among` is [class, label].
    """
    rises = shares.chances - shares.priors[:, None]
    effects = np.where(among & shares.known[:, None] & (rises >= 0.01), rises * shares.counts.sum(axis=0), 0)
    index, label = np.unravel_index(effects.argmax(), effects.shape)
    return (int(index), int(label)) if effects[index, label] > 0 else None


def _most_telling_label(shares: Shares) -> str:
    if (found := most_telling(shares)) is None:
        return "No label moves the chances of the classes by much."
    index, label = found
    return (
        f"The most telling label is {quoted(shares.labels[label])}: it raises the chance of "
        f"{quoted(shares.classes[index])} from {percent(shares.priors[index], 0)} "
        f"to {percent(shares.chances[index, label], 0)}."
    )


def early_note(shown: Estimate, final: Estimate) -> str:
    """Why the picture is so abrupt while a class that is still learning has hardly any values."""
    if not isinstance(shown, Density) or shown.bins or not shown.known.any():
        return ""
    weights = shown.weights[final.known]
    if (weights >= np.minimum(2, final.weights[final.known])).all():
        return ""
    return "A class with one value so far is a spike. Far from every curve, the prior decides."
