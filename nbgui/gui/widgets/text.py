"""Showing users' text as text. Qt would read `<=50K` as markup, and eat the & of `R&D`."""

import html
import re
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QToolTip

from nbgui.core.formatting import percent
from nbgui.core.short_names import short_name
from nbgui.gui.look import theme
from nbgui.gui.widgets.shortening import shortened

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\u2028\u2029]+")
# More than fits on any screen. Measuring a whole document for each cell would stall the window.
_LONGEST = 600


def label(text: str = "", role: str = "body", *, wrap: bool = False, tip: str = "") -> QLabel:
    """A plain-text label. Roles: body, muted, small, strong, heading, lead, title and display."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setToolTip(tooltip(tip))
    made.setProperty("role", role)
    return made


def tooltip(text: str) -> str:
    """Plain text made fit for setToolTip."""
    if not text:
        return ""
    text = text if len(text) <= 2 * _LONGEST else text[: 2 * _LONGEST] + "…"
    wrapping = "pre-wrap" if max(map(len, text.split("\n"))) > 60 else "pre"
    return f"<p style='white-space:{wrapping}'>{html.escape(text)}</p>"


def literal(text: str) -> str:
    """Plain text made fit for a button, tab, menu or action."""
    return one_line(text).replace("&", "&&")


def one_line(text: str) -> str:
    return _CONTROL_CHARACTERS.sub(" ", text[:_LONGEST])


def whole_percent(share: float) -> str:
    """Never 0% or 100% unless it is exactly so."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else percent(share, 0)


def elided(text: str, metrics: QFontMetrics, width: float, among: Sequence[str] = ()) -> str:
    """Shortened to the width. It stays distinct from the other names that it stands `among`."""
    text = one_line(text)
    if metrics.horizontalAdvance(text) <= width:
        return text
    if len(among) > 1:
        return shortened(text, short_name(text, among, lambda part: metrics.horizontalAdvance(part) <= width))
    return shortened(text, metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(width)))


def draw_text(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: str | int = "text",
    role: str = "body",
    align: Qt.AlignmentFlag = LEFT,
    among: Sequence[str] = (),
) -> None:
    """Paint one line, shortened to fit the box, in a colour and a font of the theme."""
    painter.setFont(theme.font(role))
    painter.setPen(theme.colour(colour))
    shown = elided(text, painter.fontMetrics(), box.width(), among)
    painter.drawText(box, align | Qt.TextFlag.TextDontClip, shown)


def text_width(text: str, role: str = "body") -> int:
    return QFontMetrics(theme.font(role)).horizontalAdvance(one_line(text)) + 1


def line_height(role: str = "body") -> int:
    return QFontMetrics(theme.font(role)).height()


class ElidedLabel(QLabel):
    """One line that shortens with … instead of widening the window, and shows the whole on hover."""

    def __init__(self, text: str = "", role: str = "body", tip: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setToolTip(tooltip(tip))
        self.setProperty("role", role)
        self.among: Sequence[str] = ()  # the names that it must stay distinct from

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(one_line(self.text())) + 2, metrics.height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(round(theme.scaled(48)), 1000))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            shown = elided(self.text(), self.fontMetrics(), self.width(), self.among)
            painter.drawText(self.rect(), self.alignment(), shown)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and not self.toolTip() and self.sizeHint().width() > self.width():
            QToolTip.showText(event.globalPos(), tooltip(self.text()), self)
            return True
        return super().event(event)
