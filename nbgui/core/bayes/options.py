"""What the user can choose about a model."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

from nbgui.core.errors import UserError

MAX_BINS = 1_000


class Prior(StrEnum):
    SMOOTHED = "smoothed"
    OBSERVED = "observed"
    UNIFORM = "uniform"


@dataclass(frozen=True)
class ModelOptions:
    numeric: str = "normal"  # the key of a family of estimators
    prior: Prior = Prior.SMOOTHED
    smoothing: float = 1.0
    bandwidth: float = 1.0
    round_to_precision: bool = True
    weka_rounding: bool = False  # Exactly as Weka, faults included.
    # (attribute index, its estimator) where that differs from `numeric`.
    overrides: tuple[tuple[int, str], ...] = ()

    def __post_init__(self) -> None:
        if not 0 <= self.smoothing <= 1e100:
            raise UserError(f"Smoothing must be a number from 0 up, not {self.smoothing:g}.")
        if not 0 < self.bandwidth <= 1e100:
            raise UserError(f"The bandwidth factor must be a number above 0, not {self.bandwidth:g}.")

    @cached_property
    def _overridden(self) -> dict[int, str]:
        return dict(self.overrides)

    def estimator_for(self, index: int) -> str:
        return self._overridden.get(index, self.numeric)

    def overriding(self, index: int, numeric: str | None) -> Self:
        """With this estimator for one attribute; None makes it follow the rest again."""
        chosen = {**self._overridden, index: numeric}
        return replace(self, overrides=tuple(sorted((i, n) for i, n in chosen.items() if n is not None)))


# These act on what a classic estimator has learned, and change none of it.
TUNABLE: dict[str, Any] = {"prior": Prior.SMOOTHED, "smoothing": 1.0, "bandwidth": 1.0}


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
