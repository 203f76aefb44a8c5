"""A seeded random walk through the real window, which acts while jobs are still running too."""

import random

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QMessageBox,
    QSlider,
    QToolTip,
    QWidget,
)
from shiboken6 import isValid

from nbgui.core.bundled import sample_path
from nbgui.core.evaluation import compare, yardsticks
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.io.read import read_file
from nbgui.core.io.source import ReadOptions
from nbgui.core.project.load import load_project
from nbgui.core.reports.verdict import verdict
from nbgui.core.steps.columns import Rename
from nbgui.gui.present.show import Presentation
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.job_view import JobView
from nbgui.gui.widgets.picture import Picture
from tests.driving import click, find_button, settle, shown, texts_on_screen
from tests.formats import FORMATS, write_as
from tests.gate import Gate

SAMPLES = [
    "iris",
    "weather.nominal",
    "weather.numeric",
    "labor",
    "glass",
    "diabetes",
    "contact-lenses",
    "sms-spam",
]
KEYS = ["Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+R", "Ctrl+R", "Ctrl+Z", "Ctrl+Shift+Z", "Esc", "Ctrl+S", "Ctrl+O"]
ARROWS = [
    Qt.Key.Key_Up,
    Qt.Key.Key_Down,
    Qt.Key.Key_PageUp,
    Qt.Key.Key_PageDown,
    Qt.Key.Key_Home,
    Qt.Key.Key_End,
]
CONTROLS = (
    QAbstractButton,
    QComboBox,
    QMessageBox,
    QSlider,
    QAbstractSpinBox,
    QLineEdit,
    QAbstractItemView,
    QGraphicsView,
    Picture,
)
SLIDE_KEYS = ["Right", "Right", "Right", "Left", "End", "M", "I", "Return", "Esc"]
ZOOM_KEYS = ["Ctrl+=", "Ctrl+-", "Ctrl+0"]
# These leave for another window or another program.
AVOIDED = {"Open it", "New to Naive Bayes?"}
TYPED = ["0", "2", "5.5", "1, 3", "-1e9", "e", "<b>", " "]
ARRANGING = {"Cheapest", "Play", "Pause", "Back to no rows", "One row back", "One row on"}
MOST_RUNS, MOST_LINES = 6, 2_000
# How far Undo and Redo are tried after an interruption.
DEPTH = 3


