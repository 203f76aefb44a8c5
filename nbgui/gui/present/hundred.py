"""A share as dots out of a hundred, which reads from the back of a room."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from nbgui.core.formatting import percent
from nbgui.gui.look.theme import scaled
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.picture import Picture
from nbgui.gui.widgets.shapes import draw_dot
from nbgui.gui.widgets.text import CENTRE, draw_text, line_height


class HundredDots(Picture):
    def __init__(self, name: str, share: float, colour: str, word: str = "right") -> None:
        super().__init__(name, least_size=(160, 100))
        # Nearly all must not look like all, nor nearly none like none.
        self.filled = min(max(round(100 * share), int(share > 0)), 100 - int(share < 1 - 1e-12))
        decimals = next((places for places in range(1, 6) if round(100 * share, places) < 100), 0)
        self._figure, self._colour = f"{percent(share, decimals)} {word}", colour
        self._share, self._word = share, word
        self.setAccessibleDescription(self._figure)

    def numbers(self) -> list[Column]:
        return [Column("Of", [self.accessibleName()]), Column(f"Share {self._word}", [self._share])]

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        name, figure = line_height("lead"), line_height("title")
        room = rect.height() - name - figure - scaled(8)
        across = max((10, 20, 25), key=lambda count: min(rect.width() / count, room * count / 100))
        pitch = min(rect.width() / across, room * across / 100)
        top = (room - pitch * 100 / across) / 2
        draw_text(painter, QRectF(0, top, rect.width(), name), self.accessibleName(), "text", "lead", CENTRE)
        draw_text(painter, QRectF(0, top + name, rect.width(), figure), self._figure, "text", "title", CENTRE)
        corner = QPointF((rect.width() - across * pitch) / 2, top + name + figure + scaled(8))
        for dot in range(100):
            line, place = divmod(dot, across)
            colour, size = (self._colour, 0.4) if dot < self.filled else ("problem", 0.2)
            draw_dot(painter, corner + QPointF(place + 0.5, line + 0.5) * pitch, colour, size * pitch)
