"""What matters most: the attributes by usefulness, and what the model learned about the best."""

from dataclasses import replace
from functools import partial

import numpy as np

from nbgui.core.arrays import Floats, largest
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import entropy
from nbgui.core.data.dataset import Attribute
from nbgui.core.formatting import counted, fixed, listed, percent, quoted, short
from nbgui.core.insight.densities.estimate import Density
from nbgui.core.insight.ranges import exact_text
from nbgui.core.insight.rates import Rates, dissent, rate_summary
from nbgui.core.insight.remarks import weight_text
from nbgui.core.reports.crowds import CROWD, LearnedRows
from nbgui.core.reports.page.blocks import Block, Figure, Figures, Paragraph, Section, TextTable
from nbgui.core.reports.page.canvas import ACCENT, LONGEST_NAME
from nbgui.core.reports.page.charts import Bar, across, bar_chart
from nbgui.core.reports.page.curves import DASHES, density_chart
from nbgui.core.reports.page.rate_figure import rate_figure, reading_guide
from nbgui.core.reports.privacy import Privacy
from nbgui.core.reports.weighing import term_list
from nbgui.core.round_numbers import round_down, round_step

MOST_RANKED = 10
MOST_DRAWN = 6
_MOST_WEIGHED = 10
_MOST_STRETCHES = 3
_ROWS_TO_AN_ATTRIBUTE = 5  # With fewer, the best of many is often the luckiest.
_FINEST_TOLD = 250  # steps across the axis
_BESIDE_A_PEAK = 0.1  # At least this share of a class lies on either side.
_TITLE = "What matters most"
_CURVES = (
    "A curve shows which values are usual within one class, however small that class is; it is not a rate. "
    "The less the curves overlap, the more the attribute tells. A spike is a value that many rows share, any "
    "shaded steps are the data itself, and the strip below has the colour of the model’s likeliest class."
)


def matters(
    training: TrainingData,
    gains: Floats,
    ordered: list[int],
    rates: dict[int, Rates],
    densities: dict[int, Density],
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
    count = int(np.count_nonzero(training.class_weights))
    if rates:
        blocks += [
            Paragraph("What the rows show", "subheading"),
            Paragraph(reading_guide(list(rates.values()))),
            Figures(tuple(rate_figure(each, count) for each in rates.values())),
        ]
    if curves := [_curves(training, index, shown, rates.get(index)) for index, shown in densities.items()]:
        blocks += [
            Paragraph("What the model learned about numbers", "subheading"),
            Paragraph(_CURVES),
            Figures(tuple(curves)),
        ]
    if hidden:
        note = f"The values of {listed(hidden)} are not shown, as they could identify someone."
        blocks.append(Paragraph(note, "note"))
    if thin := [quoted(attributes[index].name) for index in sparse]:
        blocks.append(Paragraph(f"What would rest on a row or two is left out for {listed(thin)}.", "note"))
    return Section("matters", _TITLE, tuple(blocks))


def best_clue(gains: Floats, ordered: list[int], rates: dict[int, Rates]) -> str:
    """For the first page: the rates of the attribute that tells the most, if they may be shown."""
    if not ordered or gains[best := ordered[0]] <= 0 or best not in rates:
        return ""
    return (said := rate_summary(rates[best])) and f"The best single clue: {said}"


def _ranking(training: TrainingData, gains: Floats, ordered: list[int]) -> list[Block]:
    best, whole = ordered[:MOST_RANKED], entropy(training.class_weights)
    names = [training.table.attributes[index].name for index in best]
    if gains[best[0]] <= 0:
        return [Paragraph("No attribute, taken alone, clearly says anything about the class.")]
    next_best = [
        quoted(name, LONGEST_NAME)
        for name, index in zip(names[1:3], best[1:3], strict=True)
        if gains[index] > 0
    ]
    sentence = f"Taken alone, {quoted(names[0], LONGEST_NAME)} says the most about the class"
    sentence += f", followed by {listed(next_best)}." if next_best else "."
    if len(training.candidates) * _ROWS_TO_AN_ATTRIBUTE > training.table.row_count:
        sentence += " With so few rows for so many attributes, some stand out by luck alone."
    bars = [
        Bar(name, gains[index] / gains[best[0]], percent(min(gains[index] / (whole or 1), 1)), ACCENT)
        for name, index in zip(names, best, strict=True)
    ]
    caption = (
        "At 100%, knowing it would settle the class. At 0%, it tells no more than luck would. "
        "A link need not be a cause."
    )
    if any(training.table.attributes[index].missing.any() for index in best):
        caption += " Missing values count for nothing here."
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
        (
            short(name, LONGEST_NAME),
            weight_text(weight),
            f"{estimator}; {short(reason, 120)}" if reason else estimator,
        )
        for weight, name, estimator, reason in sorted(
            zip(found.weights.tolist(), found.names, found.estimators, found.reasons, strict=True),
            reverse=True,
        )
    )
    guide = (
        "At a weight of 1, an attribute’s evidence counts in full, and at 0.5 it counts half. The model "
        "turns it down where it repeats another or misleads, and up where it would count too little. "
        "A high weight is not the same as telling much."
    )
    if any(len(columns) > 1 for columns in heaviest):
        guide += " Two names joined by × are read together."
    title = f"The {len(rows)} highest of {len(terms):,} weights" if len(rows) < len(terms) else "The weights"
    return [
        Paragraph("How the model weighs the evidence", "subheading"),
        Paragraph(guide),
        TextTable(title, ("Attribute", "Weight", "How it is read, and why"), rows, (1,)),
    ]


