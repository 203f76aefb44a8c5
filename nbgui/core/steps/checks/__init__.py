"""The data check: what looks wrong in a table, and the step that would mend it. It changes nothing."""

from nbgui.core.data.dataset import Kind
from nbgui.core.data.summary import ValueCounts
from nbgui.core.io.source import Source
from nbgui.core.steps.checks.attributes import attribute_findings
from nbgui.core.steps.checks.finding import ColumnFigures, Finding, joint_fix
from nbgui.core.steps.checks.made import answer_findings, kin_findings
from nbgui.core.steps.checks.rows import row_findings
from nbgui.core.steps.checks.spellings import spelling_findings
from nbgui.core.steps.checks.values import value_findings
from nbgui.core.steps.prepare import Prepared
from nbgui.core.work import Progress, silent, spread, stage

__all__ = ["Finding", "check_data", "joint_fix"]


def check_data(
    prepared: Prepared, progress: Progress = silent, source: Source | None = None
) -> tuple[Finding, ...]:
    """The gravest first. Left-out attributes are passed over. `source` tells what the file declares."""
    table, training = prepared.table, prepared.training
    if table.row_count == 0:
        return ()

    def look_at(index: int) -> tuple[ColumnFigures, list[tuple[int, Finding]]]:
        attribute = table.attributes[index]
        counts = ValueCounts.of(attribute)
        rounded = index != training.target and prepared.shown.attributes[index].kind is Kind.NUMERIC
        findings = value_findings(training, index, attribute, counts, rounded)
        return ColumnFigures.of(index, attribute, counts), findings

    indices = [i for i, a in enumerate(table.attributes) if not a.left_out or i == training.target]
    looks = list(spread(look_at, indices, table.row_count, stage(progress, 0, 0.3)))
    lists = answer_findings(table, [index for index in indices if index != training.target])
    # Until it is split, such a column would only draw findings that are beside the point.
    unsplit = {finding.attribute for finding in lists}
    columns = [column for column, _ in looks]
    others = [column for column in columns if column.index not in unsplit]
    by_rows = sorted((found for _, some in looks for found in some), key=lambda found: -found[0])
    giveaways, useless = attribute_findings(training, others, stage(progress, 0.3, 0.9))
    values = [finding for _, finding in by_rows]
    # Only ARFF declares labels. Every other file is a table, which has a header row or NO_HEADER.
    declaring = prepared.original if source and source.options.header_row is None else None
    spellings = spelling_findings(others, declaring)
    return (
        *kin_findings(prepared),
        *giveaways,
        *lists,
        *values,
        *spellings,
        *row_findings(prepared, columns),
        *useless,
    )
