"""The columns that a table could be asked to predict, and the classes that each would give."""

from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.data.labels import label_rows, mostly_single, value_text
from nbgui.core.formatting import counted, short
from nbgui.core.io.source import Source
from nbgui.core.io.target import is_coded, likely_classes, varies
from nbgui.core.limits import MAX_CLASSES
from nbgui.core.steps.base import Step
from nbgui.core.steps.conversions import convert
from nbgui.core.steps.prepare import Prepared, prepare
from nbgui.core.steps.recipe import Recipe
from nbgui.core.work import Progress, silent

_CLASSES_NAMED = 3


@dataclass(frozen=True, eq=False)
class Candidate:
    index: int
    # Categories, or else numbers or dates that a step must turn into some.
    attribute: Attribute
    summary: str
    # Whether its numbers are taken as the names of classes, unless the user cuts them.
    coded: bool = False


def is_worth_asking(source: Source) -> bool:
    """Not if the class was given, or is the only column of categories beside free text and identifiers."""
    attributes = source.dataset.attributes
    others = any(a.kind is not Kind.TEXT for index, a in enumerate(attributes) if index != source.target)
    return not source.target_declared and (others or attributes[source.target].kind is Kind.NUMERIC)


def candidates(source: Source, progress: Progress = silent) -> list[Candidate]:
    """The guess, then categories (likely ones first), then numbers and dates. No constants or names."""
    attributes, found = source.dataset.attributes, []
    order = dict.fromkeys([source.target, *likely_classes(attributes), *range(len(attributes))])
    for done, index in enumerate(order):
        progress(done / len(order))
        attribute = attributes[index]
        if index == source.target:
            attribute = _as_read(attribute, source)
        elif not _has_classes_in_it(attribute):
            continue
        if attribute.kind is Kind.TEXT:
            attribute = replace(attribute, kind=Kind.NOMINAL)
        coded = is_coded(attribute)
        found.append(
            Candidate(
                index, attribute, _summary(convert(attribute, Kind.NOMINAL) if coded else attribute), coded
            )
        )
    return [
        found[0],
        *sorted(found[1:], key=lambda each: -1 if each.coded or each.attribute.labels else each.index),
    ]


def classes_of(attribute: Attribute, step: Step | None, progress: Progress = silent) -> TrainingData:
    """The class alone, after a step that names it as column 0. Raises what a model of it would."""
    recipe = Recipe(0) if step is None else Recipe(0).adding(step)
    training = prepare(Dataset("", (attribute,)), recipe, progress).training
    training.check()
    return training


def classes_made(step: Step, prepared: Prepared) -> str:
    """The classes that a step would make, with their rows."""
    alone = structs.replace(step, attributes=(0,))
    return _summary(classes_of(prepared.training.class_attribute, alone).class_attribute)


def _as_read(guess: Attribute, source: Source) -> Attribute:
    """Grades such as 3 to 8 became categories because they were guessed to be the class. They can be cut."""
    labels = guess.labels
    if guess.name in source.options.kinds or len(labels) < 3:
        return guess
    is_plain = all(label.removeprefix("-").isdecimal() and label == str(int(label)) for label in labels)
    return numbers if is_plain and is_coded(numbers := convert(guess, Kind.NUMERIC)) else guess


def _has_classes_in_it(attribute: Attribute) -> bool:
    if len(attribute.labels) > MAX_CLASSES or (attribute.kind is Kind.TEXT and not attribute.as_words):
        return False
    return varies(attribute) and not (attribute.as_words and mostly_single(label_rows(attribute)))


def _summary(attribute: Attribute) -> str:
    if not attribute.kind.has_labels:
        low, high = (
            np.fmin.reduce(attribute.values, initial=np.nan),
            np.fmax.reduce(attribute.values, initial=np.nan),
        )
        if np.isnan(low):
            return "no values"
        if attribute.kind is Kind.DATE:
            return "dates from " + " to ".join((attribute.value_text(end) or "")[:10] for end in (low, high))
        return f"numbers from {value_text(attribute, low)} to {value_text(attribute, high)}"
    rows = label_rows(attribute)
    largest = np.argsort(-rows, kind="stable")[:_CLASSES_NAMED]
    sizes = ", ".join(f"{short(attribute.labels[code], 16)} ({rows[code]:,})" for code in largest)
    return f"{counted(len(rows), 'class', 'classes')}: {sizes}{', …' * (len(rows) > _CLASSES_NAMED)}"
