import subprocess
import sys
import threading
import time

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMessageBox,
)

from nbgui.core.bayes.options import AUTO
from nbgui.core.bundled import sample_path
from nbgui.core.data.dataset import Kind
from nbgui.core.io.read import read_file
from nbgui.core.project.load import load_project
from nbgui.gui.app import report_exceptions
from nbgui.gui.dialogs.reading import ReadDialog
from nbgui.gui.look import theme
from nbgui.gui.plots.density import DensityPlot
from nbgui.gui.shell.recent import recent_files
from nbgui.gui.tabs import Tab
from nbgui.gui.tabs.classify.model_panel import ModelPanel
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.controls import button
from tests.driving import (
    click,
    click_tab,
    find_button,
    open_sample,
    press,
    settle,
    shown,
    texts_on_screen,
    tour,
)

AMBIGUOUS = "Survey\n\nsize;code;kind\n" + "".join(
    f"{i}.{100 + i};{i % 3};{'ab'[i > 6]}\n" for i in range(1, 13)
)


def do(window, act, *arguments):
    act(*arguments)
    settle(window.workspace)


def tap(window, text, parent=None):
    do(window, click, find_button(parent or window, text))


def answer(window, choice):
    (box,) = shown(window, QMessageBox)
    do(window, click, box.button(getattr(QMessageBox.StandardButton, choice)))


def choose(box, text):
    """From a drop-down, by the arrow keys."""
    wanted = box.findText(text, Qt.MatchFlag.MatchStartsWith)
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(wanted, 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)


@pytest.fixture
def worked(window):
    """Diabetes, with one step and one result."""
    tap(window, "Diabetes")
    tap(window, "Discretize all")
    do(window, press, window, "Ctrl+R")
    return window


@pytest.mark.usefixtures("classic")
def test_from_the_welcome_page_to_the_matrix_and_the_densities(window):
    assert "nbgui" in window.windowTitle()
    tap(window, "Diabetes")
    do(window, click_tab, window, "Classify")
    do(window, click, window.data_page.open(Tab.CLASSIFY).run)
    assert window.workspace.current_run.outcome.metrics.confusion.tolist() == [[422, 78], [104, 164]]
    assert any(text.startswith("Right on 76 of every 100 rows") for text in texts_on_screen(window))
    do(window, click_tab, window, "Visualize")
    assert len(shown(window, DensityPlot)) == 1
    assert "plas" in texts_on_screen(window)
    assert "diabetes" in window.windowTitle()


@pytest.mark.usefixtures("classic")
def test_discretize_all_is_honest_and_can_be_undone(worked):
    workspace = worked.workspace
    assert workspace.current_run.outcome.metrics.correct == 571
    do(worked, press, worked, "Ctrl+Z")
    assert workspace.prepared.recipe.steps == ()
    assert not workspace.is_from_current_data(workspace.current_run)
    do(worked, press, worked, "Ctrl+Shift+Z")
    assert workspace.is_from_current_data(workspace.current_run)


def test_a_broken_file_names_its_line_and_leaves_the_open_data(window, choose_file, tmp_path):
    tap(window, "Iris flowers")
    before = window.workspace.prepared
    (tmp_path / "broken.arff").write_text("@relation r\n@attribute x numeric\n@data\n1\ntall\n")
    choose_file(tmp_path / "broken.arff")
    do(window, press, window, "Ctrl+O")
    assert "line 5" in window.messages.text.lower()
    assert "tall" in window.messages.text
    assert window.workspace.prepared is before


def test_a_numeric_class_is_explained_with_a_way_out(window):
    tap(window, "Iris flowers")
    do(window, choose, window.data_page.strip.chooser, "petallength")
    do(window, press, window, "Ctrl+R")
    assert "“petallength” holds numbers" in window.messages.text
    assert find_button(window.messages, "Turn it into categories…")
    do(window, press, window, "Ctrl+Z")
    assert window.messages.isHidden()


