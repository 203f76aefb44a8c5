"""What the user can choose about a model."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from nbgui.core.errors import UserError

MAX_BINS = 1_000


class Numeric(StrEnum):
    NORMAL = "normal"
    KERNEL = "kernel"
    DISCRETIZE = "discretize"


class Prior(StrEnum):
    SMOOTHED = "smoothed"
    OBSERVED = "observed"
    UNIFORM = "uniform"


@dataclass(frozen=True)
class ModelOptions:
    numeric: Numeric = Numeric.NORMAL
    prior: Prior = Prior.SMOOTHED
    smoothing: float = 1.0
    bandwidth: float = 1.0
    # Both of these concern the normal estimator alone.
    round_to_precision: bool = True
    weka_rounding: bool = False
    # (attribute index, its estimator) where that differs from `numeric`.
    overrides: tuple[tuple[int, Numeric], ...] = ()

    def __post_init__(self) -> None:
        if not 0 <= self.smoothing <= 1e100:
            raise UserError(f"Smoothing must be a number from 0 up, not {self.smoothing:g}.")
        if not 0 < self.bandwidth <= 1e100:
            raise UserError(f"The bandwidth factor must be a number above 0, not {self.bandwidth:g}.")

    def estimator_for(self, index: int) -> Numeric:
        return dict(self.overrides).get(index, self.numeric)

    def overriding(self, index: int, numeric: Numeric | None) -> Self:
        """With this estimator for one attribute; None makes it follow the rest again."""
        chosen = {**dict(self.overrides), index: numeric}
        return replace(self, overrides=tuple(sorted((i, n) for i, n in chosen.items() if n is not None)))


class CutMethod(StrEnum):
    MDL = "mdl"
    EQUAL_WIDTH = "width"
    EQUAL_FREQUENCY = "frequency"
    MANUAL = "manual"


@dataclass(frozen=True)
class CutRule:
    method: CutMethod = CutMethod.MDL
    bins: int = 10
    cuts: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if not 1 <= self.bins <= MAX_BINS or len(self.cuts) >= MAX_BINS:
            raise UserError(f"The number of bins must be from 1 to {MAX_BINS:,}.")
        if not all(map(math.isfinite, self.cuts)):
            raise UserError("Every cut must be an ordinary number.")


@dataclass(frozen=True)
class Treatment:
    """What is learned about an attribute before its estimator is, in the order of the fields."""

    fill_mean: bool = False
    cut: CutRule | None = None
    fill_mode: bool = False
