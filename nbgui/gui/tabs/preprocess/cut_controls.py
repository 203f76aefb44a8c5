"""Choosing how to cut an attribute into bins, with the cuts previewed on its histogram."""

from collections.abc import Sequence
from typing import cast

from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from nbgui.core.bayes.options import MAX_BINS, CutMethod, CutRule
from nbgui.core.data.summary import tells_classes
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted
from nbgui.core.glossary import meaning
from nbgui.core.steps.editing import (
    cut_texts,
    cuttable,
    parse_cuts,
    preview_cuts,
    rule_in_force,
    without_cuts,
)
from nbgui.core.steps.learned import Discretize
from nbgui.core.steps.prepare import Prepared
from nbgui.gui.plots.histogram import HistogramPlot
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import button, combo, disable_because, icon_button, named
from nbgui.gui.widgets.layout import STRETCH, column, row
from nbgui.gui.widgets.number_field import NumberField, decimal_mark
from nbgui.gui.widgets.text import label, tooltip

NEEDS_CLASSES = "MDL cuts by the class, so it needs a class with categories and cannot cut the class itself."

# The name of each method, and its term in the glossary.
_METHODS = {
    CutMethod.MDL: ("MDL", "mdl"),
    CutMethod.EQUAL_WIDTH: ("Equal width", "equal-width"),
    CutMethod.EQUAL_FREQUENCY: ("Equal frequency", "equal-frequency"),
    CutMethod.MANUAL: ("By hand", "cuts-by-hand"),
}
_BY_COUNT = CutMethod.EQUAL_WIDTH, CutMethod.EQUAL_FREQUENCY
_THIS, _SELECTED, _ALL = range(3)


