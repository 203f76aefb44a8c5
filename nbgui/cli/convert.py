"""nbgui convert: save a data file in another format."""

import argparse
from pathlib import Path

from nbgui.cli.reading import add_read_arguments, notify, read_options
from nbgui.core.io.guard import check_not_read
from nbgui.core.io.write import check_extension, write_file
from nbgui.core.project import Project, files_behind, read_any


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "Save a data file as ARFF, CSV or XLSX."
    parser.add_argument("data", type=Path, metavar="DATA", help="the data file or project to read")
    parser.add_argument("output", type=Path, metavar="OUT", help="the file to write: .arff, .csv or .xlsx")
    add_read_arguments(parser)


def run(args: argparse.Namespace) -> None:
    check_extension(args.output)
    found = read_any(args.data, read_options(args))
    if isinstance(found, Project):
        check_not_read(args.output, *files_behind([found.setup.source, found.setup.test_file], args.data))
        dataset, notices = found.setup.prepared.for_saving()
    else:
        dataset, notices = found.dataset, found.notices
    notify((*notices, *write_file(dataset, args.output)))
