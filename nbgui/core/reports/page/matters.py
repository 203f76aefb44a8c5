"""What matters most: the attributes by usefulness, and what the model learned about the best."""

from dataclasses import replace
from functools import partial

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import entropy
from nbgui.core.formatting import counted, fixed, listed, percent, quoted, short
from nbgui.core.insight.densities.estimate import Density, Estimate, Shares
from nbgui.core.insight.densities.words import most_telling
from nbgui.core.insight.remarks import weight_text
from nbgui.core.reports.crowds import LearnedRows
from nbgui.core.reports.explanation import chance
from nbgui.core.reports.page.blocks import NARROW, Block, Figure, Figures, Paragraph, Section, TextTable
from nbgui.core.reports.page.canvas import ACCENT
from nbgui.core.reports.page.charts import Bar, Cell, across, bar_chart, grid, grouped_bars
from nbgui.core.reports.page.curves import DASHES, density_chart, distinct_texts
from nbgui.core.reports.page.outcome import largest
from nbgui.core.reports.privacy import Privacy
from nbgui.core.reports.weighing import term_list
from nbgui.core.round_numbers import round_down, round_step

MOST_RANKED = 10
MOST_DRAWN = 6
_MOST_WEIGHED = 8
_MOST_LABELS = 7
_MOST_GROUPED = 3
_MOST_IN_GRID = 10
_FINEST_TOLD = 250  # steps across the axis
_BESIDE_A_PEAK = 0.1  # At least this share of a class lies on either side.
_TITLE = "What matters most"


def matters(
    training: TrainingData,
    gains: Floats,
    ordered: list[int],
    estimates: dict[int, Estimate],
    sparse: list[int],
    privacy: Privacy,
) -> Section:
    """`sparse` are the attributes whose figure or slider would rest on a row or two."""
    if not ordered:
        return Section("matters", _TITLE, (Paragraph("There is no attribute to learn from."),))
    attributes = training.table.attributes
    blocks = _ranking(training, gains, ordered)
    best = [attributes[index] for index in ordered[:MOST_RANKED]]
    hidden = [quoted(each.name) for each in best if privacy.hides(each) and not each.as_words]
    drawn = [(shown, _figure(training, index, shown, privacy)) for index, shown in estimates.items()]
    if figures := tuple(figure for _, figure in drawn if figure):
        kinds = {type(shown) for shown, figure in drawn if figure}
        blocks += [
            Paragraph("What the model learned", "subheading"),
            Paragraph(_reading_guide(kinds)),
            Figures(figures),
        ]
    if hidden:
        note = f"The values of {listed(hidden)} are not shown, as they could identify someone."
        blocks.append(Paragraph(note, "note"))
    if thin := [quoted(attributes[index].name) for index in sparse]:
        blocks.append(Paragraph(f"What would rest on a row or two is left out for {listed(thin)}.", "note"))
    return Section("matters", _TITLE, tuple(blocks))


def _ranking(training: TrainingData, gains: Floats, ordered: list[int]) -> list[Block]:
    best, doubt = ordered[:MOST_RANKED], entropy(training.class_weights)
    names = [training.table.attributes[index].name for index in best]
    if gains[best[0]] <= 0:
        return [Paragraph("No attribute, taken alone, clearly says anything about the class.")]
    next_best = [quoted(name) for name, index in zip(names[1:3], best[1:3], strict=True) if gains[index] > 0]
    sentence = f"Taken alone, {quoted(names[0])} says the most about the class"
    sentence += f", followed by {listed(next_best)}." if next_best else "."
    bars = [
        Bar(name, gains[index] / gains[best[0]], percent(min(gains[index] / (doubt or 1), 1)), ACCENT)
        for name, index in zip(names, best, strict=True)
    ]
    caption = (
        "The share of the doubt about the class that each removes by itself. It shows a link, not a cause."
    )
    title = "How much each attribute tells"
    if len(best) < len(ordered):
        title = f"The {len(best)} most telling of {len(ordered):,} attributes"
    return [Paragraph(sentence), across(title, caption, partial(bar_chart, bars, track="none"))]


def weights(model: Model) -> list[Block]:
    """Auto's heaviest terms. A single term has nothing to be weighed against."""
    if not model.options.is_auto:
        return []
    terms = [item for item in model.all_terms().items() if item[1].weight > 0]
    if len(terms) < 2:
        return []
    heaviest = dict(sorted(terms, key=lambda item: -item[1].weight)[:_MOST_WEIGHED])
    found = term_list(replace(model, terms=heaviest))
    rows = tuple(
        (short(name, 80), weight_text(weight), f"{estimator}; {short(reason, 120)}" if reason else estimator)
        for name, weight, estimator, reason in zip(
            found.names, found.weights.tolist(), found.estimators, found.reasons, strict=True
        )
    )
    guide = (
        "Plain Naive Bayes gives every attribute a weight of 1. Auto turns evidence down where it repeats "
        "or misleads, and may join two attributes (×). A weight scales what a term says: "
        "a heavy term that says little still matters little."
    )
    title = f"The {len(rows)} heaviest of {len(terms):,} terms" if len(rows) < len(terms) else "The terms"
    return [
        Paragraph("How Auto weighs the evidence", "subheading"),
        Paragraph(guide),
        TextTable(title, ("Term", "Weight", "What it is, and why"), rows, (1,)),
    ]


