"""How often each class occurs with each label, or in each range of numbers. It is counted, not modelled."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints, largest, rarer_of_two, ratio
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.labels import spoken_labels
from nbgui.core.data.scales import in_scale_order
from nbgui.core.formatting import amount, counted, number, percent, quoted
from nbgui.core.insight.ranges import round_ranges

MOST_GROUPS = 7
OTHERS, UNKNOWN = "other values", "not known"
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
        return rarer_of_two(self.totals)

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
    held = training.learned_rows & (True if classes is None else classes[training.classes])
    values, codes = attribute.ranking.values, attribute.ranking.codes[held]
    rows = np.bincount(codes, minlength=len(values) + 1)[:-1]
    grouping = _labels if attribute.kind.has_labels else round_ranges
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
    codes = np.array(in_scale_order(attribute.labels, largest(rows, most, fewest).tolist()), dtype=int)
    group_of = np.full(len(rows), len(codes))
    group_of[codes] = np.arange(len(codes))
    return [attribute.labels[code] for code in codes], group_of, np.c_[codes, codes].astype(float)
