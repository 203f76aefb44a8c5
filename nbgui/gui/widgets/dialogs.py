"""The few things that need a window of their own."""

import re
import sys
import traceback
from collections.abc import Mapping, Sequence
from itertools import chain, count
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox, QPlainTextEdit, QWidget

from nbgui.core.io.guard import is_read
from nbgui.core.project import EXTENSION
from nbgui.gui.look.theme import GAP
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.widgets.controls import button, named
from nbgui.gui.widgets.layout import STRETCH, Card, column, row
from nbgui.gui.widgets.text import label

TABLE_FORMATS = {".csv": "CSV table", ".xlsx": "Excel workbook"}
DATA_FORMATS = {**TABLE_FORMATS, ".arff": "ARFF, for Weka"}
_FOLDER_SETTING = "folder"


def ask_save_path(parent: QWidget, title: str, name: str, formats: Mapping[str, str]) -> Path | None:
    """Ask where to save. `formats` is like {".csv": "CSV table"}, and the path ends in one of its keys.

    It never proposes a file that was read, nor asks about replacing one, which the writer will refuse.
    Call it as dialogs.ask_save_path, so that tests can stand in for it.
    """
    filters = {f"{description} (*{extension})": extension for extension, description in formats.items()}
    stem = re.sub(r'[\x00-\x1f<>:"/\\|?*]+', " ", name)[:80].strip(" .") or "untitled"
    stems = chain([stem], (f"{stem} {number}" for number in count(2)))
    stem = next(s for s in stems if not any(is_read(_folder() / f"{s}{end}") for end in ("", *formats)))
    typed, chosen = QFileDialog.getSaveFileName(
        parent,
        title,
        str(_folder() / stem),
        ";;".join(filters),
        options=QFileDialog.Option.DontConfirmOverwrite,
    )
    if not typed:
        return None
    path = _remembered(typed)
    if path.suffix.lower() not in formats:
        path = path.with_name(path.name + filters.get(chosen, next(iter(formats))))
    elif sys.platform == "darwin":  # Its dialog has asked, whatever it was told.
        return path
    refused = is_read(path, renews=EXTENSION if EXTENSION in formats else None)
    return path if refused or not path.exists() or _may_replace(parent, path) else None


def ask_open_path(parent: QWidget, title: str, kind: str, extensions: Sequence[str]) -> Path | None:
    """Ask for a file to read. `kind` names the files with these extensions, as in "Data files"."""
    filters = f"{kind} ({' '.join(f'*{extension}' for extension in extensions)});;All files (*)"
    chosen, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()), filters)
    return _remembered(chosen) if chosen else None


def show_problem(parent: QWidget, text: str) -> None:
    """For a widget with no message bar in reach. It does not block."""
    box = message_box(parent, text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def _folder() -> Path:
    return Path(str(QSettings().value(_FOLDER_SETTING, str(Path.home()))))


def _remembered(chosen: str) -> Path:
    path = Path(chosen)
    QSettings().setValue(_FOLDER_SETTING, str(path.parent))
    return path


def message_box(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "nbgui", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def _may_replace(parent: QWidget, path: Path) -> bool:
    box = message_box(parent, f"{path.name} already exists. Replace it?")
    box.setStandardButtons(QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.No)
    box.setDefaultButton(QMessageBox.StandardButton.No)
    answer = box.exec()
    box.deleteLater()
    return answer == QMessageBox.StandardButton.Yes


class Dialog(QDialog):
    """It is gone once it has closed. A job that has the dialog as its key ends with it."""

    def __init__(self, parent: QWidget, title: str, jobs: Jobs | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if jobs:
            self.finished.connect(lambda: jobs.cancel(self))

    def make_room_for_text(self) -> None:
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))


class CrashDialog(QDialog):
    """Shows unexpected exceptions without blocking. Keep one, so that a repeating fault opens one window."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("nbgui: unexpected error")
        self.details = named(QPlainTextEdit(readOnly=True), "Details")
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        advice = "This is a fault in nbgui. You can carry on working. To report it, copy these details."
        copy = button("Copy details", self._copy, icon="copy")
        self.setLayout(
            column(
                label("Something went wrong", "title"),
                label(advice, "muted", wrap=True),
                (Card("", self.details), 1),
                row(copy, STRETCH, button("Close", self.close, kind="primary")),
                gap=12,
                margin=3 * GAP,
            )
        )
        self.resize(680, 440)

    def report(self, error: BaseException) -> None:
        """While the dialog is open it keeps the first error, which is the likeliest cause of the rest."""
        if not self.isVisible():
            self.details.setPlainText("".join(traceback.format_exception(error)))
            self.show()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
