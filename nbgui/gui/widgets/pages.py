"""Views that take turns in one place."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from nbgui.gui.widgets.controls import Segmented
from nbgui.gui.widgets.layout import Stack

Page = TypeVar("Page", bound=QWidget)


class Pages(Stack):
    """A stack of pages, known by their classes and built when first shown. Put `switch` wherever it suits."""

    changed = Signal()

    def __init__(
        self, name: str, titles_and_tips: Mapping[type, tuple[str, str]], build: Callable[[Any], QWidget]
    ) -> None:
        super().__init__()
        self._kinds, self._build = list(titles_and_tips), build
        self._built: dict[type, QWidget] = {}
        self.switch = Segmented(name, *zip(*titles_and_tips.values(), strict=True))
        self.switch.changed.connect(self._turn)

    @property
    def kind(self) -> type[Any]:
        return self._kinds[self.switch.index]

    def page(self, kind: type[Page]) -> Page:
        """The page, built now if it has not been."""
        if kind not in self._built:
            self._built[kind] = self._build(kind)
            self.addWidget(self._built[kind])
        return cast(Page, self._built[kind])

    def open(self, kind: type) -> None:
        self.switch.set_index(self._kinds.index(kind))
        self._turn()

    def showEvent(self, event: QShowEvent) -> None:
        page: QWidget = self.page(self.kind)
        self.setCurrentWidget(page)
        page.show()
        super().showEvent(event)

    def _turn(self) -> None:
        self.setCurrentWidget(self.page(self.kind))
        self.changed.emit()
