"""Starting the window."""

import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from nbgui.core.io.atomic import tidy_up_on
from nbgui.core.io.source import ReadOptions
from nbgui.gui.look import theme, zoom
from nbgui.gui.look.icons import application_icon
from nbgui.gui.shell.menus import saved_theme
from nbgui.gui.shell.window import MainWindow
from nbgui.gui.tabs.warm_up import load_libraries, set_up_qt_classes


def create_application() -> None:
    if QApplication.instance() is None:
        QApplication(["nbgui"])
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
    QApplication.processEvents()
    set_up_qt_classes()
    window.files.offer_recovery()
    if data is None:
        window.workspace.jobs.submit("warm up", lambda _: load_libraries(), lambda _: None)
    else:
        window.files.open(data, options)
    return QApplication.exec()
