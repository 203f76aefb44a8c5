"""Buttons and small inputs. Their signals tell of the user's changes only, never of the program's."""

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFrame,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QToolButton,
    QWidget,
)

from nbgui.core.formatting import number
from nbgui.gui.look import theme
from nbgui.gui.look.icons import icon as themed_icon
from nbgui.gui.widgets.layout import Part, column, holder, keep_room, row
from nbgui.gui.widgets.text import RIGHT, elided, label, literal, text_width, tooltip

Action = Callable[[], object]
Control = TypeVar("Control", bound=QWidget)

_ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter
_ICON_COLOURS = {"primary": "on_accent", "link": "accent"}


class Button(QPushButton):
    """Enter presses it, as Space does. Qt has that only in dialogs."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ENTER:
            self.click()
        else:
            super().keyPressEvent(event)


class _IconButton(QToolButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ENTER:
            self.click()
        else:
            super().keyPressEvent(event)


def button(
    text: str,
    action: Action | None = None,
    *,
    kind: str = "plain",
    icon: str = "",
    tip: str = "",
    default: bool = False,
) -> QPushButton:
    """Kinds: plain, primary (one to a view), flat, and link (flat, in the accent colour).

    Enter presses the `default` button of a dialog.
    """
    made = Button(literal(text), autoDefault=False)
    named(made, text, tip)
    made.setProperty("kind", kind)
    made.setDefault(default)
    if icon:
        made.setIcon(themed_icon(icon, _ICON_COLOURS.get(kind, "muted")))
    _wire(made, action)
    return made


def named(control: Control, name: str, tip: str = "") -> Control:
    """The control, with the name that a screen reader says and its hover text."""
    control.setAccessibleName(name)
    control.setToolTip(tooltip(tip))
    return control


def icon_button(icon: str, name: str, action: Action | None = None) -> QToolButton:
    """A button with only an icon. The name is its hover text, and what a screen reader says."""
    made = _IconButton()
    made.setIcon(themed_icon(icon))
    named(made, name, name)
    _wire(made, action)
    return made


def menu_button(text: str, tip: str) -> QPushButton:
    """A button that drops down its menu()."""
    made = button(text, tip=tip)
    made.setProperty("drops", True)
    made.setMenu(QMenu(made, toolTipsVisible=True))
    return made


def menu_tick(menu: QMenu, text: str, ticked: bool = False) -> QAction:
    action = menu.addAction(literal(text))
    action.setCheckable(True)
    action.setChecked(ticked)
    return action


def passing_menu(parent: QWidget) -> QMenu:
    """A context menu, which is gone once it has closed."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


class ShownNearby(QObject):
    """Shows the tools only while the pointer or the keyboard is in the area. They keep their room."""

    def __init__(self, area: QWidget, *tools: QWidget) -> None:
        super().__init__(area)
        self._area, self._tools, self._always = area, tools, False
        for tool in tools:
            keep_room(tool)
            tool.hide()
        area.installEventFilter(self)
        QApplication.instance().focusChanged.connect(self._follow)  # type: ignore[union-attr]

    def show_always(self, always: bool) -> None:
        self._always = always
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self._follow()
        return False

    def _follow(self) -> None:
        near = self._area.underMouse() or self._area.isAncestorOf(QApplication.focusWidget())  # type: ignore[arg-type]
        for tool in self._tools:
            tool.setVisible(self._always or near)


def _wire(made: QPushButton | QToolButton, action: Action | None) -> None:
    # A click leaves the focus where it was, so that focus rings show only to those who use the keyboard.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if action:
        made.clicked.connect(lambda: action())


def disable_because(widget: QWidget, reason: str | None) -> None:
    """Disable the widget and give the reason on hover. With no reason, enable it again."""
    if widget.property("own_tip") is None:
        widget.setProperty("own_tip", widget.toolTip())
    widget.setToolTip(tooltip(reason) if reason else widget.property("own_tip"))
    widget.setAccessibleDescription(reason or "")
    widget.setEnabled(not reason)


class _ElidingCombo(QComboBox):
    """Qt would cut a long choice off in the middle of a letter."""

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        parts = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(*parts, self).width()
        option.currentText = elided(option.currentText, self.fontMetrics(), room - 2)


def combo(name: str, choices: Sequence[str] = (), *, letters: int = 12, tip: str = "") -> QComboBox:
    """A drop-down about `letters` wide, however long or many its choices. Connect to `activated`."""
    made = _ElidingCombo(minimumContentsLength=letters)
    named(made, name, tip)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumWidth(
        min(made.sizeHint().width(), round(theme.scaled(110)))
    )  # It gives way in a narrow row.
    made.setMaxVisibleItems(16)
    made.view().setProperty("uniformItemSizes", True)
    made.addItems(list(choices))
    return made


