"""The look: colours, type and the style sheet, in light and dark.

Painting code asks for colour(), font() and scaled() each time it paints, and so follows the theme.
Whatever keeps a colour connects a method of its own to `events.changed`.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from string import Template
from typing import cast

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from nbgui.core import palette
from nbgui.core.bundled import resource
from nbgui.gui.look.restyling import hidden_ones_later

# The step of the spacing grid, in pixels.
GAP = 8

# name: (light, dark)
_COLOURS = {
    "window": ("#f3f4f7", "#15161a"),
    "surface": ("#ffffff", "#1f2127"),  # Cards, plots and tables.
    "control": ("#ffffff", "#2b2e36"),  # Buttons, fields and menus.
    "raised": ("#ffffff", "#414550"),  # The chosen segment of a switch.
    "sunken": ("#e8eaef", "#292c33"),  # Tracks and empty bars.
    "hover": ("#eef0f4", "#32353e"),
    "grid": ("#eef0f3", "#2a2d34"),
    "border": ("#e2e4ea", "#2e3139"),
    "outline": ("#cfd3dc", "#434753"),
    "text": ("#1c1f27", "#e7e9ee"),
    "muted": ("#616877", "#9ea5b3"),
    "faint": ("#9ba1ae", "#69707e"),
    "accent": ("#4f5bd5", "#8c96ff"),
    "accent_fill": ("#4f5bd5", "#5b67e3"),  # Behind on_accent.
    "accent_hover": ("#414cc0", "#6d78ee"),
    "accent_soft": ("#e9ebfc", "#2e3356"),
    "on_accent": ("#ffffff", "#ffffff"),
    "good": ("#157f57", "#4ccb98"),
    "good_soft": ("#e2f5ec", "#1b352c"),
    "warning": ("#9a6200", "#eeb64f"),
    "warning_soft": ("#fdf3dc", "#382f1b"),
    "problem": ("#c5303e", "#ff838c"),
    "problem_soft": ("#fde9eb", "#402327"),
}

# role: (size relative to the system's font, weight)
_TYPE = {
    "body": (1.0, QFont.Weight.Normal),
    "small": (0.9, QFont.Weight.Normal),
    "strong": (1.0, QFont.Weight.DemiBold),
    "heading": (1.08, QFont.Weight.DemiBold),
    "lead": (1.25, QFont.Weight.Normal),
    "title": (1.5, QFont.Weight.DemiBold),
    "display": (2.3, QFont.Weight.DemiBold),
}

# The style sheet's sizes, but for the padding: on a projector, room is scarce.
_SIZES = re.compile(r"(?<=[{;]) (?!padding)[\w-]+: [^;]*px[^;]*")

_ROLE = QPalette.ColorRole
_PALETTE = {
    "window": [_ROLE.Window],
    "surface": [_ROLE.Base],
    "control": [_ROLE.Button, _ROLE.ToolTipBase, _ROLE.Light],
    "grid": [_ROLE.AlternateBase, _ROLE.Midlight],
    "outline": [_ROLE.Mid, _ROLE.Dark],
    "text": [_ROLE.WindowText, _ROLE.Text, _ROLE.ButtonText, _ROLE.ToolTipText, _ROLE.HighlightedText],
    "faint": [_ROLE.PlaceholderText],
    "accent": [_ROLE.Accent, _ROLE.Link, _ROLE.LinkVisited],
    "accent_soft": [_ROLE.Highlight],
}


class Mode(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


class _Events(QObject):
    changed = Signal()


@dataclass
class _State:
    mode: Mode = Mode.SYSTEM
    dark: bool = False
    zoom: float = 1.0
    # While presenting, this takes the zoom's place.
    scale: float | None = None
    on_paper: bool = False
    # The system font's size; None until the theme is first applied.
    points: float | None = None


events = _Events()
_state = _State()


def apply(mode: Mode = Mode.SYSTEM, zoom: float | None = None) -> None:
    """Dress the application. Call it before making the window, and again to change the mode."""
    app = _application()
    if _state.points is None:
        _state.points = max(app.font().pointSizeF(), 9.5)
        app.setStyle("Fusion")
        app.styleHints().colorSchemeChanged.connect(lambda: _restyle())
    _state.mode, _state.zoom = mode, zoom or _state.zoom
    # This asks the platform for a matching title bar and file dialogs.
    schemes = {Mode.LIGHT: Qt.ColorScheme.Light, Mode.DARK: Qt.ColorScheme.Dark}
    app.styleHints().setColorScheme(schemes.get(mode, Qt.ColorScheme.Unknown))
    _restyle()


def set_scale(factor: float) -> None:
    """Enlarge what is painted from now on, for presenting; 1 goes back to the user's zoom.

    Restyling every window would stall, so a window that is to be large sets style_sheet() on itself.
    """
    _state.scale = None if factor == 1 else factor
    if factor == 1:
        _restyle()  # Only does anything if the system's theme changed meanwhile.
        events.changed.emit()


def mode() -> Mode:
    return _state.mode


def zoom() -> float:
    return _state.zoom


def is_dark() -> bool:
    return _state.dark and not _state.on_paper


def is_on_paper() -> bool:
    return _state.on_paper


def scaled(pixels: float) -> float:
    """A line's width or a mark's size at the present scale."""
    return pixels if _state.on_paper else pixels * (_state.scale or _state.zoom)


def colour(name: str | int, alpha: float = 1.0) -> QColor:
    """A colour of the theme by its name in _COLOURS, or a class's colour by the class's index."""
    dark = is_dark()
    found = QColor(_COLOURS[name][dark] if isinstance(name, str) else palette.class_colour(int(name), dark))
    found.setAlphaF(alpha)
    return found


def blend(name: str | int, share: float) -> QColor:
    """The opaque colour that lies this share of the way from the surface to the named colour."""
    start, end = colour("surface"), colour(name)
    return QColor(
        round(start.red() + share * (end.red() - start.red())),
        round(start.green() + share * (end.green() - start.green())),
        round(start.blue() + share * (end.blue() - start.blue())),
    )


def ink_on(background: QColor) -> QColor:
    """The text colour that reads best on this background."""
    brightness = 0.299 * background.redF() + 0.587 * background.greenF() + 0.114 * background.blueF()
    return QColor(_COLOURS["text"][0] if brightness > 0.56 else "white")


def font(role: str = "body") -> QFont:
    """The font for body, small, strong, heading, lead, title or display text."""
    size, weight = _TYPE[role]
    found = QApplication.font()
    found.setPointSizeF(scaled((_state.points or found.pointSizeF()) * size))
    found.setWeight(weight)
    if _state.on_paper:  # Letters that were fitted to the screen's pixels would be unevenly spaced.
        found.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return found


@contextmanager
def on_paper(wanted: bool = True) -> Iterator[None]:
    """Within this, the theme is the light one at the ordinary size, for pictures that leave the program."""
    before, _state.on_paper = _state.on_paper, wanted
    try:
        yield
    finally:
        _state.on_paper = before


def _application() -> QApplication:
    return cast(QApplication, QApplication.instance())


def _restyle() -> None:
    app = _application()
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _state.dark = system_is_dark if _state.mode == Mode.SYSTEM else _state.mode == Mode.DARK
    sheet = style_sheet()
    if sheet == app.styleSheet():
        return
    with hidden_ones_later(lambda: events.changed.emit()):
        # Replacing a sheet polishes each widget once for each of its ancestors; clearing it first does not.
        app.setStyleSheet("")
        app.setFont(font())
        app.setPalette(_palette())
        app.setStyleSheet(sheet)
    events.changed.emit()


def _palette() -> QPalette:
    made = QPalette(colour("control"), colour("window"))
    for name, roles in _PALETTE.items():
        for role in roles:
            made.setColor(role, colour(name))
    for role in _PALETTE["text"]:
        made.setColor(QPalette.ColorGroup.Disabled, role, colour("faint"))
    return made


def style_sheet() -> str:
    template = Template(resource("styles/window.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(
        {name: colour(name).name() for name in _COLOURS},
        icons=resource("styles").as_posix(),
        **{role: f"{font(role).pointSizeF():.1f}pt" for role in _TYPE},
    )
    return _SIZES.sub(_enlarged, sheet)


def _enlarged(declaration: re.Match[str]) -> str:
    """A radius is rounded down, because Qt ignores one that is more than half of its box."""
    half = 0 if "radius" in declaration[0] else 0.5
    return re.sub(r"\d+(?=px)", lambda pixels: str(int(scaled(int(pixels[0])) + half)), declaration[0])
