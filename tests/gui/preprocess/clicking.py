from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu, QPushButton

from nbgui.gui.dialogs.step import StepDialog
from tests.driving import settle

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


def press(tab, text, within=None):
    buttons = (within or tab).findChildren(QPushButton)
    (found,) = [button for button in buttons if button.isVisible() and button.text().startswith(text)]
    QTest.mouseClick(found, LEFT)
    settle(tab.workspace)


def cell_point(table, row, column):
    return table.visualRect(table.cells.index(row, column)).center()


def click_cell(tab, table, row, column=1, modifier=PLAIN):
    QTest.mouseClick(table.viewport(), LEFT, modifier, cell_point(table, row, column))
    settle(tab.workspace)


def tick(tab, row):
    QTest.mouseClick(
        tab.attributes.viewport(), LEFT, PLAIN, QPoint(21, cell_point(tab.attributes, row, 0).y())
    )
    settle(tab.workspace)


def type_in(tab, line, text):
    line.selectAll()
    QTest.keyClicks(line, text)
    settle(tab.workspace)


def choose(tab, *texts):
    """Pick from "Add a step", and return the dialog that opens, if any."""
    menu = tab.menu
    menu.aboutToShow.emit()
    for text in texts:
        (action,) = [action for action in menu.actions() if action.text().startswith(text)]
        menu = next((part for part in menu.findChildren(QMenu) if part.menuAction() is action), None)
    assert action.isEnabled()
    action.trigger()
    settle(tab.workspace)
    return tab.findChild(StepDialog)


def texts_of(table, column):
    return [table.cells.index(row, column).data() for row in range(table.cells.rowCount())]
