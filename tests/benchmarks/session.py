"""A real window with settings of its own, and a watch on how long it goes without answering."""

import itertools
import os
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer

from nbgui.core.allocator import tune_allocator
from nbgui.gui.app import create_window


def fresh_window():
    tune_allocator()
    folder = tempfile.TemporaryDirectory()
    os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = folder.name
    window = create_window()
    window.showNormal()
    window.resize(1280, 720)
    window.scratch = folder
    return window


def watch(window, act):
    """Seconds until the window has done and drawn all that `act` set off, and its longest stall."""
    loop, ticker = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    ticks, quiet = [], 0

    def tick():
        nonlocal quiet
        ticks.append(time.perf_counter())
        if len(ticks) == 1:
            act()
        elif (quiet := quiet + 1 if window.workspace.jobs.idle else 0) == 3:
            loop.quit()

    ticker.timeout.connect(tick)
    ticker.start()
    loop.exec()
    ticker.stop()
    return ticks[-1] - ticks[0], max(later - earlier for earlier, later in itertools.pairwise(ticks))


def memory(kind):
    """In MB: VmRSS is now, and VmHWM the peak."""
    status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    return int(status[kind].split()[0]) / 1000
