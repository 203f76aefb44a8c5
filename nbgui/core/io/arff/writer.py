"""Writing ARFF that this program and Weka read back unchanged."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.data.dataset import MISSING_CODE, Attribute, Dataset, Kind
from nbgui.core.io.arff.dates import ISO_PATTERN, DatePattern
from nbgui.core.io.arff.tokens import MISSING, spell
from nbgui.core.io.cells import as_list
from nbgui.core.io.output import Spelled, iso_dates, number_texts, spelled, write_lines
from nbgui.core.io.source import quoted_list
from nbgui.core.work import Progress


def write_arff(dataset: Dataset, path: Path, progress: Progress) -> list[str]:
    comments = dataset.description.replace("\0", " ").splitlines()
    header = [*(f"% {line}".rstrip() for line in comments), f"@relation {spell(dataset.name)}", ""]
    columns: list[Floats | Spelled] = []
    for attribute in dataset.attributes:
        declared, column = _declared_and_spelled(attribute, progress)
        weight = "" if attribute.weight == 1 else f" {{{float(attribute.weight)!r}}}"
        header.append(f"@attribute {spell(attribute.name)} {declared}{weight}")
        columns.append(column)
    if dataset.weights is not None:
        weights, codes = np.unique(dataset.weights, return_inverse=True)
        columns.append(spelled(codes, as_list(number_texts(weights)), "{{{}}}".format, progress))
    with path.open("wb") as file:
        file.write("\n".join([*header, "", "@data", ""]).encode(errors="replace"))
        write_lines(file, columns, dataset.row_count, MISSING, progress)
    times = quoted_list(attribute.name for attribute in dataset.attributes if attribute.clock)
    return [f"The times in {times} are saved as numbers of hours."] if times else []


def _declared_and_spelled(attribute: Attribute, progress: Progress) -> tuple[str, Floats | Spelled]:
    if attribute.kind is Kind.NUMERIC:
        return "numeric", attribute.values
    if attribute.kind is Kind.DATE:
        pattern, column = _dates(attribute, progress)
        return f"date {spell(pattern)}", column
    column = spelled(attribute.values, attribute.labels, spell, progress)
    if attribute.kind is Kind.TEXT:
        return "string", column
    return "{" + ",".join(as_list(column.texts.drop_nulls())) + "}", column


def _dates(attribute: Attribute, progress: Progress) -> tuple[str, Spelled]:
    """In the declared pattern if that holds every value, and in ISO 8601 if not."""
    if attribute.date_format:
        moments, codes = np.unique(attribute.values, return_inverse=True)
        with suppress(ValueError):
            texts = _in_pattern(DatePattern(attribute.date_format), moments[~np.isnan(moments)], progress)
            codes[attribute.missing] = MISSING_CODE
            return attribute.date_format, spelled(codes, texts, spell, progress)
    column, unit = iso_dates(attribute.values, progress)
    return {"D": "yyyy-MM-dd", "s": ISO_PATTERN, "ms": f"{ISO_PATTERN}.SSS"}[unit], column


def _in_pattern(pattern: DatePattern, moments: Floats, progress: Progress) -> list[str]:
    texts: list[str] = []
    for moment in map(float, moments):
        if len(texts) % 2048 == 0:
            progress(0)
        texts.append(pattern.format(moment))
        if pattern.parse(texts[-1]) != moment:
            raise ValueError(texts[-1])
    return texts
