"""What Auto has learned, as terms that describe themselves."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, Self, TypeVar

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.bayes.auto.estimators import Shape
from nbgui.core.bayes.auto.pairs import Pair
from nbgui.core.bayes.auto.scale import LabelScale
from nbgui.core.bayes.auto.single import Single
from nbgui.core.bayes.coding import Coding
from nbgui.core.bayes.counting import Folds
from nbgui.core.bayes.description import Counts, Curves, Grid, Parameter, Quantity, Working
from nbgui.core.bayes.lattice import FARTHEST_STEP, Lattice
from nbgui.core.bayes.tally import Tally
from nbgui.core.bayes.term import TURNED_DOWN, Term
from nbgui.core.data.dataset import Attribute
from nbgui.core.formatting import number, quoted

Learned = TypeVar("Learned", Single, Pair)

# Each shape's title, and what is said of choosing it.
_WORDS = {
    Shape.TREND: ("Trend", "Auto chose a steady trend"),
    Shape.BELLS: ("Bells", "Auto chose a bell for each class over the ranks"),
    Shape.KERNEL: ("Free curve", "Auto chose a free curve"),
    Shape.COUNTS: ("Counts", "Auto counts each value"),
}
# From this correlation of their evidence, an attribute is said to repeat another.
_REPEATS = 0.35


@dataclass(frozen=True, eq=False)
class _AutoTerm(Term, Generic[Learned]):
    """Its evidence compares a class with all classes together, which changes no chance."""

    weight: float
    learned: Learned
    codings: tuple[Coding, ...]  # what the steps do to each column

    def evidence(self, *values: Floats) -> Floats:
        if self.weight == 0:
            return np.zeros((len(self.learned.counts), len(values[0])))
        return self.weight * self.learned.evidence(*self._coded(values))

    def learn(self, attributes: Sequence[Attribute], rows: Folds) -> Self:
        counted = rows.classes >= 0
        values = self._coded([attribute.numbers[counted] for attribute in attributes])
        weights = None if rows.weights is None else rows.weights[counted]
        return replace(self, learned=self.learned.learn(values, rows.classes[counted], weights))

    def forget(self) -> Self:
        return replace(self, learned=self.learned.forget())

    @property
    def seen(self) -> Floats:
        return self.learned.seen

    def _coded(self, values: Sequence[Floats]) -> list[Floats]:
        return [coding.apply(own[None])[0] for coding, own in zip(self.codings, values, strict=True)]


@dataclass(frozen=True, eq=False)
class SingleTerm(_AutoTerm[Single]):
    # The attribute whose evidence is most like its own, and how much. None if its weight was not learned.
    closest: Callable[[], tuple[int, float] | None] | None

    def log_likelihood(self, *values: Floats) -> Floats:
        (coded,) = self._coded(values)
        known, logs = np.isfinite(coded), np.zeros((len(self.seen), len(coded)))
        if isinstance(self.learned.scale, LabelScale):
            found = self.learned.label_probabilities[:, coded[known].astype(int)]
        else:
            found = self.learned.density(coded[known])
        logs[:, known] = np.log(np.maximum(found, np.finfo(float).tiny))
        return logs

    @property
    def title(self) -> str:
        return _WORDS[self.learned.estimator.shape][0]

    def shape(self) -> Counts | Curves:
        single, cuts = self.learned, self.codings[0].cuts
        if isinstance(single.scale, LabelScale):
            shares = single.label_probabilities
            coded = None if cuts is None else cuts[0], self.codings[0].grouping
            return Counts(single.label_counts, shares * self.seen[:, None], shares, *coded)
        density, nodes = single.density, single.scale.nodes
        # The ratios between the classes bend at the nodes, and the outline around its bells.
        centres = np.append(density.outline.centres, nodes[1:]) / 2
        widths = np.append(density.outline.widths / 2, np.diff(nodes / 2))
        unit = float(np.median(widths)) if len(widths) else 1.0
        unit = max(unit, float(np.abs(centres).max(initial=0)) / FARTHEST_STEP, 1e-306)
        lattice = Lattice(np.array([unit]), np.array([nodes[len(nodes) // 2] / unit]))
        steps, levels = lattice.steps(2 * centres, rounded=False)[0], np.frexp(widths / unit)[1]
        bumps = [(np.sort(steps[levels == level]), 2.0**level) for level in np.unique(levels)]
        return Curves(lattice, False, bumps, piles=(density.piles, density.pile_masses), by_rank=True)

    def parameters(self) -> tuple[Parameter, ...]:
        if isinstance(scale := self.learned.scale, LabelScale):
            return ()
        reached = self.learned.counts[:, : scale.size].cumsum(axis=1)
        quartiles = (
            scale.nodes[(reached < share * reached[:, -1:]).sum(axis=1)] for share in (0.25, 0.5, 0.75)
        )
        names = "Lower quarter", "Middle", "Upper quarter"
        return tuple(
            Parameter(name, "quartiles", np.where(self.seen > 0, values, np.nan), quantity=Quantity.VALUE)
            for name, values in zip(names, quartiles, strict=True)
        )

    def working(self, of_class: int, *values: float) -> Working | None:
        (coded,) = self._coded([np.array(values)])
        ratio = math.exp(self.learned.evidence(coded)[of_class, 0])
        if math.isnan(coded[0]):
            note = "for being unknown"
            return Working(above=number(ratio), note=note) if self.learned.missing_gain else None
        shape, own = self.shape(), math.exp(self.log_likelihood(np.array(values))[of_class, 0])
        if isinstance(shape, Curves) and shape.piles is not None and coded[0] in shape.piles[0]:
            own = shape.piles[1][of_class, shape.piles[0].searchsorted(coded[0])]
        if own < 1e-300:  # No training row was anything like it.
            return Working(above=number(ratio))
        return Working(above=number(own), below=number(own / ratio), note="class over all rows")

    def choice(self) -> str:
        single = self.learned
        words = _WORDS[single.estimator.shape][1]
        if single.estimator.shape is not Shape.COUNTS:
            words += ", which foretold unseen rows best"
        return f"{words}{', and a missing value is evidence too' if single.missing_gain else ''}."

    def weight_reason(self, name: Callable[[int], str]) -> str:
        if self.closest is None:
            return "that weight is fixed"
        if self.learned.on_trust:
            return "the rows are too few to show how much it should"
        if self.learned.gain <= 0 and self.weight < 0.5:
            return "alone it tells no more than luck would"
        if self.weight > 1.15:
            return "it tells more beside the others than its curves alone suggest"
        other, likeness = self.closest() or (0, 0.0)
        if self.weight < TURNED_DOWN and likeness >= _REPEATS:
            return f"{'much' if self.weight < 0.55 else 'some'} of it repeats {quoted(name(other))}"
        if self.weight < TURNED_DOWN:
            others = f"{quoted(name(other))} and others" if likeness >= _REPEATS / 3 else "the others"
            return f"it adds little to {others}" if self.weight < 0.3 else f"{others} tell part of it"
        return "its evidence is its own"

    def taken_as(self, attribute: Attribute, value: float) -> str:
        return self.codings[0].words(attribute, value)

    def as_learned(self, tally: Tally) -> Tally:
        return self.codings[0].fill(tally)


@dataclass(frozen=True, eq=False)
class PairTerm(_AutoTerm[Pair]):
    def log_likelihood(self, *values: Floats) -> Floats:
        return self.learned.evidence(*self._coded(values))

    def evidence_of_rows(self, attributes: Sequence[Attribute]) -> Floats:
        return self.evidence(*(attribute.numbers for attribute in attributes))

    @property
    def title(self) -> str:
        return "Joined pair"

    def shape(self) -> Grid:
        def places(side: int, values: Floats) -> Floats:
            below, _, way = self.learned.scales[side].between(self.codings[side].apply(values[None])[0])
            return below + way

        return Grid(self.weight * self.learned.table, places)

    def working(self, of_class: int, *values: float) -> Working | None:
        coded = self._coded(list(np.array(values)[:, None]))
        if np.isnan(coded).any():
            return None
        ratio = math.exp(self.learned.evidence(*coded)[of_class, 0])
        return Working(above=number(ratio), note="together over apart")

    def choice(self) -> str:
        return "Auto joins these two."

    def weight_reason(self, name: Callable[[int], str]) -> str:
        return "together they tell more than apart"
