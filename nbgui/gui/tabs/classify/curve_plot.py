"""Drawing the curves of several results."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.evaluation.curves import Curves, Decision
from nbgui.core.formatting import amount, fixed, percent
from nbgui.gui.plots.axes import Axis
from nbgui.gui.plots.keys import Key
from nbgui.gui.plots.marks import Colour, Curve, Mark, Points, Rule, Text
from nbgui.gui.plots.plot import Plot
from nbgui.gui.widgets.columns import Column

# The current result has its class's colour. Every second one of the others is dashed.
OTHER_COLOURS = ("text", "accent", "good", "problem", "faint")
_ROWS = "Rows"
_SPAN = (-0.025, 1.025)


class CurveKind(Enum):
    ROC = "ROC"
    PRECISION_RECALL = "Precision–recall"
    CALIBRATION = "Calibration"


_TITLES = {
    CurveKind.ROC: ("False alarms among the other rows (FP rate)", "Share of the class found (recall)"),
    CurveKind.PRECISION_RECALL: ("Share of the class found (recall)", "Right when it says so (precision)"),
    CurveKind.CALIBRATION: ("Probability that the model gave", "Share really in the class"),
}


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    colour: Colour
    curves: Curves
    roc_area: float
    prc_area: float

    def points(self, kind: CurveKind) -> tuple[Floats, Floats]:
        curves = self.curves
        if kind is CurveKind.CALIBRATION:
            return curves.calibration.predicted, curves.calibration.observed
        if kind is CurveKind.ROC:
            return curves.false_positive_rate, curves.recall
        # Each precision holds for the gain in recall that led to it, as in the area.
        return curves.recall.repeat(2)[1:-1], curves.precision.repeat(2)[2:]

    def caption(self, kind: CurveKind) -> str:
        areas = {CurveKind.ROC: self.roc_area, CurveKind.PRECISION_RECALL: self.prc_area}
        return f"{fixed(areas[kind])}  {self.name}" if kind in areas else self.name


class CurvePlot(Plot):
    paper_shape = 0.72

    def __init__(self) -> None:
        super().__init__("Curves", zoom="xy", read_out=self._read_out)
        self._kind = CurveKind.ROC
        self._series: Sequence[Series] = ()

    def show_curves(
        self, kind: CurveKind, series: Sequence[Series], decision: Decision, threshold: float
    ) -> None:
        """The first series is the current result, whose decision is marked."""
        self._kind, self._series = kind, series
        marks = _guides(kind, decision, threshold)
        keys: list[Key] = []
        for place, one in reversed(list(enumerate(series))):
            dashed = place > 0 and place % 2 == 0
            fill = 0.1 * (place == 0 and kind is not CurveKind.CALIBRATION)
            x, y = one.points(kind)
            marks.append(
                Curve(x, y, colour=one.colour, width=1.2 if place else 2.4, dashed=dashed, fill=fill)
            )
            keys.insert(0, Key(one.caption(kind), one.colour, shape="dashed" if dashed else "line"))
        marks += _dots(kind, series[0], decision)
        if kind is not CurveKind.CALIBRATION:
            keys.insert(0, Key("Area:"))
        across, up = (
            Axis(title, _SPAN, format=lambda share: f"{100 * share:z.4g}%") for title in _TITLES[kind]
        )
        self.draw(marks, across, up, legend=keys)

    def numbers(self) -> list[Column]:
        """One result after another."""
        tables = [_figures(self._kind, one.curves) for one in self._series]
        if not tables:
            return []
        lengths = (len(next(iter(table.values()))) for table in tables)
        names = [one.name for one, length in zip(self._series, lengths, strict=True) for _ in range(length)]
        figures = (Column(title, np.concatenate([table[title] for table in tables])) for title in tables[0])
        return [Column("Result", names), *figures]

    def note(self) -> str:
        dots = " A larger dot stands for more rows." * (self._kind is CurveKind.CALIBRATION)
        return f"The class is told from all other rows together.{dots}"

    def _read_out(self, x: float, y: float) -> list[Key]:
        """The point of any curve that is nearest to the pointer."""
        nearest = []
        for one in self._series:
            across, up = one.points(self._kind)
            distances = np.hypot(across - x, up - y)
            if not np.isnan(distances).all():
                place = int(np.nanargmin(distances))
                nearest.append((distances[place], one, place))
        if not nearest:
            return []
        _, one, place = min(nearest, key=lambda found: found[0])
        return [Key(one.name, one.colour, shape="line"), *_facts(self._kind, one.curves, place)]


def _guides(kind: CurveKind, decision: Decision, threshold: float) -> list[Mark]:
    """What chance, or for calibration perfection, would give."""
    inside, outside = decision.confusion.sum(axis=1)
    if inside == 0 or (outside == 0 and kind is CurveKind.ROC):
        why = "No tested row is of this class." if inside == 0 else "Every tested row is of this class."
        return [Text(0.5, 0.5, why, colour="muted")]
    if kind is CurveKind.PRECISION_RECALL:
        share = inside / (inside + outside)
        line, words = ([0, 1], [share, share]), Text(0.02, share, "chance", colour="muted", anchor=(0, 1))
    else:
        name = "chance" if kind is CurveKind.ROC else "perfect"
        line, words = ([0, 1], [0, 1]), Text(0.7, 0.7, name, colour="muted", anchor=(0, 0))
    marks = [Curve(*line, colour="faint", width=1, dashed=True), words]
    return (
        [*marks, Rule(threshold, label="threshold", screen_only=True)]
        if kind is CurveKind.CALIBRATION
        else marks
    )


def _dots(kind: CurveKind, current: Series, decision: Decision) -> list[Mark]:
    if kind is CurveKind.CALIBRATION:
        bins = current.curves.calibration
        sizes = 5 + 13 * np.sqrt(bins.weights / bins.weights.max())
        return [
            Points(x, y, size=size, colour=current.colour)
            for x, y, size in zip(bins.predicted, bins.observed, sizes, strict=True)
        ]
    if kind is CurveKind.ROC:
        spot = decision.false_positive_rate, decision.recall
    else:
        spot = decision.recall, decision.precision
    rings = (17, "surface"), (12, current.colour)
    return [Points(*spot, size=size, colour=colour, screen_only=True) for size, colour in rings]


def _figures(kind: CurveKind, curves: Curves) -> dict[str, Floats]:
    if kind is CurveKind.CALIBRATION:
        bins = curves.calibration
        return {
            "Probability given": bins.predicted,
            "Really in the class": bins.observed,
            _ROWS: bins.weights,
        }
    return {
        "Threshold": np.where(
            np.isinf(curves.thresholds), np.nan, curves.thresholds
        ),  # The first point has none.
        "Recall": curves.recall,
        "FP rate": curves.false_positive_rate,
        "Precision": curves.precision,
    }


def _facts(kind: CurveKind, curves: Curves, place: int) -> list[Key]:
    place = place // 2 + 1 if kind is CurveKind.PRECISION_RECALL else place
    return [
        Key(name, value=(amount if name is _ROWS else percent)(values[place]))
        for name, values in _figures(kind, curves).items()
    ]
