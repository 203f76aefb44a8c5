"""The guide's window. It stays open beside the main one, and needs no data."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMainWindow, QWidget

from nbgui.gui.guide.around import AroundPage
from nbgui.gui.guide.glossary import GlossaryPage
from nbgui.gui.guide.steps import StepPage, steps
from nbgui.gui.look import theme
from nbgui.gui.look.theme import GAP
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.widgets.controls import button
from nbgui.gui.widgets.layout import STRETCH, Card, column, row, stack
from nbgui.gui.widgets.text import label, line_height, text_width

FIRST_SIZE = QSize(1120, 670)
_IN_PICTURES, _THE_PROGRAM = "Naive Bayes in pictures", "Using nbgui"


@dataclass(frozen=True)
class Topic:
    section: str
    short: str
    title: str
    build: Callable[[], QWidget]


def show_guide(jobs: Jobs, parent: QMainWindow) -> "Guide":
    """There is one guide to a window. It comes back on the page where it was left."""
    guide = parent.findChild(Guide) or Guide(jobs, parent)
    guide.setWindowState(guide.windowState() & ~Qt.WindowState.WindowMinimized)
    guide.show()
    guide.raise_()
    guide.activateWindow()
    return guide


class Guide(QWidget):
    def __init__(self, jobs: Jobs, parent: QMainWindow) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Guide – nbgui")
        self.topics, self.place = _topics(jobs, parent), 0
        self.contents, self.pages, self.title = QListWidget(), stack(), label(role="title")
        self.back = button("Back", lambda: self.turn_to(self.place - 1), icon="chevron_left")
        self.next = button("Next", lambda: self.turn_to(self.place + 1), kind="primary", icon="chevron_right")
        self.next.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # The arrow follows the word.
        self._built: dict[int, QWidget] = {}
        self._items = self._list_topics()
        side = Card("", self.contents)
        side.body.setContentsMargins(GAP, GAP, GAP, GAP)
        page = column(self.title, (self.pages, 1), row(STRETCH, self.back, self.next), gap=12)
        self.setLayout(row(side, (page, 1), gap=20, margin=2 * GAP))
        self.contents.currentItemChanged.connect(lambda item: self.turn_to(self._items.index(item)))
        self.contents.itemClicked.connect(self._offer_search)
        self._bind_keys()
        self.turn_to(0)
        self._size_contents()
        theme.events.changed.connect(self._size_contents)
        self.resize((FIRST_SIZE * theme.scaled(1)).boundedTo(parent.screen().availableSize() - QSize(40, 50)))

    def turn_to(self, place: int) -> None:
        if not 0 <= place < len(self.topics):
            return
        self.place = place
        if place not in self._built:
            self._built[place] = self.topics[place].build()
            self.pages.addWidget(self._built[place])
        self.pages.setCurrentWidget(self._built[place])
        self.title.setText(self.topics[place].title)
        self.contents.setCurrentItem(self._items[place])
        self.back.setVisible(place > 0)
        self.next.setVisible(place < len(self.topics) - 1)

    def _list_topics(self) -> list[QListWidgetItem]:
        contents, items = self.contents, []
        contents.setAccessibleName("Contents")
        contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for place, topic in enumerate(self.topics):
            if place == 0 or topic.section != self.topics[place - 1].section:
                heading = QListWidgetItem(topic.section, contents)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
            items.append(QListWidgetItem(topic.short, contents))
        return items

    def _size_contents(self) -> None:
        self.contents.setFixedWidth(max(text_width(topic.short) for topic in self.topics) + 40)
        for place in range(self.contents.count()):
            item = self.contents.item(place)
            is_topic = item in self._items
            item.setFont(theme.font("body" if is_topic else "small"))
            item.setSizeHint(QSize(0, line_height() + (2 * GAP if is_topic else 32 if place else 14)))

    def _bind_keys(self) -> None:
        standard = QKeySequence.StandardKey
        keys: dict[QKeySequence.StandardKey, Callable[[], object]] = {
            standard.Cancel: self.close,
            standard.Close: self.close,
            standard.Find: self._find,
            standard.MoveToPreviousChar: self.back.click,
            standard.MoveToNextChar: self.next.click,
        }
        for key, act in keys.items():
            QShortcut(key, self).activated.connect(act)

    def _find(self) -> None:
        self.turn_to(len(self.topics) - 1)
        self._offer_search()

    def _offer_search(self) -> None:
        if isinstance(page := self.pages.currentWidget(), GlossaryPage):
            page.search.setFocus()
            page.search.selectAll()


def _topics(jobs: Jobs, window: QMainWindow) -> list[Topic]:
    return [
        *(
            Topic(_IN_PICTURES, f"{count}  {step.short}", step.title, partial(StepPage, jobs, step))
            for count, step in enumerate(steps(), start=1)
        ),
        Topic(_THE_PROGRAM, "Getting around", "Getting around", partial(AroundPage, window)),
        Topic(_THE_PROGRAM, "Glossary", "Glossary", GlossaryPage),
    ]
