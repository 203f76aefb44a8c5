"""How often each class occurs with each label, or in each range of numbers. It is counted, not modelled."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints, ratio
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.clock import HOUR, Clock, clock_text
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.labels import spoken_labels
from nbgui.core.data.scales import in_scale_order
from nbgui.core.formatting import amount, counted, number, percent, quoted
from nbgui.core.insight.dependence import learned_rows
from nbgui.core.round_numbers import round_at_least, round_down, round_hours, round_up

MOST_GROUPS = 7
OTHERS, UNKNOWN = "other values", "not known"
# A range holds at least so many rows, and the root of their number, or its rate would be mostly luck.
_FEWEST_IN_RANGE = 5
_LONGEST = 80  # of a name in a sentence
_NOTABLE = 0.05  # A rate that differs from the overall one by a smaller part of it is not worth a sentence.


@dataclass(frozen=True, eq=False)
class Rates:
    """A group is a label or a range. After the `named` ones may come OTHERS and UNKNOWN."""

    name: str
    classes: tuple[str, ...]
    groups: tuple[str, ...]
    counts: Floats  # [class, group], by weight
    totals: Floats  # [class], over all rows
    spans: Floats  # [named group, 2]: its lowest and highest number, or its label's code twice
    are_ranges: bool

    @property
    def named(self) -> int:
        return len(self.spans)

    @property
    def sizes(self) -> Floats:
        sizes: Floats = self.counts.sum(axis=0)
        return sizes

    @property
    def shares(self) -> Floats:
        """[class, group]: the rate of the class in the group."""
        return ratio(self.counts, self.sizes, otherwise=0.0)

    @property
    def overall(self) -> Floats:
        return ratio(self.totals, self.totals.sum(), otherwise=0.0)

    @property
    def minority(self) -> int | None:
        """Of two classes the smaller, which is the one that people ask about. None where there are more."""
        present = np.flatnonzero(self.totals)[::-1]
        return int(present[self.totals[present].argmin()]) if len(present) == 2 else None

    def value(self, group: int) -> str:
        """To follow “is” in a sentence."""
        return (
            self.groups[group]
            if self.are_ranges or group >= self.named
            else quoted(self.groups[group], _LONGEST)
        )

    def rate(self, index: int, group: int) -> str:
        return counted_rate(self.counts[index, group], self.sizes[group])


def observed_rates(
    training: TrainingData,
    index: int,
    *,
    most: int = MOST_GROUPS,
    fewest: int = 1,
    classes: Bools | None = None,
) -> Rates:
    """For an attribute of labels or numbers. It sorts the column, so it belongs in the worker.

    At most `most` groups are named, and no group has under `fewest` rows. Only the `classes` are counted.
    """
    attribute, class_count = training.table.attributes[index], len(training.class_labels)
    held = learned_rows(training) & (True if classes is None else classes[training.classes])
    values, codes = attribute.ranking.values, attribute.ranking.codes[held]
    rows = np.bincount(codes, minlength=len(values) + 1)[:-1]
    grouping = _labels if attribute.kind.has_labels else _ranges
    names, group_of, spans = grouping(
        attribute, rows, most, max(fewest, training.treatment(index).least_rows)
    )
    names = [*names, OTHERS, UNKNOWN]
    groups = np.append(group_of, len(names) - 1)[codes]
    weights = None if training.table.weights is None else training.table.weights[held]
    cells = groups * class_count + training.classes[held]
    sums = np.bincount(cells, weights, len(names) * class_count)
    counts = np.array(sums, dtype=float).reshape(-1, class_count).T
    totals, sizes = counts.sum(axis=1), np.bincount(groups, minlength=len(names))
    large = sizes >= max(fewest, 1)
    if len(spans) and 0 < (rest := int(sizes[~large].sum())) < fewest:
        # Left out, so few rows could be read off by subtracting the groups from the totals.
        host = int(sizes.argmax())
        counts[:, host] += counts[:, ~large].sum(axis=1)
        names[host] += f" (and {counted(rest, 'other row')})"
    kept = np.flatnonzero(large)
    return Rates(
        attribute.title,
        spoken_labels(training.class_attribute),
        tuple(names[at] for at in kept),
        counts[:, kept],
        totals,
        spans,
        not attribute.kind.has_labels,
    )


def rate_text(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < share < 0.01:
        return f"{number(100 * share, 1)}%" if share >= 1e-5 else "< 0.001%"
    return "> 99%" if 0.995 <= share < 1 else percent(share, 0)


def counted_rate(count: float, size: float) -> str:
    """As in 76% (205 of 271)."""
    return f"{rate_text(count / size)} ({amount(count)} of {amount(size)})"


def exact_text(value: float, clock: Clock | None = None) -> str:
    """With the digits that it takes to give the value as it is."""
    if clock:
        return clock_text(value, clock, exact=True)
    digits = next((d for d in range(4, 15) if float(f"{value:.{d}g}") == value), 15)
    return f"{value + 0.0:,.0f}" if value.is_integer() and abs(value) < 1e15 else number(value, digits + 1)


def rate_summary(rates: Rates, index: int | None = None) -> str:
    """Where a class is commonest and rarest. By default it is the minority, or the one told most about.

    A small group counts for little, however far its rate lies from the overall one.
    """
    excess = rates.shares - rates.overall[:, None]
    places = [at for at, name in enumerate(rates.groups) if at < rates.named or name.startswith(UNKNOWN)]
    if not places:
        return ""
    surprise = (excess * np.sqrt(rates.sizes))[:, places]
    index = rates.minority if index is None else index
    index = int(surprise.max(axis=1).argmax()) if index is None else index
    high, low = places[surprise[index].argmax()], places[surprise[index].argmin()]
    name, overall = quoted(rates.classes[index], _LONGEST), rate_text(rates.overall[index])
    if np.abs(excess[index, places]).max() <= _NOTABLE * min(rates.overall[index], 1 - rates.overall[index]):
        return f"Whatever the value, about {overall} of the rows are {name}."
    where = f"where {quoted(rates.name, _LONGEST)} is {rates.value(high)}"
    first = f"{name} makes up {rates.rate(index, high)} of the rows {where}"
    if low == high:
        return f"{first}, against {overall} of all rows."
    return f"{first}, and {rates.rate(index, low)} where it is {rates.value(low)}."


def dissent(rates: Rates, changes: Floats, leaders: Ints) -> str:
    """Names the range in which the rows most clearly go against the model, if they do in any.

    The model's likeliest classes are `leaders`, before, between and after the values `changes`.
    """
    worst, found = 0.0, ""
    for group, (first, last) in enumerate(np.searchsorted(changes, rates.spans).tolist()):
        counts = rates.counts[:, group]
        commonest = int(counts.argmax())
        if (lead := counts[commonest] - counts[leaders[first : last + 1]].max()) > worst:
            worst = lead
            found = (
                f"The rows say otherwise where it is {rates.value(group)}: "
                f"{rate_text(rates.shares[commonest, group])} of those {counted(counts.sum(), 'row')} "
                f"are {quoted(rates.classes[commonest], _LONGEST)}."
            )
    return found


def _labels(attribute: Attribute, rows: Ints, most: int, fewest: int) -> tuple[list[str], Ints, Floats]:
    """The commonest labels in their own order or their scale's, each label's group, and the groups' spans."""
    commonest = np.argsort(-rows, kind="stable")[:most]
    codes = np.sort(commonest[rows[commonest] >= max(fewest, 1)])
    codes = np.array(in_scale_order(attribute.labels, codes.tolist()), dtype=int)
    group_of = np.full(len(rows), len(codes))
    group_of[codes] = np.arange(len(codes))
    return [attribute.labels[code] for code in codes], group_of, np.c_[codes, codes].astype(float)


