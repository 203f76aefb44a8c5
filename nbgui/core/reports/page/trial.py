"""The "try a case" panel: the model's evidence at every value that the reader can choose."""

import math
from itertools import dropwhile
from typing import Any

import numpy as np

from nbgui.core.arrays import Floats, Ints, largest
from nbgui.core.bayes.decision import Rule
from nbgui.core.bayes.description import Grid
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.term import Columns
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.bayes.veto import is_zero
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.data.labels import label_rows
from nbgui.core.data.scales import in_scale_order
from nbgui.core.evaluation.runs import Setup
from nbgui.core.formatting import counted, listed, quoted, short
from nbgui.core.insight.case import typical_value
from nbgui.core.insight.explain import NO_EVIDENCE, explain
from nbgui.core.insight.ranges import exact_text
from nbgui.core.palette import class_colour
from nbgui.core.reports.crowds import SafeExtent, slider
from nbgui.core.reports.decision import rule_sentence
from nbgui.core.reports.page.blocks import Paragraph, Section, TrialTables
from nbgui.core.reports.page.canvas import LONGEST_NAME
from nbgui.core.reports.page.messages import BUDGET, message_box
from nbgui.core.reports.page.vocabulary import Vocabulary
from nbgui.core.reports.privacy import Privacy
from nbgui.core.steps.columns import ColumnStep
from nbgui.core.steps.conversions import ChangeType, convert
from nbgui.core.steps.prepare import Prepared
from nbgui.core.work import Progress, stage

MOST_CONTROLS = 8
# With those whose gap is evidence, which would otherwise sway every case.
_MOST_IN_ALL = 50
MOST_STOPS = 100
_FEWEST_STOPS = 10
# About this many numbers in all keep the file small. Many classes get fewer stops, and then fewer controls.
_BUDGET = 40_000
_DECIMALS = 8


