"""The command line: arguments in, core calls out."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from nbgui import __version__
from nbgui.cli.reading import add_read_arguments, read_options, with_option
from nbgui.core.allocator import tune_allocator
from nbgui.core.errors import UserError

# Each is a module here, with a register function. They load on demand, so that the window starts sooner.
COMMANDS = ("evaluate", "predict", "report", "convert")


def main(arguments: Sequence[str] | None = None) -> int:
    tune_allocator()
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if arguments and arguments[0] in COMMANDS:
        parser = argparse.ArgumentParser(prog="nbgui")
        import_module(f"nbgui.cli.{arguments[0]}").register(parser.add_subparsers())
    else:
        parser = _window_parser()
    args = parser.parse_args(arguments)
    try:
        return args.run(args) or 0
    except UserError as error:
        print("nbgui:", with_option(" ".join(str(error).splitlines()), error.option), file=sys.stderr)
    except MemoryError:
        print("nbgui: There is not enough memory for that.", file=sys.stderr)
    except BrokenPipeError:
        # The reader has left, as head does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 1


def _window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="nbgui",
        usage=f"nbgui [DATA]\n       nbgui {{{','.join(COMMANDS)}}} ...",
        description="Explore a table with Naive Bayes. Without a command, it opens the window.",
        epilog="commands (each has its own --help):\n"
        "  evaluate  test a model and print its figures\n"
        "  predict   write a file's rows with their predicted classes\n"
        "  report    write a report as HTML or PDF\n"
        "  convert   save a table as ARFF, CSV or XLSX",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("data", metavar="DATA", nargs="?", type=Path, help="a data file or project to open")
    parser.add_argument("--version", action="version", version=f"nbgui {__version__}")
    add_read_arguments(parser)
    parser.set_defaults(run=_open_window)
    return parser


def _open_window(args: argparse.Namespace) -> int:
    from nbgui.gui.app import launch

    return launch(args.data, read_options(args))