def gain_in_bits(training: TrainingData, gains: Floats, ordered: list[int]) -> list[str]:
    """For the method: how the ranking's percentages come from the figures that the window lists."""
    if not ordered or (gain := gains[ordered[0]]) <= 0:
        return []
    doubt, name = entropy(training.class_weights), quoted(training.table.attributes[ordered[0]].name)
    return [
        f"Each attribute’s usefulness (information gain), as a share of the {fixed(doubt)} bits of doubt "
        f"about the class. For {name} it is {fixed(gain)} bits, or {percent(min(gain / doubt, 1))}."
    ]


def _reading_guide(kinds: set[type[Estimate]]) -> str:
    guides = {
        Density: "A curve shows which values are usual in a class; the less the curves overlap, the more the "
        "attribute tells. A spike is a value that many rows share, any shaded steps are the data itself, "
        "and the strip below has the colour of the likeliest class.",
        Shares: "Percentages say how often the model expects each value within a class.",
    }
    return " ".join(guide for kind, guide in guides.items() if kind in kinds)


def _figure(training: TrainingData, index: int, shown: Estimate, privacy: Privacy) -> Figure | None:
    most = len(DASHES) if isinstance(shown, Density) else _MOST_IN_GRID
    classes = {at: shown.classes[at] for at in largest(shown.weights, most)}
    if not classes:
        return None
    count = int(np.count_nonzero(training.class_weights))
    partly = f" Drawn for {len(classes)} of the {count:,} classes." if len(classes) < count else ""
    if isinstance(shown, Density):
        caption = _gist(shown, list(classes), LearnedRows.of(training, index)) + partly + _beyond(shown)
        return Figure(short(shown.name), caption.strip(), density_chart(shown, classes))
    if isinstance(shown, Shares):
        allowed = privacy.shown_labels(training, index)
        return _shares_figure(shown, classes, np.where(allowed, shown.counts.sum(axis=0), 0), partly)
    return None


def _gist(density: Density, drawn: list[int], learned: LearnedRows) -> str:
    """Where the likeliest class changes or, if that is a long story, where the classes peak."""
    low, high = density.layout.span
    step = round_step(low, high, _FINEST_TOLD)

    def about(value: float) -> str:
        return distinct_texts([round_down(value + step / 2, step)])[0]

    if len(density.leaders) > 3 or not set(density.leaders.tolist()) <= set(drawn):
        found = [(*peak, at) for at in drawn if (peak := _peak(density, at, learned, step))]
        if not found or about(min(found)[0]) == about(max(found)[0]):
            return ""
        first, last = (
            f"{quoted(density.classes[at])} "
            + (f"is mostly {distinct_texts([x])[0]}" if is_pile else f"peaks near {about(x)}")
            for x, is_pile, at in (min(found), max(found))
        )
        return f"Lower on the axis {first}, and higher up {last}."
    *leaders, final = (quoted(density.classes[at]) for at in density.leaders)
    if not leaders:
        return f"By itself, it leaves {final} the likeliest at every value."
    stretches = (
        f"to {name} up to about {about(cut)}" for name, cut in zip(leaders, density.changes, strict=True)
    )
    return f"By itself, it points {', '.join(stretches)}, and to {final} above."


def _peak(density: Density, index: int, learned: LearnedRows, slack: float) -> tuple[float, bool] | None:
    """Where a class gathers, and whether that is a pile. None unless its own rows bear the curve out."""
    own = learned.classes == index
    values, shares = learned.values[own], learned.weights[own] / learned.weights[own].sum()
    piles = density.piles.values.tolist() if density.piles else []
    for pile in piles:
        if shares[values == pile].sum() > 0.5:
            return pile, True
    (low, high), x = density.layout.span, float(density.peaks()[0][index])
    shares = shares * ((low <= values) & (values <= high) & ~np.isin(values, piles))
    sides = shares[values <= x + slack].sum(), shares[values >= x - slack].sum()
    return (x, False) if shares.sum() > 0.5 and min(sides) >= _BESIDE_A_PEAK and low < x < high else None


def _beyond(density: Density) -> str:
    beyond = density.layout.beyond
    return f" Beyond the axis {'lies' if beyond == 1 else 'lie'} {counted(beyond, 'row')}." if beyond else ""


def _shares_figure(shares: Shares, classes: dict[int, str], sizes: Floats, partly: str) -> Figure | None:
    places = largest(sizes, _MOST_LABELS)
    if not places:
        return None
    names, values = [shares.labels[at] for at in places], shares.smoothed[np.ix_(list(classes), places)]
    if len(classes) <= _MOST_GROUPED:
        picture = grouped_bars(names, classes, values)
    else:
        cells = [[Cell(percent(share, 0), ACCENT, share) for share in line] for line in values.tolist()]
        picture = grid(list(classes.values()), names, cells, "", NARROW)
    caption = _strongest_sign(shares, list(classes), places) + partly
    if rest := int(np.count_nonzero(shares.counts.sum(axis=0))) - len(places):
        caption += f" {counted(rest, 'other value is', 'other values are')} not shown."
    return Figure(short(shares.name), caption, picture)


def _strongest_sign(shares: Shares, classes: list[int], places: list[int]) -> str:
    drawn = np.zeros(shares.chances.shape, bool)
    drawn[np.ix_(classes, places)] = True
    if (found := most_telling(shares, drawn)) is None:
        return "By itself, it hardly moves the chances."
    raised, label = found
    before, after = chance(shares.priors[raised]), chance(shares.chances[raised, label])
    return (
        f"By itself, {quoted(shares.labels[label])} moves the chance of "
        f"{quoted(shares.classes[raised])} from {before} to {after}."
    )
