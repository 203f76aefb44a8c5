"""The line under the slides: where we are, which model this is, and the ways on, back and out."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, QTimer
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from nbgui.gui.look.theme import scaled
from nbgui.gui.widgets.controls import Action, button, disable_because, icon_button, menu_tick
from nbgui.gui.widgets.layout import STRETCH, row
from nbgui.gui.widgets.text import CENTRE, label, literal


class Footer(QWidget):
    def __init__(
        self, step: Callable[[int], object], turn_to: Callable[[int], object], leave: Action
    ) -> None:
        super().__init__()
        self.back = icon_button("chevron_left", "Previous slide (←)", lambda: step(-1))
        self.next = icon_button("chevron_right", "Next slide (→)", lambda: step(1))
        self.leave = icon_button("close", "Leave (Esc)", leave)
        self.extras, self.models = QMenu(self), QMenu(self)
        self.more = icon_button("add", "Include more slides (I)", lambda: _pop_up(self.extras, self.more))
        self.model = button(
            "Model",
            lambda: _pop_up(self.models, self.model),
            kind="link",
            icon="chevron_down",
            tip="Switch the model for these slides. M goes to the next.",
        )
        self.model.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # The arrow follows the name.
        self._turn_to = turn_to
        self.position = label(role="muted")
        self.position.setAlignment(CENTRE)
        self.chapters: dict[int, QPushButton] = {}  # by the place of the first slide
        self._count = 0
        self._line = row(gap=0)
        for control in (self.back, self.next, self.leave, self.more, self.model):
            control.setIconSize(QSize(16, 16) * scaled(1))
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Each has its own key.
        self._with_slides = self.more, self.model, self.back, self.next
        ways = row(self.back, self.position, self.next, self.leave, gap=2)
        self.setLayout(row(self._line, self.more, STRETCH, self.model, ways, gap=2))
        for control in self._with_slides:
            control.hide()

    def set_slides(self, titles: Sequence[str]) -> None:
        """One for each slide: the title of the chapter that it opens, or nothing."""
        for entry in self.chapters.values():
            entry.hide()
            entry.deleteLater()
        self._count, self.chapters = len(titles), {}
        for place in (place for place, title in enumerate(titles) if title):
            entry = self.chapters[place] = button(titles[place], partial(self._turn_to, place), kind="flat")
            entry.setCheckable(True)
            entry.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._line.addWidget(entry)
        for control in self._with_slides:
            control.show()

    def show_place(self, place: int) -> None:
        self.position.setText(f"{place + 1} of {self._count}")
        opening = max(first for first in self.chapters if first <= place)
        for first, entry in self.chapters.items():
            entry.setChecked(first == opening)
        disable_because(self.back, "This is the first slide." if place == 0 else None)
        disable_because(self.next, "This is the last slide." if place == self._count - 1 else None)

    def show_models(
        self, names: Sequence[Sequence[str]], chosen: int, choose: Callable[[int], object]
    ) -> None:
        """Each has a name, and then words that only the menu has room for."""
        self.model.setText(literal(names[chosen][0]))
        self.model.setAccessibleName(f"Model: {names[chosen][0]}")
        self.models.clear()
        for place, words in enumerate(names):
            _add(self.models, " · ".join(words), place == chosen, partial(choose, place))

    def show_extras(self, extras: Mapping[str, tuple[bool, Action | None]]) -> None:
        """By title: whether it is included, and what changes that, unless it cannot be shown."""
        self.extras.clear()
        for title, entry in extras.items():
            _add(self.extras, title, *entry)


def _add(menu: QMenu, title: str, checked: bool, act: Action | None) -> None:
    action = menu_tick(menu, title, checked)
    action.setEnabled(act is not None)
    if act:
        # Later, since acting fills the menu afresh.
        action.triggered.connect(lambda: QTimer.singleShot(0, menu, act))


def _pop_up(menu: QMenu, above: QWidget) -> None:
    menu.popup(above.mapToGlobal(QPoint(0, -menu.sizeHint().height())))
