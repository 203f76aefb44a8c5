"""The command line: arguments in, core calls out."""

import argparse
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from importlib import import_module
from pathlib import Path

from nbgui import __version__
from nbgui.cli.reading import add_read_arguments, read_options, with_option
from nbgui.core.allocator import tune_allocator
from nbgui.core.errors import UserError
from nbgui.core.io.atomic import tidy_up_on
from nbgui.core.io.guard import Guard, check_not_read
from nbgui.core.processor import refuse_old_processors

# Each is a module here, with add_arguments and run. They load on demand, so the window starts sooner.
COMMANDS = ("evaluate", "compare", "predict", "report", "convert")


def main(arguments: Sequence[str] | None = None) -> int:
    tune_allocator()
    refuse_old_processors()
    tidy_up_on("SIGTERM", "SIGHUP")
    try:
        with _whole_output():
            return _run(list(sys.argv[1:] if arguments is None else arguments))
    except UserError as error:
        problem = with_option(" ".join(str(error).splitlines()), error.option)
    except MemoryError:
        problem = "There is not enough memory for that."
    except BrokenPipeError:  # The reader has left, as head does.
        return 1
    except OSError as error:
        problem = f"{error.filename or 'Cannot write the output'}: {error.strerror or error}."
    except KeyboardInterrupt:
        return 130
    with suppress(OSError):
        print("nbgui:", problem, file=sys.stderr)
    return 1


def _run(arguments: list[str]) -> int:
    if not (arguments and arguments[0] in COMMANDS):
        return _open_window(_window_parser().parse_args(arguments))
    command = import_module(f"nbgui.cli.{arguments[0]}")
    parser = argparse.ArgumentParser(prog=f"nbgui {arguments[0]}")
    command.add_arguments(parser)
    # Intermixed parsing lets options stand between several files, but does not heed "--".
    args = (parser.parse_args if "--" in arguments else parser.parse_intermixed_args)(arguments[1:])
    # A command reads every file that it is given, except its `output`.
    files = {name: value for name, value in vars(args).items() if isinstance(value, Path)}
    output = files.pop("output", None)
    guard = Guard(files.values())
    try:
        if output:
            check_not_read(output)  # Saving would refuse too, but only after all the work.
        command.run(args)
    finally:
        guard.paths = ()
    return 0


@contextmanager
def _whole_output() -> Iterator[None]:
    """What is printed meanwhile arrives whole, or OSError is raised.

    Python's own stream fails only at exit, or, if it is unbuffered, drops the rest of a partial write.
    """
    try:
        descriptor = sys.stdout.fileno()
    except (AttributeError, io.UnsupportedOperation):
        descriptor = None
    if descriptor is None:
        yield
        return
    stream = os.fdopen(descriptor, "w", encoding=sys.stdout.encoding, errors=sys.stdout.errors, closefd=False)
    with stream, redirect_stdout(stream):
        yield


def _window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="nbgui",
        usage=f"nbgui [DATA]\n       nbgui {{{','.join(COMMANDS)}}} ...",
        description="Explore a table with Naive Bayes. Without a command, it opens the window.",
        epilog="commands (each has its own --help):\n"
        "  evaluate  test a model and print its figures\n"
        "  compare   test several models on the same folds of one or many files\n"
        "  predict   write a file's rows with their predicted classes\n"
        "  report    write a report as HTML or PDF\n"
        "  convert   save a table as ARFF, CSV or XLSX",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("data", metavar="DATA", nargs="?", type=Path, help="a data file or project to open")
    parser.add_argument("--version", action="version", version=f"nbgui {__version__}")
    add_read_arguments(parser)
    return parser


def _open_window(args: argparse.Namespace) -> int:
    from nbgui.gui.app import launch

    return launch(args.data, read_options(args))
