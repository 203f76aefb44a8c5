"""The controls for one value of a case."""

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QSlider, QWidget

from nbgui.core.data.dataset import Attribute
from nbgui.core.data.labels import typed_value, value_text
from nbgui.core.insight.case import SliderRange
from nbgui.gui.widgets.controls import combo, disable_because, icon_button
from nbgui.gui.widgets.layout import row
from nbgui.gui.widgets.number_field import NumberField, decimal_mark
from nbgui.gui.widgets.text import ElidedLabel, text_width, tooltip

UNKNOWN = "(unknown)"
_IDLE_SLIDER = "QSlider::handle:horizontal { border-color: palette(mid); background: palette(base); }"
_SLIDING_KEYS = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown


class _ValueField(NumberField):
    """It shows and takes an attribute's clock times, and lets its unit be typed."""

    attribute: Attribute | None = None

    def written(self, value: float) -> str:
        if self.attribute and self.attribute.clock:
            return value_text(self.attribute, value)
        return super().written(value)

    def parsed(self, text: str, whole: bool) -> float:
        assert self.attribute is not None
        return typed_value(self.attribute, text, decimal_mark())


class ValueRow(QWidget):
    """A drop-down for labels, or a slider and a field for numbers. One row serves many attributes in turn."""

    changed = Signal(int, object)  # The attribute's index, and its value or None.

    def __init__(self) -> None:
        super().__init__()
        self.index = -1
        self._attribute: Attribute | None = None
        self._range: SliderRange | None = None
        self.name = ElidedLabel()
        self._labels = QStringListModel(self)
        self.choice = combo("", letters=6)
        self.choice.setModel(self._labels)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMinimumWidth(48)
        self.field = _ValueField()
        self.field.lineEdit().setPlaceholderText("unknown")
        self.forget = icon_button("close", "Make this value unknown", lambda: self._change(None))
        self.setLayout(row(self.name, (self.choice, 1), (self.slider, 1), self.field, self.forget, gap=6))
        self.choice.activated.connect(lambda at: self._change(at - 1.0 if at else None))
        self.slider.valueChanged.connect(self._slide)
        self.field.entered.connect(self._change)
        # One Tab stop a row: the drop-down or the field can do all that the slider and the button do.
        self.choice.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.slider.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.forget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.field.setToolTip(tooltip("Type a number, or press ↑ and ↓. An empty field is unknown."))
        for control in (self.choice, self.slider, self.field):
            control.installEventFilter(self)

    def stand_for(
        self, index: int, attribute: Attribute, range_: SliderRange | None, name_width: int
    ) -> None:
        self.name.setFixedWidth(name_width)
        self.field.attribute = attribute
        ends = [self.field.written(range_.value(place)) for place in (0, range_.places)] if range_ else []
        self.field.setFixedWidth(max(map(text_width, ["unknown", *ends])) + 26)
        if (index, attribute, range_) == (self.index, self._attribute, self._range):
            return
        self.index, self._attribute, self._range = index, attribute, range_
        self.name.setText(attribute.title)
        self._labels.setStringList([UNKNOWN, *attribute.labels])
        self.field.drop_typing()
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(range_.places if range_ else 0)
        self.slider.setPageStep(max(1, self.slider.maximum() // 10))
        for control in (self.choice, self.slider, self.field):
            control.setAccessibleName(attribute.name)
            control.setVisible((range_ is None) == (control is self.choice))
        self.forget.setAccessibleName(f"Make {attribute.name} unknown")

    def take_focus(self) -> None:
        (self.choice if self._range is None else self.field).setFocus()

    def show_value(self, value: float | None) -> None:
        if self.forget.isEnabled() == (value is None):
            disable_because(self.forget, "This value is unknown already." if value is None else None)
            # An unknown value has no place on the slider.
            self.slider.setStyleSheet(_IDLE_SLIDER if value is None else "")
        if self._range is None:
            self.choice.setCurrentIndex(0 if value is None else int(value) + 1)
            return
        self.field.show_value(value)
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(0 if value is None else self._range.place(value))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if watched is self.field and event.key() in _SLIDING_KEYS:
                self.field.finish_typing()  # So that it steps on from what has been typed.
                return QApplication.sendEvent(self.slider, event)
            if watched is not self.field and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
                self._change(None)
                return True
        # Scrolling the list must not change the values that pass under the pointer.
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False

    def _slide(self, place: int) -> None:
        if self._range is not None:
            self._change(self._range.value(place))

    def _change(self, value: float | None) -> None:
        self.show_value(value)
        self.changed.emit(self.index, value)
