"""The one state: data, steps, options, results and undo. Views ask for changes and redraw on its signals."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from nbgui.core.actions.comparing import run_comparison
from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.decision import LIKELIEST, Rule
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.options import ModelKind, ModelOptions
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Kind
from nbgui.core.errors import UserError
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.foreword import NO_FOREWORD, Foreword
from nbgui.core.formatting import counted
from nbgui.core.io.source import Source
from nbgui.core.io.target import is_coded
from nbgui.core.project import Project
from nbgui.core.steps.base import Step
from nbgui.core.steps.conversions import ChangeType
from nbgui.core.steps.editing import with_step, without_step
from nbgui.core.steps.lineage import Lineage, Moves
from nbgui.core.steps.prepare import Prepared, prepare
from nbgui.core.steps.recipe import Recipe, renumbered
from nbgui.core.work import Progress, stage
from nbgui.gui.state.focus import Focus
from nbgui.gui.state.history import Change, History
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.state.remembered import as_weka, opening_options
from nbgui.gui.state.results import Results
from nbgui.gui.state.rules import Rules

# Undo is immediate this far back. Further back the steps run again, as a row step holds a copy of the table.
KEPT_STATES = 4
# Telling whether a class is coded sorts it, on the window's thread.
MOST_ROWS_JUDGED = 2_000_000
# The options that name attributes.
_FIXED = "overrides", "weights"


class Workspace(QObject):
    opened = Signal()  # Other data. data_changed follows.
    data_changed = Signal()  # `prepared` is new.
    options_changed = Signal()
    plan_changed = Signal()  # Or the test file.
    foreword_changed = Signal()
    problem = Signal(object)  # A UserError, for the window's message bar.
    notice = Signal(str)  # Something done, for the status bar.

    def __init__(self, parent: QObject | None = None, jobs: Jobs | None = None) -> None:
        """`jobs` are another workspace's, for one that shows an earlier state beside it."""
        super().__init__(parent)
        self.jobs = jobs or Jobs(self)
        self.jobs.problem.connect(self.problem)
        self.focus = Focus(self)
        self.history = History(self, lambda: self.prepared is None or self.prepared.recipe == self.recipe)
        self.results = Results(self, self.jobs, self.history)
        self.rules = Rules(self, self.jobs, self.history, self.results)
        self.changes = (
            self.data_changed,
            self.options_changed,
            self.plan_changed,
            self.rules.changed,
            self.results.changed,
            self.foreword_changed,
        )
        self.source: Source | None = None
        # The recipe is what was asked for; `prepared` catches up with it in the worker.
        self.recipe = Recipe(0)
        self.prepared: Prepared | None = None
        self.options = ModelOptions()
        self._set_aside: ModelOptions | None = None  # Classic's while Textbook is in use, and the reverse.
        self.plan = Plan()
        self.test_file: Source | None = None
        self.foreword = NO_FOREWORD
        self._recent: deque[Prepared] = deque(maxlen=KEPT_STATES)

    def close(self) -> None:
        self.jobs.shutdown()

    # Data

    @property
    def data(self) -> Prepared:
        """`prepared`, for the views, which exist only while data is open."""
        assert self.prepared is not None
        return self.prepared

    @property
    def training(self) -> TrainingData:
        return self.data.training

    def open(
        self,
        read: Callable[[Progress], Source | Project],
        label: str,
        done: Callable[[], object] = lambda: None,
        failed: Callable[[UserError], object] | None = None,
        confirm: Callable[[Callable[[], None]], object] = lambda take: take(),
    ) -> None:
        """The open work stays until the reading has succeeded, and `confirm` has called what it is given.

        A data file keeps the list of results.
        """

        def work(progress: Progress) -> Setup | Project:
            return found if isinstance(found := read(progress), Project) else Setup.of(found)

        def take(found: Setup | Project) -> None:
            if isinstance(found, Setup):
                found = Project(
                    replace(found, options=opening_options(found.source)),
                    self.runs,
                    measure=self.results.measure_without_costs,
                )
            self._take(found)
            done()

        self.jobs.submit(
            "open", work, lambda found: confirm(partial(take, found)), label=label, failed=failed
        )

    def _take(self, project: Project) -> None:
        for key in ("prepare", "run", "test file"):
            self.jobs.cancel(key)
        self.results.take(project)
        setup, prepared = project.setup, project.setup.prepared
        self.source, self.recipe, self.prepared = setup.source, prepared.recipe, prepared
        self.options, self.plan, self.test_file = setup.options, setup.plan, setup.test_file
        self._set_aside = ModelOptions(weka_rounding=as_weka()) if self.options.is_textbook else None
        self.rules.take(setup)
        self.foreword = project.foreword
        self._recent.clear()
        self._recent.append(prepared)
        self.history.clear()
        self.focus.clear()
        for signal in (self.opened, *self.changes):
            signal.emit()

    # Steps

    def add_step(self, step: Step) -> None:
        """It names the attributes as they are on show, which may be behind the recipe."""
        if moved := renumbered(step, self._moves(self.data.recipe, self.recipe).get):
            self.change_recipe(with_step(self.recipe, moved), step.describe(self.data.table))

    def remove_step(self, position: int) -> None:
        assert self.source is not None
        before, shorter = self.recipe, without_step(self.source, self.recipe, position)
        self.change_recipe(shorter, f"Take out step {position + 1}")
        if more := len(before.steps) - 1 - len(shorter.steps):
            self.notice.emit(f"That also took out {counted(more, 'step')} that went with it.")

    def set_target(self, index: int) -> None:
        index = self._moves(self.data.recipe, self.recipe).get(index, self.recipe.target)
        recipe = replace(self.recipe, target=index)
        if self._holds_class_codes(index):
            recipe = recipe.adding(ChangeType((index,), Kind.NOMINAL))
        self.change_recipe(recipe, "Change the class")

    def _holds_class_codes(self, index: int) -> bool:
        """False where it would take long to tell, or a step cuts the numbers into classes."""
        prepared = self.prepared
        if prepared is None or prepared.recipe.steps != self.recipe.steps:
            return False
        if prepared.shown.attributes[index].kind is not Kind.NUMERIC:
            return False
        return prepared.table.row_count <= MOST_ROWS_JUDGED and is_coded(prepared.table.attributes[index])

    def change_recipe(self, recipe: Recipe, text: str) -> None:
        """One change that can be undone, which `text` names in the Edit menu."""
        if recipe != self.recipe:
            moves = self._moves(self.recipe, recipe)
            lost = {name: [e for e in getattr(self.options, name) if e[0] not in moves] for name in _FIXED}
            redo, undo = partial(self._follow, recipe), partial(self._follow, self.recipe, **lost)
            self.history.push(Change(text, redo, undo, of_recipe=True))

    def _moves(self, old: Recipe, new: Recipe) -> Moves:
        return Lineage(self.data.original, old).moves_to(Lineage(self.data.original, new))

    def _follow(self, recipe: Recipe, **regained: list[tuple[int, Any]]) -> None:
        """What is fixed for an attribute moves with it, where new columns come or go."""
        moves, fixed = self._moves(self.recipe, recipe), dict[str, Any]()
        for name in _FIXED:
            kept = [(moves[index], value) for index, value in getattr(self.options, name) if index in moves]
            fixed[name] = tuple(sorted(kept + regained.get(name, [])))
        self.recipe, self.options = recipe, replace(self.options, **fixed)
        self.jobs.cancel("prepare")
        if ready := next((state for state in self._recent if state.recipe == recipe), None):
            self._show(ready)
        else:
            self.jobs.submit(
                "prepare",
                self._preparation(),
                self._show,
                label="Applying the steps",
                failed=self._step_failed,
                stopped=self._abandon_steps,
            )

    def _preparation(self) -> Callable[[Progress], Prepared]:
        assert self.source is not None
        if self.prepared is not None and (ready := self.prepared).recipe == self.recipe:
            return lambda _: ready
        return partial(prepare, self.source.dataset, self.recipe, earlier=tuple(self._recent))

    def _show(self, prepared: Prepared) -> None:
        if self.focus.attribute is not None:
            self.focus.attribute = self._moves(self.data.recipe, prepared.recipe).get(self.focus.attribute)
        old, new, self.prepared = self.training, prepared.training, prepared
        if prepared in self._recent:
            self._recent.remove(prepared)
        self._recent.append(prepared)
        if other_classes := (old.target, old.class_labels) != (new.target, new.class_labels):
            self.focus.singled_class = None
            if not self.rules.carry_over(old, new):
                self.notice.emit("The decision rule was for other classes, so it is not in use.")
        self.data_changed.emit()
        if other_classes:
            self.rules.changed.emit()

    def _step_failed(self, error: UserError) -> None:
        self._abandon_steps()
        self.problem.emit(error)

    def _abandon_steps(self) -> None:
        self.history.return_to_settled()
        self._follow(self.data.recipe)

    # Options

    def set_options(self, options: ModelOptions) -> None:
        if options.is_textbook != self.options.is_textbook:
            self._set_aside = self.options
        if options != self.options:
            self.options = options
            self.options_changed.emit()

    def choose_model(self, kind: ModelKind) -> None:
        self.set_options(self.options.of_kind(kind, self._set_aside))

    def change_options(self, **changes: Any) -> None:
        self.set_options(replace(self.options, **changes))

    def fix(self, options: ModelOptions, text: str) -> None:
        """Take the estimators and weights that these options fix, as one change that can be undone."""
        new, old = (
            {"overrides": each.overrides, "weights": each.weights} for each in (options, self.options)
        )
        if new != old:
            self.history.push(
                Change(text, partial(self.change_options, **new), partial(self.change_options, **old))
            )

    def set_plan(self, plan: Plan) -> None:
        if plan != self.plan:
            self.plan = plan
            self.plan_changed.emit()

    def set_test_file(self, test_file: Source) -> None:
        self.test_file, self.plan = test_file, replace(self.plan, method=Method.TEST_FILE)
        self.plan_changed.emit()

    def set_foreword(self, foreword: Foreword) -> None:
        if foreword != self.foreword:
            self.foreword = foreword
            self.foreword_changed.emit()

    def model(self) -> Callable[[Progress], Model]:
        """For a job to call: the one model of the data and options on show, which every view shares."""
        return partial(self.data.trainer.model, self.options)

    # Tests

    @property
    def rule(self) -> Rule:
        return self.rules.current

    @property
    def runs(self) -> tuple[Run, ...]:
        return self.results.runs

    @property
    def current_run(self) -> Run | None:
        return self.results.current

    def setup(self) -> Callable[[Progress], Setup]:
        """The state as it is now, for a job to call; steps that are still being applied are included."""
        assert self.source is not None
        source, preparation = self.source, self._preparation()
        options, plan, test_file = self.options, self.plan, self.test_file
        rule, shown = self.rule, self.training

        def set_up(progress: Progress) -> Setup:
            prepared = preparation(progress)
            carried = rule.carried_over(shown, prepared.training) or LIKELIEST
            return Setup(source, prepared, options, plan, test_file, carried)

        return set_up

    def run(self) -> None:
        self._start(run_test, "Testing the model", self.results.add)

    def compare(self) -> None:
        self.results.stop_yardsticks()
        self._start(run_comparison, "Comparing the estimators", self.results.add_comparison)

    def _start(
        self, runner: Callable[[Setup, Progress, Sequence[Run]], Run], label: str, done: Callable[[Run], None]
    ) -> None:
        if self.source is None:
            return
        set_up, earlier = self.setup(), self.runs

        def work(progress: Progress) -> Run:
            return runner(set_up(stage(progress, 0, 0.02)), stage(progress, 0.02, 1), earlier)

        self.jobs.submit("run", work, done, label=label)

    def restore_settings(self, run: Run) -> None:
        """Its options and test; its steps and class too, if it was made from the open data."""
        setup = run.setup
        if setup.source is self.source:
            self.change_recipe(setup.prepared.recipe, f"Restore the steps of {run.name}")
            self.set_options(setup.options)
            if not setup.plan.predicting:
                if setup.test_file is not None:
                    self.set_test_file(setup.test_file)
                self.set_plan(setup.plan)
            self.rules.restore(setup)
        else:
            self.set_options(replace(setup.options, overrides=(), weights=()))
            if setup.plan.method is not Method.TEST_FILE:
                self.set_plan(setup.plan)

    @property
    def current_test(self) -> Run | None:
        """The current result, if it is a single test of the current data."""
        run = self.current_run
        is_test = run and isinstance(run.outcome, Result) and not run.setup.plan.predicting
        return run if run and is_test and self.is_from_current_data(run) else None

    def is_from_current_data(self, run: Run) -> bool:
        return run.setup.source is self.source and run.setup.prepared.recipe == self.recipe
