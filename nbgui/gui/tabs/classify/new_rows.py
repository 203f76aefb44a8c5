"""A file of new rows with the model's answers: sorted by risk, explained row by row, and saved."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from nbgui.core.actions.new_rows import reasons_of, save_answers
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.data.labels import spoken_labels
from nbgui.core.errors import UserError
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.runs import Run
from nbgui.core.evaluation.score import class_that_matters, sought
from nbgui.core.formatting import counted
from nbgui.core.reports.reasons import USUAL_REASONS
from nbgui.core.work import Progress
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.classify.answer_table import IN_FILE_ORDER, AnswerTable, chance_columns
from nbgui.gui.tabs.classify.page import ResultPage
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import button, tick_box
from nbgui.gui.widgets.layout import column, holder, row


@dataclass(frozen=True, eq=False)
class AnsweredRows:
    run: Run
    columns: list[Column]
    risk: str | None  # the title of the column to sort by at first


class NewRowsPage(ResultPage[AnsweredRows]):
    def __init__(self, workspace: Workspace, say: Callable[[str], object]) -> None:
        """`say` is told what was saved."""
        table = AnswerTable(workspace, "New rows")
        tip = f"Add the {USUAL_REASONS} values that speak most for each answer, here and in the saved file"
        reasons = tick_box("Give reasons", lambda _: self.invalidate(), tip)
        tip = "Save the file’s own columns, in its own order, with the answers beside them"
        save = button("Save with answers…", self._save, kind="primary", icon="save", tip=tip)
        self.tools = holder(row(table.explain, reasons, save))
        content = holder(column(row((table.caption, 1), self.tools), (table, 1)))
        super().__init__(workspace, content, "Finding the reasons")
        self.table, self.reasons, self._say = table, reasons, say
        self._run: Run | None = None

    @property
    def _reason_count(self) -> int:
        return USUAL_REASONS * self.reasons.isChecked()

    def work_for(self, run: Run, result: Result) -> Callable[[Progress], AnsweredRows]:
        if not result.plan.predicting:
            raise UserError("Predict a file first.")
        return partial(_answered, run, self._reason_count)

    def draw(self, answered: AnsweredRows) -> None:
        last, self._run = self._run, answered.run
        run, table = answered.run, self.table
        title, descending = table.order
        if last is None or last.setup.test_file is not run.setup.test_file:
            title, descending = answered.risk, True
        rows = counted(run.result.tested.row_count, "row")
        table.show_rows(run, answered.columns, None, run.result.tested.row_numbers, (rows, IN_FILE_ORDER))
        titles = [each.title for each in answered.columns]
        table.sort_by(titles.index(title) if title in titles else -1, descending)

    def _save(self) -> None:
        if self._run is None or (new := self._run.setup.test_file) is None:
            return
        name = f"{new.path.stem if new.path else new.dataset.name} predicted"
        if path := dialogs.ask_save_path(self, "Save with answers", name, dialogs.DATA_FORMATS):
            self.jobs.submit(
                ("predict", path),
                partial(save_answers, self._run, path, self._reason_count, own_dialect=True),
                lambda losses: self._say(" ".join([f"Saved as {path.name}.", *map(str, losses)])),
                label=f"Saving {path.name}",
            )


def _answered(run: Run, reasons: int, progress: Progress) -> AnsweredRows:
    result, new = run.result, run.setup.test_file
    assert new is not None
    made, labels = result.predictions, spoken_labels(result.training.class_attribute)
    confidence, *chances = chance_columns(result)
    sizes = result.training.class_weights
    # Among many classes that matter alike, no one chance is the risk.
    by_risk = len(labels) == 2 or ((wanted := sought(sizes, made.rule)) is not None and not wanted.others)
    lead = chances.pop(class_that_matters(sizes, made.rule)) if by_risk else confidence
    # A column of names or codes, which the model sets aside, tells whose row it is.
    own = list(new.dataset.attributes)
    names = [own.pop(0)] if not own[0].usable else []
    columns = [
        *map(Column.of, names),
        Column.of(Attribute("Predicted", Kind.NOMINAL, made.predicted, labels), is_class=True),
        lead,
        *(Column.of(reason, title=reason.name.capitalize()) for reason in reasons_of(run, reasons, progress)),
        *map(Column.of, own),
        *chances,
    ]
    return AnsweredRows(run, columns, lead.title if by_risk else None)
