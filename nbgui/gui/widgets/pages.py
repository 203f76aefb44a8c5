"""Views that take turns in one place."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from nbgui.gui.widgets.controls import Segmented


class Pages(QStackedWidget):
    """A stack of pages by title, each built when first shown. Put `switch` wherever it suits."""

    changed = Signal(str)

    def __init__(
        self, name: str, builders: Mapping[str, Callable[[], QWidget]], tips: Sequence[str] = ()
    ) -> None:
        super().__init__()
        self._builders = builders
        self._built: dict[str, QWidget] = {}
        self.switch = Segmented(name, list(builders), tips)
        self.switch.changed.connect(self._turn)

    @property
    def title(self) -> str:
        return list(self._builders)[self.switch.index]

    def page(self, title: str) -> QWidget:
        """The page, built now if it has not been."""
        if title not in self._built:
            self._built[title] = self._builders[title]()
            self.addWidget(self._built[title])
        return self._built[title]

    def open(self, title: str) -> QWidget:
        """Turn to the page, and return it."""
        self.switch.set_index(list(self._builders).index(title))
        self._turn()
        return self.page(title)

    def showEvent(self, event: QShowEvent) -> None:
        page = self.page(self.title)
        self.setCurrentWidget(page)
        page.show()
        super().showEvent(event)

    def _turn(self) -> None:
        self.setCurrentWidget(self.page(self.title))
        self.changed.emit(self.title)
