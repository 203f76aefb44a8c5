"""What a model knows about one attribute, as plain numbers to draw. The window and reports share it.

Every height is an answer of Term.log_likelihood, and every chance one of Model.scores.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints, largest, ratio
from nbgui.core.bayes.cuts import bin_labels
from nbgui.core.bayes.description import Counts, Curves, Grid, Grouping, Parameter, Quantity, Words
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.scoring import decide, posterior
from nbgui.core.bayes.tally import Tally
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.labels import spoken_labels
from nbgui.core.data.scales import in_scale_order
from nbgui.core.formatting import counted, quoted
from nbgui.core.insight.densities import line
from nbgui.core.insight.densities.layout import LARGEST, AxisLayout, Observed, per_unit, shares_at
from nbgui.core.insight.word_lookup import IN_A_USUAL_TEXT
from nbgui.core.insight.words import Telling, telling_words, usual_divisor

# Data that spans no more steps of the precision than this is drawn as steps.
COARSE_STEPS = 7
LINE_POINTS = 1_000  # across the axis
MOST_POINTS = 100_000  # on the lines of all classes
# A spike is so many times as high as the typical class's peak, and as a curve that is flat across the axis.
SPIKE, NARROW = 5.0, 24.0
TELLING_WORDS = 30  # for each class
_LOG_RANGE = -1e4, 700.0
_NOTHING = -708.0  # the log of a curve that is not there


@dataclass(frozen=True, eq=False)
class Estimate:
    name: str
    classes: tuple[str, ...]
    priors: Floats
    weights: Floats  # [class]: of the rows that have a value
    attribute: Attribute = field(kw_only=True)
    spoken: tuple[str, ...] = field(kw_only=True)  # the classes, as they read beside a figure
    has_offsets: bool = field(default=False, kw_only=True)  # The priors then differ from the class sizes.

    @property
    def known(self) -> Bools:
        """Which classes have values. The others have no curve."""
        return self.weights > 0


@dataclass(frozen=True, eq=False)
class Blank(Estimate):
    """A numeric attribute that gives no axis, such as a constant one."""

    reason: str


@dataclass(frozen=True, eq=False)
class Wording(Blank):
    """Free text, which has no axis either, but telling words."""

    telling: list[Telling]  # [class]
    word_count: int
    paired: bool  # Whether pairs of neighbours are among the words.
    by_length: bool  # Whether the pushes are those in a text of the usual length.
    columns: tuple[Parameter, ...]

    def parameters(self) -> tuple[Parameter, ...]:
        return (*_common_parameters(self), *self.columns)

    def largest(self, most: int) -> list[int]:
        """Of the classes that have texts, in their own order."""
        return list(largest(self.weights, most).tolist())

    def foremost(self, single: int | None = None) -> str:
        """A word to start with, of any class or of one. It pushes hard, and is in letters if any is."""
        among = [own for at, own in enumerate(self.telling) if single in (None, at)]
        firsts = [(own.texts[at], own.pushes[at]) for own in among for at in own.best(4)]
        return max(firsts, key=lambda first: (first[0].isalpha(), first[1]), default=("", 0))[0]

    @property
    def summary(self) -> str:
        known = f"The model uses {counted(self.word_count, 'word')}{' and pairs' * self.paired}"
        if not any(own.texts for own in self.telling):
            return f"{known}, and none of them moves the odds of a class." if self.word_count else f"{known}."
        return (
            f"{known}. A bar is what one multiplies its class’s odds by{IN_A_USUAL_TEXT * self.by_length}. "
            "Those shown are both strong and common."
        )


@dataclass(frozen=True, eq=False)
class Shares(Estimate):
    """A nominal attribute, or the bins of a discretized one. Arrays are [class, label]."""

    labels: tuple[str, ...]
    counts: Floats
    raw: Floats  # NaN for a class without values
    smoothed: Floats
    chances: Floats
    grouping: Grouping | None = None

    def place_of(self, code: float) -> float:
        """Which of its labels one of the attribute's counts as."""
        return code if self.grouping is None or np.isnan(code) else float(self.grouping.places[int(code)])

    def commonest(self, most: int) -> Ints:
        """All labels in their own or their scale's order, or of more than `most` the commonest first."""
        if len(self.labels) <= most:
            return np.array(in_scale_order(self.labels, range(len(self.labels))), int)
        return np.argsort(-self.counts.sum(axis=0), kind="stable")[:most]

    def by_position(self, classes: list[int], labels: Ints) -> list[int]:
        """By the label that is commonest in each, and then by where the rest of its rows lie."""
        counts = self.counts[classes][:, labels]
        middles = ratio(counts @ np.arange(len(labels)), counts.sum(axis=1))
        return [classes[at] for at in np.lexsort((middles, counts.argmax(axis=1)))]

    def parameters(self, most: int = 200) -> tuple[Parameter, ...]:
        shares = (
            Parameter(
                self.labels[at], "smoothed-share", self.smoothed[:, at], self.counts[:, at], Quantity.SHARE
            )
            for at in self.commonest(most)
        )
        return (*_common_parameters(self), *shares)


