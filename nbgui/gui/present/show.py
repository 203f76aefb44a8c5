"""The full-screen window that steps through the slides."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.data.dataset import Dataset
from nbgui.core.errors import UserError
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.insight.case import Case, case_of_row
from nbgui.core.work import Progress, stage
from nbgui.gui.explain.case_panel import CasePanel
from nbgui.gui.look import theme
from nbgui.gui.look.theme import GAP
from nbgui.gui.present import extras, slides
from nbgui.gui.present.content import SlideContent, prepare_slides
from nbgui.gui.present.footer import Footer
from nbgui.gui.present.large import enlarge, large_style, pad_cards
from nbgui.gui.present.models import model_words, on_offer
from nbgui.gui.state.jobs import Output
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.job_view import JobView
from nbgui.gui.widgets.layout import STRETCH, column, holder, row
from nbgui.gui.widgets.messages import ActivityBar, EmptyState
from nbgui.gui.widgets.shortcuts import PRESENT

_Key = Qt.Key
# These turn the slide even while a slider or a drop-down has the keyboard.
_STEPS = {_Key.Key_Left: -1, _Key.Key_PageUp: -1, _Key.Key_Right: 1, _Key.Key_PageDown: 1}
# These belong to such a control first, so that the what-if can be worked by keyboard.
_SPARE_STEPS = {_Key.Key_Up: -1, _Key.Key_Backspace: -1, _Key.Key_Down: 1, _Key.Key_Space: 1}


class Chapter(Enum):
    DATA = auto()
    CLUES = auto()
    PAIRS = auto()
    LEARNING = auto()
    VERDICT = auto()
    MISTAKES = auto()
    WHAT_IF = auto()
    ARITHMETIC = auto()


_TITLES = {
    Chapter.DATA: "The data",
    Chapter.CLUES: "Clues",
    Chapter.PAIRS: "Pairs",
    Chapter.LEARNING: "Learning",
    Chapter.VERDICT: "Verdict",
    Chapter.MISTAKES: "Mistakes",
    Chapter.WHAT_IF: "What if",
    Chapter.ARITHMETIC: "Arithmetic",
}
_EXTRAS = {
    Chapter.PAIRS: "Pairs (shows single rows)",
    Chapter.LEARNING: "Learning (shows single rows)",
    Chapter.ARITHMETIC: "The arithmetic",
}
# A wish to show single rows holds for the data that it was made for, and no other.
_included: WeakKeyDictionary[Dataset, set[Chapter]] = WeakKeyDictionary()

# A chapter, and which of its slides.
_Page = tuple[Chapter, int]
_WHAT_IF = Chapter.WHAT_IF, 0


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
        theme.events.changed.connect(self._restyle)  # The system may turn dark in mid-talk.
        self.setScreen(screen)
        self.setGeometry(screen.geometry())
        self._workspace, self._jobs = workspace, workspace.jobs
        self.place = 0
        self._setup: Setup | None = None  # With the model in sight. None until the steps have been applied.
        self._models: list[ModelOptions] = []
        self._contents: dict[ModelOptions, SlideContent] = {}
        self._runs: dict[ModelOptions, Run] = {}
        self._case: Case | None = None  # The what-if's, which outlasts its slide.
        self._pages: list[_Page] = []
        self._built: dict[_Page, slides.Slide] = {}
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

    @property
    def run(self) -> Run | None:
        return self._runs.get(self._setup.options) if self._setup else None

    def turn_to(self, place: int) -> None:
        if not self._pages:
            return
        self.place = min(max(place, 0), len(self._pages) - 1)
        page = self._pages[self.place]
        if page not in self._built and (made := self._build(*page)) is not None:
            self._built[page] = made
            pad_cards(made)
            self._stack.addWidget(made)
        self.setFocus()
        self._stack.setCurrentWidget(self._built.get(page, self._waiting))
        self.footer.show_place(self.place)

    def switch_to(self, options: ModelOptions) -> None:
        """The same slide and the same case, by another model."""
        assert self._setup is not None
        if options != self._setup.options:
            self._drop(*self._built)
            self._setup = setup = replace(self._setup, options=options)
            self._offer_models()
            self._jobs.cancel(self)
            if options in self._contents:
                self._tell(self._contents[options])
            else:
                self._prepare(partial(prepare_slides, setup))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (key := _Key(event.key())) in _SPARE_STEPS:
            self._step(_SPARE_STEPS[key])
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            self.setFocus()  # A number has been typed, and the arrows are for the slides again.
            if isinstance(slide := self.slide, slides.Slide):
                slide.enter()
        elif key == _Key.Key_M and self._setup:
            by = -1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self.switch_to(self._models[(self._models.index(self._setup.options) + by) % len(self._models)])
        elif key == _Key.Key_I and self._setup:
            self.footer.more.click()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close:
            self.close()
        return False

    def closeEvent(self, event: QCloseEvent) -> None:
        self._jobs.cancel(self)
        self.hide()
        self._drop(*self._built)
        theme.set_scale(1)

    def _restyle(self) -> None:
        if self.isVisible() and (sheet := large_style()) != self.styleSheet():
            self.setStyleSheet(sheet)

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
        keys: dict[Qt.Key | str, Callable[[], object]] = {
            **{key: partial(self._step, by) for key, by in _STEPS.items()},
            _Key.Key_Home: lambda: self.turn_to(0),
            _Key.Key_End: lambda: self.turn_to(len(self._pages)),
            _Key.Key_Escape: self.close,
            PRESENT: self.close,
        }
        for key, act in keys.items():
            # The held key for Present would otherwise go in and out.
            QShortcut(QKeySequence(key), self, autoRepeat=key in _STEPS).activated.connect(act)

    def _step(self, by: int) -> None:
        self.turn_to(self.place + by)

    def _start(self) -> None:
        run, current = self._workspace.current_test, self._workspace.setup()
        if run:
            self._runs[run.setup.options] = run

        def work(progress: Progress) -> SlideContent:
            return prepare_slides(
                run.setup if run else current(stage(progress, 0, 0.2)), stage(progress, 0.2, 1)
            )

        self._prepare(work)

    def _prepare(self, work: Callable[[Progress], SlideContent]) -> None:
        self.notice.say("Getting the slides ready…", icon="present")
        self._stack.setCurrentWidget(self._waiting)
        self._submit(work, self._tell, "Looking at the data", "There is nothing to present yet")

    def _tell(self, content: SlideContent) -> None:
        self._setup = setup = content.setup
        self._contents[setup.options] = content
        if self.run and self.run.setup.prepared is not setup.prepared:
            del self._runs[setup.options]  # Its warnings may name columns that the slides keep private.
        self._offer_models()
        self._list_pages(content)
        if self.run is None:
            self.notice.say("Testing the model…", "This slide appears when the test is done.", icon="run")
            self._submit(partial(run_test, setup), self._take_run, "Testing", "The test cannot be run")

    def _offer_models(self) -> None:
        assert self._setup is not None
        options, numbers = self._setup.options, self._setup.prepared.training.has_numbers
        self._models = self._models or on_offer(options, numbers)
        self._models += [options] * (options not in self._models)
        names = [model_words(each, numbers) for each in self._models]
        self.footer.show_models(
            names, self._models.index(options), lambda at: self.switch_to(self._models[at])
        )

    def _list_pages(self, content: SlideContent, wanted: _Page | None = None) -> None:
        """It stays on the slide in sight, or the nearest, unless another is `wanted`."""
        wanted = wanted or (self._pages[self.place] if self._pages else None)
        counts = dict.fromkeys(Chapter, 1) | {
            Chapter.CLUES: len(content.clues),
            Chapter.PAIRS: len(content.paired) > 1,
        }
        counts |= dict.fromkeys((Chapter.LEARNING, Chapter.WHAT_IF, Chapter.ARITHMETIC), bool(content.facts))
        included = _included.setdefault(content.setup.prepared.original, set())

        def toggle(chapter: Chapter) -> None:
            included.symmetric_difference_update({chapter})
            self._list_pages(content, (chapter, 0) if chapter in included else None)

        self.footer.show_extras(
            {
                title: (chapter in included, partial(toggle, chapter) if counts[chapter] else None)
                for chapter, title in _EXTRAS.items()
            }
        )
        chapters = [chapter for chapter in Chapter if chapter in included or chapter not in _EXTRAS]
        self._pages = [(chapter, at) for chapter in chapters for at in range(counts[chapter])]
        self.footer.set_slides(["" if at else _TITLES[chapter] for chapter, at in self._pages])
        self.turn_to(self._pages.index(wanted) if wanted in self._pages else self.place)

    def _build(self, chapter: Chapter, at: int) -> slides.Slide | None:
        """None while its model or its test is not ready."""
        if self._setup is None or (content := self._contents.get(self._setup.options)) is None:
            return None
        match chapter:
            case Chapter.DATA:
                return slides.data_slide(content)
            case Chapter.CLUES:
                return slides.clue_slide(content, at, self.switch_to)
            case Chapter.PAIRS:
                pairs = extras.PairsSlide(content, self._jobs)
                pairs.view.scatter.row_opened.connect(partial(self._try_row, content))
                return pairs
            case Chapter.LEARNING:
                return extras.LearningSlide(content, self._jobs)
            case Chapter.WHAT_IF:
                return slides.WhatIfSlide(content, self._jobs, self._case_for(content))
            case Chapter.ARITHMETIC:
                return extras.ArithmeticSlide(content, self._jobs, partial(self._case_for, content))
        if (run := self.run and content.for_audience(self.run)) is None:
            return None
        return (
            slides.verdict_slide(content, run) if chapter is Chapter.VERDICT else slides.mistakes_slide(run)
        )

    def _case_for(self, content: SlideContent) -> Case:
        self._keep_case()
        case = content.opening if self._case is None else self._case
        return {index: value for index, value in case.items() if index in content.facts}

    def _keep_case(self) -> None:
        if isinstance(what_if := self._built.get(_WHAT_IF), slides.WhatIfSlide):
            self._case = what_if.view.case

    def _try_row(self, content: SlideContent, row: int) -> None:
        if _WHAT_IF in self._pages:
            self._drop(_WHAT_IF)
            self._case = case_of_row(content.training.table, row, content.paired)
            self.turn_to(self._pages.index(_WHAT_IF))

    def _drop(self, *pages: _Page) -> None:
        self._keep_case()
        for slide in filter(None, [self._built.pop(page, None) for page in pages]):
            for key in (*slide.findChildren(JobView), *slide.findChildren(CasePanel)):
                self._jobs.cancel(key)
            slide.hide()
            self._stack.removeWidget(slide)
            slide.deleteLater()

    def _take_run(self, run: Run) -> None:
        self._runs[run.setup.options] = run
        if self.slide is self._waiting:
            self.turn_to(self.place)

    def _submit(
        self, work: Callable[[Progress], Output], done: Callable[[Output], None], label: str, failure: str
    ) -> None:
        def explain(error: UserError) -> None:
            self.notice.say(failure, str(error), [("Back to the window", self.close)], "info")

        self._jobs.submit(self, work, done, label=label, failed=explain, stopped=self.close)
