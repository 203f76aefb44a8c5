"""Estimates of a task's attributes on demand, with the recent ones kept."""

from collections import OrderedDict
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Lock
from typing import Generic, TypeVar

from nbgui.core.bayes.counting import Counter, Lineup
from nbgui.core.bayes.kernel import Kernel
from nbgui.core.bayes.model import Model, fit_part
from nbgui.core.bayes.nominal import Nominal
from nbgui.core.bayes.options import ModelOptions, Numeric
from nbgui.core.bayes.part import Part
from nbgui.core.bayes.tally import Tally
from nbgui.core.bayes.task import NO_PREDICTORS, Task
from nbgui.core.bayes.usefulness import most_useful_first, usefulness
from nbgui.core.errors import UserError
from nbgui.core.insight.densities.estimate import Estimate, estimate
from nbgui.core.insight.densities.fit_check import Misfit, check_fit
from nbgui.core.insight.densities.layout import Layout
from nbgui.core.work import Progress, silent

Key = TypeVar("Key")
Value = TypeVar("Value")

# A tally of a million rows takes 40 MB, and an exhibit about 50 kB for each class.
KEPT_TALLIES = 2
KEPT_CURVES = 1_500
QUICKLY_RANKED_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Exhibit:
    index: int
    estimate: Estimate
    misfit: Misfit | None


@dataclass(frozen=True, eq=False)
class Study:
    """One attribute's rows, counted once, so that a slider repeats little of the work."""

    task: Task
    index: int
    _layouts: dict[bool, Layout | None] = field(default_factory=dict)
    _parts: dict[ModelOptions, Part] = field(default_factory=dict)

    @cached_property
    def tally(self) -> Tally:
        table = self.task.table
        return Counter(table.attributes[self.index].ranking, Lineup.whole(table, self.task.target)).tally()

    def layout(self, whole: bool = False) -> Layout | None:
        if self.task.table.attributes[self.index].kind.has_labels:
            return None
        if whole not in self._layouts:
            self._layouts[whole] = Layout.of(self.tally, whole)
        return self._layouts[whole]

    def model(self, options: ModelOptions) -> Model:
        plain = replace(options, bandwidth=1.0, smoothing=1.0)
        if plain not in self._parts:
            self._parts[plain] = fit_part(self.task, plain, self.index, self.tally)
        # Bandwidth and smoothing act on what was learned, and change none of it.
        part = self._parts[plain]
        if isinstance(part.estimator, Kernel):
            part = replace(part, estimator=replace(part.estimator, bandwidth_factor=options.bandwidth))
        elif isinstance(part.estimator, Nominal):
            part = replace(part, estimator=replace(part.estimator, smoothing=options.smoothing))
        return Model(self.task, options, self.task.class_weights, {self.index: part})


class Gallery:
    """Any thread may ask. `whole` asks for an axis that takes in a long tail too."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self._studies: _Recent[int, Study] = _Recent(KEPT_TALLIES)
        room = max(8, KEPT_CURVES // max(1, len(task.class_labels)))
        self._exhibits: _Recent[tuple[int, ModelOptions, bool], Exhibit] = _Recent(room)

    def ready(self, index: int, options: ModelOptions, whole: bool = False) -> Exhibit | None:
        """The exhibit, if it takes no work."""
        return self._exhibits.get((index, self.bearing(index, options), whole))

    def exhibit(
        self, index: int, options: ModelOptions, whole: bool = False, progress: Progress = silent
    ) -> Exhibit:
        if (found := self.ready(index, options, whole)) is None:
            study = self._studies.get(index) or self._studies.put(index, Study(self.task, index))
            layout = study.layout(whole)
            progress(0.4)
            model = study.model(self.bearing(index, options))
            progress(0.7)
            shown = estimate(model, index, study.tally, layout)
            found = Exhibit(index, shown, check_fit(model, index, study.tally))
            self._exhibits.put((index, self.bearing(index, options), whole), found)
        return found

    def bearing(self, index: int, options: ModelOptions) -> ModelOptions:
        """Only the options that bear on this attribute, so that a change to the others costs nothing."""
        plain = ModelOptions(
            estimator_of(self.task, options, index) or Numeric.DISCRETIZE,
            options.prior,
            weka_rounding=options.weka_rounding,
        )
        match plain.numeric:
            case Numeric.NORMAL:
                return replace(plain, round_to_precision=options.round_to_precision)
            case Numeric.KERNEL:
                return replace(plain, bandwidth=options.bandwidth)
            case Numeric.DISCRETIZE:
                return replace(plain, smoothing=options.smoothing)


def estimator_of(task: Task, options: ModelOptions, index: int) -> Numeric | None:
    """None where there is no choice: for labels, and for numbers that a step has cut into bins."""
    treatment = task.treatments.get(index)
    if task.table.attributes[index].kind.has_labels or (treatment and treatment.cut):
        return None
    return options.estimator_for(index)


def attribute_to_show(task: Task, *wishes: int | None) -> int:
    """The first wish that is a predictor; or else the most useful, where that is quickly found."""
    task.check()
    if not task.predictors:
        raise UserError(NO_PREDICTORS)
    if (wish := next((wish for wish in wishes if wish in task.predictors), None)) is not None:
        return wish
    if len(task.predictors) * max(task.table.row_count, 2_000) > QUICKLY_RANKED_CELLS:
        return task.predictors[0]
    return most_useful_first(task, usefulness(task))[0]


class _Recent(Generic[Key, Value]):
    def __init__(self, room: int) -> None:
        self._room, self._lock = room, Lock()
        self._kept: OrderedDict[Key, Value] = OrderedDict()

    def get(self, key: Key) -> Value | None:
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
            return self._kept.get(key)

    def put(self, key: Key, value: Value) -> Value:
        with self._lock:
            self._kept[key] = value
            if len(self._kept) > self._room:
                self._kept.popitem(last=False)
        return value