@dataclass(frozen=True, eq=False)
class Answers:
    """The model's own answers, which the lines join up. Arrays are [class, value]."""

    values: Floats
    bounds: Floats  # between neighbouring values
    densities: Floats
    chances: Floats

    def at(self, value: float) -> int:
        return int(np.searchsorted(self.bounds, value))


@dataclass(frozen=True, eq=False)
class Piles:
    """Values that hold a share of their own. Arrays are [class, pile]."""

    values: Floats
    shares: Floats
    heights: Floats  # as high as that share would make the bar of the histogram that it lies in
    chances: Floats
    counted: Floats  # the shares in the rows, which the model's are smoothed from

    def where(self, kept: Bools) -> "Piles":
        figures = self.shares, self.heights, self.chances, self.counted
        return Piles(self.values[kept], *(each[:, kept] for each in figures))


@dataclass(frozen=True, eq=False)
class Density(Estimate):
    """A numeric attribute. The lines run on past `layout.span`, as far as there is area under them."""

    estimator: str  # its title
    layout: AxisLayout
    observed: Observed
    answers: Answers
    stepped: bool  # Whether the lines are staircases, in which x repeats.
    x: Floats
    curves: Floats  # [class, x]; zero for a class without values
    chances: Floats  # [class, x], from this attribute alone
    changes: Floats  # the values within the span at which the leading class changes
    leaders: Ints  # before, between and after the changes
    columns: tuple[Parameter, ...] = ()
    bins: Shares | None = None
    kernels: tuple[Floats, ...] | None = None  # For each class [kernel, x], when they are few.
    piles: Piles | None = None

    def parameters(self, most: int = 200) -> tuple[Parameter, ...]:
        return self.bins.parameters(most) if self.bins else (*_common_parameters(self), *self.columns)

    def by_position(self, classes: list[int]) -> list[int]:
        """From the one whose rows lie lowest to the one whose rows lie highest."""
        return sorted(classes, key=lambda index: self.observed.middles[index])

    def peaks(self) -> tuple[Floats, Floats]:
        """Each class's highest point within the span, as x and height."""
        low, high = self.layout.span
        first, last = np.searchsorted(self.x, low), np.searchsorted(self.x, high, "right")
        seen = slice(max(first - 1, 0), last + 1)
        curves = self.curves[:, seen]
        x = self.x[seen]
        # A single pile may tower over the curves. Several make the shape.
        if self.piles and (len(self.piles.values) > 1 or not curves.any()):
            x, curves = np.append(x, self.piles.values), np.hstack([curves, self.piles.heights])
        return x[curves.argmax(axis=1)].clip(low, high), curves.max(axis=1)

    def ceiling(self, peaks: Floats, bars: float = 0.0, scale: float = 1.0) -> float:
        """A height for the axis that takes in these peaks and bars, except what would flatten the rest.

        `scale` is the most that they have been multiplied by, as by a prior.
        """
        low, high = self.layout.places(np.array(self.layout.span))
        heights = np.sort(peaks[peaks > 0]).tolist() or [bars or 1.0]
        tallest_hump = max(SPIKE * heights[(len(heights) - 1) // 2], NARROW * scale / (high - low))
        ordinary = max(peak for peak in heights if peak <= tallest_hump)
        return float(1.08 * min(max(heights[-1], bars), (4.0 if ordinary == heights[-1] else 1.6) * ordinary))


def estimate(model: Model, index: int, tally: Tally, layout: AxisLayout | None) -> Estimate:
    """`tally` holds the rows that the model has learned. `layout` is None where there is no axis."""
    model = model.alone(index)
    term, attribute = model.term(index), model.training.table.attributes[index]
    shape = term.shape()
    common: dict[str, Any] = {
        "name": attribute.name,
        "classes": model.training.class_labels,
        "attribute": attribute,
        "spoken": spoken_labels(model.training.class_attribute),
        "priors": model.priors,
        "weights": term.seen,
        "has_offsets": model.has_offsets,
    }
    if isinstance(shape, Counts) and attribute.labels:
        return _shares(
            shape, shape.names(attribute), _scores(model, index, shape.codes.astype(float)), common
        )
    if isinstance(shape, Words):
        divisor = usual_divisor(shape, attribute)
        return Wording(
            **common,
            reason=f"{quoted(attribute.name)} is free text, which has no curve to draw.",
            telling=telling_words(shape, TELLING_WORDS, divisor=divisor),
            by_length=divisor != 1,
            word_count=len(shape.texts),
            paired=shape.reading.pairs,
            columns=term.parameters(),
        )
    if layout is None or isinstance(shape, Grid):
        held = tally.present(0)
        cause = "has no values" if len(held) == 0 else f"is always {attribute.value_text(held[0])}"
        if len(held) > 1:
            cause = "holds numbers too large or too small for an axis"
        return Blank(**common, reason=f"{quoted(attribute.name)} {cause}, so there is no shape to draw.")
    if isinstance(shape, Counts):
        drawn = _binned(model, index, shape, layout, common)
    else:
        drawn = _continuous(model, index, shape, layout) | {
            "piles": _piles(model, index, shape, layout, tally)
        }
    drawn["curves"][term.seen <= 0] = 0
    piles = drawn.get("piles") if drawn["curves"].any() else None
    observed = Observed.of(term.as_learned(tally), layout, piles.values if piles else None)
    return Density(
        **common,
        **drawn,
        estimator="Auto" if model.options.left_to_auto(index) else term.title,
        layout=layout,
        observed=observed,
    )


def _common_parameters(shown: Estimate) -> tuple[Parameter, ...]:
    title, key = ("Adjusted prior", "prior-adjusted") if shown.has_offsets else ("Prior", "prior")
    return (
        Parameter(title, key, shown.priors, quantity=Quantity.SHARE),
        Parameter("Rows", "rows-with-value", shown.weights, quantity=Quantity.COUNT),
    )


def _scores(model: Model, index: int, values: Floats) -> Floats:
    """[class, value], and finite so that they can be joined up."""
    return np.maximum(model.scores({index: values}), -1e200)


def _shares(counts: Counts, labels: tuple[str, ...], scores: Floats, common: dict[str, Any]) -> Shares:
    return Shares(
        **common,
        labels=labels,
        counts=counts.counted,
        raw=ratio(counts.counted, common["weights"][:, None]),
        smoothed=counts.probabilities,
        grouping=counts.grouping,
        chances=posterior(scores),
    )


def _binned(
    model: Model, index: int, counts: Counts, layout: AxisLayout, common: dict[str, Any]
) -> dict[str, Any]:
    cuts = counts.cuts
    assert cuts is not None
    values = np.append(cuts, np.inf)
    bins = _shares(counts, bin_labels(cuts, common["attribute"].clock), _scores(model, index, values), common)
    # The outer bins have no end. Their shares are spread over the stretch that holds data.
    (low, high), inner = layout.ends, cuts.clip(-LARGEST, LARGEST)
    spare = (high - low) / 20
    low = low if low < inner.min(initial=np.inf) else inner[0] - spare
    high = high if high > inner.max(initial=-np.inf) else inner[-1] + spare
    edges = np.concatenate([[low], inner, [high]])
    heights = per_unit(bins.smoothed, edges)
    chances = bins.chances.repeat(2, axis=1)
    outside = min(low, layout.span[0]), max(high, layout.span[1])
    changes, leaders = _changes(cuts, decide(bins.chances), layout)
    return {
        "answers": Answers(values, cuts, heights, bins.chances),
        "stepped": True,
        "x": np.concatenate([outside[:1], edges.repeat(2), outside[1:]]),
        "curves": np.pad(heights.repeat(2, axis=1), ((0, 0), (2, 2))),
        "chances": np.pad(chances, ((0, 0), (2, 2)), mode="edge"),
        "changes": changes,
        "leaders": leaders,
        "bins": bins,
    }


def _continuous(model: Model, index: int, shape: Curves, layout: AxisLayout) -> dict[str, Any]:
    term, lattice, rounded = model.term(index), shape.lattice, shape.rounded

    def values(steps: Floats) -> Floats:
        with np.errstate(over="ignore"):
            found: Floats = lattice.values(steps[None])[0].clip(-LARGEST, LARGEST)
        return found

    low, high = lattice.steps(np.array(layout.span), rounded=False)[0]
    steps = line.places(shape, len(term.seen), low, high)
    logs, scores = term.log_likelihood(values(steps)).clip(*_LOG_RANGE), _scores(model, index, values(steps))
    chances = posterior(scores)
    first, last = lattice.steps(np.array(layout.ends), rounded=False)[0]
    stepped = bool(rounded and last - first <= COARSE_STEPS + 0.5)
    in_span = int(((low <= steps) & (steps <= high)).sum())
    parts = max(1, min(8, LINE_POINTS // max(1, in_span), MOST_POINTS // logs.size))
    middles = line.between(steps, 2)[1::2]

    def joined(logs: Floats) -> Floats:
        return np.exp(logs).repeat(2, axis=1) if stepped else line.smooth(steps, logs, parts)

    if stepped:
        x = np.concatenate([steps[:1] - 0.5, middles.repeat(2), steps[-1:] + 0.5])
    else:
        x = line.between(steps, parts)
    leading = decide(chances)
    changes, leaders = _changes(values(_crossings(steps, scores, leading, rounded)), leading, layout)
    kernels = shape.pieces and [own.clip(*_LOG_RANGE) for own in shape.pieces(steps)]
    return {
        "answers": Answers(values(steps), values(middles), np.exp(logs), chances),
        "stepped": stepped,
        "x": values(x),
        "curves": joined(logs) * layout.room(values(x)) * (logs.max() > _NOTHING),
        "chances": chances.repeat(2, axis=1) if stepped else posterior(line.between(scores, parts)),
        "changes": changes,
        "leaders": leaders,
        "columns": (*term.parameters(), *shape.precision(len(term.seen))),
        "kernels": kernels and tuple(joined(own) if len(own) else np.zeros((0, len(x))) for own in kernels),
    }


def _piles(model: Model, index: int, shape: Curves, layout: AxisLayout, tally: Tally) -> Piles | None:
    if shape.piles is None or not len(shape.piles[0]):
        return None
    values, shares = shape.piles
    shares = shares * (model.term(index).seen > 0)[:, None]
    widths = np.diff(layout.places(layout.edges))
    heights = shares / widths.take(layout.edges[1:-1].searchsorted(values))
    return Piles(values, shares, heights, posterior(_scores(model, index, values)), shares_at(tally, values))


def _crossings(steps: Floats, scores: Floats, leading: Ints, rounded: bool) -> Floats:
    """For each gap between steps, where the leader on its right would overtake the one on its left."""
    gaps = np.arange(len(steps) - 1)
    lead = scores[leading[:-1], gaps] - scores[leading[1:], gaps]
    lag = scores[leading[1:], gaps + 1] - scores[leading[:-1], gaps + 1]
    found: Floats = steps[:-1] + np.diff(steps) * ratio(lead, lead + lag, otherwise=0.5).clip(0, 1)
    return np.minimum(np.floor(found), steps[1:] - 1) + 0.5 if rounded else found


def _changes(bounds: Floats, leading: Ints, layout: AxisLayout) -> tuple[Floats, Ints]:
    first, last = np.searchsorted(bounds, layout.span)
    turns = first + np.flatnonzero(np.diff(leading[first : last + 1]))
    return bounds[turns], leading[np.append(first, turns + 1)]
