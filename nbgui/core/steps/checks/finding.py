"""What the checks take and give."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from nbgui.core.data.dataset import Attribute
from nbgui.core.data.summary import Census
from nbgui.core.steps.base import Step
from nbgui.core.steps.columns import TreatAsMissing


@dataclass(frozen=True)
class Finding:
    # The same after other steps have changed the sentence's figures, so that it can stay dismissed.
    key: tuple[object, ...]
    sentence: str
    remedy: str  # The words on the button.
    fix: Step
    attribute: int | None = None  # Where to look.
    kind: str = ""  # Shared by findings that say the same of different attributes.


def joint_fix(findings: Sequence[Finding]) -> list[TreatAsMissing]:
    """The fixes of findings of one kind, with one step for all attributes that have the same values."""
    having: dict[tuple[str, ...], list[int]] = {}
    for finding in findings:
        assert isinstance(finding.fix, TreatAsMissing)
        having.setdefault(finding.fix.values, []).extend(finding.fix.attributes)
    return [TreatAsMissing(tuple(sorted(indices)), values) for values, indices in having.items()]


@dataclass(frozen=True)
class Column:
    """The few figures that are kept of an attribute's census."""

    index: int
    attribute: Attribute
    present: int
    distinct: int
    span: float
    # The chance that two rows agree in it.
    agreement: float

    @classmethod
    def of(cls, index: int, attribute: Attribute, census: Census) -> Self:
        span = float(census.values[-1]) - float(census.values[0]) if len(census.values) else 0.0
        rows = len(attribute.values)
        agreement = (int(census.rows @ census.rows) + census.missing**2 - rows) / max(1, rows * (rows - 1))
        return cls(index, attribute, census.present, len(census.values), span, agreement)


def shortened(name: str) -> str:
    return name if len(name) <= 40 else name[:39] + "…"
