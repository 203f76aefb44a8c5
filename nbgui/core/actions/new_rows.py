"""Predicting a file of new rows, for the window and the command line."""

from dataclasses import replace
from pathlib import Path

from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.evaluation.runs import Setup
from nbgui.core.io.guard import check_not_read
from nbgui.core.io.source import Source
from nbgui.core.notice import Notice
from nbgui.core.reports.verdict import answer_counts
from nbgui.core.steps.replay import column_places, replay
from nbgui.core.work import Progress, silent, stage


def predicted_columns(
    setup: Setup, new: Source, progress: Progress = silent
) -> tuple[list[Attribute], tuple[Notice, ...]]:
    """The predicted class and each class's probability, under names that the file lacks; and notices."""
    training = setup.prepared.training
    training.check()
    if new.dataset.row_count == 0:
        raise UserError("The file has no rows to predict.")
    replayed = replay(setup.prepared, new, stage(progress, 0, 0.1), classes=False)
    model = setup.model(stage(progress, 0.1, 0.6))
    probabilities = model.predict(replayed.table, stage(progress, 0.6, 1))
    added = [
        Attribute(
            f"predicted {training.class_attribute.name}",
            Kind.NOMINAL,
            setup.rule.decide(probabilities),
            training.class_labels,
        ),
        *(
            Attribute(f"probability of {label}", Kind.NUMERIC, chances)
            for label, chances in zip(training.class_labels, probabilities, strict=True)
        ),
    ]
    return _named_apart(added, new.dataset), replayed.notices


def save_predictions(
    setup: Setup, new: Source, path: Path, progress: Progress = silent
) -> tuple[str, tuple[Notice, ...]]:
    """Write the file's own cells and the predictions. Returns how many rows got each class, and notices."""
    from nbgui.core.io.as_written import write_beside

    check_not_read(path, setup.source.path, new.path)
    training = setup.prepared.training
    added, notices = predicted_columns(setup, new, stage(progress, 0, 0.5))
    places = column_places(setup.prepared, new)
    modelled = {places[index] for index in training.predictors if index in places}
    losses = write_beside(new, added, modelled, path, stage(progress, 0.5, 1))
    return answer_counts(replace(added[0], name=training.class_attribute.name)), (*notices, *losses)


def _named_apart(added: list[Attribute], table: Dataset) -> list[Attribute]:
    """All with the same number after their names, if the table already has any of them."""
    taken = {attribute.name.casefold() for attribute in table.attributes}
    suffix, number = "", 1
    while any(f"{attribute.name}{suffix}".casefold() in taken for attribute in added):
        number += 1
        suffix = f" ({number})"
    return [replace(attribute, name=attribute.name + suffix) for attribute in added]