class Segmented(QFrame):
    """A switch between a few choices, all in view."""

    changed = Signal(int)

    def __init__(self, name: str, choices: Sequence[str], tips: Sequence[str] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.buttons = [button(choice) for choice in choices]
        for segment, tip in zip(self.buttons, tips, strict=False):
            segment.setToolTip(tooltip(tip))
        self._group = QButtonGroup(self)
        for index, segment in enumerate(self.buttons):
            segment.setCheckable(True)
            self._group.addButton(segment, index)
        self._group.idToggled.connect(self._toggled)
        self.set_index(0)
        self.setLayout(row(*self.buttons, gap=0, margin=2))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    @property
    def index(self) -> int:
        return self._group.checkedId()

    def set_index(self, index: int) -> None:
        with QSignalBlocker(self):
            self.buttons[index].setChecked(True)

    def _toggled(self, index: int, checked: bool) -> None:
        if checked:
            # One Tab stop, at the chosen segment. The arrow keys reach the others.
            for place, segment in enumerate(self.buttons):
                segment.setFocusPolicy(Qt.FocusPolicy.TabFocus if place == index else Qt.FocusPolicy.NoFocus)
            self.changed.emit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step is None:
            super().keyPressEvent(event)
        elif beyond := [
            segment
            for segment in self.buttons[self.index :: step][1:]
            if segment.isEnabled() and segment.isVisible()
        ]:
            beyond[0].setFocus(Qt.FocusReason.TabFocusReason)
            beyond[0].click()

    def focus_choice(self) -> None:
        self.buttons[self.index].setFocus()


class Disclosure(QWidget):
    """Parts folded away under a line such as "Advanced"."""

    def __init__(self, title: str, *parts: Part) -> None:
        super().__init__()
        self.toggle = button(title, kind="flat", icon="chevron_right")
        self.toggle.setCheckable(True)
        self.toggle.toggled.connect(self._unfold)
        self._body = holder(column(*parts))
        self.setLayout(column(self.toggle, self._body, gap=4))
        self._body.hide()

    def _unfold(self, shown: bool) -> None:
        self.toggle.setIcon(themed_icon("chevron_down" if shown else "chevron_right"))
        self._body.setVisible(shown)


class Slider(QWidget):
    """A title, a slider and its value, in a row or `stacked` with the slider beneath.

    The slider has `steps` even steps from low to high; with `log`, even in ratio, to two digits.
    """

    changed = Signal(float)

    def __init__(
        self,
        title: str,
        low: float,
        high: float,
        value: float,
        *,
        log: bool = False,
        steps: int = 200,
        format: Callable[[float], str] = lambda value: number(value, 3),
        stacked: bool = False,
        tip: str = "",
    ) -> None:
        super().__init__(toolTip=tooltip(tip))
        self._log, self._format = log, format
        self._ends = (math.log(low), math.log(high)) if log else (low, high)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(steps)
        self.slider.setAccessibleName(title)
        self.slider.setMinimumWidth(64)
        self.slider.setPageStep(max(1, steps // 10))
        self._reading = label()
        self._reading.setAlignment(RIGHT)
        # Room for the widest reading keeps the slider still while it is dragged.
        samples = (self._value_at(step) for step in (0, 1, steps // 3, steps - 1, steps))
        self._reading.setMinimumWidth(max(text_width(format(sample)) for sample in samples))
        name = label(title, "muted")
        if stacked:
            self.setLayout(column(row((name, 1), self._reading), self.slider, gap=0))
        else:
            self.setLayout(row(name, (self.slider, 1), self._reading))
        self.set_value(value)
        self.slider.valueChanged.connect(self._moved)

    def set_value(self, value: float, reading: str | None = None) -> None:
        """Show this value. It stays exact in `value`, also between steps or past the ends."""
        self.value = value
        self._reading.setText(reading or self._format(value))
        if self.slider.isSliderDown():
            return
        start, end = self._ends
        place = (math.log(value) if value > 0 else start) if self._log else value
        share = min(max((place - start) / (end - start), 0), 1) if end > start else 0
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(share * self.slider.maximum()))

    def _value_at(self, step: int) -> float:
        start, end = self._ends
        place = start + (end - start) * step / max(1, self.slider.maximum())
        return float(f"{math.exp(place):.2g}") if self._log else place

    def _moved(self, step: int) -> None:
        self.value = self._value_at(step)
        self._reading.setText(self._format(self.value))
        self.changed.emit(self.value)


def tick_box(text: str, changed: Callable[[bool], object], tip: str, ticked: bool = False) -> QCheckBox:
    box = named(QCheckBox(text), text, tip)
    box.setChecked(ticked)
    box.toggled.connect(changed)
    return box


def search_field(name: str, changed: Callable[..., object]) -> QLineEdit:
    field = named(QLineEdit(placeholderText=name), name)
    add_clear_button(field)
    field.addAction(themed_icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    field.textChanged.connect(changed)
    return field


def add_clear_button(field: QLineEdit) -> None:
    """Qt's own has an icon that is slow to load, and that ignores the theme."""
    clear = field.addAction(themed_icon("close"), QLineEdit.ActionPosition.TrailingPosition)
    clear.setText("Clear")
    clear.setVisible(False)
    clear.triggered.connect(field.clear)
    clear.triggered.connect(lambda: field.textEdited.emit(""))
    field.textChanged.connect(lambda text: clear.setVisible(bool(text)))
