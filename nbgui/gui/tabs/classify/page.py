"""What the pages of a result have in common."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from nbgui.core.errors import UserError
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.runs import Run
from nbgui.core.work import Progress
from nbgui.gui.state.jobs import Output
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import disable_because
from nbgui.gui.widgets.job_view import JobView


class ResultPage(JobView[Output]):
    """Follows the current run. Implement work_for() and draw(), and set `tools`."""

    # The page's own controls, which stand beside the switch between pages.
    tools: QWidget

    def __init__(self, workspace: Workspace, content: QWidget, label: str | None = None) -> None:
        super().__init__(workspace.jobs, content, label)
        self.workspace = workspace
        self._outcome: object = None
        workspace.results.changed.connect(self._follow_runs)

    def work_for(self, run: Run, result: Result) -> Callable[[Progress], Output]:
        raise NotImplementedError

    def work(self) -> Callable[[Progress], Output]:
        run = self.workspace.current_run
        if run is None or not isinstance(run.outcome, Result):
            raise UserError("Run a test first.")
        self._outcome = run.outcome
        disable_because(self.tools, None)
        return self.work_for(run, run.outcome)

    def explain(self, error: UserError) -> None:
        super().explain(error)
        disable_because(self.tools, str(error))

    def _follow_runs(self) -> None:
        run = self.workspace.current_run
        if run is None or run.outcome is not self._outcome:  # A new name needs no new work.
            self._outcome = None
            self.invalidate()


def require_classes(result: Result) -> None:
    if result.metrics.total == 0:
        raise UserError(
            "The tested rows have no classes to check the answers against. Rows lists the answers."
        )
