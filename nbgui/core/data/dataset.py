"""A table, kept as columns that datasets share and never change."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, timezone
from enum import StrEnum
from threading import Lock
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from nbgui.core.arrays import Bools, Floats, Ints
from nbgui.core.clock import Clock, clock_text
from nbgui.core.data.ranking import Ranking, rank_labels, rank_numbers
from nbgui.core.work import Progress, silent

if TYPE_CHECKING:
    from nbgui.core.data.corpus import Corpus

MISSING_CODE = -1
EPOCH = datetime(1970, 1, 1)
# The years 1 to 9999, in milliseconds.
DATE_RANGE = (-62_135_596_800_000, 253_402_300_799_999)


class Kind(StrEnum):
    NUMERIC = "numeric"
    NOMINAL = "nominal"
    TEXT = "text"
    DATE = "date"

    @property
    def has_labels(self) -> bool:
        return self in (Kind.NOMINAL, Kind.TEXT)


class _Ranked:
    """A column's ranking, worked out once however many threads ask."""

    def __init__(self, values: NDArray[Any], label_count: int | None) -> None:
        self.values, self.label_count = values, label_count
        self._ranking: Ranking | None = None
        self._working = Lock()

    def get(self) -> Ranking:
        with self._working:
            if self._ranking is None:
                count = self.label_count
                self._ranking = (
                    rank_numbers(self.values) if count is None else rank_labels(self.values, count)
                )
            return self._ranking


class _Tokenized:
    """A column's corpus, worked out once however many threads ask."""

    def __init__(self, texts: tuple[str, ...]) -> None:
        self.texts = texts
        self._corpus: Corpus | None = None
        self._working = Lock()

    def get(self, progress: Progress) -> "Corpus":
        from nbgui.core.data.corpus import Corpus

        with self._working:
            if self._corpus is None:
                self._corpus = Corpus(self.texts, progress)
            return self._corpus


