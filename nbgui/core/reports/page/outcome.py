"""The question, and the mistakes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from nbgui.core.arrays import Floats, largest, ratio
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.listing import listing
from nbgui.core.evaluation.runs import Setup
from nbgui.core.evaluation.score import Standing
from nbgui.core.formatting import amount, counted, listed, percent, quoted, short
from nbgui.core.insight.rates import rate_text
from nbgui.core.palette import class_colour
from nbgui.core.reports.decision import rule_name
from nbgui.core.reports.explanation import chance
from nbgui.core.reports.page.blocks import (
    NARROW,
    WIDE,
    Block,
    Figure,
    Figures,
    Paragraph,
    Section,
    TextTable,
)
from nbgui.core.reports.page.canvas import ACCENT, LONGEST_NAME, PROBLEM
from nbgui.core.reports.page.charts import Bar, Cell, across, bar_chart, grid
from nbgui.core.reports.verdict import Verdict

MOST_SIZES = 8
MOST_IN_MATRIX = 26
MOST_FOUND, MOST_HARDEST = 12, 6
MOST_CONFUSIONS = 6
MOST_ROWS = 20
_MOST_ABREAST = 4
_MOST_LISTED = 3
_MISTAKE = "True class", "Taken for", "Rows"


def question(training: TrainingData, ordered: list[int], bins: list[str]) -> Section:
    """`ordered` are the attributes, best first, and `bins` say what named classes stand for."""
    sizes, labels = training.class_weights, training.class_labels
    count, shown = int(np.count_nonzero(sizes)), largest(sizes, MOST_SIZES).tolist()
    if len(shown) < count:
        shown.sort(key=lambda at: -sizes[at])
    indices = dict.fromkeys([*ordered, *training.candidates])
    clues = [quoted(training.table.attributes[index].name, LONGEST_NAME) for index in indices]
    known = (
        f"{counted(len(clues), 'attribute')} to go by: {listed(clues, 4)}" if clues else "nothing to go by"
    )
    if training.chooses:
        known += f", of which the model keeps the {len(training.predictors):,} most useful"
    rows, classed = training.table.row_count, int(np.count_nonzero(training.classes >= 0))
    size = f"{counted(rows, 'row')} in {count:,} classes"
    if classed < rows:
        size = f"{rows:,} rows, of which {classed:,} have one of {count:,} classes"
    asked = (
        f"Can we tell a row’s {quoted(training.class_attribute.name, LONGEST_NAME)} from what else is known "
        f"about it? The data has {size}, and {known}. "
        "The model, Naive Bayes, learns what is usual in each class and adds up the attributes’ evidence."
    )
    bars = [
        Bar(labels[at], sizes[at] / sizes.sum(), _of_all(sizes[at], sizes.sum()), class_colour(at))
        for at in shown
    ]
    title = "Rows in each class" if count == len(shown) else f"Rows in the {len(shown)} largest classes"
    caption = " ".join(bins + ["Rows count by their weights."] * (training.table.weights is not None))
    return Section(
        "question", "The question", (Paragraph(asked), across(title, caption, partial(bar_chart, bars)))
    )


def mistakes(setup: Setup, result: Result, said: Verdict, individuals: bool) -> Section:
    confusion, labels = result.metrics.confusion, result.training.class_labels
    if said.score.standing is Standing.UNSCORED:
        text = f"Without the true classes, no mistakes can be counted. {said.mistake}"
        return Section("mistakes", "The mistakes", (Paragraph(text),))
    wrong = confusion - np.diag(confusion.diagonal())
    tally = (
        f"It is wrong on {amount(wrong.sum())} of {counted(confusion.sum(), 'row')}. " if wrong.any() else ""
    )
    ruled = f" These answers follow the rule: {rule_name(result.rule, labels)}." * bool(said.rule)
    blocks: list[Block] = [Paragraph(tally + said.mistake + ruled), *_pictures(result)]
    if result.rule.costs and wrong.any():
        blocks.append(_dearest(wrong, result.rule.cost_matrix(len(labels)), labels))
    elif len(labels) > 2 and np.count_nonzero(wrong) > 1:
        blocks.append(_commonest(wrong, confusion.sum(axis=1), labels))
    if individuals and wrong.any():
        blocks.append(_confident_mistakes(setup, result))
    return Section("mistakes", "The mistakes", tuple(blocks))


def _of_all(part: float, whole: float) -> str:
    return f"{amount(part)} ({percent(part / whole, 0 if part >= whole / 100 else 1)})"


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
    wide, narrow = (grid(names, cells, "The model’s answer", width) for width in (WIDE, NARROW))
    title, listed_answers = "What is taken for what", _answers(counts, names)
    caption = "Each line is a true class. The blue diagonal holds the right answers."
    if wide is None:
        return [replace(listed_answers, title=title), *finds]
    if narrow is None or len(occurring) > _MOST_ABREAST:
        return [Figures((Figure(title, caption, wide, narrow or listed_answers),)), *finds]
    rest = "A full bar would mean that no row of that class is missed."
    return [Figures((Figure(title, caption, narrow), Figure(found, rest, bar_chart(bars, NARROW))))]


def _answers(counts: Floats, names: list[str]) -> TextTable:
    """The matrix as a list, for where it does not fit."""

    def line(actual: int) -> tuple[str, ...]:
        own = counts[actual]
        wrong = [at for at in np.argsort(-own, kind="stable").tolist() if own[at] and at != actual]
        told = [f"{short(names[at], LONGEST_NAME)} ({amount(own[at])})" for at in wrong[:_MOST_LISTED]]
        if rest := wrong[_MOST_LISTED:]:
            told.append(f"others ({amount(own[rest].sum())})")
        right = f"{amount(own[actual])} of {amount(own.sum())}"
        return short(names[actual], LONGEST_NAME), right, ", ".join(told) or "–"

    missed = counts.sum(axis=1) - counts.diagonal()
    rows = tuple(line(at) for at in np.argsort(-missed, kind="stable").tolist() if counts[at].any())
    return TextTable("", ("True class", "Right", "Taken for"), rows, (1,))


def _commonest(wrong: Floats, sizes: Floats, labels: tuple[str, ...]) -> TextTable:
    rows = tuple((*cells, rate_text(wrong[a, b] / sizes[a])) for a, b, cells in _worst(wrong, wrong, labels))
    return TextTable("The commonest mistakes", (*_MISTAKE, "Of that class"), rows, (2, 3))


def _dearest(wrong: Floats, prices: Floats, labels: tuple[str, ...]) -> TextTable:
    costs = wrong * prices
    rows = tuple((*cells, amount(costs[a, b])) for a, b, cells in _worst(wrong, costs, labels))
    return TextTable("The dearest mistakes", (*_MISTAKE, "Cost in all"), rows, (2, 3))


def _worst(
    wrong: Floats, harm: Floats, labels: tuple[str, ...]
) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """The true class, the answer, and the cells under _MISTAKE."""
    places = np.flatnonzero(wrong)
    for place in places[np.argsort(-harm.ravel()[places], kind="stable")[:MOST_CONFUSIONS]].tolist():
        a, b = divmod(place, len(labels))
        yield a, b, (short(labels[a], LONGEST_NAME), short(labels[b], LONGEST_NAME), amount(wrong[a, b]))


def _confident_mistakes(setup: Setup, result: Result) -> TextTable:
    rows = listing(setup, result)
    entries = rows.mistakes()[: MOST_ROWS * result.plan.rounds]
    # Repeats test a row several times. It is listed once.
    entries = entries[np.sort(np.unique(rows.row_numbers[entries], return_index=True)[1])][:MOST_ROWS]
    read = result.training.worded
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
