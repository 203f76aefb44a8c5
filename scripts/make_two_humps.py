#!/usr/bin/env python3
"""Write datasets/two-humps.arff, a sample that the normal estimator fails on and the kernel does not.

Both classes have the same mean and deviation in every attribute, so bell curves cannot tell them apart.
"""

import math
from pathlib import Path

import numpy as np

TARGET = Path(__file__).resolve().parents[1] / "datasets" / "two-humps.arff"
ROWS_PER_CLASS = 300
HEADER = """\
% 600 imaginary bicycle trips. Predict whether the rider is a commuter or a tourist.
%
% Commuters set off in the morning or the evening (start-hour), and make either a short or
% a long ride (distance-km), so they form two humps with the tourists in between. The classes
% have the same average and spread, so their bell curves look alike. temperature is pure noise.
%
% Synthetic data, drawn at random for this program.

@relation two-humps

@attribute start-hour numeric
@attribute distance-km numeric
@attribute temperature numeric
@attribute rider {commuter, tourist}

@data
"""


def two_humps(rng: np.random.Generator, mean: float, deviation: float, width: float) -> np.ndarray:
    offset = math.sqrt(deviation**2 - width**2)
    sides = rng.permutation(np.resize([-1, 1], ROWS_PER_CLASS))
    return rng.normal(mean + sides * offset, width)


def one_hump(rng: np.random.Generator, mean: float, deviation: float) -> np.ndarray:
    """A narrow peak on a wide base, whose few far values keep the deviation up."""
    narrow = rng.normal(0, 0.3, ROWS_PER_CLASS)
    wide = rng.uniform(-2.2, 2.2, ROWS_PER_CLASS)
    values = np.where(rng.random(ROWS_PER_CLASS) < 0.58, wide, narrow)
    return mean + deviation * (values - values.mean()) / values.std()


def trips(rng: np.random.Generator, rider: str, hours: np.ndarray, distances: np.ndarray) -> list[str]:
    temperatures = rng.normal(17, 5, ROWS_PER_CLASS)
    return [
        f"{hour:.2f},{distance:.1f},{temperature:.1f},{rider}\n"
        for hour, distance, temperature in zip(hours, distances, temperatures, strict=True)
    ]


def main() -> None:
    rng = np.random.default_rng(1)
    rows = [
        *trips(rng, "commuter", two_humps(rng, 12.5, 4.5, 0.6), two_humps(rng, 10, 4, 0.7)),
        *trips(rng, "tourist", one_hump(rng, 12.5, 4.5), one_hump(rng, 10, 4)),
    ]
    TARGET.write_text(HEADER + "".join(rng.permutation(rows)), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
