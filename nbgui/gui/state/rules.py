"""The decision rules. Each belongs to its classes, and comes back with them."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from nbgui.core.bayes.decision import LIKELIEST, Rule
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.measures import Measure
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.io.source import Source
from nbgui.gui.state.history import Change, History
from nbgui.gui.state.jobs import Jobs
from nbgui.gui.state.results import Results

# The data, the attribute that is predicted, and its labels.
Classes = tuple[Source | None, int, tuple[str, ...]]


class Rules(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, jobs: Jobs, history: History, results: Results) -> None:
        super().__init__(parent)
        self._jobs, self._history, self._results = jobs, history, results
        self._rules: dict[Classes, Rule] = {}
        self._classes: Classes = None, 0, ()  # Of the open data.

    @property
    def current(self) -> Rule:
        return self._rules.get(self._classes, LIKELIEST)

    def take(self, setup: Setup) -> None:
        """The workspace signals this change, once it has taken the rest of the setup."""
        self._jobs.cancel("rule")
        self._classes = _classes_of(setup)
        self._rules = {self._classes: setup.rule}

    def carry_over(self, old: TrainingData, new: TrainingData) -> bool:
        """To other classes of the open data, without a signal. False if the rule does not fit them."""
        before, carried = self._classes, self.current.carried_over(old, new)
        self._classes = before[0], new.target, new.class_labels
        if carried and not carried.is_likeliest:
            del self._rules[before]
            self._rules[self._classes] = carried
        return carried is not None

    def set(self, rule: Rule, run: Run | None = None) -> None:
        """For the classes of `run`, or else of the open data. A current result that has them follows it."""
        classes, shown = _classes_of(run.setup) if run else self._classes, run or self._results.current
        follows = shown and isinstance(shown.outcome, Result) and _classes_of(shown.setup) == classes
        old = shown if follows else None

        def push(new: Run | None) -> None:
            before = self._rules.get(classes, LIKELIEST)
            if rule != before or (old and rule != old.setup.rule):
                redo = partial(self._keep, classes, rule, old, new)
                undo = partial(self._keep, classes, before, new, old)
                self._history.push(Change("Change the decision rule", redo, undo))

        if old is None:
            push(None)
        else:
            self._jobs.submit("rule", lambda _: old.under(rule), push)

    def restore(self, setup: Setup) -> None:
        self._keep(_classes_of(setup), setup.rule)

    def prices_for(self, run: Run) -> Rule:
        """The rule whose costs the list charges to all results with these classes, so that they compare."""
        classes, setups = _classes_of(run.setup), (each.setup for each in self._results.runs)
        rules = [self._rules.get(classes), *(setup.rule for setup in setups if _classes_of(setup) == classes)]
        return next((rule for rule in rules if rule and rule.costs), LIKELIEST)

    def _keep(self, classes: Classes, rule: Rule, old: Run | None = None, new: Run | None = None) -> None:
        results = self._results
        if bool(rule.costs) != bool(self._rules.get(classes, LIKELIEST).costs):
            results.set_measure(Measure.COST if rule.costs else results.measure_without_costs)
        self._rules[classes] = rule
        if old and new and old in results.runs:
            results.swap(old, new)
        self.changed.emit()


def _classes_of(setup: Setup) -> Classes:
    training = setup.prepared.training
    return setup.source, training.target, training.class_labels
