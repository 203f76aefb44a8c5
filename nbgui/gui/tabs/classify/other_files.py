"""Asking for a test file, and for a file to predict."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from nbgui.core.actions.new_rows import save_predictions
from nbgui.core.errors import UserError
from nbgui.core.evaluation.runs import Setup
from nbgui.core.io.read import AUTOMATIC, EXTENSIONS
from nbgui.core.io.source import AmbiguousTable, ReadOptions, Source
from nbgui.core.steps.replay import read_further
from nbgui.core.work import Progress, stage
from nbgui.gui.dialogs.reading import ReadDialog
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets import dialogs


def choose_test_file(parent: QWidget, workspace: Workspace) -> None:
    if not (path := dialogs.ask_open_path(parent, "Choose a test file", "Data files", EXTENSIONS)):
        return

    def start(options: ReadOptions) -> None:
        get_setup = workspace.setup()

        def read(progress: Progress) -> Source:
            setup = get_setup(stage(progress, 0, 0))
            return read_further(path, setup.source, setup.prepared, options, progress)

        label, failed = f"Opening {path.name}", partial(_ask_or_tell, parent, workspace, path, start)
        workspace.jobs.submit("test file", read, workspace.set_test_file, label=label, failed=failed)

    start(AUTOMATIC)


def predict_file(
    parent: QWidget,
    workspace: Workspace,
    get_setup: Callable[[Progress], Setup],
    say: Callable[[str], object],
) -> None:
    """Ask for the rows and for where to save them. `say` is told what was done."""
    path = dialogs.ask_open_path(parent, "Choose the file to predict", "Data files", EXTENSIONS)
    if not path:
        return
    out = dialogs.ask_save_path(
        parent, "Save the predictions", f"{path.stem} predicted", dialogs.DATA_FORMATS
    )
    if not out:
        return

    def start(options: ReadOptions) -> None:
        def work(progress: Progress) -> str:
            setup = get_setup(stage(progress, 0, 0))
            new = read_further(path, setup.source, setup.prepared, options, stage(progress, 0, 0.3))
            answers, notices = save_predictions(setup, new, out, stage(progress, 0.3, 1))
            return "\n".join([f"{answers} Saved as {out.name}.", *(f"• {notice}" for notice in notices)])

        failed = partial(_ask_or_tell, parent, workspace, path, start)
        workspace.jobs.submit(("predict", out), work, say, label=f"Predicting {path.name}", failed=failed)

    start(AUTOMATIC)


def _ask_or_tell(
    parent: QWidget,
    workspace: Workspace,
    path: Path,
    retry: Callable[[ReadOptions], object],
    error: UserError,
) -> None:
    if isinstance(error, AmbiguousTable):
        ReadDialog(parent, workspace.jobs, path, AUTOMATIC, retry, str(error)).open()
    else:
        workspace.problem.emit(error)
