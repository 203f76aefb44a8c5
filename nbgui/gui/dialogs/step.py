"""The small dialog in which a step is set up."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFormLayout, QWidget

from nbgui.core.errors import UserError
from nbgui.core.steps.base import Step
from nbgui.core.steps.editing import effect
from nbgui.core.steps.prepare import Prepared
from nbgui.gui.look import theme
from nbgui.gui.look.theme import GAP
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import button
from nbgui.gui.widgets.dialogs import Dialog
from nbgui.gui.widgets.layout import column, row
from nbgui.gui.widgets.messages import MessageBar
from nbgui.gui.widgets.text import ElidedLabel, label

Outlook = TypeVar("Outlook")


class StepDialog(Dialog):
    """Fill `form`, implement step(), call try_out() on each change, and open() it.

    The step is tried in the worker first, so that one that cannot work is never added.
    """

    breadth = 480
    foresee = staticmethod(effect)  # What the step would do, in words.

    def __init__(self, workspace: Workspace, parent: QWidget, title: str, explanation: str) -> None:
        super().__init__(parent, title, workspace.jobs)
        self.workspace, self.prepared = workspace, workspace.data
        self.form = QFormLayout(horizontalSpacing=12, verticalSpacing=GAP)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.outlook = label(role="muted", wrap=True)
        self.refusal = MessageBar(dismissible=False)
        self.apply_button = button("Apply", self._apply, kind="primary", default=True)
        heading = column(ElidedLabel(title, "lead"), label(explanation, "muted", wrap=True), gap=4)
        self._cancel = button("Cancel", self.reject)
        buttons = row((self.outlook, 1), self._cancel, self.apply_button)
        self.setLayout(column(heading, (self.form, 1), self.refusal, buttons, gap=2 * GAP, margin=3 * GAP))
        self.setFixedWidth(round(theme.scaled(self.breadth)))
        workspace.opened.connect(self.reject)
        workspace.data_changed.connect(self._follow_data)

    def step(self) -> Step:
        """The step as the form has it. Raise UserError to say what is still needed."""
        raise NotImplementedError

    def try_out(self) -> None:
        self.refusal.clear()
        self.attempt(self.foresee, self.outlook.setText, lambda error: self.outlook.clear())

    def showEvent(self, event: QShowEvent) -> None:
        # The form was filled after the buttons were made, and would come after them.
        self.setTabOrder(self.previousInFocusChain() or self, self._cancel)
        self.setTabOrder(self._cancel, self.apply_button)
        self.focus_first()
        super().showEvent(event)

    def focus_first(self) -> None:
        self.apply_button.setFocus()
        self.focusNextChild()

    def _follow_data(self) -> None:
        before, self.prepared = self.prepared, self.workspace.data
        if len(self.prepared.table.attributes) < len(before.table.attributes):
            self.reject()  # The form may name a column that is gone.

    def _apply(self) -> None:
        self.attempt(effect, lambda outlook: self._add(), self._refuse)

    def _add(self) -> None:
        self.workspace.add_step(self.step())
        self.accept()

    def _refuse(self, error: UserError) -> None:
        self.refusal.say(str(error), "problem")
        self.make_room_for_text()

    def attempt(
        self,
        work: Callable[[Step, Prepared], Outlook],
        done: Callable[[Outlook], object],
        failed: Callable[[UserError], object],
    ) -> None:
        jobs, prepared = self.workspace.jobs, self.prepared
        jobs.cancel(self)
        try:
            step = self.step()
        except UserError as error:
            failed(error)
        else:
            jobs.submit(self, lambda progress: work(step, prepared), done, failed=failed)
