"""Changing the application's style without a stall.

Qt restyles every widget in one call, and most widgets are on pages that are out of sight.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

# Qt passes over a widget that it has not polished yet, and that has a style of its own.
_POLISHED, _OWN_STYLE = Qt.WidgetAttribute.WA_WState_Polished, Qt.WidgetAttribute.WA_SetStyle
_WIDGETS_A_TURN = 250


@contextmanager
def hidden_ones_later(then: Callable[[], object]) -> Iterator[None]:
    """A style that is set within this reaches hidden widgets in the next few turns. `then` follows them."""
    hidden = [
        each
        for each in QApplication.allWidgets()
        if not (each.isVisible() or each.styleSheet() or each.testAttribute(_OWN_STYLE))
        and each.testAttribute(_POLISHED)
    ]
    _pass_over(hidden, True)
    try:
        yield
    finally:
        _pass_over(hidden, False)
    if hidden:
        QTimer.singleShot(0, partial(_catch_up, hidden, then))


def _pass_over(widgets: list[QWidget], wanted: bool) -> None:
    for widget in filter(isValid, widgets):
        widget.setAttribute(_POLISHED, not wanted)
        widget.setAttribute(_OWN_STYLE, wanted)


def _catch_up(widgets: list[QWidget], then: Callable[[], object]) -> None:
    for widget in filter(isValid, widgets[:_WIDGETS_A_TURN]):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))
    rest = widgets[_WIDGETS_A_TURN:]
    QTimer.singleShot(0, partial(_catch_up, rest, then) if rest else then)
