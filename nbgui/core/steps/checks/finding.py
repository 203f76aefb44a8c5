"""What the checks take and give."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from nbgui.core.data.dataset import Attribute
from nbgui.core.data.summary import ValueCounts
from nbgui.core.formatting import short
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
    gives_away: bool = False  # Whether it is about attributes that give the class away.


def joint_fix(findings: Sequence[Finding]) -> list[Step]:
    """The fixes of findings of one kind, with one step for all attributes that have the same values."""
    having: dict[tuple[str, ...], list[int]] = {}
    others = []
    for finding in findings:
        if isinstance(finding.fix, TreatAsMissing):
            having.setdefault(finding.fix.values, []).extend(finding.fix.attributes)
        else:
            others.append(finding.fix)
    return [*(TreatAsMissing(tuple(sorted(indices)), values) for values, indices in having.items()), *others]


@dataclass(frozen=True)
class ColumnFigures:
    """The few figures that are kept of an attribute's value counts."""

    index: int
    attribute: Attribute
    present: int
    distinct: int
    span: float
    # The chance that two rows agree in it.
    agreement: float

    @classmethod
    def of(cls, index: int, attribute: Attribute, counts: ValueCounts) -> Self:
        span = float(counts.values[-1]) - float(counts.values[0]) if len(counts.values) else 0.0
        rows = len(attribute.values)
        agreement = (int(counts.rows @ counts.rows) + counts.missing**2 - rows) / max(1, rows * (rows - 1))
        return cls(index, attribute, counts.present, len(counts.values), span, agreement)


def shortened(name: str) -> str:
    return short(name, 40)
