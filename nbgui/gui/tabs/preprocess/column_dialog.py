"""The dialog that makes a new column, and shows its histogram before it is added."""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import NamedTuple, cast

from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from nbgui.core.data.dataset import Attribute
from nbgui.core.data.labels import spoken_labels, typed_value
from nbgui.core.data.summary import Distribution, RowsByClass, distribution, measured
from nbgui.core.errors import UserError
from nbgui.core.glossary import meaning
from nbgui.core.steps.base import Step
from nbgui.core.steps.editing import gap_words
from nbgui.core.steps.new_columns import (
    ARITHMETIC,
    SPANS,
    NewColumn,
    Operation,
    free_names,
    likeliest_operation,
)
from nbgui.core.steps.prepare import Prepared
from nbgui.gui.dialogs.step import StepDialog
from nbgui.gui.look import theme
from nbgui.gui.plots.histogram import HistogramPlot
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import combo, named
from nbgui.gui.widgets.layout import row, stack
from nbgui.gui.widgets.number_field import decimal_mark
from nbgui.gui.widgets.text import CENTRE, label, one_line, tooltip

_DATES, _NUMBERS = "This needs a column of dates.", "This needs a column of numbers."
_A_NUMBER = -1


class _Choice(NamedTuple):
    title: str
    # What stands before the first operand, and between the two.
    before: str = "Of"
    between: str = ""
    lack: str = _NUMBERS


_CHOICES = {
    Operation.HOUR: _Choice("Hour of the day", lack=_DATES),
    Operation.WEEKDAY: _Choice("Weekday", lack=_DATES),
    Operation.MONTH: _Choice("Month", lack=_DATES),
    Operation.YEAR: _Choice("Year", lack=_DATES),
    Operation.TIME_BETWEEN: _Choice("Time between", "From", "to", "This needs two dates or times."),
    Operation.DAYS_BETWEEN: _Choice("Days between", "From", "to", "This needs two columns of dates."),
    Operation.SUM: _Choice("Sum (+)", between="+"),
    Operation.DIFFERENCE: _Choice("Difference (−)", between="−"),
    Operation.PRODUCT: _Choice("Product (×)", between="×"),
    Operation.RATIO: _Choice("Ratio (÷)", between="÷"),
    Operation.LOG: _Choice("Natural logarithm"),
    Operation.LOG10: _Choice("Logarithm to base 10"),
    Operation.COPY: _Choice("Copy"),
}


class _Preview(NamedTuple):
    words: str
    drawn: Attribute
    bars: Distribution
    class_names: tuple[str, ...]


