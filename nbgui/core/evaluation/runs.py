"""A run: a result together with everything that it was made from."""

from dataclasses import dataclass, replace
from typing import Self

from nbgui.core.bayes.model import Model
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.evaluation.compare import Comparison, compare, comparison_plan
from nbgui.core.evaluation.doubts import doubts
from nbgui.core.evaluation.evaluate import Result, evaluate
from nbgui.core.evaluation.naming import option_words, plan_words
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.formatting import counted
from nbgui.core.io.source import Source
from nbgui.core.notice import Notice
from nbgui.core.steps.prepare import Prepared, prepare
from nbgui.core.steps.recipe import Recipe
from nbgui.core.steps.replay import replay
from nbgui.core.work import Progress, silent, stage


@dataclass(frozen=True, eq=False)
class Setup:
    source: Source
    prepared: Prepared
    options: ModelOptions
    plan: Plan
    test_file: Source | None = None

    @classmethod
    def of(cls, source: Source) -> Self:
        """Freshly read data, with the default settings."""
        return cls(source, prepare(source.dataset, Recipe(source.target)), ModelOptions(), Plan())

    def model(self, progress: Progress = silent) -> Model:
        """Of all rows."""
        return self.prepared.trainer.model(self.options, progress)


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    setup: Setup
    outcome: Result | Comparison
    notices: tuple[Notice, ...]

    def sentences(self, *, grave: bool) -> list[str]:
        """The notices that belong beside the figure, or else the others."""
        return [str(notice) for notice in self.notices if notice.grave == grave]


def run_test(setup: Setup, progress: Progress = silent) -> Run:
    training = setup.prepared.training
    training.check()
    notices, test_table = training.notices(), None
    if setup.plan.method is not Method.TEST_FILE:
        setup = replace(setup, test_file=None)
    if setup.test_file is not None:
        replayed = replay(setup.prepared, setup.test_file, stage(progress, 0, 0.1))
        notices += tuple(notice.about("Test file") for notice in replayed.notices)
        test_table, progress = replayed.table, stage(progress, 0.1, 1)
    result = evaluate(training, setup.options, setup.plan, stage(progress, 0, 0.98), test_table)
    notices += doubts(training, [setup.options], stage(progress, 0.98, 1))
    return Run(_name(setup, option_words(setup.options)), setup, result, notices)


def run_comparison(setup: Setup, progress: Progress = silent) -> Run:
    training = setup.prepared.training
    training.check()
    plan, notices = comparison_plan(training, setup.plan)
    if overrides := setup.options.overrides:
        own = counted(len(overrides), "attribute has its own", "attributes have their own")
        notices += (Notice(f"Each estimator was used for all numbers, although {own}."),)
    setup = replace(setup, options=replace(setup.options, overrides=()), plan=plan, test_file=None)
    comparison = compare(training, setup.options, plan, stage(progress, 0, 0.99))
    notices += doubts(training, comparison.setups, stage(progress, 0.99, 1))
    name = _name(setup, ["Compare all", *option_words(setup.options)[1:]])
    return Run(name, setup, comparison, training.notices() + notices)


def _name(setup: Setup, words: list[str]) -> str:
    steps = sum(outcome.skipped_because is None for outcome in setup.prepared.outcomes)
    return " · ".join(
        [words[0], *plan_words(setup.plan), *words[1:], *[counted(steps, "step")] * (steps > 0)]
    )
