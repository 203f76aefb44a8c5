"""What a report is made of. All text is plain; a format escapes it as it needs to."""

from dataclasses import dataclass
from typing import Any, Literal

# In CSS pixels: the text column, and half of it, which is also all that a phone has.
WIDE, NARROW = 720, 344

Role = Literal["body", "note", "subheading", "code"]
Tone = Literal["good", "warning", "problem"]


@dataclass(frozen=True)
class Paragraph:
    text: str
    role: Role = "body"


@dataclass(frozen=True)
class Callout:
    title: str
    headline: str
    detail: str
    tone: Tone


@dataclass(frozen=True)
class Cautions:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Svg:
    svg: str
    width: int
    height: int


@dataclass(frozen=True)
class TextTable:
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numeric: tuple[int, ...]  # the columns to align on the right


@dataclass(frozen=True)
class Figure:
    title: str
    caption: str
    picture: Svg
    # The same chart laid out for a phone, or a list in its place, where `picture` is wide.
    narrow: Svg | TextTable | None = None


@dataclass(frozen=True)
class Figures:
    """Narrow figures stand two abreast."""

    figures: tuple[Figure, ...]


@dataclass(frozen=True)
class Facts:
    """Each name with its lines."""

    entries: tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True)
class TrialTables:
    """The tables that the page's script adds up."""

    tables: dict[str, Any]


Block = Paragraph | Callout | Cautions | Figures | TextTable | Facts | TrialTables


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    blocks: tuple[Block, ...]

    @property
    def printable(self) -> bool:
        return not any(isinstance(block, TrialTables) for block in self.blocks)


@dataclass(frozen=True)
class Report:
    title: str
    byline: str
    sections: tuple[Section, ...]
