"""Loading the slow libraries in the worker, while the welcome page is already up."""

from importlib import import_module
from threading import Lock

LIBRARIES = (
    "polars",
    "scipy.special",
    "nbgui.gui.tabs.preprocess.tab",
    "nbgui.gui.tabs.classify.tab",
    "nbgui.gui.tabs.visualize.tab",
)

_loading = Lock()


def load_libraries() -> None:
    """Opening data waits for this, because two threads that import one package can each get half of it."""
    with _loading:
        for name in LIBRARIES:
            import_module(name)
