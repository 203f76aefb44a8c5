"""What the slides tell, worked out in the worker."""

from dataclasses import dataclass

from nbgui.core.bayes.task import Task
from nbgui.core.bayes.usefulness import most_useful_first, usefulness
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.formatting import counted, listed, quoted
from nbgui.core.insight.densities.estimate import Blank, Estimate
from nbgui.core.insight.densities.gallery import Gallery
from nbgui.core.work import Progress, stage
from nbgui.gui.workspace import Workspace

MOST_CLUES = 3
_MOST_NAMED_CLASSES = 3


@dataclass(frozen=True, eq=False)
class Story:
    setup: Setup
    ranked: list[int]  # the predictors, the most useful first
    clues: list[Estimate]
    telling: bool  # Whether the clues say anything about the class.

    @property
    def task(self) -> Task:
        return self.setup.prepared.task

    @property
    def question(self) -> str:
        task = self.task
        present = [
            label for label, weight in zip(task.class_labels, task.class_weights, strict=True) if weight
        ]
        if len(present) > _MOST_NAMED_CLASSES:
            asked = f"which of {len(present):,} classes is it?"
        else:
            *others, last = (quoted(label, 28) for label in present)
            asked = f"is it {', '.join(others)} or {last}?"
        name = task.class_attribute.name
        return asked[0].upper() + asked[1:] if name.casefold() == "class" else f"{quoted(name, 28)}: {asked}"

    @property
    def material(self) -> str:
        task, table = self.task, self.task.table
        names = [quoted(table.attributes[index].name, 24) for index in self.ranked]
        means = f"from {listed(names, 3)}" if names else "with no attribute to go by"
        return (
            f"The model learns from {counted(table.row_count, 'row')} of {quoted(table.name)} "
            f"to predict {quoted(task.class_attribute.name)} {means}."
        )


def run_to_present(workspace: Workspace) -> Run | None:
    """The current result, if it is a single test of the current data."""
    run = workspace.current_run
    return run if run and isinstance(run.outcome, Result) and workspace.is_from_current_data(run) else None


def story_of(setup: Setup, progress: Progress) -> Story:
    task = setup.prepared.task
    task.check()
    gains = usefulness(task, stage(progress, 0, 0.7))
    ranked, gallery = most_useful_first(task, gains), Gallery(task)
    useful = [index for index in ranked[:MOST_CLUES] if gains[index] > 0]
    chosen = useful or ranked[:1]
    shares = [0.7 + 0.3 * done / MOST_CLUES for done in range(MOST_CLUES + 1)]
    estimates = (
        gallery.exhibit(index, setup.options, progress=stage(progress, *shares[at : at + 2])).estimate
        for at, index in enumerate(chosen)
    )
    return Story(setup, ranked, [shown for shown in estimates if not isinstance(shown, Blank)], bool(useful))
