"""Writing a table as an XLSX workbook of one sheet.

The rows stream straight into the archive. A spreadsheet library would first put them in temporary files,
which outlive a killed process, or hold every cell in memory.
"""

import math
import re
from collections.abc import Callable
from html import escape
from pathlib import Path
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

import numpy as np

from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.work import Progress

_CELLS_PER_BATCH = 2_000
_DAY = 86_400_000
_HOURS_IN_A_YEAR = 24 * 365
_DAYS_TO_1970 = 25_569
# Excel's calendar is wrong before 1 March 1900, and ends with the year 9999.
_FIRST_DATE, _END_OF_DATES = -2_203_891_200_000, 253_402_300_800_000
# What XML cannot hold is spelled _x0000_, so text that looks like that has its first sign spelled too.
_SPELLED_IN_HEX = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_MOST_CELL_BYTES, _MOST_CHARACTER_BYTES = 120, 7

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_BOLD, _DATE, _DATE_AND_TIME, _CLOCK = 1, 2, 3, 4  # Places in cellXfs.


def _relations(**targets: str) -> str:
    links = (
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets.items(), start=1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{"".join(links)}</Relationships>'


_FIXED_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
    f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>'
    f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>',
    "_rels/.rels": _relations(officeDocument="xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": _relations(worksheet="worksheets/sheet1.xml", styles="styles.xml"),
    "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
    '<sheets><sheet name="Data" sheetId="1" r:id="rId1"/></sheets></workbook>',
    "xl/styles.xml": f'<styleSheet {_MAIN}><numFmts count="2">'
    '<numFmt numFmtId="164" formatCode="yyyy-mm-dd"/>'
    '<numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>'
    '<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="5"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    '<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>'
    '<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="46" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
}


def write_sheet(dataset: Dataset, path: Path, progress: Progress) -> None:
    attributes, rows = dataset.attributes, dataset.row_count
    letters = [column_letters(column) for column in range(len(attributes))]
    spellers = [_speller(attribute) for attribute in attributes]
    step = max(1, _CELLS_PER_BATCH // len(attributes))

    def line(number: int, cells: tuple[str, ...]) -> str:
        placed = (f'<c r="{at}{number}"{cell}</c>' for at, cell in zip(letters, cells, strict=True) if cell)
        return f'<row r="{number}">{"".join(placed)}</row>'

    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in _FIXED_PARTS.items():
            archive.writestr(name, _XML + content)
        # Some spreadsheets refuse the ZIP format for large files, so it is used only where it may be needed.
        large = sum(map(_most_bytes, attributes)) > ZIP64_LIMIT
        with archive.open("xl/worksheets/sheet1.xml", "w", force_zip64=large) as sheet:
            names = tuple(f' s="{_BOLD}"{_text(attribute.name)}' for attribute in attributes)
            sheet.write((_top(dataset) + line(1, names)).encode())
            for start in range(0, rows, step):
                progress(start / rows)
                columns = (
                    map(spell, attribute.values[start : start + step].tolist())
                    for spell, attribute in zip(spellers, attributes, strict=True)
                )
                lines = (line(*row) for row in enumerate(zip(*columns, strict=True), start + 2))
                sheet.write("".join(lines).encode())
            sheet.write(b"</sheetData></worksheet>")


def _top(dataset: Dataset) -> str:
    widths = (
        f'<col min="{at}" max="{at}" width="{21 if attribute.kind is Kind.DATE else 13}" customWidth="1"/>'
        for at, attribute in enumerate(dataset.attributes, start=1)
    )
    corner = f"{column_letters(len(dataset.attributes) - 1)}{dataset.row_count + 1}"
    return (
        f'{_XML}<worksheet {_MAIN}><dimension ref="A1:{corner}"/><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f"<cols>{''.join(widths)}</cols><sheetData>"
    )


def _speller(attribute: Attribute) -> Callable[[float], str]:
    """Gives a value's cell from after its address, or nothing for a missing value."""
    if attribute.kind.has_labels:
        return lambda code: _text(attribute.labels[int(code)]) if code >= 0 else ""
    is_date = attribute.kind is Kind.DATE
    style = _DATE_AND_TIME if is_date and (attribute.values[~attribute.missing] % _DAY).any() else _DATE

    def spell(value: float) -> str:
        if attribute.clock and 0 <= value < _HOURS_IN_A_YEAR:
            return f' s="{_CLOCK}"><v>{value / 24!r}</v>'
        if not is_date and not attribute.clock and math.isfinite(value):
            return f"><v>{repr(value).removesuffix('.0')}</v>"
        if is_date and _FIRST_DATE <= value < _END_OF_DATES:
            return f' s="{style}"><v>{value / _DAY + _DAYS_TO_1970!r}</v>'
        return "" if math.isnan(value) else _text(attribute.value_text(value) or "")

    return spell


def _text(text: str) -> str:
    held = _SPELLED_IN_HEX.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))
    return f' t="inlineStr"><is><t xml:space="preserve">{held}</t></is>'


def column_letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def _most_bytes(attribute: Attribute) -> int:
    lengths = np.array([*map(len, attribute.labels), 0])
    characters = len(attribute.name) + (lengths[attribute.values].sum() if attribute.labels else 0)
    return int(characters) * _MOST_CHARACTER_BYTES + (len(attribute.values) + 1) * _MOST_CELL_BYTES