@dataclass(frozen=True, eq=False)
class Attribute:
    """One column.

    Numbers, and dates as milliseconds since 1970 UTC, are float64 with NaN for missing.
    Nominal and text values are int32 indices into `labels`, with MISSING_CODE for missing.
    """

    name: str
    kind: Kind
    values: NDArray[Any]
    labels: tuple[str, ...] = ()
    weight: float = 1.0
    # The Java pattern that an ARFF file declared for a date.
    date_format: str | None = None
    # Left-out attributes stay in the table, so that an attribute's index never changes.
    left_out: bool = False
    # Whether a model reads its words. Other text is set aside.
    as_words: bool = False
    # What its numbers are measured in, such as kg or €.
    unit: str = ""
    # Set where its numbers are hours that show as clock times.
    clock: Clock | None = None
    # For dates that were written with a time zone: by how many milliseconds each is ahead of UTC.
    zones: Floats | None = None
    # replace() hands this on, so that renaming or weighting a column does not sort it again.
    _ranked: _Ranked = field(default=_Ranked(np.zeros(0), None), repr=False)
    # Likewise, and any choice of its rows shares it.
    _tokenized: _Tokenized = field(default=_Tokenized(()), repr=False)

    def __post_init__(self) -> None:
        self.values.flags.writeable = False
        label_count = len(self.labels) if self.kind.has_labels else None
        if self._ranked.values is not self.values or self._ranked.label_count != label_count:
            object.__setattr__(self, "_ranked", _Ranked(self.values, label_count))
        if self._tokenized.texts is not self.labels:
            object.__setattr__(self, "_tokenized", _Tokenized(self.labels))
        if self.as_words and self.kind is not Kind.TEXT:
            object.__setattr__(self, "as_words", False)
        if self.zones is not None and (self.kind is not Kind.DATE or len(self.zones) != len(self.values)):
            object.__setattr__(self, "zones", None)
        if (self.unit or self.clock) and self.kind is not Kind.NUMERIC:
            object.__setattr__(self, "unit", "")
            object.__setattr__(self, "clock", None)

    @classmethod
    def numeric(cls, name: str, values: Iterable[float | None]) -> Self:
        return cls(name, Kind.NUMERIC, np.array(list(values), dtype=float))

    @classmethod
    def nominal(cls, name: str, cells: Iterable[str | None], labels: Iterable[str] | None = None) -> Self:
        cells = list(cells)
        labels = tuple(sorted({cell for cell in cells if cell is not None}) if labels is None else labels)
        code_of = {label: code for code, label in enumerate(labels)}
        codes = [MISSING_CODE if cell is None else code_of[cell] for cell in cells]
        return cls(name, Kind.NOMINAL, np.array(codes, dtype=np.int32), labels)

    @classmethod
    def words(cls, name: str, cells: Iterable[str | None]) -> Self:
        return replace(cls.nominal(name, cells), kind=Kind.TEXT, as_words=True)

    @property
    def title(self) -> str:
        """For an axis: the name with the unit, such as weight (kg)."""
        unit = "h:mm" if self.clock is Clock.DURATION else self.unit
        is_named = self.name.endswith((f"({unit})", f"[{unit}]", f" {unit}"))
        return f"{self.name} ({unit})" if unit and not is_named else self.name

    @property
    def usable(self) -> bool:
        """Whether a model can learn from it."""
        return (self.as_words or self.kind in (Kind.NUMERIC, Kind.NOMINAL)) and not self.left_out

    @property
    def missing(self) -> Bools:
        missing: Bools = self.values < 0 if self.kind.has_labels else np.isnan(self.values)
        return missing

    @property
    def numbers(self) -> Floats:
        """The values as a model takes them: numbers or label codes, with NaN for missing and infinite."""
        return np.where(
            self.values >= 0 if self.kind.has_labels else np.isfinite(self.values), self.values, np.nan
        )

    @property
    def ranking(self) -> Ranking:
        """Sorts the column on first use; keep that off the window's thread."""
        return self._ranked.get()

    def corpus(self, progress: Progress = silent) -> "Corpus":
        """Tokenizes the labels on first use; keep that off the window's thread."""
        return self._tokenized.get(progress)

    def take(self, rows: Ints) -> Self:
        zones = None if self.zones is None else self.zones.take(rows)
        return replace(self, values=self.values.take(rows), zones=zones)

    def local_text(self, row: int) -> str | None:
        """As cell_text, but a date reads in the time zone that it was written in."""
        if self.zones is None or not self.zones[row] or np.isnan(self.values[row]):
            return self.cell_text(row)
        ahead = timedelta(milliseconds=self.zones[row])
        moment = EPOCH + timedelta(milliseconds=self.values[row] + self.zones[row])
        return moment.replace(tzinfo=timezone(ahead)).isoformat()

    def cell_text(self, row: int) -> str | None:
        """The cell in full, or None where it is missing."""
        return self.value_text(self.values[row])

    def value_text(self, value: float) -> str | None:
        if np.isnan(value):
            return None
        if self.kind.has_labels:
            return None if value < 0 else self.labels[int(value)]
        if self.kind is Kind.DATE:
            moment = EPOCH + timedelta(milliseconds=float(value))
            text = moment.isoformat(timespec="milliseconds")
            return text.removesuffix(".000").removesuffix("T00:00:00")
        if self.clock:
            return clock_text(value, self.clock, exact=True)
        return repr(float(value)).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    attributes: tuple[Attribute, ...]
    # None when every row weighs 1.
    weights: Floats | None = None
    description: str = ""
    # Each row's number in the file's data, from 0. None while no row has been dropped or moved.
    origins: Ints | None = None

    @property
    def row_count(self) -> int:
        return len(self.attributes[0].values) if self.attributes else 0

    @property
    def row_numbers(self) -> Ints:
        return np.arange(self.row_count) if self.origins is None else self.origins

    def take(self, rows: Ints) -> Self:
        return replace(
            self,
            attributes=tuple(attribute.take(rows) for attribute in self.attributes),
            weights=None if self.weights is None else self.weights.take(rows),
            origins=rows if self.origins is None else self.origins.take(rows),
        )

    def with_attributes(self, changed: dict[int, Attribute]) -> Self:
        """The same table with some attributes, by index, replaced. The rest are shared."""
        return replace(self, attributes=tuple(changed.get(i, a) for i, a in enumerate(self.attributes)))
