"""Making the whole program larger or smaller, as for a projector.

The theme scales the fonts, the style sheet and all that is painted. What is left are the limits that views
have put on their widgets' sizes, and those are scaled here, so that no view needs to know of the zoom.
"""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QWidget

from nbgui.gui.look import theme

STEPS = 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0

_SETTING = "zoom"
_UNLIMITED = (1 << 24) - 1
# Part of a limit is padding, which keeps its size.
_PADDING_SHARE = 0.2


@dataclass(frozen=True)
class _Limit:
    """As a view set it. Scaling always starts from here, so that rounding does not add up."""

    pixels: int
    zoom: float

    def at(self, zoom: float) -> int:
        ratio = zoom / self.zoom
        ratio += _PADDING_SHARE * max(1 - ratio, 0)
        return min(round(self.pixels * ratio), _UNLIMITED) if self.pixels < _UNLIMITED else _UNLIMITED


_limits: WeakKeyDictionary[QWidget, list[_Limit]] = WeakKeyDictionary()


def saved() -> float:
    value = QSettings().value(_SETTING, 1.0, float)
    return next((step for step in STEPS if step == value), 1.0)


def set_zoom(zoom: float) -> None:
    QSettings().setValue(_SETTING, zoom)
    if zoom != (before := theme.zoom()):
        for widget in QApplication.allWidgets():
            _scale_limits(widget, before, zoom)
        theme.apply(theme.mode(), zoom)


def _scale_limits(widget: QWidget, before: float, zoom: float) -> None:
    least, most = widget.minimumSize(), widget.maximumSize()
    now = least.width(), least.height(), most.width(), most.height()
    if widget.isWindow() or now == (0, 0, _UNLIMITED, _UNLIMITED):
        return
    known = _limits.get(widget) or [_Limit(pixels, before) for pixels in now]
    _limits[widget] = limits = [
        limit if limit.at(before) == pixels else _Limit(pixels, before)
        for limit, pixels in zip(known, now, strict=True)
    ]
    widget.setMinimumSize(limits[0].at(zoom), limits[1].at(zoom))
    widget.setMaximumSize(limits[2].at(zoom), limits[3].at(zoom))
