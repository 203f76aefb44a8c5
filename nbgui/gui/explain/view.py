"""The Explain view."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtWidgets import QWidget

from nbgui.core.arrays import Bools
from nbgui.core.bayes.decision import LIKELIEST, Rule
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.errors import UserError
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.insight.case import Case, SliderRange, carried_over, with_value
from nbgui.core.insight.case_form import CaseForm, case_form
from nbgui.core.insight.explain import Explanation, explain
from nbgui.core.work import Progress, stage
from nbgui.gui.dialogs.class_fix import explain_obstacle
from nbgui.gui.explain.answer_panel import AnswerPanel
from nbgui.gui.explain.case_panel import CasePanel
from nbgui.gui.explain.chosen_case import ChosenCase
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.job_view import JobView
from nbgui.gui.widgets.layout import Splitter, column
from nbgui.gui.widgets.messages import MessageBar


@dataclass(frozen=True, eq=False)
class ExplainedCase:
    chosen: ChosenCase
    form: CaseForm
    explanation: Explanation


@dataclass(frozen=True, eq=False)
class AudienceModel:
    """A model for an audience, with sliders that end at no single row's value."""

    model: Model
    ranges: Mapping[int, SliderRange]
    opening: Case
    words: Mapping[int, Bools] = field(default_factory=dict)  # Of each text, those that it may go by.
    rule: Rule = LIKELIEST


