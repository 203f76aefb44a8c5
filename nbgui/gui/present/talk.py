"""What the slides tell, worked out in the worker."""

from dataclasses import dataclass, replace
from itertools import islice

from nbgui.core.bayes.task import Task
from nbgui.core.bayes.usefulness import most_useful_first, usefulness
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.runs import Run, Setup
from nbgui.core.formatting import counted, listed, quoted
from nbgui.core.insight.densities.estimate import Blank, Estimate
from nbgui.core.insight.densities.gallery import Gallery
from nbgui.core.insight.explain import FEW
from nbgui.core.reports.privacy import Privacy
from nbgui.core.work import Progress, stage
from nbgui.gui.workspace import Workspace

MOST_CLUES = 3
_MOST_NAMED_CLASSES = 3
_PRIVACY = Privacy(individuals=False)


@dataclass(frozen=True, eq=False)
class Talk:
    setup: Setup
    task: Task  # The setup's, with the labels that an audience may read.
    ranked: list[int]  # the predictors, the most useful first
    facts: list[int]  # The best of them that name nobody: so few that the what-if has a bar for each.
    clues: list[Estimate]
    telling: bool  # Whether the clues say anything about the class.

    def for_audience(self, run: Run) -> Run:
        assert isinstance(run.outcome, Result)
        shown = replace(run.outcome, task=self.task)
        # Notices about a test file quote its cells.
        return replace(run, outcome=shown, notices=tuple(_PRIVACY.notices(run.notices)))

    @property
    def what_if(self) -> Task:
        table = self.task.table
        others = {i: replace(table.attributes[i], left_out=True) for i in self.ranked if i not in self.facts}
        return replace(self.task, table=table.with_attributes(others))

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
        known = name.casefold() == "class" or f"“{name} = " in asked
        return asked[0].upper() + asked[1:] if known else f"{quoted(name, 28)}: {asked}"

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


def prepare_talk(setup: Setup, progress: Progress) -> Talk:
    task = setup.prepared.task
    task.check()
    gains = usefulness(task, stage(progress, 0, 0.7))
    ranked, attributes = most_useful_first(task, gains), task.table.attributes
    facts = list(islice((index for index in ranked if not _PRIVACY.hides(attributes[index])), FEW))
    table = task.table.with_attributes({i: _PRIVACY.without_rare_names(attributes[i]) for i in facts})
    task = _PRIVACY.with_named_classes(replace(task, table=table))
    useful = [index for index in facts[:MOST_CLUES] if gains[index] > 0]
    chosen, gallery = useful or facts[:1], Gallery(task)
    shares = [0.7 + 0.3 * done / MOST_CLUES for done in range(MOST_CLUES + 1)]
    estimates = (
        gallery.exhibit(index, setup.options, progress=stage(progress, *shares[at : at + 2])).estimate
        for at, index in enumerate(chosen)
    )
    clues = [shown for shown in estimates if not isinstance(shown, Blank)]
    return Talk(setup, task, ranked, facts, clues, bool(useful))
