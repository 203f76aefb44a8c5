"""Filled shapes, in a colour of the theme or any other."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from nbgui.gui.look import theme


def draw_box(painter: QPainter, box: QRectF, colour: QColor | str | int, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour if isinstance(colour, QColor) else theme.colour(colour))
    painter.drawRoundedRect(box, radius, radius)


def draw_dot(painter: QPainter, centre: QPointF, colour: QColor | str | int, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour if isinstance(colour, QColor) else theme.colour(colour))
    painter.drawEllipse(centre, radius, radius)
