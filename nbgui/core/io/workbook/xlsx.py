"""A look through the XML of an XLSX workbook."""

import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

import numpy as np
import polars as pl

from nbgui.core.arrays import Ints
from nbgui.core.errors import UserError
from nbgui.core.io.content import ZIP_FAULTS, Content, check_bytes
from nbgui.core.io.workbook.facts import BookFacts, SheetFacts, check_sheets, mended, xml_pieces
from nbgui.core.limits import check_table_size
from nbgui.core.work import Progress

_CELL = r"<(?:\w+:)?c(?:\s[^>]*[^/>])?>"
_FILLED_CELL = rf"{_CELL}(?:\s*<(?:\w+:)?v>\d*)?"
_FORMULA = rf"{_CELL}\s*<(?:\w+:)?f(?:\s[^>]*)?(?:/>|>[^<]*</(?:\w+:)?f>)\s*(?:<(?:\w+:)?v>[^<]*)?"
_HIDDEN = r"""\s[^>]*\bhidden=["'](?:1|true)[^>]*"""
_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>")
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})""")
# Such as #SPILL!, on which fastexcel fails. As text it is read as a missing value.
_NEW_ERROR = re.compile(
    rb"""t=["']e["'](?=[^>]*(?<!/)>(?:<[^>]*f\b[^>]*>[^<]*|\s){0,9}<(?:\w+:)?v>"""
    rb"""(?!#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)<))"""
)


def look_through(content: Content, progress: Progress) -> BookFacts:
    parts: dict[str, SheetFacts] = {}
    to_mend = set()
    with content.archive() as archive:
        members = sorted(archive.infolist(), key=lambda part: "sharedstrings" not in part.filename.lower())
        total, done = sum(member.file_size for member in members), 0

        def report(size: int) -> None:
            nonlocal done
            progress((done := done + size) / max(1, total))

        def pieces(name: str) -> Iterator[bytes]:
            for piece in xml_pieces(archive, name, b"<row ", report):
                if (b't="e"' in piece or b"t='e'" in piece) and _NEW_ERROR.search(piece):
                    to_mend.add(name)
                yield piece

        part_of, recalculates = _sheet_parts(archive)
        text_sizes = np.zeros(1, int)
        for name in (member.filename for member in members):
            if "sharedstrings" in name.lower():
                text_sizes = _text_sizes(pieces(name))
                continue
            parts[name.lower()] = facts = SheetFacts()
            try:
                _measure(facts, pieces(name), text_sizes, recalculates)
            except UserError as error:
                facts.problem = error
            except ZIP_FAULTS:
                facts.problem = UserError("Its part of the file is damaged.")
    check_bytes(sum(facts.text_bytes for facts in parts.values() if not facts.problem))
    unplaced = SheetFacts(problem=next((facts.problem for facts in parts.values() if facts.problem), None))
    menders = dict.fromkeys(to_mend, lambda piece: _NEW_ERROR.sub(b't="str"', piece))
    data = mended(content, menders, lambda: progress(1))
    return BookFacts(lambda _, name: parts.get(part_of.get(name, ""), unplaced), data)


def _sheet_parts(archive: zipfile.ZipFile) -> tuple[dict[str, str], bool]:
    """The part that holds each sheet, and whether the workbook asks to be calculated when it is opened."""
    names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    book, links = (
        ElementTree.fromstring(archive.read(names[name]))
        for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    targets = {link.get("Id"): "xl/" + re.sub("^/?xl/", "", link.get("Target", "").lower()) for link in links}
    sheets = {
        sheet.get("name", ""): targets.get(value, "")
        for sheet in book.iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }
    return sheets, book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None


def _text_sizes(pieces: Iterator[bytes]) -> Ints:
    ends, offset = [0], 0
    for piece in pieces:
        ends += [offset + match.end() for match in _SHARED_TEXT_END.finditer(piece)]
        offset += len(piece)
    return np.diff([*ends, offset])


def _measure(facts: SheetFacts, pieces: Iterator[bytes], text_sizes: Ints, recalculates: bool) -> None:
    # A program that cannot calculate writes no result, or else 0 for every one.
    zeros: set[int] = set()
    has_results = not recalculates
    for piece in pieces:
        text = pl.Series([piece.decode(errors="ignore")])
        cells = _found(text, _FILLED_CELL)
        rows = cells.str.extract(r"""\sr=["'][A-Za-z]+(\d{1,15})""").drop_nulls().cast(pl.Int64)
        facts.reach(int(rows.to_numpy().max(initial=0)), max(_columns(cells), default=0))
        facts.filled += len(cells)
        check_table_size(facts.height, facts.width)
        shared = cells.filter(cells.str.contains(r"""\st=["']s["']""")).str.extract(r">(\d{1,9})$")
        places = shared.drop_nulls().cast(pl.Int64).to_numpy()
        facts.text_bytes += int(text_sizes.take(places, mode="clip").sum())
        for left, top, right, bottom in _MERGED.findall(piece):
            facts.merged.append((_number(left.decode()), int(top), _number(right.decode()), int(bottom)))
        if b"hidden=" in piece:
            facts.hidden_rows += int((~_found(text, rf"<(?:\w+:)?row{_HIDDEN}").str.ends_with("/")).sum())
            for tag in _found(text, rf"<(?:\w+:)?col{_HIDDEN}"):
                ends = dict(re.findall(r"""\b(min|max)=["'](\d{1,9})""", tag))
                facts.hidden_columns.append((int(ends.get("min", 1)), int(ends.get("max", 0))))
        if b"f>" in piece or b"<f " in piece:
            formulas = _found(text, _FORMULA)
            is_empty, is_zero = formulas.str.contains(r">\s*$"), formulas.str.ends_with("v>0")
            facts.unsaved |= _columns(
                formulas.filter(is_empty & ~formulas.str.contains(r"""^[^>]*\st=["']str"""))
            )
            zeros |= _columns(formulas.filter(is_zero))
            has_results = has_results or not (is_empty | is_zero).all()
    facts.unsaved |= set() if has_results else zeros
    check_sheets([facts])


def _found(text: pl.Series, pattern: str) -> pl.Series:
    return text.str.extract_all(pattern).explode().drop_nulls()


def _columns(cells: pl.Series) -> set[int]:
    return set(map(_number, cells.str.extract(r"""\sr=["']([A-Za-z]{1,9})""").drop_nulls().unique()))


def _number(letters: str) -> int:
    return sum(26**power * (ord(letter) - 64) for power, letter in enumerate(reversed(letters.upper())))
