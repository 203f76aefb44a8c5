"""What the training data says about the cells of a test or new file that can be read in two ways."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from nbgui.core.arrays import Floats
from nbgui.core.data.dataset import Attribute, Kind

Way = TypeVar("Way", str, bool)
_ROWS_SAMPLED = 2_000


@dataclass(frozen=True)
class Precedent:
    """Columns go by their names in the test or new file."""

    columns: Mapping[str, Attribute]
    # Those that the model uses.
    used: Collection[str]
    # Each column's decimal mark and whether its days come first, where the training data settled them.
    marks: Mapping[str, str]
    orders: Mapping[str, bool]
    units: Mapping[str, str]
    # None unless the training data was delimited text.
    separator: str | None

    def is_usual(self, name: str, number: float) -> bool:
        """Within a factor of 10 of the middle size in training. The other mark changes a number by 1,000."""
        sizes = self._sizes(name)
        return len(sizes) > 0 and bool(0.1 < abs(number) / float(np.median(sizes)) < 10)

    def is_outlandish(self, name: str, number: float) -> bool:
        """Over 100 times the largest in training."""
        sizes = self._sizes(name)
        return len(sizes) > 0 and bool(abs(number) / 100 > sizes.max())

    def _sizes(self, name: str) -> Floats:
        values = self.columns[name].values
        if self.columns[name].kind is not Kind.NUMERIC:
            return np.empty(0)
        sizes: Floats = np.abs(values[:: 1 + len(values) // _ROWS_SAMPLED])
        return sizes[sizes > 0]


def departures(proven: Mapping[str, Way], habits: Mapping[str, Way]) -> list[str]:
    """The columns whose own cells prove another way of writing than the training data's."""
    return [name for name, way in proven.items() if habits.get(name, way) != way]
