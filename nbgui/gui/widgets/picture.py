"""Widgets that can leave the program: as a picture, or as the table of their numbers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QSizePolicy, QToolTip, QWidget

from nbgui.core.data.dataset import Dataset
from nbgui.core.io.atomic import replacing
from nbgui.core.io.write import write_file
from nbgui.core.work import Progress
from nbgui.gui.look import theme
from nbgui.gui.look.icons import icon
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.columns import Column, as_dataset, tab_separated
from nbgui.gui.widgets.controls import icon_button, passing_menu
from nbgui.gui.widgets.fitting import keep_on_screen
from nbgui.gui.widgets.sheet import Paper, Sheet
from nbgui.gui.widgets.sheet_dialog import SheetDialog
from nbgui.gui.widgets.text import tooltip

# The side of the menu button. A picture keeps this much of a top corner clear.
CORNER = 20
_BY_TAB = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
_MOVING_THE_BUTTON = QEvent.Type.Enter, QEvent.Type.Leave, QEvent.Type.Resize


class Picture(QWidget):
    """Implement paint() and numbers(), and the widget draws, copies, saves and exports itself.

    Call update() after a change. Pictures that leave the program are on white, in the light theme and at
    another size, so paint() must ask the theme for its colours, and the widget for its size, each time.
    """

    _paper_size: QSize | None = None

    def __init__(self, name: str, least_size: tuple[int, int] = (0, 0)) -> None:
        """The name is what a screen reader says, and the title and file name of a saved picture."""
        super().__init__(accessibleName=name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._least_size = QSize(*least_size)
        self.hovered: Any = None  # The part under the pointer, if a click on it would do something.
        self.menu_on_the_left = False
        self.ring = _Ring(self)
        self.menu_button = icon_button("more", "Copy or save this picture, or its numbers", self._open_menu)
        self.menu_button.setParent(self)
        self.menu_button.setStyleSheet("QToolButton { padding: 0; }")
        self.menu_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The keyboard has its menu key.
        for part in (self.ring, self.menu_button):
            part.hide()
        theme.events.changed.connect(self.restyle)

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        raise NotImplementedError

    def numbers(self) -> Sequence[Column]:
        """What is drawn, as the columns of a table: full names, and numbers that are not rounded."""
        raise NotImplementedError

    def note(self) -> str:
        """Override it to say, under a saved picture, what only its surroundings say on the screen."""
        return ""

    def paper_height(self, width: int) -> int:
        """The height that suits a saved picture of this width."""
        return max(round(0.62 * width), self.least_paper_height(width))

    def least_paper_height(self, width: int) -> int:
        """On paper that is lower than this, the picture is made smaller as a whole."""
        return self.minimumSizeHint().height()

    @property
    def exporting(self) -> bool:
        """Whether paint() draws for a file or the clipboard, which should show no hover or focus."""
        return theme.is_on_paper()

    def tip_at(self, point: QPointF) -> str:
        """Override it to give plain hover text for a point of the widget."""
        return ""

    def hover(self, part: object) -> None:
        if part != self.hovered:
            self.hovered = part
            self.setCursor(Qt.CursorShape.ArrowCursor if part is None else Qt.CursorShape.PointingHandCursor)
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.hover(None)

    def minimumSizeHint(self) -> QSize:
        return self._least_size * theme.scaled(1)

    def restyle(self) -> None:
        """The theme's colours or scale have changed."""
        self.updateGeometry()
        self.update()

    def fill_menu(self, menu: QMenu) -> None:
        """Override it to add to the context menu."""
        menu.addAction(icon("copy"), "Copy picture", self.copy)
        menu.addAction(icon("save"), "Save picture…", self.ask_and_save)
        menu.addAction(icon("table"), "Copy numbers", self.copy_numbers)
        menu.addAction(icon("export"), "Export numbers…", self.export_numbers)

    @contextmanager
    def sized(self, size: QSize) -> Iterator[None]:
        """Within this, the widget's own code finds it on paper of this size. The window is not disturbed."""
        try:
            with theme.on_paper():
                self._paper_size = size
                self.resizeEvent(QResizeEvent(size, super().size()))
                yield
        finally:
            self._paper_size = None
            with theme.on_paper(False):
                self.resizeEvent(QResizeEvent(self.size(), size))

    def size(self) -> QSize:
        return super().size() if self._paper_size is None else self._paper_size

    def width(self) -> int:
        return self.size().width()

    def height(self) -> int:
        return self.size().height()

    def rect(self) -> QRect:
        return QRect(QPoint(), self.size())

    def sheet(self, paper: Paper | None = None) -> Sheet:
        """Without paper, it is laid out as on the screen. The widget need not have been shown."""
        return Sheet(self, paper or self.size() / theme.scaled(1), self.logicalDpiY())

    def svg(self) -> str:
        return self.sheet().svg()

    def copy(self, sheet: Sheet | None = None) -> None:
        QApplication.clipboard().setImage((sheet or self.sheet()).image())
        self._workspace().notice.emit("Copied the picture.")

    def ask_and_save(self) -> None:
        dialog = SheetDialog(self, self.sheet)
        dialog.copy_wanted.connect(self.copy)
        dialog.save_wanted.connect(self.save)
        dialog.open()
        keep_on_screen(dialog)  # Over the slides, the main window does not hear of it.

    def save(self, sheet: Sheet, path: Path) -> None:
        """In the format of the extension: .png, .svg or .pdf."""
        encode = sheet.encoder(path.suffix.lower())

        def write(progress: Progress) -> None:
            with replacing(path) as scratch:
                scratch.write_bytes(encode())

        self._write(path, write, f"Saved the picture as {path.name}.")

    def copy_numbers(self) -> None:
        if (table := self._table()) is not None:
            workspace = self._workspace()

            def copied(text: str) -> None:
                QApplication.clipboard().setText(text)
                workspace.notice.emit("Copied the numbers.")

            workspace.jobs.submit("copy", lambda progress: tab_separated(table, True, progress), copied)

    def export_numbers(self) -> None:
        if (table := self._table()) is not None and (
            path := dialogs.ask_save_path(self, "Export numbers", table.name, dialogs.TABLE_FORMATS)
        ):
            self._write(path, partial(write_file, table, path), f"Exported the numbers to {path.name}.")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint(painter, QRectF(self.rect()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._open_menu(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (tip := self.tip_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tooltip(tip), self)
            return True
        if isinstance(event, QFocusEvent) and event.reason() != Qt.FocusReason.PopupFocusReason:
            self.ring.setVisible(event.gotFocus() and event.reason() in _BY_TAB)
        if isinstance(event, QFocusEvent) or event.type() in _MOVING_THE_BUTTON:
            self._place_controls()
        return super().event(event)

    def _place_controls(self) -> None:
        self.ring.setGeometry(self.rect())
        left = 1 if self.menu_on_the_left else self.width() - CORNER - 1
        self.menu_button.setGeometry(left, 1, CORNER, CORNER)
        self.menu_button.setVisible(self.underMouse() or not self.ring.isHidden())
        for part in (self.ring, self.menu_button):
            part.raise_()

    def _open_menu(self, at: QPoint | None = None) -> None:
        menu = passing_menu(self)
        self.fill_menu(menu)
        menu.popup(at or self.mapToGlobal(self.menu_button.geometry().bottomLeft()))

    def _table(self) -> Dataset | None:
        if columns := self.numbers():
            return as_dataset(self.accessibleName(), columns, None)
        dialogs.show_problem(self, "Nothing is drawn here, so there are no numbers.")
        return None

    def _write(self, path: Path, write: Callable[[Progress], object], confirmation: str) -> None:
        workspace, window = self._workspace(), self.window()
        workspace.jobs.submit(
            ("export", path),
            write,
            lambda _: workspace.notice.emit(confirmation),
            label=f"Saving {path.name}",
            # The slides cover the message bar.
            failed=lambda error: dialogs.show_problem(QApplication.activeWindow() or window, str(error)),
        )

    def _workspace(self) -> Workspace:
        holder: QObject = self.window()
        while (outer := holder.parent()) is not None:
            holder = outer
        workspace = holder.findChild(Workspace)
        assert workspace is not None
        return workspace


class _Ring(QWidget):
    """Marks the keyboard's focus. As a widget it lies over any picture, and stays out of exports."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("accent"), 1))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
