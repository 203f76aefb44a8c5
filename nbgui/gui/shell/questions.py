"""The questions that keep work from being lost, and data from being passed on unawares."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from nbgui.core.formatting import listed, quoted
from nbgui.core.io.source import Source

Answer = QMessageBox.StandardButton
Act = Callable[[], object]


def ask_to_save(window: QWidget, doing: str, save: Act, discard: Act) -> None:
    _ask(
        window,
        f"Save your work before {doing}?",
        "A project file keeps the data, steps, options and results together.",
        {Answer.Save: ("Save", save), Answer.Discard: ("Don’t save", discard)},
    )


def ask_about_earlier_data(window: QWidget, sources: list[Source], leave_out: Act, include: Act) -> None:
    names = listed([quoted(source.dataset.name) for source in sources])
    _ask(
        window,
        f"Also save the results from {names}?",
        "The project would then hold every row of that data too.",
        {Answer.No: ("Leave them out", leave_out), Answer.Yes: ("Include them", include)},
    )


def _ask(window: QWidget, question: str, detail: str, answers: dict[Answer, tuple[str, Act]]) -> None:
    """The first answer is the default, and Cancel does nothing. It does not block."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "nbgui", question, Answer.Cancel, window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(detail)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for answer, (text, _) in answers.items():
        box.addButton(answer).setText(text)
    box.setDefaultButton(next(iter(answers)))
    box.defaultButton().setProperty("kind", "primary")
    box.style().polish(box.defaultButton())

    def answered() -> None:
        if chosen := answers.get(box.standardButton(box.clickedButton())):
            chosen[1]()

    box.finished.connect(answered)
    box.open()
