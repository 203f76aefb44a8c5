"""No command replaces what it read, hides a full disk, or leaves rows behind when it is ended."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from nbgui.cli import main
from nbgui.core.bundled import sample_path
from nbgui.core.evaluation.runs import Setup
from nbgui.core.io.read import read_file
from nbgui.core.project import Project
from nbgui.core.project.save import save_project
from tests.links import symlink

IRIS = str(sample_path("iris"))
linux = pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full, limits and signals.")


def command(*arguments, before=""):
    return [sys.executable, "-c", f"{before}\nimport sys, nbgui.cli\nsys.exit(nbgui.cli.main())", *arguments]


def room_for(size):
    return f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"


@pytest.mark.parametrize("link", [symlink, os.link])
@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("report data.arff -o out.html", "data.arff"),
        ("report data.arff --test other.arff -o out.pdf", "other.arff"),
        ("report work.nbgui -o out.html", "work.nbgui"),
        ("convert data.arff out.xlsx", "data.arff"),
        ("convert work.nbgui out.csv", "work.nbgui"),
        ("convert work.nbgui out.csv", "data.arff"),
        ("predict data.arff other.arff -o out.csv", "other.arff"),
        ("predict work.nbgui other.arff -o out.csv", "work.nbgui"),
    ],
)
def test_no_command_replaces_a_file_that_it_read(tmp_path, monkeypatch, capfd, line, read, link):
    monkeypatch.chdir(tmp_path)
    for name in ("data.arff", "other.arff"):
        shutil.copy(IRIS, name)
    save_project(Project(Setup.of(read_file(tmp_path / "data.arff"))), tmp_path / "work.nbgui")
    before, out = (tmp_path / read).read_bytes(), tmp_path / line.split()[-1]
    link(read, out)
    assert main(line.split()) == 1
    assert "which was read" in capfd.readouterr().err
    assert out.read_bytes() == (tmp_path / read).read_bytes() == before


def test_a_report_never_replaces_its_own_data(tmp_path):
    data = shutil.copy(IRIS, tmp_path / "data.html")
    assert main(["report", str(data), "-o", str(data)]) == 1
    assert read_file(data).dataset.row_count == 150


@linux
@pytest.mark.parametrize(
    ("arguments", "room", "unbuffered"),
    [
        (["evaluate", IRIS], None, ""),
        (["evaluate", IRIS, "--json", "--predictions"], 2000, ""),
        (["evaluate", IRIS, "--json", "--predictions"], 2000, "1"),
        (["--version"], None, ""),
        (["convert", "--help"], 100, "1"),
        (["convert", IRIS, "out.xlsx"], 2000, ""),
        (["report", IRIS, "-o", "out.html"], 2000, ""),
    ],
)
def test_a_full_disk_gives_one_line_and_a_failure(tmp_path, arguments, room, unbuffered):
    with (tmp_path / ("printed" if room else "/dev/full")).open("wb") as printed:
        ended = subprocess.run(
            command(*arguments, before=room_for(room) if room else ""),
            stdout=printed,
            stderr=subprocess.PIPE,
            text=True,
            cwd=tmp_path,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
        )
    (line,) = ended.stderr.splitlines()
    assert line.startswith("nbgui: Cannot ")
    assert ended.returncode == 1
    assert {path.name for path in tmp_path.iterdir()} <= {"printed"}


# The process signals itself when a sheet's rows are half written.
HALF_WAY = """
import os, signal
from nbgui.core.io.table import writer
signal.signal(signal.SIGINT, signal.default_int_handler)
write = writer.write_sheet
watch = lambda done: done > 0.5 and signal.raise_signal({})
writer.write_sheet = lambda rows, path, _: write(rows, path, watch)
"""


@linux
@pytest.mark.parametrize(
    ("name", "nameless"), [("SIGTERM", True), ("SIGTERM", False), ("SIGINT", False), ("SIGKILL", True)]
)
def test_a_save_that_is_ended_leaves_no_rows_behind(tmp_path, name, nameless):
    if nameless:
        try:
            os.close(os.open(tmp_path, os.O_TMPFILE | os.O_RDWR))
        except OSError:
            pytest.skip("This file system has no nameless files.")
    number = int(getattr(signal, name))
    (tmp_path / "out.xlsx").write_text("old")
    ended = subprocess.run(
        command(
            *("convert", str(sample_path("diabetes")), "out.xlsx"),
            before=HALF_WAY.format(number) + ("" if nameless else "del os.O_TMPFILE"),
        ),
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    )
    assert ended.returncode in (-number, 128 + number)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.xlsx", "old")]
