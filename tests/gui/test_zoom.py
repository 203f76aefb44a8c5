"""Ctrl+plus, minus and 0, on a projector."""

import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QWidget

from nbgui.gui.look import theme, zoom
from nbgui.gui.widgets.fitting import Overflow
from nbgui.gui.widgets.layout import Splitter, column
from nbgui.gui.widgets.picture import Picture
from tests.driving import click, click_tab, find_button, open_sample, press, settle, shown, tour

pytestmark = pytest.mark.usefixtures("classic")


def test_the_keys_scale_text_icons_and_limits_and_come_back_exactly(window):
    def sizes():
        QApplication.processEvents()
        button = window.welcome.open_button
        return button.font().pointSizeF(), button.iconSize().height(), button.parentWidget().width()

    ordinary = sizes()
    for keys in ("Ctrl++", "Ctrl+=", "Ctrl++", "Ctrl++", "Ctrl+-"):
        press(window, keys)
    assert sizes() == pytest.approx([1.5 * size for size in ordinary], rel=0.05)
    assert (theme.scaled(2), zoom.saved()) == (3, 1.5)
    press(window, "Ctrl+0")
    assert sizes() == ordinary


def test_every_view_fits_a_projector_at_150_percent_and_panels_fold(window):
    workspace, page = window.workspace, window.centralWidget()
    window.resize(1366, 700)
    zoom.set_zoom(1.5)
    open_sample(workspace, "iris")
    workspace.run()
    for place, act in tour(window, lambda: settle(workspace)):
        act()
        settle(workspace)
        assert window.size() == QSize(1366, 700), place
        assert page.horizontalScrollBar().maximum() == 0, place
        assert page.verticalScrollBar().maximum() < 60, place
    assert not window.data_page.strip.isVisible()
    click(find_button(window, "Class"))
    assert window.data_page.strip.isVisible()

    click_tab(window, "Visualize")
    (panes,) = shown(window, Splitter)
    picture, sizes = shown(window, Picture)[0], panes.sizes()
    width = picture.width()
    click(find_button(window, "Fold the side panel away"))
    settle(workspace)
    assert picture.width() == width + sizes[0]
    click(find_button(window, "Show the side panel"))
    settle(workspace)
    assert picture.width() == width
    window.resize(window.minimumSize())
    settle(workspace)
    assert panes.folded


def test_a_dialog_that_outgrows_the_screen_scrolls_to_its_focus(qtbot, window):
    dialog, filler, last = QDialog(window), QWidget(), QLineEdit()
    dialog.setLayout(column(first := QLineEdit(), filler, last))
    dialog.open()
    qtbot.waitUntil(first.hasFocus)
    QApplication.processEvents()
    filler.setMinimumHeight(3_000)
    qtbot.waitUntil(lambda: bool(shown(dialog, Overflow)))
    assert window.screen().availableGeometry().contains(dialog.geometry())
    assert last.visibleRegion().isEmpty()
    press(dialog, "Tab")
    assert not last.visibleRegion().isEmpty()
    dialog.reject()
