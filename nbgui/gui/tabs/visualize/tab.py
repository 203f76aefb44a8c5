"""The Visualize tab: four views of the model, each built when first shown."""

from PySide6.QtWidgets import QWidget

from nbgui.gui.explain.view import ExplainView
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.visualize.densities.view import DensitiesView
from nbgui.gui.tabs.visualize.learning.view import LearningView
from nbgui.gui.tabs.visualize.pairs.view import PairsView
from nbgui.gui.widgets.layout import STRETCH, column, row
from nbgui.gui.widgets.pages import Pages
from nbgui.gui.widgets.text import ElidedLabel


def _views(model: str) -> dict[type, tuple[str, str]]:
    return {
        DensitiesView: ("Densities", f"What the {model} has learned about each attribute"),
        ExplainView: ("Explain", f"Why the {model} decides as it does for one row"),
        PairsView: ("Pairs", f"Which attributes tell the {model} the same thing twice"),
        LearningView: ("Learning", f"The {model} taking in its rows, one after another"),
    }


class VisualizeTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(accessibleName="Visualize")
        self.pages = Pages("View", _views("model"), lambda view: view(workspace))
        self._purpose = ElidedLabel(role="muted", tip="Choose the model in Classify.")
        self._workspace = workspace
        self.pages.changed.connect(self._describe)
        workspace.options_changed.connect(self._describe)
        self._describe()
        self.setLayout(column(row(self.pages.switch, 4, self._purpose, STRETCH), (self.pages, 1)))

    def show_explain(self) -> None:
        self.pages.open(ExplainView)
        self.pages.switch.focus_choice()

    def show_densities(self) -> None:
        self.pages.open(DensitiesView)
        self.pages.switch.focus_choice()

    def _describe(self) -> None:
        self._purpose.setText(_views(f"{self._workspace.options.model.label} model")[self.pages.kind][1])
