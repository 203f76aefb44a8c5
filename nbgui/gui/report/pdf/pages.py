"""Breaking the report into pages, and writing them. Any thread may do it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QLocale, QMarginsF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from nbgui import __version__
from nbgui.core.formatting import short
from nbgui.core.io.atomic import replacing
from nbgui.core.reports.page.blocks import WIDE, Report
from nbgui.core.reports.page.canvas import MUTED
from nbgui.core.work import Progress, silent, stage
from nbgui.gui.report.pdf.ideographs import with_ideographs
from nbgui.gui.report.pdf.pieces import Piece, Style, paragraph, placed, stacked
from nbgui.gui.report.pdf.setting import masthead, section_pieces

# In the pixels of the text column, which make about 4 to the millimetre.
SIDE, TOP, BOTTOM = 80, 72, 88
_FOOTER = Style(11, MUTED)


def save_pdf(report: Report, path: Path, progress: Progress = silent) -> None:
    # Into memory first: Qt does not tell of a full disk.
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    _print(report, _writer(buffer, report), progress)
    with replacing(path) as scratch:
        scratch.write_bytes(with_ideographs(bytes(buffer.data().data()), repr(report)))
        progress(1.0)


def paginate(pieces: Iterable[Piece], room: float) -> list[list[Piece]]:
    pages: list[list[Piece]] = [[]]
    for group in _kept_together(pieces, room):
        if pages[-1] and stacked([*pages[-1], *group]).height > room:
            pages.append([])
        pages[-1] += group
    return pages


def _kept_together(pieces: Iterable[Piece], room: float) -> Iterator[list[Piece]]:
    group: list[Piece] = []
    for piece in pieces:
        if group and not group[-1].leads:
            yield group
            group = []
        elif len(group) > 1 and stacked([*group, piece]).height > room:
            # More than a page must part somewhere. The last piece moves on, as it may be a heading.
            yield group[:-1]
            group = group[-1:]
        group.append(piece)
    yield group


def _writer(buffer: QBuffer, report: Report) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    american = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.Letter if american else QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(96)
    writer.setTitle(report.title)
    writer.setCreator(f"nbgui {__version__}")
    return writer


def _print(report: Report, writer: QPdfWriter, progress: Progress) -> None:
    scale = writer.width() / (WIDE + 2 * SIDE)
    height = writer.height() / scale
    pieces, printable = [masthead(report)], [section for section in report.sections if section.printable]
    for done, section in enumerate(printable):
        progress(0.3 * done / len(printable))
        pieces += section_pieces(section)
    pages, drawing = paginate(pieces, height - TOP - BOTTOM), stage(progress, 0.3, 1)
    with QPainter(writer) as painter:
        painter.scale(scale, scale)
        for number, page in enumerate(pages):
            drawing(number / len(pages))
            if number:
                writer.newPage()
            title = paragraph(short(report.title, 50), _FOOTER, WIDE - 100)
            count = paragraph(f"Page {number + 1} of {len(pages)}", _FOOTER, WIDE, right=True)
            foot = height - BOTTOM + 28
            placed([(SIDE, TOP, stacked(page)), (SIDE, foot, title), (SIDE, foot, count)]).draw(painter)
