"""What the user can choose about a model."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

from nbgui.core.errors import UserError

MAX_BINS = 1_000
MOST_WEIGHT = 100


class ModelKind(StrEnum):
    AUTO = "auto"
    CLASSIC = "classic"
    TEXTBOOK = "textbook"

    @property
    def label(self) -> str:
        return self.value.capitalize()


class Prior(StrEnum):
    SMOOTHED = "smoothed"
    OBSERVED = "observed"
    UNIFORM = "uniform"


@dataclass(frozen=True)
class ModelOptions:
    """By default those of Weka's NaiveBayes. The program itself starts with AUTO."""

    numeric: str = "normal"  # the key of a family of estimators
    prior: Prior = Prior.SMOOTHED
    smoothing: float = 1.0
    bandwidth: float = 1.0
    round_to_precision: bool = True
    weka_rounding: bool = False  # Exactly as Weka, faults included.
    # (attribute index, its estimator) where the user has chosen one. Auto heeds these too.
    overrides: tuple[tuple[int, str], ...] = ()
    model: ModelKind = ModelKind.CLASSIC
    # For Auto: (attribute index, its weight) where that is not to be learned.
    weights: tuple[tuple[int, float], ...] = ()

    def __post_init__(self) -> None:
        if not 0 <= self.smoothing <= 1e100:
            raise UserError(f"Smoothing must be a number from 0 up, not {self.smoothing:g}.")
        if not 0 < self.bandwidth <= 1e100:
            raise UserError(f"The bandwidth factor must be a number above 0, not {self.bandwidth:g}.")
        if not all(0 <= weight <= MOST_WEIGHT for _, weight in self.weights):
            raise UserError(f"A weight must be a number from 0 to {MOST_WEIGHT:,}.")

    @property
    def is_auto(self) -> bool:
        return self.model is ModelKind.AUTO

    @property
    def is_textbook(self) -> bool:
        """Deviations then divide by n − 1, and a likelihood of 0 is exactly that."""
        return self.model is ModelKind.TEXTBOOK

    @property
    def word_smoothing(self) -> float:
        """Textbooks always add one to the counts of words, or most texts would rule out every class."""
        return self.smoothing or float(self.is_textbook)

    def of_kind(self, kind: ModelKind, earlier: "ModelOptions | None" = None) -> Self:
        """Textbook has settings of its own. Entering or leaving it takes the `earlier` ones, or defaults."""
        if self.is_textbook == (kind is ModelKind.TEXTBOOK):
            return replace(self, model=kind)
        fresh = earlier or (ModelOptions() if self.is_textbook else TEXTBOOK)
        return replace(self, model=kind, **{name: getattr(fresh, name) for name in _PRESET})

    def in_force(self) -> "ModelOptions":
        """Without the other kind of model's options, which are only kept for a return to it."""
        if self.is_auto:
            return ModelOptions(
                prior=Prior.OBSERVED, overrides=self.overrides, model=self.model, weights=self.weights
            )
        return replace(self, weights=()) if self.weights else self

    def classic(self, numeric: str) -> Self:
        """With this estimator for all numbers."""
        kind = ModelKind.CLASSIC if self.is_auto else self.model
        return replace(self, model=kind, numeric=numeric, overrides=(), weights=())

    @cached_property
    def _overridden(self) -> dict[int, str]:
        return dict(self.overrides)

    @property
    def fixed(self) -> list[int]:
        """The attributes with an estimator or a weight of their own."""
        return sorted({index for index, _ in (*self.overrides, *self.weights)})

    def left_to_auto(self, index: int) -> bool:
        return self.is_auto and index not in self._overridden

    def estimator_for(self, index: int) -> str:
        return self._overridden.get(index, self.numeric)

    def overriding(self, index: int, numeric: str | None) -> Self:
        """With this estimator for one attribute; None makes it follow the rest again."""
        return replace(self, overrides=_with_entry(self.overrides, index, numeric))

    def weighing(self, index: int, weight: float | None) -> Self:
        """With this weight for one attribute; None has Auto learn it again."""
        return replace(self, weights=_with_entry(self.weights, index, weight))


def _with_entry(entries: tuple[tuple[int, Any], ...], index: int, value: Any) -> tuple[tuple[int, Any], ...]:
    return tuple(sorted(entry for entry in {**dict(entries), index: value}.items() if entry[1] is not None))


AUTO = ModelOptions(model=ModelKind.AUTO)
TEXTBOOK = ModelOptions(
    prior=Prior.OBSERVED, smoothing=0.0, round_to_precision=False, model=ModelKind.TEXTBOOK
)
_PRESET = "numeric", "prior", "smoothing", "bandwidth", "round_to_precision", "weka_rounding"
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
    """What is learned about an attribute before its estimator is."""

    fill_mean: bool = False
    cut: CutRule | None = None
    fill_mode: bool = False
    least_rows: int = 0  # Labels that fewer rows have become one group, before the mode is found.
