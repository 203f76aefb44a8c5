"""Making Chinese and Japanese text in a PDF copy and search as it was written.

Fonts draw many an ideograph and its radical with one glyph, which Qt then declares to be the radical.
"""

import re

from PySide6.QtGui import QTextLayout

from nbgui.gui.report.pdf.pieces import Style, font

_TEXT_MAP = re.compile(rb"beginbfrange.*?endbfrange", re.DOTALL)
_RADICAL = re.compile(rb"<(2E[89A-F][0-9A-F]|2F[0-9A-D][0-9A-F])>")
_IDEOGRAPH = re.compile("[\u3400-\u9fff]")


def with_ideographs(pdf: bytes, text: str) -> bytes:
    """`text` holds all that was written. The length stays the same, and with it the file's offsets."""
    written = {_glyphs(mark): mark for mark in set(_IDEOGRAPH.findall(text))}

    def ideograph(radical: re.Match[bytes]) -> bytes:
        mark = chr(int(radical[1], 16))
        return b"<%04X>" % ord(written.get(_glyphs(mark), mark))

    return _TEXT_MAP.sub(lambda found: _RADICAL.sub(ideograph, found[0]), pdf)


def _glyphs(mark: str) -> tuple[int, ...]:
    # After an ideograph, a radical is taken from the same font as ideographs are.
    layout = QTextLayout(f"語{mark}", font(Style()))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return tuple(index for run in layout.glyphRuns(1, 1) for index in run.glyphIndexes())
