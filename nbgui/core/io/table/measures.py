"""Numbers that come with something more: a unit, a bound such as <0.5, or the colons of a clock."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from nbgui.core.arrays import Bools, Floats, Ints
from nbgui.core.clock import CLOCK_PATTERN, HOUR, Clock
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.io.cells import factorize, slices
from nbgui.core.io.table.numbers import TEXT_SIGN, parse_numbers

# Two ways to read 59:30, which stand in for a unit.
HOURS, MINUTES = "h:mm", "m:ss"
_CURRENCY = (
    r"(?:US|NZ|HK|[RAC])?\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR"
    r"|kr\.?|Rs\.?|Rp|Fr\."
)
_UNIT = r"[\p{L}\p{Sc}°‰℃℉][\p{L}\p{Sc}²³°/.·]{0,14}(?: \p{L}{1,5})?|[\p{L}/]{0,6}m[23]"
_MEASURE = (
    rf"^(?P<bound>[<>≤≥]=?)?\s?(?P<sign>[-+−–(])?(?:(?P<before>{_CURRENCY})\s?)?"
    r"(?P<digits>[-+−–(]?[.,]?\d(?:[\d.,'’\s]*\d)?(?:[eE][-+]?\d+)?(?:\s?%)?[)-]?)"
    rf"(?P<plus>\+)?(?:(?P<gap>\s)?(?P<after>{_UNIT}))?(?P<close>\))?$"
)
_LAP = r"^([0-9]{1,3}:[0-5][0-9][.,][0-9]+)$"
# How many different numbers make a word a unit, with a space and without. 3G and 2a are labels.
_FEWEST_SPACED, _FEWEST_JOINED = 2, 5


def undress(cells: pl.Series, typed: bool) -> pl.DataFrame:
    """For each cell that is a measure: its place, its bare number, its unit, and what else it had."""
    places = cells.str.contains(rf"^\s*(?:{_MEASURE[1:-1]})\s*$").arg_true()
    parts = cells.gather(places).str.strip_chars().str.extract_groups(_MEASURE).struct.unnest()
    found = parts.with_columns(place=places).select(
        "place",
        bare=pl.concat_str("sign", "digits", "close", pl.lit(TEXT_SIGN * typed), ignore_nulls=True),
        unit=pl.concat_str("before", "after", ignore_nulls=True),
        bounded=pl.col("bound").is_not_null() | pl.col("plus").is_not_null(),
        fewest=pl.when(pl.col("before").is_not_null() | pl.col("after").str.contains(r"[\p{Sc}°‰℃℉円元]"))
        .then(1)
        .when(pl.col("gap").is_not_null())
        .then(_FEWEST_SPACED)
        .otherwise(_FEWEST_JOINED),
    )
    return found.filter((pl.col("unit") != "") | pl.col("bounded"))


def _clock_hours(cells: pl.Series) -> Floats:
    """NaN for what is no time of day or duration. Only minutes and seconds are written as 1:10.25."""
    hours = np.full(len(cells), np.nan)
    places = cells.str.contains(r"^[^:]{1,20}:").arg_true()
    texts = (
        cells.gather(places).str.strip_chars().str.replace(_LAP, "0:$1").str.replace(r"^0:(\d):", "0:0$1:")
    )
    half, whole = pl.col("half").str.to_lowercase(), pl.col("hours").cast(pl.Int64)
    whole = pl.when(half.is_null()).then(whole).when(whole <= 12).then(whole % 12 + 12 * (half == "p"))
    whole += 24 * pl.col("days").cast(pl.Int64).fill_null(0)
    minutes = 60 * whole + pl.col("minutes").cast(pl.Int64)
    seconds = pl.col("seconds").str.replace(",", ".").cast(pl.Float64).fill_null(0)
    size = minutes * 60_000 + (seconds * 1000).round()
    signed = pl.when(pl.col("sign").is_null()).then(size).otherwise(-size)
    parts = texts.str.extract_groups(CLOCK_PATTERN).struct.unnest()
    hours[places.to_numpy()] = parts.select(signed).to_series().to_numpy() / HOUR
    return hours


def are_measures(cells: pl.Series) -> Bools:
    found = ~np.isnan(_clock_hours(cells))
    found[undress(cells, typed=False)["place"].to_numpy()] = True
    return found


@dataclass(frozen=True)
class Reading:
    """Of a column's texts. One with another unit than the column's has no value."""

    values: Floats
    bounded: Bools
    unit: str
    # Whether the texts show by themselves that they are numbers.
    is_plain: bool

    def attribute(self, name: str, places: Ints) -> Attribute:
        values = self.values.take(places)
        if self.unit not in (HOURS, MINUTES):
            return Attribute(name, Kind.NUMERIC, values, unit=self.unit)
        # Times of day stay within a day, and not all of them fall in its first hours.
        lasts = ((self.values < 0) | (self.values > 24)).any() or not (self.values >= 5).any()
        return Attribute(name, Kind.NUMERIC, values, clock=Clock.DURATION if lasts else Clock.TIME_OF_DAY)


class Measures:
    """Texts that are taken apart once for all the columns that they come from."""

    def __init__(
        self, texts: pl.Series, mark: str, typed: bool = False, report: Callable[[], None] = lambda: None
    ) -> None:
        parts = pl.concat(_taken_apart(some, mark, typed) for some in slices(texts, report))
        self._numbers, self._hours, self._bounded, self._fewest, self._has_seconds = (
            parts[name].to_numpy() for name in ("number", "hours", "bounded", "fewest", "has_seconds")
        )
        spellings, self._spelling = factorize(pl.concat([parts["unit"], pl.Series([""])]))
        self._spellings = spellings.to_list()
        self._keys = {key: code for code, key in enumerate(map(_unit_key, self._spellings))}
        self._unit = np.array([self._keys[_unit_key(unit)] for unit in self._spellings]).take(self._spelling)

    def read(self, used: Ints, counts: Ints, unit: str = "") -> Reading:
        """`counts` are the rows that hold each of the `used` texts. The commonest unit holds unless given."""
        numbers, hours = self._numbers[used], self._hours[used]
        is_number = ~np.isnan(numbers)
        if unit in (HOURS, MINUTES) or counts[~np.isnan(hours)].sum() > counts[is_number].sum():
            return self._read_clock(hours, self._has_seconds[used], unit)
        units, bounded = self._unit[used], self._bounded[used] & is_number
        dressed = is_number & (self._spelling[used] > 0)
        is_given = bool(unit)
        if not is_given and dressed.any():
            unit = self._spellings[np.bincount(self._spelling[used][dressed], counts[dressed]).argmax()]
        own = dressed & (units == self._keys.get(_unit_key(unit), -1))
        values = np.where(dressed & ~own, np.nan, numbers)
        is_unit = is_given or not own.any() or len(np.unique(values[own])) >= self._fewest[used][own].min()
        if not is_unit and 2 * counts[own].sum() < counts[is_number].sum():
            # Such as one 12a among house numbers.
            values, unit, is_unit = np.where(own, np.nan, values), "", True
        # Without exact values beside them, bounds such as <=50K and >50K name groups.
        has_exact = not bounded.any() or len(np.unique(values[~bounded & ~np.isnan(values)])) > 1
        return Reading(values, bounded & ~np.isnan(values), unit, is_unit and has_exact)

    @staticmethod
    def _read_clock(hours: Floats, has_seconds: Bools, unit: str) -> Reading:
        if unit not in (HOURS, MINUTES):
            # Beside 1:02:10, and nothing near a day long, 59:30 is less than an hour.
            long = hours >= 24
            unit = MINUTES if has_seconds.any() and long.any() and not (long & has_seconds).any() else HOURS
        if unit == MINUTES:
            hours = np.where(has_seconds, hours, np.round(hours * HOUR / 60) / HOUR)
        return Reading(hours, np.zeros(len(hours), bool), unit, True)


def _taken_apart(texts: pl.Series, mark: str, typed: bool) -> pl.DataFrame:
    plain = pl.DataFrame({"text": texts, "hours": _clock_hours(texts)}).with_row_index("place")
    parts = plain.join(undress(texts, typed), "place", "left", maintain_order="left")
    return parts.select(
        "hours",
        pl.col("unit").fill_null(""),
        pl.col("bounded").fill_null(False),
        pl.col("fewest").fill_null(0),
        number=parse_numbers(parts["bare"].fill_null(texts), mark, typed),
        has_seconds=pl.col("text").str.contains(r":\d\d[:.,]") & pl.col("hours").is_not_nan(),
    )


def _unit_key(unit: str) -> str:
    """Kg is kg, and lbs. is lb."""
    key = unit.casefold().removesuffix(".")
    return key.removesuffix("s") if len(key) > 2 else key
