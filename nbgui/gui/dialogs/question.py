"""The first question about a table that does not say which column is its class."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFormLayout, QWidget

from nbgui.core.bayes.training_data import TrainingData
from nbgui.core.data.dataset import Kind
from nbgui.core.errors import UserError
from nbgui.core.formatting import counted
from nbgui.core.insight.question import Candidate, candidates, classes_of
from nbgui.core.io.source import ReadOptions, Source
from nbgui.core.steps.base import Step
from nbgui.core.steps.conversions import ChangeType
from nbgui.gui.dialogs.class_fix import CategoryFields
from nbgui.gui.look import theme
from nbgui.gui.look.theme import GAP
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.class_sizes import ClassSizes
from nbgui.gui.widgets.columns import Column, matching
from nbgui.gui.widgets.controls import button, search_field
from nbgui.gui.widgets.dialogs import Dialog
from nbgui.gui.widgets.layout import STRETCH, Card, column, row, stack
from nbgui.gui.widgets.table import Table
from nbgui.gui.widgets.text import CENTRE, label

QUESTION = "What do you want to predict?"
_SEARCH_FROM = 12

# Takes the index of the class, the options that read it as such, and any step that is to make its classes.
Answer = Callable[[int, ReadOptions, Step | None], object]


class QuestionDialog(Dialog):
    """The table is open already, with the guess as its class, which stays if the dialog is closed."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, source: Source, options: ReadOptions, answer: Answer
    ) -> None:
        super().__init__(parent, QUESTION, workspace.jobs)
        self._jobs, self._options, self._answer = workspace.jobs, options, answer
        self._candidates: list[Candidate] = []
        self._chosen: Candidate | None = None
        self._accept_when_ready = False
        self.table = Table(self._jobs, "Columns to predict")
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.search = search_field("Search columns", self._list)
        self.search.setVisible(len(source.dataset.attributes) >= _SEARCH_FROM)
        form = QFormLayout(horizontalSpacing=12, verticalSpacing=GAP)
        self.fields = CategoryFields(form, self._preview)
        self.problem = label(role="muted", wrap=True)
        self.problem.setAlignment(CENTRE)
        self._pictures = stack(self.problem)
        self._card = Card(source.dataset.attributes[source.target].name, (self._pictures, 1), form)
        self.accept_button = button("Predict this", self._confirm, kind="primary", default=True)
        self.later_button = button("Decide later", self.reject)
        self._unclassed = label(role="muted")
        explanation = (
            "Choose the column that holds the answer. If that must be worked out first, decide later, and "
            "add a new column in Preprocess."
        )
        self.setLayout(
            column(
                column(label(QUESTION, "lead"), label(explanation, "muted", wrap=True), gap=4),
                (row((column(self.search, (self.table, 1)), 6), (self._card, 5), gap=2 * GAP), 1),
                row(self._unclassed, STRETCH, self.later_button, self.accept_button),
                gap=2 * GAP,
                margin=3 * GAP,
            )
        )
        self.resize(QSize(round(theme.scaled(940)), round(theme.scaled(520))).boundedTo(parent.size()))
        self.table.selection_changed.connect(self._follow_selection)
        self.table.doubleClicked.connect(self._confirm)
        self.table.setFocus()
        workspace.opened.connect(self.reject)
        self._jobs.submit(self, lambda progress: candidates(source, progress), self._take)

    def _take(self, found: list[Candidate]) -> None:
        self._candidates = found
        self._list()
        if self._accept_when_ready:
            self._confirm()

    def _list(self) -> None:
        """The best of those that match the search is selected."""
        names = [each.attribute.name for each in self._candidates]
        rows = matching(names, self.search.text())
        columns = [
            Column("Column", names),
            Column(
                "Classes and their rows", [each.summary for each in self._candidates], width=160, stretch=True
            ),
        ]
        self.table.show_columns(columns, rows)
        self.table.select_rows(rows[:1])
        self._follow_selection()

    def _follow_selection(self) -> None:
        rows = self.table.selected_rows()
        self.accept_button.setEnabled(len(rows) > 0)
        if len(rows) and (chosen := self._candidates[rows[0]]) is not self._chosen:
            self._chosen = chosen
            self._card.title.setText(chosen.attribute.name)
            self.fields.turn_to(chosen.attribute.kind, one_each=chosen.coded)

    def _preview(self) -> None:
        self._try(self._show_classes)

    def _confirm(self) -> None:
        self._accept_when_ready = self._chosen is None
        self._try(lambda training: self._finish())

    def _try(self, then: Callable[[TrainingData], object]) -> None:
        if (chosen := self._chosen) is None:
            return
        self._jobs.cancel(self)
        try:
            step = self.fields.step(0)
        except UserError as error:
            self._refuse(error)
        else:
            self._jobs.submit(
                self, lambda progress: classes_of(chosen.attribute, step, progress), then, failed=self._refuse
            )

    def _show_classes(self, training: TrainingData) -> None:
        if old := self._pictures.widget(1):
            self._pictures.removeWidget(old)
            old.deleteLater()
        self._pictures.setCurrentIndex(self._pictures.addWidget(ClassSizes(training)))
        lacking = training.table.row_count - training.class_weights.sum()
        self._unclassed.setText(f"It is missing in {counted(lacking, 'row')}." if lacking else "")

    def _refuse(self, error: UserError) -> None:
        self.problem.setText(str(error))
        self._unclassed.clear()
        self._pictures.setCurrentWidget(self.problem)

    def _finish(self) -> None:
        chosen = self._chosen
        assert chosen is not None
        name, step = chosen.attribute.name, self.fields.step(chosen.index)
        options = replace(self._options, target=name)
        if chosen.coded and isinstance(step, ChangeType):
            step = None  # Reading does that.
        elif chosen.coded:
            options = replace(options, kinds={**options.kinds, name: Kind.NUMERIC})
        self.accept()
        self._answer(chosen.index, options, step)
