"""A link from a result to the attribute that shows why bell curves may not suit its data."""

from functools import partial

from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import quoted
from nbgui.core.insight.densities.suspect import badly_fitted
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import button
from nbgui.gui.widgets.text import elided, literal

_TIP = "Bell curves fit most of the most useful numbers badly. Kernel or Discretize may do better."
_NAME_WIDTH = 120


class FitHint:
    """Put `link` in a line that is as high without it, as it appears a moment after the result."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._result: Result | None = None
        self._index = 0
        self.link = button("", lambda: workspace.focus.show_densities(self._index), kind="link", tip=_TIP)
        self.link.hide()

    def follow(self, run: Run | None) -> None:
        """Give it a run only while Densities would show that run's model."""
        result = run.outcome if run and isinstance(run.outcome, Result) else None
        if result is self._result:
            return
        self._result = result
        self.link.hide()
        self._workspace.jobs.cancel(self)
        if run and result:
            self._workspace.jobs.submit(
                self, partial(badly_fitted, result.training, run.setup.options), self._show
            )

    def _show(self, index: int | None) -> None:
        if index is not None and self._result is not None:
            self._index = index
            name = elided(
                self._result.training.table.attributes[index].name, self.link.fontMetrics(), _NAME_WIDTH
            )
            text = f"See how bell curves misfit {quoted(name)}"
            self.link.setText(literal(text))
            self.link.setAccessibleName(text)
            self.link.show()
