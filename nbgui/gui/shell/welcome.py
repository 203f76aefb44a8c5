"""The page that shows until data is open."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QWidget

from nbgui.core.formatting import counted
from nbgui.core.samples import SAMPLES, Sample
from nbgui.gui.look import theme
from nbgui.gui.look.icons import application_icon
from nbgui.gui.look.theme import GAP
from nbgui.gui.shell.files import Files
from nbgui.gui.widgets.controls import Action, Button, button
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
        return QSize(
            round(theme.scaled(CARD_WIDTH - 40)),
            line_height("heading") + 2 * line_height() + line_height("small") + 36,
        )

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
            if text_width(sample.title, "heading") + text_width(sample.name, "small") + GAP < top.width():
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


class WelcomePage(QWidget):
    def __init__(self, messages: MessageBar, files: Files, show_guide: Action) -> None:
        super().__init__()
        self._files = files
        self.cards = [SampleCard(sample) for sample in SAMPLES]
        for card in self.cards:
            card.clicked.connect(lambda *_, path=card.sample.path: files.open(path))
        self._grid = QGridLayout()
        self._grid.setSpacing(GAP)
        self._columns = 0
        self._recent = column(gap=0)
        self._recent_title = label("Recent", "strong")
        samples = column(label("Or start with a sample", "heading"), self._grid, STRETCH, gap=12)
        self._body = holder(row(self._side(show_guide), (samples, 1), gap=5 * GAP))
        self._body.setMaximumWidth(round(theme.scaled(SIDE_WIDTH + MOST_COLUMNS * (CARD_WIDTH + 30))))
        page = column(STRETCH, row(STRETCH, (self._body, 100), STRETCH, gap=0), STRETCH, margin=GAP, gap=0)
        self.setLayout(column(messages, (scrolling(page), 1), margin=GAP, gap=0))
        self._arrange()
        theme.events.changed.connect(self._arrange)

    def set_recent(self, paths: Sequence[Path]) -> None:
        while (item := self._recent.takeAt(0)) and (old := item.widget()):
            old.deleteLater()
        for path in paths:
            name = elided(path.name, self.fontMetrics(), theme.scaled(SIDE_WIDTH - 7 * GAP))
            entry = button(name, partial(self._files.open, path), kind="flat", icon="file", tip=str(path))
            self._recent.addWidget(entry, alignment=Qt.AlignmentFlag.AlignLeft)
        self._recent_title.setVisible(bool(paths))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _side(self, show_guide: Action) -> QWidget:
        logo = QLabel()
        logo.setPixmap(application_icon().pixmap(QSize(56, 56), 2.0))
        self.open_button = button("Open a file…", self._files.browse, kind="primary", icon="open")
        self.open_button.setMinimumHeight(round(theme.scaled(38)))
        kinds = "ARFF, CSV, TSV, Excel or a saved project. You can also drop a file here."
        side = column(
            row(logo, label("nbgui", "display"), STRETCH, gap=12),
            label("See what Naive Bayes makes of your table, and why.", "lead", wrap=True),
            GAP,
            self.open_button,
            button("Paste a table", self._files.paste, icon="paste", tip="Cells copied from a spreadsheet"),
            label(kinds, "small", wrap=True),
            GAP,
            self._recent_title,
            self._recent,
            STRETCH,
            row(button("New to Naive Bayes?", show_guide, kind="link", icon="help"), STRETCH),
        )
        made = holder(side)
        made.setFixedWidth(round(theme.scaled(SIDE_WIDTH)))
        return made

    def _arrange(self) -> None:
        room = self.width() - theme.scaled(SIDE_WIDTH) - 12 * GAP
        columns = max(1, min(MOST_COLUMNS, int(room / theme.scaled(CARD_WIDTH))))
        if columns != self._columns:
            self._columns = columns
            for place, card in enumerate(self.cards):
                self._grid.addWidget(card, *divmod(place, columns))
