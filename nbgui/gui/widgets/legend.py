"""The classes and their colours, on one line."""

from collections.abc import Sequence
from functools import lru_cache, partial

from PySide6.QtCore import QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QIcon, QKeySequence, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QPushButton, QSizePolicy, QWidget

from nbgui.core.formatting import amount
from nbgui.gui.look import theme
from nbgui.gui.widgets.controls import button, named
from nbgui.gui.widgets.layout import column
from nbgui.gui.widgets.shapes import draw_dot
from nbgui.gui.widgets.text import elided, literal, tooltip

# No screen has room for more on one line.
_MOST_BUTTONS = 30


def chip(colour: str | int) -> QIcon:
    """A dot in a class's colour, or a named one. Ask again when the theme changes."""
    return _dot(theme.colour(colour).name())


@lru_cache(2048)
def _dot(colour: str) -> QIcon:
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_dot(painter, QPointF(16, 16), QColor(colour), 10)
    made = QIcon(pixmap)
    made.addPixmap(pixmap, QIcon.Mode.Selected)
    return made


class ClassLegend(QWidget):
    """A button for each class that fits, and a list of all behind "more". A click singles a class out."""

    singled_out = Signal(object)  # The class's index, or None when all are shown again.
    rename_wanted = Signal(int)  # Starting with this class.

    def __init__(self) -> None:
        super().__init__(accessibleName="Classes")
        self.single: int | None = None
        self.buttons: list[QPushButton] = []
        self._labels: Sequence[str] = ()
        self._counts: list[str] = []
        self.more = button("more", self._open_list, kind="flat", tip="List all the classes")
        self.more.setParent(self)
        self.more.setCheckable(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        theme.events.changed.connect(self._dress)

    def set_classes(self, labels: Sequence[str], counts: Sequence[float] | None = None) -> None:
        """Show these classes. A class stays singled out only if the labels are the same as before."""
        if tuple(labels) != self._labels:
            self.single = None
        self._labels = tuple(labels)
        self._counts = [""] * len(labels) if counts is None else [f" ({amount(count)})" for count in counts]
        for index in range(len(self.buttons), min(len(labels), _MOST_BUTTONS)):
            made = button("", partial(self._toggle, index), kind="flat")
            made.setParent(self)
            made.setCheckable(True)
            made.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            rename = QAction("Rename…", made, shortcut=QKeySequence("F2"))
            rename.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            rename.triggered.connect(lambda _=False, index=index: self.rename_wanted.emit(index))
            made.addAction(rename)
            QWidget.setTabOrder(self.buttons[-1] if self.buttons else self.more, made)
            self.buttons.append(made)
        self._dress()

    def single_out(self, index: int | None) -> None:
        """Mark the class, without a signal."""
        self.single = index
        self._arrange()

    def sizeHint(self) -> QSize:
        # Asking for more would squeeze the neighbours; it still uses any room that it is given.
        return QSize(min(sum(self._widths()), round(theme.scaled(640))), self.more.sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(round(theme.scaled(100)), 1000))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _caption(self, index: int, width: float) -> str:
        return (
            elided(self._labels[index], self.fontMetrics(), theme.scaled(width), self._labels)
            + self._counts[index]
        )

    def _dress(self) -> None:
        for index, (entry, name) in enumerate(zip(self.buttons, self._labels, strict=False)):
            entry.setText(literal(self._caption(index, 160)))
            entry.setIcon(chip(index))
            entry.setAccessibleName(name + self._counts[index])
            entry.setToolTip(tooltip(f"{name}\nClick to single this class out, and again to show all."))
        self.updateGeometry()
        self._arrange()

    def _widths(self) -> list[int]:
        return [entry.sizeHint().width() for entry in self.buttons[: len(self._labels)]]

    def _arrange(self) -> None:
        widths, total = self._widths(), len(self._labels)
        self.more.setText(f"{total:,} classes")
        all_fit = len(widths) == total and sum(widths) <= self.width()
        room = self.width() - (0 if all_fit else self.more.sizeHint().width())
        left = shown = 0
        while shown < len(widths) and left + widths[shown] <= room:
            self.buttons[shown].setGeometry(left, 0, widths[shown], self.height())
            left, shown = left + widths[shown], shown + 1
        for index, entry in enumerate(self.buttons):
            entry.setVisible(index < shown)
            entry.setChecked(index == self.single)
        if shown:
            self.more.setText(f"{total - shown:,} more")
        self.more.setGeometry(left, 0, self.more.sizeHint().width(), self.height())
        self.more.setChecked(self.single is not None and self.single >= shown)
        self.more.setVisible(shown < total)

    def _toggle(self, index: int) -> None:
        self.single_out(None if index == self.single else index)
        self.singled_out.emit(self.single)

    def _open_list(self) -> None:
        self._arrange()
        popup = QFrame(self, Qt.WindowType.Popup)
        popup.setObjectName("popup")
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        entries = named(QListWidget(), "All classes")
        entries.setUniformItemSizes(True)
        entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for index in range(len(self._labels)):
            entries.addItem(QListWidgetItem(chip(index), self._caption(index, 190)))
        entries.setCurrentRow(-1 if self.single is None else self.single)

        def choose() -> None:
            # Some platforms send both signals for one click.
            if popup.isVisible():
                popup.close()
                self._toggle(entries.currentRow())

        entries.itemClicked.connect(choose)
        entries.itemActivated.connect(choose)
        popup.setLayout(column(entries, margin=4))
        popup.resize(round(theme.scaled(320)), min(14, entries.count()) * entries.sizeHintForRow(0) + 12)
        popup.move(self.more.mapToGlobal(QPoint(self.more.width() - popup.width(), self.height())))
        popup.show()
        entries.setFocus()
