"""Every feature through the real window, on one table."""

import sys
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from nbgui.core.bayes.options import ModelKind
from nbgui.gui.state.remembered import remember_model
from nbgui.gui.tabs.visualize.densities.thumbnails import Thumbnails
from nbgui.gui.tabs.warm_up import load_libraries
from tests import errands
from tests.benchmarks.inputs import heading, line, path, seconds, title
from tests.benchmarks.watching import fresh_window, memory, slide, watch
from tests.driving import click, click_tab, find_button, shown, tour

# The seconds after which Compare all is stopped.
PATIENCE = 25


def measure(name, act):
    figures = watch(window, act)
    if name:
        line(name, *map(seconds, figures))


def measure_errands(*chosen):
    for errand in chosen:
        for name, act in errand(window):
            measure(name, act)


def measure_slider(place):
    for slider in [slider for slider in shown(window, QSlider) if slider.isEnabled()][:1]:
        line(f"{place}, a slider's frame", *map(seconds, slide(window, slider)))


def compare_all():
    started, moments = time.perf_counter(), []
    workspace.results.changed.connect(lambda: moments.append(time.perf_counter() - started))
    patience = QTimer(singleShot=True, interval=1000 * PATIENCE, timeout=workspace.jobs.stop)
    patience.start()
    took, stall = watch(window, partial(window.start, workspace.compare))
    too_long = f"over {PATIENCE} s"
    line("Compare all, until our own rows", seconds(moments[0]) if moments else too_long, "")
    line(
        "Compare all, with its yardsticks", seconds(took) if patience.isActive() else too_long, seconds(stall)
    )


def measure_stop():
    workspace.compare()
    QTest.qWait(20)
    started = time.perf_counter()
    workspace.jobs.stop()
    while busy() and time.perf_counter() - started < 10:
        pass
    line("Stop, until the threads rest", seconds(time.perf_counter() - started), "")


def busy():
    before = time.process_time()
    time.sleep(0.02)
    return time.process_time() - before > 0.004


window = fresh_window()
workspace, name = window.workspace, sys.argv[1]
remember_model(ModelKind(sys.argv[2]))
heading(f"The window on {title(name)}, with {sys.argv[2]}", "Action", "Done in", "Longest stall")
load_libraries()  # As the welcome page does, while the user chooses a file.
measure("Open, with summaries and data check", partial(window.files.open, path(name)))
measure_errands(errands.question)
measure("Preprocess, another attribute", partial(workspace.focus.select_attribute, 2))
measure("Run", partial(window.start, workspace.run))
peak = memory("VmHWM")
for place, act in tour(window, lambda: None):
    measure(place, act)
    measure_slider(place)
(thumbnails,) = shown(window, Thumbnails)
watch(window, partial(QTest.keyClick, thumbnails, Qt.Key.Key_Home))
measure("Densities, the next attribute", partial(QTest.keyClick, thumbnails, Qt.Key.Key_Down))
far_down = thumbnails.attributes.indices[len(thumbnails.attributes.indices) * 3 // 5]
measure("Densities, one with no thumbnail in sight", partial(workspace.focus.select_attribute, far_down))
errands.answer_file_dialogs(setattr, path(name), Path(window.scratch.name))
measure_errands(*errands.ERRANDS)
watch(window, partial(click_tab, window, "Preprocess"))
measure("Discretize all", partial(click, find_button(window, "Discretize all")))
measure("Undo", workspace.history.undo)
project = Path(window.scratch.name) / "work.nbgui"
measure("Save the project", partial(window.files.document.save, project, lambda: None, print, overrule=False))
measure("Open the project", partial(window.files.open, project))
compare_all()
measure_stop()
print(f"\nPeak memory after opening and running: {peak:,.0f} MB; after all of it: {memory('VmHWM'):,.0f} MB.")
workspace.close()
