"""The report's blocks as pieces, in the look of the HTML page."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtGui import QFontMetricsF

from nbgui.core.reports.page.blocks import (
    NARROW,
    WIDE,
    Block,
    Callout,
    Cautions,
    Facts,
    Figure,
    Figures,
    Paragraph,
    Report,
    Section,
    TextTable,
)
from nbgui.core.reports.page.canvas import ACCENT, GOOD, MUTED, PROBLEM, RULE, TRACK, WARNING
from nbgui.gui.report.pdf.pieces import (
    Piece,
    Style,
    box,
    drawing,
    font,
    lines_of,
    paragraph,
    placed,
    spaced,
    stacked,
)

BODY, SMALL = Style(), Style(14)
NOTE = Style(13, MUTED, leading=1.4)
CODE = Style(13, fixed=True)
TITLE = Style(14, bold=True)
_TONES = {"good": (GOOD, "#e8f6ef"), "warning": (WARNING, "#fdf5e2"), "problem": (PROBLEM, "#fdedee")}
_CAUTION = "#e6a93a"
_CELL_GAP = 16
_NAME_COLUMN = 96


def masthead(report: Report) -> Piece:
    byline = paragraph(report.byline, Style(14, ACCENT, bold=True), WIDE)
    return stacked([byline, spaced(paragraph(report.title, Style(32, bold=True, leading=1.25), WIDE), 2)])


def section_pieces(section: Section) -> Iterator[Piece]:
    heading = paragraph(section.title, Style(21, bold=True), WIDE)
    yield spaced(stacked([box(WIDE, 1, RULE), spaced(heading, 14)]), 24, leads=True)
    for place, block in enumerate(section.blocks):
        pieces = list(_pieces(block))
        # A sentence that introduces a picture, a table or a command stays with it.
        following = section.blocks[place + 1] if place + 1 < len(section.blocks) else None
        if isinstance(block, Paragraph) and block.role == "body" and _is_introduced(following):
            pieces = [replace(piece, leads=True) for piece in pieces]
        yield from (replace(pieces[0], gap=6) if place == 0 else pieces[0], *pieces[1:])


def _is_introduced(block: Block | None) -> bool:
    return isinstance(block, Figures | TextTable) or (isinstance(block, Paragraph) and block.role == "code")


def _pieces(block: Block) -> Iterator[Piece]:
    match block:
        case Paragraph(role="body"):
            yield from _body(block.text)
        case Paragraph():
            yield _text(block)
        case Callout():
            yield _callout(block)
        case Cautions():
            for item in block.items:
                words = paragraph(item, SMALL, WIDE - 16)
                yield spaced(placed([(0, 0, box(3, words.height, _CAUTION)), (16, 0, words)]), 9)
        case Figures(figures=figures):
            for first in range(0, len(figures), 2):
                pair = zip((0, WIDE - NARROW), figures[first : first + 2], strict=False)
                yield spaced(placed([(x, 0, _figure(figure)) for x, figure in pair]), 16)
        case TextTable():
            yield from _table(block)
        case Facts():
            yield from _facts(block)


def _body(text: str) -> Iterator[Piece]:
    """A long paragraph may run over the page, but leaves three lines or more on either side."""
    lines = lines_of(text, BODY, WIDE)
    for place, line in enumerate(lines):
        ends_page = place == len(lines) - 1 or 2 <= place < len(lines) - 3
        yield spaced(line, 0 if place else 8, leads=not ends_page)


def _facts(facts: Facts) -> Iterator[Piece]:
    """On one page with what follows them, if a page can hold that."""
    for name, lines in facts.entries:
        for place, line in enumerate(lines):
            label = paragraph("" if place else name, replace(SMALL, colour=MUTED), _NAME_COLUMN)
            words = paragraph(line, SMALL, WIDE - _NAME_COLUMN)
            yield spaced(placed([(0, 0, label), (_NAME_COLUMN, 0, words)]), 0 if place else 6, leads=True)


def _text(block: Paragraph) -> Piece:
    match block.role:
        case "subheading":
            return spaced(paragraph(block.text, Style(16, bold=True), WIDE), 20, leads=True)
        case "code":
            # Qt would break a line inside --seed.
            letters = int((WIDE - 50) / QFontMetricsF(font(CODE)).horizontalAdvance("m"))
            lines = textwrap.wrap(block.text, letters, break_on_hyphens=False)
            return _panel(stacked([paragraph(line, CODE, WIDE - 40) for line in lines]), TRACK, 10)
        case _:
            return spaced(paragraph(block.text, NOTE, WIDE), 8)


def _panel(inside: Piece, colour: str, padding: float) -> Piece:
    return spaced(
        placed([(0, 0, box(WIDE, inside.height + 2 * padding, colour, 8)), (20, padding, inside)]), 8
    )


def _callout(block: Callout) -> Piece:
    ink, background = _TONES[block.tone]
    lines = [
        paragraph(block.title, replace(TITLE, colour=ink), WIDE - 40),
        spaced(paragraph(block.headline, Style(19, bold=True, leading=1.35), WIDE - 40), 2),
        spaced(paragraph(block.detail, BODY, WIDE - 40), 4),
    ]
    return _panel(stacked(lines), background, 14)


def _figure(figure: Figure) -> Piece:
    width = figure.picture.width
    title, caption = paragraph(figure.title, TITLE, width), paragraph(figure.caption, NOTE, width)
    return stacked([title, spaced(drawing(figure.picture), 4), spaced(caption, 5)])


def _table(table: TextTable) -> Iterator[Piece]:
    """Whole if a page can hold it, so that no row is parted from its column's name."""
    metrics = QFontMetricsF(font(SMALL))
    columns = zip(table.columns, *table.rows, strict=True)
    wanted = [min(240, max(map(metrics.horizontalAdvance, column)) + 4) for column in columns]
    fixed = sum(wanted[at] for at in table.numeric)
    stretch = (WIDE - _CELL_GAP * (len(wanted) - 1) - fixed) / (sum(wanted) - fixed)
    widths = [width if at in table.numeric else width * stretch for at, width in enumerate(wanted)]

    def line(cells: tuple[str, ...], style: Style) -> Piece:
        parts = [
            (sum(widths[:at]) + at * _CELL_GAP, 0.0, paragraph(cell, style, widths[at], at in table.numeric))
            for at, cell in enumerate(cells)
        ]
        return stacked([spaced(placed(parts), 3), spaced(box(WIDE, 0.7, RULE), 3)])

    yield spaced(paragraph(table.title, TITLE, WIDE), 18, leads=True)
    yield replace(line(table.columns, NOTE), leads=True)
    for place, row in enumerate(table.rows):
        yield replace(line(row, SMALL), leads=place < len(table.rows) - 1)
