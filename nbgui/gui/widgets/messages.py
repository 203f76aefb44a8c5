"""Telling the user what is going on, inside the window."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar, QSizePolicy, QWidget

from nbgui.gui.look import theme
from nbgui.gui.look.icons import icon as themed_icon
from nbgui.gui.look.theme import GAP
from nbgui.gui.state.jobs import Activity, Jobs
from nbgui.gui.widgets.controls import Action, button, icon_button, named
from nbgui.gui.widgets.layout import STRETCH, column, keep_room, row
from nbgui.gui.widgets.text import CENTRE, ElidedLabel, label

# The text of each button, and what it does.
Actions = Sequence[tuple[str, Action]]

# Work that ends sooner than this many milliseconds shows no sign of waiting, which would only flicker.
PATIENCE = 150


class Symbol(QWidget):
    """An icon to look at, not to click."""

    def __init__(self, name: str, colour: str = "muted", size: int = 16) -> None:
        super().__init__()
        self._side = size
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.set_icon(name, colour)

    def set_icon(self, name: str, colour: str = "muted") -> None:
        self._icon = themed_icon(name, colour)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(self._side, self._side) * theme.scaled(1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


class MessageBar(QFrame):
    """One message with its buttons. It takes no room until it has something to say."""

    def __init__(self, *, dismissible: bool = True) -> None:
        super().__init__()
        self.setAccessibleName("Message")
        self._symbol = Symbol("info")
        self._label = label(wrap=True)
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._label.setMinimumWidth(80)
        self._buttons = row(gap=0)
        line = row(self._symbol, (self._label, 1), self._buttons)
        if dismissible:
            line.addWidget(icon_button("close", "Dismiss", self.clear))
        line.setContentsMargins(12, 4, GAP, 4)
        self.setLayout(line)
        self._label.setContentsMargins(0, 5, 0, 5)
        self.hide()

    @property
    def text(self) -> str:
        return self._label.text()

    def say(self, text: str, level: str = "info", actions: Actions = ()) -> None:
        """Show the message in place of the last. Levels: info, warning and problem."""
        self._label.setText(text)
        self.setAccessibleDescription(text)
        self._symbol.set_icon(level, "accent" if level == "info" else level)
        _set_buttons(self._buttons, actions, "link", "link")
        self.setProperty("level", level)
        self.style().polish(self)
        self.update()
        self.show()

    def clear(self) -> None:
        self._label.clear()
        self.hide()


class EmptyState(QWidget):
    """Stands in for a view with nothing to show: why, what to do, and the buttons that do it."""

    def __init__(self, title: str = "", text: str = "", actions: Actions = (), icon: str = "curve") -> None:
        super().__init__()
        self._symbol = Symbol(icon, "faint", 36)
        self._title = label(role="heading", wrap=True)
        self._text = label(role="muted", wrap=True)
        for words in (self._title, self._text):
            words.setAlignment(CENTRE)
            words.setMinimumWidth(80)
        self._buttons = row()
        centred = row(STRETCH, self._symbol, STRETCH), row(STRETCH, self._buttons, STRETCH)
        self._column = column(STRETCH, centred[0], self._title, self._text, GAP, centred[1], STRETCH)
        self.setLayout(self._column)
        self.say(title, text, actions, icon)

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self._title.text(), self._text.text()]))

    def say(self, title: str, text: str = "", actions: Actions = (), icon: str = "curve") -> None:
        self._symbol.set_icon(icon, "faint")
        for words, said in ((self._title, title), (self._text, text)):
            words.setText(said)
            words.setVisible(bool(said))
        _set_buttons(self._buttons, actions, "primary", "plain")

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 120)

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = max(GAP, round(self.width() - theme.scaled(440)) // 2)
        self._column.setContentsMargins(side, 0, side, 0)


def _set_buttons(line: QHBoxLayout, actions: Actions, first_kind: str, other_kind: str) -> None:
    while (item := line.takeAt(0)) and (old := item.widget()):
        old.hide()
        old.deleteLater()
    for index, (text, action) in enumerate(actions):
        line.addWidget(button(text, action, kind=other_kind if index else first_kind))


class ActivityBar(QWidget):
    """For the status bar: what is running, how far it has come, and Stop."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._label = ElidedLabel(role="muted")
        self._label.setMaximumWidth(420)
        self._progress = named(QProgressBar(maximum=1000, textVisible=False), "Progress")
        self._progress.setFixedWidth(160)
        self.stop = button("Stop", jobs.stop, kind="link", icon="stop", tip="Stop the work (Esc)")
        self.setLayout(row(STRETCH, self._label, self._progress, self.stop))
        self._delay = QTimer(self, singleShot=True, interval=PATIENCE)
        self._delay.timeout.connect(self.show)
        keep_room(self)
        self.hide()
        jobs.activity.connect(self._follow)

    def _follow(self, activity: Activity | None) -> None:
        if activity is None:
            self._delay.stop()
            self._label.clear()
            self.hide()
            return
        self._label.setText(activity.label)
        self._progress.setValue(round(1000 * activity.share))
        if self.isHidden() and not self._delay.isActive():
            self._delay.start()
