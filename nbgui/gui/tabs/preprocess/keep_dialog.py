"""Choosing how many of the most useful attributes to keep, by what each number gives."""

from functools import partial

from PySide6.QtWidgets import QWidget

from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.errors import UserError
from nbgui.core.evaluation.keep_curve import KeepCurve
from nbgui.core.formatting import counted
from nbgui.core.reports.naming import plan_in_full
from nbgui.core.steps.base import Step
from nbgui.core.steps.learned import KeepMostUseful
from nbgui.gui.dialogs.step import StepDialog
from nbgui.gui.look import theme
from nbgui.gui.plots.keep import KeepPlot
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.layout import STRETCH, row
from nbgui.gui.widgets.number_field import NumberField
from nbgui.gui.widgets.text import label

OFFER = "Keep the most useful…"


class KeepDialog(StepDialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        explanation = (
            "Each fold ranks the attributes by their usefulness in its own training rows, and keeps the "
            "best. Unlike unticking them by hand, that keeps the test honest."
        )
        super().__init__(workspace, parent, "Keep the most useful attributes", explanation)
        training = self.prepared.training
        most = len(training.candidates)
        first = min(training.keep or min(KeepMostUseful().count, (most + 1) // 2), most)
        self.count = NumberField(
            "Attributes to keep", 1, most, self._draw, value=first, suffix=f" of {most:,}"
        )
        self.plot, self.note = KeepPlot(), label(role="small", wrap=True)
        self.plot.setMinimumHeight(round(theme.scaled(240)))
        self.form.addRow(self.count.accessibleName(), row(self.count, STRETCH))
        self.form.addRow(self.plot)
        self.form.addRow(self.note)
        self.setFixedWidth(round(theme.scaled(620)))
        self.plot.clicked.connect(self._choose_at)
        self.finished.connect(lambda: workspace.jobs.cancel(self.plot))
        settings = training, workspace.options, workspace.plan, workspace.rule
        workspace.jobs.submit(self.plot, lambda _: KeepCurve.of(*settings), self._grow, failed=self._give_up)

    def step(self) -> Step:
        return KeepMostUseful(count=int(self.count.typed_value()))

    def _grow(self, curve: KeepCurve) -> None:
        self.plot.show_curve(curve, int(self.count.value()))
        rows, whole = curve.training.table.row_count, self.prepared.table.row_count
        sample = f", on a random {rows:,} of {counted(whole, 'row')}" if rows < whole else ""
        self.note.setText(
            f"Tested by {plan_in_full(curve.plan)}{sample}. Click a point to choose it. The highest is "
            "partly luck, so prefer a small number where the line has levelled off."
        )
        self.outlook.setText(f"Testing with {curve.to_try[0]:,}…" if curve.to_try else "")
        if curve.to_try:
            work = partial(curve.with_point, curve.to_try[0])
            self.workspace.jobs.submit(self.plot, work, self._grow, failed=self._give_up)

    def _give_up(self, error: UserError) -> None:
        self.outlook.clear()
        self.note.setText(f"There is no plot. {error}")

    def _draw(self, count: float) -> None:
        if self.plot.curve is not None:
            self.plot.show_curve(self.plot.curve, int(count))

    def _choose_at(self, x: float, y: float) -> None:
        if (count := self.plot.nearest(x)) is not None:
            self.count.show_value(count)
            self._draw(count)


def why_not_keep(training: TrainingData) -> str | None:
    """Why the step cannot be offered, if it cannot."""
    if len(training.candidates) < 2:
        return "There are not two attributes to choose from."
    return (
        None if len(training.class_labels) > 1 else "Usefulness needs a class with at least two categories."
    )
