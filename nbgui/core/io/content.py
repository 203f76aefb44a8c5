"""The bytes of a file, or of the one table in a zip archive, and what format they are in."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path, PurePosixPath
from typing import IO

from nbgui.core.errors import UserError
from nbgui.core.formatting import quoted
from nbgui.core.io.source import quoted_list
from nbgui.core.limits import MAX_BYTES

_TEXTS = (".arff", ".arff.gz", ".csv", ".csv.gz", ".tsv", ".tab", ".txt", ".data", ".dat")
_TABLES = (*_TEXTS, ".xlsx", ".xlsm", ".xls", ".ods", ".parquet")
EXTENSIONS = (*_TABLES, ".zip")
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError)
NOT_A_WORKBOOK = "It is an Office document, but not a workbook. Save the table as XLSX or CSV."
_ZIP_START, _XLS_START, _PARQUET_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"


class Format(Enum):
    TEXT = auto()
    XLSX = auto()
    XLS = auto()
    ODS = auto()
    PARQUET = auto()
    ZIP = auto()


@dataclass(frozen=True)
class Content:
    name: str
    size: int
    open: Callable[[], IO[bytes]]
    format: Format = Format.TEXT

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    @contextmanager
    def archive(self) -> Iterator[zipfile.ZipFile]:
        with self.open() as stream, zipfile.ZipFile(stream) as archive:
            yield archive


def content_of(path: Path) -> Content:
    """What is inside counts for more than the name."""
    if path.exists() and not path.is_file():
        raise UserError("It is a folder." if path.is_dir() else "It is not an ordinary file.")
    check_bytes(size := path.stat().st_size)
    try:
        content = _recognized(Content(path.name, size, lambda: path.open("rb")))
        return _only_table(path, content) if content.format is Format.ZIP else content
    except NotImplementedError as error:
        raise UserError("It is packed by a method that cannot be read. Unpack it first.") from error
    except (*ZIP_FAULTS, ValueError) as error:
        raise UserError(
            "It is a workbook or a zip file that is damaged or cut off. Copy it again."
        ) from error


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(f"It holds more than the limit of {MAX_BYTES / 1e9:g} GB.")


def _recognized(content: Content) -> Content:
    start = content.read(6)
    if start.startswith(_XLS_START):
        return replace(content, format=Format.XLS)
    if start.startswith(_PARQUET_START) and not start.decode("latin-1").isprintable():
        return replace(content, format=Format.PARQUET)
    if not start.startswith(_ZIP_START):
        return content
    with content.archive() as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()))
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise UserError("It has a password. Unpack it first.")
        names = {name.lower().replace("\\", "/") for name in archive.namelist()}
    if "xl/workbook.bin" in names:
        raise UserError("It is a binary Excel workbook (XLSB). Save it as XLSX or CSV.")
    if "xl/workbook.xml" in names:
        return replace(content, format=Format.XLSX)
    if {"content.xml", "mimetype"} <= names:
        return replace(content, format=Format.ODS)
    if "[content_types].xml" in names:
        raise UserError(NOT_A_WORKBOOK)
    return replace(content, format=Format.ZIP)


def _only_table(path: Path, outer: Content) -> Content:
    with outer.archive() as archive:
        files = [
            m for m in archive.infolist() if not m.is_dir() and PurePosixPath(m.filename).name[:1] != "."
        ]
    tables = [member for member in files if member.filename.lower().endswith(_TABLES)]
    # Beside another table, a .txt file is its description.
    tables = [member for member in tables if not member.filename.lower().endswith(".txt")] or tables or files
    if len(tables) != 1:
        held = f"several files: {quoted_list(m.filename for m in tables)}" if tables else "no file"
        raise UserError(f"It is a zip file that holds {held}. Unpack it, and open the table that you want.")
    member = tables[0]

    def open_member() -> IO[bytes]:
        with zipfile.ZipFile(path) as archive:  # The member keeps the file open.
            return archive.open(member)

    content = Content(member.filename, member.file_size, open_member)
    if content.read(4) in (_ZIP_START, _XLS_START, _PARQUET_START):  # These are read in no fixed order.
        data = content.read()
        content = replace(content, open=lambda: io.BytesIO(data))
    if (content := _recognized(content)).format is Format.ZIP:
        raise UserError(f"It holds another zip file, {quoted(member.filename)}. Unpack it first.")
    return content
