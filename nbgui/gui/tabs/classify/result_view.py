"""The current result: its verdict, and its pages or its comparison."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nbgui.core.evaluation.compare import Comparison, is_of_results
from nbgui.core.evaluation.plan import Method
from nbgui.core.evaluation.runs import Run
from nbgui.core.formatting import quoted
from nbgui.core.reports.comparison import comparison_verdict
from nbgui.core.reports.naming import run_title
from nbgui.gui.dialogs.rule import RuleDialog
from nbgui.gui.look import theme
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.classify.comparison import ComparisonView
from nbgui.gui.tabs.classify.curves import CurvesPage
from nbgui.gui.tabs.classify.fit_hint import FitHint
from nbgui.gui.tabs.classify.folds import FoldsPage
from nbgui.gui.tabs.classify.honest_choice import HonestChoice
from nbgui.gui.tabs.classify.model_page import ModelPage
from nbgui.gui.tabs.classify.new_rows import NewRowsPage
from nbgui.gui.tabs.classify.other_files import predict_again, predict_file
from nbgui.gui.tabs.classify.overview import Overview
from nbgui.gui.tabs.classify.page import ResultPage
from nbgui.gui.tabs.classify.rows import RowsPage
from nbgui.gui.tabs.classify.text_page import TextPage
from nbgui.gui.widgets.controls import button, disable_because
from nbgui.gui.widgets.layout import STRETCH, Card, column, holder, is_low, row
from nbgui.gui.widgets.messages import EmptyState, MessageBar, Symbol
from nbgui.gui.widgets.pages import Pages
from nbgui.gui.widgets.text import ElidedLabel
from nbgui.gui.widgets.verdict import VerdictView

_PAGES: dict[type, tuple[str, str]] = {
    Overview: ("Overview", "The confusion matrix and the figures for each class"),
    CurvesPage: ("Curves", "What other thresholds would give, for one class"),
    RowsPage: ("Rows", "Each tested row and its answer"),
    ModelPage: ("Model", "What the model learned, as a table"),
    TextPage: ("Text", "The result in Weka’s layout, to copy or save"),
    FoldsPage: ("Folds", "The figures of each fold, to copy or export"),
}


class ResultView(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._outcome: object = None
        self.setAccessibleName("Result")
        self.origin, self.change = ElidedLabel(role="muted"), ElidedLabel(role="strong")
        # A long name gives way to what stands beside it.
        self.origin.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.run_again = button("Run again", self._run_again, kind="link")
        self._change_line = holder(row(Symbol("clock", "warning"), self.change, self.run_again, gap=6))
        self.fit_hint = FitHint(workspace)
        tip = "Add this model’s answers to a file of new rows"
        self.predict = button("Predict a file…", self._predict, kind="flat", icon="file", tip=tip)
        tip = "Say what mistakes cost, or from which chance to give an answer"
        self.costs = button("Costs…", self._choose_rule, kind="flat", icon="settings", tip=tip)
        self.messages, self.verdict = MessageBar(), VerdictView(workspace.jobs)
        self.new_rows = NewRowsPage(workspace, self.messages.say)
        self.pages = Pages("Views of the result", _PAGES, self._build)
        self.pages.changed.connect(self._show_tools)
        self._tools: dict[QWidget, QWidget] = {}
        self._switch_line = row(self.pages.switch, STRETCH)
        self._paged = holder(column(self._switch_line, (self.pages, 1)))
        self.comparison = ComparisonView(workspace)
        self._parts = self._paged, self.comparison, self.new_rows
        top = row((self.origin, 1), 8, self._change_line, self.fit_hint.link, self.costs, self.predict)
        self._result = holder(
            column(
                top, self.verdict, HonestChoice(workspace), 12, *((part, 1) for part in self._parts), gap=0
            )
        )
        self.empty = EmptyState(
            "How well can the class be predicted?",
            "Run learns from some of the rows and tests on the others. "
            "Compare all tries Auto, the classic estimators and other kinds of model side by side.",
            [("Run", workspace.run), ("Compare all", workspace.compare), ("Predict a file…", self._predict)],
            "run",
        )
        self.body.setContentsMargins(20, 8, 20, 8)
        self.body.addWidget(self.messages)
        for part in (self._result, self.empty):
            self.body.addWidget(part, 1)
        workspace.results.changed.connect(self._follow)
        workspace.results.measure_changed.connect(self._follow_measure)
        workspace.opened.connect(self.messages.clear)
        theme.events.changed.connect(self._give_room)
        for signal in (
            workspace.data_changed,
            workspace.options_changed,
            workspace.plan_changed,
            workspace.rules.changed,
        ):
            signal.connect(self._say_what_changed)
        self._follow()

    def _build(self, make: Callable[[Workspace], ResultPage[Any]]) -> QWidget:
        page = make(self._workspace)
        self._tools[page] = page.tools
        self._switch_line.addWidget(page.tools)
        QWidget.setTabOrder(self.pages.switch.buttons[-1], page.tools)
        if isinstance(page, Overview):
            page.cell_chosen.connect(self._list_cell)
            page.rows_wanted.connect(lambda: self.pages.open(RowsPage))
        return page

    def _show_tools(self) -> None:
        for page, tools in self._tools.items():
            tools.setVisible(page is self.pages.currentWidget())
        self._give_room()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._give_room()

    def _give_room(self) -> None:
        """In a low window, only the first page has the whole verdict over it."""
        self.verdict.set_brief(
            is_low(self) and not self._paged.isHidden() and self.pages.kind is not Overview
        )

    def _list_cell(self, actual: int, predicted: int) -> None:
        rows = self.pages.page(RowsPage)
        rows.show_cell(actual, predicted)
        self.pages.open(RowsPage)
        rows.table.setFocus()

    def _follow(self) -> None:
        run = self._workspace.current_run
        if run is None:
            self._outcome = None
        else:
            training = run.setup.prepared.training
            self.origin.setText(
                f"{run_title(run)}  —  {quoted(training.class_attribute.name)} in {training.table.name}"
            )
            if run.outcome is not self._outcome:
                self.messages.clear()
                self._show(run)
        self._say_what_changed()
        (self._result if run is None else self.empty).hide()
        (self.empty if run is None else self._result).show()

    def _follow_measure(self) -> None:
        if (run := self._workspace.current_run) and isinstance(run.outcome, Comparison):
            self._show(run)

    def _show(self, run: Run) -> None:
        self._outcome = outcome = run.outcome
        compared = isinstance(outcome, Comparison)
        if isinstance(outcome, Comparison):
            said = comparison_verdict(run, self._workspace.results.measure)
            self.verdict.show_words(run, said)
            self.comparison.show_comparison(run, outcome, said)
        else:
            self.verdict.show_run(run)
            if outcome.metrics.total == 0 and not outcome.plan.predicting:
                self.pages.open(RowsPage)
        shown = self.comparison if compared else self.new_rows if run.setup.plan.predicting else self._paged
        for part in sorted(self._parts, key=lambda part: part is shown):
            part.setVisible(part is shown)
        self._give_room()
        disable_because(self.predict, "Select or run a single result first." if compared else None)

    def _say_what_changed(self) -> None:
        run = self._workspace.current_run
        change = "" if run is None else _what_changed(self._workspace, run)
        self.change.setText(change)
        self._change_line.setVisible(bool(change))
        self.fit_hint.follow(None if change else run)

    def _run_again(self) -> None:
        workspace, run = self._workspace, self._workspace.current_run
        if run and run.setup.plan.predicting and (new := run.setup.test_file):
            predict_again(workspace, new)
            return
        (self._workspace.compare if isinstance(self._outcome, Comparison) else self._workspace.run)()

    def _choose_rule(self) -> None:
        RuleDialog(self, self._workspace, self._workspace.current_run).open()

    def _predict(self) -> None:
        """With the model of the result on show, or else with the present settings."""
        run = self._workspace.current_run
        setup = self._workspace.setup() if run is None else lambda _: run.setup
        predict_file(self, self._workspace, setup)


def _what_changed(workspace: Workspace, run: Run) -> str:
    setup, options = run.setup, workspace.options
    if setup.source is not workspace.source:
        return "From earlier data"
    if is_of_results(run.outcome):
        return ""  # It is of other results, whatever the settings are now.
    if not workspace.is_from_current_data(run):
        return "The data has changed since"
    if isinstance(run.outcome, Comparison):
        same = replace(options, numeric=setup.options.numeric, overrides=()) == setup.options
        same &= workspace.plan.seed == setup.plan.seed
    elif setup.plan.predicting:
        same = options == setup.options
    else:
        same = options == setup.options and workspace.plan.in_effect == setup.plan.in_effect
        same &= setup.plan.method is not Method.TEST_FILE or setup.test_file is workspace.test_file
    return "" if same and setup.rule == workspace.rule else "The settings have changed since"
