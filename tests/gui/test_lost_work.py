"""Stopping, closing, opening and saving never lose work, nor pass on data that is out of sight."""

import os
import shutil
import time
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QMessageBox

from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bundled import sample_path
from nbgui.core.evaluation.plan import Method
from nbgui.core.io.read import read_file
from nbgui.core.io.write import write_file
from nbgui.core.project.load import load_project
from nbgui.core.steps.columns import Rename
from nbgui.gui.shell import files
from nbgui.gui.state.workspace import KEPT_STATES
from nbgui.gui.tabs import Tab
from nbgui.gui.tabs.classify.other_files import choose_test_file
from nbgui.gui.widgets.picture import Picture
from nbgui.gui.widgets.sheet_dialog import SheetDialog
from nbgui.gui.widgets.table import Table
from tests.driving import click, find_button, press, settle, shown
from tests.gate import Gate
from tests.links import symlink


def do(window, act, *arguments):
    act(*arguments)
    settle(window.workspace)


def question(window):
    (box,) = shown(window, QMessageBox)
    return box


def answer(window, text):
    click(find_button(question(window), text))


def rename(window, name):
    window.workspace.add_step(Rename(0, name))


def first_name(window):
    return window.workspace.prepared.table.attributes[0].name


def saved_name(path):
    return load_project(path).setup.prepared.table.attributes[0].name


@pytest.fixture
def iris(window, tmp_path):
    shutil.copy(sample_path("iris"), tmp_path / "iris.arff")
    do(window, window.files.open, tmp_path / "iris.arff")
    return window


@pytest.fixture
def steps(monkeypatch):
    return Gate.before_steps(monkeypatch.setattr)


@pytest.fixture(params=["stop", "failure"])
def interrupt(request, iris, steps):
    return lambda: do(iris, (lambda: press(iris, "Esc")) if request.param == "stop" else steps.fail)


def test_an_interrupted_step_leaves_undo_and_redo_as_they_were(iris, steps, interrupt):
    for name in "ab":
        do(iris, rename, iris, name)
    do(iris, press, iris, "Ctrl+Z")
    menu = [(action.text(), action.isEnabled()) for action in iris.menuBar().findChildren(QAction)]
    with steps:
        rename(iris, "c")
        rename(iris, "d")
        interrupt()
    assert menu == [(action.text(), action.isEnabled()) for action in iris.menuBar().findChildren(QAction)]
    seen = [first_name(iris)]
    for keys in ("Ctrl+Y", "Ctrl+Y", "Ctrl+Z", "Ctrl+Z", "Ctrl+Z"):
        do(iris, press, iris, keys)
        seen.append(first_name(iris))
    assert seen == ["a", "b", "b", "a", "sepallength", "sepallength"]


def test_an_interrupted_undo_can_be_tried_again(iris, steps, interrupt):
    for number in range(KEPT_STATES + 1):
        do(iris, rename, iris, f"n{number}")
    with steps:
        for _ in range(KEPT_STATES + 1):
            press(iris, "Ctrl+Z")
        interrupt()
    assert first_name(iris) == "n1"
    for keys, name in (("Ctrl+Z", "n0"), ("Ctrl+Y", "n1"), ("Ctrl+Y", "n2")):
        do(iris, press, iris, keys)
        assert first_name(iris) == name


def test_a_result_deleted_during_an_interrupted_step_can_be_brought_back(iris, steps, interrupt):
    workspace = iris.workspace
    do(iris, workspace.run)
    (run,) = workspace.runs
    with steps:
        rename(iris, "a")
        workspace.results.delete([run])
        interrupt()
    assert workspace.runs == ()
    do(iris, press, iris, "Ctrl+Z")
    assert (workspace.runs, workspace.recipe.steps, workspace.history.undo_text()) == ((run,), (), "")


@pytest.fixture
def second(iris, make_window, choose_file, tmp_path):
    """Another window on the project, which the first has saved since."""
    choose_file(tmp_path / "work.nbgui")
    do(iris, iris.files.save)
    second = make_window()
    do(second, second.files.open, tmp_path / "work.nbgui")
    do(iris, rename, iris, "first")
    do(iris, iris.files.save)
    do(second, rename, second, "second")
    return second


