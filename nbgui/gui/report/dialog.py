"""Making a report from the window."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from nbgui.core.actions.testing import run_test
from nbgui.core.foreword import LONGEST_TITLE, Foreword, usual_title
from nbgui.core.formatting import quoted
from nbgui.core.reports.privacy import MOST_CATEGORIES
from nbgui.core.work import Progress, stage
from nbgui.gui.look import theme
from nbgui.gui.look.theme import GAP
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.controls import button, named
from nbgui.gui.widgets.dialogs import Dialog
from nbgui.gui.widgets.layout import STRETCH, column, row
from nbgui.gui.widgets.messages import MessageBar
from nbgui.gui.widgets.text import label

FORMATS = {".html": "Web page", ".pdf": "PDF document"}


class ReportDialog(Dialog):
    """The choice to include rows is never remembered, so that each report is safe unless asked otherwise."""

    def __init__(self, workspace: Workspace, messages: MessageBar, parent: QWidget) -> None:
        super().__init__(parent, "Make a report")
        self._workspace, self._messages = workspace, messages
        self.subject = label(role="muted", wrap=True)
        assert workspace.source is not None
        usual = usual_title(workspace.training.class_attribute.name, workspace.source.path)
        self.title = named(QLineEdit(placeholderText=usual, maxLength=LONGEST_TITLE), "Title")
        self.conclusion = named(QPlainTextEdit(tabChangesFocus=True), "Your conclusion")
        self.conclusion.setPlaceholderText("What should the reader take away? It opens the report. Optional.")
        self.conclusion.setFixedHeight(round(theme.scaled(96)))
        self.title.setText(workspace.foreword.title)
        self.conclusion.setPlainText(workspace.foreword.conclusion)
        self.title.textChanged.connect(self._keep_foreword)
        self.conclusion.textChanged.connect(self._keep_foreword)
        self.rows = QCheckBox("Include individual rows and identifiers")
        self.html = button(
            "Save as web page…",
            partial(self._save, ".html"),
            kind="primary",
            default=True,
            tip="One HTML file that works offline and on phones. Its readers can try cases of their own.",
        )
        self.pdf = button("Save as PDF…", partial(self._save, ".pdf"), tip="Numbered pages, for printing.")
        warning = (
            "Adds the most confident mistakes, rare words, and the values of columns that could name "
            f"someone, such as any with over {MOST_CATEGORIES} labels. "
            "Tick it only if every reader may see the data."
        )
        self.setLayout(
            column(
                column(label("Make a report", "lead"), self.subject, gap=4),
                column(label("Title"), self.title, 4, label("Your conclusion"), self.conclusion, gap=4),
                column(self.rows, label(warning, "muted", wrap=True), gap=4),
                row(button("Close", self.reject), STRETCH, self.pdf, self.html),
                gap=2 * GAP + 4,
                margin=3 * GAP,
            )
        )
        self.setFixedWidth(round(theme.scaled(480)))
        self.title.setFocus()
        workspace.results.changed.connect(self._name_subject)
        self._name_subject()

    def _name_subject(self) -> None:
        run = self._workspace.current_test
        of = f"the result {quoted(run.name, 80)}" if run else "a new test with the current settings"
        self.subject.setText(f"The verdict, the mistakes and what matters most, in plain words, for {of}.")

    def _keep_foreword(self) -> None:
        """As it is typed, so that closing the dialog loses nothing."""
        self._workspace.set_foreword(Foreword(self.title.text(), self.conclusion.toPlainText()))

    def _save(self, extension: str) -> None:
        source = self._workspace.source
        assert source is not None
        name = f"{source.path.stem} report" if source.path else "report"
        formats = {extension: FORMATS[extension], **FORMATS}
        if path := dialogs.ask_save_path(self, "Save the report", name, formats):
            _start(self._workspace, path, self.rows.isChecked(), self._messages)
            self.accept()


def _start(workspace: Workspace, path: Path, individuals: bool, messages: MessageBar) -> None:
    run, set_up, foreword = workspace.current_test, workspace.setup(), workspace.foreword

    def work(progress: Progress) -> None:
        from nbgui.core.reports.page.report import make_report
        from nbgui.core.reports.page.templates import save_html
        from nbgui.gui.report.pdf.pages import save_pdf

        tested = run or run_test(set_up(stage(progress, 0, 0.02)), stage(progress, 0.02, 0.4))
        telling = stage(progress, 0 if run else 0.4, 0.9)
        report = make_report(
            tested, fresh=run is None, individuals=individuals, foreword=foreword, progress=telling
        )
        (save_pdf if path.suffix.lower() == ".pdf" else save_html)(report, path, stage(progress, 0.9, 1))

    def show() -> None:
        if QDesktopServices.openUrl(QUrl.fromLocalFile(path.absolute())):
            messages.clear()
        else:
            messages.say(f"No program is set to open such a file. The report is at {path}.", "warning")

    def offer(_: None) -> None:
        messages.say(f"The report is saved as {path.name}.", "info", [("Open it", show)])

    workspace.jobs.submit(("report", path), work, offer, label="Making the report")
