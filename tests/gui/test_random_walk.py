import pytest

from tests.driving import open_sample
from tests.walk import Walk


@pytest.mark.parametrize("seed", [1, 2])
def test_a_short_walk(window, tmp_path, monkeypatch, seed):
    walk = Walk(window, tmp_path, seed, monkeypatch.setattr)
    try:
        for _ in range(200):
            walk.step()
        walk.check()
        walk.finish()
    finally:
        print(*walk.log[-12:], sep="\n")
    assert len(set(walk.log)) > 25


@pytest.mark.parametrize("seed", [3, 4])
def test_a_walk_full_of_interruptions(window, tmp_path, monkeypatch, seed):
    walk = Walk(window, tmp_path, seed, monkeypatch.setattr)
    open_sample(window.workspace, "weather.numeric")
    try:
        for interrupt in [walk.close_in_mid_job, walk.stop_steps, walk.fail_steps] * 5:
            interrupt()
            walk.step()
        walk.finish()
    finally:
        print(*walk.log[-12:], sep="\n")
