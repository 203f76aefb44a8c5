"""A look through the records of an Excel 97 workbook, all of whose sheets fastexcel loads at once."""

import struct
from collections.abc import Iterator
from itertools import accumulate

import olefile

from nbgui.core.errors import UserError
from nbgui.core.io.content import NOT_A_WORKBOOK, Content
from nbgui.core.io.workbook.facts import LOCKED, BookFacts, SheetFacts, check_sheets
from nbgui.core.limits import check_table_size
from nbgui.core.work import Progress

_END, _PASSWORD, _SHEET, _TEXTS, _CONTINUED = 0x0A, 0x2F, 0x85, 0xFC, 0x3C
_EXTENT, _ROW, _COLUMNS, _MERGED = 0x200, 0x208, 0x7D, 0xE5
_FORMULA, _SHARED_TEXT, _NUMBERS = 0x06, 0xFD, 0xBD
_CELLS = {_FORMULA, _SHARED_TEXT, _NUMBERS, 0x203, 0x204, 0x205, 0x27E, 0xD6}
_MOST_COLUMNS = 256


def look_through(content: Content, progress: Progress) -> BookFacts:
    data = content.read()
    stream = _stream(data)
    starts, texts, previous = [], list[bytes](), 0
    for kind, body in _records(stream, 0):
        previous = previous if kind == _CONTINUED else kind
        if kind == _PASSWORD:
            raise UserError(LOCKED)
        if kind == _SHEET:
            starts.append(int.from_bytes(body[:4], "little"))
        elif previous == _TEXTS:
            texts.append(body)
    if len(set(starts)) < len(starts):
        raise ValueError("two sheets share their records")
    sizes, sheets = list(_text_sizes(texts)), []
    for start in starts:
        progress(min(1, start / len(stream)))
        sheets.append(_measured(_records(stream, start), sizes, progress))
        check_sheets(sheets)
        if sheets[-1].width > _MOST_COLUMNS:
            raise ValueError("a cell lies outside the sheet")
    return BookFacts(lambda place, _: sheets[place], data)


def _stream(data: bytes) -> bytes:
    if len(data) < olefile.MINIMAL_OLEFILE_SIZE:  # It would take them for a file's name.
        raise EOFError
    with olefile.OleFileIO(data) as storage:
        if storage.exists("EncryptedPackage"):
            raise UserError(LOCKED)
        name = next(filter(storage.exists, ("Workbook", "Book")), None)
        if name is None:
            raise UserError(NOT_A_WORKBOOK)
        if storage.get_size(name) > len(data):
            raise EOFError
        return bytes(storage.openstream(name).read())


def _records(stream: bytes, place: int) -> Iterator[tuple[int, bytes]]:
    while (header := struct.unpack_from("<HH", stream, place))[0] != _END:
        yield header[0], stream[place + 4 : (place := place + 4 + header[1])]


def _text_sizes(records: list[bytes]) -> Iterator[int]:
    """Of the shared texts. One that runs on into the next record says again how wide its characters are."""
    data, ends, place, end = b"".join(records), accumulate(map(len, records)), 8, 0
    while place + 3 <= len(data):
        size, flags = struct.unpack_from("<HB", data, place)
        place, extra = place + 3, 0
        for flag, width, factor in ((8, 2, 4), (4, 4, 1)):  # Formatting and phonetics follow the characters.
            if flags & flag:
                extra += factor * int.from_bytes(data[place : (place := place + width)], "little")
        yield size
        while end < place:
            end = next(ends, len(data) + place)
        while (room := (end - place) >> (flags & 1)) < size and end < len(data):
            size, flags, place, end = size - room, data[end], end + 1, next(ends)
        place += (size << (flags & 1)) + extra


def _measured(records: Iterator[tuple[int, bytes]], text_sizes: list[int], progress: Progress) -> SheetFacts:
    sheet, has_results = SheetFacts(), False
    for kind, body in records:
        if kind in _CELLS:
            row, column = struct.unpack_from("<HH", body)
            count = (len(body) - 6) // 6 if kind == _NUMBERS else 1
            sheet.reach(row + 1, column + count)
            sheet.filled += count
            if kind == _SHARED_TEXT:
                sheet.text_bytes += text_sizes[int.from_bytes(body[6:10], "little")]
            elif kind == _FORMULA:
                # A program that cannot calculate gives every formula the empty text as its result.
                sheet.unsaved.add(column + 1)
                has_results = has_results or (body[6], body[12:14]) != (3, b"\xff\xff")
        elif kind == _ROW:
            sheet.hidden_rows += bool(body[12] & 0x20)
            progress(0)
        else:
            _note_layout(sheet, kind, body)
    if has_results:
        sheet.unsaved.clear()
    return sheet


def _note_layout(sheet: SheetFacts, kind: int, body: bytes) -> None:
    if kind == _COLUMNS and body[8] & 1:
        first, last = struct.unpack_from("<HH", body)
        sheet.hidden_columns.append((first + 1, last + 1))
    elif kind == _MERGED:
        for top, bottom, left, right in struct.iter_unpack("<4H", body[2:]):
            sheet.merged.append((left + 1, top + 1, right + 1, bottom + 1))
    elif kind == _EXTENT:  # The library takes the memory that this claims.
        top, bottom, left, right = struct.unpack_from("<IIHH" if len(body) > 10 else "<4H", body)
        check_table_size(abs(bottom - top), abs(right - left))
