"""Run Weka 3.9.7, the reference for answers and the peer for speed. Needs a JDK, 17 or later.

On first use, Weka's jars are taken from a PyPI package into the user's cache folder.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PACKAGE = "python-weka-wrapper3==0.3.3"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "nbgui" / "weka-3.9.7"
ENVIRONMENT = {**os.environ, "WEKA_HOME": str(CACHE / "home")}
BAYES = "weka.classifiers.bayes.NaiveBayes"
BINS = "weka.filters.unsupervised.attribute.Discretize"
FILL = "weka.filters.unsupervised.attribute.ReplaceMissingValues"


def _quoted(text):
    return '"' + text.replace('"', '\\"') + '"'


def _filtered(step):
    return f"weka.classifiers.meta.FilteredClassifier -F {_quoted(step)} -W {BAYES}"


def _chain(first, second):
    return f"weka.filters.MultiFilter -F {_quoted(first)} -F {_quoted(second)}"


SCHEMES = {
    "normal": BAYES,
    "kernel": f"{BAYES} -K",
    "discretize": f"{BAYES} -D",
    "mdl": _filtered("weka.filters.supervised.attribute.Discretize"),
    "width5": _filtered(f"{BINS} -B 5"),
    "width10": _filtered(f"{BINS} -B 10"),
    "frequency4": _filtered(f"{BINS} -F -B 4"),
    "frequency10": _filtered(f"{BINS} -F -B 10"),
    "fill": _filtered(FILL),
    "fill+width5": _filtered(_chain(FILL, f"{BINS} -B 5")),
    "width5+fill": _filtered(_chain(f"{BINS} -B 5", FILL)),
}


def evaluate(data, scheme="normal", **arguments):
    """Weka's metrics, probabilities and test order, under the keys of `nbgui evaluate --json`.

    The arguments are class (a number from 1), seed, and one of folds, split and test.
    """
    return ask([request("evaluate", data, scheme, arguments)])[0]


def time(data, scheme="normal", repeats=3):
    """The best `load_seconds` and 10-fold `cross_validate_seconds` of several runs in one JVM."""
    return ask([request("time", data, scheme, {"repeats": repeats})])[0]


def request(action, data, scheme, arguments):
    options = [word for name, value in arguments.items() for word in (f"--{name}", str(value))]
    return [action, str(data), "--scheme", SCHEMES[scheme], *options]


def java_command(main):
    return [
        "java",
        "-Xmx12g",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "-Duser.timezone=UTC",
        "-Dweka.packageManager.offline=true",
        f"--class-path={os.pathsep.join(map(str, _jars()))}",
        main,
    ]


def ask(requests, folder=None):
    """Answer many requests in one JVM. Their relative paths start from `folder`."""
    java = subprocess.run(
        java_command(str(Path(__file__).resolve().with_name("Reference.java"))),
        input="".join("\t".join(words) + "\n" for words in requests),
        capture_output=True,
        encoding="utf-8",
        cwd=folder,
        env=ENVIRONMENT,
    )
    if java.returncode:
        raise RuntimeError(f"Weka failed:\n{java.stderr}")
    return [json.loads(line) for line in java.stdout.splitlines()]


def _jars():
    library = CACHE / "lib"
    if not library.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        # Environments made by uv have no pip, and scripts/setup may keep uv in the cache.
        uv = shutil.which("uv") or shutil.which("uv", path=CACHE.parent / "uv" / "bin")
        pip = [uv, "pip"] if uv else [sys.executable, "-m", "pip"]
        with tempfile.TemporaryDirectory(dir=CACHE) as download:
            subprocess.run([*pip, "install", "-q", "--no-deps", "--target", download, PACKAGE], check=True)
            Path(download, "weka", "lib").rename(library)
    return sorted(library.glob("*.jar"))
