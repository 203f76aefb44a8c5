"""A view whose content is worked out in a job."""

from collections.abc import Callable
from typing import Generic

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from nbgui.core.errors import UserError
from nbgui.core.work import Progress
from nbgui.gui.look import theme
from nbgui.gui.state.jobs import Jobs, Output
from nbgui.gui.widgets.layout import column
from nbgui.gui.widgets.messages import PATIENCE, EmptyState
from nbgui.gui.widgets.text import CENTRE, draw_text


class JobView(QWidget, Generic[Output]):
    """Implement work() and draw(), and call invalidate() whenever their inputs change.

    The work runs only while the view is in sight. Stale content is covered, and a UserError takes the
    content's place. With a label, the work shows in the status bar and can be stopped.
    """

    def __init__(self, jobs: Jobs, content: QWidget, label: str | None = None) -> None:
        super().__init__()
        self.jobs = jobs
        self.content = content
        self.empty = EmptyState()
        self.setLayout(column(content, self.empty))
        self.empty.hide()
        self._job_label = label
        self._stale = True
        self._cover = _Cover(self)
        self._grace = QTimer(self, singleShot=True, interval=PATIENCE)
        self._grace.timeout.connect(self._cover_slow_work)

    def work(self) -> Callable[[Progress], Output]:
        """Gather the inputs, and return the function for the worker. Either may raise UserError."""
        raise NotImplementedError

    def draw(self, outcome: Output) -> None:
        raise NotImplementedError

    def explain(self, error: UserError) -> None:
        """Fill in the empty state. Override it to add a title, or a button that puts things right."""
        self.empty.say("", str(error), icon="info")

    def invalidate(self) -> None:
        """The inputs have changed: drop the work in hand, and start again now or when next shown."""
        self.jobs.cancel(self)
        self.follow()

    def follow(self) -> None:
        """Like invalidate(), for a slider or an animation: the frame in hand is drawn before the next."""
        self._stale = True
        if not self.isVisible():
            self.jobs.cancel(self)
            self._cover.show()
        elif not self.jobs.running(self):
            self._start()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale and not self.jobs.running(self):
            self._start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._cover.setGeometry(self.rect())

    def _start(self) -> None:
        self._stale = False
        try:
            work = self.work()
        except UserError as error:
            self._failed(error)
            return
        if not self._grace.isActive():
            self._grace.start()
        self.jobs.submit(
            self, work, self._done, label=self._job_label, failed=self._failed, stopped=self._stopped
        )

    def _done(self, outcome: Output) -> None:
        self._reveal(self.content)
        self.draw(outcome)
        self._catch_up()

    def _failed(self, error: UserError) -> None:
        self.explain(error)
        self._reveal(self.empty)
        self._catch_up()

    def _stopped(self) -> None:
        self.empty.say("Stopped before it was ready", "", [("Try again", self.invalidate)], "stop")
        self._reveal(self.empty)

    def _catch_up(self) -> None:
        if self._stale:
            self.follow()

    def _reveal(self, shown: QWidget) -> None:
        self._grace.stop()
        self._cover.hide()
        self._cover.caption = ""
        (self.empty if shown is self.content else self.content).hide()
        shown.show()

    def _cover_slow_work(self) -> None:
        self._cover.caption = "Working…"
        self._cover.show()
        self._cover.update()


class _Cover(QWidget):
    """Lies over stale content. Hiding the content instead would take the focus from its controls."""

    caption = ""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("surface"))
            painter.setBrush(theme.colour("surface"))
            painter.drawRoundedRect(self.rect(), 8, 8)
            draw_text(painter, self.rect().toRectF(), self.caption, "muted", align=CENTRE)
