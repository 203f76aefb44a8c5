"""The telling words of each class, as lying bars."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea

from nbgui.core.formatting import counted, quoted
from nbgui.core.insight.densities.estimate import Wording
from nbgui.core.insight.word_lookup import factor_text, push_text
from nbgui.gui.look.theme import scaled
from nbgui.gui.plots.axes import PlotArea
from nbgui.gui.plots.marks import Mark
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.picture import CORNER, Picture
from nbgui.gui.widgets.shapes import draw_box, draw_dot
from nbgui.gui.widgets.text import CENTRE, RIGHT, draw_text, line_height, text_width

# Of more classes than this, the largest are drawn.
MOST_CLASSES = 100
_ROOMY = 230  # Long names of classes widen the panels as far as this.
_NARROWEST, _GUTTER, _FEWEST_WORDS = 160, 16, 3
_PAPER_WORDS = 8  # Lines that the rows of panels share on paper, beyond the fewest.
_STEPS = {Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1), Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0)}

# A class, and the rank of one of its words. The rank is None for the class's name.
Spot = tuple[int, int | None]


@dataclass(frozen=True)
class _Panel:
    of_class: int
    ranks: list[int]
    box: QRectF
    named: bool = True


class WordBars(Picture):
    """A panel for each class, or several for the one that is singled out. Show it through in_area()."""

    chosen = Signal(str)
    singled_out = Signal(object)

    def __init__(self, choosable: bool = True) -> None:
        super().__init__("Telling words")
        self.shown: Wording | None = None
        self._choosable, self._marked = choosable, ""
        self._single: int | None = None
        self._classes: list[int] = []
        self._panels: list[_Panel] = []
        self._spot: Spot | None = None  # Where the arrow keys go on from.
        self._strongest = 1.0
        self.setMouseTracking(True)

    def in_area(self) -> QScrollArea:
        area = QScrollArea(widgetResizable=True)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setMinimumWidth(_NARROWEST)
        area.setWidget(self)
        self.setAutoFillBackground(False)
        area.viewport().setAutoFillBackground(False)
        self._area = area
        return area

    def show_words(self, shown: Wording, single: int | None, final: Wording | None = None) -> None:
        """While rows are still coming in, the `final` words keep the panels and the scale still."""
        self.shown, final = shown, final or shown
        self._single = single if single in range(len(shown.classes)) else None
        self._classes = final.largest(MOST_CLASSES) if self._single is None else [self._single]
        pushes = (each.telling[at].pushes for each in (shown, final) for at in self._classes)
        self._strongest = max((float(own[0]) for own in pushes if len(own)), default=1.0)
        self.setAccessibleName(f"Telling words of {shown.name}")
        self.setAccessibleDescription(shown.summary)
        self._arrange()

    def mark(self, word: str) -> None:
        self._marked = word
        self.update()

    def boxes(self) -> dict[Spot, QRectF]:
        return {spot: box for panel in self._panels for spot, box in self._lines(panel)}

    def numbers(self) -> list[Column]:
        if (shown := self.shown) is None or not self._classes:
            return []
        classes = [(shown.classes[at], shown.telling[at]) for at in self._classes]
        return [
            Column("Class", [name for name, own in classes for _ in own.texts]),
            Column("Word", [text for _, own in classes for text in own.texts]),
            Column(
                "Push (natural logarithm of the factor)", np.concatenate([own.pushes for _, own in classes])
            ),
            Column("Rows that hold it", np.concatenate([own.rows for _, own in classes])),
        ]

    def note(self) -> str:
        return "Each word multiplies the odds of its class by the number beside its bar."

    def paper_height(self, width: int) -> int:
        down = math.ceil(max(len(self._classes), 1) / self._panels_across(width))
        return down * ((_PAPER_WORDS // down + _FEWEST_WORDS + 2) * self._line + _GUTTER // 2)

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        in_sight = rect if self.exporting or not self.isVisible() else self.visibleRegion().boundingRect()
        for panel in self._panels:
            if panel.box.intersects(in_sight):
                self._paint_panel(painter, panel)
        if not self._panels:
            draw_text(painter, rect, "No row has a text.", "muted", align=CENTRE)

    def tip_at(self, point: QPointF) -> str:
        if (spot := self._spot_at(point)) is None or self.shown is None:
            return ""
        (of_class, rank), name = spot, self.shown.classes[spot[0]]
        if rank is None:
            return f"{name}\nClick to see {'more of its words' if self._single is None else 'all classes'}."
        own = self.shown.telling[of_class]
        return (
            f"{own.texts[rank]}\nIt is in {counted(own.rows[rank], 'row')}, "
            f"and multiplies the odds of {quoted(name)} by {factor_text(own.pushes[rank])}."
        )

    def restyle(self) -> None:
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot = self._spot_at(event.position())
        self.hover(spot if spot and (self._choosable or spot[1] is None) else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (spot := self._spot_at(event.position())):
            if spot[1] is None:
                self.singled_out.emit(spot[0] if self._single is None else None)
            else:
                self._choose(spot)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        boxes = {spot: box for spot, box in self.boxes().items() if spot[1] is not None}
        if not (step and boxes and self._choosable):
            super().keyPressEvent(event)
            return
        target = next(iter(boxes))
        if self._spot in boxes:
            start = boxes[self._spot].center()
            offsets = np.array(
                [(box.center().x() - start.x(), box.center().y() - start.y()) for box in boxes.values()]
            )
            ahead, aside = offsets @ step, np.abs(offsets @ step[::-1])
            costs = np.where(ahead > 1, ahead + 10 * aside, np.inf)
            target = list(boxes)[costs.argmin()] if np.isfinite(costs.min()) else self._spot
        self._choose(target)
        middle = boxes[target].center().toPoint()
        self._area.ensureVisible(middle.x(), middle.y(), 0, 2 * self._line)

    def _choose(self, spot: Spot) -> None:
        if self._choosable and self.shown is not None and spot[1] is not None:
            self._spot = spot
            self.chosen.emit(self.shown.telling[spot[0]].texts[spot[1]])

    @property
    def _line(self) -> int:
        return line_height() + round(scaled(4))

    def _panels_across(self, width: int) -> int:
        names = (self.shown.classes[at] for at in self._classes) if self.shown else ()
        longest = text_width(max(names, key=len, default=""), "strong")
        narrowest = min(max(longest + CORNER, scaled(_NARROWEST)), scaled(_ROOMY))
        return max(1, int((width + scaled(_GUTTER)) // (narrowest + scaled(_GUTTER))))

    def _arrange(self) -> None:
        if self.shown is None:
            return
        gutter, line, count = scaled(_GUTTER), self._line, max(len(self._classes), 1)
        # The room is that without a scroll bar, whose coming and going would otherwise change the layout.
        room = self.size() if self.exporting else self._area.maximumViewportSize()
        fitting, telling = self._panels_across(room.width()), self.shown.telling
        down = math.ceil(count / fitting)
        across = math.ceil(count / down)
        words = max(_FEWEST_WORDS, int((room.height() + gutter / 2) / down - gutter / 2) // line - 1)
        parts = [(at, telling[at].best(words).tolist()) for at in self._classes]
        if self._single is not None:
            ranks = telling[self._single].best(words * min(fitting, 2)).tolist()
            across = max(1, math.ceil(len(ranks) / words))
            each = max(1, math.ceil(len(ranks) / across))
            parts = [(self._single, ranks[at * each : (at + 1) * each]) for at in range(across)]
        width, height = (self.width() + gutter) / across, (words + 1) * line + gutter / 2
        self._panels = [
            _Panel(
                of_class,
                ranks,
                QRectF(at % across * width, at // across * height, width - gutter, height - gutter / 2),
                self._single is None or at == 0,
            )
            for at, (of_class, ranks) in enumerate(parts)
        ]
        if not self.exporting:
            self.setMinimumHeight(int(down * height - gutter / 2) if words == _FEWEST_WORDS else 0)
        self.update()

    def _lines(self, panel: _Panel) -> list[tuple[Spot, QRectF]]:
        box, line = panel.box, self._line
        ranks: list[int | None] = [None, *panel.ranks]
        return [
            ((panel.of_class, rank), QRectF(box.left(), box.top() + at * line, box.width(), line))
            for at, rank in enumerate(ranks)
            if at or panel.named
        ]

    def _spot_at(self, point: QPointF) -> Spot | None:
        lines = (line for panel in self._panels if panel.box.contains(point) for line in self._lines(panel))
        return next((spot for spot, box in lines if box.contains(point)), None)

    def _paint_panel(self, painter: QPainter, panel: _Panel) -> None:
        assert self.shown is not None
        own, pad = self.shown.telling[panel.of_class], scaled(6)
        # All bars start at the same place in their panels, so that their lengths compare.
        names = min(0.44 * panel.box.width(), scaled(130))
        figures = text_width(push_text(self._strongest) + "0", "small") + pad
        reach = max(panel.box.width() - names - pad - figures, 1)
        for spot, box in self._lines(panel):
            marked = (rank := spot[1]) is not None and own.texts[rank] == self._marked
            if not self.exporting and (marked or spot == self.hovered):
                draw_box(painter, box, "accent_soft" if marked else "hover", scaled(4))
            if rank is None:
                draw_dot(
                    painter, QPointF(box.left() + 1.5 * pad, box.center().y()), panel.of_class, scaled(4.5)
                )
                title = box.adjusted(3 * pad, 0, -CORNER * (panel.box.top() == 0), 0)
                draw_text(
                    painter,
                    title,
                    self.shown.classes[panel.of_class],
                    role="strong",
                    among=self.shown.classes,
                )
                continue
            word = QRectF(box.left() + 2, box.top(), names - 2, box.height())
            draw_text(painter, word, own.texts[rank], align=RIGHT | Qt.AlignmentFlag.AlignAbsolute)
            length = max(reach * own.pushes[rank] / self._strongest, 1)
            bar = QRectF(word.right() + pad, box.top() + 0.2 * box.height(), length, 0.6 * box.height())
            draw_box(painter, bar, panel.of_class, scaled(2))
            figure = QRectF(bar.right() + pad / 1.5, box.top(), box.right() - bar.right(), box.height())
            draw_text(painter, figure, push_text(own.pushes[rank]), "muted", "small")
        if not panel.ranks:
            box = QRectF(
                panel.box.left() + 3 * pad, panel.box.top() + self._line, panel.box.width(), self._line
            )
            draw_text(painter, box, "No word points to it.", "faint", "small")


@dataclass(frozen=True, eq=False)
class WordLine(Mark):
    """One class's words in a thumbnail. It is left out if there is no room for its line."""

    text: str
    place: int
    count: int

    def paint(self, painter: QPainter, frame: PlotArea) -> None:
        rect, fitting = frame.rect, max(1, int(frame.rect.height() // line_height("small")))
        if self.place < fitting:
            height = rect.height() / min(self.count, fitting)
            box = QRectF(rect.left(), rect.top() + self.place * height, rect.width(), height)
            draw_dot(painter, QPointF(box.left() + scaled(4), box.center().y()), self.colour, scaled(3.5))
            draw_text(painter, box.adjusted(scaled(12), 0, 0, 0), self.text, "muted", "small")


def word_lines(shown: Wording) -> list[Mark]:
    classes = [at for at in shown.largest(8) if shown.telling[at].texts]
    return [
        WordLine(", ".join(shown.telling[at].foremost(8)), place, len(classes), colour=at)
        for place, at in enumerate(classes)
    ]
