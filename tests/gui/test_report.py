import threading
from functools import partial
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QPushButton, QWidget

from nbgui.core.bayes.options import ModelOptions
from nbgui.core.foreword import Foreword
from nbgui.core.project.load import load_project
from nbgui.core.reports.page import templates
from nbgui.core.steps.columns import LeaveOut
from nbgui.gui.report.dialog import ReportDialog
from nbgui.gui.shell.document import Document
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.messages import MessageBar
from tests.driving import open_dataset, open_sample, settle
from tests.reporting import Page
from tests.tables import table

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def reporter(qtbot, workspace, tmp_path, monkeypatch):
    window = QWidget()
    window.messages = MessageBar()
    qtbot.addWidget(window)
    monkeypatch.setattr(
        dialogs, "ask_save_path", lambda parent, title, name, formats: tmp_path / (name + next(iter(formats)))
    )
    open_sample(workspace, "iris")

    def start(button="html", rows=False):
        ReportDialog(workspace, window.messages, window).open()
        dialog = window.findChild(ReportDialog)
        if rows:
            qtbot.keyClick(dialog.rows, Qt.Key.Key_Space)
        qtbot.mouseClick(getattr(dialog, button), LEFT)

    def read(rows=False):
        start(rows=rows)
        settle(workspace)
        return Page(path.read_text("utf-8")).text

    path = tmp_path / "iris report.html"
    return SimpleNamespace(start=start, read=read, path=path, messages=window.messages)


def test_before_any_run_it_tests_the_current_settings(reporter, workspace):
    workspace.set_options(ModelOptions("kernel"))
    text = reporter.read()
    assert "run for this report" in text and "wrong on 5 of 150" in text
    assert workspace.runs == ()


def test_it_reports_the_current_result_while_that_is_of_the_current_data(reporter, workspace):
    workspace.run()
    settle(workspace)
    workspace.set_options(ModelOptions("kernel"))
    text = reporter.read()
    assert "run before this report" in text and "wrong on 6 of 150" in text
    workspace.add_step(LeaveOut((0,)))
    text = reporter.read()
    assert "run for this report" in text and "Leave out sepallength" in text


def test_a_title_and_conclusion_are_unsaved_work_until_the_project_holds_them(
    reporter, workspace, qtbot, tmp_path
):
    document, parent, project = Document(workspace), QWidget(), tmp_path / "work.nbgui"
    qtbot.addWidget(parent)
    dialog = ReportDialog(workspace, reporter.messages, parent)
    assert not document.unsaved and "iris" in dialog.title.placeholderText()
    qtbot.keyClicks(dialog.title, "Three flowers")
    qtbot.keyClicks(dialog.conclusion, "Measure the petals.")
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert document.unsaved
    document.save(project, lambda: None, pytest.fail, False)
    settle(workspace)
    assert not document.unsaved
    workspace.set_foreword(Foreword("Another"))
    assert document.unsaved
    open_sample(workspace, "iris")
    assert "Three flowers" not in reporter.read()
    workspace.open(partial(load_project, project), "Opening")
    settle(workspace)
    text = reporter.read()
    assert "Three flowers" in text and "Measure the petals." in text


def test_a_comparison_is_not_a_single_test(reporter, workspace):
    workspace.compare()
    settle(workspace)
    assert "run for this report" in reporter.read()


def test_rows_must_be_asked_for_each_time(reporter):
    assert "most confident mistakes" in reporter.read(rows=True)
    assert "most confident mistakes" not in reporter.read()


def test_it_offers_to_open_the_pdf(reporter, workspace, qtbot, monkeypatch):
    opened, path = [], reporter.path.with_suffix(".pdf")
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not opened.append(url.toLocalFile()))
    reporter.start("pdf")
    settle(workspace)
    assert path.read_bytes().startswith(b"%PDF") and path.name in reporter.messages.text
    qtbot.mouseClick(reporter.messages.findChild(QPushButton), LEFT)
    assert opened == [path.as_posix()]


def test_stop_keeps_the_old_file(reporter, workspace, monkeypatch):
    writing, stopped = threading.Event(), threading.Event()
    monkeypatch.setattr(templates, "as_html", lambda report: writing.set() or (stopped.wait(30) and "new"))
    reporter.path.write_text("old")
    reporter.start()
    assert writing.wait(30)
    workspace.jobs.stop()
    stopped.set()
    workspace.jobs.shutdown()
    assert reporter.path.read_text() == "old" and reporter.messages.text == ""


def test_data_that_cannot_be_learned_from_is_explained(reporter, workspace, tmp_path):
    problems = []
    workspace.problem.connect(problems.append)
    open_dataset(workspace, table(["a", "a"], x=[1, 2]))
    reporter.start()
    settle(workspace)
    assert "nothing to tell apart" in str(problems[0]) and not list(tmp_path.glob("*.html"))
