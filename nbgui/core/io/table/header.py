"""What the rows between a header and its data say about the columns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from nbgui.core.data.dataset import Kind
from nbgui.core.formatting import short

_ORANGE_KINDS = {"d": Kind.NOMINAL, "discrete": Kind.NOMINAL, "s": Kind.TEXT, "string": Kind.TEXT}
_ORANGE_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time|basket")
_ORANGE_FLAG = re.compile(r"[cmiw]|class|meta|ignore|weight|\S+=\S*")
_UNIT = re.compile(r"(?!(?i:int|float|double|num|real|str|text|char|bool|date|response))[^\s?]{1,8}")
_QUESTION_CODE = re.compile(r"[A-Za-z]{1,4}\d[\w.#]*")
_LONGEST_IN_FULL, _LONGEST_QUESTION = 50, 120


@dataclass(frozen=True)
class Declared:
    """By the places of the columns."""

    kinds: dict[int, Kind] = field(default_factory=dict)
    units: dict[int, str] = field(default_factory=dict)
    left_out: frozenset[int] = frozenset()
    target: int | None = None


def orange_declarations(rows: Sequence[list[str]]) -> Declared | None:
    """If the first two rows are Orange's types and flags. A type may also be a list of labels."""
    if len(rows) < 2 or not all(" " in cell or _ORANGE_TYPE.fullmatch(cell) for cell in rows[0] if cell):
        return None
    types, flags = rows[0], [cell.split() for cell in rows[1]]
    if not any(types) or not all(_ORANGE_FLAG.fullmatch(flag) for cell in flags for flag in cell):
        return None
    spelled_out = {"class", "meta"} & {flag for cell in flags for flag in cell}
    comes_again = any(
        len(cell) == 1 and row[c : c + 1] == [cell] for c, cell in enumerate(types) for row in rows[2:]
    )
    if not spelled_out and (comes_again or not any(map(_ORANGE_TYPE.fullmatch, types))):
        return None
    kinds = {c: Kind.NOMINAL if " " in cell else _ORANGE_KINDS.get(cell) for c, cell in enumerate(types)}
    roles = [{flag[0] for flag in cell if "=" not in flag} for cell in flags]
    return Declared(
        {column: kind for column, kind in kinds.items() if kind},
        left_out=frozenset(column for column, role in enumerate(roles) if role - {"c"}),
        target=next((column for column, role in enumerate(roles) if "c" in role), None),
    )


def declared_units(row: list[str], names: list[str]) -> Declared:
    """Short words such as kg or (m/s) below names that need no help. A database's types are no units."""
    cells = {column: cell.strip("()[]") for column, cell in enumerate(row) if cell.strip("-–—=: ")}
    named = [names[column] if column < len(names) else "" for column in cells]
    are_units = all(named) and len(set(named)) == len(named) and all(map(_UNIT.fullmatch, cells.values()))
    return Declared(units=cells if are_units and not set(named) & set(row) else {})


def joined_names(upper: list[str], lower: list[str]) -> list[str]:
    """Where one name stands for several columns, as a question does for its answers, each adds its own."""
    lower = lower + [""] * (len(upper) - len(lower))
    upper = upper + [""] * (len(lower) - len(upper))
    spread, group = [], ""
    for name, own in zip(upper, lower, strict=True):
        group = name or (group if own else "")
        spread.append(group)
    counts, owns = Counter(spread), Counter(lower)
    return [
        _item_name(name, own, owns[own] == 1) if not name or counts[name] > 1 else name
        for name, own in zip(spread, lower, strict=True)
    ]


def _item_name(question: str, item: str, is_unique: bool) -> str:
    """Long names are cut at their end, so there the item comes first. A whole statement needs no question."""
    if question and item and len(question) + len(item) > _LONGEST_IN_FULL:
        return item if is_unique and len(item.split()) > 2 else f"{item} ({question})"
    return (" " if question.endswith(("?", ":")) else ": ").join(filter(None, (question, item)))


def is_question_code(name: str) -> bool:
    return bool(_QUESTION_CODE.fullmatch(name))


def with_questions(names: list[str], lower: list[str]) -> list[str]:
    """A code such as Q1 says little without the question that stands below it."""
    # Qualtrics puts a dash between a question and each of its items.
    parts = [" ".join(cell.split()).removesuffix(" - Selected Choice").partition(" - ") for cell in lower]
    stems, items = Counter(stem for stem, _, _ in parts), Counter(item for _, _, item in parts)
    questions = [
        _item_name(stem, item, items[item] == 1) if stems[stem] > 1 else stem + dash + item
        for stem, dash, item in parts
    ] + [""] * len(names)
    return [
        f"{name}: {short(question, _LONGEST_QUESTION)}"
        if is_question_code(name) and (" " in question or question.endswith("?"))
        else name
        for name, question in zip(names, questions, strict=False)
    ]


def by_code(names: Iterable[str]) -> dict[str, str]:
    """The names that start with a question's code, by that code."""
    codes = {name: name.partition(": ")[0] for name in names if ": " in name}
    counts = Counter(codes.values())
    return {code: name for name, code in codes.items() if counts[code] == 1 and is_question_code(code)}
