"""Running a test, and naming its result."""

from collections.abc import Sequence
from dataclasses import replace

from nbgui.core.evaluation.doubts import doubts
from nbgui.core.evaluation.evaluate import evaluate
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.reports.naming import model_words, run_name
from nbgui.core.steps.checks.made import kin_notices
from nbgui.core.steps.replay import replay
from nbgui.core.work import Progress, silent, stage


def run_test(setup: Setup, progress: Progress = silent, earlier: Sequence[Run] = ()) -> Run:
    """`earlier` are the results so far, newest first, which its name tells it from."""
    training = setup.prepared.training
    training.check()
    notices, test_table = training.notices() + kin_notices(setup.prepared), None
    setup = replace(setup, test_file=setup.tested_file)
    if setup.test_file is not None:
        replayed = replay(setup.prepared, setup.test_file, stage(progress, 0, 0.1))
        notices += tuple(notice.about("Test file") for notice in replayed.notices)
        test_table, progress = replayed.table, stage(progress, 0.1, 1)
    result = evaluate(training, setup.options, setup.plan, stage(progress, 0, 0.98), test_table, setup.rule)
    notices += doubts(training, [result.options], stage(progress, 0.98, 1), own_rows=test_table is None)
    return Run(run_name(model_words(setup.options, training), setup, earlier), setup, result, notices)
