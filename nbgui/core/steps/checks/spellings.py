"""Labels that are one and the same, typed in different ways."""

from nbgui.core.data.dataset import Kind
from nbgui.core.data.labels import label_rows
from nbgui.core.steps.checks.finding import Column, Finding, shortened
from nbgui.core.steps.columns import MergeSpellings, plain_spelling
from nbgui.core.steps.values import spelled_out


def spelling_findings(columns: list[Column]) -> list[Finding]:
    found = (_finding(column) for column in columns if column.attribute.kind is Kind.NOMINAL)
    return [finding for finding in found if finding]


def _finding(column: Column) -> Finding | None:
    attribute, groups = column.attribute, dict[str, list[str]]()
    rows = label_rows(attribute)
    for code in (-rows).argsort(kind="stable")[: column.distinct].tolist():
        groups.setdefault(plain_spelling(attribute.labels[code]), []).append(attribute.labels[code])
    twins = [group for group in groups.values() if len(group) > 1]
    if not twins:
        return None
    sentence = (
        f"{shortened(attribute.name)} has labels that differ only in case or padding, "
        f"such as {spelled_out(attribute, twins[0])}, and each counts separately."
    )
    fix = MergeSpellings((column.index,), tuple(group[0] for group in twins))
    return Finding(("spellings", column.index), sentence, "Merge them", fix, column.index)
