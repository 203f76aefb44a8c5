import re
import sys
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QEnterEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox

from nbgui.core.io.guard import Guard
from nbgui.gui.plots.axes import Axis
from nbgui.gui.plots.keys import class_keys
from nbgui.gui.plots.marks import Points, Text
from nbgui.gui.plots.plot import Plot
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.picture import Picture
from nbgui.gui.widgets.sheet import Paper
from nbgui.gui.widgets.sheet_dialog import SheetDialog
from tests.driving import click, click_tab, find_button, open_sample, settle, shown


def scatter_of(window):
    open_sample(window.workspace, "iris")
    click_tab(window, "Visualize")
    click(find_button(window, "Pairs"))
    settle(window.workspace)
    return next(picture for picture in shown(window, Picture) if " against " in picture.accessibleName())


def test_a_picture_is_saved_from_its_button_under_a_telling_name(window, tmp_path, monkeypatch):
    monkeypatch.setattr(dialogs, "ask_save_path", lambda parent, title, name, _: tmp_path / f"{name}.svg")
    picture, notices = scatter_of(window), []
    window.workspace.notice.connect(notices.append)
    picture.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    QApplication.sendEvent(picture, QEnterEvent(QPoint(), QPoint(), QPoint()))
    click(picture.menu_button)
    menu = picture.findChild(QMenu)
    menu.actions()[1].trigger()
    menu.close()
    click(find_button(picture, "Save…"))
    settle(window.workspace)
    assert (tmp_path / "sepallength against petallength.svg").exists()
    assert notices == ["Saved the picture as sepallength against petallength.svg."]


def test_tab_shows_a_ring_and_the_button_which_are_not_exported(qtbot, window):
    picture = scatter_of(window)
    plain = picture.svg()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    picture.setFocus(Qt.FocusReason.TabFocusReason)
    assert picture.ring.isVisible()
    assert picture.menu_button.isVisible()
    assert picture.svg() == plain
    qtbot.keyClick(picture, Qt.Key.Key_Tab)
    assert not picture.ring.isVisible()


def test_the_dialog_saves_each_format_at_the_chosen_size_and_leaves_the_window_alone(
    window, tmp_path, monkeypatch
):
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *asked: tmp_path / f"out{next(iter(asked[-1]))}")
    picture = scatter_of(window)
    before = picture.grab().toImage()

    def save(*choices, width=""):
        picture.ask_and_save()
        (dialog,) = shown(picture, SheetDialog)
        for choice in choices:
            click(find_button(dialog, choice))
        if width:
            dialog.fields[0].selectAll()
            QTest.keyClicks(dialog.fields[0], width)
        click(find_button(dialog, "Save…"))
        settle(window.workspace)

    save("Journal column", "PNG")
    image = QImage(str(tmp_path / "out.png"))
    assert image.width() / image.dotsPerMeterX() == pytest.approx(0.085, abs=1e-4)
    assert image.dotsPerMeterX() * 0.0254 == pytest.approx(600, abs=0.1)
    save("SVG", width="120")
    drawing = ElementTree.parse(tmp_path / "out.svg").getroot()
    assert drawing.get("width") == "120.00mm"
    assert {"Iris-setosa", "Iris-versicolor", "Iris-virginica"} <= set(drawing.itertext())
    save("Slide", "PDF")
    page = re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)", (tmp_path / "out.pdf").read_bytes())
    assert [*map(float, page.groups())] == pytest.approx([960, 540], abs=1)
    assert picture.grab().toImage() == before
    save(width="5")
    assert shown(picture, SheetDialog)[0].formats.index == 2  # It stays open, as it was remembered.


@pytest.mark.parametrize("paper", [Paper(85, None, 8), Paper(338.7, 190.5, 18), Paper(30, 20, 72)])
def test_every_name_is_on_the_paper_in_full(qtbot, paper):
    names = [f"The rather long name of class number {number}" for number in range(19)]
    labels = [f"{'A very long category, ' * 3}{number}" for number in range(5)]
    qtbot.addWidget(plot := Plot("Long names"))
    marks = [Points(1, 1), Text(0, 0, "a cursor", screen_only=True)]
    plot.draw(marks, Axis(labels=labels), Axis(), legend=class_keys(names))
    sheet = plot.sheet(paper)
    drawn = " ".join(" ".join(ElementTree.fromstring(sheet.svg()).itertext()).split())
    assert [name for name in (*names, *labels) if name not in drawn] == []
    assert "a cursor" not in drawn
    assert sheet.millimetres.width() == pytest.approx(paper.width)
    assert paper.height in (None, pytest.approx(sheet.millimetres.height()))


def test_replacing_is_asked_about_unless_the_file_will_be_refused(window, tmp_path, monkeypatch):
    asked, path = [], tmp_path / "data.csv"
    path.touch()
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, options: (str(path), ""))
    monkeypatch.setattr(QMessageBox, "exec", lambda box: asked.append(box.text()))
    assert dialogs.ask_save_path(window, "Save", "data", dialogs.TABLE_FORMATS) is None
    guard = Guard([path])
    assert dialogs.ask_save_path(window, "Save", "data", dialogs.TABLE_FORMATS) == guard.paths[0]
    assert asked == ["data.csv already exists. Replace it?"]
