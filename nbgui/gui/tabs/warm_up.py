"""Loading the slow libraries in the worker, while the welcome page is already up."""

from pkgutil import resolve_name
from threading import Lock

from PySide6 import QtCore, QtGui, QtWidgets

from nbgui.gui.tabs import TAB_CLASSES

LIBRARIES = ("polars", "scipy.special", *TAB_CLASSES.values())

_loading = Lock()


def set_up_qt_classes() -> None:
    """Call it on the window's thread first. PySide sets a class up on first use, and pyqtgraph uses them all.

    In the worker, that can meet the window's thread half-way through the same class.
    """
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):
            getattr(module, name)


def load_libraries() -> None:
    """Opening data waits for this, because two threads that import one package can each get half of it."""
    with _loading:
        for name in LIBRARIES:
            resolve_name(name)
