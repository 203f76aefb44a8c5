"""nbgui predict: write a file's rows with their predicted classes."""

import argparse
from pathlib import Path

from nbgui.cli.model import add_model_arguments, load_setup, read_other
from nbgui.cli.reading import notify
from nbgui.core.actions.new_rows import save_predictions
from nbgui.core.io.write import check_extension
from nbgui.core.notice import Notice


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


def run(args: argparse.Namespace) -> None:
    check_extension(args.output)
    setup = load_setup(args)
    new = read_other(args, args.new, setup.source, setup.prepared)
    answers, notices = save_predictions(setup, new, args.output)
    of_file = [notice.about(args.new.name) for notice in notices]
    notify([Notice(answers), *setup.prepared.training.notices(), *of_file])
