"""Reading a column of labels as numbers or dates after the file was opened, by the rules of the reader."""

from dataclasses import replace

import numpy as np
import polars as pl

from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.io.table.numbers import parse_numbers


def labels_as_numbers(attribute: Attribute, mark: str = ".") -> Attribute:
    """Missing for a label that is no number. The decimal `mark` holds unless the labels prove the other."""
    labels = pl.Series([*attribute.labels, None], dtype=pl.String)
    readings = [parse_numbers(labels, each) for each in (mark, ".,".replace(mark, ""))]
    numbers = min(readings, key=pl.Series.null_count).to_numpy()
    return replace(attribute, kind=Kind.NUMERIC, values=np.take(numbers, attribute.values), labels=())
