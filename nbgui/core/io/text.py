"""A file as text, a block of whole lines at a time."""

import gzip
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO

import numpy as np
import polars as pl

from nbgui.core.errors import UserError
from nbgui.core.formatting import quoted
from nbgui.core.io.content import ZIP_FAULTS, Content, check_bytes
from nbgui.core.limits import MAX_BYTES, MAX_CELLS
from nbgui.core.notice import Notice
from nbgui.core.work import Item, Progress, silent

BLOCK_SIZE = 2 << 20
MAX_LINE = 50_000_000
ENCODING_SAMPLE = 100_000
# Digits and punctuation end a word, except the digits inside a character of GB18030.
_WORD = re.compile(rb"(?:[\x81-\xfe]\d[\x81-\xfe]\d|[^\t\n\r -?])+")
NOT_TEXT = "It is not a text file. Save the data as ARFF, CSV or XLSX."


@dataclass(frozen=True)
class Text:
    open_bytes: Callable[[], AbstractContextManager[IO[bytes] | gzip.GzipFile]]
    encoding: str
    size: int
    # No fewer than there are.
    most_lines: int
    is_ascii: bool
    # The characters of which a run counts as one, and as none at the ends of a line.
    squeezed: str = ""

    @contextmanager
    def open(self, progress: Progress) -> Iterator["Lines"]:
        with self.open_bytes() as raw, io.TextIOWrapper(raw, self.encoding, errors="replace") as stream:
            yield Lines(stream, lambda: progress(min(1.0, raw.tell() / self.size)), self.squeezed)

    def top(self) -> str:
        with self.open(silent) as lines:
            return lines.block(100_000)

    def has_room_for(self, cells: int) -> bool:
        """If not, most_lines is too rough to take memory by, as in a file of blank lines."""
        return cells <= min(MAX_CELLS, self.size + 100_000)

    def count(self, pattern: str, progress: Progress) -> int:
        """How often a regular expression matches."""
        with self.open(progress) as lines:
            return sum(pl.Series([block]).str.count_matches(pattern).item() for block in lines.blocks(1))


class Lines:
    """Hands out text in which every line ends with \\n, and reports progress as it goes."""

    def __init__(self, stream: IO[str], report: Callable[[], None], squeezed: str = "") -> None:
        self._stream, self._squeezed = stream, squeezed
        self._at_start = True
        self.report = report
        self.damaged = self._had_zeros = False
        self.cut_short = False

    def line(self) -> str:
        return self.block(0)

    def block(self, size: int) -> str:
        if size:
            self.report()
        start, rest = self._stream.read(size), self._stream.readline(MAX_LINE)
        if len(rest) == MAX_LINE:
            raise UserError(f"One of its lines is longer than the limit of {MAX_LINE:,} characters.")
        text = start + rest
        if text and not text.endswith("\n"):
            self.cut_short = not text.endswith("\x1a")  # DOS marked the end of a file with Ctrl+Z.
            text = text.rstrip("\x1a\0") + "\n"
        if self._at_start:
            text, self._at_start = text.removeprefix("\ufeff"), False
        if "\0" in text:
            if not _are_strays(text.count("\0"), len(text)):
                raise UserError(NOT_TEXT)
            text, self._had_zeros = text.replace("\0", ""), True
        self.damaged = self.damaged or "\ufffd" in text
        return _squeeze(text, self._squeezed) if self._squeezed else text

    def blocks(self, columns: int) -> Iterator[str]:
        """Each block costs a little for every column, so wide tables come in larger ones."""
        return iter(lambda: self.block(min(max(BLOCK_SIZE, 400 * columns), 6 * BLOCK_SIZE)), "")

    def reporting(self, items: Iterable[Item]) -> Iterator[Item]:
        for done, item in enumerate(items, 1):
            if done % 64 == 0:
                self.report()
            yield item

    def notices(self, encoding: str) -> list[Notice]:
        damage = f"Some characters are not valid {encoding} and show as \ufffd."
        notices = [Notice(damage, "Try another encoding.", "--encoding")] if self.damaged else []
        return notices + [Notice("Stray zero bytes (NUL) in the text were left out.")] * self._had_zeros


def _are_strays(zeros: int, size: int) -> bool:
    """Programs that export or log leave a few zero bytes. Binary files and UTF-16 are full of them."""
    return zeros <= 2 + size // 100


