"""Compare all, its yardsticks, and comparing results that were chosen."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbgui.core.bayes.decision import Rule
from nbgui.core.bayes.options import ModelKind, ModelOptions
from nbgui.core.bayes.registry import FAMILIES
from nbgui.core.errors import UserError
from nbgui.core.evaluation.compare import (
    REPEATS,
    Comparison,
    Contender,
    Role,
    compare,
    compare_parts,
    comparison_plan,
    on_one_test,
    shared_rows,
)
from nbgui.core.evaluation.doubts import doubts
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.measures import Measure, overall_figure
from nbgui.core.evaluation.plan import Method, Plan
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.evaluation.yardsticks import measure_yardstick, missing_yardsticks
from nbgui.core.formatting import counted, listed, quoted
from nbgui.core.io.source import Source
from nbgui.core.notice import Notice
from nbgui.core.reports.decision import TUNED
from nbgui.core.reports.naming import PARTING, contrasting_names, model_words, plan_words, run_name
from nbgui.core.steps.checks.made import kin_notices
from nbgui.core.steps.rows import DropDuplicates
from nbgui.core.work import Progress, silent, stage

_OTHER_DATA = "These results cannot be compared, because they come from different data."


def estimator_options(options: ModelOptions, key: str) -> ModelOptions:
    """Those of an entry of Compare all. The key is "auto", or that of an estimator for numbers."""
    if key in FAMILIES:
        return options.classic(key)
    return replace(options.of_kind(ModelKind.AUTO), overrides=(), weights=())


def run_comparison(
    setup: Setup,
    progress: Progress = silent,
    earlier: Sequence[Run] = (),
    *,
    repeats: int | None = None,
    keys: Sequence[str] | None = None,
) -> Run:
    """Compare all, without its yardsticks. `keys` narrow it to some of the estimators.

    What one of the `earlier` results has tested on the same folds is not tested again.
    """
    training = setup.prepared.training
    training.check()
    contenders = []
    known = [r.outcome for r in earlier if isinstance(r.outcome, Result) and r.outcome.training is training]
    # Where no attribute needs an estimator for numbers, one stands for all.
    for key in keys or ("auto", *(FAMILIES if training.has_numbers else [setup.options.numeric])):
        options = estimator_options(setup.options, key)
        name = model_words(options, training)[0]
        results = tuple(result for result in known if result.options == options.in_force())
        contenders.append(Contender(Role.ESTIMATOR, key, name, training, options, setup.rule, results))
    plan = comparison_plan(contenders, setup.plan, repeats)
    notices = _concessions(setup.plan, plan, training.table.row_count, repeats)
    if fixed := setup.options.in_force().fixed:
        notices += (Notice(f"What is fixed for {counted(len(fixed), 'attribute')} was not heeded here."),)
    options = replace(setup.options, overrides=(), weights=())
    setup = replace(setup, options=options, plan=plan, test_file=None)
    comparison = compare(contenders, plan, stage(progress, 0, 0.99))
    notices += doubts(training, [each.options.in_force() for each in contenders], stage(progress, 0.99, 1))
    notices = training.notices() + kin_notices(setup.prepared) + notices + _tuned([setup])
    words = ["Compare all", *model_words(contenders[-1].options, training)[1:]]
    return Run(run_name(words, setup, earlier), setup, comparison, notices)


def with_next_yardstick(run: Run, progress: Progress = silent) -> Comparison:
    """The run's comparison, with the first of the yardsticks that it lacks."""
    comparison = run.outcome
    assert isinstance(comparison, Comparison)
    yardstick, training = missing_yardsticks(comparison)[0], run.setup.prepared.training
    entry = measure_yardstick(yardstick, training, run.setup.plan, comparison, progress)
    return replace(comparison, entries=(*comparison.entries, entry))


def listed_figure(run: Run, measure: Measure, prices: Rule) -> float:
    """A result's figure, or that of a comparison's best model. Mistakes cost what `prices` says."""
    if isinstance(outcome := run.outcome, Result):
        return overall_figure(outcome, measure, prices)
    if measure is Measure.COST and prices.costs != run.setup.rule.costs:
        return math.nan  # It has kept only its totals.
    return outcome.best(measure).figure(measure)


def why_not_comparable(runs: Sequence[Run]) -> str | None:
    """What can be told at a glance. compare_runs looks at the rows too."""
    if len(runs) < 2:
        return "Select two or more results."
    if not all(isinstance(run.outcome, Result) for run in runs):
        return "A comparison cannot be compared. Select single results."
    if not all(run.result.metrics.total for run in runs):
        return "A result without classes to check its answers against cannot be compared."
    if len({_shape(run.setup.source) for run in runs}) > 1:
        return _OTHER_DATA
    if not all(run.result.training.has_class_of(runs[0].result.training) for run in runs):
        return "These results cannot be compared, because they predict different columns."
    return None


