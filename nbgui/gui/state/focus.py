"""What the user is looking at, shared by the tabs. It is not work, so it is neither saved nor undone."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from nbgui.core.evaluation.runs import Run
from nbgui.core.insight.case import Case


@dataclass(frozen=True)
class RowToExplain:
    # A row of the current data; with a run, an entry of that run's predictions.
    index: int
    run: Run | None = None


class Focus(QObject):
    attribute_changed = Signal()
    class_changed = Signal()
    case_changed = Signal()
    row_changed = Signal()  # The window then turns to Explain.
    densities_wanted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.attribute: int | None = None  # None leaves the choice to the view.
        self.singled_class: int | None = None
        self.case: Case = {}  # Explain's known values, for Densities to mark.
        self.row: RowToExplain | None = None

    def select_attribute(self, index: int | None) -> None:
        if index != self.attribute:
            self.attribute = index
            self.attribute_changed.emit()

    def single_out(self, class_index: int | None) -> None:
        if class_index != self.singled_class:
            self.singled_class = class_index
            self.class_changed.emit()

    def set_case(self, values: Case) -> None:
        self.case = values
        self.case_changed.emit()

    def explain(self, row: RowToExplain) -> None:
        self.row = row
        self.row_changed.emit()

    def show_densities(self, index: int) -> None:
        self.select_attribute(index)
        self.densities_wanted.emit()

    def clear(self) -> None:
        """For other data. It is silent, as the workspace signals that change itself."""
        self.attribute, self.singled_class, self.case, self.row = None, None, {}, None
