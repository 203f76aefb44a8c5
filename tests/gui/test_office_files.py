"""What people who come from spreadsheets meet."""

import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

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
    assert MatrixLayout.of(["0", "1"], ["0", "1"], "400", QRectF(0, 0, 400, 300)).names - 8 > text_width(
        "Total", "small"
    )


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
    if len({page.view.fontMetrics().horizontalAdvance(letter) for letter in "iW"}) > 1:
        pytest.skip("Without a screen, Qt has no fixed-width font on Windows.")

    places, found = [], page.view.document().find(" 6.0 ")
    while not found.isNull():
        places.append(page.view.cursorRect(found).left())
        found.movePosition(QTextCursor.MoveOperation.EndOfBlock)
        found = page.view.document().find(" 6.0 ", found)
    assert len(places) == 4 and max(places) - min(places) <= 1


def test_the_first_and_last_row_of_data_can_be_set(window, tmp_path):
    (tmp_path / "a.csv").write_text("size,kind\ncm,\n" + "1.5,a\n2.5,b\n" * 4 + "Total,\n")
    window.files.open(tmp_path / "a.csv")
    settle(window.workspace)
    window.files.change_reading()
    settle(window.workspace)
    dialog = window.findChild(ReadDialog)
    assert dialog.cells.cells.columns[0].values == ["Names", "Skipped", *["Data"] * 8, "Skipped"]
    for field, number in ((dialog.first_row, "4"), (dialog.last_row, "8")):
        QTest.keyClicks(field, number)
        field.editingFinished.emit()
        settle(window.workspace)
    assert dialog.cells.cells.columns[0].values.count("Data") == 5
    click(dialog.open_button)
    settle(window.workspace)
    assert window.workspace.source.dataset.row_count == 5
