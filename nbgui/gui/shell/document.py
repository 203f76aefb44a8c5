"""The project file that the work belongs to, and what of the work is not in it yet."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from nbgui.core.bayes.options import ModelOptions
from nbgui.core.evaluation.plan import Plan
from nbgui.core.evaluation.runs import Run
from nbgui.core.io.source import Source
from nbgui.core.project import Project
from nbgui.core.steps.recipe import Recipe
from nbgui.core.work import Progress, stage
from nbgui.gui.workspace import Workspace


@dataclass(frozen=True)
class _State:
    source: Source | None
    recipe: Recipe
    options: ModelOptions
    plan: Plan
    test_file: Source | None
    runs: tuple[Run, ...]


class Document(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.path: Path | None = None
        self._saved: _State | None = None
        self._saved_runs: tuple[Run, ...] = ()
        # Whether the project takes the results of an earlier file, and with them all of that file's rows.
        self._takes: dict[Source, bool] = {}
        workspace.opened.connect(self._detach)
        for signal in (
            workspace.data_changed,
            workspace.options_changed,
            workspace.plan_changed,
            workspace.runs_changed,
        ):
            signal.connect(self.changed)

    @property
    def unsaved(self) -> bool:
        """Whether closing would lose work."""
        return self.unsaved_data or any(run not in self._saved_runs for run in self._workspace.runs)

    @property
    def unsaved_data(self) -> bool:
        """Whether opening other data would, which leaves the results in their list."""
        workspace = self._workspace
        if self._saved is not None:
            return self._saved != self._state()
        # A pasted table, or one recovered from a project, has no file to be read from again.
        source = workspace.source
        return source is not None and (
            bool(workspace.recipe.steps) or not (source.path and source.path.is_absolute())
        )

    def attach(self, path: Path) -> None:
        """The work as it is now is what this file holds."""
        self.decide(True)
        self._mark(path, self._state())

    def undecided_sources(self) -> list[Source]:
        """The earlier files with results in the list, that the user has not been asked about."""
        sources = dict.fromkeys(run.setup.source for run in self._workspace.runs)
        return [s for s in sources if s is not self._workspace.source and s not in self._takes]

    def decide(self, take: bool) -> None:
        self._takes |= dict.fromkeys(self.undecided_sources(), take)

    def save(self, path: Path, then: Callable[[], object]) -> None:
        state = self._state()
        runs = tuple(
            r for r in state.runs if r.setup.source is state.source or self._takes.get(r.setup.source)
        )

        def done(_: None) -> None:
            if state.source is self._workspace.source:
                self._mark(path, state)
            self._workspace.notice.emit(f"Saved {path.name}.")
            then()

        self._workspace.jobs.submit(
            ("save", path), self.writer(path, runs), done, label=f"Saving {path.name}"
        )

    def writer(self, path: Path, runs: tuple[Run, ...]) -> Callable[[Progress], None]:
        """A job that saves the work as it is now, with these of its results."""
        set_up = self._workspace.setup()
        current = self._workspace.current_run if self._workspace.current_run in runs else None

        def write(progress: Progress) -> None:
            from nbgui.core.project.save import save_project

            save_project(
                Project(set_up(stage(progress, 0, 0.05)), runs, current), path, stage(progress, 0.05, 1)
            )

        return write

    def _state(self) -> _State:
        now = self._workspace
        return _State(now.source, now.recipe, now.options, now.plan, now.test_file, now.runs)

    def _mark(self, path: Path, state: _State) -> None:
        self.path, self._saved, self._saved_runs = path, state, state.runs
        self.changed.emit()

    def _detach(self) -> None:
        self.path = self._saved = None
        self._takes = {}
        self._saved_runs = tuple(run for run in self._saved_runs if run in self._workspace.runs)
