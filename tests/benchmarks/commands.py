"""The command line, each run in a fresh process."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from nbgui.core.io.read import read_file
from tests.benchmarks.inputs import FOLDER, heading, line, path, seconds, title
from tests.formats import FORMATS, write_as

NBGUI = Path(sys.executable).with_name("nbgui")


def run(*arguments):
    """Its output, its seconds from start to exit, and its peak memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen([NBGUI, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"nbgui failed on {arguments}")
    return output, time.perf_counter() - started, usage.ru_maxrss / 1000


def timed(data, *options, repeats=3):
    """The best of the seconds that `nbgui evaluate` reports."""
    runs = [json.loads(run("evaluate", data, "--json", *options)[0])["seconds"] for _ in range(repeats)]
    return {part: min(times[part] for times in runs) for part in ("load", "evaluate")}


def two_classes(data):
    return ("c0", "c1") if data.parent == FOLDER else read_file(data).dataset.attributes[-1].labels[:2]


def every_command():
    names = ["diabetes", "million", "wide", "classes", "messages"]
    heading("Commands, from start to exit", "Command", *map(title, names))
    commands = {
        "evaluate": lambda data: ["evaluate", data],
        "evaluate with Textbook, --keep and --cost": lambda data: [
            *("evaluate", data, "--model", "textbook", "--keep", "2"),
            *("--cost", *two_classes(data), "5"),
        ],
        "predict to CSV": lambda data: ["predict", data, data, "-o", FOLDER / "out.csv"],
        "predict with --reasons and --threshold": lambda data: [
            *("predict", data, data, "-o", FOLDER / "out.csv", "--reasons", "3"),
            *("--threshold", two_classes(data)[1], "0.2"),
        ],
        "report as HTML": lambda data: ["report", data, "-o", FOLDER / "out.html"],
        "report as PDF": lambda data: ["report", data, "-o", FOLDER / "out.pdf"],
        "convert to CSV": lambda data: ["convert", data, FOLDER / "out.csv"],
        "convert to ARFF": lambda data: ["convert", data, FOLDER / "out.arff"],
    }
    files = [path(name) for name in names]
    for name, arguments in commands.items():
        line(name, *(seconds(run(*arguments(data))[1]) for data in files))
    names = ["diabetes", "medium"]
    heading("nbgui compare", "Yardsticks", *map(title, names))
    for label, options in [("No", ["--no-yardsticks"]), ("Yes", [])]:
        line(label, *(seconds(run("compare", path(name), *options)[1]) for name in names))
    heading(f"Loading {title('medium')}", *FORMATS)
    tables = [path("medium").with_name(f"medium table{extension}") for extension in FORMATS]
    for table in (table for table in tables if not table.exists()):
        write_as(read_file(path("medium")).dataset, table)
    line(*(seconds(timed(table, "--model", "classic", repeats=1)["load"]) for table in tables))
    estimators = ["normal", "kernel", "discretize"]
    heading("Leave-one-out on 1,000 × 20", *estimators)
    line(
        *(seconds(timed(path("thousand"), "--leave-one-out", "--numeric", e)["evaluate"]) for e in estimators)
    )
    names = ["thousand", "ten thousand", "large"]
    heading("Leave-one-out with the normal estimator", "Row weights", *map(title, names))
    for label, ending in [("No", ""), ("Yes", " weighted")]:
        runs = [timed(path(name + ending), "--leave-one-out", "--numeric", "normal") for name in names]
        line(label, *(seconds(times["evaluate"]) for times in runs))


def scale():
    heading("Growth with the rows", "Table", "Load", "Cross-validate", "Peak memory")
    for name in ("large", "million", "ten million"):
        output, _, peak = run("evaluate", path(name), "--json")
        times = json.loads(output)["seconds"]
        line(title(name), seconds(times["load"]), seconds(times["evaluate"]), f"{peak:,.0f} MB")
