"""Choosing a row, or making up a case."""

from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QResizeEvent, QValidator
from PySide6.QtWidgets import QSpinBox

from nbgui.core.arrays import Ints
from nbgui.core.bayes.training_data import NO_PREDICTORS
from nbgui.core.bayes.usefulness import by_usefulness
from nbgui.core.data.dataset import Dataset
from nbgui.core.errors import UserError
from nbgui.core.glossary import meaning
from nbgui.core.insight.case import Case
from nbgui.core.insight.case_form import CaseForm
from nbgui.core.insight.explain import Explanation
from nbgui.core.typed_numbers import with_point
from nbgui.gui.explain.message_field import MessageField
from nbgui.gui.explain.value_row import ValueRow
from nbgui.gui.look import theme
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.widgets.controls import button, named, search_field
from nbgui.gui.widgets.layout import STRETCH, Card, column, holder, row, scrolling
from nbgui.gui.widgets.text import label, text_width, tooltip

MOST_ROWS = 40
_SEARCH_FROM = 12
# So many rows are made or refilled between two turns of the event loop.
_ROWS_AT_ONCE = 8


class RowPicker(QSpinBox):
    """Its value is a row's index, or -1 for none. It shows and takes the numbers that row tables show."""

    def __init__(self) -> None:
        super().__init__()
        named(self, "Row to explain", "Type a row's number, or step through the rows")
        self.setKeyboardTracking(False)
        self._table: Dataset | None = None
        self._numbers: Ints = np.zeros(0, dtype=int)
        self.setRange(-1, -1)

    def show_row(self, table: Dataset, index: int | None) -> None:
        if table is not self._table:
            self._table, self._numbers = table, table.row_numbers
            self.setFixedWidth(text_width(f"{self._numbers.max(initial=0)}0") + 44)
        with QSignalBlocker(self):
            self.setRange(-1 if index is None else 0, table.row_count - 1)
            self.setSpecialValueText("–" if index is None else "")
            self.setValue(-1 if index is None else index)

    def textFromValue(self, index: int) -> str:
        return str(self._numbers[index] + 1) if 0 <= index < len(self._numbers) else ""

    def valueFromText(self, text: str) -> int:
        found = self._find(text)
        return self.value() if found is None else found

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        known = self._find(text) is not None
        return QValidator.State.Acceptable if known else QValidator.State.Intermediate, text, position

    def _find(self, text: str) -> int | None:
        try:
            number = float(with_point(text.strip(" –"), whole=True))
        except UserError:
            return None
        # A row that was drawn twice has its number twice.
        if self.textFromValue(self.value()) == f"{number:.15g}":
            return self.value()
        return next(map(int, np.flatnonzero(self._numbers == number - 1)), None)


