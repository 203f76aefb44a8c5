"""Every pair of attributes as a cell, shaded by how strongly the two depend on each other."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from nbgui.core.formatting import fixed
from nbgui.core.insight.dependence import STRONG, Dependence
from nbgui.core.reports.explanation import strength_word
from nbgui.gui.look import theme
from nbgui.gui.look.theme import scaled
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.picture import Picture
from nbgui.gui.widgets.shapes import draw_box, draw_dot
from nbgui.gui.widgets.text import CENTRE, RIGHT, draw_text, line_height, text_width

# (line, column) among the matrix's attributes, with the column before the line.
Cell = tuple[int, int]

_MOVES = {Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1), Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0)}
_KEY_STEPS = 10


@dataclass(frozen=True)
class _Grid:
    left: float
    top: float
    width: float
    height: float

    def box(self, line: int, column: int) -> QRectF:
        return QRectF(self.left + column * self.width, self.top + line * self.height, self.width, self.height)


class DependenceMatrix(Picture):
    """A triangle. Each name stands at the end of its line and the head of its column, so none is turned."""

    pair_chosen = Signal(int, int)  # The attribute indices of the column and the line.

    def __init__(self) -> None:
        super().__init__("Dependence between attributes", least_size=(260, 200))
        self.dependence: Dependence | None = None
        self.chosen: Cell | None = None
        self._names: list[str] = []
        self.setMouseTracking(True)

    def show_dependence(self, dependence: Dependence) -> None:
        self.dependence, self.chosen, self.hovered = dependence, None, None
        self._names = [dependence.training.table.attributes[index].name for index in dependence.indices]
        self.updateGeometry()
        self.update()

    def minimumSizeHint(self) -> QSize:
        """The names must not run into each other."""
        lines = round(0.8 * line_height("small") * (len(self._names) + 2))
        return super().minimumSizeHint().expandedTo(QSize(0, lines))

    def mark_pair(self, first: int, second: int) -> None:
        """Outline the cell of two attributes, if they have one. This sends no signal."""
        indices = self.dependence.indices if self.dependence else ()
        places = [at for at, index in enumerate(indices) if index in (first, second)]
        self.chosen = (places[1], places[0]) if len(places) == 2 else None
        self.setAccessibleDescription(self._describe(self.chosen))
        self.update()

    def cell_box(self, line: int, column: int) -> QRectF:
        return self._grid().box(line, column)

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        if self.dependence is None:
            return
        grid = self._grid()
        hovered, chosen = (None, None) if self.exporting else (self.hovered, self.chosen)
        figures = grid.width >= text_width("0.00", "small") + 6 and grid.height >= line_height("small")
        for line, name in enumerate(self._names):
            for column in range(line):
                strength, idle = self.dependence.strengths[line, column], self._is_idle((line, column))
                _draw_cell(painter, grid.box(line, column), strength, figures, idle)
            box = grid.box(line, line)
            box.setLeft(box.left() + scaled(5))
            box.setRight(rect.right())
            if line == 0:
                box.setTop(box.bottom() - min(grid.height, _head_room()))
            marked = line in (hovered or chosen or ())
            roomy = grid.height >= line_height() + 2
            role = "strong" if marked and roomy else "body" if roomy else "small"
            draw_text(painter, box, name, "text" if marked else "muted", role, among=self._names)
        for cell, colour in ((hovered, "muted"), (chosen, "text")):
            if cell is not None:
                focused = cell == chosen and self.hasFocus()
                painter.setPen(QPen(theme.colour(colour), scaled(2.5 if focused else 1.5)))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(grid.box(*cell), 4, 4)
        self._draw_key(painter, rect)

    def numbers(self) -> list[Column]:
        if self.dependence is None or not (pairs := self.dependence.pairs()):
            return []
        name = dict(zip(self.dependence.indices, self._names, strict=True))
        first, second, strengths = zip(*pairs, strict=True)
        return [
            Column("Attribute", [name[index] for index in first]),
            Column("Other attribute", [name[index] for index in second]),
            Column("Dependence", strengths),
        ]

    def note(self) -> str:
        idle = self.dependence and self.dependence.idle
        return "Grey cells hold an attribute that says next to nothing about the class." if idle else ""

    def paper_height(self, width: int) -> int:
        return max(super().paper_height(width), (len(self._names) + 3) * line_height("small"))

    def tip_at(self, point: QPointF) -> str:
        return self._describe(self._cell_at(point))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.hover(self._cell_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (cell := self._cell_at(event.position())):
            self._choose(cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (move := _MOVES.get(Qt.Key(event.key()))) is None or len(self._names) < 2:
            super().keyPressEvent(event)
        elif self.chosen is None:
            self._choose((1, 0))
        else:
            line = min(max(self.chosen[0] + move[0], 1), len(self._names) - 1)
            self._choose((line, min(max(self.chosen[1] + move[1], 0), line - 1)))

    def _choose(self, cell: Cell) -> None:
        if self.dependence is not None and cell != self.chosen:
            pair = self.dependence.indices[cell[1]], self.dependence.indices[cell[0]]
            self.mark_pair(*pair)
            self.pair_chosen.emit(*pair)

    def _describe(self, cell: Cell | None) -> str:
        if cell is None or self.dependence is None:
            return ""
        strength = self.dependence.strengths[cell]
        pair = f"{self._names[cell[1]]} and {self._names[cell[0]]}"
        harmless = "\nOne of them has no evidence to count twice." * self._is_idle(cell)
        return f"{pair}\nDependence: {fixed(strength, 2)}, {strength_word(strength)}{harmless}"

    def _is_idle(self, cell: Cell) -> bool:
        found = self.dependence
        return found is not None and any(found.indices[place] in found.idle for place in cell)

    def _cell_at(self, point: QPointF) -> Cell | None:
        grid = self._grid()
        line, column = int((point.y() - grid.top) // grid.height), int((point.x() - grid.left) // grid.width)
        return (line, column) if 0 <= column < line < len(self._names) else None

    def _grid(self) -> _Grid:
        needs = [min(text_width(name, "strong"), 0.36 * self.width()) + scaled(8) for name in self._names]
        widest = min(((self.width() - 2 - need) / at for at, need in enumerate(needs) if at), default=1)
        room = self.height() - line_height("small") - scaled(12)
        lines = max(1, len(needs) - 1)  # The first name has no cells beside it.
        head = min(_head_room(), room / (lines + 1))
        height = max(1, min((room - head) / lines, widest, scaled(120)))
        width = max(1, min(widest, 1.3 * height))
        used = max((at * width + need for at, need in enumerate(needs)), default=0)
        return _Grid(
            max(2, (self.width() - used) // 2), (room - height * lines + head) // 2 - height, width, height
        )

    def _draw_key(self, painter: QPainter, rect: QRectF) -> None:
        """In a narrow picture the dot is explained in the empty corner above, and then the scale shrinks."""
        line = line_height("small")
        low, high, twice = "Independent", "Say the same", "Much the same"
        widths = [text_width(text, "small") + scaled(8) for text in (low, high, twice)]
        room = rect.width() - widths[0] - widths[1]
        step = max(1, min(round(scaled(12)), int(room / _KEY_STEPS)))
        spare, for_dot = room - _KEY_STEPS * step, widths[2] + scaled(32)
        left = max(0, (spare - for_dot * (spare >= for_dot)) / 2)
        box = QRectF(left, rect.bottom() - line, widths[0], line)
        draw_text(painter, box, low, "muted", "small")
        for at in range(_KEY_STEPS):
            swatch = QRectF(round(box.right()) + at * step, box.center().y() - scaled(4), step, scaled(8))
            painter.fillRect(swatch, _shade(at / (_KEY_STEPS - 1)))
        box = QRectF(box.right() + _KEY_STEPS * step, box.top(), widths[1], line)
        draw_text(painter, box, high, "muted", "small", RIGHT)
        box = QRectF(box.right() + scaled(24), box.top(), widths[2] + scaled(2), line)
        if spare < for_dot:
            box.moveTopRight(rect.topRight() - QPointF(scaled(28), 0))  # Clear of the menu's button.
        draw_dot(painter, QPointF(box.left(), box.center().y()), "text", scaled(2))
        draw_text(painter, box, twice, "muted", "small", RIGHT)


def _head_room() -> float:
    return line_height() + scaled(10)


def _shade(strength: float, idle: bool = False) -> QColor:
    depth = 0.06 + 0.94 * strength**1.3
    return theme.blend("muted", 0.04 + 0.3 * depth) if idle else theme.blend("accent", depth)


def _draw_cell(painter: QPainter, box: QRectF, strength: float, figures: bool, idle: bool) -> None:
    shade, gap = _shade(strength, idle), 1.5 if box.height() > 30 else 0.75
    draw_box(painter, box.adjusted(gap, gap, -gap, -gap), shade, 3)
    if strength >= STRONG and not idle:
        corner = box.topRight() + QPointF(-scaled(7), scaled(7))
        draw_dot(painter, corner if figures else box.center(), theme.ink_on(shade), scaled(2))
    if figures:
        painter.setFont(theme.font("body" if box.height() > scaled(48) else "small"))
        painter.setPen(theme.ink_on(shade) if strength >= 0.1 else theme.colour("faint"))
        painter.drawText(box, CENTRE, fixed(strength, 2) if strength else "0")
