"""Turning a class of numbers, dates or text into categories, from the message that asks for it."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from nbgui.core.bayes.options import MAX_BINS, CutMethod, CutRule, ModelKind
from nbgui.core.bayes.training_data import NeedsCategories
from nbgui.core.data.dataset import Kind
from nbgui.core.errors import UserError
from nbgui.core.evaluation.evaluate import TooManyFolds
from nbgui.core.evaluation.plan import Plan
from nbgui.core.insight.question import classes_made
from nbgui.core.steps.base import Step
from nbgui.core.steps.conversions import ChangeType, DatePart, TakeDatePart
from nbgui.core.steps.editing import parse_cuts
from nbgui.core.steps.learned import Discretize
from nbgui.gui.dialogs.step import StepDialog
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import combo, named
from nbgui.gui.widgets.messages import Actions, EmptyState
from nbgui.gui.widgets.number_field import NumberField, decimal_mark

OFFER = "Turn it into categories…"
# With no more distinct numbers than this, they are probably codes or grades.
_FEW_VALUES = 12

_Way = Kind | CutMethod | DatePart
_WAYS: dict[Kind, dict[_Way, str]] = {
    Kind.NUMERIC: {
        CutMethod.EQUAL_FREQUENCY: "Bins that hold equally many rows",
        CutMethod.EQUAL_WIDTH: "Bins of equal width",
        CutMethod.MANUAL: "Bins between cuts that I type",
        Kind.NOMINAL: "One for each number",
    },
    Kind.DATE: {
        DatePart.MONTH: "One for each month",
        DatePart.WEEKDAY: "One for each weekday",
        Kind.NOMINAL: "One for each date",
    },
}


def remedies(error: UserError, workspace: Workspace, parent: QWidget) -> Actions:
    """The buttons to show beside a problem."""
    if isinstance(error, TooManyFolds):
        plan = replace(workspace.plan, leave_one_out=False, folds=Plan().folds)
        fewer = "Use 10 folds", lambda: workspace.set_plan(plan)
        classic = "Use Classic", lambda: workspace.change_options(model=ModelKind.CLASSIC)
        return [fewer] if workspace.training.chooses else [fewer, classic]
    fix = OFFER, lambda: offer_categories(workspace, parent)
    return [fix] if isinstance(error, NeedsCategories) else []


def offer_categories(workspace: Workspace, parent: QWidget) -> None:
    """Ask how, without blocking. Text can go only one way, and is changed at once."""
    training = workspace.training
    if training.class_attribute.kind is Kind.TEXT:
        workspace.add_step(ChangeType((training.target,), Kind.NOMINAL))
    elif training.class_attribute.kind in _WAYS:
        CategoriesDialog(workspace, parent).open()


class CategoryFields:
    """The rows of a form that say how numbers or dates become categories. They hide for other kinds."""

    def __init__(self, form: QFormLayout, changed: Callable[[], object]) -> None:
        self._form, self._changed = form, changed
        self._ways: list[_Way] = []
        self.way = combo("Categories")
        self.bins = NumberField("Bins", 2, MAX_BINS, lambda _: changed(), value=2)
        self.cuts = named(QLineEdit(placeholderText="For example 10, 20.5"), "Cuts")
        for field in (self.way, self.bins, self.cuts):
            form.addRow(field.accessibleName(), field)
            form.setRowVisible(field, False)
        self.way.currentIndexChanged.connect(self._follow_way)
        self.cuts.textEdited.connect(lambda: changed())

    def turn_to(self, kind: Kind, one_each: bool = False) -> None:
        """`one_each` starts with a category for each number."""
        ways = _WAYS.get(kind, {})
        self._ways = list(ways)
        self.cuts.clear()
        with QSignalBlocker(self.way):
            self.way.clear()
            self.way.addItems(list(ways.values()))
            if one_each:
                self.way.setCurrentIndex(self._ways.index(Kind.NOMINAL))
        self._follow_way()

    def step(self, target: int) -> Step | None:
        """None for a kind that needs none."""
        if (way := self._chosen_way()) is None:
            return None
        if isinstance(way, Kind):
            return ChangeType((target,), way)
        if isinstance(way, DatePart):
            return TakeDatePart((target,), way)
        if way is not CutMethod.MANUAL:
            return Discretize((target,), CutRule(way, int(self.bins.typed_value())))
        if cuts := parse_cuts(self.cuts.text(), decimal_mark()):
            return Discretize((target,), CutRule(way, cuts=cuts))
        raise UserError("Type at least one cut.")

    def _chosen_way(self) -> _Way | None:
        return self._ways[self.way.currentIndex()] if self._ways else None

    def _follow_way(self) -> None:
        way = self._chosen_way()
        self._form.setRowVisible(self.way, way is not None)
        self._form.setRowVisible(self.bins, way in (CutMethod.EQUAL_FREQUENCY, CutMethod.EQUAL_WIDTH))
        self._form.setRowVisible(self.cuts, way is CutMethod.MANUAL)
        self._changed()


class CategoriesDialog(StepDialog):
    foresee = staticmethod(classes_made)

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        self._target = workspace.training.target
        attribute = workspace.training.class_attribute
        explanation = "Naive Bayes predicts categories. Choose how to make them."
        super().__init__(workspace, parent, f"Turn {attribute.name} into categories", explanation)
        self.fields = CategoryFields(self.form, self.try_out)
        self.fields.turn_to(attribute.kind)
        if attribute.kind is Kind.NUMERIC:
            workspace.jobs.submit(self, lambda progress: len(attribute.ranking.values), self._suggest)

    def step(self) -> Step:
        step = self.fields.step(self._target)
        assert step is not None
        return step

    def _suggest(self, distinct: int) -> None:
        if distinct <= _FEW_VALUES:
            self.fields.turn_to(Kind.NUMERIC, one_each=True)
        else:
            self.try_out()


def explain_obstacle(empty: EmptyState, error: UserError, workspace: Workspace) -> None:
    empty.say("There is no model to show", str(error), remedies(error, workspace, empty))
