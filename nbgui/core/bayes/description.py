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

    def precision(self, class_count: int) -> tuple[Parameter, ...]:
        """As a parameter, if values are rounded to it."""
        step = Parameter("Precision", "precision-step", self.lattice.precision.repeat(class_count))
        return (step,) if self.rounded else ()


@dataclass(frozen=True)
class Working:
    """above / below = result, where `below` or both may be empty. A note goes with the result."""

    result: str = ""
    above: str = ""
    below: str = ""
    note: str = ""

    def __str__(self) -> str:
        sum_ = "/".join(map(_bracketed, (self.above, self.below))) if self.below else self.above
        return " = ".join(filter(None, [sum_, self.result])) + (f" ({self.note})" if self.note else "")


def _bracketed(text: str) -> str:
    return f"({text})" if "+" in text or "×" in text else text
