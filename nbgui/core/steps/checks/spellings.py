"""Labels that are one and the same, typed in different ways."""

from nbgui.core.data.dataset import Dataset, Kind
from nbgui.core.data.labels import label_rows
from nbgui.core.steps.checks.finding import ColumnFigures, Finding, shortened
from nbgui.core.steps.columns import MergeSpellings, plain_spelling
from nbgui.core.steps.values import spelled_out


def spelling_findings(columns: list[ColumnFigures], declaring: Dataset | None) -> list[Finding]:
    """`declaring` is the table as it was read, if its file lists the labels. Those are meant to differ."""
    nominal = (column for column in columns if column.attribute.kind is Kind.NOMINAL)
    return [finding for column in nominal if (finding := _finding(column, declaring))]


def _finding(column: ColumnFigures, declaring: Dataset | None) -> Finding | None:
    attribute, groups = column.attribute, dict[str, list[str]]()
    as_read = declaring and column.index < len(declaring.attributes) and declaring.attributes[column.index]
    declared = set(as_read.labels if as_read and as_read.kind is Kind.NOMINAL else ())
    for code in (-label_rows(attribute)).argsort(kind="stable")[: column.distinct].tolist():
        groups.setdefault(plain_spelling(attribute.labels[code]), []).append(attribute.labels[code])
    twins = [group for group in groups.values() if len(group) > 1 and len(declared.intersection(group)) < 2]
    if not twins:
        return None
    sentence = (
        f"{shortened(attribute.name)} has labels that differ only in case or padding, "
        f"such as {spelled_out(attribute, twins[0])}, and each counts separately."
    )
    fix = MergeSpellings((column.index,), tuple(group[0] for group in twins))
    return Finding(("spellings", column.index), sentence, "Merge them", fix, column.index)
