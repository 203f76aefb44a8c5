"""The options that say how to read a data file, which every command takes."""

import argparse
import sys
from collections.abc import Iterable

from nbgui.core.data.dataset import Kind
from nbgui.core.io.source import NO_HEADER, SEPARATORS, SPACES, ReadOptions
from nbgui.core.notice import Notice

KINDS = ", ".join(Kind)
SEPARATOR_HELP = f"{', '.join(SEPARATORS.values())}, or one character"


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a table", "Each is worked out from the file unless given.")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8, cp1252 or shift_jis")
    group.add_argument("--separator", type=_separator, help=SEPARATOR_HELP)
    group.add_argument("--decimal", type=_decimal, metavar="point|comma", help="the decimal mark")
    header = group.add_mutually_exclusive_group()
    header.add_argument("--header-row", type=_row, metavar="N", help="the row that holds the names, from 1")
    header.add_argument(
        "--no-header", dest="header_row", action="store_const", const=NO_HEADER, help="no row holds names"
    )
    group.add_argument("--first-row", type=_row, metavar="N", help="the first row of data, from 1")
    group.add_argument("--last-row", type=_row, metavar="N", help="the last row of data")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    group.add_argument(
        "--type",
        dest="kinds",
        type=_column_kind,
        action="append",
        default=[],
        metavar="COLUMN=TYPE",
        help=f"one of {KINDS}; may be repeated",
    )
    group.add_argument("--dates", choices=["day-first", "month-first"], help="how to read 01/02/2024")


def read_options(args: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        encoding=args.encoding,
        separator=args.separator,
        decimal=args.decimal,
        header_row=args.header_row,
        first_row=args.first_row,
        last_row=args.last_row,
        sheet=args.sheet,
        kinds=dict(args.kinds),
        day_first=None if args.dates is None else args.dates == "day-first",
    )


def notify(notices: Iterable[Notice]) -> None:
    for notice in notices:
        print("Note:", with_option(str(notice), notice.option), file=sys.stderr)


def with_option(message: str, option: str) -> str:
    return f"{message.removesuffix('.')} ({option})." if option else message


def _separator(text: str) -> str:
    named = {name: mark for mark, name in SEPARATORS.items()} | {"space": SPACES}
    mark = named.get(text, text.replace("\\t", "\t"))
    if len(mark) != 1 and mark not in SEPARATORS:
        raise argparse.ArgumentTypeError(f"give {SEPARATOR_HELP}")
    return mark


def _decimal(text: str) -> str:
    mark = {"point": ".", "comma": ","}.get(text, text)
    if mark not in (".", ","):
        raise argparse.ArgumentTypeError("give point or comma")
    return mark


def _row(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a row number, from 1")
    return int(text)


def _column_kind(text: str) -> tuple[str, Kind]:
    name, _, kind = text.rpartition("=")
    if not name or kind not in tuple(Kind):
        raise argparse.ArgumentTypeError(f"give COLUMN=TYPE, where TYPE is one of {KINDS}")
    return name, Kind(kind)