def _squeeze(text: str, blanks: str) -> str:
    texts = pl.Series([text]).str.replace_all(rf"(?m)^[{blanks}]+|[{blanks}]+$", "")
    if '"' not in text:
        return str(texts.str.replace_all(rf"[{blanks}]{{2,}}|\t", blanks[0]).item())
    # Each cell is taken whole, so that the blanks inside quotes stay.
    cell = rf'("(?:\\.|[^"\\\n])*"|[^{blanks}\n]+)[{blanks}]*'
    return str(texts.str.replace_all(cell, "${1}" + blanks[0]).item()).replace(blanks[0] + "\n", "\n")


def pasted_text(text: str) -> Text:
    data = text.encode(errors="replace")
    return Text(lambda: io.BytesIO(data), "utf-8", max(1, len(data)), _most_lines(data) + 1, text.isascii())


def survey(content: Content, encoding: str | None, progress: Progress, most_bytes: int | None = None) -> Text:
    """Measure a file, gzipped or not, and find its encoding, without keeping it in memory."""
    stored = content.size
    size, lines, sample = 0, 1, b""
    with content.open() as raw:
        zipped = raw.read(2) == b"\x1f\x8b"
        if zipped:
            _check_claimed_size(raw, stored)
        raw.seek(0)
        for piece in _pieces(gzip.GzipFile(fileobj=raw) if zipped else raw):
            progress(raw.tell() / stored)
            size, lines = size + len(piece), lines + _most_lines(piece)
            check_bytes(size)
            if len(sample) < ENCODING_SAMPLE and not _is_ascii(piece):
                kept = piece.replace(b"\0", b"") if _are_strays(piece.count(0), len(piece)) else piece
                sample += b"".join(line for line in kept.splitlines(keepends=True) if not _is_ascii(line))
            if most_bytes and size > most_bytes:
                break
    if not size:
        raise UserError("It is empty.")
    encoding = _known(encoding) if encoding else _detect(sample) if sample else "utf-8"
    return Text(partial(_unpacked, content) if zipped else content.open, encoding, size, lines, not sample)


@contextmanager
def _unpacked(content: Content) -> Iterator[gzip.GzipFile]:
    with content.open() as raw, gzip.GzipFile(fileobj=raw) as stream:
        yield stream


def _check_claimed_size(raw: IO[bytes], stored: int) -> None:
    """gzip ends with the size, which spares unpacking gigabytes. A cut-off file ends with any number."""
    raw.seek(max(0, stored - 4))
    if max(MAX_BYTES, 100 * stored) < int.from_bytes(raw.read(), "little") < 1_100 * stored:
        raise UserError(f"It unpacks to more than the limit of {MAX_BYTES / 1e9:g} GB, or is cut off.")


def _pieces(stream: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    try:
        while piece := stream.read(1 << 18):
            yield piece + stream.readline(1 << 18)
    except (*ZIP_FAULTS, gzip.BadGzipFile) as error:
        packed = "gzip" if isinstance(stream, gzip.GzipFile) else "zip"
        raise UserError(f"It is a damaged or cut-off {packed} file. Copy or download it again.") from error


def _most_lines(data: bytes) -> int:
    codes = np.frombuffer(data, np.uint8)
    ends = codes == ord("\n")
    if b"\r" in data:
        ends[:-1] |= (codes[:-1] == ord("\r")) & ~ends[1:]
    return int(np.count_nonzero(ends)) + data.endswith(b"\r")


def _is_ascii(data: bytes) -> bool:
    return data.isascii() and b"\0" not in data


def _words(lines: bytes) -> bytes:
    """Each word once: a table's numbers and repeats mislead a model of prose, and its plain words help it."""
    if b"\0" in lines:  # UTF-16 cannot be cut at single bytes.
        return lines
    return b",".join(dict.fromkeys(_WORD.findall(lines, 0, 2 * ENCODING_SAMPLE))) + b"\n"


def _detect(sample: bytes) -> str:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(_words(sample), encoding_era=era, prefer_superset=True, max_bytes=ENCODING_SAMPLE)
    if found["encoding"] is None:
        raise UserError(NOT_TEXT)
    return found["encoding"]


def _known(encoding: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except (LookupError, ValueError) as error:
        raise UserError(f"There is no encoding named {quoted(encoding)}. Try utf-8 or cp1252.") from error
    return encoding
