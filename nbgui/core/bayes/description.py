"""What a term says about itself. Views and reports draw these, and never ask what kind of term it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nbgui.core.arrays import Floats
from nbgui.core.bayes.lattice import Lattice


@dataclass(frozen=True, eq=False)
class Parameter:
    """One figure for each class."""

    name: str
    glossary: str  # the key of its meaning
    values: Floats  # [class]; NaN where the class has none
    counts: Floats | None = None  # For a smoothed share, the weight that it was made from.


@dataclass(frozen=True, eq=False)
class Counts:
    """A likelihood for each label, or for each bin of a number. Arrays are [class, label]."""

    counted: Floats
    smoothed: Floats
    probabilities: Floats
    cuts: Floats | None = None


@dataclass(frozen=True, eq=False)
class Curves:
    """Where a numeric term's likelihood is worth a look. Places are in steps of the lattice."""

    lattice: Lattice
    rounded: bool  # Whether the likelihood is constant over each step.
    # Centres and their width: around these the curves bend.
    bumps: Sequence[tuple[Floats, float]]
    # Whether there is one bump for each class that has values, and its curve is taken to be that bell.
    assumes_bells: bool = False
    # Where the curves are sums of few pieces: from places to each class's logs [piece, place].
    pieces: Callable[[Floats], list[Floats]] | None = None
    # Values that hold a share of their own, beside the curves: ascending, and the shares [class, pile].
    piles: tuple[Floats, Floats] | None = None
    # Whether it goes by the values' order alone, so that an uneven axis misleads nobody.
    by_rank: bool = False

    def precision(self, class_count: int) -> tuple[Parameter, ...]:
        """As a parameter, if values are rounded to it."""
        step = Parameter("Precision", "precision-step", self.lattice.precision.repeat(class_count))
        return (step,) if self.rounded else ()


@dataclass(frozen=True, eq=False)
class Grid:
    """The evidence of two attributes together. Between the points of the grid it runs straight."""

    evidence: Floats  # [class, first place, second place]
    # From a side, 0 or 1, and its values to their places, which may be fractions.
    places: Callable[[int, Floats], Floats]


@dataclass(frozen=True)
class Working:
    """(above / below) ^ power = result, where all but the result may be empty. A note goes with it."""

    result: str = ""
    above: str = ""
    below: str = ""
    note: str = ""
    power: str = ""

    def __str__(self) -> str:
        sum_ = "/".join(map(_bracketed, (self.above, self.below))) if self.below else self.above
        if self.power and sum_:
            sum_ = f"({sum_})^{self.power}" if self.below else f"{sum_}^{self.power}"
        return " = ".join(filter(None, [sum_, self.result])) + (f" ({self.note})" if self.note else "")


def _bracketed(text: str) -> str:
    return f"({text})" if "+" in text or "×" in text else text
