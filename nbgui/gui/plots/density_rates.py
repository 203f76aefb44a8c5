"""How often each class occurs with each label or range: a lying bar for each, under one for all rows."""

import numpy as np

from nbgui.core.formatting import amount, counted, number, percent, quoted
from nbgui.core.insight.rates import Rates, rate_text
from nbgui.gui.plots.axes import Axis
from nbgui.gui.plots.density_marks import MOST_CLASSES, Names
from nbgui.gui.plots.density_scene import Drawing
from nbgui.gui.plots.keys import Key
from nbgui.gui.plots.marks import Bars, Mark, Rule
from nbgui.gui.widgets.columns import Column
from nbgui.gui.widgets.text import LEFT

_FEWEST_LANES = 5  # So that two labels do not get bars half as high as the picture.


class RateBars:
    """A class that is singled out is drawn alone, on an axis that suits even a rare one."""

    def __init__(self, rates: Rates, single: int | None) -> None:
        self._rates, self._single = rates, single
        self._names = "All rows", *rates.groups
        # [class, line]
        self._counts, self._shares = np.c_[rates.totals, rates.counts], np.c_[rates.overall, rates.shares]
        self._sizes = self._counts.sum(axis=0)
        # The class that the bars start with, and that the overall rate is marked for.
        self._first = rates.minority if single is None else single
        largest = np.argsort(-rates.totals, kind="stable")[:MOST_CLASSES]
        drawn: list[int] = largest[rates.totals[largest] > 0].tolist() if single is None else [single]
        self._classes = sorted(drawn, key=lambda index: (index != self._first, index))

    def drawing(self) -> Drawing:
        rates, first, alone = self._rates, self._first, self._single is not None
        places = np.arange(len(self._names), dtype=float)[::-1]
        half, ends = 0.36 * min(1, len(places) / _FEWEST_LANES), np.zeros(len(places))
        marks: list[Mark] = []
        for index in self._classes:
            starts, ends = ends, ends + self._shares[index]
            drawn = np.where(ends > starts, ends, np.nan)
            marks.append(Bars(starts, drawn, places + half, places - half, colour=index, opacity=0.6))
            if index == first and not alone:
                rated = [own[-1:] for own in self._wordings(index)]
                marks.append(Names(starts, ends, places, rated, LEFT, colour=index))
            elif not alone:
                marks.append(Names(starts, ends, places, self._wordings(index), colour=index))
        # The axis runs on past the bars, for the words beside them.
        end = (float(ends.max()) or 1.0 if alone else 1.0) * (1.12 if first is None else 1.35)
        legend = [Key(rates.classes[index], index) for index in sorted(self._classes)]
        beside = [[counted(size, "row"), amount(size)] for size in self._sizes]
        if first is not None:
            beside, overall = self._wordings(first), float(rates.overall[first])
            marks.append(Rule(overall, colour="text"))
            text = f"{quoted(rates.classes[first])} in all rows: {rate_text(overall)}"
            legend.append(Key(text, "text", shape="dashed", width=1))
        starts = np.maximum(ends, ends[0]) if alone else np.ones(len(places))
        marks.append(Names(starts, np.full(len(places), end), places, beside, LEFT, colour="text"))
        title = f"Observed rate of {quoted(rates.classes[self._classes[0]])}" if alone else "Observed rate"
        across = Axis(title, (0, end), format=lambda share: f"{number(100 * share, 3)}%", possible=(0, 1))
        return Drawing(marks, across, Axis(rates.name, labels=self._names[::-1], lanes=True), legend)

    def class_at(self, x: float, y: float) -> int | None:
        place = int(np.searchsorted(self._shares[self._classes, self._line_at(y)].cumsum(), x))
        return self._classes[place] if place < len(self._classes) else self._single

    def read_out(self, x: float, y: float) -> list[Key]:
        at, under = self._line_at(y), self.class_at(x, y)
        counts = self._counts[:, at]
        order = sorted(np.flatnonzero(counts).tolist(), key=lambda index: (index != under, -counts[index]))
        return [
            Key(self._names[at], value=counted(self._sizes[at], "row")),
            *(
                Key(self._rates.classes[i], i, f"{rate_text(self._shares[i, at])} ({amount(counts[i])})")
                for i in order
            ),
        ]

    def columns(self) -> list[Column]:
        columns = [Column(self._rates.name, self._names), Column("Rows", self._sizes, amount)]
        for index in np.flatnonzero(self._rates.totals).tolist():
            name = self._rates.classes[index]
            columns.append(Column(f"Rows of {name}", self._counts[index], amount))
            columns.append(Column(f"Rate of {name}", self._shares[index], percent))
        return columns

    def _line_at(self, y: float) -> int:
        return len(self._names) - 1 - min(max(round(y), 0), len(self._names) - 1)

    def _wordings(self, index: int) -> list[list[str]]:
        """For each line, the longest first."""
        name = self._rates.classes[index]
        figures = zip(
            map(rate_text, self._shares[index]), map(amount, self._counts[index]), self._sizes, strict=True
        )
        return [
            [f"{name}: {rate} ({count} of {amount(size)})", f"{rate} ({count} of {amount(size)})", rate]
            if index == self._first
            else [f"{name}: {rate} ({count})", f"{rate} ({count})", rate]
            for rate, count, size in figures
        ]
