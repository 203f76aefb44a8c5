"""What grouping rare labels would make of attributes."""

from collections.abc import Sequence
from dataclasses import dataclass

from nbgui.core.bayes.options import Treatment
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.labels import label_rows
from nbgui.core.data.summary import Distribution, RowsByClass, distribution
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted, percent, quoted
from nbgui.core.steps.prepare import Prepared, fit_coding
from nbgui.core.work import Progress, silent


@dataclass(frozen=True, eq=False)
class GroupingPreview:
    sentence: str
    # Of the attribute with the most labels.
    grouped: Attribute
    distribution: Distribution
    class_labels: tuple[str, ...]


def preview_grouping(
    prepared: Prepared, indices: Sequence[int], least_rows: int, progress: Progress = silent
) -> GroupingPreview:
    """As the model of all rows would have it."""
    training = prepared.training
    index = max(indices, key=lambda index: len(training.table.attributes[index].labels))
    attribute = training.table.attributes[index]
    if not attribute.labels:
        raise UserError(f"{quoted(attribute.name)} has no labels.")
    coding = fit_coding(training, index, Treatment(least_rows=least_rows))
    progress(0.5)
    grouped, rows = coding.coded(attribute), label_rows(attribute)
    common, rare_rows = len(grouped.labels) - 1, int(label_rows(grouped)[-1])
    rare = int((rows > 0).sum()) - common
    if not rare:
        told = "no label is so rare. The group would only take labels that the training rows lack."
    elif not common:
        told = "every label is so rare, so it would tell nothing."
    else:
        told = (
            f"{counted(rare, 'label')} with {percent(rare_rows / rows.sum())} of the rows "
            f"{'go' if rare > 1 else 'goes'} into the group, which is the last bar, "
            f"and {common:,} {'stay' if common > 1 else 'stays'}."
        )
    classes = RowsByClass.of(training.class_attribute, training.table.weights)
    return GroupingPreview(
        f"In {quoted(attribute.name)}, {told}", grouped, distribution(grouped, classes), classes.labels
    )
