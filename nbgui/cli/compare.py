"""nbgui compare: Compare all, for one file or many."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import msgspec

from nbgui.cli.model import add_model_arguments, load_setup
from nbgui.cli.printing import print_output
from nbgui.cli.reading import notify, with_option
from nbgui.core.actions.comparing import run_comparison, with_next_yardstick
from nbgui.core.bayes.options import ModelKind
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.errors import UserError
from nbgui.core.evaluation.measures import Measure
from nbgui.core.evaluation.plan import Plan
from nbgui.core.evaluation.runs import Run
from nbgui.core.evaluation.yardsticks import YARDSTICKS
from nbgui.core.formatting import counted
from nbgui.core.reports.comparison_text import comparison_figures, comparison_text, summary_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Test Auto, the classic estimators and other kinds of model on the same folds. "
        "--model or --numeric narrows it to one of ours. Defaults are in brackets."
    )
    add_model_arguments(parser)
    parser.add_argument("more", type=Path, nargs="*", metavar="DATA", help="further files, each by itself")
    add = parser.add_argument_group("comparison").add_argument
    add(
        "--measure",
        type=_measure,
        choices=list(map(str, Measure)),
        help="(accuracy, or cost if --cost is given)",
    )
    add("--folds", type=int, metavar="K", help="cross-validate in K folds (10)")
    add("--repeats", type=int, metavar="N", help="of the cross-validation (10, or fewer for large data)")
    add("--seed", type=int, metavar="S", help="for the first shuffle (1)")
    add("--no-yardsticks", action="store_true", help="leave out the other kinds of model")
    add("--json", action="store_true", help="print JSON in place of text")


def run(args: argparse.Namespace) -> None:
    """A file that fails does not cost the others their results."""
    try:
        Plan(**{name: vars(args)[name] for name in ("folds", "repeats") if vars(args)[name] is not None})
    except UserError as error:
        args.usage_error(str(error))
    measure = args.measure or (Measure.COST if args.cost else Measure.ACCURACY)
    paths, answers = [args.data, *args.more], []
    runs: list[tuple[str, Run]] = []
    for path in paths:
        try:
            compared = _compare(args, path)
        except UserError as error:
            if not args.more:
                raise
            problem = with_option(" ".join(str(error).splitlines()), error.option)
            print(f"nbgui: {path}: {problem}", file=sys.stderr)
            answers.append({"file": str(path), "error": problem})
            continue
        notify(notice.about(path.name) if args.more else notice for notice in compared.notices)
        if args.json:
            answers.append({"file": str(path), **comparison_figures(compared, measure)})
        else:
            print_output("\n" * bool(runs) + comparison_text(path.name, compared, measure))
        runs.append((path.name, compared))
    if args.json:
        print_output(msgspec.json.encode(answers) + b"\n")
    elif len(runs) > 1:
        print_output("\n" + summary_text(runs, measure))
    if len(runs) < len(paths):
        raise UserError(f"{counted(len(paths) - len(runs), 'file')} of {len(paths)} could not be compared.")


def _compare(args: argparse.Namespace, path: Path) -> Run:
    # The repeats are the comparison's own, whatever test a project has.
    setup = load_setup(argparse.Namespace(**vars(args) | {"data": path, "repeats": None}))
    keys = ["auto"] if args.model is ModelKind.AUTO else [args.numeric] if args.numeric else None
    if args.model and not keys:
        keys = list(FAMILIES) if setup.prepared.training.has_numbers else [setup.options.numeric]
    compared = run_comparison(setup, repeats=args.repeats, keys=keys)
    for _ in () if args.no_yardsticks else YARDSTICKS:
        compared = replace(compared, outcome=with_next_yardstick(compared))
    return compared


def _measure(text: str) -> str:
    """As the JSON's keys, or with hyphens, or roc and f for short."""
    key = text.lower().replace("-", "_")
    key = {"roc": "roc_area", "auc": "roc_area", "f": "f_measure", "f1": "f_measure"}.get(key, key)
    return Measure(key) if key in tuple(Measure) else text
