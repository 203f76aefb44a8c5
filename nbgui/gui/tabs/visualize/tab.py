"""The Visualize tab: four views of the model, each built when first shown."""

from functools import partial

from PySide6.QtWidgets import QWidget

from nbgui.gui.tabs.visualize.densities.view import DensitiesView
from nbgui.gui.tabs.visualize.explain.view import ExplainView
from nbgui.gui.tabs.visualize.learning.view import LearningView
from nbgui.gui.tabs.visualize.pairs.view import PairsView
from nbgui.gui.widgets.layout import STRETCH, column, row
from nbgui.gui.widgets.pages import Pages
from nbgui.gui.widgets.text import ElidedLabel
from nbgui.gui.workspace import Workspace

VIEWS = {
    "Densities": "What the model has learned about each attribute",
    "Explain": "Why the model decides as it does for one row",
    "Pairs": "Which attributes say the same thing twice",
    "Learning": "The model taking in its rows, one after another",
}


class VisualizeTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(accessibleName="Visualize")
        views = (DensitiesView, ExplainView, PairsView, LearningView)
        builders = {title: partial(view, workspace) for title, view in zip(VIEWS, views, strict=True)}
        self.pages = Pages("View", builders, list(VIEWS.values()))
        self._purpose = ElidedLabel(VIEWS[self.pages.title], "muted")
        self.pages.changed.connect(self._describe)
        self.setLayout(column(row(self.pages.switch, 4, self._purpose, STRETCH), (self.pages, 1)))

    def show_view(self, title: str) -> None:
        self.pages.open(title)
        self.pages.switch.focus_choice()

    def _describe(self, title: str) -> None:
        self._purpose.setText(VIEWS[title])
