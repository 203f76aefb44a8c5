"""Making everything large enough for the back of the room."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from nbgui.gui.look import theme
from nbgui.gui.widgets.layout import Card

# The slides are laid out for this room, and enlarged to fill the screen.
_STAGE = QSize(880, 510)


def enlarge(screen: QSize) -> None:
    theme.set_scale(max(1, min(screen.width() / _STAGE.width(), screen.height() / _STAGE.height())))


def large_style() -> str:
    """The theme's sheet at the present scale, with roomier buttons."""
    unit = round(theme.scaled(2))
    return f"""
        QWidget {{ font-size: {theme.font().pointSizeF():.1f}pt; }}
        {theme.style_sheet()}
        QPushButton, QPushButton[kind="flat"] {{ padding: {unit}px {4 * unit}px; }}
        QMenu::item {{ padding: {3 * unit}px {8 * unit}px; }}
        Footer QPushButton[kind] {{ padding: {unit}px {3 * unit}px; }}
    """


def pad_cards(slide: QWidget) -> None:
    side, top = round(theme.scaled(12)), round(theme.scaled(theme.GAP))
    for card in slide.findChildren(Card):
        card.body.setContentsMargins(side, top, side, top)
