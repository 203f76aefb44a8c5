import sys

import numpy as np
import pytest

from nbgui.core.data.histogram import bar_edges

LARGEST = sys.float_info.max


def checked_edges(values, rows, most=48):
    edges = bar_edges(values, rows, most)
    assert np.isfinite(edges).all()
    assert (edges[1:] > edges[:-1]).all()
    assert edges[0] <= values[0] <= values[-1] <= edges[-1]
    assert len(edges) <= 2 * most + 3
    return edges


def test_a_few_whole_numbers_stand_in_the_middle_of_their_bars():
    assert checked_edges(np.arange(6.0), 549).tolist() == [-0.5, 0.5, 1.5, 2.5, 3.5, 4.5, 5.5]


def test_edges_cover_any_values():
    rng = np.random.default_rng(0)
    for _ in range(2_000):
        offset = rng.choice([0, 1, -1e3, 1e9, 1e15])
        values = (offset + rng.normal(size=rng.integers(1, 200))).round(rng.integers(0, 9))
        values *= 10.0 ** rng.choice([-300, -7, 0, 0, 12, 290])
        checked_edges(np.unique(values), int(10 ** rng.uniform(0, 6)), int(rng.integers(1, 60)))


@pytest.mark.parametrize("values", [[-LARGEST, LARGEST], [0, LARGEST], [0, 5e-324], [-1e308, 0, 1, 1e308]])
def test_edges_cover_extreme_values(values):
    checked_edges(np.array(values, dtype=float), 100)


def test_whole_numbers_never_comb():
    rng = np.random.default_rng(1)
    for _ in range(1_000):
        possible = rng.integers(-500, 500) + np.arange(int(10 ** rng.uniform(0.7, 3.5)), dtype=float)
        kept = rng.random(len(possible)) < rng.uniform(0.1, 1)
        kept[[0, 2, -1]] = True
        values = possible[kept]
        possible = possible[:: np.gcd.reduce(np.diff(values).astype(int))]
        edges = checked_edges(values, int(10 ** rng.uniform(0, 6)))
        counts = np.histogram(possible, edges)[0]
        assert counts.all()
        assert len(set(counts[1:-1])) <= 1
