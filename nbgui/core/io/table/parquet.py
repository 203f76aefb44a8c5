"""A Parquet file, whose typed columns go through the rules of any other table."""

import io
from dataclasses import replace
from typing import Any

import polars as pl

from nbgui.core.errors import UserError
from nbgui.core.io.cells import clock_texts
from nbgui.core.io.content import Content, check_bytes
from nbgui.core.io.source import ReadOptions
from nbgui.core.io.table.grid import Loaded
from nbgui.core.io.threads import stoppable
from nbgui.core.limits import check_table_size
from nbgui.core.work import Progress

_FAULTS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, LookupError, TypeError, RecursionError)
# The fields of the footer, as the format numbers them.
_GROUPS, _ROWS, _CHUNKS, _DETAILS, _VALUES, _UNPACKED = 4, 3, 1, 3, 5, 6


def open_parquet(content: Content, options: ReadOptions, progress: Progress) -> Loaded:
    data = content.read()
    try:
        cells = stoppable(lambda: _load(data), lambda: progress(1))
    except _FAULTS as error:
        raise UserError("It is a Parquet file that is damaged or cut off. Copy it again.") from error
    # It has nothing above or below its data.
    options = replace(options, encoding=None, separator=None, sheet=None, header_row=1)
    return Loaded(cells, options, "a Parquet file", is_bare=True)


def _load(data: bytes) -> pl.DataFrame:
    _check_size(data)
    frame = pl.read_parquet(io.BytesIO(data))
    check_bytes(sum(map(_text_bytes, frame)))
    return pl.DataFrame([pl.Series(column.name, [column.name]).append(_as_text(column)) for column in frame])


def _text_bytes(column: pl.Series) -> int:
    """A text that many rows share is stored and loaded once, but is spelled out for each."""
    kind = column.dtype
    if kind == pl.Struct:
        return sum(map(_text_bytes, column.struct.unnest()))
    if kind.is_nested():
        return _text_bytes(column.explode())
    if kind in (pl.Categorical, pl.Enum):
        return int(column.cat.len_bytes().cast(pl.Int64).sum())
    return (
        int(column.cast(pl.Binary).bin.size().cast(pl.Int64).sum()) if kind in (pl.String, pl.Binary) else 0
    )


def _as_text(column: pl.Series) -> pl.Series:
    kind = column.dtype
    if kind == pl.Time:
        return clock_texts(column.to_physical() // 1_000_000)
    if kind == pl.Duration:
        return clock_texts(column.dt.total_milliseconds())
    if kind in (pl.Date, pl.Datetime):  # As a sheet gives them.
        column = column.cast(pl.Datetime("ms")) if kind == pl.Date else column
        return column.dt.to_string("%Y-%m-%d %H:%M:%S%.f" + "%:z" * bool(getattr(kind, "time_zone", None)))
    if kind == pl.Binary:
        return column.bin.encode("hex")
    if isinstance(kind, pl.List) and not kind.inner.is_nested():
        return column.cast(pl.List(pl.String)).list.join(";")
    if kind.is_nested():
        return column.to_frame().to_struct().struct.json_encode()
    return column.cast(pl.String)


def _check_size(data: bytes) -> None:
    """From the footer, whose sizes polars does not give out."""
    length = int.from_bytes(data[-8:-4], "little")
    groups = _Footer(data[-8 - length : -8]).struct().get(_GROUPS, [])
    chunks = [chunk[_DETAILS] for group in groups for chunk in group[_CHUNKS]]
    check_table_size(sum(group[_ROWS] for group in groups), len(groups[0][_CHUNKS]) if groups else 0)
    check_table_size(sum(chunk[_VALUES] for chunk in chunks), 1)
    check_bytes(sum(chunk[_UNPACKED] for chunk in chunks))


class _Footer:
    """Thrift's compact protocol, as far as it takes to find whole numbers."""

    def __init__(self, data: bytes) -> None:
        self._data, self._place = data, 0

    def struct(self) -> dict[int, Any]:
        fields, number = {}, 0
        while start := self._byte():
            number = number + (start >> 4) if start >> 4 else self._value(4)
            fields[number] = self._value(start & 15) if start & 15 > 2 else None
        return fields

    def _value(self, kind: int) -> Any:
        if kind in (4, 5, 6):
            folded = self._unsigned()
            return (folded >> 1) ^ -(folded & 1)
        if kind in (9, 10):
            start = self._byte()
            count = self._unsigned() if start >> 4 == 15 else start >> 4
            return [self._value(start & 15) for _ in range(min(count, len(self._data)))]
        if kind == 12:
            return self.struct()
        size = self._unsigned() if kind == 8 else {1: 1, 2: 1, 3: 1, 7: 8}[kind]
        self._place += size
        return self._data[self._place - 1]

    def _unsigned(self) -> int:
        value = 0
        for shift in range(0, 70, 7):
            value |= ((byte := self._byte()) & 127) << shift
            if byte < 128:
                break
        return value

    def _byte(self) -> int:
        self._place += 1
        return self._data[self._place - 1]
