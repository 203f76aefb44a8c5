"""What is being explained, and by which model."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Dataset
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.plan import Method
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import quoted, short
from nbgui.core.insight.case import Case, carried_over, case_of_row
from nbgui.gui.state.focus import RowToExplain


@dataclass(frozen=True, eq=False)
class ChosenCase:
    """With neither a row nor values, it is the typical case."""

    training: TrainingData
    row: int | None = None  # in `table`
    values: Case | None = None  # made up, or the row's with changes
    # For a row from a result:
    run: Run | None = None
    fold: int = 0

    @classmethod
    def of(cls, training: TrainingData, wanted: RowToExplain | None) -> Self:
        if wanted is None:
            return cls(training)
        if wanted.run is not None and isinstance(result := wanted.run.outcome, Result):
            row, fold = (int(of[wanted.index]) for of in (result.predictions.rows, result.predictions.folds))
            return cls(result.training, row, None, wanted.run, fold)
        return cls(training, wanted.index if wanted.index < training.table.row_count else None)

    @property
    def result(self) -> Result | None:
        return self.run.outcome if self.run and isinstance(self.run.outcome, Result) else None

    @property
    def table(self) -> Dataset:
        return self.result.tested if self.result else self.training.table

    @property
    def number(self) -> int | None:
        """The row's number, as row tables show it."""
        if self.row is None:
            return None
        return 1 + (self.row if self.table.origins is None else int(self.table.origins[self.row]))

    @property
    def actual(self) -> int | None:
        """The class of a row that is as it was."""
        if self.row is None or self.values is not None:
            return None
        code = int(self.table.attributes[self.training.target].values[self.row])
        return code if code >= 0 else None

    @property
    def title(self) -> str:
        if self.row is None:
            return "A typical case" if self.values is None else "A made-up case"
        place = f" of {self._file}" if self._from_test_file else ""
        return f"Row {self.number:,}{place}" + ("" if self.values is None else ", changed")

    @property
    def _from_test_file(self) -> bool:
        return self.result is not None and self.result.plan.method is Method.TEST_FILE

    @property
    def _file(self) -> str:
        """The one that was tested on, or predicted."""
        assert self.run is not None
        source = self.run.setup.test_file
        if not self.run.setup.plan.predicting:
            return "the test file"
        return short(source.path.name, 24) if source and source.path else "the new table"

    def case(self, typical: Case) -> Case:
        if self.values is not None:
            return self.values
        return typical if self.row is None else case_of_row(self.table, self.row, self.training.predictors)

    def moved_to(self, training: TrainingData) -> "ChosenCase":
        """The same row or values under another state of the same data, as far as they are still there."""
        row = None
        if self.number is not None and not self._from_test_file:
            row = next(map(int, np.flatnonzero(training.table.row_numbers == self.number - 1)), None)
        moved = ChosenCase(training, row)
        if self.values is None and (self.row is None or row is not None):
            return moved
        return replace(moved, values=carried_over(self.case({}), self.table, training))

    def provenance(self, current: bool) -> str:
        """Which model explains a row from a result. `current` says whether its data is still the open one."""
        assert self.run is not None and self.result is not None
        plan, made = self.result.plan, self.result.predictions
        repeat, fold = divmod(self.fold, len(made.training_weights) // plan.rounds)
        of_repeat = f" of repeat {repeat + 1}" if plan.rounds > 1 else ""
        model = {
            Method.CROSS_VALIDATION: f"the model of fold {fold + 1}{of_repeat}, which had not seen this row",
            Method.SPLIT: "the model of its training rows, which had not seen this row",
            Method.TRAINING_SET: "its own model, which had learned from this row too",
            Method.TEST_FILE: f"its own model, which had not seen {self._file}",
        }[plan.method]
        earlier = "" if current else ", made from earlier data"
        return f"From the result {quoted(self.run.name)}{earlier}. Explained by {model}."
