"""Rows that are better dropped."""

import math

import numpy as np

from nbgui.core.data.dataset import Dataset, Kind
from nbgui.core.data.duplicates import repeated_rows, repeats_by_chance
from nbgui.core.data.labels import label_rows
from nbgui.core.formatting import counted
from nbgui.core.limits import MAX_CLASSES
from nbgui.core.steps.checks.finding import ColumnFigures, Finding, shortened
from nbgui.core.steps.prepare import Prepared
from nbgui.core.steps.rows import DropDuplicates, FilterRows, Relation
from nbgui.core.steps.values import spelled_out

_RARE_ROWS = 10


def row_findings(prepared: Prepared, columns: list[ColumnFigures]) -> list[Finding]:
    table, target = prepared.table, prepared.training.target
    found = _classless(table, target), _rare_classes(table, target), _duplicates(table, columns)
    return [finding for finding in found if finding]


def _classless(table: Dataset, target: int) -> Finding | None:
    classes = table.attributes[target]
    count = int(classes.missing.sum())
    if not 0 < count < table.row_count:
        return None
    sentence = (
        f"The class is missing in {counted(count, 'row')}, which no model can learn from or be tested on."
    )
    fix = FilterRows(False, target, Relation.MISSING)
    return Finding(("classless", target), sentence, _drop(count), fix, target)


def _rare_classes(table: Dataset, target: int) -> Finding | None:
    classes = table.attributes[target]
    if classes.kind is not Kind.NOMINAL or not 2 < len(classes.labels) <= MAX_CLASSES:
        return None
    sizes = label_rows(classes)
    # A row may stand for many, as in a table of counts.
    weights = np.bincount(classes.values + 1, table.weights, len(classes.labels) + 1)[1:]
    rare = np.flatnonzero((sizes > 0) & (sizes < _RARE_ROWS) & (weights * 20 <= weights.max()))
    if len(rare) == 0 or np.count_nonzero(sizes) - len(rare) < 2:
        return None
    labels, count = tuple(classes.labels[code] for code in rare), int(sizes[rare].sum())
    named, rows = spelled_out(classes, map(shortened, labels)), counted(count, "row")
    said = f"class {named} has only {rows}" if len(rare) == 1 else f"classes {named} have only {rows} in all"
    fix = FilterRows(False, target, Relation.IS, labels)
    return Finding(("rare", target, labels), f"The {said}, too few to learn from.", _drop(count), fix, target)


def _duplicates(table: Dataset, columns: list[ColumnFigures]) -> Finding | None:
    """Repeats matter when they are a real share of the rows, beyond those that chance gives."""
    rows, count = table.row_count, len(repeated_rows(table))
    pairs_by_chance = rows * (rows - 1) / 2 * math.prod(column.agreement for column in columns)
    # Related answers, as in a survey, coincide far more often than chance has it. Measurements do not.
    measured = any(column.distinct >= min(20, max(8, rows / 2)) for column in columns)
    share = 0.45 if not measured else 0.01 if pairs_by_chance < 1e-3 else 0.05
    least = max(1, int(share * rows))
    if count < least or count - (by_chance := repeats_by_chance(table)) < max(least, by_chance):
        return None
    sentence = (
        f"{counted(count, 'row repeats', 'rows repeat')} an earlier row exactly, "
        "so a model may be tested on rows that it has seen."
    )
    return Finding(("duplicates",), sentence, "Drop duplicates", DropDuplicates())


def _drop(count: int) -> str:
    return "Drop the row" if count == 1 else "Drop the rows"
