"""What a model that knows only two attributes decides, over a plane and for the rows on it."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from nbgui.core.arrays import Bools, Floats, Ints, sampled
from nbgui.core.bayes.decision import LIKELIEST, Rule
from nbgui.core.bayes.model import Model
from nbgui.core.bayes.scoring import posterior
from nbgui.core.data.dataset import Attribute
from nbgui.core.data.labels import label_rows
from nbgui.core.insight.case import usual_span
from nbgui.core.work import Progress, silent

MOST_POINTS = 3_000
MOST_LABELS = 30
JITTER = 0.34
_FEW_NUMBERS = 10
# Cells along each side of the grid, unless that would make more probabilities than the second number.
_CELLS, _PROBABILITIES = 480, 2_500_000


@dataclass(frozen=True, eq=False)
class Side:
    """An attribute along one side of the plane. Labels stand at 0, 1, 2, …"""

    index: int
    attribute: Attribute
    span: tuple[float, float]
    codes: Ints | None  # the labels that are shown, ascending; None for numbers
    jitter: float  # how far a point may be moved from its value

    @classmethod
    def of(cls, model: Model, index: int) -> Self:
        attribute = model.training.table.attributes[index]
        if not attribute.kind.has_labels:
            low, high = usual_span(attribute)
            jitter = _jitter_of_numbers(attribute)
            margin = (high - low) / 25 + jitter
            return cls(index, attribute, (low - margin, high + margin), None, jitter)
        codes = np.sort(np.argsort(-label_rows(attribute), kind="stable")[:MOST_LABELS])
        return cls(index, attribute, (-0.5, max(1, len(codes)) - 0.5), codes, JITTER)

    @property
    def labels(self) -> list[str] | None:
        return None if self.codes is None else [self.attribute.labels[code] for code in self.codes]

    def grid(self, cells: int) -> Floats:
        """The attribute's value in the middle of each cell. Labels get a whole number of cells each."""
        if self.codes is None:
            return self.span[0] + (np.arange(cells) + 0.5) / cells * (self.span[1] - self.span[0])
        codes = self.codes.astype(float) if len(self.codes) else np.array([np.nan])
        return codes.repeat(max(1, cells // len(codes)))

    def cell(self, place: float, cells: int) -> int:
        share = (place - self.span[0]) / (self.span[1] - self.span[0])
        return min(max(int(share * cells), 0), cells - 1)

    def shows(self, rows: Ints) -> Bools:
        values = self.attribute.values[rows]
        if self.codes is not None:
            return np.isin(values, self.codes)
        inside: Bools = (values >= self.span[0]) & (values <= self.span[1])
        return inside

    def places(self, rows: Ints, random: np.random.Generator) -> Floats:
        """Where the rows are drawn."""
        values = self.attribute.values[rows]
        places = values if self.codes is None else self.codes.searchsorted(values)
        return places + random.uniform(-self.jitter, self.jitter, len(rows))


@dataclass(frozen=True, eq=False)
class Plane:
    model: Model  # restricted to the two attributes
    rule: Rule
    across: Side
    up: Side
    # [class, line, column], from the bottom left.
    probabilities: Floats
    # Each [line, column]: the class decided on, and its lead over the next, from 0 to 1.
    regions: Ints
    leads: Floats
    # One entry for each point.
    rows: Ints
    x: Floats
    y: Floats
    actual: Ints
    predicted: Ints
    # How many rows could be points, and how many others lack a value or lie outside the sides.
    eligible_rows: int
    absent_rows: int

    @property
    def mistakes(self) -> Bools:
        mistakes: Bools = self.actual != self.predicted
        return mistakes

    def probabilities_at(self, x: float, y: float) -> Floats:
        """[class] in the cell that holds a place on the plane."""
        lines, columns = self.regions.shape
        return self.probabilities[:, self.up.cell(y, lines), self.across.cell(x, columns)]

    def nearest(self, x: float, y: float, reach: tuple[float, float]) -> int | None:
        """The point nearest to a place, among those within the ellipse of this reach."""
        distances = np.hypot((self.x - x) / reach[0], (self.y - y) / reach[1])
        return int(distances.argmin()) if (distances <= 1).any() else None


def plane(
    model: Model, first: int, second: int, progress: Progress = silent, rule: Rule = LIKELIEST
) -> Plane:
    model = model.restricted_to([first, second])
    across, up = Side.of(model, first), Side.of(model, second)
    progress(0.2)
    cells = min(_CELLS, math.isqrt(_PROBABILITIES // len(model.class_weights)))
    chances = posterior(model.scores({first: across.grid(cells)[None, :], second: up.grid(cells)[:, None]}))
    regions = rule.decide(chances)
    progress(0.6)
    candidates = np.flatnonzero(model.training.learned_rows)
    eligible = candidates[across.shows(candidates) & up.shows(candidates)]
    rows, random = sampled(eligible, MOST_POINTS), np.random.default_rng(1)
    values = {side.index: side.attribute.values[rows].astype(float) for side in (across, up)}
    return Plane(
        model,
        rule,
        across,
        up,
        chances,
        regions,
        _leads(chances, regions),
        rows,
        across.places(rows, random),
        up.places(rows, random),
        model.training.classes[rows],
        rule.decide(posterior(model.scores(values))),
        len(eligible),
        len(candidates) - len(eligible),
    )


def _jitter_of_numbers(attribute: Attribute) -> float:
    """Many rows on a few numbers, such as grades, would hide each other as they do on labels."""
    distinct = attribute.ranking.values
    if not 1 < len(distinct) <= min(_FEW_NUMBERS, len(attribute.values) / _FEW_NUMBERS):
        return 0.0
    return float(np.diff(distinct / 2).min()) * JITTER


def _leads(chances: Floats, regions: Ints) -> Floats:
    others = chances.copy()
    np.put_along_axis(others, regions[None], 0, axis=0)
    own = np.take_along_axis(chances, regions[None], axis=0)[0]
    leads: Floats = np.maximum(own - others.max(axis=0), 0)
    return leads