class NewColumnDialog(StepDialog):
    """It starts with the likeliest wish for the selected attributes."""

    breadth = 560

    def __init__(self, workspace: Workspace, parent: QWidget, selected: tuple[int, ...]) -> None:
        super().__init__(workspace, parent, "New column", meaning("new-column"))
        self._wanted, self._offered = list(selected[:2]), list[int]()
        self.operation = combo("What to make", [choice.title for choice in _CHOICES.values()])
        self.first, self.second = combo("First column", letters=8), combo("Second column", letters=8)
        self._before, self._between = QLabel(), label()
        self.number = named(QLineEdit(placeholderText="For example 100"), "Number")
        self.name = named(QLineEdit(), "Name")
        self.plot, self.no_plot = HistogramPlot(), label(role="muted", wrap=True)
        self.no_plot.setAlignment(CENTRE)
        self._picture = stack(self.no_plot, self.plot)
        self._picture.setMinimumHeight(round(theme.scaled(140)))
        self.form.addRow("Make", self.operation)
        self.form.addRow(self._before, row((self.first, 1), self._between, (self.second, 1)))
        self.form.addRow("Number", self.number)
        self.form.addRow("Name", self.name)
        self.form.addRow(self._picture)
        self._offer_operations()
        self.operation.currentIndexChanged.connect(self._follow_operation)
        for chooser in (self.first, self.second):
            chooser.activated.connect(self._follow_operands)
        self.number.textEdited.connect(self.try_out)
        self.name.textEdited.connect(self.try_out)
        self._follow_operation()

    def step(self) -> Step:
        return self._step(self.name.text().strip() or self._usual_name())

    def try_out(self) -> None:
        try:
            self.name.setPlaceholderText(self._usual_name())
        except UserError:
            self.name.setPlaceholderText("")
        self.refusal.clear()
        self.attempt(_preview, self._show, self._show_none)

    def _step(self, name: str) -> NewColumn:
        operation, operands = self._operation, self._operands
        if not (indices := tuple(index for index in operands if index != _A_NUMBER)):
            raise UserError("Choose at least one column.")
        if _A_NUMBER not in operands:
            return NewColumn(indices, name, operation)
        value = typed_value(self.prepared.table.attributes[indices[0]], self.number.text(), decimal_mark())
        return NewColumn(indices, name, operation, value, operands[0] == _A_NUMBER)

    def _usual_name(self) -> str:
        table, step = self.prepared.table, self._step("duration")
        return free_names(
            table, [step.name if step.operation is Operation.TIME_BETWEEN else step.formula(table)]
        )[0]

    @property
    def _operation(self) -> Operation:
        return list(_CHOICES)[self.operation.currentIndex()]

    @property
    def _operands(self) -> list[int]:
        choosers = (self.first, self.second)[: self._operation.operand_count]
        return [self._offered[chooser.currentIndex()] for chooser in choosers]

    def _suited(self, operation: Operation) -> Iterator[int]:
        return (index for index, each in enumerate(self.prepared.table.attributes) if operation.suits(each))

    def _offer_operations(self) -> None:
        for place, (operation, choice) in enumerate(_CHOICES.items()):
            if next(islice(self._suited(operation), int(operation in SPANS), None), None) is None:
                item = cast(QStandardItemModel, self.operation.model()).item(place)
                item.setEnabled(False)
                item.setToolTip(tooltip(choice.lack))
        chosen = [self.prepared.table.attributes[index] for index in self._wanted]
        self.operation.setCurrentIndex(list(_CHOICES).index(likeliest_operation(chosen)))

    def _follow_operation(self) -> None:
        """The columns that were chosen stay, as far as they suit."""
        operation, choice = self._operation, _CHOICES[self._operation]
        suited, numbers = list(self._suited(operation)), [_A_NUMBER] * (operation in ARITHMETIC)
        if self._offered != numbers + suited:
            self._offered, attributes = numbers + suited, self.prepared.table.attributes
            titles = ["A number…"] * len(numbers) + [one_line(attributes[index].name) for index in suited]
            for chooser in (self.first, self.second):
                chooser.clear()
                chooser.addItems(titles)
        start = dict.fromkeys(
            [index for index in self._wanted if index in self._offered] + suited[:2] + numbers
        )
        for chooser, index in zip((self.first, self.second), cycle(start)):
            chooser.setCurrentIndex(self._offered.index(index))
        self._before.setText(choice.before)
        self._between.setText(choice.between)
        for widget in (self._between, self.second):
            widget.setVisible(operation.operand_count == 2)
        self._show_number()

    def _follow_operands(self) -> None:
        self._wanted = self._operands
        self._show_number()
        if _A_NUMBER in self._wanted and not self.number.text():
            self.number.setFocus()

    def _show_number(self) -> None:
        self.form.setRowVisible(self.number, _A_NUMBER in self._operands)
        self.try_out()

    def _show(self, preview: _Preview) -> None:
        self.outlook.setText(preview.words)
        self.plot.show_bars(preview.drawn, preview.bars, preview.class_names)
        self._picture.setCurrentWidget(self.plot)

    def _show_none(self, error: UserError) -> None:
        self.outlook.clear()
        self.no_plot.setText(str(error))
        self._picture.setCurrentWidget(self.no_plot)


def _preview(step: Step, prepared: Prepared) -> _Preview:
    assert isinstance(step, NewColumn)
    after, classes = step.apply(prepared.table, prepared.recipe.target), prepared.training.class_attribute
    words, made = gap_words(step, after), after.attributes[-1]
    groups = RowsByClass.of(classes, after.weights)
    if not (bars := distribution(made, groups)).distinct:
        raise UserError("No row has the values that it is made from.")
    return _Preview(words, measured(made), bars, spoken_labels(classes) if groups.labels else ())
