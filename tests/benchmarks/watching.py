"""A real window with settings of its own, and a watch on how long it goes without answering."""

import itertools
import os
import tempfile
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

from nbgui.core.allocator import tune_allocator
from nbgui.gui.app import create_window

# On a busy machine, BY_PROCESSOR=1 counts processor time, which other programs hardly change.
BY_PROCESSOR = bool(os.environ.get("BY_PROCESSOR"))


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
    ticks, worked, quiet = [], [], 0

    def tick():
        nonlocal quiet
        ticks.append(time.perf_counter())
        worked.append(time.thread_time())
        if len(ticks) == 1:
            act()
        elif (quiet := quiet + 1 if window.workspace.jobs.idle else 0) == 3:
            loop.quit()

    spent = time.process_time()
    ticker.timeout.connect(tick)
    ticker.start()
    loop.exec()
    ticker.stop()
    turns = itertools.pairwise(worked if BY_PROCESSOR else ticks)
    took = time.process_time() - spent if BY_PROCESSOR else ticks[-1] - ticks[0]
    return took, max(later - earlier for earlier, later in turns)


def slide(window, slider, frames=20):
    """The mean seconds from a step of the slider to its picture, and the longest stall."""
    keys = [Qt.Key.Key_Left, Qt.Key.Key_Right] * (frames // 2)
    times = [watch(window, partial(QTest.keyClick, slider, key)) for key in keys]
    return sum(took for took, _ in times) / frames, max(stall for _, stall in times)


def memory(kind):
    """In MB: VmRSS is now, and VmHWM the peak."""
    status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    return int(status[kind].split()[0]) / 1000
