"""Grouping rare labels, with a look at what is left."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from nbgui.core.insight.rare_labels import GroupingPreview, preview_grouping
from nbgui.core.steps.base import Step, names
from nbgui.core.steps.learned import GroupRare
from nbgui.gui.dialogs.step import StepDialog
from nbgui.gui.look import theme
from nbgui.gui.plots.histogram import HistogramPlot
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.layout import STRETCH, row
from nbgui.gui.widgets.number_field import NumberField
from nbgui.gui.widgets.text import label


class RareLabelsDialog(StepDialog):
    breadth = 620

    def __init__(self, workspace: Workspace, parent: QWidget, indices: Sequence[int]) -> None:
        explanation = (
            "A label with few rows gives shaky evidence, so such labels are counted as one. Each fold goes "
            "by its own training rows, and labels that those lack join the group."
        )
        title = f"Group rare labels in {names(workspace.data.table, tuple(indices))}"
        super().__init__(workspace, parent, title, explanation)
        self._indices = tuple(indices)
        most = max(self.prepared.table.row_count, 1)
        first = self.prepared.training.treatment(indices[0]).least_rows or GroupRare(()).least_rows
        self.least = NumberField(
            "Rare means fewer than", 1, most, self._preview, value=min(first, most), suffix=" rows"
        )
        self.sentence, self.plot = label(wrap=True), HistogramPlot()
        self.plot.setMinimumHeight(round(theme.scaled(240)))
        self.form.addRow(self.least.accessibleName(), row(self.least, STRETCH))
        self.form.addRow(self.sentence)
        self.form.addRow(self.plot)
        self.finished.connect(lambda: workspace.jobs.cancel(self.plot))
        self._preview(self.least.value())

    def step(self) -> Step:
        return GroupRare(self._indices, int(self.least.typed_value()))

    def _preview(self, least_rows: float) -> None:
        work = partial(preview_grouping, self.prepared, self._indices, int(least_rows))
        self.workspace.jobs.submit(
            self.plot, work, self._show, failed=lambda error: self.sentence.setText(str(error))
        )

    def _show(self, preview: GroupingPreview) -> None:
        self.sentence.setText(preview.sentence)
        self.plot.show_bars(preview.grouped, preview.distribution, preview.class_labels)
