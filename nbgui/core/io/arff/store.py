"""The columns that an ARFF file's rows are read into."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nbgui.core.arrays import Floats, Ints
from nbgui.core.data.dataset import MISSING_CODE, Attribute, Kind
from nbgui.core.io.arff.header import Declaration
from nbgui.core.io.prose import is_prose


class Store:
    """Starts as zeros, which is what a sparse row leaves out."""

    def __init__(self, declarations: list[Declaration], capacity: int, report: Callable[[], None]) -> None:
        self.declarations = declarations
        self.capacity = capacity
        self._has_labels = np.array([declaration.kind.has_labels for declaration in declarations])
        self._slots = np.where(self._has_labels, self._has_labels.cumsum(), (~self._has_labels).cumsum()) - 1
        self._numbers = np.zeros((int((~self._has_labels).sum()), capacity))
        self._codes = np.zeros((int(self._has_labels.sum()), capacity), np.int32)
        # With many short columns, the first writes would claim all memory at once, which can take seconds.
        for cells in (table.reshape(-1) for table in (self._numbers, self._codes) if len(table) > 200):
            for start in range(0, len(cells), 1 << 21):
                report()
                cells[start : start + (1 << 21) : 512] = 0
        self._weights: Floats | None = None
        self._texts: dict[int, dict[str, int]] = {
            column: {} for column, declaration in enumerate(declarations) if declaration.kind is Kind.TEXT
        }

    def text_value(self, column: int, text: str) -> float:
        """What is stored for a label, a string or a date. Raises KeyError or ValueError."""
        declaration = self.declarations[column]
        if declaration.kind is Kind.TEXT:
            # From 1, to tell strings from the zeros that sparse rows leave.
            return self._texts[column].setdefault(text, len(self._texts[column]) + 1)
        return declaration.dates.parse(text) if declaration.kind is Kind.DATE else declaration.code_of[text]

    def put_columns(self, columns: list[int], rows: Ints | slice, values: Floats) -> None:
        """Either all of them have labels, or none."""
        slots = self._slots[columns]
        self._table(columns[0])[slots if isinstance(rows, slice) else slots[:, None], rows] = values

    def put_cells(self, rows: Ints, columns: Ints, values: Floats) -> None:
        """NaN is missing, for labels too."""
        coded, slots = self._has_labels[columns], self._slots[columns]
        self._numbers[slots[~coded], rows[~coded]] = values[~coded]
        self._codes[slots[coded], rows[coded]] = np.nan_to_num(values[coded], nan=MISSING_CODE)

    def put_weights(self, rows: Ints | slice, weights: Floats) -> None:
        if (weights != 1).any():
            if self._weights is None:
                self._weights = np.ones(self.capacity)
            self._weights[rows] = weights

    def weights(self, rows: int) -> Floats | None:
        return None if self._weights is None else self._weights[:rows]

    def attribute(self, column: int, rows: int) -> Attribute:
        declared = self.declarations[column]
        values, labels = self._table(column)[self._slots[column], :rows], declared.labels
        if declared.kind is Kind.TEXT:
            values, labels = _in_order_of_appearance(values, list(self._texts[column]))
        if declared.kind.has_labels and not labels:
            values[:] = MISSING_CODE
        as_words = declared.kind is Kind.TEXT and is_prose(declared.name, labels)
        return Attribute(
            declared.name,
            declared.kind,
            values,
            labels,
            declared.weight,
            declared.date_format,
            as_words=as_words,
        )

    def _table(self, column: int) -> NDArray[Any]:
        return self._codes if self._has_labels[column] else self._numbers


def _in_order_of_appearance(codes: Ints, texts: list[str]) -> tuple[Ints, tuple[str, ...]]:
    """As Weka numbers strings, so that one which a sparse row leaves out is the column's first."""
    used, first_rows = np.unique(codes[codes > 0], return_index=True)
    used = used[first_rows.argsort()]
    renumbered = np.zeros(len(texts) + 2, np.int32)
    renumbered[used] = np.arange(len(used))
    renumbered[MISSING_CODE] = MISSING_CODE
    return renumbered[codes], tuple(texts[code - 1] for code in used.tolist())
