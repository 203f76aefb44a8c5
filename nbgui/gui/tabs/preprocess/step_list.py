"""The steps in the order in which they run, each with a way to take it out."""

from typing import Any

from PySide6.QtCore import QModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QMenu, QStyleOptionViewItem

from nbgui.core.bayes.options import CutMethod
from nbgui.core.glossary import meaning
from nbgui.core.steps.base import LearnedStep, Step, names
from nbgui.core.steps.learned import Discretize
from nbgui.core.steps.new_columns import AddColumns
from nbgui.core.steps.prepare import Prepared, StepOutcome
from nbgui.gui.look.icons import icon
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.table import CellDelegate, Table
from nbgui.gui.widgets.table_model import Index, TableModel
from nbgui.gui.widgets.text import RIGHT, draw_text, text_width, tooltip

NUMBER, WORDS, TAKE_OUT = range(3)


class _Model(TableModel):
    prepared: Prepared

    def remark(self, position: int) -> tuple[str, str]:
        """A few words to stand beside a step, and what they mean."""
        return _remark(self.prepared.recipe.steps[position], self.prepared.outcomes[position], self.prepared)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            return super().data(index, role)
        text = f"{self.prepared.outcomes[index.row()].description}\n{self.remark(index.row())[1]}".strip()
        text = "Take this step out (Del)" if index.column() == TAKE_OUT else text
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class _Delegate(CellDelegate):
    def paint_cell(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, box = index.model(), QRectF(option.rect)
        assert isinstance(model, _Model)
        if index.column() == TAKE_OUT:
            square = QRect(0, 0, option.rect.height() - 12, option.rect.height() - 12)
            square.moveCenter(option.rect.center())
            icon("close").paint(painter, square)
        elif index.column() == NUMBER:
            draw_text(painter, box, index.data(), "faint", align=RIGHT)
        else:
            remark = model.remark(index.row())[0]
            skipped = model.prepared.outcomes[index.row()].skipped_because
            room = max(box.width() - text_width(index.data()) - 12, box.width() / 2 if skipped else 60)
            room = min(room, text_width(remark, "small"))
            draw_text(painter, box.adjusted(0, 0, -room - 8, 0), index.data(), "faint" if skipped else "text")
            box.setLeft(box.right() - room)
            draw_text(painter, box, remark, "warning" if skipped else "muted", "small", RIGHT)


class StepList(Table):
    def __init__(self, workspace: Workspace) -> None:
        self._model = _Model()
        super().__init__(workspace.jobs, "Steps", self._model)
        self._workspace = workspace
        self.setItemDelegate(_Delegate(self))
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()
        self.horizontalHeader().setMinimumSectionSize(0)
        self.setMinimumHeight(self.verticalHeader().defaultSectionSize())
        self.clicked.connect(self._click)

    def show_data(self, prepared: Prepared) -> None:
        count, grown = len(prepared.outcomes), len(prepared.outcomes) > self.cells.rowCount()
        old = set(self._model.prepared.recipe.steps) if self.cells.columns else set()
        self._model.prepared = prepared
        numbers = Column("Number", range(1, count + 1), width=16 + 8 * len(str(count)))
        words = Column("Step", [outcome.description for outcome in prepared.outcomes], width=80, stretch=True)
        self.show_columns([numbers, words, Column("", [""] * count, width=30)])
        new = [position for position, step in enumerate(prepared.recipe.steps) if step not in old]
        if grown and new:
            self.updateGeometries()
            self.scrollTo(self.cells.index(new[-1], NUMBER))

    def fill_menu(self, menu: QMenu) -> None:
        if (position := self.current_row()) is not None:
            menu.addAction(icon("close"), "Take this step out\tDel", lambda: self._take_out(position))
        menu.addAction(icon("copy"), "Copy", self.copy)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.current_row()
        if row is not None and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._take_out(row)
        else:
            super().keyPressEvent(event)

    def _click(self, index: QModelIndex) -> None:
        if index.column() == TAKE_OUT:
            self._take_out(index.row())

    def _take_out(self, position: int) -> None:
        # The list may be behind the recipe while steps are being applied.
        step, steps = self._model.prepared.recipe.steps[position], self._workspace.recipe.steps
        if step in steps:
            self._workspace.remove_step(
                position if steps[position : position + 1] == (step,) else steps.index(step)
            )


def _remark(step: Step, outcome: StepOutcome, prepared: Prepared) -> tuple[str, str]:
    if outcome.skipped_because:
        return f"Skipped: {outcome.skipped_because}", f"Skipped: {outcome.skipped_because}"
    lineage = prepared.lineage if isinstance(step, AddColumns) else None
    if lineage and lineage.makers.get(prepared.training.target) is step and (kin := lineage.withheld()):
        return f"as the class, it leaves out {names(prepared.table, tuple(kin))}", meaning("kin-of-class")
    if not isinstance(step, LearnedStep):
        return "", ""
    if step.attributes == (prepared.training.target,):
        return "makes the classes", "The classes are settled once, before any rows are held out for a test."
    if isinstance(step, Discretize) and step.rule.method is CutMethod.MANUAL:
        return "fixed in every fold", meaning("cuts-by-hand")
    return "refitted in each fold", meaning("learned-step")
