"""What the large picture of an attribute is to show, and what of it there is room for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.formatting import counted
from nbgui.core.insight.densities.estimate import Density, Estimate, Shares
from nbgui.gui.plots.density_marks import MOST_CLASSES, MOST_HISTOGRAMS, drawn_classes
from nbgui.gui.plots.marks import Colour

_CLEAR_HISTOGRAMS = 3
_MOST_KERNELS = 64
# How many bars fit across the plot, and how many may be squeezed in to be zoomed into.
_READABLE_BARS, _MOST_BARS = 160, 4_000
_READABLE_LABELS = 14


@dataclass(frozen=True)
class Switches:
    data: bool = True
    prior: bool = False
    log: bool = False
    compare: bool = False
    kernels: bool = True
    whole: bool = False  # a long tail, or the rare labels too


@dataclass(frozen=True)
class Pin:
    """A value to point out: a number or a label's code."""

    value: float
    text: str
    colour: Colour = "accent"


@dataclass(frozen=True, eq=False)
class DensityScene:
    estimate: Estimate
    switches: Switches = Switches()
    single: int | None = None
    pin: Pin | None = None
    others: Sequence[Density] = ()  # by the other estimators, to lay over it
    # In an animation, the last frame. It holds the axes still, and bars then show their counts.
    final: Estimate | None = None
    misfit: int | None = None  # the class that a warning speaks of

    @property
    def scales(self) -> Floats:
        return self.estimate.priors if self.switches.prior else np.ones(len(self.estimate.classes))

    @property
    def classes(self) -> list[int]:
        return drawn_classes(self.final or self.estimate, self.single)

    @property
    def weighed(self) -> list[int]:
        """The classes that the height of the axis is made for."""
        return [self.single] if self.single in self.classes and self.single is not None else self.classes

    @property
    def with_data(self) -> list[int]:
        """Whose values are drawn. Many histograms on top of each other would only make mud."""
        shown, classes = self.estimate, self.weighed
        if not self.switches.data or not isinstance(shown, Density):
            return []
        if len(classes) <= _CLEAR_HISTOGRAMS or shown.observed.rugs:
            return classes
        if self.misfit is not None:
            return [self.misfit]
        return classes if len(classes) <= MOST_HISTOGRAMS and not shown.stepped else []

    @property
    def stressed(self) -> list[int]:
        """Whose histograms are drawn at full strength."""
        return self.with_data if len(self.with_data) <= _CLEAR_HISTOGRAMS else []

    @property
    def kernels_hidden_because(self) -> str | None:
        if self.switches.log or self.switches.compare:
            return "Turn Compare and Log off to see the single kernels."
        kernels = self.estimate.kernels if isinstance(self.estimate, Density) else None
        if kernels and sum(len(kernels[index]) for index in self.weighed) > _MOST_KERNELS:
            return "There are too many kernels to tell apart. Click a class in the legend to see its own."
        return None

    @property
    def stacked(self) -> list[int]:
        """For the chances: the singled-out class lies at the bottom, where it can be read off."""
        count = len(self.estimate.classes)
        classes = range(count) if count <= MOST_CLASSES else self.classes
        return sorted(classes, key=lambda index: index != self.single)

    @property
    def labels(self) -> Ints:
        shares = self.final or self.estimate
        assert isinstance(shares, Shares)
        bars = _MOST_BARS if self.switches.whole else _READABLE_BARS
        most = max(8, bars // max(1, len(self.classes)))
        return shares.commonest(most if self.switches.whole else min(most, _READABLE_LABELS))


def left_out(scene: DensityScene) -> tuple[str, str]:
    """What lies outside the axis, and the text of the button that changes that."""
    shown, whole = scene.estimate, scene.switches.whole
    if isinstance(shown, Density) and shown.layout.knee:
        return "The axis is logarithmic to take in a long tail. Areas still show shares.", "Use an even axis"
    if isinstance(shown, Density) and shown.layout.has_long_tail:
        if whole:
            return "A long tail squeezes most of the rows together.", "Give them more room"
        return f"The axis leaves out a long tail of {counted(shown.layout.beyond, 'row')}.", "Show the tail"
    if isinstance(shown, Shares):
        total, drawn = len(shown.labels), len(scene.labels)
        note = f"These are the {drawn:,} commonest of {total:,} labels." if drawn < total else ""
        if len(replace(scene, switches=replace(scene.switches, whole=False)).labels) < total:
            return note, "Show the commonest labels" if whole else "Show more labels"
    return "", ""
