"""Changing an attribute's type."""

from dataclasses import replace
from enum import StrEnum

import numpy as np

from nbgui.core.data.dataset import MISSING_CODE, Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, quoted
from nbgui.core.steps.base import names
from nbgui.core.steps.columns import ColumnStep
from nbgui.core.steps.values import parse

DAY = 86_400_000
# A step is described on the window's thread too, where reading more labels would stall it.
_MOST_COUNTED = 10_000
KIND_WORDS = {Kind.NUMERIC: "numbers", Kind.NOMINAL: "categories", Kind.TEXT: "text", Kind.DATE: "dates"}
# Not the system's names: a project must give the same labels in every language.
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def convert(attribute: Attribute, kind: Kind) -> Attribute:
    """Numbers and dates become labels by their text, and dates become numbers as days since 1970.

    A label that is no number or date becomes missing. If that is all of them, it is a UserError.
    """
    if kind is attribute.kind:
        return attribute
    if kind.has_labels:
        labelled = attribute if attribute.kind.has_labels else _labelled(attribute)
        return replace(labelled, kind=kind, date_format=None)
    if attribute.kind.has_labels:
        parsed = np.array([*(parse(label, kind) for label in attribute.labels), np.nan])
        values = parsed.take(attribute.values)
    else:
        values = attribute.values / DAY if kind is Kind.NUMERIC else np.full(len(attribute.values), np.nan)
    if np.isnan(values).all() and not attribute.missing.all():
        raise UserError(f"None of the values of {quoted(attribute.name)} can be read as {KIND_WORDS[kind]}.")
    return replace(attribute, kind=kind, values=values, labels=(), date_format=None)


def _labelled(attribute: Attribute) -> Attribute:
    ranking = attribute.ranking
    codes = ranking.codes.astype(np.int32)
    codes[codes == len(ranking.values)] = MISSING_CODE
    labels = tuple(attribute.value_text(value) or "" for value in ranking.values)
    return replace(attribute, kind=Kind.NOMINAL, values=codes, labels=labels)


class ChangeType(ColumnStep, frozen=True, tag="change-type"):
    kind: Kind

    def describe(self, table: Dataset) -> str:
        words = f"Turn {names(table, self.attributes)} into {KIND_WORDS[self.kind]}"
        if self.kind.has_labels:
            return words
        attributes = [table.attributes[index] for index in self.attributes]
        if sum(len(attribute.labels) for attribute in attributes) > _MOST_COUNTED:
            return f"{words} (missing for any other label)"
        if lost := sum(np.isnan(parse(label, self.kind)) for a in attributes for label in a.labels):
            return f"{words} (missing for {counted(lost, 'other label')})"
        return f"{words} (days since 1970)" if all(a.kind is Kind.DATE for a in attributes) else words

    def change(self, attribute: Attribute) -> Attribute:
        return convert(attribute, self.kind)


class ReadAsWords(ColumnStep, frozen=True, tag="read-as-words"):
    """Makes the attributes text, which a model either reads by its words or sets aside."""

    words: bool = True

    def describe(self, table: Dataset) -> str:
        which = names(table, self.attributes)
        return f"Read {which} as words" if self.words else f"Set the text of {which} aside"

    def change(self, attribute: Attribute) -> Attribute:
        return replace(convert(attribute, Kind.TEXT), as_words=self.words)


class DatePart(StrEnum):
    MONTH = "month"
    WEEKDAY = "weekday"


PART_WORDS = {DatePart.MONTH: "the month", DatePart.WEEKDAY: "the weekday"}


class TakeDatePart(ColumnStep, frozen=True, tag="date-part"):
    part: DatePart

    def describe(self, table: Dataset) -> str:
        return f"Turn {names(table, self.attributes)} into {PART_WORDS[self.part]}"

    def change(self, attribute: Attribute) -> Attribute:
        if attribute.kind is not Kind.DATE:
            raise UserError(f"{quoted(attribute.name)} no longer holds dates.")
        known = np.isfinite(attribute.values)
        days = (np.where(known, attribute.values, 0) // DAY).astype(np.int64)
        if self.part is DatePart.MONTH:
            codes = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) % 12
        else:
            codes = (days + WEEKDAYS.index("Thu")) % 7  # 1970 began on a Thursday.
        return replace(
            attribute,
            kind=Kind.NOMINAL,
            values=np.where(known, codes, MISSING_CODE).astype(np.int32),
            labels=MONTHS if self.part is DatePart.MONTH else WEEKDAYS,
            date_format=None,
        )
