"""The data check's findings, one at a time on one line."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from nbgui.core.glossary import meaning
from nbgui.core.steps.checks import Finding
from nbgui.gui.step_dialog import add_step
from nbgui.gui.widgets.controls import Action
from nbgui.gui.widgets.messages import MessageBar
from nbgui.gui.widgets.text import tooltip
from nbgui.gui.workspace import Workspace


class FindingsBar(MessageBar):
    look_wanted = Signal(int)  # At this attribute.

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(dismissible=False)
        self.setAccessibleName("Data check")
        self.setToolTip(tooltip(meaning("data-check")))
        self._workspace = workspace
        self._findings: list[Finding] = []
        self._dismissed: set[tuple[object, ...]] = set()
        self._place = 0
        workspace.opened.connect(self._start_afresh)

    def wait(self) -> None:
        """The data has changed. The bar keeps its room until the check is back, so that nothing jumps."""
        if self._findings:
            self._findings = []
            self.say("Checking the data again…", "warning")

    def show_findings(self, findings: tuple[Finding, ...]) -> None:
        self._findings = [finding for finding in findings if finding.key not in self._dismissed]
        self._show()

    def _start_afresh(self) -> None:
        self._dismissed.clear()
        self._place = 0
        self.show_findings(())

    def _show(self) -> None:
        if not (count := len(self._findings)):
            self.clear()
            return
        self._place %= count
        finding = self._findings[self._place]
        actions: list[tuple[str, Action]] = [
            (finding.remedy, partial(add_step, self._workspace, finding.fix))
        ]
        if finding.attribute is not None:
            actions.append(("Show", partial(self.look_wanted.emit, finding.attribute)))
        actions.append(("Dismiss", self._dismiss_one))
        if count > 1:
            actions.append((f"Next ({self._place + 1:,} of {count:,})", self._next))
        by_keyboard = self.isAncestorOf(self.window().focusWidget() or self.window())
        self.say(finding.sentence, "warning", actions)
        if by_keyboard:
            last = self.findChildren(QPushButton)[-1]
            last.show()
            last.setFocus()

    def _dismiss_one(self) -> None:
        self._dismissed.add(self._findings.pop(self._place).key)
        self._show()

    def _next(self) -> None:
        self._place += 1
        self._show()
