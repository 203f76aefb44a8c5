"""The page that shows until data is open."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QWidget

from nbgui.core.formatting import counted
from nbgui.core.samples import SAMPLES, Sample
from nbgui.gui.look import theme
from nbgui.gui.look.icons import application_icon
from nbgui.gui.look.theme import GAP
from nbgui.gui.widgets.controls import Button, button
from nbgui.gui.widgets.layout import STRETCH, column, holder, row, scrolling
from nbgui.gui.widgets.messages import MessageBar
from nbgui.gui.widgets.shapes import draw_dot
from nbgui.gui.widgets.text import RIGHT, draw_text, elided, label, line_height, text_width

SIDE_WIDTH = 264
CARD_WIDTH = 270
MOST_COLUMNS = 4
MOST_DOTS = 7


class SampleCard(Button):
    def __init__(self, sample: Sample) -> None:
        super().__init__()
        self.sample = sample
        self.setAccessibleName(sample.title)
        self.setAccessibleDescription(sample.lesson)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(CARD_WIDTH - 40, line_height("heading") + 2 * line_height() + line_height("small") + 36)

    def paintEvent(self, event: QPaintEvent) -> None:
        sample, lit = self.sample, self.underMouse() or self.hasFocus()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("accent" if lit else "border"), 2 if self.hasFocus() else 1))
            painter.setBrush(theme.colour("accent_soft" if self.isDown() else "surface"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 10, 10)
            inside = QRectF(self.rect()).adjusted(16, 14, -16, -12)
            top = QRectF(inside.left(), inside.top(), inside.width(), line_height("heading"))
            draw_text(painter, top, sample.title, "text", "heading")
            if self._name_fits(top):
                draw_text(painter, top, sample.name, "faint", "small", RIGHT)
            painter.setFont(theme.font())
            painter.setPen(theme.colour("muted"))
            painter.drawText(
                inside.adjusted(0, top.height() + 4, 0, 0), Qt.TextFlag.TextWordWrap, sample.lesson
            )
            foot = QRectF(
                inside.left(), inside.bottom() - line_height("small"), inside.width(), line_height("small")
            )
            size = f"{counted(sample.rows, 'row')} · {counted(sample.classes, 'class', 'classes')}"
            draw_text(painter, foot, size, "muted", "small")
            dots = min(sample.classes, MOST_DOTS)
            for index in range(dots):
                draw_dot(
                    painter, QPointF(foot.right() - 11 * (dots - index) + 7, foot.center().y()), index, 4
                )

    def _name_fits(self, line: QRectF) -> bool:
        return (
            text_width(self.sample.title, "heading") + text_width(self.sample.name, "small") + GAP
            < line.width()
        )


class WelcomePage(QWidget):
    browse = Signal()
    paste = Signal()
    guide = Signal()
    chosen = Signal(object)  # A Path.

    def __init__(self, messages: MessageBar) -> None:
        super().__init__()
        self.cards = [SampleCard(sample) for sample in SAMPLES]
        for card in self.cards:
            card.clicked.connect(partial(self._choose, card.sample.path))
        self._grid = QGridLayout()
        self._grid.setSpacing(GAP)
        self._columns = 0
        self._recent = column(gap=0)
        self._recent_title = label("Recent", "strong")
        samples = column(label("Or start with a sample", "heading"), self._grid, STRETCH, gap=12)
        self._body = holder(row(self._side(), (samples, 1), gap=5 * GAP))
        self._body.setMaximumWidth(SIDE_WIDTH + MOST_COLUMNS * (CARD_WIDTH + 30))
        page = column(STRETCH, row(STRETCH, (self._body, 100), STRETCH, gap=0), STRETCH, margin=GAP, gap=0)
        self.setLayout(column(messages, (scrolling(page), 1), margin=GAP, gap=0))
        self._arrange()

    def set_recent(self, paths: Sequence[Path]) -> None:
        while (item := self._recent.takeAt(0)) and (old := item.widget()):
            old.deleteLater()
        for path in paths:
            name = elided(path.name, self.fontMetrics(), SIDE_WIDTH - 7 * GAP)
            entry = button(name, partial(self._choose, path), kind="flat", icon="file", tip=str(path))
            self._recent.addWidget(entry, alignment=Qt.AlignmentFlag.AlignLeft)
        self._recent_title.setVisible(bool(paths))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _choose(self, path: Path) -> None:
        self.chosen.emit(path)

    def _side(self) -> QWidget:
        logo = QLabel()
        logo.setPixmap(application_icon().pixmap(QSize(56, 56), 2.0))
        self.open_button = button("Open a file…", self.browse.emit, kind="primary", icon="open")
        self.open_button.setMinimumHeight(38)
        side = holder(
            column(
                row(logo, label("nbgui", "display"), STRETCH, gap=12),
                label("See what Naive Bayes makes of your table, and why.", "lead", wrap=True),
                GAP,
                self.open_button,
                button("Paste a table", self.paste.emit, icon="paste", tip="Cells copied from a spreadsheet"),
                label(
                    "ARFF, CSV, TSV, Excel or a saved project. You can also drop a file here.",
                    "small",
                    wrap=True,
                ),
                GAP,
                self._recent_title,
                self._recent,
                STRETCH,
                row(button("New to Naive Bayes?", self.guide.emit, kind="link", icon="help"), STRETCH),
            )
        )
        side.setFixedWidth(SIDE_WIDTH)
        return side

    def _arrange(self) -> None:
        columns = max(1, min(MOST_COLUMNS, (self.width() - SIDE_WIDTH - 12 * GAP) // CARD_WIDTH))
        if columns != self._columns:
            self._columns = columns
            for place, card in enumerate(self.cards):
                self._grid.addWidget(card, *divmod(place, columns))
