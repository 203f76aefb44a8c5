"""The first half of the report: the question, the verdict and the mistakes."""

from functools import partial

import numpy as np

from nbgui.core.arrays import Floats, ratio
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.listing import listing
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.runs import Setup
from nbgui.core.evaluation.score import Standing
from nbgui.core.formatting import amount, counted, listed, percent, quoted, short
from nbgui.core.palette import class_colour
from nbgui.core.reports.explanation import chance
from nbgui.core.reports.page.blocks import (
    NARROW,
    Block,
    Callout,
    Figure,
    Figures,
    Paragraph,
    Section,
    TextTable,
    Tone,
)
from nbgui.core.reports.page.canvas import ACCENT, FAINT, PROBLEM
from nbgui.core.reports.page.charts import Bar, Cell, across, bar_chart, grid
from nbgui.core.reports.verdict import Verdict

MOST_SIZES = 8
MOST_IN_MATRIX = 26
MOST_FOUND, MOST_HARDEST = 12, 6
MOST_CONFUSIONS = 6
MOST_ROWS = 20
_MOST_ABREAST = 4
_SIZEABLE = 0.01  # of the largest class
_STANDINGS: dict[Standing, tuple[str, Tone]] = {
    Standing.BETTER: ("Clearly better than guessing", "good"),
    Standing.RANKS: ("It ranks the rows, but its answers need a better rule", "warning"),
    Standing.UNCLEAR: ("Not clearly better than guessing", "warning"),
    Standing.NO_BETTER: ("No better than guessing", "problem"),
    Standing.UNSCORED: ("Not checked", "warning"),
}


def largest(weights: Floats, most: int) -> list[int]:
    """The places of the largest weights above 0, in their own order."""
    return sorted(at for at in np.argsort(-weights, kind="stable")[:most].tolist() if weights[at] > 0)


def question(training: TrainingData) -> Section:
    sizes, labels = training.class_weights, training.class_labels
    count, shown = int(np.count_nonzero(sizes)), largest(sizes, MOST_SIZES)
    if len(shown) < count:
        shown.sort(key=lambda at: -sizes[at])
    clues = [quoted(training.table.attributes[index].name) for index in training.predictors]
    known = (
        f"{counted(len(clues), 'attribute')} to go by: {listed(clues, 4)}" if clues else "nothing to go by"
    )
    rows, classed = training.table.row_count, int(np.count_nonzero(training.classes >= 0))
    size = f"{counted(rows, 'row')} in {count:,} classes"
    if classed < rows:
        size = f"{rows:,} rows, of which {classed:,} have one of {count:,} classes"
    asked = (
        f"Can we tell a row’s {quoted(training.class_attribute.name)} from what else is known about it? "
        f"The data has {size}, and {known}. "
        "The model, Naive Bayes, learns what is usual in each class and adds up the attributes’ evidence."
    )
    bars = [
        Bar(labels[at], sizes[at] / sizes.sum(), _of_all(sizes[at], sizes.sum()), class_colour(at))
        for at in shown
    ]
    title = "Rows in each class" if count == len(shown) else f"Rows in the {len(shown)} largest classes"
    weighed = "" if training.table.weights is None else "Rows count by their weights."
    return Section(
        "question", "The question", (Paragraph(asked), across(title, weighed, partial(bar_chart, bars)))
    )


def judgement(result: Result, said: Verdict, warnings: list[str]) -> Section:
    score = said.score
    title, tone = _STANDINGS[score.standing]
    if result.plan.method is Method.TRAINING_SET and score.standing is Standing.BETTER:
        title, tone = "Better than guessing, but not fairly tested", "warning"
    elif score.standing is Standing.BETTER and warnings:
        title, tone = "Better than guessing, but read the warning", "warning"
    elif score.standing is Standing.BETTER and (missed := _mostly_missed(result)):
        title, tone = f"Better than guessing, but it misses most {missed}", "warning"
    blocks: list[Block] = [
        Callout(title, said.headline, " ".join([*warnings, said.baseline, *said.cautions]).strip(), tone)
    ]
    if score.standing is not Standing.UNSCORED:
        commonest = quoted(result.training.class_labels[score.baseline_class])
        bars = [
            Bar("The model", score.accuracy, percent(score.accuracy), "#8c96ff", (score.low, score.high)),
            Bar(f"Always {commonest}", score.baseline, percent(score.baseline), FAINT),
        ]
        caption = (
            f"{_how_tested(result.plan)} The black line is the range that luck leaves open (95% confidence)."
        )
        blocks.append(across("Share of right answers", caption, partial(bar_chart, bars)))
    return Section("verdict", "The verdict", tuple(blocks))


def mistakes(setup: Setup, result: Result, said: Verdict, individuals: bool) -> Section:
    confusion, labels = result.metrics.confusion, result.training.class_labels
    if said.score.standing is Standing.UNSCORED:
        text = f"Without the true classes, no mistakes can be counted. {said.mistake}"
        return Section("mistakes", "The mistakes", (Paragraph(text),))
    wrong = confusion - np.diag(confusion.diagonal())
    tally = (
        f"It is wrong on {amount(wrong.sum())} of {counted(confusion.sum(), 'row')}. " if wrong.any() else ""
    )
    blocks: list[Block] = [Paragraph(tally + said.mistake), *_pictures(result)]
    if len(labels) > 2 and np.count_nonzero(wrong) > 1:
        blocks.append(_confusions(wrong, confusion.sum(axis=1), labels))
    if individuals and wrong.any():
        blocks.append(_confident_mistakes(setup, result))
    return Section("mistakes", "The mistakes", tuple(blocks))


