"""A look through an OpenDocument spreadsheet, in which one tag can stand for millions of cells."""

import re
from xml.parsers import expat

from nbgui.core.errors import UserError
from nbgui.core.io.content import Content
from nbgui.core.io.workbook.facts import LOCKED, BookFacts, SheetFacts, check_sheets, mended, xml_pieces
from nbgui.core.work import Progress

_PART = "content.xml"
_CELLS = ("table:table-cell", "table:covered-table-cell")
# fastexcel drops these when they reach 24 hours.
_TIME = re.compile(
    rb"""office:time-value=["'](-?)P(?:(\d{1,6})D)?T?(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9})(\.\d+)?S)?["']"""
)


def look_through(content: Content, progress: Progress) -> BookFacts:
    walk, parser = _Walk(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = walk.start, walk.end
    parser.CharacterDataHandler, parser.buffer_text = walk.text, True
    with content.archive() as archive:
        if b"spreadsheet" not in archive.read("mimetype"):
            raise UserError(
                "It is an OpenDocument file, but not a spreadsheet. Save the table as ODS or CSV."
            )
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise UserError(LOCKED)
        total, done = archive.getinfo(_PART).file_size, 0
        for piece in xml_pieces(archive, _PART, b"<", lambda _: None):
            progress((done := done + len(piece)) / max(1, total))
            parser.Parse(piece)
            check_sheets(walk.sheets)
        parser.Parse(b"", True)
    menders = {_PART: lambda piece: _TIME.sub(_as_text, piece)} if walk.has_times else {}
    return BookFacts(lambda place, _: walk.sheets[place], mended(content, menders, lambda: progress(1)))


def _as_text(time: re.Match[bytes]) -> bytes:
    days, hours, minutes, seconds = (int(part or 0) for part in time.groups()[1:5])
    minutes, seconds = divmod(((days * 24 + hours) * 60 + minutes) * 60 + seconds, 60)
    fraction = (time[6] or b"")[:4].rstrip(b"0").rstrip(b".")
    return b'office:string-value="%s%02d:%02d:%02d%s"' % (time[1], *divmod(minutes, 60), seconds, fraction)


class _Walk:
    def __init__(self) -> None:
        self.sheets: list[SheetFacts] = []
        self.has_times = False
        self._sheet = SheetFacts()
        # The rows and columns that are passed, and how many the open row and cell stand for.
        self._row = self._column = 0
        self._rows = self._columns = 1
        self._is_hidden = self._has_cells = False

    def start(self, tag: str, given: dict[str, str]) -> None:
        if tag in _CELLS:
            self._start_cell(given)
        elif tag == "table:table-row":
            self._rows, self._column = _count(given, "table:number-rows-repeated"), 0
            self._is_hidden, self._has_cells = given.get("table:visibility", "visible") != "visible", False
        elif tag == "table:table-column":
            first, self._column = (
                self._column + 1,
                self._column + _count(given, "table:number-columns-repeated"),
            )
            if given.get("table:visibility", "visible") != "visible":
                self._sheet.hidden_columns.append((first, self._column))
        elif tag == "text:s":
            self._add_text(_count(given, "text:c"))
        elif tag == "table:table":
            self._sheet, self._row, self._column = SheetFacts(), 0, 0
            self.sheets.append(self._sheet)

    def end(self, tag: str) -> None:
        if tag == "table:table-row":
            self._row += self._rows
            self._sheet.hidden_rows += self._rows * (self._is_hidden and self._has_cells)
            self._rows = self._columns = 1

    def text(self, text: str) -> None:
        self._add_text(len(text))

    def _start_cell(self, given: dict[str, str]) -> None:
        self._columns = _count(given, "table:number-columns-repeated")
        sheet, first, self._column = self._sheet, self._column + 1, self._column + self._columns
        has_value = any(name.startswith("office:") for name in given)
        if "table:formula" in given and not has_value:
            sheet.unsaved.add(first)
        elif not has_value:
            return
        sheet.reach(self._row + self._rows, self._column)
        sheet.filled += 1  # Repeats count as empty, since they cost the file nothing.
        self._add_text(sum(map(len, given.values())))
        self._has_cells, self.has_times = True, self.has_times or "office:time-value" in given
        across, down = (
            _count(given, "table:number-columns-spanned"),
            _count(given, "table:number-rows-spanned"),
        )
        if across * down > 1:
            sheet.merged.append((first, self._row + 1, first + across - 1, self._row + down))

    def _add_text(self, size: int) -> None:
        self._sheet.text_bytes += size * self._rows * self._columns


def _count(given: dict[str, str], name: str) -> int:
    return max(1, int(given.get(name, 1)))
