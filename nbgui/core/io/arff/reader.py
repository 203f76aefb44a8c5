"""Reading ARFF as Weka does."""

from itertools import chain

import numpy as np

from nbgui.core.arrays import Bools, Ints
from nbgui.core.data.dataset import Dataset
from nbgui.core.formatting import lines_have
from nbgui.core.io.arff.header import Header, read_header
from nbgui.core.io.arff.plain import PlainLines, PlainReader
from nbgui.core.io.arff.rows import Row, RowReader
from nbgui.core.io.arff.store import Store
from nbgui.core.io.arff.tokens import join_continued
from nbgui.core.io.cells import check_room, count
from nbgui.core.io.text import Lines, Text
from nbgui.core.io.threads import two_at_once
from nbgui.core.limits import check_table_size
from nbgui.core.notice import Notice
from nbgui.core.work import Progress

# The first character of a line that is neither blank nor a comment.
_ROW_START = r"(?m)^[\x00-\x09\x0b- ,]*[^\x00- ,%]"
_CELLS_PER_BATCH = 30_000


def read_arff(text: Text, progress: Progress) -> tuple[Dataset, list[Notice]]:
    with text.open(progress) as lines:
        header = read_header(lines)
        width = len(header.declarations)
        capacity = text.most_lines - header.data_line + 1
        if not text.has_room_for(capacity * width):
            capacity = text.count(_ROW_START, lambda _: lines.report()) - width - 1
            check_table_size(capacity - (not header.first_row.strip()), width)
        body = _Body(header, capacity, lines)
        body.read()
        attributes = tuple(
            body.store.attribute(column, body.row_count) for column in lines.reporting(range(width))
        )
    notices = lines.notices(text.encoding)
    if numbers := body.rows.lines_with_extra_value:
        notices.append(Notice(f"{lines_have(numbers)} one value too many. It is ignored, as in Weka."))
    weights = body.store.weights(body.row_count)
    return Dataset(header.relation, attributes, weights, header.description), notices


class _Body:
    """Reads the lines after @data into a Store: the plain ones in bulk, and the others one by one."""

    def __init__(self, header: Header, capacity: int, lines: Lines) -> None:
        self.store = Store(header.declarations, capacity, lines.report)
        self.row_count = 0
        self._header = header
        self._lines = lines
        self._plain = PlainReader(self.store, lines.report)
        self.rows = RowReader(self.store)

    def read(self) -> None:
        number = self._header.data_line
        number += self._put_block(number, self._whole_rows(self._header.first_row + "\n"), None)
        blocks = map(self._whole_rows, self._lines.blocks(len(self._header.declarations)))
        for block, bulk in two_at_once(lambda block: (block, self._plain.split(block)), blocks):
            if bulk:
                self._plain.read_words(bulk)
            number += self._put_block(number, block, bulk)

    def _whole_rows(self, block: str) -> str:
        pieces = [block]
        while pieces[-1].endswith("\\\n"):
            pieces.append(self._lines.line())
        return join_continued("".join(pieces))

    def _put_block(self, first_number: int, block: str, bulk: PlainLines | None) -> int:
        """Returns the number of lines."""
        plain = bulk.plain if bulk else np.zeros(count(block), bool)
        rows: Ints | slice
        chosen: Bools | slice
        if plain.all():
            rows, chosen = slice(self.row_count, self.row_count + len(plain)), slice(None)
            self.row_count += len(plain)
        else:
            rows, chosen = self._put_others(first_number, block.split("\n"), plain), plain
        check_room(self.row_count, self.store.capacity)
        if bulk:
            for columns, values in bulk.values:
                self.store.put_columns(columns, rows, values[:, chosen])
            self.store.put_weights(rows, bulk.weights[chosen])
        return len(plain)

    def _put_others(self, first_number: int, lines: list[str], plain: Bools) -> Ints:
        """Read the lines that are not plain. Returns the rows that are left for the plain ones."""
        is_row = plain.copy()
        batch: dict[int, Row] = {}
        skipped = cells = 0
        for index in np.flatnonzero(~plain).tolist():
            row = self.rows.read(first_number + index, lines[index]) if lines[index] else None
            if row:
                is_row[index] = True
                batch[self.row_count + index - skipped] = row
            skipped += row is None
            cells += 3 + (len(row.values) if row else 0)
            if cells > _CELLS_PER_BATCH:
                self._put_batch(batch)
                batch, cells = {}, 0
        self._put_batch(batch)
        places: Ints = self.row_count + np.cumsum(is_row)[plain] - 1
        self.row_count += len(plain) - skipped
        return places

    def _put_batch(self, batch: dict[int, Row]) -> None:
        self._lines.report()
        check_room(max(batch, default=-1) + 1, self.store.capacity)
        places, rows = np.array(list(batch), int), batch.values()
        self.store.put_cells(
            places.repeat([len(row.values) for row in rows]),
            np.fromiter(chain.from_iterable(row.columns for row in rows), int),
            np.array([value for row in rows for value in row.values], float),
        )
        self.store.put_weights(places, np.array([row.weight for row in rows]))
