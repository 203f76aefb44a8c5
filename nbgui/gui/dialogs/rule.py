"""Choosing how chances become answers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import permutations

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QComboBox, QWidget

from nbgui.core.bayes.decision import HIGHEST_COST, LIKELIEST, Rule, Threshold
from nbgui.core.data.labels import spoken_labels
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.runs import Run
from nbgui.core.evaluation.score import class_that_matters
from nbgui.core.formatting import short
from nbgui.core.glossary import meaning
from nbgui.core.reports.decision import mistake_words
from nbgui.core.reports.verdict import verdict
from nbgui.gui.look import theme
from nbgui.gui.look.theme import GAP
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.controls import Segmented, button, combo, disable_because
from nbgui.gui.widgets.dialogs import Dialog
from nbgui.gui.widgets.layout import STRETCH, column, holder, row, scrolling
from nbgui.gui.widgets.number_field import NumberField
from nbgui.gui.widgets.text import ElidedLabel, label

_LIKELIEST, _COSTS, _THRESHOLD = range(3)
_KINDS = {"Likeliest class": "likeliest-class", "Least cost": "least-cost", "Threshold": "threshold"}
# With more classes, only the mistakes that the user picks are listed.
_MOST_LISTED_WHOLE = 3
_MOST_LINES_IN_SIGHT = 6


class RuleDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace, run: Run | None) -> None:
        """For the classes of `run`, on whose rows it tries the rule; or else for those of the open data."""
        super().__init__(parent, "Decision rule", workspace.jobs)
        self._workspace, self._run = workspace, run
        training = run.setup.prepared.training if run else workspace.training
        self._labels = spoken_labels(training.class_attribute)
        self._given = run.setup.rule if run else workspace.rule
        self.costs: dict[tuple[int, int], NumberField] = {}

        self.kind = Segmented("Kind of rule", list(_KINDS))
        self.kind.set_index(_THRESHOLD if self._given.threshold else _COSTS)
        self.kind.changed.connect(self._follow)
        self._meaning, self.outlook = label(role="muted", wrap=True), label(wrap=True)
        matters = class_that_matters(training.class_weights, self._given)
        self._threshold_line = self._threshold_part(self._given.threshold or Threshold(matters, 0.5))
        self._cost_part = self._costs_part()
        apply = button("Apply", self._apply, kind="primary", default=True)
        self.setLayout(
            column(
                label("How should a chance become an answer?", "lead"),
                column(self.kind, self._meaning),
                self._threshold_line,
                self._cost_part,
                self.outlook,
                STRETCH,
                row(STRETCH, button("Cancel", self.reject), apply),
                gap=2 * GAP,
                margin=3 * GAP,
            )
        )
        self.setFixedWidth(round(theme.scaled(560)))
        for signal in (workspace.opened, workspace.data_changed):
            signal.connect(self.reject)
        self._follow()
        first = self.chance if self._given.threshold else next(iter(self.costs.values()), self.answer)
        first.setFocus(Qt.FocusReason.TabFocusReason)

    def rule(self) -> Rule:
        rule, given = LIKELIEST, self._given.threshold
        if self.kind.index == _LIKELIEST:
            return rule
        for (actual, answer), field in self.costs.items():
            rule = rule.costing(actual, answer, field.value())
        if self.kind.index == _THRESHOLD:
            typed = Threshold(self.of_class.currentIndex(), self.chance.value() / 100)
            untouched = given and (given.of_class, _percent(given)) == (typed.of_class, self.chance.value())
            rule = replace(rule, threshold=given if untouched else typed)
        return rule

    def _classes(self, name: str, chosen: int, changed: Callable[..., object]) -> QComboBox:
        made = combo(name, [short(text) for text in self._labels])
        made.setCurrentIndex(chosen)
        made.activated.connect(changed)
        return made

    def _threshold_part(self, threshold: Threshold) -> QWidget:
        self.of_class = self._classes("Class to answer", threshold.of_class, self._follow)
        self.chance = NumberField(
            "Threshold", 0, 100, self._follow, value=_percent(threshold), decimals=12, suffix="%"
        )
        return holder(
            row(label("Answer"), (self.of_class, 1), label("when its chance is at least"), self.chance)
        )

    def _costs_part(self) -> QWidget:
        count = len(self._labels)
        self._lines = column(STRETCH, gap=4)
        self._list = scrolling(self._lines)
        self.actual = self._classes("Actual class", 0, self._follow)
        self.answer = self._classes("Wrong answer", 1, self._follow)
        self.add = button("Add", self._add_picked, icon="add", tip="Give this mistake a cost of its own")
        picker = row(label("Answering"), (self.answer, 1), label("when it is"), (self.actual, 1), self.add)
        whole = count <= _MOST_LISTED_WHOLE
        others = holder(column(picker, label("Every other mistake costs 1.", "small")))
        part = holder(column(self._list, others))
        others.setHidden(whole)
        matrix = self._given.cost_matrix(count)
        pairs = permutations(range(count), 2) if whole else (entry[:2] for entry in self._given.costs)
        for actual, answer in pairs:
            self._add_line(actual, answer, float(matrix[actual, answer]))
        return part

    def _add_line(self, actual: int, answer: int, cost: float) -> NumberField:
        words = f"A{mistake_words(self._labels, actual, answer, 24)[1:]} costs"
        field = NumberField(words, 0, HIGHEST_COST, self._follow, value=cost, decimals=6)
        self.costs[actual, answer] = field
        self._lines.insertLayout(self._lines.count() - 1, row((ElidedLabel(words), 1), field))
        return field

    def _add_picked(self) -> None:
        field = self._add_line(self.actual.currentIndex(), self.answer.currentIndex(), 1)
        self._follow()
        field.show()
        field.selectAll()
        field.setFocus(Qt.FocusReason.TabFocusReason)
        QTimer.singleShot(0, field, partial(self._list.ensureWidgetVisible, field))

    def _follow(self, *changed: object) -> None:
        kind, picked = self.kind.index, (self.actual.currentIndex(), self.answer.currentIndex())
        self._meaning.setText(meaning(list(_KINDS.values())[kind]))
        self._threshold_line.setVisible(kind == _THRESHOLD)
        self._cost_part.setVisible(kind != _LIKELIEST)
        line = max((field.sizeHint().height() + 4 for field in self.costs.values()), default=0)
        self._list.setFixedHeight(line * min(len(self.costs), _MOST_LINES_IN_SIGHT))
        taken = "That mistake is listed already." if picked in self.costs else None
        disable_because(self.add, "Pick two different classes." if picked[0] == picked[1] else taken)
        result = self._run.outcome if self._run else None
        if isinstance(result, Result):
            rule = self.rule()
            self._workspace.jobs.submit(self, lambda _: _outlook(result.under(rule)), self._show_outlook)

    def _show_outlook(self, words: str) -> None:
        self.outlook.setText(words)
        self.make_room_for_text()

    def _apply(self) -> None:
        self._workspace.rules.set(self.rule(), self._run)
        self.accept()


def _percent(threshold: Threshold) -> float:
    return float(f"{100 * min(threshold.chance, 1):.14g}")


def _outlook(result: Result) -> str:
    said = verdict(result)
    return f"{said.headline} {said.baseline if said.score.costing else ''}".strip()
