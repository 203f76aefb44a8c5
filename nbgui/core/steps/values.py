"""Values as steps name them: by their text, which means the same in every file."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np

from nbgui.core.arrays import Bools, Ints
from nbgui.core.clock import clock_hours
from nbgui.core.data.dataset import EPOCH, MISSING_CODE, Attribute, Kind
from nbgui.core.data.labels import label_rows, typed_value
from nbgui.core.errors import UserError
from nbgui.core.formatting import listed, quoted
from nbgui.core.typed_numbers import with_point


def parse(text: str, kind: Kind) -> float:
    """A number, a clock time or an ISO date as a column holds it, or NaN if the text is none."""
    try:
        if kind is not Kind.DATE:
            return clock_hours(text) if ":" in text else float(text.replace("−", "-"))
        moment = datetime.fromisoformat(text.strip())
        if moment.tzinfo:
            moment = moment.astimezone(UTC).replace(tzinfo=None)
        return (moment - EPOCH) / timedelta(milliseconds=1)
    except (ValueError, OverflowError):
        return math.nan


def parse_for(attribute: Attribute, text: str) -> float:
    value = parse(text, attribute.kind)
    if math.isnan(value):
        holds = "dates, such as 2024-12-31" if attribute.kind is Kind.DATE else "numbers, such as 1234.5"
        raise UserError(f"{quoted(attribute.name)} holds {holds}, and {quoted(text)} is not one.")
    return value


def from_typed(attribute: Attribute, text: str, mark: str) -> str:
    """A typed value as steps name it, whichever decimal mark it has. `mark` is the typist's own."""
    if attribute.unit or attribute.clock:
        return attribute.value_text(typed_value(attribute, text, mark)) or ""
    if attribute.kind is Kind.NUMERIC:
        return with_point(text, mark)
    if attribute.kind is Kind.DATE:
        parse_for(attribute, text)
    return text


def holding(attribute: Attribute, texts: Collection[str]) -> Bools:
    """The rows whose cell is one of these."""
    if attribute.kind.has_labels:
        wanted = set(texts)
        return np.array([*(label in wanted for label in attribute.labels), False]).take(attribute.values)
    return np.isin(attribute.values, [parse_for(attribute, text) for text in texts])


def labels_with_rows(attributes: Sequence[Attribute]) -> tuple[tuple[str, ...], Ints]:
    """The labels of all of them, and how many cells hold each."""
    if len(attributes) == 1:
        return attributes[0].labels, label_rows(attributes[0])
    rows = Counter[str]()
    for attribute in attributes:
        rows.update(dict(zip(attribute.labels, label_rows(attribute).tolist(), strict=True)))
    return tuple(rows), np.array(list(rows.values()), dtype=int)


def relabelled(attribute: Attribute, new_labels: Sequence[str | None]) -> Attribute:
    """Each label replaced by the one in its place. Equal ones merge, and None is missing."""
    if tuple(new_labels) == attribute.labels:
        return attribute
    code_of: dict[str, int] = {}
    codes = [MISSING_CODE if new is None else code_of.setdefault(new, len(code_of)) for new in new_labels]
    values = np.array([*codes, MISSING_CODE], dtype=np.int32).take(attribute.values)
    return replace(attribute, values=values, labels=tuple(code_of))


def spelled_out(attribute: Attribute, texts: Iterable[str]) -> str:
    """For a sentence: labels in quotes, numbers and dates bare."""
    return listed([quoted(text) if attribute.kind.has_labels else text for text in texts], most=4)
