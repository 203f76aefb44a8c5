"""Driving the window from tests."""

import time
from functools import partial
from itertools import product

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QEnterEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QTableView,
    QTextEdit,
    QWidget,
)

from nbgui.core.bundled import sample_path
from nbgui.core.io.read import AUTOMATIC
from nbgui.core.io.source import ReadOptions, Source
from nbgui.core.project import read_any
from nbgui.gui.tabs import TAB_TITLES
from nbgui.gui.tabs.warm_up import load_libraries
from nbgui.gui.widgets.pages import Pages


def settle(workspace, timeout=60, turns=3):
    """Handle events until no job is left and none follows from them."""
    deadline, quiet = time.monotonic() + timeout, 0
    while quiet < turns:
        assert time.monotonic() < deadline, "The jobs did not finish."
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        quiet = quiet + 1 if workspace.jobs.idle else 0
        time.sleep(0.001)


def open_file(workspace, path, options=AUTOMATIC):
    load_libraries()
    workspace.open(partial(read_any, path, options), "Opening")


def open_sample(workspace, name):
    open_file(workspace, sample_path(name))
    settle(workspace)


def open_dataset(workspace, dataset, target=-1):
    source = Source(dataset, target % len(dataset.attributes), None, "Made for a test.", (), ReadOptions())
    load_libraries()
    workspace.open(lambda progress: source, "Opening")
    settle(workspace)


def click(widget):
    assert widget.isVisible()
    assert widget.isEnabled()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)


def point_at(widget):
    """The pointer comes to rest on it."""
    widget.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    QApplication.sendEvent(widget, QEnterEvent(QPointF(), QPointF(), QPointF()))


def shown(parent, kind):
    return [widget for widget in parent.findChildren(kind) if widget.isVisible()]


def find_button(parent, text):
    """The one visible button with this text or accessible name."""
    found = [
        button
        for button in shown(parent, QAbstractButton)
        if text in (button.text(), button.accessibleName())
    ]
    assert len(found) == 1, f"{len(found)} buttons are called {text!r}"
    return found[0]


def press(window, keys):
    """Keys such as "Ctrl+R", sent where the user's would go."""
    window.activateWindow()
    QApplication.processEvents()
    QTest.keySequence(QApplication.focusWidget() or window, QKeySequence(keys))


def click_tab(window, title):
    bar = window.data_page.tab_bar
    QTest.mouseClick(
        bar, Qt.MouseButton.LeftButton, pos=bar.tabRect([*TAB_TITLES.values()].index(title)).center()
    )


def tour(window, wait):
    """Yield (name, act) for every tab, and for every page within it. Each act is to be called in turn."""
    for title in TAB_TITLES.values():
        yield title, partial(click_tab, window, title)
        wait()
        for pages in shown(window, Pages):
            for segment in [*pages.switch.buttons[1:], pages.switch.buttons[0]]:
                if segment.isVisible() and segment.isEnabled():
                    yield f"{title}: {segment.text()}", partial(click, segment)
                    wait()


def texts_on_screen(window):
    """Of the labels, fields, buttons and the top left of every table."""
    texts = []
    for widget in shown(window, QWidget):
        if isinstance(widget, QLabel | QLineEdit | QAbstractButton):
            texts.append(widget.text())
        elif isinstance(widget, QPlainTextEdit | QTextEdit):
            texts.append(widget.toPlainText()[:20_000])
        elif isinstance(widget, QTableView):
            model = widget.model()
            cells = product(range(min(model.rowCount(), 12)), range(min(model.columnCount(), 12)))
            texts += [str(model.index(*cell).data() or "") for cell in cells]
    return texts
