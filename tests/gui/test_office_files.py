"""What people who come from spreadsheets meet."""

import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QTextCursor

from nbgui.core.io.write import write_file
from nbgui.gui.dialogs.reading import ReadDialog
from nbgui.gui.tabs.classify.text_page import TextPage
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.matrix_layout import MatrixLayout
from nbgui.gui.widgets.text import text_width
from tests.driving import click, find_button, open_dataset, press, settle
from tests.tables import sample, table


@pytest.mark.parametrize("extension", [".arff", ".csv", ".xlsx"])
def test_saving_offers_first_the_format_that_the_data_came_in(window, tmp_path, monkeypatch, extension):
    path, offered = tmp_path / f"iris{extension}", []
    write_file(sample("iris"), path)
    window.files.open(path)
    settle(window.workspace)
    monkeypatch.setattr(dialogs, "ask_save_path", lambda parent, title, name, kinds: offered.extend(kinds))
    window.files.save_data()
    assert (offered[0], len(offered)) == (extension, 3)


def test_the_guessed_decimal_mark_is_named_briefly(window):
    window.files.open("a;b\n1,5;x\n2,25;y\n")
    settle(window.workspace)
    window.files.change_reading()
    settle(window.workspace)
    dialog = window.findChild(ReadDialog)
    assert dialog.boxes["decimal"].currentText() == "Automatic: Comma"
    dialog.reject()


def test_total_fits_below_short_class_names(qapp):
    assert MatrixLayout.of(["0", "1"], "400", QRectF(0, 0, 400, 300)).names - 8 > text_width("Total", "small")


@pytest.mark.usefixtures("classic")
def test_labels_in_other_scripts_shift_no_figures_in_the_text(window):
    open_dataset(
        window.workspace, table(["はい", "no", "כן"] * 20, town=["東京", "Rome", "חיפה", "Oslo"] * 15)
    )
    press(window, "Ctrl+2")
    press(window, "Ctrl+R")
    settle(window.workspace)
    click(find_button(window, "Text"))
    settle(window.workspace)
    page = window.findChild(TextPage)

    places, found = [], page.view.document().find(" 6.0 ")
    while not found.isNull():
        places.append(page.view.cursorRect(found).left())
        found.movePosition(QTextCursor.MoveOperation.EndOfBlock)
        found = page.view.document().find(" 6.0 ", found)
    assert len(places) == 4 and max(places) - min(places) <= 1
