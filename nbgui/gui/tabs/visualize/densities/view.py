"""Thumbnails of all attributes, most useful first, beside the chosen one in full."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from nbgui.core.arrays import Floats
from nbgui.core.bayes.usefulness import most_useful_first, usefulness
from nbgui.core.errors import UserError
from nbgui.core.glossary import meaning
from nbgui.gui.dialogs.class_fix import explain_obstacle
from nbgui.gui.look import theme
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.visualize.densities.detail import DensityDetail
from nbgui.gui.tabs.visualize.densities.thumbnails import Thumbnails
from nbgui.gui.widgets.columns import matching
from nbgui.gui.widgets.controls import icon_button, search_field
from nbgui.gui.widgets.layout import Card, Splitter, column, row
from nbgui.gui.widgets.messages import EmptyState
from nbgui.gui.widgets.text import ElidedLabel

_SEARCH_FROM = 13  # attributes


class DensitiesView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(accessibleName="Densities")
        self._workspace = workspace
        self.thumbnails = Thumbnails(workspace)
        self.search = search_field("Find an attribute", self._list)
        self.search.setMaximumWidth(360)
        self.grid_button = icon_button("grid", "Fill the tab with all attributes")
        self.grid_button.setCheckable(True)
        self.order = ElidedLabel(role="muted", tip=meaning("usefulness"))
        side = Card("", row(8, (self.order, 1), self.grid_button, gap=0), self.search, (self.thumbnails, 1))
        side.body.setContentsMargins(8, 8, 8, 8)
        side.body.setSpacing(4)
        side.setMinimumWidth(round(theme.scaled(170)))
        self.detail = DensityDetail(workspace)
        self.empty = EmptyState()
        self._panes = Splitter("densities", side, self.detail, shares=(18, 82))
        self.setLayout(column(self._panes, self.empty))
        self._gains: Floats | None = None
        self._take_data()
        workspace.data_changed.connect(self._take_data)
        workspace.opened.connect(self.search.clear)
        self.detail.figure.drawn.connect(self._mark)
        self.detail.figure.obstructed.connect(self._obstruct)
        self.thumbnails.chosen.connect(workspace.focus.select_attribute)
        self.thumbnails.opened.connect(lambda: self.grid_button.setChecked(False))
        self.grid_button.toggled.connect(self._set_grid)

    def showEvent(self, event: QShowEvent) -> None:
        self._rank()

    def _take_data(self) -> None:
        self._workspace.jobs.cancel(self)
        self._gains, self._usable = None, False
        self.thumbnails.set_gallery(self.detail.figure.gallery)
        self.grid_button.setChecked(False)
        self.empty.hide()
        self._panes.show()

    def _mark(self) -> None:
        """The first picture shows that the data gives a model, and so the thumbnails can follow."""
        if not self._usable:
            self._usable = True
            self._list()
            self._rank()
        if (showing := self.detail.figure.showing) and not self._workspace.jobs.running(self.detail.figure):
            self.thumbnails.mark(showing.picture.index)

    def _obstruct(self, error: UserError) -> None:
        explain_obstacle(self.empty, error, self._workspace)
        self._panes.hide()
        self.empty.show()

    def _rank(self) -> None:
        training, jobs = self.detail.figure.gallery.training, self._workspace.jobs
        if self._usable and self._gains is None and self.isVisible() and not jobs.running(self):
            jobs.submit(self, lambda progress: usefulness(training, progress), self._take_ranking)

    def _take_ranking(self, gains: Floats) -> None:
        self._gains = gains
        self.detail.figure.suggest(most_useful_first(self.detail.figure.gallery.training, gains)[0])
        self._list()

    def _list(self) -> None:
        if not self._usable:
            return
        training, sought = self.detail.figure.gallery.training, self.search.text()
        indices = training.predictors if self._gains is None else most_useful_first(training, self._gains)
        found = [indices[at] for at in matching((training.table.attributes[i].name for i in indices), sought)]
        order = "Ranking them…" if self._gains is None else "Most useful alone, first"
        self.order.setText(order if found else "No name matches")
        self.search.setVisible(len(indices) >= _SEARCH_FROM or bool(sought))
        self.thumbnails.list_attributes(found, self._gains)
        if showing := self.detail.figure.showing:
            self.thumbnails.mark(showing.picture.index)

    def _set_grid(self, as_grid: bool) -> None:
        self.detail.setVisible(not as_grid)
        self.thumbnails.set_grid(as_grid)
