"""The chance that a standard normal variable falls in an interval, in logs.

scipy is imported where it is used, to keep it off the start-up path.
"""

import math

import numpy as np

from nbgui.core.arrays import Floats

LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2
# Up to this width × distance, the series is right to 5e-12.
SERIES_REACH = 0.1


def log_interval(centre: Floats, width: Floats) -> Floats:
    """log[Φ(centre + width/2) − Φ(centre − width/2)]. `width` broadcasts to `centre`."""
    if width.size == 0 or 2 * width.min() > SERIES_REACH:
        return _by_lower_tail(centre, width)
    squared = width * width
    fourth = squared * squared
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        distance = centre * centre
        logs = distance * (fourth / -2880)
        logs += squared / 24 - fourth / 720 - 0.5
        logs *= distance
        logs += np.log(width) - LOG_ROOT_TWO_PI - squared / 24 + fourth / 1440
        beyond = distance > np.where(2 * width > SERIES_REACH, -1, SERIES_REACH**2 / squared)
    if len(places := np.flatnonzero(beyond)):
        widths = np.broadcast_to(width, centre.shape)[np.unravel_index(places, centre.shape)]
        logs.put(places, _by_lower_tail(centre.take(places), widths))
    return logs


def _by_lower_tail(centre: Floats, width: Floats) -> Floats:
    from scipy.special import log_ndtr

    mirrored = -np.abs(centre)
    logs = log_interval_as_weka(mirrored, width)
    # The plain difference is sound in the lower tail, until it underflows.
    if (far := ~(logs > -600)).any():
        mirrored, half = mirrored[far], np.broadcast_to(width, far.shape)[far] / 2
        upper, lower = log_ndtr(mirrored + half), log_ndtr(mirrored - half)
        with np.errstate(divide="ignore", invalid="ignore"):
            logs[far] = np.fmax(upper + np.log(-np.expm1(lower - upper)), -np.inf)
    return logs


def log_interval_as_weka(centre: Floats, width: Floats) -> Floats:
    """The plain difference, which cancels to nothing from about 8 deviations above the mean."""
    from scipy.special import ndtr

    with np.errstate(divide="ignore"):
        logs: Floats = np.log(np.maximum(ndtr(centre + width / 2) - ndtr(centre - width / 2), 0))
    return logs
