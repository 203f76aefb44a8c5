"""A run: a result together with everything that it was made from."""

from dataclasses import dataclass, replace

from nbgui.core.bayes.options import ModelOptions
from nbgui.core.evaluation.compare import Comparison, compare
from nbgui.core.evaluation.evaluate import Result, evaluate
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.io.source import Source
from nbgui.core.steps.prepare import Prepared
from nbgui.core.work import Progress, silent


@dataclass(frozen=True, eq=False)
class Setup:
    source: Source
    prepared: Prepared
    options: ModelOptions
    plan: Plan
    test_file: Source | None = None


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    setup: Setup
    outcome: Result | Comparison
    notices: tuple[str, ...]


def run_test(setup: Setup, progress: Progress = silent) -> Run:
    task = setup.prepared.task
    result = evaluate(task, setup.options, setup.plan, progress)
    return Run(setup.options.numeric.capitalize(), setup, result, task.notices())


def run_comparison(setup: Setup, progress: Progress = silent) -> Run:
    task = setup.prepared.task
    setup = replace(setup, plan=replace(setup.plan, method=Method.CROSS_VALIDATION, repeats=10))
    return Run("Compare all", setup, compare(task, setup.options, setup.plan, progress), task.notices())
