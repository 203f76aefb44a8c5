"""The memory that a workbook would take, measured from its XML before it is loaded."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from nbgui.core.arrays import Ints
from nbgui.core.errors import UserError
from nbgui.core.io.text import check_bytes
from nbgui.core.limits import check_table_size
from nbgui.core.work import Progress

_FILLED_CELL = r"<(?:\w+:)?c(?:\s[^>]*[^/>])?>(?:\s*<(?:\w+:)?v>\d*)?"
_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>")
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})""")
_MOST_EMPTY_CELLS = 20_000_000


def check_workbook_size(path: Path, progress: Progress) -> dict[str, list[bytes]]:
    """Returns what it passes on the way: the merged ranges, such as A1:A4, of each part that has any."""
    merged: dict[str, list[bytes]] = {}
    with zipfile.ZipFile(path) as archive:
        members = sorted(archive.infolist(), key=lambda part: "sharedstrings" not in part.filename.lower())
        total, done = sum(member.file_size for member in members), 0
        check_bytes(total)

        def pieces(member: zipfile.ZipInfo) -> Iterator[bytes]:
            """Cut only where a tag starts."""
            nonlocal done
            held = b""
            with archive.open(member) as stream:
                while (fresh := stream.read(1 << 21)) or held:
                    done += len(fresh)
                    progress(done / total)
                    cut = max(0, fresh.rfind(b"<"))
                    piece, held = held + fresh[:cut], fresh[cut:]
                    if ranges := _MERGED.findall(piece):
                        merged.setdefault(member.filename, []).extend(ranges)
                    yield piece

        text_sizes, text_total = np.zeros(1, int), 0
        for member in members:
            if "sharedstrings" in member.filename.lower():
                text_sizes = _text_sizes(pieces(member))
            else:
                text_total += _check_sheet(pieces(member), text_sizes)
                check_bytes(text_total)
    return merged


def _text_sizes(pieces: Iterator[bytes]) -> Ints:
    ends, offset = [0], 0
    for piece in pieces:
        ends += [offset + match.end() for match in _SHARED_TEXT_END.finditer(piece)]
        offset += len(piece)
    return np.diff([*ends, offset])


def _check_sheet(pieces: Iterator[bytes], text_sizes: Ints) -> int:
    """A sheet is loaded as a full rectangle, with a copy of a shared text in each cell that uses it.

    Returns the size of those copies.
    """
    height = width = filled = text_total = 0
    for piece in pieces:
        text = pl.Series([piece.decode(errors="ignore")])
        cells = text.str.extract_all(_FILLED_CELL).explode().drop_nulls()
        rows = cells.str.extract(r"""\sr=["'][A-Za-z]+(\d{1,15})""").drop_nulls().cast(pl.Int64)
        letters = cells.str.extract(r"""\sr=["']([A-Za-z]{1,9})""").drop_nulls().unique()
        height = int(rows.to_numpy().max(initial=height))
        width = max([width, *map(column_number, letters)])
        check_table_size(height, width)
        shared = cells.filter(cells.str.contains(r"""\st=["']s["']""")).str.extract(r">(\d{1,9})$")
        text_total += int(text_sizes.take(shared.drop_nulls().cast(pl.Int64).to_numpy(), mode="clip").sum())
        filled += len(cells)
    if height * width > _MOST_EMPTY_CELLS + 20 * filled:
        raise UserError(
            f"A sheet reaches to row {height:,} and column {width:,}, but is nearly empty. "
            "Delete the cells that lie far from the table."
        )
    return text_total


def column_number(letters: str) -> int:
    return sum(26**power * (ord(letter) - 64) for power, letter in enumerate(reversed(letters.upper())))
