"""What Explain needs that does not depend on the case. It is worked out in the worker."""

from collections.abc import Mapping
from dataclasses import dataclass

from nbgui.core.bayes.case import Case, SliderRange, slider_range, typical_case
from nbgui.core.bayes.task import Task
from nbgui.core.bayes.usefulness import most_useful_first, usefulness
from nbgui.core.work import Progress, spread, stage


@dataclass(frozen=True, eq=False)
class Basis:
    task: Task
    order: list[int]  # the predictors, the most useful first
    ranges: Mapping[int, SliderRange]  # for the numeric ones
    typical: Case


def basis_of(task: Task, progress: Progress) -> Basis:
    task.check()
    order = most_useful_first(task, usefulness(task, stage(progress, 0, 0.8)))
    numeric = {i: task.table.attributes[i] for i in order if not task.table.attributes[i].kind.has_labels}
    ranges = spread(slider_range, list(numeric.values()), task.table.row_count, stage(progress, 0.8, 0.9))
    return Basis(
        task, order, dict(zip(numeric, ranges, strict=True)), typical_case(task, stage(progress, 0.9, 1))
    )
