import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest

from nbgui.cli import main
from nbgui.core.bundled import sample_path
from nbgui.core.foreword import Foreword
from nbgui.core.project import Project
from nbgui.core.project.save import save_project
from tests.reporting import Page, passengers, setup_of

IRIS = str(sample_path("iris"))


def as_the_shell_reads(command):
    if sys.platform != "win32":
        return shlex.split(command)
    echo = f'"{sys.executable}" -c "import json, sys; print(json.dumps(sys.argv[1:]))" {command}'
    return json.loads(subprocess.check_output(echo, shell=True))


def python(code, *arguments):
    environment = {
        k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    done = subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)], env=environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr


def test_html_needs_no_qt(tmp_path):
    code = "import sys; from nbgui.cli import main; assert main() == 0; assert 'PySide6' not in sys.modules"
    python(code, "report", IRIS, "-o", tmp_path / "out.html", "--model", "classic")
    text = Page((tmp_path / "out.html").read_text("utf-8")).text
    assert "Right on 96 of every 100" in text and "most confident mistakes" not in text


def test_pdf_needs_no_display(tmp_path):
    python(
        "import sys; from nbgui.cli import main; sys.exit(main())", "report", IRIS, "-o", tmp_path / "out.PDF"
    )
    assert (tmp_path / "out.PDF").read_bytes().startswith(b"%PDF")


def test_rows_come_with_a_flag(tmp_path):
    assert main(["report", IRIS, "--include-rows", "-o", str(tmp_path / "out.html")]) == 0
    assert "The most confident mistakes" in (tmp_path / "out.html").read_text("utf-8")


def test_a_title_and_conclusion_are_typed_or_come_from_the_project(tmp_path):
    project, out = tmp_path / "work.nbgui", tmp_path / "out.html"
    save_project(Project(setup_of(passengers()), foreword=Foreword("Kept title", "Kept words.")), project)
    assert main(["report", str(project), "--conclusion", "New words.", "-o", str(out)]) == 0
    text = Page(out.read_text("utf-8")).text
    assert "Kept title" in text and "New words." in text and "Kept words." not in text


def test_bad_outputs_are_refused(tmp_path, capsys):
    with pytest.raises(SystemExit) as usage:
        main(["report", IRIS, "-o", str(tmp_path / "out.docx")])
    assert usage.value.code == 2 and ".html or .pdf" in capsys.readouterr().err
    assert main(["report", IRIS, "-o", str(tmp_path / "nowhere" / "out.html")]) == 1
    assert "its folder does not exist" in capsys.readouterr().err


@pytest.mark.parametrize(
    "arguments",
    [
        "iris.arff",
        "iris.arff --numeric kernel --bandwidth 0.123456789 --prior uniform --folds 3 --repeats 2 --seed=-7",
        "iris.arff --numeric discretize --smoothing 0 --split 33.3 --seed 5",
        "iris.arff --no-round-to-precision --split 80 --in-order",
        "iris.arff --weka-rounding --leave-one-out",
        "iris.arff --training-set --cost Iris-virginica Iris-versicolor 20.5",
        "iris.arff --model textbook --threshold Iris-virginica 0.7%",
        "iris.arff --test iris.csv --separator comma",
        "iris.xlsx --test iris.csv --first-row 20 --last-row 130",
        "iris.arff --test './-new rows.arff'",
        "'R&D €.csv' --class \"it's \\\"größe\\\"\" --type 'floor no=nominal' --encoding cp1252 --folds 4",
        "'R&D €.csv' --no-header --encoding cp1252 --class 1 --folds 2",
    ],
)
def test_the_command_in_the_report_repeats_the_run(arguments, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("iris.arff", "-new rows.arff"):
        shutil.copy(IRIS, name)
    for name in ("iris.csv", "iris.xlsx"):
        assert main(["convert", IRIS, name]) == 0
    rows = [f"{'ab'[row % 2]};{row % 5};{row % 7},{row % 2}" for row in range(40)]
    (tmp_path / "R&D €.csv").write_text("\n".join(['"it\'s ""größe""";floor no;size', *rows]), "cp1252")

    def figures(words):
        capsys.readouterr()
        assert main([*words, "--json", "--predictions"]) == 0
        return json.loads(capsys.readouterr().out) | {"seconds": None}

    assert main(["report", *shlex.split(arguments), "-o", "out.html"]) == 0
    text = Page((tmp_path / "out.html").read_text("utf-8")).text
    [command] = [line for line in text.splitlines() if line.startswith("nbgui evaluate")]
    assert figures(as_the_shell_reads(command)[1:]) == figures(["evaluate", *shlex.split(arguments)])
