"""The program's one field for a number."""

import math
from collections.abc import Callable

from PySide6.QtCore import QLocale, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QSizePolicy, QToolTip, QWidget

from nbgui.core.errors import UserError
from nbgui.core.formatting import UNDEFINED, quoted
from nbgui.core.typed_numbers import with_point
from nbgui.gui.look import theme
from nbgui.gui.widgets.controls import named
from nbgui.gui.widgets.layout import column, holder
from nbgui.gui.widgets.text import RIGHT, label, text_width, tooltip


def decimal_mark() -> str:
    """The user's own, which fields write. They take either."""
    return "," if QLocale().decimalPoint() == "," else "."


class NumberField(QAbstractSpinBox):
    """Every key shows, and the text counts as a whole or not at all. Qt's spin boxes skip keys instead.

    With `changed`, it tells of each number as it is typed, so that Run never misses one. While the text is
    no fit number, the field is marked and stands for the value that it had before. With a range it has
    arrows, and takes whole numbers unless it has `decimals`, to which the arrows round. Without a range it
    may be left empty.
    """

    entered = Signal(object)  # When typing ends: the number, or None if the field was emptied.

    def __init__(
        self,
        name: str = "",
        low: float = -math.inf,
        high: float = math.inf,
        changed: Callable[[float], object] | None = None,
        *,
        value: float | None = None,
        decimals: int = 0,
        suffix: str = "",
        tip: str = "",
    ) -> None:
        super().__init__()
        named(self, name, tip)
        self._low, self._high, self._decimals, self._suffix = low, high, decimals, suffix
        self._changed, self._step = changed, 1.0
        self._ranged = math.isfinite(high - low)
        self._value = self._before_typing = value
        self._typing, self._problem = False, ""
        if not self._ranged:
            self.setButtonSymbols(self.ButtonSymbols.NoButtons)
            self.setAlignment(RIGHT)
        self.lineEdit().textEdited.connect(self._follow_typing)
        self.editingFinished.connect(self.finish_typing)
        self.show_value(low if value is None and self._ranged else value)

    def value(self) -> float:
        return math.nan if self._value is None else self._value

    def typed_value(self) -> float:
        """Raises a UserError if what stands in the field is no fit number."""
        value = self._read() if self._typing else self._value
        return math.nan if value is None else value

    def show_value(self, value: float | None) -> None:
        """Without a signal. What the user is typing stays, unless the value is another."""
        if value != self._value or not self._typing:
            self._value = value
            self.drop_typing()

    def drop_typing(self) -> None:
        self._typing, self._before_typing = False, self._value
        self._mark("")
        if (text := "" if self._value is None else self.written(self._value)) != self.text():
            self.lineEdit().setText(text)
            self.lineEdit().setCursorPosition(0)

    def finish_typing(self) -> None:
        if self._problem:
            self.refuse(self._problem)
        elif self._typing:
            before, self._value = self._before_typing, self._read()
            self.drop_typing()
            self._before_typing = before  # Whoever hears of the number may still refuse it.
            self.entered.emit(self._value)
            self._before_typing = self._value

    def refuse(self, reason: str) -> None:
        """Say why, and bring the earlier value back."""
        QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), tooltip(reason), self)
        self._tell(self._before_typing)
        self.drop_typing()

    def written(self, value: float) -> str:
        """As one would type it: without separators, and with the whole part in full."""
        digits = 15 if self._ranged or abs(value) >= 1e5 else 6
        return f"{value:.{digits}g}".replace(".", decimal_mark()) + self._suffix

    def parsed(self, text: str, whole: bool) -> float:
        return float(with_point(text, decimal_mark(), whole))

    def titled(self) -> QWidget:
        """The field under its name, as wide as there is room."""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(56)
        title = label(self.accessibleName(), "small")
        title.setToolTip(self.toolTip())
        return holder(column(title, self, gap=2))

    def setSingleStep(self, step: float) -> None:
        self._step = step

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        flags = self.StepEnabledFlag
        up = flags.StepUpEnabled if self._ranged and self.value() < self._high else flags.StepNone
        return up | (flags.StepDownEnabled if self._ranged and self.value() > self._low else flags.StepNone)

    def stepBy(self, steps: int) -> None:
        self._tell(min(max(round(self.value() + steps * self._step, self._decimals), self._low), self._high))
        self.drop_typing()
        self.selectAll()

    def sizeHint(self) -> QSize:
        return QSize(text_width(f"0000{self._suffix}") + round(theme.scaled(40)), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._problem and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finish_typing()  # The key goes no further, or a dialog would apply the old value.
        else:
            super().keyPressEvent(event)

    def _read(self) -> float | None:
        text = self.text().strip().removesuffix(self._suffix.strip()).strip()
        if not self._ranged and text in ("", UNDEFINED):
            return None
        whole = self._ranged and not self._decimals
        value = self.parsed(text, whole)
        if not math.isfinite(value):
            raise UserError(f"{quoted(text)} is not an ordinary number.")
        if not self._low <= value <= self._high or (whole and value % 1):
            ends = f"from {self.written(self._low)} to {self.written(self._high)}"
            raise UserError(f"Type a {'whole ' * whole}number {ends}, not {quoted(text)}.")
        return value

    def _follow_typing(self) -> None:
        self._typing = True
        try:
            value = self._read()
        except UserError as error:
            self._mark(str(error))
            value = self._before_typing  # Not the 2 that was passed on the way to 2.5.
        else:
            self._mark("")
        if self._changed:
            self._tell(value)

    def _tell(self, value: float | None) -> None:
        if value != self._value:
            self._value = value
            self.update()
            if self._changed:
                self._changed(self.value())

    def _mark(self, problem: str) -> None:
        if bool(problem) != bool(self._problem):
            red = theme.colour("problem").name()
            self.setStyleSheet(
                f"QAbstractSpinBox {{ border-color: {red}; color: {red}; }}" if problem else ""
            )
        if problem != self._problem:
            self.setAccessibleDescription(problem)
        self._problem = problem
