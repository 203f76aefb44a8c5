"""Starting the window."""

import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from nbgui.core.io.atomic import tidy_up_on
from nbgui.core.io.source import ReadOptions
from nbgui.gui.look import theme, zoom
from nbgui.gui.look.icons import application_icon
from nbgui.gui.shell.menus import saved_theme
from nbgui.gui.shell.window import MainWindow
from nbgui.gui.tabs.warm_up import load_libraries, set_up_qt_classes


class Application(QApplication):
    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        # macOS tells of a file that is dropped on the icon in this way, and not by an argument.
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def create_application() -> None:
    if QApplication.instance() is None:
        Application(["nbgui"])
    QApplication.setDesktopFileName("nbgui")
    QApplication.setOrganizationName("nbgui")
    QApplication.setApplicationName("nbgui")
    QApplication.setWindowIcon(application_icon())
    theme.apply(saved_theme(), zoom.saved())


def create_window() -> MainWindow:
    create_application()
    window = MainWindow()
    window.show()
    return window


def report_exceptions(window: MainWindow) -> None:
    """An exception in a slot or a paint method then opens the dialog, and the window lives on."""
    sys.excepthook = lambda kind, error, trace: QTimer.singleShot(
        0, window, lambda: window.crash_dialog.report(error)
    )


def launch(data: Path | None, options: ReadOptions) -> int:
    window = create_window()
    report_exceptions(window)
    tidy_up_on("SIGINT")  # Python's own handler would raise in some slot, and the window would live on.
    if isinstance(application := QApplication.instance(), Application):
        # Queued with a timer, as the file can come before the window is ready.
        application.file_opened.connect(lambda path: QTimer.singleShot(0, partial(window.files.open, path)))
    QApplication.processEvents()
    set_up_qt_classes()
    window.files.offer_recovery()
    if data is None:
        window.workspace.jobs.submit("warm up", lambda _: load_libraries(), lambda _: None)
    else:
        window.files.open(data, options)
    return QApplication.exec()
