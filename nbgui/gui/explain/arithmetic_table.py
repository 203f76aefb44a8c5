"""The arithmetic as a table, with its fractions drawn as a textbook prints them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QLineF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyleOptionViewItem

from nbgui.core.arrays import Bools
from nbgui.core.bayes.description import Working
from nbgui.core.glossary import meaning
from nbgui.core.insight.explain import Explanation
from nbgui.core.reports.arithmetic import Arithmetic
from nbgui.core.reports.explanation import class_names
from nbgui.gui.look import theme
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.legend import chip
from nbgui.gui.widgets.table import CellDelegate, Table
from nbgui.gui.widgets.table_model import Index, TableModel
from nbgui.gui.widgets.text import CENTRE, draw_text, line_height, text_width, tooltip

# With more classes than this, the likeliest come first.
_FEW_CLASSES = 3


@dataclass(frozen=True)
class _Texts(Sequence[str]):
    """A column whose cells are worked out when they are asked for."""

    count_: int
    make: Callable[[int], object]

    def __len__(self) -> int:
        return self.count_

    def __getitem__(self, line: Any) -> Any:
        return str(self.make(range(self.count_)[line]))


@dataclass(frozen=True)
class _Sheet:
    """The lines: the prior, those of each attribute, the product and the probability."""

    sums: Arithmetic
    classes: list[int]

    @property
    def product_line(self) -> int:
        return self.sums.line_count + 1

    def title(self, line: int) -> str:
        titles = {0: "Prior", self.product_line: "Product", self.product_line + 1: "Probability (posterior)"}
        return titles.get(line) or self.sums.condition(line - 1)

    def term(self, line: int) -> str:
        terms = {0: "prior", self.product_line: "arithmetic-product", self.product_line + 1: "posterior"}
        return terms.get(line, "likelihood")

    def working(self, of_class: int, line: int) -> Working:
        sums = self.sums
        whole = {0: sums.prior, self.product_line: sums.product, self.product_line + 1: sums.probability}
        if line in whole:
            return whole[line](of_class)
        return sums.factor(line - 1, of_class)


class _Cells(TableModel):
    sheet: _Sheet

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.DecorationRole and orientation == Qt.Orientation.Horizontal:
            return chip(self.sheet.classes[section - 1]) if 0 < section < len(self.columns) else None
        if orientation == Qt.Orientation.Vertical and section < self.rowCount():
            title = self.sheet.title(section)
            if role == Qt.ItemDataRole.ToolTipRole:
                return tooltip(f"{title}\n{meaning(self.sheet.term(section))}")
            return title if role == Qt.ItemDataRole.AccessibleTextRole else None
        return super().headerData(section, orientation, role)

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self.columns[index.column()].text(index.row()) or "")
        return super().data(index, role)


class _Steps(QHeaderView):
    """Stands in for the first column, as a margin stays in view while the classes scroll."""

    def __init__(self, cells: _Cells) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._cells = cells
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def sizeHint(self) -> QSize:
        table = self.parentWidget()
        roomy = len(self._cells.columns) <= 3 and table is not None and table.width() > theme.scaled(700)
        return QSize(round(theme.scaled(230 if roomy else 170)), 0)

    def paintSection(self, painter: QPainter, rect: QRect, line: int) -> None:
        painter.fillRect(rect, theme.colour("surface"))
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, theme.colour("grid"))
        sheet = self._cells.sheet
        _draw_title(painter, _begin_line(painter, rect.adjusted(5, 0, -5, 0), sheet, line), sheet, line)


class ArithmeticTable(Table):
    def __init__(self, jobs: Jobs) -> None:
        self._cells = _Cells()
        super().__init__(jobs, "Arithmetic", self._cells)
        self.setVerticalHeader(_Steps(self._cells))
        self.setCornerButtonEnabled(False)
        self.setItemDelegate(_Typesetter(self))
        self.horizontalHeader().setSectionsClickable(False)
        self.setVerticalScrollMode(Table.ScrollMode.ScrollPerPixel)
        theme.events.changed.connect(self._make_room)

    @property
    def sheet(self) -> _Sheet:
        return self._cells.sheet

    def show_arithmetic(self, explanation: Explanation, among: Bools | None = None) -> None:
        """`among` marks the classes that may have a column."""
        labels = class_names(explanation)
        classes = list(range(len(labels))) if len(labels) <= _FEW_CLASSES else explanation.ranked.tolist()
        classes = [at for at in classes if among is None or among[at]]
        training = explanation.model.training
        if self.cells.rowCount() and self.sheet.sums.explanation.model.training is not training:
            self.scrollToTop()
        sheet = self._cells.sheet = _Sheet(Arithmetic(explanation), classes)
        lines, place = sheet.product_line + 2, self.verticalScrollBar().value()
        # A few classes share the spare width. Auto's powers and a bell's parameters need more of it.
        wide = explanation.model.options.is_auto or (training.has_numbers and len(labels) > _FEW_CLASSES)
        width = 270 if len(labels) > 2 and wide else 215 if training.has_numbers else 195
        columns = [Column("Step", _Texts(lines, sheet.title), width=0)]
        columns += [
            Column(labels[at], _Texts(lines, partial(sheet.working, at)), right=False, width=width)
            for at in classes
        ]
        self.show_columns(columns)
        self.hideColumn(0)  # It is there for copies and exports.
        self.verticalHeader().show()
        self._make_room()
        self.verticalScrollBar().setValue(place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._make_room()

    def _make_room(self) -> None:
        least = 2 * line_height() + round(theme.scaled(3))
        share = self.viewport().height() // max(1, self.cells.rowCount())
        self.verticalHeader().setDefaultSectionSize(min(max(share, least), round(1.9 * least)))


class _Typesetter(CellDelegate):
    def __init__(self, table: ArithmeticTable) -> None:
        super().__init__(table)
        self._table = table

    def paint_cell(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        sheet, line = self._table.sheet, index.row()
        of_class = sheet.classes[index.column() - 1]
        found = sheet.sums.explanation
        wins = line >= sheet.product_line and of_class == found.likeliest and not found.ruled_out[of_class]
        painter.save()
        box = _begin_line(painter, option.rect, sheet, line)
        _draw_working(painter, box, sheet.working(of_class, line), "strong" if wins else "body")
        painter.restore()


def _begin_line(painter: QPainter, rect: QRect, sheet: _Sheet, line: int) -> QRectF:
    """Rules off the product, and returns the room for two lines of text."""
    if line == sheet.product_line:
        painter.fillRect(rect.adjusted(-5, 0, 5, 1 - rect.height()), theme.colour("faint"))
    box = QRectF(0, 0, rect.width() - 6, 2 * line_height() + 2)
    box.moveCenter(QRectF(rect).center())
    return box


def _halves(box: QRectF) -> tuple[QRectF, QRectF]:
    return box.adjusted(0, 0, 0, -box.height() / 2), box.adjusted(0, box.height() / 2, 0, 0)


def _draw_title(painter: QPainter, box: QRectF, sheet: _Sheet, line: int) -> None:
    is_factor, indent = 0 < line < sheet.product_line, theme.scaled(18)
    draw_text(painter, box, "×" if is_factor else "=" if line == sheet.product_line else "", "muted")
    box, title = box.adjusted(indent, 0, 0, 0), sheet.title(line)
    if is_factor and text_width(title) > box.width():
        first, sign, second = title.partition(" and " if sheet.sums.is_pair(line - 1) else " = ")
        draw_text(painter, _halves(box)[0], first)
        draw_text(painter, _halves(box)[1], sign.lstrip() + second)
    else:
        draw_text(painter, box, title, role="body" if is_factor else "strong")


def _draw_working(painter: QPainter, box: QRectF, working: Working, role: str) -> None:
    result = f"= {working.result}" if working.above else working.result
    indent = 0
    power = text_width(working.power, "small") if working.above and working.power else 0
    if working.below:
        room = box.width() - text_width(result, role) - power - 8
        box = box.adjusted(_draw_bracket(painter, box, 110) if power else 0, 0, 0, 0)
        box = box.adjusted(_draw_fraction(painter, box, working, room), 0, 0, 0)
        box = box.adjusted(_draw_bracket(painter, box.translated(-4, 0), -70) if power else 0, 0, 0, 0)
        draw_text(painter, _halves(box)[0].translated(0, -3), working.power, role="small")
        box = box.adjusted(power + 8, 0, 0, 0)
    elif text_width(f"{working.above} {result}", role) > box.width():
        if text_width(working.above, "small") <= box.width() and not working.note:
            upper, box = _halves(box)
            draw_text(painter, upper, working.above, "muted", "small")
        else:
            result = working.result
    elif working.above:
        line = _halves(box)[0] if working.note else box
        draw_text(painter, line, working.above)
        draw_text(painter, line.translated(text_width(working.above) + 1, -5), working.power, role="small")
        indent = text_width(working.above + " ") + power
    if working.note:
        box, lower = _halves(box)
        draw_text(painter, lower, working.note, "muted", "small")
    draw_text(painter, box.adjusted(indent, 0, 0, 0), result, role=role)


def _draw_bracket(painter: QPainter, box: QRectF, from_degrees: int) -> float:
    """As high as a fraction. Returns its width."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(theme.colour("muted"))
    painter.drawArc(QRectF(box.left(), box.top(), 8, box.height()), 16 * from_degrees, 16 * 140)
    return 5


def _draw_fraction(painter: QPainter, box: QRectF, working: Working, room: float) -> float:
    """Returns its width."""
    terms = [term.replace(" + ", "+").replace("+", " + ") for term in (working.above, working.below)]
    role = "body" if max(map(text_width, terms)) + 6 <= room else "small"
    width = min(max(text_width(term, role) for term in terms) + 6, room)
    fraction = QRectF(box.left(), box.top(), width, box.height())
    for half, term in zip(_halves(fraction), terms, strict=True):
        draw_text(painter, half, term, "text", role, CENTRE)
    middle = round(fraction.center().y())
    painter.setPen(theme.colour("muted"))
    painter.drawLine(QLineF(fraction.left(), middle, fraction.right(), middle))
    return width
