from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QApplication, QMenu

from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.picture import Picture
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
