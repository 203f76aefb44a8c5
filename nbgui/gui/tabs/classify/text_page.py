"""A result in Weka's layout, to copy or save."""

import re
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.runs import Run
from nbgui.core.io.atomic import replacing
from nbgui.core.reports.text import SUMMARY, places_taken, run_text
from nbgui.core.work import Progress, stage
from nbgui.gui.look import theme
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.classify.page import ResultPage
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.controls import button, disable_because, named
from nbgui.gui.widgets.layout import holder, row

# A long text goes in piece by piece, so that the window keeps answering.
_LETTERS_AT_ONCE = 30_000


class TextPage(ResultPage[str]):
    def __init__(self, workspace: Workspace) -> None:
        view = named(QPlainTextEdit(readOnly=True, undoRedoEnabled=False), "Result as text")
        super().__init__(workspace, view, "Writing the text")
        self.view, self.text, self._shown = view, "", 0
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        self._any_script = QFont(font)
        # Or the figures next to a Japanese label would be set in its font, with its widths.
        font.setStyleStrategy(QFont.StyleStrategy.NoFontMerging)
        view.setFont(font)
        direction = view.document().defaultTextOption()
        direction.setTextDirection(Qt.LayoutDirection.LeftToRight)
        view.document().setDefaultTextOption(direction)
        view.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        view.setTabChangesFocus(True)
        self.copy = button("Copy", self._copy, kind="flat", icon="copy")
        self.save = button("Save…", self._save, kind="flat", icon="save")
        self.tools = holder(row(self.copy, self.save, gap=0))
        self._feeder = QTimer(self)
        self._feeder.timeout.connect(self._feed)
        theme.events.changed.connect(self.invalidate)  # The spacing of other scripts follows the zoom.

    def work_for(self, run: Run, result: Result) -> Callable[[Progress], str]:
        disable_because(self.tools, "The text is not ready.")
        return lambda progress: run_text(
            run, run.setup.model(stage(progress, 0, 0.7)), stage(progress, 0.7, 1)
        )

    def draw(self, text: str) -> None:
        self.text, self._shown = text, 0
        disable_because(self.tools, None)
        self.view.clear()
        self._feeder.start()
        self._feed()

    def _feed(self) -> None:
        cursor = QTextCursor(self.view.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for run in re.findall(r"[\0-~]+|[^\0-~]+", self.text[self._shown : self._shown + _LETTERS_AT_ONCE]):
            cursor.insertText(run, QTextCharFormat() if run.isascii() else self._on_the_grid(run))
        cursor.endEditBlock()
        self._shown += _LETTERS_AT_ONCE
        if self._shown >= len(self.text):
            self._feeder.stop()
            self._scroll_to_summary()

    def _on_the_grid(self, run: str) -> QTextCharFormat:
        """In whatever font has these letters, spaced to fill the places that the layout gives them."""
        self._any_script.setPointSizeF(theme.font().pointSizeF())
        style, metrics = QTextCharFormat(), QFontMetricsF(self._any_script)
        spare = places_taken(run) * metrics.horizontalAdvance("0") - metrics.horizontalAdvance(run)
        style.setFontStyleStrategy(self._any_script.styleStrategy())
        style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
        style.setFontLetterSpacing(spare / len(run))
        return style

    def _scroll_to_summary(self) -> None:
        line = self.text.count("\n", 0, self.text.rfind(f"\n=== {SUMMARY}")) + 1
        self.view.setTextCursor(QTextCursor(self.view.document().findBlockByNumber(line)))
        self.view.verticalScrollBar().setValue(line)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.text)
        self.workspace.notice.emit("Copied the text.")

    def _save(self) -> None:
        text = self.text
        if path := dialogs.ask_save_path(self, "Save the text", "result", {".txt": "Text"}):

            def write(progress: Progress) -> str:
                with replacing(path) as scratch:
                    scratch.write_text(text, encoding="utf-8")
                return f"Saved {path.name}."

            self.jobs.submit(
                ("save text", path), write, self.workspace.notice.emit, label=f"Saving {path.name}"
            )