class CasePanel(Card):
    value_changed = Signal(int, object)  # An attribute's index, and its value or None.

    def __init__(self, jobs: Jobs, presenting: bool) -> None:
        self.undo = undo = button("Undo changes", kind="link", tip="Back to the row's own values")
        self.back = back = button(
            "Back to my case", kind="link", tip="Bring back the values that you entered"
        )
        super().__init__("Case", header=(undo, back))
        self.rows: list[ValueRow] = []
        self.texts: list[MessageField] = []  # They stand above the rows.
        self._contrast: tuple[Explanation, int, int] | None = None
        self._jobs, self._presenting = jobs, presenting
        self._order: list[int] | None = None
        self._form: CaseForm | None = None
        self._case: Case = {}
        self._listed: list[int] = []
        self._filled = 0
        self._filler = QTimer(self, singleShot=True, interval=0)
        self._filler.timeout.connect(self._fill)
        self.picker = RowPicker()
        self.typical = button("Typical", tip=meaning("typical-case"))
        self.blank = button("All unknown", tip="Start from knowing nothing")
        self._of = label(role="muted")
        self.search = search_field("Find an attribute", self._relist)
        self.note = label(role="small", wrap=True)
        self._texts, self._list = column(), column(4, STRETCH)
        self._area = scrolling(column((self._texts, 100), (self._list, 1), gap=0))
        sources = holder(row(label("Row", "muted"), self.picker, self._of, STRETCH, self.typical, self.blank))
        for part, stretch in ((sources, 0), (self.search, 0), (self._area, 1), (self.note, 0)):
            self.body.addWidget(part, stretch)
        sources.setVisible(not presenting)
        self.title.setToolTip(tooltip(meaning("case")))
        self.title.setMinimumHeight(undo.sizeHint().height())
        theme.events.changed.connect(self._relist)

    def show_source(self, title: str, table: Dataset, row_index: int | None, changed: bool) -> None:
        self.title.setText(title)
        self.picker.show_row(table, row_index)
        self._of.setText(f"of {table.row_count:,}" if table.origins is None and row_index is not None else "")
        self.undo.setVisible(changed)

    def show_case(self, form: CaseForm, case: Case) -> None:
        self._case = case
        if form is not self._form:
            self._form, self._order = form, form.order
            self._jobs.cancel(self)
            if form.order is None:
                self._jobs.submit(self, partial(by_usefulness, form.training), self._take_order)
            self.search.setVisible(not self._presenting and len(form.training.predictors) >= _SEARCH_FROM)
            self.search.clear()
            self._relist()
        for line in self._controls:
            line.show_value(case.get(line.index))

    def shade(self, explanation: Explanation, favoured: int, rival: int) -> None:
        self._contrast = explanation, favoured, rival
        for text in self.texts:
            text.shade(*self._contrast)

    def reveal(self, index: int) -> None:
        """Bring an attribute's control into view, and give it the keyboard."""
        if self._form is None:
            return
        if all(line.index != index for line in self._controls) and not self._presenting:
            self.search.setText(self._form.training.table.attributes[index].name)
        for line in self._controls:
            if line.index == index:
                self._area.ensureWidgetVisible(line)
                line.take_focus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        width = self._name_width()
        for line in self.rows:
            line.name.setFixedWidth(width)

    @property
    def _controls(self) -> list[MessageField | ValueRow]:
        return [*(text for text in self.texts if not text.isHidden()), *self.rows[: self._filled]]

    def _take_order(self, order: list[int]) -> None:
        self._order = order
        self._relist()

    def _relist(self) -> None:
        if (form := self._form) is None:
            return
        wanted, attributes = self.search.text().strip().casefold(), form.training.table.attributes
        found = [
            index
            for index in self._order or form.training.predictors
            if wanted in attributes[index].name.casefold()
        ]
        found.sort(key=lambda index: attributes[index].name.casefold() != wanted)
        texts = [index for index in found[:MOST_ROWS] if attributes[index].as_words][:_SEARCH_FROM]
        self._listed = [index for index in found[:MOST_ROWS] if not attributes[index].as_words]
        self._filled = 0
        self._show_texts({index: attributes[index].name for index in texts})
        self._list.setSpacing(24 if self._presenting else 12 if self.search.isHidden() else 4)
        self.note.setText(self._note(len(found), len(texts), len(form.training.predictors)))
        for line in self.rows[min(len(self._listed), _ROWS_AT_ONCE) :]:
            line.hide()
        self._fill()

    def _show_texts(self, names: dict[int, str]) -> None:
        while len(self.texts) < len(names):
            text = MessageField(self._presenting)
            text.changed.connect(self.value_changed)
            text.setContentsMargins(0, 0, 0, theme.GAP // 2)
            self._texts.addWidget(text, 1)
            self.setTabOrder(self.texts[-1].editor if self.texts else self.search, text.editor)
            self.texts.append(text)
        for at, text in enumerate(self.texts):
            text.setVisible(at < len(names))
        for text, (index, name) in zip(self.texts, names.items(), strict=False):
            text.stand_for(index, name)
            text.show_value(self._case.get(index))
        if self._contrast:
            self.shade(*self._contrast)

    def _note(self, found: int, texts: int, total: int) -> str:
        if total == 0:
            return NO_PREDICTORS
        if found == 0:
            return "No attribute has that in its name."
        if self._order is None:
            return f"Ranking {total:,} attributes by their usefulness…"
        if found == texts and not self._presenting:
            return "Type to see what would happen. Point at a word for its evidence."
        if found == texts + len(self._listed):
            return "" if self._presenting else "Most useful first. Change any value to see what would happen."
        return (
            f"The {texts + len(self._listed)} most useful of {found:,} attributes. Search to find the others."
        )

    def _fill(self) -> None:
        assert self._form is not None
        width = self._name_width()
        for index in self._listed[self._filled : self._filled + _ROWS_AT_ONCE]:
            if self._filled == len(self.rows):
                self._add_row()
            line = self.rows[self._filled]
            line.stand_for(
                index, self._form.training.table.attributes[index], self._form.ranges.get(index), width
            )
            line.show_value(self._case.get(index))
            line.show()
            self._filled += 1
        if self._filled < len(self._listed):
            self._filler.start()

    def _add_row(self) -> None:
        line = ValueRow()
        line.changed.connect(self.value_changed)
        self._list.insertWidget(len(self.rows) + 1, line)
        before = self.rows[-1].field if self.rows else self.texts[-1].editor if self.texts else self.search
        for first, second in pairwise((before, line.choice, line.slider, line.field)):
            self.setTabOrder(first, second)
        self.rows.append(line)

    def _name_width(self) -> int:
        attributes = self._form.training.table.attributes if self._form else ()
        widest = max((text_width(attributes[index].title) for index in self._listed), default=0)
        return min(widest + 8, round(0.36 * self.width()))
