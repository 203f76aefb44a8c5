"""Running a test or a comparison, and naming its result."""

from dataclasses import replace

from nbgui.core.evaluation.compare import REPEATS, compare, comparison_plan
from nbgui.core.evaluation.doubts import doubts
from nbgui.core.evaluation.evaluate import evaluate
from nbgui.core.evaluation.plan import Plan
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.formatting import counted
from nbgui.core.notice import Notice
from nbgui.core.reports.naming import option_words, plan_words
from nbgui.core.steps.checks.made import kin_notices
from nbgui.core.steps.replay import replay
from nbgui.core.work import Progress, silent, stage


def run_test(setup: Setup, progress: Progress = silent) -> Run:
    training = setup.prepared.training
    training.check()
    notices, test_table = training.notices() + kin_notices(setup.prepared), None
    setup = replace(setup, test_file=setup.tested_file)
    if setup.test_file is not None:
        replayed = replay(setup.prepared, setup.test_file, stage(progress, 0, 0.1))
        notices += tuple(notice.about("Test file") for notice in replayed.notices)
        test_table, progress = replayed.table, stage(progress, 0.1, 1)
    result = evaluate(training, setup.options, setup.plan, stage(progress, 0, 0.98), test_table, setup.rule)
    notices += doubts(training, [result.options], stage(progress, 0.98, 1))
    words = option_words(setup.options)
    if not (setup.options.is_auto or training.has_numbers):
        words[0] = "Classic"  # Its estimator for numbers plays no part.
    return Run(_name(setup, words), setup, result, notices)


def run_comparison(setup: Setup, progress: Progress = silent) -> Run:
    training = setup.prepared.training
    training.check()
    plan = comparison_plan(training, setup.plan)
    notices = _concessions(setup.plan, plan, training.table.row_count)
    if fixed := setup.options.in_force().fixed:
        notices += (Notice(f"What is fixed for {counted(len(fixed), 'attribute')} was not heeded here."),)
    setup = replace(
        setup, options=replace(setup.options, overrides=(), weights=()), plan=plan, test_file=None
    )
    comparison = compare(training, setup.options, plan, stage(progress, 0, 0.99))
    notices += doubts(training, comparison.setups, stage(progress, 0.99, 1))
    name = _name(setup, ["Compare all", *option_words(comparison.setups[-1])[1:]])
    return Run(name, setup, comparison, training.notices() + kin_notices(setup.prepared) + notices)


def _concessions(asked: Plan, plan: Plan, rows: int) -> tuple[Notice, ...]:
    """How a comparison's plan had to give way to the data."""
    if plan.folds < asked.folds:
        return (Notice(f"There are only {rows:,} rows, so it used {plan.folds:,} folds."),)
    if plan.folds < rows and asked.rounds == 1 and plan.repeats < REPEATS:
        ran = counted(plan.repeats, "repeat")
        return (Notice(f"To save time on data this large, it ran {ran} in place of {REPEATS}."),)
    return ()


def _name(setup: Setup, words: list[str]) -> str:
    steps = len(setup.prepared.applied)
    return " · ".join(
        [words[0], *plan_words(setup.plan), *words[1:], *[counted(steps, "step")] * (steps > 0)]
    )
