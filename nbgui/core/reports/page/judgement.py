"""The verdict, with the pictures that bear it out."""

from functools import partial

import numpy as np

from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.score import Costing, Score, Search, Standing
from nbgui.core.formatting import amount, listed, percent, quoted
from nbgui.core.reports.page.blocks import Block, Callout, Figures, Paragraph, Section, Tone
from nbgui.core.reports.page.canvas import FAINT, LONGEST_NAME
from nbgui.core.reports.page.charts import Bar, across, bar_chart
from nbgui.core.reports.verdict import Verdict, sought_rows

_MODEL = "#8c96ff"
_INTERVAL = "The black line is the 95% interval: the range that luck leaves open."
_SIZEABLE = 0.01  # of the largest class
_STANDINGS: dict[Standing, tuple[str, Tone]] = {
    Standing.BETTER: ("Clearly better than guessing", "good"),
    Standing.RANKS: ("It ranks the rows, but its answers need a better rule", "warning"),
    Standing.UNCLEAR: ("Not clearly better than guessing", "warning"),
    Standing.NO_BETTER: ("No better than guessing", "problem"),
    Standing.UNSCORED: ("Not checked", "warning"),
}


def judgement(result: Result, said: Verdict, warnings: list[str], clue: str) -> Section:
    score = said.score
    title, tone = _standing(result, score, bool(warnings))
    detail = " ".join(filter(None, [*warnings, said.interval, said.baseline, said.rule, *said.cautions]))
    blocks: list[Block] = [Callout(title, said.headline, detail, tone)]
    if clue and score.standing in (Standing.BETTER, Standing.RANKS):
        blocks.append(Paragraph(clue))
    if said.remarks:
        blocks.append(Paragraph(" ".join(said.remarks)))
    if score.standing is not Standing.UNSCORED:
        blocks.append(_finds(result, score.search) if score.search else _accuracy(result, score))
        if score.costing:
            blocks.append(_costs(result, score.costing))
    return Section("verdict", "The verdict", tuple(blocks))


def _standing(result: Result, score: Score, warned: bool) -> tuple[str, Tone]:
    if score.standing is not Standing.BETTER:
        return _STANDINGS[score.standing]
    better = "Cheaper than always giving one answer" if score.costing else "Better than guessing"
    if result.plan.method is Method.TRAINING_SET:
        return f"{better}, but not fairly tested", "warning"
    if warned:
        return f"{better}, but read the warning", "warning"
    if missed := _mostly_missed(result, score):
        return f"{better}, but it misses most {missed}", "warning"
    return (better, "good") if score.costing else _STANDINGS[score.standing]


def _mostly_missed(result: Result, score: Score) -> str:
    """The rows that are sought, or else the sizeable classes that a fair accuracy would hide."""
    confusion, labels = result.metrics.confusion, result.training.class_labels
    if search := score.search:
        return sought_rows(search.sought, labels) if search.recall < 0.5 else ""
    sizes = confusion.sum(axis=1)
    missed = (2 * confusion.diagonal() < sizes) & (sizes >= _SIZEABLE * sizes.max())
    return listed([quoted(labels[at], LONGEST_NAME) for at in np.flatnonzero(missed)], 3)


def _always(result: Result, index: int) -> str:
    return f"Always {quoted(result.training.class_labels[index], LONGEST_NAME)}"


def _accuracy(result: Result, score: Score) -> Figures:
    bars = [
        Bar("The model", score.accuracy, percent(score.accuracy), _MODEL, (score.low, score.high)),
        Bar(_always(result, score.baseline_class), score.baseline, percent(score.baseline), FAINT),
    ]
    return across(
        "Share of right answers", f"{_how_tested(result.plan)} {_INTERVAL}", partial(bar_chart, bars)
    )


def _finds(result: Result, search: Search) -> Figures:
    labels, share = result.training.class_labels, search.rows / result.metrics.total
    bars = [Bar("Found", search.recall, percent(search.recall), _MODEL, (search.low, search.high))]
    if search.alarms:
        bars.append(Bar("Its alarms that are real", search.precision, percent(search.precision), _MODEL))
        bars.append(Bar("Random alarms that would be real", share, percent(share), FAINT))
    name = quoted(labels[search.sought.of_class])
    alarm = f"any answer but {name}" if search.sought.others else f"the answer {name}"
    caption = f"An alarm is {alarm}. {_how_tested(result.plan)} {_INTERVAL}"
    return across(f"Finding the {sought_rows(search.sought, labels)}", caption, partial(bar_chart, bars))


def _costs(result: Result, costing: Costing) -> Figures:
    most = max(costing.total, costing.baseline) or 1.0
    bars = [
        Bar("The model", costing.total / most, amount(costing.total), _MODEL),
        Bar(
            _always(result, costing.baseline_class), costing.baseline / most, amount(costing.baseline), FAINT
        ),
    ]
    caption = "Over all tested rows. Less is better. No other single answer is cheaper on the training rows."
    return across("What the mistakes cost", caption, partial(bar_chart, bars, track="none"))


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
