"""Dates as people write them."""

from collections.abc import Callable
from itertools import product

import numpy as np
import polars as pl

from nbgui.core.arrays import Floats
from nbgui.core.io.cells import slices

_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?"
    r"|\d\d?[- ]\p{L}{3,9}[- ]\d\d(?:\d\d)?|\p{L}{3,9} \d\d?,? \d{4}"
)
DATE_SHAPE = rf"^(?:{_DAY})(?:[T ]\d\d?:\d\d.*)?$"
_EITHER_ORDER = ["%d-%m-%y", "%d-%m-%Y"]
_ONE_ORDER = ["%Y-%m-%d", "%d-%B-%y", "%d-%B-%Y", "%B-%d-%Y"]
_TIMES = ["", " %H:%M:%S%.f", " %H:%M", " %I:%M %p", " %I:%M:%S %p", " %H:%M:%S%.f%#z", " %H:%M%#z"]
_MILLISECONDS_FROM_YEAR_1000_TO_10000 = (-30_610_224_000_000, 253_402_300_800_000)


def parse_dates(texts: pl.Series, day_first: bool | None, report: Callable[[], None]) -> Floats:
    """Milliseconds since 1970 UTC, and NaN for what is no date."""
    return np.concatenate([_parse(some, day_first) for some in slices(texts, report)])


def _parse(texts: pl.Series, day_first: bool | None) -> Floats:
    uniform = _uniform(texts)
    either = _EITHER_ORDER if day_first else [form.replace("%d-%m", "%m-%d") for form in _EITHER_ORDER]
    year_first = texts.str.contains(r"^\d{4}").to_numpy()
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
    """With hyphens inside the day, and a space before the time."""
    if texts.str.contains(r"^\d{4}-\d\d-\d\d([T ][\d:.]+)?$|^$").all():
        return texts.str.replace("T", " ", literal=True)
    day = texts.str.extract(rf"^({_DAY})").str.replace_all(r"[/. ]|, ", "-")
    time = texts.str.replace(rf"^(?:{_DAY})", "").str.replace("^T", " ").str.replace(r" ?(Z|UTC)$", "+00")
    return day + time
