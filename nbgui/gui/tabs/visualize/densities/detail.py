"""One attribute in full: its controls, what it shows in words, the plot, and the table of parameters."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtGui import QResizeEvent

from nbgui.core.arrays import Floats
from nbgui.core.bayes.description import Parameter
from nbgui.core.data.dataset import Attribute
from nbgui.core.formatting import amount
from nbgui.core.glossary import meaning
from nbgui.core.insight.densities.estimate import Density, Estimate, Shares, Wording
from nbgui.core.insight.densities.gallery import AttributePicture
from nbgui.core.insight.densities.words import (
    share_text,
    summary,
    without_values,
    zero_frequency,
)
from nbgui.core.insight.rates import Rates, rate_summary
from nbgui.gui.look import theme
from nbgui.gui.plots.density_scene import DensityScene, left_out
from nbgui.gui.plots.word_bars import MOST_CLASSES
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.visualize.densities.controls import CUT_BY_A_STEP, DensityControls
from nbgui.gui.tabs.visualize.densities.figure import DensityFigure
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import button, icon_button, named
from nbgui.gui.widgets.layout import STRETCH, Card, column, holder, is_low, row
from nbgui.gui.widgets.messages import MessageBar
from nbgui.gui.widgets.table import Table
from nbgui.gui.widgets.text import ElidedLabel, label, tooltip

_TABLE_SHARE, _UNASKED_TABLE_SHARE = 0.48, 0.25  # of the height


class DensityDetail(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.figure, self.controls = DensityFigure(workspace), DensityControls(workspace)
        self.advice = MessageBar(dismissible=False)
        self.summary = label(role="muted", wrap=True)
        self.remark = ElidedLabel(role="muted")
        self.long_remark = label(role="muted", wrap=True)  # Auto has more to say of a text.
        self.notes = ElidedLabel(role="small")
        self.whole = button("", lambda: self._switch("whole", not self.figure.switches.whole), kind="link")
        self.whole.setStyleSheet("padding: 0 8px 0 0; min-height: 0")
        self.table = Table(workspace.jobs, "Parameters")
        self.table_button = icon_button("table", "Show the table of parameters")
        self.table_button.setCheckable(True)
        self.table_button.clicked.connect(self._choose_table)
        self._table_wanted: bool | None = None  # until the user says
        self._tabled: object = None
        self._advised: object = None
        self._footer = holder(row(self.whole, (self.notes, 1), gap=0))
        self.body.setSpacing(4)
        words = column(self.summary, self.remark, self.long_remark, self.advice, gap=2)
        head = row(self.controls.title, 8, (self.controls, 100), STRETCH, self.table_button)
        head.addStrut(self.controls.estimator.sizeHint().height())  # The switch beneath then stays put.
        self.body.addLayout(head)
        self.body.addLayout(row((words, 1), column(self.controls.form, STRETCH)))
        for part in (self.figure, self._footer, self.table):
            self.body.addWidget(part, int(part is self.figure))
        self.figure.drawn.connect(self._follow)
        self.controls.switched.connect(self._switch)
        theme.events.changed.connect(self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self._fit_table()
        if (showing := self.figure.showing) and (scene := self.figure.plot.scene):
            self._advise(showing.picture, scene.shown_rates)

    def _choose_table(self, wanted: bool) -> None:
        self._table_wanted = wanted
        self._fit_table()

    def _fit_table(self) -> None:
        """The picture comes first. Unasked, the table shows only where all of it fits in a small share."""
        table, line = self.table, self.table.verticalHeader().defaultSectionSize()
        scene, rows = self.figure.plot.scene, table.cells.rowCount()
        wanted = self._table_wanted
        if wanted is None:
            plain = scene is not None and not (scene.crowded or scene.shown_rates or is_low(self))
            wanted = plain and table.height_of(rows) <= _UNASKED_TABLE_SHARE * self.height()
        self.table_button.setChecked(wanted)
        table.setVisible(wanted and not self.table_button.isHidden())
        most = max(2, int((_TABLE_SHARE * self.height() - table.height_of(0)) / line))
        table.setFixedHeight(table.height_of(min(rows, most)))

    def _switch(self, field: str, value: Any) -> None:
        self.figure.set_switches(replace(self.figure.switches, **{field: value}))

    def _follow(self) -> None:
        assert self.figure.showing is not None and self.figure.plot.scene is not None
        picture, scene = self.figure.showing.picture, self.figure.plot.scene
        shown, rates = picture.estimate, scene.shown_rates
        self.controls.title.among = self.figure.gallery.names
        self.controls.title.setText(shown.name)
        self.controls.follow(picture.index, scene)
        for line in (self.remark, self.long_remark):
            line.setText("" if rates else picture.remark)
            line.setVisible(bool(line.text()) and isinstance(shown, Wording) != (line is self.remark))
        self._advise(picture, rates)
        self._annotate(picture, scene)
        if (rates or shown) is not self._tabled:
            self._tabled = rates or shown
            self.table.show_columns(self.figure.plot.numbers() if rates else _columns(shown))
        drawable = isinstance(shown, Density | Shares | Wording)
        self.controls.setVisible(drawable and not rates)
        self.table_button.setVisible(drawable)
        self._fit_table()

    def _advise(self, picture: AttributePicture, rates: Rates | None) -> None:
        shown, misfit, focus = picture.estimate, None if rates else picture.misfit, self._workspace.focus
        narrow = self.width() < theme.scaled(800)
        advised = misfit, focus.singled_class, self._workspace.options.model, narrow
        if rates:
            text, tip = rate_summary(rates, focus.singled_class), meaning("observed-rates")
        elif isinstance(shown, Wording):
            text, tip = shown.summary, f"{meaning('telling-words')}\n\n{meaning('word-push')}"
        else:
            text, tip = summary(shown, picture.rates), meaning("chance-along-axis")
        self.summary.setText(text)
        self.summary.setToolTip(tooltip(tip))
        self.summary.setVisible(misfit is None and isinstance(shown, Density | Shares | Wording))
        if misfit is None:
            self.advice.clear()
        elif advised != self._advised:
            actions = [
                (f"Use {misfit.better.title}", partial(self.controls.use_here, misfit.better)),
                (f"{misfit.better.title} for all", partial(self.controls.use_everywhere, misfit.better)),
            ]
            if self._workspace.options.is_auto:
                actions = [("Leave it to Auto", partial(self.controls.use_here, None))]
            if focus.singled_class != misfit.class_index:
                actions.insert(0, ("Show me", partial(focus.single_out, misfit.class_index)))
            # Where it is narrow, more buttons would fold the words into the picture's room.
            self.advice.say(misfit.finding, "warning", actions[-1:] if narrow else actions)
        self._advised = advised

    def _annotate(self, picture: AttributePicture, scene: DensityScene) -> None:
        """Say whatever the plot leaves out."""
        shown, training = picture.estimate, self.figure.gallery.training
        outside, offer = left_out(scene)
        notes = [outside, *self.figure.plot.remarks()]
        if isinstance(shown, Density) and not scene.shown_rates:
            notes.append(CUT_BY_A_STEP * (not training.is_numeric(picture.index)))
            if self.figure.plot.cut_off:
                notes.append("The log scale, under Show, has every peak whole.")
            if scene.switches.data and len(scene.with_data) < len(scene.weighed):
                notes.append("Click a class in the legend to see its rows.")
        if isinstance(shown, Density | Shares) and not scene.shown_rates:
            as_weka = self._workspace.options.in_force().weka_rounding
            notes.append(without_values(shown, training.class_weights, as_weka))
            notes.append(zero_frequency(shown) if isinstance(shown, Shares) else "")
        if isinstance(shown, Wording) and shown.known.sum() > MOST_CLASSES:
            notes.append(f"Only the {MOST_CLASSES} largest classes are drawn.")
        self.notes.setText("  ".join(filter(None, notes)))
        named(self.whole, offer).setText(offer)
        self.whole.setVisible(bool(offer))
        self._footer.setVisible(bool(self.notes.text() or offer))


@dataclass(frozen=True, eq=False)
class _ShareColumn(Column):
    """Sorts and copies as the smoothed share, and reads with the count that it was made from."""

    counts: Floats | None = None

    def text(self, row: int) -> str:
        assert self.counts is not None
        return f"{amount(self.counts[row])} → {share_text(self.values[row])}"


def _columns(shown: Estimate) -> list[Column]:
    parameters = shown.parameters() if isinstance(shown, Density | Shares | Wording) else ()
    names = Column("Class", shown.spoken, chip=lambda row: row)
    return [names, *(_column(parameter, shown.attribute) for parameter in parameters)]


def _column(parameter: Parameter, attribute: Attribute) -> Column:
    tip = meaning(parameter.glossary)
    if parameter.counts is not None:
        tip = f"{parameter.name}\n{tip}"
        return _ShareColumn(parameter.name, parameter.values, tip=tip, counts=parameter.counts)
    return Column(parameter.name, parameter.values, partial(parameter.text, attribute=attribute), tip)
