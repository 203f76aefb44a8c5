"""The project file that the work belongs to, and what of the work is not in it yet."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock

from PySide6.QtCore import QObject, Signal

from nbgui.core.bayes.decision import Rule
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.errors import UserError
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.runs import Run
from nbgui.core.foreword import NO_FOREWORD, Foreword
from nbgui.core.io.atomic import Stamp, stamp
from nbgui.core.io.guard import Guard
from nbgui.core.io.source import Source
from nbgui.core.project import Project, files_behind
from nbgui.core.steps.recipe import Recipe
from nbgui.core.work import Progress, stage
from nbgui.gui.state.workspace import Workspace


@dataclass(frozen=True)
class _State:
    source: Source | None
    recipe: Recipe
    options: ModelOptions
    plan: Plan
    rule: Rule
    test_file: Source | None
    runs: tuple[Run, ...]
    foreword: Foreword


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
        # The version of each project that this window last read or wrote. The worker notes it, as a save
        # can get through after it has been stopped.
        self._stamps: dict[Path, Stamp | None] = {}
        self._saving = Lock()
        self._opened_from: Path | None = None
        self._guard = Guard()
        self.changed.connect(self._guard_files)
        workspace.opened.connect(self._detach)
        for signal in workspace.changes:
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
            bool(workspace.recipe.steps)
            or workspace.foreword != NO_FOREWORD
            or not (source.path and source.path.is_absolute())
        )

    def at_stake(self, results_too: bool) -> _State | None:
        """The work that opening something else would lose, if any. It is equal until that work is edited."""
        if results_too:
            return self._state() if self.unsaved else None
        return replace(self._state(), runs=()) if self.unsaved_data else None

    def attach(self, path: Path, version: Stamp | None) -> None:
        """The work as it is now is what this version of the file holds."""
        self._opened_from, self._stamps[path.resolve()] = path, version
        self.decide(True)
        self._mark(path, self._state())

    def undecided_sources(self) -> list[Source]:
        """The earlier files with results in the list, that the user has not been asked about."""
        sources = dict.fromkeys(run.setup.source for run in self._workspace.runs)
        return [s for s in sources if s is not self._workspace.source and s not in self._takes]

    def decide(self, take: bool) -> None:
        self._takes |= dict.fromkeys(self.undecided_sources(), take)

    def save(
        self, path: Path, then: Callable[[], object], failed: Callable[[UserError], object], overrule: bool
    ) -> None:
        """It fails with ChangedOnDisk if something else has saved the open project, unless `overrule`."""
        state = self._state()
        runs = tuple(
            r for r in state.runs if r.setup.source is state.source or self._takes.get(r.setup.source)
        )

        write, file = self.writer(path, runs), path.resolve()
        careful = not overrule and self.path is not None and self.path.resolve() == file

        def work(progress: Progress) -> None:
            with self._saving:
                write(progress, self._stamps.get(file) if careful else None)
                self._stamps[file] = stamp(file)

        def done(_: None) -> None:
            if state.source is self._workspace.source:
                self._mark(path, state)
            self._workspace.notice.emit(f"Saved {path.name}.")
            then()

        self._workspace.jobs.submit(("save", path), work, done, label=f"Saving {path.name}", failed=failed)

    def writer(self, path: Path, runs: tuple[Run, ...]) -> Callable[..., None]:
        """A job that saves the work as it is now, with these of its results."""
        set_up, foreword, measure = (
            self._workspace.setup(),
            self._workspace.foreword,
            self._workspace.results.measure,
        )
        current = self._workspace.current_run if self._workspace.current_run in runs else None

        def write(progress: Progress, known: Stamp | None = None) -> None:
            from nbgui.core.project.save import save_project

            project = Project(set_up(stage(progress, 0, 0.05)), runs, current, foreword, measure)
            save_project(project, path, stage(progress, 0.05, 1), known)

        return write

    def _state(self) -> _State:
        now = self._workspace
        test_file = now.test_file if now.plan.method is Method.TEST_FILE else None
        return _State(
            now.source, now.recipe, now.options, now.plan, now.rule, test_file, now.runs, now.foreword
        )

    def _guard_files(self) -> None:
        now = self._workspace
        of_runs = (source for run in now.runs for source in (run.setup.source, run.setup.test_file))
        read = files_behind([now.source, now.test_file, *of_runs], self._opened_from)
        self._guard.paths = (*read, self.path) if self.path else read

    def _mark(self, path: Path, state: _State) -> None:
        self.path, self._saved, self._saved_runs = path, state, state.runs
        self.changed.emit()

    def _detach(self) -> None:
        self.path = self._opened_from = self._saved = None
        self._takes = {}
        self._saved_runs = tuple(run for run in self._saved_runs if run in self._workspace.runs)
