"""Opening and saving."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeGuard

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from nbgui.core.errors import UserError
from nbgui.core.insight.question import is_worth_asking
from nbgui.core.io.atomic import ChangedOnDisk, Stamp, stamp
from nbgui.core.io.read import AUTOMATIC, EXTENSIONS, read_pasted
from nbgui.core.io.source import AmbiguousTable, ReadOptions, Source
from nbgui.core.io.write import write_file
from nbgui.core.notice import Notice
from nbgui.core.project import EXTENSION, Project, is_project, read_any
from nbgui.core.steps.base import Step
from nbgui.core.work import Progress, stage
from nbgui.gui.dialogs.question import QuestionDialog
from nbgui.gui.dialogs.reading import ReadDialog
from nbgui.gui.shell import recent
from nbgui.gui.shell.document import Document
from nbgui.gui.shell.questions import Act, ask_about_changed_file, ask_about_earlier_data, ask_to_save
from nbgui.gui.shell.recovery import Recovery, RecoveryFolder, abandoned_folder
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.warm_up import load_libraries
from nbgui.gui.widgets import dialogs
from nbgui.gui.widgets.dialogs import DATA_FORMATS
from nbgui.gui.widgets.messages import MessageBar

NOTICES_SHOWN = 2


def _read_data(data: Path | str, options: ReadOptions, progress: Progress) -> Source | Project:
    load_libraries()
    return (
        read_any(data, options, progress) if isinstance(data, Path) else read_pasted(data, options, progress)
    )


def _is_project(data: Path | str) -> TypeGuard[Path]:
    return isinstance(data, Path) and is_project(data)


class Files(QObject):
    origin_changed = Signal()
    class_put_off = Signal()

    def __init__(self, window: QWidget, workspace: Workspace, messages: MessageBar) -> None:
        super().__init__(window)
        self._window, self._workspace, self._messages = window, workspace, messages
        self.document = Document(workspace)
        self.recovery = Recovery(workspace, self.document)
        self._abandoned = abandoned_folder()
        # The file or pasted text that the open table can be read from again, and the user's choices.
        self.origin: tuple[Path | str, ReadOptions] | None = None
        self._notices_said: str | None = None
        workspace.history.changed.connect(self._retire_notices)

    @property
    def changeable(self) -> bool:
        """Whether there is a choice in how the open data is read. ARFF declares all but its encoding."""
        source = self._workspace.source
        if self.origin is None or source is None:
            return False
        encoding = source.options.encoding or "utf"
        return source.options.header_row is not None or not encoding.startswith("utf")

    def browse(self) -> None:
        if path := dialogs.ask_open_path(self._window, "Open", "Data and projects", (*EXTENSIONS, EXTENSION)):
            self.open(path)

    def paste(self) -> None:
        if (text := QApplication.clipboard().text()).strip():
            self.open(text)
        else:
            self._messages.say(
                "The clipboard holds no table. Copy some cells in a spreadsheet first.", "warning"
            )

    def open(self, data: Path | str, options: ReadOptions = AUTOMATIC) -> None:
        """A file, or pasted text."""
        self._offer_saving(_is_project(data), "opening other data", partial(self._read, data, options))

    def change_reading(self) -> None:
        if self.origin is not None:
            data, options = self.origin
            ReadDialog(self._window, self._workspace.jobs, data, options, partial(self.open, data)).open()

    def show_notices(self, most: int | None = None) -> None:
        assert self._workspace.source is not None
        notices = self._workspace.source.notices
        shown = list(map(str, notices[:most]))
        actions = [(f"Show all {len(notices)}", self.show_notices)] if len(shown) < len(notices) else []
        if len(shown) > NOTICES_SHOWN:
            dialogs.show_problem(self._window, "\n\n".join(shown))
        elif shown:
            self._notices_said = "\n".join(shown)
            self._messages.say(self._notices_said, "info", actions)

    def _retire_notices(self) -> None:
        """They tell of the data as it was read, so they go once work begins. The status bar keeps them."""
        if self._messages.text == self._notices_said:
            self._messages.clear()

    def offer_recovery(self) -> None:
        if kept := self._abandoned:
            text = f"nbgui closed unexpectedly. Your work as of {kept.written} was not saved."
            recover, discard = partial(self._recover, kept), partial(self._discard, kept)
            self._messages.say(text, "warning", [("Recover it", recover), ("Discard it", discard)])

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.document.path is None:
            self.save_as(then)
        else:
            self._save_to(self.document.path, then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        if path := self._ask_path("Save project", {EXTENSION: "nbgui project"}):
            self._save_to(path, then)

    def save_data(self) -> None:
        assert self._workspace.source is not None
        read = self._workspace.source.options
        # Only a table has a header row, and only a workbook a sheet.
        own = ".arff" if read.header_row is None else ".csv" if read.sheet is None else ".xlsx"
        path = self._ask_path("Save data as", {own: DATA_FORMATS[own], **DATA_FORMATS}, " prepared")
        if not path:
            return
        set_up = self._workspace.setup()

        def write(progress: Progress) -> tuple[Notice, ...]:
            table, notices = set_up(stage(progress, 0, 0.05)).prepared.for_saving()
            return (*notices, *write_file(table, path, stage(progress, 0.05, 1)))

        def done(notices: tuple[Notice, ...]) -> None:
            self._workspace.notice.emit(f"Saved {path.name}.")
            if notices:
                self._messages.say(" ".join([f"Saved {path.name}.", *map(str, notices)]))

        self._workspace.jobs.submit(("save", path), write, done, label=f"Saving {path.name}")

    def _offer_saving(
        self, results_too: bool, doing: str, proceed: Callable[[object], object], given_up: object = None
    ) -> None:
        """Ask if work other than that `given_up` would be lost. `proceed` gets what is given up by then."""
        at_stake = self.document.at_stake(results_too)
        if at_stake in (None, given_up):
            proceed(at_stake)
        else:
            # The work can change while it is being saved.
            again = partial(self._offer_saving, results_too, doing, proceed)
            ask_to_save(self._window, doing, partial(self.save, again), partial(proceed, at_stake))

    def _save_to(self, path: Path, then: Act, overrule: bool = False) -> None:
        source = self._workspace.source

        def saved() -> None:
            recent.remember(path)
            then()

        def failed(error: UserError) -> None:
            if isinstance(error, ChangedOnDisk) and self._workspace.source is source:
                replace = partial(self._save_to, path, then, overrule=True)
                ask_about_changed_file(self._window, path, partial(self.save_as, then), replace)
            else:
                self._workspace.problem.emit(error)

        def save(with_earlier_data: bool) -> None:
            self.document.decide(with_earlier_data)
            self.document.save(path, saved, failed, overrule)

        if earlier := self.document.undecided_sources():
            ask_about_earlier_data(self._window, earlier, partial(save, False), partial(save, True))
        else:
            save(False)

    def _ask_path(self, title: str, formats: dict[str, str], ending: str = "") -> Path | None:
        assert self._workspace.source is not None
        return dialogs.ask_save_path(
            self._window, title, self._workspace.source.dataset.name + ending, formats
        )

    def _read(
        self, data: Path | str, options: ReadOptions, given_up: object, step: Step | None = None
    ) -> None:
        """`step` makes categories of the class, once it is open."""
        data = data.absolute() if isinstance(data, Path) else data
        label = f"Opening {data.name}" if isinstance(data, Path) else "Reading the pasted table"
        read = partial(_read_data, data, options)
        version = stamp(data) if _is_project(data) else None

        def confirm(take: Act) -> None:
            def proceed(given_up: object) -> None:
                if _is_project(data) and stamp(data) != version:  # It has been saved since it was read.
                    self._read(data, options, given_up)
                else:
                    take()

            self._offer_saving(_is_project(data), "opening other data", proceed, given_up)

        opened = partial(self._opened, data, options, version, step)
        self._workspace.open(read, label, opened, partial(self._refused, data, options, given_up), confirm)

    def _opened(
        self, data: Path | str, options: ReadOptions, version: Stamp | None, step: Step | None
    ) -> None:
        self._messages.clear()
        if isinstance(data, Path):
            recent.remember(data)
        if _is_project(data):
            self.document.attach(data, version)
            self._set_origin(None)
        else:
            self._set_origin((data, options))
            self.show_notices(NOTICES_SHOWN)
            self._settle_class(data, options, step)
        if self._messages.isHidden():
            self.offer_recovery()

    def _settle_class(self, data: Path | str, options: ReadOptions, step: Step | None) -> None:
        workspace, source = self._workspace, self._workspace.source
        assert source is not None

        def make_classes(step: Step | None) -> None:
            if step:
                workspace.add_step(step)
                self.show_notices(NOTICES_SHOWN)  # That step is still part of opening.

        def answer(target: int, settled: ReadOptions, step: Step | None) -> None:
            if target == source.target and settled.kinds == options.kinds:
                self._set_origin((data, settled))
                make_classes(step)
            else:
                # How a column is read depends on whether it is the class, and --class must give the same.
                self._read(data, settled, self.document.at_stake(False), step)

        if is_worth_asking(source):
            question = QuestionDialog(self._window, workspace, source, options, answer)
            question.later_button.clicked.connect(self.class_put_off)
            question.open()
        else:
            make_classes(step)

    def _refused(self, data: Path | str, options: ReadOptions, given_up: object, error: UserError) -> None:
        def choose(reason: str = str(error)) -> None:
            again = partial(self._read, data, given_up=given_up)
            ReadDialog(self._window, self._workspace.jobs, data, options, again, reason).open()

        if isinstance(error, AmbiguousTable):
            choose()
        elif isinstance(data, Path) and not data.is_file():
            recent.forget(data)
            self._messages.say(str(error), "problem")
        else:
            table = isinstance(data, str) or not (is_project(data) or ".arff" in data.name.lower())
            self._messages.say(str(error), "problem", [("Choose how to read it…", choose)] if table else [])

    def _set_origin(self, origin: tuple[Path | str, ReadOptions] | None) -> None:
        self.origin = origin
        self.origin_changed.emit()

    def _recover(self, kept: RecoveryFolder) -> None:
        def recovered() -> None:
            self.recovery.adopt(kept)
            self._move_on()
            self._set_origin(None)

        def restore(given_up: object) -> None:
            read = partial(_read_data, kept.copy, AUTOMATIC)
            self._workspace.open(
                read, "Recovering the work", recovered, confirm=lambda take: offer(lambda _: take(), given_up)
            )

        offer = partial(self._offer_saving, True, "recovering the earlier work")
        offer(restore)

    def _discard(self, kept: RecoveryFolder) -> None:
        kept.discard()
        self._move_on()

    def _move_on(self) -> None:
        self._abandoned = abandoned_folder()
        self._messages.clear()
        self.offer_recovery()
