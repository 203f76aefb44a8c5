"""A picture laid out afresh on paper of a given size, under its title and over its notes."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFontInfo, QFontMetricsF, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from nbgui.gui.look import theme
from nbgui.gui.widgets.shortening import noting_shortened
from nbgui.gui.widgets.text import one_line

FORMATS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF document"}
INCH = 25.4  # in millimetres
LEAST_POINTS = 6  # Most journals allow no smaller text.

_MARGIN, _GAP = 8, 6
_NARROWEST, _WIDEST = 120, 20_000
_SHRINKING = 1, 0.88, 0.76
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip
_MOST_SPELLED_OUT = 40
_MOST_PIXELS = 30e6


@dataclass(frozen=True)
class Paper:
    """In millimetres. Without a height, it is as tall as suits the picture."""

    width: float
    height: float | None
    points: float  # the size of ordinary text
    titled: bool = True


class Printable(Protocol):
    """What a Picture offers."""

    def accessibleName(self) -> str: ...
    def note(self) -> str: ...
    def minimumSizeHint(self) -> QSize: ...
    def paper_height(self, width: int) -> int: ...
    def least_paper_height(self, width: int) -> int: ...
    def sized(self, size: QSize) -> AbstractContextManager[None]: ...
    def paint(self, painter: QPainter, rect: QRectF) -> None: ...


class Sheet:
    """It is laid out in the screen's pixels at the ordinary size, and then scaled to the paper as a whole.

    `points` is the size at which text comes out: less than was asked, if the picture needs more room.
    """

    def __init__(self, picture: Printable, paper: Paper | QSize, dpi: int) -> None:
        """In place of the paper, it takes the size of the picture itself. `dpi` is the screen's."""
        self._picture, self._dpi = picture, dpi
        self._name = " ".join(picture.accessibleName().split())
        self._title = one_line(self._name) if isinstance(paper, QSize) or paper.titled else ""
        with theme.on_paper():
            self._note = picture.note()
            self._lay_out(paper if isinstance(paper, QSize) else self._shortening_least(paper))
            self.points = _em() * self._millimetres_a_pixel / INCH * 72
        self.millimetres = QSizeF(self._page) * self._millimetres_a_pixel

    @property
    def dots_per_inch(self) -> int:
        """Of a PNG. Journals ask for 600 in a column, and for 300 across the page."""
        width, height = self.millimetres.width(), self.millimetres.height()
        wanted = 600 if width <= 100 else 300 if width <= 260 else 200
        return min(wanted, int(INCH * math.sqrt(_MOST_PIXELS / (width * height))))

    def image(self, dots_per_inch: float | None = None) -> QImage:
        dots = (dots_per_inch or self.dots_per_inch) / INCH
        made = QImage((self.millimetres * dots).toSize().expandedTo(QSize(1, 1)), QImage.Format.Format_RGB32)
        made.fill(Qt.GlobalColor.white)
        self._print(made, made.width() / self._page.width())
        # So that it is placed in a document at its size.
        made.setDotsPerMeterX(round(1000 * dots))
        made.setDotsPerMeterY(round(1000 * dots))
        return made

    def svg(self) -> str:
        out = QBuffer()
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The default version cannot clip.
        drawing.setOutputDevice(out)
        drawing.setResolution(self._dpi)
        drawing.setSize(self._page.toSize())
        drawing.setViewBox(QRectF(0, 0, self._page.width(), self._page.height()))
        drawing.setTitle(self._name)
        drawing.setDescription("")
        self._print(drawing, 1)
        size = f'<svg width="{self.millimetres.width():.2f}mm" height="{self.millimetres.height():.2f}mm"'
        text = re.sub(r'<svg width="[^"]*" height="[^"]*"', size, _bytes(out).decode(), count=1)
        # Qt has measured the text at a size in whole pixels.
        text = re.sub(r'font-size="([\d.]+)"', lambda size: f'font-size="{int(float(size[1]) + 0.5)}"', text)
        # A reader without this system's font would otherwise get a serif one.
        return re.sub(r'font-family="([^"]*)"', r"""font-family="'\1', sans-serif" """, text)

    def pdf(self) -> bytes:
        out = QBuffer()
        out.open(QBuffer.OpenModeFlag.WriteOnly)
        document = QPdfWriter(out)
        document.setTitle(self._name)
        document.setResolution(self._dpi)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        document.setPageSize(QPageSize(self.millimetres, QPageSize.Unit.Millimeter, "", exactly))
        document.setPageMargins(QMarginsF())
        self._print(document, self._millimetres_a_pixel * self._dpi / INCH)
        return _bytes(out)

    def encoder(self, extension: str) -> Callable[[], bytes]:
        """Paints now. What it returns gives the file's content, and may be called in the worker."""
        if extension == ".png":
            return partial(_png, self.image())
        return partial(bytes, self.svg().encode() if extension == ".svg" else self.pdf())

    def _shortening_least(self, paper: Paper) -> Paper:
        """Slightly smaller text is better than shortened names."""
        self._notes, counts = self._note, {}
        for share in _SHRINKING:
            if share == 1 or share * paper.points >= LEAST_POINTS:
                self._arrange(tried := replace(paper, points=share * paper.points))
                counts[tried] = len(self._shortened())
                if not counts[tried]:
                    break
        return min(counts, key=counts.__getitem__)

    def _lay_out(self, paper: Paper | QSize) -> None:
        """Spelling names out takes room from the picture, which may then shorten others."""
        self._notes, names = self._note, list[str]()
        for _ in range(3):
            self._arrange(paper)
            if not (more := [name for name in self._shortened() if name not in names]):
                return
            names += more
            self._notes = f"{self._note}\n{_in_full(names)}".strip()
        self._arrange(paper)

    def _arrange(self, paper: Paper | QSize) -> None:
        if isinstance(paper, QSize):
            self._millimetres_a_pixel = INCH / self._dpi
            self._place(paper.width(), paper.height())
            return
        asked = int(paper.width / INCH * 72 / paper.points * _em()) - 2 * _MARGIN
        width = max(asked, self._picture.minimumSizeHint().width(), _NARROWEST)
        if paper.height is None:
            self._place(width, self._picture.paper_height(width))
        else:
            shape = paper.height / paper.width
            self._place(width, self._picture.least_paper_height(width))
            while (spare := shape * self._page.width() - self._page.height()) < 0 and width < _WIDEST:
                width = math.ceil(width * min(max(1 - spare / shape / width / 3, 1.05), 1.3))
                self._place(width, self._picture.least_paper_height(width))
            self._place(width, max(1, self._box.height() + int(spare)))
            self._page.setHeight(shape * self._page.width())
        self._millimetres_a_pixel = paper.width / self._page.width()

    def _place(self, width: int, height: int) -> None:
        above, below = _height(self._title, "strong", width), _height(self._notes, "small", width)
        self._box = QRect(_MARGIN, _MARGIN + above, width, height)
        self._page = QSizeF(width + 2 * _MARGIN, above + height + below + 2 * _MARGIN)

    def _shortened(self) -> list[str]:
        """The texts that the picture shortens at this size, in full."""
        scrap = QImage(1, 1, QImage.Format.Format_RGB32)
        with noting_shortened() as shorts, QPainter(scrap) as painter:
            self._paint_picture(painter)
        return list(shorts)

    def _paint_picture(self, painter: QPainter) -> None:
        painter.setFont(theme.font())
        with self._picture.sized(self._box.size()):
            self._picture.paint(painter, QRectF(0, 0, self._box.width(), self._box.height()))

    def _print(self, device: QPaintDevice, scale: float) -> None:
        box = QRectF(self._box)
        with theme.on_paper(), QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.fillRect(QRectF(0, 0, self._page.width(), self._page.height()), theme.colour("surface"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for text, top, role, colour in (
                (self._title, _MARGIN, "strong", "text"),
                (self._notes, box.bottom() + _GAP, "small", "muted"),
            ):
                painter.setFont(theme.font(role))
                painter.setPen(theme.colour(colour))
                painter.drawText(QRectF(box.left(), top, box.width(), 1), _WRAPPED, text)
            painter.translate(box.topLeft())
            self._paint_picture(painter)


def _em() -> int:
    return QFontInfo(theme.font()).pixelSize()


def _height(text: str, role: str, width: int) -> int:
    """With the gap that parts it from the picture."""
    needed = QFontMetricsF(theme.font(role)).boundingRect(QRectF(0, 0, width, 1), _WRAPPED, text)
    return math.ceil(needed.height()) + _GAP if text else 0


def _in_full(names: Sequence[str]) -> str:
    rest = [f"and {len(names) - _MOST_SPELLED_OUT:,} more"] * (len(names) > _MOST_SPELLED_OUT)
    return "In full: " + "; ".join([*map(one_line, names[:_MOST_SPELLED_OUT]), *rest])


def _png(image: QImage) -> bytes:
    out = QBuffer()
    image.save(out, "PNG", 80)  # type: ignore[call-overload]
    return _bytes(out)


def _bytes(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())
