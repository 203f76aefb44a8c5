"""Opening data. The readers are imported on first use, because their libraries are slow to load."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from nbgui.core.errors import UserError
from nbgui.core.io.source import Preview, ReadOptions, Source
from nbgui.core.notice import Notice
from nbgui.core.work import Progress, silent, stage

if TYPE_CHECKING:
    from nbgui.core.io.table.grid import Grid
    from nbgui.core.io.text import Text

EXTENSIONS = (".arff", ".arff.gz", ".csv", ".csv.gz", ".tsv", ".tab", ".txt", ".data", ".xlsx", ".xlsm")
AUTOMATIC = ReadOptions()
_ARFF_START = re.compile(r"(?:\s*+%.*+)*+\s*+@relation\b", re.IGNORECASE)
_OTHER_FORMAT = re.compile(r'\s*(%PDF-|<\?xml|<!doctype|<html|\[?\s*\{\s*"|\{\\rtf)', re.IGNORECASE)
_PREVIEW_BYTES = 20_000_000


def read_file(path: Path, options: ReadOptions = AUTOMATIC, progress: Progress = silent) -> Source:
    with explained(f"Cannot open {path.name or path}."):
        opened = open_data(path, options, stage(progress, 0, 0.1))
        source = read_opened(opened, path, options, stage(progress, 0.1, 1))
    return source if options.encoding else with_encoding_notice(source)


def with_encoding_notice(source: Source) -> Source:
    used = (source.options.encoding or "").upper()
    if not used or used.startswith("UTF"):
        return source
    fact, advice = f"The encoding was guessed to be {used}.", "If letters or signs look wrong, set it."
    return replace(source, notices=(Notice(fact, advice, "--encoding"), *source.notices))


def read_pasted(text: str, options: ReadOptions = AUTOMATIC, progress: Progress = silent) -> Source:
    with explained("Cannot read what was pasted."):
        return read_opened(open_data(text, options, silent), None, options, progress)


def preview(data: Path | str, options: ReadOptions = AUTOMATIC, progress: Progress = silent) -> Preview:
    """The top of a file, or of pasted text. It works where reading is refused as ambiguous."""
    from nbgui.core.io.table.preview import preview_table
    from nbgui.core.io.text import Text

    with explained("Cannot show it."):
        opened = open_data(data, options, progress, _PREVIEW_BYTES)
        if not isinstance(opened, Text):
            return preview_table(opened, progress)
        rows = tuple((line,) for line in opened.top().split("\n")[:100])
        return Preview(
            rows, (), replace(options, encoding=opened.encoding), {}, None, tuple(range(1, len(rows) + 1))
        )


def open_data(
    data: Path | str, options: ReadOptions, progress: Progress, most: int | None = None
) -> Text | Grid:
    """The text of an ARFF file, or the grid of a table. What is inside counts for more than the name."""
    from nbgui.core.io.text import pasted_text, survey

    if isinstance(data, Path) and _is_workbook(data):
        from nbgui.core.io.table.workbook import Sheet

        return Sheet(data, options, progress)
    text = pasted_text(data) if isinstance(data, str) else survey(data, options.encoding, progress, most)
    named_arff = isinstance(data, Path) and data.name.lower().endswith((".arff", ".arff.gz"))
    top = text.top()
    if named_arff or _ARFF_START.match(top):
        return text
    if _OTHER_FORMAT.match(top):
        raise UserError("It is a document, a web page or JSON. Save the data as ARFF, CSV or XLSX.")
    from nbgui.core.io.table.delimited import Delimited

    return Delimited(text, replace(options, sheet=None), pasted=isinstance(data, str))


def read_opened(opened: Text | Grid, path: Path | None, options: ReadOptions, progress: Progress) -> Source:
    from nbgui.core.io.text import Text

    if isinstance(opened, Text):
        from nbgui.core.io.arff.reader import default_target, read_arff

        dataset, notices = read_arff(opened, progress)
        summary, used = f"Read as ARFF in {opened.encoding.upper()}.", ReadOptions(opened.encoding)
        if options.kinds and not options.lenient:
            notices.append(Notice("An ARFF file declares its own types, so the ones given were not used."))
        target = default_target(dataset.attributes)
        return Source(dataset, target, path, summary, tuple(notices), used, target_declared=True)
    from nbgui.core.io.table.reader import read_table

    return read_table(opened, path, progress)


def _is_workbook(path: Path) -> bool:
    if path.exists() and not path.is_file():
        raise UserError("It is a folder." if path.is_dir() else "It is not an ordinary file.")
    with path.open("rb") as file:
        start = file.read(4)
    if start == b"\xd0\xcf\x11\xe0":
        raise UserError("It is an old Excel workbook, or has a password. Save it as plain XLSX or CSV.")
    return start == b"PK\x03\x04"


@contextmanager
def explained(failure: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise type(error)(f"{failure} {error}", error.option) from None
    except OSError as error:
        raise UserError(f"{failure} {error.strerror or error}.") from error
    except UnicodeError as error:
        raise UserError(f"{failure} It is not written in that encoding. Choose another.") from error
    except MemoryError as error:
        raise UserError(f"{failure} There is not enough memory for it.") from error
