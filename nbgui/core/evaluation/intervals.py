"""How far chance alone could move an accuracy, and whether a lead over the baseline is more than chance."""

import math

import numpy as np

from nbgui.core.arrays import Floats, ratio

# 95% of a normal distribution lies within this many deviations of its mean.
Z = 1.959963984540054


def effective_rows(weights: Floats, rounds: int = 1) -> float:
    """How many equal rows tell as much as these (Kish). Testing a row again adds nothing."""
    scaled = ratio(weights, weights.max(initial=0), otherwise=0.0)
    return float(ratio(scaled.sum() ** 2, rounds * np.vdot(scaled, scaled), otherwise=0.0))


def wilson(share: float, rows: float, deviations: float = Z) -> tuple[float, float]:
    """The 95% score interval of a share seen in so many rows."""
    if rows <= 0:
        return math.nan, math.nan
    pull = deviations * deviations / rows
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(max(share * (1 - share), 0) * pull + pull * pull / 4) / (1 + pull)
    return 0.0 if share <= 0 else centre - reach, 1.0 if share >= 1 else centre + reach


def clearly_ahead(wins: float, losses: float) -> bool:
    """McNemar's test at 5%, with continuity correction, on the rows where just one of two was right."""
    return wins - losses - 1 > Z * math.sqrt(wins + losses)


def clearly_ranks(roc_area: float, inside: float, outside: float) -> bool:
    """Mann and Whitney's test at 5%: whether so many rows of a class rank above so many others."""
    return inside * outside > 0 and roc_area - 0.5 > Z * math.sqrt(
        (inside + outside + 1) / (12 * inside * outside)
    )
