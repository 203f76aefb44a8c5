"""The selected attribute: its histogram, its cuts and its statistics."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from nbgui.core.arrays import Floats, Ints
from nbgui.core.clock import Clock
from nbgui.core.data.dataset import Attribute, Kind
from nbgui.core.data.labels import spoken_labels, value_text
from nbgui.core.data.summary import Distribution, RowsByClass, Statistics, distribution, measured, statistics
from nbgui.core.data.words import CommonWords, commonest_words
from nbgui.core.errors import UserError
from nbgui.core.formatting import amount, counted, number, percent, quoted
from nbgui.core.glossary import meaning
from nbgui.core.steps.conversions import DAY, KIND_WORDS
from nbgui.core.steps.prepare import Prepared
from nbgui.core.work import Progress, stage
from nbgui.gui.look import theme
from nbgui.gui.plots.histogram import MOST_COLOURS, NO_CLASS, Arrangement, HistogramPlot, group_colour
from nbgui.gui.plots.marks import Colour
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.preprocess.column_dialog import NewColumnDialog
from nbgui.gui.tabs.preprocess.cut_controls import CutControls
from nbgui.gui.tabs.preprocess.text_parts import TextSwitch, word_columns
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import Segmented, button, disable_because
from nbgui.gui.widgets.job_view import JobView
from nbgui.gui.widgets.layout import column, holder, is_low, row
from nbgui.gui.widgets.table import Table
from nbgui.gui.widgets.text import ElidedLabel

_COMMON_WORDS = 200
_CLOCK_WORDS = {Clock.TIME_OF_DAY: "Times of day", Clock.DURATION: "Durations in hours and minutes"}
_ARRANGEMENT_TIPS = (
    "Classes on top of each other",
    "Classes next to each other",
    "Each class's share of a bar",
)


@dataclass(frozen=True, eq=False)
class AttributeSummary:
    prepared: Prepared
    index: int
    class_labels: tuple[str, ...]
    distribution: Distribution
    statistics: Statistics | None
    measured: Attribute  # which the bars and the statistics are of
    words: CommonWords | None


def shown_attribute(workspace: Workspace) -> int:
    """The attribute in focus, or else the first that is not the class."""
    training, index = workspace.training, workspace.focus.attribute
    return index if index is not None else int(training.target == 0 and len(training.table.attributes) > 1)


class AttributeView(JobView[AttributeSummary]):
    def __init__(self, workspace: Workspace) -> None:
        facts, plot = ElidedLabel(role="muted"), HistogramPlot()
        arrangement = Segmented("How the bars stand", list(Arrangement), _ARRANGEMENT_TIPS)
        cuts, table = CutControls(workspace, plot), Table(workspace.jobs, "Statistics")
        switch, words = TextSwitch(workspace), Table(workspace.jobs, "Commonest words")
        hint = ElidedLabel("The model cannot learn from dates as they are.", "muted")
        make = button("Use its hour, weekday or more…", self._make_column, tip=meaning("new-column"))
        dates = holder(row(make, (hint, 1)))
        parts = row((facts, 1), arrangement), (row((plot, 1), words), 1), cuts, switch, dates, table
        super().__init__(workspace.jobs, holder(column(*parts)))
        self.switch, self.words, self._dates = switch, words, dates
        words.setFixedWidth(round(theme.scaled(176)))
        words.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.facts, self.arrangement, self.plot, self.cuts, self.table = facts, arrangement, plot, cuts, table
        self._workspace = workspace
        arrangement.changed.connect(lambda place: plot.arrange(list(Arrangement)[place]))
        theme.events.changed.connect(self._fit_table)
        plot.singled_out.connect(workspace.focus.single_out)
        workspace.focus.class_changed.connect(self._single_out)
        workspace.focus.attribute_changed.connect(self.invalidate)
        workspace.data_changed.connect(self.invalidate)

    def work(self) -> Callable[[Progress], AttributeSummary]:
        prepared, index = self._workspace.data, shown_attribute(self._workspace)
        self.jobs.cancel(self.cuts)
        if prepared.table.row_count == 0:
            raise UserError("There are no rows. Open other data, or take out a step that dropped them.")

        def summarize(progress: Progress) -> AttributeSummary:
            attribute, coding = prepared.table.attributes[index], prepared.codings.get(index)
            if coding and coding.groups is not None:
                attribute = replace(coding, modes=None).coded(attribute)  # Missing cells still count.
            groups = RowsByClass.of(prepared.training.class_attribute, prepared.table.weights)
            drawn = measured(attribute, stage(progress, 0, 0.5))
            found = distribution(attribute, groups)
            if found.distinct == 0:
                raise UserError(
                    f"{quoted(attribute.name)} is missing in every row, so there is nothing to show."
                )
            progress(0.5)
            figures = None if drawn.kind.has_labels else statistics(drawn, groups)
            words = (
                commonest_words(attribute, _COMMON_WORDS, stage(progress, 0.5, 1))
                if attribute.as_words
                else None
            )
            names = spoken_labels(prepared.training.class_attribute) if groups.labels else ()
            return AttributeSummary(prepared, index, names, found, figures, drawn, words)

        return summarize

    def draw(self, outcome: AttributeSummary) -> None:
        attribute = outcome.prepared.table.attributes[outcome.index]
        self.facts.setText(" · ".join(_facts(outcome, attribute)))
        coloured = 0 < len(outcome.class_labels) <= MOST_COLOURS
        disable_because(self.arrangement, None if coloured else f"This needs 2 to {MOST_COLOURS} classes.")
        self.plot.show_bars(outcome.measured, outcome.distribution, outcome.class_labels)
        self.switch.turn_to(outcome.prepared, outcome.index)
        self._dates.setVisible(
            attribute.kind is Kind.DATE and outcome.index != outcome.prepared.training.target
        )
        self.words.setVisible(outcome.words is not None)
        if outcome.words is not None:
            self.words.show_columns(word_columns(outcome.words))
        self._single_out()
        if attribute.kind is Kind.NUMERIC:
            self.cuts.turn_to(outcome.prepared, outcome.index)
            self.cuts.show()
        else:
            self.cuts.put_away()
        if outcome.statistics is None:
            self.table.show_columns(_label_columns(outcome.distribution, outcome.class_labels))
        else:
            self.table.show_columns(*_number_columns(attribute, outcome.statistics, outcome.class_labels))
        self._fit_table()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_table()

    def _fit_table(self) -> None:
        """Whole lines, in at most a quarter of the height: the picture comes first."""
        table, line = self.table, self.table.verticalHeader().defaultSectionSize()
        titles = table.horizontalHeader()
        lines = min(table.cells.rowCount(), 1 if is_low(self) else max(3, self.height() // 4 // line - 1))
        side = table.verticalScrollBar().sizeHint().width() if lines < table.cells.rowCount() else 0
        bar = table.horizontalScrollBar().sizeHint().height() if titles.length() > self.width() - side else 0
        table.setFixedHeight(titles.sizeHint().height() + lines * line + bar)

    def _make_column(self) -> None:
        NewColumnDialog(self._workspace, self, (shown_attribute(self._workspace),)).open()

    def _single_out(self) -> None:
        self.plot.single_out(self._workspace.focus.singled_class)


def _facts(summary: AttributeSummary, attribute: Attribute) -> list[str]:
    found, coding = summary.distribution, summary.prepared.codings.get(summary.index)
    facts = [KIND_WORDS[attribute.kind].capitalize(), f"{found.distinct:,} distinct"]
    if attribute.as_words:
        facts[0] = "Lengths of free text"
    elif attribute.clock or attribute.unit:
        facts[0] = _CLOCK_WORDS[attribute.clock] if attribute.clock else f"Numbers in {attribute.unit}"
    if found.labels is not None and len(found.labels) < found.distinct:
        facts[-1] += f" (the {len(found.labels)} commonest are shown)"
    facts.append(f"{found.missing:,} missing" if found.missing else "none missing")
    if found.missing and coding and coding.means is not None:
        facts[-1] += f", filled in with {value_text(attribute, coding.means[0], 4)}"
    elif found.missing and coding and coding.modes is not None:
        mode = summary.prepared.shown.attributes[summary.index].labels[coding.modes[0]]
        facts[-1] += f", filled in with {quoted(mode)}"
    if coding and coding.groups is not None:
        facts[1] = f"{counted(int(coding.groups.max()), 'label')} and a group of rare ones"
    if attribute.weight != 1:
        facts.append(f"weight {number(attribute.weight)}")
    if summary.index in summary.prepared.lineage.withheld():
        facts.append("left out, as it could give the class away")
    elif summary.index != summary.prepared.training.target and not attribute.usable:
        facts.append("left out" if attribute.left_out else "set aside by the model")
    return facts


def _label_columns(found: Distribution, class_labels: tuple[str, ...]) -> list[Column]:
    assert found.labels is not None
    counts = found.histogram.counts
    columns = [
        Column("Label", found.labels),
        Column("Rows", counts.sum(axis=0), amount),
        Column("Share", found.bar_shares, percent, "Of all rows that have a value."),
    ]
    tip = "The rows of the class “{}” that have this label."
    return columns + [
        Column(name, counts[at], amount, tip.format(name)) for at, name in enumerate(class_labels)
    ]


def _number_columns(
    attribute: Attribute, figures: Statistics, class_labels: tuple[str, ...]
) -> tuple[list[Column], Ints]:
    names = ["All rows", *class_labels, NO_CLASS]
    is_date = attribute.kind is Kind.DATE
    unit = DAY if is_date and figures.highest[0] - figures.lowest[0] > 10 * DAY else 1000  # Or a second.

    like = attribute if attribute.kind is Kind.NUMERIC else Attribute.numeric("", [])
    spread = replace(like, clock=attribute.clock and Clock.DURATION)

    def values(title: str, found: Floats) -> Column:
        if is_date:
            return Column.of(Attribute(title, Kind.DATE, found // unit * unit))
        return Column(title, found, partial(value_text, like, digits=5))

    def colour(line: int) -> Colour | None:
        return group_colour(line - 1, len(names) - 1) if line else None

    columns = [
        Column("Class", names, chip=colour),
        Column("Values", figures.present, amount, "Rows that have a value.", dispensable=True),
        Column("Missing", figures.missing, amount, meaning("missing"), dispensable=True),
        values("Shortest" if attribute.as_words else "Lowest", figures.lowest),
        values("Longest" if attribute.as_words else "Highest", figures.highest),
        values("Mean", figures.mean),
        Column(
            "Deviation in days" if is_date else "Deviation",
            figures.deviation / (DAY if is_date else 1),
            partial(value_text, spread, digits=5),
            meaning("sample-deviation"),
        ),
    ]
    classless = class_labels and figures.present[-1] + figures.missing[-1] > 0
    return columns, np.arange(len(names) if classless else len(names) - 1)
