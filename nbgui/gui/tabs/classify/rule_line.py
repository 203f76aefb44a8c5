"""The decision rule among the settings. It shows only while there is one."""

from PySide6.QtWidgets import QWidget

from nbgui.core.bayes.decision import LIKELIEST
from nbgui.core.data.labels import spoken_labels
from nbgui.core.reports.decision import rule_name, rule_sentence
from nbgui.gui.dialogs.rule import RuleDialog
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import icon_button
from nbgui.gui.widgets.layout import row
from nbgui.gui.widgets.text import ElidedLabel, label, tooltip


class RuleLine(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.name = ElidedLabel()
        change = icon_button("edit", "Change the decision rule", self._change)
        clear = icon_button(
            "close", "Answer the likeliest class again", lambda: workspace.rules.set(LIKELIEST)
        )
        self.setLayout(row(label("Rule", "heading"), 8, (self.name, 1), change, clear, gap=0))
        workspace.rules.changed.connect(self._follow)
        self._follow()

    def _change(self) -> None:
        RuleDialog(self, self._workspace, self._workspace.current_test).open()

    def _follow(self) -> None:
        rule = self._workspace.rule
        self.setHidden(rule.is_likeliest)
        if not rule.is_likeliest:
            labels = spoken_labels(self._workspace.training.class_attribute)
            self.name.setText(rule_name(rule, labels))
            self.name.setToolTip(tooltip(rule_sentence(rule, labels)))
