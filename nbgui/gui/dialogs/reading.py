"""Choosing how a table is read, with its first and last rows in view."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QWidget

from nbgui.core.data.dataset import Kind
from nbgui.core.errors import UserError
from nbgui.core.io.read import preview
from nbgui.core.io.source import SEPARATORS, SPACES, TABS, Preview, ReadOptions
from nbgui.gui.look import theme
from nbgui.gui.look.theme import GAP
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import button, combo, disable_because
from nbgui.gui.widgets.layout import STRETCH, Card, column, row
from nbgui.gui.widgets.messages import MessageBar
from nbgui.gui.widgets.number_field import NumberField
from nbgui.gui.widgets.table import Table
from nbgui.gui.widgets.text import label, one_line

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "mac_roman": "Western (Mac)",
    "cp932": "Japanese (Shift-JIS)",
    "euc_jp": "Japanese (EUC-JP)",
    "gb18030": "Simplified Chinese (GBK)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (EUC-KR)",
}
_RUNS = {SPACES: "Runs of spaces or tabs", TABS: "Runs of tabs"}
# By field of ReadOptions: its title, and its values with their names.
CHOICES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "sheet": ("Sheet", {}),
    "encoding": ("Encoding", ENCODINGS),
    "separator": ("Separator", {mark: name.capitalize() for mark, name in SEPARATORS.items()} | _RUNS),
    "decimal": ("Decimal mark", {".": "Point (0.5)", ",": "Comma (0,5)"}),
    "day_first": ("Dates", {True: "Day first (31/12)", False: "Month first (12/31)"}),
}
_ROW_FIELDS = {"first_row": "First row of data", "last_row": "Last row of data"}
_NAMES, _DATA, _SKIPPED = "Names", "Data", "Skipped"
_USE_COLOURS = {_NAMES: "accent", _SKIPPED: "warning"}
KIND_NAMES = {Kind.NUMERIC: "Numbers", Kind.NOMINAL: "Categories", Kind.DATE: "Dates", Kind.TEXT: "Free text"}


class ReadDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        data: Path | str,
        options: ReadOptions,
        chosen: Callable[[ReadOptions], object],
        reason: str = "",
    ) -> None:
        """`reason` is why the table did not open as it was."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"How to read {data.name if isinstance(data, Path) else 'the pasted table'}")
        self._jobs, self._data, self.options, self._reason = jobs, data, options, reason
        self._names: list[str] = []
        self._shown_kinds: list[Kind] = []
        self.messages = MessageBar(dismissible=False)
        self.cells = Table(jobs, "First and last rows of the file")
        self.kinds = Table(jobs, "Column types")
        self.kinds.selection_changed.connect(self._show_kind)
        self.kind = combo("Type of the selected columns", list(KIND_NAMES.values()))
        self.kind.activated.connect(self._set_kind)
        self.open_button = button("Open", self.accept, kind="primary")
        self.open_button.setDefault(True)
        self._types = Card("Columns", (self.kinds, 1), row(label("Read as", "muted"), (self.kind, 1)))
        side = column(Card("Format", self._form()), (self._types, 1))
        self.setLayout(
            column(
                self.messages,
                (row((side, 1), (Card("The file as it stands", self.cells), 2)), 1),
                row(STRETCH, button("Cancel", self.reject), self.open_button),
                margin=2 * GAP,
            )
        )
        self.resize(QSize(1040, 640) * theme.scaled(1))
        self.accepted.connect(lambda: chosen(self.options))
        self.finished.connect(lambda: jobs.cancel(self))
        self._refresh()

    def _form(self) -> QFormLayout:
        self._fields = QFormLayout(verticalSpacing=6, horizontalSpacing=12)
        self._fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.boxes: dict[str, QComboBox] = {}
        for name, (title, _) in CHOICES.items():
            self.boxes[name] = combo(title)
            self.boxes[name].activated.connect(partial(self._choose, name))
            self._fields.addRow(label(title, "muted"), self.boxes[name])
        self.header = NumberField(
            "Row of the names",
            0,
            10_000,
            lambda number: self._change(header_row=int(number), kinds={}),
            tip="0 if no row holds names",
        )
        self._fields.addRow(label("Names in row", "muted"), self.header)
        self.first_row, self.last_row = self._row_field("first_row"), self._row_field("last_row")
        ends = row((self.first_row, 1), label("to", "muted"), (self.last_row, 1))
        self._fields.addRow(label("Data in rows", "muted"), ends)
        return self._fields

    def _row_field(self, name: str) -> NumberField:
        field = NumberField(_ROW_FIELDS[name], tip="Left empty, it is worked out from the file")

        def enter(number: float | None) -> None:
            if number is not None and (number < 1 or number % 1):
                field.refuse("Type a row number, from 1.")
            else:
                self._change(**{name: None if number is None else int(number)})

        field.entered.connect(enter)
        return field

    def _choose(self, name: str, index: int) -> None:
        changes = {name: self.boxes[name].itemData(index)}
        if name in ("sheet", "encoding", "separator"):
            changes["kinds"] = {}  # They go by the columns' names, which these can change.
        if name == "sheet":
            changes |= dict.fromkeys(["header_row", *_ROW_FIELDS])
        self._change(**changes)

    def _set_kind(self, index: int) -> None:
        chosen = {self._names[place]: list(KIND_NAMES)[index] for place in self.kinds.selected_rows()}
        self._change(kinds={**self.options.kinds, **chosen})

    def _change(self, **changes: Any) -> None:
        self.options, self._reason = replace(self.options, **changes), ""
        self._refresh()

    def _refresh(self) -> None:
        self._jobs.submit(self, partial(preview, self._data, self.options), self._show, failed=self._fail)

    def _fail(self, error: UserError) -> None:
        self._show(Preview((), (), self.options, {}, str(error)))

    def _show(self, found: Preview) -> None:
        if problem := found.problem or self._reason:
            self.messages.say(problem, "warning")
        else:
            self.messages.clear()
        self._show_format(found)
        width = max(map(len, found.rows), default=0)
        names = list(found.kinds) if len(found.kinds) == width else [f"{place + 1}" for place in range(width)]
        cells = [[line[place] if place < len(line) else "" for line in found.rows] for place in range(width)]
        uses = [_use_of(number, found) for number in found.numbers]
        use = Column("Row is", uses, chip=lambda place: _USE_COLOURS.get(uses[place]))
        shown = [use, *map(Column, names, cells)] if found.first_row else list(map(Column, names, cells))
        self.cells.show_columns(shown, row_numbers=np.array(found.numbers, int) - 1)
        selected, self._names = self.kinds.selected_rows(), list(found.kinds)
        self._shown_kinds = list(found.kinds.values())
        types = [KIND_NAMES[kind] for kind in self._shown_kinds]
        self.kinds.show_columns(
            [Column("Name", self._names, width=100, stretch=True), Column("Type", types, width=110)]
        )
        self.kinds.select_rows(selected if len(selected) else [0])
        self._show_kind()

    def _show_format(self, found: Preview) -> None:
        for name, box in self.boxes.items():
            values = {sheet: sheet for sheet in found.sheets} if name == "sheet" else CHOICES[name][1]
            used, given = getattr(found.options, name), getattr(self.options, name)
            box.clear()
            guess = values.get(used, used) if given is None else None
            if guess and name != "sheet":
                guess = guess.partition(" (")[0]  # There is no room for the example.
            box.addItem(f"Automatic: {one_line(guess)}" if guess else "Automatic")
            for value, text in ({given: given} | dict(values)).items():
                if value is not None:
                    box.addItem(one_line(values.get(value, text)), value)
            box.setCurrentIndex(0 if given is None else box.findData(given))
            for_workbooks = {"sheet": True, "encoding": False, "separator": False}.get(name)
            self._fields.setRowVisible(box, for_workbooks in (None, bool(found.sheets)))
        self.header.show_value(found.options.header_row or 0)
        for name, field in (("first_row", self.first_row), ("last_row", self.last_row)):
            field.show_value(getattr(self.options, name))
            field.lineEdit().setPlaceholderText(str(getattr(found, name) or "Automatic"))

    def _show_kind(self) -> None:
        selected = self.kinds.selected_rows()
        disable_because(self.kind, None if len(selected) else "Select a column above first.")
        if len(selected):
            self.kind.setCurrentIndex(list(KIND_NAMES).index(self._shown_kinds[selected[0]]))


def _use_of(number: int, found: Preview) -> str:
    if number == found.options.header_row:
        return _NAMES
    return _DATA if (found.first_row or 1) <= number <= (found.last_row or number) else _SKIPPED
