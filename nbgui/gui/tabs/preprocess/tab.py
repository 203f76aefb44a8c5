"""The Preprocess tab: see the data at a glance, and mend it by steps."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from nbgui.core.data.summary import tells_classes
from nbgui.core.formatting import counted
from nbgui.core.glossary import meaning
from nbgui.core.steps.editing import cuttable
from nbgui.core.steps.learned import Discretize
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.preprocess.about_view import AboutView
from nbgui.gui.tabs.preprocess.attribute_table import AttributeTable
from nbgui.gui.tabs.preprocess.attribute_view import AttributeView, shown_attribute
from nbgui.gui.tabs.preprocess.findings_bar import FindingsBar
from nbgui.gui.tabs.preprocess.rows_view import RowsView
from nbgui.gui.tabs.preprocess.step_list import StepList
from nbgui.gui.tabs.preprocess.step_menu import StepMenu
from nbgui.gui.tabs.preprocess.survey import BackgroundSummaries
from nbgui.gui.widgets.controls import button, disable_because, icon_button, named, search_field
from nbgui.gui.widgets.layout import Card, Splitter, column
from nbgui.gui.widgets.pages import Pages
from nbgui.gui.widgets.text import CENTRE, label, tooltip

_PAGES: dict[type, tuple[str, str]] = {
    AttributeView: ("Attribute", "The selected attribute"),
    RowsView: ("Rows", "The table itself"),
    AboutView: ("About", "The data's description, and how it was read"),
}
_CARD_PADDING = 36


class PreprocessTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.summaries = BackgroundSummaries(workspace.jobs, self)
        self.findings = FindingsBar(workspace)
        self._left = left = Splitter(
            "preprocess-left", self._attributes_card(), self._steps_card(), shares=(7, 3), vertical=True
        )
        panes = Splitter("preprocess", left, self._detail_card(), shares=(48, 52))
        self._left_was_dragged = False
        left.splitterMoved.connect(self._keep_the_split)
        self.setLayout(column(self.findings, (panes, 1)))
        self.findings.look_wanted.connect(self._turn_to_attribute)
        self.summaries.checked.connect(lambda: self.findings.show_findings(self.summaries.findings or ()))
        workspace.opened.connect(self._start_afresh)
        workspace.data_changed.connect(self._catch_up)
        workspace.focus.attribute_changed.connect(self._follow_focus)
        workspace.history.changed.connect(self._name_changes)
        self._name_changes()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def hideEvent(self, event: QHideEvent) -> None:
        self.summaries.pause()

    def _attributes_card(self) -> Card:
        self.attributes = AttributeTable(self.workspace, self.summaries)
        self.attributes.selection_changed.connect(self._follow_selection)
        self.attributes.menu_wanted.connect(self._fill_context_menu)
        self.attributes.row_activated.connect(self._turn_to_attribute)
        self.search = named(search_field("Search", self._search), "Search attributes")
        self.search.setMaximumWidth(180)
        self._count = label(role="muted")
        return Card("Attributes", (self.attributes, 1), header=(self._count, self.search))

    def _steps_card(self) -> Card:
        self.steps = StepList(self.workspace)
        self._no_steps = label("No steps yet: the data is as it was read.", "muted", wrap=True)
        self._no_steps.setAlignment(CENTRE)
        self.undo_button = icon_button("undo", "Undo", self.workspace.history.undo)
        self.redo_button = icon_button("redo", "Redo", self.workspace.history.redo)
        tip = f"Cut every numeric attribute by MDL.\n{meaning('mdl')}"
        self.discretize_all = button("Discretize all", self._discretize_all, icon="cut", tip=tip)
        self.add_button = button("Add a step", icon="add", tip=meaning("step"))
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.add_button.setMenu(self.menu)
        self.add_button.setStyleSheet("QPushButton::menu-indicator { image: none; width: 0; }")
        header = self.undo_button, self.redo_button, self.discretize_all, self.add_button
        return Card("Steps", (self.steps, 1), (self._no_steps, 1), header=header)

    def _detail_card(self) -> Card:
        workspace = self.workspace
        self.attribute_view = AttributeView(workspace)
        self.pages = Pages(
            "What to show",
            _PAGES,
            lambda view: self.attribute_view if view is AttributeView else view(workspace),
        )
        self.pages.changed.connect(self._name_the_detail)
        self._detail = Card("", (self.pages, 1), header=(self.pages.switch,))
        return self._detail

    def _start_afresh(self) -> None:
        self.menu.close()
        self.search.clear()
        self.attributes.select_rows([])
        self.attributes.sort_by(-1)
        self.attributes.scrollToTop()

    def _catch_up(self) -> None:
        prepared = self.workspace.prepared
        if not self.isVisible() or prepared is None:
            return
        if prepared is not (before := self.summaries.prepared):
            self.summaries.turn_to(prepared, self.workspace.source)
            self.findings.wait()
            self.attributes.show_data(prepared)
            if before and before.original is prepared.original:
                self._follow_columns(len(before.table.attributes), len(prepared.table.attributes))
            self.steps.show_data(prepared)
            self.steps.setVisible(bool(prepared.outcomes))
            self._no_steps.setVisible(not prepared.outcomes)
            self._make_room_for_steps()
            self._count_attributes()
            reason = None if cuttable(prepared) else "There is no numeric attribute to cut."
            if not reason and not tells_classes(prepared.training.class_attribute):
                reason = "MDL cuts by the class, so it needs a class with at least two categories."
            disable_because(self.discretize_all, reason)
        self._follow_focus()
        self.summaries.resume()

    def _follow_columns(self, before: int, now: int) -> None:
        """A column that has just been made is the one to look at."""
        if now != before:
            self.attributes.select_rows([])
        if now > before:
            self.search.clear()
            self.workspace.focus.select_attribute(before)

    def _keep_the_split(self) -> None:
        self._left_was_dragged = True

    def _make_room_for_steps(self) -> None:
        """Up to half the height. It never shrinks back, which would move Undo from under the pointer."""
        above, below = self._left.sizes()
        head = self.add_button.sizeHint().height() + _CARD_PADDING
        line = self.steps.verticalHeader().defaultSectionSize()
        wanted = head + line * min(self.steps.cells.rowCount(), ((above + below) // 2 - head) // line)
        if wanted > below > 0 and not self._left_was_dragged:
            self._left.setSizes([above + below - wanted, wanted])

    def _search(self, text: str) -> None:
        if self.summaries.prepared is not None:
            self.attributes.search(text)
            self._count_attributes()

    def _count_attributes(self) -> None:
        attributes = self.attributes.prepared.table.attributes
        if self.search.text().strip():
            self._count.setText(f"{self.attributes.cells.rowCount():,} of {len(attributes):,}")
        else:
            left_out = sum(attribute.left_out for attribute in attributes)
            self._count.setText(f"{left_out:,} left out" if left_out else "")

    def _selected(self) -> list[int]:
        return sorted(self.attributes.selected_rows().tolist()) or [shown_attribute(self.workspace)]

    def _follow_selection(self) -> None:
        if self.summaries.prepared is not self.workspace.prepared:
            return  # The table still lists the last data's attributes.
        selected, current = self._selected(), self.attributes.current_row()
        self.workspace.focus.select_attribute(current if current in selected else selected[0])
        self.attribute_view.cuts.set_selected(selected)

    def _follow_focus(self) -> None:
        if not self.isVisible() or self.summaries.prepared is not self.workspace.prepared:
            return
        if (index := shown_attribute(self.workspace)) not in self.attributes.selected_rows():
            self.attributes.select_rows([index])
        self.attribute_view.cuts.set_selected(self._selected())
        self._name_the_detail()

    def _name_the_detail(self) -> None:
        table = self.workspace.data.table
        name = table.attributes[shown_attribute(self.workspace)].name
        titles = {AttributeView: name, RowsView: counted(table.row_count, "row"), AboutView: table.name}
        self._detail.title.setText(titles[self.pages.kind])

    def _turn_to_attribute(self, index: int) -> None:
        self.workspace.focus.select_attribute(index)
        self.pages.open(AttributeView)

    def _name_changes(self) -> None:
        history = self.workspace.history
        for made, text, title, idle in (
            (self.undo_button, history.undo_text(), "Undo", "There is nothing to undo."),
            (self.redo_button, history.redo_text(), "Redo", "There is nothing to redo."),
        ):
            made.setVisible(bool(history.undo_text() or history.redo_text()))
            made.setEnabled(bool(text))
            made.setToolTip(tooltip(f"{title}: {text}" if text else idle))

    def _discretize_all(self) -> None:
        self.workspace.add_step(Discretize(cuttable(self.attributes.prepared)))

    def _fill_menu(self) -> None:
        for submenu in self.menu.findChildren(QMenu):
            submenu.deleteLater()
        self.menu.clear()
        steps = StepMenu(self.workspace, self, self._selected())
        steps.add_attribute_steps(self.menu)
        steps.add_table_steps(self.menu)

    def _fill_context_menu(self, menu: QMenu) -> None:
        self.workspace.opened.connect(menu.close)
        StepMenu(self.workspace, self, self._selected()).add_attribute_steps(menu)
