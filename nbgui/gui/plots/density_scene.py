"""What the large picture of an attribute is to show, and what of it there is room for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from nbgui.core.arrays import Floats, Ints
from nbgui.core.formatting import counted
from nbgui.core.insight.densities.estimate import Density, Estimate, Shares
from nbgui.core.insight.rates import Rates
from nbgui.gui.plots.axes import Axis
from nbgui.gui.plots.density_marks import MOST_CLASSES, MOST_HISTOGRAMS, drawn_classes
from nbgui.gui.plots.keys import Key
from nbgui.gui.plots.marks import Colour, Mark

_CLEAR_HISTOGRAMS = 3
_MOST_KERNELS = 64
# How many bars fit across the plot, and how many may be squeezed in to be zoomed into.
_READABLE_BARS, _MOST_BARS = 160, 4_000
_READABLE_LABELS = 14
_MOST_OVERLAID = 4  # classes


class Form(Enum):
    RIDGES = auto()  # a lane for each class, once they are too many to lay over each other
    OVERLAY = auto()
    RATES = auto()  # what the rows say, without the model


@dataclass(frozen=True)
class Switches:
    data: bool = True
    prior: bool = False
    log: bool = False
    compare: bool = False
    kernels: bool = True
    whole: bool = False  # a long tail, or the rare labels too
    form: Form = Form.RIDGES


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
    rates: Rates | None = None

    @property
    def crowded(self) -> bool:
        return len(self.classes) > _MOST_OVERLAID

    @property
    def ridged(self) -> bool:
        return self.crowded and self.switches.form is Form.RIDGES

    @property
    def shown_rates(self) -> Rates | None:
        return self.rates if self.switches.form is Form.RATES else None

    @cached_property
    def ridges(self) -> list[int]:
        """The classes from the top down."""
        shown = self.final or self.estimate
        if isinstance(shown, Density):
            return shown.by_position(self.classes)
        assert isinstance(shown, Shares)
        return shown.by_position(self.classes, self.labels)

    @property
    def scales(self) -> Floats:
        return self.estimate.priors if self.switches.prior else np.ones(len(self.estimate.classes))

    @cached_property
    def classes(self) -> list[int]:
        return drawn_classes(self.final or self.estimate, self.single)

    @property
    def weighed(self) -> list[int]:
        """The classes that the height of the axis is made for."""
        if self.single is not None and self.single in self.classes and not self.ridged:
            return [self.single]
        return self.classes

    @property
    def with_data(self) -> list[int]:
        """Whose values are drawn. Many histograms on top of each other would only make mud."""
        shown, classes = self.estimate, self.weighed
        if not self.switches.data or not isinstance(shown, Density):
            return []
        if self.ridged or len(classes) <= _CLEAR_HISTOGRAMS or shown.observed.rugs:
            return classes
        if self.misfit is not None:
            return [self.misfit]
        return classes if len(classes) <= MOST_HISTOGRAMS and not shown.stepped else []

    @property
    def bar_opacity(self) -> float:
        return 0.4 if self.ridged else 0.32 if len(self.with_data) <= _CLEAR_HISTOGRAMS else 0.12

    @property
    def with_kernels(self) -> list[int]:
        return [index for index in self.classes if index == self.single] or self.classes

    @property
    def kernels_hidden_because(self) -> str | None:
        if self.switches.log or self.switches.compare:
            return "Turn Compare and Log off to see the single kernels."
        kernels = self.estimate.kernels if isinstance(self.estimate, Density) else None
        if kernels and sum(len(kernels[index]) for index in self.with_kernels) > _MOST_KERNELS:
            return "There are too many kernels to tell apart. Click a class to see its own."
        return None

    @property
    def stacked(self) -> list[int]:
        """For the chances: the singled-out class lies at the bottom, where it can be read off."""
        count = len(self.estimate.classes)
        classes = range(count) if count <= MOST_CLASSES else self.classes
        return sorted(classes, key=lambda index: index != self.single)

    @cached_property
    def labels(self) -> Ints:
        shares = self.final or self.estimate
        assert isinstance(shares, Shares)
        bars = _MOST_BARS if self.switches.whole else _READABLE_BARS
        most = max(8, bars // max(1, len(self.classes)))
        return shares.commonest(
            most if self.switches.whole else _READABLE_LABELS if self.ridged else min(most, _READABLE_LABELS)
        )


@dataclass(frozen=True, eq=False)
class Drawing:
    """A scene as the marks and axes of a plot."""

    marks: Sequence[Mark]
    x: Axis
    y: Axis
    legend: Sequence[Key] = ()
    lower: tuple[Sequence[Mark], Axis] | None = None
    cut_off: bool = False  # whether a curve runs out of the top


def left_out(scene: DensityScene) -> tuple[str, str]:
    """What lies outside the axis, and the text of the button that changes that."""
    shown, whole = scene.estimate, scene.switches.whole
    if scene.shown_rates:
        return "", ""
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