def _mostly_missed(result: Result) -> str:
    """The sizeable classes that a fair accuracy would hide."""
    confusion, labels = result.metrics.confusion, result.training.class_labels
    sizes = confusion.sum(axis=1)
    missed = (2 * confusion.diagonal() < sizes) & (sizes >= _SIZEABLE * sizes.max())
    return listed([quoted(labels[at]) for at in np.flatnonzero(missed)], 3)


def _of_all(part: float, whole: float) -> str:
    return f"{amount(part)} ({percent(part / whole, 0 if part >= whole / 100 else 1)})"


def _how_tested(plan: Plan) -> str:
    match plan.method:
        case Method.CROSS_VALIDATION:
            return "Each row was predicted by a model that had learned only from other rows."
        case Method.SPLIT:
            return f"The model learned from {plan.percent:g}% of the rows and was tested on the rest."
        case Method.TRAINING_SET:
            return "The model was tested on the rows that it had learned from."
        case Method.TEST_FILE:
            return "The model learned from one file and was tested on another."


def _pictures(result: Result) -> list[Block]:
    confusion, labels = result.metrics.confusion, result.training.class_labels
    sizes, recall = confusion.sum(axis=1), result.metrics.per_class.recall
    tested = np.flatnonzero(sizes).tolist()
    missed = [at for at in tested if np.count_nonzero(confusion[at]) > (confusion[at, at] > 0)]
    hardest = (
        tested if len(tested) <= MOST_FOUND else sorted(missed, key=lambda at: recall[at])[:MOST_HARDEST]
    )
    bars = [
        Bar(labels[at], recall[at], f"{amount(confusion[at, at])} of {amount(sizes[at])}", class_colour(at))
        for at in hardest
    ]
    found = "How many of each class it finds"
    if len(hardest) < len(tested):
        found = "How many it finds of the hardest class"
        if len(hardest) > 1:
            found = f"How many it finds of the {len(hardest)} hardest classes"
    finds: list[Block] = [across(found, "", partial(bar_chart, bars))] if bars else []
    occurring = np.flatnonzero(sizes + confusion.sum(axis=0))
    if len(occurring) > MOST_IN_MATRIX:
        return finds

    counts = confusion[np.ix_(occurring, occurring)]
    shares = ratio(counts, sizes[occurring, None], otherwise=0.0)
    names = [labels[at] for at in occurring]
    cells = [
        [
            Cell(
                amount(count) if count or len(names) <= _MOST_ABREAST else "",
                ACCENT if actual == answer else PROBLEM,
                shares[actual, answer],
            )
            for answer, count in enumerate(line)
        ]
        for actual, line in enumerate(counts.tolist())
    ]
    matrix = partial(grid, names, names, cells, "The model’s answer")
    title = "What is taken for what"
    caption = "Each line is a true class. The blue diagonal holds the right answers."
    if len(occurring) > _MOST_ABREAST:
        return [across(title, caption, matrix), *finds]
    rest = "A full bar would mean that no row of that class is missed."
    return [Figures((Figure(title, caption, matrix(NARROW)), Figure(found, rest, bar_chart(bars, NARROW))))]


def _confusions(wrong: Floats, sizes: Floats, labels: tuple[str, ...]) -> TextTable:
    places = np.flatnonzero(wrong)
    places = places[np.argsort(-wrong.ravel()[places], kind="stable")[:MOST_CONFUSIONS]]
    rows = tuple(
        (short(labels[a]), short(labels[b]), amount(wrong[a, b]), percent(wrong[a, b] / sizes[a], 0))
        for a, b in (divmod(place, len(labels)) for place in places.tolist())
    )
    return TextTable(
        "The commonest mistakes", ("True class", "Taken for", "Rows", "Of that class"), rows, (2, 3)
    )


def _confident_mistakes(setup: Setup, result: Result) -> TextTable:
    rows = listing(setup, result)
    entries = rows.mistakes()[: MOST_ROWS * result.plan.rounds]
    # Repeats test a row several times. It is listed once.
    entries = entries[np.sort(np.unique(rows.row_numbers[entries], return_index=True)[1])][:MOST_ROWS]
    training = result.training
    read = [index for index in training.predictors if training.table.attributes[index].as_words]
    texts = [result.tested.attributes[index].take(result.predictions.rows) for index in read[:1]]
    named = {column.name: column for column in (*rows.identifiers[: 2 - len(texts)], *texts)}
    columns = (*named.values(), rows.actual, rows.predicted)
    lines = tuple(
        (
            f"{rows.row_numbers[entry] + 1:,}",
            *(short(column.cell_text(entry) or "") for column in columns),
            chance(rows.confidence[entry]),
        )
        for entry in entries.tolist()
    )
    heads = ("Row", *(short(column.name) for column in columns[:-2]), "True class", "Taken for", "How sure")
    return TextTable("The most confident mistakes", heads, lines, (0, len(heads) - 1))
