"""One attribute in full: its controls, what it shows in words, the plot, and the table of parameters."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtGui import QResizeEvent

from nbgui.core.arrays import Floats
from nbgui.core.bayes.description import Parameter
from nbgui.core.formatting import amount, number, percent, quoted
from nbgui.core.glossary import meaning
from nbgui.core.insight.densities.estimate import Density, Estimate, Shares, Wording
from nbgui.core.insight.densities.gallery import AttributePicture
from nbgui.core.insight.densities.words import (
    overlapping,
    share_text,
    spikes,
    summary,
    without_values,
    zero_frequency,
)
from nbgui.gui.look import theme
from nbgui.gui.plots.density_scene import DensityScene, left_out
from nbgui.gui.plots.word_bars import MOST_CLASSES
from nbgui.gui.state.workspace import Workspace
from nbgui.gui.tabs.visualize.densities.controls import CUT_BY_A_STEP, DensityControls
from nbgui.gui.tabs.visualize.densities.figure import DensityFigure
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.controls import button, icon_button, named
from nbgui.gui.widgets.layout import Card, holder, row
from nbgui.gui.widgets.messages import MessageBar
from nbgui.gui.widgets.table import Table
from nbgui.gui.widgets.text import ElidedLabel, label, tooltip

_TABLE_SHARE = 0.24
_LEAST_ABOVE_TABLE = 412


class DensityDetail(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.figure, self.controls = DensityFigure(workspace), DensityControls(workspace)
        self.advice = MessageBar(dismissible=False)
        self.summary = ElidedLabel(role="muted")
        self.remark = ElidedLabel(role="muted")
        self.long_remark = label(role="muted", wrap=True)  # Auto has more to say of a text.
        self.notes = ElidedLabel(role="small")
        self.whole = button("", lambda: self._switch("whole", not self.figure.switches.whole), kind="link")
        self.whole.setStyleSheet("padding: 0 8px 0 0; min-height: 0")
        self.table = Table(workspace.jobs, "Parameters")
        self.table_button = icon_button("table", "Show the table of parameters")
        self.table_button.setCheckable(True)
        self.table_button.setChecked(True)
        self.table_button.toggled.connect(self.table.setVisible)
        self._tabled: Estimate | None = None
        self._advised: object = None
        self._footer = holder(row(self.whole, (self.notes, 1), gap=0))
        self.body.setSpacing(4)
        self.body.addLayout(row(self.controls.title, 8, (self.controls, 1), self.table_button))
        for part in (
            self.summary,
            self.remark,
            self.long_remark,
            self.advice,
            self.figure,
            self._footer,
            self.table,
        ):
            self.body.addWidget(part, int(part is self.figure))
        self.figure.drawn.connect(self._follow)
        self.controls.switched.connect(self._switch)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_table()

    def _fit_table(self) -> None:
        """Whole rows, in no more than a small share of the height: the picture comes first."""
        table, line = self.table, self.table.verticalHeader().defaultSectionSize()
        head = table.horizontalHeader().sizeHint().height() + 2 * table.frameWidth()
        others = sum(
            part.sizeHint().height()
            for part in (self.remark, self.advice, self._footer)
            if not part.isHidden()
        )
        room = min(_TABLE_SHARE * self.height(), self.height() - others - theme.scaled(_LEAST_ABOVE_TABLE))
        rows = min(table.cells.rowCount(), max(2, round((room - head) / line)))
        scrolls = table.horizontalHeader().length() > table.viewport().width()
        table.setFixedHeight(head + rows * line + scrolls * table.horizontalScrollBar().sizeHint().height())

    def _switch(self, field: str, on: bool) -> None:
        self.figure.set_switches(replace(self.figure.switches, **{field: on}))

    def _follow(self) -> None:
        assert self.figure.showing is not None and self.figure.plot.scene is not None
        picture, scene = self.figure.showing.picture, self.figure.plot.scene
        self.controls.title.setText(picture.estimate.name)
        self.controls.follow(picture.index, scene)
        for line in (self.remark, self.long_remark):
            line.setText(picture.remark)
            line.setVisible(
                bool(picture.remark) and isinstance(picture.estimate, Wording) != (line is self.remark)
            )
        self._advise(picture)
        self._annotate(picture, scene)
        if picture.estimate is not self._tabled:
            self._tabled = picture.estimate
            self.table.show_columns(_columns(picture.estimate))
        self._fit_table()
        drawable = isinstance(picture.estimate, Density | Shares | Wording)
        self.table.setVisible(drawable and self.table_button.isChecked())
        for part in (self.controls, self.table_button):
            part.setVisible(drawable)

    def _advise(self, picture: AttributePicture) -> None:
        misfit, focus = picture.misfit, self._workspace.focus
        advised = misfit, focus.singled_class, self._workspace.options.model
        self.summary.setText(summary(picture.estimate))
        self.summary.setToolTip(tooltip(f"{self.summary.text()}\n\n{meaning('chance-along-axis')}"))
        self.summary.setVisible(misfit is None and isinstance(picture.estimate, Density | Shares))
        if isinstance(picture.estimate, Wording):
            self.summary.setText(picture.estimate.summary)
            self.summary.setToolTip(tooltip(f"{meaning('telling-words')}\n\n{meaning('word-push')}"))
            self.summary.show()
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
            self.advice.say(misfit.finding, "warning", actions)
        self._advised = advised

    def _annotate(self, picture: AttributePicture, scene: DensityScene) -> None:
        """Say whatever the plot leaves out."""
        shown, training = picture.estimate, self.figure.gallery.training
        outside, offer = left_out(scene)
        notes = [outside]
        if isinstance(shown, Density):
            if not training.is_numeric(picture.index):
                notes.append(CUT_BY_A_STEP)
            notes.append(overlapping(shown))
            notes.append(spikes(shown, scene.weighed))
            if self.figure.plot.cut_off:
                notes.append("↑ marks a peak that runs off the top; Log shows it whole.")
            if scene.switches.data and len(scene.with_data) < len(scene.weighed):
                whose = "".join(
                    f"The bars are the rows of {quoted(shown.classes[i])}. " for i in scene.with_data
                )
                notes.append(f"{whose}Click a class in the legend to see its rows.")
        if isinstance(shown, Density | Shares):
            notes.append(
                without_values(
                    shown, training.class_weights, self._workspace.options.in_force().weka_rounding
                )
            )
        if isinstance(shown, Shares):
            notes.append(zero_frequency(shown))
        drawn = MOST_CLASSES if isinstance(shown, Wording) else len(scene.classes)
        if drawn < shown.known.sum():
            notes.append(f"Only the {drawn} largest classes are drawn.")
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
    return [Column("Class", shown.classes, chip=lambda row: row), *map(_column, parameters)]


def _column(parameter: Parameter) -> Column:
    tip = meaning(parameter.glossary)
    if parameter.counts is not None:
        tip = f"{parameter.name}\n{tip}"
        return _ShareColumn(parameter.name, parameter.values, tip=tip, counts=parameter.counts)
    formats = {"prior": percent, "prior-adjusted": percent, "rows-with-value": amount, "words": amount}
    text = formats.get(parameter.glossary, number)
    return Column(parameter.name, parameter.values, text, tip)  # type: ignore[arg-type]
