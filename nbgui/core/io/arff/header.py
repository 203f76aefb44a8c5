"""Everything up to @data."""

import math
import re
from collections import Counter
from dataclasses import dataclass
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


@dataclass
class Declaration:
    line: int
    name: str
    # The type as liac-arff is given it.
    clean_type: str
    weight: float = 1.0
    date_format: str | None = None
    kind: Kind = Kind.NUMERIC
    labels: tuple[str, ...] = ()

    def refusal(self, cause: str) -> UserError:
        return UserError(f"Line {self.line}, attribute {quoted(self.name)}: {cause}")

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
    declarations: list[Declaration]
    # The line of @data, and whatever stands on it after that word.
    data_line: int
    first_row: str


def read_header(lines: Lines) -> Header:
    comments: list[str] = []
    relation: str | None = None
    declarations: list[Declaration] = []
    for number, line in enumerate(lines.reporting(iter(lines.line, "")), 1):
        words = tokens.split(line[:-1])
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
            first_row = _DATA_KEYWORD.sub("", line[:-1], count=1)
            _decode(declarations, lines)
            return Header(relation or "", description, declarations, number, first_row)
        else:
            following = "@attribute or @data" if declarations else "@attribute"
            expected = "@relation" if relation is None else following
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


def _declaration(number: int, words: list[str]) -> Declaration:
    if len(words) < 2:
        raise UserError(f"Line {number} needs a name and a type after @attribute.")
    written, rest = tokens.value(words[1]), words[2:]
    found, kind = Declaration(number, tokens.value(words[0]), liac.clean(written)), written.lower()
    if words[1] == "{":
        if "}" not in rest:
            raise found.refusal("its labels must end with } on the same line.")
        labels, rest = rest[: rest.index("}")], rest[rest.index("}") + 1 :]
        found.clean_type = "{" + ",".join(map(liac.clean, map(tokens.value, labels))) + "}"
    elif kind == "relational":
        raise found.refusal("it is relational, and Naive Bayes has no use for nested tables.")
    elif kind == "date":
        found.clean_type, found.date_format = "string", ISO_PATTERN
        if rest and rest[0] != "{":
            found.date_format, rest = tokens.value(rest[0]), rest[1:]
    elif kind == "integer":  # liac-arff would cut the fractions off its values.
        found.clean_type = "numeric"
    if rest[:1] == ["{"] and rest[2:3] == ["}"]:
        found.weight = parse_weight(number, rest)
    return found


def _decode(declarations: list[Declaration], lines: Lines) -> None:
    """Fill in the kinds and labels. A wide table has few different types, and each is decoded once."""
    types = list(dict.fromkeys(declaration.clean_type for declaration in declarations))
    try:
        decoded = dict(zip(types, liac.declared(lines.reporting(types)), strict=True))
    except arff.ArffException as error:
        bad = next(found for found in declarations if found.clean_type == types[error.line - 2])
        raise bad.refusal(
            f"{quoted(bad.clean_type)} is not numeric, string, date or a list of labels. "
            "If the name has spaces, put it in quotes."
        ) from None
    named: dict[str, Declaration] = {}
    for found in lines.reporting(declarations):
        if named.setdefault(found.name, found) is not found:
            raise UserError(f"Line {found.line} declares {quoted(found.name)} again. Rename one of them.")
        if isinstance(declared := decoded[found.clean_type], list):
            found.kind, found.labels = Kind.NOMINAL, tuple(declared)
            if len(set(declared)) < len(declared):
                twice = Counter(declared).most_common(1)[0][0]
                raise found.refusal(f"the label {quoted(twice)} is declared twice. Remove one.")
        elif found.date_format is not None:
            found.kind = Kind.DATE
            try:
                DatePattern(found.date_format)
            except ValueError as error:
                cause = f"{quoted(str(error))} has no meaning in a date pattern. Write one like yyyy-MM-dd."
                raise found.refusal(cause) from None
        elif declared == "STRING":
            found.kind = Kind.TEXT
