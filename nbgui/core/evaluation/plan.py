"""How a model is to be tested."""

from dataclasses import dataclass
from enum import StrEnum

from nbgui.core.errors import UserError

MAX_REPEATS = 100


class Method(StrEnum):
    CROSS_VALIDATION = "cross-validation"
    SPLIT = "split"
    TRAINING_SET = "training set"
    TEST_FILE = "test file"


@dataclass(frozen=True)
class Plan:
    method: Method = Method.CROSS_VALIDATION
    seed: int = 1
    # Cross-validation:
    folds: int = 10
    leave_one_out: bool = False
    repeats: int = 1
    # Split:
    percent: float = 66.0
    shuffle: bool = True
    # Test file: its rows are only to be answered, so any classes that they have are not read.
    predicting: bool = False

    @property
    def in_effect(self) -> tuple[object, ...]:
        """The settings that its method uses. Two plans that agree in them test alike."""
        if self.method is Method.SPLIT:
            return self.method, self.percent, self.seed if self.shuffle else None
        if self.method is Method.CROSS_VALIDATION and not self.leave_one_out:
            return self.method, self.folds, self.repeats, self.seed
        return (self.method,)

    def __post_init__(self) -> None:
        if self.folds < 2:
            raise UserError(f"Cross-validation needs at least 2 folds, not {self.folds}.")
        if not 1 <= self.repeats <= MAX_REPEATS:
            raise UserError(f"The number of repeats must be from 1 to {MAX_REPEATS}, not {self.repeats}.")
        if not 0 < self.percent < 100:
            raise UserError(
                f"The share to train on must lie between 0 and 100 percent, not {self.percent:g}."
            )

    @property
    def rounds(self) -> int:
        """How many times each tested row is tested. Leaving one out is the same every time."""
        return self.repeats if self.method is Method.CROSS_VALIDATION and not self.leave_one_out else 1


PREDICTING = Plan(Method.TEST_FILE, predicting=True)
