"""Free text in Densities: the telling words, beside one word in full with the rows that hold it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from nbgui.core.formatting import amount, percent
from nbgui.core.glossary import meaning
from nbgui.core.insight.densities.estimate import Wording
from nbgui.core.insight.word_lookup import WordLookup, from_word, look_up, push_text
from nbgui.core.work import Progress
from nbgui.gui.plots.word_bars import WordBars
from nbgui.gui.state.focus import RowToExplain
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import search_field
from nbgui.gui.widgets.job_view import JobView
from nbgui.gui.widgets.layout import column, holder, row
from nbgui.gui.widgets.table import Table
from nbgui.gui.widgets.text import ElidedLabel, label

_LONGEST_SEARCH = 200


class WordsPane(QWidget):
    """With nothing typed or clicked, the most telling word is the one in full."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.bars, self.word = WordBars(), WordView(workspace)
        self.search = search_field("Look up any word", self._look_up)
        self.search.setMaxLength(_LONGEST_SEARCH)
        self._single: int | None = None
        side = holder(column(self.search, (self.word, 1), gap=6))
        self.setLayout(row((self.bars.in_area(), 6), (side, 5), gap=16))
        self.layout().setContentsMargins(0, 4, 0, 4)  # type: ignore[union-attr]
        self.bars.chosen.connect(self.search.setText)
        self.bars.singled_out.connect(workspace.focus.single_out)
        workspace.opened.connect(self.search.clear)

    def show_words(self, index: int, shown: Wording, single: int | None) -> None:
        if (shown, single) != (self.bars.shown, self._single):
            self._single = single
            self.bars.show_words(shown, single)
            self.word.turn_to(index)
            self._look_up()

    def _look_up(self) -> None:
        if (shown := self.bars.shown) is not None:
            word = self.search.text().strip() or shown.foremost(self._single)
            self.bars.mark(word.casefold())
            self.word.seek(word)


class WordView(JobView[WordLookup]):
    def __init__(self, workspace: Workspace) -> None:
        sentence, classes = (
            label(wrap=True, tip=meaning("word-push")),
            Table(workspace.jobs, "The word by class"),
        )
        rows, caption = (
            Table(workspace.jobs, "Rows that hold the word"),
            ElidedLabel("Rows that hold it", "muted"),
        )
        explain = rows.explain_button()
        found = holder(column(classes, row((caption, 1), explain), (rows, 1), gap=2))
        content = column(sentence, (found, 1000), gap=4)
        content.addStretch(1)
        super().__init__(workspace.jobs, holder(content))
        self.sentence, self.classes, self.rows, self.explain_button = sentence, classes, rows, explain
        self._workspace, self._found, self._word = workspace, found, ""
        sentence.setMinimumWidth(200)  # A long word is cut off, and does not widen the window.
        rows.row_activated.connect(self._explain)

    def turn_to(self, index: int) -> None:
        self._index, self._model = index, self._workspace.model()

    def seek(self, word: str) -> None:
        self._word = word
        self.follow()

    def work(self) -> Callable[[Progress], WordLookup]:
        model, index, word = self._model, self._index, self._word
        return lambda progress: look_up(model(progress), index, word)

    def draw(self, outcome: WordLookup) -> None:
        self.sentence.setText(
            outcome.sentence if outcome.word else "Type a word to see the rows that hold it."
        )
        self._found.setVisible(len(outcome.rows) > 0)
        self.classes.show_columns(_class_columns(outcome), outcome.classes)
        training = outcome.training
        wide = max(map(len, training.class_labels)) > 7
        columns = [
            Column.of(training.class_attribute, is_class=True, width=132 if wide else 84),
            _Excerpt.of(training.table.attributes[outcome.index], width=80, stretch=True, word=outcome.word),
        ]
        self.rows.show_columns(columns, outcome.rows, training.table.row_numbers)
        self._fit_classes()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_classes()

    def _fit_classes(self) -> None:
        table, line = self.classes, self.classes.verticalHeader().defaultSectionSize()
        lines = min(table.cells.rowCount(), max(2, self.height() // 4 // line))
        table.setFixedHeight(table.height_of(lines))

    def _explain(self, index: int) -> None:
        self._workspace.focus.explain(RowToExplain(index))


@dataclass(frozen=True, eq=False)
class _Excerpt(Column):
    """Reads from shortly before the word, and copies whole."""

    word: str = ""

    def text(self, row: int) -> str | None:
        return (whole := super().text(row)) and from_word(whole, self.word)


def _class_columns(found: WordLookup) -> list[Column]:
    narrow = partial(Column, width=62)
    columns = [
        Column("Class", found.training.class_labels, chip=lambda row: row, width=70, stretch=True),
        narrow("Rows", found.holding, amount, "The rows of this class that hold it."),
        narrow("Share", found.shares, percent, "Of this class’s rows that have a text."),
    ]
    if found.counts is not None and found.pushes is not None:
        columns += [
            narrow("Count", found.counts, amount, meaning("word-count")),
            Column("Push", found.pushes, push_text, meaning("word-push"), width=76),
        ]
    return columns