def test_an_ambiguous_table_asks_and_can_be_read_again(window, choose_file, tmp_path):
    (tmp_path / "survey.csv").write_text(AMBIGUOUS)
    choose_file(tmp_path / "survey.csv")
    tap(window, "Open a file…")
    (dialog,) = shown(window, ReadDialog)
    assert "1.101" in dialog.messages.text
    assert window.workspace.source is None
    do(window, choose, dialog.boxes["decimal"], "Comma")
    tap(window, "Open", dialog)
    assert window.workspace.source.dataset.attributes[0].values[0] == 1101
    assert recent_files() == [tmp_path / "survey.csv"]

    tap(window, "Change…")
    (dialog,) = shown(window, ReadDialog)
    QTest.keyClick(dialog.kinds, Qt.Key.Key_Down)
    do(window, choose, dialog.kind, "Categories")
    tap(window, "Open", dialog)
    assert [a.kind for a in window.workspace.source.dataset.attributes] == [
        Kind.NUMERIC,
        Kind.NOMINAL,
        Kind.NOMINAL,
    ]


def test_pasting_a_table(window):
    QApplication.clipboard().setText("")
    do(window, press, window, "Ctrl+V")
    assert "no table" in window.messages.text
    QApplication.clipboard().setText("x\tR&D\n1\t<=50K\n2\t>50K\n3\t>50K\n")
    do(window, press, window, "Ctrl+V")
    assert window.workspace.prepared.training.class_labels == ("<=50K", ">50K")
    assert window.isWindowModified()


def test_the_notice_about_numbered_classes_goes_once_they_are_named(window):
    do(window, window.files.open, "size,class\n" + "".join(f"{row}.5,{row % 2}\n" for row in range(40)))
    for question in shown(window, QDialog):
        tap(window, "Predict this", question)
    assert "names of classes" in window.messages.text
    tap(window, "Rename the classes")
    (dialog,) = shown(window, QDialog)
    QTest.keyClicks(dialog.fields[0], "low")
    tap(window, "Apply", dialog)
    assert not window.messages.isVisible()


