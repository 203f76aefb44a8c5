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
        self.chapters: dict[int, QPushButton] = {}  # by the place of the first slide
        self._count = 0
        self._line = row(gap=0)
        for arrow in (self.back, self.next):
            arrow.setIconSize(QSize(20, 20) * scaled(1))
            arrow.hide()
        for control in (self.back, self.next, self.leave):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Each has its own key.
        self.setLayout(row(self._line, STRETCH, self.leave, 16, self.back, self.position, self.next))

    def set_slides(self, titles: Sequence[str]) -> None:
        """One for each slide: the title of the chapter that it opens, or nothing."""
        self._count = len(titles)
        for place in (place for place, title in enumerate(titles) if title):
            entry = self.chapters[place] = button(titles[place], partial(self._turn_to, place), kind="flat")
            entry.setCheckable(True)
            entry.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._line.addWidget(entry)
        self.back.show()
        self.next.show()

    def show_place(self, place: int) -> None:
        self.position.setText(f"{place + 1} of {self._count}")
        opening = max(first for first in self.chapters if first <= place)
        for first, entry in self.chapters.items():
            entry.setChecked(first == opening)
        disable_because(self.back, "This is the first slide." if place == 0 else None)
        disable_because(self.next, "This is the last slide." if place == self._count - 1 else None)
