"""The main window: it holds the pages, and passes the user's wishes on."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMainWindow, QMessageBox

from nbgui import __version__
from nbgui.core.errors import UserError
from nbgui.gui.dialogs.class_fix import remedies
from nbgui.gui.look import theme
from nbgui.gui.shell.data_page import DataPage
from nbgui.gui.shell.files import Files
from nbgui.gui.shell.menus import Menus
from nbgui.gui.shell.questions import ask_to_save, wait_for_saving
from nbgui.gui.shell.recent import recent_files
from nbgui.gui.shell.status import StatusBar
from nbgui.gui.shell.welcome import WelcomePage
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs import Tab
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.controls import button
from nbgui.gui.widgets.fitting import Overflow, keep_on_screen, room_on_screen
from nbgui.gui.widgets.layout import is_low, stack
from nbgui.gui.widgets.messages import MessageBar
from nbgui.gui.widgets.shortcuts import PRESENT, with_keys
from nbgui.gui.widgets.text import one_line

if TYPE_CHECKING:
    from nbgui.gui.tabs.visualize.tab import VisualizeTab

GEOMETRY_SETTING = "geometry"
LEAST_SIZE = QSize(1000, 600)
FIRST_SIZE = QSize(1440, 900)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(self)
        self.messages = MessageBar()
        self.crash_dialog = dialogs.CrashDialog(self)
        self.files = Files(self, workspace, self.messages)
        self.welcome = WelcomePage(self.messages, self.files, self.show_guide)
        self.data_page: DataPage | None = None
        self.status = StatusBar(workspace, self.files)
        self.strip_button = button("Class", kind="flat", icon="chevron_down", tip="Show what is predicted")
        self.strip_button.setCheckable(True)
        self._pages = stack(self.welcome)
        self.setCentralWidget(Overflow(self._pages))
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        # Or a long message would push the window past the screen's edge.
        self.setMinimumSize(LEAST_SIZE.boundedTo(room_on_screen(self)))
        self._menus = Menus(self.menuBar(), workspace, self.files, self)
        self._may_close = False
        self._connect()
        self.welcome.set_recent(recent_files())
        self._show_title()
        geometry = QSettings().value(GEOMETRY_SETTING)
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(FIRST_SIZE.boundedTo(room))
            if FIRST_SIZE.height() >= room.height():  # Only then does the title bar fit too.
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def open_tab(self, tab: Tab) -> None:
        assert self.data_page is not None
        self.data_page.open(tab)
        self.data_page.tab_bar.setFocus()

    def start(self, run: Callable[[], None]) -> None:
        self.open_tab(Tab.CLASSIFY)
        run()

    def make_report(self) -> None:
        from nbgui.gui.report.dialog import ReportDialog

        ReportDialog(self.workspace, self.messages, self).open()

    def present(self) -> None:
        from nbgui.gui.present.show import present

        present(self.workspace, self)

    def show_guide(self) -> None:
        from nbgui.gui.guide.window import show_guide

        keep_on_screen(show_guide(self.workspace.jobs, self))

    def show_about(self) -> None:
        about = (
            "A desktop explorer for Naive Bayes. It works on this computer alone and never uses the network."
        )
        dialogs.show_problem(self, f"nbgui {__version__}\n\n{about}")

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowBlocked:
            QTimer.singleShot(0, self, _keep_dialog_on_screen)
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fold_strip()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.workspace.jobs.writing:
            event.ignore()
            wait_for_saving(self, self.workspace.jobs, self.close)
            return
        if self.files.document.unsaved and not self._may_close:
            event.ignore()
            # Closing starts afresh after the save, since the work can change while it is being saved.
            ask_to_save(self, "closing", partial(self.files.save, self.close), self._close_now)
            return
        QSettings().setValue(GEOMETRY_SETTING, self.saveGeometry())
        self.hide()
        self.workspace.close()
        self.files.recovery.discard()
        event.accept()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]:
            self.files.open(paths[0])

    def _connect(self) -> None:
        workspace = self.workspace
        workspace.opened.connect(self._show_data)
        workspace.problem.connect(self._show_problem)
        for mended in (workspace.data_changed, workspace.results.changed, workspace.plan_changed):
            mended.connect(self._clear_problem)
        workspace.jobs.crashed.connect(self.crash_dialog.report)
        workspace.focus.row_changed.connect(lambda: self._visualize().show_explain())
        workspace.focus.densities_wanted.connect(lambda: self._visualize().show_densities())
        self.files.document.changed.connect(self._show_title)
        self.files.class_put_off.connect(lambda: self.open_tab(Tab.PREPROCESS))
        self.strip_button.toggled.connect(self._fold_strip)
        theme.events.changed.connect(self._fold_strip)

    def _fold_strip(self) -> None:
        """In a low window the picture gets the strip's room, until the user asks for the strip."""
        if self.data_page is not None:
            self.strip_button.setVisible(is_low(self))
            self.data_page.strip.setVisible(self.strip_button.isChecked() or not is_low(self))

    def _close_now(self) -> None:
        self._may_close = True
        self.close()
        self._may_close = False

    def _show_data(self) -> None:
        if self.data_page is None:
            commands = (
                ("Open", self.files.browse, "open", "Open other data", "Ctrl+O"),
                ("Save", self.files.save, "save", "Save the project", "Ctrl+S"),
                ("Report", self.make_report, "report", "As HTML or PDF", "Ctrl+P"),
                ("Present", self.present, "present", "Full screen", PRESENT),
            )
            tools = [self.strip_button] + [
                button(text, act, kind="flat", icon=picture, tip=with_keys(tip, keys))
                for text, act, picture, tip, keys in commands
            ]
            self.data_page = DataPage(self.workspace, tools, self.messages)
            self._pages.addWidget(self.data_page)
            self._pages.setCurrentWidget(self.data_page)
            self._pages.removeWidget(self.welcome)
            self._fold_strip()
        if self.workspace.current_run is not None:  # A project opens on its result.
            self.data_page.open(Tab.CLASSIFY)
        self.data_page.tab_bar.setFocus(Qt.FocusReason.MouseFocusReason)

    def _show_problem(self, error: UserError) -> None:
        self.messages.say(str(error), "problem", remedies(error, self.workspace, self))

    def _clear_problem(self) -> None:
        if self.messages.property("level") == "problem":
            self.messages.clear()

    def _visualize(self) -> "VisualizeTab":
        assert self.data_page is not None
        return cast("VisualizeTab", self.data_page.open(Tab.VISUALIZE))

    def _show_title(self) -> None:
        document, source = self.files.document, self.workspace.source
        name = document.path.name if document.path else source.dataset.name if source else ""
        # Qt takes [*] in a title for the place of its mark for unsaved changes.
        self.setWindowTitle(f"{one_line(name).replace('[*]', '[*][*]')}[*] – nbgui" if name else "nbgui[*]")
        self.setWindowModified(document.unsaved)


def _keep_dialog_on_screen() -> None:
    dialog = QApplication.activeModalWidget()
    # Qt's own dialogs see to that themselves.
    if isinstance(dialog, QDialog) and not isinstance(dialog, QFileDialog | QMessageBox):
        keep_on_screen(dialog)
