"""nbgui beside Weka and scikit-learn."""

import json
import subprocess
import sys
import time
from functools import cache
from itertools import product

from tests.benchmarks import weka
from tests.benchmarks.commands import NBGUI, run, timed
from tests.benchmarks.inputs import heading, line, path, seconds, title

RUNS = [
    ("normal", "million"),
    ("normal", "distinct"),
    ("normal", "large"),
    ("discretize", "large"),
    ("kernel", "medium"),
    ("normal", "wide"),
    ("normal", "wider"),
    ("normal", "squarer"),
    ("normal", "coarse"),
    ("normal", "letters"),
]


@cache
def weka_times(name, estimator="normal"):
    return weka.time(path(name), estimator, repeats=2)


def beside(ours, theirs):
    return f"{seconds(theirs)} ({theirs / ours:.1f} ×)"


def cross_validation():
    heading("10-fold cross-validation", "Estimator", "Table", "nbgui", "Weka", "GaussianNB")
    for estimator, name in RUNS:
        ours = timed(path(name), "--numeric", estimator)["evaluate"]
        theirs = weka_times(name, estimator)["cross_validate_seconds"]
        gaussian = beside(ours, gaussian_seconds(name)) if estimator == "normal" else ""
        line(estimator, title(name), seconds(ours), beside(ours, theirs), gaussian)
    for name, estimator in product(("million", "wide"), ("kernel", "discretize")):
        line(estimator, title(name), seconds(timed(path(name), "--numeric", estimator)["evaluate"]), "", "")


def auto():
    heading("Auto beside Weka’s plain Naive Bayes", "Table", "nbgui", "Weka", "Peak memory")
    for name in ("large", "million", "wide"):
        ours, peak = timed(path(name))["evaluate"], run("evaluate", path(name), "--json")[2]
        theirs = weka_times(name, "normal")["cross_validate_seconds"]
        line(title(name), seconds(ours), beside(ours, theirs), f"{peak:,.0f} MB")


def gaussian_seconds(name):
    # In a process of its own, since importing nbgui here has held BLAS to one thread.
    command = [
        "env",
        "-u",
        "OPENBLAS_NUM_THREADS",
        sys.executable,
        "-m",
        "tests.benchmarks.gaussian",
        path(name),
    ]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def loading():
    heading("Loading", "File", "nbgui", "Weka, from ARFF")
    for name, extension in [
        ("million", ".arff"),
        ("million", ".csv"),
        ("tall", ".arff"),
        ("tall", ".csv"),
        ("large", ".arff"),
        ("wide", ".arff"),
        ("wide", ".csv"),
    ]:
        ours = timed(path(name, extension), "--split", "99", "--model", "classic")["load"]
        line(
            f"{title(name)}, {extension[1:].upper()}",
            seconds(ours),
            beside(ours, weka_times(name, "normal")["load_seconds"]),
        )


def start():
    heading("From the command to a window on screen", "nbgui", "Weka's Explorer")
    ours = min(until_window([NBGUI], "nbgui") for _ in range(3))
    explorer = weka.java_command("weka.gui.explorer.Explorer")
    line(seconds(ours), beside(ours, min(until_window(explorer, "Weka Explorer") for _ in range(3))))


def until_window(command, window_title):
    started = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=weka.ENVIRONMENT
    ) as process:
        search = [
            "xdotool",
            "search",
            "--all",
            "--onlyvisible",
            "--pid",
            str(process.pid),
            "--name",
            window_title,
        ]
        while subprocess.run(search, capture_output=True).returncode:
            if process.poll() is not None:
                raise RuntimeError(f"{window_title} did not start. Is there a display?")
            time.sleep(0.02)
        took = time.perf_counter() - started
        process.kill()
    return took
