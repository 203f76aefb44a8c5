"""Opening data. The readers are imported on first use, because their libraries are slow to load."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from nbgui.core.errors import UserError
from nbgui.core.io.content import EXTENSIONS as EXTENSIONS
from nbgui.core.io.content import Format, content_of
from nbgui.core.io.source import Preview, ReadOptions, Source
from nbgui.core.io.target import arff_class
from nbgui.core.notice import Notice
from nbgui.core.work import Progress, silent, stage

if TYPE_CHECKING:
    from nbgui.core.io.table.grid import Grid
    from nbgui.core.io.text import Text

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
    """The text of an ARFF file, or the grid of a table."""
    from nbgui.core.io.text import pasted_text, survey

    content = content_of(data) if isinstance(data, Path) else None
    if content and content.format is Format.PARQUET:
        from nbgui.core.io.table.parquet import open_parquet

        return open_parquet(content, options, progress)
    if content and content.format is not Format.TEXT:
        from nbgui.core.io.workbook.sheet import open_sheet

        return open_sheet(content, options, progress)
    text = survey(content, options.encoding, progress, most) if content else pasted_text(str(data))
    named_arff = content and content.name.lower().endswith((".arff", ".arff.gz"))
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
        from nbgui.core.io.arff.reader import read_arff

        dataset, notices = read_arff(opened, progress)
        summary, used = f"Read as ARFF in {opened.encoding.upper()}.", ReadOptions(opened.encoding)
        if options.kinds and not options.lenient:
            notices.append(Notice("An ARFF file declares its own types, so the ones given were not used."))
        if options.first_row or options.last_row:
            notices.append(Notice("An ARFF file says where its data is, so the rows given were not used."))
        target = arff_class(dataset.attributes)
        return Source(dataset, target, path, summary, tuple(notices), used, target_declared=True)
    from nbgui.core.io.table.reader import read_table

    return read_table(opened, path, progress)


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
