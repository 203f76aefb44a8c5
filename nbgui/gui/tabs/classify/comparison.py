"""The outcome of Compare all."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from nbgui.core.bayes.options import ModelOptions
from nbgui.core.evaluation.compare import Comparison
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import fixed, percent
from nbgui.core.glossary import meaning
from nbgui.core.reports.comparison import ComparedSetup, comparison_verdict
from nbgui.gui.plots.axes import Axis
from nbgui.gui.plots.keys import Key
from nbgui.gui.plots.marks import Mark, Text
from nbgui.gui.plots.plot import Plot
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.classify.spread import accuracy_axis, interval_marks, scattered
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import button
from nbgui.gui.widgets.layout import STRETCH, column, row
from nbgui.gui.widgets.table import Table


class ComparisonView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._entries: tuple[ComparedSetup, ...] = ()
        self._best = ModelOptions()
        self.plot = Plot("Comparison of the estimators", zoom="", read_out=self._read_out)
        self.table = Table(workspace.jobs, "Comparison")
        self.use_best = button(
            "Run the best", self._run_best, kind="link", tip="Choose this estimator and test it"
        )
        self.setLayout(column((self.plot, 1), self.table, row(STRETCH, self.use_best), gap=4))

    def show_comparison(self, run: Run, comparison: Comparison) -> None:
        self._entries = entries = comparison_verdict(comparison, run.setup.prepared.training).entries
        self._best = comparison.setups[comparison.best]
        self.use_best.setText(f"Run with {entries[comparison.best].name}")
        self.use_best.setVisible(len(entries) > 2)
        self._draw(comparison)
        columns = [
            Column("Setup", [entry.name for entry in entries]),
            Column("Accuracy", [entry.accuracy for entry in entries], percent, meaning("accuracy")),
            Column(
                "95% interval", [_interval(e) for e in entries], tip=meaning("accuracy-interval"), right=True
            ),
            _BlankWhereMissing("p-value", [entry.p_value for entry in entries], _p_value, meaning("p-value")),
            Column(
                "Against the best", [entry.finding for entry in entries], tip=meaning("p-value"), right=True
            ),
        ]
        self.table.show_columns(columns)
        self.table.setFixedHeight(self.table.sizeHint().height())

    def _draw(self, comparison: Comparison) -> None:
        entries, repeats = self._entries, comparison.repeat_accuracies
        marks: list[Mark] = []
        for index, entry in enumerate(entries):
            level = len(entries) - 1 - index
            colour = "accent" if index == comparison.best else "muted" if level else "faint"
            marks += interval_marks(level, entry.accuracy, entry.low, entry.high, colour)
            marks.append(Text(entry.accuracy, level + 0.1, percent(entry.accuracy)))
            if level and repeats.shape[1] > 1:
                marks.append(replace(scattered(level - 0.26, repeats[index], colour, 0.1), size=4))
        ends = np.array([(entry.low, entry.high) for entry in entries])
        keys = [Key("Accuracy, with its 95% interval", "muted")]
        if repeats.shape[1] > 1:
            keys.append(Key("Small dots: one for each seed"))
        names = Axis(labels=[entry.name for entry in reversed(entries)])
        self.plot.draw(marks, accuracy_axis(np.append(ends, repeats)), names, legend=keys)

    def _read_out(self, x: float, y: float) -> list[Key]:
        entry = self._entries[::-1][min(max(round(y), 0), len(self._entries) - 1)]
        return [Key(entry.name, value=percent(entry.accuracy)), Key("95% interval", value=_interval(entry))]

    def _run_best(self) -> None:
        self._workspace.set_options(
            replace(self._workspace.options, model=self._best.model, overrides=(), weights=())
            if self._best.is_auto
            else self._best
        )
        self._workspace.run()


class _BlankWhereMissing(Column):
    def text(self, row: int) -> str:
        return super().text(row) or ""


def _interval(entry: ComparedSetup) -> str:
    return f"{percent(entry.low)} to {percent(entry.high)}"


def _p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else fixed(value)
