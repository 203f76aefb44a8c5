"""What a column holds, overall and by class."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbgui.core.arrays import Floats, Ints, ratio
from nbgui.core.data.dataset import MISSING_CODE, Attribute, Kind
from nbgui.core.data.histogram import Histogram, bar_edges, histogram
from nbgui.core.data.labels import label_rows, mostly_single
from nbgui.core.data.scales import in_scale_order
from nbgui.core.data.words import lengths_in_words
from nbgui.core.limits import MAX_CLASSES
from nbgui.core.work import Progress, silent

SKETCH_BARS = 14
# A thumbnail cannot show more classes than this apart.
SKETCH_CLASSES = 30
MOST_LABELS = 100


def tells_classes(attribute: Attribute, most: int = MAX_CLASSES) -> bool:
    """Whether, as the class, it has classes to tell apart."""
    return attribute.kind is Kind.NOMINAL and 2 <= len(attribute.labels) <= most


def tells_rows_apart(attribute: Attribute) -> bool:
    """Such an attribute leads any ranking by usefulness, and says nothing about new rows."""
    return attribute.kind is Kind.NOMINAL and mostly_single(label_rows(attribute))


@dataclass(frozen=True, eq=False)
class RowsByClass:
    """The rows by class. One more group, the last, holds the rows without one."""

    labels: tuple[str, ...]
    codes: Ints
    weights: Floats | None

    @classmethod
    def of(cls, classes: Attribute, weights: Floats | None, most: int = MAX_CLASSES) -> Self:
        """Where there are no classes to tell apart, or too many, all rows are in the last group."""
        if not tells_classes(classes, most):
            return cls((), np.zeros(len(classes.values), dtype=np.int32), weights)
        return cls(classes.labels, np.where(classes.values < 0, len(classes.labels), classes.values), weights)

    @property
    def count(self) -> int:
        return len(self.labels) + 1


@dataclass(frozen=True, eq=False)
class ValueCounts:
    """How many rows hold each of a column's distinct values, or labels that occur."""

    values: Floats
    rows: Ints
    missing: int

    @classmethod
    def of(cls, attribute: Attribute, among: Ints | None = None) -> Self:
        """Of all rows, or of those given."""
        ranking = attribute.ranking
        codes = ranking.codes if among is None else ranking.codes.take(among)
        counts = np.bincount(codes, minlength=len(ranking.values) + 1)
        rows, missing = counts[:-1], int(counts[-1])
        if attribute.kind.has_labels or among is not None:
            return cls(ranking.values[rows > 0], rows[rows > 0], missing)
        return cls(ranking.values, rows, missing)

    @property
    def present(self) -> int:
        return int(self.rows.sum())

    def quantile(self, share: float) -> float:
        return float(self.values[np.searchsorted(self.rows.cumsum(), share * self.present)])


@dataclass(frozen=True, eq=False)
class Distribution:
    missing: int  # rows, infinite numbers among them
    distinct: int
    histogram: Histogram  # [group, bar]
    # What the bars stand for, unless that is numbers or dates: every label, or else the commonest.
    labels: tuple[str, ...] | None
    # The weight of the rows whose label is too rare to have a bar.
    beyond_bars: float = 0.0

    @property
    def shares(self) -> Floats:
        """[group, bar]: each group's share of the bar."""
        return ratio(self.histogram.counts, self.histogram.counts.sum(axis=0), otherwise=0.0)

    @property
    def bar_shares(self) -> Floats:
        """Each bar's share of the rows that have a value."""
        return ratio(self.histogram.counts.sum(axis=0), self.histogram.counts.sum() + self.beyond_bars)


def measured(attribute: Attribute, progress: Progress = silent) -> Attribute:
    """What a histogram of it shows: for free text the lengths, and otherwise the attribute itself."""
    if not attribute.as_words:
        return attribute
    return Attribute("Length in words", Kind.NUMERIC, lengths_in_words(attribute, progress))


