"""The dialogs of the steps that need something chosen or typed."""

from contextlib import suppress
from itertools import takewhile

from PySide6.QtWidgets import QLineEdit, QWidget

from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import listed
from nbgui.core.glossary import meaning
from nbgui.core.steps.base import Step, names
from nbgui.core.steps.columns import MAX_WEIGHT, MergeLabels, Rename, SetWeight, TreatAsMissing
from nbgui.core.steps.rows import RELATION_WORDS, FilterRows, Relation, SampleRows
from nbgui.core.steps.values import from_typed
from nbgui.gui.dialogs.step import StepDialog
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.preprocess.label_picker import LabelPicker
from nbgui.gui.widgets.controls import Segmented, combo, named
from nbgui.gui.widgets.number_field import NumberField, decimal_mark


class AttributesDialog(StepDialog):
    """For a step on the given attributes, whose names take the place of {} in the title."""

    title: str
    explanation: str
    labels: LabelPicker
    value: QLineEdit

    def __init__(self, workspace: Workspace, parent: QWidget, indices: tuple[int, ...]) -> None:
        table = workspace.data.table
        super().__init__(workspace, parent, self.title.format(names(table, indices)), self.explanation)
        self.indices, self.first = indices, table.attributes[indices[0]]
        self.build()
        self.try_out()

    def build(self) -> None:
        raise NotImplementedError

    def add_line(self, name: str, text: str = "", example: str = "") -> QLineEdit:
        line = named(QLineEdit(text, placeholderText=example), name)
        line.selectAll()
        line.textEdited.connect(self.try_out)
        self.form.addRow(name, line)
        return line

    def add_picker(self) -> LabelPicker:
        picker = LabelPicker(self.workspace.jobs)
        picker.ticks_changed.connect(self.try_out)
        self.finished.connect(picker.stop)
        self.form.addRow("Labels", picker.panel)
        return picker

    def values(self) -> tuple[str, ...]:
        """The ticked labels, or the typed number or date."""
        if self.first.kind.has_labels:
            return self.labels.chosen()
        return (from_typed(self.first, _typed(self.value, "Type the value first."), decimal_mark()),)


def _example(attribute: Attribute, of_number: str) -> str:
    if attribute.kind is Kind.DATE or attribute.clock:
        return f"For example {'8:30' if attribute.clock else '2024-12-31'}"
    return f"{of_number} (in {attribute.unit})" if attribute.unit else of_number


def _typed(line: QLineEdit, otherwise: str) -> str:
    if not (text := line.text().strip()):
        raise UserError(otherwise)
    return text


class RenameDialog(AttributesDialog):
    title = "Rename {}"
    explanation = "Test files and new files may keep the old name."

    def build(self) -> None:
        self.name = self.add_line("New name", self.first.name)

    def step(self) -> Step:
        return Rename(self.indices[0], _typed(self.name, "Type the new name first."))


class MissingDialog(AttributesDialog):
    title = "Treat a value as missing in {}"
    explanation = "For a value that stands for “not known”. The model skips missing cells."

    def build(self) -> None:
        if self.first.kind.has_labels:
            self.labels = self.add_picker()
            self.labels.offer([self.prepared.table.attributes[index] for index in self.indices])
        else:
            self.value = self.add_line("Value", example=_example(self.first, "For example -999"))

    def step(self) -> Step:
        return TreatAsMissing(self.indices, self.values())


class MergeDialog(AttributesDialog):
    title = "Merge labels of {}"
    explanation = "Tick the labels that mean the same. With one ticked, this renames it."

    def build(self) -> None:
        self.labels = self.add_picker()
        self.labels.offer([self.first])
        self.name = self.add_line("New label")
        self.labels.ticks_changed.connect(self._suggest)

    def step(self) -> Step:
        return MergeLabels(
            self.indices[:1], self.labels.chosen(), _typed(self.name, "Type the new label first.")
        )

    def _suggest(self) -> None:
        if not self.name.isModified():
            self.name.clear()
            with suppress(UserError):
                self.name.setText(_joint_label(self.labels.chosen()))
            self.try_out()


def _joint_label(labels: tuple[str, ...]) -> str:
    """The words that many labels start with, or else a list of them."""
    pairs = zip(min(labels).split(), max(labels).split(), strict=False)
    shared = " ".join(word for word, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)).rstrip(" ,:;/-–")
    return shared if shared and len(labels) > 2 else listed(list(labels), most=3, link="or")


class WeightDialog(AttributesDialog):
    title = "Set the weight of {}"
    explanation = meaning("attribute-weight")

    def build(self) -> None:
        self.weight = NumberField("Weight", 0, MAX_WEIGHT, value=self.first.weight, decimals=6)
        self.weight.setSingleStep(0.25)
        self.form.addRow("Weight", self.weight)

    def step(self) -> Step:
        return SetWeight(self.indices, self.weight.typed_value())


class FilterDialog(AttributesDialog):
    title = "Keep or drop rows"
    explanation = "This chooses among the open rows, before any test. Other files keep all of theirs."

    def build(self) -> None:
        self.action = Segmented("What to do", ["Keep", "Drop"])
        self.attribute = combo("Attribute", [attribute.name for attribute in self.prepared.table.attributes])
        self.attribute.setCurrentIndex(self.indices[0])
        self.relation = combo("Condition")
        for name, field in (("Rows to", self.action), ("Where", self.attribute), (" ", self.relation)):
            self.form.addRow(name, field)
        self.value, self.labels = self.add_line("Value"), self.add_picker()
        self.action.changed.connect(self.try_out)
        self.attribute.currentIndexChanged.connect(self._follow_attribute)
        self.relation.activated.connect(self._follow_relation)
        self._follow_attribute()

    def step(self) -> Step:
        relation = self._relation()
        values = () if relation is Relation.MISSING else self.values()
        return FilterRows(self.action.index == 0, self.attribute.currentIndex(), relation, values)

    def _relations(self) -> list[Relation]:
        return [Relation.IS, Relation.MISSING] if self.first.kind.has_labels else list(Relation)

    def _relation(self) -> Relation:
        return self._relations()[self.relation.currentIndex()]

    def _follow_attribute(self) -> None:
        self.first = self.prepared.table.attributes[self.attribute.currentIndex()]
        self.relation.clear()
        self.relation.addItems([RELATION_WORDS[relation] for relation in self._relations()])
        self.value.setPlaceholderText(_example(self.first, "A number"))
        if self.first.kind.has_labels:
            self.labels.offer([self.first])
        self._follow_relation()

    def _follow_relation(self) -> None:
        needs_value = self._relation() is not Relation.MISSING
        self.form.setRowVisible(self.value, needs_value and not self.first.kind.has_labels)
        self.form.setRowVisible(self.labels.panel, needs_value and self.first.kind.has_labels)
        if self.isVisible():
            self.adjustSize()
        self.try_out()


class SampleDialog(StepDialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(workspace, parent, "Take a sample of the rows", meaning("stratified-sample"))
        self.share = NumberField(
            "Share", 0.01, 100, lambda _: self.try_out(), value=50, decimals=2, suffix="%"
        )
        self.seed = NumberField("Seed", 0, 2**31 - 1, value=1)
        for field in (self.share, self.seed):
            self.form.addRow(field.accessibleName(), field)
        self.try_out()

    def step(self) -> Step:
        return SampleRows(self.share.typed_value(), int(self.seed.typed_value()))
