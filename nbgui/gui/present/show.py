"""The full-screen window that steps through the slides."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from nbgui.core.actions.testing import run_test
from nbgui.core.errors import UserError
from nbgui.core.evaluation.runs import Run
from nbgui.core.work import Progress, stage
from nbgui.gui.look import theme
from nbgui.gui.look.theme import GAP
from nbgui.gui.present import slides
from nbgui.gui.present.content import SlideContent, prepare_slides
from nbgui.gui.present.footer import Footer
from nbgui.gui.present.large import enlarge, large_style, pad_cards
from nbgui.gui.state.jobs import Output
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.layout import STRETCH, column, holder, row
from nbgui.gui.widgets.messages import ActivityBar, EmptyState

_Key = Qt.Key
# These turn the slide even while a slider or a drop-down has the keyboard.
_STEPS = {_Key.Key_Left: -1, _Key.Key_PageUp: -1, _Key.Key_Right: 1, _Key.Key_PageDown: 1}
# These belong to such a control first, so that the what-if can be worked by keyboard.
_SPARE_STEPS = {_Key.Key_Up: -1, _Key.Key_Backspace: -1, _Key.Key_Down: 1, _Key.Key_Space: 1}


@dataclass(frozen=True)
class _Entry:
    chapter: str  # The title of the one that it opens, if it does.
    build: Callable[[], QWidget | None]  # None while the slide's test is not done.


def present(workspace: Workspace, parent: QWidget) -> "Presentation":
    running = next((found for found in parent.findChildren(Presentation) if found.isVisible()), None)
    shown = running or Presentation(workspace, parent)
    shown.showFullScreen()
    shown.activateWindow()
    return shown


class Presentation(QWidget):
    """It shows the work as it stood on entering, and changes nothing in it."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        screen = parent.screen()
        enlarge(screen.size())
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Present – nbgui")
        self.setWindowModality(Qt.WindowModality.ApplicationModal)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setStyleSheet(large_style())
        self.setScreen(screen)
        self.setGeometry(screen.geometry())
        self._workspace, self._jobs = workspace, workspace.jobs
        self.run = workspace.current_test
        self.place = 0
        self._entries: list[_Entry] = []
        self._built: dict[int, QWidget] = {}
        self.notice, self._stack = EmptyState(), QStackedWidget()
        self.footer = Footer(self._step, self.turn_to, self.close)
        self._arrange()
        self._bind_keys()
        parent.installEventFilter(self)
        self._jobs.crashed.connect(self.close)  # The dialog about it must not lie behind the slides.
        self._start()

    @property
    def slide(self) -> QWidget | None:
        return self._stack.currentWidget()

    def turn_to(self, place: int) -> None:
        if not self._entries:
            return
        self.place = place = min(max(place, 0), len(self._entries) - 1)
        if place not in self._built and (made := self._entries[place].build()) is not None:
            self._built[place] = made
            pad_cards(made)
            self._stack.addWidget(made)
        self.setFocus()
        self._stack.setCurrentWidget(self._built.get(place, self._waiting))
        self.footer.show_place(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (key := _Key(event.key())) in _SPARE_STEPS:
            self._step(_SPARE_STEPS[key])
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            self.setFocus()  # A number has been typed, and the arrows are for the slides again.

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close:
            self.close()
        return False

    def closeEvent(self, event: QCloseEvent) -> None:
        self._jobs.cancel(self)
        for what_if in self.findChildren(slides.WhatIfSlide):
            what_if.stop()
        self.hide()
        theme.set_scale(1)

    def _arrange(self) -> None:
        activity = ActivityBar(self._jobs)
        activity.stop.hide()
        self._waiting = holder(column((self.notice, 1), row(STRETCH, activity, STRETCH)))
        self._stack.addWidget(self._waiting)
        gap = round(theme.scaled(GAP))
        layout = column((self._stack, 1), self.footer, gap=gap)
        layout.setContentsMargins(3 * gap, 2 * gap, 3 * gap, gap)
        layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)  # No slide outgrows the screen.
        self.setLayout(layout)

    def _bind_keys(self) -> None:
        keys: dict[Qt.Key, Callable[[], object]] = {
            **{key: partial(self._step, by) for key, by in _STEPS.items()},
            _Key.Key_Home: lambda: self.turn_to(0),
            _Key.Key_End: lambda: self.turn_to(len(self._entries)),
            _Key.Key_Escape: self.close,
            _Key.Key_F11: self.close,
        }
        for key, act in keys.items():
            # A held F11 would otherwise go in and out.
            QShortcut(key, self, autoRepeat=key in _STEPS).activated.connect(act)

    def _step(self, by: int) -> None:
        self.turn_to(self.place + by)

    def _start(self) -> None:
        made_with, current = self.run.setup if self.run else None, self._workspace.setup()

        def work(progress: Progress) -> SlideContent:
            return prepare_slides(made_with or current(stage(progress, 0, 0.2)), stage(progress, 0.2, 1))

        self.notice.say("Getting the slides ready…", icon="present")
        self._submit(work, self._tell, "Looking at the data", "There is nothing to present yet")

    def _tell(self, content: SlideContent) -> None:
        clues = [partial(slides.clue_slide, content, rank) for rank in range(len(content.clues))]
        self._entries = [
            _Entry("The data", partial(slides.data_slide, content)),
            *(_Entry("" if rank else "Clues", clue) for rank, clue in enumerate(clues)),
            _Entry("Verdict", partial(self._once_tested, content, slides.verdict_slide)),
            _Entry("Mistakes", partial(self._once_tested, content, slides.mistakes_slide)),
        ]
        if content.facts:
            self._entries.append(_Entry("What if", partial(slides.WhatIfSlide, content, self._workspace)))
        self.footer.set_slides([entry.chapter for entry in self._entries])
        self.turn_to(0)
        if self.run is None:
            self.notice.say("Testing the model…", "This slide appears when the test is done.", icon="run")
            self._submit(
                partial(run_test, content.setup), self._take_run, "Testing", "The test cannot be run"
            )

    def _once_tested(self, content: SlideContent, build: Callable[[Run], QWidget]) -> QWidget | None:
        return None if self.run is None else build(content.for_audience(self.run))

    def _take_run(self, run: Run) -> None:
        self.run = run
        if self.slide is self._waiting:
            self.turn_to(self.place)

    def _submit(
        self, work: Callable[[Progress], Output], done: Callable[[Output], None], label: str, failure: str
    ) -> None:
        def explain(error: UserError) -> None:
            self.notice.say(failure, str(error), [("Back to the window", self.close)], "info")

        self._jobs.submit(self, work, done, label=label, failed=explain, stopped=self.close)
