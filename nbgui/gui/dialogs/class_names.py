"""Giving the classes other names, such as "died" and "survived" for 0 and 1."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from nbgui.core.formatting import amount, counted, short
from nbgui.core.steps.base import Step
from nbgui.core.steps.editing import renaming_classes
from nbgui.gui.dialogs.step import StepDialog
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import named
from nbgui.gui.widgets.layout import scrolling
from nbgui.gui.widgets.legend import chip
from nbgui.gui.widgets.text import label

_MOST_FIELDS, _FIELDS_IN_SIGHT = 50, 8


class ClassNamesDialog(StepDialog):
    """The field of the class `first` has the focus. Of very many classes, it offers those around it."""

    def __init__(self, workspace: Workspace, parent: QWidget, first: int) -> None:
        training = workspace.training
        self._labels, start = training.class_labels, first - first % _MOST_FIELDS
        words = "Results, reports and predictions use the new names. Other files may keep the old ones."
        if len(self._labels) > _MOST_FIELDS:
            words += f" To reach another of the {amount(len(self._labels))} classes, single it out first."
        super().__init__(workspace, parent, f"Rename the classes of {training.class_attribute.name}", words)
        self._first, self.fields = first, dict[int, QLineEdit]()
        many = len(self._labels) > _FIELDS_IN_SIGHT
        form = QFormLayout(horizontalSpacing=12) if many else self.form
        for index, name in list(enumerate(self._labels))[start : start + _MOST_FIELDS]:
            field = self.fields[index] = named(QLineEdit(name), f"New name of {name}")
            field.addAction(chip(index), QLineEdit.ActionPosition.LeadingPosition)
            field.textEdited.connect(self.refusal.clear)
            form.addRow(label(f"{short(name, 24)} ({counted(training.class_weights[index], 'row')})"), field)
        if many:
            self._area = scrolling(form)
            self._area.setFixedHeight(_FIELDS_IN_SIGHT * (self.fields[first].sizeHint().height() + 8))
            self.form.addRow(self._area)

    def step(self) -> Step:
        names = list(self._labels)
        for index, field in self.fields.items():
            if field.text() != names[index]:
                names[index] = field.text().strip()
        return renaming_classes(self.prepared, names)

    def focus_first(self) -> None:
        field = self.fields[self._first]
        field.setFocus()
        field.selectAll()
        if len(self._labels) > _FIELDS_IN_SIGHT:
            self._area.ensureWidgetVisible(field)

    def _follow_data(self) -> None:
        super()._follow_data()
        if self.prepared.training.class_labels != self._labels:
            self.reject()
