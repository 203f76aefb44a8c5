"""Fields that tell of each change at once, so that Run never misses one."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from nbgui.gui.widgets.number_field import NumberField
from nbgui.gui.widgets.text import tooltip

__all__ = ["NumberField", "tick_box"]


def tick_box(text: str, changed: Callable[[bool], object], tip: str) -> QCheckBox:
    box = QCheckBox(text)
    box.setToolTip(tooltip(tip))
    box.toggled.connect(changed)
    return box
