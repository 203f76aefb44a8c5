"""nbgui predict: write a file's rows with their predicted classes."""

import argparse
from pathlib import Path

from nbgui.cli.model import add_model_arguments, load_setup, read_other
from nbgui.cli.reading import notify
from nbgui.core.actions.new_rows import answer_file, save_answers
from nbgui.core.io.write import check_extension
from nbgui.core.notice import Notice
from nbgui.core.reports.reasons import MOST_REASONS
from nbgui.core.reports.verdict import verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "Learn from DATA, and write NEW with each row's predicted class and probabilities."
    add_model_arguments(parser)
    parser.add_argument("new", type=Path, metavar="NEW", help="the rows to predict")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="OUT",
        help="the file to write: .arff, .csv or .xlsx",
    )
    parser.add_argument(
        "--reasons",
        type=int,
        choices=range(MOST_REASONS + 1),
        default=0,
        metavar="N",
        help="add the N values that speak most for each answer",
    )


def run(args: argparse.Namespace) -> None:
    check_extension(args.output)
    setup = load_setup(args)
    new = read_other(args, args.new, setup.source, setup.prepared)
    answered = answer_file(setup, new)
    losses = (notice.about(args.new.name) for notice in save_answers(answered, args.output, args.reasons))
    said = verdict(answered.result)
    notify([Notice(f"{said.headline} {said.rule}".strip()), *answered.notices, *losses])
