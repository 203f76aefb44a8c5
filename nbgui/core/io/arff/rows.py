"""The reader for any row: sparse, weighted, commented, oddly separated or wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

import arff

from nbgui.core.data.dataset import Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, quoted
from nbgui.core.io.arff import liac, tokens
from nbgui.core.io.arff.header import parse_number, parse_weight
from nbgui.core.io.arff.store import Store
from nbgui.core.io.source import quoted_list


@dataclass(frozen=True)
class Row:
    columns: Sequence[int]
    values: list[float | None]
    weight: float


class RowReader:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._declarations = store.declarations
        self._is_numeric = [declaration.kind is Kind.NUMERIC for declaration in store.declarations]
        self._is_text = [declaration.kind in (Kind.TEXT, Kind.DATE) for declaration in store.declarations]
        types = [declaration.clean_type for declaration in store.declarations]
        self._dense = liac.RowDecoder(types, sparse=False)
        self._sparse = liac.RowDecoder(types, sparse=True)
        self.lines_with_extra_value: list[int] = []

    def read(self, number: int, line: str) -> Row | None:
        """None for a line that holds no row."""
        words = tokens.split(line)
        if not words:
            return None
        sparse = words[0] == "{"
        columns, cells, rest = self._pairs(number, words) if sparse else self._cells(number, line, words)
        try:
            values = self._decode(columns, cells, sparse)
        except (arff.ArffException, ValueError):
            raise self._bad_value(number, columns, cells) from None
        return Row(columns, values, self._weight(number, rest))

    def _cells(self, number: int, line: str, words: list[str]) -> tuple[Sequence[int], list[str], list[str]]:
        width = len(self._declarations)
        count = _value_count(words)
        if count < width and "," in line:
            filled = tokens.split_keeping_gaps(line)
            if _value_count(filled) == width + 1 and line.rstrip(" \t").endswith(","):
                filled.pop()
            if _value_count(filled) == width:
                words, count = filled, width
        if not width <= count <= width + 1:
            advice = (
                "Write ? for a missing value" if count < width else "Quote values that hold spaces or commas"
            )
            raise UserError(
                f"Line {number} has {counted(count, 'value')} for {counted(width, 'attribute')}: "
                f"{quoted(line.strip())}. {advice}."
            )
        return range(width), words[:width], words[width:]

    def _pairs(self, number: int, words: list[str]) -> tuple[Sequence[int], list[str], list[str]]:
        end = words.index("}") if "}" in words else 0
        if end % 2 == 0 or "{" in words[1:end]:
            raise UserError(f"Line {number} is not a whole sparse row. Write one as {{0 value, 3 value}}.")
        columns = [-1]
        for word in map(tokens.value, words[1:end:2]):
            column = int(word) if word.removeprefix("+").isdecimal() and len(word) < 10 else -1
            if not columns[-1] < column < len(self._declarations):
                raise UserError(
                    f"Line {number} has the index {quoted(word)}. "
                    f"A sparse row's indices must rise, from 0 to at most {len(self._declarations) - 1}."
                )
            columns.append(column)
        return columns[1:], words[2:end:2], words[end + 1 :]

    def _weight(self, number: int, rest: list[str]) -> float:
        if not rest:
            return 1.0
        if rest[0] == "{" and len(rest) <= 3:
            return parse_weight(number, rest)
        if len(rest) > 1:
            raise UserError(
                f"Line {number} goes on after its row with {quoted(' '.join(rest))}. Remove that."
            )
        self.lines_with_extra_value.append(number)
        return 1.0

    def _decode(self, columns: Sequence[int], cells: list[str], sparse: bool) -> list[float | None]:
        clean = list(map(self._clean, columns, cells))
        if not clean:
            return []
        if sparse:
            pairs = ",".join([f"{column} {cell}" for column, cell in zip(columns, clean, strict=True)])
            decoded = self._sparse.decode(f"{{{pairs}}}").values()
        else:
            decoded = self._dense.decode(",".join(clean))
        return [
            self._store.text_value(column, value) if value is not None and self._is_text[column] else value
            for column, value in zip(columns, decoded, strict=True)
        ]

    def _clean(self, column: int, cell: str) -> str:
        if cell == tokens.MISSING:
            return cell
        if self._is_numeric[column]:
            return cell if cell.isdecimal() and cell.isascii() else repr(parse_number(tokens.value(cell)))
        return liac.clean(tokens.value(cell))

    def _bad_value(self, number: int, columns: Sequence[int], cells: list[str]) -> UserError:
        """liac-arff does not say which value it refused."""
        for column, cell in zip(columns, cells, strict=True):
            text = tokens.value(cell)
            try:
                if cell != tokens.MISSING:
                    parse_number(text) if self._is_numeric[column] else self._store.text_value(column, text)
            except (KeyError, ValueError):
                break
        declared = self._declarations[column]
        labels = quoted_list(declared.labels) or "none"
        cause = {
            Kind.NUMERIC: "is not a number. Correct it, or write ? for a missing value",
            Kind.DATE: f"is not a date like {quoted(declared.date_format or '')}. Correct it, or write ?",
            Kind.NOMINAL: f"is not among its labels ({labels}). Correct it or add it on line {declared.line}",
        }[declared.kind]
        where = f"Line {number}, column {column + 1} ({quoted(declared.name)})"
        return UserError(f"{where}: {quoted(text)} {cause}.")


def _value_count(words: list[str]) -> int:
    """How many tokens come before the first brace."""
    return min(words.index(brace) if brace in words else len(words) for brace in "{}")
