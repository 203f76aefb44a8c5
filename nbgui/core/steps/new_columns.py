"""Steps that add columns by a fixed rule, and keep those that they are made from."""

from dataclasses import replace
from enum import StrEnum
from itertools import chain, count
from typing import ClassVar, NamedTuple

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.clock import HOUR, Clock, clock_text
from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import number, quoted
from nbgui.core.steps.base import TableStep
from nbgui.core.steps.conversions import DAY, DatePart, date_part


class AddColumns(TableStep, frozen=True):
    """Its columns go after all others. Where the step is skipped, blank ones keep their places."""

    attributes: tuple[int, ...]  # What they are made from.
    needs_all: ClassVar[bool] = True

    @property
    def column_names(self) -> tuple[str, ...]:
        raise NotImplementedError

    def make(self, sources: list[Attribute]) -> list[Attribute]:
        """One for each of column_names, under any name."""
        raise NotImplementedError

    def apply(self, table: Dataset, target: int) -> Dataset:
        taken = {attribute.name for attribute in table.attributes}
        for name in self.column_names:
            if name in taken:
                raise UserError(f"Another attribute is already called {quoted(name)}.")
        return self._appended(table, self.make([table.attributes[index] for index in self.attributes]))

    def skip(self, table: Dataset) -> Dataset:
        blank = Attribute("", Kind.NUMERIC, np.full(table.row_count, np.nan), left_out=True)
        return self._appended(table, [blank] * len(self.column_names))

    def _appended(self, table: Dataset, made: list[Attribute]) -> Dataset:
        named = (replace(column, name=name) for column, name in zip(made, self.column_names, strict=True))
        return replace(table, attributes=(*table.attributes, *named))


class Operation(StrEnum):
    """The values are saved in projects."""

    HOUR = "hour"
    WEEKDAY = "weekday"
    MONTH = "month"
    YEAR = "year"
    TIME_BETWEEN = "time between"
    DAYS_BETWEEN = "days between"
    SUM = "sum"
    DIFFERENCE = "difference"
    PRODUCT = "product"
    RATIO = "ratio"
    LOG = "log"
    LOG10 = "log10"
    COPY = "copy"

    def suits(self, attribute: Attribute) -> bool:
        if self in (Operation.HOUR, Operation.TIME_BETWEEN):
            return attribute.kind is Kind.DATE or attribute.clock is Clock.TIME_OF_DAY
        if self in (Operation.WEEKDAY, Operation.MONTH, Operation.YEAR, Operation.DAYS_BETWEEN):
            return attribute.kind is Kind.DATE
        return self is Operation.COPY or attribute.kind is Kind.NUMERIC

    @property
    def operand_count(self) -> int:
        return 2 if self in ARITHMETIC or self in SPANS else 1


SPANS = Operation.TIME_BETWEEN, Operation.DAYS_BETWEEN
ARITHMETIC = {
    Operation.SUM: np.add,
    Operation.DIFFERENCE: np.subtract,
    Operation.PRODUCT: np.multiply,
    Operation.RATIO: np.divide,
}
_FORMULAS = {
    Operation.HOUR: "hour of {}",
    Operation.WEEKDAY: "weekday of {}",
    Operation.MONTH: "month of {}",
    Operation.YEAR: "year of {}",
    Operation.TIME_BETWEEN: "time from {} to {}",
    Operation.DAYS_BETWEEN: "days from {} to {}",
    Operation.SUM: "{} + {}",
    Operation.DIFFERENCE: "{} − {}",
    Operation.PRODUCT: "{} × {}",
    Operation.RATIO: "{} / {}",
    Operation.LOG: "ln of {}",
    Operation.LOG10: "log10 of {}",
    Operation.COPY: "copy of {}",
}
# Why a row whose operands are known gets no value.
_GAPS = {
    Operation.RATIO: "it would divide by zero",
    Operation.LOG: "0 and less have no logarithm",
    Operation.LOG10: "0 and less have no logarithm",
}


