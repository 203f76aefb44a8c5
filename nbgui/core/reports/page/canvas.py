"""Drawing in the plain part of SVG that browsers and Qt show alike."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from nbgui.core.formatting import short
from nbgui.core.reports.page.blocks import Svg
from nbgui.core.reports.page.templates import template

INK, MUTED, FAINT, RULE, TRACK = "#1c1f27", "#616877", "#9ba1ae", "#e2e4ea", "#f0f1f5"
ACCENT, GOOD, WARNING, PROBLEM = "#4f5bd5", "#157f57", "#9a6200", "#c5303e"
SIZE = 12
LINE = 18
LEADING = 14  # between the lines of one name
LONGEST_NAME = 120


def text_width(text: str, size: float = SIZE) -> float:
    """On the generous side, since the reader's font is not known."""
    return size * sum(map(_ems, text))


def wrapped(text: str, width: float, size: float = SIZE) -> list[str]:
    """Its lines, broken between words where that is possible."""
    lines = [""]
    for word in re.findall(r"[^ _/-]*[ _/-]*", short(text, LONGEST_NAME)):
        for part in [word] if text_width(word.rstrip(), size) <= width else word:
            if lines[-1] and text_width((lines[-1] + part).rstrip(), size) > width + 1e-6:
                lines.append("")
            lines[-1] += part
    return [line.strip() for line in lines]


def widest(texts: Iterable[str], most: float) -> float:
    return min(most, max((text_width(short(text, LONGEST_NAME)) for text in texts), default=0.0))


def tint(colour: str, strength: float) -> str:
    """From white at 0 to the colour at 1."""
    channels = bytes.fromhex(colour[1:])
    return "#" + bytes(round(255 + (channel - 255) * strength) for channel in channels).hex()


def ink_on(colour: str) -> str:
    """Black or white, whichever stands out more."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:]))
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else "#ffffff"


def _ems(mark: str) -> float:
    if mark in "MWmw%@…" or unicodedata.east_asian_width(mark) in "WF":
        return 1.0
    return 0.34 if mark in "iljtfrI.,:;'!|() " else 0.7 if mark.isupper() else 0.6


class Canvas:
    def __init__(self, width: int) -> None:
        self.width = width
        self._shapes: list[tuple[str, dict[str, object], str]] = []

    def box(self, x: float, y: float, width: float, height: float, fill: str, **style: object) -> None:
        self._add("rect", x=x, y=y, width=width, height=height, fill=fill, **style)

    def line(self, points: Iterable[tuple[float, float]], stroke: str, **style: object) -> None:
        self._add("polyline", points=_joined(points), fill="none", stroke=stroke, **style)

    def area(self, points: Iterable[tuple[float, float]], fill: str, opacity: float) -> None:
        self._add("polygon", points=_joined(points), fill=fill, fill_opacity=opacity)

    def text(
        self, x: float, y: float, words: str, fill: str = INK, anchor: str = "start", **style: object
    ) -> None:
        """`y` is the middle of the line."""
        self._add("text", words, x=x, y=y + 0.35 * SIZE, fill=fill, text_anchor=anchor, **style)

    def lines(
        self,
        x: float,
        y: float,
        lines: Sequence[str],
        fill: str = INK,
        anchor: str = "start",
        **style: object,
    ) -> None:
        """`y` is the middle of them all."""
        for place, line in enumerate(lines):
            self.text(x, y + (place - (len(lines) - 1) / 2) * LEADING, line, fill, anchor, **style)

    def upright_text(
        self, x: float, y: float, words: str, fill: str = INK, anchor: str = "start", **style: object
    ) -> None:
        self.text(0, 0, words, fill, anchor, **style, transform=f"translate({x:.1f} {y:.1f}) rotate(-90)")

    def legend(self, top: float, entries: Sequence[tuple[str, str, str | None]]) -> float:
        """Each entry is a name, a colour, and a line's dashes or None for a box. Returns where it ends."""
        x, y = 0.0, top + LINE / 2
        for name, colour, dashes in entries:
            lines, mark = wrapped(name, self.width - 30), 10 if dashes is None else 22
            if x and x + mark + 6 + text_width(name) > self.width:
                x, y = 0, y + LINE
            if dashes is None:
                self.box(x, y - 5, mark, 10, colour, rx=2)
            else:
                self.line([(x, y), (x + mark, y)], colour, stroke_width=2, stroke_dasharray=dashes)
            self.lines(x + mark + 6, y + (len(lines) - 1) * LEADING / 2, lines)
            y += (len(lines) - 1) * LEADING
            x += mark + 6 + text_width(name) + 12
        return y + LINE / 2

    def picture(self, height: float) -> Svg:
        size = {"width": self.width, "height": round(height)}
        return Svg(template("picture.svg").render(shapes=self._shapes, **size), **size)

    def _add(self, tag: str, words: str = "", /, **style: object) -> None:
        attributes = {
            name.replace("_", "-"): f"{value:.2f}".rstrip("0").rstrip(".")
            if isinstance(value, float)
            else value
            for name, value in style.items()
        }
        self._shapes.append((tag, attributes, words))


def _joined(points: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