class Walk:
    def __init__(self, window, folder, seed, patch):
        self.window, self.workspace, self.random = window, window.workspace, random.Random(seed)
        self.project, self.log = folder / "walk.nbgui", []
        self._arranged, self._last_file = False, None
        self._gate = Gate.before_steps(patch)
        # Comparisons would be most of a walk's time.
        patch(compare, "REPEATS", 1)
        patch(yardsticks, "TREES", 5)
        patch(dialogs, "ask_open_path", lambda *_: self._some_file())
        patch(dialogs, "ask_save_path", lambda *asked: folder / f"walk{next(iter(asked[-1]))}")

    def step(self):
        roll = self.random.random()
        if popup := QApplication.activePopupWidget():
            self._use_popup(popup)
        elif open_dialogs := shown(self.window, QDialog):
            self._use_control(open_dialogs[-1])
        elif slides := shown(self.window, Presentation):
            self._press(slides[0], SLIDE_KEYS) if roll < 0.5 else self._use_control(slides[0])
        elif len(self.workspace.runs) > MOST_RUNS:
            self.workspace.results.delete([self.random.choice(self.workspace.runs)])
        elif roll > 0.94 and self.workspace.source is not None:
            self.random.choice([self.stop_steps, self.fail_steps, self.close_in_mid_job])()
        elif roll < 0.2:
            self._press(self.window, ZOOM_KEYS if roll < 0.006 else KEYS)
        else:
            self._use_control(self.window)
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if self.random.random() < 0.35:
            self.check()

    def check(self):
        """Once the jobs are done, what is shown belongs to the current state."""
        workspace = self.workspace
        settle(workspace, turns=8)
        if workspace.source is None:
            return
        prepared, strip = workspace.prepared, self.window.data_page.strip
        assert prepared.original is workspace.source.dataset
        assert prepared.recipe == workspace.recipe
        assert strip.chooser.currentIndex() == workspace.recipe.target
        assert strip.size_line.text().startswith(f"{prepared.table.row_count:,} row")
        assert workspace.current_run in (None, *workspace.runs)
        on_screen = texts_on_screen(self.window)
        if self.window.data_page.tab_bar.currentIndex() == 1 and workspace.current_run:
            outcome = workspace.current_run.outcome
            assert not isinstance(outcome, Result) or verdict(outcome).headline in on_screen
        # Behind the slides, the window is laid out at their scale and seen by nobody.
        front = next(iter(shown(self.window, Presentation)), self.window)
        on_screen = texts_on_screen(front)
        passing = {self.window.status.notice.text(), QToolTip.text()}
        typed = {field.text() for field in shown(self.window, QLineEdit)} & set(TYPED)
        # Working every visible view out afresh must change nothing on screen.
        for view in shown(self.window, JobView):
            view.invalidate()
        settle(workspace, turns=8)
        changed = set(texts_on_screen(front)) ^ set(on_screen)
        moving = any(button.accessibleName() == "Pause" for button in shown(self.window, QAbstractButton))
        # Notices fade, and what was typed but not accepted is dropped.
        stale = [text for text in changed - passing if text]
        stopped = "Try again" in on_screen
        self._arranged |= any("sorted by" in text for text in stale)  # It may have been out of sight since.
        assert not stale or moving or stopped or typed & changed or self._arranged, stale
        self._arranged = False

    def stop_steps(self):
        self.log.append("Stop the steps")
        self._interrupt(self.workspace.jobs.stop)

    def fail_steps(self):
        self.log.append("Fail the steps")
        self._interrupt(self._gate.fail)

    def close_in_mid_job(self):
        """The user thinks better of it, and neither the step nor the file that is being saved is lost."""
        self.log.append("Close in mid-job")
        if not self._calm():
            return
        before, saving = self.workspace.recipe, self.random.random() < 0.6
        with self._gate:
            name = self._rename()
            (self.window.files.save_data if saving else self.workspace.run)()
            written = self.workspace.jobs.writing
            assert not self.window.close()
            if saving and self.random.random() < 0.5:
                self._answer("Don’t close")
        settle(self.workspace)
        if shown(self.window, QMessageBox):
            self._answer("Cancel")
        assert self.window.isVisible()
        assert self.workspace.prepared.table.attributes[0].name == name
        if saving:
            # Unless the first attribute is left out, that is the new name.
            first = self.workspace.prepared.for_saving()[0].attributes[0].name
            assert read_file(written[0], ReadOptions(header_row=1)).dataset.attributes[0].name == first
        self.workspace.history.undo()
        assert self.workspace.recipe == before

    def finish(self):
        """Close for good while a step is being applied, and save on the way out."""
        while not self._calm():
            self.step()
        with self._gate:
            self._rename()
            asked = self.workspace.recipe
            self.window.close()
            self._answer("Save")
            if shown(self.window, QMessageBox):
                self._answer("Include them")
        settle(self.workspace)
        assert not self.window.isVisible()
        assert load_project(self.project).setup.prepared.recipe == asked

    def _calm(self):
        """Let the jobs finish. False if something then waits for an answer."""
        settle(self.workspace)
        return not (QApplication.activePopupWidget() or QApplication.activeModalWidget())

    def _interrupt(self, end):
        """Afterwards, Undo and Redo lead where they did when the window last showed what was asked for."""
        if not self._calm():
            return
        workspace, history = self.workspace, self.workspace.history
        with self._gate:
            expected = self._timeline()
            for _ in range(self.random.randint(0, 4)):
                runs = workspace.runs
                self.random.choice([history.undo, history.undo, history.redo, self._rename])()
                if workspace.recipe == workspace.prepared.recipe:
                    expected = self._timeline()
                elif workspace.runs != runs:
                    return  # A result has come or gone meanwhile, which rightly stays.
            if workspace.recipe == workspace.prepared.recipe:
                self._rename()
            end()
            settle(workspace)
        assert self._timeline() == expected
        self.check()

    def _timeline(self):
        """The state now, and those that Undo and Redo lead to. It ends where it began."""
        workspace, history = self.workspace, self.workspace.history

        def explore(offered, go, back):
            states = []
            while offered() and len(states) < DEPTH:
                text = offered()
                go()
                states.append((text, workspace.recipe, workspace.runs))
            for _ in states:
                back()
            return states

        undo = explore(history.undo_text, history.undo, history.redo)
        return workspace.recipe, undo, explore(history.redo_text, history.redo, history.undo)

    def _rename(self):
        """A step that no state so far has had."""
        self.workspace.add_step(Rename(0, name := f"n{self.random.getrandbits(48):x}"))
        return name

    def _press(self, window, choices):
        self.log.append(keys := self.random.choice(choices))
        window.activateWindow()
        QApplication.processEvents()
        if isValid(window):
            QTest.keySequence(window, QKeySequence(keys))

    def _answer(self, text):
        click(find_button(shown(self.window, QMessageBox)[-1], text))

    def _some_file(self):
        """The last one again is a file that can be predicted."""
        roll = self.random.random()
        if roll < 0.2 and self.project.exists():
            return self.project
        if roll > 0.5 or self._last_file is None:
            sample = self._shortened(sample_path(self.random.choice(SAMPLES)))
            self._last_file = self._undeclared(sample) if roll > 0.8 else sample
        return self._last_file

    def _undeclared(self, path):
        """In a format that does not say which column is the class, so that the window asks."""
        table = self.project.with_name(path.name + self.random.choice(FORMATS))
        if not table.exists():
            write_as(read_file(path).dataset, table)
        return table

    def _shortened(self, path):
        """Repeated tests of Auto on thousands of messages would be most of a walk's time."""
        if len(lines := path.read_bytes().splitlines(keepends=True)) <= MOST_LINES:
            return path
        short = self.project.with_name(path.name)
        if not short.exists():
            short.write_bytes(b"".join(lines[: MOST_LINES // 10]))
        return short

    def _use_popup(self, popup):
        actions = [action for action in popup.actions() if action.isEnabled() and action.text()]
        popup.close()
        if actions:
            self.log.append((action := self.random.choice(actions)).text())
            action.trigger()

    def _use_control(self, parent):
        controls = [
            widget
            for widget in shown(parent, QWidget)
            if isinstance(widget, CONTROLS) and widget.isEnabled() and widget.accessibleName() not in AVOIDED
        ]
        if not controls:
            return
        control = self.random.choice(controls)
        self.log.append(f"{type(control).__name__} {control.accessibleName()}")
        # A view that is drawn afresh forgets its sorting, its threshold and how far it has played.
        self._arranged |= isinstance(control, QHeaderView | QSlider) or control.accessibleName() in ARRANGING
        if isinstance(control, QAbstractButton):
            if getattr(control, "menu", lambda: None)():
                control.menu().popup(
                    control.mapToGlobal(QPoint())
                )  # A click would wait for the menu to close.
            else:
                QTest.mouseClick(control, Qt.MouseButton.LeftButton)
        elif isinstance(control, QLineEdit):
            control.selectAll()
            QTest.keyClicks(control, self.random.choice(TYPED))
            QTest.keyClick(control, Qt.Key.Key_Return)
        elif isinstance(control, QComboBox | QSlider | QAbstractSpinBox):
            QTest.keyClick(control, self.random.choice(ARROWS))
        else:
            area = control if isinstance(control, Picture) else control.viewport()
            point = QPoint(self.random.randint(0, area.width()), self.random.randint(0, area.height()))
            QTest.mouseMove(area, point)
            if isinstance(control, Picture) and self.random.random() < 0.3:
                QApplication.sendEvent(
                    control, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point)
                )
                return
            # Ctrl adds to a selection, as of results to compare.
            held = self.random.choice([Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier])
            # Each QTest call lets jobs finish, which can hide the control. No user could click it then.
            for act in (QTest.mouseClick, QTest.mouseDClick)[: 1 + (self.random.random() < 0.3)]:
                if isValid(area) and area.isVisible():
                    act(area, Qt.MouseButton.LeftButton, held, point)
