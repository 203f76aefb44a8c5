"""Attributes that are better left out."""

import re

from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Kind
from nbgui.core.formatting import listed, percent
from nbgui.core.steps.checks import giveaways
from nbgui.core.steps.checks.finding import ColumnFigures, Finding, shortened
from nbgui.core.steps.columns import LeaveOut
from nbgui.core.work import Progress

# Fewer rows than this can all differ by chance.
_ENOUGH_ROWS = 10
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|key|index|row|no|nr)[\W_]*$)|[a-z](Id|ID)$")


def attribute_findings(
    training: TrainingData, columns: list[ColumnFigures], progress: Progress
) -> tuple[list[Finding], list[Finding]]:
    """Those that mislead a model, and those that merely give it nothing."""
    rows = training.table.row_count
    rest = [column for column in columns if column.index != training.target and column.attribute.usable]

    def take_out(chosen: list[ColumnFigures]) -> list[ColumnFigures]:
        taken = {column.index for column in chosen}
        rest[:] = [column for column in rest if column.index not in taken]
        return chosen

    identifiers = take_out([column for column in rest if _is_identifier(column)])
    telling = set(giveaways.giveaways(training, [column.index for column in rest], progress))
    leaks = take_out([column for column in rest if column.index in telling])
    empty = take_out([column for column in rest if not column.present and rows])
    # Most people leave a box for comments blank, and the others' words still count.
    sparse = take_out([c for c in rest if c.present < rows / 2 and not c.attribute.as_words])
    constant = [column for column in rest if column.distinct == 1 and rows > 1]
    share = percent(1 - sparse[0].present / rows, 0) if sparse else ""
    return [
        *_finding(leaks, giveaways.OF_ONE, giveaways.OF_SEVERAL, "gave the class away", gives_away=True),
        *_finding(
            identifiers,
            "looks like an identifier, which says nothing about new rows.",
            "look like identifiers, which say nothing about new rows.",
            "looked like an identifier",
        ),
    ], [
        *_finding(empty, "is empty.", "are empty.", "was empty"),
        *_finding(
            sparse, f"is missing in {share} of the rows.", "are missing in most rows.", "was mostly missing"
        ),
        *_finding(
            constant,
            "has only one value, so it tells no classes apart.",
            "have only one value each, so they tell no classes apart.",
            "had only one value",
        ),
    ]


def _finding(
    columns: list[ColumnFigures], of_one: str, of_several: str, reason: str, gives_away: bool = False
) -> list[Finding]:
    if not columns:
        return []
    indices = tuple(column.index for column in columns)
    names = listed([shortened(column.attribute.name) for column in columns], most=4)
    sentence = f"{names} {of_several if len(columns) > 1 else of_one}"
    key, fix = (of_several, indices), LeaveOut.because(indices, reason)
    return [Finding(key, sentence, "Leave out", fix, indices[0], gives_away=gives_away)]


def _is_identifier(column: ColumnFigures) -> bool:
    attribute = column.attribute
    if attribute.as_words or column.present < _ENOUGH_ROWS or column.distinct < 0.9 * column.present:
        return False
    if attribute.kind is Kind.NOMINAL:
        return True
    values = attribute.values
    if not all(map(float.is_integer, attribute.ranking.values[:1000])):
        return False
    rises = column.present >= 50 and (values[1:] > values[:-1]).all()
    return bool(column.span < 1.1 * column.distinct or rises or _ID_NAME.search(attribute.name))