@dataclass(frozen=True, order=True)
class _Limit:
    """Where a range begins: at a value, or just over it."""

    value: float
    over: bool = False


def _ranges(attribute: Attribute, rows: Ints, most: int, fewest: int) -> tuple[list[str], Ints, Floats]:
    """Ranges with round limits, each distinct value's range, and the ranges' spans."""
    every = attribute.ranking.values
    values, reached = every[rows > 0], np.append(0, rows[rows > 0].cumsum())
    if reached[-1] < max(fewest, 1):
        return [], np.zeros(len(every), int), np.zeros((0, 2))
    limits = _limits(
        values, reached, most, max(fewest, _FEWEST_IN_RANGE, math.isqrt(reached[-1])), attribute.clock
    )
    starts = [0, *(_start(values, limit) for limit in limits), len(values)]
    spans = np.array([(values[start], values[end - 1]) for start, end in pairwise(starts)])
    whole = not (attribute.clock or (values % 1).any()) and np.abs(values).max() < 1e15
    names = [
        exact_text(low, attribute.clock) if low == high else _range_name(start, end, whole, attribute.clock)
        for (low, high), (start, end) in zip(spans.tolist(), pairwise([None, *limits, None]), strict=True)
    ]
    return names, np.searchsorted(spans[1:, 0], every, "right"), spans


