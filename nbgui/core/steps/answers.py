"""Select-all answers, such as Tea;Coffee: finding them, and giving each answer a column of yes or no."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from nbgui.core.data.dataset import MISSING_CODE, Attribute, Dataset, Kind
from nbgui.core.data.labels import label_rows
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, quoted, short
from nbgui.core.steps.base import names
from nbgui.core.steps.new_columns import AddColumns, free_names

Separator = Literal[";", "|", ",", "\n"]
MOST_ANSWERS = 50
# A comma inside brackets belongs to its answer: Fruit (apples, pears).
_PARTING: dict[Separator, re.Pattern[str]] = {
    mark: re.compile(rf"{re.escape(mark)}(?![^()]{{0,200}}\))") for mark in (";", "|", "\n", ",")
}
_LABELS_JUDGED = 500
_LONGEST_QUESTION = 28
# Beyond so many answers, those that one row gives are taken for what was typed under "Other".
_FEW_ANSWERS = 12


class SplitAnswers(AddColumns, frozen=True, tag="split-answers"):
    """A row without any answer is missing in all the columns."""

    separator: Separator
    answers: Annotated[tuple[str, ...], Meta(min_length=1)]
    titles: tuple[str, ...]

    @property
    def column_names(self) -> tuple[str, ...]:
        return self.titles

    def describe(self, table: Dataset) -> str:
        return f"Split {names(table, self.attributes)} into {counted(len(self.titles), 'yes/no column')}"

    def make(self, sources: list[Attribute]) -> list[Attribute]:
        (source,) = sources
        if not source.kind.has_labels:
            raise UserError(f"{quoted(source.name)} no longer holds answers.")
        # An answer that holds the separator is known by its first part.
        parted = (_answers(answer.casefold(), self.separator) or [""] for answer in self.answers)
        place = {parts[0]: at for at, parts in enumerate(parted)}
        ticks = np.zeros((len(self.answers), len(source.labels) + 1), np.int32)
        ticks[:, -1] = MISSING_CODE
        for code, label in enumerate(source.labels):
            given = [place.get(answer.casefold()) for answer in _answers(label, self.separator)]
            ticks[[at for at in given if at is not None], code] = 1
        return [Attribute("", Kind.NOMINAL, line.take(source.values), ("no", "yes")) for line in ticks]


def splitting(table: Dataset, index: int) -> SplitAnswers:
    """The step for the attribute's commonest answers."""
    attribute = table.attributes[index]
    separator = _mark_among(_some_labels(attribute))
    if separator is None:
        raise UserError(
            f"No cell of {quoted(attribute.name)} has answers parted by commas, semicolons or bars."
        )
    rows = _rows_of_answers(attribute, separator)
    fewest = 2 if len(rows) > _FEW_ANSWERS else 1
    answers = sorted(
        (text for text, count in rows.most_common(MOST_ANSWERS) if count >= fewest), key=_in_order
    )
    if not answers:
        raise UserError(f"No answer in {quoted(attribute.name)} is given more than once.")
    titles = free_names(table, [answer_title(attribute, answer) for answer in answers])
    return SplitAnswers((index,), separator, tuple(answers), titles)


def answer_title(question: Attribute, answer: str) -> str:
    """Names are cut at their end, so a long question must leave room for the answer."""
    name = question.name
    if len(name) > _LONGEST_QUESTION:
        name = short(name, _LONGEST_QUESTION).rpartition(" ")[0] or name[:_LONGEST_QUESTION]
        return f"{name}… {answer}"
    return f"{name}: {answer}"


def _rows_of_answers(attribute: Attribute, separator: Separator) -> Counter[str]:
    """Parts that are only ever written together, as “Childcare, on-site” may be, are one answer."""
    counts, spelled = label_rows(attribute), dict[str, str]()
    holders: dict[str, list[int]] = {}
    for code in np.flatnonzero(counts).tolist():
        for part in _answers(attribute.labels[code], separator):
            holders.setdefault(spelled.setdefault(part.casefold(), part), []).append(code)
    together: dict[tuple[int, ...], list[str]] = {}
    for part, codes in holders.items():
        together.setdefault(tuple(codes), []).append(part)
    rows = Counter[str]()
    for codes_held, parts in together.items():
        whole = ", ".join(parts)
        is_one = len(codes_held) > 1 and all(whole in attribute.labels[code] for code in codes_held)
        rows.update(dict.fromkeys([whole] if is_one else parts, int(counts.take(codes_held).sum())))
    return rows


def has_marks(attribute: Attribute) -> bool:
    """Whether there is anything to split it at, by a quick look."""
    return _mark_among(_some_labels(attribute)) is not None


def _some_labels(attribute: Attribute) -> tuple[str, ...]:
    return attribute.labels[:: 1 + len(attribute.labels) // _LABELS_JUDGED]


def select_all_mark(attribute: Attribute) -> Separator | None:
    """What parts its answers, if it looks like a select-all question.

    Its answers recur in different company, and one of them comes first in one cell and later in another.
    That leaves out Smith, Anna and Paris, France, whose parts keep their places.
    """
    labels = _some_labels(attribute)
    if (separator := _mark_among(labels)) is None:
        return None
    cells = [answers for label in labels if (answers := _answers(label[:2_000], separator))]
    company = Counter(answer for answers in cells for answer in answers)
    recurring = sum(count for _, count in company.most_common(MOST_ANSWERS) if count > 1)
    moves = {answers[0] for answers in cells} & {answer for answers in cells for answer in answers[1:]}
    return separator if moves and recurring >= 2 / 3 * company.total() else None


def _mark_among(labels: Sequence[str]) -> Separator | None:
    """Commas come last, as answers that are parted by another mark may hold them."""
    joined = "".join(label[:2_000] for label in labels)
    counts = {mark: joined.count(mark) for mark in _PARTING}
    return next((mark for mark, count in counts.items() if 10 * count > counts[","]), None)


def _answers(label: str, separator: Separator) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, _PARTING[separator].split(label)))))


def _in_order(answer: str) -> tuple[int, str]:
    """Codes by their size, and words by the alphabet."""
    return len(answer) if answer.isdecimal() else 2**31, answer.casefold()
