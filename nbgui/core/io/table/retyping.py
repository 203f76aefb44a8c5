"""Reading a column of labels as numbers or dates after the file was opened, by the rules of the reader."""

from dataclasses import replace

import numpy as np
import polars as pl

from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.data.labels import label_rows
from nbgui.core.io.table.dates import parse_dates, zones_of
from nbgui.core.io.table.measures import Measures


def labels_as_numbers(attribute: Attribute, mark: str = ".") -> Attribute:
    """Missing for a label that is no number. The decimal `mark` holds unless the labels prove the other."""
    labels, rows = _with_blank(attribute), np.append(label_rows(attribute), 0)
    readings = (
        Measures(labels, each).read(np.arange(len(labels)), rows) for each in (mark, ".,".replace(mark, ""))
    )
    read = min(readings, key=lambda reading: np.isnan(reading.values).sum()).attribute("", attribute.values)
    return replace(
        attribute, kind=Kind.NUMERIC, values=read.values, labels=(), unit=read.unit, clock=read.clock
    )


def labels_as_dates(attribute: Attribute) -> Attribute:
    """Missing for a label that is no date, or where no label shows whether the day or the month is first."""
    labels = _with_blank(attribute)
    worse, better = sorted(
        (parse_dates(labels, first, lambda: None) for first in (True, False)),
        key=lambda dates: -np.isnan(dates).sum(),
    )
    if np.isnan(worse).sum() == np.isnan(better).sum():
        better = np.where(worse == better, better, np.nan)
    zones = zones_of(labels, attribute.values)
    return replace(attribute, kind=Kind.DATE, values=better.take(attribute.values), labels=(), zones=zones)


def _with_blank(attribute: Attribute) -> pl.Series:
    """The last one is what a missing value's code points to."""
    return pl.Series([*attribute.labels, ""], dtype=pl.String).str.strip_chars()
