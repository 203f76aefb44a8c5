"""Driving the window from tests."""

import time

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from nbgui.core.bundled import sample_path
from nbgui.core.io.source import ReadOptions, Source


def settle(workspace, timeout=60):
    """Handle events until no job is left and none follows from them."""
    deadline, quiet = time.monotonic() + timeout, 0
    while quiet < 3:
        assert time.monotonic() < deadline, "The jobs did not finish."
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        quiet = quiet + 1 if workspace.jobs.idle else 0
        time.sleep(0.001)


def open_sample(workspace, name):
    workspace.open_file(sample_path(name))
    settle(workspace)


def open_dataset(workspace, dataset, target=-1):
    source = Source(dataset, target % len(dataset.attributes), None, "Made for a test.", (), ReadOptions())
    workspace.open(lambda progress: source, "Opening")
    settle(workspace)
