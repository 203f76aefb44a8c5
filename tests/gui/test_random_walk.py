import pytest

from tests.walk import Walk


@pytest.mark.parametrize("seed", [1, 2])
def test_a_short_walk(window, tmp_path, monkeypatch, seed):
    walk = Walk(window, tmp_path, seed, monkeypatch.setattr)
    try:
        for _ in range(200):
            walk.step()
        walk.check()
    finally:
        print(*walk.log[-12:], sep="\n")
    assert len(set(walk.log)) > 25
