"""Taxi trips, where evenings, short trips and some zones bring high tips."""

from datetime import datetime, timedelta

import numpy as np

BOROUGHS = "Harbour", "Midtown", "Old Town", "Airport", "Hills"


def write_trips(path, rows, seed, paid=True):
    """Trips that are not yet `paid` have no fare and no tip. Returns which ones tip over 15%."""
    rng, lines, generous = np.random.default_rng(seed), [], []
    for _ in range(rows):
        start = datetime(2024, 3, 1) + timedelta(seconds=int(rng.integers(30 * 86_400)))
        minutes, zone = rng.gamma(3, 6), int(200 * rng.random() ** 2)
        end = start + timedelta(seconds=round(60 * minutes))
        fare = round(3 + 0.8 * minutes, 2) * (rng.random() > 0.01)
        rate = (
            0.15 + 0.07 * (start.hour >= 17) - 0.002 * minutes + 0.04 * (zone % 5 == 0) + rng.normal(0, 0.02)
        )
        generous.append(rate > 0.15)
        money = f"{fare:.2f},{max(0, rate * fare):.2f}," * paid
        lines.append(f"{start},{end},{money}{BOROUGHS[zone % 5]} {zone // 5 + 1}")
    path.write_text("\n".join([f"pickup,dropoff,{'fare,tip,' * paid}zone", *lines, ""]))
    return generous
