"""Writing rows as lines of text, which ARFF and CSV share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import IO

import numpy as np
import polars as pl

from nbgui.core.arrays import Floats, Ints
from nbgui.core.io.cells import slices
from nbgui.core.work import Progress

_CELLS_PER_BATCH = 500_000
_FEWEST_ROWS = 100


@dataclass(frozen=True)
class Spelled:
    """A column as codes into its cells' final texts. A negative code is missing."""

    codes: Ints
    texts: pl.Series


def spelled(codes: Ints, values: Sequence[str], spell: Callable[[str], str], progress: Progress) -> Spelled:
    pieces = []
    for start in range(0, len(values), 20_000):
        progress(0)
        pieces.append(pl.Series(list(map(spell, values[start : start + 20_000])), dtype=pl.String))
    return Spelled(codes, pl.concat([*pieces, pl.Series([None], dtype=pl.String)], rechunk=True))


def write_lines(
    file: IO[bytes],
    columns: Sequence[Floats | Spelled],
    rows: int,
    missing: str,
    progress: Progress,
    separator: str = ",",
) -> None:
    numeric = [column for column in columns if not isinstance(column, Spelled)]
    step = max(_FEWEST_ROWS, _CELLS_PER_BATCH // len(columns))
    for start in range(0, rows, step):
        progress(start / rows)
        span, height = slice(start, start + step), min(step, rows - start)
        numbers = number_texts(np.concatenate([np.empty(0), *(column[span] for column in numeric)]))
        offsets = iter(range(0, len(numbers), height))
        cells = [
            column.texts.gather(column.codes[span])
            if isinstance(column, Spelled)
            else numbers.slice(next(offsets), height)
            for column in columns
        ]
        frame = pl.DataFrame({str(index): column for index, column in enumerate(cells)})
        lines = frame.write_csv(
            include_header=False, separator=separator, quote_style="never", null_value=missing
        )
        file.write(lines.encode())


def number_texts(values: Floats) -> pl.Series:
    """The shortest texts that read back as the same floats, in Java too."""
    texts = pl.Series(values, nan_to_null=True).cast(pl.String).str.strip_suffix(".0")
    return texts.str.replace("inf", "Infinity", literal=True) if np.isinf(values).any() else texts


def iso_dates(values: Floats, progress: Progress) -> tuple[Spelled, str]:
    """The dates in ISO 8601, and the coarsest numpy unit that holds them all."""
    present = values[~np.isnan(values)]
    unit = "ms" if (present % 1000).any() else "s" if (present % 86_400_000).any() else "D"
    form = {"D": "%Y-%m-%d", "s": "%Y-%m-%dT%H:%M:%S", "ms": "%Y-%m-%dT%H:%M:%S%.3f"}[unit]
    moments = pl.Series(values, nan_to_null=True).cast(pl.Int64).cast(pl.Datetime("ms"))
    pieces = [some.dt.to_string(form) for some in slices(moments, lambda: progress(0))]
    return Spelled(np.arange(len(values)), pl.concat(pieces, rechunk=True)), unit
