"""Shortening a name so that it can still be told from the others of its kind."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby

from nbgui.core.formatting import quoted

_WORD = re.compile(r"\d+|[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_LONGEST = 600
_START = 3  # characters that say what kind of name it is
_TELLING = 8  # characters to either side of a difference, within its word


def short_name(name: str, among: Sequence[str], fits: Callable[[str], bool]) -> str:
    """As much of it as fits. Where it differs from the others comes first, and then its beginning."""
    if fits(name):
        return name
    forks = _forks(name, _in_order(tuple(among)))
    telling = [place for fork in forks for place in _word_at(name, fork)]
    start = range(min(_START, len(name)))
    order = list(dict.fromkeys([*forks[:1], *start, *forks, *telling, *range(len(name))]))
    count = bisect_left(range(1, len(name)), True, key=lambda count: not fits(_kept(name, order[:count])))
    return _kept(name, order[:count])


def quoted_among(names: Sequence[str], index: int, most: int = 40) -> str:
    """One of the names for a sentence, in which another of them may stand beside it."""
    return quoted(short_name(names[index][:_LONGEST], names, lambda text: len(text) <= most), most)


@lru_cache(16)
def _in_order(names: tuple[str, ...]) -> list[str]:
    return sorted(set(names))


def _forks(name: str, names: list[str]) -> list[int]:
    """The places at which it parts from a name that was the same so far, the last first."""
    forks, low, high = [], 0, len(names)
    for place, letter in enumerate(name):
        before, at = high - low, slice(place, place + 1)
        low = bisect_left(names, letter, low, high, key=lambda other: other[at])
        high = bisect_right(names, letter, low, high, key=lambda other: other[at])
        if high - low < before or (place == len(name) - 1 and high - low > 1):
            forks.append(place)
        if high - low <= 1:
            break
    return forks[::-1]


def _word_at(name: str, fork: int) -> list[int]:
    """The places of the word that holds the fork or follows it: from there on, and then backwards."""
    start, end = next((word.span() for word in _WORD.finditer(name) if word.end() > fork), (fork, fork))
    return [*range(fork, min(end, fork + _TELLING)), *range(start, fork)[::-1][:_TELLING]]


def _kept(name: str, places: list[int]) -> str:
    kept = set(places)
    runs = ((shown, list(run)) for shown, run in groupby(range(len(name)), kept.__contains__))
    return "".join(name[run[0] : run[-1] + 1] if shown or len(run) == 1 else "…" for shown, run in runs)