def trial(
    model: Model,
    setup: Setup,
    extents: dict[int, SafeExtent],
    texts: list[Vocabulary],
    privacy: Privacy,
    progress: Progress,
) -> Section | None:
    """`extents` are of the attributes on offer, best first."""
    training, class_count = model.training, len(model.class_weights)
    # A useful attribute may weigh nothing because it repeats another. A weaker one then takes its place.
    terms = sorted(model.all_terms().items(), key=lambda item: -item[1].weight)
    used = dict.fromkeys(index for columns, term in terms if term.weight for index in columns)
    idle = extents.keys() - used.keys()
    weaker = [index for index in used if index not in extents][: len(idle)]
    extents = extents | _further(model, weaker, privacy, progress)
    indices = [i for i, extent in extents.items() if i not in idle and privacy.may_try(training, extent)]
    indices, telling = indices[:MOST_CONTROLS], _telling_gaps(model)
    room = min(_MOST_IN_ALL, _BUDGET // (class_count * _FEWEST_STOPS))
    further = _further(model, [index for index in telling if index not in indices][:room], privacy, progress)
    indices, extents = [*indices, *further][:room], extents | further
    most = min(MOST_STOPS, _BUDGET // (class_count * max(1, len(indices))))
    # The evidence for a class with a row or two would give those rows away.
    classes = np.flatnonzero(privacy.shown_classes(training))
    if np.count_nonzero(training.class_weights[classes]) < 2:
        return None
    stops = {index: _stops(training, index, extents[index], most, privacy) for index in indices}
    shown = [index for index in indices if stops[index]]
    while sum(grid.evidence.size for grid in _grids(model, shown).values()) > 2 * _BUDGET:
        shown.pop()
    parts = len(texts) + 1
    made = (
        message_box(
            model,
            setup.rule,
            text,
            classes,
            BUDGET // len(texts),
            stage(progress, at / parts, (at + 1) / parts),
        )
        for at, text in enumerate(texts)
    )
    boxes = list(filter(None, made))
    if not shown and not boxes:
        return None
    # What the model gets at each stop, and last when the value is unknown.
    seen = {index: np.append(_after_steps(setup.prepared, index, stops[index]), math.nan) for index in shown}
    controls = {}
    for done, index in enumerate(shown):
        progress((len(texts) + done / len(shown)) / parts)
        controls[index] = _control(model, index, classes, stops[index], seen)
    # With one value unknown, the opening case is no row of the data.
    if shown:
        first = [index for index in shown if index not in further] or shown
        controls[min(reversed(first), key=lambda index: np.ptp(controls[index]["unknown"]))]["start"] = None
    blank = explain(model.restricted_to(set(training.predictors) - set(shown)), {})
    tables = {
        "classes": [
            [short(training.class_labels[at], LONGEST_NAME), class_colour(at)] for at in classes.tolist()
        ],
        "outset": _plain((model.log_priors + blank.evidence.sum(axis=0))[classes]),
        "rule": _rule(setup.rule, classes.tolist()),
        "controls": list(controls.values()),
        "folded": len(further.keys() & controls.keys()),
        "pairs": [_pair(model, *item, classes, seen) for item in _grids(model, shown).items()],
        "messages": [box.table for box in boxes],
    }
    invitation = (
        "Change the values to see what the model would answer, and why. "
        "The case is made up: it starts from typical values."
    )
    if boxes:
        invitation = (
            f"Type a text{' and change the values' * bool(shown)} to see what the model would answer, and "
            "why. Each word takes the colour of the class that it speaks for. The case is made up, and "
            "what you type stays in your browser."
        )
    invitation = f"{invitation} {rule_sentence(setup.rule, training.class_labels)}".strip()
    lacking = [Paragraph(box.note, "note") for box in boxes if box.note]
    note = _note(
        len(training.predictors) - len(controls) - len(boxes),
        len(classes),
        class_count - len(classes),
        not lacking,
        [quoted(training.table.attributes[index].name) for index in telling if index not in shown],
    )
    return Section(
        "trial", "Try a case", (Paragraph(invitation), TrialTables(tables), *lacking, Paragraph(note, "note"))
    )


def _telling_gaps(model: Model) -> list[int]:
    """The attributes whose being unknown is evidence, the strongest first. A step's filling is no gap."""
    blank, found = explain(model, {}), []
    filled = {index for index, own in model.training.treatments.items() if own.fill_mean or own.fill_mode}
    strengths = np.ptp(blank.evidence, axis=1)
    for at in np.argsort(-strengths, kind="stable").tolist():
        if strengths[at] > NO_EVIDENCE:
            found += [index for index in blank.terms[at] if index not in filled]
    return list(dict.fromkeys(found))


def _further(model: Model, indices: list[int], privacy: Privacy, progress: Progress) -> dict[int, SafeExtent]:
    """The extents of those that may be offered."""
    training, found = model.training, {}
    for index in indices:
        progress(0)
        if (index,) in model.terms and not privacy.hides(training.table.attributes[index]):
            extent = privacy.extent(model, index)
            if extent and privacy.may_try(training, extent):
                found[index] = extent
    return found


def _rule(rule: Rule, classes: list[int]) -> dict[str, Any]:
    """With the classes numbered as the page numbers them."""
    place, threshold = {index: at for at, index in enumerate(classes)}, rule.threshold
    costs = [[place[a], place[b], cost] for a, b, cost in rule.costs if a in place and b in place]
    if threshold is None or threshold.of_class not in place:
        return {"costs": costs, "threshold": None}
    return {"costs": costs, "threshold": [place[threshold.of_class], threshold.chance]}


def _note(unshown: int, classes: int, tiny_classes: int, exact: bool, gaps: list[str]) -> str:
    others = counted(unshown, "attribute is not shown, and counts", "attributes are not shown, and count")
    tiny = counted(
        tiny_classes, "class has only a row or two, and is", "classes have only a row or two, and are"
    )
    sentences = {
        "Each value’s bar weighs the answer against the likeliest other class.": classes > 2,
        f"{others} as unknown.": unshown > 0,
        f"A gap in {listed(gaps)} is itself evidence, which the first bar includes.": bool(gaps),
        f"{tiny} left out of the chances.": tiny_classes > 0,
        "The answers are those of the model trained on all rows.": exact,
        "Otherwise the answers are those of the model trained on all rows.": not exact,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _control(
    model: Model, index: int, classes: Ints, values: list[float], seen: dict[int, Floats]
) -> dict[str, Any]:
    attribute = model.training.table.attributes[index]
    labelled, typical = attribute.kind.has_labels, typical_value(attribute) or 0.0
    logs, unknowns = model.term(index).evidence(seen[index]), np.full(len(values) + 1, math.nan)
    # A step may fill in the unknown partner of a joined pair.
    for pair in (pair for pair in model.pairs if seen.keys() & pair == {index}):
        logs = logs + model.terms[pair].evidence(*(seen.get(each, unknowns) for each in pair))
    *evidence, unknown = _plain(logs[classes].T)
    return {
        "name": short(attribute.title, LONGEST_NAME),
        "slider": not labelled,
        "stops": [
            short(attribute.labels[int(v)]) if labelled else exact_text(v, attribute.clock) for v in values
        ],
        "start": min(range(len(values)), key=lambda at: abs(values[at] - typical)),
        "evidence": evidence,
        "unknown": unknown,
    }


def _grids(model: Model, shown: list[int]) -> dict[Columns, Grid]:
    shapes = {pair: model.terms[pair].shape() for pair in model.pairs if set(shown).issuperset(pair)}
    return {pair: shape for pair, shape in shapes.items() if isinstance(shape, Grid)}


def _pair(model: Model, pair: Columns, grid: Grid, classes: Ints, seen: dict[int, Floats]) -> dict[str, Any]:
    """Of the grid, only the lines that some stop needs."""
    places = [grid.places(side, seen[index]) for side, index in enumerate(pair)]
    lines = [np.union1d(np.floor(own), np.ceil(own)).astype(int) for own in places]
    return {
        "name": " × ".join(short(model.training.table.attributes[index].name) for index in pair),
        "controls": [list(seen).index(index) for index in pair],
        "places": [
            (kept.searchsorted(np.floor(own)) + own % 1).round(_DECIMALS).tolist()
            for kept, own in zip(lines, places, strict=True)
        ],
        "evidence": _plain(np.moveaxis(grid.evidence[np.ix_(classes, *lines)], 0, -1)),
    }


def _stops(
    training: TrainingData, index: int, extent: SafeExtent, most: int, privacy: Privacy
) -> list[float]:
    attribute = training.table.attributes[index]
    if attribute.kind.has_labels and not attribute.missing.all():
        codes = largest((label_rows(attribute) + 1.0) * privacy.shown_labels(training, index), most).tolist()
        return list(map(float, in_scale_order(attribute.labels, codes)))
    if extent.slider is None:
        return []
    stops = slider(attribute, extent.slider, most)
    return [stops.value(place) for place in range(stops.places + 1)]


def _after_steps(prepared: Prepared, index: int, numbers: list[float]) -> Floats:
    """What the model would get if a new file held these numbers: a step may make one missing."""
    if prepared.training.table.attributes[index].kind.has_labels:
        return np.array(numbers)
    steps = [
        step for step, _ in prepared.applied if isinstance(step, ColumnStep) and index in step.attributes
    ]
    was_read = index < len(prepared.original.attributes)
    column = Attribute.numeric("", numbers)
    kind = prepared.original.attributes[index].kind if was_read else Kind.NUMERIC
    # The slider of a date holds days, which only the later steps know.
    if kind is Kind.DATE or (not was_read and any(isinstance(step, ChangeType) for step in steps)):
        steps = list(
            dropwhile(lambda step: not (isinstance(step, ChangeType) and step.kind is Kind.NUMERIC), steps)
        )
    else:
        column = convert(column, kind)
    for step in steps:
        column = step.change(column)
    return column.values


def _plain(logs: Floats) -> Any:
    """Classes run along the last axis. Only their differences count, and JSON has no infinity."""
    top = logs.max(axis=-1, keepdims=True)
    apart = np.maximum(logs - np.where(is_zero(top), 0, top), -1e200)
    return (apart.round(_DECIMALS) + 0.0).tolist()