def compare_runs(runs: Sequence[Run], progress: Progress = silent) -> Run:
    """`runs` come newest first. Their tests are run again on common folds, unless they had those already."""
    if reason := why_not_comparable(runs):
        raise UserError(reason)
    if not all(_same_cells(runs[0].setup.source, run.setup.source) for run in runs):
        raise UserError(_OTHER_DATA)
    # The first one's costs are charged to all.
    runs = sorted(runs, key=lambda run: not run.setup.rule.costs)
    contenders = [
        Contender(
            Role.RESULT, "", name, run.result.training, run.setup.options, run.setup.rule, (run.result,)
        )
        for run, name in zip(runs, contrasting_names(runs), strict=True)
    ]
    setup = runs[0].setup
    notices: tuple[Notice, ...] = ()
    if on_one_test([run.result for run in runs]) and len({_tested_on(run) for run in runs}) == 1:
        comparison = compare_parts(contenders, progress)
    else:
        plans = [run.setup.plan for run in runs]
        asked = next(
            (p for p in plans if p.method is Method.CROSS_VALIDATION and not p.leave_one_out), Plan()
        )
        plan = comparison_plan(contenders, asked)
        comparison = compare(contenders, plan, progress)
        rows = len(shared_rows(contenders)[0])
        notices = (*_other_tests(plans, asked), *_other_rows(contenders, runs, rows))
        notices += _concessions(asked, plan, rows, None)
        setup = replace(setup, plan=plan, test_file=None)
    if len({run.setup.rule.costs for run in runs}) > 1:
        notices += (Notice("Each answers by its own rule, and the same costs are charged to all."),)
    notices += _tuned([run.setup for run in runs]) + _doubts_of(runs, contenders)
    name = PARTING.join([f"{len(runs)} results compared", *plan_words(setup.plan)])
    return Run(name, setup, comparison, notices)


def _shape(source: Source) -> object:
    return source.dataset.name, source.dataset.row_count, len(source.dataset.attributes)


def _same_cells(first: Source, second: Source) -> bool:
    """A file that was opened again is the same data, unless it has changed."""
    pairs = zip(first.dataset.attributes, second.dataset.attributes, strict=True)
    return first is second or all(
        ours.labels == theirs.labels and np.array_equal(ours.values, theirs.values, equal_nan=True)
        for ours, theirs in pairs
    )


def _tested_on(run: Run) -> object:
    return run.setup.test_file and _shape(run.setup.test_file)


def _concessions(asked: Plan, plan: Plan, rows: int, repeats: int | None) -> tuple[Notice, ...]:
    """How a comparison's plan had to give way to the data."""
    if plan.folds < asked.folds:
        return (Notice(f"There are only {rows:,} rows, so it used {plan.folds:,} folds."),)
    if plan.folds < rows and asked.rounds == 1 and repeats is None and plan.repeats < REPEATS:
        ran = counted(plan.repeats, "repeat")
        return (Notice(f"To save time on data this large, it ran {ran} in place of {REPEATS}."),)
    return ()


def _other_tests(plans: Sequence[Plan], asked: Plan) -> list[Notice]:
    differed = any(replace(plan, repeats=asked.repeats).in_effect != asked.in_effect for plan in plans)
    return [Notice("In place of their own tests, all were run again on the same folds.")] * differed


def _other_rows(contenders: Sequence[Contender], runs: Sequence[Run], rows: int) -> list[Notice]:
    if all(each.training.table.row_count == rows for each in contenders):
        return []
    fact = (
        f"All are tested on the {counted(rows, 'row')} that they share. Each also learns from its other rows."
    )
    dropped = [DropDuplicates() in run.setup.prepared.recipe.table_steps for run in runs]
    flattered = [quoted(each.name) for each, did in zip(contenders, dropped, strict=True) if not did]
    copies = Notice(f"Copies of tested rows were learned by {listed(flattered)}, which flatters.", grave=True)
    return [Notice(fact), *[copies] * (any(dropped) and not all(dropped))]


def _tuned(setups: Sequence[Setup]) -> tuple[Notice, ...]:
    tuned = any(setup.rule.threshold and setup.rule.threshold.tuned for setup in setups)
    return (Notice(TUNED, grave=True),) * tuned


def _doubts_of(runs: Sequence[Run], contenders: Sequence[Contender]) -> tuple[Notice, ...]:
    """What made a result doubtful still does."""
    holders: dict[Notice, list[str]] = {}
    for run, each in zip(runs, contenders, strict=True):
        for notice in filter(lambda notice: notice.grave, run.notices):
            holders.setdefault(notice, []).append(quoted(each.name))
    return tuple(
        notice if len(names) == len(runs) else notice.about(listed(names))
        for notice, names in holders.items()
    )
