"""What matters most: the attributes by usefulness, and what the model learned about the best."""

from functools import partial

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.usefulness import entropy
from nbgui.core.formatting import counted, fixed, listed, percent, quoted, short
from nbgui.core.insight.densities.estimate import Density, Estimate, Shares
from nbgui.core.insight.densities.words import most_telling
from nbgui.core.reports.explanation import chance
from nbgui.core.reports.page.blocks import NARROW, Block, Figure, Figures, Paragraph, Section
from nbgui.core.reports.page.canvas import ACCENT
from nbgui.core.reports.page.charts import Bar, Cell, across, bar_chart, grid, grouped_bars
from nbgui.core.reports.page.curves import DASHES, density_chart, distinct_texts
from nbgui.core.reports.page.outcome import largest
from nbgui.core.reports.privacy import Privacy
from nbgui.core.round_numbers import round_down, round_step

MOST_RANKED = 10
MOST_DRAWN = 6
_MOST_LABELS = 7
_MOST_GROUPED = 3
_MOST_IN_GRID = 10
_FINEST_TOLD = 250  # steps across the axis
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
    hidden = [quoted(attributes[i].name) for i in ordered[:MOST_RANKED] if privacy.hides(attributes[i])]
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
        caption = _gist(shown, list(classes)) + partly + _beyond(shown)
        return Figure(short(shown.name), caption.strip(), density_chart(shown, classes))
    if isinstance(shown, Shares):
        allowed = privacy.shown_labels(training, index)
        return _shares_figure(shown, classes, np.where(allowed, shown.counts.sum(axis=0), 0), partly)
    return None


def _gist(density: Density, drawn: list[int]) -> str:
    """Where the likeliest class changes or, if that is a long story, where the classes peak."""
    low, high = density.layout.span
    step = round_step(low, high, _FINEST_TOLD)

    def about(value: float) -> str:
        return distinct_texts([round_down(value + step / 2, step)])[0]

    if len(density.leaders) > 3 or not set(density.leaders.tolist()) <= set(drawn):
        peaks = sorted(zip(density.peaks()[0][drawn].tolist(), drawn, strict=True))
        first, last = (
            f"{quoted(density.classes[at])} peaks near {about(x)}" for x, at in (peaks[0], peaks[-1])
        )
        apart = about(peaks[0][0]) != about(peaks[-1][0])
        return f"At the low end {first}, and at the high end {last}." if apart else ""
    *leaders, final = (quoted(density.classes[at]) for at in density.leaders)
    if not leaders:
        return f"By itself, it leaves {final} the likeliest at every value."
    stretches = (
        f"to {name} up to about {about(cut)}" for name, cut in zip(leaders, density.changes, strict=True)
    )
    return f"By itself, it points {', '.join(stretches)}, and to {final} above."


def _beyond(density: Density) -> str:
    beyond = density.layout.beyond
    return f" {counted(beyond, 'row lies', 'rows lie')} beyond the axis." if beyond else ""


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
