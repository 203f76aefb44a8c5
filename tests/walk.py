"""A seeded random walk through the real window, which acts while jobs are still running too."""

import random

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeySequence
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
    QSlider,
    QWidget,
)
from shiboken6 import isValid

from nbgui.core.bundled import sample_path
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.reports.verdict import verdict
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.job_view import JobView
from nbgui.gui.widgets.picture import Picture
from tests.driving import settle, shown, texts_on_screen

SAMPLES = ["iris", "weather.nominal", "weather.numeric", "labor", "glass", "diabetes", "contact-lenses"]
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
    QSlider,
    QAbstractSpinBox,
    QLineEdit,
    QAbstractItemView,
    QGraphicsView,
    Picture,
)
# These leave the window, for the whole screen or another program.
AVOIDED = {"Present", "Report", "New to Naive Bayes?"}
TYPED = ["0", "2", "5.5", "1, 3", "-1e9", "e", "<b>", " "]
ARRANGING = {"Cheapest", "Play", "Pause", "Back to no rows", "One row back", "One row on"}
MOST_RUNS = 6


class Walk:
    def __init__(self, window, folder, seed, patch):
        self.window, self.workspace, self.random = window, window.workspace, random.Random(seed)
        self.project, self.log = folder / "walk.nbgui", []
        self._arranged = False
        patch(dialogs, "ask_open_path", lambda *_: self._some_file())
        patch(dialogs, "ask_save_path", lambda *asked: folder / f"walk{next(iter(asked[-1]))}")

    def step(self):
        roll = self.random.random()
        if popup := QApplication.activePopupWidget():
            self._use_popup(popup)
        elif open_dialogs := shown(self.window, QDialog):
            self._use_control(open_dialogs[-1])
        elif len(self.workspace.runs) > MOST_RUNS:
            self.workspace.delete_run(self.random.choice(self.workspace.runs))
        elif roll < 0.2:
            self.log.append(keys := self.random.choice(KEYS))
            self.window.activateWindow()
            QApplication.processEvents()
            QTest.keySequence(self.window, QKeySequence(keys))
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
        passing = {self.window.status.notice.text()}
        typed = {field.text() for field in shown(self.window, QLineEdit)} & set(TYPED)
        # Working every visible view out afresh must change nothing on screen.
        for view in shown(self.window, JobView):
            view.invalidate()
        settle(workspace, turns=8)
        changed = set(texts_on_screen(self.window)) ^ set(on_screen)
        moving = any(button.accessibleName() == "Pause" for button in shown(self.window, QAbstractButton))
        # Notices fade, and what was typed but not accepted is dropped.
        stale = [text for text in changed - passing if text]
        stopped = "Try again" in on_screen
        assert not stale or moving or stopped or typed & changed or self._arranged, stale
        self._arranged = False

    def _some_file(self):
        reopen = self.project.exists() and self.random.random() < 0.3
        return self.project if reopen else sample_path(self.random.choice(SAMPLES))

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
            # Each QTest call lets jobs finish, which can hide the control. No user could click it then.
            for click in (QTest.mouseClick, QTest.mouseDClick)[: 1 + (self.random.random() < 0.3)]:
                if isValid(area) and area.isVisible():
                    click(area, Qt.MouseButton.LeftButton, pos=point)
