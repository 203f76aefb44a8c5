"""Asking for a test file, and for a file to predict."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from nbgui.core.actions.new_rows import answer_file
from nbgui.core.errors import UserError
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.io.read import AUTOMATIC, EXTENSIONS
from nbgui.core.io.source import AmbiguousTable, ReadOptions, Source
from nbgui.core.steps.replay import read_further
from nbgui.core.work import Progress, stage
from nbgui.gui.dialogs.reading import ReadDialog
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets import dialogs


@dataclass(frozen=True)
class _Job:
    key: str
    label: str
    use: Callable[[Setup, Source, Progress], Any]  # in the worker, once the file is read
    done: Callable[[Any], object]


def choose_test_file(parent: QWidget, workspace: Workspace) -> None:
    if path := dialogs.ask_open_path(parent, "Choose a test file", "Data files", EXTENSIONS):
        job = _Job(
            "test file", f"Opening {path.name}", lambda setup, read, progress: read, workspace.set_test_file
        )
        _start(parent, workspace, path, workspace.setup(), job, AUTOMATIC)


def predict_file(parent: QWidget, workspace: Workspace, get_setup: Callable[[Progress], Setup]) -> None:
    """Its rows and their answers join the list of results."""
    if path := dialogs.ask_open_path(parent, "Choose the file to predict", "Data files", EXTENSIONS):
        job = _Job("run", f"Predicting {path.name}", answer_file, workspace.results.add)
        _start(parent, workspace, path, get_setup, job, AUTOMATIC)


def predict_again(workspace: Workspace, new: Source) -> None:
    """With the present settings."""
    get_setup = workspace.setup()

    def work(progress: Progress) -> Run:
        return answer_file(get_setup(stage(progress, 0, 0.02)), new, stage(progress, 0.02, 1))

    workspace.jobs.submit("run", work, workspace.results.add, label="Predicting the file again")


def _start(
    parent: QWidget,
    workspace: Workspace,
    path: Path,
    get_setup: Callable[[Progress], Setup],
    job: _Job,
    options: ReadOptions,
) -> None:
    def work(progress: Progress) -> object:
        setup = get_setup(stage(progress, 0, 0))
        read = read_further(path, setup.source, setup.prepared, options, stage(progress, 0, 0.5))
        return job.use(setup, read, stage(progress, 0.5, 1))

    def ask_or_tell(error: UserError) -> None:
        if isinstance(error, AmbiguousTable):
            retry = partial(_start, parent, workspace, path, get_setup, job)
            ReadDialog(parent, workspace.jobs, path, AUTOMATIC, retry, str(error)).open()
        else:
            workspace.problem.emit(error)

    workspace.jobs.submit(job.key, work, job.done, label=job.label, failed=ask_or_tell)