class CutControls(QWidget):
    _prepared: Prepared
    _index: int

    def __init__(self, workspace: Workspace, plot: HistogramPlot) -> None:
        super().__init__()
        self._workspace, self._plot = workspace, plot
        # None while the worker looks for them, or what is typed makes no sense.
        self._cuts: tuple[float, ...] | None = None
        self._selected: Sequence[int] = ()
        self._several = False
        self._stands_in = False  # Equal frequency does so only while MDL is impossible.
        self._subject: tuple[object, ...] = ()
        self.method = combo("How to cut", [name for name, _ in _METHODS.values()], letters=11)
        self.bins = NumberField("Bins", 2, MAX_BINS, lambda _: self._preview(), value=10, suffix=" bins")
        self.typed = named(QLineEdit(), "Cuts", meaning("cut"))
        self.typed.setMinimumWidth(64)
        self.scope = combo("Which attributes", ["This one", "Selected", "All numeric"], letters=8)
        self.apply_button = button("Apply", lambda: self._apply(self.scope.currentIndex()), kind="primary")
        self.remove_button = icon_button("delete", "Remove the cuts", self._remove)
        self.note = label(role="small", wrap=True)
        title = label("Discretize", "strong", tip=meaning("discretize"))
        fields = self.method, self.bins, (self.typed, 100), STRETCH, self.remove_button, self.scope
        self.setLayout(column(row(title, *fields, self.apply_button), self.note, gap=4))
        self.method.activated.connect(self._preview)
        self.scope.activated.connect(self._explain)
        self.typed.textEdited.connect(self._read_typed)
        self.typed.returnPressed.connect(self.apply_button.click)
        plot.cuts_edited.connect(self._take_from_plot)

    def turn_to(self, prepared: Prepared, index: int) -> None:
        """Show the cuts in force, if any. Cuts being set by hand outlast changes to other attributes."""
        self._prepared, self._index = prepared, index
        in_force, method = rule_in_force(prepared, index), self._method()
        subject = prepared.original, index, in_force
        if self._stands_in and method is CutMethod.EQUAL_FREQUENCY:
            method = CutMethod.MDL
        self._offer(self.method, 0, self._mdl_possible())
        if subject != self._subject and in_force is not None:
            method, self._cuts = in_force.method, in_force.cuts
            if method in _BY_COUNT:
                self.bins.show_value(in_force.bins)
        elif subject != self._subject and (method is CutMethod.MANUAL or subject[:1] != self._subject[:1]):
            method = CutMethod.MDL
        self._stands_in = method is CutMethod.MDL and not self._mdl_possible()
        if self._stands_in:
            method = CutMethod.EQUAL_FREQUENCY
        if subject != self._subject and in_force is None and index == prepared.training.target:
            self.bins.show_value(2)  # Classes are mostly wanted as low and high.
        self._subject = subject
        self._set_method(method)
        self._offer_scopes()
        self._preview()

    def put_away(self) -> None:
        self._workspace.jobs.cancel(self)
        self._plot.show_cuts(None)
        self.hide()

    def set_selected(self, indices: Sequence[int]) -> None:
        self._selected = indices
        if self._subject and not self.isHidden() and self._prepared is self._workspace.prepared:
            self._offer_scopes()
            self._explain()

    def _offer_scopes(self) -> None:
        count, is_class = len(self._attributes(_SELECTED)), self._index == self._prepared.training.target
        several, was_several = count > 1 and not is_class, self._several
        self._several = several
        self.scope.setItemText(_SELECTED, f"{count:,} selected" if several else "Selected")
        self._offer(self.scope, _SELECTED, several)
        self._offer(self.scope, _ALL, not is_class)
        if several != was_several or is_class:
            self.scope.setCurrentIndex(_SELECTED if several else _THIS)

    def _offer(self, choice: QComboBox, place: int, enabled: bool) -> None:
        cast(QStandardItemModel, choice.model()).item(place).setEnabled(enabled)

    def _mdl_possible(self) -> bool:
        training = self._prepared.training
        return tells_classes(training.class_attribute) and self._index != training.target

    def _method(self) -> CutMethod:
        return list(_METHODS)[self.method.currentIndex()]

    def _set_method(self, method: CutMethod) -> None:
        self.method.setCurrentIndex(list(_METHODS).index(method))
        tip = meaning(_METHODS[method][1]) + ("" if self._mdl_possible() else f"\n{NEEDS_CLASSES}")
        self.method.setToolTip(tooltip(tip))
        self.bins.setVisible(method in _BY_COUNT)
        self.typed.setVisible(method not in _BY_COUNT)

    def _rule(self) -> CutRule:
        """Previewed cuts are applied as the rule that found them, so that each fold finds its own."""
        if (method := self._method()) is CutMethod.MANUAL:
            return CutRule(method, cuts=self._cuts or ())
        return CutRule() if method is CutMethod.MDL else CutRule(method, int(self.bins.value()))

    def _attributes(self, scope: int) -> tuple[int, ...]:
        if scope == _THIS:
            return (self._index,)
        every = cuttable(self._prepared)
        return every if scope == _ALL else tuple(sorted(set(every).intersection(self._selected)))

    def _preview(self) -> None:
        self._set_method(self._method())
        prepared, index, rule = self._prepared, self._index, self._rule()
        if rule.method is CutMethod.MANUAL:
            self._set_by_hand(rule.cuts)
            return
        self._show(None)
        self._workspace.jobs.submit(self, lambda progress: preview_cuts(prepared, index, rule), self._show)

    def _set_by_hand(self, cuts: tuple[float, ...], typed: bool = False) -> None:
        self._workspace.jobs.cancel(self)
        self._set_method(CutMethod.MANUAL)
        self._show(cuts[: MAX_BINS - 1], typed)

    def _take_from_plot(self, cuts: tuple[float, ...]) -> None:
        """A cut that is dropped counts at once, so that Undo takes back just that."""
        self._set_by_hand(cuts)
        if not cuts:
            self._remove()
        elif not self._prepared.table.attributes[self._index].left_out:
            self._apply(_THIS)

    def _read_typed(self, text: str) -> None:
        try:
            rule = CutRule(CutMethod.MANUAL, cuts=parse_cuts(text, decimal_mark()))
        except UserError as error:
            self._workspace.jobs.cancel(self)
            self.note.setText(str(error))
            disable_because(self.apply_button, str(error))
        else:
            self._set_by_hand(rule.cuts, typed=True)

    def _show(self, cuts: tuple[float, ...] | None, typed: bool = False) -> None:
        self._cuts = cuts
        if not typed:
            mark, clock = decimal_mark(), self._prepared.table.attributes[self._index].clock
            texts = cut_texts(cuts or (), clock)
            self.typed.setText(("; " if mark == "," else ", ").join(texts).replace(".", mark))
            self.typed.setCursorPosition(0)
        self.typed.setPlaceholderText("…" if cuts is None else "No cuts")
        self._plot.show_cuts(cuts, self._is_in_force())
        self._explain()

    def _is_in_force(self) -> bool:
        return self._rule() == rule_in_force(self._prepared, self._index)

    def _explain(self) -> None:
        attribute, scope = self._prepared.table.attributes[self._index], self.scope.currentIndex()
        is_cut = rule_in_force(self._prepared, self._index) is not None
        disable_because(self.remove_button, None if is_cut else "There are no cuts in use to remove.")
        reason = None
        if (attribute.left_out and scope == _THIS) or not self._attributes(scope):
            reason = "It is left out. Tick it to put it back."
        elif self._method() is CutMethod.MANUAL and not self._cuts:
            reason = "There is no cut yet. Type one, or double-click the histogram."
        done = "These cuts are in use already." if self._is_in_force() and scope == _THIS else None
        disable_because(self.apply_button, reason or done)
        self.note.setText(reason or self._note())

    def _note(self) -> str:
        if self._cuts is None:
            return "Looking for cuts…"
        if not self._cuts and self._method() is CutMethod.MDL:
            return "MDL finds no cut: no split tells the classes apart enough. A single bin adds nothing."
        if not self._cuts:
            return "There is nothing to cut, as it has fewer than two different values."
        state = f"{'In use' if self._is_in_force() else 'Preview'}: {counted(len(self._cuts) + 1, 'bin')}"
        if self._index == self._prepared.training.target:
            return f"{state}, as the classes to predict."
        if self._method() is CutMethod.MANUAL:
            return (
                f"{state}, fixed in every fold. You chose them with all rows in view, so a test may flatter."
            )
        return f"{state}, refitted in each fold. Drag a cut, or double-click to add or delete one."

    def _is_current(self) -> bool:
        """For a moment after other data is opened, these controls still stand for the old."""
        source = self._workspace.source
        return source is not None and source.dataset is self._prepared.original

    def _apply(self, scope: int) -> None:
        try:
            if self._method() in _BY_COUNT:
                self.bins.typed_value()
        except UserError as error:
            self.note.setText(str(error))
            return
        if self._is_current():
            self._workspace.add_step(Discretize(self._attributes(scope), self._rule()))

    def _remove(self) -> None:
        if self._is_current():
            text = f"Remove the cuts of {self._prepared.table.attributes[self._index].name}"
            self._workspace.change_recipe(without_cuts(self._workspace.recipe, [self._index]), text)
