"""Dates as people write them."""

from collections.abc import Callable
from itertools import product

import numpy as np
import polars as pl

from nbgui.core.arrays import Floats, Ints
from nbgui.core.io.cells import slices

_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?"
    r"|\d\d?[-/ ]?\p{L}{3,9}[-/ ]?\d\d(?:\d\d)?|\p{L}{3,9} \d\d?,? \d{4}"
)
_START = rf"^(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?({_DAY})"
_BEFORE_TIME = r"(?:[T:]|,? (?:at )?)"
DATE_SHAPE = rf"{_START}(?:{_BEFORE_TIME}\d\d?:\d\d.*)?$"
_OFFSET = r":[0-9]{2}.*([+-][0-9]{1,2}):?([0-9]{2})?$"
_EITHER_ORDER = ["%d-%m-%y", "%d-%m-%Y"]
_ONE_ORDER = ["%Y-%m-%d", "%d-%B-%y", "%d-%B-%Y", "%B-%d-%Y"]
_CLOCKS = [" %H:%M:%S%.f", " %H:%M", " %I:%M %p", " %I:%M:%S %p"]
_TIMES = ["", *_CLOCKS, *(f"{clock}%#z" for clock in _CLOCKS)]
_MILLISECONDS_FROM_YEAR_1000_TO_10000 = (-30_610_224_000_000, 253_402_300_800_000)


def parse_dates(texts: pl.Series, day_first: bool | None, report: Callable[[], None]) -> Floats:
    """Milliseconds since 1970 UTC, and NaN for what is no date."""
    return np.concatenate([_parse(some, day_first) for some in slices(texts, report)])


def zones_of(texts: pl.Series, places: Ints) -> Floats | None:
    """By how many milliseconds the dates at these places are ahead of UTC. None if none says so."""
    if not texts.str.contains(_OFFSET).any():
        return None
    hours, minutes = (texts.str.extract(_OFFSET, part).cast(pl.Float64).fill_null(0) for part in (1, 2))
    ahead = hours.to_numpy() * 60 + np.copysign(minutes.to_numpy(), hours.to_numpy())
    return np.where(np.abs(ahead) < 24 * 60, ahead * 60_000, 0.0).take(places)


def _parse(texts: pl.Series, day_first: bool | None) -> Floats:
    uniform = _uniform(texts)
    either = _EITHER_ORDER if day_first else [form.replace("%d-%m", "%m-%d") for form in _EITHER_ORDER]
    year_first = uniform.str.contains(r"^\d{4}").fill_null(False).to_numpy()
    moments = np.full(len(texts), np.nan)
    waiting = uniform.is_not_null().to_numpy().copy()
    for day_form, time_form in product([*_ONE_ORDER, *either], _TIMES):
        chosen = np.flatnonzero(waiting & (year_first == day_form.startswith("%Y")))
        if len(chosen):
            form = day_form + time_form
            parsed = uniform.gather(chosen).str.to_datetime(form, time_unit="ms", strict=False)
            moments[chosen] = parsed.to_physical().cast(pl.Float64).to_numpy()
            earliest, latest = _MILLISECONDS_FROM_YEAR_1000_TO_10000
            moments[(moments < earliest) | (moments >= latest)] = np.nan
            waiting &= np.isnan(moments)
    return moments


def _uniform(texts: pl.Series) -> pl.Series:
    """With hyphens inside the day, a space before the time, and any offset straight after it."""
    if texts.str.contains(r"^\d{4}-\d\d-\d\d([T ][\d:.]+)?$|^$").all():
        return texts.str.replace("T", " ", literal=True)
    day = texts.str.extract(_START).str.replace_all(r"[/. ]|, ", "-")
    day = day.str.replace(r"^(\d+)-?(\p{L}+)-?", "${1}-${2}-")
    time = (
        texts.str.replace(_START, "")
        .str.replace(f"^{_BEFORE_TIME}", " ")
        .str.replace(r"(?i)\s?([ap])\.?\s?m\b\.?", " ${1}M")
        .str.replace(r" ?(?:GMT|UTC)?([+-])(\d(?::\d\d)?)$", "${1}0${2}")
        .str.replace(r" ?(?:GMT|UTC)?([+-][\d:]+)$", "$1")
        # A zone's initials, such as IST, can mean several zones, so the time stays as it is written.
        .str.replace(r" ?Z$| [A-Z]{3,5}$", "")
    )
    return day + time
