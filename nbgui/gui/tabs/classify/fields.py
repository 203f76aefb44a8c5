"""Fields that tell of each change as it is typed, so that Run never misses one."""

from collections.abc import Callable

from PySide6.QtCore import QLocale, QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSizePolicy, QWidget

from nbgui.gui.widgets.layout import column, holder
from nbgui.gui.widgets.text import label, tooltip


class NumberField(QDoubleSpinBox):
    def __init__(
        self,
        name: str,
        low: float,
        high: float,
        changed: Callable[[float], object],
        *,
        decimals: int = 0,
        tip: str,
    ) -> None:
        super().__init__(decimals=decimals, minimum=low, maximum=high)
        self.setAccessibleName(name)
        self.setToolTip(tooltip(tip))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(56)
        self.valueChanged.connect(changed)

    def show_value(self, value: float) -> None:
        """Without a signal, and without rewriting what the user is typing."""
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(min(max(value, self.minimum()), self.maximum()))

    def titled(self) -> QWidget:
        """The field under its name."""
        title = label(self.accessibleName(), "small")
        title.setToolTip(self.toolTip())
        return holder(column(title, self, gap=2))

    def textFromValue(self, value: float) -> str:
        locale = self.locale()
        locale.setNumberOptions(QLocale.NumberOption.OmitGroupSeparator)
        return locale.toString(value, "f", QLocale.FloatingPointPrecisionOption.FloatingPointShortest.value)


def tick_box(text: str, changed: Callable[[bool], object], tip: str) -> QCheckBox:
    box = QCheckBox(text)
    box.setToolTip(tooltip(tip))
    box.toggled.connect(changed)
    return box
