"""The questions that keep work from being lost, and data from being passed on unawares."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from nbgui.core.formatting import listed, quoted
from nbgui.core.io.source import Source
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.widgets.dialogs import message_box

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


def ask_about_changed_file(window: QWidget, path: Path, save_as: Act, replace: Act) -> None:
    _ask(
        window,
        f"{path.name} has been changed by another window or program.",
        "Replacing it erases those changes. Another name keeps both versions.",
        {Answer.Save: ("Save under another name…", save_as), Answer.Yes: ("Replace it", replace)},
    )


def wait_for_saving(window: QWidget, jobs: Jobs, close: Act) -> None:
    """If a file cannot be saved, the window stays open to say so."""

    def give_up() -> None:
        jobs.stop_writing()
        close()

    def wrote(succeeded: bool) -> None:
        if not (succeeded and jobs.writing):
            box.reject()
            if succeeded:
                close()

    box = _ask(
        window,
        f"Still saving {listed([path.name for path in jobs.writing])}.",
        "nbgui will close as soon as that is done.",
        {Answer.Cancel: ("Don’t close", lambda: None), Answer.Abort: ("Stop saving and close", give_up)},
    )
    jobs.wrote.connect(wrote)
    box.finished.connect(lambda: jobs.wrote.disconnect(wrote))


def _ask(window: QWidget, question: str, detail: str, answers: dict[Answer, tuple[str, Act]]) -> QMessageBox:
    """The first answer is the default, and Cancel does nothing. It does not block."""
    box = message_box(window, question)
    box.setStandardButtons(Answer.Cancel)
    box.setInformativeText(detail)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for answer, (text, _) in answers.items():
        (box.button(answer) or box.addButton(answer)).setText(text)
    box.setDefaultButton(next(iter(answers)))
    box.defaultButton().setProperty("kind", "primary")
    box.style().polish(box.defaultButton())

    def answered() -> None:
        if chosen := answers.get(box.standardButton(box.clickedButton())):
            chosen[1]()

    box.finished.connect(answered)
    box.open()
    return box