@pytest.mark.parametrize(
    ("choice", "saved"),
    [
        ("Cancel", {"work": "first"}),
        ("Replace it", {"work": "second"}),
        ("Save under another name…", {"work": "first", "other": "second"}),
    ],
)
def test_a_project_that_changed_on_disk_is_asked_about(second, choose_file, tmp_path, choice, saved):
    second.close()
    do(second, answer, second, "Save")
    assert "work.nbgui has been changed" in question(second).text()
    choose_file(tmp_path / "other.nbgui")
    do(second, answer, second, choice)
    assert {path.stem: saved_name(path) for path in tmp_path.glob("*.nbgui")} == saved
    assert second.isVisible() == (choice == "Cancel")


def test_a_windows_own_saves_are_no_conflict(iris, choose_file, tmp_path):
    choose_file(path := tmp_path / "work.nbgui")
    do(iris, iris.files.save)
    do(iris, rename, iris, "a")
    before = path.stat().st_ino
    iris.files.save()
    while path.stat().st_ino == before:  # Then it is on disk, and the window has not heard of it.
        time.sleep(0.01)
    rename(iris, "b")
    do(iris, iris.files.save)
    assert saved_name(path) == "b"
    path.unlink()
    do(iris, iris.files.save)
    assert saved_name(path) == "b"


def _report(button):
    def save(window):
        window.make_report()
        click(find_button(window, button))

    return save


def _text(window):
    window.data_page.open(Tab.CLASSIFY)
    do(window, click, find_button(window, "Text"))
    click(find_button(window, "Save…"))


def _picture(window):
    shown(window, Picture)[0].ask_and_save()
    click(find_button(shown(window, SheetDialog)[0], "Save…"))


WRITERS = {
    "data.xlsx": lambda window: window.files.save_data(),
    "project.nbgui": lambda window: window.files.save_as(),
    "report.html": _report("Save as web page…"),
    "report.pdf": _report("Save as PDF…"),
    "picture.png": _picture,
    "table.csv": lambda window: shown(window, Table)[0].export(),
    "text.txt": _text,
}


@pytest.mark.parametrize("name", WRITERS)
def test_no_writer_replaces_a_file_that_was_read(iris, choose_file, tmp_path, name):
    choose_file(shutil.copy(tmp_path / "iris.arff", tmp_path / "test.arff"))
    do(iris, choose_test_file, iris, iris.workspace)
    choose_file(tmp_path / "work.nbgui")
    do(iris, iris.files.save)
    do(iris, iris.workspace.run)
    out = tmp_path / name
    choose_file(out)
    for read, link in (("iris.arff", symlink), ("test.arff", os.link), ("work.nbgui", symlink)):
        if Path(read).suffix == out.suffix:
            continue
        before = (tmp_path / read).read_bytes()
        link(tmp_path / read, out)
        iris.messages.clear()
        do(iris, WRITERS[name], iris)
        boxes = shown(iris, QMessageBox)
        assert "which was read" in (boxes[0].text() if boxes else iris.messages.text)
        for box in boxes:
            box.reject()
        assert out.read_bytes() == (tmp_path / read).read_bytes() == before
        out.unlink()
    do(iris, WRITERS[name], iris)
    assert out.stat().st_size


@pytest.mark.parametrize("name", ["book.xlsx", "iris prepared.arff"])
def test_save_data_neither_proposes_nor_takes_the_source(window, monkeypatch, tmp_path, name):
    source, proposed = tmp_path / name, []
    write_file(replace(read_file(sample_path("iris")).dataset, name="iris"), source)
    before = source.stat()

    def dialog(parent, title, start, filters, options):
        proposed.append(Path(start))
        return str(tmp_path / "work.nbgui" if title == "Save project" else source), ""

    QSettings().setValue("folder", str(tmp_path))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", dialog)
    for opened in (source, tmp_path / "work.nbgui"):
        do(window, window.files.open, opened)
        do(window, window.files.save_data)
        assert proposed[-1].parent == tmp_path
        assert proposed[-1].name not in (source.stem, source.name)
        assert "which was read" in window.messages.text
        do(window, window.files.save)
    assert source.stat().st_ino == before.st_ino


