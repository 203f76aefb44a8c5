"""The result against the number of attributes that each fold keeps."""

from functools import partial

import numpy as np

from nbgui.core.data.labels import spoken_labels
from nbgui.core.evaluation.keep_curve import KeepCurve
from nbgui.core.formatting import counted, percent, quoted
from nbgui.gui.plots.axes import Axis
from nbgui.gui.plots.keys import Key
from nbgui.gui.plots.marks import Curve, Mark, Points, Rule
from nbgui.gui.plots.plot import Plot
from nbgui.gui.widgets.columns import Column

_LOG_FROM = 50


class KeepPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Result against the number of attributes kept", zoom="", read_out=self.read_out)
        self.curve: KeepCurve | None = None

    def show_curve(self, curve: KeepCurve, chosen: int) -> None:
        self.curve, most = curve, len(curve.training.candidates)
        counts, scores = list(curve.scores), list(curve.scores.values())
        accuracies, lows, highs = (
            [getattr(each, name) for each in scores] for name in ("accuracy", "low", "high")
        )
        marks: list[Mark] = [
            Rule(chosen, colour="text", dashed=False, label=f"Keep {chosen:,}", screen_only=True)
        ]
        legend = [Key("The model, with its 95% interval", "accent", shape="line")]
        if scores:
            band = Curve(counts, highs, base=lows, width=0, fill=0.14)
            marks += [
                Rule(scores[0].baseline, vertical=False),
                band,
                Curve(counts, accuracies),
                Points(counts, accuracies),
            ]
            legend.append(Key(_baseline_name(curve), "muted", shape="dashed"))
        if most >= _LOG_FROM:
            across = Axis("Attributes kept (log scale)", (0.85, most * 1.2), log=True)
        else:
            across = Axis("Attributes kept", (0.7, most + 0.3), whole=True)
        low = min([*lows, *(each.baseline for each in scores)], default=0.0)
        span = max(low - 0.05, 0), min(max(highs, default=1.0) + 0.05, 1.02)
        self.draw(
            marks,
            across,
            Axis("Right on unseen rows", span, format=partial(percent, decimals=0)),
            legend=legend,
        )

    def nearest(self, x: float) -> int | None:
        counts = self.curve.scores if self.curve else ()
        return min(counts, key=lambda count: abs(np.log(count / max(x, 0.5))), default=None)

    def read_out(self, x: float, y: float) -> list[Key]:
        if self.curve is None or (count := self.nearest(x)) is None:
            return []
        found = self.curve.scores[count]
        return [
            Key(f"With {counted(count, 'attribute')}"),
            Key("The model", "accent", percent(found.accuracy), "line"),
            Key(_baseline_name(self.curve), "muted", percent(found.baseline), "dashed"),
        ]

    def numbers(self) -> list[Column]:
        if not (scores := self.curve.scores if self.curve else {}):
            return []
        fields = {
            "Accuracy": "accuracy",
            "Interval from": "low",
            "Interval to": "high",
            "Baseline": "baseline",
        }
        figures = (
            Column(title, [getattr(each, name) for each in scores.values()]) for title, name in fields.items()
        )
        return [Column("Attributes kept", list(scores)), *figures]


def _baseline_name(curve: KeepCurve) -> str:
    commonest = next(iter(curve.scores.values())).baseline_class
    return f"Always {quoted(spoken_labels(curve.training.class_attribute)[commonest])}"
