"""The pictures of the manual. Run scripts/screenshots, which gives this a screen."""

import subprocess
from pathlib import Path
from unittest.mock import patch

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from nbgui.cli import main
from nbgui.core.bayes.decision import LIKELIEST
from nbgui.core.bundled import sample_path
from nbgui.gui.explain.value_row import ValueRow
from nbgui.gui.look import theme
from nbgui.gui.present.show import present
from nbgui.gui.state.focus import RowToExplain
from nbgui.gui.widgets import dialogs
from tests.benchmarks.watching import fresh_window
from tests.driving import click, click_tab, find_button, settle, shown

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"

window = fresh_window()
workspace, scratch = window.workspace, Path(window.scratch.name)
window.resize(1360, 820)
IMAGES.mkdir(exist_ok=True)


def rest():
    settle(workspace, timeout=300)
    QTest.qWait(250)
    settle(workspace, timeout=300)
    if focused := QApplication.focusWidget():
        focused.clearFocus()


def take(name, of=window):
    rest()
    of.grab().save(str(IMAGES / f"{name}.png"))


def tap(*texts, within=window):
    for text in texts:
        rest()
        click(find_button(within, text))


def open_sample(name, tab):
    window.files.open(sample_path(name))
    rest()
    click_tab(window, tab)


take("welcome")
credit = scratch / "credit.csv"
main(["convert", str(sample_path("credit-g")), str(credit)])
window.files.open(credit)
rest()
(question,) = shown(window, QDialog)
take("question", question)
question.reject()

open_sample("diabetes", "Preprocess")
workspace.focus.select_attribute(1)
take("preprocess")
window.start(workspace.run)
take("classify")
slides = present(workspace, window)
tap("Verdict", within=slides)
take("present", slides)
slides.close()
tap("Compare all")
take("compare")
click_tab(window, "Visualize")
take("densities")

open_sample("glass", "Classify")
window.start(workspace.run)
tap("Model")
take("model")
click_tab(window, "Visualize")
workspace.focus.select_attribute(3)
take("ridges")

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
window.start(workspace.run)
rest()
workspace.rules.set(LIKELIEST.costing(1, 0, 5), workspace.current_run)
tap("Curves")
take("curves")
applicants = scratch / "applicants.csv"
applicants.write_text("\n".join(line.rpartition(",")[0] for line in credit.read_text().splitlines()[:41]))
with patch.object(dialogs, "ask_open_path", return_value=applicants):
    tap("Predict a file…", "Give reasons")
take("scored")
workspace.rules.set(LIKELIEST)

open_sample("sms-spam", "Visualize")
take("text")
open_sample("weather.numeric", "Visualize")
tap("Show the arithmetic", "Textbook")
homework = {0: 0.0, 1: 66.0, 2: 90.0, 3: 0.0}  # Sunny and windy are the first labels.
for row in shown(window, ValueRow):
    row.changed.emit(row.index, homework[row.index])
take("arithmetic")
workspace.close()

pdf = scratch / "report.pdf"
main(["report", str(sample_path("diabetes")), "-o", str(pdf)])
subprocess.run(["pdftoppm", "-png", "-r", "80", "-singlefile", pdf, IMAGES / "report"], check=True)
# With 256 colours they look the same, in a third of the bytes.
subprocess.run(["pngquant", "--nofs", "--force", "--ext=.png", *IMAGES.glob("*.png")], check=True)
