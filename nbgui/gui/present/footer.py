"""The line under the slides: where we are, and the ways on, back and out."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton, QWidget

from nbgui.gui.look.theme import scaled
from nbgui.gui.widgets.controls import Action, button, disable_because, icon_button
from nbgui.gui.widgets.layout import STRETCH, row
from nbgui.gui.widgets.text import CENTRE, label


class Footer(QWidget):
    def __init__(
        self, step: Callable[[int], object], turn_to: Callable[[int], object], leave: Action
    ) -> None:
        super().__init__()
        self.back = icon_button("chevron_left", "Previous slide (←)", lambda: step(-1))
        self.next = icon_button("chevron_right", "Next slide (→)", lambda: step(1))
        self.leave = button("Leave (Esc)", leave, kind="flat", tip="Back to the window")
        self._turn_to = turn_to
        self.position = label(role="muted")
        self.position.setAlignment(CENTRE)
        self.chapters: dict[str, QPushButton] = {}
        self._slides: Sequence[str] = ()
        self._line = row(gap=0)
        for arrow in (self.back, self.next):
            arrow.setIconSize(QSize(20, 20) * scaled(1))
            arrow.hide()
        for control in (self.back, self.next, self.leave):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Each has its own key.
        self.setLayout(row(self._line, STRETCH, self.leave, 16, self.back, self.position, self.next))

    def set_slides(self, chapters: Sequence[str]) -> None:
        """The chapter that each slide belongs to."""
        self._slides = chapters
        for name in dict.fromkeys(chapters):
            entry = self.chapters[name] = button(
                name, partial(self._turn_to, chapters.index(name)), kind="flat"
            )
            entry.setCheckable(True)
            entry.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._line.addWidget(entry)
        self.back.show()
        self.next.show()

    def show_place(self, place: int) -> None:
        self.position.setText(f"{place + 1} of {len(self._slides)}")
        for name, entry in self.chapters.items():
            entry.setChecked(name == self._slides[place])
        disable_because(self.back, "This is the first slide." if place == 0 else None)
        disable_because(self.next, "This is the last slide." if place == len(self._slides) - 1 else None)
