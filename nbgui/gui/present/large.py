"""Making everything large enough for the back of the room."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from nbgui.gui import theme
from nbgui.gui.widgets.layout import Card

# The slides are laid out for this room, and enlarged to fill the screen.
_STAGE = QSize(880, 510)


def enlarge(screen: QSize) -> Callable[[], None]:
    """Enlarge the theme for this screen, and return what undoes that.

    The windows behind are held as they are, or the larger type would widen them for good.
    """
    windows = [window for window in QApplication.topLevelWidgets() if window.isVisible()]
    layouts = [layout for window in windows if (layout := window.layout()) is not None]
    for layout in layouts:
        layout.setEnabled(False)
    theme.set_scale(max(1, min(screen.width() / _STAGE.width(), screen.height() / _STAGE.height())))

    def restore() -> None:
        theme.set_scale(1)
        for layout in filter(isValid, layouts):
            layout.setEnabled(True)
            layout.update()

    return restore


def large_controls() -> str:
    """A style sheet for the sizes that the theme fixes in pixels."""
    unit = round(theme.scaled(2))
    return f"""
        QPushButton, QPushButton[kind="flat"] {{ padding: {unit}px {4 * unit}px; }}
        QComboBox, QLineEdit {{ min-height: {11 * unit}px; }}
        QComboBox::drop-down {{ width: {9 * unit}px; }}
        QComboBox::down-arrow {{ width: {5 * unit}px; height: {5 * unit}px; }}
        ValueRow QToolButton {{ icon-size: {6 * unit}px; }}
        QSlider:horizontal {{ min-height: {10 * unit}px; }}
        QSlider::groove:horizontal {{ height: {2 * unit}px; border-radius: {unit}px; }}
        QSlider::handle:horizontal {{
            width: {8 * unit - 4}px; margin: -{3 * unit}px 0; border-radius: {4 * unit}px;
        }}
    """


def pad_cards(slide: QWidget) -> None:
    side, top = round(theme.scaled(12)), round(theme.scaled(theme.GAP))
    for card in slide.findChildren(Card):
        card.body.setContentsMargins(side, top, side, top)
