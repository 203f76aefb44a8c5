"""The choice of test."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from nbgui.core.evaluation.plan import MAX_REPEATS, Method
from nbgui.core.formatting import counted
from nbgui.core.glossary import meaning
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.classify.other_files import choose_test_file
from nbgui.gui.widgets.controls import button, combo, tick_box
from nbgui.gui.widgets.layout import column, holder, row
from nbgui.gui.widgets.number_field import NumberField
from nbgui.gui.widgets.text import ElidedLabel, label, tooltip

# (method, leave one out): (title, glossary key)
_KINDS = {
    (Method.CROSS_VALIDATION, False): ("Cross-validation", "cross-validation"),
    (Method.CROSS_VALIDATION, True): ("Leave-one-out", "leave-one-out"),
    (Method.SPLIT, False): ("Percentage split", "percentage-split"),
    (Method.TEST_FILE, False): ("Test file", "test-file"),
    (Method.TRAINING_SET, False): ("Training set (optimistic)", "training-set"),
}
_LARGEST_SEED = 2**31 - 1


class PlanPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.kind = combo("Kind of test", [title for title, _ in _KINDS.values()])
        for index, (_, key) in enumerate(_KINDS.values()):
            self.kind.setItemData(index, tooltip(meaning(key)), Qt.ItemDataRole.ToolTipRole)
        self.kind.activated.connect(self._choose_kind)
        self.folds = self._whole("folds", "Folds", 2, 1_000_000, meaning("fold"))
        self.repeats = self._whole("repeats", "Repeats", 1, MAX_REPEATS, meaning("repeats"))
        self.seed = self._whole("seed", "Seed", -_LARGEST_SEED, _LARGEST_SEED, meaning("test-seed"))
        self.percent = NumberField(
            "Train on %",
            0.01,
            99.99,
            partial(self._set, "percent"),
            decimals=2,
            tip="The share to learn from",
        )
        self.in_order = tick_box(
            "Keep the file’s order", lambda kept: self._set("shuffle", not kept), "Learn from the first rows"
        )
        self.file_name = ElidedLabel(role="muted")
        self.choose_file = button("Choose…", partial(choose_test_file, self, workspace), icon="open")
        self._file_line = holder(row((self.file_name, 1), self.choose_file))
        self._explanation = label(role="small", wrap=True)
        self._boxes = {field: field.titled() for field in (self.folds, self.repeats, self.percent, self.seed)}
        fields = row(*((box, 1) for box in self._boxes.values()))
        parts = (
            row(label("Test", "heading"), (self.kind, 1)),
            fields,
            self.in_order,
            self._file_line,
            self._explanation,
        )
        self.setLayout(column(*parts, gap=6))
        workspace.plan_changed.connect(self._follow)
        self._follow()

    def _whole(self, field: str, name: str, low: int, high: int, tip: str) -> NumberField:
        return NumberField(name, low, high, lambda value: self._set(field, int(value)), tip=tip)

    def _set(self, field: str, value: Any) -> None:
        self._workspace.set_plan(replace(self._workspace.plan, **{field: value}))

    def _choose_kind(self, index: int) -> None:
        method, leave_one_out = list(_KINDS)[index]
        self._workspace.set_plan(replace(self._workspace.plan, method=method, leave_one_out=leave_one_out))
        if method is Method.TEST_FILE and self._workspace.test_file is None:
            choose_test_file(self, self._workspace)

    def _follow(self) -> None:
        plan, test_file = self._workspace.plan, self._workspace.test_file
        kind = plan.method, plan.leave_one_out and plan.method is Method.CROSS_VALIDATION
        in_folds, split = kind == (Method.CROSS_VALIDATION, False), plan.method is Method.SPLIT
        self.kind.setCurrentIndex(list(_KINDS).index(kind))
        self.kind.setToolTip(tooltip(meaning(_KINDS[kind][1])))
        for field, value, shown in (
            (self.folds, plan.folds, in_folds),
            (self.repeats, plan.repeats, in_folds),
            (self.percent, plan.percent, split),
            (self.seed, plan.seed, in_folds or (split and plan.shuffle)),
        ):
            field.show_value(value)
            self._boxes[field].setVisible(shown)
        self.in_order.setChecked(not plan.shuffle)
        self.in_order.setVisible(split)
        self._file_line.setVisible(plan.method is Method.TEST_FILE)
        if test_file is None:
            self.file_name.setText("No file yet")
        else:
            self.file_name.setText(
                f"{test_file.dataset.name} · {counted(test_file.dataset.row_count, 'row')}"
            )
        self._explanation.setText(meaning(_KINDS[kind][1]))
        self._explanation.setVisible(kind[1] or plan.method is Method.TRAINING_SET)
