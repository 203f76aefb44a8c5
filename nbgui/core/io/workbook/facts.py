"""What is learnt of a workbook before it is loaded: its size, and what its cells will not show."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, listed
from nbgui.core.io.content import Content, check_bytes
from nbgui.core.io.table.sheet_writer import column_letters
from nbgui.core.limits import check_table_size
from nbgui.core.notice import Notice

LOCKED = "It has a password. Save it without one."
_MOST_EMPTY_CELLS = 20_000_000
# Left, top, right and bottom, from 1.
Range = tuple[int, int, int, int]


@dataclass
class SheetFacts:
    height: int = 0
    width: int = 0
    filled: int = 0
    # A text is loaded once for each cell that holds it.
    text_bytes: int = 0
    merged: list[Range] = field(default_factory=list)
    hidden_rows: int = 0
    # Runs of columns: the first and the last, from 1.
    hidden_columns: list[tuple[int, int]] = field(default_factory=list)
    # The columns, from 1, with a formula whose result was not saved.
    unsaved: set[int] = field(default_factory=set)
    problem: UserError | None = None

    def reach(self, row: int, column: int) -> None:
        self.height, self.width = max(self.height, row), max(self.width, column)

    def notices(self) -> list[Notice]:
        notices = []
        if self.unsaved:
            letters = [column_letters(column - 1) for column in sorted(self.unsaved)]
            columns = f"column{'s' * (len(letters) > 1)} {listed(letters)}"
            fact = f"The formulas in {columns} have no saved results, so their values are not in the file."
            notices.append(Notice(fact, "Open it in a spreadsheet program and save it again.", grave=True))
        across = sum(max(0, min(last, self.width) - first + 1) for first, last in self.hidden_columns)
        counts = {"hidden row": self.hidden_rows, "hidden column": across}
        if hidden := listed([counted(count, noun) for noun, count in counts.items() if count]):
            notices.append(Notice(f"The sheet has {hidden}. Hidden cells were read like the rest."))
        return notices


@dataclass(frozen=True)
class BookFacts:
    # From a sheet's place and name.
    sheet: Callable[[int, str], SheetFacts]
    # The file as fastexcel can read it.
    data: bytes


def check_sheets(sheets: Iterable[SheetFacts]) -> None:
    """Of sheets that are in memory together, each as the full rectangle around its cells."""
    cells = filled = text_bytes = 0
    for sheet in sheets:
        check_table_size(sheet.height, sheet.width)
        cells, filled = cells + sheet.height * sheet.width, filled + sheet.filled
        check_bytes(text_bytes := text_bytes + sheet.text_bytes)
        if cells > _MOST_EMPTY_CELLS + 20 * filled:
            raise UserError(
                f"A sheet reaches to row {sheet.height:,} and column {sheet.width:,}, but is nearly empty. "
                "Delete the cells that lie far from the table."
            )
        check_table_size(cells, 1)


def xml_pieces(
    archive: zipfile.ZipFile, name: str, before: bytes, report: Callable[[int], None]
) -> Iterator[bytes]:
    """A part of a workbook, cut where a tag starts, and if possible `before` one of this sort."""
    held = b""
    with archive.open(name) as stream:
        while (fresh := stream.read(1 << 21)) or held:
            report(len(fresh))
            cut = fresh.rfind(before) if before in fresh else max(0, fresh.rfind(b"<"))
            piece, held = held + fresh[:cut], fresh[cut:]
            yield piece


def mended(
    content: Content, menders: Mapping[str, Callable[[bytes], bytes]], report: Callable[[], None]
) -> bytes:
    """The workbook, with cells that fastexcel would lose or fail on rewritten in the parts that are named."""
    if not menders:
        return content.read()
    copy = io.BytesIO()
    with (
        content.archive() as archive,
        zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as out,
    ):
        for name in dict.fromkeys(archive.namelist()):
            with out.open(name, "w") as part:
                for piece in xml_pieces(archive, name, b"<row ", lambda _: report()):
                    part.write(menders.get(name, bytes)(piece))
    return copy.getvalue()