# The oldest Qt that we allow takes only whole pixels here.
@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent:DeprecationWarning")
def test_dropping_a_file_opens_it(window):
    dragged = QMimeData()
    dragged.setUrls([QUrl.fromLocalFile(sample_path("vote"))])
    how = (Qt.DropAction.CopyAction, dragged, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(window, QDragEnterEvent(QPoint(99, 99), *how))
    do(window, QApplication.sendEvent, window, QDropEvent(QPointF(99, 99), *how))
    assert window.workspace.source.dataset.row_count == 435


@pytest.mark.usefixtures("classic")
def test_a_project_outlives_its_data_file(make_window, choose_file, tmp_path):
    first, data, project = make_window(), tmp_path / "iris.arff", tmp_path / "work.nbgui"
    data.write_bytes(sample_path("iris").read_bytes())
    choose_file(data)
    tap(first, "Open a file…")
    tap(first, "Discretize all")
    do(first, press, first, "Ctrl+R")
    choose_file(project)
    do(first, press, first, "Ctrl+S")
    assert first.close()
    data.unlink()

    second = make_window()
    tap(second, "work.nbgui")
    assert second.workspace.recipe == first.workspace.recipe
    assert second.workspace.current_run.outcome.metrics.correct == 139
    assert second.workspace.is_from_current_data(second.workspace.current_run)
    assert not second.isWindowModified()


def test_other_data_is_never_saved_over_the_last_project(worked, choose_file, tmp_path):
    choose_file(tmp_path / "first.nbgui")
    tap(worked, "Save")
    before = (tmp_path / "first.nbgui").read_bytes()
    do(worked, worked.files.open, sample_path("iris"))
    choose_file(tmp_path / "second.nbgui")
    tap(worked, "Save")
    answer(worked, "Yes")
    assert (tmp_path / "first.nbgui").read_bytes() == before
    assert len(load_project(tmp_path / "second.nbgui").runs) == 1


def test_a_project_holds_an_earlier_files_rows_only_on_request(window, choose_file, tmp_path):
    tap(window, "Diabetes")
    do(window, press, window, "Ctrl+R")
    do(window, window.files.open, sample_path("iris"))
    do(window, press, window, "Ctrl+R")
    choose_file(tmp_path / "iris.nbgui")
    tap(window, "Save")
    (box,) = shown(window, QMessageBox)
    do(window, QTest.keyClick, box, Qt.Key.Key_Return)
    tap(window, "Save")
    assert b"tested_positive" not in (tmp_path / "iris.nbgui").read_bytes()
    assert len(load_project(tmp_path / "iris.nbgui").runs) == 1
    assert len(window.workspace.runs) == 2
    assert not window.isWindowModified()


def test_saving_the_data_applies_the_steps(worked, choose_file, tmp_path):
    choose_file(tmp_path / "bins.arff")
    do(worked, press, worked, "Ctrl+E")
    assert read_file(tmp_path / "bins.arff").dataset.attributes[0].labels == ("≤ 6.5", "> 6.5")
    assert "flatters" in worked.messages.text


def test_it_asks_only_when_there_is_work_to_lose(window):
    tap(window, "Iris flowers")
    do(window, press, window, "Ctrl+R")
    do(window, window.files.open, sample_path("glass"))
    assert window.workspace.source.dataset.name == "glass"
    assert len(window.workspace.runs) == 1
    assert window.workspace.current_run is None
    do(window, press, window, "Ctrl+1")
    tap(window, "Discretize all")
    do(window, window.files.open, sample_path("vote"))
    answer(window, "Cancel")
    assert window.workspace.source.dataset.name == "glass"
    do(window, press, window, "Ctrl+Q")
    answer(window, "Discard")
    assert not window.isVisible()


def test_a_failed_save_keeps_the_window_open(worked, choose_file, tmp_path):
    choose_file(tmp_path / "no such folder" / "work.nbgui")
    worked.close()
    answer(worked, "Save")
    assert worked.isVisible()
    assert "Cannot save" in worked.messages.text


@pytest.mark.usefixtures("classic")
def test_after_a_crash_the_work_is_offered_back(worked, make_window, tmp_path):
    do(worked, worked.files.recovery.keep_copy)
    alongside = make_window()
    alongside.files.offer_recovery()
    assert alongside.messages.isHidden()

    (lock,) = (tmp_path / "recovery").glob("*/lock")
    crashed = lock.parent.with_name("crashed")
    crashed.mkdir()
    (crashed / "unsaved.nbgui").write_bytes((lock.parent / "unsaved.nbgui").read_bytes())
    after = make_window()
    after.files.offer_recovery()
    tap(after, "Recover it")
    assert after.workspace.current_run.outcome.metrics.correct == 571
    assert after.isWindowModified()
    after.close()
    answer(after, "Discard")
    assert not crashed.exists()


def test_stop_and_closing_end_a_job(window):
    tap(window, "Iris flowers")
    before, ended = window.workspace.source, threading.Semaphore(0)

    def endless(progress):
        try:
            while True:
                progress(0.5)
                time.sleep(0.001)
        finally:
            ended.release()

    for end in (lambda: press(window, "Esc"), window.close):
        window.workspace.open(endless, "Opening")
        while not window.status.activity.isVisible():
            QTest.qWait(10)
        end()
        assert ended.acquire(timeout=30)
        assert window.workspace.source is before


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_is_shown_and_the_window_lives_on(window, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_exceptions(window)
    faulty = button("Faulty", lambda: 1 / 0)
    faulty.setParent(window)
    faulty.show()
    do(window, click, faulty)
    tap(window, "Copy details")
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    tap(window, "Close")
    open_sample(window.workspace, "iris")
    assert window.workspace.source is not None


def test_the_theme_follows_the_menu(window):
    (dark,) = [action for action in window.findChildren(QAction) if action.text() == "&Dark"]
    dark.trigger()
    assert theme.is_dark()
    assert window.grab().toImage().pixelColor(4, 400).lightness() < 60


def test_the_welcome_page_needs_no_slow_library():
    slow = {"polars", "scipy", "pyqtgraph", "jinja2"}
    script = f"import sys, nbgui.cli, nbgui.gui.app; print({slow} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def test_an_ambiguous_file_to_predict_asks_too(window, monkeypatch, tmp_path):
    (tmp_path / "old.csv").write_text("size;code;kind\n" + "1;1;a\n2;2;b\n" * 6)
    (tmp_path / "new.csv").write_text("size;code\n250.500;1\n")
    do(window, window.files.open, tmp_path / "old.csv")
    tap(window, "Predict this")
    do(window, press, window, "Ctrl+R")
    monkeypatch.setattr(dialogs, "ask_open_path", lambda *_: tmp_path / "new.csv")
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "out.csv")
    tap(window, "Predict a file…")
    (dialog,) = shown(window, ReadDialog)
    do(window, choose, dialog.boxes["decimal"], "Point")
    tap(window, "Open", dialog)
    tap(window, "Save with answers…")
    assert (tmp_path / "out.csv").read_text().splitlines()[1].startswith("250.500;1;")


def test_other_data_starts_from_the_default_settings(window):
    tap(window, "Iris flowers")
    do(window, press, window, "Ctrl+2")
    tap(window, "Kernel")
    do(window, window.files.open, sample_path("glass"))
    assert window.workspace.options == AUTO


def test_a_result_by_keyboard_alone(window):
    def tab_to(name):
        for _ in range(40):
            if (focused := QApplication.focusWidget()) and focused.accessibleName() == name:
                return
            press(window, "Tab")
        pytest.fail(f"Tab does not reach {name}")

    tab_to("Iris flowers")
    do(window, press, window, "Return")
    do(window, press, window, "Ctrl+2")
    tab_to("Normal")
    do(window, press, window, "Right")
    tab_to("Run")
    do(window, press, window, "Return")
    assert window.workspace.current_run.outcome.metrics.correct == 145
    tab_to("Overview")
    for key in ("Right", "Right"):
        do(window, press, window, key)
    assert QApplication.focusWidget().text() == "Rows"


def test_every_control_has_a_name_for_screen_readers(worked):
    kinds = (QAbstractButton, QComboBox, QAbstractSpinBox, QAbstractSlider, QAbstractItemView, QLineEdit)
    for place, act in tour(worked, lambda: settle(worked.workspace)):
        do(worked, act)
        stops = [
            w for kind in kinds for w in shown(worked, kind) if w.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        inner = (QAbstractSpinBox, QComboBox)
        nameless = [w for w in stops if not w.accessibleName() and not isinstance(w.parent(), inner)]
        assert [w for w in nameless if not (isinstance(w, QAbstractButton) and w.text())] == [], place


def test_a_run_of_the_last_project_cannot_become_current(worked, choose_file, tmp_path):
    workspace = worked.workspace
    choose_file(tmp_path / "work.nbgui")
    tap(worked, "Save")
    (old,) = workspace.runs
    workspace.opened.connect(lambda: workspace.results.select(old))
    do(worked, press, worked, "Ctrl+O")
    assert workspace.current_run is workspace.runs[0] is not old


def test_exactly_as_weka_is_remembered(make_window, show_view, workspace):
    panel = show_view(ModelPanel, "iris")
    panel.advanced.toggle.click()
    panel.weka_rounding.click()
    later = make_window()
    later.files.open(sample_path("glass"))
    settle(later.workspace)
    assert later.workspace.options.weka_rounding
