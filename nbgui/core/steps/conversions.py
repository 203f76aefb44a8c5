"""Changing an attribute's type, and taking a part of a date."""

from dataclasses import replace
from enum import StrEnum

import numpy as np

from nbgui.core.clock import HOUR
from nbgui.core.data.dataset import MISSING_CODE, Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, quoted
from nbgui.core.steps.base import names
from nbgui.core.steps.columns import ColumnStep
from nbgui.core.steps.values import parse

DAY = 86_400_000
# A step is described on the window's thread too, where reading more labels would stall it.
_MOST_COUNTED = 10_000
_ORDER_ADVICE = "If the day or the month could come first, say which under File, Change how it is read."
KIND_WORDS = {Kind.NUMERIC: "numbers", Kind.NOMINAL: "categories", Kind.TEXT: "text", Kind.DATE: "dates"}
# Not the system's names: a project must give the same labels in every language.
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def convert(attribute: Attribute, kind: Kind, plain: bool = False) -> Attribute:
    """Numbers and dates become labels by their text, and dates become numbers as days since 1970.

    Labels are read as the cells of a table are. One that is no number or date becomes missing, and if that
    is all of them, it is a UserError.
    """
    if kind is attribute.kind:
        return attribute
    if kind.has_labels:
        labelled = attribute if attribute.kind.has_labels else _labelled(attribute)
        return replace(labelled, kind=kind, date_format=None)
    if attribute.kind.has_labels:
        changed = _read(attribute, kind, plain)
    else:
        values = attribute.values / DAY if kind is Kind.NUMERIC else np.full(len(attribute.values), np.nan)
        changed = replace(attribute, kind=kind, values=values, date_format=None)
    if changed.missing.all() and not attribute.missing.all():
        fact = f"None of the values of {quoted(attribute.name)} can be read as {KIND_WORDS[kind]}."
        raise UserError(f"{fact} {_ORDER_ADVICE}" if kind is Kind.DATE else fact)
    return changed


def _read(attribute: Attribute, kind: Kind, plain: bool) -> Attribute:
    if plain:
        values = [np.nan if kind is Kind.NUMERIC and ":" in t else parse(t, kind) for t in attribute.labels]
        return replace(attribute, kind=kind, values=np.append(values, np.nan)[attribute.values], labels=())
    from nbgui.core.io.table.retyping import labels_as_dates, labels_as_numbers

    return (labels_as_dates if kind is Kind.DATE else labels_as_numbers)(attribute)


def _unread_labels(attribute: Attribute, kind: Kind, plain: bool) -> int:
    unread = attribute.values[_read(attribute, kind, plain).missing]
    return int(np.count_nonzero(np.bincount(unread + 1)[1:]))


def _labelled(attribute: Attribute) -> Attribute:
    ranking = attribute.ranking
    codes = ranking.codes.astype(np.int32)
    codes[codes == len(ranking.values)] = MISSING_CODE
    labels = tuple(attribute.value_text(value) or "" for value in ranking.values)
    return replace(attribute, kind=Kind.NOMINAL, values=codes, labels=labels)


class ChangeType(ColumnStep, frozen=True, tag="change-type"):
    kind: Kind
    # Reads only bare numbers and ISO dates, as the stored results of a project in format 1 assume.
    plain: bool = False

    def describe(self, table: Dataset) -> str:
        words = f"Turn {names(table, self.attributes)} into {KIND_WORDS[self.kind]}"
        if self.kind.has_labels:
            return words
        attributes = [table.attributes[index] for index in self.attributes]
        if sum(len(attribute.labels) for attribute in attributes) > _MOST_COUNTED:
            return f"{words} (missing for any other label)"
        if lost := sum(_unread_labels(each, self.kind, self.plain) for each in attributes if each.labels):
            return f"{words} (missing for {counted(lost, 'other label')})"
        return f"{words} (days since 1970)" if all(a.kind is Kind.DATE for a in attributes) else words

    def change(self, attribute: Attribute) -> Attribute:
        return convert(attribute, self.kind, self.plain)


class ReadAsWords(ColumnStep, frozen=True, tag="read-as-words"):
    """Makes the attributes text, which a model either reads by its words or sets aside."""

    words: bool = True

    def describe(self, table: Dataset) -> str:
        which = names(table, self.attributes)
        return f"Read {which} as words" if self.words else f"Set the text of {which} aside"

    def change(self, attribute: Attribute) -> Attribute:
        return replace(convert(attribute, Kind.TEXT), as_words=self.words)


class DatePart(StrEnum):
    HOUR = "hour"
    WEEKDAY = "weekday"
    MONTH = "month"
    YEAR = "year"


def date_part(attribute: Attribute, part: DatePart) -> Attribute:
    """As the date was written. Hours and years are numbers, and weekdays and months are categories."""
    if attribute.kind is not Kind.DATE:
        raise UserError(f"{quoted(attribute.name)} no longer holds dates.")
    known = np.isfinite(attribute.values)
    local = attribute.values if attribute.zones is None else attribute.values + attribute.zones
    hours = (np.where(known, local, 0) // HOUR).astype(np.int64)
    if part is DatePart.HOUR:
        found = hours % 24
    elif part is DatePart.WEEKDAY:
        found = (hours // 24 + WEEKDAYS.index("Thu")) % 7  # 1970 began on a Thursday.
    else:
        months = hours.astype("datetime64[h]").astype("datetime64[M]").astype(np.int64)
        found = months % 12 if part is DatePart.MONTH else months // 12 + 1970
    if labels := {DatePart.MONTH: MONTHS, DatePart.WEEKDAY: WEEKDAYS}.get(part):
        codes = np.where(known, found, MISSING_CODE).astype(np.int32)
        return replace(attribute, kind=Kind.NOMINAL, values=codes, labels=labels, date_format=None)
    return replace(attribute, kind=Kind.NUMERIC, values=np.where(known, found, np.nan), date_format=None)


class TakeDatePart(ColumnStep, frozen=True, tag="date-part"):
    """In place of the dates, as for a class of dates that is turned into categories."""

    part: DatePart

    def describe(self, table: Dataset) -> str:
        return f"Turn {names(table, self.attributes)} into the {self.part}"

    def change(self, attribute: Attribute) -> Attribute:
        return date_part(attribute, self.part)
