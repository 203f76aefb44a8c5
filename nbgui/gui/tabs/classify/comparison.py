"""A comparison: its chart, its table and its folds, in the measure that is chosen."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from nbgui.core.actions.comparing import estimator_options
from nbgui.core.evaluation.compare import Comparison, Role
from nbgui.core.evaluation.measures import Measure
from nbgui.core.evaluation.runs import Run
from nbgui.core.evaluation.yardsticks import missing_yardsticks
from nbgui.core.glossary import meaning
from nbgui.core.reports.comparison import (
    MEASURE_WORDS,
    ComparisonVerdict,
    Finding,
    Line,
    figure_text,
    interval_text,
    p_text,
    p_words,
)
from nbgui.core.reports.figures import fold_columns
from nbgui.gui.plots.axes import Axis
from nbgui.gui.plots.keys import Key
from nbgui.gui.plots.marks import Mark, Text
from nbgui.gui.plots.plot import Plot
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.classify.folds import measure_column, place_columns
from nbgui.gui.tabs.classify.spread import accuracy_axis, interval_marks, scattered
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import Segmented, button
from nbgui.gui.widgets.layout import STRETCH, column, row, stack
from nbgui.gui.widgets.table import Table
from nbgui.gui.widgets.text import ElidedLabel, line_height, text_width

_PAGES = {
    "Chart": "Each figure with its interval",
    "Table": "The figures and p-values, to copy or export",
    "Folds": "The figure of each fold, to copy or export",
}
_MOST_LANES_FITTED = 12
_COLOURS = {Role.BASELINE: "faint", Role.YARDSTICK: "muted"}


class ComparisonView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._run: Run | None = None
        self._best = ""
        self.plot = ComparisonPlot()
        self.table, self.folds = Table(workspace.jobs, "Comparison"), Table(workspace.jobs, "Folds")
        self._pages = stack(self.plot, self.table, self.folds)
        self.switch = Segmented("Views of the comparison", list(_PAGES), list(_PAGES.values()))
        self.switch.changed.connect(self._turn)
        titles, _, terms = zip(*MEASURE_WORDS.values(), strict=True)
        self.measures = Segmented("Compare by", titles, [meaning(term) for term in terms])
        self.measures.changed.connect(lambda index: workspace.results.set_measure(list(Measure)[index]))
        self.export = button("Export…", self._export, kind="flat", icon="export", tip="Save these numbers")
        self.waiting = ElidedLabel(role="small")
        self.add_yardsticks = button(
            "Add the yardsticks", self._resume, kind="link", tip=meaning("yardstick")
        )
        self.use_best = button("", self._run_best, kind="link", tip="Choose this estimator and test it")
        top = row(self.switch, self.export, STRETCH, self.measures)
        bottom = row(self.waiting, self.add_yardsticks, STRETCH, self.use_best)
        self.setLayout(column(top, (self._pages, 1), bottom, gap=4))
        workspace.results.yardsticks_changed.connect(self._say_what_is_missing)
        self._turn(0)

    def show_comparison(self, run: Run, comparison: Comparison, said: ComparisonVerdict) -> None:
        self._run, best = run, comparison.best(said.measure)
        self._best = best.key
        self.measures.set_index(self._workspace.results.measure.place)
        self.use_best.setText(f"Run with {best.name}")
        self.use_best.setAccessibleName(self.use_best.text())
        self.use_best.setVisible(comparison.of_estimators and len(comparison.models) > 1)
        self.plot.show_lines(said)
        self.table.show_columns(_summary(said))
        found = [fold_columns(line.entry.figures.folds, line.entry.figures.tested) for line in said.lines]
        # A yardstick may have taken only the first repeat.
        figures = np.full((len(found), len(found[0]["fold"])), np.nan)
        for own, columns in zip(figures, found, strict=True):
            own[: len(columns["fold"])] = columns[said.measure][: len(own)]
        names = (line.entry.name for line in said.lines)
        each = [measure_column(name, own, said.measure) for name, own in zip(names, figures, strict=True)]
        self.folds.setAccessibleName(f"{said.title} by fold")
        self.folds.show_columns([*place_columns(found[0]), *each])
        self._say_what_is_missing()

    def _turn(self, index: int) -> None:
        self._pages.setCurrentIndex(index)
        self.export.setVisible(self._pages.currentWidget() is not self.plot)

    def _export(self) -> None:
        (self.table if self._pages.currentWidget() is self.table else self.folds).export()

    def _say_what_is_missing(self) -> None:
        if self._run and isinstance(comparison := self._run.outcome, Comparison):
            missing, coming = (
                missing_yardsticks(comparison),
                self._workspace.results.awaits_yardsticks(self._run),
            )
            names = ", ".join(yardstick.name.lower() for yardstick in missing)
            self.waiting.setText(f"Still to come: {names}")
            self.waiting.setVisible(coming and bool(missing))
            self.add_yardsticks.setVisible(bool(missing) and not coming)

    def _resume(self) -> None:
        if self._run:
            self._workspace.results.add_yardsticks(self._run)

    def _run_best(self) -> None:
        workspace = self._workspace
        if self._run:
            workspace.set_options(estimator_options(self._run.setup.options, self._best))
            workspace.run()


class ComparisonPlot(Plot):
    def __init__(self) -> None:
        self._said: ComparisonVerdict | None = None
        super().__init__("Comparison", zoom="", read_out=self._read_out)

    def show_lines(self, said: ComparisonVerdict) -> None:
        self._said = said
        self.setAccessibleName(f"Comparison by {said.title}")
        self.updateGeometry()
        self._redraw()

    def numbers(self) -> list[Column]:
        return _summary(self._said) if self._said else []

    def note(self) -> str:
        return "Each is set against the best Naive Bayes model by the paired t-test."

    def minimumSizeHint(self) -> QSize:
        lanes = len(self._said.lines) if self._said else 0
        return QSize(200, (min(lanes, _MOST_LANES_FITTED) + 5) * line_height("small"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._redraw()

    def _redraw(self) -> None:
        if (said := self._said) is None:
            return
        lines, measure = said.lines, said.measure
        seeds = [line.entry.figures.repeats[measure.place] for line in lines]
        values = np.concatenate([*seeds, *([line.figure, line.low, line.high] for line in lines)])
        across = _axis(said, values[~np.isnan(values)])
        assert across.span is not None and across.format is not None
        # The figures and findings stand in a column of their own, to the right of the marks.
        (start, end), tick = across.span, across.format
        names = min(max(text_width(line.entry.name, "small") for line in lines), self.width() / 4)
        room = max(self.width() - names - 48, 100)
        for parts in (3, 2, 1):
            texts = ["   ".join(_finding(measure, line, parts)) for line in lines]
            if (share := (max(text_width(text, "small") for text in texts) + 12) / room) <= 0.5:
                break
        share = min(share, 0.5)
        below = min(0.33, 16 * len(lines) / max(self.height(), 1))
        marks: list[Mark] = []
        for level, (line, own, text) in enumerate(zip(lines[::-1], seeds[::-1], texts[::-1], strict=True)):
            colour = _COLOURS.get(line.entry.role, "accent")
            marks += interval_marks(level, line.figure, line.low, line.high, colour)
            marks.append(Text(end, level, text, anchor=(0, 0.5)))
            if line.entry.role is not Role.BASELINE and len(own) > 1:
                marks.append(replace(scattered(level - below, own, colour, below / 3), size=3))
        keys = [Key("Bars: 95% intervals")]
        if any(line.entry.role is Role.YARDSTICK for line in lines):
            keys[:0] = Key("Naive Bayes", "accent"), Key("Other kinds of model", _COLOURS[Role.YARDSTICK])
        keys += [Key("Small dots: one for each seed")] * (len(seeds[0]) > 1)
        across = replace(
            across,
            span=(start, start + (end - start) / (1 - share)),
            format=lambda value: tick(value) if value <= end else "",
        )
        self.draw(
            marks, across, Axis(labels=[line.entry.name for line in lines[::-1]], lanes=True), legend=keys
        )

    def _read_out(self, x: float, y: float) -> list[Key]:
        if (said := self._said) is None:
            return []
        line = said.lines[::-1][min(max(round(y), 0), len(said.lines) - 1)]
        return [
            Key(line.entry.name, value=figure_text(said.measure, line.figure)),
            *[Key("95% interval", value=interval_text(said.measure, line))] * (not math.isnan(line.low)),
        ]


class _BlankWhereMissing(Column):
    def text(self, row: int) -> str:
        return super().text(row) or ""


def _summary(said: ComparisonVerdict) -> list[Column]:
    lines, measure = said.lines, said.measure
    tip = "One end of the 95% interval"
    return [
        Column("Setup", [line.entry.name for line in lines]),
        measure_column(said.title, [line.figure for line in lines], measure),
        replace(measure_column("95% from", [line.low for line in lines], measure), tip=tip),
        replace(measure_column("95% to", [line.high for line in lines], measure), tip=tip),
        _BlankWhereMissing("p-value", [line.p_value for line in lines], p_text, meaning("p-value")),
        Column(
            "Against the best Naive Bayes",
            [line.finding.value for line in lines],
            tip=meaning("p-value"),
            right=True,
        ),
    ]


def _finding(measure: Measure, line: Line, parts: int) -> list[str]:
    """The figure, the finding and the p-value. With less room the finding goes, and then the p-value."""
    tested = not (math.isnan(line.p_value) or line.finding is Finding.SAME)
    rest = [*[line.finding.value] * (parts > 2), *[f"({p_words(line.p_value)})"] * (tested and parts > 1)]
    return [figure_text(measure, line.figure), " ".join(rest)]


def _axis(said: ComparisonVerdict, values: np.ndarray) -> Axis:
    if said.measure is Measure.ACCURACY:
        return accuracy_axis(values)
    low, high, most = float(values.min()), float(values.max()), 1 if said.measure.sign > 0 else math.inf
    margin = max(0.06 * (high - low), 0.002 * high, 1e-6)
    return Axis(
        said.title + " (lower is better)" * (said.measure.sign < 0),
        (low - margin, high + margin),
        format=lambda value: f"{value:z,.10g}" if 0 <= value <= most + 1e-9 else "",
    )
