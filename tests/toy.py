"""An estimator that the program does not have: a peak with exponential sides. It is all in this file."""

from dataclasses import dataclass, replace

import numpy as np

from nbgui.core.bayes.description import Curves, Parameter, Working
from nbgui.core.bayes.estimator import Estimator
from nbgui.core.bayes.family import Family
from nbgui.core.bayes.lattice import Lattice

WIDTH = 0.5


@dataclass(frozen=True, eq=False)
class Tent(Estimator):
    sums: np.ndarray

    @classmethod
    def blank(cls, options, coding, tally):
        zeros = np.zeros_like(tally.missing_weights)
        return cls(options, zeros, zeros)

    def learn(self, tally):
        sums = self.sums + tally.by_class(tally.weights * tally.cells.values)
        return replace(self, weights=self.weights + tally.by_class(tally.weights), sums=sums)

    def forget(self):
        return replace(self, weights=self.weights * 0, sums=self.sums * 0)

    @property
    def poles(self):
        return self.sums / np.maximum(self.weights, 1e-9)

    def log_likelihood(self, values, floor):
        return -np.abs(values[:, None] - self.poles[:, :, None]) / WIDTH - np.log(2 * WIDTH)

    def shape(self):
        return Curves(Lattice(np.ones(1), np.zeros(1)), False, [(np.sort(self.poles[0]), 2 * WIDTH)])

    def parameters(self):
        return (Parameter("Pole", "class-mean", self.poles[0]),)

    def working(self, of_class, value):
        return Working(above=f"tent({value:g})")


TENT = Family("tent", "Tent", "a tent for each class", Tent)
