"""The pictures of the manual. Run scripts/screenshots, which gives this a screen."""

import subprocess
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nbgui.cli import main
from nbgui.core.bundled import sample_path
from nbgui.gui.look import theme
from nbgui.gui.state.focus import RowToExplain
from tests.benchmarks.watching import fresh_window
from tests.driving import click, click_tab, find_button, settle

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"

window = fresh_window()
workspace = window.workspace
window.resize(1360, 820)
IMAGES.mkdir(exist_ok=True)


def rest():
    settle(workspace)
    QTest.qWait(250)
    settle(workspace)
    if focused := QApplication.focusWidget():
        focused.clearFocus()


def take(name):
    rest()
    window.grab().save(str(IMAGES / f"{name}.png"))


def tap(*texts):
    for text in texts:
        rest()
        click(find_button(window, text))


def open_sample(name, tab):
    window.files.open(sample_path(name))
    rest()
    click_tab(window, tab)


take("welcome")
open_sample("diabetes", "Preprocess")
workspace.focus.select_attribute(1)
take("preprocess")
window.start(workspace.run)
take("classify")
tap("Curves")
take("curves")
tap("Compare all")
take("compare")
open_sample("glass", "Classify")
window.start(workspace.run)
tap("Model")
take("model")
open_sample("diabetes", "Visualize")
workspace.focus.select_attribute(3)
take("densities")
open_sample("iris", "Visualize")
tap("Pairs")
take("pairs")
theme.apply(theme.Mode.DARK)
tap("Learning")
take("learning")
theme.apply(theme.Mode.LIGHT)
open_sample("credit-g", "Visualize")
workspace.focus.explain(RowToExplain(1))
take("explain")
open_sample("sms-spam", "Visualize")
take("text")
workspace.close()

pdf = Path(window.scratch.name) / "report.pdf"
main(["report", str(sample_path("diabetes")), "-o", str(pdf)])
subprocess.run(["pdftoppm", "-png", "-r", "80", "-singlefile", pdf, IMAGES / "report"], check=True)
