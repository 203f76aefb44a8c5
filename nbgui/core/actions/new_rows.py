"""Predicting a file of new rows, for the window and the command line."""

from dataclasses import replace
from pathlib import Path

from nbgui.core.data.dataset import Attribute, Dataset, Kind
from nbgui.core.errors import UserError
from nbgui.core.evaluation.evaluate import Result, predict_table
from nbgui.core.evaluation.metrics import measure
from nbgui.core.evaluation.plan import PREDICTING
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.io.guard import check_not_read
from nbgui.core.io.source import Source
from nbgui.core.notice import Notice
from nbgui.core.reports.reasons import reason_columns
from nbgui.core.steps.replay import column_places, replay
from nbgui.core.work import Progress, silent, stage


def answer_file(setup: Setup, new: Source, progress: Progress = silent) -> Run:
    """A run with answers but no classes, which is listed, explained and kept like any other."""
    training, name = setup.prepared.training, new.path.name if new.path else new.dataset.name
    training.check()
    if new.dataset.row_count == 0:
        raise UserError("The file has no rows to predict.")
    replayed = replay(setup.prepared, new, stage(progress, 0, 0.1), classes=False)
    model, table = setup.model(stage(progress, 0.1, 0.6)), replayed.table
    made = replace(predict_table(model, table, stage(progress, 0.6, 1)), rule=setup.rule)
    result = Result(training, model.options, PREDICTING, table, made, measure(made))
    notices = (*training.notices(), *(notice.about(name) for notice in replayed.notices))
    return Run(f"Answers for {name}", replace(setup, plan=PREDICTING, test_file=new), result, notices)


def reasons_of(run: Run, count: int, progress: Progress = silent) -> list[Attribute]:
    if count == 0:
        return []
    model = run.setup.model(stage(progress, 0, 0.3))
    return reason_columns(model, run.result.tested, run.result.predictions, count, stage(progress, 0.3, 1))


def save_answers(
    run: Run, path: Path, reasons: int = 0, progress: Progress = silent, own_dialect: bool = False
) -> tuple[Notice, ...]:
    """Write the file's own cells, and beside them the answers. Returns what the format could not hold."""
    from nbgui.core.io.as_written import write_beside

    new, training, made = run.setup.test_file, run.result.training, run.result.predictions
    assert new is not None
    check_not_read(path, run.setup.source.path, new.path)
    labels = training.class_labels
    added = [
        Attribute(f"predicted {training.class_attribute.name}", Kind.NOMINAL, made.predicted, labels),
        *(
            Attribute(f"probability of {label}", Kind.NUMERIC, chances)
            for label, chances in zip(labels, made.probabilities, strict=True)
        ),
        *reasons_of(run, reasons, stage(progress, 0, 0.4)),
    ]
    places = column_places(run.setup.prepared, new)
    modelled = {places[index] for index in training.predictors if index in places}
    return write_beside(
        new, _named_apart(added, new.dataset), modelled, path, stage(progress, 0.4, 1), own_dialect
    )


def _named_apart(added: list[Attribute], table: Dataset) -> list[Attribute]:
    """All with the same number after their names, if the table already has any of them."""
    taken = {attribute.name.casefold() for attribute in table.attributes}
    suffix, number = "", 1
    while any(f"{attribute.name}{suffix}".casefold() in taken for attribute in added):
        number += 1
        suffix = f" ({number})"
    return [replace(attribute, name=attribute.name + suffix) for attribute in added]
