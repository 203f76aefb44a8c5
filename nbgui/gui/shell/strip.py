"""The line above the tabs: what is open, and what to predict."""

from PySide6.QtWidgets import QWidget

from nbgui.core.data.dataset import Kind
from nbgui.core.data.labels import spoken_labels
from nbgui.core.formatting import counted
from nbgui.core.glossary import meaning
from nbgui.core.limits import MAX_CLASSES
from nbgui.core.steps.base import names
from nbgui.gui.dialogs.class_fix import OFFER, offer_categories
from nbgui.gui.dialogs.class_names import ClassNamesDialog
from nbgui.gui.look import theme
from nbgui.gui.look.theme import GAP
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import ShownNearby, button, combo, icon_button
from nbgui.gui.widgets.layout import STRETCH, holder, row
from nbgui.gui.widgets.legend import ClassLegend
from nbgui.gui.widgets.text import ElidedLabel, label, one_line, text_width

NAME_WIDTH = 320


class DataStrip(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._names: list[str] = []
        self._withheld: set[int] = set()
        self.name = ElidedLabel(role="title")
        self.size_line = label(role="muted")
        self.chooser = combo("Class to predict", letters=14, tip=meaning("class"))
        self.chooser.activated.connect(workspace.set_target)
        self.legend = ClassLegend()
        self.legend.singled_out.connect(workspace.focus.single_out)
        self.legend.rename_wanted.connect(self._rename)
        self.rename = icon_button("edit", "Rename the classes", lambda: self._rename(self.legend.single or 0))
        self.fix = button(
            OFFER,
            lambda: offer_categories(workspace, self),
            kind="link",
            tip="Naive Bayes predicts categories, and this class does not hold any yet.",
        )
        predict = label("Predict", "muted", tip=meaning("class"))
        self._classes = holder(row(self.legend, self.rename, gap=0))
        self._pencil = ShownNearby(self._classes, self.rename)
        classes = self._classes, self.fix
        self.setLayout(row(self.name, 4, self.size_line, 2 * GAP, STRETCH, predict, self.chooser, *classes))
        workspace.data_changed.connect(self._show_data)
        workspace.focus.class_changed.connect(self._show_single)
        self._show_data()

    def _show_data(self) -> None:
        training = self._workspace.training
        table = training.table
        self.name.setText(table.name)
        # The legend gives way.
        self.name.setFixedWidth(min(text_width(table.name, "title") + 4, round(theme.scaled(NAME_WIDTH))))
        used = sum(not attribute.left_out for attribute in table.attributes)
        self.size_line.setText(f"{counted(table.row_count, 'row')} · {counted(used, 'attribute')}")
        if (titles := [attribute.name for attribute in table.attributes]) != self._names:
            self._names = titles
            self.chooser.clear()
            self.chooser.addItems([one_line(name) for name in titles])
        self.chooser.setCurrentIndex(training.target)
        nominal = training.class_attribute.kind is Kind.NOMINAL
        listed = nominal and len(training.class_labels) <= MAX_CLASSES
        self.legend.set_classes(
            training.class_labels if listed else (), training.class_weights.tolist() if listed else None
        )
        self.fix.setVisible(not nominal)
        self._classes.setVisible(listed and bool(training.class_labels))
        # Classes such as 0 and 1 ask for names.
        self._pencil.show_always(listed and spoken_labels(training.class_attribute) != training.class_labels)
        self._show_single()
        self._tell_of_kin()

    def _tell_of_kin(self) -> None:
        prepared = self._workspace.data
        kin = prepared.lineage.withheld()
        if not self._withheld.issuperset(kin):
            which = names(prepared.table, tuple(kin))
            self._workspace.notice.emit(f"Left out {which}, as the class is made from the same data.")
        self._withheld = set(kin)

    def _rename(self, first: int) -> None:
        ClassNamesDialog(self._workspace, self, first).open()

    def _show_single(self) -> None:
        self.legend.single_out(self._workspace.focus.singled_class)
