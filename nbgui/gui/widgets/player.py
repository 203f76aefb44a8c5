"""Play, pause, step and scrub through the rows."""

from PySide6.QtCore import QElapsedTimer, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QSlider, QWidget

from nbgui.core.formatting import counted
from nbgui.core.insight.learning import pace_length, rows_at, share_at
from nbgui.gui.look.icons import icon
from nbgui.gui.widgets.controls import button, icon_button
from nbgui.gui.widgets.layout import row
from nbgui.gui.widgets.text import RIGHT, label, text_width

_FRAME_MS = 16
_SECONDS_A_PACE = 3.0
_LONGEST_SECONDS = 24.0
_NOTCHES = 1_000


class _Scrubber(QSlider):
    """Its notches follow the pace of the playing, while an arrow key always moves by one row."""

    stepped = Signal(int)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1}
        if (key := Qt.Key(event.key())) in steps:
            self.stepped.emit(steps[key])
        else:
            super().keyPressEvent(event)


class Player(QWidget):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.total = 0
        self.wanted: int | None = None  # How many rows to show. None stays at the end, wherever that is.
        self._share = 1.0
        self.play = button("Play", self.toggle, kind="primary", icon="play")
        self.play.setMinimumWidth(text_width("Pause", "strong") + 64)
        self.rewind = icon_button("rewind", "Back to no rows", lambda: self.go_to(0))
        self.back = icon_button("chevron_left", "One row back", lambda: self._step(-1))
        self.forward = icon_button("chevron_right", "One row on", lambda: self._step(1))
        self.scrubber = _Scrubber(Qt.Orientation.Horizontal)
        self.scrubber.setAccessibleName("Rows learned")
        self.scrubber.setMaximum(_NOTCHES)
        self.scrubber.setPageStep(_NOTCHES // 10)
        self.reading = label()
        self.reading.setAlignment(RIGHT)
        steps = row(self.rewind, self.back, self.forward, gap=0)
        self.setLayout(row(self.play, steps, (self.scrubber, 1), self.reading, gap=12))
        self._clock, self._timer = QElapsedTimer(), QTimer(self, interval=_FRAME_MS)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self.scrubber.valueChanged.connect(lambda notch: self.go_to(rows_at(notch / _NOTCHES, self.total)))
        self.scrubber.stepped.connect(self._step)

    @property
    def rows(self) -> int:
        return self.total if self.wanted is None else min(self.wanted, self.total)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_total(self, total: int) -> None:
        if total != self.total:
            self.total = total
            self.reading.setMinimumWidth(text_width(f"{total:,} of {counted(total, 'row')}") + 4)
            self._show()

    def reset(self) -> None:
        """To the end, for other data."""
        self._set_playing(False)
        self.wanted, self.total = None, 0

    def go_to(self, rows: int) -> None:
        self._set_playing(False)
        self._move(rows)

    def toggle(self) -> None:
        if not self.playing and self.total:
            self._move(self.rows % self.total)
            self._share = share_at(self.rows, self.total)
            self._clock.start()
        self._set_playing(not self.playing and self.total > 0)

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_playing(False)

    def _step(self, rows: int) -> None:
        self.go_to(self.rows + rows)

    def _tick(self) -> None:
        seconds = min(_SECONDS_A_PACE * pace_length(self.total), _LONGEST_SECONDS)
        self._share = min(1.0, self._share + self._clock.restart() / 1000 / seconds)
        self._move(rows_at(self._share, self.total))
        if self.rows == self.total:
            self._set_playing(False)

    def _move(self, rows: int) -> None:
        before, self.wanted = self.rows, None if rows >= self.total else max(rows, 0)
        if self.rows != before:
            self._show()
            self.moved.emit()

    def _show(self) -> None:
        self.reading.setText(f"{self.rows:,} of {counted(self.total, 'row')}")
        if self.total and not self.scrubber.isSliderDown():
            with QSignalBlocker(self.scrubber):
                self.scrubber.setValue(round(_NOTCHES * share_at(self.rows, self.total)))

    def _set_playing(self, playing: bool) -> None:
        if playing:
            self._timer.start()
        else:
            self._timer.stop()
        self.play.setText("Pause" if playing else "Play")
        self.play.setAccessibleName(self.play.text())
        self.play.setIcon(icon("pause" if playing else "play", "on_accent"))
