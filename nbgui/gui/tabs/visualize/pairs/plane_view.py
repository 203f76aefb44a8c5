"""One pair's scatter plot, and what there is to say about it."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from nbgui.core.formatting import counted
from nbgui.core.glossary import meaning
from nbgui.core.insight.regions import Plane, plane
from nbgui.core.insight.remarks import term_remark
from nbgui.core.reports.decision import rule_name
from nbgui.core.work import Progress, stage
from nbgui.gui.plots.scatter import Scatter
from nbgui.gui.state.focus import RowToExplain
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.job_view import JobView
from nbgui.gui.widgets.layout import column
from nbgui.gui.widgets.text import label


class PlaneView(JobView[Plane]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.jobs, QWidget())
        self._workspace = workspace
        self.pair = (0, 0)
        self.scatter = Scatter()
        self.sentence = label(wrap=True, tip=meaning("decision-region"))
        self.note = label(role="small", wrap=True, tip=meaning("jitter"))
        self.content.setLayout(column(self.sentence, (self.scatter, 1), self.note))
        self.hide()  # Until it has a pair.
        self.scatter.row_opened.connect(lambda row: workspace.focus.explain(RowToExplain(row)))
        self.scatter.singled_out.connect(workspace.focus.single_out)
        workspace.focus.class_changed.connect(self._follow_singled_class)
        workspace.data_changed.connect(self._drop_pair)
        workspace.rules.changed.connect(self.invalidate)

    def show_pair(self, across: int, up: int) -> None:
        self.pair = across, up
        self.invalidate()
        self.show()

    def _drop_pair(self) -> None:
        self.hide()
        self.invalidate()

    def work(self) -> Callable[[Progress], Plane]:
        model, pair, rule = self._workspace.model(), self.pair, self._workspace.rule
        return lambda progress: plane(model(stage(progress, 0, 0.5)), *pair, stage(progress, 0.5, 1), rule)

    def draw(self, found: Plane) -> None:
        self.sentence.setText(_sentence(found))
        self.scatter.show_plane(found)
        self.note.setText(f"{self.scatter.note()} Click a point to explain it (keys: Space, Enter).")
        self._follow_singled_class()

    def _follow_singled_class(self) -> None:
        self.scatter.single_out(self._workspace.focus.singled_class)


def _sentence(found: Plane) -> str:
    if len(found.rows) == 0:
        return "No row has both of these values, so only the model's regions are drawn."
    wrong, rows = int(found.mistakes.sum()), counted(len(found.rows), "row")
    joined = "".join(f"{term_remark(found.model, pair)} " for pair in found.model.pairs)
    rule = f" The rule: {rule_name(found.rule, found.model.training.class_labels)}." * (
        not found.rule.is_likeliest
    )
    return f"{joined}Knowing only these two, the model is wrong about {wrong:,} of the {rows} shown.{rule}"
