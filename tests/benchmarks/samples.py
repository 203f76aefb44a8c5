"""Run and the sliders on every sample, through the real window."""

from functools import partial

from PySide6.QtWidgets import QSlider

from nbgui.core.samples import SAMPLES
from tests.benchmarks.inputs import heading, line, seconds
from tests.benchmarks.watching import fresh_window, slide, watch
from tests.driving import shown, tour
from tests.tables import EVERY_MODEL

window = fresh_window()
workspace, runs, frames = window.workspace, [], []
for sample in SAMPLES:
    watch(window, partial(window.files.open, sample.path))
    for numeric, options in reversed(EVERY_MODEL.items()):
        workspace.set_options(options)
        runs.append((watch(window, partial(window.start, workspace.run))[0], f"{sample.name}, {numeric}"))
    for place, act in tour(window, lambda: None):
        watch(window, act)
        for slider in [slider for slider in shown(window, QSlider) if slider.isEnabled()][:1]:
            frames.append((slide(window, slider)[0], f"{sample.name}, {place}"))
heading("The slowest among the samples", "Action", "Done in", "Where")
for action, (took, where) in {"Run": max(runs), "A slider's frame": max(frames)}.items():
    line(action, seconds(took), where)
workspace.close()
