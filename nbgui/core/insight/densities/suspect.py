"""Whether bell curves may be what holds a model back."""

from dataclasses import replace

import numpy as np

from nbgui.core.bayes.options import ModelOptions, Numeric
from nbgui.core.bayes.task import Task
from nbgui.core.bayes.usefulness import most_useful_first, usefulness
from nbgui.core.insight.densities.fit_check import check_fit
from nbgui.core.insight.densities.gallery import Study, estimator_of
from nbgui.core.work import Progress, silent

# It is only a hint, so it must cost little however large the data.
_MOST_ROWS, _MOST_RANKED, _MOST_CHECKED = 5_000, 200, 5


def badly_fitted(task: Task, options: ModelOptions, progress: Progress = silent) -> int | None:
    """If bell curves misfit most of the most useful attributes that have them, the first of those."""
    bells = [index for index in task.predictors if estimator_of(task, options, index) is Numeric.NORMAL]
    if not 0 < len(bells) <= _MOST_RANKED:
        return None
    columns = (*(task.table.attributes[index] for index in bells), task.class_attribute)
    part = Task(replace(task.table, attributes=columns), len(bells))
    if (rows := part.table.row_count) > _MOST_ROWS:
        part = part.take(np.random.default_rng(0).choice(rows, _MOST_ROWS, replace=False))
    checked = most_useful_first(part, usefulness(part, progress))[:_MOST_CHECKED]
    normal = replace(options, numeric=Numeric.NORMAL, overrides=())
    studies = (Study(part, place) for place in checked)
    bad = [study.index for study in studies if check_fit(study.model(normal), study.index, study.tally)]
    return bells[bad[0]] if 2 * len(bad) > len(checked) else None
