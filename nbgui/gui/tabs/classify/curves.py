"""ROC, precision–recall and calibration for one class, with other results laid over them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

from nbgui.core.data.labels import spoken_labels
from nbgui.core.evaluation.curves import Curves
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.runs import Run
from nbgui.core.evaluation.score import class_that_matters
from nbgui.core.evaluation.sweep import Sweep
from nbgui.core.formatting import short
from nbgui.core.glossary import meaning
from nbgui.core.io.source import Source
from nbgui.core.work import Progress
from nbgui.gui.look import theme
from nbgui.gui.look.theme import GAP
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.classify.curve_plot import OTHER_COLOURS, CurveKind, CurvePlot, Series
from nbgui.gui.tabs.classify.page import ResultPage, require_classes
from nbgui.gui.tabs.classify.threshold import ThresholdPanel
from nbgui.gui.widgets.controls import Segmented, combo, disable_because, menu_button, menu_tick
from nbgui.gui.widgets.layout import STRETCH, column, holder, row, scrolling
from nbgui.gui.widgets.text import label, one_line

_TIPS = [meaning(key) for key in ("roc-curve", "precision-recall-curve", "calibration")]


@dataclass(frozen=True, eq=False)
class TracedCurves:
    run: Run
    class_index: int
    made_from: Sequence[tuple[str, object]]  # each series' title, and something that only its chances have
    sweep: Sweep  # of the current run
    series: list[Series]  # the current run's first


class CurvesPage(ResultPage[TracedCurves]):
    def __init__(self, workspace: Workspace) -> None:
        kind = Segmented("Curve", [kind.value for kind in CurveKind], _TIPS)
        classes = combo("Class", letters=14, tip="The class to tell from all the rest")
        overlay = menu_button("Other results", "Draw other results beside this one")
        plot, panel = CurvePlot(), ThresholdPanel(workspace)
        left = column(row(kind, STRETCH, overlay), (plot, 1))
        side = scrolling(column(panel))
        side.setFixedWidth(round(theme.scaled(264)))
        super().__init__(workspace, holder(row((left, 1), side, gap=3 * GAP)))
        self.kind, self.classes, self.overlay, self.plot, self.panel = kind, classes, overlay, plot, panel
        self.tools = holder(row(label("Class", "muted"), classes))
        self._labels: tuple[str, ...] = ()
        self._traced: TracedCurves | None = None
        # What the user ticked or unticked beside this data. Other results of the same data are drawn unasked.
        self._data: object = None
        self._ticks: WeakKeyDictionary[Result, bool] = WeakKeyDictionary()
        self.menu = overlay.menu()
        self.menu.aboutToShow.connect(self._fill_menu)
        kind.changed.connect(self._redraw)
        panel.moved.connect(self._redraw)
        classes.activated.connect(self.invalidate)
        workspace.results.changed.connect(self.invalidate)
        workspace.focus.class_changed.connect(self._follow_legend)

    def work_for(self, run: Run, result: Result) -> Callable[[Progress], TracedCurves]:
        require_classes(result)
        if (data := _data_of(run)) != self._data:
            self._data = data
            self._ticks.clear()
        if result.training.class_labels != self._labels:
            self._list_classes(run, result)
        candidates = self._candidates()
        disable_because(self.overlay, None if candidates else "No other result has this class.")
        others = [(_title(other, run), outcome) for other, outcome, shown in candidates if shown]
        return partial(_trace, run, self.classes.currentIndex(), [(run.name, result), *others], self._traced)

    def draw(self, traced: TracedCurves) -> None:
        self._traced = traced
        self.panel.show_run(traced.run, traced.class_index, traced.sweep)
        self._redraw()

    def _list_classes(self, run: Run, result: Result) -> None:
        self._labels, sizes = result.training.class_labels, result.metrics.confusion.sum(axis=1)
        self.classes.clear()
        self.classes.addItems([one_line(name) for name in spoken_labels(result.training.class_attribute)])
        single = self.workspace.focus.singled_class if self.workspace.is_from_current_data(run) else None
        self.classes.setCurrentIndex(class_that_matters(sizes, result.rule) if single is None else single)

    def _follow_legend(self) -> None:
        single, prepared = self.workspace.focus.singled_class, self.workspace.prepared
        if single is not None and prepared and prepared.training.class_labels == self._labels:
            self.classes.setCurrentIndex(single)
            self.invalidate()

    def _candidates(self) -> list[tuple[Run, Result, bool]]:
        """The other results that have the chosen class, and whether each is drawn."""
        current, name = self.workspace.current_run, self._labels[self.classes.currentIndex()]
        found, room = [], len(OTHER_COLOURS)
        for run in self.workspace.runs:
            result = run.outcome
            if current is None or run is current or not isinstance(result, Result):
                continue
            if name in result.training.class_labels and result.metrics.total > 0:
                alike = _data_of(run) == _data_of(current)
                shown = room > 0 and self._ticks.get(result, alike and room > 2)
                room -= shown
                found.append((run, result, shown))
        return found

    def _fill_menu(self) -> None:
        self.menu.clear()
        if (current := self.workspace.current_run) is None:
            return
        candidates = self._candidates()
        full = sum(shown for _, _, shown in candidates) == len(OTHER_COLOURS)
        for run, result, shown in candidates:
            action = menu_tick(self.menu, short(_title(run, current), 120), shown)
            action.setEnabled(shown or not full)
            action.triggered.connect(partial(self._tick, result, not shown))
        if full:
            self.menu.addAction(f"At most {len(OTHER_COLOURS)} are drawn at a time").setEnabled(False)

    def _tick(self, result: Result, wanted: bool) -> None:
        self._ticks.update({other: shown for _, other, shown in self._candidates()})
        self._ticks[result] = wanted
        self.invalidate()

    def _redraw(self) -> None:
        if self._traced is not None:
            kind = list(CurveKind)[self.kind.index]
            self.plot.show_curves(kind, self._traced.series, self.panel.decision, self.panel.threshold)
            self.plot.setAccessibleName(f"{kind.value} curve of {self.panel.matrix.name}")


def _data_of(run: Run) -> object:
    return run.setup.source, run.setup.test_file, run.setup.prepared.training.target


def _title(run: Run, current: Run) -> str:
    """Its name, after whatever it has of its own, which comes first so that a legend never cuts it off."""
    setup, other, own = run.setup, current.setup, []
    if setup.source is not other.source:
        name = _data_name(setup.source)
        own.append(name if name != _data_name(other.source) else f"{name} (other data)")
    if setup.test_file is not None and setup.test_file is not other.test_file:
        own.append(f"tested on {_data_name(setup.test_file)}")
    predicted = setup.prepared.training.class_attribute.name
    if predicted != other.prepared.training.class_attribute.name:
        own.append(f"predicting {predicted}")
    return one_line(f"{', '.join(own)}: {run.name}") if own else run.name


def _data_name(source: Source) -> str:
    return source.path.name if source.path else source.dataset.name


def _trace(
    run: Run,
    class_index: int,
    results: list[tuple[str, Result]],
    last: TracedCurves | None,
    progress: Progress,
) -> TracedCurves:
    made_from = [(title, result.metrics.calibration) for title, result in results]
    if last and (last.class_index, last.made_from) == (class_index, made_from):  # Only the rule has changed.
        return replace(last, run=run)
    series, name = [], run.result.training.class_labels[class_index]
    for done, (title, result) in reversed(list(enumerate(results))):  # The current run's sweep is kept.
        progress(1 - (done + 1) / len(results))
        index, figures = result.training.class_labels.index(name), result.metrics.per_class
        sweep = Sweep.of(result.predictions, index)
        colour = OTHER_COLOURS[done - 1] if done else index
        curves = Curves.of(result.predictions, index, sweep)
        series.append(Series(title, colour, curves, figures.roc_area[index], figures.prc_area[index]))
    return TracedCurves(run, class_index, made_from, sweep, series[::-1])
