"""The list of results, which of them is on show, and the measure that they are judged by."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from nbgui.core.actions.comparing import compare_runs, with_next_yardstick
from nbgui.core.errors import UserError
from nbgui.core.evaluation.compare import Comparison
from nbgui.core.evaluation.measures import Measure
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.evaluation.yardsticks import missing_yardsticks
from nbgui.core.formatting import counted
from nbgui.core.project import Project
from nbgui.gui.state.history import Change, History
from nbgui.gui.state.jobs import Jobs


class Results(QObject):
    changed = Signal()  # The list, or which of it is current.
    measure_changed = Signal()
    yardsticks_changed = Signal()  # Whether a comparison awaits its yardsticks.

    def __init__(self, parent: QObject, jobs: Jobs, history: History) -> None:
        super().__init__(parent)
        self._jobs, self._history = jobs, history
        self.runs: tuple[Run, ...] = ()  # Newest first.
        self.current: Run | None = None
        self.measure = Measure.ACCURACY
        self._awaiting: Setup | None = None

    def take(self, project: Project) -> None:
        """The workspace signals this change, once it has taken the rest of the project."""
        self.stop_yardsticks()
        self.runs, self.current, self.measure = project.runs, project.current_run, project.measure

    def add(self, run: Run, position: int = 0) -> None:
        self._set((*self.runs[:position], run, *self.runs[position:]), run)

    def select(self, run: Run) -> None:
        # While a project is being taken in, a list that gets the focus can still name a run of the last one.
        if run is not self.current and run in self.runs:
            self._set(self.runs, run)

    def swap(self, old: Run, new: Run) -> None:
        if now := self._listed(old):
            new = new if now.outcome is old.outcome else replace(new, outcome=now.outcome)
            self._set(tuple(new if run is now else run for run in self.runs), new)

    def rename(self, run: Run, name: str) -> None:
        renamed = replace(run, name=name)
        redo, undo = partial(self.swap, run, renamed), partial(self.swap, renamed, run)
        self._history.push(Change("Rename a result", redo, undo))

    def delete(self, runs: Sequence[Run]) -> None:
        # Each with the number of older runs, since newer ones may come before this is undone.
        gone: list[tuple[Run, int]] = []

        def delete() -> None:
            for run in filter(None, map(self._listed, runs)):
                gone.append((run, len(self.runs) - 1 - self.runs.index(run)))
                self._remove(run)

        def restore() -> None:
            while gone:
                run, older = gone.pop()
                self.add(run, len(self.runs) - older)

        if runs:
            what = counted(len(runs), "result") if runs[1:] else runs[0].name
            self._history.push(Change(f"Delete {what}", delete, restore))

    def _listed(self, run: Run) -> Run | None:
        """It, or what it has become as yardsticks joined it."""
        return run if run in self.runs else next((r for r in self.runs if r.setup is run.setup), None)

    def _remove(self, run: Run) -> None:
        if self.awaits_yardsticks(run):
            self.stop_yardsticks()
        position = self.runs.index(run)
        rest = self.runs[:position] + self.runs[position + 1 :]
        neighbour = rest[min(position, len(rest) - 1)] if rest else None
        self._set(rest, neighbour if run is self.current else self.current)

    def _set(self, runs: tuple[Run, ...], current: Run | None) -> None:
        self.runs, self.current = runs, current
        self.changed.emit()

    # The measure

    @property
    def measure_without_costs(self) -> Measure:
        return Measure.ACCURACY if self.measure is Measure.COST else self.measure

    def set_measure(self, measure: Measure) -> None:
        if measure is not self.measure:
            self.measure = measure
            self.measure_changed.emit()

    # Comparisons

    def compare(self, runs: Sequence[Run]) -> None:
        self._jobs.submit("run", partial(compare_runs, runs), self.add, label="Comparing the results")

    def add_comparison(self, run: Run) -> None:
        """Our own models come first, and the yardsticks join them one by one."""
        self.add(run)
        self.add_yardsticks(run)

    def add_yardsticks(self, run: Run) -> None:
        """Those that a comparison lacks."""
        now = self._listed(run)
        if not (now and isinstance(now.outcome, Comparison) and (missing := missing_yardsticks(now.outcome))):
            self.stop_yardsticks()
            return

        def done(comparison: Comparison) -> None:
            if old := self._listed(run):
                new = replace(old, outcome=comparison)
                runs = tuple(new if each is old else each for each in self.runs)
                self._set(runs, new if self.current is old else self.current)
            self.add_yardsticks(run)

        def failed(error: UserError) -> None:
            self.stop_yardsticks()
            self._jobs.problem.emit(error)

        work, label = partial(with_next_yardstick, now), f"Testing a yardstick: {missing[0].name.lower()}"
        self._jobs.submit("yardsticks", work, done, label=label, failed=failed, stopped=self.stop_yardsticks)
        self._awaiting = run.setup
        self.yardsticks_changed.emit()

    def awaits_yardsticks(self, run: Run) -> bool:
        return run.setup is self._awaiting

    def stop_yardsticks(self) -> None:
        self._jobs.cancel("yardsticks")
        self._awaiting = None
        self.yardsticks_changed.emit()
