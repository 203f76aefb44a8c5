"""The Explain view."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtWidgets import QWidget

from nbgui.core.bayes.model import Model, train
from nbgui.core.bayes.options import ModelOptions
from nbgui.core.bayes.task import Task
from nbgui.core.errors import UserError
from nbgui.core.insight.case import Case, carried_over, with_value
from nbgui.core.insight.explain import Explanation, explain
from nbgui.core.work import Progress, stage
from nbgui.gui.tabs.visualize.explain.answer_panel import AnswerPanel
from nbgui.gui.tabs.visualize.explain.basis import Basis, basis_of
from nbgui.gui.tabs.visualize.explain.case_panel import CasePanel
from nbgui.gui.tabs.visualize.explain.subject import Subject
from nbgui.gui.tabs.visualize.obstacle import explain_obstacle
from nbgui.gui.widgets.job_view import JobView
from nbgui.gui.widgets.layout import Splitter, column
from nbgui.gui.widgets.messages import MessageBar
from nbgui.gui.workspace import Workspace


@dataclass(frozen=True, eq=False)
class Scene:
    subject: Subject
    basis: Basis
    explanation: Explanation


class ExplainView(JobView[Scene]):
    def __init__(self, workspace: Workspace, presenting: bool = False) -> None:
        """`presenting` makes it a what-if for an audience: a few values to change, and no settings."""
        super().__init__(workspace.jobs, QWidget(), "Explaining the prediction")
        self.workspace = workspace
        self.scene: Scene | None = None
        self._presenting = presenting
        self.source_bar = MessageBar(dismissible=False)
        self.case_panel, self.answer = (
            CasePanel(workspace.jobs, presenting),
            AnswerPanel(workspace, presenting),
        )
        name = "what-if" if presenting else "explain"
        panes = Splitter(name, self.case_panel, self.answer, shares=(8, 17))
        self.content.setLayout(column(self.source_bar, (panes, 1)))
        if presenting:
            self._subject = Subject(self._current_task(), values=workspace.focus.case or None)
        else:
            self._subject = Subject.of(self._current_task(), workspace.focus.row)
            workspace.focus.row_changed.connect(self._take_focus_row)
        self.case_panel.value_changed.connect(self._change_value)
        self.case_panel.picker.valueChanged.connect(self._pick_row)
        self.case_panel.typical_wanted.connect(lambda: self._turn_to(Subject(self._current_task())))
        self.case_panel.blank_wanted.connect(lambda: self._turn_to(Subject(self._current_task(), values={})))
        self.case_panel.undo_wanted.connect(lambda: self._turn_to(replace(self._subject, values=None)))
        self.answer.waterfall.attribute_clicked.connect(self._reveal_attribute)
        workspace.opened.connect(self._start_afresh)
        workspace.data_changed.connect(self._follow_data)
        workspace.options_changed.connect(self.follow)

    def work(self) -> Callable[[Progress], Scene]:
        return partial(_scene_of, self._subject, self.workspace.options, self.scene)

    def draw(self, scene: Scene) -> None:
        last, self.scene, subject = self.scene, scene, scene.subject
        edited = last is not None and subject.values is not None and last.subject.row == subject.row
        self.answer.show_answer(scene.explanation, subject.actual, subject.run is not None, edited)
        if last is None or last.subject.run is not subject.run or subject.values is None:
            self._show_source_bar(subject)
        if self._subject is subject or last is None or last.basis is not scene.basis:
            self._show_case(scene)

    def explain(self, error: UserError) -> None:
        explain_obstacle(self.empty, error, self.workspace)

    def _current_task(self) -> Task:
        assert self.workspace.prepared is not None
        return self.workspace.prepared.task

    def _show_case(self, scene: Scene) -> None:
        subject, table = scene.subject, self._current_task().table
        self.case_panel.show_case(scene.basis, scene.explanation.case)
        title = "What if…" if self._presenting else subject.title
        changed = subject.row is not None and subject.values is not None
        self.case_panel.show_source(title, table, subject.row if subject.table is table else None, changed)
        self._publish(scene.explanation.case if self._is_current(subject) else {})

    def _show_source_bar(self, subject: Subject) -> None:
        if subject.run is None:
            self.source_bar.clear()
        else:
            text = subject.provenance(self._is_current(subject))
            self.source_bar.say(text, actions=[("Use the current model", self._leave_result)])

    def _is_current(self, subject: Subject) -> bool:
        return subject.run is None or self.workspace.is_from_current_data(subject.run)

    def _publish(self, case: Case) -> None:
        if not self._presenting and case != self.workspace.focus.case:
            self.workspace.focus.set_case(case)

    def _turn_to(self, subject: Subject) -> None:
        self._subject = subject
        self.answer.forget_classes()
        self.invalidate()

    def _take_focus_row(self) -> None:
        self._turn_to(Subject.of(self._current_task(), self.workspace.focus.row))

    def _pick_row(self, row: int) -> None:
        self._subject = Subject(self._current_task(), row if row >= 0 else None)
        self.answer.forget_classes()
        self.follow()

    def _change_value(self, index: int, value: float | None) -> None:
        if self.scene is not None and self.scene.basis.task is self._subject.task:
            case = with_value(self._subject.case(self.scene.basis.typical), index, value)
            self._subject = replace(self._subject, values=case)
            self.follow()

    def _leave_result(self) -> None:
        subject, task = self._subject, self._current_task()
        same_file = subject.run is not None and subject.run.setup.source is self.workspace.source
        self._turn_to(subject.moved_to(task) if same_file else Subject(task))

    def _reveal_attribute(self, index: int) -> None:
        self.case_panel.reveal(index)
        if self._is_current(self._subject):
            self.workspace.focus.select_attribute(index)

    def _start_afresh(self) -> None:
        self._subject, self.scene = Subject(self._current_task()), None

    def _follow_data(self) -> None:
        old, task = self._subject, self._current_task()
        # Densities may be the view in sight, and its marks must not wait for this one's work.
        self._publish({} if old.run else carried_over(self.workspace.focus.case, old.table, task))
        if old.run is None:
            self._subject = old.moved_to(task)
        self._show_source_bar(self._subject)
        self.invalidate()


def _scene_of(subject: Subject, options: ModelOptions, last: Scene | None, progress: Progress) -> Scene:
    """What the last scene has in common with this one is not worked out again."""
    known = last is not None and last.basis.task is subject.task
    basis = last.basis if last and known else basis_of(subject.task, stage(progress, 0, 0.5))
    model = _model_of(subject, options, last if known else None, stage(progress, 0.5, 0.9))
    earlier = last.explanation if last else None
    return Scene(
        subject, basis, explain(model, subject.case(basis.typical), stage(progress, 0.9, 1), earlier)
    )


def _model_of(subject: Subject, options: ModelOptions, last: Scene | None, progress: Progress) -> Model:
    same_rows = last is not None and (last.subject.result, last.subject.fold) == (
        subject.result,
        subject.fold,
    )
    if last and same_rows and (subject.result or last.explanation.model.options == options):
        return last.explanation.model
    if subject.result:
        return subject.result.model_of_fold(subject.fold, progress)
    return train(subject.task, options, progress)
