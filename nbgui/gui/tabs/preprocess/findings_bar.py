"""The data check's findings, one at a time on one line."""

from functools import reduce

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QPushButton

from nbgui.core.formatting import listed
from nbgui.core.glossary import meaning
from nbgui.core.steps.checks import Finding, joint_fix
from nbgui.core.steps.editing import with_step
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import button, disable_because, named
from nbgui.gui.widgets.layout import holder, row
from nbgui.gui.widgets.messages import MessageBar
from nbgui.gui.widgets.text import tooltip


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
        self._had_focus: QPushButton | None = None
        # Those that come, go or change their words stand on the left, where they push no other.
        self._buttons_in_order = self._all, self._fix, self._look, _, self._more = (
            button("", self._fix_all, kind="link"),
            button("", lambda: workspace.add_step(self._finding.fix), kind="link"),
            button("Show", lambda: self.look_wanted.emit(self._finding.attribute), kind="link"),
            button("Dismiss", self._dismiss_one, kind="link"),
            button("Next", self._next, kind="link"),
        )
        self._choices = holder(row(*self._buttons_in_order, gap=0))
        line = self.layout()
        assert isinstance(line, QBoxLayout)
        line.addWidget(self._choices)
        workspace.opened.connect(self._start_afresh)

    def wait(self) -> None:
        """The data has changed. The bar keeps its room until the check is back, so that nothing jumps."""
        if self._findings:
            self._findings = []
            self._had_focus = next((each for each in self._buttons_in_order if each.hasFocus()), None)
            self._choices.setEnabled(False)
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
            self._had_focus = None
            self.clear()
            return
        self._place %= count
        finding, alike = self._finding, self._alike()
        place = f" ({self._place + 1:,} of {count:,})" if count > 1 else ""
        self.say(finding.sentence + place, "warning")
        for made, text, tip in (
            (self._fix, finding.remedy, ""),
            (self._all, f"Fix all {len(alike):,} like this", "\n".join(each.sentence for each in alike[:12])),
        ):
            named(made, text, tip).setText(text)
        self._all.setVisible(len(alike) > 1)
        disable_because(self._look, "It is about whole rows." if finding.attribute is None else None)
        disable_because(self._more, None if count > 1 else "This is the only finding.")
        self._choices.setEnabled(True)
        if self._had_focus is not None:
            (self._had_focus if self._had_focus.isVisible() else self._fix).setFocus()
            self._had_focus = None

    @property
    def _finding(self) -> Finding:
        return self._findings[self._place]

    def _alike(self) -> list[Finding]:
        return [other for other in self._findings if other.kind and other.kind == self._finding.kind]

    def _fix_all(self) -> None:
        workspace, steps = self._workspace, joint_fix(self._alike())
        text = listed([step.describe(workspace.data.table) for step in steps], most=2)
        workspace.change_recipe(reduce(with_step, steps, workspace.recipe), text)

    def _dismiss_one(self) -> None:
        self._dismissed.add(self._findings.pop(self._place).key)
        self._show()

    def _next(self) -> None:
        self._place += 1
        self._show()
