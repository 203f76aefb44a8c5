"""The accuracy or the cost with its interval, beside the baseline and the single folds."""

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSizePolicy

from nbgui.core.arrays import Floats
from nbgui.core.evaluation.evaluate import Result
from nbgui.core.evaluation.score import spread_of
from nbgui.core.formatting import fixed, percent
from nbgui.gui.look import theme
from nbgui.gui.plots.axes import Axis
from nbgui.gui.plots.keys import Key
from nbgui.gui.plots.marks import Mark, Points, Rule, Segments, Text
from nbgui.gui.plots.plot import Plot
from nbgui.gui.widgets.columns import Column

_MOST_FOLDS_DRAWN = 500


class SpreadPlot(Plot):
    def __init__(self) -> None:
        self._lines: list[Key] = []
        self._numbers: list[Column] = []
        super().__init__("Accuracy and its spread", zoom="", read_out=lambda x, y: self._lines)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return QSize(300, round(theme.scaled(190)))

    def minimumSizeHint(self) -> QSize:
        return QSize(200, round(theme.scaled(136)))

    def numbers(self) -> list[Column]:
        return self._numbers

    def note(self) -> str:
        return "The bar is the 95% interval."

    def paper_height(self, width: int) -> int:
        return 170

    def show_result(self, result: Result) -> None:
        found = spread_of(result)
        title, text = ("Cost per row", fixed) if result.rule.costs else ("Accuracy", percent)
        folds = found.folds
        # A fold of one row is simply right or wrong, which shows no spread.
        in_folds = 1 < len(folds) < len(result.predictions.rows)
        folds = folds[~np.isnan(folds)] if in_folds else np.zeros(0)
        level = int(in_folds)
        marks = interval_marks(level, found.value, found.low, found.high, "accent")
        marks.append(scattered(0, folds[:_MOST_FOLDS_DRAWN], "muted"))
        drawn, baseline = np.append(folds, [found.low, found.high]), f"baseline {text(found.baseline)}"
        # A baseline that lies far below would squeeze the folds into one spot.
        if drawn.min() - found.baseline > 1.5 * np.ptp(drawn):
            marks.append(Text(drawn.min(), level + 0.9, f"← {baseline}", colour="muted", anchor=(1, 0)))
        else:
            anchor = (-0.05 if found.baseline < found.value else 1.05), 0
            marks += [
                Rule(found.baseline),
                Text(found.baseline, level + 0.9, baseline, colour="muted", anchor=anchor),
            ]
            drawn = np.append(drawn, found.baseline)
        self.setAccessibleName(f"{title} and its spread")
        self._lines = [
            Key(title, "accent", text(found.value)),
            Key("95% interval", None, f"{text(found.low)} to {text(found.high)}"),
            Key("Baseline", None, text(found.baseline)),
        ]
        if in_folds:
            self._lines += [
                Key("Folds", "muted", f"{text(folds.min())} to {text(folds.max())}"),
                Key("Their standard deviation", None, text(folds.std(ddof=min(1, len(folds) - 1)))),
            ]
        each = found.folds[: len(found.folds) * in_folds]
        blank = [np.nan] * (len(each) + 1)
        self._numbers = [
            Column("What", ["Overall", "Baseline", *(f"Fold {at + 1}" for at in range(len(each)))]),
            Column(title, [found.value, found.baseline, *each]),
            Column("95% from", [found.low, *blank]),
            Column("95% to", [found.high, *blank]),
        ]
        across = _cost_axis(drawn) if result.rule.costs else accuracy_axis(drawn)
        self.draw(marks, across, Axis(span=(-0.5, level + 0.9), labels=["Each fold", "Overall"][1 - level :]))


def interval_marks(level: float, value: float, low: float, high: float, colour: str) -> list[Mark]:
    return [
        Segments(low, level, high, level, width=8, colour=colour, opacity=0.3),
        Points(value, level, size=11, colour=colour),
    ]


def scattered(level: float, values: Floats, colour: str, height: float = 0.5) -> Points:
    """Equal values stand above one another."""
    _, groups, sizes = np.unique(values.round(9), return_inverse=True, return_counts=True)
    places = np.argsort(np.argsort(groups, kind="stable")) - (sizes.cumsum() - sizes)[groups]
    offsets = (places - (sizes[groups] - 1) / 2) * height / max(sizes.max(initial=0) - 1, 3)
    return Points(values, level + offsets, size=6, colour=colour, opacity=0.6)


def accuracy_axis(values: Floats) -> Axis:
    low, high = float(values.min()), float(values.max())
    margin = max(0.1 * (high - low), 0.002)
    span = max(low - margin, -0.02), min(high + margin, 1.02)
    return Axis(
        "Accuracy", span, format=lambda share: f"{100 * share:z.4g}%" if 0 <= share < 1 + 1e-9 else ""
    )


def _cost_axis(values: Floats) -> Axis:
    margin = 0.1 * float(np.ptp(values)) or 0.1
    return Axis(
        "Cost per row (lower is better)", (float(values.min()) - margin, float(values.max()) + margin)
    )
