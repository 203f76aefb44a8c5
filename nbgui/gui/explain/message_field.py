"""The field for a free text of a case, in which each word is shaded by its evidence."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nbgui.core.glossary import meaning
from nbgui.core.insight.explain import Explanation
from nbgui.gui.explain.shaded_text import ShadedText, Shading, draw_shade
from nbgui.gui.look.theme import scaled
from nbgui.gui.widgets.controls import disable_because, icon_button
from nbgui.gui.widgets.layout import STRETCH, column, row
from nbgui.gui.widgets.text import CENTRE, ElidedLabel, draw_text, label, line_height, text_width, tooltip


class MessageField(QWidget):
    """One field serves many attributes in turn."""

    changed = Signal(int, object)  # The attribute's index, and its text or None.

    def __init__(self, presenting: bool) -> None:
        super().__init__()
        self.index = -1
        self._value: str | None = None
        self.name, self.editor, self.key = ElidedLabel(), ShadedText(one_line=presenting), _Key()
        self.forget = icon_button("close", "Empty this text", self._empty)
        self.forget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.note = label(role="small", wrap=True)
        self.note.hide()
        self.setLayout(
            column(row(self.name, STRETCH, self.forget), (self.editor, 1), self.key, self.note, gap=4)
        )
        self.editor.edited.connect(self._take_typing)
        self._show_state()

    def stand_for(self, index: int, name: str) -> None:
        self.index = index
        self.name.setText(name)
        self.editor.setAccessibleName(name)
        self.forget.setAccessibleName(f"Make {name} unknown")

    def take_focus(self) -> None:
        self.editor.setFocus()

    def show_value(self, text: str | None) -> None:
        """What has just been typed comes back here, and must leave the cursor and undo alone."""
        if text != self._value:
            self._value = text
            self.editor.show_text(text or "")
            self._show_state()

    def shade(self, explanation: Explanation, favoured: int, rival: int) -> None:
        message, labels = explanation.messages.get(self.index), explanation.model.training.class_labels
        self.editor.shade(Shading(message, favoured, rival, labels) if message else None)
        self.key.show_classes([(at, labels[at]) for at in (favoured, rival)])

    def _take_typing(self) -> None:
        self._value = self.editor.text() + self.editor.unseen or None
        self._show_state()
        self.changed.emit(self.index, self._value)

    def _empty(self) -> None:
        self.editor.selectAll()
        self.editor.textCursor().removeSelectedText()  # Unlike clear(), this can be undone.
        self.take_focus()

    def _show_state(self) -> None:
        disable_because(self.forget, "This text is empty already." if self._value is None else None)
        self.note.setText(
            f"It goes on for {len(self.editor.unseen):,} more characters, whose words count too."
        )
        self.note.setVisible(bool(self.editor.unseen))


class _Key(QWidget):
    """Which shade speaks for which class."""

    def __init__(self) -> None:
        super().__init__(toolTip=tooltip(meaning("shaded-words")))
        self.classes: list[tuple[int, str]] = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_classes(self, classes: list[tuple[int, str]]) -> None:
        self.classes = classes
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, line_height("small") + round(scaled(6)))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            box, gap = QRectF(0, 1, text_width("Speaks for", "small"), self.height() - 3), scaled(6)
            draw_text(painter, box, "Speaks for", "muted", "small")
            room = (self.width() - box.width()) / 2 - gap
            # By class, so that the key stands still when the answer changes.
            for of_class, name in sorted(self.classes):
                width = min(text_width(name, "small") + 2 * gap, room)
                box = QRectF(box.right() + gap, box.top(), width, box.height())
                draw_shade(painter, box, of_class, 0.6, dashed=of_class == min(self.classes)[0])
                draw_text(
                    painter,
                    box.adjusted(2, 0, -2, 0),
                    name,
                    "text",
                    "small",
                    CENTRE,
                    among=[*dict(self.classes).values()],
                )