class ExplainView(JobView[ExplainedCase]):
    def __init__(self, workspace: Workspace, presented: AudienceModel | None = None) -> None:
        """`presented` makes it a what-if for an audience: a few values to change, and no settings."""
        super().__init__(workspace.jobs, QWidget(), "Explaining the prediction")
        self.workspace = workspace
        self.explained: ExplainedCase | None = None
        self._replaced: ChosenCase | None = None  # The last case that had the user's own values.
        self._presented, presenting = presented, presented is not None
        self.source_bar = MessageBar(dismissible=False)
        self.case_panel = CasePanel(workspace.jobs, presenting)
        self.answer = AnswerPanel(workspace, presenting)
        name = "what-if" if presenting else "explain"
        panes = Splitter(name, self.case_panel, self.answer, shares=(8, 17))
        self.content.setLayout(column(self.source_bar, (panes, 1)))
        if presented:
            self._chosen = ChosenCase(self._training, values=presented.opening)
        else:
            self._chosen = ChosenCase.of(self._training, workspace.focus.row)
            workspace.focus.row_changed.connect(self._take_focus_row)
        self.case_panel.value_changed.connect(self._change_value)
        self.case_panel.picker.valueChanged.connect(self._pick_row)
        self.case_panel.typical.clicked.connect(lambda: self._turn_to(ChosenCase(self._training)))
        self.case_panel.blank.clicked.connect(lambda: self._turn_to(ChosenCase(self._training, values={})))
        self.case_panel.undo.clicked.connect(lambda: self._turn_to(replace(self._chosen, values=None)))
        self.case_panel.back.clicked.connect(lambda: self._turn_to(self._replaced or self._chosen))
        self.answer.contrasted.connect(self.case_panel.shade)
        self.answer.waterfall.attribute_clicked.connect(self._reveal_attribute)
        workspace.opened.connect(self._start_afresh)
        workspace.data_changed.connect(self._follow_data)
        workspace.options_changed.connect(self.follow)
        workspace.rules.changed.connect(self._follow_rule)

    def work(self) -> Callable[[Progress], ExplainedCase]:
        presented = self._presented
        current = (lambda _: presented.model) if presented else self.workspace.model()
        rule = (presented or (self._chosen.run.setup if self._chosen.run else self.workspace)).rule
        words = presented.words if presented else {}
        return partial(_explain_case, self._chosen, current, rule, words, self.explained)

    def draw(self, explained: ExplainedCase) -> None:
        if self._presented and explained.form.ranges is not self._presented.ranges:
            explained = replace(explained, form=replace(explained.form, ranges=self._presented.ranges))
        last, self.explained, chosen = self.explained, explained, explained.chosen
        source = f"{chosen.title}, by the {explained.explanation.model.options.model.label} model."
        self.answer.show_answer(explained.explanation, chosen.actual, chosen.run is not None, source)
        if last is None or last.chosen.run is not chosen.run or chosen.values is None:
            self._show_source_bar(chosen)
        if self._chosen is chosen or last is None or last.form is not explained.form:
            self._show_case(explained)

    def explain(self, error: UserError) -> None:
        explain_obstacle(self.empty, error, self.workspace)

    @property
    def case(self) -> Case:
        """What has been entered, whether or not it is explained yet."""
        return self._chosen.values or {}

    @property
    def _training(self) -> TrainingData:
        return self._presented.model.training if self._presented else self.workspace.training

    def _show_case(self, explained: ExplainedCase) -> None:
        chosen, table = explained.chosen, self._training.table
        self.case_panel.show_case(explained.form, explained.explanation.case)
        title = "What if…" if self._presented else chosen.title
        changed = chosen.row is not None and chosen.values is not None
        self.case_panel.show_source(title, table, chosen.row if chosen.table is table else None, changed)
        self.case_panel.back.setVisible(self._replaced is not None and not changed)
        # Densities marks a case only once the user has chosen one.
        asked = chosen.row is not None or chosen.values is not None
        self._publish(explained.explanation.case if asked and self._is_current(chosen) else {})

    def _show_source_bar(self, chosen: ChosenCase) -> None:
        if chosen.run is None:
            self.source_bar.clear()
        else:
            text = chosen.provenance(self._is_current(chosen))
            self.source_bar.say(text, actions=[("Use the current model", self._leave_result)])

    def _is_current(self, chosen: ChosenCase) -> bool:
        return chosen.run is None or self.workspace.is_from_current_data(chosen.run)

    def _publish(self, case: Case) -> None:
        if not self._presented and case != self.workspace.focus.case:
            self.workspace.focus.set_case(case)

    def _turn_to(self, chosen: ChosenCase) -> None:
        self._choose(chosen)
        self.invalidate()

    def _choose(self, chosen: ChosenCase) -> None:
        if self._chosen.values:
            self._replaced = self._chosen
        elif chosen is self._replaced:
            self._replaced = None
        self._chosen = chosen
        self.answer.forget_classes()

    def _take_focus_row(self) -> None:
        self._turn_to(ChosenCase.of(self._training, self.workspace.focus.row))

    def _pick_row(self, row: int) -> None:
        self._choose(ChosenCase(self._training, row if row >= 0 else None))
        self.follow()

    def _change_value(self, index: int, value: float | str | None) -> None:
        if self.explained is not None and self.explained.form.training is self._chosen.training:
            case = with_value(self._chosen.case(self.explained.form.typical), index, value)
            self._chosen = replace(self._chosen, values=case)
            self.follow()

    def _leave_result(self) -> None:
        chosen, training = self._chosen, self._training
        same_file = chosen.run is not None and chosen.run.setup.source is self.workspace.source
        self._chosen = chosen.moved_to(training) if same_file else ChosenCase(training)
        self.answer.forget_classes()
        self.invalidate()

    def _reveal_attribute(self, index: int) -> None:
        self.case_panel.reveal(index)
        if self._is_current(self._chosen):
            self.workspace.focus.select_attribute(index)

    def _start_afresh(self) -> None:
        self._chosen, self._replaced, self.explained = ChosenCase(self._training), None, None

    def _follow_data(self) -> None:
        old, training = self._chosen, self._training
        # Densities may be the view in sight, and its marks must not wait for this one's work.
        self._publish({} if old.run else carried_over(self.workspace.focus.case, old.table, training))
        if old.run is None:
            self._chosen = old.moved_to(training)
        if self._replaced and self._replaced.run is None:
            self._replaced = self._replaced.moved_to(training)
        self._show_source_bar(self._chosen)
        self.invalidate()

    def _follow_rule(self) -> None:
        """A new rule decides a result again, and so its row."""
        if (result := self._chosen.result) is not None:
            chances = result.predictions.probabilities
            for run in self.workspace.runs:
                if isinstance(run.outcome, Result) and run.outcome.predictions.probabilities is chances:
                    self._chosen = replace(self._chosen, run=run)
        self.follow()


def _explain_case(
    chosen: ChosenCase,
    current: Callable[[Progress], Model],
    rule: Rule,
    heeded: Mapping[int, Bools],
    last: ExplainedCase | None,
    progress: Progress,
) -> ExplainedCase:
    """What the last case has in common with this one is not worked out again."""
    known = last is not None and last.form.training is chosen.training
    form = last.form if last and known else case_form(chosen.training, stage(progress, 0, 0.5))
    model = _model_of(chosen, current, last if known else None, stage(progress, 0.5, 0.9))
    earlier = last.explanation if last else None
    explanation = explain(model, chosen.case(form.typical), stage(progress, 0.9, 1), earlier, heeded)
    return ExplainedCase(chosen, form, replace(explanation, rule=rule))


def _model_of(
    chosen: ChosenCase, current: Callable[[Progress], Model], last: ExplainedCase | None, progress: Progress
) -> Model:
    if chosen.result is None:
        return current(progress)
    if last and (last.chosen.result, last.chosen.fold) == (chosen.result, chosen.fold):
        return last.explanation.model
    return chosen.result.model_of_fold(chosen.fold, progress)