@pytest.fixture
def exporting(iris, choose_file, monkeypatch, tmp_path):
    """Closing has been asked for while the data is being saved."""
    choose_file(tmp_path / "out.csv")
    with Gate(monkeypatch.setattr, files, "write_file", 2) as gate:
        iris.files.save_data()
        assert not iris.close()
        assert "out.csv" in question(iris).text()
        yield gate


@pytest.mark.parametrize(
    ("choice", "saved", "still_open"),
    [(None, True, False), ("Don’t close", True, True), ("Stop saving and close", False, False)],
)
def test_closing_waits_for_a_save(iris, exporting, tmp_path, choice, saved, still_open):
    if choice:
        answer(iris, choice)
    do(iris, exporting.__exit__)
    assert ((tmp_path / "out.csv").exists(), iris.isVisible()) == (saved, still_open)


def test_a_save_that_fails_while_closing_keeps_the_window(iris, exporting):
    do(iris, exporting.fail)
    assert iris.isVisible()
    assert iris.messages.text == "It went wrong."
    assert not shown(iris, QMessageBox)


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "picture.png"])
def test_closing_waits_for_every_writer(iris, choose_file, tmp_path, name):
    do(iris, iris.workspace.run)
    choose_file(tmp_path / "work.nbgui")
    do(iris, iris.files.save)
    choose_file(tmp_path / name)
    # At the very moment that the job starts, before it can have ended.
    iris.workspace.jobs.activity.connect(
        lambda _: iris.workspace.jobs.writing and not shown(iris, QMessageBox) and iris.close()
    )
    do(iris, WRITERS[name], iris)
    assert (tmp_path / name).stat().st_size
    assert not iris.isVisible()


def test_an_edit_during_the_last_save_is_asked_about(iris, steps, choose_file, tmp_path):
    choose_file(tmp_path / "work.nbgui")
    with steps:
        rename(iris, "a")
        iris.close()
        answer(iris, "Save")
        iris.workspace.set_options(ModelOptions(smoothing=2))
    settle(iris.workspace)
    do(iris, answer, iris, "Save")
    assert load_project(tmp_path / "work.nbgui").setup.options.smoothing == 2
    assert not iris.isVisible()


@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize("choice", ["Cancel", "Save", "Don’t save"])
def test_an_edit_while_a_file_is_opening_is_asked_about(iris, choose_file, tmp_path, choice, earlier):
    choose_file(tmp_path / "work.nbgui")
    if earlier:
        do(iris, rename, iris, "given up")
    with pytest.MonkeyPatch.context() as patch, Gate(patch.setattr, files, "read_any", 2):
        iris.files.open(sample_path("glass"))
        if earlier:
            answer(iris, "Don’t save")
        rename(iris, "edited")
    settle(iris.workspace)
    do(iris, answer, iris, choice)
    assert first_name(iris) == ("edited" if choice == "Cancel" else "RI")
    assert [saved_name(path) for path in tmp_path.glob("*.nbgui")] == ["edited"] * (choice == "Save")


def test_work_that_was_given_up_is_not_asked_about_twice(iris):
    do(iris, rename, iris, "a")
    iris.files.open(sample_path("glass"))
    do(iris, answer, iris, "Don’t save")
    assert first_name(iris) == "RI"


def test_an_abandoned_test_file_is_in_neither_the_project_nor_its_copy(iris, choose_file, tmp_path):
    workspace, project = iris.workspace, tmp_path / "work.nbgui"
    test = tmp_path / "test.csv"
    test.write_text("sepallength,patient,class\n5.1,Confidential,Iris-setosa\n6.2,Secret,Iris-setosa\n")
    do(iris, rename, iris, "a")
    choose_file(test)
    do(iris, choose_test_file, iris, workspace)
    choose_file(project)
    for method in (Method.TEST_FILE, Method.CROSS_VALIDATION):
        workspace.set_plan(replace(workspace.plan, method=method))
        do(iris, iris.files.recovery.keep_copy)
        (copy,) = (path.read_bytes() for path in tmp_path.glob("recovery/*/*.nbgui"))
        do(iris, iris.files.save)
        for content in (copy, project.read_bytes()):
            assert (b"Confidential" in content) == (b"test.csv" in content) == (method is Method.TEST_FILE)
    assert not iris.isWindowModified()