def distribution(attribute: Attribute, groups: RowsByClass, most_bars: int | None = None) -> Distribution:
    if attribute.as_words:
        lengths = distribution(measured(attribute), groups, most_bars)
        return replace(lengths, distinct=len(ValueCounts.of(attribute).values))
    edges, labels, beyond_bars = None, None, 0.0
    if attribute.kind.has_labels:
        value_counts = ValueCounts.of(attribute)
        missing, distinct = value_counts.missing, len(value_counts.values)
        shown = _commonest_labels(attribute, value_counts, most_bars or MOST_LABELS)
        if shown is not attribute:
            rare = shown.missing & ~attribute.missing
            beyond_bars = float(rare.sum() if groups.weights is None else groups.weights[rare].sum())
        attribute, labels = shown, shown.labels
    else:
        ranking = attribute.ranking
        distinct = len(ranking.values)
        missing = int(np.count_nonzero(ranking.codes == distinct))
        edges = bar_edges(ranking.values, len(groups.codes), most_bars) if most_bars else None
    bars = histogram(attribute, groups.codes, groups.count, groups.weights, edges)
    return Distribution(missing, distinct, bars, labels, beyond_bars)


def _commonest_labels(attribute: Attribute, value_counts: ValueCounts, most: int) -> Attribute:
    """All of them where there is room, along their scale if they have one."""
    if len(attribute.labels) > most:
        kept = value_counts.values[np.argsort(-value_counts.rows, kind="stable")[:most]].astype(int).tolist()
    elif (kept := in_scale_order(attribute.labels, range(len(attribute.labels)))) == sorted(kept):
        return attribute
    codes = np.full(len(attribute.labels) + 1, MISSING_CODE, dtype=np.int32)
    codes[kept] = np.arange(len(kept))
    labels = tuple(attribute.labels[code] for code in kept)
    return replace(attribute, values=codes.take(attribute.values), labels=labels)


@dataclass(frozen=True, eq=False)
class Statistics:
    """Each holds one entry for all rows, and then one for each group. What is undefined is NaN."""

    present: Floats  # by weight
    missing: Floats
    lowest: Floats
    highest: Floats
    mean: Floats
    # Of a sample, as Weka's Explorer shows it. The normal estimator's own divides by the whole weight.
    deviation: Floats


def statistics(attribute: Attribute, groups: RowsByClass) -> Statistics:
    """Of numbers or dates."""
    values, codes, weights = attribute.values, groups.codes.astype(np.intp), groups.weights
    missing = np.zeros(groups.count)
    if not (known := np.isfinite(values)).all():
        missing += np.bincount(codes[~known], None if weights is None else weights[~known], groups.count)
        values, codes, weights = values[known], codes[known], None if weights is None else weights[known]

    def total(terms: Floats) -> Floats:
        return np.bincount(codes, terms if weights is None else terms * weights, groups.count).astype(float)

    lowest, highest = np.full(groups.count, np.inf), np.full(groups.count, -np.inf)
    np.minimum.at(lowest, codes, values)
    np.maximum.at(highest, codes, values)
    lowest, highest = np.append(lowest.min(), lowest), np.append(highest.max(), highest)
    # In units of a power of two near the largest value, squares neither overflow nor vanish.
    exponent = int(np.frexp(max(-lowest[0], highest[0], 0))[1])
    scaled = np.ldexp(values, -exponent)

    sizes = np.bincount(codes, weights, groups.count).astype(float)
    means = ratio(total(scaled), sizes, otherwise=0.0)
    scaled -= means.take(codes)
    squares = total(np.square(scaled, out=scaled))
    mean = ratio(means @ sizes, sizes.sum(), otherwise=0.0)
    squares = np.append(squares.sum() + sizes @ (means - mean) ** 2, squares)
    sizes = np.append(sizes.sum(), sizes)
    with np.errstate(over="ignore"):
        deviation = np.ldexp(np.sqrt(ratio(squares, (sizes - 1).clip(0))), exponent)
    return Statistics(
        sizes,
        np.append(missing.sum(), missing),
        np.where(np.isinf(lowest), np.nan, lowest),
        np.where(np.isinf(highest), np.nan, highest),
        np.where(sizes > 0, np.ldexp(np.append(mean, means), exponent), np.nan),
        deviation,
    )
