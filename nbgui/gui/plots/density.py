"""The large picture of one attribute: as ridges, as an overlay, or as the rates in the rows."""

import numpy as np

from nbgui.core.formatting import amount, number, percent, quoted
from nbgui.core.insight.densities.estimate import Density, Shares
from nbgui.core.insight.densities.words import overlapping, share_text, spikes, value_text
from nbgui.core.reports.crowds import CROWD
from nbgui.gui.plots.density_marks import in_span
from nbgui.gui.plots.density_overlay import overlaid_bars, overlaid_curves
from nbgui.gui.plots.density_rates import RateBars
from nbgui.gui.plots.density_ridges import ridge_at, ridged_bars, ridged_curves
from nbgui.gui.plots.density_scene import DensityScene, left_out
from nbgui.gui.plots.keys import Key
from nbgui.gui.plots.marks import Rule
from nbgui.gui.plots.plot import Plot
from nbgui.gui.widgets.columns import Column


class DensityPlot(Plot):
    of_open_data = True

    def __init__(self, name: str = "Densities") -> None:
        super().__init__(name, read_out=self.read_out)
        self.scene: DensityScene | None = None
        self.cut_off = False  # whether a curve runs out of the top
        self._ruled = False  # whether the changes of the likeliest class are drawn
        self.clicked.connect(self._choose_class)

    def show_scene(self, scene: DensityScene) -> None:
        self.scene, self.cut_off, shown = scene, False, scene.estimate
        self.single_out(scene.single)
        if rates := scene.shown_rates:
            made = RateBars(rates, scene.single).drawing()
        elif isinstance(shown, Density):
            made = (ridged_curves if scene.ridged else overlaid_curves)(scene, shown)
        elif isinstance(shown, Shares):
            made = (ridged_bars if scene.ridged else overlaid_bars)(scene, shown)
        else:
            return
        self.cut_off, self.paper_shape = made.cut_off, 0.8 if scene.ridged else Plot.paper_shape
        self._ruled = any(isinstance(mark, Rule) and mark.dashed for mark in made.marks)
        self.draw(made.marks, made.x, made.y, legend=made.legend, lower=made.lower)

    def read_out(self, x: float, y: float) -> list[Key]:
        """The model's own answers at x: first for the class in question, and then the likeliest."""
        if (scene := self.scene) is None:
            return []
        if rates := scene.shown_rates:
            return RateBars(rates, scene.single).read_out(x, y)
        shown, scales = scene.estimate, scene.scales
        if isinstance(shown, Shares):
            at = scene.labels[min(max(round(x), 0), len(scene.labels) - 1)]
            head, chances = Key(shown.labels[at], value="rows · share · chance"), shown.chances[:, at]
            shares = shown.smoothed[:, at] * scales
            texts = {i: f"{amount(shown.counts[i, at])} · {share_text(shares[i])}" for i in scene.stacked}
        elif isinstance(shown, Density) and shown.piles and (pile := _pile_near(shown, x)) is not None:
            head = Key(f"exactly {value_text(shown, shown.piles.values[pile])}", value="share · chance")
            chances, shares = shown.piles.chances[:, pile], shown.piles.shares[:, pile] * scales
            texts = {i: share_text(shares[i]) for i in scene.stacked}
        elif isinstance(shown, Density):
            at = shown.answers.at(x)
            where = shown.bins.labels[at] if shown.bins else value_text(shown, shown.answers.values[at])
            head, chances = Key(where, value="density · chance"), shown.answers.chances[:, at]
            heights = shown.answers.densities[:, at] * scales
            texts = {i: number(heights[i], 3) if shown.known[i] else "no values" for i in scene.stacked}
        else:
            return []
        first = ridge_at(scene, y) if scene.ridged else scene.single
        order = sorted(texts, key=lambda index: (index != first, -chances[index]))
        return [head, *(Key(shown.spoken[i], i, f"{texts[i]} · {percent(chances[i])}") for i in order)]

    def numbers(self) -> list[Column]:
        if (scene := self.scene) is None:
            return []
        if rates := scene.shown_rates:
            return RateBars(rates, None).columns()
        shown, weighed = scene.estimate, " × prior" * scene.switches.prior
        if isinstance(shown, Shares):
            first = Column(shown.name, [shown.labels[at] for at in scene.labels])
            kind, heights, chances = "Share", shown.smoothed[:, scene.labels], shown.chances[:, scene.labels]
        elif isinstance(shown, Density) and shown.piles and not shown.curves.any():
            first = Column(shown.attribute.title, shown.piles.values)
            kind, heights, chances = "Share", shown.piles.shares, shown.piles.chances
        elif isinstance(shown, Density):
            x, seen = shown.x[in_span(shown)], in_span(shown)
            first = Column(shown.attribute.title, x)
            kind, heights, chances = (
                "Density",
                shown.curves[:, seen] / shown.layout.room(x),
                shown.chances[:, seen],
            )
        else:
            return []
        return [
            first,
            *(
                Column(f"{kind}{weighed} in {shown.spoken[i]}", heights[i] * scene.scales[i])
                for i in scene.classes
            ),
            *(Column(f"Chance of {shown.spoken[i]}", chances[i]) for i in scene.classes),
        ]

    def remarks(self) -> list[str]:
        """What a reader must be told, beside what the axis leaves out."""
        if (scene := self.scene) is None:
            return []
        shown, said = scene.estimate, []
        if isinstance(shown, Density) and not scene.shown_rates:
            said += [spikes(shown, scene.weighed), "↑ marks a peak that runs off the top." * self.cut_off]
            said.append(overlapping(shown))
            if shown.observed.blurred and scene.with_data:
                said.append(f"Bars of fewer than {CROWD} rows are joined or left out.")
            if len(scene.with_data) == 1 < len(scene.classes):
                said.append(
                    f"The bars are the rows of {quoted(shown.spoken[scene.with_data[0]], 200)} alone."
                )
        if isinstance(shown, Density | Shares) and len(scene.classes) < shown.known.sum():
            said.append(f"Only the {len(scene.classes)} largest classes are drawn.")
        return list(filter(None, said))

    def note(self) -> str:
        if (scene := self.scene) is None:
            return ""
        shown, source = scene.estimate, ""
        if scene.shown_rates:
            source = "The rates are counted in the rows, without the model."
        elif isinstance(shown, Density):
            source = f"The lines are the model’s ({shown.estimator})."
            if len(scene.with_data) > 1:
                source += f" The {'ticks' if shown.observed.rugs else 'bars'} are each class’s own rows."
            if self._ruled:
                source += " At a dashed upright, the likeliest class changes."
        return " ".join(filter(None, [source, left_out(scene)[0], *self.remarks()]))

    def _choose_class(self, x: float, y: float) -> None:
        scene, index = self.scene, None
        if scene and (rates := scene.shown_rates):
            index = RateBars(rates, scene.single).class_at(x, y)
        elif scene and scene.ridged:
            index = ridge_at(scene, y)
        if index is not None:
            self.single_out(None if index == self.single else index)
            self.singled_out.emit(self.single)


def _pile_near(density: Density, x: float) -> int | None:
    assert density.piles is not None
    places = density.layout.places
    distances = np.abs(places(density.piles.values) - places(np.array(x)))
    reach = np.ptp(places(np.array(density.layout.span))) / 70 if density.curves.any() else np.inf
    return int(distances.argmin()) if distances.min() <= reach else None
