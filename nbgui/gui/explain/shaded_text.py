"""A text editor with shades behind its words. They are only painted, and leave the document alone."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QMimeData, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QPlainTextEdit, QToolTip

from nbgui.core.arrays import Floats, Ints
from nbgui.core.insight.explain import NO_EVIDENCE
from nbgui.core.insight.message import Message
from nbgui.core.reports.explanation import piece_sentence
from nbgui.gui.look import theme
from nbgui.gui.look.theme import scaled
from nbgui.gui.widgets.shapes import draw_box
from nbgui.gui.widgets.text import line_height, tooltip

# The deepest shade is for the text's strongest word, or for this push if that is stronger.
# In a longer text each word does less, so this shrinks with the root of the length.
_LEAST_FULL_PUSH = math.log(2)
# Fainter shades have no line under them.
_UNDERLINED_FROM = 0.3
_FEWEST_LINES = 3
# Laying out a longer text would hold up each key. The rest of it is kept, and counts.
LONGEST_SHOWN = 5_000
# What a document would take for the end of a paragraph, drop or change.
_BREAKS, _UNSHOWN = re.compile("[\r\u2029\ufdd0\ufdd1]"), re.compile("\r(?=\n)|[\0\ufeff\ud800-\udfff]")


@dataclass(frozen=True, eq=False)
class Shading:
    message: Message
    favoured: int
    rival: int
    labels: tuple[str, ...]

    @cached_property
    def strengths(self) -> Floats:
        """[piece], from -1 for the rival to 1 for the favoured class."""
        pushes = self.message.piece_pushes(self.favoured, self.rival)
        return pushes / float(np.abs(pushes).max(initial=_LEAST_FULL_PUSH / math.sqrt(max(len(pushes), 1))))


class ShadedText(QPlainTextEdit):
    edited = Signal()

    def __init__(self, one_line: bool) -> None:
        """With `one_line`, Enter is left to the window."""
        super().__init__(placeholderText="Type or paste a text…", tabChangesFocus=True)
        self.shading: Shading | None = None
        self.unseen = ""  # The end of a long text.
        self._one_line, self._showing = one_line, False
        self._boxes: tuple[object, list[tuple[int, QRectF]]] = None, []
        self.textChanged.connect(self._tell_edit)
        self.document().contentsChange.connect(self._drop_unseen)

    def text(self) -> str:
        return self.document().toRawText().replace("\u2029", "\n")

    def show_text(self, text: str) -> None:
        self._showing, self.unseen = True, text[LONGEST_SHOWN:]
        self.setPlainText(_as_shown(text[:LONGEST_SHOWN]))
        self._showing = False

    def shade(self, shading: Shading | None) -> None:
        self.shading = shading
        self.viewport().update()

    def boxes(self) -> list[tuple[int, QRectF]]:
        """The pieces in sight, and where they are in the viewport. One that wraps has several boxes."""
        state = (
            self.shading,
            self.text(),
            self.viewport().size(),
            self.verticalScrollBar().value(),
            self.font(),
        )
        if state != self._boxes[0]:
            self._boxes = state, self._find_boxes(self.shading.message) if self.shading else []
        return self._boxes[1]

    def tip_at(self, point: QPointF) -> str:
        piece = next((piece for piece, box in self.boxes() if box.contains(point)), None)
        if piece is None or (shading := self.shading) is None:
            return ""
        return piece_sentence(shading.message, piece, shading.favoured, shading.rival, shading.labels)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, _FEWEST_LINES * line_height("lead") + round(scaled(18)))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (shading := self.shading) is not None:
            with QPainter(self.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                dashed = min(shading.favoured, shading.rival)
                for piece, box in self.boxes():
                    strength = float(shading.strengths[piece])
                    if abs(strength) > NO_EVIDENCE and box.intersects(event.rect()):
                        of_class = shading.favoured if strength > 0 else shading.rival
                        draw_shade(painter, box, of_class, abs(strength), of_class == dashed)
        super().paintEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.tip_at(QPointF(event.pos()))), self)
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._one_line and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
        else:
            super().keyPressEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if len(pasted := source.text()) <= LONGEST_SHOWN:
            super().insertFromMimeData(source)
            return
        cursor, text = self.textCursor(), self.text()
        start, end = _units(text).searchsorted([cursor.selectionStart(), cursor.selectionEnd()])
        self.show_text(
            pasted if end - start == len(text) else text[:start] + pasted + text[end:] + self.unseen
        )
        self.edited.emit()

    def _drop_unseen(self, place: int, removed: int, added: int) -> None:
        """Replacing all that is shown replaces the whole text."""
        if not self._showing and place == 0 and removed > added >= self.document().characterCount() - 1:
            self.unseen = ""

    def _tell_edit(self) -> None:
        self.viewport().update()
        if not self._showing:
            self.edited.emit()

    def _find_boxes(self, message: Message) -> list[tuple[int, QRectF]]:
        text, view = self.text(), self.viewport().rect()
        pieces, spans = _still_there(message.pieces, message.text.removesuffix(self.unseen), text)
        starts, ends = _units(text)[spans].T
        found: list[tuple[int, QRectF]] = []
        block = self.firstVisibleBlock()
        while block.isValid():
            corner = self.blockBoundingGeometry(block).translated(self.contentOffset()).topLeft()
            if corner.y() > view.bottom():
                break
            layout = block.layout()
            for line in map(layout.lineAt, range(layout.lineCount())):
                band = line.rect().translated(corner)
                if band.bottom() < 0 or band.top() > view.bottom():
                    continue
                first = block.position() + line.textStart()
                last = first + line.textLength()
                for at in range(ends.searchsorted(first, "right"), starts.searchsorted(last)):
                    start, end = max(int(starts[at]), first), min(int(ends[at]), last)
                    # Glyphs know their places where the writing changes direction, as cursors do not.
                    for run in line.glyphRuns(start - block.position(), end - start):
                        across = run.boundingRect().translated(corner)
                        box = QRectF(across.left(), band.top() + 1, across.width(), band.height() - 2)
                        found.append((int(pieces[at]), box))
            block = block.next()
        return found


def draw_shade(painter: QPainter, box: QRectF, of_class: int, strength: float, dashed: bool) -> None:
    """The line under a strong word tells the two classes apart without their colours."""
    draw_box(painter, box, theme.colour(of_class, 0.05 + 0.45 * strength), scaled(2))
    if strength >= _UNDERLINED_FROM:
        style = Qt.PenStyle.DotLine if dashed else Qt.PenStyle.SolidLine
        painter.setPen(QPen(theme.colour(of_class), scaled(1.5), style, Qt.PenCapStyle.FlatCap))
        painter.drawLine(QLineF(box.bottomLeft(), box.bottomRight()).translated(0, -scaled(0.75)))


def _as_shown(text: str) -> str:
    """With a character for each of the text's, so that places in one are places in the other."""
    return _BREAKS.sub("\n", _UNSHOWN.sub(" ", text))


def _units(text: str) -> Ints:
    """Qt's place for each of Python's, the end included. Qt counts an emoji as two."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    return np.append(0, np.cumsum(1 + (codes > 0xFFFF)))


def _still_there(spans: Ints, read: str, text: str) -> tuple[Ints, Ints]:
    """The pieces that typing has not touched since `read` was read, and their spans in the text now."""
    read, text = _as_shown(read), _as_shown(text)
    same = _alike(read, text)
    tail = _alike(read[same:][::-1], text[same:][::-1])
    after = (spans[:, 0] >= len(read) - tail) & (spans[:, 1] <= len(read))
    kept = after | (spans[:, 1] <= same)
    return np.flatnonzero(kept), (spans + (len(text) - len(read)) * after[:, None])[kept]


def _alike(first: str, second: str) -> int:
    """How many characters they start with in common."""
    differing = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
