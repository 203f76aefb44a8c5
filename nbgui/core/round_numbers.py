"""Multiples of 1, 2 or 5 times a power of ten, for axes and sliders."""

import math

_CLOCK_SECONDS = 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, *(3600 * n for n in (1, 2, 3, 6, 12, 24))


def round_at_least(least: float) -> float:
    """The smallest round number that is no less, give or take a rounding error."""
    unit = 10.0 ** math.floor(math.log10(least))
    return next(unit * times for times in (1, 2, 5, 10) if unit * times >= least * (1 - 1e-9))


def round_hours(least: float) -> float:
    """Likewise on a clock: a quarter of an hour is round, and a fifth is not."""
    steps = (seconds / 3600 for seconds in _CLOCK_SECONDS)
    return next((step for step in steps if step >= least * (1 - 1e-9)), 0.0) or round_at_least(least)


def round_step(low: float, high: float, most: int, finest: float = 0.0) -> float:
    """The smallest that goes from low to high in about `most` steps or fewer."""
    return round_at_least(max((high - low) / most, finest, 1e-14 * max(abs(low), abs(high)), 1e-307))


def round_values(low: float, high: float, most: int, finest: float = 0.0) -> list[float]:
    step = round_step(low, high, most, finest)
    places = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [_multiple(place, step) for place in places]


def round_down(value: float, step: float) -> float:
    return _multiple(math.floor(value / step + 1e-9), step)


def round_up(value: float, step: float) -> float:
    return _multiple(math.ceil(value / step - 1e-9), step)


def _multiple(times: int, step: float) -> float:
    return float(f"{times * step:.15g}")
