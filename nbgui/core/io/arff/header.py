"""Everything up to @data."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import arff

from nbgui.core.data.dataset import Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import quoted
from nbgui.core.io.arff import liac, tokens
from nbgui.core.io.arff.dates import ISO_PATTERN, DatePattern
from nbgui.core.io.text import Lines
from nbgui.core.limits import HEAVIEST, MAX_ATTRIBUTES

_DATA_KEYWORD = re.compile(r"""[\x00- ,]*['"]?@data['"]?""", re.IGNORECASE)


@dataclass(frozen=True)
class Declaration:
    line: int
    name: str
    # The type as liac-arff is given it.
    clean_type: str
    weight: float = 1.0
    date_format: str | None = None
    kind: Kind = Kind.NUMERIC
    labels: tuple[str, ...] = ()

    @property
    def clean_line(self) -> str:
        return f"@attribute {liac.clean(self.name)} {self.clean_type}"

    @cached_property
    def code_of(self) -> dict[str, int]:
        return {label: code for code, label in enumerate(self.labels)}

    @cached_property
    def dates(self) -> DatePattern:
        return DatePattern(self.date_format or ISO_PATTERN)


@dataclass(frozen=True)
class Header:
    relation: str
    description: str
    declarations: tuple[Declaration, ...]
    # The line of @data, and whatever stands on it after that word.
    data_line: int
    first_row: str


def read_header(lines: Lines) -> Header:
    comments: list[str] = []
    relation: str | None = None
    declarations: list[Declaration] = []
    for number, line in _numbered(lines):
        words = tokens.split(line)
        keyword = tokens.value(words[0]).lower() if words else None
        if keyword is None:
            if not declarations and line.lstrip().startswith("%"):
                comments.append(line.lstrip()[1:].removeprefix(" ").rstrip())
        elif keyword == "@relation" and relation is None:
            relation = " ".join(map(tokens.value, words[1:]))
        elif keyword == "@attribute" and relation is not None:
            declarations.append(_declaration(number, words[1:]))
            if len(declarations) > MAX_ATTRIBUTES:
                raise UserError(f"It has more than the limit of {MAX_ATTRIBUTES:,} attributes.")
        elif keyword == "@data" and declarations:
            description = "\n".join(comments).strip("\n")
            first_row = _DATA_KEYWORD.sub("", line, count=1)
            return Header(relation or "", description, _decoded(declarations, lines), number, first_row)
        else:
            expected = (
                "@relation" if relation is None else "@attribute or @data" if declarations else "@attribute"
            )
            raise UserError(
                f"Line {number} has {quoted(line.strip())} where {expected} should be. "
                "If it is a comment, start it with %."
            )
    raise UserError("It ends before its @data line, so it is cut off or is not ARFF.")


def parse_number(text: str) -> float:
    """As Java reads a number, which may be hexadecimal or end in d or f. Raises ValueError."""
    if "_" in text or not text.isascii():
        raise ValueError(text)
    try:
        return float(text)
    except ValueError:
        text = text.strip().lower()
        if re.fullmatch(r"[+-]?0x.*p[+-]?\d+[df]?", text):
            try:
                return float.fromhex(text.rstrip("df"))
            except OverflowError:  # Java gives infinity, as it does for 1e999.
                return -math.inf if text.startswith("-") else math.inf
        return float(re.sub(r"(?<=[\d.])[df]$", "", text))


def parse_weight(number: int, words: list[str]) -> float:
    """From the tokens that follow a declaration or a row, which start with a brace."""
    try:
        weight = parse_number(tokens.value(words[1])) if words[2:3] == ["}"] else math.nan
    except ValueError:
        weight = math.nan
    if not 0 <= weight <= HEAVIEST:
        raise UserError(
            f"Line {number} has the weight {quoted(''.join(words))}. "
            f"Write a number from 0 to {HEAVIEST:g}, as in {{0.5}}."
        )
    return weight


def _numbered(lines: Lines) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(lines.line, ""), 1):
        if number % 256 == 0:
            lines.report()
        yield number, line[:-1]


def _declaration(number: int, words: list[str]) -> Declaration:
    if len(words) < 2:
        raise UserError(f"Line {number} needs a name and a type after @attribute.")
    name, kind, rest = tokens.value(words[0]), tokens.value(words[1]).lower(), words[2:]
    where = f"Line {number}, attribute {quoted(name)}"
    date_format = None
    if words[1] == "{":
        if "}" not in rest:
            raise UserError(f"{where}: its labels must end with }} on the same line.")
        labels, rest = rest[: rest.index("}")], rest[rest.index("}") + 1 :]
        clean_type = "{" + ",".join(liac.clean(tokens.value(label)) for label in labels) + "}"
    elif kind == "relational":
        raise UserError(f"{where}: it is relational, and Naive Bayes has no use for nested tables.")
    elif kind == "date":
        clean_type, date_format = "string", ISO_PATTERN
        if rest and rest[0] != "{":
            date_format, rest = tokens.value(rest[0]), rest[1:]
    else:
        # liac-arff would cut the fractions off an integer attribute's values.
        clean_type = liac.clean("numeric" if kind == "integer" else tokens.value(words[1]))
    weight = parse_weight(number, rest) if rest[:1] == ["{"] and rest[2:3] == ["}"] else 1.0
    return Declaration(number, name, clean_type, weight, date_format)


def _decoded(declarations: list[Declaration], lines: Lines) -> tuple[Declaration, ...]:
    def clean_lines() -> Iterator[str]:
        for declaration in declarations:
            lines.report()
            yield declaration.clean_line

    try:
        types = liac.declared(clean_lines())
    except arff.ArffException as error:
        bad = declarations[error.line - 2]
        if isinstance(error, arff.BadAttributeName):
            raise UserError(
                f"Line {bad.line} declares {quoted(bad.name)} again. Rename one of them."
            ) from None
        raise UserError(
            f"Line {bad.line}, attribute {quoted(bad.name)}: {quoted(bad.clean_type)} is not numeric, "
            "string, date or a list of labels. If the name has spaces, put it in quotes."
        ) from None
    return tuple(map(_typed, declarations, types))


def _typed(declaration: Declaration, declared: str | list[str]) -> Declaration:
    where = f"Line {declaration.line}, attribute {quoted(declaration.name)}"
    if isinstance(declared, list):
        if len(set(declared)) < len(declared):
            twice = Counter(declared).most_common(1)[0][0]
            raise UserError(f"{where}: the label {quoted(twice)} is declared twice. Remove one.")
        return replace(declaration, kind=Kind.NOMINAL, labels=tuple(declared))
    if declaration.date_format is None:
        return replace(declaration, kind=Kind.TEXT) if declared == "STRING" else declaration
    try:
        DatePattern(declaration.date_format)
    except ValueError as error:
        raise UserError(
            f"{where}: {quoted(str(error))} has no meaning in a date pattern. Write one like yyyy-MM-dd."
        ) from None
    return replace(declaration, kind=Kind.DATE)