def _limits(values: Floats, reached: Ints, most: int, fewest: int, clock: Clock | None) -> list[_Limit]:
    """Again and again, the range that is fullest and widest is cut near its middle.

    `reached` counts the rows before each value, and last all of them.
    """
    tails = _value_at(values, reached, np.array([0.02, 0.98]) * (reached[-1] - 1))
    halves = values.clip(*tails) / 2  # Their distances cannot overflow.
    limits: list[_Limit] = []
    uncut = [(0, len(values))]
    while uncut and len(limits) < most - 1:
        uncut.sort(key=lambda s: (reached[s[1]] - reached[s[0]]) / reached[-1] * np.ptp(halves[slice(*s)]))
        start, end = uncut.pop()
        if limit := _middle(values, reached, int(reached[start]), int(reached[end]), fewest, clock):
            limits.append(limit)
            uncut += [(start, _start(values, limit)), (_start(values, limit), end)]
    return sorted(limits)


def _middle(
    values: Floats, reached: Ints, first: int, end: int, fewest: int, clock: Clock | None
) -> _Limit | None:
    """The roundest number among the middle half of these rows, or the side of a pile that fills that half."""
    spared = max(fewest, (end - first) // 4)
    if end - first <= 2 * spared:  # Between just two rows, a limit would tell their values.
        return None
    low, high = _value_at(values, reached, np.array([first + spared - 1, end - spared])).tolist()
    if low < high:
        return _Limit(_roundest(low, high, clock))
    below, above = reached[values.searchsorted(low)] - first, end - reached[values.searchsorted(low) + 1]
    return _Limit(low, over=bool(above > below)) if max(below, above) >= fewest else None


def _roundest(low: float, high: float, clock: Clock | None) -> float:
    """Over `low`, and no more than `high`."""
    if low < 0 <= high:
        return 0.0
    middle, size = low / 2 + high / 2, min(max(abs(low), abs(high)), 1e307)
    for halvings in range(50):
        step = (round_hours if clock else round_at_least)(max(size / 2**halvings, 1e-307))
        near = [round_down(middle, step), round_up(middle, step)]
        if clock:  # As the column holds them, in whole milliseconds.
            near = [round(value * HOUR) / HOUR for value in near]
        if inside := [value for value in near if low < value <= high]:
            return min(inside, key=lambda value: abs(value - middle))
    return high


def _value_at(values: Floats, reached: Ints, ranks: Floats | Ints) -> Floats:
    return values[reached.searchsorted(ranks, "right") - 1]


def _start(values: Floats, limit: _Limit) -> int:
    return int(values.searchsorted(limit.value, "right" if limit.over else "left"))


def _range_name(start: _Limit | None, end: _Limit | None, whole: bool, clock: Clock | None) -> str:
    if whole and start:
        start = _Limit(math.floor(start.value) + 1.0 if start.over else float(math.ceil(start.value)))
        end = end and _Limit(end.value if end.over else math.ceil(end.value) - 1.0, over=True)
    low, high = (limit and exact_text(limit.value, clock) for limit in (start, end))
    if start is None:
        return "known" if end is None else f"{high} or less" if end.over else f"under {high}"
    if end is None:
        return f"over {low}" if start.over else f"{low} or more"
    return f"{'over ' * start.over}{low} to {'under ' * (not end.over)}{high}"
