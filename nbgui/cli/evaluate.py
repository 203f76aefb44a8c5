"""nbgui evaluate: test a model and print its figures."""

import argparse
from importlib import import_module
from time import perf_counter

import msgspec

from nbgui.cli.model import add_model_arguments, add_test_arguments, load_setup
from nbgui.cli.printing import print_output
from nbgui.cli.reading import notify
from nbgui.core.actions.testing import run_test
from nbgui.core.reports.figures import figures, prediction_lists
from nbgui.core.reports.text import run_text

# The core imports these on first use. Loading a library is start-up, so it comes before the clock starts.
LIBRARIES = ("polars", "scipy.special")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "Test a model and print its figures. Defaults are in brackets."
    add_model_arguments(parser)
    add_test_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON in place of text")
    parser.add_argument("--predictions", action="store_true", help="with --json: each row's probabilities")


def run(args: argparse.Namespace) -> None:
    if args.predictions and not args.json:
        args.usage_error("--predictions goes only with --json")
    for library in LIBRARIES:
        import_module(library)
    started = perf_counter()
    setup = load_setup(args)
    loaded = perf_counter()
    tested = run_test(setup)
    notify(tested.notices)
    if args.json:
        answer = figures(tested.result)
        answer["seconds"] = {"load": loaded - started, "evaluate": perf_counter() - loaded}
        # msgspec writes NaN as null.
        lists = prediction_lists(tested.result) if args.predictions else {}
        print_output(msgspec.json.encode(answer | lists) + b"\n")
    else:
        print_output(run_text(tested, tested.setup.model()))
