"""Loading the slow libraries in the worker, while the welcome page is already up."""

from pkgutil import resolve_name
from threading import Lock

from nbgui.gui.tabs import TAB_CLASSES

LIBRARIES = ("polars", "scipy.special", *TAB_CLASSES.values())

_loading = Lock()


def load_libraries() -> None:
    """Opening data waits for this, because two threads that import one package can each get half of it."""
    with _loading:
        for name in LIBRARIES:
            resolve_name(name)
