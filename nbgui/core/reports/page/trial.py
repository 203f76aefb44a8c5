"""The "try a case" panel: the model's evidence at every value that the reader can choose."""

import math
from typing import Any

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.bayes.model import Model
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.labels import label_rows
from nbgui.core.formatting import counted
from nbgui.core.insight.case import slider_range, typical_value
from nbgui.core.insight.explain import explain
from nbgui.core.palette import class_colour
from nbgui.core.reports.page.blocks import Section, Text, Trial, short
from nbgui.core.reports.page.curves import distinct_texts, round_values
from nbgui.core.reports.page.outcome import largest
from nbgui.core.reports.privacy import Privacy
from nbgui.core.work import Progress

MOST_CONTROLS = 8
MOST_STOPS = 100
_FEWEST_STOPS = 10
# About this many numbers in all keep the file small. Many classes get fewer stops, and then fewer controls.
_BUDGET = 40_000
_DECIMALS = 8


def trial(model: Model, indices: list[int], privacy: Privacy, progress: Progress) -> Section | None:
    """`indices` are the attributes on offer, best first. The model may lack parts that add nothing."""
    task, class_count = model.task, len(model.class_weights)
    indices = indices[: min(MOST_CONTROLS, _BUDGET // (class_count * _FEWEST_STOPS))]
    most = min(MOST_STOPS, _BUDGET // (class_count * max(1, len(indices))))
    # The evidence for a class with a row or two would give those rows away.
    classes = np.flatnonzero(privacy.shown_labels(task.class_attribute) | (task.class_weights == 0))
    if np.count_nonzero(task.class_weights[classes]) < 2:
        return None
    controls = {}
    for done, index in enumerate(indices):
        progress(done / len(indices))
        if control := _control(model, index, classes, most, privacy):
            controls[index] = control
    if not controls:
        return None
    # With one value unknown, the opening case is no row of the data.
    list(controls.values())[-1]["start"] = None
    others = model.restricted_to(index for index in model.parts if index not in controls)
    tables = {
        "classes": [[short(task.class_labels[at]), class_colour(at)] for at in classes.tolist()],
        "outset": _plain(explain(others, {}).scores[classes]),
        "controls": list(controls.values()),
    }
    invitation = (
        "Change the values to see what the model would answer, and why. "
        "The case is made up: it starts from typical values."
    )
    note = _note(len(task.predictors) - len(controls), len(classes), class_count - len(classes))
    return Section("trial", "Try a case", (Text(invitation), Trial(tables), Text(note, "note")))


def _note(unshown: int, classes: int, tiny_classes: int) -> str:
    others = counted(unshown, "attribute is not shown, and counts", "attributes are not shown, and count")
    tiny = counted(
        tiny_classes, "class has only a row or two, and is", "classes have only a row or two, and are"
    )
    sentences = {
        "Each value’s bar weighs the two likeliest classes against each other.": classes > 2,
        f"{others} as unknown.": unshown > 0,
        f"{tiny} left out of the chances.": tiny_classes > 0,
        "The answers are those of the model trained on all rows, which tends to sound too sure.": True,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _control(model: Model, index: int, classes: Ints, most: int, privacy: Privacy) -> dict[str, Any] | None:
    attribute = model.task.table.attributes[index]
    typical, values = typical_value(attribute), _stops(attribute, most, privacy)
    if typical is None or not values:
        return None
    labelled = attribute.kind.has_labels
    *evidence, unknown = _plain(model.evidence(index, np.array([*values, math.nan]))[classes].T)
    return {
        "name": short(attribute.name),
        "slider": not labelled,
        "stops": [short(attribute.labels[int(v)]) for v in values] if labelled else distinct_texts(values),
        "start": min(range(len(values)), key=lambda at: abs(values[at] - typical)),
        "evidence": evidence,
        "unknown": unknown,
    }


def _stops(attribute: Attribute, most: int, privacy: Privacy) -> list[float]:
    if attribute.kind.has_labels:
        return list(
            map(float, largest((label_rows(attribute) + 1.0) * privacy.shown_labels(attribute), most))
        )
    if len(attribute.ranking.values) < 2:
        return []
    span = slider_range(attribute)
    return round_values(span.value(0), span.value(span.places), most, span.step)


def _plain(logs: Floats) -> Any:
    """Classes run along the last axis. Only their differences count, and JSON has no infinity."""
    apart = np.maximum(logs - logs.max(axis=-1, keepdims=True), -1e200)
    return (apart.round(_DECIMALS) + 0.0).tolist()
