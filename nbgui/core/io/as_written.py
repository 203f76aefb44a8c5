"""A table's columns as their author wrote them, for copying into another file."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import polars as pl

from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.io.read import read_file
from nbgui.core.io.source import Source
from nbgui.core.io.table.numbers import is_missing_word
from nbgui.core.work import Progress, silent

# No sign of plus, zero in front, unit, grouping, or more whole digits than a float holds.
_PLAIN_NUMBER = r"^-?(0|[1-9]\d{0,14})?([.,]\d+)?([eE][-+]?\d+)?$"
_TIME_ZONE = r"\d:\d\d.*(Z|[-+]\d\d(:?\d\d)?)$"


def as_written(source: Source, modelled: Collection[int], progress: Progress = silent) -> Dataset:
    """The dataset, but with text in place of each column that reading it as numbers or dates has changed.

    That spares 02134, A103 and +4915112345678. A `modelled` column is changed only by cells that were lost.
    """
    table = source.dataset
    if source.path is None or source.options.header_row is None:  # ARFF declares its types.
        return table
    doubtful = [
        index
        for index, column in enumerate(table.attributes)
        if not column.kind.has_labels and (index not in modelled or (source.notices and column.missing.any()))
    ]
    if not doubtful:
        return table
    kinds = {**source.options.kinds, **{table.attributes[index].name: Kind.TEXT for index in doubtful}}
    again = read_file(source.path, replace(source.options, kinds=kinds), progress).dataset
    if (again.row_count, len(again.attributes)) != (table.row_count, len(table.attributes)):
        return table
    return table.with_attributes(
        {
            index: again.attributes[index]
            for index in doubtful
            if _was_changed(table.attributes[index], again.attributes[index], index in modelled)
        }
    )


def _was_changed(typed: Attribute, written: Attribute, modelled: bool) -> bool:
    texts = pl.Series(written.labels, dtype=pl.String)
    meant = ~is_missing_word(texts)
    if np.append(meant.to_numpy(), False).take(written.values[typed.missing]).any():
        return True
    if typed.kind is Kind.DATE:
        return not modelled and texts.str.contains(_TIME_ZONE).any()
    return not modelled and not texts.filter(meant).str.contains(_PLAIN_NUMBER).all()
