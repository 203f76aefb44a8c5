"""The Explain view."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtWidgets import QWidget

from nbgui.core.bayes.model import Model
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.errors import UserError
from nbgui.core.insight.case import Case, SliderRange, carried_over, with_value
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


@dataclass(frozen=True, eq=False)
class Presented:
    """A model for an audience, with sliders that end at no single row's value."""

    model: Model
    ranges: Mapping[int, SliderRange]
    opening: Case


class ExplainView(JobView[Scene]):
    def __init__(self, workspace: Workspace, presented: Presented | None = None) -> None:
        """`presented` makes it a what-if for an audience: a few values to change, and no settings."""
        super().__init__(workspace.jobs, QWidget(), "Explaining the prediction")
        self.workspace = workspace
        self.scene: Scene | None = None
        self._presented, presenting = presented, presented is not None
        self.source_bar = MessageBar(dismissible=False)
        self.case_panel, self.answer = (
            CasePanel(workspace.jobs, presenting),
            AnswerPanel(workspace, presenting),
        )
        name = "what-if" if presenting else "explain"
        panes = Splitter(name, self.case_panel, self.answer, shares=(8, 17))
        self.content.setLayout(column(self.source_bar, (panes, 1)))
        if presented:
            self._subject = Subject(self._current_training(), values=presented.opening)
        else:
            self._subject = Subject.of(self._current_training(), workspace.focus.row)
            workspace.focus.row_changed.connect(self._take_focus_row)
        self.case_panel.value_changed.connect(self._change_value)
        self.case_panel.picker.valueChanged.connect(self._pick_row)
        self.case_panel.typical_wanted.connect(lambda: self._turn_to(Subject(self._current_training())))
        self.case_panel.blank_wanted.connect(
            lambda: self._turn_to(Subject(self._current_training(), values={}))
        )
        self.case_panel.undo_wanted.connect(lambda: self._turn_to(replace(self._subject, values=None)))
        self.answer.waterfall.attribute_clicked.connect(self._reveal_attribute)
        workspace.opened.connect(self._start_afresh)
        workspace.data_changed.connect(self._follow_data)
        workspace.options_changed.connect(self.follow)

    def work(self) -> Callable[[Progress], Scene]:
        presented = self._presented
        current = (lambda _: presented.model) if presented else self.workspace.model()
        return partial(_scene_of, self._subject, current, self.scene)

    def draw(self, scene: Scene) -> None:
        if self._presented and scene.basis.ranges is not self._presented.ranges:
            scene = replace(scene, basis=replace(scene.basis, ranges=self._presented.ranges))
        last, self.scene, subject = self.scene, scene, scene.subject
        edited = last is not None and subject.values is not None and last.subject.row == subject.row
        self.answer.show_answer(scene.explanation, subject.actual, subject.run is not None, edited)
        if last is None or last.subject.run is not subject.run or subject.values is None:
            self._show_source_bar(subject)
        if self._subject is subject or last is None or last.basis is not scene.basis:
            self._show_case(scene)

    def explain(self, error: UserError) -> None:
        explain_obstacle(self.empty, error, self.workspace)

    def _current_training(self) -> TrainingData:
        if self._presented:
            return self._presented.model.training
        assert self.workspace.prepared is not None
        return self.workspace.prepared.training

    def _show_case(self, scene: Scene) -> None:
        subject, table = scene.subject, self._current_training().table
        self.case_panel.show_case(scene.basis, scene.explanation.case)
        title = "What if…" if self._presented else subject.title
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
        if not self._presented and case != self.workspace.focus.case:
            self.workspace.focus.set_case(case)

    def _turn_to(self, subject: Subject) -> None:
        self._subject = subject
        self.answer.forget_classes()
        self.invalidate()

    def _take_focus_row(self) -> None:
        self._turn_to(Subject.of(self._current_training(), self.workspace.focus.row))

    def _pick_row(self, row: int) -> None:
        self._subject = Subject(self._current_training(), row if row >= 0 else None)
        self.answer.forget_classes()
        self.follow()

    def _change_value(self, index: int, value: float | None) -> None:
        if self.scene is not None and self.scene.basis.training is self._subject.training:
            case = with_value(self._subject.case(self.scene.basis.typical), index, value)
            self._subject = replace(self._subject, values=case)
            self.follow()

    def _leave_result(self) -> None:
        subject, training = self._subject, self._current_training()
        same_file = subject.run is not None and subject.run.setup.source is self.workspace.source
        self._turn_to(subject.moved_to(training) if same_file else Subject(training))

    def _reveal_attribute(self, index: int) -> None:
        self.case_panel.reveal(index)
        if self._is_current(self._subject):
            self.workspace.focus.select_attribute(index)

    def _start_afresh(self) -> None:
        self._subject, self.scene = Subject(self._current_training()), None

    def _follow_data(self) -> None:
        old, training = self._subject, self._current_training()
        # Densities may be the view in sight, and its marks must not wait for this one's work.
        self._publish({} if old.run else carried_over(self.workspace.focus.case, old.table, training))
        if old.run is None:
            self._subject = old.moved_to(training)
        self._show_source_bar(self._subject)
        self.invalidate()


def _scene_of(
    subject: Subject, current: Callable[[Progress], Model], last: Scene | None, progress: Progress
) -> Scene:
    """What the last scene has in common with this one is not worked out again."""
    known = last is not None and last.basis.training is subject.training
    basis = last.basis if last and known else basis_of(subject.training, stage(progress, 0, 0.5))
    model = _model_of(subject, current, last if known else None, stage(progress, 0.5, 0.9))
    earlier = last.explanation if last else None
    return Scene(
        subject, basis, explain(model, subject.case(basis.typical), stage(progress, 0.9, 1), earlier)
    )


def _model_of(
    subject: Subject, current: Callable[[Progress], Model], last: Scene | None, progress: Progress
) -> Model:
    if subject.result is None:
        return current(progress)
    if last and (last.subject.result, last.subject.fold) == (subject.result, subject.fold):
        return last.explanation.model
    return subject.result.model_of_fold(subject.fold, progress)
