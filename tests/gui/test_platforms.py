import configparser
import os
import plistlib
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QProcess, QStandardPaths
from PySide6.QtGui import QAction

from nbgui.core.bundled import sample_path
from nbgui.core.errors import UserError
from nbgui.core.io import atomic
from nbgui.core.shell_words import shell_word
from nbgui.gui.shell import desktop

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="There the installer does it.")


def run_python(script, *arguments, **settings):
    return subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, **settings
    )


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has such a menu.")
def test_the_menu_entry_starts_the_program(window, monkeypatch, tmp_path):
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(tmp_path))
    monkeypatch.setattr(QProcess, "startDetached", lambda *_: None)
    (action,) = (each for each in window.findChildren(QAction) if "desktop’s menu" in each.text())
    action.trigger()
    entry = configparser.RawConfigParser()
    entry.read(tmp_path / "applications/nbgui.desktop")
    *command, files = shlex.split(entry["Desktop Entry"]["Exec"])
    assert files == "%f"
    assert subprocess.check_output([*command, "--version"], text=True).startswith("nbgui ")
    assert Path(entry["Desktop Entry"]["Icon"]).is_file()
    assert "desktop’s menu" in window.status.notice.text()


@not_on_windows
def test_the_bundle_for_macos_takes_files(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(sys, "platform", "darwin")
    desktop.add_to_desktop()
    contents = tmp_path / "Applications/nbgui.app/Contents"
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    assert about["CFBundleDocumentTypes"]
    assert (contents / "Resources" / about["CFBundleIconFile"]).read_bytes().startswith(b"icns")
    assert os.access(contents / "MacOS" / about["CFBundleExecutable"], os.X_OK)


def test_a_file_dropped_on_the_icon_opens(tmp_path):
    script = """
import os, sys
from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QFileOpenEvent
from nbgui.gui import app
from nbgui.gui.shell.files import Files
Files.open = lambda self, path, *options: (print(path.name, flush=True), os._exit(0))
Files.offer_recovery = lambda self: None
app.create_application()
running = app.QApplication.instance()
QTimer.singleShot(0, lambda: running.sendEvent(running, QFileOpenEvent(QUrl.fromLocalFile(sys.argv[1]))))
app.launch(None, None)
"""
    settings = os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    assert run_python(script, sample_path("iris"), env=settings, timeout=100).stdout.strip() == "iris.arff"


def test_an_old_processor_gets_a_plain_message():
    script = """
import sys, _polars_runtime_32 as runtime
runtime.BUILD_FEATURE_FLAGS = "+avx2"
import importlib.util, pathlib
place = pathlib.Path(importlib.util.find_spec("polars").origin).with_name("_cpu_check.py")
spec = importlib.util.spec_from_file_location("polars._cpu_check", place)
sys.modules[spec.name] = check = importlib.util.module_from_spec(spec)
spec.loader.exec_module(check)
check._read_cpu_flags = lambda: {"avx2": False}
from nbgui.cli import main
sys.exit(main(["evaluate", sys.argv[1]]))
"""
    pytest.importorskip("_polars_runtime_32", reason="The compatible build is installed.")
    ended = run_python(script, sample_path("iris"))
    assert (ended.returncode, ended.stderr.count("\n")) == (1, 1)
    assert "processor is too old" in ended.stderr


@pytest.mark.parametrize("refusals", [2, 99])
def test_a_held_file_is_tried_again_and_then_named(monkeypatch, tmp_path, refusals):
    (path := tmp_path / "answers.csv").write_text("old")
    tries, replace = [], Path.replace

    def held(scratch, target):
        tries.append(target)
        if len(tries) <= refusals:
            error = PermissionError(13, "Access is denied")
            error.winerror = 5
            raise error
        return replace(scratch, target)

    def save():
        with atomic.replacing(path) as scratch:
            scratch.write_text("new")

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(atomic.time, "sleep", lambda _: None)
    if refusals == 2:
        save()
    else:
        with pytest.raises(UserError, match="holds it open"):
            save()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["new" if refusals == 2 else "old"]


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows refuses.")
def test_windows_refuses_an_open_file_in_that_way(tmp_path):
    (path := tmp_path / "answers.csv").write_text("old")
    with path.open(), pytest.raises(UserError, match="holds it open"), atomic.replacing(path) as scratch:
        scratch.write_text("new")


def test_hints_survive_this_systems_shell():
    words = ["plain", "my class=nominal", "it's", 'a "b" & c', "$HOME `x`!", "%PATH%", "end\\", "(a|b)<c>^"]
    printing = [sys.executable, "-c", "import sys; print(sys.argv[1:])"]
    typed = " ".join(map(shell_word, [*printing, *words]))
    assert subprocess.check_output(typed, shell=True, text=True).strip() == str(words)
