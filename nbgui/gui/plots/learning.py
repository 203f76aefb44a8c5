"""The learning curve, drawn boldly as far as the model has come."""

import numpy as np

from nbgui.core.formatting import counted, percent, quoted
from nbgui.core.insight.learning import LearningCurve
from nbgui.gui.plots.axes import Axis
from nbgui.gui.plots.keys import Key
from nbgui.gui.plots.marks import Curve, Mark, Points, Rule
from nbgui.gui.plots.plot import Plot
from nbgui.gui.widgets.columns import Column

# With more rows than this, a plain axis would squeeze all the learning into its first pixels.
_LOG_FROM = 200


class LearningPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Learning curve", zoom="", read_out=self.read_out)
        self.curve: LearningCurve | None = None

    def show_curve(self, curve: LearningCurve, rows: int) -> None:
        self.curve = curve
        reached, total = curve.reached(rows), int(curve.rows[-1])
        x, y = curve.rows[:reached], curve.accuracies[:reached]
        marks: list[Mark] = [
            Rule(curve.baseline, vertical=False),
            Curve(curve.rows, curve.accuracies, colour="faint", width=1.2, opacity=0.7),
            Curve(x, y, width=2.4, fill=0.1),
            Points(x[-1:], y[-1:], size=18, opacity=0.2, screen_only=True),
            Points(x[-1:], y[-1:], size=9, screen_only=True),
        ]
        if total >= _LOG_FROM:
            across = Axis("Rows learned (log scale)", (1, total * 1.25), log=True)
        else:
            across = Axis("Rows learned", (0, total * 1.04), whole=True)
        up = Axis("Right on held-out rows", (0, 1.04), format=lambda share: percent(share, 0))
        legend = [
            Key("The model", "accent", shape="line"),
            Key(f"Always {quoted(curve.commonest)}", "muted", shape="dashed"),
        ]
        self.draw(marks, across, up, legend=legend)

    def numbers(self) -> list[Column]:
        if (curve := self.curve) is None:
            return []
        return [
            Column("Rows learned", curve.rows),
            Column("Right on held-out rows", curve.accuracies),
            Column(f"Always {quoted(curve.commonest)}", np.full(len(curve.rows), curve.baseline)),
        ]

    def read_out(self, x: float, y: float) -> list[Key]:
        if (curve := self.curve) is None:
            return []
        at = int(np.abs(curve.rows - x).argmin())
        return [
            Key(f"After {counted(curve.rows[at], 'row')}"),
            Key("The model", "accent", percent(curve.accuracies[at]), "line"),
            Key(f"Always {quoted(curve.commonest)}", "muted", percent(curve.baseline), "dashed"),
        ]
