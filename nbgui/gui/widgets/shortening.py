"""Which texts a painting had to shorten, so that a saved picture can spell them out beneath."""

from collections.abc import Iterator
from contextlib import contextmanager

_open: list[dict[str, str]] = []


def shortened(full: str, short: str) -> str:
    """Whatever shortens a text for painting passes it through here. Returns the short one."""
    if _open and short != full:
        _open[-1][full] = short
    return short


@contextmanager
def noting_shortened() -> Iterator[dict[str, str]]:
    """Yields the short form of each full text that is shortened meanwhile."""
    _open.append({})
    try:
        yield _open[-1]
    finally:
        _open.pop()