class NewColumn(AddColumns, frozen=True, tag="new-column"):
    name: str
    operation: Operation
    # In arithmetic it can stand for the second attribute, or for the first.
    number: float | None = None
    number_first: bool = False

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise UserError("An attribute needs a name.")
        if self.number is not None and not np.isfinite(self.number):
            raise UserError("Type an ordinary number.")
        numbers = int(self.number is not None and self.operation in ARITHMETIC)
        if len(self.attributes) + numbers != self.operation.operand_count:
            raise UserError("Choose the columns that it is made from.")

    @property
    def column_names(self) -> tuple[str, ...]:
        return (self.name,)

    def formula(self, table: Dataset) -> str:
        """Such as tip / fare."""
        sources = [table.attributes[index] for index in self.attributes]
        return _FORMULAS[self.operation].format(*(operand.name for operand in self._operands(sources)))

    def describe(self, table: Dataset) -> str:
        formula = self.formula(table)
        return f"New column: {formula}" if formula == self.name else f"New column {self.name}: {formula}"

    def gaps(self, table: Dataset) -> tuple[int, str]:
        """How many rows got no value although they have its operands, and why. It comes last in `table`."""
        lost = table.attributes[-1].missing
        for index in self.attributes:
            lost &= ~table.attributes[index].missing
        return int(np.count_nonzero(lost)), _GAPS.get(self.operation, "the result is too large")

    def make(self, sources: list[Attribute]) -> list[Attribute]:
        operation, first = self.operation, sources[0]
        for source in sources:
            if not operation.suits(source):
                raise UserError(f"{quoted(source.name)} no longer has the type that this needs.")
        if operation is Operation.COPY:
            return [replace(first, left_out=False, weight=1.0)]
        if operation is Operation.TIME_BETWEEN:
            return [_time_between(*sources)]
        if operation is Operation.DAYS_BETWEEN:
            return [_numbers((sources[1].values - first.values) / DAY, _Measure("days"))]
        with np.errstate(all="ignore"):
            if operation in ARITHMETIC:
                left, right = self._operands(sources)
                values = ARITHMETIC[operation](left.values, right.values)
                return [_numbers(_to_their_digits(values), _measure(operation, left, right))]
            if operation in (Operation.LOG, Operation.LOG10):
                return [_numbers((np.log if operation is Operation.LOG else np.log10)(first.values))]
            if first.clock:
                return [_numbers(np.floor(first.values) % 24)]
        return [
            date_part(Attribute("", first.kind, first.values, zones=first.zones), DatePart(operation.value))
        ]

    def _operands(self, sources: list[Attribute]) -> list[Attribute]:
        """A number that is added or subtracted is in the measure of the column beside it."""
        if self.number is None:
            return sources
        constant = Attribute.numeric(number(self.number, 15).replace(",", ""), [self.number])
        if self.operation in (Operation.SUM, Operation.DIFFERENCE):
            constant = replace(constant, unit=sources[0].unit)
            if sources[0].clock:
                text = clock_text(self.number, Clock.DURATION)
                constant = replace(constant, name=text, clock=Clock.DURATION)
        return [constant, *sources] if self.number_first else [*sources, constant]


def likeliest_operation(chosen: list[Attribute]) -> Operation:
    """What is probably wanted of one or two attributes, judged by their first rows."""
    first, some = chosen[0], [attribute.values[:1_000] for attribute in chosen]
    if not Operation.HOUR.suits(first):
        return Operation.RATIO if first.kind is Kind.NUMERIC else Operation.COPY
    has_times = first.clock or (some[0] % DAY > 0).any()
    if len(chosen) < 2 or not Operation.HOUR.suits(chosen[1]):
        return Operation.HOUR if has_times else Operation.WEEKDAY
    gaps = np.abs(some[1] - some[0])
    is_long = np.count_nonzero(gaps > 2 * DAY) > np.count_nonzero(gaps <= 2 * DAY)
    in_days = chosen[1].kind is first.kind is Kind.DATE and (is_long or not has_times)
    return Operation.DAYS_BETWEEN if in_days else Operation.TIME_BETWEEN


def free_names(table: Dataset, wanted: list[str]) -> tuple[str, ...]:
    """Each with a number after it, if the table has that name already."""
    taken, found = {attribute.name for attribute in table.attributes}, []
    for name in wanted:
        found.append(next(n for n in chain([name], (f"{name} ({k})" for k in count(2))) if n not in taken))
        taken.add(found[-1])
    return tuple(found)


class _Measure(NamedTuple):
    unit: str = ""
    clock: Clock | None = None


_PLAIN = _Measure()


def _measure(operation: Operation, left: Attribute, right: Attribute) -> _Measure:
    """Only where it is sure: kg × 1000 may be meant as grams, and so has none."""
    clocks = left.clock, right.clock
    if operation is Operation.RATIO:
        above, below = ("h" if each.clock is Clock.DURATION else each.unit for each in (left, right))
        return _Measure(f"{above}/{below}") if above and below and above != below else _PLAIN
    if operation is Operation.PRODUCT:
        return _PLAIN
    if None in clocks:
        return _Measure(left.unit) if clocks == (None, None) and left.unit == right.unit else _PLAIN
    # Two times of day differ by a duration, and a duration moves a time of day.
    return _Measure(clock=Clock.DURATION if left.clock is right.clock else Clock.TIME_OF_DAY)


def _numbers(values: Floats, measure: _Measure = _PLAIN) -> Attribute:
    if measure.clock:
        values = np.round(values * HOUR) / HOUR
    finite = np.where(np.isfinite(values), values + 0.0, np.nan)
    return Attribute("", Kind.NUMERIC, finite, unit=measure.unit, clock=measure.clock)


def _to_their_digits(values: Floats) -> Floats:
    """Rounded to 12 digits, so that 1.5 / 10 and 1.05 / 7 are one value, on one side of a cut at 0.15."""
    scale = 10.0 ** (11 - np.floor(np.log10(np.abs(values))))
    # Up to here a power of ten is exact. Whole numbers and the rest stay as they are.
    return np.where((scale > 1) & (scale <= 1e22), np.round(values * scale) / scale, values)


def _time_between(start: Attribute, end: Attribute) -> Attribute:
    if start.kind is not end.kind:
        raise UserError("Choose two dates, or two times of day.")
    # A time of day that is earlier than the start is on the next day.
    hours = (end.values - start.values) % 24 if start.clock else (end.values - start.values) / HOUR
    return _numbers(hours, _Measure(clock=Clock.DURATION))