def gain_in_bits(training: TrainingData, gains: Floats, ordered: list[int]) -> list[str]:
    """For the method: how the ranking's percentages are worked out."""
    if not ordered or (gain := gains[ordered[0]]) <= 0:
        return []
    whole, name = entropy(training.class_weights), quoted(training.table.attributes[ordered[0]].name)
    return [
        "By information gain, which nbgui calls usefulness, less what the same labels gain when the classes "
        f"are shuffled. It would take {fixed(whole)} bits to settle the "
        f"class, and {name} gives {fixed(gain)}, or {percent(min(gain / whole, 1))}."
    ]


def _curves(training: TrainingData, index: int, shown: Density, rates: Rates | None) -> Figure:
    attribute = training.table.attributes[index]
    classes = {at: shown.classes[at] for at in largest(shown.weights, len(DASHES)).tolist()}
    count = int(np.count_nonzero(training.class_weights))
    partly = f" Drawn for {len(classes)} of the {count:,} classes." if len(classes) < count else ""
    learned = LearnedRows.of(training, index)
    whole, drawn = not (learned.values % 1).any(), list(classes)
    against = dissent(rates, shown.changes, shown.leaders) if rates else ""
    if len(shown.leaders) <= _MOST_STRETCHES and set(shown.leaders.tolist()) <= set(drawn):
        gist = _favoured(shown, attribute, whole)
    else:
        gist = _peaks(shown, drawn, attribute, learned) + " The strip is the model’s view." * bool(against)
    caption = f"{gist} {against}".strip() + partly + _beyond(shown)
    if shown.observed.blurred:
        caption += f" Steps of fewer than {CROWD} rows are joined or left out."
    return Figure(
        short(attribute.title), caption.strip(), density_chart(shown, classes, attribute.clock, whole)
    )


def _step(density: Density) -> float:
    return round_step(*density.layout.span, _FINEST_TOLD)


def _about(value: float, density: Density, attribute: Attribute) -> str:
    return exact_text(round_down(value + _step(density) / 2, _step(density)), attribute.clock)


def _favoured(density: Density, attribute: Attribute, whole: bool) -> str:
    *leaders, final = (quoted(density.classes[at], LONGEST_NAME) for at in density.leaders)
    ends = (
        exact_text(float(np.floor(cut)), attribute.clock)
        if whole and _step(density) <= 1
        else f"about {_about(cut, density, attribute)}"
        for cut in density.changes
    )
    stretches = ", ".join(f"{name} up to {end}" for name, end in zip(leaders, ends, strict=True))
    favoured = f"{stretches}, and {final} above" if leaders else f"{final} at every value"
    return f"By this alone, the model favours {favoured}."


def _peaks(density: Density, drawn: list[int], attribute: Attribute, learned: LearnedRows) -> str:
    """For where the likeliest class changes too often to tell."""
    found = sorted((*peak, at) for at in drawn if (peak := _peak(density, at, learned, _step(density))))
    if len({_about(x, density, attribute) for x, _, _ in found}) < 2:
        return ""
    first, last = (
        f"{quoted(density.classes[at], LONGEST_NAME)} "
        + (
            f"is mostly {exact_text(x, attribute.clock)}"
            if is_pile
            else f"peaks near {_about(x, density, attribute)}"
        )
        for x, is_pile, at in (found[0], found[-1])
    )
    return f"Lower on the axis {first}, and higher up {last}."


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
