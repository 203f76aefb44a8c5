"""The one state: data, steps, options, results and undo. Views ask for changes and redraw on its signals."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from nbgui.core.actions.comparing import compare_runs, run_comparison, with_next_yardstick
from nbgui.core.actions.testing import run_test
from nbgui.core.bayes.decision import LIKELIEST, Rule
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.options import ModelKind, ModelOptions
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Kind
from nbgui.core.errors import UserError
from nbgui.core.evaluation.compare import Comparison
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.measures import Measure
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.evaluation.yardsticks import missing_yardsticks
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

# Undo is immediate this far back. Further back the steps run again, as a row step holds a copy of the table.
KEPT_STATES = 4
# Telling whether a class is coded sorts it, on the window's thread.
MOST_ROWS_JUDGED = 2_000_000
# The options that name attributes.
_FIXED = "overrides", "weights"

# The data, the attribute that is predicted, and its labels.
Classes = tuple[Source | None, int, tuple[str, ...]]


class Workspace(QObject):
    opened = Signal()  # Other data. data_changed follows.
    data_changed = Signal()  # `prepared` is new.
    options_changed = Signal()
    plan_changed = Signal()  # Or the test file.
    rule_changed = Signal()
    runs_changed = Signal()  # The list, or which of it is current.
    foreword_changed = Signal()
    measure_changed = Signal()
    yardsticks_changed = Signal()  # Whether a comparison awaits its yardsticks.
    problem = Signal(object)  # A UserError, for the window's message bar.
    notice = Signal(str)  # Something done, for the status bar.

    def __init__(self, parent: QObject | None = None, jobs: Jobs | None = None) -> None:
        """`jobs` are another workspace's, for one that shows an earlier state beside it."""
        super().__init__(parent)
        self.jobs = jobs or Jobs(self)
        self.jobs.problem.connect(self.problem)
        self.changes = (
            self.data_changed,
            self.options_changed,
            self.plan_changed,
            self.rule_changed,
            self.runs_changed,
            self.foreword_changed,
        )
        self.focus = Focus(self)
        self.history = History(self, lambda: self.prepared is None or self.prepared.recipe == self.recipe)
        self.source: Source | None = None
        # The recipe is what was asked for; `prepared` catches up with it in the worker.
        self.recipe = Recipe(0)
        self.prepared: Prepared | None = None
        self.options = ModelOptions()
        self._set_aside: ModelOptions | None = None  # Classic's while Textbook is in use, and the reverse.
        self.plan = Plan()
        # A rule belongs to its classes, and comes back with them.
        self._rules: dict[Classes, Rule] = {}
        self.test_file: Source | None = None
        self.runs: tuple[Run, ...] = ()  # Newest first.
        self.current_run: Run | None = None
        self.foreword = NO_FOREWORD
        self.measure = Measure.ACCURACY
        self._awaiting: Setup | None = None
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
                    measure=self._measure_without_costs,
                )
            self._take(found)
            done()

        self.jobs.submit(
            "open", work, lambda found: confirm(partial(take, found)), label=label, failed=failed
        )

    def _take(self, project: Project) -> None:
        for key in ("prepare", "run", "test file", "rule"):
            self.jobs.cancel(key)
        self._stop_yardsticks()
        self.measure = project.measure
        setup, prepared = project.setup, project.setup.prepared
        self.source, self.recipe, self.prepared = setup.source, prepared.recipe, prepared
        self.options, self.plan, self.test_file = setup.options, setup.plan, setup.test_file
        self._set_aside = ModelOptions(weka_rounding=as_weka()) if self.options.is_textbook else None
        self._rules = {self._classes: setup.rule}
        self.runs, self.current_run, self.foreword = project.runs, project.current_run, project.foreword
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
        old, classes, self.prepared = self.training, self._classes, prepared
        if prepared in self._recent:
            self._recent.remove(prepared)
        self._recent.append(prepared)
        if classes != self._classes:
            self.focus.singled_class = None
            self._carry_rule(classes, old)
        self.data_changed.emit()
        if classes != self._classes:
            self.rule_changed.emit()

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

    # The decision rule

    @property
    def rule(self) -> Rule:
        """For the classes of `prepared`."""
        return LIKELIEST if self.prepared is None else self._rules.get(self._classes, LIKELIEST)

    def set_rule(self, rule: Rule, run: Run | None = None) -> None:
        """For the classes of `run`, or else of the open data. A current result that has them follows it."""
        classes, shown = _classes_of(run) if run else self._classes, run or self.current_run
        old = shown if shown and isinstance(shown.outcome, Result) and _classes_of(shown) == classes else None

        def push(new: Run | None) -> None:
            before = self._rules.get(classes, LIKELIEST)
            if rule != before or (old and rule != old.setup.rule):
                redo = partial(self._take_rule, classes, rule, old, new)
                undo = partial(self._take_rule, classes, before, new, old)
                self.history.push(Change("Change the decision rule", redo, undo))

        if old is None:
            push(None)
        else:
            self.jobs.submit("rule", lambda _: old.under(rule), push)

    @property
    def _classes(self) -> Classes:
        return self.source, self.training.target, self.training.class_labels

    def _take_rule(
        self, classes: Classes, rule: Rule, old: Run | None = None, new: Run | None = None
    ) -> None:
        if bool(rule.costs) != bool(self._rules.get(classes, LIKELIEST).costs):
            self.set_measure(Measure.COST if rule.costs else self._measure_without_costs)
        self._rules[classes] = rule
        if old and new and old in self.runs:
            self._swap_run(old, new)
        self.rule_changed.emit()

    def _carry_rule(self, classes: Classes, old: TrainingData) -> None:
        carried = self._rules.get(classes, LIKELIEST).carried_over(old, self.training)
        if carried is None:
            self.notice.emit("The decision rule was for other classes, so it is not in use.")
        elif not carried.is_likeliest:
            del self._rules[classes]
            self._rules[self._classes] = carried

    # Results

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
        self._start(run_test, "Testing the model", self.add_run)

    def compare(self) -> None:
        """Our own models come first, and the yardsticks join them one by one."""
        self._stop_yardsticks()
        self._start(run_comparison, "Comparing the estimators", self._add_comparison)

    def compare_runs(self, runs: Sequence[Run]) -> None:
        self.jobs.submit("run", partial(compare_runs, runs), self.add_run, label="Comparing the results")

    def _start(
        self, runner: Callable[[Setup, Progress, Sequence[Run]], Run], label: str, done: Callable[[Run], None]
    ) -> None:
        if self.source is None:
            return
        set_up, earlier = self.setup(), self.runs

        def work(progress: Progress) -> Run:
            return runner(set_up(stage(progress, 0, 0.02)), stage(progress, 0.02, 1), earlier)

        self.jobs.submit("run", work, done, label=label)

    def _add_comparison(self, run: Run) -> None:
        self.add_run(run)
        self.add_yardsticks(run)

    def add_yardsticks(self, run: Run) -> None:
        """Those that a comparison lacks."""
        now = self._listed(run)
        if not (now and isinstance(now.outcome, Comparison) and (missing := missing_yardsticks(now.outcome))):
            self._stop_yardsticks()
            return

        def done(comparison: Comparison) -> None:
            if old := self._listed(run):
                new = replace(old, outcome=comparison)
                runs = tuple(new if each is old else each for each in self.runs)
                self._set_runs(runs, new if self.current_run is old else self.current_run)
            self.add_yardsticks(run)

        def failed(error: UserError) -> None:
            self._stop_yardsticks()
            self.problem.emit(error)

        work, label = partial(with_next_yardstick, now), f"Testing a yardstick: {missing[0].name.lower()}"
        self.jobs.submit("yardsticks", work, done, label=label, failed=failed, stopped=self._stop_yardsticks)
        self._awaiting = run.setup
        self.yardsticks_changed.emit()

    def awaits_yardsticks(self, run: Run) -> bool:
        return run.setup is self._awaiting

    def _stop_yardsticks(self) -> None:
        self.jobs.cancel("yardsticks")
        self._awaiting = None
        self.yardsticks_changed.emit()

    @property
    def _measure_without_costs(self) -> Measure:
        return Measure.ACCURACY if self.measure is Measure.COST else self.measure

    def set_measure(self, measure: Measure) -> None:
        if measure is not self.measure:
            self.measure = measure
            self.measure_changed.emit()

    def prices_for(self, run: Run) -> Rule:
        """The rule whose costs the list charges to all results with these classes, so that they compare."""
        classes = _classes_of(run)
        rules = [self._rules.get(classes), *(r.setup.rule for r in self.runs if _classes_of(r) == classes)]
        return next((rule for rule in rules if rule and rule.costs), LIKELIEST)

    def select_run(self, run: Run) -> None:
        # While a project is being taken in, a list that gets the focus can still name a run of the last one.
        if run is not self.current_run and run in self.runs:
            self._set_runs(self.runs, run)

    def rename_run(self, run: Run, name: str) -> None:
        renamed = replace(run, name=name)
        redo, undo = partial(self._swap_run, run, renamed), partial(self._swap_run, renamed, run)
        self.history.push(Change("Rename a result", redo, undo))

    def delete_runs(self, runs: Sequence[Run]) -> None:
        # Each with the number of older runs, since newer ones may come before this is undone.
        gone: list[tuple[Run, int]] = []

        def delete() -> None:
            for run in filter(None, map(self._listed, runs)):
                gone.append((run, len(self.runs) - 1 - self.runs.index(run)))
                self._remove_run(run)

        def restore() -> None:
            while gone:
                run, older = gone.pop()
                self.add_run(run, len(self.runs) - older)

        if runs:
            what = counted(len(runs), "result") if runs[1:] else runs[0].name
            self.history.push(Change(f"Delete {what}", delete, restore))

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
            self._take_rule(_classes_of(run), setup.rule)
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

    def add_run(self, run: Run, position: int = 0) -> None:
        self._set_runs((*self.runs[:position], run, *self.runs[position:]), run)

    def _listed(self, run: Run) -> Run | None:
        """It, or what it has become as yardsticks joined it."""
        return run if run in self.runs else next((r for r in self.runs if r.setup is run.setup), None)

    def _remove_run(self, run: Run) -> None:
        if self.awaits_yardsticks(run):
            self._stop_yardsticks()
        position = self.runs.index(run)
        rest = self.runs[:position] + self.runs[position + 1 :]
        neighbour = rest[min(position, len(rest) - 1)] if rest else None
        self._set_runs(rest, neighbour if run is self.current_run else self.current_run)

    def _swap_run(self, old: Run, new: Run) -> None:
        if now := self._listed(old):
            new = new if now.outcome is old.outcome else replace(new, outcome=now.outcome)
            self._set_runs(tuple(new if run is now else run for run in self.runs), new)

    def _set_runs(self, runs: tuple[Run, ...], current: Run | None) -> None:
        self.runs, self.current_run = runs, current
        self.runs_changed.emit()


def _classes_of(run: Run) -> Classes:
    training = run.setup.prepared.training
    return run.setup.source, training.target, training.class_labels
